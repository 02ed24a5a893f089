"""How a bound is worded as a statement, and what it brings to a document: meanings, notes and references."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import fields, is_dataclass, replace
from itertools import pairwise
from typing import Any, TypeVar

from symbounds.algebra.abbreviate import fresh
from symbounds.core.domain import Domain
from symbounds.core.errors import BadInput
from symbounds.core.formula import Big, Formula, Name, Relation, equal
from symbounds.core.steps import Chain, Link, Step, Words, say
from symbounds.derive.bound import Bound
from symbounds.derive.document.blocks import Display, Mention, Part
from symbounds.derive.document.chains import Setting
from symbounds.derive.document.draft import Draft
from symbounds.derive.document.phrases import conjunction, told
from symbounds.derive.document.results import Request
from symbounds.derive.document.sentences import series, uncapitalized, without_stop
from symbounds.derive.document.statement import Wording
from symbounds.notation.read import read_formula
from symbounds.notation.text import text

T = TypeVar("T")
_LONG_SETTING = 80  # characters


def worded(bound: Bound, asked: Request) -> Wording:
    asked.refuse_forms("a bound")
    if bound.kind == "misprint" and asked.kind != "remark":
        raise BadInput(f"a misprint is no {asked.kind}. Show it in an `erratum` or a `remark`.")
    draft, statement = asked.draft, bound.statement
    _renew(draft, bound)
    hypotheses = asked.hypotheses(statement.variables(), bound.domain)
    exists, hypotheses = existence(bound, hypotheses)
    opening = asked.opening(hypotheses, exists, *setting_of(draft, bound))
    body = [*opening, *_conclusion(bound, asked, bool(opening))]
    stated = [x for x in bound.origins if x in draft.stated]
    lemmas = {x.source: Mention(draft.stated[x]) for x in stated if x.source and not x.steps}
    proof = _rewritten(_argument(_resumed(bound, draft), draft), str, lambda piece: lemmas.get(piece, piece))
    if long := _repeated_sum(bound):
        name = fresh("y S T U", draft.names() | statement.variables() | bound.domain.names())
        body, proof = _rewritten((body, proof), Formula, lambda x: _named(x, long, name))
        body[len(opening) - 1 : len(opening) - 1] = [say("Write"), Display(equal(name, long))]
    # What holds only with some probability, or only as misprinted, is no fact for later algebra.
    certain = bound.failure is None and bound.kind != "misprint"
    claims = (statement,) if certain and isinstance(statement, Relation) else ()
    wording = Wording(
        body, Setting(bound.domain & asked.given), claims, "proved" if proof else "cited", proof
    )
    wording.name = say("{}", bound.source) if bound.source and not (proof and stated) else Words()
    wording.cites, wording.notes = bool(proof) and _cites_more(draft, bound), list(bound.notes)
    return wording


def _renew(draft: Draft, bound: Bound) -> None:
    """Unrelated bounds may give one name to two quantities, as they do R_T to the regret of two learners."""
    for old in (x for x in draft.stated if isinstance(x, Bound) and {*x.trusted}.isdisjoint(bound.trusted)):
        for name in old.subjects & bound.subjects:
            meanings = {x.caption if x.kind == "sample size" else x.meanings.get(name) for x in (old, bound)}
            if len([*filter(None, meanings)]) > 1:
                draft.scope = draft.scope.renewing(name)


def _cites_more(draft: Draft, bound: Bound) -> bool:
    """Whether it takes anything on trust beyond what the document's statements have."""
    accounted = {words for x in bound.origins if x in draft.stated for words in x.trusted}
    return not accounted.issuperset(bound.trusted)


def existence(bound: Bound, hypotheses: Domain) -> tuple[Words, Domain]:
    """An unspecified constant is not the reader's to choose, so its range is no hypothesis.

    That is the range which its source gives it. Any narrower one is a hypothesis like the rest.
    """
    if not bound.constants:
        return Words(), hypotheses
    cited = {r for x in (bound, *bound.origins) if not x.origins for r in x.domain.relations}
    own = Domain(tuple(r for r in hypotheses.relations if r in cited and r.names() <= {*bound.constants}))
    named = [conjunction(own)] if own.relations else []
    named += [say("{}", c) for c in bound.constants if c not in own.names()]
    there = "There are constants" if bound.constants[1:] else "There is a constant"
    rest = replace(hypotheses, relations=tuple(r for r in hypotheses.relations if r not in own.relations))
    return say("{} {} for which the following holds.", there, series(named)), rest


