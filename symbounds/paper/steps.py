"""From chains to the steps that they claim and the facts that they supply.

The chains are read once in order, to learn the paper's notation and to record its facts. Each
relation sign then becomes a question, with the facts that bear on it. A side that cannot be read
costs only the two steps that touch it. A definition or a hypothesis is a fact, and no step.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from symbounds.core.domain import Domain
from symbounds.core.formula import INFINITY, ZERO, Formula, Name, Number, Order, Relation
from symbounds.notation.alphabet import GREEK, ORDERS, RELATIONS
from symbounds.paper import cues
from symbounds.paper.chains import Chain, Sign
from symbounds.paper.facts import Fact, FactIndex, Member, Position, Question, letter_of
from symbounds.paper.outline import Block
from symbounds.paper.project import Project
from symbounds.paper.sides import Side, claims_between
from symbounds.paper.statements import contents, names_in, ranged, stated_by
from symbounds.paper.units import DEFINES, DEFINES_RIGHT
from symbounds.paper.usage import Usage

_SPAN = 4  # the formulas past which a sentence is followed
_INEQUALITIES = ("<", ">", r"\le", r"\ge")
_APPROXIMATE = (r"\approx", r"\simeq")
_REPORTED = {*RELATIONS, *ORDERS, *_APPROXIMATE, DEFINES, DEFINES_RIGHT} - {r"\ne"}


@dataclass(frozen=True)
class Step:
    """One relation sign, with the question that it asks or the reason that it asks none."""

    sign: Sign
    block: Block
    question: Question | None = None
    reason: str = ""
    detail: str = ""


class _Read(NamedTuple):
    chain: Chain
    position: Position
    sides: list[Side]
    skipped: bool  # by a comment on the line before


class Reader:
    def __init__(self, project: Project, chains: list[Chain], assumed: Domain) -> None:
        self.project, self.chains = project, chains
        self.assumed = [Fact(x, None) for x in contents(assumed)]
        self.facts, self.usage = FactIndex(), Usage()
        self.read: list[_Read] = []
        self.unread: set[tuple[Block, int]] = set()  # the sentences with a hypothesis that could not be read
        skip_next, positions = False, list(_positions(chains))
        said: list[list[Fact]] = [[] for _ in chains]
        for chain, position in zip(chains, positions, strict=True):
            if chain.passage.form == "%skip":
                skip_next = True
                continue
            sides = self.usage.read(chain, position.role)
            said[position.chain] += self._facts(chain, position, sides)
            if chain.signs and not position.steering:
                skipping = any(x.skipped and x.position.passage == position.passage for x in self.read[-1:])
                self.read.append(_Read(chain, position, sides, skip_next or skipping))
                skip_next = False
        for n, position in enumerate(positions):
            for fact in ranged(n, chains, said):
                self.facts.record(position, fact)

    def steps(self) -> Iterator[Step]:
        for read in self.read:
            for n, sign in enumerate(read.chain.signs):
                if sign.text in _REPORTED:
                    yield self._step(read, n)

    def _step(self, read: _Read, n: int) -> Step:
        sign, left, right = read.chain.signs[n], read.sides[n], read.sides[n + 1]
        step = Step(sign, read.position.block)
        if read.skipped or sign.skipped or self.project.place(sign.at) in self.project.skipped:
            return replace(step, reason="by a comment")
        if reason := _no_claim(read, n):
            return replace(step, reason=reason)
        if not (claims := claims_between(left, sign.text, right)):
            trouble = left.trouble or right.trouble or "this use of O(...) claims nothing."
            return replace(step, reason="not read", detail=trouble)
        question = self._question(read, n, claims)
        if n == 0 and any(fact.applies and fact.content == claims[0] for fact in question.facts):
            return replace(step, reason="restatements")
        return replace(step, question=question)

    def _facts(self, chain: Chain, position: Position, sides: list[Side]) -> Iterator[Fact]:
        found = [*stated_by(chain, sides), *self._described(position.chain, sides)]
        if position.steering and not (found and chain.passage.form in ("%assume", "%let")):
            advice = r"this comment is not understood. Write `assume 0 < x < 1`, `let y = 2x` or `skip`."
            self.project.note(chain.passage.at, advice)
        compares = any(sign.text in _INEQUALITIES for sign in chain.signs)
        if compares and position.role in ("given", "case") and not found and any(x.trouble for x in sides):
            self.unread.add((position.block, position.sentence))
        place = self.project.place(chain.signs[0].at if chain.signs else chain.passage.at)
        for x in found:
            if isinstance(x, Member):
                yield Fact(x, place)
            elif not self.usage.misreads(x.excess, position.block):
                passing = x.op == "==" and (position.role == "case" or not x.right.names())
                yield Fact(x, place, passing=passing)

    def _described(self, n: int, sides: list[Side]) -> list[Relation | Member]:
        """What the words round the nth chain say of its names. In "a and b are real", they speak of both."""
        chain = self.chains[n]
        before, after = chain.before, chain.after
        if not chain.signs:
            for other in (x for x in self.chains[n - 1 : n] if not x.signs):
                before = other.before if cues.shares_with_next(other.before, before) else before
            for other in (x for x in self.chains[n + 1 : n + 2] if not x.signs):
                after = other.after if cues.shares_with_previous(after, other.after) else after
        description = cues.description(before, after)
        is_plain = description == cues.Description()
        supposed = cues.supposes(before, after)
        if is_plain and (chain.signs or not (supposed or cues.classifies(before, after))):
            return []
        names = [side.formula for side in sides[:2] if isinstance(side.formula, Name)]
        names = names or (names_in(chain.sides[0]) if any(t.text == "," for t in chain.sides[0]) else [])
        if is_plain:  # a Greek letter is a number, whatever it is called
            return [Member(name, "a kind") for name in names if supposed or letter_of(name) not in GREEK]
        ranges = [Relation(name, description.sign, ZERO) for name in names if description.sign]
        return [*ranges, *(Member(name, description.of) for name in names if description.of)]

    def _question(self, read: _Read, n: int, claims: list[Relation | Order]) -> Question:
        chain, position = read.chain, read.position
        before, (after, *later) = cues.sentences(chain.before)[-1], cues.sentences(chain.after)
        remark, following = chain.signs[n].remark, " ".join([after, *later[:1]])
        words = " ".join([before, after, remark])
        link = n > 0 and not _bounds_a_name(read)
        sides = [side for claim in claims for side in (claim.left, claim.right)]
        return Question(
            tuple(claims),
            (*self.assumed, *self.facts.bearing_on(sides, position)),
            frozenset(self.usage.section(position.block).counts),
            self._hedges(position, words, remark),
            link=link,
            asserted=link or (_is_asserted(read, before, words) and not cues.denies(words + following[:80])),
            quantified=cues.quantifies(self._sentence(position.chain)),
            appeals=cues.appeals(words) or bool(remark.strip()) or cues.explains(following),
            cited=not link and position.role == "reason",
            open_base=any(token.text == r"\log" for side in chain.sides[n : n + 2] for token in side),
        )

    def _sentence(self, n: int) -> str:
        """The words of the nth chain's sentence, with a $ for each formula in it."""
        behind = " $ ".join(x.before for x in self.chains[max(n + 1 - _SPAN, 0) : n + 1])
        ahead = " $ ".join(x.after for x in self.chains[n : n + _SPAN])
        return f"{cues.sentences(behind)[-1]} $ {cues.sentences(ahead)[0]}"

    def _hedges(self, position: Position, near: str, remark: str) -> frozenset[cues.Hedge]:
        """Those in the whole of a chain's sentence, past any formulas in it, and those of its context."""
        n, block = position.chain, position.block
        sentence = self._sentence(n)
        ahead = cues.sentences(" ".join(x.after for x in self.chains[n : n + _SPAN]))
        words = f"{sentence.replace(' $ ', ' ')} {remark}"
        hedges = cues.hedges(words, f"{near} {' '.join(ahead[:2])[:160]}")
        if cues.sets_a_condition(sentence):
            hedges |= {"condition in words"}
        if self.usage.section(block).is_modular:
            hedges |= {"modular"}
        if any(
            cues.speaks_of_parity(x.before)
            for x in self.chains[max(n - _SPAN, 0) : n + 2]
            if x.passage.block is block
        ):
            hedges |= {"parity"}
        if self.unread & {(block, position.sentence - 1), (block, position.sentence)}:
            hedges |= {"unread condition"}
        return hedges


