"""Where a formula blows up between two points, so that a drawing does not join them. Nothing is certified."""

from collections.abc import Iterator
from fractions import Fraction
from heapq import nlargest
from itertools import pairwise

from symbounds.core.errors import tentatively
from symbounds.core.formula import Big, Formula, Name, Number
from symbounds.numeric import certified
from symbounds.numeric.interval import Interval, enclose

_HALVINGS, _FOLLOWED = 40, 4  # how often pieces are halved, and how many of them at once
_TOWERS = 1000  # so near a pole, a formula is this many times its size at the two points


def poles(formula: Formula, x: Name, points: list[Number]) -> Iterator[Number]:
    """A point very near a pole, for each two neighbours between which one is found."""
    if any(isinstance(part, Big) for part in formula.walk()):  # too slow to enclose so often
        return

    def wild(*pieces: tuple[Fraction, Fraction]) -> list[tuple[Fraction, Fraction]]:
        return [piece for piece in pieces if enclose(formula, {x: Interval.of(*piece)}, 192) is None]

    def size(u: Fraction) -> float:
        return abs(float(certified.ball(formula, {x: Number(u)}, 16)))

    def inside(a: Fraction, b: Fraction) -> Fraction:
        return a + (b - a) * 50 / 101  # a pole is often at the very middle

    for left, right in wild(*pairwise(point.value for point in points)):
        with tentatively():
            beside, pieces = max(size(left), size(right)), [(left, right)]
            for _ in range(_HALVINGS):
                halves = wild(*(half for a, b in pieces for half in pairwise((a, (a + b) / 2, b))))
                pieces = nlargest(_FOLLOWED, halves, key=lambda piece: size(inside(*piece)))
            if pieces and size(near := inside(*pieces[0])) > _TOWERS * beside:
                yield Number(near)
