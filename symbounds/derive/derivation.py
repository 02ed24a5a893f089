"""`Derivation`: a document whose mathematics is checked as it is written.

Each method adds to the page, and most add to what later steps may use. A false step raises at its
file and line. A step that is neither proved nor refuted is marked on the page.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextvars import ContextVar
from dataclasses import replace
from functools import wraps
from typing import Any, Concatenate, ParamSpec, TypeVar

from symbounds.core import limits
from symbounds.core.deadline import time_limit
from symbounds.core.domain import Domain
from symbounds.core.errors import BadInput, TooLarge
from symbounds.core.formula import equal
from symbounds.core.steps import Chain, Words, say
from symbounds.derive.document import answers, bounds, chains, errata, exhibits, results
from symbounds.derive.document.blocks import (
    Assertion,
    Display,
    Document,
    Heading,
    Kind,
    Paragraph,
    Part,
    Table,
    marked,
)
from symbounds.derive.document.chains import Setting
from symbounds.derive.document.draft import Draft
from symbounds.derive.document.phrases import SHORT, conjunction
from symbounds.derive.document.places import caller
from symbounds.derive.document.prose import read_symbol
from symbounds.derive.document.scope import Scope
from symbounds.derive.document.sentences import without_stop
from symbounds.derive.document.statement import Statement
from symbounds.notation.display import Shown
from symbounds.notation.latex import width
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
        with self._draft.step(caller().place):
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
        self.place, (self.full, self.progress) = caller().place, BUILD.get()
        self._draft = draft = Draft(Scope(seconds=timeout), macro_table(macros), self.place, strict=strict)
        self._statement: Statement | None = None
        with draft.at(self.place):
            self.title = draft.prose(title)
            draft.standing = read_domain(assume, macros=draft.macros)
            draft.scope = Setting(draft.standing).inside(draft.scope)
            if not isinstance(symbols, Mapping | None):
                raise BadInput(r'give symbols as a dict, such as {"eps": r"\varepsilon"}.')
            self._symbols = {
                read_name(name, draft.macros): read_symbol(tex, draft.macros)
                for name, tex in (symbols or {}).items()
            }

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
        draft, domain = self._draft, read_domain(hypotheses, macros=self._draft.macros)
        draft.scope = Setting(domain).inside(draft.scope)
        if domain != Domain():
            draft.write(say("{}{}.", "" if draft.in_sentence else "From here on, ", conjunction(domain)))

    @_step
    def let(
        self, name: object, formula: object, meaning: str | None = None, label: str | None = None
    ) -> None:
        """Name a formula. A definition of eta_t in terms of t serves for every index."""
        draft = self._draft
        x, value = read_name(name, draft.macros), read_formula(formula, draft.macros)
        if self._statement and self._in_proof and self._statement.speaks_of(x):
            raise BadInput(
                f"the statement holds for every {text(x)}, so its proof cannot choose one."
                " Define it before the statement, or use another name."
            )
        if x in draft.constants:
            raise BadInput(f"{text(x)} is an unspecified constant, so it cannot be chosen. Use another name.")
        draft.scope, owed = draft.scope.defining(x, value)
        if self._in_proof and owed != Domain():
            raise BadInput(f"this needs {text(conjunction(owed))}. Give that to the statement as `assume`.")
        draft.scope.require_consistent()
        if meaning is not None:
            draft.meanings[x] = [draft.prose(meaning)]
        opening = Words() if draft.in_sentence else say("Let")
        if label is None and width(value) < SHORT:
            draft.write(opening, say("{}.", equal(x, value)))
        else:
            draft.write(opening, Display(equal(x, value), draft.label(label)))
        if owed != Domain():
            draft.write(say("This assumes that {}.", conjunction(owed)))

    @_step
    def premise(self, relation: object, by: str, label: str | None = None) -> None:
        """A step taken on trust, which later steps may use. It may end in "for all t"."""
        draft = self._draft
        claims, over = chains.read_statement(relation, draft.macros)
        setting, reason = (
            Setting(over=over),
            without_stop(draft.prose(by.removeprefix("by ") if isinstance(by, str) else by)),
        )
        draft.cited.append(own := draft.label(label))
        draft.scope = setting.learned(draft.scope, claims, Domain(), own)
        draft.scope.require_consistent()
        if draft.in_sentence:
            draft.write(*chains.displays(claims, own, chains.joined(setting.words, say("by {}", reason))))
        else:
            draft.write(say("By {},", reason), *chains.displays(claims, own, setting.words))

    # Checked steps

    @_step
    def claim(
        self, claim: object, reason: str = "", *, assume: object = None, label: str | None = None
    ) -> None:
        """One checked relation, or an order such as f = O(g), in a numbered display."""
        draft = self._draft
        claims, over = chains.read_statement(claim, draft.macros)
        setting, needed = Setting(read_domain(assume, claim, macros=draft.macros), over), Domain()
        verdicts = [draft.check(link, setting.inside(draft.scope)) for link in claims]
        for verdict in verdicts:
            needed &= verdict.assumed
        draft.scope = setting.learned(draft.scope, claims, needed, own := draft.label(label))
        aside = chains.joined(Setting(setting.given & needed, over).words, draft.prose(reason))
        unproved = any(verdict.status != "proved" for verdict in verdicts)
        draft.write(draft.lead_in(), *chains.displays(claims, own, marked(aside, unproved)))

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
        draft, call = self._draft, caller()
        hypotheses = draft.scope.lacking(read_domain(assume, start, macros=draft.macros))
        setting, before = Setting(hypotheses, chains.read_range(for_all, draft.macros)), draft.scope
        first, given = bounds.opening(draft, start)
        read = list(given)
        for n, link in enumerate(links, 1):
            with draft.at(call.argument(n)):
                read.append(chains.read_link(link, draft))
        if not read:
            raise BadInput('a chain needs links after its start, such as ("<= formula", "reason").')
        display = chains.checked(
            draft, Chain(first, tuple(read)), setting, label, lambda n: call.argument(n + 1 - len(given))
        )
        if getattr(start, "failure", None) is not None:  # what holds only with some probability is no fact
            draft.scope = before
        draft.write(draft.lead_in(setting.words), display)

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
            with time_limit(draft.scope.seconds):
                evidence = errata.wrong_rate(draft, claim, rate, given)
            draft.kinds[own], draft.computed[own] = "erratum", ("asymptotics",)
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
            table = exhibits.typed_table(draft, heads, thing, digits)
        else:
            table = exhibits.tabulated(draft, thing, over, at, forms, digits)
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
        figure = exhibits.plotted(draft, thing, against, between, at, scale, forms, data, ratio, ylabel)
        if levels is not None:
            figure = exhibits.levelled(draft, figure, against, between, at, levels)
        words = figure.caption if caption is None else draft.prose(caption)
        draft.blocks.append(replace(figure, caption=words, label=draft.label(label)))

    @_step
    def notation(self, meanings: Mapping[Any, str] | None = None, label: str | None = None) -> None:
        """A table of these symbols, and of all that the document's bounds and definitions explain."""
        draft = self._draft
        self._require_no_open_proof("table of notation")
        own = {read_formula(x, draft.macros): draft.prose(m) for x, m in (meanings or {}).items()}
        draft.notation |= own
        draft.meanings |= {x: [meaning] for x, meaning in own.items()}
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
        given, own = (
            read_domain(assume, None if isinstance(result, Shown) else result, macros=draft.macros),
            draft.label(label),
        )
        chosen = [*([] if form is None else [form]), *([forms] if isinstance(forms, str) else forms or ())]
        with time_limit(draft.scope.seconds):
            wording = answers.worded(
                result, results.Request(draft, kind, chosen, given, draft.prose(says), draft.prose(then), own)
            )
        if by:
            wording.authority, wording.name, wording.proof = "cited", draft.prose(by), []
            wording.cites = False
        wording.prints_proof = kind != "remark" if proof is None else proof
        title = say("; ").join([x for x in (draft.prose(name), wording.name) if x])
        body = Paragraph([part for part in wording.body if part])
        self._statement = Statement(draft, Assertion(kind, title, body, own), wording)
        return self._statement
