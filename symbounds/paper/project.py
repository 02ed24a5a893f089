r"""A whole project as one stream of tokens, in reading order, with its macros expanded.

The files are laid end to end, so that one offset names a file and a line. Nothing is run: a macro
is a substitution of tokens, and \input only reads. What goes wrong is noted, and the reading goes on.
"""

import os
import re
from bisect import bisect_right
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from symbounds.core import limits
from symbounds.core.errors import BadInput
from symbounds.notation.macros import DEFINERS, Macros
from symbounds.notation.source import Token, scan, spelled, take, take_argument, take_until
from symbounds.paper.files import SKIP_LINE, source_of

HEADINGS = (r"\chapter", r"\section", r"\subsection", r"\subsubsection")
REFERENCES = {r"\ref", r"\eqref", r"\cref", r"\Cref", r"\autoref", r"\cite", r"\citep", r"\citet"}
REMARKS = {r"\tag", r"\intertext", r"\shortintertext", r"\footnote"}

_SUFFIXES = dict.fromkeys((r"\input", r"\include", r"\subfile", r"\import", r"\subimport"), ".tex")
_SUFFIXES |= {r"\usepackage": ".sty", r"\RequirePackage": ".sty", r"\documentclass": ".cls"}
_THEOREMS = {r"\newtheorem", r"\declaretheorem"}
# Authors and classes redefine these for their look alone.
_FIXED = {*HEADINGS, *REFERENCES, *REMARKS, *_SUFFIXES, *_THEOREMS, *DEFINERS}
_FIXED |= set(
    r"""\label \left \right \begin \end \[ \] \( \) \\ \par \item \paragraph \appendix \frac \sqrt \text
    \quad \qquad \, \; \! \{ \} \qed \qedhere \nonumber \small \footnotesize \normalsize""".split()  # noqa: SIM905
)
_OPENS_DISPLAY = re.compile(r"\\begin\{(equation|align|eqnarray|gather)|\\\[")
_CONDITIONALS = {rf"\if{kind}" for kind in ("", "x", "num", "dim", "odd", "mmode", "defined", "case", "pdf")}


class Place(NamedTuple):
    file: str
    line: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"


class Note(NamedTuple):
    """Something that could not be read, and so was left out."""

    place: Place
    text: str


class _Input(NamedTuple):
    """A command that reads a file."""

    command: Token
    name: str


