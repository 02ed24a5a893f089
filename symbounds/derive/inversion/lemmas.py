"""The lemmas that inversion rests on. None is trusted: each is proved once, when it is first needed.

Most come in two versions. With `strict`, a strict hypothesis gives a strict conclusion.
"""

from fractions import Fraction
from functools import cache
from typing import NamedTuple

from symbounds.core.domain import Domain, Statement
from symbounds.core.formula import (
    ONE,
    PI,
    Big,
    E,
    Formula,
    Name,
    Number,
    Relation,
    add,
    call,
    equal,
    exp,
    formula,
    log,
    sqrt,
)
from symbounds.derive.inversion.argument import Argument, Cases, Stone, Use
from symbounds.prove.checker.classical import BINOMIAL_PART, STIRLING_POSITIVE

a, b, c, i, k, n, p, q, r, s, t, u, v, x, y, z, L, Y = map(Name, "abciknpqrstuvxyzLY")


def at_least(larger: Formula, smaller: Formula | int, strict: bool) -> Relation:
    return larger > smaller if strict else larger >= smaller


def beyond(x: Formula, bound: Formula, side: int, strict: bool) -> Relation:
    """That x is above the bound for side 1, and below it for -1."""
    return at_least(x, bound, strict) if side > 0 else at_least(bound, x, strict).mirrored()


def _lemma(
    name: str,
    claim: Relation,
    *hypotheses: Relation,
    via: tuple[Stone, ...] = (),
    whole: tuple[Name, ...] = (),
) -> Argument:
    return Argument(Statement(claim, Domain(hypotheses, frozenset(whole)), name), via)


# Increasing functions keep an inequality


@cache
def scaling(strict: bool) -> Argument:
    return _lemma("", at_least(c * u, 0, strict), c > 0, at_least(u, 0, strict))


@cache
def by_logarithms(strict: bool) -> Argument:
    return _lemma("", at_least(u, v, strict), u > 0, v > 0, at_least(log(u), log(v), strict))


@cache
def by_exponentials(strict: bool) -> Argument:
    return _lemma("", at_least(u, v, strict), at_least(exp(u), exp(v), strict))


@cache
def powers(power: Fraction, strict: bool) -> Argument:
    return _lemma("", at_least(u**power, v**power, strict), u >= 0, v >= 0, at_least(u, v, strict))


@cache
def even_root(order: int, strict: bool) -> Argument:
    return _lemma("", at_least(u, v, strict), u >= 0, at_least(u**order, v**order, strict))


STRETCHED = _lemma("", a * u <= a * v, a >= 0, u <= v)
LOG_INCREASES = _lemma("", log(u) >= log(v), v > 0, u >= v)

# Quadratics

LARGER_ROOT = (sqrt(b**2 + 4 * c) + b) / 2  # of r^2 = b r + c


@cache
def quadratic(strict: bool) -> Argument:
    """Past its larger root, r^2 - b r - c is positive: with r = p/q, and cleared of q."""
    other = b - LARGER_ROOT
    return _lemma(
        "",
        at_least(p**2 - b * p * q - c * q**2, 0, strict),
        *(q >= 0, b**2 + 4 * c >= 0, r >= LARGER_ROOT, at_least(p, r * q, strict)),
        via=(
            r * q >= LARGER_ROOT * q,
            at_least(p, LARGER_ROOT * q, strict),
            at_least(p, other * q, strict),
            _lemma("", at_least(u * v, 0, strict), at_least(u, 0, strict), at_least(v, 0, strict)).at(
                u=p - LARGER_ROOT * q, v=p - other * q
            ),
        ),
    )


ROOT_BELOW_NORM = _lemma("", sqrt(b**2 + 2 * c) >= LARGER_ROOT, b >= 0, c >= 0)


@cache
def budget(exponents: tuple[Fraction, ...], strict: bool) -> Argument:
    """Numbers that add up to at most 1 only shrink when they are raised to powers above 1."""
    shares = [Name(f"u{j}") for j in range(len(exponents))]
    raised = [share**e for share, e in zip(shares, exponents, strict=True)]
    shrinks = (_lemma("", u**e <= u, u >= 0, u <= 1).at(u=w) for w, e in zip(shares, exponents, strict=True))
    hypotheses = (*(share >= 0 for share in shares), at_least(ONE, add(*shares), strict))
    return _lemma("", at_least(ONE, add(*raised), strict), *hypotheses, via=tuple(shrinks))


