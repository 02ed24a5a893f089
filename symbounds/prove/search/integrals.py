"""Tactics for integrals and infinite sums: find a primitive, or compare with one, or with each other."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import product

from flint import fmpq

from symbounds.algebra.calculus import derivative
from symbounds.algebra.factor import cancel
from symbounds.algebra.normal import substitute
from symbounds.algebra.signs import ANY, NONNEGATIVE, NONPOSITIVE, NULL, POSITIVE
from symbounds.algebra.solve import collect, solve
from symbounds.algebra.sums import Span
from symbounds.algebra.term import BINDERS, HALF, INFINITY, ONE, ZERO, Atom, Term, atom, number, total
from symbounds.prove.checker import classical
from symbounds.prove.checker.goal import Goal, as_atom
from symbounds.prove.search.antiderivative import antiderivative, antidifference
from symbounds.prove.search.floating import is_opaque
from symbounds.prove.search.lemmas import apply_lemma, tangent_gaps
from symbounds.prove.search.moves import Move, generalize
from symbounds.prove.search.sums import finite_sums, with_inner_sum_estimated
from symbounds.prove.search.view import View


def _unevaluated(view: View) -> list[Atom]:
    """The claim's integrals and infinite sums, but for those that a hypothesis already bounds."""
    found = (a for a in view.term.all_atoms() if a.head in ("sum", "integral"))
    return [a for a in found if a not in finite_sums(view) and a not in view.assumed_atoms]


def primitives(view: View) -> Iterator[Move]:
    """Evaluate an integral, or else bound it from the side that the claim needs."""
    t = view.index
    for a in _unevaluated(view):
        each, slope = view.inside(a), view.term.coefficient(a)
        yield from _by_shape(view, a, each)
        if (exact := _exact(a, each, t)) is not None:
            yield Move("primitive", (a.term, t.term, exact, NULL))
        elif slope and (side := view.side(slope)):
            signs = NONNEGATIVE if side < 0 else NONPOSITIVE
            yield from (Move("primitive", (a.term, t.term, g, signs)) for g in _from_claim(view, a, each))
            heads = (0, 1, 6) if a.head == "sum" else (0,)
            for growth in _majorants(a, each, t) if side < 0 else ():
                yield from (Move("primitive", (a.term, t.term, growth, signs, head)) for head in heads)


def _from_claim(view: View, a: Atom, each: View) -> Iterator[Term]:
    """The bound that the claim puts on the integral, as a function of one of its limits."""
    body, low, high = a.args
    slope = view.term.coefficient(a)
    bound = view.n.divide(a.term * slope - view.term, slope)
    for end, turn in ((low, -1), (high + 1 if a.head == "sum" else high, 1)):
        for x in sorted(end.variables - body.variables):
            for value in solve(end - view.index.term, x, each.context)[:1]:
                yield substitute(bound, {x: value}, each.context) * turn


def compare_bodies(view: View) -> Iterator[Move]:
    """Compare the claim's integrals over one range point by point, or its infinite sums term by term."""
    found = _unevaluated(view)
    for kind, high in dict.fromkeys((a.head, a.args[2]) for a in found):
        like = [a for a in found if (a.head, a.args[2]) == (kind, high)]
        if len(like) > 1:
            combination = total(a.term * view.term.coefficient(a) for a in like)
            yield Move(
                "comparison", (view.index.term, combination, NULL if view.signs == NULL else NONNEGATIVE)
            )


def inner_first(view: View) -> Iterator[Move]:
    """Compare an integral or infinite sum with the one in which a sum inside it is evaluated or bounded."""
    t = view.index
    for a in _unevaluated(view):
        for body in with_inner_sum_estimated(view.inside(a)):
            other = view.n.accumulate(Span.of(a, t), body)
            if view.signs == ANY:
                yield Move("dominated", (t.term, ZERO, other))
            else:
                gap = (a.term - other) * view.term.coefficient(a)
                yield Move("split", (gap, NULL if view.signs == NULL else NONNEGATIVE))


def compare_with_tangents(view: View) -> Iterator[Move]:
    """Compare an integral or infinite sum with those in which a tangent stands for a logarithm."""
    for a in (a for a in _unevaluated(view) if a.args[0].mentions("log")):
        for head in (0, 4) if a.head == "sum" and view.signs != ANY else (0,):
            yield from compare_by_gaps(view, a, tangent_gaps, head)


