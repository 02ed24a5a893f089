"""Where in the author's file a call was made, so that a refusal can point there."""

import ast
import linecache
import sys
from functools import lru_cache
from itertools import islice, takewhile
from types import FrameType
from typing import NamedTuple

from symbounds.core.errors import BadInput


class Place(NamedTuple):
    """A line of the author's file."""

    file: str
    line: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"


class Failed(BadInput):
    """A refusal at a line of a derivation."""

    def __init__(self, place: Place, reason: str, refuted: bool = False) -> None:
        super().__init__(place, reason, refuted)
        self.place, self.reason, self.refuted = place, reason, refuted

    def __str__(self) -> str:
        return f"{self.place}: {self.reason}"


class Caution(NamedTuple):
    """Something that the author should look at, though the document builds."""

    place: Place
    reason: str

    def __str__(self) -> str:
        return f"{self.place}: {self.reason}"


def caller() -> Place:
    """The line of the innermost call that was made from outside this package."""
    frame = _authors_frame()
    return Place(frame.f_code.co_filename, frame.f_lineno)


def argument_places(count: int) -> list[Place]:
    """The lines of so many positional arguments of that call. Where the source is silent, the call's own."""
    frame, place = _authors_frame(), caller()
    _, end_line, _, end_column = next(islice(frame.f_code.co_positions(), frame.f_lasti // 2, None))
    linecache.checkcache(place.file)
    lines = _argument_lines("".join(linecache.getlines(place.file))).get((end_line, end_column), [])
    return [Place(place.file, lines[n]) if n < len(lines) else place for n in range(count)]


def _authors_frame() -> FrameType:
    frame = sys._getframe()
    while frame.f_back and frame.f_globals.get("__name__", "").startswith(("symbounds.", "contextlib")):
        frame = frame.f_back
    return frame


@lru_cache(maxsize=4)
def _argument_lines(source: str) -> dict[tuple[int | None, int | None], list[int]]:
    """For each call, by the line and column of its closing bracket: the lines of its plain arguments."""
    try:
        tree = ast.parse(source)
    except (SyntaxError, ValueError):  # as in a notebook's cell that has magics
        return {}
    return {
        (node.end_lineno, node.end_col_offset): [
            x.lineno for x in takewhile(lambda x: not isinstance(x, ast.Starred), node.args)
        ]
        for node in ast.walk(tree)
        if isinstance(node, ast.Call)
    }
