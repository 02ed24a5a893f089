"""What every printer shares: where signs, fractions and brackets go.

A formula is set from the inside out. Each piece comes back with how tightly it binds, and its
parent brackets it only if that is too loose. The order of terms and factors is the author's.
"""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from decimal import Decimal
from enum import IntEnum
from fractions import Fraction
from typing import ClassVar, NamedTuple

from symbounds.core.domain import Domain, ForAll
from symbounds.core.formula import (
    HALF,
    MIRRORED,
    ONE,
    Add,
    Big,
    Call,
    Choice,
    Constant,
    Formula,
    Mul,
    Name,
    Number,
    Operator,
    Order,
    Power,
    Relation,
    mul,
)
from symbounds.notation.quantities import OPEN_ENDED, bound_variables, free_variables
from symbounds.notation.spelling import standard


class Binding(IntEnum):
    SUM = 0  # also anything with a minus in front
    OPEN = 1  # it would take in whatever followed: a big operator
    QUOTIENT = 2  # with a slash
    PRODUCT = 3
    POWER = 4
    CLOSED = 5


class Box(NamedTuple):
    """A piece of a formula as it is written, and how tightly it holds together."""

    text: str
    binding: Binding = Binding.CLOSED


def _digits(n: int) -> str:
    return f"{Decimal(n):f}"  # str() refuses long integers


def _as_decimal(x: Number) -> tuple[str, int] | None:
    """The digits and the power of ten of a positive number that is best shown as a decimal."""
    p, q = x.value.numerator, x.value.denominator
    twos = (q & -q).bit_length() - 1
    fives = round(math.log(q >> twos, 5))
    natural = x.decimal or (q > 1000 and q % 10 == 0) or (q == 1 and p % 10**12 == 0)
    if not p or not natural or q >> twos != 5**fives:
        return None
    places = max(twos, fives)
    whole = _digits(p * 5 ** (places - fives) << (places - twos))
    figures, exponent = whole.rstrip("0"), len(whole) - places - 1
    if -5 < exponent < max(9, len(figures)):
        return f"{Decimal(f'{figures}e{exponent + 1 - len(figures)}'):f}", 0
    return f"{figures[0]}.{figures[1:]}".rstrip("."), exponent


def negative_of(x: Formula) -> Formula | None:
    """y, if x is written -y."""
    first, *rest = x.factors if isinstance(x, Mul) and x.factors else (x,)
    if isinstance(first, Number) and first.value < 0:
        return mul(Number(-first.value, first.decimal), *rest)
    if isinstance(first, Mul) and (inner := negative_of(first)):
        return mul(inner, *rest)
    return None


def _reciprocal_of(x: Formula) -> Formula | None:
    match x:
        case Power(base, Number(n, decimal)) if n == -1 or (
            n < 0 and not isinstance(base, Number | Constant)
        ):
            return base if n == -1 else Power(base, Number(-n, decimal))
    return None


def _flat(x: Formula) -> list[Formula]:
    return [f for factor in x.factors for f in _flat(factor)] if isinstance(x, Mul) else [x]


def fraction_of(x: Formula) -> tuple[list[Formula], list[Formula], list[Formula]]:
    """The factors above the line, those below it, and the bulky ones that were written after it."""
    above: list[Formula] = []
    below: list[Formula] = []
    written = 0
    for factor in _flat(x):
        if isinstance(factor, Number) and factor.value.denominator > 1 and not _as_decimal(factor):
            above.append(Number(Fraction(factor.value.numerator)))
            below.insert(0, Number(Fraction(factor.value.denominator)))
        elif (reciprocal := _reciprocal_of(factor)) is not None:
            below += _flat(reciprocal)
        else:
            above.append(factor)
            continue
        written = len(above)
    below.sort(key=lambda factor: not isinstance(factor, Number))
    bulky = (
        n for n in range(written, len(above)) if any(isinstance(p, Add | Call | Big) for p in _top(above[n]))
    )
    cut = next(bulky, len(above)) if below else len(above)
    return [f for f in above[:cut] if f != ONE], below, above[cut:]


def _top(x: Formula) -> list[Formula]:
    return [x, x.base] if isinstance(x, Power) else [x]


