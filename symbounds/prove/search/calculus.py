"""Tactics that move one variable: to an end of its range, or to a stationary point.

Before differentiating it often pays to divide, so that a logarithm stands alone or a term becomes
constant and the derivative is simpler than the claim (Rolle's trick). Sampling says which quotient
is monotone, and in which direction.
"""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import combinations

from symbounds.algebra.calculus import NoDerivative, derivative
from symbounds.algebra.factor import factor, split_common, vanishes
from symbounds.algebra.normal import substitute
from symbounds.algebra.signs import NONNEGATIVE, NONZERO, NULL, POSITIVE
from symbounds.algebra.solve import collect, solve
from symbounds.algebra.term import HALF, ONE, ZERO, Atom, Monomial, Term, monomial, number, product
from symbounds.core.errors import BadInput
from symbounds.numeric.precision import as_fraction, rational
from symbounds.prove.checker.algebraic import divided
from symbounds.prove.checker.bounds import ends
from symbounds.prove.checker.context import Fact
from symbounds.prove.checker.goal import Goal
from symbounds.prove.search.moves import Move
from symbounds.prove.search.view import View


def monotone(view: View) -> Iterator[Move]:
    """Move a variable to the end of its range where the claim is weakest."""
    for x in view.variables:
        yield from _toward_an_end(view, x, ONE)


def monotone_quotient(view: View) -> Iterator[Move]:
    """The same, after dividing."""
    for x in view.variables:
        for divisor in divisors(view, x):
            yield from _toward_an_end(view, x, divisor)


def _toward_an_end(view: View, x: Atom, divisor: Term) -> Iterator[Move]:
    slope = slope_of(view, x, divisor)
    if slope is None or not (side := view.side(slope)):
        return
    starts = _starts(view, x, -side)
    for start in starts or (None,):
        is_beyond = start is None or view.knows((x.term - start) * side, POSITIVE)
        for steep in (True, False) if view.signs == POSITIVE and is_beyond else (False,):
            yield _after_dividing(divisor, Move("mean_value", (x.term, start, side > 0, steep)))
    for a, b in combinations(starts, 2) if divisor == ONE else ():  # which bound is tighter may vary
        if not view.side(a - b):
            yield Move("cases", (_simplest_test(view, a - b), NONNEGATIVE))


def _after_dividing(divisor: Term, move: Move) -> Move:
    return move if divisor == ONE else Move("divide", (divisor,)).and_then(move)


def _starts(view: View, x: Atom, side: int) -> list[Term]:
    """The bounds on that side, with those in most variables first; or else the end of the range."""
    if stated := {end.value for end in ends(view.context, x).toward(side)}:
        return sorted(stated, key=lambda t: (-len(t.variables), repr(t)))
    span = view.context.range(x.term)
    end = as_fraction(span.high if side > 0 else span.low)
    return [] if end is None else [number(rational(end if end.denominator < 10**6 else int(end)))]


def slope_of(view: View, x: Atom, divisor: Term) -> Term | None:
    """The derivative of the claim over the divisor, if it has one."""
    view.extra_steps += len(view.term) / 8
    try:
        return derivative(view.term if divisor == ONE else divided(view.n, view.term, divisor), x)
    except (NoDerivative, BadInput):
        return None


def divisors(view: View, x: Atom) -> list[Term]:
    """Positive terms in x: the coefficient of each logarithm or the like, each exponential, each power."""
    if x not in view.divisors:
        by_part: dict[Monomial, Term] = {}
        for m, c in view.term.ordered():
            moving = m.where(lambda a: x in a.variables and a.is_transcendental)
            functions = moving.where(lambda a: a.head != "exp")
            by_part[moving] = by_part.get(moving, ZERO) + m.without(*functions.powers).term * c
        last = {m: all(a.head == "exp" for a in m.powers) for m in by_part}
        candidates = [by_part[m] for m in sorted(by_part, key=last.__getitem__) if len(by_part) > 1]
        candidates.append(monomial((a, e) for a, e in split_common(view.term)[0].items() if e < 0).term)
        candidates += [m.term for m in collect(view.term, x)][:6]
        found = dict.fromkeys(_positive_part(view, candidate, x) for candidate in candidates)
        view.divisors[x] = [divisor for divisor in found if divisor != ONE][:6]
    return view.divisors[x]


