"""A proof as users hold it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from symbounds.core.domain import Domain, Statement
from symbounds.core.steps import Row, Step, Words, say
from symbounds.notation.display import Shown
from symbounds.prove.checker.replay import Inference
from symbounds.prove.narrate import narrate
from symbounds.prove.stored import Part, written


@dataclass(frozen=True, repr=False)
class Proof(Shown):
    """One or more statements, each with the inferences that the checker replays."""

    parts: tuple[Part, ...]

    def __add__(self, other: Proof) -> Proof:
        return Proof(self.parts + other.parts)

    @property
    def statements(self) -> tuple[Statement, ...]:
        return tuple(statement for statement, _ in self.parts)

    @property
    def steps(self) -> tuple[Step, ...]:
        """The proof as a short argument."""
        return tuple(Step(words) for part in self.parts for words in narrate(*part))

    def json(self) -> dict[str, Any]:
        """The proof in the stored format, which `verify` reads."""
        return written(self.parts)

    def rows(self) -> list[Row]:
        return [_row(*part) for part in self.parts]


def _row(statement: Statement, inferences: tuple[Inference, ...]) -> Row:
    where = say("  for {}", statement.domain) if statement.domain != Domain() else Words()
    return Row("proved", say("{}", statement.claim) + where, tuple(narrate(statement, inferences)))
