"""The tail of a formula whose exponential growth cancels exactly, as in binomial(2n, n)/4^n.

Intervals cannot see that 2 log 2 - log 4 is 0, but the normal form can. So each factorial of the
unknown is first written y! = theta sqrt(2 pi y) (y/e)^y, where 1 < theta < 1.09 for y >= 1.
"""

from flint import arb

from symbounds.algebra.formulas import simplified
from symbounds.core.formula import PI, Big, Call, Formula, Name, call, exp, log, sqrt
from symbounds.numeric.precision import INF, Real
from symbounds.numeric.program import compiled
from symbounds.numeric.tails import Tail, tail


def cancelled_tail(formula: Formula, x: Name, start: Real) -> Tail | None:
    """As `tails.tail` out to infinity, but only of the points at which the formula is defined."""
    thetas: list[Name] = []

    def factorial(y: Formula) -> Formula:
        size = tail(compiled(y, (x,)), (), start, INF) if x in y.variables() else None
        if size is None or not size.values.low >= 1:
            return call("factorial", y)
        thetas.append(Name(f"#theta{len(thetas)}"))
        return thetas[-1] * sqrt(2 * PI * y) * exp(y * log(y) - y)

    def rewritten(part: Formula) -> Formula:
        match part:
            case Call("factorial", (y,)):
                return factorial(y)
            case Call("binomial", (n, k)) if x in k.variables() and _is_positive(n - k, x, start):
                return factorial(n) / factorial(k) / factorial(n - k) if _is_positive(k, x, start) else part
        return part if isinstance(part, Big) else part.map(rewritten)

    formula = rewritten(formula)
    if not thetas:
        return None
    positive = formula.substitute({x: exp(x)})  # in which the normal form can see that x > 0
    normal = simplified(positive).substitute({x: log(x)})
    return tail(compiled(normal, (x, *thetas)), [arb(1.045, 0.046)] * len(thetas), start, INF)


def _is_positive(y: Formula, x: Name, start: Real) -> bool:
    found = tail(compiled(y, (x,)), (), start, INF)
    return found is not None and found.sign > 0
