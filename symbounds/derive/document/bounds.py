"""How a bound is worded as a statement, with the steps of its composition for a proof."""

from __future__ import annotations

from dataclasses import replace
from itertools import pairwise

from symbounds.algebra.abbreviate import fresh, named
from symbounds.core.domain import Domain
from symbounds.core.errors import BadInput
from symbounds.core.formula import Big, Formula, Relation, equal
from symbounds.core.steps import Chain, Step, Words, say, throughout
from symbounds.derive.bound import Bound
from symbounds.derive.document.blocks import Display, Mention, Part
from symbounds.derive.document.citing import (
    described,
    existence,
    explained,
    introduce,
    is_known,
    meanings_in_words,
    setting_of,
)
from symbounds.derive.document.draft import Draft
from symbounds.derive.document.phrases import narrated
from symbounds.derive.document.request import Request, Wording
from symbounds.derive.document.sentences import uncapitalized
from symbounds.derive.document.setting import Setting


def worded(bound: Bound, asked: Request) -> Wording:
    asked.refuse_forms("a bound")
    if bound.kind == "misprint" and asked.kind != "remark":
        raise BadInput(f"a misprint is no {asked.kind}. Show it in an `erratum` or a `remark`.")
    draft, statement = asked.draft, bound.statement
    introduce(draft, bound)
    hypotheses = asked.hypotheses(statement.variables(), bound.domain)
    exists, hypotheses = existence(bound, hypotheses)
    opening = asked.opening(hypotheses, exists, *setting_of(draft, bound))
    body = [*opening, *_conclusion(bound, asked, bool(opening))]
    stated = [x for x in bound.origins if x in draft.stated]
    lemmas = {x.source: Mention(draft.stated[x]) for x in stated if x.source and not x.steps}
    proof = throughout(_argument(_resumed(bound, draft), draft), str, lambda piece: lemmas.get(piece, piece))
    if long := _repeated_sum(bound):
        name = fresh("y S T U", draft.names() | statement.variables() | bound.domain.names())
        body, proof = throughout((body, proof), Formula, lambda x: named(x, long, name))
        body[len(opening) - 1 : len(opening) - 1] = [say("Write"), Display(equal(name, long))]
    # What holds only with some probability, or only as misprinted, is no fact for later algebra.
    certain = bound.failure is None and bound.kind != "misprint"
    claims = (statement,) if certain and isinstance(statement, Relation) else ()
    # Under hypotheses of the statement's own, it cannot be cited for the bound as it stands.
    is_narrowed = draft.scope.assuming(bound.domain).lacking(asked.given) != Domain()
    return Wording(
        body,
        Setting(bound.domain & asked.given),
        claims,
        "proved" if proof else "cited",
        proof,
        cites=bool(proof) and _cites_more(draft, bound),
        notes=list(bound.notes),
        name=say("{}", bound.source) if bound.source and not (proof and stated) else Words(),
        result=None if is_narrowed else bound,
    )


def _cites_more(draft: Draft, bound: Bound) -> bool:
    """Whether it takes anything on trust beyond what the document's statements have."""
    accounted = {words for x in bound.origins if x in draft.stated for words in x.trusted}
    return not accounted.issuperset(bound.trusted)


def _conclusion(bound: Bound, asked: Request, follows: bool) -> list[Part]:
    """The inequality with its lead and its glossary. It `follows` if hypotheses stand before it."""
    draft, quantity, lead = asked.draft, bound.quantity, say("Then" if follows else "We have")
    shown = asked.numbered(bound.statement)
    if quantity is None:
        bare = lead + say(" the bound is" if follows else " the bound")
        lead = say("Then {} is at most", described(bound)) if bound.caption else bare
    elif bound.kind == "sample size" and bound.caption and not asked.then:
        draft.meanings |= {x: (words,) for x, words in bound.meanings.items() if x == quantity}
        return [
            say("Then there is a size" if follows else "There is a size"),
            shown,
            say(" such that, {}", uncapitalized(bound.caption)),
            explained(draft, bound),
        ]
    if bound.failure is not None:
        lead += say(", with probability at least {},", 1 - bound.failure)
    ending = asked.ending
    if quantity and bound.caption and not asked.then and not _is_explained(bound, quantity):
        ending = say(". The left side is {}.", described(bound))
    return [lead, shown, ending, explained(draft, bound)]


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
        return narrated(bound.steps) if bound.steps[1:] else []
    chain = Chain(chains[0].start, (*chains[0].links, *(x.links[-1] for x in chains[1:])))
    intermediate = set().union(*(x.right.names() for x in chain.links)) - bound.meanings.keys()
    clauses = meanings_in_words(
        (name, words)
        for name, words in bound.glossary
        if name in intermediate and not is_known(draft, name, words)
    )
    return [say("Under these hypotheses,"), Display(chain), *([say("where {}.", clauses)] if clauses else [])]


def _continues(pair: tuple[Chain, Chain]) -> bool:
    """Whether the second chain is the first, summed up in one link, and then one link more."""
    first, second = pair
    return (second.start, second.links[0].right, len(second.links)) == (first.start, first.links[-1].right, 2)


def _repeated_sum(bound: Bound) -> Formula | None:
    """A sum that stands both in the formula and in a hypothesis, and so deserves a name."""
    assumed = {x for r in bound.domain.relations for side in (r.left, r.right) for x in side.walk()}
    return next((x for x in bound.expression.walk() if isinstance(x, Big) and x in assumed), None)
