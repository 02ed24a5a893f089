"""What a verb gives back, and how it is written in each format."""

import json
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from symbounds.cli import status
from symbounds.core.domain import Domain
from symbounds.core.steps import Row, Words, say
from symbounds.notation.display import Shown, rows_text
from symbounds.notation.text import plain, text


class Rows(Shown):
    """A result that the command line has put together itself."""

    def __init__(self, *rows: Row) -> None:
        self._rows = list(rows)

    def rows(self) -> list[Row]:
        return self._rows


class Answer(NamedTuple):
    shown: Shown
    status: int = status.DONE
    fields: Callable[[], Mapping[str, Any]] = dict  # what JSON holds besides, for programs to read
    table: Any = None  # a `Tabulation`, which text shows under the rows and other formats show alone
    page: str = ""  # in HTML, unless it went to a file

    def written(self, format: str, unicode: bool) -> str:
        if format == "json":
            return _json({**self.fields(), **self.shown.json(), **(self.table.json() if self.table else {})})
        if format == "html" and self.page:
            return self.page.rstrip().encode("ascii", "xmlcharrefreplace").decode()
        if format == "csv":
            return self.table.csv().rstrip()
        if format == "latex":
            return self.table.latex().rstrip() if self.table else f"\\[\n{self.shown.latex()}\n\\]"
        rows = str(self.shown) if unicode else rows_text(list(map(_in_ascii, self.shown.rows())))
        return f"{rows}\n\n{self.table.aligned(text if unicode else plain)}" if self.table else rows


def where(domain: Domain) -> Words:
    """The words "for x > 0", or none if nothing is assumed."""
    return say("  for {}", domain) if domain != Domain() else Words()


def _in_ascii(row: Row) -> Row:
    def spelled(words: Words) -> Words:
        return say("{}", plain(words))

    return Row(row.label, spelled(row.words), tuple(map(spelled, row.details)))


def _json(document: Mapping[str, Any]) -> str:
    """A line for each key. Full indentation would spread a proof over thousands of lines."""
    return "{\n" + ",\n".join(f"  {json.dumps(k)}: {json.dumps(v)}" for k, v in document.items()) + "\n}"
