"""Sums and integrals whose limits move, by asymptotic antidifferences.

In a Hardy field, f ~ g implies that their sums (or tails) are asymptotic too. So for the leading
term of f guess the scale of an antidifference G, fix its constant by differencing it, and repeat
on f(t) - (G(t) - G(t-1)). This yields the Euler-Maclaurin terms, and geometric sums as well.
"""

from __future__ import annotations

from itertools import count
from typing import TYPE_CHECKING

from symbounds.algebra.calculus import derivative
from symbounds.algebra.factor import vanishes
from symbounds.algebra.normal import Normalizer, substitute
from symbounds.algebra.signs import NEGATIVE, NONNEGATIVE, NONZERO, NULL, POSITIVE, within
from symbounds.algebra.sums import over
from symbounds.algebra.term import INFINITY, ONE, ZERO, Atom, Term, atom, total
from symbounds.asymptotics.scale import STRICT, Depends, NoRate, Scale, iterated_log
from symbounds.core.errors import Undefined

if TYPE_CHECKING:
    from symbounds.asymptotics.germs import Germs


def expansion(germs: Germs, a: Atom) -> Term:
    body, low, high = a.args
    if low == -INFINITY:
        raise NoRate(f"no method is known for a {a.head} that starts at minus infinity")
    if a.head == "product":
        raise NoRate("the factors of this product are not known to be positive")
    if germs.moves(body):
        if a.head == "integral":
            raise NoRate("no method is known for an integral whose integrand varies in the limit")
        return _geometric(germs, a) or _reindexed(germs, a) or _top_summand(germs, a)
    if a.head == "integral" and germs.moves(low) and not germs.limit(germs.elementary(low)):
        return _from_zero(germs, a)
    if any(germs.moves(end) and germs.limit(germs.elementary(end)) != INFINITY for end in (low, high)):
        raise NoRate(f"the limits of this {a.head} must be fixed or tend to infinity")
    if germs.moves(low) and high != INFINITY and not within(germs.sign(high - low), NONNEGATIVE):
        raise NoRate(f"the limits of this {a.head} are not known to be in order")

    inner = germs.given(germs.oracle, a.index)
    main, error = _antidifference(inner, a.head, inner.elementary(body))
    converges = inner.order.growth(_size(inner, main or error)) == NEGATIVE

    def at(end: Term) -> Term:
        return substitute(main + germs.bounded() * error, {a.index: end}, germs)

    if not germs.moves(low):
        return at(high) + _constant(germs, a, main, exact=not error, converges=converges)
    if high == INFINITY and not converges:
        raise NoRate(f"this {a.head} is not known to converge")
    return (ZERO if high == INFINITY else at(high)) - at(low - 1 if a.head == "sum" else low)


def _size(inner: Germs, term: Term) -> Scale:
    return inner.lead(term).scale


def _antidifference(inner: Germs, kind: str, body: Term) -> tuple[Term, Term]:
    """G and R such that the sum or integral up to t is a constant plus G(t) + O(R(t))."""
    t, main = inner.x, ZERO

    def difference(g: Term) -> Term:
        return g - substitute(g, {t: t.term - 1}, inner) if kind == "sum" else derivative(g, t)

    for taken in count():
        coefficient, scale = inner.lead(body)
        if not coefficient:
            break
        if scale.variables & inner.unknowns:
            raise NoRate(f"the terms of this {kind} oscillate in their order")
        guess = inner.term(scale * _gain(inner, kind, scale))
        step = difference(guess)
        slope, reached = inner.strict_lead(step)
        if reached != scale:
            raise NoRate(f"no expansion of this {kind} was found")
        if taken >= inner.detail or coefficient.variables & inner.unknowns:
            return main, guess
        share = inner.normal.divide(coefficient, slope)
        main, body = main + guess * share, body - step * share
    return main, ZERO


def _gain(inner: Germs, kind: str, scale: Scale) -> Scale:
    """The order of (the sum of s)/s: for an exponential 1/(log s)', and otherwise t log t log log t ...,
    up to the first of these whose exponent in s is not -1. A steep sum is about its largest term."""
    for g, e in inner.order.fastest_first(scale)[:1]:
        if inner.order.faster(g, iterated_log(inner.x, 0)):
            if not within(inner.sign(e), NONZERO):
                raise Depends(e)
            steepness = _size(inner, derivative(g.log, inner.x))
            steep = kind == "sum" and inner.order.settled_growth(steepness) == POSITIVE
            return Scale() if steep else Scale() / steepness
    gain, exponents = Scale(), dict(scale.powers)
    for depth in count():
        gain *= Scale.of(g := iterated_log(inner.x, depth))
        if not vanishes(exponents.get(g, ZERO) + 1):
            break
    return gain


