"""`Derivation`: a document whose mathematics is checked as it is written.

Each method adds to the page, and most add to what later steps may use. A false step raises at its
file and line. A step that is neither proved nor refuted is marked on the page. This file reads
the arguments and says what each method means; `document/` does the work.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextvars import ContextVar
from dataclasses import replace
from functools import wraps
from typing import Any, Concatenate, ParamSpec, TypeVar

from symbounds.core import limits
from symbounds.core.deadline import time_limit
from symbounds.core.errors import BadInput, TooLarge
from symbounds.core.steps import Words, say
from symbounds.derive.document import chains, errata, graphs, steps, tables
from symbounds.derive.document.blocks import (
    Assertion,
    Display,
    Document,
    Heading,
    Kind,
    Paragraph,
    Part,
    Table,
)
from symbounds.derive.document.draft import Draft
from symbounds.derive.document.places import caller
from symbounds.derive.document.prose import read_symbols
from symbounds.derive.document.request import Request
from symbounds.derive.document.scope import Scope
from symbounds.derive.document.sentences import joined
from symbounds.derive.document.setting import Setting, read_range
from symbounds.derive.document.statement import Statement
from symbounds.derive.document.wording import worded
from symbounds.notation.display import Shown
from symbounds.notation.macros import macro_table
from symbounds.notation.read import read_domain, read_formula, read_name
from symbounds.notation.text import text

P = ParamSpec("P")
T = TypeVar("T")

# What `report` tells the derivations of the file that it is running.
BUILD = ContextVar[tuple[bool, Callable[[int, int], object]]]("build", default=(False, lambda *_: None))


def _step(method: Callable[Concatenate[Derivation, P], T]) -> Callable[Concatenate[Derivation, P], T]:
    """Close a statement that got no proof block, and lay any refusal at the caller's line."""

    @wraps(method)
    def located(self: Derivation, /, *args: P.args, **kwargs: P.kwargs) -> T:
        if self._statement and self._statement.state == "stated":
            self._statement.close()
        with self._draft.step(caller()):
            return method(self, *args, **kwargs)

    return located


