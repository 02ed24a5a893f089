"""What an author asks of a statement, and how a plain claim is worded."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from symbounds.core.domain import Domain
from symbounds.core.errors import BadInput
from symbounds.core.formula import Name, Relation
from symbounds.core.steps import Words, say
from symbounds.derive.bound import Bound
from symbounds.derive.document import chains
from symbounds.derive.document.blocks import Kind, Mention, Part
from symbounds.derive.document.chains import Setting
from symbounds.derive.document.draft import Draft
from symbounds.derive.document.phrases import bearing_on, conjunction, supposition
from symbounds.derive.document.sentences import capitalized, series, without_stop
from symbounds.derive.document.statement import Wording
from symbounds.notation.alphabet import KEYWORDS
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
    label: str

    def hypotheses(self, names: Iterable[Name], own: Domain) -> Domain:
        """Those of the result, those given, and those of the document that bear on them."""
        scope, stated = self.draft.scope, own & self.given
        spoken = {*names, *stated.names()}
        spoken = spoken.union(*(scope.expanded(name).variables() for name in spoken))
        return bearing_on(spoken, scope.domain) & stated

    def recalls(self, result: object) -> bool:
        """Whether this only remarks on what the document has stated."""
        return self.kind == "remark" and result in self.draft.stated and self.given == Domain()

    def opening(
        self, hypotheses: Domain, *setting: Words, of: object = None, needing: Sequence[Relation] = ()
    ) -> list[Part]:
        if self.recalls(of):
            also = say(" and if {},", conjunction(Domain(tuple(needing)))) if needing else Words()
            return [self.says, say("In the setting of {},{}", Mention(self.draft.stated[of]), also)]
        return [words for words in (self.says, *setting, supposition(hypotheses)) if words]

    def sentence(self, body: list[Part], words: Words) -> Words:
        """These words with a capital, unless they go on with the last sentence of the body."""
        last = next((part for part in reversed(body) if part), None)
        return words if isinstance(last, Words) and text(last).endswith(",") else capitalized(words)

    @property
    def gloss(self) -> Words:
        """The author's own words for the conclusion, with the full stop."""
        return say("; that is, {}.", without_stop(self.then)) if self.then else say(".")

    def refuse_forms(self, what: str) -> None:
        if self.forms:
            raise BadInput(f"{what} has no forms to choose from. Leave `form` out.")


def claim(result: object, asked: Request) -> Wording:
    """A plain claim; or, for a remark, nothing but prose."""
    asked.refuse_forms("a claim")
    if asked.kind == "remark" and (_is_prose(result) or (result is None and asked.says)):
        return Wording([asked.says, asked.draft.prose(result or "")], Setting())
    try:
        claims, over = chains.read_statement(result, asked.draft.macros)
    except BadInput as error:
        raise BadInput(f"{error}\nA {asked.kind} states a claim or a result. Prose goes in `says`.") from None
    wording = Wording([], Setting(asked.given, over), claims)
    opening = asked.opening(asked.hypotheses(wording.names(), Domain()), _inherited(asked, wording.names()))
    shown = chains.displays(claims, asked.draft.label(), over.words if over else Words())
    wording.body = [*opening, say("Then" if opening else "We have"), *shown, asked.gloss]
    return wording


def _inherited(asked: Request, names: set[Name]) -> Words:
    """What a bound says of its quantity, it says in its setting and for its constants."""
    draft = asked.draft
    standing = {fact.label for fact in draft.scope.facts if not fact.lapsed} - {*asked.says.pieces}
    settings = {
        (x.setting, x.constants): label
        for x, label in reversed(draft.stated.items())
        if isinstance(x, Bound) and (x.setting or x.constants) and label in standing and names & x.subjects
    }
    labels = draft.mention(reversed(settings.values()))
    return say("Keep the setting of {}.", series(labels)) if labels else Words()


def _is_prose(typed: object) -> bool:
    """Whether, outside its mathematics and any <tags>, it has words and no relation sign."""
    outside = re.sub(r"\$[^$]+\$|</?[a-z]+>", " ", typed) if isinstance(typed, str) else ""
    words = {*re.findall(r"[^\W\d]{2,}", outside)} - KEYWORDS
    return bool(words) and not re.search(r"[≤≥≠=<>]|\\([lgn]eq?|lesssim|gtrsim|asymp|in)\b|[≲≳≍]", outside)
