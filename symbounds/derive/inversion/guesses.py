"""Guesses at the order of a size. They are only guesses: `order` gives none that the prover does not confirm.

Constants are struck out, powers of sums become sums of powers, and inside a logarithm only the variables
are kept. A logarithm that might then vanish is padded with a 2.
"""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import product

from symbounds.algebra.abbreviate import named
from symbounds.algebra.normal import normalize
from symbounds.algebra.readable import readable
from symbounds.algebra.regrouping import is_negative, regrouped, size
from symbounds.algebra.term import total
from symbounds.core.domain import Domain
from symbounds.core.formula import (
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
    Power,
    add,
    call,
    log,
    mul,
)
from symbounds.derive.rate import limit_of, rate_of
from symbounds.prove.domains import range_of
from symbounds.prove.prover import knowledge


def guesses(bound: Formula, domain: Domain) -> Iterator[Formula]:
    """The plainest first: with the fewest logarithms doubled, then with 1 added, then with fuller ones."""
    for version, is_full in product(
        dict.fromkeys((_with_plain_divisors(bound, domain), bound)), (False, True)
    ):
        bare = _expanded(regrouped(_bare(version, is_full)), domain)
        logs = logarithms(bare)
        for doubled in ([], *([part] for part in logs[: 0 if is_full else 3]), logs):
            yield _padded(bare, set(doubled), mul)
        yield 1 + bare
        yield 1 + _padded(bare, set(logs), mul)
        if is_full:
            yield (padded := _padded(bare, set(logs), add))
            yield 1 + padded


def _with_plain_divisors(x: Formula, domain: Domain) -> Formula:
    """A divisor such as eps - log(1 + eps) gives way to its order at an end where it vanishes."""
    x = x.map(lambda part: _with_plain_divisors(part, domain))
    match x:
        case Power(base, Number(r)) if r < 0 and len(base.names()) == 1 and logarithms(base):
            (name,) = base.names()
            lower, upper = ([limit.right for limit in side] for side in range_of(name, domain))
            for end in (*lower, *(upper or [INFINITY])):
                if not end.names() and limit_of(base, (name, end), domain) == ZERO:
                    return (rate_of(base, (name, end), domain).formula("order") or base) ** r
    return x


def is_difference(x: Formula) -> bool:
    return isinstance(x, Add) and any(map(is_negative, x.terms))


def logarithms(x: Formula) -> list[Call]:
    return list(dict.fromkeys(p for p in x.walk() if isinstance(p, Call) and p.function == "log"))


def _expanded(x: Formula, domain: Domain) -> Formula:
    """As a sum of products, each once: a power of a sum is of the order of the sum of the powers."""
    kept = dict.fromkeys(p for p in x.walk() if isinstance(p, Call) and p.function in ("log", "min"))
    names = {part: Name(f"~log{k}") for k, part in enumerate(kept)}
    for part, name in reversed(names.items()):
        x = named(x, part, name)
    known = knowledge(domain.where(*(name > 0 for name in names.values())))

    def products(x: Formula) -> list[Formula]:
        match x:
            case Add(terms):
                return [p for term in terms for p in products(term)]
            case Mul(factors):
                return [mul(*chosen) for chosen in product(*map(products, factors))]
            case Power(base, Number(r)) if r > 0 and not any(map(is_difference, base.walk())):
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
        case Call("min", terms):
            return call("min", *map(bare, terms))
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
