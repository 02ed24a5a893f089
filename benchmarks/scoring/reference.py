"""A slow, plain evaluator that shares no code with symbounds, used to judge its answers."""

from __future__ import annotations

import random
import re
from collections.abc import Iterator, Mapping
from fractions import Fraction
from functools import cache, reduce
from math import comb, prod
from typing import Any

import mpmath
import sympy

Number = Any  # an exact Fraction while that is possible, else an mpmath number
Point = Mapping[str, Number]

_FUNCTIONS = {
    "exp": mpmath.exp, "log": mpmath.log, "sin": mpmath.sin, "cos": mpmath.cos,
    "tan": mpmath.tan, "atan": mpmath.atan, "sinh": mpmath.sinh, "cosh": mpmath.cosh,
    "tanh": mpmath.tanh, "asinh": mpmath.asinh, "acosh": mpmath.acosh, "atanh": mpmath.atanh,
    "erf": mpmath.erf, "erfc": mpmath.erfc, "factorial": mpmath.factorial,
    "gamma": mpmath.gamma, "binomial": mpmath.binomial, "loggamma": mpmath.loggamma,
    "acos": mpmath.acos, "asin": mpmath.asin, "erfinv": mpmath.erfinv, "sign": mpmath.sign,
    "erfcinv": lambda x: mpmath.erfinv(1 - x), "harmonic": mpmath.harmonic,
    "LambertW": lambda x, branch=0: mpmath.lambertw(x, int(branch)),
}  # fmt: skip
_RELATION = re.compile(r"(<=|>=|==|!=|<|>)")
_SIGNS = {"<=": (-1, 0), "<": (-1,), ">=": (0, 1), ">": (1,), "==": (0,), "!=": (-1, 1)}
_SAMPLE_TEXT = "1e-9 1e-5 1/1000 1/50 1/10 1/4 2/5 3/5 3/4 19/20 1 3/2 2 3 5 8 20 70 400 1e5"
_SAMPLE_VALUES = [Fraction(text) for text in _SAMPLE_TEXT.split()]


class Undefined(ArithmeticError):
    """The formula has no finite real value at this point."""


@cache
def read(text: str) -> sympy.Expr:
    """Read a formula of a case file, unevaluated; a name that is not called is a plain variable."""
    names = set(re.findall(r"\b[A-Za-z]\w*\b(?!\()", text)) - {"pi", "oo"}
    with sympy.evaluate(False):  # SymPy's own rounding and comparing of numbers can be wrong
        return sympy.parse_expr(text, {name: sympy.Symbol(name) for name in names})


def read_relation(text: str) -> tuple[sympy.Expr, str, sympy.Expr]:
    left, operator, right = _RELATION.split(text)
    return read(left.strip()), operator, read(right.strip())


def is_relation(text: str) -> bool:
    return bool(_RELATION.search(text))


def real(x: Number) -> Number:
    return mpmath.mpf(x.numerator) / x.denominator if isinstance(x, Fraction) else x


def value(expr: Any, point: Point) -> Number:
    """The value of a SymPy expression at a point given by variable name."""
    try:
        result = _value(sympy.sympify(expr), point)
    except (ZeroDivisionError, ValueError, OverflowError, TypeError) as error:
        raise Undefined(str(error)) from error
    if isinstance(result, mpmath.mpc):
        if abs(result.imag) > _noise() * abs(result.real):
            raise Undefined("complex value")
        result = result.real
    if not isinstance(result, Fraction) and not mpmath.isfinite(result):
        raise Undefined("infinite value")
    return result


