"""From a claim to a proof that the checker has accepted.

This is the one door to the search. `prove` gives a proof, `proves` and `sign` answer the small
questions that derivations ask by the hundred, and `plausible` only samples.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from symbounds.algebra.normal import Normalizer, normalize
from symbounds.algebra.readable import readable, readable_relation
from symbounds.algebra.signs import (
    ANY,
    NEGATIVE,
    NONNEGATIVE,
    NONZERO,
    NULL,
    POSITIVE,
    SIGNS_OF,
    Signs,
    opposite,
)
from symbounds.algebra.term import Term
from symbounds.core.domain import Domain, Statement
from symbounds.core.errors import BadInput, OutOfTime, SymboundsError, tentatively
from symbounds.core.formula import Formula, Relation
from symbounds.core.steps import Words, say
from symbounds.prove.checker.context import Context
from symbounds.prove.checker.goal import Goal, goals_of, knowledge
from symbounds.prove.checker.replay import replay
from symbounds.prove.proof import Proof
from symbounds.prove.search.engine import LONGEST_ROOT, QUICK, THOROUGH, USUAL, Search, Stone, prove_statement
from symbounds.prove.search.sampling import points

__all__ = [
    "QUICK",
    "THOROUGH",
    "USUAL",
    "Stone",
    "attempt",
    "knowledge",
    "plausible",
    "prove",
    "proves",
    "sign",
]


class Attempt(NamedTuple):
    proof: Proof | None
    stuck: Words = Words()  # where the search stopped


def prove(claim: Relation, domain: Domain, via: Sequence[Stone] = (), effort: int = USUAL) -> Proof | None:
    """A proof that the claim is defined and true on the whole domain, if one is found.

    The stepping stones in `via` are established in turn, and each may then be used.
    """
    return attempt(claim, domain, effort, via).proof


def attempt(
    claim: Relation, domain: Domain, effort: int = USUAL, via: Sequence[Stone] = (), blind: bool = False
) -> Attempt:
    """The same, with the reason for a failure. A `blind` search takes no guidance from sampling."""
    statement = Statement(claim, domain)
    try:
        found = prove_statement(statement, via, Search(effort, blind))
        if isinstance(found, Goal):
            return Attempt(None, _stuck(found))
        inferences = tuple(found.values())
        replay(goals_of(statement), inferences)
    except OutOfTime:
        raise
    except SymboundsError as error:
        return Attempt(None, say("{}", str(error).removesuffix(".")))
    return Attempt(Proof(((statement, inferences),)))


def _stuck(goal: Goal) -> Words:
    if goal.signs == ANY:
        return say("no reason was found why {} converges", readable(goal.term))
    return say("the search stopped at {}", readable_relation(goal.term, goal.signs))


def plausible(claim: Relation, domain: Domain) -> bool:
    """False if sampling shows that the claim fails, or is undefined, somewhere on the domain."""
    with tentatively():
        goals = goals_of(Statement(claim, domain))
        return all(g.signs == ANY or points(g.context).allows(g.term, g.signs) for g in goals)
    return False


@lru_cache(maxsize=1 << 10)
def proves(claim: Relation, domain: Domain, effort: int = QUICK) -> bool:
    """Whether the claim is shown to be defined and true on the whole domain."""
    n = Normalizer(knowledge(domain))
    try:
        if n.knows(n.term(claim.excess), SIGNS_OF[claim.op]) and not n.duties:
            return True
    except BadInput:
        return False
    return plausible(claim, domain) and prove(claim, domain, effort=effort) is not None


def sign(quantity: Formula | Term, domain: Domain, effort: int = QUICK) -> Signs:
    """A set that holds every sign that the quantity takes where it is defined, by a short search."""
    context = knowledge(domain)
    return _sign(context, quantity if isinstance(quantity, Term) else normalize(quantity, context), effort)


@lru_cache(maxsize=1 << 10)
def _sign(context: Context, term: Term, effort: int) -> Signs:
    known = context.sign(term)
    if known in (POSITIVE, NEGATIVE, NULL, 0) or len(term) > LONGEST_ROOT:
        return known
    if (seen := points(context).seen(term)) == NONZERO:
        return known
    for signs in (POSITIVE, NONNEGATIVE):
        wanted = opposite(signs) if seen == NEGATIVE else signs
        goal, search = Goal.of(context, term, wanted), Search(effort)
        if goal.is_evident:
            return known & wanted
        if search.prove(goal):
            replay([goal], (search.proofs[goal],))
            return known & wanted
    return known
