"""What can be tabulated or drawn, as named functions of a point."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

from symbounds.core.domain import Domain
from symbounds.core.errors import BadInput, Undecided
from symbounds.core.formula import Formula, Name, call, equal
from symbounds.core.steps import Form, Words, say
from symbounds.derive.bound import Bound
from symbounds.derive.compare import Comparison
from symbounds.derive.document.blocks import Mention
from symbounds.derive.document.bounds import bound_of, cited_as, label_of
from symbounds.derive.document.draft import Draft
from symbounds.derive.document.thresholds import ASYMPTOTICS, SIZES, form_of
from symbounds.derive.invert import Inversion
from symbounds.derive.optimize import Optimum
from symbounds.derive.rate import Rate
from symbounds.derive.tune import TunedInversion
from symbounds.notation.latex import width
from symbounds.notation.read import read_formula
from symbounds.notation.text import text
from symbounds.numeric import certified

Point = Mapping[Name, Formula]
_LONGEST_HEAD = 11  # em


@dataclass(frozen=True)
class Quantity:
    name: Words  # in a legend, or over a column
    subject: Words  # in a caption
    measures: Words  # on an axis
    names: set[Name]
    domain: Domain
    value: Callable[[Point, int], Formula]  # to so many digits

    def at(self, point: Point, digits: int) -> str:
        """Decimal digits; all of them, for a whole number of moderate size."""
        for relation in (*self.domain.relations, *(equal(call("floor", x), x) for x in self.domain.integers)):
            if relation.names() <= point.keys() and certified.holds(relation, point) is False:
                values = ", ".join(text(equal(x, point[x])) for x in sorted(relation.names(), key=text))
                broken = text(relation) if relation in self.domain.relations else "that it is whole"
                raise BadInput(f"{values} breaks the hypothesis {broken}. Choose other values.")
        value = self.value({name: point[name] for name in self.names}, digits)
        shown = certified.approximate(value, point, digits)
        if 0 < int(shown.partition("e")[2][:9] or 0) < 24 and (exact := certified.exact(value, point)):
            return str(exact) if exact.denominator == 1 else shown
        return shown


def quantities(draft: Draft, thing: object, forms: Any, alike: bool = False) -> list[Quantity]:
    """Of one thing, a list, or a dict by name. `alike` asks for quantities that can share an axis."""
    forms = [forms] if isinstance(forms, str) else forms
    if not isinstance(thing, Mapping | list | tuple):
        return [replace(q, domain=q.domain & draft.scope.domain) for q in _of(draft, thing, forms, alike)]
    if not thing:
        raise BadInput("there is nothing to show. Give a formula, a bound or a result.")
    found = []
    for name, item in thing.items() if isinstance(thing, Mapping) else ((None, x) for x in thing):
        own = quantities(
            draft, item, ["at"] if forms is None and isinstance(item, Inversion) else forms, alike
        )
        words = Words() if name is None else draft.prose(name)
        found += [
            replace(
                q,
                name=say("{}, {}", words, q.name) if own[1:] else words,
                subject=_named_subject(q, item, words),
            )
            if words
            else q
            for q in own
        ]
    names = [q.name for q in found]
    return [
        replace(q, name=_told_apart(q.name, names[: n + 1])) if names.count(q.name) > 1 else q
        for n, q in enumerate(found)
    ]


def _named_subject(q: Quantity, item: object, name: Words) -> Words:
    """Where the legend or the heads tell the things apart, the caption says only what kind they are."""
    if isinstance(item, Inversion):
        return say(
            "the {} {} under each bound", "least" if item.direction == ">=" else "greatest", item.unknown
        )
    if isinstance(item, Optimum):
        return say("the {} under each bound", q.name)
    return q.subject if isinstance(item, Bound) and Mention in map(type, q.subject.pieces) else name


def _told_apart(name: Words, so_far: list[Words]) -> Words:
    return say("{} ({})", name, str(so_far.count(name)))


def _of(draft: Draft, thing: object, forms: Sequence[object] | None, alike: bool) -> Iterator[Quantity]:
    match thing:
        case Inversion():
            yield from _of_inversion(draft, thing, forms, alike)
        case Optimum():
            yield from _of_optimum(draft, thing, forms or ["argmin", "minimum"][: 1 if alike else 2])
        case Rate():
            yield _of_formula(draft, _formula(thing.form("leading"), "leading"), thing.question.domain)
        case Comparison():
            yield from (_of_formula(draft, side, thing.domain) for side in (thing.first, thing.second))
        case Bound():
            plain = _of_formula(draft, thing.expression, thing.domain)
            if thing.kind == "sample size" and not alike:  # a table rounds it up
                plain = replace(
                    plain, value=_of_formula(draft, call("ceiling", thing.expression), Domain()).value
                )
            short = width(thing.expression) < _LONGEST_HEAD
            known = label_of(draft, thing) or (thing.source and not short)
            name = cited_as(draft, thing) if known else plain.name if short else say("bound")
            subject = say("the bound of {}", name) if known else plain.subject
            if alike and label_of(draft, thing):  # a legend cannot refer to the page
                name = say("{}", thing.source) if thing.source else plain.name if short else say("bound")
            yield replace(plain, name=name, subject=subject, measures=say("bound"))
        case _:
            yield _of_formula(draft, read_formula(thing, draft.macros), Domain())


def _of_formula(draft: Draft, written: Formula, domain: Domain) -> Quantity:
    formula, words = draft.scope.expanded(written), say("{}", written)
    measures = words if width(written, inline=True) < _LONGEST_HEAD else say("value")
    return Quantity(words, words, measures, formula.names(), domain, lambda *_: formula)


def _of_inversion(
    draft: Draft, size: Inversion, forms: Sequence[object] | None, drawn: bool
) -> Iterator[Quantity]:
    """ "at" is the threshold itself. A whole unknown rounds each form to the safe side."""
    x, rising, bound = size.unknown, size.direction == ">=", bound_of(size)
    extreme = say("least {}" if rising else "greatest {}", x)
    subject = say("the {} for which {}", extreme, size.relation)
    if bound and label_of(draft, bound):
        subject = say(
            "the {} at which the bound of {} is at most {}",
            extreme,
            cited_as(draft, bound),
            size.relation.right,
        )
    if isinstance(size, TunedInversion):
        at = size.chosen.equation if size.is_own and size.chosen else say("the best {}", size.parameter)
        subject += say(", at {}", at)
    threshold = Quantity(
        extreme, subject, say("{}", x), set(size.parameters), size.domain.without(x),
        lambda point, digits: read_formula(size.at(point, digits + 2)),
    )  # fmt: skip
    shown = {name: label for name, label in draft.sizes.get(size, {}).items() if name != "exact"}
    for name in forms or ["at", *(shown or (name for name in ("explicit", "simple") if size.form(name)))]:
        if name == "at":
            yield threshold
            continue
        if isinstance(size, TunedInversion) and name in ("parameter", "loss"):
            yield _of_tuning(size, str(name), threshold)
            continue
        form, named = form_of(size, name, draft), name in SIZES + ASYMPTOTICS
        rounded = x in size.domain.integers and name not in ASYMPTOTICS
        formula = call("ceiling" if rising else "floor", form.formula) if rounded else form.formula
        head = say("{}", str(name) if named else form.formula)
        told = say("its {}", head) if name in ASYMPTOTICS else say("the sufficient values") if named else head
        if name in shown and drawn:  # a legend cannot refer to the page
            head = head if named else say("stated")
            told = say("the {} value {}", head, Mention(shown[name]))
        elif name in shown:
            head, told = say("from {}", Mention(shown[name])), say("the sufficient values")
        plain = _of_formula(draft, formula, threshold.domain.where(*form.conditions))
        yield replace(plain, name=head, subject=told, measures=threshold.measures)


def _of_tuning(size: TunedInversion, name: str, threshold: Quantity) -> Quantity:
    """The best value of the parameter, or the factor that its choice loses."""
    best = say("best {}", size.parameter)
    value, spare, head, subject = {  # `loss` adds its own spare digits, so all columns share one search
        "parameter": (size.parameter_at, 2, best, say("that {}", size.parameter)),
        "loss": (size.loss, 0, say("loss"), say("the factor lost against the {}", best)),
    }[name]
    return Quantity(
        head, subject, head, threshold.names, threshold.domain,
        lambda point, digits: read_formula(value(point, digits + spare)),
    )  # fmt: skip


def _of_optimum(draft: Draft, best: Optimum, forms: Sequence[object]) -> Iterator[Quantity]:
    names, minimum = best.variables, "maximum" if best.maximize else "minimum"
    limits = (r for r in best.domain.relations if r.names() & {*names})
    parameters = best.objective.names().union(*(r.names() for r in limits)) - {*names}
    bound = bound_of(best)
    of = (
        say("the bound of {}", cited_as(draft, bound))
        if bound and label_of(draft, bound)
        else say("{}", best.objective)
    )

    @cache
    def solved(point: tuple[tuple[Name, Formula], ...], digits: int) -> tuple[Any, ...]:
        places, value = best.at(dict(point), digits + 2)
        return *(places if isinstance(places, tuple) else (places,)), value

    def numeric(n: int, name: Words, subject: Words, measures: Words) -> Quantity:
        return Quantity(
            name,
            subject,
            measures,
            parameters,
            best.domain,
            lambda point, digits: read_formula(solved(tuple(point.items()), digits)[n]),
        )

    for form in forms:
        if form in ("argmin", "argmax"):
            for n, x in enumerate(names):
                yield numeric(n, say("best {}", x), say("the best {} for {}", x, of), say("{}", x))
        elif form in ("minimum", "maximum"):
            yield numeric(
                -1,
                say(minimum),
                say("the {} of {}", minimum, of) if len(forms) == 1 else say("the {}", minimum),
                say(minimum),
            )
        else:
            rate = (
                best.argmin_rate[0]
                if isinstance(best.argmin_rate, tuple)
                else best.argmin_rate
                if form == "rate"
                else None
            )
            found = (
                (rate and rate.form("leading"))
                if form == "rate"
                else best.form("balanced")
                if form == "balanced"
                else Form(read_formula(form, draft.macros))
            )
            plain = _of_formula(draft, _formula(found, form), best.domain)
            heads = {
                "rate": ("leading term", "its leading term"),
                "balanced": ("balanced", "the balanced choice"),
            }
            name, subject = map(say, heads[form]) if form in heads else (plain.name, plain.subject)
            yield replace(plain, name=name, subject=subject, measures=say("{}", names[0]))


def _formula(form: Form | None, name: object) -> Formula:
    if form is None:
        raise Undecided(f"no {name} form was found. Leave it out of `forms`.")
    return form.formula
