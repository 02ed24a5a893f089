"""Moves that lose nothing. The search commits to the first that applies."""

from collections.abc import Iterator

from symbounds.algebra.factor import factor
from symbounds.algebra.literal import literal
from symbounds.algebra.signs import (
    ANY,
    NEGATIVE,
    NONNEGATIVE,
    NONZERO,
    NULL,
    POSITIVE,
    Signs,
    may_change,
    opposite,
    within,
)
from symbounds.algebra.term import BINDERS, ONE, Atom, Term
from symbounds.prove.checker import classical
from symbounds.prove.checker.algebraic import INEQUALITIES
from symbounds.prove.checker.bounds import eliminate, ends
from symbounds.prove.checker.context import Context, Fact
from symbounds.prove.search.floating import is_opaque
from symbounds.prove.search.moves import Move, chain, cite, generalize
from symbounds.prove.search.substitution import name_each
from symbounds.prove.search.view import View


def forget_unused(view: View) -> Iterator[Move]:
    """Drop the variables that say nothing about those of the claim."""
    context, gone = view.context, []
    if context.universals:
        return
    while x := next(
        (x for x in sorted(context.variables - view.term.variables) if _is_idle(context, x)), None
    ):
        context = eliminate(context, x)
        gone.append(x.term)
    if gone:
        yield Move("forget", tuple(gone))


def _is_idle(context: Context, x: Atom) -> bool:
    """Whether eliminating the variable loses nothing, and adds few facts."""
    facts = [f for f in context.facts if x in f.term.variables]
    if not x.is_variable or all(len(f.term.variables) == 1 and len(f.term.atoms()) == 1 for f in facts):
        return x.is_variable
    lower, upper = ends(context, x)
    all_solved = len(lower) + len(upper) == sum((f.signs == NULL) + (f.signs != NONZERO) for f in facts)
    pairs = len(lower) * len(upper)
    return all_solved and pairs <= (0 if x in context.integers else 2)


def use_equations(view: View) -> Iterator[Move]:
    """Put in the value of an atom that an equation fixes: a sum or the like first, else a variable."""
    equations = [term for term, signs in view.context.facts if signs == NULL]
    for a in sorted(view.atoms if equations else (), key=lambda a: (a.is_variable, -len(a.key), a.key)):
        for term in equations if a.head in (*BINDERS, "name", "sin", "cos", "asinh") else ():
            slope = term.coefficient(a)
            rest = term - slope * a.term
            elsewhere = {*slope.all_atoms(), *rest.all_atoms(), *slope.variables, *rest.variables}
            if slope and a not in elsewhere and view.knows(slope, NONZERO):
                yield Move("replace", (a.term, view.n.divide(-rest, slope), slope))
    for x in view.variables:
        lower, upper = ends(view.context, x)
        for value in (end.value for end in lower if end in upper and not end.strict):
            if Fact.of(x.term - value, NULL) != (view.term, view.signs):
                yield Move("replace", (x.term, value, ONE))


def name_quantities(view: View) -> Iterator[Move]:
    """Where no sum or universal hypothesis ties them, c_1, g_t and the like are variables like any other."""
    if not view.sample.is_partial and not is_opaque(view.term):
        yield from name_each(view, ("name",))


def split_kinks(view: View) -> Iterator[Move]:
    """Cases for each maximum, choice or sign; a whole variable for each ceiling."""
    for term in (view.term, *(f.term for f in view.context.facts)):
        for a in _closed_atoms(term):
            test = _test(view, a)
            if test and view.context.sign(test[0]) & test[1] and view.context.sign(test[0]) & ~test[1]:
                yield Move("cases", test)
            if a.head == "ceiling":
                bounds = (
                    cite(f, {"x": a.args[0]}) for f in (classical.CEILING_ABOVE, classical.CEILING_BELOW)
                )
                yield from chain([*bounds, generalize(a, view.fresh("kjq"))])


def _closed_atoms(term: Term) -> list[Atom]:
    """The atoms at every depth, with those in the body of a sum that do not depend on its index."""
    atoms = term.all_atoms()
    bigs = (a for a in atoms if a.head in BINDERS)
    return [b for a in bigs for b in _closed_atoms(a.args[0]) if a.index not in b.variables] + atoms


