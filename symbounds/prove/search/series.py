"""Tactics for sums, integrals, and hypotheses that hold for every index."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import combinations_with_replacement, product

from flint import fmpq

from symbounds.algebra.factor import cancel
from symbounds.algebra.literal import literal
from symbounds.algebra.normal import Normalizer, substitute
from symbounds.algebra.signs import ANY, NONNEGATIVE, NONPOSITIVE, NULL, POSITIVE, SIGNS_OF
from symbounds.algebra.solve import collect, solve
from symbounds.algebra.sums import is_infinite, over
from symbounds.algebra.term import BINDERS, ONE, ZERO, Atom, Term, monomial, number, total, variable
from symbounds.core.errors import BadInput
from symbounds.prove.checker import classical
from symbounds.prove.checker.context import Context, Fact
from symbounds.prove.checker.goal import Goal, suppose
from symbounds.prove.sampling import is_opaque
from symbounds.prove.search.algebra import multiples
from symbounds.prove.search.antiderivative import antiderivative, antidifference
from symbounds.prove.search.lemmas import CHERNOFF, CHERNOFF_ABOVE, apply_lemma, tangent_gaps
from symbounds.prove.search.moves import Move, View, chain


def _bigs(view: View, finite: bool) -> list[Atom]:
    found = [a for a in view.term.all_atoms() if a.head in ("sum", "integral")]
    return [a for a in found if finite == (a.head == "sum" and not any(map(is_infinite, a.args[1:])))]


def _opened(view: View, a: Atom, t: Term) -> tuple[Context, Term]:
    """The range of the index, now called t, and the body there."""
    assert t.atom
    inside: Context = over(view.context, a.head, t.atom, *a.args[1:])  # type: ignore[assignment]
    return inside, substitute(a.args[0], {a.index: t}, inside)


def _slope_in(term: Term, a: Atom) -> Term:
    return Term({m: c for m, c in term if m.powers.get(a) == 1}) * a.term**-1


# Hypotheses for every index


def instantiate(view: View) -> Iterator[Move]:
    """Each universal hypothesis, at the indices where the claim uses its sequences."""
    used = [a for a in view.atoms if a.head == "name" and a.args]
    context, moves = view.context, []
    for which, universal in enumerate(context.universals):
        t = variable(universal.index.text)
        n = Normalizer(context.without(t).with_integer(t))
        patterns = [a for a in n.term(universal.relation.excess).all_atoms() if a.head == "name" and a.args]
        pairs = [(p, a) for p in patterns for a in used]
        pairs = [(p, a) for p, a in pairs if p.label == a.label] or pairs
        indices = (
            at - (arg - t.term)
            for p, a in pairs
            for arg in p.args
            for at in a.args
            if t in arg.variables and t not in (arg - t.term).variables
        )
        first = [] if is_opaque(view.term) else [n.term(universal.low) if universal.low else ONE]
        for index in dict.fromkeys([*indices, *first]):
            gaps = [index - n.term(universal.low)] if universal.low else []
            gaps += [n.term(universal.high) - index] if universal.high else []
            if context.whole(index) and all(context.holds(Fact(gap, NONNEGATIVE)) for gap in gaps):
                try:
                    known = set(suppose(context, universal.relation, {t: index}).facts) <= set(context.facts)
                except BadInput:
                    continue
                if not known and not context.holds(
                    Fact(
                        Normalizer(context, {t: index}).term(universal.relation.excess),
                        SIGNS_OF[universal.relation.op],
                    )
                ):
                    moves.append(Move("at_index", (which, index)))
    return chain(moves)


def sum_hypothesis(view: View) -> Iterator[Move]:
    """Add up a multiple of a universal hypothesis, so as to cancel a sequence from the claim's sums."""
    t = view.fresh("tsij")
    for low, high, inside, body, _ in _merged(view, t) if view.context.universals else ():
        each = View(Goal(inside.with_universals(()), body, NONNEGATIVE), view.blind)
        for universal, shift in product(view.context.universals, (0, -1)):
            at = Normalizer(inside, {variable(universal.index.text): t + shift})
            fact = Fact.of(at.term(universal.relation.excess), SIGNS_OF[universal.relation.op])
            for part in multiples(each, fact):
                if _sequences(body) - _sequences(body - part) or len(body - part) < len(body):
                    yield Move("termwise", (t, part, low, high, NULL if fact.signs == NULL else NONNEGATIVE))


