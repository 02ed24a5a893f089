"""The verbs that ask about formulas. Each reads its options, calls the library, and gives an `Answer`."""

from argparse import Namespace
from contextlib import suppress
from typing import Any

import symbounds as sb
from symbounds.cli.answer import Answer, Rows
from symbounds.cli.inputs import Inputs, written
from symbounds.cli.status import DONE, REFUTED, UNKNOWN, done_if
from symbounds.core import limits
from symbounds.core.deadline import time_limit
from symbounds.core.errors import BadInput, SymboundsError
from symbounds.core.formula import Formula, formula
from symbounds.core.steps import Form, Row, at_values, say
from symbounds.notation.read import is_bound, read_formula
from symbounds.notation.text import plain

_GUARD_DIGITS = 10  # so that rounding twice, to bits and then to digits, leaves the last one right
_LONGEST_EXACT = 10**80  # of numerator times denominator, for an exact value to be shown


def evaluate(options: Namespace) -> Answer:
    from symbounds.numeric import certified

    given, digits = Inputs(options), options.digits
    subject, values = given.formula(options.formula), given.values
    value = _decimal(sb.evaluate(subject, values, _guarded(digits), options.timeout), digits)
    rows = [Row("read", say("{}", read_formula(subject)) + at_values(values)), Row("value", say("{}", value))]
    with suppress(SymboundsError), time_limit(options.timeout):
        exact = certified.exact(read_formula(subject), values)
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
    return Answer(best, done_if(best.proof), lambda: {"constant": _plain(best.found.constant)})


def invert(options: Namespace) -> Answer:
    given, digits = Inputs(options), options.digits
    size, values = given.inversion(options.inequality, options.unknown), given.values
    numeric = values or not size.parameters
    wanted = numeric and options.format == "json"  # found first, while there is time
    threshold = _decimal(size.at(values, _guarded(digits)), digits) if wanted else None
    shown = size.summary(values, digits) if numeric else size
    forms = {name: size.form(name) for name in ("exact", "explicit", "simple", "order")}

    def fields() -> dict[str, Any]:
        found = {"direction": size.direction, "threshold": threshold, **_formulas(forms)}
        if options.tune is not None:
            found["choice"] = size.chosen and plain(size.chosen.equation.right)
            found["best"] = _decimal(size.parameter_at(values, _guarded(digits)), digits) if numeric else None
        return found

    return Answer(shown, done_if(numeric, *forms.values()), fields)


def optimize(options: Namespace) -> Answer:
    given, digits = Inputs(options), options.digits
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
    numeric, at = values or best.objective.names() <= {*names}, None
    if numeric and options.format == "json":
        argmin, minimum = best.at(values, _guarded(digits))
        places = zip(names, argmin if names[1:] else [argmin], strict=True)
        at = {
            "argmin": {plain(x): _decimal(y, digits) for x, y in places},
            "minimum": _decimal(minimum, digits),
        }

    def fields() -> dict[str, Any]:
        argmins = {plain(x): best.form("argmin", x) for x in names}
        forms = _formulas({"minimum": best.form("minimum"), "balanced": best.form("balanced")})
        return {"at": at, "argmin": {x: form and plain(form.formula) for x, form in argmins.items()}, **forms}

    if numeric:
        return Answer(best.summary(values, digits), fields=fields)
    return Answer(best, done_if(best.form("minimum"), best.minimum_rate), fields)


def rate(options: Namespace) -> Answer:
    given = Inputs(options)
    unknown = options.solve_for and given.name(options.solve_for)
    source = written(options.formula)
    try:
        asked = given.relation(source)  # if it lacks an unknown, the library asks for one
    except BadInput:
        if unknown:
            raise
        asked = given.formula(source)
    found = sb.rate(asked, given.limit(options.limit), unknown, given.domain, options.terms, options.timeout)
    formulas = {name: found.formula(name) for name in ("leading", "order", "expansion")}
    return Answer(found, done_if(formulas["leading"]), lambda: {k: _plain(x) for k, x in formulas.items()})


def compare(options: Namespace) -> Answer:
    given = Inputs(options)
    first, second = given.formula(options.first), given.formula(options.second)
    x = given.name(options.variable)
    found = sb.compare(first, second, x, given.domain, options.timeout)
    values, digits, at = given.values, options.digits, None
    numeric = values or (found.first - found.second).names() <= {x}
    if numeric and options.format == "json":
        at = [_decimal(y, digits) for y in found.crossovers_at(values, _guarded(digits))]

    def fields() -> dict[str, Any]:
        crossovers = [plain(read_formula(y)) for y in found.crossovers]
        return {"at": at, "crossovers": crossovers, "smaller": found.smaller, "eventually": found.eventually}

    if numeric:
        return Answer(found.summary(values, digits), fields=fields)
    return Answer(found, done_if(found.eventually), fields)


def _guarded(digits: int) -> int:
    """How many digits to compute so as to print these."""
    return max(digits, min(digits + _GUARD_DIGITS, limits.DIGITS))


def _decimal(x: Any, digits: int) -> str:
    from flint import arb, fmpz

    from symbounds.numeric.certified import decimal

    return str(fmpz(x)) if isinstance(x, int) else decimal(arb(x), digits)


def _plain(x: Formula | None) -> str | None:
    return None if x is None else plain(x)


def _formulas(forms: dict[str, Form | None]) -> dict[str, Any]:
    """Each form in plain text, and the conditions of them all."""
    formulas = {name: form and plain(form.formula) for name, form in forms.items()}
    conditions = (plain(c) for form in forms.values() if form for c in form.conditions)
    return {**formulas, "conditions": [*dict.fromkeys(conditions)]}
