"""What a paper says on its way, and which of it bears on a step.

A fact is beside a step if it is in the same display or the sentences round it; in scope if it
comes earlier in the same proof, its theorem or its section; and otherwise far away. The nearest
comes first, so that the latest definition of a name wins.
"""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import defaultdict
from dataclasses import dataclass
from enum import IntEnum
from itertools import product
from typing import NamedTuple

from symbounds.core.formula import Formula, Name, Number, Order, Relation
from symbounds.paper.cues import Hedge, NumberSet, Role
from symbounds.paper.outline import Block
from symbounds.paper.project import Place

_LOOK_BACK, _LOOK_AHEAD = 30, 6  # facts about one name
_MOST_FACTS = 80  # for one step
_DEFINITION_DEPTH = 3


class Distance(IntEnum):
    ASSUMED = 0  # by the user
    BESIDE = 1
    IN_SCOPE = 2
    FAR = 3


def letter_of(name: Name) -> str:
    """Without its scripts: eps, for the name \\epsilon_t."""
    return re.split(r"[_^']", name.text)[0].lstrip("\\").replace("epsilon", "eps")


class Member(NamedTuple):
    """That a name is an integer, a real number, in a set that was not read, or a constant said to exist.

    A name of "a kind", such as a bit, a prime or an element of a group, may not be free to take any value.
    """

    name: Name
    of: NumberSet


class Fact(NamedTuple):
    content: Relation | Member
    place: Place | None  # None if it was given with the question
    distance: Distance = Distance.ASSUMED
    passing: bool = False  # said of one case, as in "if x = y", or of one value, as in "t = 0"
    range: tuple[Relation, ...] = ()  # of the arguments of a definition, as in "f(x) = x^2 for x > 1"

    @property
    def defined(self) -> Name | None:
        """The name that it gives a formula for."""
        x = self.content
        return x.left if isinstance(x, Relation) and x.op == "==" and isinstance(x.left, Name) else None

    @property
    def is_a_value(self) -> bool:
        """Whether it gives a quantity such as d(p, q) a value that is no formula in its arguments."""
        name, x = self.defined, self.content
        if not (name and "(#" in name.text and isinstance(x, Relation)):
            return False
        return not (name.variables() - {name}) & x.right.variables()

    @property
    def applies(self) -> bool:
        """Whether it is near enough to be assumed."""
        return self.distance < (Distance.IN_SCOPE if self.passing else Distance.FAR)

    def names(self) -> set[Name]:
        return {self.content.name} if isinstance(self.content, Member) else self.content.names()


@dataclass(frozen=True)
class Question:
    """A step, with all that is needed to judge it."""

    readings: tuple[Relation | Order, ...]  # the usual one first
    facts: tuple[Fact, ...] = ()
    counts: frozenset[Name] = frozenset()  # names that the paper uses as indices or limits of sums
    hedges: frozenset[Hedge] = frozenset()  # ways in which the text may not mean it as it stands
    link: bool = True  # whether it follows another step of its chain
    asserted: bool = True  # whether it is plainly meant to hold at all values of its names
    quantified: bool = False  # whether its sentence says "for all"
    appeals: bool = False  # whether the text justifies it by something from elsewhere
    cited: bool = False  # whether it is itself offered as the reason for another step
    open_base: bool = True  # whether it has a log, whose base is left open as that of ln is not


class Position(NamedTuple):
    """Where a chain stands in the argument."""

    chain: int
    passage: int
    sentence: int
    block: Block
    role: Role
    explains: bool = False  # whether it is offered in support of what came before
    steering: bool = False  # whether it is a comment to the audit
    branch: int = 0  # how many times the text has turned to another case
    paragraph: int = 0


