"""Sums and integrals of a fixed function up to a large t, by asymptotic antidifferences.

In a Hardy field, f ~ g implies that their sums (or tails) are asymptotic too. So for the leading
term of f guess the scale of an antidifference G, fix its constant by differencing it, and repeat
on f(t) - (G(t) - G(t-1)). This yields the Euler-Maclaurin terms, and geometric sums as well.

Here `germs` are those of the index t, and `kind` is "sum" or "integral".
"""

from __future__ import annotations

from itertools import count
from typing import TYPE_CHECKING, NamedTuple

from symbounds.algebra.calculus import derivative
from symbounds.algebra.factor import vanishes
from symbounds.algebra.normal import substitute
from symbounds.algebra.signs import NEGATIVE, NONZERO, POSITIVE, Knowledge, within
from symbounds.algebra.term import ZERO, Atom, Term
from symbounds.asymptotics.scale import Depends, IteratedLog, NoRate, Scale

if TYPE_CHECKING:
    from symbounds.asymptotics.germs import Germs


class Antidifference(NamedTuple):
    """The sum or integral up to t is a constant plus main(t) + O(error(t))."""

    main: Term
    error: Term


def antidifference(germs: Germs, kind: str, body: Term) -> Antidifference:
    """To `germs.detail` terms."""
    main, body = ZERO, germs.elementary(body)
    for taken in count():
        coefficient, scale = germs.lead(body)
        if not coefficient:
            break
        if scale.variables & germs.unknowns:
            raise NoRate(f"the terms of this {kind} oscillate in their order")
        guess = germs.term(scale * _gain(germs, kind, scale))
        step = difference(kind, guess, germs.x, germs)
        slope, reached = germs.strict_lead(step)
        if reached != scale:
            raise NoRate(f"no expansion of this {kind} was found")
        if taken >= germs.detail or coefficient.variables & germs.unknowns:
            return Antidifference(main, guess)
        share = germs.normal.divide(coefficient, slope)
        main, body = main + guess * share, body - step * share
    return Antidifference(main, ZERO)


def difference(kind: str, g: Term, t: Atom, known: Knowledge) -> Term:
    """G(t) - G(t - 1) for a sum, and G'(t) for an integral."""
    return g - substitute(g, {t: t.term - 1}, known) if kind == "sum" else derivative(g, t)


def converges(germs: Germs, kind: str, body: Term) -> bool:
    """Whether the comparison test shows absolute convergence at infinity."""
    sizes = [scale * _gain(germs, kind, scale) for _, scale in germs.contenders(germs.elementary(body))]
    return all(germs.order.settled_growth(size) == NEGATIVE for size in sizes)


def _gain(germs: Germs, kind: str, scale: Scale) -> Scale:
    """The order of (the sum of s)/s.

    For an exponential it is 1/(log s)', except that a steep sum is about its largest term. Otherwise
    it is t log t log log t ..., up to the first of these whose exponent in s is not -1.
    """
    for g, e in germs.order.fastest_first(scale)[:1]:
        if germs.order.faster(g, IteratedLog(germs.x, 0)):
            if not within(germs.sign(e), NONZERO):
                raise Depends(e)
            steepness = germs.lead(derivative(g.log, germs.x)).scale
            is_steep = kind == "sum" and germs.order.settled_growth(steepness) == POSITIVE
            return Scale() if is_steep else Scale() / steepness
    gain, exponents = Scale(), dict(scale.powers)
    for depth in count():
        gain *= Scale.of(g := IteratedLog(germs.x, depth))
        if not vanishes(exponents.get(g, ZERO) + 1):
            break
    return gain
