"""The sides of a chain as formulas, and what the chain then states.

A side is read whole or not at all, in each way that its notation allows.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from itertools import islice, product
from typing import Literal, NamedTuple, TypeVar, cast

from symbounds.core.domain import Domain
from symbounds.core.errors import BadInput
from symbounds.core.formula import (
    INFINITY,
    Add,
    Big,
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
from symbounds.notation.alphabet import ORDERS, RELATIONS
from symbounds.notation.source import Token, Unreadable, scan
from symbounds.notation.spelling import head_of
from symbounds.notation.statements import Parser, readings
from symbounds.notation.tokens import latex_tokens
from symbounds.paper.chains import DEFINES, MEMBER, NAMES, Chain
from symbounds.paper.facts import Member, letter_of

T = TypeVar("T")
_LONGEST_SIDE = 4000


class Side(NamedTuple):
    readings: tuple[Formula, ...] = ()
    order: str = ""  # O, Omega or Theta, if the side is one of those round its formula
    trouble: str = ""  # why it has no reading

    @property
    def formula(self) -> Formula | None:
        return self.readings[0] if self.readings and not self.order else None


def read_side(tokens: list[Token], functions: frozenset[str]) -> Side:
    orders: list[str] = []

    def rule(parser: Parser) -> Formula:
        parser.functions = functions
        if (symbol := parser.order_symbol()) and symbol[0] in ("O", "Omega", "Theta"):
            kind, parser.position = symbol
            orders.append(kind)
            return parser.enclosed(parser.formula)
        return parser.formula()

    found = _attempt(tokens, lambda ready: tuple(readings(ready, rule, most=4)))
    if isinstance(found, str):
        return Side(trouble=found)
    return Side(tuple(dict.fromkeys([*found, _narrowly(found[0])])), "".join(orders[:1]))


def updated(left: Formula | None) -> set[str]:
    """The letter x, if this is the left side of an update x^{t+1} = ..."""
    match left:
        case Power(Name() as base, Add((Name(), Number()))):
            return {letter_of(base)}
    return set()


def as_iterates(x: Formula, letters: set[str]) -> Formula:
    """With x^t read as the iterate x^{(t)}, and no longer as a power."""
    match x:
        case Power(Name() as base, step) if step.names() and letter_of(base) in letters:
            return Name(f"{head_of(base)}^{{(#{len(base.args) + 1})}}", (*base.args, step))
    return x.map(lambda part: as_iterates(part, letters))


def _narrowly(x: Formula) -> Formula:
    """The reading in which a product ends at the last factor that uses its index."""
    x = x if isinstance(x, Name) else x.map(_narrowly)
    if not (isinstance(x, Big) and x.kind == "product" and isinstance(x.body, Mul)):
        return x
    end = max((n + 1 for n, factor in enumerate(x.body.factors) if x.index in factor.variables()), default=1)
    return mul(replace(x, body=mul(*x.body.factors[:end])), *x.body.factors[end:])


def _attempt(tokens: list[Token], read: Callable[[list[Token]], T]) -> T | str:
    """What was read, or why nothing was."""
    if not 0 < len(tokens) <= _LONGEST_SIDE:
        return "one side is too long." if tokens else "one side is missing."
    try:
        return read(latex_tokens(tokens))
    except BadInput as error:
        reason = error.reason if isinstance(error, Unreadable) else str(error)
        return reason.partition(". ")[0].rstrip(".") + "."
    except RecursionError:
        return "it is nested too deep."


def claims_between(left: Side, sign: str, right: Side) -> list[Relation | Order]:
    pairs = islice(product(left.readings, right.readings), 8)
    kind = ORDERS.get(sign) or right.order
    if not kind:
        return [] if left.order else [Relation(a, cast(Operator, RELATIONS[sign]), b) for a, b in pairs]
    allowed = {"O": (r"\le", "<"), "Omega": (r"\ge", ">")}.get(kind, ())
    if left.order not in ("", kind) or right.order not in ("", kind) or sign not in ("=", *ORDERS, *allowed):
        return []
    return [Order(a, cast(Literal["O", "Omega", "Theta"], kind), b) for a, b in pairs]


# What a chain tells the steps after it


def stated_by(chain: Chain, sides: list[Side]) -> list[Relation | Member]:
    signs = [{DEFINES: "=", NAMES: "="}.get(sign.text, sign.text) for sign in chain.signs]
    formulas = [side.formula for side in sides]
    if not signs:
        return []
    if (MEMBER in signs or None in formulas) and (ranges := _ranges(chain, signs)):
        return ranges
    if chain.signs[-1].text == NAMES:
        formulas, signs = formulas[::-1], [sign if sign == "=" else "" for sign in signs[::-1]]
    found: list[Relation | Member] = []
    head, so_far = formulas[0], "=="
    for n, (sign, left, right) in enumerate(zip(signs, formulas, formulas[1:], strict=False)):
        op = RELATIONS.get(sign, "")
        so_far = _composed(so_far, op)
        # In c_1 = ... = c_n = 1/n, the last link does not define a sequence.
        last_of_many = n and op == "==" and formulas[n - 1] is None and isinstance(left, Name)
        if op and left and right and (n == 0 or left.names() != right.names()) and not last_of_many:
            found.append(Relation(left, cast(Operator, op), right))
        if so_far and head and right and n and right not in formulas[: n + 1]:
            found.insert(0, Relation(head, cast(Operator, so_far), right))
    return [x for x in found if isinstance(x, Relation) and x.names() and INFINITY not in (x.left, x.right)]


def _composed(first: str, second: str) -> str:
    """What a <= b and b < c say of a and c."""
    if "==" in (first, second):
        return second if first == "==" else first
    return min(first, second, key=len) if first[:1] == second[:1] != "!" else ""


def _ranges(chain: Chain, signs: list[str]) -> list[Relation | Member]:
    """A list or a membership, such as a, b > 0 or t = 1, ..., T or s <= t in N."""
    sides = list(chain.sides)
    texts = [token.text for token in sides[-1]]
    if signs == ["="] and "," in texts:
        signs = [MEMBER]
        sides[1] = sides[1] if texts[0] in "([" else [*scan(r"\{"), *sides[1], *scan(r"\}")]
    if signs[-1] == MEMBER and len(signs) > 1:
        pieces = [(sides[:-1], signs[:-1]), (sides[-2:], signs[-1:])]
    else:
        pieces = [(sides, signs)]
    found: list[Relation | Member] = []
    for (first, *rest), between in pieces:
        tokens = first + [
            t for sign, side in zip(between, rest, strict=True) for t in (Token(sign, 0, 1), *side)
        ]
        if not isinstance(domain := _attempt(tokens, _domain), str):
            found += contents(domain)
            if between == [MEMBER] and not domain.relations and not domain.integers:
                subjects = _attempt(first, lambda ready: Parser(ready).listed())
                found += [Member(x, False) for x in subjects if isinstance(x, Name)]
    return found


def _domain(tokens: list[Token]) -> Domain:
    parser = Parser(tokens)
    return parser.whole(parser.domain)


def contents(domain: Domain) -> list[Relation | Member]:
    relations = [*domain.relations, *(universal.relation for universal in domain.universals)]
    return [*relations, *(Member(name, True) for name in sorted(domain.integers, key=repr))]
