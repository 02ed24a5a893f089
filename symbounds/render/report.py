"""`report`: derivations as LaTeX, PDF and HTML.

Each derivation is built whole in a scratch folder, and only then moved into place. So one that
fails, or is interrupted, leaves its earlier files as they were.
"""

from __future__ import annotations

import os
import re
import shutil
from collections.abc import Callable, Iterable
from contextlib import closing
from dataclasses import replace
from functools import partial
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from symbounds.core.errors import BadInput
from symbounds.core.workers import Ended, Send, messages
from symbounds.derive.derivation import Derivation
from symbounds.notation.text import text
from symbounds.render.build import STAMP, Build
from symbounds.render.outcome import Report
from symbounds.render.templating import templates_in

Progress = Callable[[float, int, str], object]  # how many are done, of how many, and the name of one in hand


def report(
    derivation: Derivation | str | os.PathLike[str] | Iterable[Any] | None = None,
    folder: str | os.PathLike[str] = "build",
    *,
    name: str | None = None,
    pdf: bool = True,
    templates: str | Path | None = None,
    full: bool = False,
    workers: int = 1,
    progress: Progress | None = None,
) -> Report:
    """Write NAME.tex (to \\input), NAME-standalone.tex, NAME.html, the figures and, with pdflatex, NAME.pdf.

    `derivation` is a `Derivation`, a Python file that makes one, a folder of such files, or a list of
    these. None means the bundled ones. A file is run as Python, so give only files that you trust.
    `full` asks for experiments at their full size. Files are shared among so many `workers`.
    """
    sources = _sources(derivation)
    if name is not None and len(sources) > 1:
        raise BadInput(f"one name cannot serve for {len(sources)} derivations. Leave `name` out.")
    templates_in(templates)  # a folder that is not there is refused at once
    result, target = Report(), Path(folder)
    pdflatex = shutil.which("pdflatex") if pdf else None
    if pdf and not pdflatex:
        result.notes.append("pdflatex is not installed, so no PDF was made.")
    names = [_file_name(name or (x.stem if isinstance(x, Path) else text(x.title).lower())) for x in sources]
    with _scratch(target) as scratch:
        builds = [
            Build(source, names[n], names[:n], Path(scratch, str(n)), templates, pdflatex, full)
            for n, source in enumerate(sources)
        ]
        outcomes = _outcomes(builds, target, workers, progress or (lambda *_: None))
    for build in builds:
        result.extend(outcomes[build])
    return result


def _outcomes(builds: list[Build], folder: Path, workers: int, progress: Progress) -> dict[Build, Report]:
    """Each is installed as soon as it is built. Only files can be sent to workers."""
    sizes = {build: build.source.stat().st_size for build in builds if isinstance(build.source, Path)}
    workers = min(workers, len(builds)) if len(sizes) == len(builds) else 1
    fractions, outcomes = dict[Build, float](), dict[Build, Report]()

    def receive(build: Build, message: float | Report | Ended) -> None:
        if isinstance(message, float):
            fractions[build] = message
            progress(sum(fractions.values()), len(builds), build.name)
        elif build not in outcomes:
            fractions[build], outcomes[build] = 1, _installed(message, build, folder)

    if workers > 1:
        builds = sorted(builds, key=lambda build: -sizes[build])  # the longest is likely the slowest
        with closing(messages([partial(_run, build) for build in builds], workers)) as mail:
            for n, message in mail:
                receive(builds[n], message)
    else:
        for build in builds:
            _run(build, partial(receive, build))
    progress(len(builds), len(builds), "")
    return outcomes


def _run(build: Build, send: Send) -> None:
    """Send the fraction that is done as it grows, and then what was made."""
    send(0.0)
    send(build.run(lambda done, total: send(done / total)))


def _scratch(folder: Path) -> TemporaryDirectory[str]:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        return TemporaryDirectory(dir=folder, prefix=".symbounds-", ignore_cleanup_errors=True)
    except OSError as error:
        raise BadInput(f"cannot write to the folder {folder}: {error.strerror}. Choose another.") from None


def _installed(made: Report | Ended, build: Build, folder: Path) -> Report:
    try:
        if isinstance(made, Ended):
            raise BadInput("the process that was building it ended. Build this file alone to see why.")
        if not made.ok:
            return made
        installed, pdf = _install(made.written, folder, build.name), folder / f"{build.name}.pdf"
        stale = [f"{pdf} is from an earlier build."] if pdf.exists() and pdf not in installed else []
        return replace(made, built=[installed], notes=made.notes + stale)
    except (BadInput, OSError) as error:
        return build.failed(error)


def _sources(given: object) -> list[Derivation | Path]:
    if isinstance(given, Derivation):
        return [given]
    if isinstance(given, list | tuple) and given:
        return [source for item in given for source in _sources(item)]
    if given is not None and not isinstance(given, str | os.PathLike):
        raise BadInput(
            f"a report is made of a Derivation, a .py file or a folder, not {type(given).__name__}."
        )
    path = Path(str(files("symbounds_derivations")) if given is None else given)
    if not path.exists():
        raise BadInput(f"{path} does not exist. Give a derivation's .py file, or a folder of them.")
    found = sorted(path.glob("[!_.]*.py")) if path.is_dir() else [path]
    if not found or found[0].suffix.lower() != ".py":
        raise BadInput(f"there is no derivation in {path}. Give a .py file, or a folder of them.")
    return [*found]


def _file_name(wanted: str) -> str:
    """Safe in a file system, a \\label and a URL."""
    return re.sub(r"[^A-Za-z0-9_]+", "-", wanted).strip("-_")[:60].rstrip("-_") or "derivation"


def _install(made: list[Path], folder: Path, name: str) -> list[Path]:
    """Move the files into the folder, and remove the figures that only an earlier build had."""
    targets = [folder / file.name for file in made]
    for old in targets:
        if old.suffix != ".pdf" and old.exists() and STAMP.encode() not in old.read_bytes():
            raise BadInput(
                f"{old} is not a file that symbounds may overwrite. Move it, or choose another folder."
            )
    try:
        for file in made:
            file.replace(folder / file.name)
    finally:  # once begun, the move is finished, even after Ctrl-C
        for file in filter(Path.exists, made):
            file.replace(folder / file.name)
    for old in set(folder.glob(f"{name}-figure-*.pdf")) - set(targets):
        if old.stem.removeprefix(f"{name}-figure-").isdecimal():
            old.unlink()
    return targets
