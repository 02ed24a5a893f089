"""Putting the paper's definitions in for names."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from typing import TypeVar, cast

from symbounds.core.deadline import tick
from symbounds.core.formula import Big, Formula, Name, Number, Order, Relation
from symbounds.paper.facts import Fact

Claim = TypeVar("Claim", bound=Relation | Order)
_DEEPEST = 6  # definitions within definitions


class Definitions:
    """The first definition offered for each name, unless it would lead in a circle.

    One such as f(x) = x^2, whose arguments are distinct names that it uses, defines every value of f.
    So does h_3(x) = x^2 for h_3.
    """

    def __init__(self, facts: Iterable[Fact] = ()) -> None:
        self.chosen: dict[object, Fact] = {}
        self.used: list[Fact] = []
        for fact in facts:
            if name := fact.defined:
                self._offer(name, fact)
        self.used.clear()

    def _offer(self, name: Name, fact: Fact) -> None:
        if self.of(name):
            return
        value = cast(Relation, fact.content).right
        inside = self.unfolded(value).names()
        arguments = set(name.args) & {x for x in value.variables() if not x.args}
        subscript = name.args[:1] if "_{#1}" in name.text and isinstance(name.args[0], Number) else ()
        general = 0 < len(arguments) == len(name.args) - len(subscript)
        circular = any(x.text == name.text and x.args[: len(subscript)] == subscript for x in inside)
        if general and name.text[:2] != r"\|" and not circular:
            self.chosen[name.text, subscript] = fact
        elif name not in inside:
            self.chosen[name] = fact

    def of(self, name: Name) -> Fact | None:
        keys = (name, (name.text, name.args[:1]), (name.text, ()))
        return next(filter(None, map(self.chosen.get, keys)), None)

    def unfolded(self, x: Formula, bound: frozenset[Name] = frozenset(), depth: int = 0) -> Formula:
        """With every definition put in, but for one whose names a `bound` index would capture."""
        tick()
        if isinstance(x, Big):
            low, high = (self.unfolded(end, bound, depth) for end in (x.low, x.high))
            return Big(x.kind, self.unfolded(x.body, bound | {x.index}, depth), x.index, low, high)
        if not isinstance(x, Name):
            return x.map(lambda part: self.unfolded(part, bound, depth))
        fact = self.of(x)
        if fact is None or fact.defined is None or depth > _DEEPEST:
            return x
        values = {
            a: b for a, b in zip(fact.defined.args, x.args, strict=True) if isinstance(a, Name) and a != b
        }
        value = cast(Relation, fact.content).right
        if (bound - x.variables()) & value.variables():
            return x
        if fact not in self.used:
            self.used.append(fact)
        return self.unfolded(value.substitute(values) if values else value, bound, depth + 1)

    def applied(self, claim: Claim) -> Claim:
        return replace(claim, left=self.unfolded(claim.left), right=self.unfolded(claim.right))
