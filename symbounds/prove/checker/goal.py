"""Goals, and how a formula or a new term enters one.

A goal claims: at every point of its context where its term is defined, the term has one of its
signs. (With the signs ANY it claims that its term, an integral or infinite sum, converges.)
Whatever a rule brings in must be shown to be defined: those duties become goals too.
"""

from __future__ import annotations

from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple, cast

from symbounds.algebra.factor import vanishes
from symbounds.algebra.normal import Normalizer
from symbounds.algebra.signs import ANY, NONNEGATIVE, NULL, POSITIVE, SIGNS_OF, Signs, within
from symbounds.algebra.sums import align
from symbounds.algebra.term import ONE, Atom, Term, atom
from symbounds.core.domain import Domain, Statement
from symbounds.core.errors import SymboundsError, TooLarge, tentatively
from symbounds.core.formula import Formula, Name, Number, Relation
from symbounds.numeric import certified
from symbounds.prove.checker.context import EVERYWHERE, Context, Fact


class Rejected(SymboundsError):
    """A rule does not apply as the proof says."""


def require(condition: object, what: str) -> None:
    if not condition:
        raise Rejected(what)


class Goal(NamedTuple):
    context: Context
    term: Term
    signs: Signs

    @staticmethod
    def of(context: Context, term: Term, signs: Signs) -> Goal:
        return Goal(context, *Fact.of(term, signs))

    @property
    def is_evident(self) -> bool:
        """Whether the goal needs no rule."""
        context, term, signs = self
        if signs == ANY:  # whatever occurs in a hypothesis is defined
            return any(term.atom in fact.term.atoms() for fact in context.facts)
        return within(context.sign(term), signs) or bool(signs & NULL and vanishes(term)) or context.is_empty

    def under(self, context: Context) -> Goal:
        """The same claim on a context that knows more, with everything in its finer normal form."""
        n = Normalizer(context)
        term = self.term if self.signs == ANY else n.rebuild(self.term)
        if sums := [t for t in (term, *(f.term for f in context.facts)) if t.mentions("sum", "product")]:
            term = align(n, term, *sums)
        facts = [Fact.of(align(n, n.rebuild(t), *sums), signs) for t, signs in context.facts]
        return Goal.of(context.with_facts(facts), term, self.signs)

    def builder(self, values: Mapping[Atom, Term] | None = None) -> Normalizer:
        return Normalizer(self.context, values)

    def duties(self, n: Normalizer) -> list[Goal]:
        """What n has asked for, less what holds anyway because our own term is defined."""
        given = _own_duties(self.context, self.term) if n.duties and self.signs != ANY else set()
        return [g for g in duties_of(n) if g.context != n.known or (g.term, g.signs) not in given]

    def admit(self, term: Term) -> tuple[Term, list[Goal]]:
        """A term that a proof supplies, in normal form, and the goals that make it defined."""
        n = self.builder()
        return n.rebuild(term), self.duties(n)


def duties_of(n: Normalizer) -> list[Goal]:
    """The duties of a normalizer that was given a context, as goals."""
    return list(dict.fromkeys(Goal.of(cast(Context, d.known), d.term, d.signs) for d in n.duties))


@lru_cache(maxsize=1 << 10)
def _own_duties(context: Context, term: Term) -> set[Fact]:
    n = Normalizer(context)
    n.rebuild(term)
    return {Fact.of(d.term, d.signs) for d in n.duties if d.necessary and d.known == context}


def as_atom(term: Term) -> Atom:
    if term.atom is None:
        raise Rejected("a single atom is needed")
    return term.atom


def as_variable(term: Term) -> Atom:
    require(term.atom and term.atom.is_variable, "a variable is needed")
    return as_atom(term)


def new_variable(goal: Goal, term: Term, *others: Term) -> Atom:
    """The variable, which must occur nowhere in the goal or the other terms."""
    x = as_variable(term)
    used = goal.context.variables.union(goal.term.variables, *(other.variables for other in others))
    require(x not in used, "the variable is not new")
    return x


def part_of(goal: Goal, term: Term) -> Atom:
    """The atom, which must be part of the claim, and so defined wherever that is."""
    atoms = goal.term.all_atoms()
    is_needed = term.atom in atoms and not any(a.head == "choice" for a in atoms)
    require(is_needed, "the claim may be defined without it")
    return as_atom(term)


