"""The measures of a finite class of functions, as Anthony defines them.

Finding any of them exactly can take exponential time. Each search stops after `steps` steps, and
its `Measure` then holds the bounds that were proved by then.
"""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from numbers import Rational, Real
from os import PathLike
from typing import Any, Generic, TypeVar

from symbounds.core.errors import BadInput, Undecided
from symbounds.core.formula import formula
from symbounds.core.steps import Row, Words, say
from symbounds.empirical import shattering
from symbounds.empirical.covering import Cover, Norm, covering_number
from symbounds.empirical.search import STEPS
from symbounds.empirical.shattering import Rule, Shattered, Traces
from symbounds.empirical.spreadsheet import read_csv
from symbounds.empirical.table import Table, exact
from symbounds.notation.display import Shown

Witness = TypeVar("Witness", Shattered, Traces, Cover)
_SHOWN = 8  # the most centres that a summary lists
_NORMS: dict[str, Norm] = {"l1": "L1", "sup": "sup"}


@Rational.register
@dataclass(frozen=True, repr=False, eq=False)
class Measure(Shown, Generic[Witness]):
    """A whole number between `lower` and `upper`. Where they meet, it can stand for that number.

    The witness attains `upper` for a covering number, and `lower` for the other measures.
    """

    name: str
    lower: int
    upper: int
    witness: Witness

    @property
    def value(self) -> int:
        if self.lower < self.upper:
            raise Undecided(
                f"the {self.name} is from {self.lower} to {self.upper}: the search did not settle it. "
                "Raise `steps`, or use `.lower` or `.upper`, whichever is safe in your bound."
            )
        return self.lower

    def __index__(self) -> int:
        return self.value

    __int__ = __index__
    numerator, denominator = property(__index__), 1  # what a reader of exact values asks of a Rational

    def __eq__(self, other: object) -> bool:
        return self.value == other if isinstance(other, Real) else NotImplemented

    def __hash__(self) -> int:
        return hash(self.value)

    def rows(self) -> list[Row]:
        lower, upper = formula(self.lower), formula(self.upper)
        size = (
            say("{}", lower)
            if lower == upper
            else say("from {} to {} (raise steps to narrow it)", lower, upper)
        )
        return [Row(self.name, size), *_describe(self.witness)]


class FiniteClass(Shown):
    """Functions on finitely many points: one row of `values` for each function, one column for each point.

    Decimals and fractions are exact. Witnesses count rows and columns from 0.
    """

    def __init__(self, values: Any) -> None:
        self._table = Table.of(values)

    @classmethod
    def from_csv(
        cls,
        path: str | PathLike[str],
        *,
        header: bool | None = None,
        labels: bool | None = None,
        decimal: str | None = None,
    ) -> FiniteClass:
        """Read a class from a file. The options are needed only where the file is ambiguous.

        `header` says whether the first row names the points, `labels` whether the first column
        names the functions, and `decimal` whether the decimal mark is "." or ",".
        """
        return cls(read_csv(path, header, labels, decimal))

    def __len__(self) -> int:
        """The number of distinct functions."""
        return len(self._table.rows)

    @property
    def points(self) -> int:
        return self._table.points

    @property
    def functions(self) -> list[list[Fraction]]:
        """The values of the distinct functions."""
        return [[x * self._table.unit for x in row] for row in self._table.rows]

    def growth(self, m: int, *, steps: int = STEPS) -> Measure[Traces]:
        """The most distinct traces of a two-valued class on at most m points."""
        self._need_two_values("growth function", "covering_number(eps)")
        m = _whole("m", m)
        return Measure(f"growth function at {m}", *shattering.growth(self._table, m, _whole("steps", steps)))

    def vc_dimension(self, *, steps: int = STEPS) -> Measure[Shattered]:
        """The most points on which a two-valued class has every pattern."""
        self._need_two_values("VC dimension", "pseudo_dimension()")
        return self._dimension("VC dimension", shattering.pseudo, Fraction(0), steps)

    def pseudo_dimension(self, *, steps: int = STEPS) -> Measure[Shattered]:
        """The most points, with levels r, that have every pattern of f >= r and f < r (Definition 5.2)."""
        return self._dimension("pseudo-dimension", shattering.pseudo, Fraction(0), steps)

    def fat_shattering(self, gamma: object, *, steps: int = STEPS) -> Measure[Shattered]:
        """The same for f >= r + gamma and f <= r - gamma (Definition 5.6)."""
        scale = _positive("gamma", gamma)
        return self._dimension(f"fat-shattering dimension at {scale}", shattering.fat, scale, steps)

    def band_dimension(self, gamma: object, *, steps: int = STEPS) -> Measure[Shattered]:
        """The most pairs (x, y) that have every pattern of |f(x) - y| >= gamma. Two may share an x."""
        scale = _positive("gamma", gamma)
        return self._dimension(f"band dimension at {scale}", shattering.band, scale, steps)

    def covering_number(self, eps: object, norm: str = "L1", *, steps: int = STEPS) -> Measure[Cover]:
        """The fewest closed balls of radius eps, centred anywhere, that cover the class.

        "L1" is the mean absolute difference over the points, and "sup" the largest.
        """
        scale = _positive("eps", eps)
        if (known := _NORMS.get(str(norm).lower())) is None:
            raise BadInput(f'the norm of a covering number must be "L1" or "sup", not {norm!r}.')
        found = covering_number(self._table, scale, known, _whole("steps", steps))
        return Measure(f"{known} covering number at {scale}", *found)

    def rows(self) -> list[Row]:
        return [
            Row("distinct functions", say("{}", formula(len(self)))),
            Row("points", say("{}", formula(self.points))),
        ]

    def _dimension(self, name: str, rule: Rule, gamma: Fraction, steps: int) -> Measure[Shattered]:
        return Measure(name, *shattering.dimension(self._table, rule, gamma, _whole("steps", steps)))

    def _need_two_values(self, measure: str, instead: str) -> None:
        if (count := len(set().union(*self._table.rows))) > 2:
            raise BadInput(
                f"the {measure} needs a class with two values, such as 0 and 1, but this one has {count}. "
                f"Use {instead}."
            )


def _positive(name: str, value: object) -> Fraction:
    if (number := exact(value)) is None or number <= 0:
        raise BadInput(f"{name} must be a positive decimal or fraction, such as 0.25 or 1/4, not {value!r}.")
    return number


def _whole(name: str, value: object) -> int:
    if (number := exact(value)) is None or number < 0 or number.denominator > 1:
        raise BadInput(f"{name} must be a whole number, 0 or more, not {value!r}.")
    return int(number)


def _listed(values: tuple[int | Fraction, ...]) -> Words:
    return say("({})", say(", ").join([say("{}", formula(x)) for x in values]))


def _describe(witness: Shattered | Traces | Cover) -> list[Row]:
    if isinstance(witness, Cover):
        more = [say("...")] if len(witness.centres) > _SHOWN else []
        return [Row("centres", say(", ").join([*map(_listed, witness.centres[:_SHOWN]), *more]))]
    if not witness.points:
        return []
    levels = [Row("levels", _listed(witness.levels))] if isinstance(witness, Shattered) else []
    return [Row("points", _listed(witness.points)), *levels]
