"""Putting the paper's definitions in for names.

A definition such as f(x) = x^2 for x > 1 has a range. It is not used at an argument that the facts put
outside that range. Elsewhere the author's f(y) is taken to be defined, so y > 1 is among the `needs`.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from functools import reduce
from typing import cast

from symbounds.core.deadline import tick
from symbounds.core.domain import Domain
from symbounds.core.formula import INFINITY, Big, Formula, Name, Number, Relation
from symbounds.notation.quantities import EXPECTATION, implied_ranges
from symbounds.paper.facts import Fact
from symbounds.paper.regions import has_interior, is_evident, narrowed

_DEEPEST = 6  # definitions within definitions


class Definitions:
    """For each name, the first definition offered that reaches it, unless that would lead in a circle.

    One such as f(x) = x^2, whose arguments are distinct names that it uses, defines every value of f.
    So does h_3(x) = x^2 for h_3. What is said of one norm, probability or moment defines no other.
    """

    def __init__(self, facts: Iterable[Fact] = (), context: Iterable[Fact] = ()) -> None:
        self.known = [x.content for x in context if x.applies and isinstance(x.content, Relation)]
        self.offered: list[tuple[object, Fact]] = []
        self.used: list[Fact] = []
        self.needs: list[Relation] = []
        for fact in facts:
            if name := fact.defined:
                self._offer(name, fact)
        self.used, self.needs = [], []

    def _offer(self, name: Name, fact: Fact) -> None:
        if any(not earlier.range for earlier in self._of(name)):
            return
        value = cast(Relation, fact.content).right
        inside = self.unfolded(value).names()
        arguments = set(name.args) & {x for x in value.variables() if not x.args}
        subscript = name.args[:1] if "_{#1}" in name.text and isinstance(name.args[0], Number) else ()
        general = 0 < len(arguments) == len(name.args) - len(subscript)
        circular = any(x.text == name.text and x.args[: len(subscript)] == subscript for x in inside)
        is_standard = bool(implied_ranges([name])) or name.text.startswith(EXPECTATION)
        if general and not is_standard and not circular:
            self.offered.append(((name.text, subscript), fact))
        elif name not in inside:
            self.offered.append((name, fact))

    def _of(self, name: Name) -> list[Fact]:
        keys = (name, (name.text, name.args[:1]), (name.text, ()))
        return [fact for key, fact in self.offered if key in keys]

    def unfolded(self, x: Formula, within: tuple[Big, ...] = (), depth: int = 0) -> Formula:
        """With every definition put in, but for one whose names the index of a sum would capture."""
        tick()
        if isinstance(x, Big):
            low, high = (self.unfolded(end, within, depth) for end in (x.low, x.high))
            big = replace(x, low=low, high=high)
            return replace(big, body=self.unfolded(x.body, (big, *within), depth))
        if not isinstance(x, Name):
            return x.map(lambda part: self.unfolded(part, within, depth))
        for fact in self._of(x) if depth <= _DEEPEST else ():
            definition = cast(Relation, fact.content)
            pairs = zip(definition.left.parts, x.args, strict=True)
            values = {a: b for a, b in pairs if isinstance(a, Name) and a != b}
            if ({big.index for big in within} - x.variables()) & definition.right.variables():
                break
            needs = _at_the_ends([need.substitute(values) for need in fact.range], within)
            if all(map(self._may_hold, needs)):
                self.used += [fact] * (fact not in self.used)
                self.needs += needs
                value = definition.right.substitute(values) if values else definition.right
                return self.unfolded(value, within, depth + 1)
        return x

    def _may_hold(self, need: Relation) -> bool:
        known = reduce(narrowed, (x for x in self.known if x.names() <= need.names()), Domain())
        return need in self.known or is_evident(need, known) or has_interior(known.where(need))


def _at_the_ends(needs: list[Relation], within: tuple[Big, ...]) -> list[Relation]:
    """What is needed of an index is needed of its finite limits."""
    for big in within:
        ends = [end for end in (big.low, big.high) if INFINITY not in end.walk()]
        needs = [*dict.fromkeys(need.substitute({big.index: end}) for need in needs for end in ends)]
    return needs
