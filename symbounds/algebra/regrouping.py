"""A formula tidied as it stands, with no normal form: flat sums, and each product as one fraction."""

from collections import Counter
from fractions import Fraction

from symbounds.core.formula import ONE, Add, Big, Call, E, Formula, Mul, Name, Number, Power, call, exp, mul

_FEW = tuple(Number(Fraction(k)) for k in range(2, 7))  # powers that are taken factor by factor


def size(formula: Formula) -> int:
    """Roughly the number of symbols on the page."""
    if isinstance(formula, Number):
        return (abs(formula.value.numerator).bit_length() + formula.value.denominator.bit_length()) // 12 + 1
    if isinstance(formula, Power) and formula.exponent == -ONE:
        return size(formula.base)
    return sum(map(size, formula.parts)) + (len(formula.parts) - 1 if isinstance(formula, Add) else 1)


def is_negative(formula: Formula) -> bool:
    """Whether it is written with a minus sign."""
    first = formula.factors[0] if isinstance(formula, Mul) else formula
    return isinstance(first, Number) and first.value < 0


def summands(formula: Formula) -> tuple[Formula, ...]:
    return formula.terms if isinstance(formula, Add) else (formula,)


def place_in_product(factor: Formula) -> int:
    """Letters and their powers come first in a product, then roots, brackets, and functions."""
    base = factor.base if isinstance(factor, Power) else factor
    if isinstance(factor, Power) and not (
        isinstance(factor.exponent, Number) and factor.exponent.value.denominator == 1
    ):
        return 3
    return 2 if isinstance(base, Call | Big) else 1 if base.parts and not isinstance(base, Name) else 0


def regrouped(formula: Formula) -> Formula:
    """After a substitution: each product as one fraction with its number first, and no needless brackets.

    A sum that occurs more than once keeps its brackets, so that it can still be given a name.
    """
    seen = Counter(formula.walk())

    def tidy(x: Formula) -> Formula:
        if isinstance(x, Add):
            flat: list[Formula] = []
            for term in x.terms:
                flat += [tidy(term)] if isinstance(term, Add) and seen[term] > 1 else summands(tidy(term))
            return Add(tuple(sorted(flat, key=is_negative)))
        if isinstance(x, Call) and x.function in ("max", "min"):
            nested = (
                a.args if isinstance(a, Call) and a.function == x.function else (a,)
                for a in map(tidy, x.args)
            )
            return call(x.function, *sorted((arg for args in nested for arg in args), key=size))
        if isinstance(x, Power) and x.exponent in _FEW and isinstance(x.base, Number):
            return _raised(x.base, x.exponent)
        if x == exp(1):
            return E
        is_product = isinstance(x, Mul) or (isinstance(x, Power) and isinstance(x.base, Mul))
        return _fraction(x.map(tidy)) if is_product else x.map(tidy)

    return tidy(formula)


def _fraction(product: Formula) -> Formula:
    """A product as one fraction, with like factors gathered and cancelled."""
    coefficient, sides = Fraction(1), {1: list[Formula](), -1: list[Formula]()}
    pending = [(product, 1)]
    for x, side in pending:
        if isinstance(x, Mul):
            pending += [(part, side) for part in x.factors]
        elif isinstance(x, Power) and x.exponent == -ONE:
            pending.append((x.base, -side))
        elif (
            isinstance(x, Power)
            and isinstance(x.base, Mul)
            and x.exponent in _FEW
            and not is_negative(x.base)
        ):
            pending += [(_raised(part, x.exponent), side) for part in x.base.factors]
        elif isinstance(x, Number) and x.value:
            coefficient *= x.value**side
        elif x in sides[-side]:
            sides[-side].remove(x)
        else:
            sides[side].append(x)
    above, below = (
        sorted((x**k for x, k in Counter(sides[s]).items()), key=place_in_product) for s in (1, -1)
    )
    if not above and not below:
        return Number(coefficient)
    return mul(coefficient.numerator, *above) / mul(coefficient.denominator, *below)


def _raised(factor: Formula, exponent: Formula) -> Formula:
    """(x/2)^3 is x^3/8."""
    if isinstance(factor, Power) and factor.exponent == -ONE:
        return 1 / _raised(factor.base, exponent)
    if isinstance(factor, Number) and isinstance(exponent, Number):
        return Number(factor.value ** int(exponent.value))
    if isinstance(factor, Power) and isinstance(factor.exponent, Number) and isinstance(exponent, Number):
        return factor.base ** (factor.exponent.value * exponent.value)
    return factor**exponent
