"""A document while it is being written: its blocks, its labels, and the account of what was checked."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from copy import copy
from dataclasses import dataclass, field, replace

from symbounds.core.domain import Domain
from symbounds.core.errors import BadInput, SymboundsError
from symbounds.core.formula import Formula, Name
from symbounds.core.steps import Words, say
from symbounds.derive.document.blocks import (
    Block,
    Caution,
    Display,
    Document,
    Failed,
    Mention,
    Numeral,
    Paragraph,
    Part,
    Place,
    Table,
)
from symbounds.derive.document.phrases import conjunction
from symbounds.derive.document.prose import LABEL, read_prose
from symbounds.derive.document.scope import Claim, Scope
from symbounds.derive.document.sentences import capitalized, series, without_stop
from symbounds.notation.macros import Macros
from symbounds.notation.text import text
from symbounds.prove.verdict import Verdict

_PLURALS = {"corollary": "corollaries", "erratum": "errata"}
_ACCOUNTS = ("scope", "labels", "mentions", "references", "cautions", "cited", "checked", "unproved")


@dataclass
class Draft:
    scope: Scope
    macros: Macros
    place: Place  # of the call being served
    standing: Domain = field(default_factory=Domain)  # the assumptions given with the title
    blocks: list[Block] = field(default_factory=list)  # the document's, or those of an open proof
    labels: dict[str, Place] = field(default_factory=dict)
    mentions: list[tuple[str, Place]] = field(default_factory=list)
    meanings: dict[Formula, list[Words]] = field(default_factory=dict)  # a symbol may be used anew
    references: list[Words] = field(default_factory=list)
    cautions: list[Caution] = field(default_factory=list)
    kinds: dict[str, str] = field(default_factory=dict)  # by label: "lemma", "theorem"
    cited: list[str] = field(default_factory=list)  # the labels of what is taken on trust
    derived: list[str] = field(default_factory=list)  # and of what rests on results that it cites
    stated: dict[object, str] = field(default_factory=dict)  # the label of each bound
    sizes: dict[object, dict[object, str]] = field(default_factory=dict)  # and of each form of an inversion
    notes: list[Words] = field(default_factory=list)  # those of bounds, each of which is made once
    notation: dict[Formula, Words] = field(default_factory=dict)  # the author's own entries for its table
    computed: dict[str, tuple[str, ...]] = field(default_factory=dict)  # by label: what no checker replays
    constants: set[Name] = field(default_factory=set)  # those that its bounds leave unspecified
    leans: bool = False  # whether an assumption may reach a statement through a fact, and so go unsaid
    strict: bool = False  # whether a step that is not proved stops the document
    checked: int = 0
    unproved: int = 0

    @contextmanager
    def at(self, place: Place) -> Iterator[None]:
        """Any refusal in the block is laid at this line."""
        before, self.place = self.place, place
        try:
            yield
        except Failed:
            raise
        except SymboundsError as error:
            raise Failed(place, str(error)) from None
        finally:
            self.place = before

    @contextmanager
    def step(self, place: Place) -> Iterator[None]:
        """A step that is refused leaves no label, citation or count behind, so that it can be tried again."""
        before = {field: copy(getattr(self, field)) for field in _ACCOUNTS}
        try:
            with self.at(place):
                yield
        except BaseException:
            vars(self).update(before)
            raise

    def prose(self, typed: object) -> Words:
        words = read_prose(typed, self.macros, self.caution)
        self.mentions += [(piece, self.place) for piece in words.pieces if isinstance(piece, Mention)]
        return words

    def caution(self, reason: str) -> None:
        self.cautions.append(Caution(self.place, reason))

    def label(self, wanted: object = None) -> str:
        """The author's label, or a new one that no author can write."""
        label = f"_{len(self.labels)}" if wanted is None else wanted
        if not isinstance(label, str) or (wanted is not None and not LABEL.fullmatch(label)):
            raise BadInput(f"the label {label!r} may hold only ASCII letters, digits and : . _ -")
        if label in self.labels:
            raise BadInput(
                f"the label {label!r} is taken, at line {self.labels[label].line}. Choose another."
            )
        self.labels[label] = self.place
        return label

    @property
    def last(self) -> Part | None:
        return self.blocks[-1].parts[-1] if self.blocks and isinstance(self.blocks[-1], Paragraph) else None

    @property
    def in_sentence(self) -> bool:
        """Whether the author's last words lead into what comes next."""
        return isinstance(self.last, Words) and not text(self.last).rstrip("\"')”").endswith((".", "!", "?"))

    def write(self, *parts: Part, apart: bool = False) -> None:
        """Go on with the last paragraph, unless these parts are to stand apart."""
        if kept := [part for part in parts if part]:
            if apart or self.last is None:
                self.blocks.append(Paragraph([]))
            self.blocks[-1].parts += kept  # type: ignore[union-attr]

    def lead_in(self, setting: Words | None = None) -> Words:
        """What introduces a display that holds in this setting, beyond the author's own words."""
        if setting:
            return say("({})", setting) if self.in_sentence else capitalized(say("{},", setting))
        return Words() if self.in_sentence else say("Then" if self.last else "We have")

    def check(self, claim: Claim, scope: Scope) -> Verdict:
        """A refuted claim stops the document. One that is not proved is counted, and must be marked."""
        verdict = scope.verdict(claim)
        if verdict.status == "refuted":
            lines = [f"refuted: {text(claim)}", *map(text, verdict.details), *map(text, scope.unused())]
            raise Failed(self.place, "\n    ".join(lines), refuted=True)
        if verdict.status == "proved":
            self.checked += 1
        else:
            self.doubt(" ".join([f"{text(claim)}.", *map(text, verdict.remarks)]))
        return replace(verdict, claim=claim)

    def names(self) -> set[Name]:
        """Those that an abbreviation must not take."""
        named = (*self.meanings, *(name for name, _ in self.scope.definitions))
        return self.scope.domain.names().union(*(x.variables() for x in named))

    def mention(self, labels: Iterable[str]) -> list[Words]:
        """One phrase for each kind: "Lemmas 1 and 3". Equations go singly."""
        kinds: dict[str, list[str]] = {}
        for label in dict.fromkeys(labels):
            kinds.setdefault(self.kinds.get(label) or f"({label})", []).append(label)
        return [
            say(
                "{}\xa0{}",
                _PLURALS.get(kind, kind + "s").title(),
                series([say("{}", Numeral(x)) for x in alike]),
            )
            if alike[1:]
            else say("{}", Mention(alike[0]))
            for kind, alike in kinds.items()
        ]

    def doubt(self, what: str) -> None:
        if self.strict:
            raise Failed(self.place, f"not proved: {what}\n    Correct the step, split it, or cite it.")
        self.unproved += 1
        self.caution(f"not proved: {what}")

    def finished(self, title: Words, symbols: dict[Name, str]) -> Document:
        for label, place in self.mentions:
            if label not in self.labels:
                known = ", ".join(x for x in self.labels if x[0] != "_") or "none"
                raise Failed(place, f"[@{label}] refers to no label. The labels are: {known}.")
        glossary = tuple(
            (say("{}", x), say("; also ").join([*dict.fromkeys(map(without_stop, meanings))]))
            for x, meanings in (self.meanings | {x: [own] for x, own in self.notation.items()}).items()
        )
        for x in self.blocks:
            if isinstance(x, Table) and not (x.rows or glossary):
                raise Failed(self.labels[x.label], "no symbol has a meaning. Give `notation` a dict of them.")
        blocks = [replace(x, rows=x.rows or glossary) if isinstance(x, Table) else x for x in self.blocks]
        # A statement repeats the assumptions that it needs, but a bare display does not.
        if self.standing != Domain() and (self.leans or any(map(_has_display, blocks))):
            throughout = say("Throughout, {}.", conjunction(self.standing))
            first = blocks.pop(0).parts if isinstance(blocks[0], Paragraph) else []  # type: ignore[union-attr]
            after_prose = all(isinstance(part, Words) for part in first)
            blocks.insert(0, Paragraph([*first, throughout] if after_prose else [throughout, *first]))
        if account := self._account():
            blocks.append(Paragraph([account]))
        references = sorted(dict.fromkeys(self.references), key=_by_surname)
        return Document(title, tuple(blocks), tuple(references), symbols, tuple(self.cautions))

    def _account(self) -> Words:
        """The sentences that say what was cited and what was checked."""
        trusted = self.mention(self.cited)
        if self.derived:
            trusted.append(say("the results cited in {}", series(self.mention(self.derived))))
        clauses = [say("we take {} as given", series(trusted))] if trusted else []
        if self.computed:
            what = dict.fromkeys(x for things in self.computed.values() for x in things)
            where = series(self.mention(self.computed))
            clauses.append(say("computer algebra gave the {} in {}", series([*map(say, what)]), where))
        if self.unproved:
            count = "one step is" if self.unproved == 1 else f"{self.unproved} steps are"
            clauses.append(say("{} not proved, as marked", count))
        if self.checked:
            clauses.append(
                say("every {}step of algebra shown was checked by machine", "other " * bool(clauses))
            )
        tool = ", with symbounds." if self.checked else "."
        return say(". ").join([*map(capitalized, clauses)]) + say(tool) if clauses else Words()


def _by_surname(citation: Words) -> str:
    return re.sub(r"^(\w\.[ -]?)+", "", text(citation)).casefold().replace(".", "\0")


def _has_display(block: Block) -> bool:
    return isinstance(block, Paragraph) and any(isinstance(part, Display) for part in block.parts)
