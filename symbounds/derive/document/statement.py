"""A lemma or theorem, from its wording to its proof.

Whether a `with` block will follow is not known when a statement is made. So it stays open until the
block ends, or until the document goes on without one; then the engine's own proof is printed.
"""

from __future__ import annotations

from types import TracebackType
from typing import Literal

from symbounds.core.domain import Domain
from symbounds.core.errors import BadInput
from symbounds.core.formula import Formula, Name
from symbounds.core.steps import say
from symbounds.derive.document.blocks import NOT_PROVED, Assertion, Paragraph, Part
from symbounds.derive.document.draft import Draft
from symbounds.derive.document.phrases import naming, narrated
from symbounds.derive.document.request import Wording
from symbounds.derive.document.scope import variables_of
from symbounds.derive.document.sentences import series
from symbounds.prove.verdict import Verdict


class Statement:
    """Used in a `with`, the block is its proof, under its hypotheses."""

    def __init__(self, draft: Draft, assertion: Assertion, wording: Wording) -> None:
        self._draft, self._assertion, self._wording = draft, assertion, wording
        self._place, self._scope, self._blocks = draft.place, draft.scope, draft.blocks
        self._inside, self._renewed = wording.setting.inside(draft.scope), len(draft.renewed)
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
        draft = self._draft
        for name in draft.renewed[self._renewed :]:  # a new meaning outlasts the proof
            self._scope = self._scope.renewing(name)
        self._inside, draft.scope, draft.blocks = draft.scope, self._scope, self._blocks
        if kind is None:
            self.close()
        self.state = "closed"

    def speaks_of(self, name: Name) -> bool:
        """If so, its proof is not free to choose a value for that name."""
        spoken = {
            x.text for y in variables_of(self._wording.claims) for x in self._inside.expanded(y).variables()
        }
        return name.text in spoken or self._draft.scope.speaks_of(name)

    def close(self) -> None:
        """Check what is still open, give the statement its proof, and add it to the document."""
        draft, assertion, wording = self._draft, self._assertion, self._wording
        self.state = "closed"
        with draft.at(self._place):
            needed = self._check() if wording.authority == "open" else Domain()
            self._record()
            if not assertion.proof and wording.proof and wording.prints_proof:
                assertion.proof.append(Paragraph([*wording.preamble, *wording.proof]))
            elif wording.proof and self._stops_short():
                assertion.proof.append(Paragraph(wording.proof))
            draft.scope = wording.setting.learned(self._scope, wording.claims, needed, assertion.label)
            if wording.authority == "cited" and wording.claims:
                cited = Domain(tuple(claim.left <= claim.right for claim in wording.claims))
                wording.setting.inside(draft.scope).require_consistent(cited)
        draft.blocks.append(assertion)
        draft.write(*(note for note in wording.notes if note not in draft.notes), apart=True)
        draft.notes.update(wording.notes)

    def _check(self) -> Domain:
        """Check the claims and take up their arguments. Returns what they need in order to be defined."""
        checked, body = self._draft.check(self._wording.claims, self._inside), self._assertion.body.parts
        if checked.needed != Domain():
            body.append(naming("This assumes that {}.", checked.needed))
        if checked.status == "proved":
            self._wording.proof += [part for verdict in checked.verdicts for part in self._argument(verdict)]
        else:
            body.append(NOT_PROVED)
        return checked.needed

    def _stops_short(self) -> bool:
        """Whether the author's block shows some relations, but none that reaches a side of the claim."""

        def head(side: Formula) -> object:
            return side.text if isinstance(side, Name) else side  # an induction shows a_{t+1}, for a_t

        shown = [r for fact in self._inside.facts[len(self._scope.facts) :] for r in fact.relations]
        reached, wanted = (
            {head(self._inside.expanded(side)) for r in relations for side in (r.left, r.right)}
            for relations in (shown, self._wording.claims)
        )
        return bool(reached and wanted) and reached.isdisjoint(wanted)

    def _record(self) -> None:
        account, wording, label = self._draft.account, self._wording, self._assertion.label
        if wording.result is not None:
            self._draft.stated.setdefault(wording.result, label)
        account.kinds[label] = self._assertion.kind
        if wording.authority == "proved" and (wording.claims or not wording.computed):
            account.checked += 1
        if wording.authority == "cited":
            account.cited.append(label)
        if wording.cites:
            account.citing.append(label)
        if wording.computed:
            account.computed[label] = wording.computed

    def _argument(self, verdict: Verdict) -> list[Part]:
        sources = self._draft.account.mentions(self._inside.sources(verdict))
        steps = narrated(verdict.proof.steps) if verdict.proof else []
        if sources and not (verdict.proof and any(inferences for _, inferences in verdict.proof.parts)):
            return [say("This follows from {}.", series(sources))]
        using = [say("We may use {}.", series(sources))] if sources else []
        constant = [say("The constant {} will do.", verdict.factor)] if verdict.factor else []
        return [*using, *constant, *steps] or [say("This was shown above.")]
