"""Tactics that move one variable: to an end, to a stationary point, or across a cut.

Before differentiating it often pays to divide, so that a logarithm stands alone or a term becomes
constant and the derivative is simpler than the claim (Rolle's trick). Sampling says which quotient
is monotone, and in which direction.
"""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import combinations
from itertools import product as every_choice
from math import floor, log10

import numpy as np

from symbounds.algebra.calculus import NoDerivative, derivative
from symbounds.algebra.factor import factor, split_common, vanishes
from symbounds.algebra.normal import substitute
from symbounds.algebra.signs import NONNEGATIVE, NONZERO, NULL, POSITIVE
from symbounds.algebra.solve import collect, solve
from symbounds.algebra.term import ONE, UNIT, ZERO, Atom, Monomial, Term, monomial, number, product
from symbounds.core.errors import BadInput
from symbounds.numeric.precision import as_fraction, rational
from symbounds.prove.checker.algebraic import divided
from symbounds.prove.checker.bounds import ends
from symbounds.prove.checker.context import Fact
from symbounds.prove.checker.goal import Goal
from symbounds.prove.search.moves import Move, View, is_transcendental


def monotone(view: View) -> Iterator[Move]:
    for x in view.variables:
        yield from _toward_an_end(view, x, ONE)


def monotone_quotient(view: View) -> Iterator[Move]:
    options = [(x, divisor) for x in view.variables for divisor in _divisors(view, x)]
    for x, divisor in options:
        yield from _toward_an_end(view, x, divisor)


def _toward_an_end(view: View, x: Atom, divisor: Term) -> Iterator[Move]:
    slope = _slope(view, x, divisor)
    if slope is None or not (side := view.side(slope)):
        return
    starts = _starts(view, x, side > 0)
    for start in starts:
        for steep in _steepness(view, x, start, side):
            move = Move("mean_value", (x.term, start, side > 0, steep))
            yield move if divisor == ONE else Move("divide", (divisor,)).followed_by(move)
    for a, b in combinations([start for start in starts if start is not None], 2) if divisor == ONE else ():
        if not view.side(a - b):
            yield Move("cases", (simplest_test(view, a - b), NONNEGATIVE))


def _steepness(view: View, x: Atom, start: Term | None, side: int) -> list[bool]:
    beyond = start is None or view.context.holds(Fact((x.term - start) * side, POSITIVE))
    return [True, False] if view.signs == POSITIVE and beyond else [False]


def _starts(view: View, x: Atom, from_below: bool) -> list[Term | None]:
    """The bounds on that side, the tightest first, or else infinity."""
    found = sorted(
        {end.value for end in ends(view.context, x)[not from_below]},
        key=lambda t: (-len(t.variables), repr(t)),
    )
    span = view.context.range(x.term)
    if not found and (end := as_fraction(span.low if from_below else span.high)) is not None:
        found = [number(rational(end if end.denominator < 10**6 else Fraction(int(end))))]
    return [*found] or [None]


def _slope(view: View, x: Atom, divisor: Term) -> Term | None:
    view.extra_steps += len(view.term) / 8
    try:
        return derivative(view.term if divisor == ONE else divided(view.n, view.term, divisor), x)
    except (NoDerivative, BadInput):
        return None


def _divisors(view: View, x: Atom) -> list[Term]:
    """Positive terms in x: the coefficient of each logarithm or the like, each exponential, each power."""
    if x not in view.divisors:
        by_part: dict[tuple[Monomial, Monomial], Term] = {}
        for m, c in view.term.ordered():
            moving = [(a, e) for a, e in m.powers.items() if x in a.variables and is_transcendental(a)]
            hard, exponential = (
                monomial(p for p in moving if (p[0].head == "exp") == k) for k in (False, True)
            )
            by_part[hard, exponential] = by_part.get((hard, exponential), ZERO) + m.term * c * hard.term**-1
        candidates = [
            by_part[key] for key in sorted(by_part, key=lambda key: key[0] is UNIT) if len(by_part) > 1
        ]
        candidates.append(monomial((a, e) for a, e in split_common(view.term)[0].items() if e < 0).term)
        candidates += [m.term for m in collect(view.term, x)][:6]
        found = dict.fromkeys(_positive_part(view, candidate, x) for candidate in candidates)
        view.divisors[x] = [divisor for divisor in found if divisor != ONE][:6]
    return view.divisors[x]


def _positive_part(view: View, term: Term, x: Atom) -> Term:
    """The factors of a term that hold x, turned positive; or 1, if one of them may vanish."""
    signed = [(f, e, view.side(f)) for f, e in factor(term).factors.items() if x in f.variables]
    if all(side and (len(f) > 1 or not view.context.sign(f) & NULL) for f, _, side in signed):
        return product((f * side) ** e for f, e, side in signed)
    return ONE


def valley(view: View) -> Iterator[Move]:
    """Move a variable to the point where the slope turns from negative to positive."""
    for x in view.variables:
        for divisor, slope, point in _turning_points(view, x):
            if point is not None and view.seems(slope * (x.term - point), NONNEGATIVE):

                def descend(goal: Goal, x: Atom = x, point: Term = point) -> Move:
                    return Move(
                        "mean_value",
                        (x.term, point, goal.context.holds(Fact(x.term - point, NONNEGATIVE)), False),
                    )

                move = Move("cases", (x.term - point, NONNEGATIVE), descend, descend)
                yield move if divisor == ONE else Move("divide", (divisor,)).followed_by(move)


