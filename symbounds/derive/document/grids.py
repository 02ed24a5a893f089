"""The values of quantities on a grid of points, and the caption that says what they are.

Every value is certified. Where the hypotheses fail there is no value, and a quantity with no value at
all is refused with the reason.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeGuard

from symbounds.core.deadline import time_limit
from symbounds.core.errors import BadInput, Undecided
from symbounds.core.formula import Name, equal
from symbounds.core.steps import Words, say
from symbounds.derive.composition.putting import Values
from symbounds.derive.document.quantities import Quantity
from symbounds.derive.document.sentences import capitalized, series
from symbounds.notation.text import text

_SHORT_SUBJECT = 40  # characters of a caption; a longer one is followed by a comma


def is_list(x: object) -> TypeGuard[Iterable[Any]]:
    return isinstance(x, Iterable) and not isinstance(x, str | Mapping | set)


def columns_of(
    quantities: list[Quantity], points: Sequence[Values], fixed: Values, digits: int, seconds: float | None
) -> list[list[str | None]]:
    """For each quantity, its decimal digits at each point. The time limit is for each value."""
    _require_names(quantities, [*points[0], *fixed])
    return [_column(quantity, points, fixed, digits, seconds) for quantity in quantities]


def _require_names(quantities: list[Quantity], given: list[Name]) -> None:
    known = set().union(*(quantity.names | quantity.domain.names() for quantity in quantities))
    for name in given:
        if given.count(name) > 1 or name not in known:
            fault = "is both varied and fixed" if name in known else "does not occur"
            raise BadInput(f"{text(name)} {fault}. The variables are {', '.join(sorted(map(text, known)))}.")
    if missing := set().union(*(quantity.names for quantity in quantities)) - {*given}:
        raise BadInput(f"no value was given for {', '.join(sorted(map(text, missing)))}. Add it to `at`.")


def _column(
    quantity: Quantity, points: Sequence[Values], fixed: Values, digits: int, seconds: float | None
) -> list[str | None]:
    values, first_refusal = list[str | None](), None
    for point in points:
        try:
            with time_limit(seconds):
                values.append(quantity.at({**point, **fixed}, digits))
        except BadInput as refusal:
            values.append(None)
            first_refusal = first_refusal or refusal
        except Undecided as error:
            raise Undecided(f"no value of {text(quantity.name)} at {text(_listed(point))}: {error}") from None
    if first_refusal and not any(values):
        raise first_refusal
    return values


def caption_of(quantities: list[Quantity], fixed: Values, against: Name | None = None) -> Words:
    subjects = [*dict.fromkeys(quantity.subject for quantity in quantities)]
    caption = series(subjects, last=", and " if len(subjects[0].pieces) > 1 else " and ")
    if against:
        caption += say(", against {}" if len(text(caption)) > _SHORT_SUBJECT else " against {}", against)
    return capitalized(caption + (say(", at {}.", _listed(fixed)) if fixed else say(".")))


def _listed(point: Values) -> Words:
    return series(equal(name, value) for name, value in point.items())