def _positions(chains: list[Chain]) -> Iterator[Position]:
    last = Position(0, 0, 0, Block("section"), "claim")
    for n, chain in enumerate(chains):
        previous = chains[n - 1]
        moved = chain.passage.at != previous.passage.at
        *ended, clause = cues.sentences(chain.before)
        steering = chain.passage.form.startswith("%")
        display = moved and chain.passage.form != "inline"
        role = "given" if steering else cues.role_after(chain.before, last.role, display)
        if not chain.aside and previous.aside and not moved and not clause.strip(" ,"):
            role = "claim"
        elif role == "claim" and chain.aside:
            role = "reason"
        last = Position(
            chain=n,
            passage=last.passage + moved,
            sentence=last.sentence + sum(k == 0 or bool(words.strip()) for k, words in enumerate(ended)),
            block=chain.passage.block,
            role=role,
            explains=chain.aside or cues.explains(clause) or (last.explains and not ended),
            steering=steering,
            branch=last.branch + cues.turns(chain.before),
            paragraph=last.paragraph + cues.ends_paragraph(chain.before),
        )
        yield last


def _is_asserted(read: _Read, before: str, words: str) -> bool:
    """Whether the first relation of a chain is plainly meant to hold, and is no condition or goal."""
    chain, role = read.chain, read.position.role
    displayed = chain.passage.form != "inline" and not chain.aside
    if displayed and len(chain.signs) > 1:
        return True
    stated = cues.quantifies(words) or cues.concludes(before) or (displayed and "⇒" not in words)
    return role == "reason" or (stated and role != "goal")


