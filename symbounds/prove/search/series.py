"""Tactics for the series that have names: binomial, exponential, zeta, and alternating."""

from collections.abc import Iterator
from math import comb

from symbounds.algebra.factor import cancel
from symbounds.algebra.normal import Normalizer, substitute
from symbounds.algebra.signs import ANY, NEGATIVE, NONNEGATIVE, NONPOSITIVE, NULL, POSITIVE
from symbounds.algebra.solve import collect
from symbounds.algebra.sums import Span
from symbounds.algebra.term import HALF, ONE, Q0, ZERO, Atom, Monomial, Term, atom, number, total, variable
from symbounds.core.domain import Statement
from symbounds.prove.checker import classical
from symbounds.prove.search.lemmas import apply_lemma
from symbounds.prove.search.library import CHERNOFF, CHERNOFF_ABOVE
from symbounds.prove.search.moves import Move, chain, cite, generalize
from symbounds.prove.search.sums import finite_sums
from symbounds.prove.search.view import View

Use = tuple[Statement, dict[str, Term]]  # a lemma, and terms for its variables


def known_series(view: View) -> Iterator[Move]:
    """Evaluate or bound a finite sum by the series that it is part of."""
    for a in finite_sums(view):
        each = view.inside(a)
        for lemma, values in _parts_of_series(each, Span.of(a, view.index)) if len(each.term) == 1 else ():
            yield from apply_lemma(view, lemma, values)


def _parts_of_series(each: View, span: Span) -> Iterator[Use]:
    """The named series of which a monomial could be the general term."""
    ((m, _),), t = each.term, span.index
    if any(a.head == "power" and not a.is_alternating and t in a.variables for a in m.powers):
        return  # the sign of its base comes first
    factorials = [a.args[0] for a in m.powers if a.head == "factorial"]
    tops = [a.args[0] for a in m.powers if a.head == "binomial"]
    tops += [x + t.term for x in factorials if t not in (x + t.term).variables]
    if tops:
        yield from _binomial(each.n, m, tops[0], span)
    elif factorials:
        yield classical.EXPONENTIAL_PART, {"x": _ratio(each.n, m, t), "k": span.low, "p": span.high}
    elif (order := _zeta_order(each, m, t)) is not None:
        yield classical.ZETA_PART, {"p": order, "n": span.high}


def _binomial(n: Normalizer, m: Monomial, top: Term, span: Span) -> Iterator[Use]:
    """The binomial theorem, its derivatives, and Chernoff's bound at a few likely parameters."""
    ratio, degree = _ratio(n, m, span.index), m.powers.get(span.index, Q0)
    values = {"n": top, "x": ratio, "y": ONE, "k": span.low, "p": span.high}
    is_nearly_whole = not span.low.variables and not (top - span.high).variables
    if is_nearly_whole and degree > 0:
        yield classical.BINOMIAL_MOMENT, {"n": top, "x": ratio, "k": number(degree)}
        return
    theorem = classical.BINOMIAL_ALTERNATING if n.knows(ratio, NEGATIVE) else classical.BINOMIAL_THEOREM
    yield theorem if is_nearly_whole else classical.BINOMIAL_PART, values
    for lemma, end in ((CHERNOFF, span.high), (CHERNOFF_ABOVE, span.low)):
        for below in (top, top - end, n.divide(top, ratio + 1)):
            if end and below:
                yield lemma, values | {"y": n.divide(end, below * ratio)}


def _ratio(n: Normalizer, m: Monomial, t: Atom) -> Term:
    """The x of a factor x^t in the monomial."""
    size = n.exp(m.exponent.coefficient(t))
    return -size if any(a.is_alternating and t in a.variables for a in m.powers) else size


def _zeta_order(each: View, m: Monomial, t: Atom) -> Term | None:
    """The p for which the monomial is t^-p."""
    n = each.n
    if not n.knows(m.term, POSITIVE) or not n.knows(t.term, POSITIVE):
        return None
    order = -cancel(n.divide(n.log(m.term), n.log(t.term)))
    return None if t in order.variables else order


