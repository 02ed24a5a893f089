"""An inversion in words: what was read, the threshold, then each form with its slack."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, NamedTuple

from symbounds.algebra.abbreviate import abbreviate
from symbounds.core.domain import Domain
from symbounds.core.formula import Formula, Order, call, equal, formula
from symbounds.core.steps import Form, Row, Words, at_values, say
from symbounds.derive.extrema import ROUNDING
from symbounds.derive.inversion.inequality import Inequality, Point
from symbounds.derive.inversion.lemmas import beyond
from symbounds.notation.text import text
from symbounds.numeric import certified

if TYPE_CHECKING:
    from symbounds.derive.rate import Rate
    from symbounds.numeric.threshold import Threshold

# The forms, each with what is said of it when it was not found.
MISSING = {
    "exact": "no closed form was established",
    "explicit": "no elementary size was proved sufficient",
    "simple": "no elementary size was proved sufficient",
    "order": "no uniform order was proved",
}
LATE = say("time ran out; raise `timeout` to try longer")
_SIZES = ("simple", "explicit", "exact")
BLANK = Row("", Words())
_LONGEST_WHOLE = 10**30  # a whole number past this is shown by its leading digits


class At(NamedTuple):
    """The values of the parameters, the threshold there, and the digits to show."""

    point: Point
    threshold: Threshold
    digits: int


def form_rows(
    inequality: Inequality, answers: Mapping[str, Form | Words], rate: Rate | Words, at: At | None
) -> list[Row]:
    """Each form and the rate is given, or else the reason why it is missing."""
    rows = _size_rows(inequality, answers, at)
    if inequality.parameters:
        rows += [_rate_row(inequality, rate), _order_row(inequality, answers["order"])]
    return rows


def threshold_row(inequality: Inequality, at: At) -> Row:
    x, found = inequality.x, at.threshold
    words = say("{}", shown(inequality, found.point, at)) + at_values(at.point)
    details = [say("It holds on the whole range of {}.", x)] if found.failing is None else []
    if found.failing and inequality.whole:
        details.append(_crossing(inequality, at, found.failing))
    if found.earlier:
        again = shown(inequality, found.earlier, at)
        details.append(say("(It holds at {} = {} too, but not all the way from there.)", x, again))
    return Row(f"{'least' if inequality.sense > 0 else 'greatest'} {text(x)}", words, tuple(details))


def _crossing(inequality: Inequality, at: At, failing: Formula) -> Words:
    relation, x = inequality.relation, inequality.x
    moving = [("left", relation.left), ("right", relation.right)]
    name, side = max(moving, key=lambda pair: (x in pair[1].variables(), pair[1] != x))
    last, first = (
        say("{} at {}", certified.approximate(side, {**at.point, x: p}), shown(inequality, p, at))
        for p in (failing, at.threshold.point)
    )
    onward = "from there on" if inequality.sense > 0 else "up to there"
    return say("The {} side is {} and {}; the inequality holds {}.", name, last, first, onward)


def shown(inequality: Inequality, value: Formula, at: At) -> str:
    if inequality.whole and abs(whole := certified.ceiling(value)) < _LONGEST_WHOLE:
        return str(whole)
    return certified.approximate(value, digits=at.digits)


def _size_rows(inequality: Inequality, answers: Mapping[str, Form | Words], at: At | None) -> list[Row]:
    forms = {name: form for name in _SIZES if isinstance(form := answers[name], Form)}
    distinct = list(dict.fromkeys(form.formula for form in forms.values()))
    short, definitions = abbreviate(distinct, inequality.domain.names() | inequality.relation.variables())
    written = dict(zip(distinct, short, strict=True))
    found = [
        _size_row(inequality, name, form, written[form.formula], at)
        if isinstance(form := answers[name], Form)
        else _unknown(name, form)
        for name in _SIZES
    ]
    lines = [say("{} {}", "  and" if k else "where", equal(*pair)) for k, pair in enumerate(definitions)]
    return found + [Row("", line) for line in lines]


def _size_row(inequality: Inequality, name: str, form: Form, written: Formula, at: At | None) -> Row:
    size = beyond(inequality.x, written, inequality.sense, strict=name == "exact" and inequality.strict)
    needs = say(",  provided {}", Domain(form.conditions)) if form.conditions else Words()
    notes = _slack(inequality, name, form, at) if at else []
    if name != "exact":
        notes.append("proved sufficient")
    return Row(name, say("{}{}", size, needs), (say("{}", ",  ".join(notes)),) if notes else ())


def _unknown(label: str, reason: Words) -> Row:
    return Row(label, say("unknown: {}", reason))


def _slack(inequality: Inequality, name: str, form: Form, at: At) -> list[str]:
    if not all(certified.holds(condition, at.point) for condition in form.conditions):
        return ["not so at these values"]
    value = form.formula.substitute(at.point)
    if name == "exact":
        return [certified.approximate(value, digits=at.digits + 2 * inequality.whole)]
    if inequality.whole:
        value = formula(certified.ceiling(call(ROUNDING[inequality.sense], value)))
    if not certified.sign(at.threshold.point):
        return [shown(inequality, value, at)]
    percent = 100 * (float(certified.approximate(value / at.threshold.point, digits=12)) - 1)
    return [shown(inequality, value, at), f"{percent:+.1f}%" if abs(percent) >= 0.05 else "within 0.05%"]


def _rate_row(inequality: Inequality, rate: Rate | Words) -> Row:
    if isinstance(rate, Words):
        return _unknown("rate", rate)
    if (leading := rate.formula("leading")) is None:
        return _unknown("rate", rate.reason)
    return Row("rate", say("{} ~ {}  as {}", inequality.x, leading, rate.limit))


def _order_row(inequality: Inequality, order: Form | Words) -> Row:
    if isinstance(order, Words):
        return _unknown("order", order)
    names = say(", ").join([say("{}", name) for name in inequality.parameters])
    claim = Order(inequality.x, "O" if inequality.sense > 0 else "Omega", order.formula)
    return Row("order", say("{},  uniformly in {}", claim, names))