@cache
def summed(count: int, strict: bool) -> Argument:
    parts = [Name(f"u{j}") for j in range(count)]
    return _lemma("", at_least(add(*parts), 0, strict), *(at_least(part, 0, strict) for part in parts))


# The relatives of y - log y >= L

TANGENT = _lemma("the tangent to the logarithm", log(y) <= y / s + log(s) - 1, y > 0, s > 0)


@cache
def always(strict: bool) -> Argument:
    """y - log y is least at y = 1."""
    return _lemma(
        "", at_least(y - log(y), L, strict), y > 0, at_least(ONE, L, strict), via=(_tangent(y, ONE),)
    )


def _tangent(at: Formula, point: Formula) -> Use:
    return TANGENT.at(y=at, s=point)


class Root(NamedTuple):
    """A bound on a root, in terms of L or z, beyond which every y will do."""

    value: Formula
    given: Relation
    positive: tuple[Use, ...]  # these show that the value is positive
    suffices: Argument


def _root(
    value: Formula, side: int, claim: Relation, given: Relation, *via: Stone, before: tuple[Use, ...] = ()
) -> Root:
    past = beyond(y, value, side, claim.op == ">")
    positive = _lemma("", value > 0, given, via=before).at({name: name for name in given.names()})
    return Root(value, given, (*before, positive), _lemma("", claim, y > 0, given, past, via=(*before, *via)))


@cache
def by_tangent(point: Fraction, height: Formula, strict: bool) -> Root:
    """From log y <= y/point + height, a line no lower than the tangent at a point above 1. Any L will do."""
    value = point / (point - 1) * (L + height)
    hypotheses = y > 0, at_least(y, value, strict)
    suffices = _lemma("", at_least(y - log(y), L, strict), *hypotheses, via=(_tangent(y, Number(point)),))
    return Root(value, L >= 1, (_lemma("", value > 0, L >= 1).at(L=L),), suffices)


NEAR_BRANCH = L + sqrt(2 * (L - 1))  # sufficient for y - log y >= L, and tight as L tends to 1
_SECOND_ORDER = _lemma("", log(1 + s + s**2 / 2) <= s, s >= 0)
_ITERATE = _lemma(
    "",
    L + log(Y) - log(L + log(Y)) >= L,
    L >= 1,
    Y >= 1,
    Y - log(Y) >= L,
    via=(LOG_INCREASES.at(u=Y, v=L + log(Y)),),
)


@cache
def large_root(rounds: int, strict: bool) -> Root:
    """If Y >= 1 and Y - log Y >= L, the same holds of L + log Y; and y - log y increases from 1 on."""
    value, via = NEAR_BRANCH, [_SECOND_ORDER.at(s=NEAR_BRANCH - L)]
    for _ in range(rounds):
        value, via = L + log(value), [*via, _ITERATE.at(Y=value)]
    rises = _lemma("", at_least(y - log(y), Y - log(Y), strict), Y >= 1, at_least(y, Y, strict))
    return _root(value, 1, at_least(y - log(y), L, strict), L >= 1, *via, rises.at(Y=value))


@cache
def small_root(rounds: int, strict: bool) -> Root:
    """With y = exp(-t), we need t + exp(-t) >= L. If t will do, so will L - exp(-t) and all above it."""
    start = _lemma("", exp(-s - s**2 / 2) >= 1 - s, s >= 0).at(s=NEAR_BRANCH - L)
    again = _lemma("", exp(exp(-t) - L) >= exp(-t), t + exp(-t) >= L).at(t=NEAR_BRANCH - 1)
    exponent = (L, NEAR_BRANCH - 1, L - exp(1 - NEAR_BRANCH))[rounds]
    rises = _lemma("", at_least(u + exp(-u), t + exp(-t), strict), t >= 0, at_least(u, t, strict))
    logs = _lemma("", at_least(-log(y), t, strict), y > 0, at_least(exp(-t), y, strict)).at(t=exponent)
    via = *(start, again)[:rounds], logs, rises.at(u=-log(y), t=exponent)
    return _root(exp(-exponent), -1, at_least(y - log(y), L, strict), L >= 1, *via)


