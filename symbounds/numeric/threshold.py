"""The certified threshold of an inequality: its last crossing, never an early one.

Bounds often hold for tiny samples too, and then fail for a long while. So the search starts from the
far end of the range, shows that the inequality holds there, and walks in to the first failure.
"""

from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import Any, Literal

from symbounds.core.errors import BadInput
from symbounds.core.formula import Formula, Name, Relation
from symbounds.notation.text import text
from symbounds.numeric.certified import Values, described
from symbounds.numeric.curve import Curve
from symbounds.numeric.precision import bits_for, precision
from symbounds.numeric.roots import Search, Stretch
from symbounds.numeric.span import Range, inner_points, is_infinite


class NoThreshold(BadInput):
    """The inequality certainly fails at the far end of the range, or holds on all of an endless one."""


@dataclass(frozen=True, slots=True)
class Threshold:
    value: Any  # an int for a whole unknown, and otherwise an mpmath number
    point: Formula  # exactly the value, or within its last digit on the side that holds
    failing: Formula | None  # the nearest point seen to fail; None if it holds on the whole range
    earlier: Formula | None  # a point past that one at which it holds again, if one was seen


@dataclass(frozen=True, slots=True)
class Crossing:
    value: Any  # for a whole unknown, the first int after the change
    holds_after: bool


def _search(
    relation: Relation, unknown: Name, values: Values, span: Range, whole: bool, digits: int
) -> Search:
    if relation.op in ("==", "!="):
        raise BadInput(f"{text(relation)} has no threshold. Write it as an inequality, with <= or >=.")
    claim = relation.ascending()
    curve = Curve(claim.right, claim.left, unknown, values, span, whole, bits_for(digits))
    return Search(curve, strict=claim.op == "<")


def threshold(
    relation: Relation,
    unknown: Name,
    values: Values,
    span: Range,
    whole: bool,
    digits: int = 15,
    direction: Literal[">=", "<="] = ">=",
) -> Threshold:
    """The least x0 of the range such that the relation holds for all x >= x0; for "<=", the mirror image.

    Points where the relation is undefined are left out of the range.
    """
    inward = -1 if direction == ">=" else 1
    with precision(bits_for(digits) + 64):
        search = _search(relation, unknown, values, span, whole, digits)
        curve, holding, failure = search.curve, [], None
        for stretch in search.stretches(inward):
            if not stretch.holds:
                failure = stretch
                break
            holding.append(stretch)
        ends = (search.first_defined(stretch, -inward) for stretch in reversed(holding))
        if (x := next((end for end in ends if end is not None), None)) is None:
            raise _fails(relation, curve, failure, direction) if failure else curve.nowhere_defined(relation)
        if is_infinite(x):
            raise NoThreshold(
                f"{text(relation)} holds for every {text(unknown)}. Give {text(unknown)} a range."
            )
        if failure is None:
            return Threshold(curve.number(x, digits), curve.formula_of(x), None, None)
        failing = (failure.low, failure.high)[::inward][0]
        again = [
            p for p in curve.probed() if search.truth(p) and (p < failing if inward < 0 else p > failing)
        ]
        earlier = curve.formula_of(min(again, key=lambda p: inward * p)) if again else None
        return Threshold(curve.number(x, digits), curve.formula_of(x), curve.formula_of(failing), earlier)


def _fails(relation: Relation, curve: Curve, failure: Stretch, direction: str) -> NoThreshold:
    x, end = text(curve.unknown), failure.high if direction == ">=" else failure.low
    size, extreme = ("large", "largest") if direction == ">=" else ("small", "smallest")
    near = f", near {curve.describe(end)}" if end is curve.low or end is curve.high else ""
    where = f"for all {size} {x}" if is_infinite(end) else f"at the {extreme} values of {x}{near}"
    at = described(curve.values, curve.values.keys())
    return NoThreshold(
        f"{text(relation)} fails {where}{f' when {at}' if at else ''}, so it has no threshold."
        " Check its direction and its values."
    )


def crossings(
    relation: Relation, unknown: Name, values: Values, span: Range, whole: bool = False, digits: int = 15
) -> tuple[bool, list[Crossing]]:
    """Whether the relation holds at the bottom of the range, and each place where that changes, in order.

    For a real unknown, a single point at which the two sides only touch is no change.
    """
    with precision(bits_for(digits) + 64):
        search = _search(relation, unknown, values, span, whole, digits)
        curve = search.curve
        found = [(s, x) for s in search.stretches(1) if (x := search.first_defined(s, 1)) is not None]
        if not found:
            raise curve.nowhere_defined(relation)
        found = [(s, x) for s, x in found if whole or not _is_touch(curve, s)] or found
        changes = [
            Crossing(curve.number(x, digits), stretch.holds)
            for (before, _), (stretch, x) in pairwise(found)
            if stretch.holds != before.holds
        ]
        return found[0][0].holds, changes


def solutions(
    relation: Relation, unknown: Name, values: Values, span: Range, whole: bool, digits: int
) -> list[Formula]:
    """A few points from each run on which the relation holds. If there are none, it certainly never does."""
    with precision(bits_for(digits) + 64):
        search, points = _search(relation, unknown, values, span, whole, digits), []
        curve = search.curve
        found = (s for s in search.stretches(1) if search.first_defined(s, 1) is not None)
        for run in (list(run) for holds, run in groupby(found, lambda s: s.holds) if holds):
            a, b = run[0].low, run[-1].high
            points += inner_points(a, b, whole) if a < b else [a]
            points += [
                x for x in (a, b) if (whole or x is curve.low or x is curve.high) and not curve.is_open(x)
            ]
        return list(dict.fromkeys(map(curve.formula_of, points)))


def _is_touch(curve: Curve, stretch: Stretch) -> bool:
    return stretch.low is stretch.high and curve.probe(stretch.low).sign == 0
