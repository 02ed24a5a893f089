"""A simple choice of the variable in place of the best one, and what it loses.

Let f be a sum of k nonnegative terms, each of which falls or rises. The largest term is least where
the largest falling term meets the largest rising one. There f is at most k times its largest term,
which is at most f anywhere else: so balancing loses a factor of k at most. Where the terms do not
meet in closed form, the leading term of the argmin takes the place of the balance.

For any choice the loss is the ratio to the optimum. It is given exactly if it is a constant, as a
constant where one is proved, and otherwise as a formula, if that is short.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction

from symbounds.algebra.normal import Normalizer, normalize
from symbounds.algebra.readable import readable, size
from symbounds.algebra.signs import NONNEGATIVE
from symbounds.algebra.solve import collect
from symbounds.algebra.term import Term
from symbounds.core.domain import Domain
from symbounds.core.errors import BadInput, tentatively
from symbounds.core.formula import ONE, Add, Formula, Number, Relation, call, equal, formula
from symbounds.core.steps import Step, say
from symbounds.derive.optimization.cases import Case, Stuck, explore
from symbounds.derive.optimization.chart import Interval, chart
from symbounds.derive.optimization.problem import Problem, Solution
from symbounds.derive.rate import Rate
from symbounds.notation.text import text
from symbounds.prove.prover import knowledge, plausible, proves

_FACTORS = tuple(Number(Fraction(c), decimal=True) for c in ("1.1", "1.25", "1.5", "2", "3", "4", "10"))
_LONGEST_LOSS = 40  # in symbols: a longer ratio says nothing that the two values do not


@dataclass(frozen=True)
class Chosen:
    point: Formula
    value: Formula
    steps: tuple[Step, ...] = ()
    conditions: tuple[Relation, ...] = ()
    loss: Formula | None = None  # the value is within this factor of the optimum
    exact: bool = False  # and no nearer


def chosen(
    problem: Problem, point: Formula, solved: Solution | Stuck, factor: Formula | None = None
) -> Chosen:
    """The choice with its loss. `factor` is a bound on that which is already proved."""
    line, case, x = problem.line, problem.case(), problem.x
    needs = [r.substitute({x: point}) for r in line.domain.relations if x in r.variables()]
    needs += [equal(call("floor", point), point)] * line.whole
    conditions = tuple(r for r in needs if not proves(r, line.parameters))
    for broken in (r for r in conditions if proves(r.negated(), line.parameters)):
        raise BadInput(
            f"{text(equal(x, point))} is outside the range: it needs {text(broken)}. Choose another."
        )
    value = problem.at(point)
    with tentatively():
        value = case.tidied(normalize(value, knowledge(line.parameters.where(*conditions))), value)
    opening = Step(say("At {} the objective equals", equal(x, point)), value)
    found = Chosen(point, value, (opening,), conditions, factor)
    return _with_loss(problem, found, solved)


def _with_loss(problem: Problem, found: Chosen, solved: Solution | Stuck) -> Chosen:
    domain, optimum, ratio = problem.line.domain, problem.objective, None
    if isinstance(solved, Solution) and not solved.conditions:
        domain, optimum = problem.line.parameters, solved.minimum
    domain = domain.where(*found.conditions)
    larger, smaller = (found.value, optimum)[:: problem.sense]
    if not proves(smaller > 0, domain):
        return found
    if optimum is not problem.objective:
        n = Normalizer(knowledge(domain))
        ratio = problem.case().tidied(n.divide(n.term(larger), n.term(smaller)), larger / smaller)
    if ratio is None or ratio.names():
        if found.loss:
            return found
        likely = [c for c in _FACTORS if plausible(larger <= c * smaller, domain)]
        if factor := next((c for c in likely[:3] if proves(larger <= c * smaller, domain)), None):
            closing = Step(say("That is within a factor of {} of the optimum.", factor))
            return replace(found, loss=factor, steps=(*found.steps, closing))
    if ratio is None or size(ratio) > _LONGEST_LOSS:
        return found
    closing = Step(say("That differs from the optimum by the factor"), ratio)
    closing = Step(say("That is the optimum itself.")) if ratio == ONE else closing
    return replace(found, loss=ratio, exact=True, steps=(*found.steps, closing))


def balanced(problem: Problem, solved: Solution | Stuck) -> Chosen | Stuck:
    tree = explore(lambda case: _balance(problem, case), problem.case())
    if not isinstance(tree, Chosen):
        return (
            tree
            if isinstance(tree, Stuck)
            else Stuck(say("whether the terms meet depends on the parameters"))
        )
    found = chosen(problem, tree.point, solved, tree.loss)
    return replace(found, steps=(*tree.steps, *found.steps))


def by_rate(problem: Problem, rate: Rate, solved: Solution | Stuck) -> Chosen:
    point = rate.formula("leading")
    assert point
    case = problem.case()
    point = _clamped(case, point, problem.line.interval(case, problem.line.whole))
    try:
        found = chosen(problem, call("ceiling", point) if problem.line.whole else point, solved)
    except BadInput:
        raise Stuck(say("the argmin tends to an end that is left out of the range")) from None
    opening = Step(
        say("As {}, the derivatives of the terms balance at {}.", rate.limit, equal(problem.x, point))
    )
    return replace(found, steps=(opening, *found.steps))


def _balance(problem: Problem, case: Case) -> Chosen:
    x, whole = problem.x, problem.line.whole
    interval = problem.line.interval(case, whole)
    wide = _widest(problem, case, interval)
    falling, rising, inside = *_sorted_terms(problem, case, wide), wide.inside(case.domain)
    meetings = [[_meeting(case, a, b, wide) for b in rising] for a in falling]
    point = _clamped(case, _extreme(case, "max", [_extreme(case, "min", row) for row in meetings]), interval)
    for end, inward in interval.ends():
        if not (end.closed or proves(inward * (point - case.shown(end.point)) > 0, case.domain)):
            raise Stuck(say("the terms may meet outside the range of {}", x))
    count = len(falling) + len(rising)
    loss: Formula | None = formula(count)
    sides = (_extreme(None, "max", list(map(case.shown, terms))) for terms in (falling, rising))
    steps = [
        Step(say("The falling part of the objective meets the rising part where"), equal(*sides)),
        Step(
            say(
                "So the largest term is least at {}, and the sum is within a factor of {} of its minimum.",
                equal(x, point),
                formula(count),
            )
        ),
    ]
    if whole:
        growth = _growth(rising, wide, inside) if proves(point >= 1, case.domain) else None
        point = call("ceiling", point)
        loss = None if growth is None else formula(count * growth)
        steps.append(
            Step(
                say("Rounding up multiplies no term by more than {}.", formula(growth))
                if growth
                else say("Round it up.")
            )
        )
    return Chosen(point, problem.at(point), tuple(steps), loss=loss)


def _clamped(case: Case, point: Formula, interval: Interval) -> Formula:
    for end, inward in interval.ends():
        if end.closed:
            point = _extreme(case, "max" if inward > 0 else "min", [point, case.shown(end.point)])
    return point


def _widest(problem: Problem, case: Case, interval: Interval) -> Interval:
    """All positive x, if the range lies there and the objective is defined there; or else the range."""
    positive = Interval(problem.x).cut(Term({}))[1]
    positive = positive._replace(lows=(positive.lows[0]._replace(closed=False),))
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


def _extreme(case: Case | None, function: str, formulas: list[Formula]) -> Formula:
    """The max or min, without the arguments that are proved not to matter."""
    kept = list(dict.fromkeys(formulas))
    for f in kept[:] if case else ():
        if any(
            g is not f and case and proves(g >= f if function == "max" else g <= f, case.domain) for g in kept
        ):
            kept.remove(f)
    return call(function, *kept) if len(kept) > 1 else kept[0]


def _growth(rising: list[Term], interval: Interval, inside: Domain) -> int | None:
    """A bound on B(y)/B(x) for x <= y <= x + 1 and x >= 1, for every rising term B."""
    x, terms = interval.x, list(map(readable, rising))
    for c in () if interval.highs else (2, 4, 16):
        if all(proves(b.substitute({x: x + 1}) <= c * b, inside.where(x >= 1)) for b in terms):
            return c
    return None
