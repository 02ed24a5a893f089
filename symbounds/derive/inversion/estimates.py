"""Elementary bounds on factorials, Gaussian tails, roundings, exponentials and logarithms.

The left side of each lemma is the part of an inequality that `relax` replaces by the right side.
"""

from symbounds.core.formula import PI, E, Name, call, equal, exp, log, sqrt
from symbounds.derive.inversion.argument import Argument, lemma
from symbounds.derive.inversion.lemmas import STRETCHED, by_logarithms, tangent
from symbounds.prove.checker.classical import STIRLING_POSITIVE

c, n, p, u, v, x, z = map(Name, "cnpuvxz")

FACTORIAL_BELOW = lemma(
    call("factorial", n) >= (n / E) ** n,
    n >= 1,
    via=(
        Argument(STIRLING_POSITIVE).at(x=n),
        by_logarithms(False).at(u=call("factorial", n), v=(n / E) ** n),
    ),
    name="Stirling's formula",
)
FACTORIAL_ABOVE = lemma(call("factorial", n) <= n**n, n >= 1, whole=(n,))
GAUSSIAN_TAIL = lemma(call("erfc", z) <= exp(-(z**2)), z >= 0, name="the Chernoff bound")
MILLS = lemma(call("erfc", z) <= exp(-(z**2)) / sqrt(1 + PI * z**2), z >= 0, name="a bound on Mills' ratio")
COMPLEMENT = lemma((1 - p) ** n <= exp(-p * n), p < 1, n >= 0, via=(tangent(1 - p), n * log(1 - p) <= -p * n))
EXP_NEAR_ZERO = lemma(exp(u) <= 1 + 7 * u / 4, u >= 0, u <= 1)


ERF_BELOW = lemma(
    call("erf", z) >= 1 - exp(-(z**2)), z >= 0, via=(GAUSSIAN_TAIL.at(),), name="the Chernoff bound"
)
ERF_BELOW_CLOSELY = lemma(
    call("erf", z) >= 1 - exp(-(z**2)) / sqrt(1 + PI * z**2),
    z >= 0,
    via=(MILLS.at(),),
    name="a bound on Mills' ratio",
)
ROUNDING = {
    "ceiling": (lemma(call("ceiling", x) <= x + 1), lemma(call("ceiling", x) >= x)),
    "floor": (lemma(call("floor", x) <= x), lemma(call("floor", x) >= x - 1)),
}
SHIFT_UP, SHIFT_DOWN = lemma(u <= u + c, c >= 0), lemma(u >= u + c, c <= 0)
EXP_ABOVE = lemma(exp(u) >= 1 + u)
LOG_NEAR_ONE = lemma(log(1 + u) <= u, u > -1), lemma(log(1 + u) >= u / (1 + u), u > -1)
LOGS_BELOW_MEAN = lemma(
    c * log(u) * log(v) <= c * log(z) ** 2 / 4,
    *(c >= 0, u > 0, v > 0, equal(z, u * v)),
    via=(STRETCHED.at(a=c, u=log(u) * log(v), v=log(u * v) ** 2 / 4),),
    name="the inequality of the means",
)
LOG_OF_SUM = (
    lemma(log(u + v) <= log(u), v <= 0, u + v > 0),
    lemma(log(u + v) <= log(2 * u), v > 0, u >= v),
    lemma(log(u + v) >= log(u), v >= 0, u > 0),
)