class FactIndex:
    """All the facts of a document, by the names in them. A look-up reads a bounded number."""

    def __init__(self) -> None:
        self._entries: list[tuple[Position, Fact]] = []
        self._about: dict[tuple[Block | None, object, bool], list[int]] = defaultdict(list)

    def record(self, position: Position, fact: Fact) -> None:
        for key in {_key(name) for name in fact.names()}:
            for block in (position.block, None):
                self._about[block, key, position.steering].append(len(self._entries))
        self._entries.append((position, fact))

    def bearing_on(self, sides: list[Formula], here: Position) -> list[Fact]:
        """The facts about these formulas' names, and about the names in their definitions."""
        found: dict[int, Fact] = {}
        names, seen = set().union(*(side.names() for side in sides)), set[Name]()
        for _ in range(_DEFINITION_DEPTH):
            for n in {n for name in names for n in self._candidates(name, here)} - found.keys():
                position, fact = self._entries[n]
                if (distance := _distance(position, fact, here)) is not None:
                    found[n] = fact._replace(distance=distance)
            seen |= names
            keys = names | {name.text for name in names}
            defining = [
                f
                for f in found.values()
                if f.defined and _key(f.defined) in keys and f.distance < Distance.FAR
            ]
            names = set().union(*(fact.names() for fact in defining)) - seen

        def nearness(n: int) -> tuple[Distance, bool, int, int]:
            position = self._entries[n][0]
            later = position.chain > here.chain and position.passage != here.passage
            return found[n].distance, later, abs(position.chain - here.chain), n

        return [found[n] for n in sorted(found, key=nearness)[:_MOST_FACTS]]

    def _candidates(self, name: Name, here: Position) -> list[int]:
        found = []
        for block in (*here.block.visible(), None):
            for key, steering in product((name.text, name), (False, True)):
                entries = self._about.get((block, key, steering), [])
                middle = bisect_left(entries, here.chain, key=lambda n: self._entries[n][0].chain)
                found += entries[max(middle - _LOOK_BACK, 0) : middle + _LOOK_AHEAD]
        return found


def _key(name: Name) -> object:
    """All terms of a sequence are filed together, and so are all values of f_1, but not all norms."""
    arguments = name.args[1:] if name.args[1:] and isinstance(name.args[0], Number) else name.args
    return name.text if all(isinstance(x, Name) for x in arguments) and name.text[:2] != r"\|" else name


def _distance(there: Position, fact: Fact, here: Position) -> Distance | None:
    """None for what must not be used: the chain itself, a goal, or the very theorem being proved.

    Nor does the value that a quantity turned out to have in one argument reach another.
    """
    visible, earlier = there.block in here.block.visible(), there.chain < here.chain
    if there.chain == here.chain or there.role == "goal":
        return None
    if there.steering:
        reaches = visible or there.block.is_opening
        return Distance.ASSUMED if reaches and (earlier or there.passage == here.passage) else None
    elsewhere = there.role == "case" or (not earlier and there.passage != here.passage)
    if elsewhere and there.branch != here.branch and there.block is here.block:
        return Distance.FAR
    if there.passage == here.passage and (earlier or there.role != "claim"):
        return Distance.BESIDE
    if fact.passing and there.paragraph != here.paragraph:
        return max(_by_place(there, here), Distance.IN_SCOPE)
    if there.role == "claim" and fact.is_a_value and there.block.kind != "statement":
        return _by_place(there, here) if there.block is here.block else None
    concluded = there.role == "claim" and not fact.defined and len(fact.names()) > 1
    established = earlier and visible and (there.block.kind != "statement" or there.block is here.block)
    return None if concluded and not established else _by_place(there, here)


def _by_place(there: Position, here: Position) -> Distance:
    earlier, gap = there.chain < here.chain, there.sentence - here.sentence
    supports = there.role != "claim" and (gap == 0 or (gap == 1 and there.explains))
    if there.block is here.block and (gap >= -1 if earlier else supports):
        return Distance.BESIDE
    return Distance.IN_SCOPE if earlier and there.block in here.block.visible() else Distance.FAR
