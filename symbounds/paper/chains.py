r"""A passage of mathematics cut into chains: sides with signs between them.

Only signs outside all brackets count, so the relation in P(X > t) is no step. A row that opens
with a sign continues the chain, one that opens with + continues the side, and one with its own
left side starts anew. Whatever follows words, a comma or a wide space is a chain of its own.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from symbounds.core.errors import BadInput
from symbounds.notation.alphabet import BRACKETS, CLOSERS, ORDERS, RELATIONS, SAME_SIGN
from symbounds.notation.characters import as_latex
from symbounds.notation.source import Token, spelled, take, take_argument, take_until
from symbounds.paper.files import DIRECTIVE
from symbounds.paper.outline import CITATION, Outline, Passage, joined
from symbounds.paper.project import REFERENCES, REMARKS

DEFINES, NAMES, MEMBER = ":=", "=:", r"\in"
_DEFINING = dict.fromkeys((r"\coloneqq", r"\coloneq", r"\triangleq", r"\doteq", r"\equiv"), DEFINES)
_DEFINING |= {r"\eqqcolon": NAMES, r"\defeq": DEFINES, r"\eqdef": DEFINES}
_LOOSE = set(
    r"""\approx \simeq \sim \ll \gg \propto \cong \to \gets \leftarrow \mapsto \notin \subset \subseteq
    \supset \supseteq \succeq \preceq \succ \prec \succcurlyeq \preccurlyeq \xrightarrow""".split()  # noqa: SIM905
)
_SIGNS = {*RELATIONS, *ORDERS, *_LOOSE, DEFINES, NAMES, MEMBER}
_OPERATORS = {"+", "-", "/", r"\cdot", r"\times", r"\pm"}
_WORDS = {r"\implies": "⇒", r"\iff": "⇒", r"\Leftarrow": "⇒", r"\forall": "for all", r"\exists": "exists"}
_WORDS |= {":": ":", ";": ",", r"\because": "since", r"\therefore": "thus"}
_WIDE = {r"\quad", r"\qquad", r"\hfill", "&"}
_BLANK = set(r"\, \; \: \! ~ \nonumber \notag \displaystyle \qedhere \qed \par \allowdisplaybreaks".split())  # noqa: SIM905
_BLANK |= {"\\ ", "\\\n"}
_TEXT = {r"\text", r"\textrm", r"\mbox", r"\hbox", r"\textit", r"\textnormal", r"\textup", r"\emph"}
_LAYOUTS = re.compile(r"(aligned(at)?|split|gathered|multlined|subequations|array)\*?")
_SIZE = re.compile(r"\\(m?left|m?right|[bB]igg?[lr]?)")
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
    after: str = ""

    def is_open(self) -> bool:
        """Whether it ends where no formula can."""
        side = self.sides[-1]
        return side[-1].text in _OPERATORS if side else True


Unit = list[Token]  # one token, or all of a bracket with what it encloses


def chains_of(passages: Iterable[Passage]) -> list[Chain]:
    cutter = _Cutter()
    for passage in passages:
        cutter.cut(passage)
    for chain, following in zip(
        cutter.chains, [*(c.before for c in cutter.chains[1:]), cutter.words], strict=False
    ):
        chain.after = following
    return cutter.chains


class _Cutter:
    def __init__(self) -> None:
        self.chains: list[Chain] = []
        self.words = ""

    def cut(self, passage: Passage, aside: bool = False) -> None:
        self.words += passage.prose
        if passage.form == "%skip":
            self.start(passage, aside)
            return
        try:
            rows = list(_rows(_units(passage.tokens)))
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
            for unit in remarks:
                if unit[0].text == r"\label":
                    label = joined(unit[2:-1])
                elif spelled(unit[2:6]) == "skip":
                    for sign in signs:
                        sign.skipped = True
                else:
                    said.append(spelled(unit[1:]))
                    self.remark(unit if unit[0].text == DIRECTIVE else unit[1:], passage)
            for sign in signs:
                sign.label = label
                sign.remark += " ".join([*said, self.words])
        ending = rows[-1][-1][0].text if rows and rows[-1] else ""
        self.words += f" {ending} " if ending in (".", ",") else ""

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
            text, rest = unit[0].text, row[n + 1 : n + 40]
            if text in _WIDE:
                following = next((u[0].text for u in rest if u[0].text not in _WIDE), "")
                ends = chain and not chain.is_open() and (chain.signs or text != "&")
                chain = None if ends and following not in _SIGNS | _OPERATORS else chain
            elif text in _WORDS or text in REFERENCES or (text == "," and _parts(chain, rest)):
                self.words += f" {_WORDS.get(text, text if text == ',' else CITATION)} "
                chain, main = None, None if _WORDS.get(text) == "⇒" else main
            elif chain is None and main and main.signs and _is_bracketed_relation(unit):
                self.cut(passage._replace(prose="", tokens=unit[1:-1]), aside=True)
            elif _is_words(unit, chain, rest):
                self.remark(unit[1:], passage)
                chain = None
            else:
                if chain is None:
                    chain = self.start(passage, aside or bool(main and main.signs))
                    main = main if chain.aside and not aside else chain
                if text in _SIGNS:
                    chain.signs.append(Sign(text, unit[0].at, spelled(unit[1:])))
                    chain.sides.append([])
                else:
                    chain.sides[-1] += unit
        return main


def _continues(chain: Chain, row: list[Unit], form: str) -> bool:
    texts = [unit[0].text for unit in row]
    content = [text for text in texts if text not in _WIDE]
    if not content or chain.is_open() or form == "multline" or content[0] in _SIGNS | _OPERATORS - {"-"}:
        return True
    if content[0] in _WORDS:
        return False
    has_sign = any(text in _SIGNS for text in texts)
    return not has_sign or (content[0] == "-" and (texts[0] in _WIDE or not chain.signs))


def _is_dots(units: list[Unit]) -> bool:
    return [unit[0].text for unit in units] == ["."] * 3


def _parts(chain: Chain | None, rest: list[Unit]) -> bool:
    """Whether a comma ends a chain. It does not in x, y > 0, in t = 1, ..., T or in 0 < a, b < 1."""
    if chain is None or not chain.signs:
        return chain is None
    texts = [unit[0].text for unit in rest]
    if not texts or texts[0] in (*_WIDE, *_WORDS, *_TEXT):
        return True
    signs = [text for text in texts[: (*texts, ",").index(",")] if text in _SIGNS]
    lower = spelled(chain.sides[0]).isdigit() and [s.text for s in chain.signs] in (["<"], [r"\le"])
    shared = lower and signs in (["<"], [r"\le"]) and not texts[0].isdigit()
    return not shared and bool(signs or ({*texts} & _SIGNS and "." not in texts and r"\dots" not in texts))


def _is_bracketed_relation(unit: Unit) -> bool:
    texts = [token.text for token in unit]
    signs = {SAME_SIGN.get(text, text) for text in texts} & _SIGNS
    return texts[0] + texts[-1] == "()" and bool(signs) and not _TEXT & {*texts}


def _is_words(unit: Unit, chain: Chain | None, rest: list[Unit]) -> bool:
    r"""Whether this is a remark, and not a name such as \text{Regret}."""
    if unit[0].text == "(" and chain is None and len(unit) > 1 and unit[1].text in _TEXT:
        return True
    if unit[0].text not in _TEXT:
        return False
    words = spelled([token for token in unit[2:-1] if token.text not in _BLANK])
    following = rest[0][0].text if rest else "&"
    if following in ("_", "^") or (chain and chain.is_open()):
        return False
    if _CONNECTIVE.match(words) or words.startswith("("):
        return True
    return chain is None and following not in (*_SIGNS, *_OPERATORS, "(", "[") and (" " in words or not rest)


def _rows(units: list[Unit]) -> Iterator[list[Unit]]:
    row: list[Unit] = []
    for unit in units:
        if unit[0].text == r"\\":
            yield row
            row = []
        else:
            row.append(unit)
    yield row


def _units(tokens: list[Token]) -> list[Unit]:
    """Group each bracket with its contents. One that is never closed stands alone."""
    units: list[Unit] = []
    opened: list[int] = []
    for unit in _pieces(tokens):
        text = unit[-1].text if _SIZE.fullmatch(unit[0].text) else unit[0].text
        units.append(unit)
        if (text in BRACKETS and len(unit) <= 2 and text != "{") or (len(unit) == 2 and text == "<"):
            opened.append(len(units) - 1)
        elif (text in CLOSERS or (len(unit) == 2 and text == ">")) and opened:
            inside = units[opened[-1] :]
            kept = [
                u for u in inside if u[0].text not in (r"\\", "&", r"\label", r"\quad", r"\qquad", *REMARKS)
            ]
            units[opened.pop() :] = [[token for u in kept for token in u]]
    return units


def _pieces(tokens: list[Token]) -> Iterator[Unit]:
    """Tokens, with each group in braces and each matrix as one piece, and each sign in one spelling."""
    stack = (tokens if all(token.text.isascii() for token in tokens) else as_latex(tokens))[::-1]
    layouts = 0
    while stack:
        token = stack.pop()
        text = _DEFINING.get(token.text) or SAME_SIGN.get(token.text, token.text)
        if text in (r"\begin", r"\end"):
            name = take_argument(stack, token)
            if text == r"\end" and layouts:
                layouts -= 1
            elif _LAYOUTS.fullmatch(spelled(name)) and not (
                spelled(name) == "array" and token is not tokens[0]
            ):
                layouts += 1
                _pass_options(stack, token, spelled(name).endswith(("at", "array")))
            else:
                yield [token, *_braced(name, token), *_environment(stack)]
        elif text == "{":
            inside = take_until(stack, "}", token)
            if len(inside) == 1 and SAME_SIGN.get(inside[0].text, inside[0].text) in _SIGNS:
                stack += inside
            elif inside:
                yield _braced(inside, token)
        elif text in (r"\stackrel", r"\overset", r"\underset"):
            note, main = take_argument(stack, token), take_argument(stack, token)
            sign = [piece[0] for piece in _pieces(main)]
            if len(sign) == 1 and sign[0].text in _SIGNS:
                defining = re.search(r"def|Delta|triangle", spelled(note)) and sign[0].text == "="
                loose = re.fullmatch(r"[dDLp?!]|dist|law|as", re.sub(r"\\[a-z]+|[ {}.]", "", spelled(note)))
                yield [
                    sign[0]._replace(text=DEFINES if defining else r"\sim" if loose else sign[0].text),
                    *note,
                ]
            else:
                yield [token, *_braced(note, token), *_braced(main, token)]
        elif text in (*_TEXT, *REMARKS, *REFERENCES, r"\label", DIRECTIVE):
            take(stack, "*")
            groups = [take_argument(stack, token) for _ in range(1 + (text == DIRECTIVE))]
            yield [token, *(t for group in groups for t in _braced(group, token))]
        elif stack and (
            _SIZE.fullmatch(text) or (text in ("^", "_") and stack[-1].text in (*_SIGNS, "+", "-"))
        ):
            yield [token, stack.pop()]
        elif text == r"\not" and stack:
            yield [token._replace(text=r"\ne" if stack.pop().text == "=" else r"\notin")]
        elif text in (":", "=", "<", ">") and stack and stack[-1].text in (":=" if text == "=" else "="):
            pair = text + stack.pop().text
            yield [token._replace(text=pair if ":" in pair else SAME_SIGN[pair])]
        elif text == r"\\":
            _pass_options(stack, token, False)
            yield [token._replace(text=text)]
        elif text in _BLANK:
            if text in (r"\,", r"\;") and stack and stack[-1].text.isalnum():
                yield [token]
        else:
            yield [token._replace(text=text) if text in (*_SIGNS, *_WORDS, *_OPERATORS, r"\dots") else token]


def _pass_options(stack: list[Token], command: Token, columns: bool) -> None:
    if re.match(r"\[([tbc]|-?[0-9.]+ ?(pt|e[mx]|[mc]m|in))\]", spelled(stack[:-12:-1])):
        take_until(stack, "]", command)
    if columns:
        take_argument(stack, command)


def _braced(inside: list[Token], place: Token) -> Unit:
    return [Token("{", place.at, place.gap * (place.text == "{")), *inside, Token("}", place.at)]


def _environment(stack: list[Token]) -> list[Token]:
    r"""The rest of an environment, with its \end."""
    tokens, depth = [], 1
    while stack and depth:
        tokens.append(token := stack.pop())
        depth += (token.text == r"\begin") - (token.text == r"\end")
    return tokens + (_braced(take_argument(stack, token), token) if stack else [])
