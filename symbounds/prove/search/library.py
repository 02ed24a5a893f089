"""The lemmas that the search knows.

They are not trusted. Each is proved when first used, and its proof joins the whole. The tables list
them, with some classical facts, by the function that they bound.
"""

from fractions import Fraction

from symbounds.core.domain import Domain, Instance, Statement
from symbounds.core.formula import ONE, PI, Big, Relation, call, equal, exp, log, sqrt
from symbounds.prove.checker import classical
from symbounds.prove.checker.classical import i, k, n, p, x, y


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
    "digamma": [classical.DIGAMMA_ABOVE, classical.DIGAMMA_BELOW, classical.DIGAMMA_STEP],
    "asinh": [_lemma("the inverse of sinh", equal(call("asinh", x), log(x + sqrt(1 + x**2))))],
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
_TILT = (classical.BINOMIAL_PART.at({x: x * y, y: ONE}),)

# Each lemma of the library, with the stepping stones of its own proof, which uses no other lemma.
LIBRARY: dict[Statement, tuple[Instance, ...]] = {
    **{lemma: () for table in (TANGENTS, FINER) for lemmas in table.values() for lemma in lemmas},
    BINOMIAL_TERM: (classical.BINOMIAL_PART.at({p: k, y: ONE}),),
    CHERNOFF: _TILT,
    CHERNOFF_ABOVE: _TILT,
}