class Project:
    def __init__(self, main: Path) -> None:
        self.main, self.macros = main, Macros()
        self.notes: list[Note] = []
        self.files: list[str] = []
        self.skipped: set[Place] = set()  # the lines that a comment excuses
        self._opened: set[Path] = set()
        self._starts: list[int] = []  # the offset of each line
        self._firsts: list[int] = []  # where each file's lines begin among those
        self._length = 0
        self._switches = {r"\iftrue": True, r"\iffalse": False}
        self._fixed: set[str] = set()
        for command in _FIXED:
            self._fix(command)

    def place(self, at: int) -> Place:
        line = bisect_right(self._starts, at) - 1
        file = bisect_right(self._firsts, line) - 1
        return Place(self.files[file], line - self._firsts[file] + 1)

    def note(self, at: int, text: str) -> None:
        self.notes.append(Note(self.place(at), text))

    def tokens(self) -> Iterator[Token]:
        return self._expanded(self._open(self.main), (self.main,))

    def _open(self, path: Path) -> list[Token]:
        text, offset = source_of(path), self._length
        self._opened.add(path.resolve())
        self.files.append(os.path.normpath(path))
        self._firsts.append(len(self._starts))
        self._starts += [offset, *(offset + end.end() for end in re.finditer("\n", text))]
        self._length += len(text) + 1
        return scan(text, offset)[::-1]

    def _expanded(self, stack: list[Token], within: tuple[Path, ...]) -> Iterator[Token]:
        """One file. Of a style file, only the definitions are read."""
        style = within[-1].suffix in (".sty", ".cls")
        while stack:
            token = stack.pop()
            if token.text[0] != "\\":
                if not style:
                    yield token
            elif not style and (
                token.text == r"\endinput" or (token.text == r"\end" and _named(stack) == "document")
            ):
                return
            else:
                for found in self._call(token, stack, style):
                    if isinstance(found, Token):
                        yield found
                    else:
                        yield from self._included(*found, within)

    def _call(self, call: Token, stack: list[Token], style: bool) -> list[Token | _Input]:
        """All that one command of the source comes to: tokens, and the names of files to read."""
        found: list[Token | _Input] = []
        floor, budget = len(stack), limits.MACRO_TOKENS
        stack.append(call)
        while len(stack) > floor:
            token = stack.pop()
            try:
                if token.text in _SUFFIXES:
                    found.append(_Input(token, self._file_name(token, stack)))
                elif token.text in _THEOREMS:
                    found += _declaration(token, stack)
                elif (token.text[0] == "\\" and self._obeyed(token, stack)) or style:
                    pass
                elif (body := self._body(token, stack)) is None:
                    found.append(token)
                elif (budget := budget - len(body) - 1) > 0:
                    floor = min(floor, len(stack))
                    stack += reversed(body)
                else:
                    self.note(
                        call.at, f"{call.text} never stops expanding, so formulas with it are not read."
                    )
                    self._fix(call.text)
                    del stack[floor:]
                    return [call]
            except BadInput:
                found += [] if style else [token]
        return found

    def _fix(self, command: str) -> None:
        """From now on this command is no macro, whatever the source says."""
        self.macros.table.pop(command, None)
        self._fixed.add(command)

    def _body(self, token: Token, stack: list[Token]) -> list[Token] | None:
        """An author's environment is a pair of macros, if it hides a display."""
        if token.text in (r"\begin", r"\end") and (name := token.text + " " + _named(stack)) in self.macros:
            take_argument(stack, token)
            token = token._replace(text=name)
        return self.macros.body(token, stack)

    def _obeyed(self, token: Token, stack: list[Token]) -> bool:
        """Take in a definition, a switch or a comment, if this begins one."""
        text = token.text
        if text in DEFINERS:
            name = stack[-1].text if stack else ""
            self.macros.learn(token, stack, self._fixed)
            if text in (r"\edef", r"\xdef") and name in self.macros:  # it may build on its old value
                macro = self.macros.table[name]
                self.macros.table[name] = macro._replace(body=[t for t in macro.body if t.text != name])
        elif text in (r"\newenvironment", r"\renewenvironment"):
            self._learn_environment(token, stack)
        elif text == SKIP_LINE:
            self.skipped.add(self.place(token.at))
        elif text == r"\newif":
            self._switches[spelled(take_argument(stack, token))] = False
        elif (switch := r"\if" + text[1:].removesuffix("true").removesuffix("false")) in self._switches:
            self._switches[switch] = text.endswith("true")
        elif text in self._switches:
            self._choose(self._switches[text], stack)
        else:
            return False
        return True

    def _learn_environment(self, command: Token, stack: list[Token]) -> None:
        name = spelled(take_argument(stack, command))
        ends = opening, _ = rf"\begin {name}", rf"\end {name}"
        for end in ends:
            stack.append(Token(end, 0))
            self.macros.learn(command._replace(text=r"\newcommand"), stack, ())
        if opening not in self.macros or not _OPENS_DISPLAY.search(spelled(self.macros.table[opening].body)):
            for end in ends:
                self.macros.table.pop(end, None)

    def _choose(self, value: bool, stack: list[Token]) -> None:
        r"""Keep one branch of \if ... \else ... \fi."""
        depth, middle = 0, None
        for n in reversed(range(len(stack))):
            text = stack[n].text
            middle = n if text == r"\else" and not depth else middle
            depth += (text in self._switches or text in _CONDITIONALS) - (text == r"\fi")
            if depth < 0:
                middle = middle or n
                stack[n:] = stack[middle + 1 :] if value else stack[n + 1 : middle]
                return

    def _included(self, command: Token, name: str, within: tuple[Path, ...]) -> Iterator[Token]:
        """The tokens of a file not yet read. A package that is not in the project is TeX's own."""
        suffix = _SUFFIXES[command.text]
        for one in [name] if suffix == ".tex" else name.split(","):
            folders, endings = (
                (self.main.parent, within[-1].parent),
                (".tex", "") if suffix == ".tex" else (suffix,),
            )
            paths = (folder / (one.strip() + ending) for folder in folders for ending in endings)
            path = next(filter(os.path.isfile, paths), None)
            if name.startswith("|"):
                self.note(command.at, "this input is a shell command, which is never run.")
            elif path is None and suffix == ".tex" and "#" not in name:
                self.note(command.at, f"the file {name} is missing.")
            elif len(within) > limits.NESTING:
                self.note(command.at, f"files are nested over {limits.NESTING} deep, so {name} is not read.")
            elif path and path.resolve() not in self._opened:
                try:
                    yield from self._expanded(self._open(path), (*within, path))
                except BadInput as error:
                    self.note(command.at, str(error))

    def _file_name(self, command: Token, stack: list[Token]) -> str:
        if take(stack, "["):
            take_until(stack, "]", command)
        braced = bool(stack) and stack[-1].text == "{"
        tokens = take_argument(stack, command)
        if command.text.endswith("import"):
            tokens += [command._replace(text="/", gap=0), *take_argument(stack, command)]
        while not braced and stack and not stack[-1].gap and stack[-1].text[0] not in "\\}":
            tokens.append(stack.pop())
        with suppress(BadInput):
            tokens = self.macros.expand(tokens)
        return spelled(tokens).strip('"')


def _named(stack: list[Token]) -> str:
    """The name in the braces that come next."""
    return "".join(token.text for token in stack[-2:-40:-1]).partition("}")[0]


def _declaration(command: Token, stack: list[Token]) -> Iterator[Token]:
    """A declaration of a kind of theorem, with all its arguments, even from a style file."""
    yield command
    depth = 0
    while stack and (depth or stack[-1].text in ("*", "{", "[")):
        depth += (stack[-1].text in ("{", "[")) - (stack[-1].text in ("}", "]"))
        yield stack.pop()