def _constant(germs: Germs, a: Atom, main: Term, exact: bool, converges: bool) -> Term:
    """The constant of summation: known if G is exact, or if the whole series converges."""
    body, low, _ = a.args
    if exact:
        start = Normalizer(germs, {a.index: low})
        try:
            found = start.rebuild(body - main if a.head == "sum" else -main)
            if not start.duties:
                return found
        except Undefined:
            pass
    order = germs.normal.divide(-a.index.term * derivative(body, a.index), body) if len(body) == 1 else None
    if a.head == "sum" and low == ONE and order and a.index not in order.variables:
        if converges and germs.sign(substitute(body, {a.index: ONE}, germs) - 1) == NULL:
            return germs.normal.call("zeta", order)
        if body == a.index.term**-1:
            return -germs.normal.call("digamma", ONE)
    return atom(a.head, body, low, INFINITY, label=a.label).term if converges else germs.bounded()


def _from_zero(germs: Germs, a: Atom) -> Term:
    """An integral whose lower limit falls to 0, after the substitution t -> 1/t."""
    body, low, high = a.args
    t = a.index.term
    if high == INFINITY or germs.sign(low) != POSITIVE or germs.sign(high) != POSITIVE:
        raise NoRate(
            "the lower limit of this integral falls to 0, so both limits must be positive and finite"
        )
    turned = substitute(body, {a.index: t**-1}, germs.assume(t, POSITIVE)) * t**-2
    limits = (germs.normal.power(end, -ONE) for end in (high, low))
    return atom(a.head, turned, *limits, label=a.label).term


def _geometric(germs: Germs, a: Atom) -> Term | None:
    """The closed form, if each summand is a fixed multiple of the one before."""
    body, low, high = a.args
    if len(body) > 1 or any(b.head != "exp" and a.index in b.variables for b in body.atoms()):
        return None
    first, after = (substitute(body, {a.index: a.index.term + k}, germs.everywhere) for k in (0, 1))
    ratio = germs.normal.rebuild(germs.normal.divide(after, first))
    if a.index in ratio.variables or germs.sign(ratio - 1) not in (
        {NEGATIVE} if high == INFINITY else STRICT
    ):
        return None
    if high != INFINITY and not within(germs.sign(high - low + 1), NONNEGATIVE):
        return None
    beyond = ZERO if high == INFINITY else substitute(body, {a.index: high + 1}, germs)
    return germs.normal.divide(substitute(body, {a.index: low}, germs) - beyond, 1 - ratio)


def _reindexed(germs: Germs, a: Atom) -> Term | None:
    """The same sum over s = g + t or g - t, if the summand holds the moving whole number g only there."""
    body, low, high = a.args
    t = a.index.term
    for argument in (arg for b in body.all_atoms() for arg in b.args if high != INFINITY):
        for way in (1, -1):
            g = argument - t * way
            if germs.moves(g) and a.index not in g.variables and germs.whole(g):
                ends = [g + end * way for end in (low, high)][::way]
                inside = over(germs, "sum", a.index, *ends)
                if not germs.moves(moved := substitute(body, {a.index: (t - g) * way}, inside)):
                    return atom("sum", moved, *ends, label=a.label).term
    return None


def _top_summand(germs: Germs, a: Atom) -> Term:
    """A sum of a fixed number of terms, each negligible beside the next, as in Sauer's lemma."""
    body, low, high = a.args
    if high == INFINITY or germs.moves(low) or germs.moves(high):
        raise NoRate("no method is known for a sum like this, whose terms and length both vary in the limit")
    each = germs.given(over(germs.oracle, "sum", a.index, low, high))
    size = each.term(_size(each, each.elementary(each.normal.rebuild(body))))
    ratio = each.normal.divide(substitute(size, {a.index: a.index.term + 1}, each), size)
    if each.limit(ratio) != INFINITY or not within(germs.sign(high - low), NONNEGATIVE):
        raise NoRate("no one term of this sum is known to dominate")
    shown = next(k for k in range(germs.detail, 0, -1) if within(germs.sign(high - low - k + 1), NONNEGATIVE))
    last = total(substitute(body, {a.index: high - k}, germs) for k in range(shown))
    return last + germs.bounded() * substitute(size, {a.index: high - shown}, germs)
