"""How optima, rates and comparisons are worded as statements."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from symbounds.core.domain import Domain
from symbounds.core.errors import Undecided
from symbounds.core.formula import Choice, Formula, Relation, equal
from symbounds.core.steps import Form, Step, Words, say
from symbounds.derive.bound import Bound
from symbounds.derive.compare import Comparison
from symbounds.derive.document import bounds, results, thresholds
from symbounds.derive.document.blocks import Asymptotic, Display, Part
from symbounds.derive.document.bounds import bound_of, cited_as, explained, label_of
from symbounds.derive.document.chains import Setting
from symbounds.derive.document.phrases import SHORT, approaching, conjunction, shortened, told
from symbounds.derive.document.results import Request
from symbounds.derive.document.sentences import series
from symbounds.derive.document.statement import Wording
from symbounds.derive.invert import Inversion
from symbounds.derive.optimize import Optimum, Tuned
from symbounds.derive.rate import Rate
from symbounds.notation.latex import width
from symbounds.notation.read import read_formula
from symbounds.notation.text import text


def worded(result: object, asked: Request) -> Wording:
    match result:
        case Bound():
            wording = bounds.worded(result, asked)
        case Inversion():
            wording = thresholds.worded(result, asked)
        case Optimum():
            wording = _optimum(result, asked)
        case Tuned():
            asked.refuse_forms("a choice")
            wording = _optimum(result.optimum, asked, result)
        case Rate():
            wording = _rate(result, asked)
        case Comparison():
            wording = _comparison(result, asked)
        case _:
            return results.claim(result, asked)
    # Under hypotheses of the statement's own, it cannot be cited for the bound as it stands.
    narrowed = isinstance(result, Bound) and asked.draft.scope.assuming(result.domain).lacking(asked.given)
    wording.result = None if narrowed and narrowed != Domain() else result
    return wording


def _optimum(best: Optimum, asked: Request, choice: Tuned | None = None) -> Wording:
    default = "argmin" if choice or best.limit is None or best.form("minimum") else "rate"
    wanted = [*dict.fromkeys("argmin" if x in _TOGETHER else x for x in asked.forms or [choice or default])]
    draft, bound, domain = (
        asked.draft,
        bound_of(best),
        asked.hypotheses(best.objective.variables(), best.domain),
    )
    subject = say("{}", best.objective)
    if bound and label_of(draft, bound):
        subject = say("the bound of {}", cited_as(draft, bound))
    body, forms = asked.opening(domain, of=best), list[Form]()
    for n, name in enumerate(wanted):
        it = say("it") if n and wanted[n - 1] != "derivative" else subject
        said = _SAYINGS[name](best, it, asked) if name in _SAYINGS else _choice(best, it, asked, name)
        body += [asked.sentence(body, said.lead), *said.rest]
        forms += said.forms
    conditions = Domain(tuple(dict.fromkeys(r for form in forms for r in form.conditions)))
    if (needed := draft.scope.assuming(domain).lacking(conditions)) != Domain():
        body.append(say("This needs {}.", conjunction(needed)))
    least = best.form("minimum") if "argmin" in wanted else None
    claims = (Relation(best.objective, "<=" if best.maximize else ">=", least.formula),) if least else ()
    wording = Wording([*body, explained(draft, bound)], Setting(domain & conditions), claims, "proved")
    wording.proof = told(dict.fromkeys(step for form in forms for step in form.steps))
    wording.computed = ("asymptotics",) * ("rate" in wanted)
    return wording


class _Saying(NamedTuple):
    """One sentence, which starts in lower case, and the forms that it rests on."""

    lead: Words
    rest: list[Part]
    forms: list[Form]


def _extremes(best: Optimum) -> tuple[str, str]:
    return ("greatest", "maximum") if best.maximize else ("least", "minimum")


def _closed_form(best: Optimum, subject: Words, asked: Request) -> _Saying:
    found = [*(best.form("argmin", x) for x in best.variables), best.form("minimum")]
    forms, (least, minimum) = [_found(form, "closed form") for form in found], _extremes(best)
    (*places, value), clauses = shortened(
        [x.formula for x in forms], best.domain.names() | asked.draft.names()
    )
    defined = [clause for own in clauses for clause in own]
    where = say("where {}, ", series(defined)) if defined else Words()
    shown = [
        Display(equal(x, place), asked.draft.label()) for x, place in zip(best.variables, places, strict=True)
    ]
    lead = say(
        "as a function of {}, {} is {} at", series([say("{}", x) for x in best.variables]), subject, least
    )
    closing = where + say("and its {} is", minimum)
    if width(value) > SHORT or isinstance(value, Choice):
        return _Saying(lead, [*shown, closing, Display(value, asked.draft.label()), asked.gloss], forms)
    return _Saying(lead, [*shown, say("{} {}{}", closing, value, asked.gloss)], forms)


def _derivative(best: Optimum, subject: Words, asked: Request) -> _Saying:
    form = _found(best.form("derivative"), "derivative")
    lead = say("the derivative of {} in {} is", subject, best.variables[0])
    return _Saying(lead, [Display(form.formula, asked.draft.label())], [form])


def _rates(best: Optimum, subject: Words, asked: Request) -> _Saying:
    if best.limit is None or best.minimum_rate is None:
        raise Undecided("no rate of this optimum was found. Give `optimize` a limit, such as 'm -> oo'.")
    rates = best.argmin_rate if isinstance(best.over, tuple) else (best.argmin_rate,)
    *places, value = (_found(rate.form("leading"), "rate") for rate in (*rates, best.minimum_rate))
    (least, minimum), label = _extremes(best), asked.draft.label
    shown = [
        Display(Asymptotic(x, form.formula), label()) for x, form in zip(best.variables, places, strict=True)
    ]
    slope = [] if best.variables[1:] or best.form("argmin") else [*filter(None, [best.form("derivative")])]
    closing = Form(value.formula, (Step(say("Substituting gives the {}.", minimum)),))
    return _Saying(
        say("as {}, {} is {} at", approaching(*best.limit), subject, least),
        [*shown, say("and its {} is asymptotic to", minimum), Display(value.formula, label())],
        [*slope, *map(_unconcluded, places), closing],
    )


def _choice(best: Optimum, subject: Words, asked: Request, choice: object) -> _Saying:
    if not isinstance(choice, Tuned):
        choice = (
            best.balanced if choice == "balanced" else best.choose(read_formula(choice, asked.draft.macros))
        )
    if not isinstance(choice, Tuned):
        raise Undecided("no balanced choice was found. Give a formula of your own.")
    found = choice.found
    lead = say("at {}, {} equals", equal(best.variables[0], found.point), subject)
    rest: list[Part] = [Display(found.value, asked.draft.label()), *choice.losses()]
    return _Saying(lead, rest, [Form(found.point, found.steps, found.conditions)])


_TOGETHER = ("argmin", "minimum", "argmax", "maximum")  # one sentence states them all
_SAYINGS: dict[object, Callable[[Optimum, Words, Request], _Saying]] = {
    "argmin": _closed_form,
    "derivative": _derivative,
    "rate": _rates,
}


def _rate(rate: Rate, asked: Request) -> Wording:
    question = rate.question
    forms = {
        name: _found(rate.form(str(name)), f"{name} form ({text(rate.reason)})")
        for name in asked.forms or ["leading"]
    }
    conditions = [r for form in forms.values() for r in form.conditions]
    domain = asked.hypotheses(question.asked.variables(), question.domain.where(*conditions))
    body = asked.opening(domain.without(question.limit[0]).without(question.unknown or question.limit[0]))
    subject = say("{}", question.subject)
    if question.equation is not None:
        where = say("the largest solution {} of {}", question.unknown or "", question.equation)
        subject = where if question.subject == question.unknown else say("{}, at {},", subject, where)
    verbs = {
        "leading": "is asymptotic to",
        "order": "is of the order of",
        "expansion": "has an expansion that begins",
    }
    for n, (name, form) in enumerate(forms.items()):
        opening = say("it") if n else say("as {}, {}", approaching(*question.limit), subject)
        lead = say("{} {}", opening, verbs[str(name)])
        shown: Formula | Asymptotic = form.formula
        if name == "leading" and not n:
            shown = Asymptotic(question.subject, form.formula)
            lead = (
                say("{} satisfies", opening)
                if question.unknown
                else say("as {},", approaching(*question.limit))
            )
        body += [asked.sentence(body, lead), Display(shown, asked.draft.label())]
    proof = told(dict.fromkeys(step for form in forms.values() for step in _unconcluded(form).steps))
    return Wording([*body, asked.gloss], Setting(domain), (), "proved", proof, computed=("asymptotics",))


def _comparison(comparison: Comparison, asked: Request) -> Wording:
    """Only the cases that were settled are stated."""
    asked.refuse_forms("a comparison")
    first, second, label = comparison.first, comparison.second, asked.draft.label
    claims = {"first": first <= second, "second": first >= second, "equal": equal(first, second)}
    domain = asked.hypotheses((first + second).variables(), comparison.domain)
    body, side = asked.opening(domain), comparison.smaller
    if side:
        body += [say("Then"), Display(claims[side], label()), asked.gloss]
        return Wording(body, Setting(domain), (claims[side],))
    regions = [
        say("the {} is no larger if {}", stretch.smaller, where)
        if stretch.smaller != "equal"
        else say("they are equal if {}", where)
        for case, found in comparison.outcomes
        for stretch in (found if isinstance(found, list) else ())
        for where in [conjunction(Domain((*case, *stretch.limits)))]
    ]
    if comparison.limit and comparison.eventually in ("first", "second"):
        regions.append(
            say(
                "the {} is eventually the smaller as {}",
                comparison.eventually,
                approaching(*comparison.limit),
            )
        )
    if not regions:
        raise Undecided("nothing was established of this comparison. Print it to see why, or tabulate it.")
    body += [say("Of {} and {}, {}.", first, second, say("; ").join(regions))]
    return Wording(body, Setting(domain), (), "proved", computed=("regions",))


def _unconcluded(form: Form) -> Form:
    """The argument for a rate ends by stating it, which is needless after a longer argument."""
    return replace(form, steps=form.steps[:-1]) if len(form.steps) > 2 else form


def _found(form: Form | None, what: str) -> Form:
    if form is None:
        raise Undecided(f"no {what} was found. Print the result to see why, and choose another form.")
    return form
