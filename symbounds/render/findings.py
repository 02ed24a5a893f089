"""An audit as one HTML page that needs nothing else: suspect lines first, and the rest folded away."""

import os
from html import escape
from pathlib import Path

from symbounds.core.steps import Words
from symbounds.notation.latex import latex
from symbounds.paper.findings import ALARMS, STATUSES, Audit, Finding
from symbounds.render.html import mathml
from symbounds.render.saving import write
from symbounds.render.templating import Strings, bundled


def page(audit: Audit) -> str:
    groups: list[Strings] = [
        {
            "status": status,
            "open": "open" if status in (*ALARMS, *audit.shown) else "",
            "findings": [_entry(finding) for finding in audit.findings if finding.status == status],
        }
        for status in STATUSES
    ]
    return bundled().fill(
        "findings",
        "html",
        paper=escape(Path(audit.files[0]).name),
        coverage=[escape(line) for line in audit.coverage()],
        notes=[escape(f"{note.place}: {note.text}") for note in audit.notes],
        groups=groups,
    )


def save(audit: Audit, path: str | os.PathLike[str]) -> None:
    write(path, page(audit).encode())


def _entry(finding: Finding) -> Strings:
    claim = finding.outcome.claim
    return {
        "place": escape(f"{finding.file}:{finding.line}"),
        "heading": escape(finding.heading),
        "step": "" if claim is None else mathml(latex(claim), display=True),
        "remarks": [_typeset(words) for words in finding.remarks()],
    }


def _typeset(words: Words) -> str:
    return "".join(escape(x) if isinstance(x, str) else mathml(latex(x, inline=True)) for x in words.pieces)
