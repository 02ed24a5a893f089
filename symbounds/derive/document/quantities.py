"""What can be tabulated or drawn, as named functions of a point.

A formula or a bound is one such quantity. An inversion gives its threshold and its sufficient forms,
and an optimum its place and its value.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from typing import Any

from symbounds.core.domain import Domain
from symbounds.core.errors import BadInput
from symbounds.core.formula import Formula, Name, Relation, call, wholeness
from symbounds.core.steps import Words, say
from symbounds.derive.bound import Bound
from symbounds.derive.compare import Comparison
from symbounds.derive.composition.putting import Values, put_in_domain
from symbounds.derive.document.blocks import Mention
from symbounds.derive.document.citing import label_of, stated_bound
from symbounds.derive.document.draft import Draft
from symbounds.derive.document.request import found
from symbounds.derive.document.scope import Scope
from symbounds.derive.document.thresholds import ASYMPTOTICS, SIZES, form_of, past_form
from symbounds.derive.invert import Inversion
from symbounds.derive.optimize import Optimum
from symbounds.derive.rate import Rate
from symbounds.derive.tune import TunedInversion
from symbounds.notation.latex import width
from symbounds.notation.read import read_formula
from symbounds.notation.text import text
from symbounds.numeric import certified

_LONGEST_HEAD = 11  # em
_LONGEST_WHOLE = 24  # digits of a whole number that is given in full
_GUARD_DIGITS = 2


@dataclass(frozen=True)
class Quantity:
    name: Words  # in a legend, or over a column
    subject: Words  # in a caption
    measures: Words  # on an axis
    names: set[Name]
    domain: Domain
    value: Callable[[Values, int], Formula]  # to so many digits
    formula: Formula | None = None  # if it is one

    def at(self, point: Values, digits: int) -> str:
        """Decimal digits; all of them, for a whole number of moderate size."""
        for relation in (*self.domain.relations, *map(wholeness, self.domain.integers)):
            names = relation.names()
            if names <= point.keys() and _fails(relation, frozenset((x, point[x]) for x in names)):
                broken = text(relation) if relation in self.domain.relations else "that it is whole"
                values = certified.described(point, names)
                raise BadInput(f"{values} breaks the hypothesis {broken}. Choose other values.")
        value = self.value({name: point[name] for name in self.names}, digits)
        shown = certified.approximate(value, point, digits)
        exponent = shown.partition("e")[2]
        if exponent and 0 < float(exponent) < _LONGEST_WHOLE and (exact := certified.exact(value, point)):
            return str(exact) if exact.denominator == 1 else shown
        return shown

    def within(self, scope: Scope) -> Quantity:
        """Under the hypotheses of a document, and with its definitions put for their names."""
        domain, arguments = self.domain & scope.domain, {name: scope.expanded(name) for name in self.names}
        return replace(
            self,
            names=set().union(*(x.names() for x in arguments.values())),
            domain=put_in_domain(domain, {name: scope.expanded(name) for name in domain.names()}),
            value=lambda point, digits: self.value(
                {n: x.substitute(point) for n, x in arguments.items()}, digits
            ),
        )


@lru_cache(maxsize=1 << 10)  # on a grid, most hypotheses meet the same values again and again
def _fails(relation: Relation, point: frozenset[tuple[Name, Formula]]) -> bool:
    return certified.holds(relation, dict(point)) is False


def quantities(draft: Draft, thing: object, forms: Any, drawn: bool = False) -> list[Quantity]:
    """Of one thing, a list, or a dict by name. Those that are `drawn` share an axis and a legend."""
    forms = [forms] if isinstance(forms, str) else forms
    if not isinstance(thing, Mapping | list | tuple):
        return [quantity.within(draft.scope) for quantity in _of(draft, thing, forms, drawn)]
    if not thing:
        raise BadInput("there is nothing to show. Give a formula, a bound or a result.")
    gathered = []
    for name, item in thing.items() if isinstance(thing, Mapping) else ((None, x) for x in thing):
        own = quantities(
            draft, item, ["at"] if forms is None and isinstance(item, Inversion) else forms, drawn
        )
        words = Words() if name is None else draft.prose(name)
        gathered += _called(words, own, item) if words else own
    names = [quantity.name for quantity in gathered]
    return [
        replace(q, name=say("{} ({})", q.name, str(names[: n + 1].count(q.name))))
        if names.count(q.name) > 1
        else q
        for n, q in enumerate(gathered)
    ]


def _called(name: Words, own: list[Quantity], item: object) -> list[Quantity]:
    """Under the author's name for them. That tells things apart, so the caption says only their kind."""

    def subject(q: Quantity) -> Words:
        if isinstance(item, Inversion):
            return say("the {} under each bound", _extreme(item))
        if isinstance(item, Optimum):
            return say("the {} under each bound", q.name)
        return q.subject if isinstance(item, Bound) and Mention in map(type, q.subject.pieces) else name

    return [
        replace(q, name=say("{}, {}", name, q.name) if len(own) > 1 else name, subject=subject(q))
        for q in own
    ]


