"""A term as a mathematician would write it: logarithms merged, roots and common factors gathered.

Several ways of writing a sum are tried, and the one with the fewest symbols wins. Each equals the
term wherever the term is defined. The checker does not depend on this file.
"""

from collections import Counter, defaultdict
from fractions import Fraction
from functools import lru_cache, reduce
from itertools import count

from flint import fmpq

from symbounds.algebra.factor import factor, prime_factors
from symbounds.algebra.literal import fraction, written
from symbounds.algebra.normal import EULER
from symbounds.algebra.regrouping import is_negative, place_in_product, size, summands
from symbounds.algebra.signs import OPERATOR_OF, Signs
from symbounds.algebra.term import (
    Q0,
    Q1,
    UNIT,
    ZERO,
    Atom,
    Monomial,
    Rational,
    Term,
    atom,
    monomial,
    total,
    variable,
)
from symbounds.core.formula import (
    Big,
    E,
    Formula,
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
from symbounds.core.limits import EXACT_BITS

_LONGEST_FACTORED = 60  # monomials
_SMALL = ("eps", "delta", "alpha", "gamma", "eta", "rho")  # the letters that custom puts below 1


@lru_cache(maxsize=1 << 12)
def readable(term: Term) -> Formula:
    term = _with_reciprocals(term)
    if len(term) < 2:
        return add(*(_product(c, _powers(m)) for m, c in term))
    options = [_sum(term)]
    if len(term) <= _LONGEST_FACTORED:
        coefficient, factors = factor(term)
        if len(factors) > 1 or any(e != 1 for e in factors.values()):
            options.append(_product(coefficient, factors))
    return min(options, key=size)


def readable_relation(term: Term, signs: Signs) -> Relation:
    """That the term has these signs, with what is subtracted moved to the right."""
    left = Term({m: c for m, c in term if c > 0})
    relation = Relation(readable(left), OPERATOR_OF[signs], readable(left - term))
    return relation if left.variables or not term.variables else relation.mirrored()


def _with_reciprocals(term: Term) -> Term:
    """With log(1/delta) for -log(delta), and so for any small number, unless that adds minus signs."""
    flipped = {
        a: atom("log", a.args[0] ** -1) for a in term.atoms() if a.head == "log" and _is_small(a.args[0])
    }
    if not flipped or any(m.powers.get(a, Q0).q > 1 for m, _ in term for a in flipped):
        return term
    other = total(
        monomial((flipped.get(a, a), e) for a, e in m.powers.items()).term
        * (-c if sum(m.powers.get(a, Q0).p for a in flipped) % 2 else c)
        for m, c in term
    )
    return other if sum(c < 0 for _, c in other) <= sum(c < 0 for _, c in term) else term


def _is_small(term: Term) -> bool:
    """Whether custom puts this below 1."""
    is_named_small = term.atom is not None and term.atom.label.partition("_")[0] in _SMALL
    return is_named_small or (1 - term).atom is not None


def _powers(m: Monomial) -> dict[Term, Rational]:
    return {a.value: e for a, e in m.powers.items()}


def _sum(term: Term) -> Formula:
    """The shorter of two ways: with the logarithms merged, or with what several summands share taken out."""
    options = [_with_merged_logs(term)]
    counts = Counter(a for m, _ in term.ordered() for a in m.powers if a.variables)
    shared = [a for a, k in counts.most_common() if 1 < k < len(term) <= 24]
    for a in shared[: 3 if len(term) <= 6 else 1]:
        options.append([readable(term.having(a)), *summands(readable(term - term.having(a)))])
    return min((add(*sorted(option, key=is_negative)) for option in options), key=size)


def _with_merged_logs(term: Term) -> list[Formula]:
    """The summands, of which the logarithms with a common multiplier have become one."""
    groups: dict[Monomial, dict[Atom, Rational]] = defaultdict(dict)
    for m, c in term.ordered():
        if logs := [a for a, e in m.powers.items() if a.head == "log" and e == 1]:
            inner = max(logs, key=lambda a: (len(a.variables), a.key))
            groups[m.without(inner)][inner] = c
    merged = {m: group for m, group in groups.items() if _is_worth_merging(m, group, len(groups))}
    rest = term - total(m.term * a.term * c for m, group in merged.items() for a, c in group.items())
    pieces = []
    for multiplier, group in merged.items():
        arguments = {a.args[0]: c for a, c in group.items()}
        piece, extra = _merged_log(multiplier, arguments), rest.coefficients.get(multiplier)
        if extra and len(group) > 1 and abs(extra) in map(abs, group.values()):
            with_e = _merged_log(multiplier, {**arguments, EULER: extra})  # d + d log(x/y) is d log(e x/y)
            if size(with_e) <= size(piece) + 2:
                piece, rest = with_e, rest - multiplier.term * extra
        pieces.append(piece)
    return pieces + [_product(c, _powers(m)) for m, c in _by_degree(rest)]


def _is_worth_merging(multiplier: Monomial, group: dict[Atom, Rational], groups: int) -> bool:
    """Several logarithms are, unless their exponents would be enormous. So is -log x beside others."""
    if any((c / max(group.values())).height_bits() > 12 for c in group.values()):
        return False
    return len(group) > 1 or (multiplier is UNIT and min(group.values()) < 0 and groups > 1)


def _merged_log(multiplier: Monomial, arguments: dict[Term, Rational]) -> Formula:
    """The multiplier times the sum of c log f, given {f: c}, as a multiple of one logarithm."""
    scale = min(
        (abs(c) for f, c in arguments.items() if f.variables), default=min(map(abs, arguments.values()))
    )
    if any(f.rational is not None and abs(c) > 40 * scale for f, c in arguments.items()):
        scale = max(map(abs, arguments.values()))
    common = reduce(fmpq.gcd, arguments.values())
    scales = [scale, abs(common)] if max(map(abs, arguments.values())) <= 12 * abs(common) else [scale]

    def merged(scale: Rational) -> Formula:
        inside: dict[Term, Rational] = defaultdict(fmpq)
        for f, c in arguments.items():
            m = next(iter(f))[0]
            # The factors of a product may be negative, so only a whole power is taken factor by factor.
            splits = f.variables and f == m.term and ((c / scale).q == 1 or len(m.powers) == 1)
            for g, e in _powers(m).items() if splits else [(f, 1)]:
                inside[g] += c * e / scale
        return _product(scale, _powers(multiplier), log(_product(Q1, inside)))

    return min(map(merged, scales), key=size)


def _by_degree(term: Term) -> list[tuple[Monomial, Rational]]:
    return sorted(term.ordered(), key=lambda pair: sum((abs(e) for e in pair[0].powers.values()), Q0))


def _product(coefficient: Rational, factors: dict[Term, Rational], *extra: Formula) -> Formula:
    """One fraction, in which roots of one order share a radical and the exponentials are gathered."""
    exponentials = {f: f.atom.args[0] * e for f, e in factors.items() if f.atom and f.atom.head == "exp"}
    exponent = total(exponentials.values())
    powers: list[tuple[Formula, Rational]] = []
    roots: dict[int, dict[Term, Rational]] = defaultdict(dict)
    for f, e in (pair for pair in factors.items() if pair[0] not in exponentials):
        if e.q > 1:
            roots[int(e.q)][f] = e * e.q
        elif f.rational is not None and abs(e) <= EXACT_BITS:
            coefficient *= f.rational**e.p
        elif e.p % 2 and coefficient < 0 and len(f) > 1 and any(c < 0 for _, c in f):  # -(x - y) is y - x
            coefficient = -coefficient
            powers.append((_factor(-f), e))
        else:
            powers.append((_factor(f), e))
    radicals = []
    for order, inside in roots.items():
        coefficient = _absorb_denominator(coefficient, inside, order)
        if len(inside) == 1 or all(e < 0 for e in inside.values()):
            unit = next(iter(inside.values())) if len(inside) == 1 else -Q1
            powers.append((_product(Q1, {f: e / unit for f, e in inside.items()}), unit / order))
        else:
            radicals.append(Power(_product(Q1, inside), Number(Fraction(1, order))))
    if exponent.rational is not None and exponent.offset < 0 and exponent.offset.q == 1:
        powers, exponent = [(E, exponent.offset), *powers], exponent - exponent.offset
    return _quotient(coefficient, powers, [*radicals, *extra, *_exponentials(exponent)])


def _absorb_denominator(coefficient: Rational, inside: dict[Term, Rational], order: int) -> Rational:
    """sqrt(2 x)/2 is sqrt(x/2). This changes what is inside the root, and returns the new coefficient."""
    for prime, k in prime_factors(abs(coefficient)).items():
        if k < 0 and prime in inside and len(inside) > 1:
            coefficient *= prime.offset
            inside[prime] -= order
    return coefficient


def _quotient(
    coefficient: Rational, powers: list[tuple[Formula, Rational]], others: list[Formula]
) -> Formula:
    """The product of all these in the customary order, with the negative powers below the bar."""
    powers = sorted(powers, key=lambda pair: pair[0] == Name("l"))  # so that l times n is not set as ln
    powers.sort(key=lambda pair: (pair[0] != E, not isinstance(pair[0], Name), pair[1].q > 1))
    above = [f ** fraction(e) for f, e in powers if e > 0] + others
    below = [f ** fraction(-e) for f, e in powers if e < 0]
    if not above and not below:
        return Number(fraction(coefficient))
    above.sort(key=lambda f: (f != E, place_in_product(f)))
    return mul(int(coefficient.p), *above) / mul(int(coefficient.q), *below)


def _exponentials(exponent: Term) -> list[Formula]:
    """exp(d log x - d log y + z) is (x/y)^d exp(z)."""
    by_base: dict[Term, Term] = defaultdict(lambda: ZERO)
    rest = exponent
    for m, c in exponent.ordered():
        logs = [a for a, e in m.powers.items() if a.head == "log"]
        if logs and m.powers[inner := max(logs, key=lambda a: len(a.variables))] == 1:
            by_base[inner.args[0]] += m.without(inner).term * c
            rest -= m.term * c
    by_power: dict[Term, dict[Term, Rational]] = {}
    for base, power in sorted(by_base.items(), key=lambda pair: not pair[0].variables):
        ratios = ((p, power.ordered()[0][1] / p.ordered()[0][1]) for p in by_power)
        like = next(((p, r) for p, r in ratios if p * r == power and abs(r) < 40), None)
        if like:
            by_power[like[0]][base] = like[1]
        else:
            by_power[power] = {base: Q1}
    found: list[Formula] = []
    for power, bases in by_power.items():
        if len(bases) > 1 and all(c < 0 for _, c in power):
            power, bases = -power, {f: -e for f, e in bases.items()}
        found.append(Power(_product(Q1, bases), readable(power)))
    if rest.rational is not None:
        return [E ** fraction(rest.offset), *found] if rest else found
    return [*found, exp(readable(rest))]


def _factor(f: Term) -> Formula:
    return _atom(f.atom) if f.atom else readable(f) if len(f) < 2 else _sum(_with_reciprocals(f))


def _atom(a: Atom) -> Formula:
    """The atom, with max(x, -x) as |x|, and a plain letter for the index of a sum."""
    if a.head == "max" and len(a.args) == 2 and a.args[0] == -a.args[1]:
        return call("abs", min(map(readable, a.args), key=lambda f: (is_negative(f), size(f))))
    result = written(a, *map(readable, a.args))
    if isinstance(result, Big):
        letters = ("t", "i", "j", "k", "s") if a.head != "integral" else ("u", "t", "s")
        taken = {name.text for name in result.body.walk() if isinstance(name, Name)}
        names = (letter + "'" * primes for primes in count() for letter in letters)
        index = Name(next(text for text in names if text not in taken and variable(text) not in a.variables))
        return Big(result.kind, result.body.substitute({result.index: index}), index, result.low, result.high)
    return result
