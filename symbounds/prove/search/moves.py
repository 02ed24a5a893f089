"""What a tactic sees and what it proposes."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, lru_cache
from itertools import count
from typing import Any, NamedTuple, TypeAlias

from symbounds.algebra.normal import Normalizer
from symbounds.algebra.signs import NEGATIVE, NONNEGATIVE, NONPOSITIVE, POSITIVE, Signs
from symbounds.algebra.term import Atom, Term, variable
from symbounds.prove.checker.goal import Goal
from symbounds.prove.sampling import Sample, Style, points


class Move(NamedTuple):
    """A rule to apply, and perhaps a way to go on at once from the last goal that it leaves."""

    rule: str
    arguments: tuple[Any, ...] = ()
    then: Callable[[Goal], Move | None] | None = None
    aside: Callable[[Goal], Move | None] | None = None  # the same, for the last goal but one

    def followed_by(self, following: Move) -> Move:
        return self._replace(then=lambda _: following)

    def and_then(self, following: Callable[[Goal], Move | None]) -> Move:
        """The same chain of moves, and one more step at its end."""
        then = self.then
        return self._replace(
            then=lambda g: move.and_then(following) if then and (move := then(g)) else following(g)
        )


class View:
    """A goal, with its sample points. A blind view has none, and so believes anything."""

    def __init__(self, goal: Goal, blind: bool = False, uses_library: bool = True) -> None:
        self.goal, self.blind, self.uses_library = goal, blind, uses_library
        self.context, self.term, self.signs = goal
        self.extra_steps = 0.0  # what a costly tactic has used, for the search to count
        self.divisors: dict[Atom, list[Term]] = {}  # kept here by the tactics of calculus

    @cached_property
    def sample(self) -> Sample:
        return points(self.context, Style(size=0) if self.blind else Style())

    @cached_property
    def atoms(self) -> list[Atom]:
        """The atoms that are not constant, at every depth."""
        return [a for a in self.term.all_atoms() if a.variables]

    @cached_property
    def variables(self) -> list[Atom]:
        """The term's variables, those buried least deeply first."""
        found = [x for x in self.term.variables if x.is_variable]
        return sorted(found, key=lambda x: (sum(x in a.variables for a in self.atoms), x.key))

    @cached_property
    def seems_empty(self) -> bool:
        return not self.blind and not self.sample.valid.any()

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
        return next(self.fresh_names(letters))

    def fresh_names(self, letters: str = "uvwz") -> Iterator[Term]:
        taken = self.context.variables | self.term.variables
        names = (letter + "'" * k for k in count() for letter in letters)
        return (x.term for name in names if (x := variable(name)) not in taken)


Tactic: TypeAlias = Callable[[View], Iterator[Move]]


def parts_by_sign(view: View, term: Term) -> tuple[Term, Term]:
    """term = P - N, where P gathers the monomials that seem nonnegative."""
    positive = Term({m: c for m, c in term if view.side(m.term * c) > 0})
    return positive, positive - term


def is_transcendental(a: Atom) -> bool:
    return a.head not in ("name", "base") and bool(a.variables)


def difficulty(view: View) -> float:
    """A guess at the work that a goal will take, from its variables, functions, length and hypotheses."""
    tangles = [_bulk(f.term) for f in view.context.facts if len(f.term.atoms()) > 1]
    if view.seems_empty:
        return 8 + sum(tangles) + 2 * len(view.context.variables)
    return (
        2 * sum(not x.args for x in view.term.variables)
        + _bulk(view.term)
        + 0.3 * sum(bulk**0.5 for bulk in tangles)
    )


@lru_cache(maxsize=1 << 12)
def _bulk(term: Term) -> float:
    atoms = [a for a in term.all_atoms() if a.args and a.variables]
    monomials = sum(sum(1 for m, _ in t if m.variables) for t in (term, *(x for a in atoms for x in a.args)))
    return sum(_WEIGHTS.get(a.head, 1.5) for a in atoms) + 1.2 * monomials**0.6


_WEIGHTS = {
    "base": 0.7,
    "name": 0.5,
    "sum": 4,
    "product": 4,
    "integral": 5,
    "factorial": 2.5,
    "binomial": 4,
    "digamma": 7,
}


def chain(moves: Iterable[Move]) -> Iterator[Move]:
    """The moves as one, each going on from the one before; nothing if there are none."""
    joined = None
    for move in reversed(list(moves)):
        joined = move.followed_by(joined) if joined else move
    return iter([joined] if joined else [])
