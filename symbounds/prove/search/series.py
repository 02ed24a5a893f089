"""Tactics for finite sums, and the series that have names."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import combinations

from flint import fmpq

from symbounds.algebra.factor import cancel, factor
from symbounds.algebra.literal import literal
from symbounds.algebra.normal import Normalizer, substitute
from symbounds.algebra.signs import NONNEGATIVE, NULL, POSITIVE
from symbounds.algebra.solve import collect
from symbounds.algebra.sums import is_infinite, over
from symbounds.algebra.term import ONE, Q1, ZERO, Atom, Term, monomial, total
from symbounds.core.domain import Statement
from symbounds.core.errors import BadInput
from symbounds.prove.checker import classical
from symbounds.prove.checker.context import Context, Fact
from symbounds.prove.checker.goal import Goal, as_variable
from symbounds.prove.sampling import is_opaque
from symbounds.prove.search.algebra import multiples
from symbounds.prove.search.antiderivative import antiderivative, antidifference
from symbounds.prove.search.lemmas import CHERNOFF, CHERNOFF_ABOVE, apply_lemma, tangent_gaps
from symbounds.prove.search.moves import Move, View


def bigs(view: View, finite: bool) -> list[Atom]:
    found = [a for a in view.term.all_atoms() if a.head in ("sum", "integral")]
    return [a for a in found if finite == (a.head == "sum" and not any(map(is_infinite, a.args[1:])))]


def opened(view: View, a: Atom, t: Term) -> tuple[Context, Term]:
    """The range of the index, now called t, and the body there."""
    assert t.atom
    inside: Context = over(view.context, a.head, t.atom, *a.args[1:])  # type: ignore[assignment]
    return inside, substitute(a.args[0], {a.index: t}, inside)


def slope_in(term: Term, a: Atom) -> Term:
    return Term({m: c for m, c in term if m.powers.get(a) == 1}) * a.term**-1


def termwise(view: View) -> Iterator[Move]:
    """Compare the sums over one range term by term, with or without an even share of the rest."""
    t = view.fresh("tsij")
    for low, high, _, body, rest in merged(view, t):
        strict = view.signs == POSITIVE and not rest
        signs = view.signs if view.signs == NULL or strict else NONNEGATIVE
        yield Move("termwise", (t, body, low, high, signs))
        if rest and view.context.holds(Fact(high - low, NONNEGATIVE)):
            yield Move("termwise", (t, body + view.n.divide(rest, high - low + 1), low, high, signs))


def termwise_bounds(view: View) -> Iterator[Move]:
    """Bound each term: by a tangent, or by holding all of it or one factor at its value at an end."""
    t = view.fresh("tsij")
    assert t.atom
    for low, high, inside, body, _ in merged(view, t):
        each = View(Goal(inside, body, NONNEGATIVE), view.blind)
        parts = list(tangent_gaps(each))
        for end in (high, low):
            for held in [
                t.atom,
                *(a for a in body.atoms() if t.atom in a.variables and len(body.atoms()) > 1),
            ]:
                with suppress(BadInput):
                    parts.append(
                        body - substitute(body, {held: substitute(held.term, {t.atom: end}, inside)}, inside)
                    )
        yield from (
            Move("termwise", (t, part, low, high, NONNEGATIVE)) for part in dict.fromkeys(parts) if part
        )


def merged(view: View, t: Term) -> Iterator[tuple[Term, Term, Context, Term, Term]]:
    """For each range: its limits and context, the claim's sums over it as one body, and the rest."""
    sums = [a for a in bigs(view, finite=True) if slope_in(view.term, a)]
    for low, high in dict.fromkeys(a.args[1:] for a in sums):
        like = [a for a in sums if a.args[1:] == (low, high)]
        body = total(opened(view, a, t)[1] * slope_in(view.term, a) for a in like)
        rest = view.term - total(a.term * slope_in(view.term, a) for a in like)
        if body and not any(a in like for a in body.atoms()):
            yield low, high, opened(view, like[0], t)[0], body, rest


def termwise_with_hypothesis(view: View) -> Iterator[Move]:
    """The same, after a hypothesis about another sum over the same range has been taken off."""
    for fact in view.context.facts:
        for a in (a for a in fact.term.atoms() if a.head == "sum" and a not in view.term.atoms()):
            for b in (b for b in bigs(view, finite=True) if b.args[1:] == a.args[1:]):
                slope, theirs = slope_in(view.term, b), slope_in(fact.term, a)
                ratio = cancel(view.n.divide(b.args[0], a.args[0]))
                for end in b.args[1:]:
                    multiplier = view.n.divide(
                        slope * substitute(ratio, {b.index: end}, view.context), theirs
                    )
                    yield Move("split", (multiplier * fact.term, NONNEGATIVE))


def cauchy_schwarz(view: View) -> Iterator[Move]:
    """For the sum of ab, where the sums of a^2 and b^2 stand in the claim or a hypothesis, or b = 1."""
    t, facts = view.fresh("tsij"), [f.term for f in view.context.facts]
    sums = sorted({a for term in (view.term, *facts) for a in term.all_atoms() if a.head == "sum"})
    for a in bigs(view, finite=True):
        if any((a.term**2).coefficients.keys() <= fact.coefficients.keys() for fact in facts):
            continue  # it has been done
        inside, body = opened(view, a, t)
        bodies = [opened(view, b, t)[1] for b in sums if b.args[1:] == a.args[1:]]
        for pair in combinations([ONE, *(b for b in bodies if len(b) == 1)], 2):
            if pair[0] * pair[1] == body * body:
                roots = (monomial((x, e / 2) for m, _ in b for x, e in m.powers.items()).term for b in pair)
                yield Move("cauchy_schwarz", (t, *map(Normalizer(inside).rebuild, roots), *a.args[1:]))


