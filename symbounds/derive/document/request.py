"""What an author asks of a statement, and the wording that answers it."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Literal

from symbounds.core.domain import Domain
from symbounds.core.errors import BadInput, Undecided
from symbounds.core.formula import Formula, Name, Relation
from symbounds.core.steps import Form, Words, say
from symbounds.derive.document.blocks import Asymptotic, Display, Kind, Mention, Part
from symbounds.derive.document.draft import Draft
from symbounds.derive.document.phrases import naming, supposition
from symbounds.derive.document.scope import Claim
from symbounds.derive.document.sentences import capitalized, without_stop
from symbounds.derive.document.setting import Setting
from symbounds.notation.text import text


@dataclass
class Request:
    """What the author asks of a statement."""

    draft: Draft
    kind: Kind
    forms: Sequence[object]
    given: Domain
    says: Words
    then: Words

    def hypotheses(self, names: Iterable[Name], own: Domain) -> Domain:
        """Those of the result, those given, and those of the document that bear on them."""
        stated = own & self.given
        return self.draft.scope.bearing_on({*names, *stated.names()}) & stated

    def recalls(self, result: object) -> bool:
        """Whether this only remarks on what the document has stated."""
        return self.kind == "remark" and result in self.draft.stated and self.given == Domain()

    def opening(
        self, hypotheses: Domain, *setting: Words, of: object = None, needing: Sequence[Relation] = ()
    ) -> list[Part]:
        """The sentences before the conclusion. A remark on a stated result adds only what it is `needing`."""
        if self.recalls(of):
            also = naming(" and if {},", Domain(tuple(needing)))
            return [self.says, say("In the setting of {},{}", Mention(self.draft.stated[of]), also)]
        return [words for words in (self.says, *setting, supposition(hypotheses)) if words]

    def numbered(self, shown: Formula | Relation | Asymptotic) -> Display:
        return Display(shown, self.draft.label())

    @property
    def ending(self) -> Words:
        """What follows the conclusion: the author's own words for it, if any, and the full stop."""
        return say("; that is, {}.", without_stop(self.then)) if self.then else say(".")

    def refuse_forms(self, what: str) -> None:
        if self.forms:
            raise BadInput(f"{what} has no forms to choose from. Leave `form` out.")


@dataclass
class Wording:
    """What a statement says, and on what authority. Claims that are "open" are still to be checked."""

    body: list[Part]
    setting: Setting
    claims: tuple[Claim, ...] = ()
    authority: Literal["open", "proved", "cited"] = "open"
    proof: list[Part] = field(default_factory=list)
    preamble: list[Part] = field(default_factory=list)  # of the proof, whoever writes it
    computed: tuple[str, ...] = ()  # what it holds that no checker replays, such as asymptotics
    cites: bool = False  # whether it rests on results that are stated nowhere else
    prints_proof: bool = True
    notes: list[Words] = field(default_factory=list)  # to follow it, if they have not been made yet
    name: Words = Words()  # what stands in brackets after its number
    result: object = None  # for which it may be cited once it is closed, and so not in its own proof


def found(form: Form | None, what: str) -> Form:
    """The form, which a statement or a table cannot do without."""
    if form is None:
        raise Undecided(f"no {what} was found. Print the result to see why, and choose another form.")
    return form


def sentence(body: list[Part], words: Words) -> Words:
    """These words with a capital, unless they go on with the last sentence of the body."""
    last = next((part for part in reversed(body) if part), None)
    return words if isinstance(last, Words) and text(last).endswith(",") else capitalized(words)
