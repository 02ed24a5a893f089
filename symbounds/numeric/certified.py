"""Signs, truth values and digits of constant formulas, each one certain.

The arithmetic is exact while it can be. After that the precision rises until the ball answers the
question, and between two tries `ties` looks for the exact reason why it might never do so.
"""

from collections.abc import Collection, Iterator, Mapping
from fractions import Fraction
from types import MappingProxyType
from typing import TypeAlias

from flint import arb, fmpq

from symbounds.core.errors import BadInput, TooLarge, Undecided, Undefined
from symbounds.core.formula import INFINITY, Big, Call, Formula, Name, Number, Relation, call
from symbounds.core.limits import EXACT_BITS
from symbounds.notation.text import text
from symbounds.numeric import balls
from symbounds.numeric.precision import (
    INF,
    Real,
    as_fraction,
    as_rational,
    bits_for,
    is_finite,
    precision,
    rising,
)
from symbounds.numeric.ties import normal_form, settled, terms_of, value_of

Values: TypeAlias = Mapping[Name, Formula]
NO_VALUES: Values = MappingProxyType({})

_TIE_BITS = 5000  # two numbers that agree this far are given up as an undecided tie
_MOST_BITS = 200_000  # lost to cancellation, or spent on an exponent, before digits are refused
_BIG_BITS = 500  # either of those, if there is a sum or an integral to pay for
_CHEAP = {"exp", "log", "log_base", "abs", "max", "min", "floor", "ceiling"}  # even at the most bits
_MOST_DIGITS = {  # Arb cannot be interrupted, and past these one call takes many seconds
    **dict.fromkeys(("factorial", "gamma", "loggamma", "digamma", "harmonic", "binomial"), 12_000),
    **dict.fromkeys(("erfinv", "erfcinv"), 20_000),
    "zeta": 5000,
}
_INDEXED_TERMS = 100_000


def closed(formula: Formula, values: Values, free: Name | None = None) -> Formula:
    """The formula with values for all its names but `free`. A sum over a sequence is written out."""
    result = formula.substitute(values) if values else formula
    if result.names():
        result = _filled(result, values)
    if missing := sorted(map(text, result.names() - {free})):
        raise BadInput(f"{text(formula)} cannot be evaluated without a value for {', '.join(missing)}.")
    return result


def _filled(x: Formula, values: Values) -> Formula:
    if isinstance(x, Big) and x.names():
        x = Big(x.kind, x.body, x.index, _filled(x.low, values), _filled(x.high, values))
        with precision(64):
            terms = terms_of(x, _INDEXED_TERMS)
        return _filled(terms, values) if terms else x
    x = x.map(lambda part: _filled(part, values))
    if isinstance(x, Name) and x not in values:
        with precision(64):
            x = x.map(lambda arg: arg if arg.names() else settled(arg))
    return values.get(x, x) if isinstance(x, Name) else x


def _approaches(formula: Formula, values: Values, bits: int, spare: int) -> Iterator[Real]:
    """Ever better enclosures of the value."""
    x = closed(formula, values)
    if costly := any(isinstance(part, Big) for part in x.walk()):
        spare = min(spare, _BIG_BITS)
    elif any(isinstance(part, Call) and part.function not in _CHEAP for part in x.walk()):
        spare = min(spare, _TIE_BITS)
    try:
        for attempt, working in enumerate(rising(bits, bits + spare)):
            with precision(working):
                value = value_of(x)
            if finite := is_finite(value):
                yield as_rational(value)
            elif costly and attempt:
                break
            if working < bits + _TIE_BITS and (attempt or not finite):
                with precision(working):
                    x = settled(x)
                    x = normal_form(x) if finite and attempt == 2 else x
                if isinstance(x, Number):
                    yield value_of(x)
        if INFINITY in (x, -x) or abs(value) == INF:
            raise Undefined("infinity is not a real number.")
    except Undefined as error:
        if point := described(values, formula.variables()):
            raise Undefined(f"{text(formula)} has no value at {point}. There {error}") from None
        raise


def described(values: Values, names: Collection[Name]) -> str:
    """The values of these names, for a message: d = 3, m = 100."""
    return ", ".join(sorted(f"{text(name)} = {text(x)}" for name, x in values.items() if name in names))


def sign(formula: Formula, values: Values = NO_VALUES) -> int | None:
    """-1, 0 or 1; None for a tie that cannot be decided. Raises `Undefined` if there is no value."""
    for value in _approaches(formula, values, 64, _TIE_BITS):
        if value != 0 or value == 0:  # a ball about 0 is neither
            return int(value > 0) - int(value < 0)
    return None


def holds(relation: Relation, values: Values = NO_VALUES) -> bool | None:
    found = sign(relation.left - relation.right, values)
    return None if found is None else balls.compare(found, relation.op, 0)


def exact(formula: Formula, values: Values = NO_VALUES) -> Fraction | None:
    """The value, if it is shown to be a rational of moderate size."""
    for value in _approaches(formula, values, 64, 128):
        if type(value) is fmpq:
            return as_fraction(value)
    return None


def ball(formula: Formula, values: Values, bits: int) -> Real:
    """The value, as a ball that is accurate to this many bits."""
    slow = {p.function for p in formula.walk() if isinstance(p, Call)} & _MOST_DIGITS.keys()
    if beyond := sorted(name for name in slow if bits > bits_for(_MOST_DIGITS[name]) + 256):
        raise TooLarge(f"{beyond[0]} is computed to {_MOST_DIGITS[beyond[0]]} digits at most. Ask for fewer.")
    value = None
    for value in _approaches(formula, values, bits + 24, _MOST_BITS):
        with precision(bits + 24):
            value = arb(value)
        if value.rel_accuracy_bits() >= bits:
            return value
    if value is not None and value.contains(0) and value.rad() < arb(2) ** -bits:
        raise Undecided(
            f"no digit of {text(formula)} is certain: it is 0 or too near 0 to tell, and no exact argument"
            " shows which. Simplify it, or evaluate its terms one by one."
        )
    raise Undecided(
        f"the digits of {text(formula)} cannot be certified: it or a part of it is too large, it lies on a"
        " jump or at the edge of its domain, or it holds a sum or integral with no error bound."
        " Try its logarithm, or smaller values."
    )


def ceiling(formula: Formula, values: Values = NO_VALUES) -> int:
    rounded = call("ceiling", formula)
    for value in _approaches(rounded, values, 64, EXACT_BITS):
        if type(value) is fmpq:
            return int(value)
        if value.abs_lower() > 2**EXACT_BITS:
            raise TooLarge(f"{text(rounded)} has more than {EXACT_BITS} bits. Ask for its logarithm.")
    raise Undecided(f"{text(formula)} is too near a whole number to tell its ceiling.")


def approximate(formula: Formula, values: Values = NO_VALUES, digits: int = 6) -> str:
    """The value for display, such as 89880, 0.0499973 or 4.28125e+369693099."""
    return decimal(ball(formula, values, bits_for(digits) + 16), digits)


def decimal(x: Real, digits: int) -> str:
    """A narrow ball, rounded to significant digits and with no trailing zeros."""
    with precision(bits_for(digits) + 64):
        if x.is_zero():
            return "0"
        mantissa, _, exponent = x.mid().str(digits, radius=False).partition("e")
    mantissa = mantissa.rstrip("0").rstrip(".") if "." in mantissa else mantissa
    return f"{mantissa}e{exponent}" if exponent else mantissa
