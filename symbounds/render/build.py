"""One derivation, from its source to its LaTeX, HTML, figures and PDF in a scratch folder."""

from __future__ import annotations

import re
import runpy
import subprocess
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import chdir, contextmanager
from dataclasses import dataclass
from pathlib import Path
from threading import RLock

from symbounds.core.errors import BadInput, SymboundsError, is_out_of_memory
from symbounds.derive.derivation import BUILD, Derivation
from symbounds.derive.document.blocks import Document, Figure
from symbounds.derive.document.places import Failed
from symbounds.render.html import Html
from symbounds.render.outcome import Failure, Report
from symbounds.render.templating import templates_in
from symbounds.render.tex import Tex
from symbounds.render.typesetter import walk

STAMP = "Written by symbounds, which will overwrite this file while this line is in it."
_TEX_SECONDS = 120
_ONE_AT_A_TIME = RLock()  # threads share the search path and the working folder


@dataclass(frozen=True, eq=False)
class Build:
    source: Derivation | Path
    name: str
    taken: list[str]  # the names of the derivations before it
    scratch: Path
    templates: str | Path | None
    pdflatex: str | None
    full: bool

    def run(self, advance: Callable[[int, int], object]) -> Report:
        """Whatever the author's file raises is reported as its failure."""
        token = BUILD.set((self.full, advance))
        try:
            if self.name.lower() in map(str.lower, self.taken):
                raise BadInput(f"another derivation is also named {self.name}. Rename one.")
            document = (_loaded(self.source) if isinstance(self.source, Path) else self.source).document()
            made = Report(built=[self._write(document)], cautions=[*document.cautions])
            if self.pdflatex and (lacking := _compile(self.pdflatex, self.scratch, self.name)):
                made.notes.append(f"TeX lacks {lacking}, so no PDF of {self.name} was made.")
            elif self.pdflatex:
                made.built[0].append(self.scratch / f"{self.name}.pdf")
        except (Exception, SystemExit) as error:
            return self.failed(error)
        finally:
            BUILD.reset(token)
        return made

    def failed(self, error: BaseException) -> Report:
        """The error, laid at a line of the author's file if one is to blame."""
        if isinstance(error, Failed):
            return Report(failed=[Failure(self.name, *error.place, error.reason, error.refuted)])
        reason = str(error) if isinstance(error, SymboundsError) else f"{type(error).__name__}: {error}"
        reason = "memory ran out. Allow more." if is_out_of_memory(error) else reason
        if not isinstance(self.source, Path):
            file, line = self.source.place.file, None
        elif isinstance(error, SyntaxError):
            file, line = error.filename or str(self.source), error.lineno
            reason = f"this is not valid Python: {error.msg}."
        else:
            file, frames = str(self.source), traceback.walk_tb(error.__traceback__)
            line = {frame.f_code.co_filename: n for frame, n in frames}.get(file)  # the innermost
        return Report(failed=[Failure(self.name, file, line, reason)])

    def _write(self, document: Document) -> list[Path]:
        templates, name = templates_in(self.templates), self.name
        tex, html = Tex(document, templates, name), Html(document, templates, name)
        images = {}
        for figure in (x for x in walk(document.blocks) if isinstance(x, Figure)):
            from symbounds.render.figures import drawn

            images[tex.image(figure)], html.svgs[figure.label] = drawn(figure, document.symbols, "pdf", "svg")
        contents = {
            f"{name}.tex": f"% {STAMP}\n{tex.fragment()}\n".encode(),
            f"{name}-standalone.tex": f"% {STAMP}\n{tex.standalone()}\n".encode(),
            f"{name}.html": f"{html.page()}\n<!-- {STAMP} -->\n".encode(),
            **images,
        }
        self.scratch.mkdir()
        for file, content in contents.items():
            (self.scratch / file).write_bytes(content)
        return [self.scratch / file for file in contents]


@contextmanager
def _as_a_script(path: Path) -> Iterator[None]:
    """The file has no arguments. It may import its neighbours or change folder; the next inherits neither."""
    folder, before = path.parent.resolve(), set(sys.modules)
    search, arguments = sys.path, sys.argv
    sys.path, sys.argv = [*search, str(folder)], [str(path)]
    try:
        with chdir(Path.cwd()):
            yield
    finally:
        sys.path, sys.argv = search, arguments
        for name in sys.modules.keys() - before:
            home = folder / name.partition(".")[0]
            file = Path(getattr(sys.modules[name], "__file__", None) or "")
            if file == home.with_suffix(".py") or (home in file.parents and home.name not in before):
                del sys.modules[name]


def _loaded(path: Path) -> Derivation:
    with _ONE_AT_A_TIME, _as_a_script(path):
        found = runpy.run_path(str(path))
    if isinstance(found.get("doc"), Derivation):
        return found["doc"]
    made = {x for x in found.values() if isinstance(x, Derivation)}
    if len(made) == 1:
        return made.pop()
    raise BadInput(
        f"it makes {len(made) or 'no'} Derivation{'s' * bool(made)}. Name the one to report `doc`;"
        " or, if this file only serves others, start its name with _."
    )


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
