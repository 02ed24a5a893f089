"""The verbs that draw and tabulate: formulas as they are, or their thresholds, or their optima."""

from argparse import Namespace
from typing import Any

import symbounds as sb
from symbounds.cli.answer import Answer, Rows, where
from symbounds.cli.inputs import Inputs
from symbounds.core.errors import BadInput
from symbounds.core.formula import Formula
from symbounds.core.steps import Row, Words, say
from symbounds.notation.read import is_bound


def plot(options: Namespace) -> Answer:
    given = Inputs(options)
    (against, between), subjects = given.span(options.against), _exhibited(options, given)
    drawing = sb.plot(
        _one_or_all(subjects),
        against,
        between,
        given.values,
        scale=options.scale,
        to=options.output,
        **_shared_options(options, given),
    )
    return Answer(Rows(_read(drawing.figure.caption, subjects), Row("wrote", say("{}", options.output))))


def table(options: Namespace) -> Answer:
    given = Inputs(options)
    grid, subjects = given.grid(options.over), _exhibited(options, given)
    found = sb.tabulate(
        _one_or_all(subjects),
        grid,
        given.values,
        digits=options.digits,
        **_shared_options(options, given),
    )
    return Answer(Rows(_read(found.table.caption, subjects)), table=found)


def _exhibited(options: Namespace, given: Inputs) -> list[Any]:
    """What to draw or tabulate: the formulas, or their inversions, or their optima."""
    if options.invert and options.optimize:
        raise BadInput("choose one of --invert and --optimize.")
    if (options.at_most or options.tune) and not options.invert:
        raise BadInput("--at-most and --tune go with --invert.")
    if options.maximize and not options.optimize:
        raise BadInput("--maximize goes with --optimize.")
    if options.forms and not (options.invert or options.optimize):
        raise BadInput("a formula has no --forms to choose from. They go with --invert or --optimize.")
    if options.invert:
        return [given.inversion(x, options.invert) for x in options.formulas]
    subjects = list(map(given.formula, options.formulas))
    if not options.optimize:
        return subjects
    x = given.name(options.optimize)
    return [
        sb.optimize(f, x, given.domain, maximize=options.maximize, timeout=options.timeout) for f in subjects
    ]


def _one_or_all(subjects: list[Any]) -> Any:
    return subjects if subjects[1:] else subjects[0]


def _shared_options(options: Namespace, given: Inputs) -> dict[str, Any]:
    forms = options.forms and [name.strip() for name in options.forms.split(",")]
    return {"forms": forms, "assume": given.domain, "timeout": options.timeout}


def _read(caption: Words, subjects: list[Any]) -> Row:
    """The caption, then all that each bound or result assumed, and the formula that a name stood for."""
    details = (
        say("{}{}", x.expression, where(x.domain)) if is_bound(x) else say("for {}", x.domain)
        for x in subjects
        if not isinstance(x, Formula)
    )
    return Row("read", caption, tuple(details))
