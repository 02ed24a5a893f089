"""Normal forms of maxima, ceilings, factorials, powers of -1 and a few special values."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from flint import fmpq, fmpz

from symbounds.algebra.factor import vanishes
from symbounds.algebra.signs import NEGATIVE, NONNEGATIVE, NONZERO, NULL, POSITIVE
from symbounds.algebra.sums import Span
from symbounds.algebra.term import HALF, ONE, PI, UNIT, ZERO, Term, atom, number, product, total, variable

if TYPE_CHECKING:
    from symbounds.algebra.normal import Normalizer

_LONGEST_SHIFT, _LARGEST_FACTORIAL = 24, 5000


def simplest(n: Normalizer, name: str, *args: Term) -> Term:
    """A function of the table that has no definition there, at arguments in its domain."""
    found = _RULES[name](n, *args) if name in _RULES else None
    return atom(name, *args).term if found is None else found


def alternating(n: Normalizer, k: Term) -> Term:
    """(-1)^k for whole multiples of whole monomials, of which only the odd multiples count."""
    sign = ONE
    for m in (m for m, c in k.ordered() if c.p % 2):
        power = -ONE if m is UNIT else atom("power", -ONE, m.term).term
        sign *= {POSITIVE: ONE, NEGATIVE: -ONE}.get(n.known.sign(power) & NONZERO, power)
    return sign


def _maximum(n: Normalizer, *args: Term) -> Term:
    """The maximum of those arguments that no other is known to exceed."""
    flat = {
        part for arg in args for part in (arg.atom.args if arg.atom and arg.atom.head == "max" else [arg])
    }
    kept: list[Term] = []
    for candidate in sorted(flat, key=repr):
        if not any(n.knows(other - candidate, NONNEGATIVE) for other in kept):
            kept = [other for other in kept if not n.knows(candidate - other, NONNEGATIVE)] + [candidate]
    return kept[0] if len(kept) == 1 else atom("max", *kept).term


def _sign(n: Normalizer, x: Term) -> Term | None:
    return {POSITIVE: ONE, NULL: ZERO, NEGATIVE: -ONE}.get(n.known.sign(x))


def _ceiling(n: Normalizer, x: Term) -> Term:
    """A whole summand comes out, and what is left may have a known ceiling."""
    whole = total(piece for m, c in x if m.powers and n.known.whole(piece := m.term * c)) + x.offset.ceil()
    rest = x - whole
    if n.knows(-rest, NONNEGATIVE) and n.knows(rest + 1, POSITIVE):
        return whole
    if n.knows(rest, POSITIVE) and n.knows(1 - rest, NONNEGATIVE):
        return whole + 1
    return whole + atom("ceiling", rest).term


def _factorial(n: Normalizer, x: Term) -> Term | None:
    """x! = x (x-1)! brings the rational part of x into [0, 1), where the domain allows it."""
    if n.known.whole(x) and x.rational is not None and x.offset <= _LARGEST_FACTORIAL:
        return number(fmpz.fac_ui(int(x.offset)))
    shift = x.offset.floor()
    if abs(shift) > _LONGEST_SHIFT:
        return None
    shift = int(shift)
    while shift > 0 and not n.knows(x - shift + 1, POSITIVE):
        shift -= 1
    rest = x - shift
    core = PI ** fmpq(1, 2) * fmpq(1, 2) if rest == HALF else atom("factorial", rest).term
    rising = [rest + k for k in range(1, shift + 1)]
    return product([core, *rising, *(n.power(x + k, -ONE) for k in range(1, 1 - shift))])


def _binomial(n: Normalizer, top: Term, k: Term) -> Term | None:
    """0, a polynomial, or a quotient of factorials where all three are defined."""
    for few in (k, top - k):
        if n.known.whole(few) and n.knows(few, NEGATIVE):
            return ZERO
        if n.known.whole(few) and few.rational is not None and few.offset <= _LONGEST_SHIFT:
            return product((top - j) * fmpq(1, j + 1) for j in range(int(few.offset)))
    if n.knows(k + 1, POSITIVE) and n.knows(top - k + 1, POSITIVE):
        below = (n.power(n.call("factorial", x), -ONE) for x in (k, top - k))
        return n.multiply([n.call("factorial", top), *below])
    return None


def _harmonic(n: Normalizer, x: Term) -> Term | None:
    if not (n.known.whole(x) and n.knows(x, NONNEGATIVE)):
        return None
    index = variable("#harmonic")
    return n.accumulate(Span("sum", index, ONE, x), index.term**-1)


def _sine(n: Normalizer, x: Term) -> Term | None:
    """The exact values at multiples of pi/4 and pi/6."""
    turns = (x * PI**-1 * 12).rational
    if turns is None or turns.q > 1:
        return None
    twelfths = int(turns.p % 12)
    square = {0: 0, 2: 1, 3: 2, 4: 3, 6: 4}.get(min(twelfths, 12 - twelfths))
    if square is None:
        return None
    return n.power(number(fmpq(square, 4)), HALF) * (1 if turns.p % 24 < 12 else -1)


def _lambert(n: Normalizer, x: Term) -> Term | None:
    return -ONE if vanishes(x + n.exp(-ONE)) else None


_RULES: dict[str, Callable[..., Term | None]] = {
    "max": _maximum,
    "sign": _sign,
    "ceiling": _ceiling,
    "factorial": _factorial,
    "binomial": _binomial,
    "harmonic": _harmonic,
    "zeta": lambda n, x: PI**2 * fmpq(1, 6) if x == number(2) else None,
    "sin": _sine,
    "cos": lambda n, x: _sine(n, x + PI * fmpq(1, 2)),
    "asin": lambda n, x: PI * fmpq(1, 2) if x == ONE else None,
    "atan": lambda n, x: PI * fmpq(1, 4) if x == ONE else None,
    "W0": _lambert,
    "W-1": _lambert,
}
