"""The values of a class, from a CSV file as people and spreadsheets save one.

Blank lines, `#` comments, titles, a header of names and a first column of names are set aside.
Nothing that could be a value is set aside on a guess: a row or column of numbers that looks like
a numbering, or a number that has two readings, stops with the option that settles it.
"""

import csv
import re
from fractions import Fraction
from io import StringIO
from itertools import dropwhile, zip_longest
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from symbounds.core.errors import BadInput, TooLarge
from symbounds.core.limits import FILE_BYTES
from symbounds.empirical.table import number_in

_MISSING = re.compile(r"|[+-]?(nan|inf)|n/?a|null|none|[-?]|#.*", re.IGNORECASE)
_CORNER = re.compile(r"|id|(name|label|function|point)s?|hypothes[ie]s", re.IGNORECASE)
_SUMMARY = re.compile(r"(grand |sub)?(totals?|sum|mean|average):?", re.IGNORECASE)


class Line(NamedTuple):
    number: int
    cells: list[str]


def read_csv(
    path: str | PathLike[str], header: bool | None, labels: bool | None, decimal: str | None
) -> list[list[Fraction]]:
    if decimal not in (None, ".", ","):
        raise BadInput(f'decimal must be "." or ",", not {decimal!r}.')
    try:
        with Path(path).open(encoding="utf-8-sig") as file:
            contents = file.read(FILE_BYTES + 1)
        if len(contents) > FILE_BYTES:
            raise TooLarge(f"it has more than {FILE_BYTES:,} bytes. Keep fewer functions or points.")
        lines = _lines(contents, decimal)
        return _numbers(_without_labels(_without_header(lines, header), labels), decimal)
    except OSError as error:
        raise BadInput(f"cannot read {path}: {error.strerror}. Give the path of a CSV file.") from None
    except (UnicodeError, csv.Error) as error:
        raise BadInput(f'cannot read {path}: {error}. Save it as "CSV UTF-8".') from None
    except BadInput as error:
        raise type(error)(f"cannot read {path}: {error}") from None


def _lines(text: str, decimal: str | None) -> list[Line]:
    """The lines that hold something, split at the separator that the last of them uses.

    A comma that is said to be the decimal mark separates values only in a file that quotes them.
    """
    text = re.sub(r"(?m)^(#(?![,;\t]|[A-Z/0]+[!?]|N/A).*|sep=.|```.*)$", "", text)
    last = re.sub(r'"[^"]*"', "x", text.strip().rpartition("\n")[2])
    marks = ";\t| " if decimal == "," and '"' not in text else ",;\t| "
    separator = next((mark for mark in ";\t|, " if mark in last and mark in marks), marks[0])
    reader = csv.reader(StringIO(text), delimiter=separator, skipinitialspace=True, strict=True)
    lines = [Line(reader.line_num, [cell.strip() for cell in cells]) for cells in reader]
    return [line for line in lines if any(line.cells)]


def _is_name(cell: str) -> bool:
    """Whether a cell is a word, and neither a number, a gap nor a mistyped number."""
    return number_in(cell) is None and not _MISSING.fullmatch(cell) and not re.match(r"[-+−.,]*\d", cell)


def _is_heading(line: Line) -> bool:
    return all(map(_is_name, filter(None, line.cells)))


def _is_numbering(cells: list[str]) -> bool:
    """Whether the cells run 0, 1, 2, ... or 1, 2, 3, ..."""
    return len(cells) > 2 and any(cells == [str(i + start) for i in range(len(cells))] for start in (0, 1))


def _without_header(lines: list[Line], header: bool | None) -> list[Line]:
    """The lines below the titles and the header, without the columns that have no name and no value."""
    body = list(dropwhile(_is_heading, lines))
    names = lines[-len(body) - 1].cells if 0 < len(body) < len(lines) else []
    if names and sum(map(bool, names)) < max(2, sum(map(bool, body[0].cells)) - 1) <= len(body[0].cells):
        names = []  # a title
    if header and body and not names:
        names = body.pop(0).cells
    if not body:
        raise BadInput("it has no row of numbers. Write one function on each line, such as 0,1/4,1.")
    columns = filter(any, zip_longest(names, *(line.cells for line in body), fillvalue=""))
    _, *rows = zip(*columns, strict=True)
    body = [Line(line.number, list(row)) for line, row in zip(body, rows, strict=True)]
    number, cells = body[0]
    if (
        header is None
        and not names
        and (_CORNER.fullmatch(cells[0]) or _is_numbering(cells) or _is_numbering(cells[1:]))
    ):
        raise BadInput(
            f"line {number} ({', '.join(cells[:4])}) may name the points or be a function. "
            "Pass header=True to set it aside, or header=False to keep it."
        )
    return body


def _without_labels(lines: list[Line], labels: bool | None) -> list[Line]:
    column = [line.cells[0] for line in lines]
    if labels is None and _is_numbering(column):
        raise BadInput(
            f"from line {lines[0].number}, the first column ({', '.join(column[:3])}) may number the "
            "functions or be a point. Pass labels=True to set it aside, or labels=False to keep it."
        )
    if labels is None:
        labels = any(column) and all(map(_is_name, filter(None, column)))
    if not labels:
        return lines
    if _SUMMARY.fullmatch(column[-1]):
        raise BadInput(f"line {lines[-1].number} ({column[-1]}) may sum up the others. Delete or rename it.")
    return [Line(number, cells[1:]) for number, cells in lines]


def _decimal_mark(lines: list[Line]) -> str:
    """A comma, if some value has one that cannot be a separator of thousands."""
    commas, points = (
        [(number, cell) for number, cells in lines for cell in cells if mark in cell] for mark in ",."
    )
    if not commas:
        return "."
    number, cell = commas[0]
    if points:
        raise BadInput(
            f"line {number} has a comma in {cell[:40]!r}, and line {points[0][0]} a point in "
            f"{points[0][1][:40]!r}. Use one decimal mark, and no separator of thousands."
        )
    if all(re.fullmatch(r"[-+−]?[1-9]\d{0,2},\d{3}", cell) for _, cell in commas):
        raise BadInput(
            f"on line {number}, {cell} may be {cell.replace(',', '.')} or {cell.replace(',', '')}. "
            'Pass decimal="," for the first, or save the file without separators of thousands.'
        )
    return ","


def _numbers(lines: list[Line], decimal: str | None) -> list[list[Fraction]]:
    mark = decimal or _decimal_mark(lines)
    marks = str.maketrans(",.", ".,") if mark == "," else {}

    def number(line: Line, cell: str) -> Fraction:
        if (value := number_in(cell.translate(marks))) is not None:
            return value
        if not cell:
            raise BadInput(
                f"line {line.number} has a value at only {sum(map(bool, line.cells))} of the "
                f"{len(line.cells)} points. Fill the gaps, or start the line with # if it is a note."
            )
        raise BadInput(
            f"on line {line.number}, {cell[:40]!r} is not a number like 0{mark}25 or 1/4. Correct it; "
            "or if it is a name, pass header=True for the first row or labels=True for the first column."
        )

    return [[number(line, cell) for cell in line.cells] for line in lines]