def _bound_in(term: Formula) -> set[Name]:
    """What the big operators of a term range over. A later term that used it would be read as inside."""
    match term:
        case Big():
            return {term.index} | _bound_in(term.body)
        case Name() if term.args and OPEN_ENDED.match(term.text):
            return bound_variables(term) | _bound_in(term.args[-1])
        case Mul(factors):
            return set().union(*map(_bound_in, factors))
    return set()


def is_logarithm(x: Formula) -> bool:
    x = x.base if isinstance(x, Power) and x.exponent != HALF else x
    return isinstance(x, Call) and x.function in ("log", "log_base")


class Layout(ABC):
    signs: ClassVar[dict[str, str]]  # for each relation and each constant

    def show(self, x: Formula | Relation | Order) -> str:
        if isinstance(x, Relation):
            return f"{self.show(x.left)} {self.signs[x.op]} {self.show(x.right)}"
        if isinstance(x, Order):
            return f"{self.show(x.left)} = {self.signs[x.kind]}{self.bracket(self.show(x.right))}"
        return self.box(x).text

    def box(self, x: Formula, last: bool = True) -> Box:
        """`last` says that no factor follows, so a logarithm may go without brackets."""
        if (positive := negative_of(x)) is not None:
            return Box("-" + self.operand(positive, Binding.OPEN), Binding.SUM)
        match x:
            case Number():
                return self.number(x)
            case Constant(name):
                return Box(self.signs[name])
            case Name():
                return self.name(standard(x))
            case Add(terms):
                return self.sum(terms)
            case Power(base, exponent) if _reciprocal_of(x) is None:
                return self.power(base, exponent, last)
            case Call(function, args):
                return self.call(function, args, last)
            case Big():
                return self.big(x)
            case Choice():
                return self.choice(x)
        return self.product(x)

    def number(self, x: Number) -> Box:
        if decimal := _as_decimal(x):
            figures, exponent = decimal
            return self.scientific(figures, exponent) if exponent else Box(figures)
        return Box(_digits(x.value.numerator)) if x.value.denominator == 1 else self.product(x)

    def choice(self, x: Formula) -> Box:
        cases = []
        while isinstance(x, Choice):
            cases.append((self.show(x.then), self.show(x.condition)))
            x = x.otherwise
        return self.cases(cases, self.show(x))

    def operand(self, x: Formula, least: Binding, last: bool = True) -> str:
        return self.at_least(self.box(x, last), least)

    def at_least(self, piece: Box, least: Binding) -> str:
        """Its text, in brackets if it binds less tightly than this."""
        return piece.text if piece.binding >= least else self.bracket(piece.text)

    def sum(self, terms: tuple[Formula, ...]) -> Box:
        text = ""
        for n, term in enumerate(terms):
            positive = negative_of(term)
            piece = self.box(positive or term)
            bound = _bound_in(term)
            captures = bool(bound) and any(bound & later.variables() for later in terms[n + 1 :])
            shown = self.bracket(piece.text) if captures else self.at_least(piece, Binding.OPEN)
            signs = (" + ", " - ") if n else ("", "-")
            text += signs[positive is not None] + shown
        return Box(text or "0", Binding.SUM)

    def product(self, x: Formula) -> Box:
        above, below, after = fraction_of(x)
        if not below:
            return self.factors(above)
        if self.slashed(above, below) and not above and not any(isinstance(f, Big) for f in after):
            above, after = after, []
        fraction = self.fraction(above, below)
        return self.side_by_side([fraction, *self.each(after)]) if after else fraction

    def each(self, factors: list[Formula], last: bool = True) -> list[Box]:
        follows = [*map(is_logarithm, factors[1:]), last]
        return [self.box(factor, free) for factor, free in zip(factors, follows, strict=False)]

    def factors(self, factors: list[Formula], last: bool = True) -> Box:
        pieces = self.each(factors or [ONE], last)
        return pieces[0] if len(pieces) == 1 else self.side_by_side(pieces)

    def side_by_side(self, pieces: list[Box]) -> Box:
        ends_open = pieces[-1].binding == Binding.OPEN
        texts = [self.at_least(piece, Binding.PRODUCT) for piece in pieces[:-1]]
        texts.append(pieces[-1].text if ends_open else self.at_least(pieces[-1], Binding.PRODUCT))
        return Box(self.juxtapose(texts), Binding.OPEN if ends_open else Binding.PRODUCT)

    def body(self, x: Big) -> str:
        """A last factor that is free of the index would be read as outside a product, so it is bracketed."""
        if x.kind == "product":
            last = [part[-1] for part in fraction_of(negative_of(x.body) or x.body) if part]
            if x.index in x.body.variables() and any(x.index not in free_variables(f) for f in last):
                return self.bracket(self.show(x.body))
        return self.operand(x.body, Binding.QUOTIENT if x.kind == "integral" else Binding.OPEN)

    def fraction(self, above: list[Formula], below: list[Formula]) -> Box:
        top = self.at_least(self.factors(above, last=False), Binding.PRODUCT)
        return Box(f"{top}/{self.at_least(self.factors(below), Binding.POWER)}", Binding.QUOTIENT)

    def slashed(self, above: list[Formula], below: list[Formula]) -> bool:
        return True

    def listed(self, args: tuple[Formula, ...]) -> str:
        return ", ".join(map(self.show, args))

    def bracket(self, text: str) -> str:
        return f"({text})"

    @abstractmethod
    def scientific(self, figures: str, exponent: int) -> Box: ...

    @abstractmethod
    def name(self, x: Name) -> Box: ...

    @abstractmethod
    def juxtapose(self, texts: list[str]) -> str: ...

    @abstractmethod
    def power(self, base: Formula, exponent: Formula, last: bool) -> Box: ...

    @abstractmethod
    def call(self, function: str, args: tuple[Formula, ...], last: bool) -> Box: ...

    @abstractmethod
    def big(self, x: Big) -> Box: ...

    @abstractmethod
    def cases(self, cases: list[tuple[str, str]], otherwise: str) -> Box: ...

    # Domains

    def clauses(self, domain: Domain) -> list[tuple[str, ...]]:
        """Each clause of a domain as words and mathematics in turn: ("whole ", "m ≥ 1")."""
        ranges, others = _ranges(domain)
        groups: dict[tuple[bool, _Range, Name | None], list[Name]] = {}
        for name, ends in ranges.items():
            low, high = ends
            shared = not (low and high and (low.at.names() or high.at.names()))  # a < x, y < b would mislead
            groups.setdefault((name in domain.integers, ends, None if shared else name), []).append(name)
        clauses: list[tuple[str, ...]] = []
        for (whole, ends, _), names in groups.items():
            bounded = self.between(self.listed(tuple(names)), ends)
            clauses.append(
                ("whole " * whole, bounded) if any(ends) else ("", f"{bounded} {self.signs['in Z']}")
            )
        clauses += [("", self.show(relation)) for relation in others]
        return clauses + [self.universal(statement) for statement in domain.universals]

    def between(self, subject: str, ends: _Range) -> str:
        if ends.low and ends.high:
            subject = f"{self.show(ends.low.at)} {self.signs[MIRRORED[ends.low.op]]} {subject}"
        end = ends.high or ends.low
        return f"{subject} {self.signs[end.op]} {self.show(end.at)}" if end else subject

    def universal(self, x: ForAll) -> tuple[str, ...]:
        ends = _Range(_End(">=", x.low) if x.low else None, _End("<=", x.high) if x.high else None)
        return "", self.show(x.relation), " for all ", self.between(self.show(x.index), ends)


class _End(NamedTuple):
    op: Operator
    at: Formula


class _Range(NamedTuple):
    low: _End | None = None
    high: _End | None = None


def _ranges(domain: Domain) -> tuple[dict[Name, _Range], list[Relation]]:
    """One lower and one upper bound for each name, and the relations that are left over."""
    ranges: dict[Name, _Range] = {}
    others = []
    for relation in domain.relations:
        solved = relation if relation.left.names() else relation.mirrored()
        name, end = solved.left, _End(solved.op, solved.right)
        if isinstance(name, Name) and end.op[0] == ">" and not ranges.setdefault(name, _Range()).low:
            ranges[name] = ranges[name]._replace(low=end)
        elif isinstance(name, Name) and end.op[0] == "<" and not ranges.setdefault(name, _Range()).high:
            ranges[name] = ranges[name]._replace(high=end)
        else:
            others.append(solved)
    return ranges | {name: _Range() for name in sorted(domain.integers - set(ranges), key=repr)}, others
