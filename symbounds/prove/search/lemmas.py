"""Bounds on one atom at a time: tangents, Padé approximants, Stirling's formula and the like.

The lemmas here are not trusted. Each is proved when first used, and its proof joins the whole.
"""

from collections.abc import Iterator
from fractions import Fraction
from itertools import permutations

from flint import fmpq

from symbounds.algebra.literal import literal
from symbounds.algebra.normal import Normalizer
from symbounds.algebra.signs import NONNEGATIVE, NULL, POSITIVE, SIGNS_OF
from symbounds.algebra.solve import collect
from symbounds.algebra.term import ONE, ZERO, Monomial, Term, monomial, total, variable
from symbounds.core.domain import Domain, Instance, Statement
from symbounds.core.errors import BadInput
from symbounds.core.formula import PI, Big, Name, Relation, call, exp, log, sqrt
from symbounds.prove.checker import classical
from symbounds.prove.checker.classical import i, k, n, p, x, y
from symbounds.prove.checker.context import Fact
from symbounds.prove.search.algebra import multiples
from symbounds.prove.search.moves import Move, View


def _lemma(name: str, claim: Relation, *hypotheses: Relation) -> Statement:
    return Statement(claim, Domain(hypotheses), name)


_erfc, _gauss = call("erfc", x), exp(-(x**2)) / sqrt(PI)

TANGENTS = {
    "log": [
        _lemma("the tangent to the logarithm", log(x) <= x - 1, x > 0),
        _lemma("the tangent to the logarithm", log(x) >= 1 - 1 / x, x > 0),
    ],
    "exp": [_lemma("the tangent to the exponential", exp(x) >= 1 + x)],
    "factorial": [classical.STIRLING_POSITIVE, classical.STIRLING_ABOVE, classical.STIRLING_BELOW],
    "digamma": [classical.DIGAMMA_ABOVE, classical.DIGAMMA_BELOW],
    "W0": [classical.LAMBERT_UPPER],
    "W-1": [classical.LAMBERT_LOWER],
    "erfcinv": [classical.ERFC_INVERSE],
    "sin": [classical.SINE_POSITIVE, classical.SINE_NONNEGATIVE, classical.PYTHAGORAS],
    "cos": [classical.COSINE_POSITIVE, classical.COSINE_NONNEGATIVE, classical.PYTHAGORAS],
}
FINER = {
    "log": [
        _lemma("a Padé bound", log(x) >= 2 * (x - 1) / (x + 1), x >= 1),
        _lemma("a Padé bound", log(x) <= 2 * (x - 1) / (x + 1), x > 0, x <= 1),
        _lemma("a Padé bound", log(x) <= (x - 1 / x) / 2, x >= 1),
        _lemma("a Padé bound", log(x) >= (x - 1 / x) / 2, x > 0, x <= 1),
        _lemma("the tangent to the logarithm", log(x) <= x * Fraction(3, 8), x > 0),
        _lemma("a bound on the logarithm", log(x) <= sqrt(x) * Fraction(3, 4), x > 0),
    ],
    "exp": [
        _lemma("Taylor's theorem", exp(x) >= 1 + x + x**2 / 2, x >= 0),
        _lemma("Taylor's theorem", exp(x) <= 1 + x + x**2 / 2, x <= 0),
        _lemma("Taylor's theorem", exp(x) <= 1 + x + x**2 * Fraction(3, 4), x <= 1),
        _lemma("the tangent to the exponential", exp(x) <= 1 / (1 - x), x < 1),
    ],
    "erfc": [
        _lemma("the Gaussian tail bound", _erfc <= exp(-(x**2)), x >= 0),
        _lemma("Mills' ratio", _erfc <= _gauss / x, x > 0),
        _lemma("Mills' ratio", _erfc >= _gauss * 2 * x / (1 + 2 * x**2), x >= 0),
    ],
    "sin": [_lemma("Taylor's theorem", call("sin", x) <= x, x >= 0)],
    "cos": [_lemma("Taylor's theorem", call("cos", x) >= 1 - x**2 / 2)],
}

