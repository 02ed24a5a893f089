"""Check the algebra of a paper.

The work goes through these modules in turn:

    files      each file as LaTeX that is safe to scan
    project    all of them as one stream of tokens, with macros expanded
    outline    the mathematics in that stream, with its prose, theorem and proof
    chains     each display cut at its relation signs
    steps      each sign as a question, with the `facts` that bear on it
    judge      the verdict on each question, reached in one of the `workers`
    findings   the verdicts as a report
"""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterable
from pathlib import Path

from symbounds.core.deadline import DEFAULT_TIMEOUT, time_limit
from symbounds.core.domain import Domain
from symbounds.core.errors import BadInput
from symbounds.core.steps import say
from symbounds.notation.read import read_domain
from symbounds.paper.chains import chains_of
from symbounds.paper.findings import Audit, Finding
from symbounds.paper.outcome import Outcome
from symbounds.paper.outline import Outline
from symbounds.paper.project import Project
from symbounds.paper.steps import Reader, Step
from symbounds.paper.workers import judged


def audit(
    path: str | os.PathLike[str],
    *,
    assume: object = None,
    only: str | Iterable[str] | None = None,
    timeout: float | None = None,
    progress: Callable[[int, int], object] | None = None,
) -> Audit:
    """Judge every relation of a LaTeX project or a Markdown file.

    `assume` holds throughout the paper. `only` picks files, lines or labels: "proofs.tex",
    "proofs.tex:40-90", "lem:main". `timeout` is in seconds by the clock, for each step. Without it,
    the findings do not depend on how busy the machine is. `progress` is called with the number of
    steps judged and their total.
    """
    with time_limit(timeout):  # which refuses a bad one
        project = Project(_main_file(path))
    chains = chains_of(Outline(project.tokens()).passages())
    reader = Reader(project, chains, _assumed(assume, project))
    steps = _chosen(list(reader.steps()), only, project)
    if not steps:
        project.note(0, "no relation was found, so nothing was checked. Is this the main file of the paper?")
    questions = list(dict.fromkeys(step.question for step in steps if step.question))
    outcomes = {}
    for question, outcome in judged(questions, timeout):
        outcomes[question] = outcome
        if progress:
            progress(len(outcomes), len(questions))
    findings = [
        Finding(
            *project.place(step.sign.at),
            step.block.described(),
            step.sign.label,
            outcomes[step.question] if step.question else _skipped(step),
        )
        for step in steps
    ]
    return Audit(tuple(findings), tuple(project.files), tuple(dict.fromkeys(project.notes)))


def _main_file(path: object) -> Path:
    if not isinstance(path, str | os.PathLike):
        raise BadInput(f"audit needs the path of a .tex or .md file, not {type(path).__name__}.")
    if os.path.isdir(path):
        raise BadInput(f"{path} is a folder. Give its main file, the one with \\documentclass.")
    found = next(filter(os.path.isfile, (os.fspath(path), f"{os.fspath(path)}.tex")), None)
    if found is None:
        raise BadInput(f"there is no file {path}. Give the main .tex or .md file of the paper.")
    return Path(found)


def _assumed(assume: object, project: Project) -> Domain:
    """The assumptions, which may use the paper's macros, and must not contradict one another."""
    domain = read_domain(assume, macros=project.macros)
    if domain != Domain():
        from symbounds.prove.domains import settle

        with time_limit(DEFAULT_TIMEOUT):
            settle([], domain)
    return domain


def _skipped(step: Step) -> Outcome:
    details = (say("{}", step.detail[0].upper() + step.detail[1:]),) if step.detail else ()
    return Outcome("skipped", step.reason, details=details)


def _chosen(steps: list[Step], only: str | Iterable[str] | None, project: Project) -> list[Step]:
    choices = [str(x) for x in ([only] if isinstance(only, str | os.PathLike) else only or ())]
    for choice in choices:
        if not any(_matches(step, choice, project) for step in steps):
            raise BadInput(
                f"no relation is in {choice!r}. Name a file, lines as in proofs.tex:40-90, or a label."
            )
    return [step for step in steps if not choices or any(_matches(step, x, project) for x in choices)]


def _matches(step: Step, choice: str, project: Project) -> bool:
    names = [
        step.sign.label,
        *(name for block in step.block.visible() for name in (block.label, block.title)),
    ]
    if choice in filter(None, names):
        return True
    file, line = project.place(step.sign.at)
    lines = re.fullmatch(r"(.*):([0-9]{1,9})(?:-([0-9]{1,9}))?", choice)
    name = os.sep + os.path.normpath(lines[1] if lines else choice).lstrip(os.sep)
    named = os.path.abspath(file).endswith((name, name + ".tex"))
    return named and (not lines or int(lines[2]) <= line <= int(lines[3] or lines[2]))