def _sequences(term: Term) -> set[Atom]:
    return {a for a in term.all_atoms() if a.head == "name" and a.args}


# Finite sums


def termwise(view: View) -> Iterator[Move]:
    """Compare the sums over one range term by term, with or without an even share of the rest."""
    t = view.fresh("tsij")
    for low, high, _, body, rest in _merged(view, t):
        strict = view.signs == POSITIVE and not rest
        signs = view.signs if view.signs == NULL or strict else NONNEGATIVE
        yield Move("termwise", (t, body, low, high, signs))
        if rest and view.context.holds(Fact(high - low, NONNEGATIVE)):
            yield Move("termwise", (t, body + view.n.divide(rest, high - low + 1), low, high, signs))


def termwise_bounds(view: View) -> Iterator[Move]:
    """Bound each term: by a tangent, or by holding all of it or one factor at its value at an end."""
    t = view.fresh("tsij")
    assert t.atom
    for low, high, inside, body, _ in _merged(view, t):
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


def _merged(view: View, t: Term) -> Iterator[tuple[Term, Term, Context, Term, Term]]:
    """For each range: its limits and context, the claim's sums over it as one body, and the rest."""
    sums = [a for a in _bigs(view, finite=True) if _slope_in(view.term, a)]
    for low, high in dict.fromkeys(a.args[1:] for a in sums):
        like = [a for a in sums if a.args[1:] == (low, high)]
        body = total(_opened(view, a, t)[1] * _slope_in(view.term, a) for a in like)
        rest = view.term - total(a.term * _slope_in(view.term, a) for a in like)
        if body and not any(a in like for a in body.atoms()):
            yield low, high, _opened(view, like[0], t)[0], body, rest


def termwise_with_hypothesis(view: View) -> Iterator[Move]:
    """The same, after a hypothesis about another sum over the same range has been taken off."""
    for fact in view.context.facts:
        for a in (a for a in fact.term.atoms() if a.head == "sum" and a not in view.term.atoms()):
            for b in (b for b in _bigs(view, finite=True) if b.args[1:] == a.args[1:]):
                slope, theirs = _slope_in(view.term, b), _slope_in(fact.term, a)
                ratio = cancel(view.n.divide(b.args[0], a.args[0]))
                for end in b.args[1:]:
                    multiplier = view.n.divide(
                        slope * substitute(ratio, {b.index: end}, view.context), theirs
                    )
                    yield Move("split", (multiplier * fact.term, NONNEGATIVE))


def cauchy_schwarz(view: View) -> Iterator[Move]:
    """For the sum of ab, where the sums of a^2 and b^2 stand in the claim or a hypothesis, or b = 1."""
    t = view.fresh("tsij")
    everywhere = {a for term in (view.term, *(f.term for f in view.context.facts)) for a in term.all_atoms()}
    for a in _bigs(view, finite=True):
        inside, body = _opened(view, a, t)
        n = Normalizer(inside)
        others = [
            _opened(view, b, t)[1] for b in sorted(everywhere) if b.head == "sum" and b.args[1:] == a.args[1:]
        ]
        for square, other in combinations_with_replacement([ONE, *others], 2):
            if square != other and square * other == body * body:
                root = Term({monomial((x, e / 2) for x, e in next(iter(square))[0].powers.items()): fmpq(1)})
                halves = Term({monomial((x, e / 2) for x, e in next(iter(other))[0].powers.items()): fmpq(1)})
                fact = a.term**2
                if not any(
                    fact.coefficients.keys() <= f.term.coefficients.keys() for f in view.context.facts
                ):
                    yield Move("cauchy_schwarz", (t, n.rebuild(root), n.rebuild(halves), *a.args[1:]))


