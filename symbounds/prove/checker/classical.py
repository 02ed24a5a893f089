"""The classical facts that the checker takes on trust. Every other lemma comes with its proof."""

from symbounds.core.domain import Domain, Statement
from symbounds.core.formula import (
    INFINITY,
    ONE,
    PI,
    ZERO,
    Big,
    Formula,
    Name,
    Relation,
    call,
    equal,
    exp,
    log,
    unequal,
)

x, y, n, k, p, i = map(Name, "xynkpi")


def _fact(name: str, claim: Relation, *hypotheses: Relation, whole: tuple[Name, ...] = ()) -> Statement:
    return Statement(claim, Domain(hypotheses, frozenset(whole)), name)


def _sum(body: Formula, low: Formula, high: Formula) -> Formula:
    return Big("sum", body, i, low, high)


_stirling = log(call("factorial", x)) - (x * log(x) - x + log(2 * PI * x) / 2)
_rise = call("loggamma", x + y) - call("loggamma", x)
_w0, _w1, _sin, _cos = (call(name, x) for name in ("W0", "W-1", "sin", "cos"))

CEILING_ABOVE = _fact("the definition of the ceiling", call("ceiling", x) >= x)
CEILING_BELOW = _fact("the definition of the ceiling", call("ceiling", x) < x + 1)
STIRLING_BELOW = _fact("Stirling's formula", _stirling > 1 / (12 * x) - 1 / (360 * x**3), x > 0)
STIRLING_POSITIVE = _fact("Stirling's formula", _stirling > 0, x > 0)
STIRLING_ABOVE = _fact("Stirling's formula", _stirling < 1 / (12 * x), x > 0)
LOG_CONVEX_INSIDE = _fact("the log-convexity of Gamma", _rise <= y * log(x), x > 0, y >= 0, y <= 1)
LOG_CONVEX_OUTSIDE = _fact(
    "the log-convexity of Gamma", _rise >= y * log(x), x > 0, x + y > 0, y * (y - 1) >= 0
)
DIGAMMA_BELOW = _fact("Binet's formula", call("digamma", x) > log(x) - 1 / (2 * x) - 1 / (12 * x**2), x > 0)
DIGAMMA_ABOVE = _fact("Binet's formula", call("digamma", x) < log(x) - 1 / (2 * x), x > 0)
DIGAMMA_STEP = _fact(
    "the recurrence of Gamma", equal(call("digamma", x + 1), call("digamma", x) + 1 / x), x > 0
)
BINOMIAL_THEOREM = _fact(
    "the binomial theorem",
    equal(_sum(call("binomial", n, i) * x**i * y ** (n - i), ZERO, n), (x + y) ** n),
    *(x > 0, y > 0, n >= 0),
    whole=(n,),
)
BINOMIAL_ALTERNATING = _fact("the binomial theorem", BINOMIAL_THEOREM.claim, x < 0, y > 0, n >= 0, whole=(n,))
BINOMIAL_PART = _fact(
    "the binomial theorem",
    _sum(call("binomial", n, i) * x**i * y ** (n - i), k, p) <= (x + y) ** n,
    *(x > 0, y > 0, n >= 0, k >= 0),
    whole=(n, k, p),
)
BINOMIAL_MOMENT = _fact(
    "the binomial theorem, differentiated",
    equal(
        _sum(call("binomial", i, k) * call("binomial", n, i) * x**i, ZERO, n),
        call("binomial", n, k) * x**k * (1 + x) ** (n - k),
    ),
    *(x > 0, n >= 0, k >= 0),
    whole=(n, k),
)
EXPONENTIAL_PART = _fact(
    "the exponential series", _sum(x**i / call("factorial", i), k, p) < exp(x), x > 0, k >= 0, whole=(k, p)
)
EXPONENTIAL_SERIES = _fact(
    "the exponential series", equal(_sum(x**i / call("factorial", i), ZERO, INFINITY), exp(x)), x > 0
)
EXPONENTIAL_MOMENT = _fact(
    "the exponential series, differentiated",
    equal(
        _sum(call("binomial", i, k) * x**i / call("factorial", i), ZERO, INFINITY),
        x**k * exp(x) / call("factorial", k),
    ),
    *(unequal(x, 0), k >= 0),
    whole=(k,),
)
ZETA_SERIES = _fact("the zeta series", equal(_sum(i**-p, ONE, INFINITY), call("zeta", p)), p > 1)
ZETA_PART = _fact("the zeta series", _sum(i**-p, ONE, n) < call("zeta", p), p > 1, whole=(n,))
GAMMA_INTEGRAL = _fact(
    "Euler's integral for Gamma",
    equal(
        Big("integral", y * i ** (p - 1) * exp(-x * i**k), i, ZERO, INFINITY),
        y * call("gamma", p / k) / (k * x ** (p / k)),
    ),
    *(x > 0, k > 0, p > 0),
)
LAMBERT_UPPER = _fact("the definition of W", equal(_w0 * exp(_w0), x), x >= -exp(-1))
LAMBERT_LOWER = _fact("the definition of W", equal(_w1 * exp(_w1), x), x >= -exp(-1), x < 0)
ERFC_INVERSE = _fact(
    "the definition of the inverse", equal(call("erfc", call("erfcinv", x)), x), x > 0, x < 2
)
PYTHAGORAS = _fact("Pythagoras' theorem", equal(_sin**2 + _cos**2, 1))
SINE_OF_SUM = _fact(
    "the addition formula", equal(call("sin", x + y), _sin * call("cos", y) + _cos * call("sin", y))
)
COSINE_OF_SUM = _fact(
    "the addition formula", equal(call("cos", x + y), _cos * call("cos", y) - _sin * call("sin", y))
)
SINE_POSITIVE = _fact("the sign of the sine", _sin > 0, x > 0, x < PI)
SINE_NONNEGATIVE = _fact("the sign of the sine", _sin >= 0, x >= 0, x <= PI)
COSINE_POSITIVE = _fact("the sign of the cosine", _cos > 0, x > -PI / 2, x < PI / 2)
COSINE_NONNEGATIVE = _fact("the sign of the cosine", _cos >= 0, x >= -PI / 2, x <= PI / 2)

CLASSICAL = frozenset(value for value in dict(vars()).values() if isinstance(value, Statement))
