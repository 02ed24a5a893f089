"""The order of a size, as abstracts quote it: one constant for all values of the parameters.

Constants are struck from the simple form, and each logarithm keeps just enough of one to stay away
from 0. That is only a guess, and it is given only if the prover confirms it.
"""

from collections.abc import Iterator
from itertools import product

from symbounds.algebra.normal import normalize
from symbounds.algebra.readable import is_negative, readable, regrouped
from symbounds.algebra.term import monomial
from symbounds.core.domain import Domain
from symbounds.core.formula import (
    ONE,
    Add,
    Call,
    Choice,
    Formula,
    Mul,
    Number,
    Order,
    Power,
    add,
    log,
    mul,
)
from symbounds.core.steps import Form, Step, say
from symbounds.derive.inversion.forms import Found
from symbounds.derive.inversion.problem import Problem
from symbounds.prove.order import decide_order
from symbounds.prove.prover import USUAL, knowledge

_GUESSES = 6


def order(problem: Problem, size: Formula) -> Found | None:
    """g with size <= C g; or, for an unknown that is bounded above, with g <= C size."""
    domain = problem.domain.without(problem.unknown)
    rounded = size + problem.sense if problem.whole and problem.sense > 0 else size
    for guess in list(dict.fromkeys(_guesses(size, domain)))[:_GUESSES]:
        smaller, larger = (rounded, guess)[:: problem.sense]
        verdict = decide_order(Order(smaller, "O", larger), domain, USUAL)
        if verdict.status == "proved" and verdict.factor:
            step = Step(say("At all values of the parameters,"), smaller <= verdict.factor * larger)
            return Found(Form(guess, (step,)), verdict.proof)
    return None


def _guesses(size: Formula, domain: Domain) -> Iterator[Formula]:
    bare = regrouped(_bare(size, domain))
    logs = list(dict.fromkeys(p for p in bare.walk() if isinstance(p, Call) and p.function == "log"))
    for doubled in sorted(product((False, True), repeat=min(len(logs), 3)), key=lambda d: (sum(d), d[::-1])):
        if sum(doubled) <= 1 or all(doubled):
            yield _doubled(bare, {part for part, yes in zip(logs, doubled, strict=False) if yes})
    yield 1 + _doubled(bare, set(logs))


def _doubled(x: Formula, logs: set[Call]) -> Formula:
    inner = x.map(lambda part: _doubled(part, logs))
    return log(regrouped(2 * inner.parts[0])) if x in logs else inner


def _bare(x: Formula, domain: Domain) -> Formula:
    """The formula without its constants, its negative terms, and the powers inside its logarithms."""
    if not x.names():
        return ONE
    match x:
        case Add(terms) | Call("max", terms):
            kept = [_bare(term, domain) for term in terms if term.names() and not is_negative(term)]
            return add(*dict.fromkeys(kept)) if kept else x
        case Mul(factors):
            return mul(*(_bare(factor, domain) for factor in factors))
        case Power(base, Number(r)):
            return x if r < 0 and any(isinstance(p, Add) for p in base.walk()) else _bare(base, domain) ** r
        case Call("log", (inside,)):
            term = normalize(inside, knowledge(domain))
            if len(term) > 1 or any(a.head == "base" and a.variables for a in term.atoms()):
                return x
            powers = next(iter(term))[0].powers
            return log(readable(monomial((a, e / abs(e)) for a, e in powers.items() if a.variables).term))
        case Call("floor" | "ceiling", (inside,)) | Choice(_, inside, _):
            return _bare(inside, domain)
    return x