def other_side(side: int) -> Relation:
    """What keeps y inside the root of y - log y = L that a bound on this side does not guard."""
    return y <= L if side > 0 else log(y) >= 1 - L


@cache
def inner_root(rounds: int, side: int, strict: bool) -> Root:
    """y - log y <= L holds between two roots. From 1, the maps exp(y - L) and L + log y tend to them."""
    claim, keeps = (
        at_least(L, y - log(y), strict),
        (L >= 1, Y > 0, beyond(ONE, Y, side, False), Y - log(Y) <= L),
    )
    step = exp(Y - L) if side > 0 else L + log(Y)
    stays = _lemma("", step - log(step) <= L, *keeps, via=(beyond(Y, step, side, False),))
    value, via = formula(1), list[Use]()
    for _ in range(rounds + 1):
        past_one = _lemma("", beyond(ONE, step, side, False), *keeps)
        value, via = step.substitute({Y: value}), [*via, past_one.at(Y=value), stays.at(Y=value)]
    slope = _lemma(
        "",
        at_least(Y - log(Y), y - log(y), strict),
        y > 0,
        Y > 0,
        beyond(ONE, y, side, False),
        beyond(y, Y, side, strict),
    )
    across = _lemma("", L > y - log(y), y > 0, beyond(y, ONE, side, True), other_side(side))
    statement = Statement(claim, Domain((y > 0, L >= 1, other_side(side), beyond(y, value, side, strict))))
    cases = Cases(beyond(ONE, y, side, False), (*via, slope.at(Y=value)), (across.at(),))
    positive = _lemma("", value > 0, L >= 1, via=tuple(via)).at(L=L)
    return Root(value, L >= 1, (positive,), Argument(statement, (cases,)))


@cache
def product_below(slope: Fraction, strict: bool) -> Root:
    """y + log y <= log z says y exp(y) <= z, and y exp(y) <= exp(slope y) - 1 for a slope from 7/5 on."""
    grown = exp(slope * y) - 1
    via = (
        _lemma("", y * exp(y) <= grown, y > 0).at(),
        at_least(z, grown, strict),
        at_least(z, y * exp(y), strict),
    )
    return _root(1 / slope * log(1 + z), -1, at_least(log(z), y + log(y), strict), z > 0, *via)


@cache
def product_closely_below(strict: bool) -> Root:
    """The same, from the tangent at log(1 + z)."""
    claim, point = at_least(log(z), y + log(y), strict), log(1 + z)
    hypotheses = y > 0, s > 0, z > 0, at_least(s * (1 + log(z / s)) / (1 + s), y, strict)
    tangent = _lemma("", claim, *hypotheses, via=(_tangent(y, s),))
    before = _lemma("", point > 0, z > 0).at(z=z), _tangent(1 + z, ONE), LOG_INCREASES.at(u=z, v=point)
    value = point * (1 + log(z / point)) / (1 + point)
    return _root(value, -1, claim, z > 0, tangent.at(s=point), before=before)


@cache
def _newton(strict: bool) -> Argument:
    """y exp(y) >= z, from the tangent at t to the convex function v log v of v = exp(y)."""
    hypotheses = y > 0, z > 0, t >= 1, at_least(y, log((z + t) / (1 + log(t))), strict)
    via = (
        _lemma("", y * exp(y) >= exp(y) * (1 + log(t)) - t, t > 0, via=(_tangent(t / exp(y), ONE),)).at(),
        by_logarithms(strict).at(u=exp(y), v=(z + t) / (1 + log(t))),
        scaling(strict).at(c=1 + log(t), u=exp(y) - (z + t) / (1 + log(t))),
        at_least(y * exp(y), z, strict),
    )
    return _lemma("", at_least(y + log(y), log(z), strict), *hypotheses, via=via)


_NEWTON_STAYS = _lemma("", (z + t) / (1 + log(t)) > 1, z > 0, t >= 1, via=(_tangent(t, ONE),))