def _test(view: View, a: Atom) -> tuple[Term, Signs] | None:
    """A term, and signs on which the atom has a simpler form than it has on the others."""
    if a.is_alternating and view.context.whole(a.args[1]):
        return a.term, POSITIVE
    if a.head == "max":
        return a.args[0] - a.args[1], NONNEGATIVE
    if a.head == "choice":
        return a.args[0], int(a.label)
    if a.head == "binomial":
        top, k = a.args
        return (k + 1, POSITIVE) if not view.knows(k + 1, POSITIVE) else (top - k + 1, POSITIVE)
    if a.head in ("sign", "power"):
        known = view.context.sign(a.args[0])
        if a.head == "power" and known == NULL:
            return a.args[1], POSITIVE
        return a.args[0], POSITIVE if known & POSITIVE else NEGATIVE
    return None


def restate_hypothesis(view: View) -> Iterator[Move]:
    """The claim may be just a hypothesis times a positive monomial."""
    for term, signs in (f for f in view.context.facts if len(f.term) == len(view.term) > 1):
        first = view.term.ordered()[0]
        for m, c in term.ordered() if within(signs, view.signs) else ():
            ratio = first[0].term * m.term**-1 * (first[1] / c)
            if len(ratio) == 1 and ratio * term == view.term and view.context.sign(ratio) == POSITIVE:
                yield Move("divide", (ratio,))


def split_factors(view: View) -> Iterator[Move]:
    """Treat each factor by itself. So clear a denominator, if it is shared or the claim is algebraic."""
    _, found = factor(view.term)
    above = [(f, e) for f, e in found.items() if e > 0 and f.variables]
    is_product = len(above) != 1 or len(above[0][0]) == 1 or above[0][1] != 1
    shared = any(a.variables and all(m.powers.get(a, 0) < 0 for m, _ in view.term) for a in view.term.atoms())
    is_algebraic = not any(a.is_transcendental for a in view.atoms) and not is_opaque(view.term)
    if is_product or shared or is_algebraic:
        yield from (move for move in by_factors(view) if move.rule != "cases" or not view.constraints)


def by_factors(view: View) -> Iterator[Move]:
    """Give each factor the sign that it seems to have, or split on one of several that change sign."""
    coefficient, found = factor(view.term)
    if view.signs not in INEQUALITIES or found == {view.term * coefficient: 1}:
        return
    strict = view.signs == POSITIVE
    odd = [f for f, e in found.items() if e.p % 2 and e.q == 1]
    sides = {f: view.side(f) for f in odd}
    unclear = [f for f in odd if may_change(view.context.sign(f)) and not view.sample.seen(f)]
    if unclear:  # nothing was seen of it: it must take the sign that makes the product right
        others = [side for f, side in sides.items() if f != unclear[0]]
        sides[unclear[0]] = (1 if coefficient > 0 else -1) * (-1) ** others.count(-1)
    if changing := sorted((f for f in odd if not sides[f]), key=lambda f: (len(repr(f)), repr(f))):
        if len(changing) > 1:
            yield Move("cases", (changing[0], NONNEGATIVE))
        return

    def wanted(f: Term) -> Signs:
        known, needs_nonzero = view.context.sign(f), strict and found[f] > 0
        if f not in sides:
            return NONZERO if needs_nonzero else ANY
        signs = POSITIVE if needs_nonzero or known in (POSITIVE, NEGATIVE) else NONNEGATIVE
        return signs if sides[f] > 0 else opposite(signs)

    yield Move("factors", tuple(map(wanted, found)))


def take_logarithms(view: View) -> Iterator[Move]:
    """Two products of exponentials or factorials are compared by their logarithms."""
    heads = {a.head for a in view.term.atoms() if a.is_transcendental or is_opaque(a.term)}
    if len(view.term) == 2 and heads and heads <= {"exp", "factorial", "power"}:
        first, second = sorted(view.term.summands(), key=lambda t: -view.side(t))
        if view.context.sign(first) == POSITIVE and view.context.sign(second) == NEGATIVE:
            yield Move("both_sides", (first, "log"))


def to_inequalities(view: View) -> Iterator[Move]:
    """An equation is two inequalities; a term that must not vanish has a sign, or has one in each case."""
    if view.signs == NULL:
        yield Move("sandwich")
    elif view.signs == NONZERO and (side := view.side(view.term)):
        yield Move("have", (literal(view.term * side) > 0,))
