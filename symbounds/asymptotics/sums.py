"""Sums and integrals whose limits or terms move with x.

With fixed terms, the antidifference is put at the limits. Terms that move are first removed: by a
closed form, a shift of the index, keeping the few that dominate, or comparison with an integral.
"""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING

from symbounds.algebra.calculus import derivative
from symbounds.algebra.factor import vanishes
from symbounds.algebra.normal import Normalizer, substitute
from symbounds.algebra.signs import NONNEGATIVE, NONPOSITIVE, NULL, Knowledge, within
from symbounds.algebra.sums import over
from symbounds.algebra.term import INFINITY, ONE, ZERO, Atom, Term, atom, total
from symbounds.asymptotics import integrals
from symbounds.asymptotics.antidifference import antidifference, converges, difference
from symbounds.asymptotics.closed_forms import closed_form, degree
from symbounds.asymptotics.scale import NoRate
from symbounds.core.errors import Undefined

if TYPE_CHECKING:
    from symbounds.asymptotics.germs import Germs


def expansion(germs: Germs, a: Atom) -> Term:
    """A term that equals the sum or integral for all large x, and is nearer to being elementary."""
    body, low, _ = a.args
    if low == -INFINITY and a.head != "integral":
        raise NoRate(f"no method is known for a {a.head} that starts at minus infinity")
    if a.head == "product":
        raise NoRate("the factors of this product are not known to be positive")
    found = integrals.transformed(germs, a) if a.head == "integral" else closed_form(germs, a)
    if found is None and germs.moves(body):
        found = _reindexed(germs, a) or _top_summands(germs, a) or _by_integral_test(germs, a)
    return _with_fixed_terms(germs, a) if found is None else found


# Fixed terms


def _with_fixed_terms(germs: Germs, a: Atom) -> Term:
    body, low, high = a.args
    if any(germs.moves(end) and germs.limit(germs.elementary(end)) != INFINITY for end in (low, high)):
        raise NoRate(f"the limits of this {a.head} must be fixed or tend to infinity")
    if germs.moves(low) and high != INFINITY and not within(germs.sign(high - low), NONNEGATIVE):
        raise NoRate(f"the limits of this {a.head} are not known to be in order")
    inner = germs.given(germs.oracle, a.index)
    main, error = antidifference(inner, a.head, body)

    def at(end: Term) -> Term:
        return ZERO if end == INFINITY else substitute(main + germs.bounded() * error, {a.index: end}, germs)

    if germs.moves(low):
        return at(high) - at(low - 1 if a.head == "sum" else low)
    if not error and (constant := _telescoped(germs.oracle, a, main)) is not None:
        return at(high) + constant
    return at(high) + (_whole_series(germs, a) if converges(inner, a.head, body) else germs.bounded())


def _telescoped(known: Knowledge, a: Atom, main: Term) -> Term | None:
    """The constant of summation, if `main` is an antidifference from the lower limit on, not just far out."""
    (body, low, _), t = a.args, a.index
    onward = Normalizer(over(known, a.head, t, low + 1 if a.head == "sum" else low, INFINITY))
    start = Normalizer(known, {t: low})
    with suppress(Undefined):
        constant = start.rebuild(body - main if a.head == "sum" else -main)
        rest = body - difference(a.head, onward.rebuild(main), t, onward.known)
        if vanishes(onward.rebuild(rest)) and not start.duties and not onward.duties:
            return constant
    return None


def _whole_series(germs: Germs, a: Atom) -> Term:
    """The same sum or integral up to infinity. That of t^(-s) from 1 is zeta(s)."""
    (body, low, _), t = a.args, a.index
    p = degree(body, t) if a.head == "sum" and low == ONE else None
    if p and germs.sign(substitute(body, {t: ONE}, germs) - 1) == NULL:
        return germs.normal.call("zeta", -p)
    whole = atom(a.head, body, low, INFINITY, label=a.label)
    return closed_form(germs, whole) or whole.term


# Moving terms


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


def _top_summands(germs: Germs, a: Atom) -> Term | None:
    """A sum of a fixed number of terms, each negligible beside the next, as in Sauer's lemma."""
    body, low, high = a.args
    if high == INFINITY or germs.moves(low) or germs.moves(high):
        return None
    each = germs.given(over(germs.oracle, "sum", a.index, low, high))
    size = each.term(each.lead(each.elementary(each.normal.rebuild(body))).scale)
    ratio = each.normal.divide(substitute(size, {a.index: a.index.term + 1}, each), size)
    if each.limit(ratio) != INFINITY or not within(germs.sign(high - low), NONNEGATIVE):
        raise NoRate("no one term of this sum is known to dominate")
    shown = next(k for k in range(germs.detail, 0, -1) if within(germs.sign(high - low - k + 1), NONNEGATIVE))
    last = total(substitute(body, {a.index: high - k}, germs) for k in range(shown))
    return last + germs.bounded() * substitute(size, {a.index: high - shown}, germs)


def _by_integral_test(germs: Germs, a: Atom) -> Term:
    """The sum of a monotone f from a to b exceeds its integral by something between f(a) and f(b)."""
    (body, low, high), t = a.args, a.index
    is_monotone = _is_monotone(body, t, over(germs, "integral", t, low, high))
    if not is_monotone and high != INFINITY and within(germs.sign(low), NONNEGATIVE):
        unit = over(germs, "integral", t, ZERO, ONE)  # signs are often plainer in t/high
        is_monotone = _is_monotone(substitute(body, {t: high * t.term}, unit), t, unit)
    if not is_monotone or not (high == INFINITY or within(germs.sign(high - low), NONNEGATIVE)):
        raise NoRate("no method is known for a sum whose terms vary in the limit and may not be monotone")
    first, last = (ZERO if end == INFINITY else substitute(body, {t: end}, germs) for end in (low, high))
    return atom("integral", *a.args, label=a.label).term + last + germs.bounded(0, 1) * (first - last)


def _is_monotone(body: Term, t: Atom, known: Knowledge) -> bool:
    """Whether it is plainly defined and monotone in t."""
    n = Normalizer(known)
    slopes = _slopes(n.rebuild(body), t, known)
    return not n.duties and any(all(n.knows(s, way) for s in slopes) for way in (NONNEGATIVE, NONPOSITIVE))


def _slopes(body: Term, t: Atom, known: Knowledge) -> list[Term]:
    """The derivative of the body, for each choice of the largest argument in its maxima."""
    kink = next((b for b in body.all_atoms() if b.head == "max" and t in b.variables), None)
    if kink is None:
        return [derivative(body, t)]
    return [slope for arg in kink.args for slope in _slopes(substitute(body, {kink: arg}, known), t, known)]
