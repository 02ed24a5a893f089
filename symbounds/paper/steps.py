"""From chains to the steps that they claim and the facts that they supply.

A side that cannot be read costs only the two steps that touch it. A definition or a hypothesis is
no step, but it is a fact for the steps that follow.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace

from symbounds.core.domain import Domain
from symbounds.core.formula import (
    INFINITY,
    Big,
    Call,
    Formula,
    Name,
    Number,
    Order,
    Relation,
)
from symbounds.notation.alphabet import ORDERS, RELATIONS
from symbounds.paper import cues
from symbounds.paper.chains import DEFINES, NAMES, Chain, Sign
from symbounds.paper.facts import Fact, Ledger, Member, Position, Question
from symbounds.paper.outline import Block
from symbounds.paper.project import Project
from symbounds.paper.sides import Side, as_iterates, claims_between, contents, read_side, stated_by, updated

_JUDGED = {*RELATIONS, *ORDERS} - {r"\ne"}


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
        self.project, self.assumed = project, [Fact(x, None) for x in contents(assumed)]
        self.ledger = Ledger()
        self.functions: dict[Block, set[str]] = defaultdict(set)  # letters seen applied, as in h(x)
        self.iterated: dict[Block, set[str]] = defaultdict(set)  # letters whose superscripts count steps
        self.counts: dict[Block, set[Name]] = defaultdict(set)
        self.absurd = {chain for n, chain in enumerate(chains) if cues.contradicts(_words_after(chains, n))}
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
                elif claims := claims_between(sides[n], sign.text, sides[n + 1]):
                    question = self._question(chain, position, n, claims)
                    repeats = n == 0 and any(x.applies and x.content == claims[0] for x in question.facts)
                    yield (
                        replace(step, reason="restatements") if repeats else replace(step, question=question)
                    )
                else:
                    trouble = sides[n].trouble or sides[n + 1].trouble or "this use of O(...) claims nothing."
                    yield replace(step, reason="not read", detail=trouble)

    # Reading

    def _sides(self, chain: Chain) -> list[Side]:
        blocks = chain.passage.block.visible()
        functions = frozenset().union(*(self.functions[block] for block in blocks))
        if not chain.signs and len(chain.sides[0]) > 12:
            return [Side()]
        sides = [read_side(tokens, functions) for tokens in chain.sides]
        if sides[1:] and chain.signs[0].text in ("=", DEFINES, r"\gets", r"\leftarrow"):
            self.iterated[blocks[-1]] |= updated(sides[0].formula)
        if iterated := self.iterated[blocks[-1]]:
            sides = [x._replace(readings=tuple(as_iterates(r, iterated) for r in x.readings)) for x in sides]
        for part in (part for side in sides if side.formula for part in side.formula.walk()):
            if isinstance(part, Big) and part.kind != "integral":
                self.counts[blocks[-1]] |= part.low.names() | part.high.names()
            elif isinstance(part, Call) and part.function in ("binomial", "factorial"):
                self.counts[blocks[-1]] |= part.names()
            elif isinstance(part, Name) and re.fullmatch(r"\\?\w+_\{#1\}", part.text):
                self.counts[blocks[-1]] |= part.args[0].names()
            elif isinstance(part, Name) and (
                applied := re.fullmatch(r"(\\?[A-Za-z]+)(_\{#1\})?\(#.\)", part.text)
            ):
                self.functions[blocks[0]].add(applied[1])
        return sides

    def _record(self, chain: Chain, position: Position, sides: list[Side]) -> None:
        found = stated_by(chain, sides)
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
        stated = (stated or cues.concludes(before)) and position.role != "goal"
        following = " ".join([after, *later[:1]])
        return Question(
            tuple(claims),
            (*self.assumed, *self.ledger.bearing_on(sides, position)),
            frozenset(self.counts[position.block.visible()[-1]]),
            link=n > 0,
            asserted=n > 0 or ((computed or stated) and not cues.denies(words + following[:80])),
            absurd=cues.contradicts(words) or chain in self.absurd,
            appeals=cues.appeals(words) or len(chain.signs[n].remark.split()) > 0 or cues.explains(following),
            cited=n == 0 and position.role == "reason",
            baseless=any(token.text == r"\log" for side in chain.sides[n : n + 2] for token in side),
        )


def _words_after(chains: list[Chain], n: int) -> str:
    """The rest of the sentence and the next one, past any formulas in them."""
    return " ".join(cues.sentences(" ".join(chain.after for chain in chains[n : n + 4]))[:2])[:160]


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
    branch = last.branch + cues.turns(chain.before)
    return Position(
        last.chain + 1, last.passage + moved, sentence, chain.passage.block, role, explains, steering, branch
    )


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
    balanced = left and right and left.names() == right.names()
    general = balanced and (position.role == "goal" or (sign == "=" and position.role == "given"))
    if position.role in ("given", "case", "goal") and not (computes or general):
        return "hypotheses"
    if INFINITY in (left, right) or (_is_plain(left) and _is_plain(right) and chain.passage.form == "inline"):
        return "hypotheses"
    return ""


def _is_plain(x: Formula | None) -> bool:
    return isinstance(x, Number) or (isinstance(x, Name) and not x.args)
