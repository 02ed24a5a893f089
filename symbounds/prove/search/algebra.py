"""Tactics of algebra: squaring, completing a square, logarithms, and dropping terms."""

from collections.abc import Iterator
from itertools import combinations, islice
from math import lcm

from symbounds.algebra.signs import NONNEGATIVE, POSITIVE
from symbounds.algebra.term import Q0, Q1, UNIT, ZERO, Atom, Monomial, Term, monomial
from symbounds.prove.search.moves import Move
from symbounds.prove.search.view import View


def remove_roots(view: View) -> Iterator[Move]:
    """Put a radical on one side and raise both sides to its order."""
    term = view.term
    radicals = [a for a in term.atoms() if _with_root(term, a)]
    moving = [a for a in radicals if a.variables]
    of_sums = [a for a in moving if a.head == "base"]
    if not of_sums and not (radicals and len(term) <= 4):
        return
    lefts = {view.positive_part(): radicals} if len(moving) > 1 else {}
    for a in sorted(of_sums or moving or radicals, key=lambda a: -len(a.key))[:3]:
        having = _with_root(term, a)
        if side := view.side(having):
            lefts[having if side > 0 else term - having] = [a]
        if side > 0 and not view.side(term - having):
            yield Move("cases", (term - having, NONNEGATIVE))
    for left, atoms in lefts.items():
        order = lcm(*(int(m.powers[a].q) for m, _ in term for a in atoms if a in m.powers))
        longest = max(len(left), len(left - term))
        if left and left != term and order <= 12 and longest**order <= 1000:
            yield Move("both_sides", (left, "power", order))


def _with_root(term: Term, a: Atom) -> Term:
    return term.where(lambda m: m.powers.get(a, Q1).q > 1)


def complete_square(view: View) -> Iterator[Move]:
    """Absorb a cross term c a b, which may be negative, in the squares p a^2 and q b^2."""
    squares = {root: c for m, c in view.term.ordered() if c > 0 and (root := _square_root(view, m))}
    for (a, p), (b, q) in islice(combinations(squares.items(), 2), 300):
        (m, k), *others = a * b
        c = view.term.coefficients.get(m, Q0) / k
        if others or not c or c * c > 4 * p * q or view.knows(a * b * c, NONNEGATIVE):
            continue
        for share in [abs(c) / 2] if abs(c) <= 2 * min(p, q) else dict.fromkeys([p, c * c / (4 * q)]):
            square = (a + b * (c / (2 * share))) ** 2 * share
            if view.seems(view.term - square, NONNEGATIVE):
                yield Move("split", (square, NONNEGATIVE))
                return


def _square_root(view: View, m: Monomial) -> Term | None:
    halves = {a: e / 2 for a, e in m.powers.items()}
    if all(e.q == 1 or view.knows(a.term, NONNEGATIVE) for a, e in halves.items()):
        return monomial(halves.items()).term
    return None


def exponentiate(view: View) -> Iterator[Move]:
    """A rational combination of logarithms is the logarithm of a quotient."""
    logs = view.term.where(lambda m: m.term.atom and m.term.atom.head == "log")
    if logs.variables and not (view.term - logs).variables and all(c.height_bits() < 5 for _, c in logs):
        yield Move("both_sides", (Term({m: c for m, c in view.term if c > 0}), "exp"))


def logarithms(view: View) -> Iterator[Move]:
    """Put the exponentials or factorials of one kind on one side, and take logarithms."""
    groups: dict[Monomial, Term] = {}
    for m, c in view.term.ordered():
        key = m.where(lambda a: a.head in ("exp", "factorial") and a.variables)
        groups[key] = groups.get(key, ZERO) + m.term * c
    if len(groups) < 2:
        return
    parts = (part for key, part in groups.items() if key is not UNIT)
    lefts = [view.positive_part(), *(part if view.side(part) > 0 else view.term - part for part in parts)]
    for left in list(dict.fromkeys(lefts))[:3]:
        right = left - view.term
        if left and right and view.side(left) > 0:
            if view.side(right) > 0:
                yield Move("both_sides", (left, "log"))
            elif not view.side(right) and len(groups) == 2:
                yield Move("cases", (right, POSITIVE))


def drop_terms(view: View) -> Iterator[Move]:
    """Split off a nonnegative group of terms: those that share an atom, or a single monomial."""
    groups = [Term({m: c for m, c in view.term if x in m.variables}) for x in view.variables]
    groups += [view.term.having(a) for a in view.term.atoms() if a.variables]
    groups += [m.term * c for m, c in view.term.ordered() if any(a.is_transcendental for a in m.powers)]
    usable = (g for g in dict.fromkeys(groups) if g and g != view.term and view.side(g) > 0)
    for part in [g for g in usable if view.seems(view.term - g, NONNEGATIVE)][:3]:
        strict = view.signs == POSITIVE and view.context.sign(part) == POSITIVE
        yield Move("split", (part, POSITIVE if strict else NONNEGATIVE))