def known_series(view: View) -> Iterator[Move]:
    """The binomial theorem and Chernoff's bound, and the exponential and zeta series."""
    t = view.fresh("tsij")
    assert t.atom
    for a in _bigs(view, finite=True) + [a for a in _bigs(view, finite=False) if a.head == "sum"]:
        _, low, high = a.args
        inside, body = _opened(view, a, t)
        if len(body) != 1:
            continue
        exponent = total(b.args[0] * e for b, e in next(iter(body))[0].powers.items() if b.head == "exp")
        rate = collect(exponent, t.atom).get(next(iter(t))[0], ZERO)
        ratio, limits = view.n.exp(rate), {"k": low, "p": high}
        tops = [b.args[0] for b in body.atoms() if b.head == "binomial"]
        tops += [
            b.args[0] + t
            for b in body.atoms()
            if b.head == "factorial" and t.atom not in (b.args[0] + t).variables
        ]
        options: list[tuple[object, dict[str, Term]]] = []
        for top in tops[:1]:
            options += [(classical.BINOMIAL_THEOREM, {"n": top, "x": ratio, "y": ONE})] * (
                high == top and not low
            )
            options += [(classical.BINOMIAL_PART, {"n": top, "x": ratio, "y": ONE, **limits})]
            for lemma, end in ((CHERNOFF, high), (CHERNOFF_ABOVE, low)) if view.uses_library else ():
                for below in (top, top - end):
                    if end and below:
                        tilt = view.n.divide(end, below * ratio)
                        options.append((lemma, {"n": top, "x": ratio, "y": tilt, **limits}))
        if not tops and any(b.head == "factorial" for b in body.atoms()):
            whole = is_infinite(high)
            options += [
                (classical.EXPONENTIAL_SERIES, {"x": ratio})
                if whole
                else (classical.EXPONENTIAL_PART, {"x": ratio, **limits})
            ]
        order = (
            -cancel(Normalizer(inside).divide(Normalizer(inside).log(body), Normalizer(inside).log(t)))
            if not tops and inside.sign(body) == POSITIVE == inside.sign(t)
            else t
        )
        if t.atom not in order.variables:
            options += [
                (classical.ZETA_SERIES, {"p": order})
                if is_infinite(high)
                else (classical.ZETA_PART, {"p": order, "n": high})
            ]
        for lemma, values in options:  # type: ignore[assignment]
            yield from apply_lemma(view, lemma, values)  # type: ignore[arg-type]


def compare_with_integral(view: View) -> Iterator[Move]:
    """First prove, by induction, that the sum is near its closed form or the integral of its terms."""
    t = view.fresh("tsij")
    assert t.atom
    for a in _bigs(view, finite=True):
        _, low, high = a.args
        inside, body = _opened(view, a, t)
        side = view.side(_slope_in(view.term, a)) or -1
        if any(a in f.term.atoms() for f in view.context.facts):
            continue

        def between(g: Term, start: Term, stop: Term) -> Term:
            return substitute(g, {t.atom: stop}, view.context) - substitute(g, {t.atom: start}, view.context)  # type: ignore[dict-item]

        bounds = []
        if closed := antidifference(body, t.atom, inside):
            bounds.append((0, between(closed, low, high + 1)))
        elif area := antiderivative(body, t.atom, inside):
            for head in (0, 1, 4):
                first = total(substitute(body, {t.atom: low + k}, view.context) for k in range(head))
                for shift in (0, -1, fmpq(-1, 2)):
                    try:
                        bounds.append((head, first + between(area, low + head + shift, high + 1 + shift)))
                    except BadInput:
                        continue
        else:
            bounds += _geometric_tails(view, body, t, low, high) if side < 0 else []
        for head, bound in bounds:
            gap = (a.term - bound) * side
            if view.seems(substitute(view.term, {a: bound}, view.context), NONNEGATIVE):
                if view.seems(gap, NONNEGATIVE):
                    yield Move("have", (literal(gap) >= 0,), partial(_take_off, gap))
                elif head > 1 and not view.context.holds(Fact(high - low - head + 1, NONNEGATIVE)):
                    yield Move("cases", (high - low - head + 1, NONNEGATIVE))


