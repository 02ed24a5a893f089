"""Tactics that bound one atom by a lemma: tangents, Padé approximants, Stirling's formula and the like."""

from collections.abc import Iterator
from itertools import permutations

from symbounds.algebra.normal import Normalizer
from symbounds.algebra.signs import NONNEGATIVE, NULL, POSITIVE, SIGNS_OF
from symbounds.algebra.solve import collect
from symbounds.algebra.term import HALF, ONE, Q0, ZERO, Monomial, Term, variable
from symbounds.core.domain import Statement
from symbounds.core.errors import BadInput
from symbounds.prove.checker import classical
from symbounds.prove.checker.context import Fact
from symbounds.prove.search.hypotheses import multiples, take_off
from symbounds.prove.search.library import BINOMIAL_TERM, FINER, TANGENTS
from symbounds.prove.search.moves import Move, cite
from symbounds.prove.search.view import View


def tangents(view: View) -> Iterator[Move]:
    return _bound_atoms(view, TANGENTS)


def finer_bounds(view: View) -> Iterator[Move]:
    return _bound_atoms(view, FINER)


def _bound_atoms(view: View, table: dict[str, list[Statement]]) -> Iterator[Move]:
    for head, argument in _places(view):
        for lemma in table.get(head, ()):
            yield from apply_lemma(view, lemma, {"x": argument})


def tangent_gaps(view: View) -> Iterator[Term]:
    """Nonnegative multiples of tangent bounds that would take a logarithm or exponential off the term."""
    for head, argument in _places(view):
        for lemma in TANGENTS[head] if head in ("log", "exp") else ():
            gap = Normalizer(view.context, {variable("x"): argument}).term(lemma.claim.excess)
            parts = multiples(view, Fact(gap, NONNEGATIVE))
            yield from (part for part in parts if _hard_atoms(view.term - part) < _hard_atoms(view.term))


def binomial_term(view: View) -> Iterator[Move]:
    """One term of the binomial theorem is at most the whole."""
    factorials = [a.args[0] for a in view.atoms if a.head == "factorial"]
    for low, rest in permutations(factorials, 2):
        if (top := low + rest) in factorials and len(low) <= len(rest):
            for ratio in (ONE, low * rest**-1, low * top**-1):
                yield from apply_lemma(view, BINOMIAL_TERM, {"n": top, "k": low, "x": ratio})


def log_convexity(view: View) -> Iterator[Move]:
    """Bound the ratio of two factorials, one of which may be 0! or 1!, by a chord of log Gamma."""
    arguments = [a.args[0] for a in view.atoms if a.head == "factorial"]
    for a, b in permutations([*arguments, ZERO, ONE] if len(arguments) == 1 else arguments[:3], 2):
        for x, shift in ((a + 1, 0), (a, 0), (a + 1, 1)) if (a - b).variables or a.variables else ():
            for fact in (classical.LOG_CONVEX_INSIDE, classical.LOG_CONVEX_OUTSIDE):
                yield from apply_lemma(view, fact, {"x": x, "y": b + 1 + shift - x})


def addition_formulas(view: View) -> Iterator[Move]:
    """Expand the sine or cosine of a sum, or of a multiple of another angle in the claim."""
    waves = [a for a in view.atoms if a.head in ("sin", "cos")]
    for a in waves:
        angle, fact = a.args[0], classical.SINE_OF_SUM if a.head == "sin" else classical.COSINE_OF_SUM
        others = (b.args[0] for b in waves)
        smaller = [part for part in others if len(part) < len(angle) or (angle * part**-1).offset > 1]
        for part in smaller[:1]:
            yield from apply_lemma(view, fact, {"x": part, "y": angle - part})


def apply_lemma(view: View, lemma: Statement, values: dict[str, Term]) -> Iterator[Move]:
    """Bring in a lemma whose hypotheses seem to hold, and take a multiple of it off the claim."""
    if lemma not in classical.CLASSICAL and not view.uses_library:
        return
    at = Normalizer(view.context, {variable(name): value for name, value in values.items()})
    try:
        if not all(view.seems(at.term(h.excess), SIGNS_OF[h.op]) for h in lemma.domain.relations):
            return
        fact = Fact.of(at.term(lemma.claim.excess), SIGNS_OF[lemma.claim.op])
    except BadInput:
        return
    if fact in view.context.facts or not fact.term:
        return
    use = cite(lemma, values)
    if len(fact.term) == 1 or fact.signs == NULL:
        yield use
        return
    parts = [part for part in multiples(view, fact) if view.seems(view.term - part, NONNEGATIVE)]
    for part in sorted(parts, key=lambda part: len(repr(view.term - part)))[:1]:
        if _hard_atoms(view.term - part) < _hard_atoms(view.term):
            yield take_off(part, fact.signs, view.signs)._replace(aside=lambda _: use)


def _hard_atoms(term: Term) -> tuple[int, ...]:
    """How many sums, special functions and functions of any kind the transcendental atoms hold."""
    keys = [a.key for a in term.atoms() if a.is_transcendental]
    marks = "~sum", "~factorial", "~digamma", "~erfc", "~"
    return tuple(sum(key.count(mark) for key in keys) for mark in marks)


def _places(view: View) -> list[tuple[str, Term]]:
    """Where a lemma might apply, as a function and its argument: at merged logarithms, and at each atom."""
    found = [
        (a.head, a.args[0])
        for a in reversed(view.atoms)
        if len(a.args) == 1 and a.head not in ("name", "exp")
    ]
    logs: dict[Monomial, Term] = {}
    for m, c in view.term.ordered():
        if m.exponent.variables:
            found.append(("exp", m.exponent))
        for a in (a for a, e in m.powers.items() if a.head == "log" and e == 1):
            logs[m.without(a)] = logs.get(m.without(a), ZERO) + a.term * c
    merged: list[Term] = []
    for multiplier, combination in logs.items():
        merged += [*_absorbed(view, multiplier, combination), *_ratios(view, combination)]
        scales = [abs(c) for m, c in combination if m.variables]
        if len(combination) > 1 and scales and all(c.height_bits() < 6 for _, c in combination):
            merged.insert(0, view.n.exp(combination * (1 / min(scales))))
    return list(dict.fromkeys([("log", argument) for argument in merged] + found))[:12]


def _absorbed(view: View, multiplier: Monomial, logs: Term) -> Iterator[Term]:
    """For A x^r - B log x, the points y at which the tangent to log y leaves half of A x^r, or none of it."""
    for m, c in logs.ordered():
        x = m.term.atoms()[0].args[0].atom
        if not (x and x.is_variable and c < 0):
            continue
        for power, slope in collect(view.term, x).items():
            r = power.powers.get(x, Q0)
            if len(power.powers) == 1 and r > 0 and view.context.sign(slope) == POSITIVE:
                y = view.n.divide(slope * power.term * r, multiplier.term * -c)
                yield from (y * HALF, y)


def _ratios(view: View, logs: Term) -> Iterator[Term]:
    """a/b for two logarithms of opposite signs, and (a + b)/a for the logarithm of a sum."""
    moving = [(m.term, c) for m, c in logs.ordered() if m.variables]
    for logarithm, c in moving:
        argument = logarithm.atoms()[0].args[0]
        if len(argument) > 1 or c > 0:
            opposed = [other for other, k in moving if k * c < 0]
            yield from (view.n.exp(logarithm - other) for other in opposed[:2])
        if len(argument) > 1:
            positive = [s for s in argument.summands() if view.context.sign(s) == POSITIVE]
            yield from (argument * summand**-1 for summand in positive[:3])
