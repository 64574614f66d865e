"""A small FreeCell: namedtuples, ragged columns, None in the empty cells."""

import random
from collections import namedtuple
from statesearch import Problem

Card = namedtuple("Card", "rank suit")
Table = namedtuple("Table", "columns cells home")


def stacks_on(card, below):
    return below.rank == card.rank + 1 and below.suit % 2 != card.suit % 2


def tidy(columns, cells, home):
    return Table(tuple(sorted(columns)), tuple(sorted(cells, key=lambda c: c or Card(99, 0))), tuple(home))


class FreeCell(Problem):
    def __init__(self, ranks, columns, cells, seed):
        deck = [Card(r, s) for r in range(1, ranks + 1) for s in range(4)]
        random.Random(seed).shuffle(deck)
        self.size = len(deck)
        self.initial = tidy([tuple(deck[i::columns]) for i in range(columns)], [None] * cells, [0] * 4)

    def is_goal(self, table):
        return sum(table.home) == self.size

    def picks(self, table):
        for i, column in enumerate(table.columns):
            if column:
                columns = list(table.columns)
                columns[i] = column[:-1]
                yield column[-1], columns, list(table.cells)
        for i, card in enumerate(table.cells):
            if card is not None:
                cells = list(table.cells)
                cells[i] = None
                yield card, list(table.columns), cells

    def successors(self, table):
        for card, columns, cells in self.picks(table):
            if table.home[card.suit] == card.rank - 1:
                home = list(table.home)
                home[card.suit] += 1
                yield (card, "home"), tidy(columns, cells, home), 1
            for j, column in enumerate(columns):
                if not column or stacks_on(card, column[-1]):
                    yield (
                        (card, j),
                        tidy([*columns[:j], (*column, card), *columns[j + 1 :]], cells, table.home),
                        1,
                    )
            if None in cells:
                cells[cells.index(None)] = card
                yield (card, "cell"), tidy(columns, cells, table.home), 1

    def heuristic(self, table):
        return self.size - sum(table.home)


def small():
    return FreeCell(3, 4, 2, 1)


def large():
    return FreeCell(5, 5, 3, 2)
