"""The single steps of a derivation: a hypothesis, a definition, a premise and a checked claim."""

from __future__ import annotations

from symbounds.core.domain import Domain
from symbounds.core.errors import BadInput
from symbounds.core.formula import Formula, Name, equal
from symbounds.core.steps import Words, say
from symbounds.derive.document.blocks import Display, marked
from symbounds.derive.document.chains import displays
from symbounds.derive.document.draft import Draft
from symbounds.derive.document.phrases import SHORT, conjunction, naming
from symbounds.derive.document.sentences import joined, without_stop
from symbounds.derive.document.setting import Setting, read_claims
from symbounds.derive.document.statement import Statement
from symbounds.notation.latex import width
from symbounds.notation.text import text


def assume(draft: Draft, hypotheses: Domain) -> None:
    draft.scope = Setting(hypotheses).inside(draft.scope)
    draft.write(naming("{}." if draft.in_sentence else "From here on, {}.", hypotheses))


def define(draft: Draft, name: Name, value: Formula, label: str | None, proving: Statement | None) -> None:
    """Inside a proof, a definition may neither choose a variable of the statement nor add a hypothesis."""
    if proving and proving.speaks_of(name):
        raise BadInput(
            f"the statement holds for every {text(name)}, so its proof cannot choose one."
            " Define it before the statement, or use another name."
        )
    if name in draft.constants:
        raise BadInput(f"{text(name)} is an unspecified constant, so it cannot be chosen. Use another name.")
    draft.scope, owed = draft.scope.defining(name, value)
    if proving and owed != Domain():
        raise BadInput(f"this needs {text(conjunction(owed))}. Give that to the statement as `assume`.")
    definition = equal(name, value)
    draft.scope.require_consistent(Domain((definition,)))
    opening = Words() if draft.in_sentence else say("Let")
    inline = label is None and width(value) < SHORT
    draft.write(opening, say("{}.", definition) if inline else Display(definition, draft.label(label)))
    draft.write(naming("This assumes that {}.", owed))


def premise(draft: Draft, typed: object, source: Words, label: str) -> None:
    claims, over = read_claims(typed, draft.macros)
    setting, source = Setting(quantifier=over), without_stop(source)
    draft.account.cited.append(label)
    draft.scope = setting.learned(draft.scope, claims, Domain(), label)
    draft.scope.require_consistent(Domain(tuple(claim.left <= claim.right for claim in claims)))
    if draft.in_sentence:
        draft.write(*displays(claims, label, joined(", ", setting.words, say("by {}", source))))
    else:
        draft.write(say("By {},", source), *displays(claims, label, setting.words))


def claim(draft: Draft, typed: object, given: Domain, reason: Words, label: str) -> None:
    claims, over = read_claims(typed, draft.macros)
    setting = Setting(given, over)
    checked = draft.check(claims, setting.inside(draft.scope), reason)
    draft.scope = setting.learned(draft.scope, claims, checked.needed, label)
    aside = joined(", ", Setting(given & checked.needed, over).words, reason)
    draft.write(draft.lead_in(), *displays(claims, label, marked(aside, checked.status)))
