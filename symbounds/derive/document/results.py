"""How each kind of result is worded as a statement, and what it brings to a document."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace

from symbounds.core.domain import Domain
from symbounds.core.errors import BadInput, Undecided
from symbounds.core.formula import Formula, Name, Relation
from symbounds.core.steps import Link, Words, say
from symbounds.derive.bound import Bound
from symbounds.derive.document import chains
from symbounds.derive.document.blocks import Display, Kind, Mention, Part
from symbounds.derive.document.chains import Setting
from symbounds.derive.document.draft import Draft
from symbounds.derive.document.phrases import bearing_on, conjunction, supposition, told
from symbounds.derive.document.prose import capitalized, series, uncapitalized, without_stop
from symbounds.derive.document.statement import Wording
from symbounds.notation.alphabet import KEYWORDS
from symbounds.notation.read import read_formula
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
    opening = asked.opening(asked.hypotheses(wording.names(), Domain()))
    shown = chains.displays(claims, asked.draft.label(), over.words if over else Words())
    wording.body = [*opening, say("Then" if opening else "We have"), *shown, asked.gloss]
    return wording


def _is_prose(typed: object) -> bool:
    """Whether, outside its mathematics and any <tags>, it has words and no relation sign."""
    outside = re.sub(r"\$[^$]+\$|</?[a-z]+>", " ", typed) if isinstance(typed, str) else ""
    words = {*re.findall(r"[^\W\d]{2,}", outside)} - KEYWORDS
    return bool(words) and not re.search(r"[≤≥≠=<>]|\\([lgn]eq?|lesssim|gtrsim|asymp|in)\b|[≲≳≍]", outside)


def bound(bound: Bound, asked: Request) -> Wording:
    asked.refuse_forms("a bound")
    draft, statement = asked.draft, bound.statement
    opening = asked.opening(asked.hypotheses(statement.variables(), bound.domain), *bound.setting)
    lead = say("Then" if opening else "We have")
    if bound.quantity is None:
        lead = (
            say("Then {} is at most", described(bound))
            if bound.caption
            else lead + say(" the bound is" if opening else " the bound")
        )
    elif bound.failure is not None:
        lead += say(", with probability at least {},", 1 - bound.failure)
    body = [*opening, lead, Display(statement, draft.label()), asked.gloss, explained(draft, bound)]
    # What holds only with some probability, or only as misprinted, is no fact for later algebra.
    certain = isinstance(statement, Relation) and bound.failure is None and bound.kind != "misprint"
    claims = (statement,) if certain and isinstance(statement, Relation) else ()
    wording = Wording(body, Setting(bound.domain & asked.given), claims, name=say("{}", bound.source))
    if bound.steps[1:]:
        wording.authority, wording.proof, wording.cites = "proved", told(bound.steps), True
    else:
        wording.authority = "cited"
    return wording


def bound_of(result: object) -> Bound | None:
    """The bound that an inversion or an optimum was made from."""
    return getattr(result, "bound", None)


def described(bound: Bound) -> Words:
    return uncapitalized(without_stop(bound.caption))


def explained(draft: Draft, bound: Bound | None, hidden: Collection[Name] = ()) -> Words:
    """A sentence on the symbols whose meaning is new. The document gains the bound's references too."""
    if bound is None:
        return Words()
    draft.references += [say("{}", citation) for citation in bound.references]
    known = dict.fromkeys(bound.constants, say("a constant")) | bound.meanings
    meanings = {name: words for name, words in known.items() if name not in hidden}
    new = {name: words for name, words in meanings.items() if draft.meanings.get(name, [])[-1:] != [words]}
    for name, words in new.items():
        draft.meanings.setdefault(name, []).append(words)
    clauses = [say("{} is {}", name, without_stop(words)) for name, words in new.items()]
    if any("," in text(words) for words in new.values()) and clauses[1:]:
        return say("Here {}; and {}.", say("; ").join(clauses[:-1]), clauses[-1])
    return say("Here {}.", series(clauses)) if clauses else Words()


def cited_as(draft: Draft, bound: Bound) -> Words:
    """Its lemma, if the document has stated it."""
    return say("{}", Mention(draft.stated[bound]) if bound in draft.stated else bound.source or "the bound")


def opening(draft: Draft, start: object) -> tuple[Formula, list[Link]]:
    """The start of a chain. A bound whose quantity has a name supplies the first link too."""
    if not isinstance(start, Bound):
        return read_formula(start, draft.macros), []
    if start.quantity is None or start.kind == "misprint":
        return start.expression, []
    reason = say("by {}", cited_as(draft, start))
    if start.failure is not None:
        reason += say(", with probability at least {}", 1 - start.failure)
    draft.references += [say("{}", citation) for citation in start.references]
    return start.quantity, [
        Link(start.op, start.expression, reason, "proved" if start in draft.stated else "cited")
    ]


def refutation(draft: Draft, claim: object, given: Domain) -> list[Part]:
    """The claim, and a point or a path at which it fails."""
    if isinstance(claim, Bound):
        if claim.quantity is None:
            raise BadInput(
                "this bound is a formula alone, and claims nothing. Write the relation that fails."
            )
        given, claim = claim.domain & given, claim.statement
    claims, over = chains.read_statement(claim, draft.macros)
    names = set().union(*((link.left + link.right).variables() for link in claims))
    scope = Setting(given, over).inside(draft.scope).confined_to(names)
    scope = replace(
        scope,
        domain=bearing_on({x for y in names for x in scope.expanded(y).variables()} | names, scope.domain),
    )
    verdicts = [scope.verdict(link) for link in claims]
    if (false := next((x for x in verdicts if x.status == "refuted"), None)) is None:
        if all(verdict.status == "proved" for verdict in verdicts):
            raise BadInput(
                f"{text(claims[0])} is no erratum: it is proved. Check the claim and its hypotheses."
            )
        raise Undecided(
            f"no counterexample to {text(claims[0])} was found. Narrow `assume` to where it fails."
        )
    draft.checked += 1
    hypotheses = scope.domain
    where = say(" when {}", conjunction(hypotheses)) if hypotheses != Domain() else Words()
    shown = chains.displays(claims, draft.label(), Words())
    return [say("The claim"), *shown, say(" can fail{}.", where), *false.details]
