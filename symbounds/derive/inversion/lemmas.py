"""The elementary lemmas of inversion. None is trusted: each is proved once, when it is first needed.

Most come in two versions. With `strict`, a strict hypothesis gives a strict conclusion.
"""

from collections.abc import Sequence
from fractions import Fraction
from functools import cache
from math import ceil

from symbounds.core.formula import (
    ONE,
    Formula,
    Mul,
    Name,
    Relation,
    add,
    exp,
    log,
    sqrt,
)
from symbounds.derive.inversion.argument import Argument, Cases, Use, lemma

a, b, c, i, k, n, p, q, r, s, t, u, v, x, y, z, L, Y = map(Name, "abciknpqrstuvxyzLY")


def at_least(larger: Formula, smaller: Formula | int, strict: bool) -> Relation:
    return larger > smaller if strict else larger >= smaller


def beyond(x: Formula, bound: Formula, side: int, strict: bool) -> Relation:
    """That x is above the bound for side 1, and below it for -1."""
    return at_least(x, bound, strict) if side > 0 else at_least(bound, x, strict).mirrored()


# Increasing functions keep an inequality


@cache
def scaling(strict: bool) -> Argument:
    return lemma(at_least(c * u, 0, strict), c > 0, at_least(u, 0, strict))


@cache
def by_logarithms(strict: bool) -> Argument:
    return lemma(at_least(u, v, strict), u > 0, v > 0, at_least(log(u), log(v), strict))


@cache
def by_exponentials(strict: bool) -> Argument:
    return lemma(at_least(u, v, strict), at_least(exp(u), exp(v), strict))


@cache
def powers(power: Fraction, strict: bool) -> Argument:
    return lemma(at_least(u**power, v**power, strict), u >= 0, v >= 0, at_least(u, v, strict))


@cache
def any_power(strict: bool) -> Argument:
    return lemma(at_least(u**p, v**p, strict), p > 0, u >= 0, v >= 0, at_least(u, v, strict))


@cache
def even_root(order: int, strict: bool) -> Argument:
    return lemma(at_least(u, v, strict), u >= 0, at_least(u**order, v**order, strict))


TRANSITIVE = lemma(u <= z, u <= v, v <= z)
STRETCHED = lemma(a * u <= a * v, a >= 0, u <= v)
LOG_INCREASES = lemma(log(u) >= log(v), v > 0, u >= v)

# The tangent to the logarithm

TANGENT = lemma(log(y) <= y / s + log(s) - 1, y > 0, s > 0, name="the tangent to the logarithm")


def tangent(at: Formula, point: Formula = ONE) -> Use:
    """log(at) lies below the tangent at the point."""
    return TANGENT.at(y=at, s=point)


# Quadratics

LARGER_ROOT = (sqrt(b**2 + 4 * c) + b) / 2  # of r^2 = b r + c


@cache
def quadratic(strict: bool) -> Argument:
    """Past its larger root, r^2 - b r - c is positive: with r = p/q, and cleared of q."""
    other = b - LARGER_ROOT
    return lemma(
        at_least(p**2 - b * p * q - c * q**2, 0, strict),
        *(q >= 0, b**2 + 4 * c >= 0, r >= LARGER_ROOT, at_least(p, r * q, strict)),
        via=(
            r * q >= LARGER_ROOT * q,
            at_least(p, LARGER_ROOT * q, strict),
            at_least(p, other * q, strict),
            lemma(at_least(u * v, 0, strict), at_least(u, 0, strict), at_least(v, 0, strict)).at(
                u=p - LARGER_ROOT * q, v=p - other * q
            ),
        ),
    )


ROOT_BELOW_NORM = lemma(sqrt(b**2 + 2 * c) >= LARGER_ROOT, b >= 0, c >= 0)


# Sums


@cache
def budget(exponents: tuple[Fraction, ...], strict: bool) -> Argument:
    """Numbers that add up to at most 1 only shrink when they are raised to powers above 1."""
    shares = [Name(f"u{j}") for j in range(len(exponents))]
    raised = [share**e for share, e in zip(shares, exponents, strict=True)]
    shrinks = (lemma(u**e <= u, u >= 0, u <= 1).at(u=w) for w, e in zip(shares, exponents, strict=True))
    hypotheses = (*(share >= 0 for share in shares), at_least(ONE, add(*shares), strict))
    return lemma(at_least(ONE, add(*raised), strict), *hypotheses, via=tuple(shrinks))


@cache
def power_of_sum(power: Fraction) -> Argument:
    """u + v is at most twice the larger of the two."""
    then, otherwise = (powers(power, False).at(u=2 * larger, v=u + v) for larger in (u, v))
    cases = Cases(u >= v, (then,), (otherwise,))
    return lemma((u + v) ** power <= 2 ** ceil(power) * (u**power + v**power), u >= 0, v >= 0, via=[cases])


@cache
def summed(count: int, strict: bool) -> Argument:
    parts = [Name(f"u{j}") for j in range(count)]
    return lemma(at_least(add(*parts), 0, strict), *(at_least(part, 0, strict) for part in parts))


# How sums, products and logarithms grow with their parts

PRODUCTS = lemma(
    a * u <= b * v, a >= 0, a <= b, u <= v, v >= 0, via=(STRETCHED.at(), STRETCHED.at(a=v, u=a, v=b))
)


def products(factors: Sequence[Formula], bounds: Sequence[Formula]) -> list[Use]:
    """From each nonnegative factor being at most its bound, to the same of their products."""
    pairs = sorted(zip(factors, bounds, strict=True), key=lambda pair: pair[0] != pair[1])  # the equal first
    lows, highs = zip(*pairs, strict=True)
    changed = (j for j in range(1, len(pairs)) if lows[j] != highs[j])
    return [PRODUCTS.at(a=Mul(lows[:j]), b=Mul(highs[:j]), u=lows[j], v=highs[j]) for j in changed]


@cache
def log_stretched(degree: Fraction) -> Argument:
    """A logarithm has degree at most 1, whatever the degree of what is inside it."""
    stretch = s ** min(degree, Fraction(1))
    least, via = max(degree, Fraction(1)), [tangent(stretch)]
    return lemma(log(a * s**degree) <= stretch * log(a), log(a) >= least, a > 0, s >= 1, via=via)