def stationary(view: View) -> Iterator[Move]:
    """Split where the claim is an equality, or where a slope changes sign."""
    tests = [x.term - point for x in view.variables for point in _zeros(view, x)]
    for x in view.variables:
        tests += [f if point is None else x.term - point for _, f, point in _turning_points(view, x)]
    for test in dict.fromkeys(simplest_test(view, test) for test in tests):
        if view.sample.seen(test) == NONZERO or view.blind:
            yield Move("cases", (test, NONNEGATIVE))


def _turning_points(view: View, x: Atom) -> Iterator[tuple[Term, Term, Term | None]]:
    """A divisor, the quotient's slope and a root of it; or the divisor, a factor free of x and None."""
    for divisor in [ONE, *_divisors(view, x)[:3]]:
        slope = _slope(view, x, divisor)
        if slope is None or view.side(slope):
            continue
        turning = [f for f, e in factor(slope).factors.items() if e > 0 and e.p % 2 and not view.side(f)]
        for f in sorted(turning, key=len):
            if x not in f.variables:
                yield divisor, f, None
                continue
            view.extra_steps += len(f)
            roots = solve(f, x, view.context) if len(f) <= 16 else []
            for root in roots or _zeros(View(Goal(view.context, f, NULL), view.blind), x):
                yield divisor, slope, root


def simplest_test(view: View, test: Term) -> Term:
    """A term that changes sign where this one does: in one variable, its distance from the root."""
    changing = [f for f, e in factor(test).factors.items() if f.variables and not view.side(f)]
    test = changing[0] if len(changing) == 1 and len(test.variables) == 1 else test
    if len(test.variables) == 1 and (x := min(test.variables)).is_variable:
        inside = [root for root in solve(test, x, view.context) if not view.side(x.term - root)]
        return x.term - inside[0] if len(inside) == 1 else test
    return test


def _zeros(view: View, x: Atom) -> Iterator[Term]:
    """Simple values of x, inside its range, at which the term vanishes."""
    guesses = [
        ZERO,
        ONE,
        *(y.term for y in view.variables if y is not x),
        number(rational(Fraction(1, 2))),
        -ONE,
    ]
    for guess in guesses:
        try:
            if not view.side(x.term - guess) and vanishes(substitute(view.term, {x: guess}, view.context)):
                yield guess
        except BadInput:
            continue


def concave(view: View) -> Iterator[Move]:
    for x in view.variables:
        lower, upper = ends(view.context, x)
        slope = _slope(view, x, ONE) if lower and upper else None
        if slope is not None and not view.side(slope) and _bends_down(view, slope, x):
            yield from (Move("concave", (x.term, a.value, b.value)) for a in lower for b in upper)


def _bends_down(view: View, slope: Term, x: Atom) -> bool:
    return "~digamma" not in repr(slope) and view.seems(-derivative(slope, x), NONNEGATIVE)


def few_boxes(view: View) -> Iterator[Move]:
    yield from _boxes(view, {1: 80, 2: 60}.get(len(view.variables), 0))


def many_boxes(view: View) -> Iterator[Move]:
    yield from _boxes(view, {1: 1200, 2: 1200, 3: 600}.get(len(view.variables), 0))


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
    """Cut off a stretch at one end of a variable's range, on which the claim grows away from that end."""
    for x in view.variables:
        at = view.sample.evaluate(x.term)[0].clip(-1e100, 1e100).astype(float)
        order, cuts = np.argsort(at), []
        for divisor in [ONE, *_divisors(view, x)[:3]]:
            slope = _slope(view, x, divisor)
            if slope is None or view.side(slope):
                continue
            signs = view.sample.signs_at(slope)
            for side in (1, -1):
                places, seen = at[order][::side], signs[order][::side]
                first = seen[np.flatnonzero(seen)[0]]
                change = int(np.argmax(seen == -first))
                unbounded = not ends(view.context, x)[side < 0]
                if change > 2 and (
                    first == side or unbounded or len(view.variables) > 1 or not _is_regular(view, x, side)
                ):
                    near, far = places[change - 1], places[0]
                    far = near - side * (2 * abs(near) + 1) if unbounded else far
                    cuts.append(_simple_between(near + (far - near) * 0.1, near + (far - near) * 0.5))
        yield from (Move("cases", (x.term - rational(c), NONNEGATIVE)) for c in list(dict.fromkeys(cuts))[:3])


def _is_regular(view: View, x: Atom, side: int) -> bool:
    try:
        return bool(substitute(view.term, {x: ends(view.context, x)[side < 0][0].value}, view.context))
    except BadInput:
        return False


def _simple_between(a: float, b: float) -> Fraction:
    low, high = sorted((Fraction(a), Fraction(b)))
    if low <= 0 <= high or low == high:
        return Fraction(0) if low != high else low.limit_denominator(1000)
    unit = Fraction(10) ** (floor(log10(high - low)) + 1)
    steps = (unit / k for k in (1, 2, 5, 10))
    return next(high // step * step for step in steps if high // step * step >= low)
