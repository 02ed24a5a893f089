"""The outline of a document: each piece of mathematics, the prose before it, and the block it stands in.

A block is a section, a statement such as a lemma, or a proof. A proof knows its statement: the one
that its heading refers to, or else the last one before it.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

from symbounds.core import limits
from symbounds.notation.source import Token, spelled
from symbounds.paper.files import DIRECTIVE, TITLE
from symbounds.paper.numbering import Numbering
from symbounds.paper.project import HEADINGS, REFERENCES

CITATION = "§"  # stands in the prose for a reference or a citation

_DISPLAY = re.compile(
    r"(equation|(fl|x)?align(at)?|eqnarray|gather|multline|displaymath|dmath|IEEEeqnarray|empheq)\*?"
)
_CLOSERS = {r"\[": r"\]", r"\(": r"\)"}
_BREAKS = {r"\par", r"\item", r"\paragraph", r"\caption", r"\State", r"\STATE"}


@dataclass(eq=False)
class Block:
    kind: Literal["section", "statement", "proof"]
    title: str = ""
    parent: Block | None = None
    proves: Block | None = None
    label: str = ""
    environment: str = ""
    is_opening: bool = False  # whether it is all that comes before the first heading

    def visible(self) -> list[Block]:
        """The blocks whose hypotheses hold in this one, nearest first."""
        return [
            self,
            *([self.proves] if self.proves else []),
            *(self.parent.visible() if self.parent else []),
        ]

    def described(self) -> str:
        """As a referee would cite it: "the proof of Lemma 2"."""
        if self.proves:
            return f"the proof of {self.proves.described()}"
        if self.kind == "proof":
            return "a proof"
        return f"{self.title} [{self.label}]" if self.title and self.label else self.title


class Passage(NamedTuple):
    prose: str  # since the passage before
    tokens: list[Token]
    form: str  # "inline", the name of a display, or the verb of a steering comment after a %
    block: Block
    at: int


def joined(tokens: list[Token]) -> str:
    """A label or a name, without the spaces that a macro may have put in it."""
    return "".join(token.text for token in tokens)


class Outline:
    def __init__(self, tokens: Iterable[Token]) -> None:
        self._tokens = iter(tokens)
        self._ahead: list[Token] = []
        self._prose: list[str] = []
        self._block = Block("section", is_opening=True)
        self._numbering = Numbering()
        self._labelled: dict[str, Block] = {}
        self._unproved: Block | None = None  # the last statement, until a proof takes it

    def passages(self) -> Iterator[Passage]:
        """The last one is empty, and carries the closing prose."""
        while token := self._next():
            if token.text[0] not in "\\$":
                self._prose.append(" " + token.text if token.gap else token.text)
                continue
            environment = joined(self._group()) if token.text in (r"\begin", r"\end") else ""
            if found := self._mathematics(token.text, environment):
                yield Passage("".join(self._prose), *found, self._block, token.at)
                self._prose = []
            else:
                self._obey(token.text, environment)
        yield Passage("".join(self._prose), [], "inline", self._block, 0)

    def _mathematics(self, command: str, environment: str) -> tuple[list[Token], str] | None:
        """The tokens and the form of the passage that this command opens, if it opens one."""
        if command == "$":
            return (self._until("$", "$"), "equation") if self._accept("$") else (self._until("$"), "inline")
        if command in _CLOSERS:
            return self._until(_CLOSERS[command]), "equation" if command == r"\[" else "inline"
        if command == DIRECTIVE:
            verb = spelled(self._group())
            return self._group(), "%" + verb
        if command == r"\begin" and _DISPLAY.fullmatch(environment):
            if re.search("alignat|IEEE|empheq", environment):
                self._drop_arguments()
            return self._until(r"\end", "{", *environment, "}"), environment.rstrip("*")
        return None

    def _obey(self, command: str, environment: str) -> None:
        """Let any other command shape the outline, and leave its mark in the prose."""
        actions: dict[str, Callable[[], None]] = {
            r"\begin": lambda: self._begin(environment),
            r"\end": lambda: self._end(environment),
            r"\label": self._label,
            r"\newtheorem": self._declare,
            r"\mainmatter": self._numbering.begin_main_matter,
            r"\appendix": self._numbering.begin_appendix,
        }
        if command in actions:
            actions[command]()
        elif command in HEADINGS:
            self._heading(command[1:])
        elif command == TITLE:
            self._block = Block("section", spelled(self._group()), self._section())
        elif command in REFERENCES:
            self._drop_arguments()
        self._prose.append(f" {CITATION} " if command in REFERENCES else " ¶ " if command in _BREAKS else " ")

    # Tokens

    def _next(self) -> Token | None:
        return self._ahead.pop() if self._ahead else next(self._tokens, None)

    def _accept(self, text: str) -> bool:
        if (token := self._next()) and token.text != text:
            self._ahead.append(token)
        return token is not None and token.text == text

    def _group(self, opener: str = "{", closer: str = "}") -> list[Token]:
        return self._until(closer) if self._accept(opener) else []

    def _drop_arguments(self) -> None:
        self._group("[", "]")
        self._group()

    def _until(self, *closer: str) -> list[Token]:
        """All up to a closer outside braces. If the paragraph ends first, the closer is missing."""
        tokens: list[Token] = []
        depth = 0
        while (token := self._next()) and token.text not in HEADINGS:
            if token.text == r"\par" and len(closer) < 3:
                break
            tokens.append(token)
            depth += (token.text == "{") - (token.text == "}")
            ends = token.text == closer[-1] and depth <= -(closer == ("}",))
            if ends and tuple(t.text for t in tokens[-len(closer) :]) == closer:
                return tokens[: -len(closer)]
        self._ahead += [token] if token else []
        return [*tokens, tokens[-1]._replace(text=r"\unclosed")] if tokens else []

    # Blocks

    def _section(self) -> Block:
        block = self._block
        while block.parent:
            block = block.parent
        return block

    def _heading(self, level: str) -> None:
        if not self._accept("*"):
            self._numbering.count_heading(level)
        self._group("[", "]")
        proved = self._referred(self._group())
        parent = self._section() if level == "subsubsection" else None
        self._block = Block("section", parent=parent, proves=proved)
        self._prose.append(" ¶ ")

    def _referred(self, heading: list[Token]) -> Block | None:
        """The statement that a heading such as "Proof of Lemma 2" refers to."""
        labels = re.findall(r"ref\*?(?:\{|\[)([^{}\]]*)", joined(heading))
        return next((self._labelled[label] for label in labels if label in self._labelled), None)

    def _begin(self, name: str) -> None:
        bare = name.rstrip("*")
        if len(self._block.visible()) > limits.NESTING:  # environments that were never closed
            self._block = self._section()
        if bare == "restatable":
            self._group("[", "]")
            bare = spelled(self._group())
        if "proof" in bare.lower() or bare in ("pf", "solution"):
            proved = self._referred(self._group("[", "]") or self._group())
            proved = proved or self._unproved or self._section().proves
            self._block, self._unproved = Block("proof", "", self._block, proved, environment=name), None
        elif name in self._numbering or bare in self._numbering:
            title = self._numbering.next_title(name if name in self._numbering else bare)
            self._block = Block("statement", title, self._block, environment=name)
        else:
            return
        self._prose.append(" ¶ ")

    def _end(self, name: str) -> None:
        block = self._block
        if block.environment == name and block.parent:
            if block.kind == "statement" and not block.title.startswith(("Remark", "Example")):
                self._unproved = block
            self._block = block.parent
            self._prose.append(" ¶ ")

    def _label(self) -> None:
        label = joined(self._group())
        if self._block.kind == "statement":
            self._block.label = self._block.label or label
            self._labelled[label] = self._block

    def _declare(self) -> None:
        starred = self._accept("*")
        name, shared, title, within = (spelled(self._group(*pair)) for pair in ("{}", "[]", "{}", "[]"))
        self._numbering.declare(name, "*" if starred else shared, title, within)  # no counter is named *
