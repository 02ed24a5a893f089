"""The order of a size, as abstracts quote it: one constant for all values of the parameters.

Constants are struck from a short sufficient size, and each logarithm keeps just enough of one to stay away
from 0. That is only a guess, and it is given only if the prover confirms it.
"""

from collections.abc import Callable, Iterator
from functools import partial, reduce
from itertools import islice, product
from math import ceil

import numpy as np

from symbounds.algebra.abbreviate import named
from symbounds.algebra.normal import normalize
from symbounds.algebra.readable import is_negative, readable, regrouped, size
from symbounds.algebra.term import total
from symbounds.core.domain import Domain
from symbounds.core.errors import tentatively
from symbounds.core.formula import (
    HALF,
    INFINITY,
    ONE,
    ZERO,
    Add,
    Call,
    Choice,
    Formula,
    Mul,
    Name,
    Number,
    Order,
    Power,
    Relation,
    add,
    log,
    mul,
)
from symbounds.core.steps import Form, Step, say
from symbounds.derive.inversion.forms import Found, Sufficient
from symbounds.derive.rate import limit_of, rate_of
from symbounds.prove.domains import range_of
from symbounds.prove.order import decide_order
from symbounds.prove.proof import Proof
from symbounds.prove.prover import QUICK, knowledge, prove
from symbounds.prove.refute import refute

_ATTEMPTS = 8  # most are refuted at once. The first that is left open ends the search
_CHOICE = 8  # of the shortest sizes
_LONGEST = 60  # symbols in a size whose order is sought
_SPREAD = 1000  # a guess is dropped if its ratio to the size is ever this many times the usual one


def order(ours: Sufficient) -> Found | None:
    """g with size <= C g for a sufficient size; or, if the unknown is bounded above, with g <= C size."""
    problem, ranked = ours.problem, ours.ranked("order")
    shortest = ours.first_proved(sorted(ranked[:_CHOICE], key=lambda c: _raises_a_difference(c.formula)))
    if shortest is None or shortest.proof is None or size(shortest.form.formula) > _LONGEST:
        return None
    bound, domain = shortest.form.formula, problem.domain.without(problem.unknown)
    rounded = bound + 1 if problem.whole and problem.sense > 0 else bound

    def is_promising(guess: Formula) -> bool:
        with np.errstate(all="ignore"):
            ratios = (ours.cloud(rounded) / ours.cloud(guess)) ** problem.sense
        ratios = ratios[~np.isnan(ratios) & (ours.cloud(bound) > 0) & np.isfinite(ours.cloud(bound))]
        if not ratios.size or not 0 < (usual := np.median(ratios)) < np.inf:
            return False
        smaller, larger = (rounded, guess)[:: problem.sense]
        return refute(smaller <= ceil(_SPREAD * usual) * larger, domain) is None

    with tentatively():
        for guess in islice(filter(is_promising, dict.fromkeys(_guesses(bound, domain))), _ATTEMPTS):
            smaller, larger = (rounded, guess)[:: problem.sense]
            floors = _floors(guess, domain)
            verdict = decide_order(Order(smaller, "O", larger), domain.where(*floors), QUICK)
            if verdict.proof and verdict.factor:
                step = Step(say("At all values of the parameters,"), smaller <= verdict.factor * larger)
                proof = reduce(Proof.__add__, (*floors.values(), verdict.proof), shortest.proof)
                return Found(Form(guess, (*shortest.form.steps, step)), proof)
            if verdict.status != "refuted":
                break
    return None


def _floors(guess: Formula, domain: Domain) -> dict[Relation, Proof]:
    """That a logarithm with a difference inside stays away from 0, which the prover would not think of."""
    claims = (part >= HALF for part in _logarithms(guess) if any(map(_is_difference, part.walk())))
    return {claim: proof for claim in claims if (proof := prove(claim, domain, effort=QUICK))}


def _raises_a_difference(x: Formula) -> bool:
    """As (log u - 2)^4 does. Multiplied out, that has terms of both signs, which slows the prover down."""
    powers = ((p.base, p.exponent) for p in x.walk() if isinstance(p, Power))
    return any(_is_difference(base) and isinstance(r, Number) and r.value > 2 for base, r in powers)


def _is_difference(x: Formula) -> bool:
    return isinstance(x, Add) and any(map(is_negative, x.terms))