def _of(draft: Draft, thing: object, forms: Sequence[object] | None, drawn: bool) -> Iterator[Quantity]:
    match thing:
        case Inversion():
            yield from _of_inversion(draft, thing, forms, drawn)
        case Optimum():
            yield from _of_optimum(draft, thing, forms or (["argmin"] if drawn else ["argmin", "minimum"]))
        case Rate():
            leading = found(thing.form("leading"), "leading term")
            yield _of_formula(draft, leading.formula, thing.question.domain.where(*leading.conditions))
        case Comparison():
            yield from (_of_formula(draft, side, thing.domain) for side in (thing.first, thing.second))
        case Bound():
            yield _of_bound(draft, thing, drawn)
        case _:
            yield _of_formula(draft, read_formula(thing, draft.macros), Domain())


def _of_formula(draft: Draft, written: Formula, domain: Domain) -> Quantity:
    formula, words = draft.scope.expanded(written), say("{}", written)
    measures = words if width(written, inline=True) < _LONGEST_HEAD else say("value")
    return Quantity(words, words, measures, formula.names(), domain, lambda *_: formula, formula)


def _of_bound(draft: Draft, bound: Bound, drawn: bool) -> Quantity:
    """It is named by its lemma, a short formula or its source. A legend cannot refer to the page."""
    plain = _of_formula(draft, bound.expression, bound.domain)
    if bound.kind == "sample size" and not drawn:  # a table rounds it up
        plain = replace(plain, value=_of_formula(draft, call("ceiling", bound.expression), Domain()).value)
    label, is_short = label_of(draft, bound), width(bound.expression) < _LONGEST_HEAD
    name = plain.name if is_short else say("bound")
    citation = Mention(label) if label else "" if is_short else bound.source
    if citation and (shown := bound.source if drawn else citation):
        name = say("{}", shown)
    subject = say("the bound of {}", citation) if citation else plain.subject
    return replace(plain, name=name, subject=subject, measures=say("bound"))


# Inversions


def _of_inversion(
    draft: Draft, size: Inversion, forms: Sequence[object] | None, drawn: bool
) -> Iterator[Quantity]:
    """By default the threshold, with the forms that the document states, or else those that were found."""
    threshold = _threshold(draft, size)
    labels = {name: label for name, label in draft.sizes.get(size, {}).items() if name != "exact"}
    for name in forms or ["at", *(labels or filter(size.form, ("explicit", "simple")))]:
        if name == "at":
            yield threshold
        elif isinstance(size, TunedInversion) and name in ("parameter", "loss"):
            yield _of_tuning(size, str(name), threshold)
        else:
            form = form_of(size, name, draft)
            is_whole = size.unknown in size.domain.integers and name not in ASYMPTOTICS
            value = _first_whole(past_form(size, name, form)) if is_whole else form.formula
            plain = _of_formula(draft, value, threshold.domain.where(*form.conditions))
            head, subject = _titles(name, say("{}", form.formula), labels.get(name), drawn)
            yield replace(plain, name=head, subject=subject, measures=threshold.measures)


def _first_whole(relation: Relation) -> Formula:
    """The whole number nearest to the right side that satisfies the relation."""
    floor, ceiling = call("floor", relation.right), call("ceiling", relation.right)
    return {">=": ceiling, ">": floor + 1, "<=": floor, "<": ceiling - 1}[relation.op]


def _extreme(size: Inversion) -> Words:
    return say("least {}" if size.direction == ">=" else "greatest {}", size.unknown)


