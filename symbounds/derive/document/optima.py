"""How an optimum is worded: a sentence for each form that is asked for."""

from __future__ import annotations

from typing import NamedTuple

from symbounds.core.domain import Domain
from symbounds.core.errors import Undecided
from symbounds.core.formula import Choice, Relation, equal
from symbounds.core.steps import Form, Step, Words, say
from symbounds.derive.document.blocks import Asymptotic, Part
from symbounds.derive.document.citing import bound_of, explained, introduce, stated_bound
from symbounds.derive.document.phrases import SHORT, approaching, naming, narrated, shortened
from symbounds.derive.document.rates import without_conclusion
from symbounds.derive.document.request import Request, Wording, found, sentence
from symbounds.derive.document.sentences import series
from symbounds.derive.document.setting import Setting
from symbounds.derive.optimize import Optimum, Tuned
from symbounds.notation.latex import width
from symbounds.notation.read import read_formula

_CLOSED_FORM = ("argmin", "minimum", "argmax", "maximum")  # one sentence states them all


def worded(best: Optimum, asked: Request) -> Wording:
    draft, bound = asked.draft, bound_of(best)
    if bound:
        introduce(draft, bound)
    default = "argmin" if asked.forms or best.limit is None or best.form("minimum") else "rate"
    wanted = [*dict.fromkeys("argmin" if x in _CLOSED_FORM else x for x in asked.forms or [default])]
    domain = asked.hypotheses(best.objective.variables(), best.domain)
    subject = stated_bound(draft, best) or say("{}", best.objective)
    body, forms = asked.opening(domain, of=best), list[Form]()
    for n, name in enumerate(wanted):
        said = _sentence_on(name, best, say("it") if n and wanted[n - 1] != "derivative" else subject, asked)
        body += [sentence(body, said.lead), *said.rest]
        forms += said.forms
    conditions = Domain().where(*(relation for form in forms for relation in form.conditions))
    body += [
        naming("This needs {}.", draft.scope.assuming(domain).lacking(conditions)),
        explained(draft, bound),
    ]
    least = best.form("minimum") if "argmin" in wanted else None
    claims = (Relation(best.objective, "<=" if best.maximize else ">=", least.formula),) if least else ()
    proof = narrated(dict.fromkeys(step for form in forms for step in form.steps))
    computed = ("asymptotics",) if "rate" in wanted else ()
    return Wording(body, Setting(domain & conditions), claims, "proved", proof, computed=computed)


class _Sentence(NamedTuple):
    """One sentence, which starts in lower case, and the forms that it rests on."""

    lead: Words
    rest: list[Part]
    forms: list[Form]


def _sentence_on(form: object, best: Optimum, subject: Words, asked: Request) -> _Sentence:
    match form:
        case "argmin":
            return _closed_form(best, subject, asked)
        case "derivative":
            return _derivative(best, subject, asked)
        case "rate":
            return _rates(best, subject, asked)
        case "balanced":
            if best.balanced is None:
                raise Undecided("no balanced choice was found. Give a formula of your own.")
            return _choice(best.balanced, subject, asked)
    choice = form if isinstance(form, Tuned) else best.choose(read_formula(form, asked.draft.macros))
    return _choice(choice, subject, asked)


def _extremes(best: Optimum) -> tuple[str, str]:
    return ("greatest", "maximum") if best.maximize else ("least", "minimum")


def _closed_form(best: Optimum, subject: Words, asked: Request) -> _Sentence:
    argmins = [best.form("argmin", x) for x in best.variables]
    forms = [found(form, "closed form") for form in (*argmins, best.form("minimum"))]
    least, minimum = _extremes(best)
    taken = best.domain.names() | asked.draft.names()
    (*places, value), definitions = shortened([form.formula for form in forms], taken)
    shown = [asked.numbered(equal(x, place)) for x, place in zip(best.variables, places, strict=True)]
    lead = say("as a function of {}, {} is {} at", series(best.variables), subject, least)
    where = say("where {}, ", series(filter(None, definitions))) if any(definitions) else Words()
    closing = where + say("and its {} is", minimum)
    if width(value) > SHORT or isinstance(value, Choice):
        return _Sentence(lead, [*shown, closing, asked.numbered(value), asked.ending], forms)
    return _Sentence(lead, [*shown, say("{} {}{}", closing, value, asked.ending)], forms)


def _derivative(best: Optimum, subject: Words, asked: Request) -> _Sentence:
    form = found(best.form("derivative"), "derivative")
    lead = say("the derivative of {} in {} is", subject, best.variables[0])
    return _Sentence(lead, [asked.numbered(form.formula)], [form])


def _rates(best: Optimum, subject: Words, asked: Request) -> _Sentence:
    if best.limit is None or best.minimum_rate is None:
        raise Undecided("no rate of this optimum was found. Give `optimize` a limit, such as 'm -> oo'.")
    rates = best.argmin_rate if isinstance(best.over, tuple) else (best.argmin_rate,)
    *places, value = (found(rate.form("leading"), "rate") for rate in (*rates, best.minimum_rate))
    least, minimum = _extremes(best)
    shown = [
        asked.numbered(Asymptotic(x, form.formula)) for x, form in zip(best.variables, places, strict=True)
    ]
    # With no closed form, the argument starts from the derivative.
    derivative = None if len(best.variables) > 1 or best.form("argmin") else best.form("derivative")
    closing = Form(value.formula, (Step(say("Substituting gives the {}.", minimum)),), value.conditions)
    return _Sentence(
        say("as {}, {} is {} at", approaching(*best.limit), subject, least),
        [*shown, say("and its {} is asymptotic to", minimum), asked.numbered(value.formula)],
        [*([derivative] if derivative else []), *map(without_conclusion, places), closing],
    )


def _choice(choice: Tuned, subject: Words, asked: Request) -> _Sentence:
    chosen = choice.found
    lead = say("at {}, {} equals", equal(choice.optimum.variables[0], chosen.point), subject)
    rest: list[Part] = [asked.numbered(chosen.value), *choice.losses()]
    return _Sentence(lead, rest, [Form(chosen.point, chosen.steps, chosen.conditions)])
