"""`report`: derivations as LaTeX, PDF and HTML.

Each derivation is built whole in a scratch folder, and only then moved into place. So one that
fails, or is interrupted, leaves its earlier files as they were.
"""

from __future__ import annotations

import os
import re
import runpy
import shutil
import subprocess
import sys
import traceback
from collections.abc import Callable, Iterable
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import partial
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from symbounds.core.errors import BadInput, SymboundsError
from symbounds.core.steps import Row, say
from symbounds.derive.derivation import BUILD, Derivation
from symbounds.derive.document.blocks import Document, Figure
from symbounds.derive.document.places import Caution, Failed
from symbounds.notation.display import Shown
from symbounds.notation.text import text
from symbounds.render.html import Html
from symbounds.render.templating import Templates, bundled
from symbounds.render.tex import Tex
from symbounds.render.typesetter import walk
from symbounds.render.workers import finished

Progress = Callable[[float, int, str], object]  # how many are done, of how many, and the name of one in hand

_STAMP = "Written by symbounds, which will overwrite this file while this line is in it."
_TEX_SECONDS = 120


class Failure(NamedTuple):
    """Why a derivation was not built. `refuted` is whether one of its steps is false."""

    name: str
    file: str
    line: int | None
    reason: str
    refuted: bool = False

    def __str__(self) -> str:
        return f"{self.file}{f':{self.line}' if self.line else ''}: {self.reason}"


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

    def rows(self) -> list[Row]:
        entries = {
            "wrote": [*map(_in_brief, self.built)],
            "note": self.notes,
            "warning": self.cautions,
            "failed": self.failed,
        }
        return [Row(label, say("{}", str(x))) for label, items in entries.items() for x in items]  # type: ignore[attr-defined]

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
    `full` asks for experiments at their full size. Files are shared among so many `workers`; a script that
    asks for several needs the `__main__` guard of multiprocessing.
    """
    sources = _sources(derivation)
    if name is not None and len(sources) > 1:
        raise BadInput(f"one name cannot serve for {len(sources)} derivations. Leave `name` out.")
    _looks(templates)  # a folder that is not there is refused at once
    result, target = Report(), Path(folder)
    pdflatex = shutil.which("pdflatex") if pdf else None
    if pdf and not pdflatex:
        result.notes.append("pdflatex is not installed, so no PDF was made.")
    stems = [_file_name(name or (x.stem if isinstance(x, Path) else text(x.title).lower())) for x in sources]
    order, parts = list(range(len(sources))), dict[int, float]()
    if (workers := min(workers, len(sources))) > 1 and all(isinstance(x, Path) for x in sources):
        order.sort(key=lambda n: -os.path.getsize(str(sources[n])))  # the longest is likely the slowest
    else:
        workers = 1

    def advance(job: int, done: int, total: int) -> None:
        parts[job] = done / total
        if progress:
            progress(sum(parts.values()), len(sources), stems[order[job]])

    built: dict[int, Report] = {}
    with _scratch(target) as scratch:
        jobs = [
            partial(_build, sources[n], stems[n], stems[:n], Path(scratch, str(n)), templates, pdflatex, full)
            for n in order
        ]
        with closing(finished(jobs, workers, advance)) as outcomes:
            for job, made in outcomes:
                n, parts[job] = order[job], 1
                built[n] = _installed(made, sources[n], stems[n], target)
    for _, one in sorted(built.items()):
        for kind, entries in vars(one).items():
            getattr(result, kind).extend(entries)
    if progress:
        progress(len(sources), len(sources), "")
    return result


def _scratch(folder: Path) -> TemporaryDirectory[str]:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        return TemporaryDirectory(dir=folder, prefix=".symbounds-", ignore_cleanup_errors=True)
    except OSError as error:
        raise BadInput(f"cannot write to the folder {folder}: {error.strerror}. Choose another.") from None


def _build(
    source: Derivation | Path,
    stem: str,
    earlier: list[str],
    scratch: Path,
    templates: str | Path | None,
    pdflatex: str | None,
    full: bool,
    advance: Callable[[int, int], object],
) -> Report:
    """One derivation, whose files are left in the scratch folder."""
    told = BUILD.set((full, advance))
    try:
        if stem.lower() in map(str.lower, earlier):
            raise BadInput(f"another derivation is also named {stem}. Rename one.")
        document = (_loaded(source) if isinstance(source, Path) else source).document()
        scratch.mkdir()
        made = Report([_written(document, stem, scratch, _looks(templates))], [], [*document.cautions])
        if pdflatex and (lacking := _compile(pdflatex, scratch, stem)):
            made.notes.append(f"TeX lacks {lacking}, so no PDF of {stem} was made.")
        elif pdflatex:
            made.built[0].append(scratch / f"{stem}.pdf")
    except (Exception, SystemExit) as error:
        return Report(failed=[_failure(stem, source, error)])
    finally:
        BUILD.reset(told)
    return made


def _looks(templates: str | Path | None) -> Templates:
    return bundled() if templates is None else Templates(templates)


def _installed(made: Report | None, source: Derivation | Path, stem: str, folder: Path) -> Report:
    try:
        if made is None:
            raise BadInput("the process that was building it ended. Build this file alone to see why.")
        if not made.ok:
            return made
        installed, pdf = _install(made.written, folder, stem), folder / f"{stem}.pdf"
        stale = [f"{pdf} is from an earlier build."] if pdf.exists() and pdf not in installed else []
        return replace(made, built=[installed], notes=made.notes + stale)
    except (BadInput, OSError) as error:
        return Report(failed=[_failure(stem, source, error)])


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
    found = sorted(path.glob("[!_.]*.py")) if path.is_dir() else [path] * (path.suffix == ".py")
    if not found:
        raise BadInput(f"there is no derivation in {path}. Give a .py file, or a folder of them.")
    return [*found]


def _file_name(wanted: str) -> str:
    """Safe in a file system, a \\label and a URL."""
    return re.sub(r"[^A-Za-z0-9_]+", "-", wanted).strip("-_")[:60].rstrip("-_") or "derivation"


def _loaded(path: Path) -> Derivation:
    """The file may import its neighbours, as a script may."""
    sys.path.append(str(path.parent))
    try:
        found = runpy.run_path(str(path))
    finally:
        sys.path.remove(str(path.parent))
    made = {id(x): x for x in found.values() if isinstance(x, Derivation)}
    if isinstance(found.get("doc"), Derivation) or len(made) == 1:
        return found["doc"] if id(found.get("doc")) in made else made.popitem()[1]
    raise BadInput(
        f"it makes {len(made) or 'no'} Derivation{'s' * bool(made)}. Name the one to report `doc`;"
        " or, if this file only serves others, start its name with _."
    )


def _written(document: Document, name: str, scratch: Path, looks: Templates) -> list[Path]:
    tex = Tex(document, looks, name)
    contents = {
        f"{name}.tex": f"% {_STAMP}\n{tex.fragment()}\n".encode(),
        f"{name}-standalone.tex": f"% {_STAMP}\n{tex.standalone()}\n".encode(),
        f"{name}.html": f"{Html(document, looks, name).page()}\n<!-- {_STAMP} -->\n".encode(),
    }
    for figure in (x for x in walk(document.blocks) if isinstance(x, Figure)):
        from symbounds.render.figures import drawn

        contents[tex.image(figure)] = drawn(figure, document.symbols, "pdf")
    for file, content in contents.items():
        (scratch / file).write_bytes(content)
    return [scratch / file for file in contents]


def _compile(pdflatex: str, scratch: Path, name: str) -> str | None:
    """Make the PDF, or return the name of a package that is not installed."""
    options = ["-no-shell-escape", "-interaction=batchmode", "-halt-on-error", f"-jobname={name}"]
    for draft in (["-draftmode"], []):  # the first pass only gathers the labels
        command = [pdflatex, *options, *draft, f"./{name}-standalone.tex"]
        run = subprocess.run(
            command, cwd=scratch, stdin=subprocess.DEVNULL, capture_output=True, timeout=_TEX_SECONDS
        )
        if run.returncode:
            log = (scratch / f"{name}.log").read_text(errors="replace")
            if lacking := re.search(r"! LaTeX Error: File `(.*\.sty)' not found", log):
                return lacking[1]
            complaint = " ".join(re.findall(r"^(?:!|l\.[0-9]+) .*", log, re.MULTILINE)[:3])
            raise BadInput(
                f"pdflatex stopped: {complaint} Check `symbols` and your templates, or ask for no PDF."
            )
    return None


def _install(made: list[Path], folder: Path, name: str) -> list[Path]:
    targets = [folder / file.name for file in made]
    for old in targets:
        if old.suffix != ".pdf" and old.exists() and _STAMP.encode() not in old.read_bytes():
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


def _failure(name: str, source: Derivation | Path, error: BaseException) -> Failure:
    if isinstance(error, Failed):
        return Failure(name, *error.place, error.reason, error.refuted)
    file = str(source) if isinstance(source, Path) else source.place.file
    if isinstance(error, SyntaxError):
        return Failure(name, error.filename or file, error.lineno, f"this is not valid Python: {error.msg}.")
    lines = [
        line for frame, line in traceback.walk_tb(error.__traceback__) if frame.f_code.co_filename == file
    ]
    reason = str(error) if isinstance(error, SymboundsError) else f"{type(error).__name__}: {error}"
    return Failure(name, file, lines[-1] if lines and isinstance(source, Path) else None, reason)
