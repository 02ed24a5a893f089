"""What a tactic sees: a goal, sample points of its context, and a guess at how hard it is."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cached_property, lru_cache
from itertools import count
from typing import TypeAlias

from symbounds.algebra.normal import Normalizer, substitute
from symbounds.algebra.signs import NONNEGATIVE, NONPOSITIVE, Signs, may_change, within
from symbounds.algebra.sums import Span
from symbounds.algebra.term import Atom, Term, total, variable
from symbounds.prove.checker.context import Fact
from symbounds.prove.checker.goal import Goal
from symbounds.prove.search.moves import Move
from symbounds.prove.search.sampling import Sample, Style, points

# What an atom adds to the difficulty of a term, by its head. Any other function adds 1.5.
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


class View:
    """A goal, with its sample points. A blind view has none, and so believes anything."""

    def __init__(self, goal: Goal, blind: bool = False, uses_library: bool = True) -> None:
        self.goal, self.blind, self.uses_library = goal, blind, uses_library
        self.context, self.term, self.signs = goal
        self.extra_steps = 0.0  # what a costly tactic has used, for the search to count
        self.divisors: dict[Atom, list[Term]] = {}  # kept here by the tactics of calculus

    def of(self, goal: Goal) -> View:
        """Another goal, seen in the same way."""
        return View(goal, self.blind, self.uses_library)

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
    def constraints(self) -> list[Fact]:
        """The hypotheses that say more than the range of one name."""
        return [fact for fact in self.context.facts if _is_constraint(fact.term)]

    @cached_property
    def assumed_atoms(self) -> set[Atom]:
        """The atoms that some hypothesis is about."""
        return {a for fact in self.context.facts for a in fact.term.atoms()}

    @cached_property
    def seems_empty(self) -> bool:
        return not self.blind and not self.sample.valid.any()

    @property
    def n(self) -> Normalizer:
        return Normalizer(self.context)

    def knows(self, term: Term, signs: Signs) -> bool:
        """Whether the term evidently has one of these signs."""
        return within(self.context.sign(term), signs)

    def seems(self, term: Term, signs: Signs) -> bool:
        """Whether no sample point shows it to have another."""
        return self.sample.allows(term, signs)

    def side(self, term: Term) -> int:
        """1 if the term seems nonnegative, -1 if nonpositive, else 0."""
        known = self.context.sign(term)
        seen = self.sample.seen(term) if may_change(known) else known
        return 1 if within(seen, NONNEGATIVE) else -1 if within(seen, NONPOSITIVE) else 0

    def positive_part(self) -> Term:
        """The sum of the claim's summands that seem nonnegative."""
        return total(summand for summand in self.term.summands() if self.side(summand) > 0)

    def fresh(self, letters: str = "uvwz") -> Atom:
        """A variable that the goal does not mention."""
        return next(self.fresh_names(letters))

    def fresh_names(self, letters: str = "uvwz") -> Iterator[Atom]:
        taken = self.context.variables | self.term.variables
        names = (variable(letter + "'" * k) for k in count() for letter in letters)
        return (x for x in names if x not in taken)

    @cached_property
    def index(self) -> Atom:
        """A new variable to run through a sum or an integral."""
        return self.fresh("tsij")

    def inside(self, a: Atom) -> View:
        """The body of a sum or integral, as a claim that it is nonnegative while `index` is in its range."""
        context = Span.of(a, self.index).within(self.context)
        return self.of(Goal(context, substitute(a.args[0], {a.index: self.index.term}, context), NONNEGATIVE))


Tactic: TypeAlias = Callable[[View], Iterator[Move]]


def _is_constraint(term: Term) -> bool:
    atoms = term.atoms()
    return len(atoms) > 1 or len(term) > 2 or any(a.args and a.head != "name" for a in atoms)


def difficulty(view: View) -> float:
    """A guess at the work that a goal will take, from its variables, functions, length and hypotheses."""
    constraints = [bulk(fact.term) for fact in view.constraints]
    if view.seems_empty:
        return 8 + sum(constraints) + 2 * len(view.context.variables)
    return (
        2 * sum(not x.args for x in view.term.variables)
        + bulk(view.term)
        + 0.3 * sum(b**0.5 for b in constraints)
    )


@lru_cache(maxsize=1 << 12)
def bulk(term: Term) -> float:
    """The share of the difficulty that comes from a term's functions and its length."""
    atoms = [a for a in term.all_atoms() if a.args and a.variables]
    monomials = sum(sum(1 for m, _ in t if m.variables) for t in (term, *(x for a in atoms for x in a.args)))
    return sum(_WEIGHTS.get(a.head, 1.5) for a in atoms) + 1.2 * monomials**0.6
