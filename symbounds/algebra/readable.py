"""A term as a mathematician would write it: logarithms merged, roots and common factors gathered.

The formula equals the term wherever the term is defined. Nothing trusted depends on this file.
"""

from collections import defaultdict
from fractions import Fraction
from functools import lru_cache
from itertools import count

from flint import fmpq

from symbounds.algebra.factor import factor, prime_factors
from symbounds.algebra.literal import fraction, written
from symbounds.algebra.signs import OPERATOR_OF, Signs
from symbounds.algebra.term import (
    BINDERS,
    Q0,
    UNIT,
    Atom,
    Monomial,
    Rational,
    Term,
    monomial,
    total,
    variable,
)
from symbounds.core.formula import (
    ONE,
    Add,
    Big,
    E,
    Formula,
    Mul,
    Name,
    Number,
    Power,
    Relation,
    add,
    call,
    exp,
    log,
    mul,
)


def size(formula: Formula) -> int:
    """Roughly the number of symbols on the page."""
    if isinstance(formula, Number):
        return (abs(formula.value.numerator).bit_length() + formula.value.denominator.bit_length()) // 12 + 1
    if isinstance(formula, Power) and formula.exponent == -ONE:
        return size(formula.base)
    return sum(map(size, formula.parts)) + (len(formula.parts) - 1 if isinstance(formula, Add) else 1)


@lru_cache(maxsize=1 << 12)
def readable(term: Term) -> Formula:
    if len(term) < 2:
        return add(*(_product(c, _powers(m)) for m, c in term))
    options = [_sum(term)]
    if len(term) <= 60:
        coefficient, factors = factor(term)
        if len(factors) > 1 or any(e != 1 for e in factors.values()):
            options.append(_product(coefficient, factors))
    return min(options, key=size)


def readable_relation(term: Term, signs: Signs) -> Relation:
    """That the term has these signs, with what is subtracted moved to the right."""
    left = Term({m: c for m, c in term if c > 0})
    relation = Relation(readable(left), OPERATOR_OF[signs], readable(left - term))
    return relation if left.variables or not term.variables else relation.mirrored()


def _powers(m: Monomial) -> dict[Term, Rational]:
    return {a.args[0] if a.head == "base" else a.term: e for a, e in m.powers.items()}


def _sum(term: Term) -> Formula:
    """Logarithms with a common multiplier become one; then what several summands share comes out."""
    logs: dict[Monomial, dict[Term, Rational]] = defaultdict(dict)
    for m, c in term.ordered():
        linear = [a for a, e in m.powers.items() if a.head == "log" and e == 1]
        if linear:
            inner = max(linear, key=lambda a: (len(a.variables), a.key))
            logs[monomial((a, e) for a, e in m.powers.items() if a is not inner)][inner.args[0]] = c
    pieces, rest = [], term
    for multiplier, arguments in logs.items():
        if any((c / max(arguments.values())).height_bits() > 12 for c in arguments.values()):
            continue  # one logarithm would need enormous exponents
        if len(arguments) > 1 or (multiplier is UNIT and min(arguments.values()) < 0 and len(logs) > 1):
            rest = Term({m: c for m, c in rest if not _is_log_times(m, multiplier, arguments)})
            pieces.append(_merged_log(multiplier, arguments))
    options = [pieces + [_product(c, _powers(m)) for m, c in _by_degree(rest)]]
    for shared in term.atoms() if 2 < len(term) <= 24 else ():
        having = Term({m: c for m, c in term if shared in m.powers})
        if 1 < len(having) < len(term) and len(options) < 4 and shared.variables:
            others = readable(term - having)
            options.append([readable(having), *(others.terms if isinstance(others, Add) else [others])])
    return min((add(*sorted(option, key=_is_negative)) for option in options), key=size)


def _is_log_times(m: Monomial, multiplier: Monomial, arguments: dict[Term, Rational]) -> bool:
    extra = (m.term * multiplier.term**-1).atom
    return extra is not None and extra.head == "log" and extra.args[0] in arguments


def _merged_log(multiplier: Monomial, arguments: dict[Term, Rational]) -> Formula:
    scale = min(
        (abs(c) for f, c in arguments.items() if f.variables), default=min(map(abs, arguments.values()))
    )
    if any(f.rational is not None and abs(c) > 40 * scale for f, c in arguments.items()):
        scale = max(map(abs, arguments.values()))
    inside = _product(fmpq(1), {f: c / scale for f, c in arguments.items()})
    return _product(scale, _powers(multiplier), log(inside))


def _by_degree(term: Term) -> list[tuple[Monomial, Rational]]:
    return sorted(term.ordered(), key=lambda pair: sum((abs(e) for e in pair[0].powers.values()), Q0))


