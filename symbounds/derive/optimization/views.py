"""What the results of `optimize` and `compare` share: lazy attempts, and ways of showing what they found."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeVar

import mpmath

from symbounds.algebra.abbreviate import abbreviate
from symbounds.core.deadline import time_limit
from symbounds.core.domain import Domain
from symbounds.core.errors import TooLarge, Undecided, Undefined
from symbounds.core.formula import INFINITY, Formula, Name, Number, equal
from symbounds.core.steps import Row, Words, say
from symbounds.derive.optimization.cases import Stuck
from symbounds.numeric import certified

T = TypeVar("T")


def attempt(work: Callable[[], T], timeout: float | None) -> T | Stuck:
    """The result, or the reason why there is none."""
    try:
        with time_limit(timeout):
            return work()
    except Stuck as stuck:
        return stuck
    except (Undecided, TooLarge, Undefined) as error:
        return Stuck(say("{}", str(error).rstrip(".")))


def decimal(x: Any, digits: int) -> str:
    return str(x) if isinstance(x, int) else str(mpmath.nstr(x, digits)).removesuffix(".0")


def about(x: Formula) -> Words:
    """A formula, with its decimal value if it is an irrational constant."""
    if x.names() or isinstance(x, Number) or INFINITY in x.walk():
        return say("{}", x)
    return say("{} ≈ {}", x, certified.approximate(x, digits=4))


def read_row(question: Words, domain: Domain) -> Row:
    return Row("read", question + (say(",  for {}", domain) if domain.names() else Words()))


def rows_of(entries: Sequence[tuple[str, Name | None, Formula]], taken: Iterable[Name]) -> list[Row]:
    """A row for each label, name and formula, and one more for the parts that are given names."""
    formulas, definitions = abbreviate([f for _, _, f in entries], taken)
    rows = [
        Row(label, say("{}", equal(x, f) if x else f))
        for (label, x, _), f in zip(entries, formulas, strict=True)
    ]
    named = [say("{}", equal(*definition)) for definition in definitions]
    return rows + [Row("where", first, tuple(named[1:])) for first in named[:1]]
