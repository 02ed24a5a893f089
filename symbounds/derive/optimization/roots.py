"""Roots in closed form: proposed here by any means, and then confirmed exactly.

Beyond what `algebra.solve` undoes, there are three sources.

- Lambert. If a u + b log u + c = 0, then u = (b/a) w, where w exp(w) = (a/b) exp(-c/b).
- Cardano, in Viète's real form. A cubic scales to 4c^3 - 3c = z or to 4c^3 + 3c = z, and these are
  the formulas for the cosine, or the hyperbolic cosine or sine, of a triple angle.
- Symmetry. A formula in u and v that changes sign when they are exchanged vanishes where u = v.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import combinations, permutations
from typing import NamedTuple

from flint import fmpq

from symbounds.algebra.factor import cancel, split_common, vanishes
from symbounds.algebra.normal import Normalizer
from symbounds.algebra.readable import readable
from symbounds.algebra.regrouping import size
from symbounds.algebra.signs import NONNEGATIVE, NULL, POSITIVE, Knowledge, Signs
from symbounds.algebra.solve import collect, solve
from symbounds.algebra.term import ONE, Q0, UNIT, ZERO, Atom, Term, number, variable
from symbounds.core.errors import BadInput, tentatively
from symbounds.core.formula import HALF, Choice, Formula, Relation, call
from symbounds.derive.optimization.cases import Case, compared
from symbounds.derive.optimization.tidy import gathered
from symbounds.prove.prover import proves

_SQUARE_ROOT = number(fmpq(1, 2))


class Root(NamedTuple):
    """A proposal. If it holds a stand-in, the other fields say what is known of that."""

    value: Term
    needs: tuple[tuple[Term, Signs], ...] = ()  # for the stand-in to exist
    facts: tuple[Relation, ...] = ()  # its range
    identities: tuple[dict[Atom, Term], ...] = ()
    cubic: tuple[Atom, Term] | None = None  # it, and a polynomial that it annuls


def proposals(case: Case, terms: list[Term], x: Atom, known: Knowledge) -> Iterator[Root]:
    """Values of x at which these terms, which have the same zeros, may vanish. The simplest come first."""
    n, found = Normalizer(known), set()
    for source in (_elementary, _lambert, _cardano, _symmetric):
        for term in terms:
            with suppress(BadInput):  # a root or logarithm of a negative number
                for root in source(case, n, term, x):
                    if root.value not in found:
                        found.add(root.value)
                        yield root


def confirmed(case: Case, root: Root, term: Term, x: Atom) -> bool:
    """Whether the root exists in this case, and the term is defined and 0 there."""
    if not all(case.decide(*need) for need in root.needs):
        return False
    case.domain = case.domain.where(*root.facts)
    case.identities += [identity for identity in root.identities if identity not in case.identities]
    n = case.normalizer({x: root.value})
    try:
        n.rebuild(root.value)
        value = gathered(case.normalizer(), case.rewritten(n.rebuild(term)))[1]
    except BadInput:
        return False
    is_zero = _is_multiple(split_common(value)[1], *root.cubic) if root.cubic else vanishes(value)
    if not is_zero:
        for a in value.atoms():  # a root found by squaring holds on one side of an absolute value
            if a.head == "max" and a.args[0] == -a.args[1]:
                case.strict_sign(a.args[0])
        if root.cubic or case.seen(value):
            return False
    defined = all(case.decide(duty.term, duty.signs) for duty in n.duties)
    return defined and (is_zero or proves(compared(value, NULL), case.domain))


def _is_multiple(term: Term, c: Atom, cubic: Term) -> bool:
    (cube,) = (c.term**3).coefficients
    return vanishes(term * cubic.coefficients[cube] - cubic * collect(term, c).get(cube, ZERO))


def _elementary(case: Case, n: Normalizer, term: Term, x: Atom) -> Iterator[Root]:
    """A quadratic is solved for 1/x too, since its roots may then be shorter, or defined more widely."""

    def trouble(root: Term) -> tuple[int, int]:
        (check := case.normalizer()).rebuild(root)
        return len(set(check.duties)), size(readable(root))

    roots = solve(term, x, n.known)
    if len(roots) > 1:
        with tentatively():
            reciprocal = case.normalizer({x: x.term**-1}).rebuild(term)
            roots += [n.divide(ONE, y) for y in solve(reciprocal, x, case.normalizer().known) if y]
            roots.sort(key=trouble)
    return map(Root, roots)


def _symmetric(case: Case, n: Normalizer, term: Term, x: Atom) -> Iterator[Root]:
    """Where two of the quantities in the term meet, or one of them is 1."""
    atoms = [a for a in term.atoms() if x in a.variables]
    inner = [arg for a in atoms if a.head != "exp" for arg in a.args]
    parts = dict.fromkeys([ONE, *inner, *(a.term**e for a in atoms if a.head != "log" for e in (1, -1))])
    for u, v in combinations(list(parts)[:7], 2):
        yield from _elementary(case, n, u - v, x)


def _lambert(case: Case, n: Normalizer, term: Term, x: Atom) -> Iterator[Root]:
    """In x itself, or in a sum that stands under a logarithm."""
    yield from _lambert_in(case, n, term, x)
    for a in term.atoms():
        if a.head == "log" and len(a.args[0]) > 1 and x in a.variables:
            y = variable("#y")
            for old in solve(a.args[0] - y.term, x, n.known)[:1]:
                changed = Normalizer(n.known.assume(y.term, POSITIVE), {x: old})
                for root in _lambert_in(case, changed, split_common(changed.rebuild(term))[1], y):
                    yield root._replace(value=Normalizer(n.known, {y: root.value}).rebuild(old))


def _lambert_in(case: Case, n: Normalizer, term: Term, x: Atom) -> Iterator[Root]:
    groups = collect(term, x)
    if len(groups) == 2:
        groups.setdefault(UNIT, ZERO)
    for first, second, third in permutations(groups) if len(groups) == 3 else ():
        u, other = (n.divide(m.term, third.term) for m in (first, second))
        slope = cancel(n.divide(n.log(u), other)) if n.knows(u, POSITIVE) else x.term
        if x not in slope.variables and groups[first] and groups[second]:
            ratio = n.divide(groups[first] * slope, groups[second])
            z = ratio * n.exp(n.divide(-groups[third] * slope, groups[second]))
            for w in _branches(case, z):
                known = n.known.assume(w.value * ratio, POSITIVE).assume(w.value, case.sign(z))
                for value in solve(u - n.divide(w.value, ratio), x, known):
                    forms = value, Normalizer(known, w.identities[0]).rebuild(value)
                    yield w._replace(value=min(forms, key=lambda form: size(readable(form))))


def _branches(case: Case, z: Term) -> Iterator[Root]:
    """The real solutions of w exp(w) = z."""
    side = case.strict_sign(z)
    for branch in {1: ["W0"], -1: ["W-1", "W0"], 0: []}[side]:
        name = case.stand_in(call(branch, readable(z)), "w")
        w, n = variable(name.text).term, case.normalizer()
        room = z + n.exp(-ONE)
        room = room if side > 0 or n.knows(room, POSITIVE) else -n.log(-z) - 1  # either way, z >= -1/e
        edge = (name < -1, name > -1) if n.knows(room, POSITIVE) else (name <= -1, name >= -1)
        facts = (name > 0,) if side > 0 else (edge[0],) if branch == "W-1" else (edge[1], name < 0)
        signed = Normalizer(n.known.assume(w * side, POSITIVE))
        (logarithm,), (exponential,) = signed.log(w * side).atoms(), signed.exp(w).atoms()
        identities = {logarithm: n.log(z * side) - w}, {exponential: z * w**-1}
        yield Root(w, ((room, NONNEGATIVE),), facts, identities)


def _cardano(case: Case, n: Normalizer, term: Term, x: Atom) -> Iterator[Root]:
    """A cubic in a power y of one atom. If it has no linear term, that in 1/y needs no shift."""
    groups = collect(term, x)
    atoms = {a for m in groups for a in m.powers}
    if len(atoms) != 1 or UNIT not in groups or len(groups) < 3:
        return
    (a,) = atoms
    unit = max((m.powers.get(a, Q0) for m in groups), key=abs) / 3
    by_degree = {m.powers.get(a, Q0) / unit: c for m, c in groups.items()}
    if not by_degree.keys() <= {0, 1, 2, 3}:
        return
    coefficients = [by_degree.get(fmpq(k), ZERO) for k in range(4)]
    if not coefficients[1]:
        coefficients, unit = coefficients[::-1], -unit
    d, c, b = (n.divide(k, coefficients[3]) for k in coefficients[:3])
    shift = b * fmpq(1, 3)
    for t in _viete(case, c - b * shift, shift**3 * 2 - shift * c + d):
        known = n.known.assume(t.value - shift, POSITIVE) if abs(unit) != 1 else n.known
        yield from (t._replace(value=v) for v in solve(a.term**unit - (t.value - shift), x, known))


def _viete(case: Case, p: Term, q: Term) -> Iterator[Root]:
    """The outer real roots of t^3 + p t + q."""
    kind = case.strict_sign(p)
    n = case.normalizer()
    for side in (1, -1):
        if not kind:
            with tentatively():
                yield Root(n.power(q * -side, number(fmpq(1, 3))) * side)
            continue
        radius = n.power(p * fmpq(kind, 3), _SQUARE_ROOT) * side
        z = n.divide(-q, radius**3 * 2)
        name = case.stand_in(_third_of_angle(n, z, kind), "c")
        c = variable(name.text)
        if kind > 0:
            need, fact = (z, POSITIVE), name > 0
        else:  # 5/6 is just below cos(pi/6), and 1/2 is cos(pi/3)
            need, fact = (z + 1, NONNEGATIVE), name > Fraction(5, 6) if n.knows(z, POSITIVE) else name >= HALF
        yield Root(c.term * radius * 2, (need,), (fact,), cubic=(c, c.term**3 * 4 + c.term * 3 * kind - z))


def _third_of_angle(n: Normalizer, z: Term, kind: int) -> Formula:
    """The largest real c with 4c^3 + 3 kind c = z."""
    shown = readable(z)
    sinh, cos, cosh = (call(f, call("a" + f, shown) / 3) for f in ("sinh", "cos", "cosh"))
    if kind > 0:
        return sinh
    if n.knows(1 - z, NONNEGATIVE):
        return cos
    return cosh if n.knows(z - 1, NONNEGATIVE) else Choice(shown <= 1, cos, cosh)
