"""What every printer shares: where signs, fractions and brackets go.

A formula is set from the inside out. Each piece comes back with how tightly it binds, and its
parent brackets it only if that is too loose. The order of terms and factors is the author's.
"""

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
from symbounds.notation.spelling import OPEN_ENDED, standard


class Binding(IntEnum):
    SUM = 0  # also anything with a minus in front
    OPEN = 1  # it would take in whatever followed: a big operator
    QUOTIENT = 2  # with a slash
    PRODUCT = 3
    POWER = 4
    CLOSED = 5


class Set(NamedTuple):
    """A piece of a formula, set in type."""

    text: str
    binding: Binding = Binding.CLOSED


def digits(n: int) -> str:
    return f"{Decimal(n):f}"  # str() refuses long integers


def as_decimal(x: Number) -> tuple[str, int] | None:
    """The digits and the power of ten of a positive number that is best shown as a decimal."""
    p, q = x.value.numerator, x.value.denominator
    twos = (q & -q).bit_length() - 1
    fives = round(math.log(q >> twos, 5))
    natural = x.decimal or (q > 1000 and q % 10 == 0) or (q == 1 and p % 10**12 == 0)
    if not p or not natural or q >> twos != 5**fives:
        return None
    places = max(twos, fives)
    whole = digits(p * 5 ** (places - fives) << (places - twos))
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
        if isinstance(factor, Number) and factor.value.denominator > 1 and not as_decimal(factor):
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


