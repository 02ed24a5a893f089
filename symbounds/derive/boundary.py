"""What `invert`, `optimize`, `rate` and `compare` do alike with the user's names and values.

A name such as c_1, L_f or ‖w‖ has arguments, and the methods below work on plain variables. If it
depends on nothing that moves, it is one number throughout the question. So it is *sealed*: a plain
variable that prints just like it stands in its place, and every answer is *opened* on its way out.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, TypeVar

from symbounds.core.domain import Domain
from symbounds.core.errors import BadInput, Undecided
from symbounds.core.formula import Big, Formula, Name, Relation, equal, wholeness
from symbounds.core.steps import Row, throughout
from symbounds.notation.display import Shown, as_sympy
from symbounds.notation.read import read_values
from symbounds.notation.spelling import SEAL, reads_as, unsealed
from symbounds.notation.text import plain, text
from symbounds.numeric import certified
from symbounds.numeric.precision import bits_for

T = TypeVar("T")
Values = Mapping[Name, Formula]


# Names


@dataclass(frozen=True)
class Seal:
    """Called on a formula, or on any value made of formulas, it puts the stand-ins for their names."""

    stand_ins: Values

    @classmethod
    def of(
        cls, formulas: Iterable[Formula | Relation], domain: Domain, moving: Collection[Name | None]
    ) -> Seal:
        """A member of a sequence that is summed over, or spoken of for all indices, stays as it is."""
        sides = [
            x if isinstance(x, Formula) else x.excess
            for x in (*formulas, *domain.relations, *domain.integers)
        ]
        bodies = [part.body for side in sides for part in side.walk() if isinstance(part, Big)]
        free = set().union(*(side.variables() for side in sides))
        sequences = {name.text for body in bodies for name in body.names() - free}
        sequences |= {
            name.text for u in domain.universals for name in u.relation.names() if u.index in name.variables()
        }
        return cls(
            {
                name: Name(plain(name) + SEAL)
                for name in set().union(*(side.names() for side in sides))
                if name.args
                and name.text not in sequences
                and (name.variables() - {name}).isdisjoint(moving)
                and reads_as(plain(name), name)
            }
        )

    def __call__(self, x: T) -> T:
        return throughout(x, Formula, lambda f: f.substitute(self.stand_ins)) if self.stand_ins else x


def opened(x: T) -> T:
    """With the user's own names for their stand-ins."""

    def restore(formula: Formula) -> Formula:
        inner = formula.map(restore)
        return unsealed(inner) if isinstance(inner, Name) else inner

    return throughout(x, Formula, restore)


def sympy_of(x: Formula | Relation | None) -> Any:
    return as_sympy(opened(x))


def require_plain(x: Name, *formulas: Formula | Relation) -> None:
    """Raise unless x is a variable of the formulas, and stands in no opaque quantity."""
    subject, names = " or ".join(map(text, formulas)), set().union(*(f.names() for f in formulas))
    if not any(x in f.variables() for f in formulas):
        others = ", ".join(sorted(map(text, names))) or "none"
        raise BadInput(f"{text(x)} does not occur in {subject}. Name one of the variables: {others}.")
    if opaque := sorted(text(name) for name in names - {x} if x in name.variables()):
        raise BadInput(
            f"{opaque[0]} is an opaque quantity, so it is not known how {subject} varies with {text(x)}."
            " Put a bound in its place, or a plain variable."
        )


# Values


def parameters_of(
    formulas: Iterable[Formula | Relation], over: Collection[Name], domain: Domain
) -> list[Name]:
    """The names that need a value before those that vary have one."""
    bounding = [r for r in domain.relations if not r.names().isdisjoint(over)]
    return sorted(set().union(*(f.names() for f in (*formulas, *bounding))) - {*over}, key=text)


def checked_values(
    given: object, formulas: Collection[Formula | Relation], over: Collection[Name], domain: Domain
) -> dict[Name, Formula]:
    """The user's numbers, one for each parameter, if the assumptions allow them.

    A value for a name that the question lacks is ignored, so that one set of values serves many questions.
    """
    values, needed = read_values(given), parameters_of(formulas, over, domain)
    listed = f"The values needed are: {', '.join(map(text, needed)) or 'none'}."
    if clash := sorted(map(text, values.keys() & {*over})):
        raise BadInput(f"{clash[0]} is what varies here, so it takes no value. {listed}")
    summed = {name for f in formulas for name in f.names() - f.variables()}  # given as g_1, g_2, ...
    supplied = {name for name in summed if any(name.text == other.text for other in values)} | values.keys()
    if missing := [text(name) for name in needed if name not in supplied]:
        raise BadInput(f"a value is needed for {', '.join(missing)}. {listed}")
    for name, value in values.items():
        if value.names():
            raise BadInput(f"the value of {text(name)} must be a number, not {text(value)}.")
        if name in domain.integers and not certified.holds(wholeness(value)):
            raise BadInput(
                f"{text(name)} is assumed whole, but is given {text(value)}. Change one of the two."
            )
    for relation in domain.relations:
        if relation.names() <= values.keys() and not (holds := certified.holds(relation, values)):
            at = ", ".join(text(equal(name, v)) for name, v in values.items() if name in relation.names())
            if holds is None:
                raise Undecided(f"the assumption {text(relation)} could not be decided at {at}.")
            raise BadInput(
                f"the assumption {text(relation)} fails at {at}. Change the values or the assumption."
            )
    return values


def number(formula: Formula, values: Values, digits: int) -> Any:
    """The value as an mpmath number, with every digit right."""
    from symbounds.numeric.rounding import rounded_mpf

    return rounded_mpf(certified.ball(formula, values, bits_for(digits)), digits)


def digits_asked(digits: int | None) -> int:
    """By default, mpmath's working precision. mpmath is loaded only when a number is asked for."""
    from mpmath import mp

    return int(mp.dps) if digits is None else digits


@dataclass(frozen=True, repr=False)
class Summary(Shown):
    """A result with its numbers at some values."""

    lines: list[Row]

    def rows(self) -> list[Row]:
        return self.lines