def setting_of(draft: Draft, bound: Bound | None) -> Sequence[Words]:
    """A long setting is not repeated from a statement that the bound was made from."""
    if bound is None:
        return ()
    same = (x for x in (*bound.origins, bound) if x in draft.stated and {*x.setting} == {*bound.setting})
    if (source := next(same, None)) and sum(len(text(words)) for words in bound.setting) > _LONG_SETTING:
        return [say("Keep the setting of {}.", Mention(draft.stated[source]))]
    return bound.setting


def _conclusion(bound: Bound, asked: Request, follows: bool) -> list[Part]:
    draft, quantity, lead = asked.draft, bound.quantity, say("Then" if follows else "We have")
    shown = Display(bound.statement, draft.label())
    if quantity is None:
        bare = lead + say(" the bound is" if follows else " the bound")
        lead = say("Then {} is at most", described(bound)) if bound.caption else bare
    elif bound.kind == "sample size" and bound.caption and not asked.then:
        draft.meanings |= {x: [words] for x, words in bound.meanings.items() if x == quantity}
        return [
            say("Then there is a size" if follows else "There is a size"),
            shown,
            say(" such that, {}", uncapitalized(bound.caption)),
            explained(draft, bound),
        ]
    if bound.failure is not None:
        lead += say(", with probability at least {},", 1 - bound.failure)
    gloss = asked.gloss
    if quantity and bound.caption and not asked.then and not _is_explained(bound, quantity):
        gloss = say(". The left side is {}.", described(bound))
    return [lead, shown, gloss, explained(draft, bound)]


def _is_explained(bound: Bound, quantity: Formula) -> bool:
    return bool(quantity.variables() & bound.meanings.keys())


def _resumed(bound: Bound, draft: Draft) -> Bound:
    """With its record taken up at the furthest point that the document has stated."""
    passed = (x for x in bound.origins if x in draft.stated and x.steps == bound.steps[: len(x.steps)])
    lemma = max(passed, key=lambda x: len(x.steps), default=None)
    if lemma is None or not 0 < len(lemma.steps) < len(bound.steps):
        return bound
    by, (step, *rest) = Mention(draft.stated[lemma]), bound.steps[len(lemma.steps) :]
    if isinstance(chain := step.display, Chain) and chain.start == lemma.quantity:
        first = replace(chain.links[0], reason=say("by {}", by))
        step = replace(step, display=Chain(chain.start, (first, *chain.links[1:])))
    return bound.amended(steps=(Step(say("By {},", by), lemma.statement), step, *rest))


def _argument(bound: Bound, draft: Draft) -> list[Part]:
    """The steps of a composition: as one chain, if each of them adds a link to the last."""
    chains = [step.display for step in bound.steps[1:] if isinstance(step.display, Chain)]
    if not chains or len(chains) < len(bound.steps) - 1 or not all(map(_continues, pairwise(chains))):
        return told(bound.steps) if bound.steps[1:] else []
    chain = Chain(chains[0].start, (*chains[0].links, *(x.links[-1] for x in chains[1:])))
    passing = set().union(*(x.right.names() for x in chain.links)) - bound.meanings.keys()
    clauses = _clauses(
        (name, words)
        for name, words in bound.glossary
        if name in passing and not _is_known(draft, name, words)
    )
    return [say("Under these hypotheses,"), Display(chain), *([say("where {}.", clauses)] if clauses else [])]


def _continues(pair: tuple[Chain, Chain]) -> bool:
    first, second = pair
    return (second.start, second.links[0].right, len(second.links)) == (first.start, first.links[-1].right, 2)


