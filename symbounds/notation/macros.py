r"""An author's macros, expanded as TeX would, by substituting tokens. Nothing is ever run.

The standard table is itself a preamble. It says what the commands that only decorate, such as
\textcolor and \label, come to, and gives the commonest shorthands until an author defines them.
"""

from __future__ import annotations

from collections.abc import Container, Iterable
from contextlib import suppress
from functools import cache, lru_cache
from typing import NamedTuple

from symbounds.core import limits
from symbounds.core.errors import BadInput, TooLarge
from symbounds.notation.source import SPACED, Token, Unreadable, scan, take, take_argument, take_until

_STANDARD = r"""
\newcommand\label[1]{} \newcommand\tag[1]{} \newcommand\phantom[1]{} \newcommand\vphantom[1]{}
\newcommand\hphantom[1]{} \newcommand\vspace[1]{} \newcommand\hspace[1]{\,} \newcommand\color[2][]{}
\newcommand\footnote[1]{} \newcommand\intertext[1]{} \newcommand\shortintertext[1]{}
\newcommand\textcolor[3][]{#3} \newcommand\ensuremath[1]{#1} \newcommand\boxed[1]{#1}
\newcommand\smash[2][]{#2} \newcommand\lefteqn[1]{#1} \newcommand\mathclap[1]{#1}
\newcommand\mathrel[1]{#1} \newcommand\mathbin[1]{#1} \newcommand\mathord[1]{#1}
\newcommand\mathopen[1]{#1} \newcommand\mathclose[1]{#1} \newcommand\mathinner[1]{#1}
\newcommand\substack[1]{#1} \newcommand\num[1]{#1} \newcommand\cancel[1]{#1}
\newcommand\eps{\epsilon} \newcommand\E{\mathbb{E}} \newcommand\R{\mathbb{R}}
\newcommand\N{\mathbb{N}} \newcommand\Z{\mathbb{Z}} \newcommand\Var{\operatorname{Var}}
\newcommand\argmin{\operatorname{argmin}} \newcommand\argmax{\operatorname{argmax}}
\DeclarePairedDelimiter\abs\lvert\rvert \DeclarePairedDelimiter\norm\lVert\rVert
\DeclarePairedDelimiter\ceil\lceil\rceil \DeclarePairedDelimiter\floor\lfloor\rfloor
"""
_COMMANDS = {r"\newcommand", r"\renewcommand", r"\providecommand", r"\DeclareRobustCommand"}
_DOCUMENT_COMMANDS = {rf"\{verb}DocumentCommand" for verb in ("New", "Renew", "Provide", "Declare")}
_DEFS = {r"\def", r"\gdef", r"\edef", r"\xdef"}
_FIXED = {r"\left", r"\right", r"\begin", r"\end"}  # authors redefine these only to adjust spacing
_FINAL = "final"  # the kind of a token that \let has tied to TeX's own meaning


class Parameter(NamedTuple):
    default: list[Token] | None = None  # given if the argument is optional
    until: str = ""  # the token that ends it, in \def\f(#1){...}


class Macro(NamedTuple):
    body: list[Token]
    parameters: tuple[Parameter, ...] = ()
    opening: tuple[str, ...] = ()  # tokens that must follow its name
    standard: bool = False


class Macros:
    """A table of macros: built once from a preamble, extended as a document goes on."""

    def __init__(self, preamble: str = "") -> None:
        self.table = dict(_standard())
        self.define(scan(preamble))

    def __contains__(self, command: str) -> bool:
        return command in self.table

    def define(self, tokens: Iterable[Token]) -> list[Token]:
        """Learn the definitions among the tokens, and return the rest. A malformed one is passed over."""
        return _learn(self.table, list(tokens)[::-1])

    def learn(self, command: Token, stack: list[Token], fixed: Container[str]) -> None:
        """Take one definition off the stack, after its command. The `fixed` names keep their meaning."""
        _learn_one(self.table, command, stack, fixed)

    def body(self, call: Token, stack: list[Token]) -> list[Token] | None:
        """What a call comes to in one step, with its arguments off the stack. None if it is no macro."""
        if call.text not in self.table or call.kind == _FINAL:
            return None
        return _substitute(self.table[call.text], call, stack, limits.MACRO_TOKENS)

    def expand(self, tokens: list[Token]) -> list[Token]:
        """Expand every macro. An argument keeps its own offsets; a body takes that of the call."""
        if not any(token.text in self.table for token in tokens):
            return tokens
        stack, expanded, budget = tokens[::-1], [], limits.MACRO_TOKENS
        while stack:
            token = stack.pop()
            if token.text not in self.table or token.kind == _FINAL:
                expanded.append(token)
                continue
            body = _substitute(self.table[token.text], token, stack, budget)
            if (budget := budget - len(body) - 1) < 0:
                raise TooLarge(
                    f"{token.text} expands to over {limits.MACRO_TOKENS} tokens. Is it defined by itself?"
                )
            stack += reversed(body)
        return expanded


def macro_table(macros: str | Macros) -> Macros:
    if isinstance(macros, Macros):
        return macros
    if not isinstance(macros, str):
        raise BadInput(f"macros must be the text of a preamble, not {type(macros).__name__}.")
    if len(macros) > limits.FILE_BYTES:
        raise TooLarge(f"the macros run to over {limits.FILE_BYTES} characters. Pass only the preamble.")
    return _shared(macros)


