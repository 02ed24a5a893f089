"""What `report` returns: the files that it wrote, and why any derivation was not built."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from symbounds.core.steps import Row, say
from symbounds.derive.document.places import Caution
from symbounds.notation.display import Shown


class Failure(NamedTuple):
    """Why a derivation was not built. `refuted` is whether one of its steps is false."""

    name: str
    file: str
    line: int | None
    reason: str
    refuted: bool = False

    def __str__(self) -> str:
        return f"{self.file}:{self.line}: {self.reason}" if self.line else f"{self.file}: {self.reason}"


@dataclass(repr=False)
class Report(Shown):
    built: list[list[Path]] = field(default_factory=list)  # the files of each derivation, the fragment first
    failed: list[Failure] = field(default_factory=list)
    cautions: list[Caution] = field(default_factory=list)  # unproved steps, and unread mathematics
    notes: list[str] = field(default_factory=list)

    @property
    def ok(self) -> bool:
        return not self.failed

    @property
    def written(self) -> list[Path]:
        return [file for made in self.built for file in made]

    def extend(self, other: Report) -> None:
        self.built += other.built
        self.failed += other.failed
        self.cautions += other.cautions
        self.notes += other.notes

    def rows(self) -> list[Row]:
        entries: dict[str, Sequence[object]] = {
            "wrote": [*map(_in_brief, self.built)],
            "note": self.notes,
            "warning": self.cautions,
            "failed": self.failed,
        }
        return [Row(label, say("{}", str(x))) for label, items in entries.items() for x in items]

    def json(self) -> dict[str, Any]:
        return {
            "written": list(map(str, self.written)),
            "failed": [failure._asdict() for failure in self.failed],
            "cautions": [{**x.place._asdict(), "reason": x.reason} for x in self.cautions],
            "notes": self.notes,
        }


def _in_brief(made: list[Path]) -> str:
    fragment, *others = made
    endings = [file.name.removeprefix(fragment.stem) for file in others]
    figures = sum(x.startswith("-figure-") for x in endings)
    listed = [x for x in endings if not x.startswith("-figure-")]
    listed += [f"{figures} figure{'s' * (figures > 1)}"] if figures else []
    return f"{fragment} (also {', '.join(listed)})"
