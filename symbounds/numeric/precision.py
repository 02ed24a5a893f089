"""Arb's working precision, and the exact conversions into and out of its numbers.

The precision is global, so it changes only here, under one lock, and is always put back.
"""

import os
from collections.abc import Iterator
from fractions import Fraction
from threading import RLock
from typing import Any, TypeAlias

from flint import arb, ctx, fmpq

from symbounds.core import limits
from symbounds.core.deadline import tick
from symbounds.core.errors import BadInput, TooLarge

Real: TypeAlias = Any  # an exact rational (fmpq), or a ball (arb) that contains the number meant

NAN, INF = arb("nan"), arb("inf")
_LOCK = RLock()
_LARGEST = arb(2) ** limits.EXACT_BITS
_SMALLEST = 1 / _LARGEST

if hasattr(os, "register_at_fork"):  # a child would wait for ever on a lock held by a thread that it lacks
    os.register_at_fork(before=_LOCK.acquire, after_in_parent=_LOCK.release, after_in_child=_LOCK.release)


class precision:
    """Within `with precision(bits)`, Arb works to that many bits and other threads wait their turn."""

    __slots__ = ("bits", "outer")

    def __init__(self, bits: int) -> None:
        self.bits = bits

    def __enter__(self) -> None:
        while not _LOCK.acquire(True, 0.05):
            tick()
        self.outer, ctx.prec = ctx.prec, self.bits

    def __exit__(self, *_: object) -> None:
        ctx.prec = self.outer
        _LOCK.release()


def rising(bits: int, most: int) -> Iterator[int]:
    """The precisions to try in turn, from `bits` to at least `most`."""
    yield bits
    while bits < most:
        tick()
        bits *= 3
        yield bits


def bits_for(digits: int) -> int:
    """The bits that carry this many decimal digits, with a few to spare."""
    if type(digits) is not int or digits < 1:
        raise BadInput(f"digits must be a positive whole number, not {digits!r}.")
    if digits > limits.DIGITS:
        raise TooLarge(f"this needs {digits} digits, and the limit is {limits.DIGITS}. Ask for fewer.")
    return digits * 3322 // 1000 + 16


def rational(x: int | Fraction) -> Real:
    return fmpq(x.numerator, x.denominator)


def is_moderate(x: Real) -> bool:
    """Whether an exact ball is small enough, and large enough, to be written as a fraction."""
    return bool(x.is_zero() or _SMALLEST < abs(x) < _LARGEST)


def as_rational(x: Real) -> Real:
    """The same number, as a rational if it is known exactly and fits in one."""
    return x.fmpq() if type(x) is arb and x.is_exact() and is_moderate(x) else x


def as_fraction(x: Real) -> Fraction | None:
    x = as_rational(x)
    return Fraction(int(x.p), int(x.q)) if type(x) is fmpq else None


def is_whole(x: Real) -> bool:
    """Whether x is certainly a whole number."""
    return bool(x.q == 1 if type(x) is fmpq else x.is_integer())


def short_range(low: Real, high: Real, most: int) -> tuple[int, int] | None:
    """The limits of a sum as ints, if they are certainly whole and less than `most` apart."""
    low, high = as_rational(low), as_rational(high)
    whole = type(low) is type(high) is fmpq and low.q == high.q == 1
    return (int(low), int(high)) if whole and high - low < most else None


def is_finite(x: Real) -> bool:
    return type(x) is fmpq or bool(x.is_finite())


def simplest_between(low: Real, high: Real) -> Real:
    """The rational of least denominator in [low, high], read off the ends' continued fractions."""
    if high < 0:
        return -simplest_between(-high, -low)
    if low <= 0:
        return fmpq(0)
    p, q, last_p, last_q = 1, 0, 0, 1
    while (whole := low.ceil()) > high:
        whole -= 1
        p, q, last_p, last_q = whole * p + last_p, whole * q + last_q, p, q
        low, high = 1 / (high - whole), 1 / (low - whole)
    return fmpq(whole * p + last_p, whole * q + last_q)


def simple_rational_in(x: Real) -> Real | None:
    """A rational in the ball that is too short to be there by chance."""
    low, high = as_rational(x.lower()), as_rational(x.upper())
    if x.contains(0) or type(low) is not fmpq or type(high) is not fmpq:
        return fmpq(0) if x.contains(0) else None
    simplest = simplest_between(low, high)
    return simplest if (high - low) * simplest.q**2 * 2**12 < 1 else None