def _value(expr: Any, point: Point) -> Number:
    if expr.is_Symbol:
        return point[expr.name]
    if expr.is_Rational:
        return Fraction(expr.p, expr.q)
    if expr.is_Atom:
        return expr._to_mpmath(mpmath.mp.prec)
    if isinstance(expr, sympy.Piecewise):
        return _value(next(e for e, test in expr.args if holds(test, point)), point)
    if isinstance(expr, sympy.Sum | sympy.Product | sympy.Integral):
        return _accumulate(expr, point)

    name, args = type(expr).__name__, [_value(arg, point) for arg in expr.args]
    exact = all(isinstance(arg, Fraction) for arg in args)
    if exact and name in ("Pow", "binomial") and args[1].denominator == 1 and abs(args[1]) < 500:
        if name == "Pow":
            return args[0] ** int(args[1])
        if args[0].denominator == 1 and min(args) >= 0:
            return Fraction(comb(int(args[0]), int(args[1])))
    if exact and name in ("floor", "ceiling"):
        return Fraction(args[0] // 1 if name == "floor" else -(-args[0] // 1))
    if not exact or name in _FUNCTIONS or name == "Pow":
        args = [real(arg) for arg in args]
    if name in ("floor", "ceiling"):
        nearest = mpmath.nint(args[0])
        rounded = mpmath.floor(args[0]) if name == "floor" else mpmath.ceil(args[0])
        return Fraction(int(nearest if compare(args[0], nearest) == 0 else rounded))
    plain = {"Add": sum, "Mul": prod, "Min": min, "Max": max}
    if name in plain:
        return plain[name](args)
    if name == "Abs":
        return abs(args[0])
    return args[0] ** args[1] if name == "Pow" else _FUNCTIONS[name](*args)


def _accumulate(expr: Any, point: Point) -> Number:
    *inner, (index, low, high) = expr.limits
    body = type(expr)(expr.function, *inner) if inner else expr.function
    low, high = real(_value(low, point)), real(_value(high, point))

    def term(x: Number) -> Number:
        return real(_value(body, {**point, index.name: x}))

    if isinstance(expr, sympy.Integral):
        cuts = sorted(sign * 3**k for sign in (-1, 1) for k in range(6))
        return mpmath.quad(term, [low, *(x for x in cuts if low < x < high), high])
    if high == mpmath.inf:
        scale = term(low) or 1
        return scale * mpmath.nsum(lambda x: term(x) / scale, [low, high])
    if high - low > 200_000:
        raise Undefined("too many terms for the reference evaluator")
    terms = (term(Fraction(i)) for i in range(int(low), int(high) + 1))
    return mpmath.fsum(terms) if isinstance(expr, sympy.Sum) else mpmath.fprod(terms)


def _noise() -> Number:
    return mpmath.mpf(10) ** (10 - mpmath.mp.dps)


def compare(a: Number, b: Number) -> int:
    """The sign of a - b; inexact values that agree to working precision are equal."""
    if not (isinstance(a, Fraction) and isinstance(b, Fraction)):
        a, b = real(a), real(b)
        if abs(a - b) <= _noise() * max(abs(a), abs(b)):
            return 0
    return (a > b) - (a < b)


def close(a: Number, b: Number, digits: int) -> bool:
    return bool(abs(real(a) - real(b)) <= mpmath.mpf(10) ** -digits * abs(real(b)))


def holds(relation: Any, point: Point) -> bool:
    """Whether a relation, as case text or as a SymPy Boolean, is true at the point."""
    if isinstance(relation, str):
        left, operator, right = read_relation(relation)
    elif isinstance(relation, sympy.And | sympy.Or):
        combine = all if isinstance(relation, sympy.And) else any
        return combine(holds(part, point) for part in relation.args)
    elif isinstance(relation, sympy.Rel):
        left, operator, right = relation.lhs, relation.rel_op, relation.rhs
    else:
        return bool(relation)
    return compare(value(left, point), value(right, point)) in _SIGNS[operator]


def variables(*texts: str) -> set[str]:
    sides = [side for text in texts for side in _RELATION.split(text)[::2]]
    return {s.name for s in reduce(set.union, (read(t.strip()).free_symbols for t in sides), set())}


def in_domain(case: Mapping[str, Any], point: Point) -> bool:
    """Whether the point meets every assumption of the case that it has the values for."""
    whole = all(compare(point[n], mpmath.nint(real(point[n]))) == 0
                for n in case["integers"] if n in point)  # fmt: skip
    try:
        return whole and all(holds(a, point) for a in case["assume"] if variables(a) <= set(point))
    except Undefined:
        return False


def sample(case: Mapping[str, Any], names: set[str], fixed: Point, count: int) -> Iterator[Point]:
    """Up to `count` points of the case's domain, the same on every run."""
    rng = random.Random(case["id"])
    values = _SAMPLE_VALUES[:-1] if "Sum(" in str(case) else _SAMPLE_VALUES  # long sums are slow
    assumptions = [(variables(text), sympy.Rel(left, right, operator, evaluate=False))
                   for text in case["assume"]
                   for left, operator, right in [read_relation(text)]]  # fmt: skip
    for _ in range(40 * count):
        point = dict(fixed)
        for name in rng.sample(sorted(names - set(fixed)), len(names - set(fixed))):
            options = [v for v in rng.sample(values, len(values))
                       if v.denominator == 1 or name not in case["integers"]]  # fmt: skip
            tests = [a for used, a in assumptions if name in used and used <= {*point, name}]
            fits = (v for v in options if all(_holds_if_defined(a, {**point, name: v}) for a in tests))
            if (choice := next(fits, None)) is None:
                break
            point[name] = choice
        else:
            yield point
            if (count := count - 1) == 0:
                return


def _holds_if_defined(relation: Any, point: Point) -> bool:
    try:
        return holds(relation, point)
    except Undefined:
        return False
