"""The constant c of a solution c s: the roots, in closed form, of a leading coefficient."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from math import lcm

from symbounds.algebra.calculus import NoDerivative, derivative
from symbounds.algebra.factor import factor
from symbounds.algebra.normal import Normalizer, substitute
from symbounds.algebra.signs import NULL, POSITIVE
from symbounds.algebra.solve import collect, solve
from symbounds.algebra.term import ONE, ZERO, Term, atom, variable
from symbounds.asymptotics.germs import Germs
from symbounds.asymptotics.identities import unexpanded
from symbounds.asymptotics.scale import STRICT, Depends, NoRate, Scale
from symbounds.core.errors import Undefined

CONSTANT = variable("#constant")


class NoConstant(NoRate):
    """The solution may be CONSTANT times the scale, at a root of `equation` that was not found."""

    def __init__(self, equation: Term, scale: Scale) -> None:
        super().__init__("no closed form was found for its constant")
        self.equation, self.scale = equation, scale


def roots(germs: Germs, term: Term, ends: list[Term], scale: Scale) -> list[Term]:
    """The roots of each factor whose sign may change. `ends` are the ends of the constant's range."""
    found = []
    for f, e in factor(term).factors.items():
        if e > 0 and CONSTANT in f.variables and germs.sign(f) not in STRICT:
            some = _algebraic(germs, f) or _evident(germs, f, ends) + list(_transcendental(germs, f))
            if not some and not f.variables & germs.unknowns:
                raise NoConstant(f, scale)
            found += some
    return [_defined(germs, root) for root in found]


def _defined(germs: Germs, root: Term) -> Term:
    """A root that exists for some parameters only settles nothing."""
    normal = Normalizer(germs)
    normal.rebuild(root)
    if normal.duties:
        raise Depends(normal.duties[0].term)
    return root


def _algebraic(germs: Germs, f: Term) -> list[Term]:
    """Where c stands under a q-th root, that root is solved for. A negative one is given as 0."""
    q = lcm(*(int(m.powers[CONSTANT].q) for m, _ in f if CONSTANT in m.powers))
    found = solve(substitute(f, {CONSTANT: CONSTANT.term**q}, germs), CONSTANT, germs)
    if q == 1:
        return found
    for root in found:
        if (signs := germs.sign(_defined(germs, root))) != POSITIVE and signs & POSITIVE:
            raise Depends(root)
    return [unexpanded(root) ** q if germs.sign(root) == POSITIVE else ZERO for root in found]


def _evident(germs: Germs, f: Term, ends: list[Term]) -> list[Term]:
    """Those at 1, at an end of the range, or where the derivative vanishes too."""
    trials, found = [ONE, *ends], []
    with suppress(NoDerivative):
        trials += solve(derivative(f, CONSTANT), CONSTANT, germs)
    for c in trials:
        with suppress(Undefined):
            if germs.sign(substitute(f, {CONSTANT: c}, germs)) == NULL:
                found.append(c)
    return found


def _transcendental(germs: Germs, f: Term) -> Iterator[Term]:
    """Roots in Lambert's W. A change of variable first turns exp(k c) into c, or log(a c + b) into log c."""
    n, c = germs.normal, CONSTANT.term
    for a in f.atoms():
        if a.head in ("exp", "log") and CONSTANT in a.variables:
            with suppress(Undefined):
                inner = a.args[0] * max((m.powers[a] for m, _ in f if a in m.powers), key=abs)
                parts = {
                    m.term: k for m, k in collect(inner if a.head == "exp" else a.args[0], CONSTANT).items()
                }
                if parts.keys() <= {c, ONE}:
                    old = n.divide((n.log(c) if a.head == "exp" else c) - parts.get(ONE, ZERO), parts[c])
                    for root in _lambert(germs, substitute(f, {CONSTANT: old}, germs)):
                        yield substitute(old, {CONSTANT: root}, germs)


def _lambert(germs: Germs, f: Term) -> Iterator[Term]:
    """If log c + a u + b = 0, where u is c or 1/c, then w = ±a u solves w exp(w) = ±a exp(∓b)."""
    n, c, log = germs.normal, CONSTANT.term, atom("log", CONSTANT.term).term
    for power, turn in ((0, 1), (-1, -1), (-1, 1), (0, -1)):
        parts = {m.term: k for m, k in collect(f * c**power, CONSTANT).items()}
        if {log, c**turn} <= parts.keys() <= {log, c**turn, ONE} and germs.sign(parts[log]) in STRICT:
            a, b = (n.divide(parts.get(key, ZERO), parts[log]) * turn for key in (c**turn, ONE))
            for branch in ("W0", "W-1")[: 1 if germs.sign(a) == POSITIVE else 2]:
                with suppress(Undefined):
                    yield n.power(n.divide(n.call(branch, a * n.exp(-b)), a), ONE * turn)
