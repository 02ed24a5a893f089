"""The verbs that draw and tabulate: formulas as they are, or their thresholds, or their optima."""

from argparse import Namespace
from typing import Any

import symbounds as sb
from symbounds.cli.answer import DIGITS, Answer, Rows, where
from symbounds.cli.inputs import Inputs
from symbounds.core.errors import BadInput
from symbounds.core.formula import Formula
from symbounds.core.steps import Row, Words, say
from symbounds.notation.read import is_bound


def plot(options: Namespace) -> Answer:
    given = Inputs(options)
    (against, between), things = given.span(options.against), _exhibited(options, given)
    drawing = sb.plot(
        _one_or_all(things),
        against,
        between,
        given.values,
        scale=options.scale,
        to=options.output,
        **_exhibiting(options, given),
    )
    return Answer(Rows(_read(drawing.figure.caption, things), Row("wrote", say("{}", options.output))))


def table(options: Namespace) -> Answer:
    given = Inputs(options)
    grid, things = given.grid(options.over), _exhibited(options, given)
    found = sb.tabulate(
        _one_or_all(things),
        grid,
        given.values,
        digits=options.digits or DIGITS,
        **_exhibiting(options, given),
    )
    return Answer(Rows(_read(found.table.caption, things)), table=found)


def _exhibited(options: Namespace, given: Inputs) -> list[Any]:
    if options.invert and options.optimize:
        raise BadInput("choose one of --invert and --optimize.")
    if ((options.at_most or options.tune) and not options.invert) or (
        options.maximize and not options.optimize
    ):
        raise BadInput("--at-most and --tune go with --invert, and --maximize with --optimize.")
    if options.forms and not (options.invert or options.optimize):
        raise BadInput("a formula has no --forms to choose from. They go with --invert or --optimize.")
    if options.invert:
        return [given.inversion(x, options.invert) for x in options.formulas]
    things = list(map(given.formula, options.formulas))
    if not options.optimize:
        return things
    x = given.name(options.optimize)
    return [
        sb.optimize(f, x, given.domain, maximize=options.maximize, timeout=options.timeout) for f in things
    ]


def _one_or_all(things: list[Any]) -> Any:
    return things if things[1:] else things[0]


def _exhibiting(options: Namespace, given: Inputs) -> dict[str, Any]:
    forms = options.forms and [name.strip() for name in options.forms.split(",")]
    return {"forms": forms, "assume": given.domain, "timeout": options.timeout}


def _read(caption: Words, things: list[Any]) -> Row:
    """The caption, then all that each bound or result assumed, and the formula that a name stood for."""
    return Row(
        "read",
        caption,
        tuple(
            say("{}{}", x.expression, where(x.domain)) if is_bound(x) else say("for {}", x.domain)
            for x in things
            if not isinstance(x, Formula)
        ),
    )