def _repeated_sum(bound: Bound) -> Formula | None:
    """One that stands both in the formula and in a hypothesis."""
    assumed = {x for r in bound.domain.relations for side in (r.left, r.right) for x in side.walk()}
    return next((x for x in bound.expression.walk() if isinstance(x, Big) and x in assumed), None)


def _named(x: Formula, part: Formula, name: Name) -> Formula:
    if x == part:
        return name
    return x if isinstance(x, Big | Name) else x.map(lambda y: _named(y, part, name))


def _rewritten(x: T, kind: type, change: Callable[[Any], Any]) -> T:
    """With each piece of this kind changed, wherever it stands in some prose and displays."""
    if isinstance(x, kind):
        return change(x)
    if isinstance(x, list | tuple):
        return type(x)(_rewritten(part, kind, change) for part in x)
    if is_dataclass(x) and not isinstance(x, Formula | type):
        return replace(x, **{f.name: _rewritten(getattr(x, f.name), kind, change) for f in fields(x)})
    return x


def bound_of(result: object) -> Bound | None:
    """The bound that an inversion or an optimum was made from."""
    return getattr(result, "bound", None)


def described(bound: Bound) -> Words:
    return uncapitalized(without_stop(bound.caption))


def explained(draft: Draft, bound: Bound | None, hidden: Collection[Name] = ()) -> Words:
    """A sentence on the symbols whose meaning is new. The document gains the bound's references too."""
    if bound is None:
        return Words()
    _adopt(draft, bound)
    # "Π(m) is the growth function at m points" says what m is as well.
    evident = {x for name, words in bound.meanings.items() for x in name.args if x in words.pieces}
    new = {
        name: words
        for name, words in bound.meanings.items()
        if name not in hidden and name not in evident and not _is_known(draft, name, words)
    }
    for name, words in new.items():
        draft.meanings.setdefault(name, []).append(words)
    return say("Here {}.", _clauses(new.items())) if new else Words()


def _adopt(draft: Draft, bound: Bound) -> None:
    draft.references += [say("{}", citation) for citation in bound.references]
    draft.constants |= {*bound.constants}


def _is_known(draft: Draft, name: Name, words: Words) -> bool:
    """Whether that is its latest meaning; or it is a function, explained already at other arguments."""
    if "(" in name.text and _function(name) in (_function(x) for x in draft.meanings if isinstance(x, Name)):
        return True
    return draft.meanings.get(name, [])[-1:] == [words]


def _function(name: Name) -> tuple[object, ...]:
    """What is left of it without the arguments that vary."""
    return name.text, *(None if x.names() else x for x in name.args)


def _clauses(meanings: Iterable[tuple[Name, Words]]) -> Words:
    pairs = list(meanings)
    clauses = [say("{} is {}", name, without_stop(words)) for name, words in pairs]
    if clauses[1:] and any("," in text(words) for _, words in pairs):
        return say("{}; and {}", say("; ").join(clauses[:-1]), clauses[-1])
    return series(clauses) if clauses else Words()


def label_of(draft: Draft, bound: Bound | None) -> str | None:
    """Of the statement that has its formula, perhaps under other hypotheses."""
    if bound is None:
        return None
    alike = (
        x for x in (bound, *bound.origins) if (x.expression, x.trusted) == (bound.expression, bound.trusted)
    )
    return next((draft.stated[x] for x in alike if x in draft.stated), None)


def cited_as(draft: Draft, bound: Bound) -> Words:
    """Its lemma, if the document has stated it."""
    label = label_of(draft, bound)
    return say("{}", Mention(label) if label else bound.source or "the bound")


def opening(draft: Draft, start: object) -> tuple[Formula, list[Link]]:
    """The start of a chain. A bound whose quantity has a name supplies the first link too."""
    if not isinstance(start, Bound):
        return read_formula(start, draft.macros), []
    if start.quantity is None or start.kind == "misprint":
        return start.expression, []
    stated = start in draft.stated
    reason = say("by {}", cited_as(draft, start))
    if start.failure is not None:
        reason += say(", with probability at least {}", 1 - start.failure)
    _adopt(draft, start)
    _renew(draft, start)
    return start.quantity, [Link(start.op, start.expression, reason, "proved" if stated else "cited")]
