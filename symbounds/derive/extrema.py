"""Maxima and minima of formulas, kept flat and without idle arguments.

A side is 1 for the larger and -1 for the smaller, so that one argument serves both directions.
"""

from collections.abc import Callable, Iterable

from symbounds.core.formula import Call, Formula, call

EXTREMUM = {1: "max", -1: "min"}
ROUNDING = {1: "ceiling", -1: "floor"}


def side_of(formula: Formula) -> int:
    """1 for a maximum, -1 for a minimum, and 0 for any other formula."""
    return {"max": 1, "min": -1}.get(formula.function, 0) if isinstance(formula, Call) else 0


def extremum(
    side: int, formulas: Iterable[Formula], reaches: Callable[[Formula, Formula], bool] = lambda a, b: False
) -> Formula:
    """The furthest of the formulas on this side. If `reaches(a, b)`, then b is left out in favour of a."""
    kept = list(dict.fromkeys(x for f in formulas for x in (f.parts if side_of(f) == side else (f,))))
    for b in kept[:]:
        if any(a is not b and reaches(a, b) for a in kept):
            kept.remove(b)
    return call(EXTREMUM[side], *kept) if len(kept) > 1 else kept[0]
