"""The sides of a chain as formulas.

A side is read whole or not at all, in each way that its notation allows.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import replace
from itertools import islice, product
from typing import NamedTuple, TypeVar

from symbounds.core.errors import BadInput
from symbounds.core.formula import Big, Formula, Mul, Name, Order, OrderKind, Relation, mul
from symbounds.notation.source import Token, Unreadable, spelled
from symbounds.notation.statements import Parser, readings, related
from symbounds.notation.tokens import latex_tokens

T = TypeVar("T")
_LONGEST_SIDE = 4000  # tokens
_MOST_READINGS, _MOST_CLAIMS = 4, 8  # of a side, and of a step
_DELIMITERS = (r"\(", r"\)", r"\[", r"\]")
_ROUNDING = re.compile(
    r"(^|[+-]) ?(\[[^\[\]]{1,20}/ ?\w ?\]|\\\{ ?\w ?\\\}) ?($|[+-])"
)  # [n/2] or {x} as a term


class Side(NamedTuple):
    readings: tuple[Formula, ...] = ()
    order: OrderKind | None = None  # if the side is O, Ω or Θ of its formula
    trouble: str = ""  # why it has no reading

    @property
    def formula(self) -> Formula | None:
        return self.readings[0] if self.readings and not self.order else None


def read_side(tokens: list[Token], functions: frozenset[str]) -> Side:
    if _ROUNDING.search(spelled(tokens)):
        return Side(trouble="its brackets may mean a whole or a fractional part.")

    def rule(parser: Parser) -> tuple[OrderKind | None, Formula]:
        parser.functions = functions
        return parser.side()

    found = attempt(tokens, lambda ready: tuple(readings(ready, rule, most=_MOST_READINGS)))
    if isinstance(found, str):
        return Side(trouble=found)
    order, usual = found[0]
    return Side(tuple(dict.fromkeys([*(x for _, x in found), _narrowly(usual)])), order)


def _narrowly(x: Formula) -> Formula:
    """The reading in which a product ends at the last factor that uses its index."""
    x = x if isinstance(x, Name) else x.map(_narrowly)
    if not (isinstance(x, Big) and x.kind == "product" and isinstance(x.body, Mul)):
        return x
    end = max((n + 1 for n, factor in enumerate(x.body.factors) if x.index in factor.variables()), default=1)
    return mul(replace(x, body=mul(*x.body.factors[:end])), *x.body.factors[end:])


def attempt(tokens: list[Token], read: Callable[[list[Token]], T]) -> T | str:
    """What was read, or why nothing was."""
    if not 0 < len(tokens) <= _LONGEST_SIDE:
        return "one side is too long." if tokens else "one side is missing."
    if any(token.text in _DELIMITERS for token in tokens):
        return "it has an escaped bracket, which LaTeX takes for the edge of a formula."
    try:
        return read(latex_tokens(tokens))
    except BadInput as error:
        reason = error.reason if isinstance(error, Unreadable) else str(error)
        return reason.partition(". ")[0].rstrip(".") + "."
    except RecursionError:
        return "it is nested too deep."


def claims_between(left: Side, sign: str, right: Side) -> list[Relation | Order]:
    """The readings of a step. There are none if a side has none, or if it is one such as f >= O(g)."""
    pairs = islice(product(left.readings, right.readings), _MOST_CLAIMS)
    claims = (related(a, sign, right.order, b) for a, b in pairs)
    return [
        x for x in claims if x is not None and left.order in (None, x.kind if isinstance(x, Order) else None)
    ]
