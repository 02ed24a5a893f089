"""Elementary bounds on the roots of y - log y = L and its relatives, each with the outline of its proof.

The roots are values of Lambert's W. A bound comes from a tangent, or from a fixed-point iteration that
stays on the safe side of the root, and `rounds` says how often that is applied.
"""

from fractions import Fraction
from functools import cache
from typing import NamedTuple

from symbounds.core.formula import (
    ONE,
    Formula,
    Name,
    Number,
    Relation,
    exp,
    formula,
    log,
    sqrt,
)
from symbounds.derive.inversion.argument import Argument, Cases, Stone, Use, lemma
from symbounds.derive.inversion.lemmas import (
    LOG_INCREASES,
    at_least,
    beyond,
    by_logarithms,
    scaling,
    tangent,
)

s, t, u, y, z, L, Y = map(Name, "stuyzLY")


@cache
def always(strict: bool) -> Argument:
    """y - log y is least at y = 1."""
    return lemma(at_least(y - log(y), L, strict), y > 0, at_least(ONE, L, strict), via=(tangent(y),))


class RootBound(NamedTuple):
    """A bound on a root, in terms of L or z, beyond which every y will do."""

    value: Formula
    given: Relation
    positive: tuple[Use, ...]  # these show that the value is positive
    suffices: Argument


def _bound(
    value: Formula,
    side: int,
    claim: Relation,
    given: Relation,
    *via: Stone | Cases,
    before: tuple[Use, ...] = (),
) -> RootBound:
    """The claim holds for y beyond the value. The stones `before` also show that the value is positive."""
    past = beyond(y, value, side, claim.op == ">")
    positive = lemma(value > 0, given, via=before).at({name: name for name in given.names()})
    return RootBound(value, given, (*before, positive), lemma(claim, y > 0, given, past, via=(*before, *via)))


@cache
def by_tangent(point: Fraction, height: Formula, strict: bool) -> RootBound:
    """From log y <= y/point + height, a line no lower than the tangent at a point above 1. Any L will do."""
    value = point / (point - 1) * (L + height)
    hypotheses = y > 0, at_least(y, value, strict)
    suffices = lemma(at_least(y - log(y), L, strict), *hypotheses, via=(tangent(y, Number(point)),))
    return RootBound(value, L >= 1, (lemma(value > 0, L >= 1).at(L=L),), suffices)


NEAR_BRANCH = L + sqrt(2 * (L - 1))  # sufficient for y - log y >= L, and tight as L tends to 1
DOUBLED = 2 * L  # sufficient too, and shorter
_SECOND_ORDER = lemma(log(1 + s + s**2 / 2) <= s, s >= 0)
_ITERATE = lemma(
    L + log(Y) - log(L + log(Y)) >= L,
    L >= 1,
    Y >= 1,
    Y - log(Y) >= L,
    via=(LOG_INCREASES.at(u=Y, v=L + log(Y)),),
)


@cache
def large_root(start: Formula, rounds: int, strict: bool) -> RootBound:
    """If Y >= 1 and Y - log Y >= L, the same holds of L + log Y; and y - log y increases from 1 on."""
    first = _SECOND_ORDER.at(s=NEAR_BRANCH - L) if start == NEAR_BRANCH else tangent(start, formula(2))
    value, via = start, [first]
    for _ in range(rounds):
        logarithm = log(2) + log(L) if value == DOUBLED else log(value)  # SymPy would multiply out 2L
        value, via = L + logarithm, [*via, _ITERATE.at(Y=value)]
    rises = lemma(at_least(y - log(y), Y - log(Y), strict), Y >= 1, at_least(y, Y, strict))
    return _bound(value, 1, at_least(y - log(y), L, strict), L >= 1, *via, rises.at(Y=value))


@cache
def from_doubled(strict: bool) -> RootBound:
    """The second iterate of 2L stays positive a little below L = 1, where every y will do."""
    above = large_root(DOUBLED, 2, strict)
    cases = Cases(L >= 1, (above.suffices.at(),), (always(strict).at(),))
    return _bound(above.value, 1, at_least(y - log(y), L, strict), L >= Fraction(2, 3), cases)


@cache
def small_root(rounds: int, strict: bool) -> RootBound:
    """With y = exp(-t), we need t + exp(-t) >= L. If t will do, so will L - exp(-t) and all above it."""
    start = lemma(exp(-s - s**2 / 2) >= 1 - s, s >= 0).at(s=NEAR_BRANCH - L)
    again = lemma(exp(exp(-t) - L) >= exp(-t), t + exp(-t) >= L).at(t=NEAR_BRANCH - 1)
    exponent = (L, NEAR_BRANCH - 1, L - exp(1 - NEAR_BRANCH))[rounds]
    rises = lemma(at_least(u + exp(-u), t + exp(-t), strict), t >= 0, at_least(u, t, strict))
    logs = lemma(at_least(-log(y), t, strict), y > 0, at_least(exp(-t), y, strict)).at(t=exponent)
    via = *(start, again)[:rounds], logs, rises.at(u=-log(y), t=exponent)
    return _bound(exp(-exponent), -1, at_least(y - log(y), L, strict), L >= 1, *via)


def other_side(side: int) -> Relation:
    """What keeps y inside the root of y - log y = L that a bound on this side does not guard."""
    return y <= L if side > 0 else log(y) >= 1 - L