def _is_negative(formula: Formula) -> bool:
    first = formula.factors[0] if isinstance(formula, Mul) else formula
    return isinstance(first, Number) and first.value < 0


def _product(coefficient: Rational, factors: dict[Term, Rational], *extra: Formula) -> Formula:
    """Roots of one order share a radical, and exponentials become one, or a symbolic power."""
    whole: list[tuple[Formula, Rational]] = []
    roots: dict[int, dict[Term, Rational]] = defaultdict(dict)
    exponent = total(f.atom.args[0] * e for f, e in factors.items() if f.atom and f.atom.head == "exp")
    for f, e in factors.items():
        if f.atom and f.atom.head == "exp":
            continue
        if e.q > 1:
            roots[int(e.q)][f] = e * e.q
        elif f.rational is not None:
            coefficient *= f.rational**e.p
        else:
            shown = _factor(f)
            if e.p % 2 and coefficient < 0 and len(f) > 1 and any(c < 0 for _, c in f):
                coefficient, shown = -coefficient, _factor(-f)
            whole.append((shown, e))
    radicals = []
    for order, inside in roots.items():
        for prime, k in prime_factors(abs(coefficient)).items():
            if k < 0 and prime in inside and len(inside) > 1:  # sqrt(2 x)/2 is sqrt(x/2)
                coefficient, inside[prime] = coefficient * prime.offset, inside[prime] - order
        if len(inside) == 1 or all(e < 0 for e in inside.values()):
            unit = min(inside.values(), key=abs)
            unit = unit if len(inside) == 1 else fmpq(-1)
            whole.append((_product(fmpq(1), {f: e / unit for f, e in inside.items()}), unit / order))
        else:
            radicals.append(Power(_product(fmpq(1), inside), Number(Fraction(1, order))))
    whole.sort(key=lambda pair: (not isinstance(pair[0], Name), pair[1].q > 1))
    above = [f ** fraction(e) for f, e in whole if e > 0] + radicals + list(extra) + _exponentials(exponent)
    result = mul(int(coefficient.p), *above)
    if coefficient.q > 1 and not above and all(e > 0 for _, e in whole):
        return Number(fraction(coefficient))
    return result / mul(int(coefficient.q), *(f ** fraction(-e) for f, e in whole if e < 0))


def _exponentials(exponent: Term) -> list[Formula]:
    """exp(d log x - d log y + z) is (x/y)^d exp(z)."""
    by_base: dict[Term, Term] = defaultdict(lambda: Term({}))
    rest = exponent
    for m, c in exponent.ordered():
        logs = [a for a, e in m.powers.items() if a.head == "log"]
        if logs and m.powers[inner := max(logs, key=lambda a: len(a.variables))] == 1:
            by_base[inner.args[0]] += m.term * inner.term**-1 * c
            rest -= m.term * c
    by_power: dict[Term, dict[Term, Rational]] = {}
    for base, power in sorted(by_base.items(), key=lambda pair: not pair[0].variables):
        ratios = ((p, power.ordered()[0][1] / p.ordered()[0][1]) for p in by_power)
        like = next(((p, r) for p, r in ratios if p * r == power and abs(r) < 40), None)
        if like:
            by_power[like[0]][base] = like[1]
        else:
            by_power[power] = {base: fmpq(1)}
    found: list[Formula] = []
    for power, bases in by_power.items():
        if len(bases) > 1 and all(c < 0 for _, c in power):
            power, bases = -power, {f: -e for f, e in bases.items()}
        found.append(Power(_product(fmpq(1), bases), readable(power)))
    if rest.rational is not None:
        return [E ** fraction(rest.offset), *found] if rest else found
    return [*found, exp(readable(rest))]


def _factor(f: Term) -> Formula:
    return _atom(f.atom) if f.atom else readable(f) if len(f) < 2 else _sum(f)


def _atom(a: Atom) -> Formula:
    if a.head == "max" and len(a.args) == 2 and a.args[0] == -a.args[1]:
        return call("abs", min(map(readable, a.args), key=lambda f: (_is_negative(f), size(f))))
    result = written(a, *map(readable, a.args))
    if a.head in BINDERS and isinstance(result, Big):
        letters = ("t", "i", "j", "k", "s") if a.head != "integral" else ("u", "t", "s")
        taken = {name.text for name in result.body.walk() if isinstance(name, Name)}
        names = (letter + "'" * primes for primes in count() for letter in letters)
        index = Name(next(text for text in names if text not in taken and variable(text) not in a.variables))
        return Big(result.kind, result.body.substitute({result.index: index}), index, result.low, result.high)
    return result
