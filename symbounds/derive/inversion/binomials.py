"""Bounds on binomial coefficients and on their sums from i = r to k, each with the outline of its proof.

All come from Chernoff's method. A tail is upper (side 1) or lower (side -1), and begins beyond a real y.
"""

from functools import cache

from symbounds.core.formula import (
    HALF,
    ONE,
    Big,
    E,
    Formula,
    Name,
    Relation,
    call,
    exp,
    formula,
    log,
)
from symbounds.derive.inversion.argument import Argument, lemma
from symbounds.derive.inversion.estimates import COMPLEMENT
from symbounds.derive.inversion.lemmas import beyond, scaling
from symbounds.prove.checker.classical import BINOMIAL_PART

i, k, n, p, q, r, s, t, u, v, y = map(Name, "iknpqrstuvy")
_WHOLE = n, k, r
_subsets = Big("sum", call("binomial", n, i), i, r, k)


def _sum(p: Formula, q: Formula) -> Formula:
    return Big("sum", call("binomial", n, i) * p**i * q ** (n - i), i, r, k)


def _in_tail(side: int) -> Relation:
    """That all the indices of the sum are on this side of y."""
    return r >= y if side > 0 else k <= y


@cache
def moment_bound(side: int) -> Argument:
    """Each term is multiplied by t^|i - y| >= 1, and the binomial theorem then adds them up."""
    tilted, scale = p * t**side, t ** (-side * y)
    hypotheses = p > 0, q > 0, t >= 1, n >= 0, r >= 0, _in_tail(side)
    termwise = lemma(_sum(p, q) <= scale * _sum(tilted, q), *hypotheses, whole=_WHOLE)
    via = (
        Argument(BINOMIAL_PART).at(x=tilted, y=q, k=r, p=k),
        scaling(False).at(c=scale, u=(tilted + q) ** n - _sum(tilted, q)),
        termwise.at(),
    )
    return lemma(_sum(p, q) <= scale * (tilted + q) ** n, *hypotheses, via=via, whole=_WHOLE)


def _hoeffding(side: int, tail: Formula, p: Formula, total: Formula) -> Argument:
    """For weights total*p and total*(1 - p). Hoeffding's lemma bounds the moment, and the best t follows."""
    moment = lemma(log(1 - p + p * exp(side * s)) <= side * p * s + s**2 / 8, s >= 0, p > 0, p < 1)
    powered = lemma((total * u) ** n <= total**n * exp(n * v), u > 0, n >= 1, log(u) <= v)
    best = 4 * side * (y / n - p)
    mean, exponent = 1 - p + p * exp(side * best), side * p * best + best**2 / 8
    via = (
        moment_bound(side).at(p=total * p, q=total * (1 - p), t=exp(best)),
        moment.at(s=best),
        powered.at(u=mean, v=exponent),
        scaling(False).at(c=exp(-side * y * best), u=total**n * exp(n * exponent) - (total * mean) ** n),
    )
    bound = exp(-2 * (y - n * p) ** 2 / n)
    hypotheses = p > 0, p < 1, n >= 1, r >= 0, _in_tail(side), beyond(y, n * p, side, False)
    claim = tail <= (bound if total == ONE else total**n * bound)
    return lemma(claim, *hypotheses, via=via, whole=_WHOLE, name="Hoeffding's inequality")


@cache
def hoeffding(side: int) -> Argument:
    return _hoeffding(side, _sum(p, 1 - p), p, ONE)


@cache
def hoeffding_for_subsets(side: int) -> Argument:
    return _hoeffding(side, _subsets, HALF, formula(2))


@cache
def chernoff(side: int) -> Argument:
    """The tail is at most that bound on a Poisson tail which has the same mean."""
    ratio = y / (n * p)
    via = (
        moment_bound(side).at(q=1 - p, t=ratio**side),
        COMPLEMENT.at(p=p - y / n),
        scaling(False).at(c=ratio**-y, u=exp(y - n * p) - (y / n + 1 - p) ** n),
    )
    hypotheses = p > 0, p < 1, n >= 1, r >= 0, y > 0, _in_tail(side), beyond(y, n * p, side, False)
    claim = _sum(p, 1 - p) <= exp(y - n * p - y * log(ratio))
    return lemma(claim, *hypotheses, via=via, whole=_WHOLE, name="the Chernoff bound")


SAUER = lemma(
    _subsets <= (E * n / k) ** k,
    *(k >= 1, n >= k, r >= 0),
    via=(
        moment_bound(-1).at(y=k, p=ONE, q=ONE, t=n / k),
        COMPLEMENT.at(p=-k / n),
        scaling(False).at(c=(n / k) ** k, u=exp(k) - (1 + k / n) ** n),
    ),
    whole=_WHOLE,
    name="Sauer's bound",
)
LOWER_TAIL = lemma(
    _sum(p, 1 - p) <= t**k * exp(-n * p * (1 - 1 / t)),
    *(p > 0, p < 1, t >= 1, n >= 0, k >= 0, r >= 0),
    via=(
        moment_bound(-1).at(y=k, q=1 - p),
        COMPLEMENT.at(p=p * (1 - 1 / t)),
        scaling(False).at(c=t**k, u=exp(-n * p * (1 - 1 / t)) - (p / t + 1 - p) ** n),
    ),
    whole=_WHOLE,
    name="the Chernoff bound",
)
COEFFICIENT = lemma(
    call("binomial", n, k) <= (E * n / k) ** k,
    *(k >= 1, n >= k),
    via=(
        Argument(BINOMIAL_PART).at(x=k / n, y=ONE, p=k),
        COMPLEMENT.at(p=-k / n),
        call("binomial", n, k) * (k / n) ** k <= exp(k),
    ),
    whole=(n, k),
    name="Sauer's bound",
)
