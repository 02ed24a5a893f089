"""Standard output and standard error: colour, wrapping and progress on a terminal, plain text elsewhere."""

import os
import re
import sys
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TextIO

from symbounds.cli.arguments import flags
from symbounds.core.errors import BadInput

# The library's messages name its Python arguments. Here they name the options, if the verb has them.
_SAME = ("assume", "at", "forms", "macros", "over", "positive", "steps", "timeout")
_OPTIONS = {
    **{f"`{name}`": f"--{name}" for name in _SAME},
    **{f"{name}=True": f"--{name}" for name in ("header", "labels")},
    **{f"{name}=False": f"--no-{name}" for name in ("header", "labels")},
    "`solve_for`": "--solve-for",
    "covering_number(eps)": "--cover RADIUS",
    "`between`": "--against",
    'decimal=","': "--decimal ,",
    ", or use `.formula` for the formula alone": ", or type the formula in place of its name",
    "that of `.simple`": "the simple form",
}
_SIGNS = {"→": "->", "∼": "~", "≈": "~", "∞": "oo", "⋯": "...", "≤": "<=", "≥": ">=", "²": "^2", "√": "sqrt "}
_GREEK = {c: unicodedata.name(c).split()[-1].lower() for c in "αβγδεζηθικμνξπρστυφχψω"} | {"λ": "lambda"}
_ASCII = str.maketrans(_SIGNS | _GREEK)  # for prose, where a stream has no Unicode
_STYLES = {
    r"(?m)^\S+( \S+)*?(?=  )": "bold",
    r"(?m)^(proved|wrote)\b": "green",
    r"(?m)(^|(?<=[0-9]: ))(refuted|rejected|failed|error)\b": "bold red",
    r"(?m)(^|(?<=[0-9]: ))(conditional|warning|unknown)\b|\bunknown(?=:| in closed)": "yellow",
}
_MARGIN = re.compile(r"(error|unknown): | +|\S+( \S+)*?  +")


def is_unicode() -> bool:
    return (sys.stdout.encoding or "utf").lower().startswith("utf")


def show(answer: str, styled: bool, verb: str = "") -> None:
    try:
        _write(sys.stdout, _for_reading(answer, verb) if styled else answer, styled)
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python would try again at exit
        if not isinstance(error, BrokenPipeError):
            raise BadInput(f"cannot write the answer: {error.strerror}.") from None


def complain(message: str, verb: str = "") -> None:
    _write(sys.stderr, _for_reading(message, verb), styled=True)


@contextmanager
def progress(task: str) -> Iterator[Callable[..., None] | None]:
    """A bar, which is told how many parts are done, of how many, and perhaps the name of the next."""
    if not sys.stderr.isatty():
        yield None
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

    name = TextColumn("{task.fields[name]}", markup=False)
    columns = (task, BarColumn(), MofNCompleteColumn(), TimeElapsedColumn(), name)
    with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        job = bar.add_task(task, total=None, name="")
        yield lambda done, total, name="": bar.update(job, completed=done, total=total, name=name)


def _for_reading(text: str, verb: str) -> str:
    """In the words of the command line, and with no control character from a user's file."""
    for argument, option in _OPTIONS.items():
        if argument in text and (not option.startswith("--") or option.split()[0] in flags(verb)):
            text = text.replace(argument, option)
    return re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", " ", text)


def _write(stream: TextIO, text: str, styled: bool) -> None:
    encoding = stream.encoding or "utf-8"
    if not encoding.lower().startswith("utf"):
        text = text.translate(_ASCII)
    text = text.encode(encoding, "backslashreplace").decode(encoding)
    if styled and stream.isatty():
        text = _styled(text, stream)
    print(text, file=stream, flush=True)


def _styled(text: str, stream: TextIO) -> str:
    from rich.console import Console
    from rich.text import Text

    console = Console(file=stream, soft_wrap=True)
    marked = Text("\n".join(_wrapped(line, console.width) for line in text.split("\n")))
    for pattern, style in _STYLES.items():
        marked.highlight_regex(pattern, style)
    with console.capture() as capture:
        console.print(marked, end="")
    return capture.get()


def _wrapped(line: str, width: int) -> str:
    """A long line goes on under its own words, and not under its label."""
    import textwrap

    margin = match.end() if (match := _MARGIN.match(line)) else 0
    if len(line) <= width or not 5 < margin < width // 2:
        return line
    return textwrap.fill(
        line, width, subsequent_indent=" " * margin, break_long_words=False, break_on_hyphens=False
    )
