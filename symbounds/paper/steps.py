"""From chains to the steps that they claim and the facts that they supply.

Each side is read whole or not at all, so a side that cannot be read costs only the two steps that
touch it. A definition or a hypothesis is no step, but it is a fact for the steps that follow.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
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
from symbounds.paper import cues
from symbounds.paper.chains import DEFINES, MEMBER, NAMES, Chain, Sign
from symbounds.paper.facts import Fact, Ledger, Member, Position, Question, letter_of
from symbounds.paper.outline import Block
from symbounds.paper.project import Project

T = TypeVar("T")
_JUDGED = {*RELATIONS, *ORDERS} - {r"\ne"}
_LONGEST_SIDE = 4000


class Side(NamedTuple):
    readings: tuple[Formula, ...] = ()
    order: str = ""  # O, Omega or Theta, if the side is one of those round its formula
    trouble: str = ""  # why it has no reading

    @property
    def formula(self) -> Formula | None:
        return self.readings[0] if self.readings and not self.order else None


@dataclass(frozen=True)
class Step:
    """One relation sign, with the question that it asks or the reason that it asks none."""

    sign: Sign
    block: Block
    question: Question | None = None
    reason: str = ""
    detail: str = ""


class Reader:
    def __init__(self, project: Project, chains: list[Chain], assumed: Domain) -> None:
        self.project, self.assumed = project, [Fact(x, None) for x in _contents(assumed)]
        self.ledger = Ledger()
        self.functions: dict[Block, set[str]] = defaultdict(set)  # letters seen applied, as in h(x)
        self.iterated: dict[Block, set[str]] = defaultdict(set)  # letters whose superscripts count steps
        self.counts: dict[Block, set[Name]] = defaultdict(set)
        self.read: list[tuple[Chain, Position, list[Side], bool]] = []
        position, skipping = Position(0, 0, 0, Block("section"), "claim"), False
        for n, chain in enumerate(chains):
            position = _position(chain, chains[n - 1], position)
            if chain.passage.form == "%skip":
                skipping = True
                continue
            sides = self._sides(chain)
            self._record(chain, position, sides)
            if chain.signs and not position.steering:
                same = bool(self.read) and self.read[-1][1].passage == position.passage
                self.read.append((chain, position, sides, skipping or (same and self.read[-1][3])))
                skipping = False

    def steps(self) -> Iterator[Step]:
        for chain, position, sides, skipped in self.read:
            for n, sign in enumerate(chain.signs):
                step = Step(sign, position.block)
                if sign.text not in (*_JUDGED, DEFINES, NAMES, r"\approx", r"\simeq"):
                    continue
                if skipped or sign.skipped or self.project.place(sign.at) in self.project.skipped:
                    yield replace(step, reason="by a comment")
                elif reason := _no_claim(chain, position, sides, n):
                    yield replace(step, reason=reason)
                elif claims := _claims(sides[n], sign.text, sides[n + 1]):
                    yield replace(step, question=self._question(chain, position, n, claims))
                else:
                    trouble = sides[n].trouble or sides[n + 1].trouble or "this use of O(...) claims nothing."
                    yield replace(step, reason="not read", detail=trouble)

    # Reading

    def _sides(self, chain: Chain) -> list[Side]:
        blocks = chain.passage.block.visible()
        functions = frozenset().union(*(self.functions[block] for block in blocks))
        if not chain.signs and len(chain.sides[0]) > 12:
            return [Side()]
        sides = [_side(tokens, functions) for tokens in chain.sides]
        if sides[1:] and chain.signs[0].text in ("=", DEFINES, r"\gets", r"\leftarrow"):
            self.iterated[blocks[-1]] |= _updated(sides[0].formula)
        if iterated := self.iterated[blocks[-1]]:
            sides = [x._replace(readings=tuple(_as_iterates(r, iterated) for r in x.readings)) for x in sides]
        for part in (part for side in sides if side.formula for part in side.formula.walk()):
            if isinstance(part, Big) and part.kind != "integral":
                self.counts[blocks[-1]] |= part.low.names() | part.high.names()
            elif isinstance(part, Name) and re.fullmatch(r"\\?\w+_\{#1\}", part.text):
                self.counts[blocks[-1]] |= part.args[0].names()
            elif isinstance(part, Name) and (
                applied := re.fullmatch(r"(\\?[A-Za-z]+)(_\{#1\})?\(#.\)", part.text)
            ):
                self.functions[blocks[0]].add(applied[1])
        return sides

    def _record(self, chain: Chain, position: Position, sides: list[Side]) -> None:
        found = _stated(chain, sides)
        for name in (side.formula for side in sides[:2] if isinstance(side.formula, Name)):
            ranges, whole = cues.described(name, chain.before, chain.after)
            found += [*ranges, *[Member(name, True)] * whole]
        at = chain.signs[0].at if chain.signs else chain.passage.at
        if position.steering and not (found and chain.passage.form in ("%assume", "%let")):
            advice = r"this comment is not understood. Write `assume 0 < x < 1`, `let y = 2x` or `skip`."
            self.project.note(chain.passage.at, advice)
        for content in found:
            is_equation = isinstance(content, Relation) and content.op == "=="
            passing = is_equation and (position.role == "case" or not content.right.names())  # type: ignore[union-attr]
            self.ledger.record(position, Fact(content, self.project.place(at), passing=passing))

    def _question(self, chain: Chain, position: Position, n: int, claims: list[Relation | Order]) -> Question:
        sides = [side for claim in claims for side in (claim.left, claim.right)]
        before, (after, *later) = cues.sentences(chain.before)[-1], cues.sentences(chain.after)
        words = " ".join([before, after, chain.signs[n].remark])
        display = chain.passage.form != "inline" and not chain.aside
        computed = len(chain.signs) > 1 and display
        stated = cues.quantifies(words) or position.role == "reason" or (display and "⇒" not in words)
        stated = stated and position.role != "goal"
        following = " ".join([after, *later[:1]])
        return Question(
            tuple(claims),
            (*self.assumed, *self.ledger.bearing_on(sides, position)),
            frozenset(self.counts[position.block.visible()[-1]]),
            link=n > 0,
            asserted=n > 0 or ((computed or stated) and not cues.denies(words + following[:80])),
            absurd=cues.contradicts(words + following[:160]),
            appeals=cues.appeals(words) or len(chain.signs[n].remark.split()) > 0 or cues.explains(following),
        )


def _position(chain: Chain, before: Chain, last: Position) -> Position:
    moved = chain.passage.at != before.passage.at
    *ended, clause = cues.sentences(chain.before)
    steering = chain.passage.form.startswith("%")
    display = moved and chain.passage.form != "inline"
    role = "given" if steering else cues.role_after(chain.before, last.role, display)
    if not chain.aside and before.aside and not moved and not clause.strip(" ,"):
        role = "claim"
    elif role == "claim" and chain.aside:
        role = "reason"
    explains = chain.aside or cues.explains(clause) or (last.explains and not ended)
    sentence = last.sentence + sum(n == 0 or bool(words.strip()) for n, words in enumerate(ended))
    return Position(
        last.chain + 1, last.passage + moved, sentence, chain.passage.block, role, explains, steering
    )


def _side(tokens: list[Token], functions: frozenset[str]) -> Side:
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


def _updated(left: Formula | None) -> set[str]:
    """The letter x, if this is the left side of an update x^{t+1} = ..."""
    match left:
        case Power(Name() as base, Add((Name(), Number()))):
            return {letter_of(base)}
    return set()


def _as_iterates(x: Formula, letters: set[str]) -> Formula:
    """With x^t read as the iterate x^{(t)}, and no longer as a power."""
    match x:
        case Power(Name() as base, step) if step.names() and letter_of(base) in letters:
            return Name(f"{head_of(base)}^{{(#{len(base.args) + 1})}}", (*base.args, step))
    return x.map(lambda part: _as_iterates(part, letters))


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


def _claims(left: Side, sign: str, right: Side) -> list[Relation | Order]:
    pairs = islice(product(left.readings, right.readings), 8)
    kind = ORDERS.get(sign) or right.order
    if not kind:
        return [] if left.order else [Relation(a, cast(Operator, RELATIONS[sign]), b) for a, b in pairs]
    allowed = {"O": (r"\le", "<"), "Omega": (r"\ge", ">")}.get(kind, ())
    if left.order not in ("", kind) or right.order not in ("", kind) or sign not in ("=", *ORDERS, *allowed):
        return []
    return [Order(a, cast(Literal["O", "Omega", "Theta"], kind), b) for a, b in pairs]


def _no_claim(chain: Chain, position: Position, sides: list[Side], n: int) -> str:
    """Why the nth relation of a chain is not to be judged, if it is not."""
    sign, left, right = chain.signs[n].text, sides[n].formula, sides[n + 1].formula
    if sign in (r"\approx", r"\simeq"):
        return "approximations"
    if sign in (DEFINES, NAMES) or (sign == "=" and n == 0 and isinstance(left, Name) and not sides[1].order):
        return "definitions"
    computes = n > 0 and (
        chain.signs[0].text in ("=", DEFINES) or chain.passage.form not in ("inline", "equation")
    )
    general = position.role == "goal" and left and right and left.names() == right.names()
    if position.role in ("given", "case", "goal") and not (computes or general):
        return "hypotheses"
    if INFINITY in (left, right) or (_is_plain(left) and _is_plain(right) and chain.passage.form == "inline"):
        return "hypotheses"
    return ""


def _is_plain(x: Formula | None) -> bool:
    return isinstance(x, Number) or (isinstance(x, Name) and not x.args)


# What a chain tells the steps after it


def _stated(chain: Chain, sides: list[Side]) -> list[Relation | Member]:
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
        if op and left and right and (n == 0 or left.names() != right.names()):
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
            found += _contents(domain)
            if between == [MEMBER] and not domain.relations and not domain.integers:
                subjects = _attempt(first, lambda ready: Parser(ready).listed())
                found += [Member(x, False) for x in subjects if isinstance(x, Name)]
    return found


def _domain(tokens: list[Token]) -> Domain:
    parser = Parser(tokens)
    return parser.whole(parser.domain)


def _contents(domain: Domain) -> list[Relation | Member]:
    relations = [*domain.relations, *(universal.relation for universal in domain.universals)]
    return [*relations, *(Member(name, True) for name in sorted(domain.integers, key=repr))]
