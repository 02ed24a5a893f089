"""One function for each verb: it reads the options, asks the library, and gives an `Answer`."""

from argparse import Namespace
from contextlib import suppress
from typing import Any

import symbounds as sb
from symbounds.cli import terminal
from symbounds.cli.answer import Answer, Rows
from symbounds.cli.inputs import Inputs, contents
from symbounds.cli.status import BAD_INPUT, DONE, REFUTED, UNKNOWN
from symbounds.core import limits
from symbounds.core.deadline import time_limit
from symbounds.core.domain import Domain
from symbounds.core.errors import BadInput, SymboundsError
from symbounds.core.formula import Formula, Name, equal, formula
from symbounds.core.steps import Form, Row, Words, say
from symbounds.notation.read import is_bound, read_formula, read_relation
from symbounds.notation.text import plain

_DIGITS, _EVAL_DIGITS = 6, 15
_GUARD_DIGITS = 10  # so that rounding twice, to bits and then to digits, leaves the last one right
_LONGEST_EXACT = 10**80


# Questions about formulas


def evaluate(options: Namespace) -> Answer:
    from symbounds.numeric import certified

    given, digits = Inputs(options), options.digits or _EVAL_DIGITS
    thing, values = given.formula(options.formula), given.values
    value = _decimal(sb.evaluate(thing, values, _guarded(digits), options.timeout), digits)
    rows = [Row("read", say("{}", read_formula(thing)) + _at(values)), Row("value", say("{}", value))]
    with suppress(SymboundsError), time_limit(options.timeout):
        exact = certified.exact(read_formula(thing), values)
        if exact and abs(exact.numerator) * exact.denominator < _LONGEST_EXACT and str(exact) != value:
            rows.append(Row("exact", say("{}", formula(exact))))
    return Answer(Rows(*rows), fields=lambda: {"value": value})


def check(options: Namespace) -> Answer:
    claim, positive = options.claim, options.positive
    if claim is None and isinstance(positive, str):  # in `check --positive CLAIM`, the option took the claim
        claim, positive = positive, True
    if claim is None:
        raise BadInput(
            f"a claim is needed, or - to read one from standard input.\nFor example:  {options.example}"
        )
    given = Inputs(options)
    (claim, at_most), domain = given.demand(claim), given.domain
    if at_most is not None:
        claim, domain = claim.demand(at_most, domain) if is_bound(claim) else (claim <= at_most, domain)
    verdict = sb.check(claim, domain, options.timeout, macros=given.macros, positive=positive)
    return Answer(verdict, {"proved": DONE, "refuted": REFUTED, "unknown": UNKNOWN}[verdict.status])


def constant(options: Namespace) -> Answer:
    given = Inputs(options)
    claim, name = given.relation(options.inequality), given.name(options.constant)
    best = sb.best_constant(claim, name, given.domain, options.timeout)
    return Answer(best, _status(best.proof), lambda: {"constant": _plain(best.found.constant)})


def invert(options: Namespace) -> Answer:
    given, digits = Inputs(options), options.digits or _DIGITS
    size, values = _inversion(options.inequality, options.unknown, given, options.timeout), given.values
    numeric = values or size.relation.names() == {size.unknown}
    shown = size.summary(values, digits) if numeric else size
    forms = {name: size.form(name) for name in ("exact", "explicit", "simple", "order")}

    def fields() -> dict[str, Any]:
        threshold = _decimal(size.at(values, _guarded(digits)), digits) if numeric else None
        return {"direction": size.direction, "threshold": threshold, **_formulas(forms)}

    return Answer(shown, _status(numeric, *forms.values()), fields)


def optimize(options: Namespace) -> Answer:
    given, digits = Inputs(options), options.digits or _DIGITS
    objective, values = given.formula(options.formula), given.values
    names = [given.name(name) for listed in options.variables for name in listed.split(",") if name]
    limit = options.limit and given.limit(options.limit)
    best = sb.optimize(
        objective,
        names if names[1:] else names[0],
        given.domain,
        limit,
        maximize=options.maximize,
        timeout=options.timeout,
    )
    if values or best.objective.names() <= {*names}:
        return Answer(best.summary(values, digits))
    return Answer(best, _status(best.form("minimum"), best.minimum_rate))


def rate(options: Namespace) -> Answer:
    given = Inputs(options)
    unknown = options.solve_for and given.name(options.solve_for)
    asked = given.relation(options.formula) if unknown else given.formula(options.formula)
    found = sb.rate(asked, given.limit(options.limit), unknown, given.domain, options.terms, options.timeout)
    formulas = {name: found.formula(name) for name in ("leading", "order", "expansion")}
    return Answer(found, _status(formulas["leading"]), lambda: {k: _plain(x) for k, x in formulas.items()})


def compare(options: Namespace) -> Answer:
    given = Inputs(options)
    first, second, x = (
        given.formula(options.first),
        given.formula(options.second),
        given.name(options.variable),
    )
    found = sb.compare(first, second, x, given.domain, options.timeout)
    if given.values or (found.first - found.second).names() <= {x}:
        return Answer(found.summary(given.values, options.digits or _DIGITS))
    return Answer(found, _status(found.eventually))


