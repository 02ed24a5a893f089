"""A passage of mathematics cut into chains: sides with signs between them.

A row that opens with a sign continues the chain, one that opens with + continues the side, and one
with its own left side starts anew. Whatever follows words, a comma or a wide space is a chain of
its own.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from symbounds.core.errors import BadInput
from symbounds.notation.alphabet import SAME_SIGN
from symbounds.notation.source import Token, spelled
from symbounds.paper.files import DIRECTIVE
from symbounds.paper.outline import CITATION, Outline, Passage, joined
from symbounds.paper.project import REFERENCES, REMARKS
from symbounds.paper.units import BLANK, LOGIC, OPERATORS, SIGNS, TEXT, Unit, units_of

_WIDE = {r"\quad", r"\qquad", r"\hfill", "&"}
_LOOK_AHEAD = 40  # units
_CONNECTIVE = re.compile(
    r"\W*(and|or|for|if|when|whenever|where|with|by|since|because|as|so|then|thus|hence|using|from|such|s\.t"
    r"|subject|provided|i\.e|a\.s|w\.p|otherwise|which|implies)\b|\W*$",
    re.IGNORECASE,
)


@dataclass
class Sign:
    text: str
    at: int
    remark: str = ""  # the words beside its row
    label: str = ""
    skipped: bool = False  # by a comment


@dataclass(eq=False)
class Chain:
    before: str  # the words since the chain before
    passage: Passage
    aside: bool = False  # whether it stands in a remark beside a row
    sides: list[list[Token]] = field(default_factory=lambda: [[]])
    signs: list[Sign] = field(default_factory=list)
    after: str = ""  # the words up to the next chain

    def is_open(self) -> bool:
        """Whether it ends where no formula can."""
        side = self.sides[-1]
        return side[-1].text in OPERATORS if side else True


def chains_of(passages: Iterable[Passage]) -> list[Chain]:
    cutter = _Cutter()
    for passage in passages:
        cutter.cut(passage)
    for chain, following in pairwise(cutter.chains):
        chain.after = following.before
    if cutter.chains:
        cutter.chains[-1].after = cutter.words
    return cutter.chains


class _Cutter:
    def __init__(self) -> None:
        self.chains: list[Chain] = []
        self.words = ""  # since the last chain

    def cut(self, passage: Passage, aside: bool = False) -> None:
        self.words += passage.prose
        if passage.form == "%skip":
            self.start(passage, aside)
            return
        try:
            rows = list(_rows(units_of(passage.tokens)))
        except BadInput:
            rows = [[[token] for token in passage.tokens]]
        main: Chain | None = None
        label = ""
        for row in rows:
            remarks = [unit for unit in row if unit[0].text in (*REMARKS, r"\label", DIRECTIVE)]
            row = [unit for unit in row if unit not in remarks]
            if main and not _continues(main, row, passage.form):
                main = None
            known, count = len(main.signs) if main else 0, len(self.chains)
            main = self.row(row, main, passage, aside)
            signs = main.signs[known:] or main.signs[-1:] if main else []
            said = [chain.before for chain in self.chains[count:] if chain is not main]
            label = next((joined(u[2:-1]) for u in reversed(remarks) if u[0].text == r"\label"), label)
            self.annotate(signs, [unit for unit in remarks if unit[0].text != r"\label"], said, passage)
            for sign in signs:
                sign.label = label
        ending = rows[-1][-1][0].text if rows and rows[-1] else ""
        self.words += f" {ending} " if ending in (".", ",") else ""

    def annotate(self, signs: list[Sign], remarks: list[Unit], said: list[str], passage: Passage) -> None:
        """Give the signs of a row the words beside it, and obey a comment that skips it."""
        skips = [unit for unit in remarks if spelled(unit[2:6]) == "skip"]
        for unit in remarks:
            if unit not in skips:
                said.append(spelled(unit[1:]))
                self.remark(unit if unit[0].text == DIRECTIVE else unit[1:], passage)
        for sign in signs:
            sign.skipped |= bool(skips)
            sign.remark += " ".join([*said, self.words])

    def start(self, passage: Passage, aside: bool) -> Chain:
        self.chains.append(Chain(self.words, passage, aside))
        self.words = ""
        return self.chains[-1]

    def remark(self, tokens: list[Token], passage: Passage) -> None:
        """Words inside a display, which may hold mathematics of their own."""
        for inner in Outline(tokens).passages():
            form = inner.form if inner.form.startswith("%") else passage.form
            self.cut(passage._replace(prose=" " + inner.prose, tokens=inner.tokens, form=form), aside=True)

    def row(self, row: list[Unit], main: Chain | None, passage: Passage, aside: bool) -> Chain | None:
        """Add a row to the main chain or start one, and return the chain that the next row may continue."""
        chain = main
        while row and row[-1][0].text in (*_WIDE, ".", ",", ";") and not _is_dots(row[-3:]):
            row = row[:-1]
        for n, unit in enumerate(row):
            text, rest = unit[0].text, row[n + 1 : n + _LOOK_AHEAD]
            if text in _WIDE:
                following = next((u[0].text for u in rest if u[0].text not in _WIDE), "")
                ends = chain and not chain.is_open() and (chain.signs or text != "&")
                chain = None if ends and following not in SIGNS | OPERATORS else chain
            elif text in LOGIC or text in REFERENCES or (text == "," and _ends_at_comma(chain, rest)):
                self.words += f" {LOGIC.get(text, text if text == ',' else CITATION)} "
                chain, main = None, None if LOGIC.get(text) == "⇒" else main
            elif chain is None and main and main.signs and _is_bracketed_relation(unit):
                self.cut(passage._replace(prose="", tokens=unit[1:-1]), aside=True)
            elif _is_words(unit, chain, rest):
                self.remark(unit[1:], passage)
                chain = None
            else:
                if chain is None:
                    chain = self.start(passage, aside or bool(main and main.signs))
                    main = main if chain.aside and not aside else chain
                if text in SIGNS:
                    chain.signs.append(Sign(text, unit[0].at, spelled(unit[1:])))
                    chain.sides.append([])
                else:
                    chain.sides[-1] += unit
        return main


def _continues(chain: Chain, row: list[Unit], form: str) -> bool:
    """Whether a row goes on with the chain of the row above."""
    texts = [unit[0].text for unit in row]
    content = [text for text in texts if text not in _WIDE]
    if not content or chain.is_open() or form == "multline" or content[0] in SIGNS | OPERATORS - {"-"}:
        return True
    if content[0] in LOGIC:
        return False
    has_sign = any(text in SIGNS for text in texts)
    return not has_sign or (content[0] == "-" and (texts[0] in _WIDE or not chain.signs))


def _is_dots(units: list[Unit]) -> bool:
    return [unit[0].text for unit in units] == ["."] * 3


def _ends_at_comma(chain: Chain | None, rest: list[Unit]) -> bool:
    """Whether a comma ends a chain. It does not in x, y > 0, in t = 1, ..., T or in 0 < a, b < 1."""
    if chain is None or not chain.signs:
        return chain is None
    texts = [unit[0].text for unit in rest]
    if not texts or texts[0] in (*_WIDE, *LOGIC, *TEXT):
        return True
    signs = [text for text in texts[: (*texts, ",").index(",")] if text in SIGNS]
    lower = spelled(chain.sides[0]).isdigit() and [s.text for s in chain.signs] in (["<"], [r"\le"])
    shared = lower and signs in (["<"], [r"\le"]) and not texts[0].isdigit()
    return not shared and bool(signs or ({*texts} & SIGNS and "." not in texts and r"\dots" not in texts))


def _is_bracketed_relation(unit: Unit) -> bool:
    texts = [token.text for token in unit]
    signs = {SAME_SIGN.get(text, text) for text in texts} & SIGNS
    return texts[0] + texts[-1] == "()" and bool(signs) and not TEXT & {*texts}


def _is_words(unit: Unit, chain: Chain | None, rest: list[Unit]) -> bool:
    r"""Whether this is a remark, and not a name such as \text{Regret}."""
    if unit[0].text == "(" and chain is None and len(unit) > 1 and unit[1].text in TEXT:
        return True
    if unit[0].text not in TEXT:
        return False
    words = spelled([token for token in unit[2:-1] if token.text not in BLANK])
    following = rest[0][0].text if rest else "&"
    if following in ("_", "^") or (chain and chain.is_open()):
        return False
    if _CONNECTIVE.match(words) or words.startswith("("):
        return True
    return chain is None and following not in (*SIGNS, *OPERATORS, "(", "[") and (" " in words or not rest)


def _rows(units: list[Unit]) -> Iterator[list[Unit]]:
    row: list[Unit] = []
    for unit in units:
        if unit[0].text == r"\\":
            yield row
            row = []
        else:
            row.append(unit)
    yield row