@cache
def product_above(rounds: int, strict: bool) -> Root:
    """Newton's method from exp(y) = 1. By convexity, every iterate is above the root."""
    point, value, before = formula(1), 1 + z, list[Use]()
    for _ in range(rounds):
        point, value, before = (
            value,
            (z + value) / (1 + log(value)),
            [*before, _NEWTON_STAYS.at(z=z, t=value)],
        )
    positive = _lemma("", log(u) > 0, u > 1).at(u=value)
    claim = at_least(y + log(y), log(z), strict)
    return _root(log(value), 1, claim, z > 0, _newton(strict).at(t=point), before=(*before, positive))


@cache
def entropy_root(closely: bool, strict: bool) -> Root:
    """y log y - y + 1 >= L at y = 1 + s + s^2/6, where s^2 = 2L. It is convex, so above its tangent there."""
    start, claim = 1 + sqrt(2 * L) + L / 3, at_least(y * log(y) - y + 1, L, strict)
    newton = (L - 1 + t) / log(t)
    tangent = _lemma(
        "",
        claim,
        *(y > 0, t > 1, at_least(y, newton, strict)),
        via=(
            _tangent(t / y, ONE),
            scaling(False).at(c=y, u=t / y - 1 - log(t / y)),
            scaling(strict).at(c=log(t), u=y - newton),
        ),
    )
    if closely:
        return _root(newton.substitute({t: start}), 1, claim, L > 0, tangent.at(t=start))
    point = 1 + s + s**2 / 6
    reached = _lemma("", point * log(point) - point + 1 >= s**2 / 2, s >= 0).at(s=sqrt(2 * L))
    rises = _lemma("", at_least(y * log(y) - y, t * log(t) - t, strict), t >= 1, at_least(y, t, strict))
    return _root(start, 1, claim, L > 0, reached, rises.at(t=start))


# Elementary bounds on other functions

FACTORIAL_BELOW = _lemma(
    "Stirling's formula",
    call("factorial", n) >= (n / E) ** n,
    n >= 1,
    via=(
        Argument(STIRLING_POSITIVE).at(x=n),
        by_logarithms(False).at(u=call("factorial", n), v=(n / E) ** n),
    ),
)
FACTORIAL_ABOVE = _lemma("", call("factorial", n) <= n**n, n >= 1, whole=(n,))
GAUSSIAN_TAIL = _lemma("the Chernoff bound", call("erfc", z) <= exp(-(z**2)), z >= 0)
MILLS = _lemma("a bound on Mills' ratio", call("erfc", z) <= exp(-(z**2)) / sqrt(1 + PI * z**2), z >= 0)
COMPLEMENT = _lemma(
    "", (1 - p) ** n <= exp(-p * n), p < 1, n >= 0, via=(_tangent(1 - p, ONE), n * log(1 - p) <= -p * n)
)
EXP_NEAR_ZERO = _lemma("", exp(u) <= 1 + 7 * u / 4, u >= 0, u <= 1)


def binomial_sum(p: Formula, q: Formula) -> Formula:
    return Big("sum", call("binomial", n, i) * p**i * q ** (n - i), i, r, k)