def _bound(term: Formula) -> set[Name]:
    """What the big operators of a term range over. A later term that used it would be read as inside."""
    factors = _flat(term)
    opaque = [f.args[0] for f in factors if isinstance(f, Name) and f.args and OPEN_ENDED.match(f.text)]
    return {f.index for f in factors if isinstance(f, Big)}.union(*(first.names() for first in opaque))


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
        return self.set(x).text

    def set(self, x: Formula, last: bool = True) -> Set:
        """`last` says that no factor follows, so a logarithm may go without brackets."""
        if (positive := negative_of(x)) is not None:
            return Set("-" + self.operand(positive, Binding.OPEN), Binding.SUM)
        match x:
            case Number(value):
                if decimal := as_decimal(x):
                    return self.scientific(*decimal) if decimal[1] else Set(decimal[0])
                return Set(digits(value.numerator)) if value.denominator == 1 else self.product(x)
            case Constant(name):
                return Set(self.signs[name])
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
                cases = []
                while isinstance(x, Choice):
                    cases.append((self.show(x.then), self.show(x.condition)))
                    x = x.otherwise
                return self.cases(cases, self.show(x))
        return self.product(x)

    def operand(self, x: Formula, least: Binding, last: bool = True) -> str:
        return self.bound(self.set(x, last), least)

    def bound(self, piece: Set, least: Binding) -> str:
        return piece.text if piece.binding >= least else self.bracket(piece.text)

    def sum(self, terms: tuple[Formula, ...]) -> Set:
        text = ""
        for n, term in enumerate(terms):
            positive = negative_of(term)
            piece = self.set(positive or term)
            captures = any(_bound(term) & later.variables() for later in terms[n + 1 : n + 2])
            shown = self.bracket(piece.text) if captures else self.bound(piece, Binding.OPEN)
            text += (" - " if n else "-") + shown if positive else " + " + shown if n else shown
        return Set(text or "0", Binding.SUM)

    def product(self, x: Formula) -> Set:
        above, below, after = fraction_of(x)
        if not below:
            return self.factors(above)
        if self.slashed(above, below) and not above and not any(isinstance(f, Big) for f in after):
            above, after = after, []
        fraction = self.fraction(above, below)
        return self.side_by_side([fraction, *self.each(after)]) if after else fraction

    def each(self, factors: list[Formula], last: bool = True) -> list[Set]:
        follows = [*map(is_logarithm, factors[1:]), last]
        return [self.set(factor, free) for factor, free in zip(factors, follows, strict=False)]

    def factors(self, factors: list[Formula], last: bool = True) -> Set:
        pieces = self.each(factors or [ONE], last)
        return pieces[0] if len(pieces) == 1 else self.side_by_side(pieces)

    def side_by_side(self, pieces: list[Set]) -> Set:
        ends_open = pieces[-1].binding == Binding.OPEN
        texts = [self.bound(piece, Binding.PRODUCT) for piece in pieces[:-1]]
        texts.append(pieces[-1].text if ends_open else self.bound(pieces[-1], Binding.PRODUCT))
        return Set(self.juxtapose(texts), Binding.OPEN if ends_open else Binding.PRODUCT)

    def fraction(self, above: list[Formula], below: list[Formula]) -> Set:
        top = self.bound(self.factors(above, last=False), Binding.PRODUCT)
        return Set(f"{top}/{self.bound(self.factors(below), Binding.POWER)}", Binding.QUOTIENT)

    def slashed(self, above: list[Formula], below: list[Formula]) -> bool:
        return True

    def listed(self, args: tuple[Formula, ...]) -> str:
        return ", ".join(map(self.show, args))

    def bracket(self, text: str) -> str:
        return f"({text})"

    @abstractmethod
    def scientific(self, figures: str, exponent: int) -> Set: ...

    @abstractmethod
    def name(self, x: Name) -> Set: ...

    @abstractmethod
    def juxtapose(self, texts: list[str]) -> str: ...

    @abstractmethod
    def power(self, base: Formula, exponent: Formula, last: bool) -> Set: ...

    @abstractmethod
    def call(self, function: str, args: tuple[Formula, ...], last: bool) -> Set: ...

    @abstractmethod
    def big(self, x: Big) -> Set: ...

    @abstractmethod
    def cases(self, cases: list[tuple[str, str]], otherwise: str) -> Set: ...

    # Domains

    def clauses(self, domain: Domain) -> list[tuple[str, ...]]:
        """Each clause of a domain as words and mathematics in turn: ("whole ", "m ≥ 1")."""
        ranges, others = _ranges(domain)
        groups: dict[tuple[object, ...], list[Name]] = {}
        for name, ends in ranges.items():
            apart = name if all(ends) and any(end and end[1].names() for end in ends) else None
            groups.setdefault((name in domain.integers, apart, *ends), []).append(name)
        clauses: list[tuple[str, ...]] = []
        for names in groups.values():
            bounded = self.between(self.listed(tuple(names)), *ranges[names[0]])
            if any(ranges[names[0]]):
                clauses.append(("whole " if names[0] in domain.integers else "", bounded))
            else:
                clauses.append(("", f"{bounded} {self.signs['in Z']}"))
        clauses += [("", self.show(relation)) for relation in others]
        return clauses + [self.universal(statement) for statement in domain.universals]

    def between(self, subject: str, low: "Bound", high: "Bound") -> str:
        if low and high:
            subject = f"{self.show(low[1])} {self.signs[MIRRORED[low[0]]]} {subject}"
        end = high or low
        return f"{subject} {self.signs[end[0]]} {self.show(end[1])}" if end else subject

    def universal(self, x: ForAll) -> tuple[str, ...]:
        ends = self.between(
            self.show(x.index), (">=", x.low) if x.low else None, ("<=", x.high) if x.high else None
        )
        return "", self.show(x.relation), " for all ", ends


Bound = tuple[Operator, Formula] | None


def _ranges(domain: Domain) -> tuple[dict[Name, list[Bound]], list[Relation]]:
    """One lower and one upper bound for each name, and the relations that are left over."""
    ranges: dict[Name, list[Bound]] = {}
    others = []
    for relation in domain.relations:
        solved = relation if relation.left.names() else relation.mirrored()
        side = int(solved.op[0] == "<")
        if (
            not isinstance(solved.left, Name)
            or solved.op in ("==", "!=")
            or ranges.setdefault(solved.left, [None, None])[side]
        ):
            others.append(solved)
        else:
            ranges[solved.left][side] = solved.op, solved.right
    for name in sorted(domain.integers - set(ranges), key=repr):
        ranges[name] = [None, None]
    return ranges, others