def _bounds_a_name(read: _Read) -> bool:
    """Whether the chain is an inline a <= u <= b that places a name between two formulas free of it."""
    if (
        len(read.sides) != 3
        or read.chain.passage.form != "inline"
        or any(s.text == "=" for s in read.chain.signs)
    ):
        return False
    low, name, high = (side.formula for side in read.sides)
    return isinstance(name, Name) and all(end and name not in end.names() for end in (low, high))


def _no_claim(read: _Read, n: int) -> str:
    """Why the nth relation of a chain is not to be judged, if it is not."""
    signs, form, role = read.chain.signs, read.chain.passage.form, read.position.role
    sign, left, right = signs[n].text, read.sides[n].formula, read.sides[n + 1].formula
    if sign in _APPROXIMATE:
        return "approximations"
    if sign in (DEFINES, DEFINES_RIGHT) or (sign == "=" and _is_being_named(read.sides, n)):
        return "definitions"
    names = signs[0].text in ("=", DEFINES) and (role != "case" or sign == "=")  # as "if v = a > b" does not
    computes = n > 0 and (names or form not in ("inline", "equation"))
    balanced = left and right and left.names() == right.names()
    general = balanced and (role == "goal" or (sign == "=" and role == "given"))
    if role in ("given", "case", "goal") and not (computes or general):
        return "hypotheses"
    if INFINITY in (left, right) or (_is_plain(left) and _is_plain(right) and form == "inline"):
        return "hypotheses"
    return ""


def _is_being_named(sides: list[Side], n: int) -> bool:
    """Whether the nth side is the x of x = ..., or the x(t) of x = x(t) = ..."""
    first, left = sides[0].formula, sides[n].formula
    if not (isinstance(first, Name) and isinstance(left, Name)) or sides[n + 1].order:
        return False
    return n == 0 or (n == 1 and left.text.startswith(first.text + "("))


def _is_plain(x: Formula | None) -> bool:
    """Whether it is a number, or a name such as y or y_2."""
    return isinstance(x, Number) or (isinstance(x, Name) and not any(arg.names() for arg in x.args))
