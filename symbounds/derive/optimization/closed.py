"""The global minimum in closed form, read off the sign chart of the derivative.

A continuous function that is monotone on each of finitely many pieces is least where it stops
falling and starts to rise, or at an end. If it falls towards an end that is left out, its limit
there is a rival that no point attains. For a whole variable the difference f(x + 1) - f(x) plays the
part of the derivative; failing that, a function with one valley is least next to its real minimum.

The cases are then joined: by max or min where that is proved to say the same, and else by a choice.
A case with no answer becomes a condition.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from itertools import pairwise

from symbounds.algebra.calculus import NoDerivative, derivative
from symbounds.algebra.literal import literal
from symbounds.algebra.normal import normalize
from symbounds.algebra.readable import readable
from symbounds.algebra.signs import ANY, NEGATIVE, NONNEGATIVE, NONPOSITIVE, NULL, POSITIVE, Signs
from symbounds.algebra.term import Term
from symbounds.core.domain import Domain
from symbounds.core.errors import BadInput
from symbounds.core.formula import INFINITY, Call, Choice, Formula, Name, Relation, call, equal
from symbounds.core.steps import Step, Words, say
from symbounds.derive.optimization.cases import Case, Split, Stuck, Tree, explore, is_defined, proves
from symbounds.derive.optimization.chart import End, Interval, Piece, between, branches, chart
from symbounds.derive.optimization.line import Line
from symbounds.derive.rate import limit_of
from symbounds.prove.prover import QUICK, knowledge
from symbounds.prove.refute import witness


class NotAttained(Stuck):
    """It is proved that there is no optimum."""


@dataclass(frozen=True)
class Solution:
    argmin: Formula
    minimum: Formula
    steps: tuple[Step, ...]
    conditions: tuple[Relation, ...] = ()
    one_valley: bool = True  # whether the function falls all the way to the argmin, and rises from there
    otherwise: Words = Words()  # what goes wrong where the conditions fail


@dataclass(frozen=True)
class Problem:
    """To make `objective` least if `sense` is 1, and greatest if it is -1."""

    objective: Formula
    line: Line
    sense: int = 1

    @property
    def x(self) -> Name:
        return self.line.x

    @property
    def cost(self) -> Formula:
        return self.objective if self.sense > 0 else -self.objective

    @property
    def least(self) -> str:
        return "least" if self.sense > 0 else "greatest"

    def at(self, point: Formula) -> Formula:
        return self.objective.substitute({self.x: point})

    def case(self) -> Case:
        return self.line.case(self.objective)

    def derivative(self) -> Formula:
        case = self.case()
        interval = self.line.interval(case)
        self.line.require_continuous(self.objective, case, interval)
        term = normalize(self.objective, knowledge(interval.inside(case.domain)))
        return case.shown(self.slope(case, term, interval))

    def slope(self, case: Case, term: Term, interval: Interval) -> Term:
        """The derivative of a branch of the cost, which is shown to exist inside the interval."""
        try:
            slope = derivative(term, interval.atom)
        except NoDerivative:
            raise Stuck(say("no formula is known for the derivative in {}", self.x)) from None
        if not is_defined(literal(slope), interval.inside(case.domain)):
            raise Stuck(say("the derivative in {} was not shown to exist throughout", self.x))
        return slope


def closed_form(problem: Problem) -> Solution | Stuck:
    found = _constrained(problem, _whole(problem) if problem.line.whole else relaxed(problem))
    if isinstance(found, Stuck) or not found.conditions:
        return found
    possible = witness(problem.line.parameters.where(*found.conditions), thorough=False) is not None
    return found if possible else Stuck(found.otherwise)


def _whole(problem: Problem) -> Solution | Stuck:
    found = _joined(
        explore(lambda case: _by_differences(problem, case), problem.case()), problem.line.parameters
    )
    if isinstance(found, Solution) and not found.conditions:
        return replace(found, minimum=problem.at(found.argmin))
    real = found if isinstance(found, NotAttained) else relaxed(problem)
    if isinstance(real, Solution) and real.one_valley:
        return _rounded(problem, real)
    return real if type(real) is type(found) is Stuck else found


def relaxed(problem: Problem) -> Solution | Stuck:
    """The optimum over all real numbers between the ends."""
    return _joined(
        explore(lambda case: _by_derivative(problem, case), problem.case()), problem.line.parameters
    )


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
        steps += _told(problem, case, found)[len(parts) > 1 and len(found) == 1 :]
    return _best(problem, case, interval, _valleys(pieces), steps, pieces)


def _by_differences(problem: Problem, case: Case) -> Solution:
    interval = problem.line.interval(case, rounded=True)
    problem.line.require_continuous(problem.objective, case, interval)
    if len(ends := interval.ends()) == 2 and case.sign(ends[1][0].point - ends[0][0].point - 1) != POSITIVE:
        raise Stuck(say("the range of {} may hold no more than two whole numbers", problem.x))
    inner = interval._replace(highs=tuple(End(end.point - 1) for end in interval.highs))
    change = problem.sense * (problem.at(problem.x + 1) - problem.objective)
    term = normalize(change, knowledge(inner.inside(case.domain)))
    pieces = [piece for part, t in branches(case, term, inner) for piece in chart(case, t, part)]
    opening = say("From {} to {} the objective changes by", problem.x, problem.x + 1)
    steps = [Step(opening, case.shown(term * problem.sense)), *_told(problem, case, pieces)]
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
    turns = zip(pieces, pairwise(_falls(pieces)), strict=False)
    return [piece.interval.highs[-1].point for piece, turn in turns if turn == (True, False)]


def _best(
    problem: Problem,
    case: Case,
    interval: Interval,
    valleys: list[Term],
    steps: list[Step],
    pieces: list[Piece],
) -> Solution:
    """The least of the valleys and of the ends towards which the cost falls."""
    falls, candidates, slides = _falls(pieces), list(valleys), []
    for ends, outward, piece, downhill in (
        (interval.lows, -1, pieces[0], not falls[0]),
        (interval.highs, 1, pieces[-1], falls[-1]),
    ):
        if downhill and ends and ends[-1].closed:
            candidates.insert(0 if outward < 0 else len(candidates), ends[-1].point)
        elif downhill:
            slides.append((case.shown(ends[-1].point) if ends else outward * INFINITY, piece))
    values = {p: _value(problem, case, p) for p in candidates}
    best = candidates[0] if candidates else None
    for rival in candidates[1:]:
        assert best is not None
        best = best if case.decide(values[rival] - values[best], NONNEGATIVE) else rival
    strictly = all(piece.signs in (POSITIVE, NEGATIVE) for _, piece in slides)
    for end, piece in slides:
        steps = [*steps, _beyond(problem, case, end, piece, None if best is None else values[best], strictly)]
    assert best is not None
    argmin, value = case.shown(best), values[best] * problem.sense
    minimum = case.tidied(value, problem.at(readable(best)))
    opening = "So" if len(candidates) == 1 else "Comparing the values at the turning points and the ends,"
    closing = say(
        "{} the objective is {} at {}, where it equals", opening, problem.least, equal(problem.x, argmin)
    )
    return Solution(argmin, minimum, (*steps, Step(closing, minimum)), (), len(candidates) + len(slides) == 1)


def _value(problem: Problem, case: Case, point: Term) -> Term:
    n = case.normalizer({Interval(problem.x).atom: point})
    try:
        return n.term(problem.cost)
    except BadInput:
        raise Stuck(say("the objective could not be evaluated at {}", case.shown(point))) from None


def _beyond(
    problem: Problem, case: Case, end: Formula, piece: Piece, best: Term | None, strictly: bool
) -> Step:
    """Why nothing is gained towards an end that is left out, or else that the optimum is not attained."""
    x = problem.x
    limit = limit_of(problem.objective, (x, end), piece.interval.inside(case.domain))
    endless = limit == -problem.sense * INFINITY
    if best is not None and not endless:
        if limit is None:
            raise Stuck(say("the limit of the objective as {} → {} was not found", x, end))
        if case.decide(case.normalizer().term(limit) * problem.sense - best, NONNEGATIVE):
            return Step(say("As {} → {} the objective tends to {}, which is no better.", x, end, limit))
    if not (endless or strictly):
        raise Stuck(say("the objective is flat, or keeps improving as {} → {}", x, end))
    optimum, moves = ("minimum", "falls") if problem.sense > 0 else ("maximum", "rises")
    how = say("without bound") if endless else say("towards {}", limit) if limit else say("all the way")
    reason = say("{} has no {}: it {} {} as {} → {}.", problem.objective, optimum, moves, how, x, end)
    raise NotAttained(reason + say(" Bound {} on that side, with <= or >=", x))


def _told(problem: Problem, case: Case, pieces: list[Piece]) -> list[Step]:
    """The sign chart in words."""
    words = {
        POSITIVE: "positive",
        NEGATIVE: "negative",
        NONNEGATIVE: "nonnegative",
        NONPOSITIVE: "nonpositive",
    }
    if problem.sense < 0:
        words = dict(zip((NEGATIVE, POSITIVE, NONPOSITIVE, NONNEGATIVE), words.values(), strict=True))
    signs = [words.get(piece.signs, "zero") for piece in pieces]
    if len(pieces) == 1:
        return [Step(say("It is {} on the whole range.", signs[0]))]
    because = pieces[0].because
    since = (
        say(", since {}", because)
        if because and problem.sense > 0 and pieces[1].because == because
        else Words()
    )
    if len(pieces) == 2:
        root = equal(problem.x, case.shown(pieces[0].interval.highs[-1].point))
        return [Step(say("It is {} before {} and {} after{}.", signs[0], root, signs[1], since))]
    told = [
        say("{} for {}", s, between(case, p.interval, p.interval)) for s, p in zip(signs, pieces, strict=True)
    ]
    return [Step(say("It is {}.", say("; ").join(told)))]


def _rounded(problem: Problem, real: Solution) -> Solution:
    below, above = (call(function, real.argmin) for function in ("floor", "ceiling"))
    better = Relation(problem.at(below), "<=" if problem.sense > 0 else ">=", problem.at(above))
    minimum = call("min" if problem.sense > 0 else "max", better.left, better.right)
    closing = say(
        "That is over real {}. The best whole {} is one of its two neighbours.", problem.x, problem.x
    )
    return replace(
        real, argmin=Choice(better, below, above), minimum=minimum, steps=(*real.steps, Step(closing))
    )


# All the cases


def _joined(tree: Tree[Solution], domain: Domain) -> Solution | Stuck:
    if not isinstance(tree, Split):
        return tree
    condition, opposite = tree.condition, tree.condition.negated()
    then, otherwise = (
        _joined(tree.then, domain.where(condition)),
        _joined(tree.otherwise, domain.where(opposite)),
    )
    if isinstance(then, Stuck):
        if isinstance(otherwise, Stuck):
            return otherwise if isinstance(then, NotAttained) else then
        return replace(otherwise, conditions=(opposite, *otherwise.conditions), otherwise=then.reason)
    if isinstance(otherwise, Stuck):
        return replace(then, conditions=(condition, *then.conditions), otherwise=otherwise.reason)
    conditions = tuple(dict.fromkeys(then.conditions + otherwise.conditions))
    argmin = _either(condition, then.argmin, otherwise.argmin, domain.where(*conditions))
    same = then.minimum == otherwise.minimum
    minimum = then.minimum if same else Choice(condition, then.minimum, otherwise.minimum)
    steps = _by_cases(condition, then.steps, otherwise.steps)
    one_valley = then.one_valley and otherwise.one_valley
    return Solution(argmin, minimum, steps, conditions, one_valley, then.otherwise or otherwise.otherwise)


def _either(condition: Relation, then: Formula, otherwise: Formula, domain: Domain) -> Formula:
    """One of the two, or their min or max, if that is proved to be the same as the choice between them."""
    if then == otherwise:
        return then
    here, there = (_order(then, otherwise, domain.where(r)) for r in (condition, condition.negated()))
    if NULL in (here, there):
        return otherwise if here == NULL else then
    if {here, there} != {NONPOSITIVE, NONNEGATIVE}:
        return Choice(condition, then, otherwise)
    function = "min" if here == NONPOSITIVE else "max"
    flat = [f.args if isinstance(f, Call) and f.function == function else (f,) for f in (then, otherwise)]
    return call(function, *dict.fromkeys(flat[0] + flat[1]))


def _order(left: Formula, right: Formula, domain: Domain) -> Signs:
    below, above = (proves(claim, domain, QUICK // 4) for claim in (left <= right, left >= right))
    return (NONPOSITIVE if below else ANY) & (NONNEGATIVE if above else ANY)


def _by_cases(condition: Relation, then: tuple[Step, ...], otherwise: tuple[Step, ...]) -> tuple[Step, ...]:
    """What the two arguments share is said once."""
    shared = next((k for k, (a, b) in enumerate(zip(then, otherwise, strict=False)) if a != b), None)
    if shared is None:
        return then
    first, second = (
        Step(say(opening, r))
        for opening, r in (("Suppose that {}.", condition), ("Now let {}.", condition.negated()))
    )
    return (*then[:shared], first, *then[shared:], second, *otherwise[shared:])