def _positive_part(view: View, term: Term, x: Atom) -> Term:
    """The factors of a term that hold x, turned positive; or 1, if one of them may vanish."""
    signed = [(f, e, view.side(f)) for f, e in factor(term).factors.items() if x in f.variables]
    if all(side and (len(f) > 1 or not view.context.sign(f) & NULL) for f, _, side in signed):
        return product((f * side) ** e for f, e, side in signed)
    return ONE


def valley(view: View) -> Iterator[Move]:
    """Move a variable to the point where the slope turns from negative to positive."""
    for x in view.variables:
        for divisor, slope, point in _turning_points(view, x):
            if point is not None and view.seems(slope * (x.term - point), NONNEGATIVE):
                descend = partial(_descend, x, point)
                yield _after_dividing(divisor, Move("cases", (x.term - point, NONNEGATIVE), descend, descend))


def _descend(x: Atom, point: Term, goal: Goal) -> Move:
    return Move("mean_value", (x.term, point, goal.context.holds(Fact(x.term - point, NONNEGATIVE)), False))


def stationary(view: View) -> Iterator[Move]:
    """Split where the claim is an equality, or where a slope changes sign."""
    tests = [x.term - point for x in view.variables for point in _zeros(view, x)]
    for x in view.variables:
        tests += [f if point is None else x.term - point for _, f, point in _turning_points(view, x)]
    for test in dict.fromkeys(_simplest_test(view, test) for test in tests):
        if view.sample.seen(test) == NONZERO or view.blind:
            yield Move("cases", (test, NONNEGATIVE))


def _turning_points(view: View, x: Atom) -> Iterator[tuple[Term, Term, Term | None]]:
    """A divisor, the quotient's slope and a root of it; or the divisor, a factor free of x and None."""
    for divisor in [ONE, *divisors(view, x)[:3]]:
        slope = slope_of(view, x, divisor)
        if slope is not None and divisor == ONE and not view.sample.seen(slope) and vanishes(slope):
            yield from ((divisor, slope, zero) for zero in _zeros(view, x))  # an identity
        if slope is None or view.side(slope):
            continue
        turning = [f for f, e in factor(slope).factors.items() if e > 0 and e.p % 2 and not view.side(f)]
        for f in sorted(turning, key=len):
            if x not in f.variables:
                yield divisor, f, None
                continue
            view.extra_steps += len(f)
            roots = solve(f, x, view.context) if len(f) <= 16 else []
            for root in roots or _zeros(view.of(Goal(view.context, f, NULL)), x):
                yield divisor, slope, root


def _simplest_test(view: View, test: Term) -> Term:
    """A term that changes sign where this one does: in one variable, its distance from the root."""
    changing = [f for f, e in factor(test).factors.items() if f.variables and not view.side(f)]
    test = changing[0] if len(changing) == 1 and len(test.variables) == 1 else test
    if len(test.variables) == 1 and (x := min(test.variables)).is_variable:
        inside = [root for root in solve(test, x, view.context) if not view.side(x.term - root)]
        return x.term - inside[0] if len(inside) == 1 else test
    return test


def _zeros(view: View, x: Atom) -> Iterator[Term]:
    """Simple values of x, inside its range, at which the term vanishes."""
    for guess in [ZERO, ONE, *(y.term for y in view.variables if y is not x), HALF, -ONE]:
        with suppress(BadInput):
            if not view.side(x.term - guess) and vanishes(substitute(view.term, {x: guess}, view.context)):
                yield guess


def concave(view: View) -> Iterator[Move]:
    """Check both ends of a variable in which the term is concave."""
    for x in view.variables:
        lower, upper = ends(view.context, x)
        slope = slope_of(view, x, ONE) if lower and upper else None
        if slope is None or view.side(slope) or slope.mentions("digamma"):
            continue
        if view.seems(-derivative(slope, x), NONNEGATIVE):
            yield from (Move("concave", (x.term, a.value, b.value)) for a in lower for b in upper)