def verify(options: Namespace) -> Answer:
    """Only the statements that the checker replayed are shown, and nothing else that the file says."""
    from symbounds.prove.checker.goal import Rejected
    from symbounds.prove.saved import accept

    saved = contents(options.proof).strip()
    if not saved.startswith("{"):
        raise BadInput(f"{options.proof} is not JSON. Save a proof with `symbounds check --format json`.")
    try:
        statements = accept(saved, options.timeout).statements
    except Rejected as reason:
        return Answer(Rows(Row("rejected", say("{}", str(reason)))), REFUTED, lambda: {"status": "rejected"})
    rows = (Row("proved", say("{}", x.claim) + _where(x.domain)) for x in statements)
    return Answer(Rows(*rows), fields=lambda: {"status": "proved"})


# Figures and tables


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
        digits=options.digits or _DIGITS,
        **_exhibiting(options, given),
    )
    return Answer(Rows(_read(found.table.caption, things)), table=found)


def _exhibited(options: Namespace, given: Inputs) -> list[Any]:
    if options.invert and options.optimize:
        raise BadInput("choose one of --invert and --optimize.")
    if (options.at_most and not options.invert) or (options.maximize and not options.optimize):
        raise BadInput("--at-most goes with --invert, and --maximize with --optimize.")
    if options.invert:
        return [_inversion(x, options.invert, given, options.timeout) for x in options.formulas]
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
            say("{}{}", x.expression, _where(x.domain)) if is_bound(x) else say("for {}", x.domain)
            for x in things
            if not isinstance(x, Formula)
        ),
    )


# The catalog, and files


def catalog(options: Namespace) -> Answer:
    match options.words:
        case [] | ["list"]:
            return Answer(sb.catalog)
        case ["show", name]:
            return Answer(sb.catalog[name.lower()])
        case ["show", *_] | ["search"] | ["list", *_]:
            raise BadInput("write `catalog list`, `catalog search WORDS` or `catalog show NAME`.")
        case [name] if name.lower() in sb.catalog:
            return Answer(sb.catalog[name.lower()])
        case ["search", *words] | [*words]:
            return Answer(sb.catalog.search(" ".join(words)))
    raise AssertionError


def finite_class(options: Namespace) -> Answer:
    functions = sb.FiniteClass.from_csv(
        options.csv, header=options.header, labels=options.labels, decimal=options.decimal
    )
    steps = {"steps": options.steps} if options.steps else {}
    two_valued = len(set().union(*functions.functions)) <= 2
    measures = [
        (functions.vc_dimension if two_valued else functions.pseudo_dimension)(**steps),
        *(functions.growth(m, **steps) for m in options.growth),
        *(
            measure(gamma, **steps)
            for gamma in options.gamma
            for measure in (functions.fat_shattering, functions.band_dimension)
        ),
        *(functions.covering_number(eps, options.norm, **steps) for eps in options.cover),
    ]
    rows = [
        Row(
            "read",
            say(
                "{}: {} distinct functions on {} points",
                options.csv,
                str(len(functions)),
                str(functions.points),
            ),
        )
    ]
    for size, *witness in (measure.rows() for measure in measures):
        rows.append(Row(size.label, size.words, tuple(say("{} {}", x.label, x.words) for x in witness)))
    return Answer(
        Rows(*rows),
        _status(all(x.lower == x.upper for x in measures)),
        lambda: {"measures": [{"name": x.name, "lower": x.lower, "upper": x.upper} for x in measures]},
    )


def report(options: Namespace) -> Answer:
    with terminal.progress("building") as progress:
        built = sb.report(
            options.derivations or None,
            options.output,
            pdf=not options.no_pdf,
            templates=options.templates,
            progress=progress,
        )
    if built.failed:
        return Answer(built, REFUTED if any(failure.refuted for failure in built.failed) else BAD_INPUT)
    return Answer(built, UNKNOWN if options.strict and built.cautions else DONE)


def audit(options: Namespace) -> Answer:
    from symbounds.paper.findings import Audit

    Audit((), ()).showing(options.show)  # a mistyped status is refused before the work, not after it
    with terminal.progress("checking") as progress:
        found = sb.audit(
            options.paper,
            assume=options.assume,
            only=options.only,
            timeout=options.timeout,
            progress=progress,
        )
    return Answer(found.showing(options.show), found.exit_status(options.strict))


# What the verbs share


def _inversion(argument: str, unknown: str, given: Inputs, timeout: float) -> Any:
    asked, at_most = given.demand(argument)
    inequality = read_relation(asked, given.macros) if at_most is None else asked
    return sb.invert(inequality, given.name(unknown), given.domain, timeout, at_most=at_most)


def _status(*answers: object) -> int:
    """Done if any of the answers was found."""
    return DONE if any(answers) else UNKNOWN


def _guarded(digits: int) -> int:
    return max(digits, min(digits + _GUARD_DIGITS, limits.DIGITS))


def _decimal(x: Any, digits: int) -> str:
    from flint import arb, fmpz

    from symbounds.numeric.certified import decimal

    return str(fmpz(x)) if isinstance(x, int) else decimal(arb(x), digits)


def _plain(x: Formula | None) -> str | None:
    return x and plain(x)


def _formulas(forms: dict[str, Form | None]) -> dict[str, Any]:
    conditions = (plain(c) for form in forms.values() if form for c in form.conditions)
    return {name: form and plain(form.formula) for name, form in forms.items()} | {
        "conditions": [*dict.fromkeys(conditions)]
    }


def _at(values: dict[Name, Formula]) -> Words:
    return (
        say("  at {}", say(", ").join([say("{}", equal(*pair)) for pair in values.items()]))
        if values
        else Words()
    )


def _where(domain: Domain) -> Words:
    return say("  for {}", domain) if domain != Domain() else Words()
