"""Branch and bound: bisection, with interval arithmetic on each box."""

from fractions import Fraction
from math import floor, inf

from symbounds.algebra.calculus import NoDerivative, derivative
from symbounds.algebra.literal import literal
from symbounds.algebra.signs import POSITIVE, Signs, within
from symbounds.algebra.term import Atom
from symbounds.core.deadline import tick
from symbounds.core.formula import Formula, Name
from symbounds.numeric.interval import Interval, enclose, image
from symbounds.numeric.precision import precision
from symbounds.prove.checker.algebraic import INEQUALITIES
from symbounds.prove.checker.analytic import smooth
from symbounds.prove.checker.context import EVERYWHERE
from symbounds.prove.checker.goal import Goal, Rejected, require
from symbounds.prove.checker.ranges import Range

Side = tuple[Fraction | float, Fraction | float]  # only an infinite end is a float
Box = dict[Atom, Side]
_MOST_BOXES, _MOST_HALVINGS, _BITS = 20_000, 60, 128


def boxes(goal: Goal, most: int) -> list[Goal]:
    """The claim holds if, on each of some boxes that cover the ranges, it holds or a hypothesis fails."""
    context, variables = goal.context, sorted(goal.term.variables)
    is_plain = goal.signs in INEQUALITIES and all(x.is_variable for x in variables)
    require(is_plain, "not a function of variables alone")
    claim = _Claim(goal, variables)
    pending: list[tuple[Box, int]] = [({x: context.range(x.term).interval.ends() for x in variables}, 0)]
    with precision(_BITS):
        for _ in range(min(most, _MOST_BOXES)):
            tick()
            box, depth = pending.pop()
            if not claim.is_plain_on(box) and not claim.holds_by_slopes(box):
                wide = [x for x in variables if box[x][0] < box[x][1]]
                require(wide and depth < _MOST_HALVINGS * len(box), "the claim is not clear on a tiny box")
                x = wide[depth % len(wide)]
                pending += [({**box, x: half}, depth + 1) for half in _halves(*box[x], context.whole(x.term))]
            if not pending:
                return []
    raise Rejected("too many boxes are needed")


class _Claim:
    """A goal as formulas for interval arithmetic, with its gradient and the conditions for that to exist."""

    def __init__(self, goal: Goal, variables: list[Atom]) -> None:
        context, term, self.signs = goal
        self.f = literal(term)
        self.facts = [
            (literal(t), s) for t, s in context.facts if t.variables <= term.variables and len(t.atoms()) > 1
        ]
        try:
            self.gradient = {x: literal(derivative(term, x)) for x in variables}
            self.smooth = [(literal(g.term), g.signs) for x in variables for g in smooth(EVERYWHERE, term, x)]
        except NoDerivative:
            self.gradient, self.smooth = {}, []

    def is_plain_on(self, box: Box) -> bool:
        """Whether the box's image has the right sign, or a hypothesis fails throughout."""
        return within(_signs(self.f, box), self.signs) or any(not _signs(t, box) & s for t, s in self.facts)

    def holds_by_slopes(self, box: Box) -> bool:
        """The mean value form: where f is smooth, f(X) lies in f(c) + f'(X)(X - c) for any point c of X.

        If f is monotone in a variable it is least on one face, so c is taken there.
        """
        if not self.gradient or any(abs(end) == inf for side in box.values() for end in side):
            return False
        whole = _intervals(box)
        if enclose(self.f, whole, _BITS) is None or not all(
            within(_signs(t, box), s) for t, s in self.smooth
        ):
            return False
        centre, spread = {}, Interval.of(0)
        for x, (low, high) in box.items():
            slope = image(self.gradient[x], whole, _BITS)
            c = low if slope.low >= 0 else high if slope.high <= 0 else (low + high) / 2
            centre[x] = c, c
            if low < c < high:
                spread += slope * Interval.of(low - c, high - c)
        least = Range.of(image(self.f, _intervals(centre), _BITS) + spread)
        return within(least.signs | POSITIVE, self.signs)


def _intervals(box: Box) -> dict[Name, Interval]:
    return {Name(x.label): Interval.of(*side) for x, side in box.items()}


def _signs(f: Formula, box: Box) -> Signs:
    return Range.of(image(f, _intervals(box), _BITS)).signs


def _halves(low: Fraction | float, high: Fraction | float, whole: bool) -> list[Side]:
    """A side cut in two: at 0, then geometrically while it is long, then in the middle."""
    middle: Fraction | float
    if low < 0 < high and high - low > 4:
        middle = Fraction(0)
    elif high > 8 * low + 8 and low >= 0:
        middle = 4 * low + 2
    elif low < 8 * high - 8 and high <= 0:
        middle = 4 * high - 2
    else:
        middle = (low + high) / 2
    if whole:
        return [(Fraction(floor(middle) + 1), high), (low, Fraction(floor(middle)))]
    return [(middle, high), (low, middle)]
