"""Points with coordinates 1, 0 and -1 that meet many relations at once, by backtracking.

A bound derived from a chain of hypotheses is tight only where all of them are, and random points
never land there.
"""

from collections.abc import Iterator
from fractions import Fraction

from symbounds.core.deadline import tick
from symbounds.core.formula import Name, Relation, formula
from symbounds.prove.counterexamples.probe import truth

_VALUES = 1, 0, -1
_MOST_TRIES, _UNLINKED_TRIES = 3000, 200  # the second, where no hypothesis links two names and so prunes


def vertices(relations: list[Relation]) -> Iterator[dict[Name, Fraction]]:
    """The names of the first relation are fixed first, then those that complete another soonest."""
    pending, order = (
        [(relation, relation.names()) for relation in relations],
        sorted(relations[0].names(), key=repr),
    )
    while missing := [names.difference(order) for _, names in pending if not names.issubset(order)]:
        nearest: set[Name] = min(missing, key=len)
        order += sorted(nearest, key=repr)
    due = [
        [r for r, names in pending if x in names and names.issubset(order[: k + 1])]
        for k, x in enumerate(order)
    ]
    stack: list[tuple[int, ...]] = [(value,) for value in reversed(_VALUES)] if order else []
    is_linked = any(len(names) > 1 for _, names in pending[1:])
    for _ in range(_MOST_TRIES if is_linked else _UNLINKED_TRIES):
        if not stack:
            return
        tick()
        values = stack.pop()
        point = {name: formula(value) for name, value in zip(order, values, strict=False)}
        if not all(truth(relation, point) for relation in due[len(values) - 1]):
            continue
        if len(values) == len(order):
            yield dict(zip(order, map(Fraction, values), strict=True))
        else:
            stack += [(*values, value) for value in reversed(_VALUES)]
