"""A relation solved for one of its names, by undoing monotone functions from the outside in."""

from __future__ import annotations

from symbounds.algebra.normal import Normalizer
from symbounds.algebra.readable import readable
from symbounds.algebra.signs import (
    NEGATIVE,
    NONNEGATIVE,
    NONPOSITIVE,
    NONZERO,
    NULL,
    OPERATOR_OF,
    POSITIVE,
    SIGNS_OF,
    Signs,
    opposite,
    within,
)
from symbounds.algebra.solve import collect
from symbounds.algebra.term import UNIT, ZERO, Atom, Term, number
from symbounds.core.domain import Domain
from symbounds.core.errors import Undecided, tentatively
from symbounds.core.formula import Name, Relation
from symbounds.prove.prover import knowledge


def solved_for(name: Name, relation: Relation) -> tuple[Relation, ...]:
    """The relation with the name on its left, if the name already stands alone on one side."""
    return tuple(r for r in (relation, relation.mirrored()) if r.left == name and name not in r.right.names())


def isolate(relation: Relation, name: Name, domain: Domain) -> tuple[Relation, ...]:
    """Relations with the name alone on the left that together say the same, wherever it is defined.

    The signs of coefficients are taken from the domain. Empty, if there is no such form.
    """
    if solved := solved_for(name, relation):
        return solved
    n, spelled = Normalizer(knowledge(domain)), {x: x for x in relation.variables()}
    (x,) = n.term(name).atoms()
    with tentatively():
        limits = _limits(n, n.term(relation.excess), SIGNS_OF[relation.op], x)
        return tuple(Relation(name, OPERATOR_OF[s], readable(c).substitute(spelled)) for s, c in limits)
    return ()


def _limits(n: Normalizer, term: Term, signs: Signs, x: Atom) -> list[tuple[Signs, Term]]:
    """Pairs (s, c), such that the term has these signs just where each x - c has the signs s."""
    parts = collect(term, x)
    constant = parts.pop(UNIT, ZERO)
    if len(parts) != 1:
        raise Undecided("the name stands in several places.")
    ((m, slope),) = parts.items()
    slope_sign = n.known.sign(slope)
    if len(m.powers) != 1 or slope_sign not in (POSITIVE, NEGATIVE):
        raise Undecided("the name stands in several factors, or beside one of unknown sign.")
    ((a, e),) = m.powers.items()
    signs, c = signs if slope_sign == POSITIVE else opposite(signs), n.divide(-constant, slope)
    if e == 1 or (not c and e > 0 and (e.p % 2 or signs == NONZERO)):
        return _undone(n, a, signs, c, x)
    if not n.knows(c, POSITIVE):
        raise Undecided("a power is compared with a term of unknown sign.")
    signs, root = signs if e > 0 else opposite(signs), n.power(c, number(1 / e))
    if e.q > 1 or n.knows(a.term, NONNEGATIVE):
        return _undone(n, a, signs, root, x)
    if e.p % 2 == 0 and (within(signs, NONPOSITIVE) or signs == NONZERO) and signs != NULL:
        return _undone(n, a, opposite(signs), -root, x) + _undone(n, a, signs, root, x)
    raise Undecided("the solutions are not an interval.")


def _undone(n: Normalizer, a: Atom, signs: Signs, c: Term, x: Atom) -> list[tuple[Signs, Term]]:
    """The limits on x that give a - c these signs."""
    if a is x:
        return [(signs, c)]
    if a.head == "base":
        return _limits(n, a.args[0] - c, signs, x)
    if a.head == "log":
        return _limits(n, a.args[0] - n.exp(c), signs, x)
    if a.head == "exp" and n.knows(c, POSITIVE):
        return _limits(n, a.args[0] - n.log(c), signs, x)
    if a.head == "max" and signs in (NEGATIVE, NONPOSITIVE):
        return [limit for arg in a.args for limit in _limits(n, arg - c, signs, x)]
    raise Undecided("this function is not undone.")