def compare_by_gaps(
    view: View, a: Atom, gaps: Callable[[View], Iterator[Term]], head: int = 0
) -> Iterator[Move]:
    """The comparison test, for convergence or for a bound. A sum's first `head` terms are written out.

    `gaps` gives nonnegative terms that make a body simpler when they are taken off it.
    """
    t, (inside, body, _) = view.index, view.inside(a).goal
    tail = replace(Span.of(a, t), low=a.args[1] + head)
    first = total(substitute(body, {t: a.args[1] + k}, view.context) for k in range(head))

    def beside(side: int) -> list[Term]:
        found = gaps(view.of(Goal(inside, body * -side, NONNEGATIVE)))
        return [first + view.n.accumulate(tail, cancel(body + gap * side)) for gap in found]

    def term_by_term(goal: Goal) -> Move:
        combination = goal.term.where(lambda m: m.term.mentions(a.head))
        return Move("comparison", (t.term, combination, NONNEGATIVE))

    if view.signs == ANY:
        yield from (Move("dominated", (t.term, *pair)) for pair in product(beside(-1), beside(1)))
    elif (slope := view.term.coefficient(a)) and (side := view.side(slope)):
        for other in beside(-side):
            yield Move("split", ((a.term - other) * slope, NONNEGATIVE), aside=term_by_term)


def integral_test(view: View) -> Iterator[Move]:
    """Bound a sum by the integral of its terms, from the first place where they are monotone."""
    t = view.index
    for a in (a for a in view.term.all_atoms() if a.head == "sum" and a not in view.assumed_atoms):
        each, (_, low, high) = view.inside(a), a.args
        if is_opaque(each.term) or (area := antiderivative(each.term, t, each.context)) is None:
            continue
        slope = derivative(each.term, t)
        for head in (0, 1, 2, 4, 8) if a.variables else (0, 1, 8, 128):
            tail = Span("integral", t, low + head, high)
            if not (rises := view.of(Goal(tail.within(view.context), slope, NONNEGATIVE)).side(slope)):
                continue
            test = Move("integral_test", (a.term, t.term, area, head, rises < 0))
            test = test if view.signs == ANY else test.and_then(generalize(a, view.fresh()))
            if not tail.is_finite or view.knows(high - tail.low, NONNEGATIVE):
                yield test
            else:
                yield Move("cases", (tail.low - high, POSITIVE)).and_then(test)


def converges(view: View) -> Iterator[Move]:
    """By continuity on a closed interval, by a primitive, or by the primitive of something larger."""
    a, t = as_atom(view.term), view.index
    each = view.inside(a)
    yield Move("converges", (t.term, None))
    yield from _by_shape(view, a, each)
    if (exact := _exact(a, each, t)) is not None:
        yield Move("converges", (t.term, exact, exact))
    yield from (Move("converges", (t.term, growth)) for growth in _majorants(a, each, t))


def numerically(view: View) -> Iterator[Move]:
    """Evaluate a constant. Not so for sums or integrals inside one another, whose cost has no bound."""
    is_nested = any(a.head in BINDERS and a.args[0].mentions(*BINDERS) for a in view.term.all_atoms())
    if not view.term.variables and view.signs != NULL and not is_nested:
        yield Move("numerically")


def _by_shape(view: View, a: Atom, each: View) -> Iterator[Move]:
    """Cut an integral at a kink, or recognise Euler's integral."""
    if a.head != "integral":
        return
    t = view.index
    for kink in (b for b in each.atoms if b.head == "max"):
        roots = solve(kink.args[0] - kink.args[1], t, each.context)
        yield from (Move("additive", (a.term, root)) for root in roots if not each.side(t.term - root))
    if len(each.term) == 1 and a.args[1:] == (ZERO, INFINITY) and (values := _as_euler(each, t)):
        yield from apply_lemma(view, classical.GAMMA_INTEGRAL, values)


def _as_euler(each: View, t: Atom) -> dict[str, Term] | None:
    """The monomial as y t^(p - 1) exp(-x t^k), unless p is 1 or 2, where a primitive does better."""
    ((moving, scale),) = collect(each.term, t).items()
    if not each.knows(moving.term, POSITIVE):
        return None
    logarithm, log_t = each.n.log(moving.term), atom("log", t.term)
    order, decay = logarithm.coefficient(log_t) + 1, collect(logarithm - logarithm.having(log_t), t)
    if len(decay) != 1 or (power := min(decay)).powers.keys() != {t} or order.rational in (1, 2):
        return None
    return {"y": scale, "p": order, "x": -decay[power], "k": number(power.powers[t])}


def _exact(a: Atom, each: View, t: Atom) -> Term | None:
    """A primitive of the body, where each maximum in it is the argument that seems largest on the range."""
    kinks = [(b, each.side(b.args[0] - b.args[1])) for b in each.atoms if b.head == "max"]
    body = substitute(each.term, {b: b.args[side < 0] for b, side in kinks if side}, each.context)
    return (antidifference if a.head == "sum" else antiderivative)(body, t, each.context)


def _majorants(a: Atom, each: View, index: Atom) -> Iterator[Term]:
    """Increasing terms whose slope might exceed the body: its own integral, multiples of it, slow decays."""
    body, t = each.term, index.term
    if a.head == "sum" and (area := antiderivative(body, index, each.context)) is not None:
        yield from (substitute(area, {index: t - shift}, each.context) for shift in (HALF, ONE))
        yield area * 4
    for scale in (1, 2, 8):
        yield from (body * t * -scale, body * -scale, body * t * scale)
    for decay in (t**-1, t ** fmpq(-1, 4), each.n.call("atan", -t)):
        yield decay * -16