def combine_series(view: View) -> Iterator[Move]:
    """Write an infinite sum as a linear combination of named ones. Then it converges, and has their value."""
    t = view.index
    for a in (a for a in infinite_sums(view) if a not in view.assumed_atoms):
        each = view.inside(a)
        parts = [(c, _as_series(each, m, t)) for m, c in collect(each.term, t).items()]
        if not all(uses for _, uses in parts):
            continue
        scaled = [(c * weight, use) for c, uses in parts for weight, use in uses]
        combination = total(c * _left_side(view, *use) for c, use in scaled)
        moves = [cite(*use) for _, use in scaled]
        if view.signs == ANY:
            moves.append(Move("dominated", (t.term, combination, combination)))
        elif combination != a.term:
            moves.append(Move("comparison", (t.term, a.term - combination, NULL)))
        yield from chain(moves)


def sign_of_ratio(view: View) -> Iterator[Move]:
    """Cases on the sign of the x in a sum of its powers. Where it is 0, only the first term is left."""
    t = view.index
    for a in (a for a in view.term.all_atoms() if a.head == "sum" and a not in view.assumed_atoms):
        powers = (b for b in view.inside(a).atoms if b.head == "power" and t in b.args[1].variables)
        for x in (b.args[0] for b in powers if t not in b.args[0].variables):
            if (known := view.context.sign(x)) == NULL and view.signs == ANY:
                yield Move("integral_test", (a.term, t.term, ZERO, 1, True))
            elif known == NULL:
                yield Move("primitive", (a.term, t.term, ZERO, NULL, 1))
            elif known & NULL:
                yield Move("cases", (x, POSITIVE if known & POSITIVE else NEGATIVE))


def infinite_sums(view: View) -> list[Atom]:
    return [a for a in view.term.all_atoms() if a.head == "sum" and not Span.of(a).is_finite]


def _as_series(each: View, m: Monomial, t: Atom) -> list[tuple[int, Use]]:
    """Named series whose general terms add up to the monomial with these weights, if there are such.

    By Newton's formula, t^j is the sum over k of C(t, k) times the k-th difference of t^j at 0.
    """
    degree, factorial = m.powers.get(t, Q0), atom("factorial", t.term)
    if m.powers.get(factorial) == -1 and degree.q == 1 and 0 <= degree <= 8:
        x, j = _ratio(each.n, m, t), int(degree)
        if j == 0 and each.knows(x, POSITIVE):
            return [(1, (classical.EXPONENTIAL_SERIES, {"x": x}))]
        differences = [sum((-1) ** (k - i) * comb(k, i) * i**j for i in range(k + 1)) for k in range(j + 1)]
        return [
            (d, (classical.EXPONENTIAL_MOMENT, {"x": x, "k": number(k)}))
            for k, d in enumerate(differences)
            if d
        ]
    order = _zeta_order(each, m, t)
    return [] if order is None else [(1, (classical.ZETA_SERIES, {"p": order}))]


def _left_side(view: View, lemma: Statement, values: dict[str, Term]) -> Term:
    return Normalizer(view.context, {variable(name): value for name, value in values.items()}).term(
        lemma.claim.left
    )


def alternating(view: View) -> Iterator[Move]:
    """Leibniz's test and bounds, for the sum of f = (-1)^t b with b monotone, through summation by parts.

    With G = (b - f)/2 or (-b - f)/2, the difference of G less f is ((-1)^t ± 1)/2 times that of b.
    """
    t = view.index
    for a in (a for a in view.term.all_atoms() if a.head == "sum" and a not in view.assumed_atoms):
        if not a.args[0].mentions("power"):
            continue
        each = view.inside(a)
        b = each.term.coefficient(atom("power", -ONE, t.term))
        if not b or not (rises := each.side(substitute(b, {t: t.term + 1}, each.context) - b)):
            continue
        above, below = ((b * side - each.term) * HALF for side in (rises, -rises))
        if view.signs == ANY:
            yield Move("converges", (t.term, above, below))
            continue
        growth, signs = (
            (above, NONNEGATIVE) if view.side(view.term.coefficient(a)) < 0 else (below, NONPOSITIVE)
        )
        for head in range(4):
            yield Move("primitive", (a.term, t.term, growth, signs, head)).and_then(
                generalize(a, view.fresh())
            )
