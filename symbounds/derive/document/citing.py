"""What a bound brings to a document, and how later statements refer to it.

It brings references, meanings for its symbols, a setting, and unspecified constants. Each is said
once. A name that it uses for something new is renewed, so that nothing known of the old carries over.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from symbounds.core.domain import Domain
from symbounds.core.errors import BadInput
from symbounds.core.formula import Name
from symbounds.core.steps import Piece, Words, say
from symbounds.derive.bound import Bound
from symbounds.derive.document.blocks import Mention
from symbounds.derive.document.draft import Draft
from symbounds.derive.document.phrases import conjunction
from symbounds.derive.document.sentences import series, uncapitalized, without_stop
from symbounds.notation.text import text

_LONG_SETTING = 80  # characters


def introduce(draft: Draft, bound: Bound) -> None:
    """Take up its references, its constants and its quantity."""
    draft.references += [say("{}", citation) for citation in bound.references]
    for c in bound.constants:
        _introduce_constant(draft, bound, c)
    # Unrelated bounds may give one name to two quantities, as they do R_T to the regret of two learners.
    subjects = bound.subjects
    namesakes = [
        x for x in draft.stated if isinstance(x, Bound) and x.quantity and x.quantity.names() & subjects
    ]
    for old in (x for x in namesakes if {*x.trusted}.isdisjoint(bound.trusted)):
        for name in old.subjects & subjects:
            meanings = {x.caption if x.kind == "sample size" else x.meanings.get(name) for x in (old, bound)}
            if len([*filter(None, meanings)]) > 1:
                draft.renew(name)


def _introduce_constant(draft: Draft, bound: Bound, c: Name) -> None:
    """That a constant exists says nothing of any other number that has been called by its name."""
    if draft.scope.expanded(c) != c:
        raise BadInput(
            f"{text(c)} is defined already, but in this bound it is an unspecified constant."
            " Rename it there with `where`."
        )
    source = next(x.trusted for x in (*bound.origins, bound) if c in x.constants)
    if draft.constants.get(c) != source:
        draft.constants[c] = source
        draft.renew(c)


def bound_of(result: object) -> Bound | None:
    """The bound that an inversion or an optimum was made from."""
    return getattr(result, "bound", None)


def label_of(draft: Draft, bound: Bound | None) -> str | None:
    """The label of the statement that has its formula, perhaps under other hypotheses."""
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


def stated_bound(draft: Draft, result: object) -> Words:
    """The words "the bound of Lemma 1", if the result was made from a bound that the document states."""
    label = label_of(draft, bound_of(result))
    return say("the bound of {}", Mention(label)) if label else Words()


def described(bound: Bound) -> Words:
    """What it bounds, as a noun phrase."""
    return uncapitalized(without_stop(bound.caption))


def existence(bound: Bound, hypotheses: Domain) -> tuple[Words, Domain]:
    """The sentence that its constants exist, and the hypotheses that are left.

    An unspecified constant is not the reader's to choose, so the range that its source gives it is no
    hypothesis. Any narrower range is a hypothesis like the rest.
    """
    if not bound.constants:
        return Words(), hypotheses
    cited = {r for x in (bound, *bound.origins) if not x.origins for r in x.domain.relations}
    own = Domain(tuple(r for r in hypotheses.relations if r in cited and r.names() <= {*bound.constants}))
    named: list[Piece | Words] = [conjunction(own)] if own.relations else []
    named += [c for c in bound.constants if c not in own.names()]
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


def explained(draft: Draft, bound: Bound | None, hidden: Collection[Name] = ()) -> Words:
    """A sentence on the symbols whose meaning is new."""
    if bound is None:
        return Words()
    # "Π(m) is the growth function at m points" says what m is as well.
    evident = {x for name, words in bound.meanings.items() for x in name.args if x in words.pieces}
    new = {
        name: words
        for name, words in bound.meanings.items()
        if name not in hidden and name not in evident and not is_known(draft, name, words)
    }
    for name, words in new.items():
        draft.meanings[name] = (*draft.meanings.get(name, ()), words)
    return say("Here {}.", meanings_in_words(new.items())) if new else Words()


def is_known(draft: Draft, name: Name, words: Words) -> bool:
    """Whether that is its latest meaning; or it is a function, explained already at other arguments."""
    if "(" in name.text and _function(name) in (_function(x) for x in draft.meanings if isinstance(x, Name)):
        return True
    return draft.meanings.get(name, ())[-1:] == (words,)


def _function(name: Name) -> tuple[object, ...]:
    """What is left of it without the arguments that vary."""
    return name.text, *(None if x.names() else x for x in name.args)


def meanings_in_words(meanings: Iterable[tuple[Name, Words]]) -> Words:
    pairs = list(meanings)
    clauses = [say("{} is {}", name, without_stop(words)) for name, words in pairs]
    has_commas = any("," in text(words) for _, words in pairs)
    return series(clauses, "; ", "; and ") if has_commas else series(clauses)