def known_series(view: View) -> Iterator[Move]:
    """The binomial theorem and Chernoff's bound, and the exponential and zeta series."""
    t = view.fresh("tsij")
    for a in (a for a in view.term.all_atoms() if a.head == "sum"):
        inside, body = opened(view, a, t)
        for lemma, values in _matches(inside, body, as_variable(t), *a.args[1:]) if len(body) == 1 else ():
            if view.uses_library or lemma in classical.CLASSICAL:
                yield from apply_lemma(view, lemma, values)


def _matches(
    inside: Context, body: Term, t: Atom, low: Term, high: Term
) -> Iterator[tuple[Statement, dict[str, Term]]]:
    """The named series of which this monomial could be the general term, and at what values."""
    n, limits = Normalizer(inside), {"k": low, "p": high}
    exponent = total(b.args[0] * e for m, _ in body for b, e in m.powers.items() if b.head == "exp")
    ratio = n.exp(collect(exponent, t).get(monomial([(t, Q1)]), ZERO))
    factorials = [b.args[0] for b in body.atoms() if b.head == "factorial"]
    tops = [b.args[0] for b in body.atoms() if b.head == "binomial"]
    if tops := tops + [x + t.term for x in factorials if t not in (x + t.term).variables]:
        top = tops[0]
        whole = classical.BINOMIAL_THEOREM if high == top and not low else classical.BINOMIAL_PART
        yield whole, {"n": top, "x": ratio, "y": ONE, **limits}
        for lemma, end in ((CHERNOFF, high), (CHERNOFF_ABOVE, low)):
            for below in (below for below in (top, top - end, n.divide(top, ratio + 1)) if end and below):
                yield lemma, {"n": top, "x": ratio, "y": n.divide(end, below * ratio), **limits}
    elif factorials and is_infinite(high):
        yield classical.EXPONENTIAL_SERIES, {"x": ratio}
    elif factorials:
        yield classical.EXPONENTIAL_PART, {"x": ratio, **limits}
    elif n.knows(body, POSITIVE) and n.knows(t.term, POSITIVE):
        order = -cancel(n.divide(n.log(body), n.log(t.term)))
        if t not in order.variables and is_infinite(high):
            yield classical.ZETA_SERIES, {"p": order}
        elif t not in order.variables:
            yield classical.ZETA_PART, {"p": order, "n": high}


def closed_form(view: View) -> Iterator[Move]:
    """A sum whose terms are differences telescopes."""
    t = as_variable(view.fresh("tsij"))
    for a in bigs(view, finite=True):
        inside, body = opened(view, a, t.term)
        is_new = not is_opaque(a.term) and not any(a in f.term.atoms() for f in view.context.facts)
        if is_new and (closed := antidifference(body, t, inside)):
            below = [f for f, e in factor(closed).factors.items() if e < 0 and t not in f.variables]
            vanishing = [f for f in below if view.context.sign(f) & NULL and view.context.sign(f) != NULL]
            yield Move("primitive", (a.term, t.term, closed, NULL))
            yield from (Move("cases", (f, NULL)) for f in vanishing[:1])


def compare_with_integral(view: View) -> Iterator[Move]:
    """First prove, by induction, that the sum is near the integral of its terms."""
    for a in bigs(view, finite=True):
        _, low, high = a.args
        side = view.side(slope_in(view.term, a)) or -1
        for head, bound in (
            () if any(a in f.term.atoms() for f in view.context.facts) else _estimates(view, a)
        ):
            gap, beyond_head = (a.term - bound) * side, high - low - head + 1
            if not view.seems(substitute(view.term, {a: bound}, view.context), NONNEGATIVE):
                continue
            if view.seems(gap, NONNEGATIVE):
                parts = (
                    p for p in multiples(view, Fact(gap, NONNEGATIVE)) if a not in (view.term - p).all_atoms()
                )
                yield next(
                    (Move("split", (part, NONNEGATIVE)) for part in parts), Move("have", (literal(gap) >= 0,))
                )
            elif head > 1 and not view.context.holds(Fact(beyond_head, NONNEGATIVE)):
                yield Move("cases", (beyond_head, NONNEGATIVE))


def _estimates(view: View, a: Atom) -> Iterator[tuple[int, Term]]:
    """Terms near the sum, each with the number of first terms that it writes out."""
    t, (_, low, high) = as_variable(view.fresh("tsij")), a.args
    inside, body = opened(view, a, t.term)

    def at(g: Term, index: Term) -> Term:
        return substitute(g, {t: index}, view.context)

    area = antiderivative(body, t, inside)
    for head in (0, 1, 2, 4):
        first = total(at(body, low + k) for k in range(head))
        for shift in (0, -1, fmpq(-1, 2)) if area else ():
            with suppress(BadInput):
                yield head, first + at(area or ZERO, high + 1 + shift) - at(area or ZERO, low + head + shift)
        with suppress(BadInput):  # the trapezoid rule
            if area:
                ends = at(body, low + head) + at(body, high)
                yield head + 1, first + at(area, high) - at(area, low + head) + ends * fmpq(1, 2)
        # If the terms fall by a ratio r, what is left after a term is at most r/(1 - r) of it.
        for share in (1, fmpq(5, 4), 2, 4) if head and not area else ():
            yield head, first + (at(body, low + head - 1) - at(body, high)) * share