CHERNOFF = _lemma(
    "the Chernoff bound",
    binomial_sum(p, q) <= t**k * (p / t + q) ** n,
    *(p > 0, q > 0, t >= 1, n >= 0, k >= 0, r >= 0),
    via=(
        Argument(BINOMIAL_PART).at(x=p / t, y=q, k=r, p=k),
        scaling(False).at(c=t**k, u=(p / t + q) ** n - binomial_sum(p / t, q)),
        _lemma(
            "",
            binomial_sum(p, q) <= t**k * binomial_sum(p / t, q),
            p > 0,
            q > 0,
            t >= 1,
            n >= 0,
            whole=(n, k, r),
        ).at(),
    ),
    whole=(n, k, r),
)
_subsets = Big("sum", call("binomial", n, i), i, r, k)
SAUER = _lemma(
    "Sauer's bound",
    _subsets <= (E * n / k) ** k,
    *(k >= 1, n >= k, r >= 0),
    via=(
        CHERNOFF.at(p=ONE, q=ONE, t=n / k),
        COMPLEMENT.at(p=-k / n),
        scaling(False).at(c=(n / k) ** k, u=exp(k) - (1 + k / n) ** n),
    ),
    whole=(n, k, r),
)
_HALF_GAP = 1 - 2 * k / n
HOEFFDING = _lemma(
    "Hoeffding's inequality",
    _subsets <= 2**n * exp(-((n - 2 * k) ** 2) / (2 * n)),
    *(k >= 0, n >= 1, n >= 2 * k, r >= 0),
    via=(
        CHERNOFF.at(p=ONE, q=ONE, t=exp(2 * _HALF_GAP)),
        _lemma(
            "",
            exp(2 * s * k) * (1 + exp(-2 * s)) ** n <= 2**n * exp(n * s**2 / 2 - n * s + 2 * s * k),
            *(s >= 0, n >= 1),
            via=(_lemma("", log(1 + exp(-2 * s)) <= log(2) - s + s**2 / 2, s >= 0).at(),),
        ).at(s=_HALF_GAP),
    ),
    whole=(n, k, r),
)
BINOMIAL_TAIL = _lemma(
    "the Chernoff bound",
    binomial_sum(p, 1 - p) <= t**k * exp(-n * p * (1 - 1 / t)),
    *(p > 0, p < 1, t >= 1, n >= 0, k >= 0, r >= 0),
    via=(
        CHERNOFF.at(q=1 - p),
        COMPLEMENT.at(p=p * (1 - 1 / t)),
        scaling(False).at(c=t**k, u=exp(-n * p * (1 - 1 / t)) - (p / t + 1 - p) ** n),
    ),
    whole=(n, k, r),
)
BINOMIAL = _lemma(
    "Sauer's bound",
    call("binomial", n, k) <= (E * n / k) ** k,
    *(k >= 1, n >= k),
    via=(
        Argument(BINOMIAL_PART).at(x=k / n, y=ONE, p=k),
        COMPLEMENT.at(p=-k / n),
        call("binomial", n, k) * (k / n) ** k <= exp(k),
    ),
    whole=(n, k),
)
ERF_BELOW = _lemma(
    "the Chernoff bound", call("erf", z) >= 1 - exp(-(z**2)), z >= 0, via=(GAUSSIAN_TAIL.at(),)
)
ERF_BELOW_CLOSELY = _lemma(
    "a bound on Mills' ratio",
    call("erf", z) >= 1 - exp(-(z**2)) / sqrt(1 + PI * z**2),
    z >= 0,
    via=(MILLS.at(),),
)
ROUNDING = {
    "ceiling": (_lemma("", call("ceiling", x) <= x + 1), _lemma("", call("ceiling", x) >= x)),
    "floor": (_lemma("", call("floor", x) <= x), _lemma("", call("floor", x) >= x - 1)),
}
SHIFTS = _lemma("", u <= u + c, c >= 0), _lemma("", u >= u + c, c <= 0)
EXP_ABOVE = _lemma("", exp(u) >= 1 + u)
LOG_NEAR_ONE = _lemma("", log(1 + u) <= u, u > -1), _lemma("", log(1 + u) >= u / (1 + u), u > -1)
LOGS_BELOW_MEAN = _lemma(
    "the inequality of the means",
    c * log(u) * log(v) <= c * log(z) ** 2 / 4,
    *(c >= 0, u > 0, v > 0, equal(z, u * v)),
    via=(STRETCHED.at(a=c, u=log(u) * log(v), v=log(u * v) ** 2 / 4),),
)
LOG_OF_SUM = (
    _lemma("", log(u + v) <= log(u), v <= 0, u + v > 0),
    _lemma("", log(u + v) <= log(2 * u), v > 0, u >= v),
    _lemma("", log(u + v) >= log(u), v >= 0, u > 0),
)

# How sums, products and logarithms grow with their parts

PRODUCTS = _lemma(
    "", a * u <= b * v, a >= 0, a <= b, u <= v, v >= 0, via=(STRETCHED.at(), STRETCHED.at(a=v, u=a, v=b))
)


@cache
def log_stretched(degree: Fraction) -> Argument:
    """A logarithm has degree at most 1, whatever the degree of what is inside it."""
    stretch = s ** min(degree, Fraction(1))
    least, via = max(degree, Fraction(1)), (_tangent(stretch, ONE),)
    return _lemma("", log(a * s**degree) <= stretch * log(a), log(a) >= least, a > 0, s >= 1, via=via)