CHERNOFF = Statement(
    Big("sum", call("binomial", n, i) * x**i, i, k, p) <= (1 + x * y) ** n / y**p,
    Domain((x > 0, y > 0, y <= 1, n >= 0, k >= 0), frozenset({n, k, p})),
    "Chernoff's bound on a binomial sum",
)
CHERNOFF_ABOVE = Statement(
    Big("sum", call("binomial", n, i) * x**i, i, k, p) <= (1 + x * y) ** n / y**k,
    Domain((x > 0, y >= 1, n >= 0, k >= 0), frozenset({n, k, p})),
    "Chernoff's bound on a binomial sum",
)
BINOMIAL_TERM = Statement(
    log(call("binomial", n, k)) <= n * log(1 + x) - k * log(x),
    Domain((x > 0, k >= 0, n >= k), frozenset({n, k})),
    "the binomial theorem",
)
_TILT = (classical.BINOMIAL_PART.at({x: x * y, y: literal(ONE)}),)

# Each lemma of the library, with the stepping stones of its own proof, which uses no other lemma.
LIBRARY: dict[Statement, tuple[Instance, ...]] = {
    **{lemma: () for table in (TANGENTS, FINER) for lemmas in table.values() for lemma in lemmas},
    BINOMIAL_TERM: (classical.BINOMIAL_PART.at({p: k, y: literal(ONE)}),),
    CHERNOFF: _TILT,
    CHERNOFF_ABOVE: _TILT,
}


def tangents(view: View) -> Iterator[Move]:
    return _bound_atoms(view, TANGENTS)


def finer_bounds(view: View) -> Iterator[Move]:
    return _bound_atoms(view, FINER)


def _bound_atoms(view: View, table: dict[str, list[Statement]]) -> Iterator[Move]:
    for head, argument in _places(view):
        for lemma in table.get(head, ()):
            if lemma in classical.CLASSICAL or view.uses_library:
                yield from apply_lemma(view, lemma, {x.text: argument})


def tangent_gaps(view: View) -> Iterator[Term]:
    """Nonnegative multiples of tangent bounds that would take a logarithm or exponential off the term."""
    for head, argument in _places(view):
        for lemma in TANGENTS[head] if head in ("log", "exp") else ():
            gap = Normalizer(view.context, {variable(x.text): argument}).term(lemma.claim.excess)
            parts = multiples(view, Fact(gap, NONNEGATIVE))
            yield from (part for part in parts if _hard_atoms(view.term - part) < _hard_atoms(view.term))


def binomial_term(view: View) -> Iterator[Move]:
    """One term of the binomial theorem is at most the whole."""
    factorials = [a.args[0] for a in view.atoms if a.head == "factorial"]
    for low, rest in permutations(factorials, 2) if view.uses_library else ():
        if (top := low + rest) in factorials and len(low) <= len(rest):
            for ratio in (ONE, low * rest**-1, low * top**-1):
                yield from apply_lemma(view, BINOMIAL_TERM, {"n": top, "k": low, "x": ratio})


def addition_formulas(view: View) -> Iterator[Move]:
    """Expand the sine or cosine of a sum, or of a multiple of another angle in the claim."""
    waves = [a for a in view.atoms if a.head in ("sin", "cos")]
    for a in waves:
        angle, fact = a.args[0], classical.SINE_OF_SUM if a.head == "sin" else classical.COSINE_OF_SUM
        smaller = [
            b.args[0] for b in waves if len(b.args[0]) < len(angle) or (angle * b.args[0] ** -1).offset > 1
        ]
        for part in smaller[:1]:
            yield from apply_lemma(view, fact, {"x": part, "y": angle - part})


