"""Turn one word into another a letter at a time, staying inside a made-up dictionary."""

import random
from itertools import product

from statesearch import Problem

CONSONANTS = "bdgklmnrst"
VOWELS = "aeiou"


def make_words(syllables, fraction, seed):
    rng = random.Random(seed)
    candidates = product(*[CONSONANTS, VOWELS] * syllables)
    return ["".join(letters) for letters in candidates if rng.random() < fraction]


class WordLadder(Problem):
    def __init__(self, start, end, words):
        self.initial = start
        self.end = end
        self.words = set(words)
        self.alphabet = sorted(set("".join(words)))

    def is_goal(self, word):
        return word == self.end

    def successors(self, word):
        for i in range(len(word)):
            for letter in self.alphabet:
                candidate = word[:i] + letter + word[i + 1 :]
                if candidate != word and candidate in self.words:
                    yield candidate, candidate, 1

    def heuristic(self, word):
        return sum(a != b for a, b in zip(word, self.end))


def small():
    words = make_words(2, 0.15, seed=1)
    return WordLadder(words[0], words[-1], words)


def large():
    words = make_words(4, 0.027, seed=5)
    return WordLadder(words[0], words[-1], words)
