"""Leading terms at the optimum.

A closed form is simply expanded. Without one, the derivative is shown to change sign at most once,
from negative to positive, at least near the limit. Then any root of it in the range is the global
minimum, and `rate_along` finds one; or else the derivative keeps its sign up to an end.

A whole argmin lies within 1 of the real one, so it has the same rate if that tends to infinity. The
whole minimum then lies between the real minimum and the value one step away.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

from symbounds.algebra.normal import normalize
from symbounds.algebra.readable import readable
from symbounds.algebra.signs import POSITIVE
from symbounds.algebra.term import Term
from symbounds.core.domain import Domain
from symbounds.core.errors import BadInput
from symbounds.core.formula import INFINITY, Formula, Relation, equal
from symbounds.core.steps import say
from symbounds.derive.optimization.cases import Case, Stuck, explore, leaves, proves, stripped
from symbounds.derive.optimization.chart import Interval, trend
from symbounds.derive.optimization.closed import Problem, Solution, relaxed
from symbounds.derive.rate import Limit, Rate, limit_of, rate_along, rate_of
from symbounds.prove.prover import QUICK, knowledge

_FAR = 1000  # from here on, a variable counts as near its limit
Expander = Callable[[Formula], Rate]  # from a formula in the variable to its rate at the optimum


def leading(rate: Rate) -> Formula | None:
    return rate.formula("leading")


def rates(problem: Problem, solved: Solution | Stuck, subjects: list[Formula], limit: Limit) -> list[Rate]:
    """The rates of these formulas at the optimum."""
    reason = say("the derivative was not shown to change sign only once")
    for expand in _expanders(problem, solved, limit):
        try:
            found = list(map(expand, subjects))
        except BadInput as error:
            reason = say("{}", str(error).rstrip("."))
            continue
        if failed := next((rate for rate in found if leading(rate) is None), None):
            reason = failed.reason
        elif not problem.line.whole or _survives_rounding(problem, expand, subjects, found, limit):
            return found
        elif isinstance(solved, Solution):
            found = list(map(_at(problem, solved, limit), subjects))
            if all(map(leading, found)):
                return found
        if not failed:
            reason = say("rounding {} to a whole number may change the leading terms", problem.x)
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


def _expanders(problem: Problem, solved: Solution | Stuck, limit: Limit) -> Iterator[Expander]:
    if problem.line.whole and problem.line.constraints:
        raise Stuck(say("{} was not solved for {}", Domain(problem.line.constraints), problem.x))
    real = relaxed(problem) if problem.line.whole else solved
    if isinstance(real, Solution) and (real.one_valley or not problem.line.whole):
        yield _at(problem, real, limit)
    for near in ([], _near(limit)):
        case = problem.case()
        case.domain = case.domain.where(*near)
        (path, found), *_ = leaves(explore(lambda case: _stationary(problem, case), case))
        if not path and not isinstance(found, Stuck):
            yield from _at_turn(problem, *found, limit)
            return


def _at(problem: Problem, solved: Solution, limit: Limit) -> Expander:
    def expand(subject: Formula) -> Rate:
        formula = (
            solved.minimum if subject == problem.objective else subject.substitute({problem.x: solved.argmin})
        )
        return rate_of(formula, limit, problem.line.parameters.where(*solved.conditions))

    return expand


def _stationary(problem: Problem, case: Case) -> tuple[Term, Interval]:
    """A term that changes sign at most once, upwards, and just where the cost turns from falling to rising."""
    interval = problem.line.interval(case, problem.line.whole)
    problem.line.require_continuous(problem.objective, case, interval)
    inside, x = interval.inside(case.domain), interval.atom
    cost = normalize(problem.cost, knowledge(inside))
    if cost.atom and cost.atom.head == "max" and len(cost.atom.args) == 2:
        slopes = {arg: readable(problem.slope(case, arg, interval)) for arg in cost.atom.args}
        for falling, rising in (cost.atom.args, cost.atom.args[::-1]):
            if proves(slopes[falling] < 0, inside) and proves(slopes[rising] > 0, inside):
                return rising - falling, interval
    slope = problem.slope(case, cost, interval)
    for effort in (0, QUICK):
        found = trend([stripped(slope, inside), slope], x, inside, effort)
        if found and found.signs == POSITIVE:
            return stripped(slope, inside), interval
    raise Stuck(say("the derivative was not shown to change sign only once"))


def _at_turn(problem: Problem, turn: Term, interval: Interval, limit: Limit) -> Iterator[Expander]:
    line, x, spelled = problem.line, problem.x, problem.case().shown
    for end, inward in interval.ends():
        point = spelled(end.point)
        if end.closed and not line.constraints:
            if eventual_sign(spelled(turn).substitute({x: point}), limit, line.parameters) == inward:
                yield _at(problem, Solution(point, problem.at(point), ()), limit)
                return
    rising = Term({m: c for m, c in turn if c > 0})
    equation = equal(spelled(rising), spelled(rising - turn))
    domain = replace(line.domain, integers=line.domain.integers - {x})
    yield lambda subject: rate_along(subject, equation, x, limit, domain)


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
