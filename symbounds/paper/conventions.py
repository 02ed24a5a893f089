"""What papers leave unsaid.

A parameter is positive, a count is a whole number from 1 on, and a formula is defined in the way
that its author had in mind. A finding lists whichever of these it used.

The typical part of a domain also has small ε and δ and counts from 3 on. No proof assumes that, but
a failure outside it is not worth an author's time.
"""

import re
from collections.abc import Collection, Iterator

from symbounds.core.domain import Domain
from symbounds.core.formula import (
    INFINITY,
    MINUS_ONE,
    ZERO,
    Big,
    Call,
    E,
    Formula,
    Mul,
    Name,
    Number,
    Power,
    Relation,
)
from symbounds.core.functions import FUNCTIONS
from symbounds.notation.quantities import EXPECTATION, implied_ranges
from symbounds.paper.facts import letter_of
from symbounds.paper.regions import is_evident

DUMMIES = set("abuvxyz")  # letters that stand for any number
LEAST_TYPICAL_COUNT = 3

_ALWAYS_COUNTS, _MAY_COUNT = set("nmNTKd"), set("ijklstMH")
_SMALL = {"eps", "delta", "p", "q"}
_RATES = {*_SMALL, "gamma", "rho"}  # letters whose logarithm is usually negative
_PROPORTIONS = {*_RATES, "alpha", "beta", "theta", "lambda", "mu", "m"}
_DIVERGENCE = re.compile(r"[^()]*\(#\d\\\|#\d\)|([dD]_\{.*\}|\\mathrm\{(kl|dist)\})\(#\d,#\d\)")
_PARAMETER = re.compile(r"(\\(hat|bar|tilde)\{)?\\?\w+\}?'*([_^]\{[^{}]*(\{\w+\})?\})*")


def is_count(name: Name, indices: Collection[Name]) -> bool:
    return name.text in _ALWAYS_COUNTS or (name.text in _MAY_COUNT and name in indices)


def is_parameter(name: Name) -> bool:
    """A letter with its scripts, as the value of a function or an inner product is not."""
    return bool(_PARAMETER.fullmatch(name.text))


def is_exponential(x: Formula) -> bool:
    return (isinstance(x, Call) and x.function == "exp") or (isinstance(x, Power) and x.base == E)


def is_inner_product(name: Name) -> bool:
    return bool(re.search(r"\\langle|\\top", name.text))


def is_magnitude(name: Name) -> bool:
    """A distance, a divergence, or the expectation of what cannot be negative."""
    if name.text.startswith(EXPECTATION) and name.text.endswith(f"[#{len(name.args)}]"):
        inside = name.args[-1]
        return is_evident(inside >= 0, Domain(implied_ranges(inside.names())))
    return bool(_DIVERGENCE.fullmatch(name.text))


def of_either_sign(x: Formula) -> Iterator[Name]:
    """A name in |x| or max(x, 0) is meant to take both signs."""
    for part in x.walk():
        if isinstance(part, Call) and (part.function in ("abs", "sign") or ZERO in part.args):
            yield from (arg for arg in part.args if isinstance(arg, Name))


def lower_limit(name: Name, domain: Domain) -> str:
    """The sign with which a number is said to bound the name from below, if one is."""
    relations = (r.mirrored() if r.op[0] == "<" else r for r in domain.relations)
    return next((r.op for r in relations if r.left == name and r.op[0] == ">" and not r.right.names()), "")


def needs(x: Formula) -> Iterator[Relation]:
    """A denominator and the base of a power are positive, and a sum is not empty."""
    for part in x.parts if not isinstance(x, Name) else ():
        yield from needs(part)
    match x:
        case Call("binomial", (n, k)):
            yield from (k >= 0, k <= n)
        case Call(function, args):
            yield from FUNCTIONS[function].domain(*args)
        case Power(base, Number(r)) if r < 0:
            divisors = base.factors if isinstance(base, Mul) else (base,)
            yield from (factor > 0 for factor in divisors if not isinstance(factor, Big))
        case Power(base, Number(r)) if r.denominator > 1:
            yield base >= 0
        case Power(base, exponent) if not isinstance(exponent, Number):
            yield base > 0
        case Big(low=low, high=high) if INFINITY not in (*low.walk(), *high.walk()):
            yield low <= high


def proportions(x: Formula) -> Iterator[Name]:
    """The p of a factor 1 - p and the δ of a logarithm are meant to be below 1."""
    for part in x.walk():
        if isinstance(part, Call) and part.function == "log":
            yield from (name for name in part.names() if name.text == "delta")
        for factor in part.parts if isinstance(part, Mul | Power) else ():
            yield from (
                p
                for p in factor.names()
                if is_parameter(p) and letter_of(p) in _PROPORTIONS and factor == 1 - p
            )


def factors(x: Formula) -> list[Formula]:
    """Those above the bar and those below it."""
    if isinstance(x, Mul):
        return [factor for part in x.factors for factor in factors(part)]
    return factors(x.base) if isinstance(x, Power) and x.exponent == MINUS_ONE else [x]


def common_factors(left: Formula, right: Formula) -> list[Formula]:
    """The factors that both sides have, but for those with an inner product."""
    shared = (x for x in factors(left) if x in factors(right) and x.names())
    return [x for x in shared if not any(map(is_inner_product, x.names()))]


def has_usual_sign(factor: Formula) -> bool:
    """Whether a common factor of an inequality is meant to be positive, as log(p) is not."""
    match factor:
        case Call("log", (Name() as p,)):
            return letter_of(p) not in _RATES
    return True


def typical(variable: Name, written: Name, whole: bool) -> list[Relation]:
    small = [variable < 1] if letter_of(written) in _SMALL else []
    return [variable >= LEAST_TYPICAL_COUNT] if whole else [variable > 0, *small]
