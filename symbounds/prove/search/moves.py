"""What a tactic sees and what it proposes."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import count
from typing import Any, NamedTuple, TypeAlias

from symbounds.algebra.factor import factor
from symbounds.algebra.normal import Normalizer
from symbounds.algebra.signs import NEGATIVE, NONNEGATIVE, NONPOSITIVE, POSITIVE, Signs
from symbounds.algebra.term import Atom, Term, product, variable
from symbounds.prove.checker.goal import Goal
from symbounds.prove.sampling import Sample, Style, points


class Move(NamedTuple):
    """A rule to apply, and perhaps a way to go on at once from the last goal that it leaves."""

    rule: str
    arguments: tuple[Any, ...] = ()
    then: Callable[[Goal], Move | None] | None = None

    def followed_by(self, following: Move) -> Move:
        return self._replace(then=lambda _: following)


class View:
    """A goal, with its sample points. A blind view has none, and so believes anything."""

    def __init__(self, goal: Goal, blind: bool = False, uses_library: bool = True) -> None:
        self.goal, self.blind, self.uses_library = goal, blind, uses_library
        self.context, self.term, self.signs = goal

    @cached_property
    def sample(self) -> Sample:
        return points(self.context, Style(count=0) if self.blind else Style())

    @cached_property
    def atoms(self) -> list[Atom]:
        """The atoms that are not constant, at every depth."""
        return [a for a in self.term.all_atoms() if a.variables]

    @cached_property
    def variables(self) -> list[Atom]:
        """The term's variables, those buried least deeply first."""
        found = [x for x in self.term.variables if x.is_variable]
        return sorted(found, key=lambda x: (sum(x in a.variables for a in self.atoms), x.key))

    @property
    def n(self) -> Normalizer:
        return Normalizer(self.context)

    def seems(self, term: Term, signs: Signs) -> bool:
        return self.sample.allows(term, signs)

    def side(self, term: Term) -> int:
        """1 if the term seems nonnegative, -1 if nonpositive, else 0."""
        known = self.context.sign(term)
        seen = known if not (known & NEGATIVE and known & POSITIVE) else self.sample.seen(term)
        return 1 if not seen & ~NONNEGATIVE else -1 if not seen & ~NONPOSITIVE else 0

    def fresh(self, letters: str = "uvwz") -> Term:
        taken = self.context.variables | self.term.variables
        names = (letter + (f"_{k}" if k else "") for k in count() for letter in letters)
        return next(x.term for name in names if (x := variable(name)) not in taken)


Tactic: TypeAlias = Callable[[View], Iterator[Move]]


def parts_by_sign(view: View, term: Term) -> tuple[Term, Term]:
    """term = P - N, where P gathers the monomials that seem nonnegative."""
    positive = Term({m: c for m, c in term if view.side(m.term * c) > 0})
    return positive, positive - term


def positive_part(view: View, term: Term) -> Term:
    """The product of those factors of a term that keep one strict sign, turned positive."""
    signed = ((f, e, view.side(f)) for f, e in factor(term).factors.items() if f.variables)
    return product((f * side) ** e for f, e, side in signed if side and view.context.sign(f) in (1, 4, 5, 7))


def is_transcendental(a: Atom) -> bool:
    return a.head not in ("name", "base") and bool(a.variables)


def rank(goal: Goal) -> tuple[int, int, int]:
    """A measure of difficulty. A move to a goal of lower rank is progress, and costs no depth."""
    atoms = [a for a in goal.term.all_atoms() if a.variables and not a.is_variable]
    weight = sum(3 if a.head in ("sum", "integral", "product") else 1 for a in atoms if a.head != "base")
    return len(goal.term.variables), weight, len(goal.term)