def _take_off(gap: Term, goal: Goal) -> Move | None:
    parts = (p for p in multiples(View(goal), Fact(gap, NONNEGATIVE)) if "~sum" not in repr(goal.term - p))
    return next((Move("split", (part, NONNEGATIVE)) for part in parts), None)


def _geometric_tails(view: View, body: Term, t: Term, low: Term, high: Term) -> list[tuple[int, Term]]:
    """If the terms fall by a ratio r from the head on, what is left after a term is at most r/(1 - r) of it."""
    assert t.atom
    found = []
    for head in (1, 3, 6):
        terms = [substitute(body, {t.atom: low + k}, view.context) for k in range(head)]
        last = substitute(body, {t.atom: high}, view.context)
        for share in (1, fmpq(5, 4), 2, 4):
            found.append((head, total(terms) + (terms[-1] - last) * share))
    return found


# Integrals and infinite sums


def primitives(view: View) -> Iterator[Move]:
    """Evaluate the integral, or compare its integrand with the derivative of the claim's other side."""
    t = view.fresh("tsij")
    assert t.atom
    for a in _bigs(view, finite=False):
        if any(a in f.term.atoms() for f in view.context.facts):
            continue
        inside, body = _opened(view, a, t)
        if (exact := _exact(a, body, t.atom, inside)) is not None:
            yield Move("primitive", (a.term, t, exact, NULL))
            continue
        slope = _slope_in(view.term, a)
        if not slope or not (side := view.side(slope)):
            continue
        bound = view.n.divide(a.term * slope - view.term, slope)
        signs = NONNEGATIVE if side < 0 else NONPOSITIVE
        for end, turn in ((a.args[1], -1), (a.args[2], 1)):
            for x in sorted(end.variables - a.args[0].variables):
                for value in solve(end + (a.head == "sum" and turn > 0) - t, x, inside)[:1]:
                    yield Move("primitive", (a.term, t, substitute(bound, {x: value}, inside) * turn, signs))
        for growth in _majorants(a, body, t, inside) if side < 0 else ():
            yield from (
                Move("primitive", (a.term, t, growth, signs, head))
                for head in ((0, 1, 6) if a.head == "sum" else (0,))
            )


def converges(view: View) -> Iterator[Move]:
    a, t = view.term.atom, view.fresh("tsij")
    if view.signs != ANY or not a or not t.atom or a.head not in BINDERS:
        return
    inside, body = _opened(view, a, t)
    yield Move("converges", (t, None))
    if (exact := _exact(a, body, t.atom, inside)) is not None:
        yield from (Move("converges", (t, exact * side)) for side in (1, -1))
    yield from (Move("converges", (t, growth)) for growth in _majorants(a, body, t, inside))
    yield from numerically(view)


def numerically(view: View) -> Iterator[Move]:
    if not view.term.variables and view.signs != NULL:
        yield Move("numerically")


def _exact(a: Atom, body: Term, t: Atom, inside: Context) -> Term | None:
    return (antidifference if a.head == "sum" else antiderivative)(body, t, inside)


def _majorants(a: Atom, body: Term, t: Term, inside: Context) -> Iterator[Term]:
    """Increasing terms whose slope might exceed the body."""
    assert t.atom
    area = antiderivative(body, t.atom, inside)
    if area is not None and a.head == "sum":
        yield from (substitute(area, {t.atom: t - shift}, inside) for shift in (fmpq(1, 2), 1))
        yield area * 4
    for scale in (1, 2, 8):
        yield from (body * t * -scale, body * -scale, body * t * scale)
    for decay in (t**-1, t ** fmpq(-1, 4), Normalizer(inside).call("atan", -t)):
        yield decay * number(-16)
