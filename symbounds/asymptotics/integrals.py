"""Changes of variable that bring an integral to the form that `antidifference` expands.

That form has a fixed integrand, and limits that are fixed or tend to infinity. Minus infinity is reflected.
A limit that tends to a point is shifted to 0, and then sent to infinity by t -> 1/t. An integrand
s(x) f(t/L(x)) is fixed by t -> L t.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations
from typing import TYPE_CHECKING

from symbounds.algebra.factor import factor
from symbounds.algebra.normal import substitute
from symbounds.algebra.signs import NONNEGATIVE, NONPOSITIVE, POSITIVE, within
from symbounds.algebra.solve import collect
from symbounds.algebra.sums import is_infinite, over
from symbounds.algebra.term import INFINITY, ONE, ZERO, Atom, Term, atom, number, product
from symbounds.asymptotics.antidifference import antidifference, converges
from symbounds.asymptotics.closed_forms import closed_form, degree
from symbounds.asymptotics.scale import STRICT, NoRate, Scale
from symbounds.core.errors import tentatively

if TYPE_CHECKING:
    from symbounds.asymptotics.germs import Germs


def _integral(germs: Germs, body: Term, t: Atom, low: Term, high: Term) -> Term:
    a = atom("integral", body, low, high, label=t.label)
    return closed_form(germs, a) or a.term


def transformed(germs: Germs, a: Atom) -> Term | None:
    """An equal term whose integrals are nearer to that form; None if this one has it."""
    body, low, _ = a.args
    if low == -INFINITY or (germs.moves(low) and germs.limit(germs.elementary(low)) == -INFINITY):
        return _reflected(germs, a)
    if germs.moves(body):
        return _rescaled(germs, a)
    for outward, end in zip((-1, 1), a.args[1:], strict=True):
        if germs.moves(end) and not is_infinite(point := germs.limit(germs.elementary(end))):
            return _near_point(germs, a, outward, point) if point else _near_zero(germs, a)
    return None


def _reflected(germs: Germs, a: Atom) -> Term:
    """The negative part of the range is made positive by t -> -t."""
    (body, low, high), t = a.args, a.index
    mirrored = substitute(body, {t: -t.term}, germs.everywhere)
    if high != INFINITY and within(germs.sign(high), NONPOSITIVE):
        return _integral(germs, mirrored, t, -high, -low)
    if high != INFINITY and germs.sign(high) != POSITIVE:
        raise NoRate("the sign of the upper limit of this integral is not known")
    return _integral(germs, mirrored, t, ZERO, -low) + _integral(germs, body, t, ZERO, high)


def _near_point(germs: Germs, a: Atom, outward: int, point: Term) -> Term:
    """The upper limit (if `outward` is 1) or the lower (if -1) tends to the point, which is shifted to 0."""
    body, t, (other, end) = a.args[0], a.index, a.args[1:][::outward]
    gap, length = (end - point) * outward, INFINITY if other == INFINITY else (point - other) * outward
    is_ordered = length == INFINITY or within(germs.sign(length), NONNEGATIVE)
    if (side := germs.sign(gap)) not in STRICT or not is_ordered or point.variables & germs.unknowns:
        raise NoRate("it is not known from which side a limit of this integral tends to its own limit")
    way = outward if side == POSITIVE else -outward
    shifted = substitute(body, {t: point + t.term * way}, germs.assume(t.term, POSITIVE))
    if side != POSITIVE:
        return _integral(germs, shifted, t, -gap, length)
    inside = _integral(germs, body, t, *(other, point)[::outward]) if length else ZERO
    return inside + _integral(germs, shifted, t, ZERO, gap)


def _near_zero(germs: Germs, a: Atom) -> Term:
    """A limit falls to 0. If the integral converges there, its value from 0 is the constant term."""
    (body, low, high), t = a.args, a.index
    if any(end and end != INFINITY and germs.sign(end) != POSITIVE for end in (low, high)):
        raise NoRate("a limit of this integral falls to 0, so neither limit may be negative")
    inner = germs.given(germs.oracle, t)
    inverted = substitute(body, {t: t.term**-1}, germs.assume(t.term, POSITIVE)) * t.term**-2
    is_long = high == INFINITY or germs.limit(germs.elementary(high)) == INFINITY
    if low and (is_long or not germs.moves(high)):
        has_no_closed_form = is_long or antidifference(inner, "integral", inverted).error
        if has_no_closed_form and converges(inner, "integral", inverted):
            return _integral(germs, body, t, ZERO, high) - _integral(germs, body, t, ZERO, low)
        if is_long:
            return _integral(germs, body, t, low, ONE) + _integral(germs, body, t, ONE, high)
    ends = (germs.normal.power(end, -ONE) if end else INFINITY for end in (high, low))
    return _integral(germs, inverted, t, *ends)


def _rescaled(germs: Germs, a: Atom) -> Term:
    """The integral of s f(t/L) from a to b is s L times that of f from a/L to b/L."""
    (body, low, high), t = a.args, a.index
    if high == INFINITY or within(germs.sign(high - low), NONNEGATIVE):
        for length in dict.fromkeys(map(germs.term, _lengths(germs, a))):
            ends = [end if end == INFINITY else germs.normal.divide(end, length) for end in (low, high)]
            inside = over(germs, "integral", t, *ends)
            if parted := _separated(germs, substitute(body, {t: length * t.term}, inside), t):
                size, shape = parted
                return size * length * _integral(germs, shape, t, *ends)
    raise NoRate("no method is known for a sum or integral whose terms change their shape in the limit")


def _lengths(germs: Germs, a: Atom) -> Iterator[Scale]:
    """Guesses at L: 1, the limits, and each t at which two summands inside the integrand balance."""
    (body, *ends), t = a.args, a.index
    yield Scale()
    yield from (germs.lead(germs.elementary(end)).scale for end in ends if germs.moves(end))
    for b in body.all_atoms():
        summands = [m.term * c for arg in b.args for m, c in collect(arg, t).items()]
        for first, second in combinations([*summands, ONE], 2):
            with tentatively():
                ratio = germs.normal.divide(first, second)
                if (p := degree(ratio, t)) and not germs.moves(p):
                    at_one = germs.elementary(substitute(ratio, {t: ONE}, germs))
                    yield germs.lead(at_one).scale ** germs.normal.divide(-ONE, p)


def _separated(germs: Germs, body: Term, t: Atom) -> tuple[Term, Term] | None:
    """The integrand as a factor free of t times a factor free of x."""
    n, known = germs.normal, germs.everywhere.assume(t.term, POSITIVE)
    for b in body.atoms():
        if b.head == "max" and germs.moves(b):  # max(s u, s v) = s max(u, v)
            first = next(arg for arg in b.args if arg)
            size = next(iter(collect(first, germs.x))).term
            if known.sign(size) == POSITIVE:
                shape = atom("max", *(n.divide(arg, size) for arg in b.args))
                body = substitute(body, {b: size * shape.term}, known)
    coefficient, factors = factor(body)
    if any(t in f.variables and germs.moves(f) for f in factors):
        return None
    powers = [n.power(f, number(e)) for f, e in factors.items()]
    size = product(power for power in powers if t not in power.variables) * coefficient
    return size, product(power for power in powers if t in power.variables)
