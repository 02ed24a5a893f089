"""Tactics that bring in a new variable: for an atom, which generalizes the claim, or to simplify it."""

from collections.abc import Iterator
from itertools import combinations, islice

from flint import fmpq

from symbounds.algebra.factor import factor
from symbounds.algebra.literal import literal
from symbounds.algebra.normal import substitute
from symbounds.algebra.signs import ANY, NONNEGATIVE
from symbounds.algebra.solve import solve
from symbounds.algebra.term import BINDERS, Atom, Term, variable
from symbounds.core.errors import tentatively
from symbounds.prove.checker.bounds import ends
from symbounds.prove.checker.context import Fact
from symbounds.prove.checker.goal import suppose
from symbounds.prove.search.moves import Move, chain, generalize
from symbounds.prove.search.view import View

_Burden = tuple[int, int, int]


def name_opaque(view: View) -> Iterator[Move]:
    """Make variables of all sums and values of sequences, or of one atom that the hypotheses bound."""
    yield from name_each(view, (*BINDERS, "name"))
    for a in reversed(view.atoms):
        if a.head == "power" or (a in view.assumed_atoms and a.is_transcendental and a.head not in BINDERS):
            yield generalize(a, view.fresh())


def name_each(view: View, heads: tuple[str, ...]) -> Iterator[Move]:
    """A new variable for each atom of these kinds in the claim or a hypothesis, outermost first."""
    everywhere = (a for t in (view.term, *(f.term for f in view.context.facts)) for a in t.all_atoms())
    atoms = sorted({a for a in everywhere if a.args and a.head in heads}, key=lambda a: (-len(a.key), a.key))
    moves = [Move("have", (literal(a.term) >= 0,)) for a in atoms if _has_signed_terms(view, a)]
    moves += map(generalize, atoms, view.fresh_names())
    return chain([*moves, Move("forget")] if view.context.universals else moves)


def _has_signed_terms(view: View, a: Atom) -> bool:
    """Whether the hypotheses for every index make a sum's terms nonnegative, and nothing else says so."""
    if a.head != "sum" or view.knows(a.term, NONNEGATIVE) or view.term == a.term:
        return False
    inside = view.context.with_integer(a.index)
    for universal in view.context.universals:
        inside = suppose(inside, universal.relation, {variable(universal.index.text): a.index.term})
    return inside.holds(Fact(a.args[0], NONNEGATIVE))


def name_any(view: View) -> Iterator[Move]:
    """Keep only the range of a transcendental atom."""
    return (generalize(a, view.fresh()) for a in reversed(view.atoms) if a.is_transcendental)


def change_variable(view: View) -> Iterator[Move]:
    """A new variable for a product, ratio, difference or atom, if that leaves a simpler claim."""
    if view.sample.is_partial or any(a.head in (*BINDERS, "factorial") for a in view.atoms):
        return
    options: list[tuple[_Burden, Move]] = []
    for definition in _definitions(view):
        if definition.atom and len(definition.variables) > 1:
            continue
        for x in (x for x in view.variables if x in definition.variables):
            with tentatively():
                options += _solved_for(view, x, definition)
    simpler = [option for option in options if option[0] < _burden(view.term)]
    yield from (move for _, move in sorted(simpler, key=lambda option: option[0])[:3])


def _burden(term: Term) -> _Burden:
    """The numbers of variables, of radicals, and of variables inside functions. They count in that order."""
    radicals = {
        a for m, _ in term for a, e in m.powers.items() if e.q > 1 and a.head == "base" and a.variables
    }
    return (len(term.variables), len(radicals), sum(len(a.variables) for a in term.all_atoms() if a.args))


def _solved_for(view: View, x: Atom, definition: Term) -> Iterator[tuple[_Burden, Move]]:
    """The move that trades x for u = definition, with the burden of the longest factor that it leaves."""
    u = view.fresh().term
    known = view.context.assume(u, view.context.sign(definition) or ANY)
    view.extra_steps += 2 + len(view.term) / 4
    for value in solve(definition - u, x, known)[:1]:
        changed = substitute(view.term, {x: value}, known)
        longest = max(factor(changed).factors, key=lambda f: len(repr(f)), default=changed)
        yield _burden(longest), Move("let", (u, definition, x.term, value))


def _definitions(view: View) -> list[Term]:
    """Roots, exponentials, logarithms and arguments; ratios of monomials; distances from a bound."""
    found = [part for a in view.atoms for part in _parts_to_name(view, a)]
    for term in [view.term, *(a.args[0] for a in view.atoms if a.head in ("base", "log"))]:
        plain = dict.fromkeys(m.where(lambda a: a.is_variable).term for m, _ in term.ordered())
        ratios = (p * q**-1 for p, q in combinations(islice(plain, 5), 2))
        found += [ratio for ratio in ratios if len(ratio.variables) > 1]
    found += [x.term * y.term**-1 for x, y in combinations(view.variables[:4], 2)]
    for x in view.variables:
        found += [x.term - end.value for side in ends(view.context, x) for end in side if end.value.variables]
    return [d for d in dict.fromkeys(found) if d and _seems_defined(view, d)][:14]


def _parts_to_name(view: View, a: Atom) -> Iterator[Term]:
    orders = [m.powers[a].q for m, _ in view.term.having(a) if m.powers[a].q > 1]
    if a.head == "base" and orders:
        yield a.args[0] ** fmpq(1, orders[0])
    if a.head in ("exp", "log") and len(a.args[0]) == 1:
        yield a.term
    yield from (arg - arg.offset for arg in a.args if len(arg.variables) > 1)


def _seems_defined(view: View, term: Term) -> bool:
    """A root is defined because the claim is, but a quotient might not be."""
    n = view.n
    n.rebuild(term)
    return all(duty.signs == NONNEGATIVE for duty in n.duties)
