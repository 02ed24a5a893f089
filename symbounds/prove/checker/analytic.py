"""The rules that move one variable: the mean value theorem, concavity and induction.

The goal is claimed at a point x, and other values t of the variable are visited on the way. Nothing
is assumed of those but where they lie: t is real unless the rule steps through whole numbers, and
the term must be shown to be defined at each. The name x is reused for t.
"""

from contextlib import suppress
from typing import NamedTuple

from symbounds.algebra.calculus import derivative
from symbounds.algebra.normal import Normalizer
from symbounds.algebra.signs import ANY, NONNEGATIVE, NONZERO, NULL, POSITIVE, Signs
from symbounds.algebra.term import Atom, Term
from symbounds.core.errors import Undefined
from symbounds.prove.checker.algebraic import INEQUALITIES
from symbounds.prove.checker.bounds import eliminate, ends
from symbounds.prove.checker.context import Context
from symbounds.prove.checker.goal import Goal, as_variable, duties_of, require
from symbounds.prove.checker.limit import limit


def mean_value(goal: Goal, name: Term, start: Term | None, upward: bool, steep: bool) -> list[Goal]:
    """If f >= 0 at a start free of x, and f' >= 0 strictly between it and x, then f(x) >= 0.

    Downward, f' <= 0. f(x) > 0 if f > 0 at the start, or if f' > 0 (`steep`) and x is not the start.
    Where the start is infinite (None) or f is undefined there, f's limit stands for its value.
    """
    require(goal.signs in INEQUALITIES, "not an inequality")
    x, side = as_variable(name), 1 if upward else -1
    goals: list[Goal] = []
    if start is not None:
        start, goals = goal.admit(start)
        require(x not in start.variables, "the start must be free of the variable")
    value, duties, is_limit = value_at(goal, x, start, side)
    way = eliminate(goal.context, x)
    if start is not None:
        distance = (name - start) * side
        goals.append(Goal.of(goal.context, distance, POSITIVE if steep or is_limit else NONNEGATIVE))
        way = way.assume(distance, POSITIVE)
    for end in ends(goal.context, x).toward(side):
        way = way.assume((end.value - name) * side, POSITIVE)
    slope = Normalizer(way).rebuild(derivative(goal.term, x)) * side
    return [
        *goals,
        *duties,
        *smooth(way, goal.term, x),
        Goal.of(value.context, value.term, NONNEGATIVE if steep else goal.signs),
        Goal.of(way, slope, POSITIVE if steep else NONNEGATIVE),
    ]


class AtEnd(NamedTuple):
    goal: Goal  # with the value there for its term
    duties: list[Goal]
    is_limit: bool


def value_at(goal: Goal, x: Atom, end: Term | None, side: int) -> AtEnd:
    """The goal at an end, or at infinity, that x lies above (side 1) or below (side -1)."""
    if end is None:
        return _limit_along(goal, x, eliminate(goal.context, x), x.term**-1 * -side)
    distance = (x.term - end) * side
    context = eliminate(goal.context.assume(distance, NONNEGATIVE), x)
    n = Normalizer(context, {x: end})
    with suppress(Undefined):
        return AtEnd(Goal(context, n.rebuild(goal.term), goal.signs), goal.duties(n), is_limit=False)
    return _limit_along(goal, x, eliminate(goal.context.assume(distance, POSITIVE), x), end + x.term * side)


def _limit_along(goal: Goal, x: Atom, context: Context, path: Term) -> AtEnd:
    """The goal with the path put for x, in the limit as the x of the path falls to 0."""
    near, n = Normalizer(context.assume(x.term, POSITIVE), {x: path}), Normalizer(context)
    value = limit(n, near.rebuild(goal.term), x)
    return AtEnd(Goal(context, value, goal.signs), goal.duties(n), is_limit=True)


class _Interior(Normalizer):
    """Asks that the argument of every root and function lie strictly inside its domain."""

    def need(self, term: Term, signs: Signs, necessary: bool = True) -> None:
        super().need(term, signs & ~NULL, necessary)


def smooth(context: Context, term: Term, x: Atom) -> list[Goal]:
    """Goals under which a term that has a derivative by the rules is differentiable in x throughout."""
    n = _Interior(context)
    for part in [term, *(arg for a in term.all_atoms() if x in a.variables for arg in a.args)]:
        for a, e in ((a, e) for m, _ in part.ordered() for a, e in m.powers.items() if x in a.variables):
            if e.q > 1 or e < 0:
                n.need(a.value, POSITIVE if e.q > 1 else NONZERO)
            if a.head not in ("name", "base", "power"):
                n.call(a.head, *a.args)
    return duties_of(n)


def concave(goal: Goal, name: Term, low: Term, high: Term) -> list[Goal]:
    """If f'' <= 0 strictly between two ends free of x, then f is least at one of them."""
    require(goal.signs in INEQUALITIES, "not an inequality")
    x, goals = as_variable(name), []
    way = eliminate(goal.context, x)
    for end, side in ((low, 1), (high, -1)):
        end, defined = goal.admit(end)
        require(x not in end.variables, "the ends must be free of the variable")
        value, duties, is_limit = value_at(goal, x, end, side)
        beyond = Goal.of(goal.context, (name - end) * side, POSITIVE if is_limit else NONNEGATIVE)
        goals += [*defined, beyond, *duties, Goal.of(*value)]
        way = way.assume((name - end) * side, POSITIVE)
    slope = derivative(goal.term, x)
    bend = Normalizer(way).rebuild(derivative(slope, x))
    return [*goals, *smooth(way, goal.term, x), *smooth(way, slope, x), Goal.of(way, -bend, NONNEGATIVE)]


def induction(goal: Goal, name: Term, start: Term, upward: bool) -> list[Goal]:
    """For whole numbers: the claim at the start, and a step from each t short of x to the next, give it."""
    x, side, (start, goals) = as_variable(name), 1 if upward else -1, goal.admit(start)
    context = goal.context
    require(context.whole(name) and context.whole(start) and x not in start.variables, "not whole numbers")
    require(goal.signs != ANY, "not a claim about a sign")
    base, duties, is_limit = value_at(goal, x, start, side)
    require(not is_limit, "the term is undefined at the start")
    way = eliminate(context, x).with_integer(x).assume((name - start) * side, NONNEGATIVE)
    for end in ends(context, x).toward(side):
        way = way.assume((end.value - name) * side - 1, POSITIVE if end.strict else NONNEGATIVE)
    n = Normalizer(way, {x: name + side})
    step = Goal(way, n.rebuild(goal.term), goal.signs).under(way.assume(goal.term, goal.signs))
    beyond = Goal.of(context, (name - start) * side, NONNEGATIVE)
    return [*goals, beyond, *duties, Goal.of(*base), *duties_of(n), step]
