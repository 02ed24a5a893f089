"""Tactics for integrals and infinite sums."""

from collections.abc import Iterator

from flint import fmpq

from symbounds.algebra.normal import Normalizer, substitute
from symbounds.algebra.signs import ANY, NONNEGATIVE, NONPOSITIVE, NULL
from symbounds.algebra.solve import solve
from symbounds.algebra.term import BINDERS, Atom, Term, number
from symbounds.prove.checker.context import Context
from symbounds.prove.search.antiderivative import antiderivative, antidifference
from symbounds.prove.search.moves import Move, View
from symbounds.prove.search.series import bigs, opened, slope_in


def primitives(view: View) -> Iterator[Move]:
    """Evaluate the integral, or compare its integrand with the derivative of the claim's other side."""
    t = view.fresh("tsij")
    assert t.atom
    for a in bigs(view, finite=False):
        if any(a in f.term.atoms() for f in view.context.facts):
            continue
        inside, body = opened(view, a, t)
        if (exact := _exact(a, body, t.atom, inside)) is not None:
            yield Move("primitive", (a.term, t, exact, NULL))
            continue
        slope = slope_in(view.term, a)
        if not slope or not (side := view.side(slope)):
            continue
        bound = view.n.divide(a.term * slope - view.term, slope)
        signs = NONNEGATIVE if side < 0 else NONPOSITIVE
        for end, turn in ((a.args[1], -1), (a.args[2], 1)):
            for x in sorted(end.variables - a.args[0].variables):
                for value in solve(end + (a.head == "sum" and turn > 0) - t, x, inside)[:1]:
                    yield Move("primitive", (a.term, t, substitute(bound, {x: value}, inside) * turn, signs))
        for growth in _majorants(a, body, t, inside) if side < 0 else ():
            yield from (
                Move("primitive", (a.term, t, growth, signs, head))
                for head in ((0, 1, 6) if a.head == "sum" else (0,))
            )


def converges(view: View) -> Iterator[Move]:
    a, t = view.term.atom, view.fresh("tsij")
    if view.signs != ANY or not a or not t.atom or a.head not in BINDERS:
        return
    inside, body = opened(view, a, t)
    yield Move("converges", (t, None))
    if (exact := _exact(a, body, t.atom, inside)) is not None:
        yield from (Move("converges", (t, exact * side)) for side in (1, -1))
    yield from (Move("converges", (t, growth)) for growth in _majorants(a, body, t, inside))
    yield from numerically(view)


def numerically(view: View) -> Iterator[Move]:
    if not view.term.variables and view.signs != NULL:
        yield Move("numerically")


def _exact(a: Atom, body: Term, t: Atom, inside: Context) -> Term | None:
    return (antidifference if a.head == "sum" else antiderivative)(body, t, inside)


def _majorants(a: Atom, body: Term, t: Term, inside: Context) -> Iterator[Term]:
    """Increasing terms whose slope might exceed the body."""
    assert t.atom
    area = antiderivative(body, t.atom, inside)
    if area is not None and a.head == "sum":
        yield from (substitute(area, {t.atom: t - shift}, inside) for shift in (fmpq(1, 2), 1))
        yield area * 4
    for scale in (1, 2, 8):
        yield from (body * t * -scale, body * -scale, body * t * scale)
    for decay in (t**-1, t ** fmpq(-1, 4), Normalizer(inside).call("atan", -t)):
        yield decay * number(-16)
