"""Tactics for whole variables: induction, and treating a first value apart."""

from collections.abc import Iterator
from functools import partial

from symbounds.algebra.signs import NONNEGATIVE, POSITIVE
from symbounds.algebra.sums import Span
from symbounds.algebra.term import BINDERS, Atom, Term, number
from symbounds.numeric.precision import as_fraction
from symbounds.prove.checker.bounds import ends
from symbounds.prove.checker.goal import Goal
from symbounds.prove.search.floating import is_opaque
from symbounds.prove.search.hypotheses import multiples
from symbounds.prove.search.moves import Move
from symbounds.prove.search.sequences import name_all
from symbounds.prove.search.view import View

_FEW = 12
_RECURRENT = (*BINDERS, "factorial", "binomial", "name")


def induct_on_recurrences(view: View) -> Iterator[Move]:
    """Induction on a variable that a sum, a factorial, or a sequence with a recurrence depends on."""
    for x in view.variables:
        holders = [a for a in _recurring(view) if x in a.variables]
        if holders and not any(a.head in BINDERS and x in a.args[0].variables for a in holders):
            yield from _induction(view, x)


def _recurring(view: View) -> list[Atom]:
    """The atoms that obey a recurrence. A sequence does if one hypothesis holds it at two indices."""
    related = set()
    for universal in view.context.universals:
        texts = [name.text for name in universal.relation.names() if name.args]
        related |= {text for text in texts if texts.count(text) > 1}
    atoms = (a for a in view.atoms if a.args and a.head in _RECURRENT)
    return [a for a in atoms if a.head != "name" or a.label in related]


def induct(view: View) -> Iterator[Move]:
    """Induction on a variable in an exponent."""
    for x in view.variables:
        if any(a.head in ("exp", "power") and x in a.variables for a in view.atoms):
            yield from _induction(view, x)


def _induction(view: View, x: Atom) -> Iterator[Move]:
    """Each step is met by taking off a multiple of the induction hypothesis, or by naming what recurs."""
    if x not in view.context.integers:
        return
    has_sums, has_universals = any(a.head in BINDERS for a in view.atoms), bool(view.context.universals)
    ways = [_take_off_hypothesis] if has_sums or not has_universals else []
    ways += [_name_what_recurs] if has_sums or has_universals else []
    for side in (-1, 1):
        starts = sorted(_whole_ends(view, x, side), key=lambda t: -len(t.variables))
        if not starts and side < 0 and (least := as_fraction(view.context.range(x.term).low)) is not None:
            starts = [number(int(least))]
        for start in starts:
            yield from (Move("induction", (x.term, start, side < 0), partial(way, view)) for way in ways)


def _whole_ends(view: View, x: Atom, side: int) -> list[Term]:
    return [end.value for end in ends(view.context, x).toward(side) if view.context.whole(end.value)]


def _take_off_hypothesis(view: View, step: Goal) -> Move | None:
    """The induction hypothesis is the fact most like the claim."""
    claimed = view.term.coefficients.keys()
    fact = max(
        step.context.facts, key=lambda f: (len(f.term.coefficients.keys() & claimed), len(repr(f.term)))
    )
    parts = multiples(view.of(step), fact)
    part = min(parts, key=lambda part: (_recurrent(step.term - part), len(step.term - part)), default=None)
    return None if part is None else Move("split", (part, fact.signs))


def _recurrent(term: Term) -> int:
    return sum(a.head in _RECURRENT and bool(a.args) for a in term.all_atoms())


def _name_what_recurs(view: View, step: Goal) -> Move | None:
    return next(name_all(view.of(step)), None)


def peel(view: View) -> Iterator[Move]:
    """Treat the first or last value of a whole variable apart from the rest."""
    if view.sample.is_partial and not _recurring(view):
        return
    for x in (x for x in view.variables if x in view.context.integers):
        gaps = [(end - x.term) * side for side in (-1, 1) for end in _whole_ends(view, x, side)]
        yield from (Move("cases", (gap, POSITIVE)) for gap in gaps)
        if not any(ends(view.context, x)):
            yield Move("cases", (x.term, POSITIVE))


def few_terms(view: View) -> Iterator[Move]:
    """A sum that can only be short is written out, for each length in turn."""
    for a in (a for a in view.term.atoms() if a.head in ("sum", "product") and Span.of(a).is_finite):
        gap = a.args[2] - a.args[1]
        least, most = view.context.range(gap).interval.ends()
        if least < most <= _FEW and most - least <= _FEW and not is_opaque(a.term):
            yield Move("cases", (gap - int(most), NONNEGATIVE))
