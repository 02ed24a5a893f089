"""The one table of what is known of each function.

Notation, numerics, the normal form and the checker all read it, so every entry is trusted.
"""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction

from symbounds.core.formula import (
    INFINITY,
    MINUS_ONE,
    ONE,
    PI,
    ZERO,
    Formula,
    Relation,
    call,
    exp,
    log,
    sqrt,
    unequal,
)


@dataclass(frozen=True)
class Function:
    """A real function. A fact that is left out is simply not used."""

    arity: int | None = 1  # None for any number of arguments
    domain: Callable[..., tuple[Relation, ...]] = lambda *_: ()  # exactly where it is defined
    definition: Callable[..., Formula] | None = None  # in terms of other functions, on all its domain
    derivative: Callable[[Formula], Formula] | None = None  # valid wherever this formula is defined
    slope: int = 0  # 1 if it strictly increases on its domain, -1 if it strictly decreases
    range: tuple[Formula, Formula] = (-INFINITY, INFINITY)  # encloses every value
    at_zero: Formula | None = None
    odd: bool = False
    continuous: bool = True  # on its domain


_NONNEGATIVE, _UNIT = (ZERO, INFINITY), (MINUS_ONE, ONE)

FUNCTIONS: dict[str, Function] = {
    "exp": Function(derivative=exp, slope=1, range=_NONNEGATIVE, at_zero=ONE),
    "log": Function(domain=lambda x: (x > 0,), derivative=lambda x: 1 / x, slope=1),
    "log_base": Function(
        arity=2, domain=lambda x, b: (x > 0, b > 0, unequal(b, 1)), definition=lambda x, b: log(x) / log(b)
    ),
    # Order and rounding
    "max": Function(arity=None),
    "min": Function(arity=None, definition=lambda *xs: -call("max", *(-x for x in xs))),
    "abs": Function(definition=lambda x: call("max", x, -x), range=_NONNEGATIVE),
    "sign": Function(range=_UNIT, at_zero=ZERO, odd=True, continuous=False),
    "floor": Function(definition=lambda x: -call("ceiling", -x), continuous=False),
    "ceiling": Function(continuous=False),
    # Counting. For real arguments these mean their forms in Gamma, where 1/Gamma is 0 at a pole.
    "factorial": Function(
        domain=lambda x: (x > -1,),
        derivative=lambda x: call("factorial", x) * call("digamma", x + 1),
        range=(ONE * Fraction(7, 8), INFINITY),
    ),
    "gamma": Function(domain=lambda x: (x > 0,), definition=lambda x: call("factorial", x - 1)),
    "loggamma": Function(domain=lambda x: (x > 0,), definition=lambda x: log(call("factorial", x - 1))),
    "digamma": Function(domain=lambda x: (x > 0,), slope=1),
    "binomial": Function(arity=2, domain=lambda n, k: (n > -1,)),
    "harmonic": Function(domain=lambda x: (x > -1,), slope=1, at_zero=ZERO),
    "zeta": Function(domain=lambda x: (x > 1,), slope=-1, range=(ONE, INFINITY)),
    # Gaussian tails
    "erf": Function(definition=lambda x: 1 - call("erfc", x), slope=1, range=_UNIT),
    "erfc": Function(
        derivative=lambda x: -2 * exp(-(x**2)) / sqrt(PI), slope=-1, range=(ZERO, 2 * ONE), at_zero=ONE
    ),
    "erfinv": Function(
        domain=lambda x: (x > -1, x < 1), definition=lambda x: call("erfcinv", 1 - x), slope=1
    ),
    "erfcinv": Function(
        domain=lambda x: (x > 0, x < 2),
        derivative=lambda x: -sqrt(PI) * exp(call("erfcinv", x) ** 2) / 2,
        slope=-1,
    ),
    # The two real solutions w of w exp(w) = x: W0 >= -1 and W-1 <= -1.
    "W0": Function(
        domain=lambda x: (x >= -exp(-1),),
        derivative=lambda x: exp(-call("W0", x)) / (1 + call("W0", x)),
        slope=1,
        range=(MINUS_ONE, INFINITY),
        at_zero=ZERO,
    ),
    "W-1": Function(
        domain=lambda x: (x >= -exp(-1), x < 0),
        derivative=lambda x: exp(-call("W-1", x)) / (1 + call("W-1", x)),
        slope=-1,
        range=(-INFINITY, MINUS_ONE),
    ),
    # Hyperbolic
    "sinh": Function(definition=lambda x: (exp(x) - exp(-x)) / 2, slope=1),
    "cosh": Function(definition=lambda x: (exp(x) + exp(-x)) / 2, range=(ONE, INFINITY)),
    "tanh": Function(definition=lambda x: 1 - 2 / (exp(2 * x) + 1), slope=1, range=_UNIT),
    "asinh": Function(derivative=lambda x: 1 / sqrt(1 + x**2), slope=1, at_zero=ZERO, odd=True),
    "acosh": Function(domain=lambda x: (x >= 1,), definition=lambda x: log(x + sqrt(x**2 - 1)), slope=1),
    "atanh": Function(
        domain=lambda x: (x > -1, x < 1), definition=lambda x: (log(1 + x) - log(1 - x)) / 2, slope=1
    ),
    # Trigonometric
    "sin": Function(derivative=lambda x: call("cos", x), range=_UNIT, at_zero=ZERO, odd=True),
    "cos": Function(derivative=lambda x: -call("sin", x), range=_UNIT, at_zero=ONE),
    "tan": Function(
        domain=lambda x: (unequal(call("cos", x), 0),), definition=lambda x: call("sin", x) / call("cos", x)
    ),
    "asin": Function(
        domain=lambda x: (x >= -1, x <= 1),
        derivative=lambda x: 1 / sqrt(1 - x**2),
        slope=1,
        range=(-PI / 2, PI / 2),
        at_zero=ZERO,
        odd=True,
    ),
    "acos": Function(
        domain=lambda x: (x >= -1, x <= 1), definition=lambda x: PI / 2 - call("asin", x), slope=-1
    ),
    "atan": Function(
        derivative=lambda x: 1 / (1 + x**2), slope=1, range=(-PI / 2, PI / 2), at_zero=ZERO, odd=True
    ),
}
