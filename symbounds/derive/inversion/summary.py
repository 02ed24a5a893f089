"""An inversion in words: what was read, the threshold, then each form with its slack."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, NamedTuple

from symbounds.algebra.abbreviate import abbreviate
from symbounds.core.domain import Domain
from symbounds.core.formula import Formula, Order, Relation, call, equal, formula
from symbounds.core.steps import Form, Row, Words, say
from symbounds.derive.inversion.problem import Point, Problem
from symbounds.notation.text import text
from symbounds.numeric import certified
from symbounds.numeric.threshold import Threshold

if TYPE_CHECKING:
    from symbounds.derive.rate import Rate

MISSING = {
    "exact": "no closed form was established",
    "explicit": "no elementary size was proved sufficient",
    "simple": "no elementary size was proved sufficient",
    "order": "no uniform order was proved",
}
_SIZES = ("simple", "explicit", "exact")
BLANK = Row("", Words())
_LONGEST_WHOLE = 10**30  # a whole number past this is shown by its leading digits


class At(NamedTuple):
    point: Point
    threshold: Threshold
    digits: int


def form_rows(
    problem: Problem, answers: Mapping[str, Form | Words], rate: Rate | None, at: At | None
) -> list[Row]:
    """`answers` has each form, or the reason why it is missing."""
    return [*_size_rows(problem, answers, at), *_growth_rows(problem, answers["order"], rate)]


def threshold_row(problem: Problem, at: At) -> Row:
    x, found = problem.unknown, at.threshold
    where = say(", ").join([say("{}", equal(name, value)) for name, value in at.point.items()])
    words = say("{}", shown(problem, found.point, at)) + (say("  at {}", where) if where else Words())
    details = [say("It holds on the whole range of {}.", x)] if found.failing is None else []
    if found.failing and problem.whole:
        details.append(_crossing(problem, at, found.failing))
    if found.earlier:
        again = shown(problem, found.earlier, at)
        details.append(say("(It holds at {} = {} too, but not all the way from there.)", x, again))
    return Row(f"{'least' if problem.sense > 0 else 'greatest'} {text(x)}", words, tuple(details))


def _crossing(problem: Problem, at: At, failing: Formula) -> Words:
    relation, x = problem.relation, problem.unknown
    moving = [("left", relation.left), ("right", relation.right)]
    name, side = max(moving, key=lambda pair: (x in pair[1].variables(), pair[1] != x))
    last, first = (
        say("{} at {}", certified.approximate(side, {**at.point, x: p}), shown(problem, p, at))
        for p in (failing, at.threshold.point)
    )
    onward = "from there on" if problem.sense > 0 else "up to there"
    return say("The {} side is {} and {}; the inequality holds {}.", name, last, first, onward)


def shown(problem: Problem, value: Formula, at: At) -> str:
    if problem.whole and abs(whole := certified.ceiling(value)) < _LONGEST_WHOLE:
        return str(whole)
    return certified.approximate(value, digits=at.digits)


def _size_rows(problem: Problem, answers: Mapping[str, Form | Words], at: At | None) -> list[Row]:
    forms = {name: form for name in _SIZES if isinstance(form := answers[name], Form)}
    distinct = list(dict.fromkeys(form.formula for form in forms.values()))
    short, definitions = abbreviate(distinct, problem.domain.names() | problem.relation.variables())
    written, found = dict(zip(distinct, short, strict=True)), []
    for name in _SIZES:
        if isinstance(form := answers[name], Words):
            found.append(Row(name, say("unknown: {}", form)))
            continue
        size = problem.beyond(written[form.formula])
        if name == "exact" and problem.relation.op in "<>":
            size = Relation(size.left, ">" if problem.sense > 0 else "<", size.right)
        needs = say(",  provided {}", Domain(form.conditions)) if form.conditions else Words()
        notes = [*(_slack(problem, name, form, at) if at else []), *["proved sufficient"] * (name != "exact")]
        found.append(Row(name, say("{}{}", size, needs), (say("{}", ",  ".join(notes)),) * bool(notes)))
    lines = [say("{} {}", "  and" if k else "where", equal(*pair)) for k, pair in enumerate(definitions)]
    return found + [Row("", line) for line in lines]


def _slack(problem: Problem, name: str, form: Form, at: At) -> list[str]:
    if not all(certified.holds(condition, at.point) for condition in form.conditions):
        return ["not so at these values"]
    value = form.formula.substitute(at.point)
    if name == "exact":
        return [certified.approximate(value, digits=at.digits + 2 * problem.whole)]
    if problem.whole:
        value = formula(certified.ceiling(call("ceiling" if problem.sense > 0 else "floor", value)))
    if not certified.sign(at.threshold.point):
        return [shown(problem, value, at)]
    percent = 100 * (float(certified.approximate(value / at.threshold.point, digits=12)) - 1)
    return [shown(problem, value, at), f"{percent:+.1f}%" if abs(percent) >= 0.05 else "within 0.05%"]


def _growth_rows(problem: Problem, order: Form | Words, rate: Rate | None) -> list[Row]:
    x, found = problem.unknown, []
    if rate and (leading := rate.formula("leading")):
        found.append(Row("rate", say("{} ~ {}  as {}", x, leading, rate.limit)))
    elif problem.parameters:
        found.append(
            Row("rate", say("unknown: {}", rate.reason if rate else "no leading term was established"))
        )
    if isinstance(order, Form) and problem.parameters:
        names = say(", ").join([say("{}", name) for name in problem.parameters])
        claim = Order(x, "O" if problem.sense > 0 else "Omega", order.formula)
        found.append(Row("order", say("{},  uniformly in {}", claim, names)))
    elif isinstance(order, Words) and problem.parameters:
        found.append(Row("order", say("unknown: {}", order)))
    return found
