"""Tactics for whole variables."""

from collections.abc import Iterator
from functools import partial

from symbounds.algebra.signs import NEGATIVE, NULL, POSITIVE
from symbounds.algebra.term import BINDERS, Atom, Term, number
from symbounds.numeric.precision import as_fraction
from symbounds.prove.checker.bounds import ends
from symbounds.prove.checker.goal import Goal
from symbounds.prove.search.algebra import multiples
from symbounds.prove.search.moves import Move, View
from symbounds.prove.search.sequences import name_all

_RECURRENT = (*BINDERS, "factorial", "binomial", "name")


def induct_on_recurrences(view: View) -> Iterator[Move]:
    """Induction on a variable that a sum, a factorial, or a sequence with a recurrence depends on."""
    for x in view.variables:
        holders = [a for a in _recurring(view) if x in a.variables]
        if holders and not any(a.head in BINDERS and x in a.args[0].variables for a in holders):
            yield from _induction(view, x)


def _recurring(view: View) -> list[Atom]:
    texts = (
        [name.text for name in universal.relation.names() if name.args]
        for universal in view.context.universals
    )
    related = {text for found in texts for text in found if found.count(text) > 1}
    return [
        a for a in view.atoms if a.args and a.head in _RECURRENT and (a.head != "name" or a.label in related)
    ]


def induct(view: View) -> Iterator[Move]:
    for x in view.variables:
        if any(a.head in ("exp", "power") and x in a.variables for a in view.atoms):
            yield from _induction(view, x)


def _induction(view: View, x: Atom) -> Iterator[Move]:
    """Each step is met by taking off a multiple of the induction hypothesis, or by naming what recurs."""
    for upward, bounds in (
        zip((True, False), ends(view.context, x), strict=True) if x in view.context.integers else ()
    ):
        starts = sorted(
            (end.value for end in bounds if view.context.whole(end.value)), key=lambda t: -len(t.variables)
        )
        least = as_fraction(view.context.range(x.term).low)
        if not starts and upward and least is not None:
            starts = [number(int(least))]
        for start in starts:
            has_sums = any(a.head in BINDERS for a in view.atoms)
            ways = [_take_off_hypothesis] * (has_sums or not view.context.universals)
            for way in ways + [_name_what_recurs] * (has_sums or bool(view.context.universals)):
                yield Move("induction", (x.term, start, upward), partial(way, view))


def _take_off_hypothesis(view: View, step: Goal) -> Move | None:
    fact = max(
        step.context.facts,
        key=lambda f: (
            len(f.term.coefficients.keys() & view.term.coefficients.keys()) + len(repr(f.term)) / 1e4
        ),
    )
    parts = multiples(View(step, view.blind), fact)
    part = min(parts, key=lambda part: (_recurrent(step.term - part), len(step.term - part)), default=None)
    return None if part is None else Move("split", (part, fact.signs))


def _recurrent(term: Term) -> int:
    return sum(a.head in _RECURRENT and bool(a.args) for a in term.all_atoms())


def _name_what_recurs(view: View, step: Goal) -> Move | None:
    return next(name_all(View(step, view.blind)), None)


def peel(view: View) -> Iterator[Move]:
    """Treat the first value of a whole variable apart from the rest."""
    if view.sample.is_partial and not _recurring(view):
        return
    for x in view.variables:
        for side, bounds in (
            zip((1, -1), ends(view.context, x), strict=True) if x in view.context.integers else ()
        ):
            for end in bounds:
                if view.context.whole(end.value):
                    yield Move("cases", ((x.term - end.value) * side, POSITIVE))
        if x in view.context.integers and not any(ends(view.context, x)):
            yield Move("cases", (x.term, POSITIVE))


def closed_ends(view: View) -> Iterator[Move]:
    """Split a variable at 0, since nothing may be divided by it there."""
    for x in view.variables:
        if (signs := view.context.sign(x.term)) & NULL and signs != NULL:
            yield Move("cases", (x.term, POSITIVE if signs & POSITIVE else NEGATIVE))