def establish(context: Context, relation: Relation, values: Mapping[Atom, Term]) -> list[Goal]:
    """Goals that make the relation defined and, last, true. Each may use those before it.

    A fact says that its term is defined. So a duty becomes one only if its term plainly is, or it
    could be used to prove the very duties on which it depends.
    """
    goals: list[Goal] = []
    while True:
        n = Normalizer(context, values)
        term = n.term(relation.excess)
        pending = duties_of(n)
        outside = (g for g in pending if g.context == context and g.signs != ANY and g not in goals)
        first = next((g for g in outside if n.is_defined(g.term)), None)
        if first is None:
            return [*goals, *pending, Goal.of(context, align(n, term), SIGNS_OF[relation.op])]
        goals.append(first)
        context = context.assume(first.term, first.signs)


def suppose(context: Context, relation: Relation, values: Mapping[Atom, Term]) -> Context:
    """The context, and that the relation is defined and true."""
    n = Normalizer(context, values)
    term = n.term(relation.excess)
    if implied := [d for d in n.duties if d.necessary and d.known == context and d.signs != ANY]:
        context = context.with_facts([*context.facts, *(Fact.of(d.term, d.signs) for d in implied)])
        term = Normalizer(context).rebuild(term)
    facts = _without_maxima(context, Fact.of(align(n, term), SIGNS_OF[relation.op]))
    return context.with_facts(
        [*context.facts, *facts, *(f for fact in facts for f in _in_logarithms(context, fact))]
    )


def _in_logarithms(context: Context, fact: Fact) -> list[Fact]:
    """A comparison of two positive products with exponentials in them is also one of their logarithms."""
    has_exponential = any(a.head in ("exp", "factorial") and a.variables for a in fact.term.atoms())
    if len(fact.term) != 2 or not has_exponential:
        return []
    below, above = sorted(fact.term.summands(), key=context.sign)
    if context.sign(above) != POSITIVE or context.sign(-below) != POSITIVE:
        return []
    return [Fact.of(Normalizer(context).log(above) - Normalizer(context).log(-below), fact.signs)]


def _without_maxima(context: Context, fact: Fact) -> list[Fact]:
    """What is above c max(a, b), for c >= 0, is above both c a and c b."""
    for a in fact.term.atoms() if fact.signs in (NONNEGATIVE, POSITIVE) else ():
        if a.head == "max" and all(m.powers[a] == 1 for m, _ in fact.term.having(a)):
            slope, rest = fact.term.coefficient(a), fact.term - fact.term.having(a)
            if context.holds(Fact(-slope, NONNEGATIVE)):
                pieces = (Fact.of(slope * arg + rest, fact.signs) for arg in a.args)
                return [found for piece in pieces for found in _without_maxima(context, piece)]
    return [fact]


@lru_cache(maxsize=256)
def knowledge(domain: Domain) -> Context:
    """A context that holds every point of the domain. A hypothesis with no normal form is left out."""
    context = EVERYWHERE.with_universals(domain.universals)
    for name in domain.integers:
        context = context.with_integer(atom("name", *map(Normalizer().term, name.args), label=name.text))
    plain = [r for r in domain.relations if _is_plain(r.left) and _is_plain(r.right)]  # taken all at once
    context = context.with_facts(Fact.of(Normalizer().term(r.excess), SIGNS_OF[r.op]) for r in plain)
    others = (r for r in domain.relations if r not in plain)
    for relation in sorted(others, key=lambda r: len(list(r.excess.walk()))):
        with tentatively():
            context = suppose(context, relation, {})
    return context


def _is_plain(side: Formula) -> bool:
    return isinstance(side, Name | Number) and not side.parts


CERTIFIED = Goal(EVERYWHERE, ONE, POSITIVE)


def goals_of(statement: Statement) -> list[Goal]:
    """The duties of a statement and, last, its claim. Together they make it true.

    A claim about numbers too large for the normal form is left as `CERTIFIED`, if ball arithmetic
    shows it true.
    """
    try:
        return establish(knowledge(statement.domain), statement.claim, {})
    except TooLarge:
        if statement.claim.names() or not certified.holds(statement.claim):
            raise
        return [CERTIFIED]
