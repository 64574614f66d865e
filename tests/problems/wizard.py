"""AoC 2015/22: frozen dataclass, replace(), match."""

from dataclasses import dataclass, replace
from statesearch import Problem

SPELLS = {"missile": 53, "drain": 73, "shield": 113, "poison": 173, "recharge": 229}


@dataclass(frozen=True)
class Duel:
    hp: int
    mana: int
    boss: int
    shield: int = 0
    poison: int = 0
    recharge: int = 0

    def tick(self):
        return replace(
            self,
            boss=self.boss - 3 * (self.poison > 0),
            mana=self.mana + 101 * (self.recharge > 0),
            shield=max(self.shield - 1, 0),
            poison=max(self.poison - 1, 0),
            recharge=max(self.recharge - 1, 0),
        )


class Wizard(Problem):
    def __init__(self, hp, mana, boss, damage):
        self.initial = Duel(hp, mana, boss)
        self.damage = damage

    def is_goal(self, s):
        return s.boss <= 0

    def successors(self, s):
        for spell, price in SPELLS.items():
            if price > s.mana or getattr(s, spell, 0):
                continue
            t = replace(s, mana=s.mana - price)
            match spell:
                case "missile":
                    t = replace(t, boss=t.boss - 4)
                case "drain":
                    t = replace(t, boss=t.boss - 2, hp=t.hp + 2)
                case "shield":
                    t = replace(t, shield=6)
                case "poison":
                    t = replace(t, poison=6)
                case "recharge":
                    t = replace(t, recharge=5)
            t = t.tick()
            if t.boss > 0:
                t = replace(t, hp=t.hp - max(1, self.damage - (7 if t.shield else 0)))
                if t.hp <= 0:
                    continue
                t = t.tick()
            yield spell, t, price


def small():
    return Wizard(50, 500, 51, 9)


def large():
    return Wizard(100, 800, 110, 9)