def _guesses(bound: Formula, domain: Domain) -> Iterator[Formula]:
    """The plainest first: with the fewest logarithms doubled, then with 1 added, then with fuller ones."""
    for version, is_full in product(dict.fromkeys((_tamed(bound, domain), bound)), (False, True)):
        bare = _spread(regrouped(_bare(version, is_full)), domain)
        logs = _logarithms(bare)
        for doubled in ([], *([part] for part in logs[: 0 if is_full else 3]), logs):
            yield _padded(bare, set(doubled), mul)
        yield 1 + bare
        yield 1 + _padded(bare, set(logs), mul)
        if is_full:
            yield (padded := _padded(bare, set(logs), add))
            yield 1 + padded


def _tamed(x: Formula, domain: Domain) -> Formula:
    """A divisor such as eps - log(1 + eps) gives way to its order at an end where it vanishes."""
    x = x.map(lambda part: _tamed(part, domain))
    match x:
        case Power(base, Number(r)) if r < 0 and len(base.names()) == 1 and _logarithms(base):
            (name,) = base.names()
            lower, upper = ([limit.right for limit in side] for side in range_of(name, domain))
            for end in (*lower, *(upper or [INFINITY])):
                if not end.names() and limit_of(base, (name, end), domain) == ZERO:
                    return (rate_of(base, (name, end), domain).formula("order") or base) ** r
    return x


def _logarithms(x: Formula) -> list[Call]:
    return list(dict.fromkeys(p for p in x.walk() if isinstance(p, Call) and p.function == "log"))


def _spread(x: Formula, domain: Domain) -> Formula:
    """As a sum of products, each once: a power of a sum is of the order of the sum of the powers."""
    names = {part: Name(f"~log{k}") for k, part in enumerate(_logarithms(x))}
    for part, name in reversed(names.items()):
        x = named(x, part, name)
    known = knowledge(domain.where(*(name > 0 for name in names.values())))

    def products(x: Formula) -> list[Formula]:
        match x:
            case Add(terms):
                return [p for term in terms for p in products(term)]
            case Mul(factors):
                return [mul(*chosen) for chosen in product(*map(products, factors))]
            case Power(base, Number(r)) if r > 0:
                return [p**r for p in products(base)]
        return [x]

    terms = dict.fromkeys(normalize(p, known) for p in products(x))
    return _longest_first(
        regrouped(readable(total(terms)).substitute({name: part for part, name in names.items()}))
    )


def _longest_first(x: Formula) -> Formula:
    x = x.map(_longest_first)
    return (
        add(*sorted(x.terms, key=lambda term: (is_negative(term), -size(term)))) if isinstance(x, Add) else x
    )


def _padded(x: Formula, logs: set[Call], join: Callable[[int, Formula], Formula]) -> Formula:
    """With a factor or a summand of 2 inside these logarithms."""
    inner = x.map(lambda part: _padded(part, logs, join))
    return log(regrouped(join(2, inner.parts[0]))) if x in logs else inner


def _bare(x: Formula, is_full: bool) -> Formula:
    """Without its constants and, unless `is_full`, the powers and logarithms inside its outer logarithms."""
    bare = partial(_bare, is_full=is_full)
    if not x.names():
        return ONE
    match x:
        case Add(terms) | Call("max", terms):
            named_terms = [term for term in terms if term.names()]
            return x if any(map(is_negative, named_terms)) else add(*dict.fromkeys(map(bare, named_terms)))
        case Mul(factors):
            return mul(*map(bare, factors))
        case Power(Mul(factors), Number(r)):
            return mul(*(bare(Power(factor, Number(r))) for factor in factors))
        case Power(base, Number(r)):
            is_delicate = r < 0 and any(is_negative(p) or isinstance(p, Call) for p in base.walk())
            return x if is_delicate else bare(base) ** r
        case Call("log", (inside,)) if is_full:
            return log(regrouped(_bare(inside, False)))
        case Call("log", (inside,)):
            signs = _bases(bare(inside), 1)
            plain = {base: sign for base, sign in signs.items() if not isinstance(base, Call)} or signs
            return log(regrouped(mul(*(base**sign for base, sign in plain.items()))))
        case Call("floor" | "ceiling", (inside,)) | Choice(_, inside, _):
            return bare(inside)
    return x


def _bases(x: Formula, sign: int) -> dict[Formula, int]:
    """The factors of a product of powers, each with the sign of its exponent."""
    match x:
        case Mul(factors):
            return {base: s for factor in factors for base, s in _bases(factor, sign).items()}
        case Power(base, Number(r)):
            return _bases(base, sign if r > 0 else -sign)
    return {x: sign} if x.names() else {}