def apply_lemma(view: View, lemma: Statement, values: dict[str, Term]) -> Iterator[Move]:
    """Bring in a lemma whose hypotheses seem to hold, and take a multiple of it off the claim."""
    at = Normalizer(view.context, {variable(name): value for name, value in values.items()})
    try:
        if not all(view.seems(at.term(h.excess), SIGNS_OF[h.op]) for h in lemma.domain.relations):
            return
        fact = Fact.of(at.term(lemma.claim.excess), SIGNS_OF[lemma.claim.op])
    except BadInput:
        return
    if fact in view.context.facts or not fact.term:
        return
    use = Move("instance", (lemma.at({Name(name): literal(value) for name, value in values.items()}),))
    if len(fact.term) == 1 or fact.signs == NULL:
        yield use
        return
    parts = [part for part in multiples(view, fact) if view.seems(view.term - part, NONNEGATIVE)]
    for part in sorted(parts, key=lambda part: len(repr(view.term - part)))[:1]:
        if _hard_atoms(view.term - part) < _hard_atoms(view.term):
            signs = view.signs if view.signs == fact.signs else NONNEGATIVE
            yield Move("split", (part, signs), aside=lambda _: use)


def _hard_atoms(term: Term) -> tuple[int, ...]:
    """How many monomials hold a sum, a factorial, and any transcendental atom, counting its depth."""
    keys = [a.key for m, _ in term for a in m.powers if a.variables and a.head not in ("name", "base")]
    return tuple(sum(key.count(mark) for key in set(keys)) for mark in ("~sum", "~factorial", "~erfc", "~"))


def _absorbed(view: View, multiplier: Monomial, logs: Term) -> list[Term]:
    """For A x^r - B log x, the points y at which the tangent to log y leaves half of A x^r, or none of it."""
    found = []
    for m, c in logs.ordered():
        x = m.term.atoms()[0].args[0].atom
        if x and x.is_variable and c < 0:
            for power, slope in collect(view.term, x).items():
                if list(power.powers) == [x] and power.powers[x] > 0 and view.context.sign(slope) == POSITIVE:
                    y = view.n.divide(slope * power.term * power.powers[x], multiplier.term * -c)
                    found += [y * fmpq(1, 2), y]
    return found


def _places(view: View) -> list[tuple[str, Term]]:
    """Where a lemma might apply: each atom, each merged logarithm or exponential, and log(a + b) - log(a)."""
    found = [
        (a.head, a.args[0])
        for a in reversed(view.atoms)
        if len(a.args) == 1 and a.head not in ("name", "exp")
    ]
    logs: dict[Monomial, Term] = {}
    for m, c in view.term.ordered():
        if (exponent := total(a.args[0] * e for a, e in m.powers.items() if a.head == "exp")).variables:
            found.append(("exp", exponent))
        for a in (a for a, e in m.powers.items() if a.head == "log" and e == 1):
            multiplier = monomial((b, e) for b, e in m.powers.items() if b is not a)
            logs[multiplier] = logs.get(multiplier, ZERO) + a.term * c
    merged = []
    for multiplier, combination in logs.items():
        merged += _absorbed(view, multiplier, combination)
        moving = [(m, c) for m, c in combination.ordered() if m.variables]
        for m, c in moving:
            (a,) = m.powers
            opposite = [b.term for b, k in moving if k * c < 0] if len(a.args[0]) > 1 or c > 0 else []
            merged += [view.n.exp(a.term - b) for b in opposite[:2]]
            if len(a.args[0]) > 1:
                summands = [
                    b.term * k for b, k in a.args[0].ordered() if view.context.sign(b.term * k) == POSITIVE
                ]
                merged += [a.args[0] * summand**-1 for summand in summands[:3]]
        if len(combination) > 1 and moving and all(c.height_bits() < 6 for _, c in combination):
            merged.insert(0, view.n.exp(combination * (1 / min(abs(c) for _, c in moving))))
    return list(dict.fromkeys([("log", argument) for argument in merged] + found))[:12]
