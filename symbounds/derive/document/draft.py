"""A document while it is being written: its blocks, its labels, and what it has said so far."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from copy import copy
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from symbounds.core.domain import Domain
from symbounds.core.errors import BadInput, SymboundsError
from symbounds.core.formula import Formula, Name
from symbounds.core.steps import Words, say
from symbounds.derive.document.account import Account
from symbounds.derive.document.blocks import (
    Block,
    Display,
    Document,
    Mention,
    Paragraph,
    Part,
    Table,
)
from symbounds.derive.document.phrases import conjunction
from symbounds.derive.document.places import Caution, Failed, Place
from symbounds.derive.document.prose import LABEL, read_prose
from symbounds.derive.document.scope import Claim, Scope, bearing_on, conjoined, variables_of
from symbounds.derive.document.sentences import capitalized, without_stop
from symbounds.derive.document.verdicts import verdict_on
from symbounds.notation.macros import Macros
from symbounds.notation.text import text
from symbounds.prove.domains import added
from symbounds.prove.verdict import Verdict


class Checked(NamedTuple):
    """The verdicts on the links of one claim, none of which was refuted."""

    verdicts: list[Verdict]

    @property
    def status(self) -> str:
        return "proved" if all(verdict.status == "proved" for verdict in self.verdicts) else "unknown"

    @property
    def needed(self) -> Domain:
        """What had to be assumed for them to be defined."""
        return conjoined(*(verdict.assumed for verdict in self.verdicts))


@dataclass
class Draft:
    scope: Scope
    macros: Macros
    place: Place  # of the call being served
    strict: bool = False  # whether a step that is not proved stops the document
    standing: Domain = Domain()  # the assumptions given with the title
    must_say_standing: bool = False  # whether one of them may reach a statement unseen, by way of a fact

    # The page
    blocks: list[Block] = field(default_factory=list)  # the document's, or those of an open proof
    labels: dict[str, Place] = field(default_factory=dict)
    mentions: list[tuple[str, Place]] = field(default_factory=list)
    references: list[Words] = field(default_factory=list)
    cautions: list[Caution] = field(default_factory=list)
    account: Account = field(default_factory=Account)

    # What has been said, and need not be said again
    stated: dict[object, str] = field(default_factory=dict)  # the label of each bound or other result
    sizes: dict[object, dict[object, str]] = field(default_factory=dict)  # and of each form of an inversion
    notes: set[Words] = field(default_factory=set)  # those of bounds
    meanings: dict[Formula, tuple[Words, ...]] = field(default_factory=dict)  # all that a symbol has had
    notation: dict[Formula, Words] = field(default_factory=dict)  # the author's own entries for its table
    constants: dict[Name, object] = field(default_factory=dict)  # the source of each unspecified one
    renewed: list[Name] = field(default_factory=list)  # the names that were given a new meaning, in order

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
        saved = [(x, {key: copy(value) for key, value in vars(x).items()}) for x in (self, self.account)]
        blocks, account = self.blocks, self.account
        try:
            with self.at(place):
                yield
        except BaseException:
            for x, fields in saved:
                vars(x).update(fields)
            self.blocks, self.account = blocks, account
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
            if not apart and self.blocks and isinstance(last := self.blocks[-1], Paragraph):
                last.parts += kept
            else:
                self.blocks.append(Paragraph(kept))

    def lead_in(self, setting: Words = Words()) -> Words:
        """What introduces a display that holds in this setting, beyond the author's own words."""
        if setting:
            return say("({})", setting) if self.in_sentence else capitalized(say("{},", setting))
        return Words() if self.in_sentence else say("Then" if self.last else "We have")

    def check(self, claims: Sequence[Claim], scope: Scope, reason: Words = Words()) -> Checked:
        """A refuted claim stops the document. One that is not proved is counted, and must be marked."""
        if scope.facts and added(self.standing, bearing_on(variables_of(claims), scope.domain)) != Domain():
            self.must_say_standing = True
        return Checked([self._verdict(claim, scope, reason) for claim in claims])

    def _verdict(self, claim: Claim, scope: Scope, reason: Words) -> Verdict:
        verdict = verdict_on(claim, scope, reason)
        if verdict.status == "refuted":
            lines = [f"refuted: {text(claim)}", *map(text, verdict.details), *map(text, scope.unused())]
            raise Failed(self.place, "\n    ".join(lines), refuted=True)
        if verdict.status == "proved":
            self.account.checked += 1
            return verdict
        doubt = " ".join([f"not proved: {text(claim)}.", *map(text, verdict.remarks)])
        if self.strict:
            raise Failed(self.place, f"{doubt}\n    Correct the step, split it, or cite it.")
        self.account.unproved += 1
        self.caution(doubt)
        return verdict

    def renew(self, name: Name) -> None:
        """From here on the name means something else, so what was known of it lapses."""
        self.scope = self.scope.renewing(name)
        self.renewed.append(name)

    def names(self) -> set[Name]:
        """Those that an abbreviation must not take."""
        named = (*self.meanings, *(name for name, _ in self.scope.definitions))
        return self.scope.domain.names().union(*(x.variables() for x in named))

    def finished(self, title: Words, symbols: dict[Name, str]) -> Document:
        for label, place in self.mentions:
            if label not in self.labels:
                known = ", ".join(x for x in self.labels if x[0] != "_") or "none"
                raise Failed(place, f"[@{label}] refers to no label. The labels are: {known}.")
        blocks = self._with_standing([*map(self._with_glossary, self.blocks)])
        if account := self.account.words():
            blocks.append(Paragraph([account]))
        references = sorted(dict.fromkeys(self.references), key=_by_surname)
        return Document(title, tuple(blocks), tuple(references), symbols, tuple(self.cautions))

    def _with_glossary(self, block: Block) -> Block:
        """A table with no rows is the table of notation, which waits for the meanings that come after it."""
        if not isinstance(block, Table) or block.rows:
            return block
        meanings = self.meanings | {x: (own,) for x, own in self.notation.items()}
        if not meanings:
            raise Failed(self.labels[block.label], "no symbol has a meaning. Give `notation` a dict of them.")
        rows = (
            (say("{}", x), say("; also ").join([*dict.fromkeys(map(without_stop, own))]))
            for x, own in meanings.items()
        )
        return replace(block, rows=tuple(rows))

    def _with_standing(self, blocks: list[Block]) -> list[Block]:
        """With the standing assumptions. A statement repeats those that it needs; a display does not."""
        if self.standing == Domain() or not (self.must_say_standing or any(map(_has_display, blocks))):
            return blocks
        throughout, (first, *rest) = say("Throughout, {}.", conjunction(self.standing)), blocks
        if not isinstance(first, Paragraph):
            return [Paragraph([throughout]), *blocks]
        parts = [throughout, *first.parts] if _has_display(first) else [*first.parts, throughout]
        return [Paragraph(parts), *rest]


def _by_surname(citation: Words) -> str:
    return re.sub(r"^(\w\.[ -]?)+", "", text(citation)).casefold().replace(".", "\0")


def _has_display(block: Block) -> bool:
    return isinstance(block, Paragraph) and any(isinstance(part, Display) for part in block.parts)
