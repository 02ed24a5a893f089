"""Tactics for integrals and infinite sums."""

from collections.abc import Iterator

from flint import fmpq

from symbounds.algebra.normal import Normalizer, substitute
from symbounds.algebra.signs import ANY, NONNEGATIVE, NONPOSITIVE, NULL, POSITIVE
from symbounds.algebra.solve import collect, solve
from symbounds.algebra.term import BINDERS, INFINITY, ZERO, Atom, Term, number
from symbounds.prove.checker import classical
from symbounds.prove.checker.context import Context
from symbounds.prove.checker.goal import Goal
from symbounds.prove.search.antiderivative import antiderivative, antidifference
from symbounds.prove.search.lemmas import apply_lemma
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
        yield from _by_shape(view, a, body, t.atom, inside)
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
    yield from _by_shape(view, a, body, t.atom, inside)
    if (exact := _exact(a, body, t.atom, inside)) is not None:
        yield from (Move("converges", (t, exact * side)) for side in (1, -1))
    yield from (Move("converges", (t, growth)) for growth in _majorants(a, body, t, inside))
    yield from numerically(view)


def numerically(view: View) -> Iterator[Move]:
    if not view.term.variables and view.signs != NULL:
        yield Move("numerically")


def _by_shape(view: View, a: Atom, body: Term, t: Atom, inside: Context) -> Iterator[Move]:
    """Cut an integral at a kink, or recognise Euler's integral."""
    on_range, n = View(Goal(inside, body, NONNEGATIVE), view.blind), Normalizer(inside)
    for b in (b for b in on_range.atoms if b.head == "max" and a.head == "integral"):
        for root in solve(b.args[0] - b.args[1], t, inside):
            if not on_range.side(t.term - root):
                yield Move("additive", (a.term, root))
    if a.head == "integral" and len(body) == 1 and a.args[1:] == (ZERO, INFINITY):
        ((moving, scale),) = collect(body, t).items()
        parts = collect(n.log(moving.term), t) if n.knows(moving.term, POSITIVE) else {}
        order = parts.pop(next(iter(n.log(t.term)))[0], ZERO) + 1
        if (
            len(parts) == 1
            and (power := next(iter(parts))).powers.keys() == {t}
            and order.rational not in (1, 2)
        ):
            values = {"y": scale, "p": order, "x": -parts[power], "k": number(power.powers[t])}
            yield from apply_lemma(view, classical.GAMMA_INTEGRAL, values)


def _exact(a: Atom, body: Term, t: Atom, inside: Context) -> Term | None:
    """A primitive of the body, where each maximum in it is the argument that seems largest on the range."""
    on_range = View(Goal(inside, body, NONNEGATIVE))
    kinks = [(b, on_range.side(b.args[0] - b.args[1])) for b in on_range.atoms if b.head == "max"]
    body = substitute(body, {b: b.args[side < 0] for b, side in kinks if side}, inside)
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
