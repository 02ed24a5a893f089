r"""The tokens of a display, grouped into units.

A unit is one token, a command with its arguments, or a bracket with all that it encloses. So a
relation sign that is a unit stands outside all brackets, and the one in P(X > t) is never seen.
Each sign gets one spelling, and what only lays the display out is dropped.
"""

import re
from collections.abc import Iterator
from typing import TypeAlias

from symbounds.notation.alphabet import BRACKETS, CLOSERS, ORDERS, RELATIONS, SAME_SIGN
from symbounds.notation.characters import as_latex
from symbounds.notation.source import Token, spelled, take, take_argument, take_until
from symbounds.paper.files import DIRECTIVE
from symbounds.paper.project import REFERENCES, REMARKS

Unit: TypeAlias = list[Token]

DEFINES, DEFINES_RIGHT, MEMBER = ":=", "=:", r"\in"
_DEFINING = dict.fromkeys(
    (r"\coloneqq", r"\coloneq", r"\triangleq", r"\doteq", r"\equiv", r"\defeq", r"\eqdef"), DEFINES
) | {r"\eqqcolon": DEFINES_RIGHT}
_OTHER_RELATIONS = set(
    r"""\approx \simeq \sim \ll \gg \propto \cong \to \gets \leftarrow \mapsto \notin \subset \subseteq
    \supset \supseteq \succeq \preceq \succ \prec \succcurlyeq \preccurlyeq \xrightarrow""".split()  # noqa: SIM905
)
SIGNS = {*RELATIONS, *ORDERS, *_OTHER_RELATIONS, DEFINES, DEFINES_RIGHT, MEMBER}
OPERATORS = {"+", "-", "/", r"\cdot", r"\times", r"\pm"}
LOGIC = {r"\implies": "⇒", r"\iff": "⇒", r"\Leftarrow": "⇒", r"\forall": "for all", r"\exists": "exists"}
LOGIC |= {":": ":", ";": ",", r"\because": "since", r"\therefore": "thus"}  # each as it reads in prose
TEXT = {r"\text", r"\textrm", r"\mbox", r"\hbox", r"\textit", r"\textnormal", r"\textup", r"\emph"}
BLANK = set(r"\, \; \: \! ~ \nonumber \notag \displaystyle \qedhere \qed \par \allowdisplaybreaks".split())  # noqa: SIM905
BLANK |= {"\\ ", "\\\n"}

_ROW_LAYOUT = {r"\\", "&", r"\label", r"\quad", r"\qquad", *REMARKS}  # a bracket may span rows
_LAYOUTS = re.compile(r"(aligned(at)?|split|gathered|multlined|subequations|array)\*?")
_SIZE = re.compile(r"\\(m?left|m?right|[bB]igg?[lr]?)")
_SPACING_OPTION = re.compile(r"\[([tbc]|-?[0-9.]+ ?(pt|e[mx]|[mc]m|in))\]")


def units_of(tokens: list[Token]) -> list[Unit]:
    """A bracket that is never closed stands alone."""
    units: list[Unit] = []
    opened: list[int] = []
    for unit in _Grouper(tokens):
        text = unit[-1].text if _SIZE.fullmatch(unit[0].text) else unit[0].text
        text = SAME_SIGN.get(text, text)
        units.append(unit)
        if (text in BRACKETS and len(unit) <= 2 and text != "{") or (len(unit) == 2 and text == "<"):
            opened.append(len(units) - 1)
        elif (text in CLOSERS or (len(unit) == 2 and text == ">")) and opened:
            start = opened.pop()
            units[start:] = [[token for u in units[start:] if u[0].text not in _ROW_LAYOUT for token in u]]
    return units


