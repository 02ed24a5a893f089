"""The one compiler: a formula becomes a straight-line program that runs in any arithmetic.

Registers hold the inputs and then one result for each step. Equal subformulas share a register,
and products by -1 and powers -1 become subtraction and division. An arithmetic is a table from
the name of a step to its operation:

    add, sub, mul, div, pow, neg    on their operands
    power (p), number (x)           with a rational detail, which comes first
    constant (name), unknown        e, pi or oo; a name that is no input
    choice (op)                     on left, right, then, otherwise
    big (kind, body)                on low, high and the body's inputs after its index
    each function of the table      on its arguments

No operation raises at an undefined point. Each arithmetic has a value that stands for one.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache, partial
from typing import Any, NamedTuple, TypeAlias

from symbounds.core.deadline import tick
from symbounds.core.formula import (
    MINUS_ONE,
    ONE,
    Add,
    Big,
    Call,
    Choice,
    Constant,
    E,
    Formula,
    Mul,
    Name,
    Number,
    Power,
    mul,
)
from symbounds.core.functions import FUNCTIONS
from symbounds.numeric.precision import rational

Operation: TypeAlias = Callable[..., Any]


class Arithmetic(dict[str, Operation]):
    """The operation for each kind of step."""

    __hash__ = object.__hash__  # type: ignore[assignment]


class Step(NamedTuple):
    kind: str
    operands: tuple[int, ...] = ()
    details: tuple[Any, ...] = ()


class Program:
    """The steps that compute `formula` from `inputs`."""

    def __init__(self, formula: Formula, inputs: tuple[Name, ...]) -> None:
        self.formula, self.inputs = formula, inputs
        self.steps: dict[Step, int] = {}
        self.result = self._compile(formula)
        self._bound: dict[Arithmetic, list[tuple[Operation, int, int, tuple[int, ...]]]] = {}

    def run(self, arithmetic: Arithmetic, values: Sequence[Any]) -> Any:
        return self.trace(arithmetic, values)[self.result]

    def trace(self, arithmetic: Arithmetic, values: Sequence[Any]) -> list[Any]:
        """Every register, after a run."""
        registers = [*values]
        put = registers.append
        for operation, first, second, operands in self._bound.get(arithmetic) or self._bind(arithmetic):
            if second >= 0:
                put(operation(registers[first], registers[second]))
            elif first >= 0:
                put(operation(registers[first]))
            elif operands:
                put(operation(*[registers[i] for i in operands]))
            else:
                put(operation())
        return registers

    def _bind(self, arithmetic: Arithmetic) -> list[tuple[Operation, int, int, tuple[int, ...]]]:
        bound = []
        for step in self.steps:
            first, second, *_ = (*step.operands, -1, -1) if len(step.operands) <= 2 else (-1, -1)
            bound.append((operation_of(step, arithmetic), first, second, step.operands))
        self._bound[arithmetic] = bound
        return bound

    def _emit(self, kind: str, *operands: int, details: tuple[Any, ...] = ()) -> int:
        return self.steps.setdefault(Step(kind, operands, details), len(self.inputs) + len(self.steps))

    def _compile(self, x: Formula) -> int:
        match x:
            case Name():
                return self.inputs.index(x) if x in self.inputs else self._emit("unknown")
            case Number(value):
                return self._emit("number", details=(rational(value),))
            case Mul(factors):
                return self._product(factors)
            case Add(terms):
                return self._sum(terms)
            case Power(base, exponent):
                return self._power(base, exponent)
            case Call(function, args):
                return self._emit(function, *map(self._compile, args))
            case Constant(name):
                return self._emit("constant", details=(name,))
            case Choice(condition):
                return self._emit("choice", *map(self._compile, x.parts), details=(condition.op,))
            case Big(kind, body, index, low, high):
                inside = body.names()
                outer = [name for name in self.inputs if name in inside and index not in name.variables()]
                operands = map(self._compile, (low, high, *outer))
                return self._emit("big", *operands, details=(kind, compiled(body, (index, *outer))))
        raise TypeError(f"not a formula: {x!r}")

    def _power(self, base: Formula, exponent: Formula) -> int:
        if base == E:
            return self._emit("exp", self._compile(exponent))
        if isinstance(exponent, Number):
            return self._emit("power", self._compile(base), details=(rational(exponent.value),))
        return self._emit("pow", self._compile(base), self._compile(exponent))

    def _sum(self, terms: tuple[Formula, ...]) -> int:
        total = self._compile(terms[0])
        for term in terms[1:]:
            if isinstance(term, Mul) and term.factors[0] == MINUS_ONE:
                total = self._emit("sub", total, self._compile(mul(*term.factors[1:])))
            else:
                total = self._emit("add", total, self._compile(term))
        return total

    def _product(self, factors: tuple[Formula, ...]) -> int:
        if factors[0] == MINUS_ONE:
            return self._emit("neg", self._product(factors[1:] or (ONE,)))
        total = self._compile(factors[0])
        for factor in factors[1:]:
            if isinstance(factor, Power) and factor.exponent == MINUS_ONE:
                total = self._emit("div", total, self._compile(factor.base))
            else:
                total = self._emit("mul", total, self._compile(factor))
        return total


def operation_of(step: Step, arithmetic: Mapping[str, Operation]) -> Operation:
    operation = arithmetic[step.kind]
    return partial(operation, *step.details) if step.details else operation


@lru_cache(maxsize=4096)
def compiled(formula: Formula, inputs: tuple[Name, ...] = ()) -> Program:
    return Program(formula, inputs)


def term_by_term(
    arithmetic: Arithmetic, kind: str, body: Program, outer: Sequence[Any], a: int, b: int
) -> Any:
    """The sum or product of the body, for its index from a to b."""
    number, combine = arithmetic["number"], arithmetic["mul" if kind == "product" else "add"]
    total = number(rational(int(kind == "product")))
    for index in range(a, b + 1):
        tick()
        term = body.run(arithmetic, (number(rational(index)), *outer))
        total = combine(total, term) if index > a else term
    return total


def from_table(rule: Callable[..., Formula], arithmetic: Arithmetic) -> Operation:
    """The operation that a definition or a derivative in the table of functions describes."""

    @lru_cache
    def program(arity: int) -> Program:
        names = tuple(Name(f"#{i}") for i in range(arity))
        return Program(rule(*names), names)

    return lambda *args: program(len(args)).run(arithmetic, args)


def completed(arithmetic: Arithmetic, otherwise: Callable[[str], Operation]) -> Arithmetic:
    """Give each function that has no operation its definition or, failing that, `otherwise(name)`."""
    for name, function in FUNCTIONS.items():
        if name not in arithmetic:
            definition = function.definition
            arithmetic[name] = from_table(definition, arithmetic) if definition else otherwise(name)
    return arithmetic


FIELD: dict[str, Operation] = {
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "div": operator.truediv,
    "neg": operator.neg,
}
