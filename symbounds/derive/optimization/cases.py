"""Reasoning by cases on the parameters.

An argument is written as if every comparison had an answer: it asks `case.decide`. When the prover
settles neither side, the argument is abandoned and run again twice, once with each answer assumed.
So `explore` turns straight-line reasoning into a tree of cases that covers the whole domain.

Sampling only says which proofs are worth trying.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Generic, TypeAlias, TypeVar, cast

from symbounds.algebra.abbreviate import fresh
from symbounds.algebra.factor import cancel, factor
from symbounds.algebra.literal import literal
from symbounds.algebra.normal import Normalizer, normalize, substitute
from symbounds.algebra.readable import readable_relation
from symbounds.algebra.regrouping import size
from symbounds.algebra.signs import (
    ANY,
    NEGATIVE,
    NONZERO,
    OPERATOR_OF,
    POSITIVE,
    Signs,
    within,
)
from symbounds.algebra.term import Atom, Term, number, variable
from symbounds.core.domain import Domain
from symbounds.core.errors import Undecided, tentatively
from symbounds.core.formula import ZERO, Formula, Name, Relation, equal
from symbounds.core.steps import Words, say
from symbounds.derive.optimization.tidy import gathered, rationalized, without_minuses
from symbounds.notation.text import text
from symbounds.numeric import certified
from symbounds.prove import prover
from symbounds.prove.prover import QUICK, knowledge, proves
from symbounds.prove.search.sampling import points

T = TypeVar("T")
PATIENT = 2 * QUICK  # steps for a proof that sampling favours and that nothing else can replace
_MOST_FORKS = 5


class Stuck(Undecided):
    """An argument that could not be completed."""

    def __init__(self, reason: Words) -> None:
        super().__init__(text(reason))
        self.reason = reason


def compared(term: Term, signs: Signs) -> Relation:
    """That the term has one of these signs."""
    return Relation(literal(term), OPERATOR_OF[signs], ZERO)


def is_defined(formula: Formula, domain: Domain) -> bool:
    return proves(equal(formula, formula), domain)


def is_signed(signs: Signs) -> bool:
    """Whether these signs are all on one side of 0."""
    return signs & NONZERO != NONZERO


def stripped(term: Term, domain: Domain) -> Term:
    """A term with the same sign, without its denominator or the factors whose strict sign is evident."""
    coefficient, factors = factor(term)
    rest = number((coefficient > 0) - (coefficient < 0))
    for f, e in factors.items():
        signs, squared = knowledge(domain).sign(f), e.q == 1 and e.p % 2 == 0
        if signs in (POSITIVE, NEGATIVE):
            rest *= -1 if signs == NEGATIVE and not squared else 1
        elif e > 0 or not squared:
            rest *= f * f if squared else f
    return rest


class _Fork(Exception):
    """The argument has asked a question that the case it has reached does not settle."""

    def __init__(self, term: Term, signs: Signs, case: Case) -> None:
        self.term, self.signs, self.case = term, signs, case


@dataclass
class Case:
    """A part of the parameters' domain.

    A value of a special function, such as W(z), goes by a name of its own, of which the domain knows
    only the range. `identities` says how to rewrite the logarithms and exponentials of such a name.
    """

    domain: Domain
    names: frozenset[Name]  # the user's, as spelled
    decided: dict[tuple[Term, Signs], bool] = field(default_factory=dict)
    stand_ins: dict[Formula, Name] = field(default_factory=dict)
    identities: list[dict[Atom, Term]] = field(default_factory=list)

    def normalizer(self, values: Mapping[Atom, Term] | None = None) -> Normalizer:
        return Normalizer(knowledge(self.domain), values)

    def decide(self, term: Term, signs: Signs) -> bool:
        """Whether the term has one of these signs."""
        if (term, signs) in self.decided:
            return self.decided[term, signs]
        self._require_defined(term)
        known = self.sign(term)
        if within(known, signs) or not known & signs:
            return within(known, signs)
        raise _Fork(term, signs, self)

    def _require_defined(self, term: Term) -> None:
        """To suppose 1/u < 0 and then 1/u >= 0 would pass over u = 0, so that is a case of its own."""
        (n := self.normalizer()).rebuild(term)
        for _, part, signs, _ in n.duties:
            if not (self.strict_sign(part) if signs == NONZERO else self.decide(part, signs)):
                raise Stuck(say("{} may be undefined", self.shown(term)))

    def strict_sign(self, term: Term) -> int:
        """1, -1 or 0, each a case of its own."""
        return 1 if self.decide(term, POSITIVE) else -1 if self.decide(-term, POSITIVE) else 0

    def sign(self, term: Term) -> Signs:
        evident = knowledge(self.domain).sign(term) & knowledge(self.domain).sign(self.rewritten(term))
        if evident in (POSITIVE, NEGATIVE) or not is_signed(self.seen(term)):
            return evident
        with tentatively():
            if not (actual := self.actual(term)).variables and (side := certified.sign(literal(actual))):
                return POSITIVE if side > 0 else NEGATIVE
        return prover.sign(term, self.domain, PATIENT)

    def seen(self, term: Term) -> Signs:
        """The signs that the term takes at sampled points."""
        return points(knowledge(self.domain)).seen(self.actual(term))

    def stand_in(self, value: Formula, letter: str) -> Name:
        if value not in self.stand_ins:
            self.stand_ins[value] = fresh(letter, [*self.names, *self.stand_ins.values()])
        return self.stand_ins[value]

    def actual(self, term: Term) -> Term:
        """The term with the functions that its stand-ins stand for."""
        known, named = knowledge(self.domain), {variable(w.text): f for f, w in self.stand_ins.items()}
        values = {w: normalize(f, known) for w, f in named.items() if w in term.variables}
        return substitute(term, values, known) if values else term

    def rewritten(self, term: Term) -> Term:
        for identity in self.identities:
            term = self.normalizer(identity).rebuild(term)
        return term

    def shown(self, *equals: Term | Formula) -> Formula:
        """The shortest of some equal quantities, in the user's names."""
        known = knowledge(self.domain)
        shortest = min((without_minuses(x, known) if isinstance(x, Term) else x for x in equals), key=size)
        for value, name in reversed(self.stand_ins.items()):
            shortest = shortest.substitute({name: value})
        return shortest.substitute({name: name for name in self.names})

    def tidied(self, term: Term, *equals: Formula) -> Formula:
        """As `shown`, with more work spent on the term. Another formula wins only if it is much shorter."""
        n, options = self.normalizer(), [term]
        for variant in dict.fromkeys((term, self.rewritten(term))):
            with tentatively():
                first, rest = gathered(n, variant)
                options += [first * rest, cancel(first * rest)]
                options.append(first * rationalized(n, rest))
        shortest = min(
            (without_minuses(option, knowledge(self.domain)) for option in dict.fromkeys(options)), key=size
        )
        return self.shown(shortest, *(f for f in equals if 4 * size(f) < 3 * size(shortest)))

    def shown_relation(self, term: Term, signs: Signs) -> Relation:
        """That the term has these signs, without needless factors or logarithms."""
        options = [term, bare := stripped(term, self.domain)]
        if any(a.head == "log" for a in bare.atoms()):
            with tentatively():
                options.insert(0, stripped(self.normalizer().exp(bare) - 1, self.domain))
        relations = (readable_relation(option, signs) for option in reversed(options))
        return min(relations, key=lambda r: size(r.left) + size(r.right)).map(self.shown)


