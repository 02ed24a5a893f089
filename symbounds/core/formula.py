"""A formula as it was written.

The tree does no algebra: x/x stays x/x, so its domain can still be read off it, and it prints
back as its author typed it. As in SymPy, -x is (-1)*x, x/y is x*y^(-1), and a root is a power.

Every value is real. A power x^y is defined where x > 0; where x = 0 and y >= 0 (0^0 is 1); and
where x < 0 and y is whole. A sum or product has whole limits, and is empty if high < low.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Literal, TypeAlias

Operand: TypeAlias = "Formula | int | Fraction"
Operator: TypeAlias = Literal["<=", "<", ">=", ">", "==", "!="]
BigKind: TypeAlias = Literal["sum", "product", "integral"]
OrderKind: TypeAlias = Literal["O", "Omega", "Theta"]

_STRICT: dict[Operator, Operator] = {"<=": "<", ">=": ">"}
MIRRORED: dict[Operator, Operator] = {"<=": ">=", "<": ">", ">=": "<=", ">": "<", "==": "==", "!=": "!="}
NEGATED: dict[Operator, Operator] = {"<=": ">", "<": ">=", ">=": "<", ">": "<=", "==": "!=", "!=": "=="}


class Formula:
    """The base of the tree. Arithmetic builds formulas; `<`, `<=`, `>` and `>=` build relations."""

    __slots__ = ()

    @property
    def parts(self) -> tuple[Formula, ...]:
        """The formulas directly inside this one."""
        return ()

    def map(self, change: Callable[[Formula], Formula]) -> Formula:
        """The same node with each of its parts changed."""
        return self

    def walk(self) -> Iterator[Formula]:
        """Every subformula, each after its own parts."""
        for part in self.parts:
            yield from part.walk()
        yield self

    def names(self) -> set[Name]:
        """What needs a value before the formula has one: x and g_t, in x*g_t."""
        return set().union(*(part.names() for part in self.parts))

    def variables(self) -> set[Name]:
        """What the formula may vary with: x, g_t and also t, in x*g_t."""
        return set().union(*(part.variables() for part in self.parts))

    def substitute(self, values: Mapping[Name, Formula]) -> Formula:
        """Replace free names, all at once."""
        return self.map(lambda part: part.substitute(values))

    def __add__(self, other: Operand) -> Formula:
        return add(self, other)

    def __radd__(self, other: Operand) -> Formula:
        return add(other, self)

    def __sub__(self, other: Operand) -> Formula:
        return add(self, -formula(other))

    def __rsub__(self, other: Operand) -> Formula:
        return add(other, -self)

    def __neg__(self) -> Formula:
        first, *rest = self.factors if isinstance(self, Mul) else (self,)
        return mul(Number(-first.value, first.decimal), *rest) if isinstance(first, Number) else mul(-1, self)

    def __mul__(self, other: Operand) -> Formula:
        return mul(self, other)

    def __rmul__(self, other: Operand) -> Formula:
        return mul(other, self)

    def __truediv__(self, other: Operand) -> Formula:
        return self if formula(other) == ONE else mul(self, Power(formula(other), MINUS_ONE))

    def __rtruediv__(self, other: Operand) -> Formula:
        return formula(other) / self

    def __pow__(self, exponent: Operand) -> Formula:
        return self if formula(exponent) == ONE else Power(self, formula(exponent))

    def __rpow__(self, base: Operand) -> Formula:
        return formula(base) ** self

    def __le__(self, other: Operand) -> Relation:
        return Relation(self, "<=", formula(other))

    def __lt__(self, other: Operand) -> Relation:
        return Relation(self, "<", formula(other))

    def __ge__(self, other: Operand) -> Relation:
        return Relation(self, ">=", formula(other))

    def __gt__(self, other: Operand) -> Relation:
        return Relation(self, ">", formula(other))


@dataclass(frozen=True, slots=True)
class Number(Formula):
    value: Fraction
    decimal: bool = field(default=False, compare=False, repr=False)  # typed as 0.05, not as 1/20


@dataclass(frozen=True, slots=True)
class Constant(Formula):
    name: Literal["e", "pi", "oo"]


@dataclass(frozen=True, slots=True)
class Name(Formula):
    """A variable, or an opaque quantity that depends on its `args`.

    The text of a quantity has a hole for each argument, so that g_t and g_{t+1} are one sequence:
    both have the text `g_{#1}`.
    """

    text: str
    args: tuple[Formula, ...] = ()
    spelling: str = field(default="", compare=False, repr=False)  # as typed: epsilon, for eps

    @property
    def parts(self) -> tuple[Formula, ...]:
        return self.args

    def map(self, change: Callable[[Formula], Formula]) -> Name:
        args = tuple(map(change, self.args))
        return Name(self.text, args, self.spelling if args == self.args else "") if args else self

    def names(self) -> set[Name]:
        return {self}

    def variables(self) -> set[Name]:
        return {self} | Formula.variables(self)

    def substitute(self, values: Mapping[Name, Formula]) -> Formula:
        return values[self] if self in values else Formula.substitute(self, values)


@dataclass(frozen=True, slots=True)
class Add(Formula):
    terms: tuple[Formula, ...]

    @property
    def parts(self) -> tuple[Formula, ...]:
        return self.terms

    def map(self, change: Callable[[Formula], Formula]) -> Formula:
        return Add(tuple(map(change, self.terms)))


@dataclass(frozen=True, slots=True)
class Mul(Formula):
    factors: tuple[Formula, ...]

    @property
    def parts(self) -> tuple[Formula, ...]:
        return self.factors

    def map(self, change: Callable[[Formula], Formula]) -> Formula:
        return Mul(tuple(map(change, self.factors)))


@dataclass(frozen=True, slots=True)
class Power(Formula):
    base: Formula
    exponent: Formula

    @property
    def parts(self) -> tuple[Formula, ...]:
        return self.base, self.exponent

    def map(self, change: Callable[[Formula], Formula]) -> Formula:
        return Power(change(self.base), change(self.exponent))


@dataclass(frozen=True, slots=True)
class Call(Formula):
    """A function of the table in `symbounds.core.functions`, applied."""

    function: str
    args: tuple[Formula, ...]

    @property
    def parts(self) -> tuple[Formula, ...]:
        return self.args

    def map(self, change: Callable[[Formula], Formula]) -> Formula:
        return Call(self.function, tuple(map(change, self.args)))


@dataclass(frozen=True, slots=True)
class Big(Formula):
    """A sum, product or integral of `body` as `index` runs from `low` to `high`."""

    kind: BigKind
    body: Formula
    index: Name
    low: Formula
    high: Formula

    @property
    def parts(self) -> tuple[Formula, ...]:
        return self.body, self.low, self.high

    def map(self, change: Callable[[Formula], Formula]) -> Formula:
        return Big(self.kind, change(self.body), self.index, change(self.low), change(self.high))

    def names(self) -> set[Name]:
        return self.body.names() - {self.index} | self.low.names() | self.high.names()

    def variables(self) -> set[Name]:
        free = {name for name in self.body.variables() if self.index not in name.variables()}
        return free | self.low.variables() | self.high.variables()

    def substitute(self, values: Mapping[Name, Formula]) -> Formula:
        inside = {name: value for name, value in values.items() if self.index not in name.variables()}
        taken, index = self.variables().union(*(value.variables() for value in inside.values())), self.index
        while index in taken:
            index = Name(index.text + "'")
        body = self.body.substitute({**inside, self.index: index})
        return Big(self.kind, body, index, self.low.substitute(values), self.high.substitute(values))


@dataclass(frozen=True, slots=True)
class Choice(Formula):
    """`then` where the condition holds and `otherwise` elsewhere. Only the chosen one need be defined."""

    condition: Relation
    then: Formula
    otherwise: Formula

    @property
    def parts(self) -> tuple[Formula, ...]:
        return self.condition.left, self.condition.right, self.then, self.otherwise

    def map(self, change: Callable[[Formula], Formula]) -> Formula:
        return Choice(self.condition.map(change), change(self.then), change(self.otherwise))


@dataclass(frozen=True, slots=True)
class Relation:
    left: Formula
    op: Operator
    right: Formula

    def map(self, change: Callable[[Formula], Formula]) -> Relation:
        return Relation(change(self.left), self.op, change(self.right))

    def substitute(self, values: Mapping[Name, Formula]) -> Relation:
        return self.map(lambda side: side.substitute(values))

    def names(self) -> set[Name]:
        return self.left.names() | self.right.names()

    def variables(self) -> set[Name]:
        return self.left.variables() | self.right.variables()

    def mirrored(self) -> Relation:
        return Relation(self.right, MIRRORED[self.op], self.left)

    def ascending(self) -> Relation:
        """With the side claimed smaller on the left."""
        return self.mirrored() if self.op in (">", ">=") else self

    def strict(self) -> Relation:
        return Relation(self.left, _STRICT.get(self.op, self.op), self.right)

    def negated(self) -> Relation:
        return Relation(self.left, NEGATED[self.op], self.right)

    @property
    def excess(self) -> Formula:
        """The side claimed larger less the other: what the relation compares with 0."""
        return self.right - self.left if self.op in ("<=", "<") else self.left - self.right

    def __bool__(self) -> bool:
        raise TypeError("a relation is a claim, not a truth value")


@dataclass(frozen=True, slots=True)
class Order:
    """left = O(right), Ω(right) or Θ(right), with one constant for the whole domain."""

    left: Formula
    kind: OrderKind
    right: Formula


ZERO, ONE, MINUS_ONE, HALF = (Number(Fraction(n, 2)) for n in (0, 2, -2, 1))
E, PI, INFINITY = Constant("e"), Constant("pi"), Constant("oo")


def formula(x: Operand) -> Formula:
    return x if isinstance(x, Formula) else Number(Fraction(x))


def is_divisor(x: Formula) -> bool:
    """Whether a factor stands below the bar: it is a power with a negative number for its exponent."""
    return isinstance(x, Power) and isinstance(x.exponent, Number) and x.exponent.value < 0


def add(*operands: Operand) -> Formula:
    """A flat sum, without its zeros."""
    terms = [
        t for x in map(formula, operands) for t in (x.terms if isinstance(x, Add) else (x,)) if t != ZERO
    ]
    return Add(tuple(terms)) if len(terms) > 1 else terms[0] if terms else ZERO


def mul(*operands: Operand) -> Formula:
    """A flat product, without its ones."""
    factors = [
        f for x in map(formula, operands) for f in (x.factors if isinstance(x, Mul) else (x,)) if f != ONE
    ]
    return Mul(tuple(factors)) if len(factors) > 1 else factors[0] if factors else ONE


def call(function: str, *args: Operand) -> Formula:
    return Call(function, tuple(map(formula, args)))


def exp(x: Operand) -> Formula:
    return call("exp", x)


def log(x: Operand) -> Formula:
    return call("log", x)


def sqrt(x: Operand) -> Formula:
    return Power(formula(x), HALF)


def equal(left: Operand, right: Operand) -> Relation:
    return Relation(formula(left), "==", formula(right))


def unequal(left: Operand, right: Operand) -> Relation:
    return Relation(formula(left), "!=", formula(right))


def wholeness(x: Formula) -> Relation:
    """That x is a whole number."""
    return equal(call("floor", x), x)
