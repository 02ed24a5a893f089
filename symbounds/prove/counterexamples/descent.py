"""Downhill in the coordinates of a chart, by Hooke and Jeeves' pattern search.

Each sweep tries a step in each variable, which doubles if it helps and shrinks if not. Then the
drift of the last two sweeps is followed for as long as that helps, which carries the search along a
curved valley.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from math import copysign, inf, isinf
from typing import TypeAlias

from symbounds.numeric.precision import Real
from symbounds.prove.counterexamples.coordinates import Coordinate, Place

Score: TypeAlias = Callable[[Place], Real | None]

_FARTHEST = 1e4  # a position beyond this is the end itself
_RETURN = 8.0  # the farthest position that a step back from an end reaches
_LEAST_STEP = 1e-15


class _Best:
    """The place of the least score so far."""

    def __init__(self, score: Score, start: Place) -> None:
        self.score, self.place, self.least = score, start, score(start)

    def improves(self, place: Place) -> bool:
        value = None if place == self.place else self.score(place)
        if is_lower := value is not None and (self.least is None or value < self.least):
            self.place, self.least = place, value
        return is_lower

    def steps(self, i: int, step: float) -> bool:
        """Whether this step in variable i improves on it."""
        return self.improves((*self.place[:i], _moved(self.place[i], step), *self.place[i + 1 :]))


def descend(score: Score, start: Place, sweeps: int) -> Iterator[Place]:
    """Places of ever lower score. A variable that has a value stays put."""
    best, earlier = _Best(score, start), start
    steps = {i: 1.0 for i, coordinate in enumerate(start) if coordinate.value is None}
    for sweep in range(sweeps):
        before = best.place
        for i, step in steps.items():
            taken = next((signed for signed in (step, -step) if best.steps(i, signed)), None)
            steps[i] = 2 * taken if taken else step / 4 if sweep else step * 4
        pairs = zip(best.place, earlier, strict=True)
        drift, earlier = [0.0 if a.u == b.u or isinf(a.u - b.u) else a.u - b.u for a, b in pairs], before
        while best.improves(tuple(map(_moved, best.place, drift))):
            drift = [2 * step for step in drift]
        if best.place is not before:
            yield best.place
        if all(abs(step) < _LEAST_STEP for step in steps.values()):
            return


def _moved(coordinate: Coordinate, step: float) -> Coordinate:
    u = coordinate.u
    u = copysign(min(abs(step), _RETURN), u) if isinf(u) and step * u < 0 else u + step
    return coordinate._replace(u=u if abs(u) < _FARTHEST else copysign(inf, u))
