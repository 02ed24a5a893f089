"""The choice that balances the falling terms of an objective against the rising ones.

Let f be a sum of k nonnegative terms, each of which falls or rises. The largest term is least where
the largest falling term meets the largest rising one. There f is at most k times its largest term,
which is at most f anywhere else: so balancing loses a factor of k at most. Where the terms do not
meet in closed form, the leading term of the argmin takes the place of the balance.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from symbounds.algebra.normal import normalize
from symbounds.algebra.readable import readable
from symbounds.algebra.signs import NONNEGATIVE
from symbounds.algebra.solve import collect
from symbounds.algebra.term import ZERO, Term
from symbounds.core.domain import Domain
from symbounds.core.errors import BadInput, tentatively
from symbounds.core.formula import Add, Formula, call, equal, formula
from symbounds.core.steps import Step, say
from symbounds.derive.extrema import extremum
from symbounds.derive.optimization.cases import Case, Stuck, explore
from symbounds.derive.optimization.chart import chart
from symbounds.derive.optimization.choice import Chosen, chosen
from symbounds.derive.optimization.interval import End, Interval
from symbounds.derive.optimization.problem import Problem, Solution
from symbounds.derive.rate import Limit
from symbounds.prove.prover import knowledge, proves


def balanced(problem: Problem, solved: Solution | Stuck) -> Chosen | Stuck:
    tree = explore(lambda case: _balance(problem, case), problem.case())
    if isinstance(tree, Stuck):
        return tree
    if not isinstance(tree, Chosen):
        return Stuck(say("whether the terms meet depends on the parameters"))
    found = chosen(problem, tree.point, solved, tree.loss)
    return replace(found, steps=(*tree.steps, *found.steps))


def by_rate(problem: Problem, point: Formula, limit: Limit, solved: Solution | Stuck) -> Chosen:
    """The choice at a point that is the leading term of the argmin in this limit."""
    case = problem.case()
    point = _clamped(case, point, problem.line.interval(case, problem.line.whole))
    try:
        found = chosen(problem, call("ceiling", point) if problem.line.whole else point, solved)
    except BadInput:
        raise Stuck(say("the argmin tends to an end that is left out of the range")) from None
    opening = Step(
        say("As {} → {}, the derivatives of the terms balance at {}.", *limit, equal(problem.x, point))
    )
    return replace(found, steps=(opening, *found.steps))


def _balance(problem: Problem, case: Case) -> Chosen:
    x, whole = problem.x, problem.line.whole
    interval = problem.line.interval(case, whole)
    wide = _widest(problem, case, interval)
    falling, rising, inside = *_sorted_terms(problem, case, wide), wide.inside(case.domain)
    meetings = [[_meeting(case, a, b, wide) for b in rising] for a in falling]
    point = _clamped(case, _furthest(case, 1, [_furthest(case, -1, row) for row in meetings]), interval)
    for end, inward in interval.ends():
        if not (end.closed or proves(inward * (point - case.shown(end.point)) > 0, case.domain)):
            raise Stuck(say("the terms may meet outside the range of {}", x))
    count = len(falling) + len(rising)
    sides = (extremum(1, map(case.shown, terms)) for terms in (falling, rising))
    least = "So the largest term is least at {}, and the sum is within a factor of {} of its minimum."
    steps = (
        Step(say("The falling part of the objective meets the rising part where"), equal(*sides)),
        Step(say(least, equal(x, point), formula(count))),
    )
    if not whole:
        return Chosen(point, problem.at(point), steps, loss=formula(count))
    rounded, last, loss = call("ceiling", point), say("Round it up."), None
    if proves(point >= 1, case.domain) and (growth := _growth(rising, wide, inside)):
        last = say("Rounding up multiplies no term by more than {}.", formula(growth))
        loss = formula(count * growth)
    return Chosen(rounded, problem.at(rounded), (*steps, Step(last)), loss=loss)


def _clamped(case: Case, point: Formula, interval: Interval) -> Formula:
    for end, inward in interval.ends():
        if end.closed:
            point = _furthest(case, inward, [point, case.shown(end.point)])
    return point


def _widest(problem: Problem, case: Case, interval: Interval) -> Interval:
    """All positive x, if the range lies there and the objective is defined there; or else the range."""
    positive = Interval(problem.x, lows=(End(ZERO, closed=False),))
    if interval.lows and case.normalizer().knows(interval.lows[-1].point, NONNEGATIVE):
        with tentatively():
            problem.line.require_continuous(problem.objective, case, positive)
            _sorted_terms(problem, case, positive)
            return positive
    problem.line.require_continuous(problem.objective, case, interval)
    return interval


def _sorted_terms(problem: Problem, case: Case, interval: Interval) -> tuple[list[Term], list[Term]]:
    """The falling terms and the rising ones: as written, or else multiplied out."""
    inside = interval.inside(case.domain)
    for terms in _summands(problem.objective, interval, inside):
        moving = [t for t in terms if interval.atom in t.variables]
        if all(proves(readable(t) >= 0, problem.line.domain) for t in terms):
            slopes = {t: readable(problem.slope(case, t, interval)) for t in moving}
            falling = [t for t in moving if proves(slopes[t] <= 0, inside)]
            rising = [t for t in moving if t not in falling and proves(slopes[t] >= 0, inside)]
            if falling and rising and len(falling) + len(rising) == len(moving):
                return falling, rising
    raise Stuck(say("the objective is not a sum of nonnegative terms that fall and that rise"))


def _summands(objective: Formula, interval: Interval, inside: Domain) -> Iterator[list[Term]]:
    known = knowledge(inside)
    if isinstance(objective, Add):
        yield [normalize(term, known) for term in objective.terms]
    yield [m.term * c for m, c in collect(normalize(objective, known), interval.atom).items()]


def _meeting(case: Case, falling: Term, rising: Term, interval: Interval) -> Formula:
    pieces = chart(case, rising - falling, interval)
    if len(pieces) != 2 or case.stand_ins:
        raise Stuck(
            say("no elementary solution of {} was found", equal(case.shown(falling), case.shown(rising)))
        )
    return case.shown(pieces[0].interval.highs[-1].point)


def _furthest(case: Case, side: int, formulas: list[Formula]) -> Formula:
    """The maximum or minimum, without the arguments that are proved not to matter."""
    return extremum(side, formulas, lambda a, b: proves(a >= b if side > 0 else a <= b, case.domain))


def _growth(rising: list[Term], interval: Interval, inside: Domain) -> int | None:
    """A bound on B(y)/B(x) for x <= y <= x + 1 and x >= 1, for every rising term B."""
    x, terms = interval.x, list(map(readable, rising))
    for c in () if interval.highs else (2, 4, 16):
        if all(proves(b.substitute({x: x + 1}) <= c * b, inside.where(x >= 1)) for b in terms):
            return c
    return None
