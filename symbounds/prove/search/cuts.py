"""Tactics that cut a range at numbers: into boxes, or where sampling shows a slope to change sign."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import product as every_choice
from math import floor, log10

import numpy as np

from symbounds.algebra.factor import vanishes
from symbounds.algebra.normal import substitute
from symbounds.algebra.signs import NEGATIVE, NONNEGATIVE, NULL, POSITIVE
from symbounds.algebra.term import ONE, Atom, Term, number
from symbounds.core.errors import BadInput
from symbounds.numeric.precision import rational
from symbounds.prove.checker.bounds import End, ends
from symbounds.prove.search.calculus import divisors, slope_of
from symbounds.prove.search.moves import Move
from symbounds.prove.search.view import View


def few_boxes(view: View) -> Iterator[Move]:
    return _boxes(view, {1: 80, 2: 60}.get(len(view.variables), 0))


def many_boxes(view: View) -> Iterator[Move]:
    return _boxes(view, {1: 1200, 2: 1200, 3: 600}.get(len(view.variables), 0))


def _boxes(view: View, most: int) -> Iterator[Move]:
    """Bisection, where the ranges are bounded and the claim is not tight at a corner."""
    spans = [view.context.range(x.term).interval.ends() for x in view.variables]
    if not most or any(isinstance(end, float) for span in spans for end in span):
        return
    corners = () if view.context.integers >= set(view.variables) else every_choice(*spans)
    for corner in corners:
        at = {x: number(rational(Fraction(end))) for x, end in zip(view.variables, corner, strict=True)}
        with suppress(BadInput):
            if all(v.offset.height_bits() < 40 for v in at.values()) and vanishes(substitute(view.term, at)):
                return
    yield Move("boxes", (most,))


def cut(view: View) -> Iterator[Move]:
    """Cut off a stretch at one end of a variable's range, on which the claim or a quotient is monotone."""
    for x in view.variables:
        slopes = (slope_of(view, x, divisor) for divisor in [ONE, *divisors(view, x)[:3]])
        turning = (slope for slope in slopes if slope is not None and not view.side(slope))
        places = dict.fromkeys(
            c for slope in turning for side in (1, -1) for c in _stretch(view, x, slope, side)
        )
        yield from (Move("cases", (x.term - rational(c), NONNEGATIVE)) for c in list(places)[:3])


def _stretch(view: View, x: Atom, slope: Term, side: int) -> Iterator[Fraction]:
    """A simple number short of the slope's first change of sign, as x rises (side 1) or falls (side -1)."""
    at = view.sample.evaluate(x.term)[0].clip(-1e100, 1e100).astype(float)
    order = np.argsort(at)[::side]
    places, seen = at[order], view.sample.signs_at(slope)[order]
    first = seen[np.flatnonzero(seen)[0]]
    change = int(np.argmax(seen == -first))
    bounds = ends(view.context, x).toward(-side)
    if change <= 2 or (
        first != side and bounds and len(view.variables) == 1 and _is_slack(view, x, bounds[0])
    ):
        return  # too few points were seen, or bisection does better
    near = places[change - 1]
    far = places[0] if bounds else near - side * (2 * abs(near) + 1)
    yield _simple_between(near + (far - near) * 0.1, near + (far - near) * 0.5)


def _is_slack(view: View, x: Atom, end: End) -> bool:
    """Whether the term is defined at the end, and is not 0 there."""
    with suppress(BadInput):
        return bool(substitute(view.term, {x: end.value}, view.context))
    return False


def _simple_between(a: float, b: float) -> Fraction:
    """A number with few digits between two others."""
    low, high = sorted((Fraction(a), Fraction(b)))
    if low <= 0 <= high or low == high:
        return Fraction(0) if low != high else low.limit_denominator(1000)
    unit = Fraction(10) ** (floor(log10(high - low)) + 1)
    steps = (unit / k for k in (1, 2, 5, 10))
    return next(high // step * step for step in steps if high // step * step >= low)


def closed_ends(view: View) -> Iterator[Move]:
    """Split a variable at 0, since nothing may be divided by it there."""
    for x in view.variables:
        if (signs := view.context.sign(x.term)) & NULL and signs != NULL:
            yield Move("cases", (x.term, POSITIVE if signs & POSITIVE else NEGATIVE))


def small_factorials(view: View) -> Iterator[Move]:
    """Split the argument of a factorial at 1: Stirling's formula serves above, and log-convexity below."""
    for a in view.atoms:
        if a.head == "factorial" and not view.context.whole(a.args[0]) and not view.side(a.args[0] - 1):
            yield Move("cases", (a.args[0] - 1, NONNEGATIVE))
