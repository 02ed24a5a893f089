"""A lemma or theorem, from its wording to its proof.

Whether a `with` block will follow is not known when a statement is made. So it stays open until the
block ends, or until the document goes on without one; then the engine's own proof is printed.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from types import TracebackType
from typing import Literal

from symbounds.core.domain import Domain
from symbounds.core.errors import BadInput
from symbounds.core.formula import Formula, Name
from symbounds.core.steps import Words, say
from symbounds.derive.document.blocks import Assertion, Paragraph, Part, marked
from symbounds.derive.document.chains import Setting
from symbounds.derive.document.draft import Draft
from symbounds.derive.document.phrases import bearing_on, conjunction, told
from symbounds.derive.document.scope import Claim
from symbounds.derive.document.sentences import series
from symbounds.prove.domains import added
from symbounds.prove.verdict import Verdict


@dataclass
class Wording:
    """What a statement says, and on what authority. Claims that are "open" are still to be checked."""

    body: list[Part]
    setting: Setting
    claims: tuple[Claim, ...] = ()
    authority: Literal["open", "proved", "cited"] = "open"
    proof: list[Part] = field(default_factory=list)
    preamble: list[Part] = field(default_factory=list)  # of the proof, whoever writes it
    computed: tuple[str, ...] = ()  # what it holds that no checker replays, such as asymptotics
    cites: bool = False  # whether it rests on results that are stated nowhere else
    prints_proof: bool = True
    notes: list[Words] = field(default_factory=list)  # to follow it, if they have not been made yet
    name: Words = field(default_factory=Words)
    result: object = None  # for which it may be cited once it is closed, and so not in its own proof

    def names(self) -> set[Name]:
        return set().union(*(side.variables() for claim in self.claims for side in (claim.left, claim.right)))


class Statement:
    """Used in a `with`, the block is its proof, under its hypotheses."""

    def __init__(self, draft: Draft, assertion: Assertion, wording: Wording) -> None:
        self._draft, self._assertion, self._wording = draft, assertion, wording
        self._place, self._scope, self._blocks = draft.place, draft.scope, draft.blocks
        self._inside = wording.setting.inside(draft.scope)
        self.state: Literal["stated", "proving", "closed"] = "stated"

    def __repr__(self) -> str:
        return f"<{self._assertion.kind}>"

    def __enter__(self) -> None:
        draft = self._draft
        if self.state != "stated":
            raise BadInput("a proof must follow its statement at once. Write `with doc.theorem(...):`.")
        self.state, draft.scope, draft.blocks = "proving", self._inside, self._assertion.proof
        draft.write(*self._wording.preamble)
        if self._wording.authority == "cited" and self._wording.claims:  # the author is about to prove it
            self._wording.authority = "open"

    def __exit__(self, kind: type | None, error: BaseException | None, _: TracebackType | None) -> None:
        self._inside = self._draft.scope
        self._draft.scope, self._draft.blocks = self._scope, self._blocks
        if kind is None:
            self.close()
        self.state = "closed"

    def speaks_of(self, name: Name) -> bool:
        """If so, its proof is not free to choose a value for that name."""
        spoken = {
            x.text
            for claim in self._wording.claims
            for x in self._inside.expanded(claim.left + claim.right).variables()
        }
        return name.text in spoken or self._draft.scope.speaks_of(name)

    def close(self) -> None:
        draft, assertion, wording = self._draft, self._assertion, self._wording
        self.state, needed, proof = "closed", Domain(), wording.proof
        with draft.at(self._place):
            if wording.authority == "open":
                verdicts = [draft.check(claim, self._inside) for claim in wording.claims]
                for verdict in verdicts:
                    needed &= verdict.assumed
                unsaid = added(draft.standing, bearing_on(wording.names(), self._inside.domain))
                draft.leans |= bool(self._inside.facts) and unsaid != Domain()
                if needed != Domain():
                    assertion.body.parts.append(say("This assumes that {}.", conjunction(needed)))
                if any(verdict.status != "proved" for verdict in verdicts):
                    assertion.body.parts.append(marked(Words(), True))
                else:
                    proof = [*proof, *(part for verdict in verdicts for part in self._argument(verdict))]
            self._account()
            if not assertion.proof and proof and wording.prints_proof:
                assertion.proof.append(Paragraph([*wording.preamble, *proof]))
            elif proof and self._stops_short():
                assertion.proof.append(Paragraph(proof))
            draft.scope = wording.setting.learned(self._scope, wording.claims, needed, assertion.label)
            if wording.authority == "cited":
                wording.setting.inside(draft.scope).require_consistent()
        draft.blocks.append(assertion)
        if notes := [note for note in wording.notes if note not in draft.notes]:
            draft.notes += notes
            draft.write(*notes, apart=True)

    def _stops_short(self) -> bool:
        """Whether the author's block shows some relations, but none that reaches a side of the claim."""

        def gist(side: Formula) -> object:
            return side.text if isinstance(side, Name) else side  # an induction shows a_{t+1}, for a_t

        shown = [r for fact in self._inside.facts[len(self._scope.facts) :] for r in fact.relations]
        reached, wanted = (
            {gist(self._inside.expanded(side)) for r in relations for side in (r.left, r.right)}
            for relations in (shown, self._wording.claims)
        )
        return bool(reached and wanted) and reached.isdisjoint(wanted)

    def _account(self) -> None:
        draft, wording, label = self._draft, self._wording, self._assertion.label
        if wording.result is not None:
            draft.stated.setdefault(wording.result, label)
        draft.kinds[label] = self._assertion.kind
        draft.checked += wording.authority == "proved" and bool(wording.claims or not wording.computed)
        draft.cited += [label] * (wording.authority == "cited")
        draft.derived += [label] * wording.cites
        if wording.computed:
            draft.computed[label] = wording.computed

    def _argument(self, verdict: Verdict) -> list[Part]:
        sources = self._draft.mention(self._inside.sources(verdict))
        steps = told(verdict.proof.steps) if verdict.proof else []
        if sources and not (verdict.proof and any(inferences for _, inferences in verdict.proof.parts)):
            return [say("This follows from {}.", series(sources))]
        using = [say("We may use {}.", series(sources))] if sources else []
        constant = [say("The constant {} will do.", verdict.factor)] if verdict.factor else []
        return [*using, *constant, *steps] or [say("This was shown above.")]
