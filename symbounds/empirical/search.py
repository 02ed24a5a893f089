"""What the exponential searches share: a limit counted in steps, and sets held as bits."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from symbounds.core.deadline import tick

STEPS = 5_000_000  # a step is about the work of intersecting two small sets of functions

Node = TypeVar("Node")


class Spent(Exception):
    """The steps ran out. The search that catches this reports the bounds that it has."""


@dataclass
class Budget:
    left: int

    def spend(self, steps: int) -> None:
        tick()
        self.left -= steps
        if self.left < 0:
            raise Spent


def members(functions: int) -> Iterator[int]:
    """The elements of a set that is held as the bits of an integer, least first."""
    while functions:
        least = functions & -functions
        yield least.bit_length() - 1
        functions ^= least


def bits(chosen: NDArray[np.bool_]) -> int:
    """The set of the places where an array is true."""
    return int.from_bytes(np.packbits(chosen, bitorder="little").tobytes(), "little")


def depth_first(root: Node, children: Callable[[Node], Iterator[Node]]) -> Iterator[Node]:
    """Every node of a tree, however deep. A child is made only when its turn comes."""
    path = [iter([root])]
    while path:
        if (node := next(path[-1], None)) is None:
            path.pop()
        else:
            yield node
            path.append(children(node))
