"""On random formulas, each kind of enclosure agrees with certified values at points inside it."""

import random
from contextlib import suppress
from fractions import Fraction
from itertools import pairwise

import numpy as np
import pytest
from flint import arb, fmpq

from symbounds.core.errors import Undecided, Undefined
from symbounds.core.formula import ZERO, Big, Choice, Name, call, exp, formula, log, sqrt
from symbounds.notation.text import text
from symbounds.numeric.curve import Curve
from symbounds.numeric.evaluate import evaluate
from symbounds.numeric.interval import EVERYWHERE, NOWHERE, Interval
from symbounds.numeric.minimum import NoMinimum, minimum
from symbounds.numeric.precision import INF, precision
from symbounds.numeric.program import compiled
from symbounds.numeric.span import Range
from symbounds.numeric.sums import BALLS
from symbounds.numeric.taylor import derivatives
from symbounds.numeric.threshold import NoThreshold, threshold

x, t = Name("x"), Name("t")
RARE = "abs ceiling floor erfc erf factorial harmonic digamma tanh atan asinh W0 cosh loggamma sin sign"


def by_taylor(subject, interval):
    with precision(128):
        found = derivatives(compiled(subject, (x,)), interval, (), 8)
    return found[0] if found else None


def random_formula(rng, depth, rare=RARE):
    if depth == 0:
        return rng.choice([x, x, x, formula(rng.randint(1, 9)), formula(Fraction(rng.randint(1, 9), 10))])
    a, b = (random_formula(rng, rng.randint(depth // 2, depth - 1) if depth > 1 else 0, rare) for _ in "ab")
    p = rng.choice([2, 3, -1, -2, Fraction(1, 3), Fraction(-3, 2)])
    common = [a + b, a + b, a - b, a * b, a * b, a / b, a**p, sqrt(a), log(a), log(1 + a), exp(-a), a**b]
    others = [call(rng.choice(rare.split()), a), call(rng.choice(["max", "min"]), a, b)]
    if rare == RARE:
        others += [call("binomial", a, rng.choice([b, formula(3)])), Choice(a < b, a, 1 / b)]
        others += [Big("sum", a**t / t, t, formula(1), formula(3)), others[0]]
    return rng.choice(common + others)


def at(subject, point):
    with precision(600):
        return compiled(subject, (x,)).run(BALLS, [arb(point)])


def assert_within(value, values, subject):
    assert not (value < values.low or value > values.high), text(subject)


def test_shapes_hold_at_points():
    rng, monotone = random.Random(1), 0
    for _ in range(1200):
        upper, lower = random_formula(rng, 3), rng.choice([ZERO, random_formula(rng, 2)])
        a = fmpq(rng.randint(0, 60), rng.choice([1, 7, 50]))
        b = a + fmpq(rng.randint(1, 20), rng.choice([1, 100]))
        points = [a + (b - a) * k / 6 for k in range(7)]
        a, b = rng.choice([(a, b), (a, b), (a, INF), (-b, -a)])
        points = points if b > 0 else [-p for p in reversed(points)]
        with precision(600):
            shape = Curve(upper, lower, x, {}, Range(), False, 64).shape(a, b)
            sides = [(at(upper, p), at(lower, p)) for p in points]
            gaps = [u - v for u, v in sides]
            for gap in filter(arb.is_finite, gaps):
                assert shape.values.defined != NOWHERE, text(upper - lower)
                assert_within(gap, shape.values, upper - lower)
            for direction, claimed in ((1, shape.rises), (-1, shape.falls)):
                ratios = [u / abs(v) for u, v in sides]
                against = [any(direction * (q - p) < 0 for p, q in pairwise(f)) for f in (gaps, ratios)]
                assert not (claimed and against[0] and (against[1] or lower == ZERO)), text(upper - lower)
        monotone += shape.rises or shape.falls
    assert monotone > 300


def test_tails_hold_at_points():
    rng, found = random.Random(2), 0
    for _ in range(500):
        subject, start = random_formula(rng, 3), rng.choice([16, 100, 10**4])
        end = rng.choice([INF, INF, INF, -INF, fmpq(0), fmpq(1)])
        distances = [fmpq(start) * k for k in (1, fmpq(4, 3), 7, 1000, 10**9)]
        points = [d if end == INF else -d if end == -INF else end + 1 / d for d in distances]
        with precision(600):
            tail = Curve(subject, ZERO, x, {}, Range(), False, 64).tail(points[0], end)
            for point in points if tail else []:
                assert_within(at(subject, point), tail.values, subject)
                assert not tail.sign * at(subject, point) < 0, text(subject)
        found += tail is not None
    assert found > 200


def test_taylor_enclosures_hold_at_points():
    rng, found = random.Random(3), 0
    for _ in range(400):
        subject, a = random_formula(rng, 3), Fraction(rng.randint(-10, 90), 10)
        if values := by_taylor(subject, Interval.of(a, a + Fraction(1, 10))):
            assert values.defined == EVERYWHERE
            for k in range(4):
                assert_within(at(subject, fmpq(int(a * 30) + k, 30)), values, subject)
            found += 1
    assert found > 150


def test_taylor_enclosures_decide_beside_a_double_root():
    values = by_taylor(exp(x) - 1 - x, Interval.of(Fraction(1, 1000), Fraction(11, 10000)))
    assert values.low > 0


def test_whole_thresholds_and_minima_match_a_full_search():
    rng, span, answered = random.Random(4), Range(formula(1), formula(60)), 0
    for _ in range(100):
        subject, level = random_formula(rng, 3), Fraction(rng.randint(1, 300), 97)
        values = {k: at(subject, k) for k in range(1, 61)}
        if not all(value.rel_accuracy_bits() > 100 for value in values.values()):
            continue
        last = max((k for k, v in values.items() if v > fmpq(level.numerator, level.denominator)), default=0)
        try:
            assert threshold(subject <= level, x, {}, span, True).value == last + 1, text(subject)
        except NoThreshold:
            assert last == 60, text(subject)
        try:
            best = minimum(subject, x, {}, span, True).argmin
        except Undecided:
            continue
        assert not any(value < values[best] for value in values.values()), text(subject)
        answered += 1
    assert answered > 50


def test_real_thresholds_and_minima_survive_sampling():
    rng, span, answered = random.Random(5), Range(ZERO, low_open=True), 0
    grid = [fmpq(9, 8) ** k for k in range(-60, 100)]
    for _ in range(40):
        subject = random_formula(rng, 2, "erfc atan abs tanh")
        if not all(at(subject, p).is_finite() for p in grid):
            continue
        bound, objective = subject * exp(-x / 7), subject + x**5 / 100 + x**-5
        with suppress(NoThreshold, Undecided):
            found = arb(threshold(bound <= Fraction(1, 11), x, {}, span, False).value)
            assert not any(at(bound, p) > fmpq(1, 11) for p in grid if p > found * 1.000001), text(bound)
            assert found == 0 or at(bound, found * 0.999999) > fmpq(1, 11), text(bound)
            answered += 1
        with suppress(NoMinimum, Undecided):
            argmin, least = map(arb, minimum(objective, x, {}, span, False))
            assert abs(at(objective, argmin) - least) < abs(least) * 1e-13, text(objective)
            assert not any(at(objective, p) < least - abs(least) * 1e-13 for p in grid), text(objective)
            answered += 1
    assert answered > 50


def test_arrays_match_certified_points():
    rng, compared = random.Random(6), 0
    for _ in range(200):
        subject = random_formula(rng, 3)
        points = [10 ** rng.uniform(*rng.choice([(-1, 2), (-12, 12), (0.5, 3)])) for _ in range(4)]
        try:
            truth = [float(evaluate(subject + 0 * x, {x: point}, timeout=1)) for point in points]
        except (Undefined, Undecided):
            continue
        found = evaluate(subject if x in subject.names() else subject + 0 * x, {x: np.array(points)})
        assert found == pytest.approx(truth, rel=1e-10, abs=1e-305), text(subject)
        compared += 1
    assert compared > 80
