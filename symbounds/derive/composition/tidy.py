"""The arithmetic that anyone does while substituting: 2e/(eps/16) becomes 32e/eps.

The normal form would also do it, but would forget how the author arranged the formula. Here numbers
are gathered and nested products opened, and everything else stays in its place.
"""

from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from math import prod

from symbounds.core.formula import Add, Formula, Mul, Number, Power, add, is_divisor, mul

_LARGEST_EXPONENT = 4  # of a number that is multiplied out


def tidy(x: Formula, *written: Formula) -> Formula:
    """A formula equal to x wherever x is defined. What it has from the `written` ones is left as it is."""
    return _tidy(x, {part for formula in written for part in formula.walk()})


def _tidy(x: Formula, kept: set[Formula]) -> Formula:
    if x in kept:
        return x
    x = x.map(lambda part: _tidy(part, kept))
    if isinstance(x, Add):
        numbers = [term.value for term in x.terms if isinstance(term, Number)]
        return Number(Fraction(sum(numbers))) if len(numbers) == len(x.terms) else add(*x.terms)
    return _product(x) if isinstance(x, Mul | Power) else x


def _product(x: Formula) -> Formula:
    factors = list(_factors(x, 1))
    if any(isinstance(base, Number) and (base.decimal or (not base.value and e < 0)) for base, e in factors):
        return x
    numbers = [base.value**e for base, e in factors if isinstance(base, Number)]
    powers = Counter[tuple[Formula, bool]]()  # nothing cancels, since that would hide a division by 0
    for base, e in factors:
        powers[base, e > 0] += e
    others = [base**e for (base, _), e in powers.items() if not isinstance(base, Number)]
    coefficient = Fraction(prod(numbers))
    return _spread(coefficient, others) if others and coefficient else Number(coefficient)


def _factors(x: Formula, exponent: int) -> Iterator[tuple[Formula, int]]:
    """Pairs (base, e) whose powers multiply to x^exponent."""
    match x:
        case Mul(factors):
            for factor in factors:
                yield from _factors(factor, exponent)
        case Power(base, Number(e)) if e.denominator == 1 and 0 < abs(e * exponent) <= _LARGEST_EXPONENT:
            inner = list(_factors(base, int(e) * exponent))
            doubled = any(isinstance(part, Power) and abs(k) > 1 for part, k in inner)
            yield from [(base, int(e) * exponent)] if doubled else inner  # no power is raised to a power
        case _:
            yield x, exponent


def _spread(coefficient: Fraction, factors: list[Formula]) -> Formula:
    """The denominator goes before the first divisor, or else last."""
    divisors = [n for n, f in enumerate(factors) if is_divisor(f)]
    cut = divisors[0] if divisors else len(factors)
    return mul(mul(coefficient.numerator, *factors[:cut]) / coefficient.denominator, *factors[cut:])