class Derivation:
    """An appendix: prose, results, checked chains, tables and figures. `symbounds.report` writes it.

    `assume` holds throughout. `symbols` maps names to the LaTeX that the paper uses for them, and
    `macros` is the paper's preamble. If `strict`, a step that is neither proved nor cited is an
    error. `timeout` is in seconds, for each step.

    For a file that runs an experiment, `full` tells whether the report was asked for at full size, and
    `progress(done, total)` moves the report's bar.
    """

    def __init__(
        self,
        title: str,
        assume: object = None,
        *,
        symbols: Mapping[Any, str] | None = None,
        macros: str = "",
        strict: bool = False,
        timeout: float | None = 60,
    ) -> None:
        self.place, (self.full, self.progress) = caller(), BUILD.get()
        self._draft = draft = Draft(Scope(seconds=timeout), macro_table(macros), self.place, strict=strict)
        self._statement: Statement | None = None
        with draft.at(self.place):
            self.title = draft.prose(title)
            draft.standing = read_domain(assume, macros=draft.macros)
            draft.scope = Setting(draft.standing).inside(draft.scope)
            self._symbols = read_symbols(symbols, draft.macros)

    def __repr__(self) -> str:
        return f"<Derivation: {text(self.title)}>"

    # Prose

    @_step
    def section(self, title: str, label: str | None = None) -> None:
        self._require_no_open_proof("section")
        self._draft.blocks.append(Heading(self._draft.prose(title), self._draft.label(label)))

    @_step
    def text(self, prose: str) -> None:
        """A paragraph, with $...$ for mathematics and [@label] for a cross-reference.

        Without a full stop it leads into the next display; in lower case it goes on from the last.
        """
        draft = self._draft
        for n, paragraph in enumerate(prose.split("\n\n") if isinstance(prose, str) else [prose]):
            words = draft.prose(paragraph)
            goes_on = self._in_proof or isinstance(draft.last, Display) or draft.in_sentence
            draft.write(words, apart=n > 0 or not goes_on)

    @_step
    def reference(self, citation: str) -> None:
        """An entry for the list of references. Those of the bounds that are used are added unasked."""
        self._draft.references.append(self._draft.prose(citation))

    # What later steps may use

    @_step
    def assume(self, *hypotheses: object) -> None:
        """Hypotheses that hold from here on."""
        self._require_no_open_proof("hypothesis; give it to the statement as `assume`, or use `premise`")
        steps.assume(self._draft, read_domain(hypotheses, macros=self._draft.macros))

    @_step
    def let(
        self, name: object, formula: object, meaning: str | None = None, label: str | None = None
    ) -> None:
        """Name a formula. A definition of eta_t in terms of t serves for every index."""
        draft = self._draft
        x, value = read_name(name, draft.macros), read_formula(formula, draft.macros)
        words = None if meaning is None else draft.prose(meaning)
        steps.define(draft, x, value, label, self._statement if self._in_proof else None)
        if words is not None:
            draft.meanings[x] = (words,)

    @_step
    def premise(self, relation: object, by: str, label: str | None = None) -> None:
        """A step taken on trust, which later steps may use. It may end in "for all t"."""
        draft = self._draft
        source = draft.prose(by.removeprefix("by ") if isinstance(by, str) else by)
        steps.premise(draft, relation, source, draft.label(label))

    # Checked steps

    @_step
    def claim(
        self, claim: object, reason: str = "", *, assume: object = None, label: str | None = None
    ) -> None:
        """One checked relation, or an order such as f = O(g), in a numbered display."""
        draft = self._draft
        given = read_domain(assume, claim, macros=draft.macros)
        steps.claim(draft, claim, given, draft.prose(reason), draft.label(label))

    @_step
    def chain(
        self,
        start: object,
        *links: object,
        for_all: str | None = None,
        assume: object = None,
        label: str | None = None,
    ) -> None:
        """A formula or a `Bound`, then links ("<= formula", "reason"), each of which is checked.

        A link that ends in "cited" is taken on trust. With `for_all`, such as "t" or "1 <= t <= T", the
        chain is shown for every whole value of that index.
        """
        draft = self._draft
        hypotheses = draft.scope.lacking(read_domain(assume, start, macros=draft.macros))
        chains.chain(draft, start, links, Setting(hypotheses, read_range(for_all, draft.macros)), label)

    def lemma(self, result: object, **options: Any) -> Statement:
        """As `theorem`."""
        return self._state("lemma", result, **options)

    def theorem(self, result: object, **options: Any) -> Statement:
        """State a claim, `Bound`, inversion, optimum, rate or comparison.

        In a `with`, the block is its proof.

        form     the name of a form, or the author's own formula, which is then proved
        assume   hypotheses of this statement alone
        says     prose that opens the statement
        then     the conclusion in the author's own words, which follow it
        name     what stands in brackets after its number
        by       the source, for a claim that is cited and not proved
        proof    False to leave out the engine's proof
        label    for [@label]
        """
        return self._state("theorem", result, **options)

    def corollary(self, result: object, **options: Any) -> Statement:
        """As `theorem`."""
        return self._state("corollary", result, **options)

    def remark(self, result: object = None, **options: Any) -> Statement:
        """As `theorem`, but no proof is printed; `forms` lists several forms, and prose may stand alone."""
        return self._state("remark", result, **options)

    @_step
    def erratum(
        self,
        claim: object = None,
        says: str = "",
        *,
        assume: object = None,
        rate: object = None,
        holds: object = None,
        then: str = "",
        name: str = "",
        label: str | None = None,
    ) -> None:
        """A claim shown false, with its counterexample. If none is found, the derivation fails.

        With the true `rate`, it is a printed formula that is shown to be of another order. `holds` is a
        true relation, which is checked. `says` comes before all this evidence, and `then` after it.
        """
        self._require_no_open_proof("erratum")
        draft, evidence = self._draft, list[Part]()
        given, own = read_domain(assume, claim, macros=draft.macros), draft.label(label)
        if rate is not None:
            evidence = errata.wrong_rate(draft, claim, rate, given, own)
        elif claim is not None:
            evidence = errata.refutation(draft, claim, given)
        elif not says:
            raise BadInput("an erratum needs a claim to refute, or prose in `says`.")
        if holds is not None:
            evidence += [say("Instead,") if evidence else Words(), *errata.correction(draft, holds, given)]
        body = Paragraph([x for x in (draft.prose(says), *evidence, draft.prose(then)) if x])
        draft.blocks.append(Assertion("erratum", draft.prose(name), body, own))

    # Numbers

    @_step
    def table(
        self,
        thing: object,
        over: Mapping[Any, Iterable[Any]] | None = None,
        at: object = None,
        *,
        forms: Sequence[str] | None = None,
        heads: Sequence[str] | None = None,
        digits: int = 4,
        caption: str | None = None,
        label: str | None = None,
    ) -> None:
        """A formula or result, or a list or dict of them, over a grid. With `heads`, a list of plain rows."""
        draft = self._draft
        if over is None:
            table = tables.typed_table(draft, heads, thing, digits)
        else:
            table = tables.tabulated(draft, thing, over, at, forms, digits)
        if len(table.rows) > limits.PRINTED_ROWS:
            raise TooLarge(f"a report prints at most {limits.PRINTED_ROWS} rows. Use `tabulate` for more.")
        words = table.caption if caption is None else draft.prose(caption)
        draft.blocks.append(replace(table, caption=words, label=draft.label(label)))

    @_step
    def figure(
        self,
        thing: object = None,
        against: object = None,
        between: tuple[Any, Any] | None = None,
        at: object = None,
        *,
        scale: str = "linear",
        forms: Sequence[str] | None = None,
        data: Mapping[str, Any] | None = None,
        ratio: bool | None = None,
        ylabel: str | None = None,
        levels: tuple[object, object, tuple[Any, Any]] | None = None,
        caption: str | None = None,
        label: str | None = None,
    ) -> None:
        """Curves as `symbounds.plot` draws them, and measured points, given as data={"name": (xs, ys)}.

        `levels=(formula, y, (low, high))` lays them over the level lines of a formula in both axes' names.
        """
        draft = self._draft
        figure = graphs.plotted(
            draft,
            thing,
            against,
            between,
            at,
            scale=scale,
            forms=forms,
            data=data,
            ratio=ratio,
            ylabel=ylabel,
        )
        if levels is not None:
            figure = graphs.levelled(draft, figure, against, between, at, levels)
        words = figure.caption if caption is None else draft.prose(caption)
        draft.blocks.append(replace(figure, caption=words, label=draft.label(label)))

    @_step
    def notation(self, meanings: Mapping[Any, str] | None = None, label: str | None = None) -> None:
        """A table of these symbols, and of all that the document's bounds and definitions explain."""
        draft = self._draft
        self._require_no_open_proof("table of notation")
        own = {read_formula(x, draft.macros): draft.prose(m) for x, m in (meanings or {}).items()}
        draft.notation |= own
        draft.meanings |= {x: (meaning,) for x, meaning in own.items()}
        draft.blocks.append(Table((say("Symbol"), say("Meaning")), (), say("Notation."), draft.label(label)))

    @_step
    def document(self) -> Document:
        """The finished description, which `report` draws."""
        self._require_no_open_proof("report")
        return self._draft.finished(self.title, self._symbols)

    @property
    def _in_proof(self) -> bool:
        return self._statement is not None and self._statement.state == "proving"

    def _require_no_open_proof(self, what: str) -> None:
        if self._in_proof:
            raise BadInput(f"a proof cannot hold this {what}. Put it outside the `with` block.")

    @_step
    def _state(
        self,
        kind: Kind,
        result: object,
        *,
        form: object = None,
        forms: Sequence[object] | None = None,
        assume: object = None,
        says: str = "",
        then: str = "",
        name: str = "",
        by: str = "",
        proof: bool | None = None,
        label: str | None = None,
    ) -> Statement:
        self._require_no_open_proof(kind)
        draft = self._draft
        given = read_domain(assume, None if isinstance(result, Shown) else result, macros=draft.macros)
        own = draft.label(label)
        chosen = [*([] if form is None else [form]), *([forms] if isinstance(forms, str) else forms or ())]
        with time_limit(draft.scope.seconds):
            wording = worded(
                result, Request(draft, kind, chosen, given, draft.prose(says), draft.prose(then))
            )
        if by:
            wording = replace(wording, authority="cited", name=draft.prose(by), proof=[], cites=False)
        wording.prints_proof = kind != "remark" if proof is None else proof
        title = joined("; ", draft.prose(name), wording.name)
        body = Paragraph([part for part in wording.body if part])
        self._statement = Statement(draft, Assertion(kind, title, body, own), wording)
        return self._statement
