"""The findings of an audit, and how they read: as a compiler's messages do, suspect lines first."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, get_args

from symbounds.core.domain import Domain
from symbounds.core.errors import BadInput
from symbounds.core.steps import Row, Words, say
from symbounds.notation.display import Shown
from symbounds.notation.latex import latex
from symbounds.notation.text import plain, text
from symbounds.paper.facts import Distance, Fact, Member
from symbounds.paper.outcome import Outcome, Status
from symbounds.paper.project import Note

STATUSES: tuple[Status, ...] = get_args(Status)
ALARMS: tuple[Status, ...] = ("refuted", "conditional")
_UNCHECKED: tuple[Status, ...] = ("unknown", "skipped")


@dataclass(frozen=True, repr=False)
class Finding:
    """One relation sign of a paper, and what became of it."""

    file: str
    line: int
    theorem: str  # "the proof of Lemma 2", or nothing
    label: str  # of its display
    outcome: Outcome

    @property
    def status(self) -> Status:
        return self.outcome.status

    @property
    def reason(self) -> str:
        return self.outcome.reason

    @property
    def step(self) -> str:
        """The step as it was read, in plain text."""
        return plain(self.outcome.claim) if self.outcome.claim is not None else ""

    @property
    def counterexample(self) -> dict[str, str]:
        return dict(sorted((plain(name), plain(x)) for name, x in self.outcome.point.items()))

    @property
    def heading(self) -> str:
        why = f" ({self.reason})" if self.status not in ("proved", "refuted") else ""
        where = f", in {self.theorem}" if self.theorem else ""
        return f"{self.status}{why}{where}" + (f" ({self.label})" if self.label else "")

    def lines(self) -> list[Words]:
        claim = self.outcome.claim
        return self.remarks() if claim is None else [say("{}", claim), *self.remarks()]

    def remarks(self) -> list[Words]:
        """What was assumed, the counterexample, and whether it matters."""
        outcome = self.outcome
        sources: dict[str, Domain] = defaultdict(Domain)
        for fact in outcome.used:
            sources[self._source(fact)] &= _said(fact)
        assumed = [say("{} ({})", domain, source) for source, domain in sources.items()]
        assumed += [outcome.unsaid + say(" (not stated)")] if outcome.unsaid else []
        lines = [say("with ") + say(";  ").join(assumed)] if assumed else []
        lines += outcome.details
        if outcome.condition is not None:
            comment = f"% symbounds: assume {latex(outcome.condition)}"
            lines.append(say("If that is meant, say so in the text, or add:  {}", comment))
        return lines

    def _source(self, fact: Fact) -> str:
        if fact.place is None:
            return "given" if fact.distance == Distance.ASSUMED else "not stated"
        return f"line {fact.place.line}" if fact.place.file == self.file else str(fact.place)

    def json(self) -> dict[str, Any]:
        fields = ("file", "line", "status", "reason", "theorem", "label", "step", "counterexample")
        assumed = [
            {"fact": plain(_said(fact)), **(fact.place._asdict() if fact.place else {})}
            for fact in self.outcome.used
        ]
        return {name: getattr(self, name) for name in fields} | {
            "assumed": assumed,
            "unstated": plain(self.outcome.unsaid),
            "details": [plain(words) for words in self.outcome.details],
        }

    def __repr__(self) -> str:
        return "\n    ".join([f"{self.file}:{self.line}: {self.heading}", *map(text, self.lines())])


def _said(fact: Fact) -> Domain:
    x = fact.content
    return Domain(integers=frozenset([x.name])) if isinstance(x, Member) else Domain((x,))


@dataclass(frozen=True, repr=False)
class Audit(Shown):
    """The findings in reading order. Its text lists the suspect ones, and counts the rest."""

    findings: tuple[Finding, ...]
    files: tuple[str, ...]  # the main one first
    notes: tuple[Note, ...] = ()  # what could not be read
    shown: tuple[Status, ...] = ALARMS

    def showing(self, statuses: str | Iterable[str]) -> Audit:
        """The same audit, listing also these statuses: "unknown,skipped", or "all"."""
        words = {word.strip() for word in (statuses.split(",") if isinstance(statuses, str) else statuses)}
        if strangers := sorted(words - {*STATUSES, "all", ""}):
            raise BadInput(f"{strangers[0]!r} is not a status. Choose among {', '.join(STATUSES)} and all.")
        return replace(self, shown=tuple(s for s in STATUSES if s in ALARMS or {s, "all"} & words))

    def exit_status(self, strict: bool = False) -> int:
        """1 if a step is refuted or, when `strict`, conditional; otherwise 0."""
        failing = ALARMS if strict else ("refuted",)
        return int(any(finding.status in failing for finding in self.findings))

    def listed(self) -> list[Finding]:
        return [finding for status in self.shown for finding in self.findings if finding.status == status]

    def coverage(self) -> list[str]:
        """How many relations came to each status, and why some were not checked."""
        counts = self._counts()
        files = len({finding.file for finding in self.findings} or self.files)
        total = f"{_counted(len(self.findings), 'relation')} in {_counted(files, 'file')}"
        lines = [f"{total}: " + ", ".join(f"{counts[status]} {status}" for status in STATUSES) + "."]
        unchecked = [status for status in _UNCHECKED if counts[status]]
        if unchecked:
            lines.append(
                f"Not checked: {'; '.join(f'{counts[s]} {s} ({self._reasons(s)})' for s in unchecked)}."
            )
        return lines

    def _counts(self) -> Counter[Status]:
        return Counter(finding.status for finding in self.findings)

    def _reasons(self, status: Status) -> str:
        reasons = Counter(finding.reason for finding in self.findings if finding.status == status)
        return ", ".join(f"{reason}: {count}" for reason, count in reasons.most_common())

    def rows(self) -> list[Row]:
        rows = [Row(f"{x.file}:{x.line}", say("{}", x.heading), tuple(x.lines())) for x in self.listed()]
        rows += [Row(str(note.place), say("note: {}", note.text)) for note in self.notes]
        return rows + [Row("", say("{}", line)) for line in self.coverage()]

    def __str__(self) -> str:
        notes = "\n".join(f"{note.place}: note: {note.text}" for note in self.notes)
        summary, counts = self.coverage(), self._counts()
        if hidden := [status for status in _UNCHECKED if counts[status] and status not in self.shown]:
            summary.append(f"List them with --show {','.join(hidden)}.")
        whole = "\n\n".join(filter(None, [*map(repr, self.listed()), notes, "\n".join(summary)]))
        return "".join(c if c.isprintable() or c == "\n" else " " for c in whole)

    def json(self) -> dict[str, Any]:
        counts = self._counts()
        return {
            "files": list(self.files),
            "counts": {status: counts[status] for status in STATUSES},
            "findings": [finding.json() for finding in self.findings],
            "notes": [{**note.place._asdict(), "text": note.text} for note in self.notes],
        }


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"
