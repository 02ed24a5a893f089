"""The global minimum in closed form, read off the sign chart of the derivative.

A continuous function that is monotone on each of finitely many pieces is least where it stops
falling and starts to rise, or at an end. If it falls towards an end that is left out, its limit
there is a rival that no point attains. For a whole variable the difference f(x + 1) - f(x) plays the
part of the derivative; failing that, a function with one valley is least next to its real minimum.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial, reduce
from itertools import pairwise
from typing import NamedTuple

from symbounds.algebra.normal import normalize
from symbounds.algebra.readable import readable
from symbounds.algebra.signs import NEGATIVE, NONNEGATIVE, NONPOSITIVE, NULL, POSITIVE, opposite
from symbounds.algebra.term import Term
from symbounds.core.domain import Domain
from symbounds.core.errors import BadInput, tentatively
from symbounds.core.formula import INFINITY, Choice, Formula, Relation, call, equal, formula
from symbounds.core.steps import Step, Words, say
from symbounds.derive.extrema import extremum
from symbounds.derive.optimization.cases import Case, Stuck, essential, explore
from symbounds.derive.optimization.chart import Piece, between, branches, chart
from symbounds.derive.optimization.interval import End, Interval
from symbounds.derive.optimization.joining import joined
from symbounds.derive.optimization.problem import NotAttained, Problem, Solution
from symbounds.derive.rate import limit_of
from symbounds.numeric import certified
from symbounds.prove.prover import knowledge, proves
from symbounds.prove.refute import truth, witness

_SIGNS = {POSITIVE: "positive", NEGATIVE: "negative", NONNEGATIVE: "nonnegative", NONPOSITIVE: "nonpositive"}


def closed_form(problem: Problem) -> Solution | Stuck:
    found = _constrained(problem, _whole(problem) if problem.line.whole else relaxed(problem))
    if isinstance(found, Stuck) or not found.conditions:
        return found
    parameters = problem.line.parameters
    if witness(parameters.where(*found.conditions), thorough=False) is None:
        return Stuck(found.otherwise)
    return replace(found, conditions=essential(found.conditions, parameters))


def _whole(problem: Problem) -> Solution | Stuck:
    """By differences, or else by rounding the real optimum."""
    found = _in_every_case(problem, _by_differences)
    if isinstance(found, Solution) and not found.conditions:
        return replace(found, minimum=problem.at(found.argmin))
    real = found if isinstance(found, NotAttained) else relaxed(problem)
    if isinstance(real, Solution) and real.one_valley:
        return _rounded(problem, real)
    return real if type(real) is type(found) is Stuck else found


def relaxed(problem: Problem) -> Solution | Stuck:
    """The optimum over all real numbers between the ends."""
    return _in_every_case(problem, _by_derivative)


def _in_every_case(problem: Problem, argument: Callable[[Problem, Case], Solution]) -> Solution | Stuck:
    return joined(problem, explore(partial(argument, problem), problem.case()), problem.line.parameters)


def _constrained(problem: Problem, found: Solution | Stuck) -> Solution | Stuck:
    """The optimum over an interval is the optimum over any subset that holds it."""
    if not (constraints := problem.line.constraints):
        return found
    unsolved = say("{} was not solved for {}", Domain(constraints), problem.x)
    if isinstance(found, Stuck):
        return Stuck(unsolved) if isinstance(found, NotAttained) else found
    domain = problem.line.parameters.where(*found.conditions)
    needed = [r for c in constraints if not proves(r := c.substitute({problem.x: found.argmin}), domain)]
    return replace(found, conditions=(*found.conditions, *needed), otherwise=unsolved)


# One case


def _by_derivative(problem: Problem, case: Case) -> Solution:
    interval = problem.line.interval(case, problem.line.whole)
    problem.line.require_continuous(problem.objective, case, interval)
    if interval.lows and interval.lows[-1:] == interval.highs[-1:]:
        only = Step(say("The assumptions leave {} one value.", problem.x))
        return _best(problem, case, interval, [], [only], [Piece(interval, NULL)])
    cost = normalize(problem.cost, knowledge(interval.inside(case.domain)))
    pieces: list[Piece] = []
    steps: list[Step] = []
    for part, term in (parts := branches(case, cost, interval)):
        slope = problem.slope(case, term, part)
        where = say("For {}, the", between(case, part, part)) if len(parts) > 1 else say("The")
        steps.append(Step(where + say(" derivative in {} is", problem.x), case.shown(slope * problem.sense)))
        pieces += (found := chart(case, slope, part))
        steps.append(_in_words(problem, case, found))
    return _best(problem, case, interval, _valleys(pieces), steps, pieces)


def _by_differences(problem: Problem, case: Case) -> Solution:
    """A root of the difference is rounded up, so it may lie anywhere less than 1 below the range."""
    interval = problem.line.interval(case, rounded=True)
    inner = interval._replace(lows=tuple(End(end.point - 1, False) for end in interval.lows))
    wide = inner._replace(highs=tuple(End(end.point + 1) for end in interval.highs))
    problem.line.require_continuous(problem.objective, case, wide)
    change = problem.sense * (problem.at(problem.x + 1) - problem.objective)
    term = normalize(change, knowledge(inner.inside(case.domain)))
    pieces = [piece for part, t in branches(case, term, inner) for piece in chart(case, t, part)]
    opening = say("From {} to {} the objective changes by", problem.x, problem.x + 1)
    steps = [Step(opening, case.shown(term * problem.sense)), _in_words(problem, case, pieces)]
    valleys = [case.normalizer().call("ceiling", point) for point in _valleys(pieces)]
    return _best(problem, case, interval, valleys, steps, pieces)


def _falls(pieces: list[Piece]) -> list[bool]:
    """A flat piece counts as rising, so that the least argmin is found, unless it has no first point."""
    lows = pieces[0].interval.lows
    open_start = len(pieces) > 1 and not (lows and lows[-1].closed)
    return [
        bool(p.signs & NEGATIVE) or (p.signs == NULL and open_start and not k) for k, p in enumerate(pieces)
    ]


def _valleys(pieces: list[Piece]) -> list[Term]:
    """The points at which the cost stops falling and starts to rise."""
    turns = zip(pieces, pairwise(_falls(pieces)), strict=False)
    return [piece.interval.highs[-1].point for piece, turn in turns if turn == (True, False)]


class _OpenEnd(NamedTuple):
    """The cost falls all the way to an end that is left out, and the objective has this limit there."""

    end: Formula
    limit: Formula | None
    strictly: bool


def _best(
    problem: Problem,
    case: Case,
    interval: Interval,
    valleys: list[Term],
    steps: list[Step],
    pieces: list[Piece],
) -> Solution:
    """The least of the valleys and of the ends towards which the cost falls. A tie goes to the left."""
    falls = _falls(pieces)
    left = [] if falls[0] else [_end(problem, case, interval.lows, -INFINITY, pieces[0])]
    right = [_end(problem, case, interval.highs, INFINITY, pieces[-1])] if falls[-1] else []
    rivals = [*left, *valleys, *right]
    values = {point: _value(problem, case, point) for point in rivals if isinstance(point, Term)}
    open_ends = [open_end for open_end in rivals if isinstance(open_end, _OpenEnd)]
    if not values or any(_is_unbounded(problem, open_end) for open_end in open_ends):
        raise _not_attained(problem, open_ends)
    best = reduce(lambda a, b: a if case.decide(values[b] - values[a], NONNEGATIVE) else b, values)
    for end, limit, _ in open_ends:
        if limit is None:
            raise Stuck(say("the limit of the objective as {} → {} was not found", problem.x, end))
        if not case.decide(case.normalizer().term(limit) * problem.sense - values[best], NONNEGATIVE):
            raise _not_attained(problem, sorted(open_ends, key=lambda open_end: open_end.end != end))
        steps.append(
            Step(say("As {} → {} the objective tends to {}, which is no better.", problem.x, end, limit))
        )
    argmin = case.shown(best)
    minimum = case.tidied(values[best] * problem.sense, problem.at(readable(best)))
    opening = "So" if len(values) == 1 else "Comparing the values at the turning points and the ends,"
    closing = say("{} the objective is {} at {}", opening, problem.least, equal(problem.x, argmin))
    steps.append(Step(closing + say(", where it equals"), minimum))
    return Solution(argmin, minimum, tuple(steps), one_valley=len(rivals) == 1)


def _end(problem: Problem, case: Case, side: tuple[End, ...], far: Formula, piece: Piece) -> Term | _OpenEnd:
    if side and side[-1].closed:
        return side[-1].point
    end = case.shown(side[-1].point) if side else far
    limit = limit_of(problem.objective, (problem.x, end), piece.interval.inside(case.domain))
    return _OpenEnd(end, limit, piece.signs in (POSITIVE, NEGATIVE))


def _is_unbounded(problem: Problem, open_end: _OpenEnd) -> bool:
    return open_end.limit == -problem.sense * INFINITY


def _not_attained(problem: Problem, open_ends: list[_OpenEnd]) -> Stuck:
    """No point is as good as the open ends. A fall that is not strict might still reach its limit."""
    x, open_end = problem.x, max(open_ends, key=partial(_is_unbounded, problem))
    end, limit, unbounded = open_end.end, open_end.limit, _is_unbounded(problem, open_end)
    if not (unbounded or all(other.strictly for other in open_ends)):
        return Stuck(say("the objective is flat, or keeps improving as {} → {}", x, end))
    optimum, moves = ("minimum", "falls") if problem.sense > 0 else ("maximum", "rises")
    how = say("without bound") if unbounded else say("towards {}", limit) if limit else say("all the way")
    reason = say("{} has no {}: it {} {} as {} → {}.", problem.objective, optimum, moves, how, x, end)
    return NotAttained(reason + say(" Bound {} on that side, with <= or >=", x))


def _value(problem: Problem, case: Case, point: Term) -> Term:
    n = case.normalizer({Interval(problem.x).atom: point})
    try:
        return n.term(problem.cost)
    except BadInput:
        raise Stuck(say("the objective could not be evaluated at {}", case.shown(point))) from None


def _in_words(problem: Problem, case: Case, pieces: list[Piece]) -> Step:
    """The sign chart in words."""
    signs = [_SIGNS.get(p.signs if problem.sense > 0 else opposite(p.signs), "zero") for p in pieces]
    if len(pieces) == 1:
        return Step(say("It is {} throughout.", signs[0]))
    if len(pieces) == 2:
        before, after = pieces
        root = equal(problem.x, case.shown(before.interval.highs[-1].point))
        alike = before.because and before.because == after.because and problem.sense > 0
        since = say(", since {}", before.because) if alike else Words()
        return Step(say("It is {} before {} and {} after{}.", signs[0], root, signs[1], since))
    ranges = (between(case, piece.interval, piece.interval) for piece in pieces)
    parts = [say("{} for {}", *pair) for pair in zip(signs, ranges, strict=True)]
    return Step(say("It is {}.", say("; ").join(parts)))


def _rounded(problem: Problem, real: Solution) -> Solution:
    """The better of the two whole neighbours of the real optimum."""
    n, x = problem.case().normalizer(), real.argmin
    if n.term(call("floor", x)) == n.term(x):
        return real
    below, above = call("floor", x), call("ceiling", x)
    with tentatively():  # as numbers, if they are constant
        below, above = (formula(certified.ceiling(neighbour)) for neighbour in (below, above))
    better = Relation(problem.at(below), "<=" if problem.sense > 0 else ">=", problem.at(above))
    argmin: Formula = Choice(better, below, above)
    minimum = extremum(-problem.sense, [better.left, better.right])
    if not better.names() and (is_below := truth(better, {})) is not None:
        argmin = below if is_below else above
        minimum = readable(n.term(problem.at(argmin)))
    closing = say(
        "That is over real {}. The best whole {} is one of its two neighbours.", problem.x, problem.x
    )
    return replace(real, argmin=argmin, minimum=minimum, steps=(*real.steps, Step(closing)))
