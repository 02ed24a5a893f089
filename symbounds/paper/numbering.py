r"""The numbers of theorems, counted as LaTeX counts them.

A statement gets a number only where the document's own \newtheorem says how it is counted.
"""

from collections import Counter
from typing import NamedTuple

_USUAL = ("theorem", "lemma", "proposition", "corollary", "claim", "fact", "definition", "assumption")
_USUAL_TITLES = {name: name.title() for name in (*_USUAL, "example", "exercise", "remark")} | {
    "thm": "Theorem",
    "lem": "Lemma",
    "prop": "Proposition",
    "cor": "Corollary",
    "defn": "Definition",
}
_LEVELS = {"": (), "chapter": ("chapter",), "section": ("chapter", "section")}  # those that a number shows


class _Kind(NamedTuple):
    title: str
    counter: str = ""  # empty if it has no number
    within: str = ""  # the level of heading that resets the counter


class Numbering:
    def __init__(self) -> None:
        self._kinds = {name: _Kind(title) for name, title in _USUAL_TITLES.items()}
        self._counters: Counter[str] = Counter()
        self._in_appendix = False

    def __contains__(self, environment: str) -> bool:
        return environment in self._kinds

    def declare(self, name: str, shared: str, title: str, within: str) -> None:
        r"""Obey \newtheorem{name}[shared]{title} or \newtheorem{name}{title}[within]."""
        title = title if title.replace(" ", "").isalpha() else name.title()
        if shared:
            self._kinds[name] = self._kinds.get(shared, _Kind(title))._replace(title=title)
        else:
            self._kinds[name] = _Kind(title, "#" + name if within in _LEVELS else "", within)

    def begin_main_matter(self) -> None:
        self._counters.clear()

    def begin_appendix(self) -> None:
        self._in_appendix = True
        self._counters["chapter" if self._counters["chapter"] else "section"] = 0

    def count_heading(self, level: str) -> None:
        self._counters[level] += 1
        if level == "chapter":
            self._counters["section"] = 0
        for kind in self._kinds.values():
            if kind.within == level:
                self._counters[kind.counter] = 0

    def next_title(self, environment: str) -> str:
        """Count one more statement of this kind, and give its title: "Lemma 2.3"."""
        kind = self._kinds[environment]
        if not kind.counter:
            return kind.title
        self._counters[kind.counter] += 1
        numbers = [str(self._counters[level]) for level in _LEVELS[kind.within] if self._counters[level]]
        if numbers and self._in_appendix:
            numbers[0] = chr(ord("A") + (int(numbers[0]) - 1) % 26)
        return f"{kind.title} {'.'.join([*numbers, str(self._counters[kind.counter])])}"
