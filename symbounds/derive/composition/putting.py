"""Formulas put for names, with the arithmetic that anyone does on the way: 2e/(eps/16) becomes 32e/eps.

The normal form would do that arithmetic too, but would forget how the author arranged the formula.
Here numbers are gathered and nested products opened, and everything else stays in its place.
"""

from collections import Counter
from collections.abc import Iterator, Mapping
from fractions import Fraction
from math import prod

from symbounds.core.domain import Domain, ForAll
from symbounds.core.formula import (
    Add,
    Formula,
    Mul,
    Name,
    Number,
    Power,
    Relation,
    add,
    is_divisor,
    mul,
    wholeness,
)

Values = Mapping[Name, Formula]
_LARGEST_EXPONENT = 4  # of a number that is multiplied out


def put(x: Formula, values: Values) -> Formula:
    """Substitute, and tidy what has changed."""
    return tidy(x.substitute(values), x, *values.values())


def put_in_relation(relation: Relation, values: Values) -> Relation:
    return relation.map(lambda side: put(side, values))


def put_in_domain(domain: Domain, values: Values) -> Domain:
    """The hypotheses at these values. A formula that is put for a whole variable must be whole."""
    counts = [put(name, values) for name in sorted(domain.integers, key=repr)]
    relations = [put_in_relation(relation, values) for relation in domain.relations]
    relations += [wholeness(x) for x in counts if not isinstance(x, Name)]
    return Domain(
        tuple(dict.fromkeys(relations)),
        frozenset(x for x in counts if isinstance(x, Name)),
        tuple(_put_in_universal(universal, values) for universal in domain.universals),
        frozenset(x for name in domain.signed if isinstance(x := put(name, values), Name)),
    )


def _put_in_universal(universal: ForAll, values: Values) -> ForAll:
    """The index is renamed if it would capture a variable of the values."""
    index = universal.index
    while any(index in value.variables() for value in values.values()):
        index = Name(index.text + "'")
    low, high = (end and put(end, values) for end in (universal.low, universal.high))
    return ForAll(put_in_relation(universal.relation, {**values, universal.index: index}), index, low, high)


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
    """With its numbers multiplied out and its like factors gathered. Decimals are left as typed."""
    factors = list(_factors(x, 1))
    if any(isinstance(base, Number) and (base.decimal or (not base.value and e < 0)) for base, e in factors):
        return x
    numbers = [base.value**e for base, e in factors if isinstance(base, Number)]
    powers = Counter[tuple[Formula, bool]]()  # nothing cancels, since that would hide a division by 0
    for base, e in factors:
        powers[base, e > 0] += e
    others = [base**e for (base, _), e in powers.items() if not isinstance(base, Number)]
    coefficient = Fraction(prod(numbers))
    return _with_coefficient(coefficient, others) if others and coefficient else Number(coefficient)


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


def _with_coefficient(coefficient: Fraction, factors: list[Formula]) -> Formula:
    """The denominator goes before the first divisor, or else last."""
    divisors = [n for n, f in enumerate(factors) if is_divisor(f)]
    cut = divisors[0] if divisors else len(factors)
    return mul(mul(coefficient.numerator, *factors[:cut]) / coefficient.denominator, *factors[cut:])