class _Grouper:
    """The units before brackets are matched: a group in braces is one, and so is a matrix."""

    def __init__(self, tokens: list[Token]) -> None:
        self.tokens = tokens
        self.stack = (tokens if all(token.text.isascii() for token in tokens) else as_latex(tokens))[::-1]
        self.open_layouts = 0

    def __iter__(self) -> Iterator[Unit]:
        while self.stack:
            if unit := self.unit(self.stack.pop()):
                yield unit

    def unit(self, token: Token) -> Unit:
        """The unit that begins with this token. It is empty if the token is only layout."""
        text = _DEFINING.get(token.text) or SAME_SIGN.get(token.text, token.text)
        if text in (r"\begin", r"\end"):
            return self.environment(token)
        if text == "{":
            return self.group(token)
        if text in (r"\stackrel", r"\overset", r"\underset"):
            return self.stacked(token)
        if text in (*TEXT, *REMARKS, *REFERENCES, r"\label", DIRECTIVE):
            take(self.stack, "*")
            arguments = [take_argument(self.stack, token) for _ in range(2 if text == DIRECTIVE else 1)]
            return [token, *(t for argument in arguments for t in _braced(argument, token))]
        if text == r"\\":
            self.drop_spacing(token)
            return [token._replace(text=text)]
        return self.symbol(token, text)

    def symbol(self, token: Token, text: str) -> Unit:
        following = self.stack[-1].text if self.stack else ""
        if following and _SIZE.fullmatch(text):
            return [token, self.stack.pop()]
        if text in ("^", "_") and following in (*SIGNS, "+", "-"):  # TeX takes the sign alone, as in D^- f
            return [token, *_braced([self.stack.pop()], token)]
        if following and text == r"\not":
            return [token._replace(text=r"\ne" if self.stack.pop().text == "=" else r"\notin")]
        if following and (pair := text + following) in (DEFINES, DEFINES_RIGHT, "==", "<=", ">="):
            self.stack.pop()
            return [token._replace(text=pair if ":" in pair else SAME_SIGN[pair])]
        if text in BLANK:
            return [token] if text in (r"\,", r"\;") and following.isalnum() else []
        return [token._replace(text=text) if text in (*SIGNS, *LOGIC, *OPERATORS, r"\dots") else token]

    def environment(self, token: Token) -> Unit:
        """One that only aligns rows is dropped, and any other is a unit."""
        argument = take_argument(self.stack, token)
        name = spelled(argument)
        if token.text == r"\end" and self.open_layouts:
            self.open_layouts -= 1
            return []
        if _LAYOUTS.fullmatch(name) and (name != "array" or token is self.tokens[0]):
            self.open_layouts += 1
            self.drop_spacing(token)
            if name.endswith(("at", "array")):
                take_argument(self.stack, token)  # its columns
            return []
        unit, depth = [token, *_braced(argument, token)], 1
        while self.stack and depth:
            unit.append(last := self.stack.pop())
            depth += (last.text == r"\begin") - (last.text == r"\end")
        return unit + (_braced(take_argument(self.stack, unit[-1]), unit[-1]) if self.stack else [])

    def group(self, brace: Token) -> Unit:
        inside = take_until(self.stack, "}", brace)
        if len(inside) == 1 and SAME_SIGN.get(inside[0].text, inside[0].text) in SIGNS:
            return self.unit(inside[0])
        return _braced(inside, brace) if inside else []

    def stacked(self, command: Token) -> Unit:
        """A sign with a note on it, which may make it a definition or an equality in law."""
        note, main = take_argument(self.stack, command), take_argument(self.stack, command)
        signs = [unit[0] for unit in _Grouper(main)]
        if len(signs) != 1 or (sign := signs[0]).text not in SIGNS:
            return [command, *_braced(note, command), *_braced(main, command)]
        if sign.text == "=" and re.search(r"def|Delta|triangle", spelled(note)):
            sign = sign._replace(text=DEFINES)
        elif re.fullmatch(r"[dDLp?!]|dist|law|as", re.sub(r"\\[a-z]+|[ {}.]", "", spelled(note))):
            sign = sign._replace(text=r"\sim")
        return [sign, *note]

    def drop_spacing(self, command: Token) -> None:
        if _SPACING_OPTION.match(spelled(self.stack[:-12:-1])):
            take_until(self.stack, "]", command)


def _braced(inside: list[Token], place: Token) -> Unit:
    return [Token("{", place.at, place.gap if place.text == "{" else 0), *inside, Token("}", place.at)]
