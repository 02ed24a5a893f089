"""The wording of a statement, by the kind of its result. That of a plain claim is here."""

from __future__ import annotations

import re
from dataclasses import replace

from symbounds.core.domain import Domain
from symbounds.core.errors import BadInput
from symbounds.core.formula import Name
from symbounds.core.steps import Words, say
from symbounds.derive.bound import Bound
from symbounds.derive.compare import Comparison
from symbounds.derive.document import bounds, optima, rates, thresholds
from symbounds.derive.document.chains import displays
from symbounds.derive.document.request import Request, Wording
from symbounds.derive.document.scope import variables_of
from symbounds.derive.document.sentences import series
from symbounds.derive.document.setting import Setting, for_all, read_claims
from symbounds.derive.invert import Inversion
from symbounds.derive.optimize import Optimum, Tuned
from symbounds.derive.rate import Rate
from symbounds.notation.alphabet import KEYWORDS


def worded(result: object, asked: Request) -> Wording:
    match result:
        case Bound():
            return bounds.worded(result, asked)
        case Inversion():
            wording = thresholds.worded(result, asked)
        case Optimum():
            wording = optima.worded(result, asked)
        case Tuned():
            asked.refuse_forms("a choice")
            wording = optima.worded(result.optimum, replace(asked, forms=[result]))
        case Rate():
            wording = rates.worded(result, asked)
        case Comparison():
            wording = rates.compared(result, asked)
        case _:
            return _claim(result, asked)
    return replace(wording, result=result)


def _claim(result: object, asked: Request) -> Wording:
    """A plain claim; or, for a remark, nothing but prose."""
    asked.refuse_forms("a claim")
    if asked.kind == "remark" and (_is_prose(result) or (result is None and asked.says)):
        return Wording([asked.says, asked.draft.prose(result or "")], Setting())
    try:
        claims, over = read_claims(result, asked.draft.macros)
    except BadInput as error:
        raise BadInput(f"{error}\nA {asked.kind} states a claim or a result. Prose goes in `says`.") from None
    names = variables_of(claims)
    opening = asked.opening(asked.hypotheses(names, Domain()), _inherited(asked, names))
    shown = displays(claims, asked.draft.label(), for_all(over))
    body = [*opening, say("Then" if opening else "We have"), *shown, asked.ending]
    return Wording(body, Setting(asked.given, over), claims)


def _inherited(asked: Request, names: set[Name]) -> Words:
    """A claim about the quantity of a stated bound holds only in its setting and for its constants."""
    draft = asked.draft
    standing = {fact.label for fact in draft.scope.facts if not fact.lapsed} - {*asked.says.pieces}
    settings = {
        (x.setting, x.constants): label
        for x, label in reversed(draft.stated.items())
        if isinstance(x, Bound) and (x.setting or x.constants) and label in standing and names & x.subjects
    }
    labels = draft.account.mentions(reversed(settings.values()))
    return say("Keep the setting of {}.", series(labels)) if labels else Words()


def _is_prose(typed: object) -> bool:
    """Whether, outside its mathematics and any <tags>, it has words and no relation sign."""
    outside = re.sub(r"\$[^$]+\$|</?[a-z]+>", " ", typed) if isinstance(typed, str) else ""
    words = {*re.findall(r"[^\W\d]{2,}", outside)} - KEYWORDS
    return bool(words) and not re.search(r"[≤≥≠=<>]|\\([lgn]eq?|lesssim|gtrsim|asymp|in)\b|[≲≳≍]", outside)
