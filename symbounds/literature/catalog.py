"""The named bounds of the literature.

The TOML files beside this one hold what papers state, one copy each, under the keywords of `Bound`.
Each entry also has a `title`. What follows from other entries has no formula: it is `composed` of a
bound and those to be put inside it, or `inverted` from one. Nothing is parsed or proved until an
entry is looked up.
"""

from __future__ import annotations

import tomllib
from collections.abc import Iterator, Mapping
from difflib import get_close_matches
from functools import cache, reduce
from importlib.resources import files
from typing import Any

from symbounds.core.errors import BadInput
from symbounds.core.steps import Row, say
from symbounds.derive.bound import Bound
from symbounds.notation.display import Shown

_SHELVES = ("anthony", "niyogi_girosi", "concentration", "learning")


class NotInCatalog(BadInput, KeyError):
    """No entry has this name."""


class Catalog(Shown, Mapping[str, Bound]):
    """A read-only mapping from names to bounds. Printed, it is a list of names and titles."""

    def __init__(self, names: tuple[str, ...] | None = None) -> None:
        self._chosen = names

    @property
    def _names(self) -> tuple[str, ...]:
        return tuple(_entries()) if self._chosen is None else self._chosen

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)

    def __contains__(self, name: object) -> bool:
        return name in self._names

    def __getitem__(self, name: str) -> Bound:
        if name in self:
            return _bound(name)
        typed = str(name).lower()
        near = list(self.search(typed)) or get_close_matches(typed, self._names, cutoff=0.6)
        hint = f"Did you mean {' or '.join(near[:4])}?" if near else "List or search it for the name."
        raise NotInCatalog(f"the catalog has no bound named {name!r}. {hint}")

    def search(self, words: str) -> Catalog:
        """The entries whose name, title, description or source holds every one of these words."""
        wanted = str(words).casefold().replace("-", " ").split()
        return Catalog(tuple(name for name in self if all(word in _prose(name) for word in wanted)))

    def rows(self) -> list[Row]:
        listed = [Row(name, say("{}", _entries()[name]["title"])) for name in self]
        return listed or [Row("none", say("No entry matches. Try fewer words."))]


@cache
def _load(shelf: str) -> dict[str, Any]:
    return tomllib.loads(files("symbounds.literature").joinpath(f"{shelf}.toml").read_text("utf-8"))


@cache
def _entries() -> dict[str, dict[str, Any]]:
    return {name: entry for shelf in _SHELVES for name, entry in _load(shelf).items()}


def _prose(name: str) -> str:
    entry = _entries()[name]
    parts = [name, *(entry.get(key, "") for key in ("title", "says", "source")), *entry.get("composed", ())]
    return " ".join(parts).casefold()


@cache
def _bound(name: str) -> Bound:
    entry = {key: value for key, value in _entries()[name].items() if key != "title"}
    if parts := entry.get("composed"):
        return reduce(Bound.using, map(_bound, parts))
    if size := entry.get("inverted"):
        return (
            _bound(size["bound"]).given(size["given"]).sample_size(size["unknown"], size["at_most"], "exact")
        )
    entry["references"] = [_load("references")[key] for key in entry.get("references", ())]
    return Bound(**entry)


catalog = Catalog()