_shared = lru_cache(maxsize=64)(Macros)


@cache
def _standard() -> dict[str, Macro]:
    table: dict[str, Macro] = {}
    _learn(table, scan(_STANDARD)[::-1])
    return {name: macro._replace(standard=True) for name, macro in table.items()}


def _substitute(macro: Macro, call: Token, stack: list[Token], most: int) -> list[Token]:
    if not all(take(stack, text) for text in macro.opening):
        raise Unreadable(f"{call.text} is not used as its definition requires.", call.at)
    if macro.parameters:
        take(stack, "*")
    arguments = {f"#{n}": _argument(p, call, stack) for n, p in enumerate(macro.parameters, 1)}
    body: list[Token] = []
    for token in macro.body:
        if token.text in arguments:
            body += [
                t if n else t._replace(gap=SPACED * t.text.isalpha())
                for n, t in enumerate(arguments[token.text])
            ]
        else:
            gap = token.gap if body else max(call.gap, token.text.isalpha())
            body.append(Token(token.text, call.at, gap, token.kind))
        if len(body) > most:
            break
    return body


def _argument(parameter: Parameter, call: Token, stack: list[Token]) -> list[Token]:
    if parameter.default is not None:
        given = take(stack, "[")
        return take_until(stack, "]", call) if given else [t._replace(at=call.at) for t in parameter.default]
    return take_until(stack, parameter.until, call) if parameter.until else take_argument(stack, call)


def _learn(table: dict[str, Macro], stack: list[Token]) -> list[Token]:
    rest = []
    while stack:
        if (command := stack.pop()).text in DEFINERS:
            _learn_one(table, command, stack, _FIXED)
        else:
            rest.append(command)
    return rest


def _learn_one(table: dict[str, Macro], command: Token, stack: list[Token], fixed: Container[str]) -> None:
    with suppress(Unreadable):
        take(stack, "*")
        name = "".join(token.text for token in take_argument(stack, command))
        macro = DEFINERS[command.text](stack, command)
        if command.text == r"\let":
            macro = table.get(macro.body[0].text, macro)
        kept = command.text == r"\providecommand" and name in table and not table[name].standard
        if name.startswith("\\") and name not in fixed and not kept:
            table[name] = macro


def _holes(tokens: list[Token]) -> list[Token]:
    """Join each # to its digit."""
    joined: list[Token] = []
    for token in tokens:
        if joined and joined[-1].text == "#":
            joined[-1] = joined[-1]._replace(text="#" + token.text)
        else:
            joined.append(token)
    return joined


def _count(stack: list[Token], command: Token) -> int:
    digits = "".join(t.text for t in take_until(stack, "]", command)) if take(stack, "[") else "0"
    if digits not in list("0123456789"):
        raise Unreadable("a macro takes from 0 to 9 arguments.", command.at)
    return int(digits)


def _newcommand(stack: list[Token], command: Token) -> Macro:
    parameters = [Parameter()] * _count(stack, command)
    if take(stack, "["):
        parameters[:1] = [Parameter(take_until(stack, "]", command))]
    return Macro(_holes(take_argument(stack, command)), tuple(parameters))


def _document_command(stack: list[Token], command: Token) -> Macro:
    letters, body = take_argument(stack, command)[::-1], _holes(take_argument(stack, command))
    parameters = []
    while letters:
        if (letter := letters.pop()).text not in ("m", "O"):
            raise Unreadable("only the argument types m and O are read.", letter.at)
        parameters.append(Parameter(take_argument(letters, letter) if letter.text == "O" else None))
    return Macro(body, tuple(parameters))


def _def(stack: list[Token], command: Token) -> Macro:
    opening: list[str] = []
    parameters: list[Parameter] = []
    for token in _holes(take_until(stack, "{", command)):
        if token.text.startswith("#"):
            parameters.append(Parameter())
        elif parameters:
            parameters[-1] = Parameter(until=token.text)
        else:
            opening.append(token.text)
    return Macro(_holes(take_until(stack, "}", command)), tuple(parameters), tuple(opening))


def _let(stack: list[Token], command: Token) -> Macro:
    take(stack, "=")
    return Macro([(stack.pop() if stack else command)._replace(kind=_FINAL)])


def _operator(stack: list[Token], command: Token) -> Macro:
    return Macro([*scan(r"\operatorname{"), *take_argument(stack, command), *scan("}")])


def _paired(stack: list[Token], command: Token) -> Macro:
    """The first parameter is the optional size, so the author's #1 is our #2."""
    extended = command.text.endswith("X")
    count = _count(stack, command) if extended else 1
    left, right = take_argument(stack, command), take_argument(stack, command)
    inside = _holes(take_argument(stack, command) if extended else scan("#1"))
    later = {f"#{n}": f"#{n + 1}" for n in range(1, 10)}
    inside = [token._replace(text=later.get(token.text, token.text)) for token in inside]
    body = [*scan(r"\left"), *left, *inside, *scan(r"\right"), *right]
    return Macro(body, (Parameter([]), *[Parameter()] * count))


DEFINERS = {
    **dict.fromkeys(_COMMANDS, _newcommand),
    **dict.fromkeys(_DOCUMENT_COMMANDS, _document_command),
    **dict.fromkeys(_DEFS, _def),
    r"\let": _let,
    r"\DeclareMathOperator": _operator,
    r"\DeclarePairedDelimiter": _paired,
    r"\DeclarePairedDelimiterX": _paired,
}
