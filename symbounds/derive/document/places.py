"""Where in the author's file a call was made, so that a refusal can point there."""

import ast
import inspect
import linecache
from contextlib import suppress
from typing import NamedTuple

from symbounds.derive.document.blocks import Place


class Call(NamedTuple):
    place: Place
    end: tuple[int | None, int | None] = (None, None)  # the line and column of its closing bracket

    def argument(self, n: int) -> Place:
        """The line of one positional argument, where the source shows it."""
        with suppress(SyntaxError, ValueError):
            for node in ast.walk(ast.parse("".join(linecache.getlines(self.place.file)))):
                if isinstance(node, ast.Call) and (node.end_lineno, node.end_col_offset) == self.end:
                    written = [x for x in node.args[: n + 1] if not isinstance(x, ast.Starred)]
                    return self.place._replace(line=written[n].lineno) if written[n:] else self.place
        return self.place


def caller() -> Call:
    """The innermost call that was made from outside this package."""
    frame = inspect.currentframe()
    assert frame
    while frame.f_back and frame.f_globals.get("__name__", "").startswith(("symbounds.", "contextlib")):
        frame = frame.f_back
    linecache.checkcache(frame.f_code.co_filename)
    span = inspect.getframeinfo(frame, context=0).positions
    end = (span.end_lineno, span.end_col_offset) if span else (None, None)
    return Call(Place(frame.f_code.co_filename, frame.f_lineno), end)
