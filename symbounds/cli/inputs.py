"""Arguments as formulas, domains and values, read with the author's macros."""

import re
import sys
from argparse import Namespace
from difflib import get_close_matches
from pathlib import Path
from typing import Any

import symbounds as sb
from symbounds.core import limits
from symbounds.core.domain import Domain
from symbounds.core.errors import BadInput, TooLarge
from symbounds.core.formula import Formula, Name, Relation, formula
from symbounds.notation import read
from symbounds.notation.text import plain, text

_WORDS = re.compile(r"([A-Za-z]{2,})[-.A-Za-z0-9]*")
_LISTED = re.compile(r",(?![^()]*\))")  # a comma that is in no brackets


def contents(path: str) -> str:
    """The text of a file, or of standard input for "-"."""
    try:
        if path == "-":
            if sys.stdin.isatty():
                print("Paste it, then press Ctrl-D on a new line.", file=sys.stderr)
            data = sys.stdin.buffer.read(limits.FILE_BYTES + 1)
        else:
            with Path(path).open("rb") as file:
                data = file.read(limits.FILE_BYTES + 1)
    except OSError as error:
        raise BadInput(f"cannot read {path}: {error.strerror}. Check the path.") from None
    name = "standard input" if path == "-" else path
    if len(data) > limits.FILE_BYTES:
        raise TooLarge(f"{name} has over {limits.FILE_BYTES} bytes. Give only the part that is needed.")
    return data.decode("utf-8-sig", errors="replace")


def written(argument: str) -> str:
    """The text of a formula: the argument itself, or standard input for "-"."""
    if argument.endswith((".tex", ".txt")):
        raise BadInput(f"a formula is needed, not the name of a file. To read one, write - < {argument}.")
    return (contents("-") if argument == "-" else argument).strip()


def _catalog_bound(argument: str) -> Any:
    """The bound of the catalog that has this name, if any. A near miss is refused, not read as algebra."""
    if not (words := _WORDS.fullmatch(argument)):
        return None
    heads = {name.partition("-")[0] for name in sb.catalog}
    if argument.lower() in sb.catalog or get_close_matches(words[1].lower(), heads, cutoff=0.85):
        return sb.catalog[argument.lower()]
    return None


class Inputs:
    """The options that most verbs share."""

    def __init__(self, options: Namespace) -> None:
        self._options = options
        self.macros = contents(options.macros) if options.macros else ""

    def formula(self, argument: str) -> Any:
        """A formula, or a bound of the catalog."""
        source = written(argument)
        return _catalog_bound(source) or read.read_formula(source, self.macros)

    def relation(self, argument: str) -> Relation:
        return read.read_relation(written(argument), self.macros)

    def name(self, argument: str) -> Name:
        return read.read_name(argument.strip(), self.macros)

    def limit(self, argument: str) -> tuple[Name, Formula]:
        return read.read_limit(argument.strip(), self.macros)

    def demand(self, argument: str) -> tuple[Any, Formula | None]:
        """With --at-most, a formula or a bound and that right side. Otherwise an inequality and None."""
        source = written(argument)
        if self._options.at_most is not None:
            return self.formula(source), read.read_formula(self._options.at_most.strip(), self.macros)
        if _catalog_bound(source):
            raise BadInput(f"say how small the bound {source} must be, as in --at-most delta.")
        return source, None

    def inversion(self, argument: str, unknown: str) -> Any:
        asked, at_most = self.demand(argument)
        inequality = read.read_relation(asked, self.macros) if at_most is None else asked
        x, timeout, tune = self.name(unknown), self._options.timeout, self._options.tune
        if tune is not None:
            tune = read.read_values(tune, self.macros) if "=" in tune else self.name(tune)
        return sb.invert(inequality, x, self.domain, timeout, at_most=at_most, tune=tune)

    @property
    def domain(self) -> Domain:
        return read.read_domain([facts.strip() for facts in self._options.assume], macros=self.macros)

    @property
    def values(self) -> dict[Name, Formula]:
        return read.read_values(", ".join(self._options.at), self.macros)

    def span(self, argument: str) -> tuple[Name, tuple[str, str]]:
        """The name and the ends of an axis, from m=10..1000."""
        name, _, ends = argument.partition("=")
        if ends.count("..") != 1:
            raise BadInput(f"write the axis as m=10..1000, not {argument!r}.")
        low, high = (plain(read.read_formula(end, self.macros)) for end in ends.split(".."))
        return self.name(name), (low, high)

    def grid(self, arguments: list[str]) -> dict[Name, list[Formula]]:
        """The values of each name, from eps=0.1,0.01 and d=1..10."""
        grid: dict[Name, list[Formula]] = {}
        for argument in arguments:
            head, _, values = argument.partition("=")
            if not values or "=" in values:
                raise BadInput(f"give each name an --over of its own, as in --over d=1,10, not {argument!r}.")
            if (name := self.name(head)) in grid:
                raise BadInput(f"{text(name)} is given two lists of values. Keep one.")
            grid[name] = [x for item in _LISTED.split(values) for x in self._run(item.strip())]
        return grid

    def _run(self, item: str) -> list[Formula]:
        """One value, or a run of whole numbers."""
        if re.fullmatch(r"0[0-9]{2}", item):
            raise BadInput(f"in a list of values, ,{item} may mark thousands. Write each without a comma.")
        if ".." not in item:
            return [read.read_formula(item, self.macros)]
        if not (ends := re.fullmatch(r"(-?[0-9]{1,18}) *\.\. *(-?[0-9]{1,18})", item)):
            raise BadInput(f"a run of values goes between whole numbers, as in 1..10, not {item!r}.")
        if not 0 < len(run := range(int(ends[1]), int(ends[2]) + 1)) <= limits.TABLE_ROWS:
            raise BadInput(f"the run {item} must rise, and hold at most {limits.TABLE_ROWS} values.")
        return list(map(formula, run))
