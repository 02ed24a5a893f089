"""The optimum at given values of the parameters, with every digit certified.

The last variable is found by branch and bound, and the others follow from their formulas in it. Where
a brief search cannot certify its answer, as at a tie, the closed form is evaluated. If there is none,
the search is made at length.
"""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any, NamedTuple

import mpmath
from flint import arb

from symbounds.core.errors import OutOfTime, Undecided
from symbounds.core.formula import Formula, Name
from symbounds.derive.boundary import Values, number
from symbounds.derive.optimization.cases import Stuck
from symbounds.derive.optimization.elimination import Reduced
from symbounds.derive.optimization.line import Line
from symbounds.derive.optimization.problem import NotAttained, Problem
from symbounds.notation.read import read_formula
from symbounds.notation.text import text
from symbounds.numeric import certified
from symbounds.numeric.curve import PIECES
from symbounds.numeric.interval import Interval, enclose
from symbounds.numeric.minimum import NoMinimum, minimum
from symbounds.numeric.precision import bits_for, precision
from symbounds.numeric.rounding import rounded_mpf

_BRIEF = 200  # pieces, in the search that comes before the closed form
_SPARE_DIGITS = 15  # of the last variable, when others follow from it


class Numbers(NamedTuple):
    """Each is an mpmath number, or an int for a whole variable."""

    places: Mapping[Name, Any]
    value: Any


def optimum_at(reduced: Reduced, values: Values, digits: int) -> Numbers:
    try:
        return _searched(reduced, values, digits, _BRIEF)
    except OutOfTime:
        raise
    except Undecided:
        solved = reduced.solved
    if isinstance(solved, NotAttained):
        raise NoMinimum(f"{solved}.")
    if isinstance(solved, Stuck) or not all(certified.holds(c, values) for c in solved.conditions):
        return _searched(reduced, values, digits, PIECES)
    places = {x: _place(reduced, x, reduced.argmin(x, solved), values, digits) for x in reduced.best}
    return Numbers(places, number(solved.minimum, values, digits))


def _searched(reduced: Reduced, values: Values, digits: int, pieces: int) -> Numbers:
    if len(reduced.best) == 1:
        point, value = _branch_and_bound(reduced.problem, values, digits, pieces)
        return Numbers({reduced.problem.x: point}, value)
    point, value = _branch_and_bound(reduced.problem, values, digits + _SPARE_DIGITS, pieces)
    places = {x: _following(reduced, x, point, values, digits) for x in reduced.best}
    return Numbers(places, number(read_formula(value), {}, digits))


def _branch_and_bound(problem: Problem, values: Values, digits: int, pieces: int) -> tuple[Any, Any]:
    """The best point, and the objective there."""
    line = problem.line
    try:
        point, least = minimum(problem.cost, line.x, values, line.span(values), line.whole, digits, pieces)
    except NoMinimum as error:
        opening = "" if problem.sense > 0 else f"{text(problem.objective)} has no maximum, because "
        raise NoMinimum(f"{opening}{error}") from None
    _require_attained(line, point, values, digits)
    return point, least if problem.sense > 0 else mpmath.fneg(least, exact=True)


def _require_attained(line: Line, point: Any, values: Values, digits: int) -> None:
    """Raise if a point, known to these digits, may be one that a hypothesis only just leaves out."""
    margin = Fraction(1, 10 ** (digits + 1))
    for r in (r for r in line.constraints if r.op in ("<", ">", "!=") and not line.whole):
        sides = ({**values, line.x: read_formula(point) * (1 + k * margin)} for k in (1, -1))
        if {certified.sign(r.excess, side) for side in sides} not in ({1}, {-1}):
            raise Undecided(
                f"the best {text(line.x)} is at or next to a point where {text(r)} fails, so the optimum"
                " may not be attained. Allow equality there, or narrow the range."
            )


def _following(reduced: Reduced, name: Name, point: Any, values: Values, digits: int) -> Any:
    """The best value of a variable, enclosed over all that the last variable's digits allow."""
    x, formula = reduced.problem.x, reduced.best[name]
    if isinstance(point, int) or x not in formula.names():
        return _place(reduced, name, formula, {**values, x: read_formula(point)}, digits)
    bits = bits_for(digits + _SPARE_DIGITS)
    with precision(bits):
        near = arb(point) * arb(1, arb(10) ** (2 - digits - _SPARE_DIGITS))
        found = enclose(certified.closed(formula, values, x), {x: Interval(near.lower(), near.upper())}, bits)
        if found is None or (ball := found.ball()).rel_accuracy_bits() < bits_for(digits):
            raise Undecided(
                f"the digits of the best {text(name)} could not be certified. Ask for more or fewer."
            )
        return int(ball.unique_fmpz()) if name in reduced.integers else rounded_mpf(ball, digits)


def _place(reduced: Reduced, name: Name, formula: Formula, values: Values, digits: int) -> Any:
    return certified.ceiling(formula, values) if name in reduced.integers else number(formula, values, digits)
