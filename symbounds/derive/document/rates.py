"""How a rate is worded, and a comparison of two formulas."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from symbounds.core.domain import Domain
from symbounds.core.errors import Undecided
from symbounds.core.formula import Formula, equal
from symbounds.core.steps import Form, Words, say
from symbounds.derive.compare import Comparison
from symbounds.derive.document.blocks import Asymptotic
from symbounds.derive.document.phrases import approaching, conjunction, narrated
from symbounds.derive.document.request import Request, Wording, found, sentence
from symbounds.derive.document.setting import Setting
from symbounds.derive.rate import Rate
from symbounds.notation.text import text

_VERBS = {
    "leading": "is asymptotic to",
    "order": "is of the order of",
    "expansion": "has an expansion that begins",
}


def worded(rate: Rate, asked: Request) -> Wording:
    question, names = rate.question, [str(name) for name in asked.forms or ["leading"]]
    forms = {name: found(rate.form(name), f"{name} form ({text(rate.reason)})") for name in names}
    conditions = [relation for form in forms.values() for relation in form.conditions]
    domain = asked.hypotheses(question.asked.variables(), question.domain.where(*conditions))
    parameters = domain.without(question.limit[0])
    body = asked.opening(parameters.without(question.unknown) if question.unknown else parameters)
    limit = say("as {},", approaching(*question.limit))
    for n, (name, form) in enumerate(forms.items()):
        subject = say("it") if n else say("{} {}", limit, _subject(rate))
        lead = say("{} {}", subject, _VERBS[name])
        shown: Formula | Asymptotic = form.formula
        if name == "leading" and not n:
            lead = say("{} satisfies", subject) if question.unknown else limit
            shown = Asymptotic(question.subject, form.formula)
        body += [sentence(body, lead), asked.numbered(shown)]
    proof = narrated(
        dict.fromkeys(step for form in forms.values() for step in without_conclusion(form).steps)
    )
    return Wording([*body, asked.ending], Setting(domain), (), "proved", proof, computed=("asymptotics",))


def _subject(rate: Rate) -> Words:
    question = rate.question
    if question.equation is None or question.unknown is None:
        return say("{}", question.subject)
    solution = say("the largest solution {} of {}", question.unknown, question.equation)
    return solution if question.subject == question.unknown else say("{}, at {},", question.subject, solution)


def without_conclusion(form: Form) -> Form:
    """The argument for a rate ends by stating it, which is needless after a longer argument."""
    return replace(form, steps=form.steps[:-1]) if len(form.steps) > 2 else form


def compared(comparison: Comparison, asked: Request) -> Wording:
    """Only the cases that were settled are stated."""
    asked.refuse_forms("a comparison")
    first, second = comparison.first, comparison.second
    domain = asked.hypotheses((first + second).variables(), comparison.domain)
    body = asked.opening(domain)
    if side := comparison.smaller:
        claim = {"first": first <= second, "second": first >= second, "equal": equal(first, second)}[side]
        return Wording([*body, say("Then"), asked.numbered(claim), asked.ending], Setting(domain), (claim,))
    if not (regions := list(_regions(comparison))):
        raise Undecided("nothing was established of this comparison. Print it to see why, or tabulate it.")
    body.append(say("Of {} and {}, {}.", first, second, say("; ").join(regions)))
    return Wording(body, Setting(domain), (), "proved", computed=("regions",))


def _regions(comparison: Comparison) -> Iterator[Words]:
    for case, stretches in comparison.outcomes:
        for stretch in stretches if isinstance(stretches, list) else ():
            where = conjunction(Domain((*case, *stretch.limits)))
            if stretch.smaller == "equal":
                yield say("they are equal if {}", where)
            else:
                yield say("the {} is no larger if {}", stretch.smaller, where)
    if comparison.limit and (side := comparison.eventually) and side != "equal":
        yield say("the {} is eventually the smaller as {}", side, approaching(*comparison.limit))