@cache
def inner_root(rounds: int, side: int, strict: bool) -> RootBound:
    """y - log y <= L holds between two roots. From 1, the maps exp(y - L) and L + log y tend to them."""
    claim = at_least(L, y - log(y), strict)
    keeps = L >= 1, Y > 0, beyond(ONE, Y, side, False), Y - log(Y) <= L  # what each iterate satisfies
    step = exp(Y - L) if side > 0 else L + log(Y)
    stays = lemma(step - log(step) <= L, *keeps, via=(beyond(Y, step, side, False),))
    value, via = formula(1), list[Use]()
    for _ in range(rounds + 1):
        past_one = lemma(beyond(ONE, step, side, False), *keeps)
        value, via = step.substitute({Y: value}), [*via, past_one.at(Y=value), stays.at(Y=value)]
    slope = lemma(
        at_least(Y - log(Y), y - log(y), strict),
        y > 0,
        Y > 0,
        beyond(ONE, y, side, False),
        beyond(y, Y, side, strict),
    )
    across = lemma(L > y - log(y), y > 0, beyond(y, ONE, side, True), other_side(side))
    hypotheses = y > 0, L >= 1, other_side(side), beyond(y, value, side, strict)
    cases = Cases(beyond(ONE, y, side, False), (*via, slope.at(Y=value)), (across.at(),))
    positive = lemma(value > 0, L >= 1, via=tuple(via)).at(L=L)
    return RootBound(value, L >= 1, (positive,), lemma(claim, *hypotheses, via=[cases]))


@cache
def product_below(slope: Fraction, strict: bool) -> RootBound:
    """y + log y <= log z says y exp(y) <= z, and y exp(y) <= exp(slope y) - 1 for a slope from 7/5 on."""
    grown = exp(slope * y) - 1
    via = (
        lemma(y * exp(y) <= grown, y > 0).at(),
        at_least(z, grown, strict),
        at_least(z, y * exp(y), strict),
    )
    return _bound(1 / slope * log(1 + z), -1, at_least(log(z), y + log(y), strict), z > 0, *via)


@cache
def product_closely_below(strict: bool) -> RootBound:
    """The same, from the tangent at log(1 + z)."""
    claim, point = at_least(log(z), y + log(y), strict), log(1 + z)
    hypotheses = y > 0, s > 0, z > 0, at_least(s * (1 + log(z / s)) / (1 + s), y, strict)
    linearized = lemma(claim, *hypotheses, via=(tangent(y, s),))
    before = lemma(point > 0, z > 0).at(z=z), tangent(1 + z), LOG_INCREASES.at(u=z, v=point)
    value = point * (1 + log(z / point)) / (1 + point)
    return _bound(value, -1, claim, z > 0, linearized.at(s=point), before=before)


@cache
def _newton(strict: bool) -> Argument:
    """y exp(y) >= z, from the tangent at t to the convex function v log v of v = exp(y)."""
    hypotheses = y > 0, z > 0, t >= 1, at_least(y, log((z + t) / (1 + log(t))), strict)
    via = (
        lemma(y * exp(y) >= exp(y) * (1 + log(t)) - t, t > 0, via=(tangent(t / exp(y)),)).at(),
        by_logarithms(strict).at(u=exp(y), v=(z + t) / (1 + log(t))),
        scaling(strict).at(c=1 + log(t), u=exp(y) - (z + t) / (1 + log(t))),
        at_least(y * exp(y), z, strict),
    )
    return lemma(at_least(y + log(y), log(z), strict), *hypotheses, via=via)


_NEWTON_STAYS = lemma((z + t) / (1 + log(t)) > 1, z > 0, t >= 1, via=(tangent(t),))


@cache
def product_above(rounds: int, strict: bool) -> RootBound:
    """Newton's method from exp(y) = 1. By convexity, every iterate is above the root."""
    point, value, before = formula(1), 1 + z, list[Use]()
    for _ in range(rounds):
        before.append(_NEWTON_STAYS.at(z=z, t=value))
        point, value = value, (z + value) / (1 + log(value))
    positive = lemma(log(u) > 0, u > 1).at(u=value)
    claim = at_least(y + log(y), log(z), strict)
    return _bound(log(value), 1, claim, z > 0, _newton(strict).at(t=point), before=(*before, positive))


@cache
def entropy_root(rounds: int, strict: bool) -> RootBound:
    """y log y - y + 1 >= L at y = 1 + s + s^2/6, where s^2 = 2L. A step of Newton's method may follow."""
    start, claim = 1 + sqrt(2 * L) + L / 3, at_least(y * log(y) - y + 1, L, strict)
    newton = (L - 1 + t) / log(t)
    linearized = lemma(
        claim,
        *(y > 0, t > 1, at_least(y, newton, strict)),
        via=(
            tangent(t / y),
            scaling(False).at(c=y, u=t / y - 1 - log(t / y)),
            scaling(strict).at(c=log(t), u=y - newton),
        ),
    )
    if rounds:
        return _bound(newton.substitute({t: start}), 1, claim, L > 0, linearized.at(t=start))
    point = 1 + s + s**2 / 6
    reached = lemma(point * log(point) - point + 1 >= s**2 / 2, s >= 0).at(s=sqrt(2 * L))
    rises = lemma(at_least(y * log(y) - y, t * log(t) - t, strict), t >= 1, at_least(y, t, strict))
    return _bound(start, 1, claim, L > 0, reached, rises.at(t=start))
