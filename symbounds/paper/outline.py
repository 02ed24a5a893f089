"""The outline of a document: each piece of mathematics, the prose before it, and the block it stands in.

A block is a section, a statement such as a lemma, or a proof. A proof knows its statement: the one
that its heading refers to, or else the last one before it.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

from symbounds.core import limits
from symbounds.notation.source import Token, spelled
from symbounds.paper.files import DIRECTIVE, TITLE
from symbounds.paper.project import HEADINGS, REFERENCES

CITATION = "§"  # stands in the prose for a reference or a citation

_DISPLAY = re.compile(
    r"(equation|(fl|x)?align(at)?|eqnarray|gather|multline|displaymath|dmath|IEEEeqnarray|empheq)\*?"
)
_CLOSERS = {r"\[": r"\]", r"\(": r"\)"}
_STATEMENTS = {"theorem", "lemma", "proposition", "corollary", "claim", "fact", "definition", "assumption"}
_STATEMENTS |= {"example", "exercise", "remark"}
_SHORT = {"thm": "theorem", "lem": "lemma", "prop": "proposition", "cor": "corollary", "defn": "definition"}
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


class _Kind(NamedTuple):
    """A kind of statement, and how it is numbered."""

    title: str
    counter: str = ""
    within: str = ""


def joined(tokens: list[Token]) -> str:
    """A label or a name, without the spaces that a macro may have put in it."""
    return "".join(token.text for token in tokens)


class Outline:
    def __init__(self, tokens: Iterable[Token]) -> None:
        self._tokens = iter(tokens)
        self._ahead: list[Token] = []
        self._prose: list[str] = []
        self._block = Block("section", is_opening=True)
        self._kinds = {name: _Kind(_SHORT.get(name, name).title()) for name in (*_STATEMENTS, *_SHORT)}
        self._counters: Counter[str] = Counter()
        self._appendix = False
        self._labelled: dict[str, Block] = {}
        self._unproved: Block | None = None

    def passages(self) -> Iterator[Passage]:
        while token := self._next():
            if token.text[0] not in "\\$":
                self._prose.append(" " + token.text if token.gap else token.text)
            elif found := self._command(token):
                yield Passage("".join(self._prose), *found, self._block, token.at)
                self._prose = []
        yield Passage("".join(self._prose), [], "inline", self._block, 0)

    def _command(self, token: Token) -> tuple[list[Token], str] | None:
        """The mathematics that this token opens, if any. Other commands shape the outline or the prose."""
        text = token.text
        if text == "$":
            return (self._math("$", "$"), "equation") if self._accept("$") else (self._math("$"), "inline")
        if text in _CLOSERS:
            return self._math(_CLOSERS[text]), "equation" if text == r"\[" else "inline"
        if text == DIRECTIVE:
            verb = spelled(self._group())
            return self._group(), "%" + verb
        if text == r"\begin":
            name = joined(self._group())
            if _DISPLAY.fullmatch(name):
                if re.search("alignat|IEEE|empheq", name):
                    self._group("[", "]"), self._group()
                return self._math(r"\end", "{", *name, "}"), name.rstrip("*")
            self._begin(name)
        elif text == r"\end":
            self._end(joined(self._group()))
        elif text in HEADINGS:
            self._heading(text[1:])
        elif text == TITLE:
            self._block = Block("section", spelled(self._group()), self._section())
        elif text == r"\label":
            self._label(joined(self._group()))
        elif text == r"\newtheorem":
            self._declare()
        elif text == r"\mainmatter":
            self._counters.clear()
        elif text == r"\appendix":
            self._appendix = True
            self._counters["chapter" if self._counters["chapter"] else "section"] = 0
        elif text in REFERENCES:
            self._group("[", "]"), self._group()
        self._prose.append(f" {CITATION} " if text in REFERENCES else " ¶ " if text in _BREAKS else " ")
        return None

    # Tokens

    def _next(self) -> Token | None:
        return self._ahead.pop() if self._ahead else next(self._tokens, None)

    def _accept(self, text: str) -> bool:
        if (token := self._next()) and token.text != text:
            self._ahead.append(token)
        return token is not None and token.text == text

    def _group(self, opener: str = "{", closer: str = "}") -> list[Token]:
        return self._math(closer) if self._accept(opener) else []

    def _math(self, *closer: str) -> list[Token]:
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
            self._counters[level] += 1
            self._counters["section"] *= level != "chapter"
            for kind in self._kinds.values():
                self._counters[kind.counter] *= kind.within != level
        self._group("[", "]")
        proved = self._referred(self._group())
        parent = self._section() if level == "subsubsection" else None
        self._block = Block("section", parent=parent, proves=proved)
        self._prose.append(" ¶ ")

    def _referred(self, heading: list[Token]) -> Block | None:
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
        elif kind := self._kinds.get(name) or self._kinds.get(bare):
            title = f"{kind.title} {self._number(kind)}".strip()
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

    def _label(self, label: str) -> None:
        if self._block.kind == "statement":
            self._block.label = self._block.label or label
            self._labelled[label] = self._block

    def _declare(self) -> None:
        r"""\newtheorem{lemma}[theorem]{Lemma} or \newtheorem{theorem}{Theorem}[section]"""
        starred = self._accept("*")
        name, shared, title, within = (spelled(self._group(*pair)) for pair in ("{}", "[]", "{}", "[]"))
        title = title if title.replace(" ", "").isalpha() else name.title()
        if starred or shared:
            self._kinds[name] = self._kinds.get(shared, _Kind(title))._replace(title=title)
        else:
            self._kinds[name] = _Kind(
                title, "#" + name if within in ("", "section", "chapter") else "", within
            )

    def _number(self, kind: _Kind) -> str:
        """Only where the document's own declaration says how it counts."""
        if not kind.counter:
            return ""
        self._counters[kind.counter] += 1
        levels = {"": (), "chapter": ("chapter",), "section": ("chapter", "section")}[kind.within]
        numbers = [str(self._counters[level]) for level in levels if self._counters[level]]
        if numbers and self._appendix:
            numbers[0] = chr(ord("A") + (int(numbers[0]) - 1) % 26)
        return ".".join([*numbers, str(self._counters[kind.counter])])