@dataclass(frozen=True)
class Split(Generic[T]):
    condition: Relation
    then: Tree[T]
    otherwise: Tree[T]


Tree: TypeAlias = "T | Stuck | Split[T]"


def explore(argument: Callable[[Case], T], case: Case) -> Tree[T]:
    """The outcome of the argument in each case that it needs to tell apart."""
    try:
        return argument(replace(case, identities=list(case.identities)))
    except Stuck as stuck:
        return stuck
    except _Fork as fork:
        term, signs, reached = fork.term, fork.signs, fork.case
    if len(case.decided) == _MOST_FORKS:
        return Stuck(say("there are too many cases; say more of the parameters in the assumptions"))

    def supposing(holds: bool) -> Tree[T]:
        allowed = signs if holds else ANY & ~signs
        facts = (compared(t, allowed) for t in (term, stripped(term, reached.domain)))
        decided = case.decided | {(term, signs): holds}
        return explore(argument, replace(reached, domain=reached.domain.where(*facts), decided=decided))

    then, otherwise = supposing(True), supposing(False)
    return then if then == otherwise else Split(reached.shown_relation(term, signs), then, otherwise)


def leaves(tree: Tree[T]) -> list[tuple[tuple[Relation, ...], T | Stuck]]:
    """Each outcome, with the conditions that lead to it."""
    if not isinstance(tree, Split):
        return [((), tree)]
    sides = (tree.condition, tree.then), (tree.condition.negated(), tree.otherwise)
    return [((r, *path), cast("T | Stuck", leaf)) for r, side in sides for path, leaf in leaves(side)]


def essential(relations: tuple[Relation, ...], domain: Domain) -> tuple[Relation, ...]:
    """Without those that follow from the others."""
    kept = list(dict.fromkeys(relations))
    for relation in kept[:]:
        others = [other for other in kept if other != relation]
        independent = others and all(is_defined(other.excess, domain) for other in others)
        if independent and proves(relation, domain.where(*others), QUICK // 8):
            kept = others
    return tuple(kept)
