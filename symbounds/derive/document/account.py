"""The record of what a document takes on trust and what was checked, and the sentences that say so."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field

from symbounds.core.steps import Words, say
from symbounds.derive.document.blocks import Mention, Numeral
from symbounds.derive.document.sentences import capitalized, series

_PLURALS = {"corollary": "corollaries", "erratum": "errata"}


@dataclass
class Account:
    """Statements and displays are recorded by their labels."""

    kinds: dict[str, str] = field(default_factory=dict)  # of each statement: "lemma", "theorem"
    cited: list[str] = field(default_factory=list)  # what is taken on trust
    citing: list[str] = field(default_factory=list)  # what rests on results that the document does not state
    computed: dict[str, tuple[str, ...]] = field(default_factory=dict)  # what no checker replays in each
    checked: int = 0
    unproved: int = 0

    def mentions(self, labels: Iterable[str]) -> list[Words]:
        """One phrase for each kind, such as "Lemmas 1 and 3". Equations go singly."""
        by_kind: dict[str, list[str]] = {}
        for label in dict.fromkeys(labels):
            by_kind.setdefault(self.kinds.get(label) or f"({label})", []).append(label)
        return [_mention(kind, alike) for kind, alike in by_kind.items()]

    def words(self) -> Words:
        """The last paragraph of the document."""
        trusted = self.mentions(self.cited)
        if self.citing:
            trusted.append(say("the results cited in {}", series(self.mentions(self.citing))))
        sentences = [say("we take {} as given", series(trusted))] if trusted else []
        if self.computed:
            what = series(dict.fromkeys(x for things in self.computed.values() for x in things))
            sentences.append(
                say("computer algebra gave the {} in {}", what, series(self.mentions(self.computed)))
            )
        if self.unproved:
            count = "one step is" if self.unproved == 1 else f"{self.unproved} steps are"
            sentences.append(say("{} not proved, as marked", count))
        if self.checked:
            every = "every other" if sentences else "every"
            sentences.append(say("{} step of algebra shown was checked by machine, with symbounds", every))
        return say(" ").join([capitalized(sentence) + say(".") for sentence in sentences])


def _mention(kind: str, labels: list[str]) -> Words:
    if len(labels) == 1:
        return say("{}", Mention(labels[0]))
    return say("{}\xa0{}", _PLURALS.get(kind, kind + "s").title(), series(map(Numeral, labels)))