def _threshold(draft: Draft, size: Inversion) -> Quantity:
    if bound := stated_bound(draft, size):
        subject = say("the {} at which {} is at most {}", _extreme(size), bound, size.relation.right)
    else:
        subject = say("the {} for which {}", _extreme(size), size.relation)
    if isinstance(size, TunedInversion):
        choice = size.chosen.equation if size.is_own and size.chosen else say("the best {}", size.parameter)
        subject += say(", at {}", choice)

    def value(point: Values, digits: int) -> Formula:
        return read_formula(size.at(point, digits + _GUARD_DIGITS))

    x = size.unknown
    return Quantity(
        _extreme(size), subject, say("{}", x), set(size.parameters), size.domain.without(x), value
    )


def _titles(form: object, formula: Words, label: str | None, drawn: bool) -> tuple[Words, Words]:
    """What a form is called over its column or in the legend, and in the caption."""
    is_own = form not in SIZES + ASYMPTOTICS
    if label and drawn:  # a legend cannot refer to the page
        head = say("stated" if is_own else str(form))
        return head, say("the {} value {}", head, Mention(label))
    if label:
        return say("from {}", Mention(label)), say("the sufficient values")
    if is_own:
        return formula, formula
    return say(str(form)), say(f"its {form}" if form in ASYMPTOTICS else "the sufficient values")


def _of_tuning(size: TunedInversion, name: str, threshold: Quantity) -> Quantity:
    """The best value of the "parameter", or the "loss" of its choice."""
    best = say("best {}", size.parameter)

    def value(point: Values, digits: int) -> Formula:
        if name == "loss":  # it adds the guard digits itself, so that all columns share one search
            return read_formula(size.loss(point, digits))
        return read_formula(size.parameter_at(point, digits + _GUARD_DIGITS))

    head = say("loss") if name == "loss" else best
    subject = (
        say("the factor lost against the {}", best) if name == "loss" else say("that {}", size.parameter)
    )
    return Quantity(head, subject, head, threshold.names, threshold.domain, value)


# Optima


def _of_optimum(draft: Draft, best: Optimum, forms: Sequence[object]) -> Iterator[Quantity]:
    variables, minimum = best.variables, say("maximum" if best.maximize else "minimum")
    limits = (r for r in best.domain.relations if r.names() & {*variables})
    parameters = best.objective.names().union(*(r.names() for r in limits)) - {*variables}
    objective = stated_bound(draft, best) or say("{}", best.objective)

    @cache  # one search serves every column
    def solved(point: frozenset[tuple[Name, Formula]], digits: int) -> list[Formula]:
        places, value = best.at(dict(point), digits + _GUARD_DIGITS)
        return [read_formula(x) for x in (*(places if isinstance(places, tuple) else (places,)), value)]

    def entry(n: int, name: Words, subject: Words, measures: Words) -> Quantity:
        def value(point: Values, digits: int) -> Formula:
            return solved(frozenset(point.items()), digits)[n]

        return Quantity(name, subject, measures, parameters, best.domain, value)

    for form in forms:
        if form in ("argmin", "argmax"):
            for n, x in enumerate(variables):
                yield entry(n, say("best {}", x), say("the best {} for {}", x, objective), say("{}", x))
        elif form in ("minimum", "maximum"):
            subject = say("the {} of {}", minimum, objective) if len(forms) == 1 else say("the {}", minimum)
            yield entry(-1, minimum, subject, minimum)
        else:
            yield replace(_of_choice(draft, best, form), measures=say("{}", variables[0]))


def _of_choice(draft: Draft, best: Optimum, form: object) -> Quantity:
    """A formula for the first variable: its "rate", the "balanced" choice, or the author's own."""
    if form == "rate":
        rate = best.argmin_rate[0] if isinstance(best.argmin_rate, tuple) else best.argmin_rate
        plain = _of_formula(draft, found(rate and rate.form("leading"), "rate").formula, best.domain)
        return replace(plain, name=say("leading term"), subject=say("its leading term"))
    if form == "balanced":
        plain = _of_formula(draft, found(best.form("balanced"), "balanced choice").formula, best.domain)
        return replace(plain, name=say("balanced"), subject=say("the balanced choice"))
    return _of_formula(draft, read_formula(form, draft.macros), best.domain)
