"""Leading terms at the optimum.

A closed form is simply expanded. Without one, the derivative is shown to change sign at most once,
at least near the limit. Either it keeps its sign up to an end, or `rate_along` finds its root.

A whole argmin lies within 1 of the real one, so it has the same rate if that tends to infinity. The
whole minimum then lies between the real minimum and the value one step away.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

from symbounds.core.domain import Domain
from symbounds.core.errors import BadInput
from symbounds.core.formula import INFINITY, Formula, Relation, equal
from symbounds.core.steps import say
from symbounds.derive.optimization.cases import Stuck
from symbounds.derive.optimization.closed import relaxed
from symbounds.derive.optimization.problem import Problem, Solution
from symbounds.derive.optimization.stationary import Turn, turn
from symbounds.derive.rate import Limit, Rate, limit_of, rate_along, rate_of
from symbounds.prove.prover import proves

_FAR = 1000  # from here on, a variable counts as near its limit
Expander = Callable[[Formula], Rate]  # from a formula in the variable to its rate at the optimum


def leading(rate: Rate) -> Formula | None:
    return rate.formula("leading")


def rates(problem: Problem, solved: Solution | Stuck, subjects: list[Formula], limit: Limit) -> list[Rate]:
    """The rates of these formulas at the optimum."""
    reason = say("the derivative was not shown to change sign only once")
    for expand, is_relaxed in _expanders(problem, solved, limit):
        try:
            found = list(map(expand, subjects))
        except BadInput as error:
            reason = say("{}", str(error).rstrip("."))
            continue
        if failed := next((rate for rate in found if leading(rate) is None), None):
            reason = failed.reason
        elif is_relaxed and not _survives_rounding(problem, expand, subjects, found, limit):
            reason = say("rounding {} to a whole number may change the leading terms", problem.x)
        else:
            return found
    raise Stuck(reason)


def eventual_sign(formula: Formula, limit: Limit, domain: Domain) -> int:
    """1 or -1 if the formula is shown to have that sign near the limit, and otherwise 0."""
    with suppress(BadInput):
        if lead := leading(rate_of(formula, limit, domain)):
            near = domain.where(*_near(limit))
            return 1 if proves(lead > 0, near) else -1 if proves(lead < 0, near) else 0
    return 0


def _near(limit: Limit) -> list[Relation]:
    name, point = limit
    if point in (INFINITY, -INFINITY):
        return [name >= _FAR if point == INFINITY else name <= -_FAR]
    return [name <= point + Fraction(1, _FAR), name >= point - Fraction(1, _FAR)]


def _expanders(problem: Problem, solved: Solution | Stuck, limit: Limit) -> Iterator[tuple[Expander, bool]]:
    """The ways to try, each with whether it takes a whole variable for a real one."""
    line = problem.line
    if not (line.whole and line.constraints):
        real = relaxed(problem) if line.whole else solved
        if (
            isinstance(real, Solution)
            and _applies(problem, real, limit)
            and (real.one_valley or not line.whole)
        ):
            yield _at(problem, real, limit), line.whole
        if once := turn(problem) or turn(problem, *_near(limit)):
            yield _at_turn(problem, once, limit)
    if line.whole and isinstance(solved, Solution) and _applies(problem, solved, limit):
        yield _at(problem, solved, limit), False


def _applies(problem: Problem, solved: Solution, limit: Limit) -> bool:
    """Whether the conditions of a closed form hold near the limit, whatever the other parameters."""
    signs = ((eventual_sign(r.excess, limit, problem.line.parameters), r.op) for r in solved.conditions)
    return all(op != "==" and (sign > 0 or (sign and op == "!=")) for sign, op in signs)


def _at(problem: Problem, solved: Solution, limit: Limit) -> Expander:
    def expand(subject: Formula) -> Rate:
        formula = (
            solved.minimum if subject == problem.objective else subject.substitute({problem.x: solved.argmin})
        )
        return rate_of(formula, limit, problem.line.parameters)

    return expand


def _at_turn(problem: Problem, once: Turn, limit: Limit) -> tuple[Expander, bool]:
    line, x = problem.line, problem.x
    for end, inward in () if line.constraints else once.interval.ends():
        point = problem.case().shown(end.point)
        slope = once.equation.excess.substitute({x: point})
        if end.closed and eventual_sign(slope, limit, line.parameters) == inward:
            return _at(problem, Solution(point, problem.at(point), ()), limit), False
    domain = replace(line.domain, integers=line.domain.integers - {x})
    return lambda subject: rate_along(subject, once.equation, x, limit, domain), line.whole


def _survives_rounding(
    problem: Problem, expand: Expander, subjects: list[Formula], found: list[Rate], limit: Limit
) -> bool:
    x, domain = problem.x, problem.line.parameters
    size = leading(expand(x))
    if size is None or limit_of(size, limit, domain) != INFINITY:
        return False
    lows, highs = problem.line.limits
    if highs and any(limit[0] in low.right.variables() for low in lows):
        return False
    step = x - 1 if highs else x + 1
    for subject, rate in zip(subjects, found, strict=True):
        moved, lead = leading(expand(subject.substitute({x: step}))), leading(rate)
        if moved is None or lead is None or not proves(equal(moved, lead), domain.where(*_near(limit))):
            return False
    return True
