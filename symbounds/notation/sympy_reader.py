"""SymPy objects as formulas, and what their symbols declare as a domain.

SymPy stores 2m - d as -d + 2m and scatters the factors of a root, so both are regrouped as a person
would write them. What is not a real formula is refused.
"""

from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache, partial
from typing import Any

import sympy
from sympy.core.function import AppliedUndef

from symbounds.core import limits
from symbounds.core.domain import Domain
from symbounds.core.errors import BadInput, SymboundsError
from symbounds.core.formula import (
    INFINITY,
    PI,
    ZERO,
    Big,
    E,
    Formula,
    Name,
    Number,
    Operator,
    Power,
    Relation,
    add,
    call,
    is_divisor,
    mul,
    sqrt,
)
from symbounds.core.functions import FUNCTIONS
from symbounds.notation.calls import LAMBERT_BRANCHES
from symbounds.notation.cases import choice
from symbounds.notation.grammar import number
from symbounds.notation.read import read_name
from symbounds.notation.source import too_deep
from symbounds.notation.spelling import head_of
from symbounds.notation.sympy_bridge import BIG_CLASSES, FUNCTION_NAMES

_CONSTANTS = {
    sympy.E: E,
    sympy.pi: PI,
    sympy.EulerGamma: -call("digamma", 1),
    sympy.oo: INFINITY,
    -sympy.oo: -INFINITY,
}
_SIGNS: dict[str, Operator] = {
    "positive": ">",
    "negative": "<",
    "nonnegative": ">=",
    "nonpositive": "<=",
    "nonzero": "!=",
}
_DEEPEST = 3 * limits.NESTING  # one bracket may hold a power of a sum of products
_FLOAT_BITS = 53


def from_sympy(x: Any) -> Formula | Relation:
    """The formula or relation of a SymPy object, regrouped as a person would write it."""
    try:
        return relations(x)[0] if isinstance(x, sympy.Rel) else _formula(x)
    except RecursionError:
        raise too_deep() from None


def relations(x: Any) -> list[Relation]:
    """The links of a relation, or of a conjunction of them."""
    if isinstance(x, sympy.And):
        return [link for part in x.args for link in relations(part)]
    if x in (sympy.true, sympy.false):
        raise BadInput(
            f"SymPy has already reduced a relation to {x}. Write it as text, or build it with evaluate=False."
        )
    if not isinstance(x, sympy.Rel):
        raise BadInput(f"a relation such as x <= y is needed, not this {type(x).__name__}.")
    return [Relation(_formula(x.lhs), x.rel_op, _formula(x.rhs))]


def assumed(x: Any) -> Domain:
    """An assumption. One that SymPy has found true follows from what its symbols declare."""
    if isinstance(x, sympy.Contains) and x.args[1] in (sympy.Integers, sympy.Naturals):
        name = read_name(x.args[0])
        return Domain((name >= 1,) if x.args[1] == sympy.Naturals else (), frozenset([name]))
    return Domain() if x == sympy.true else Domain(tuple(relations(x)))


def declared(x: Any) -> Domain:
    """What the symbols of an expression say of themselves."""
    domain = Domain()
    for symbol in sorted((s for s in x.free_symbols if s.is_Symbol), key=str):
        name, facts = _symbol(symbol.name), symbol.assumptions0
        bounds = tuple(Relation(name, op, ZERO) for fact, op in _SIGNS.items() if facts.get(fact))
        domain &= Domain(bounds[:1], frozenset([name] if facts.get("integer") else []))
    return domain


@lru_cache(maxsize=1024)
def _symbol(text: str) -> Name:
    """A symbol is the name that its text reads as, and comes back with the same text."""
    try:
        name = read_name(text)
    except SymboundsError:
        return Name(text, (), text)
    return Name(name.text, name.args, text if text[0] != "\\" else name.spelling)


def _formula(x: Any, depth: int = 0) -> Formula:
    if depth > _DEEPEST:
        raise too_deep()
    inner = partial(_formula, depth=depth + 1)
    found = (_arithmetic(x, inner) or _call(x, inner) or _compound(x, inner)) if x.args else _atom(x)
    if found is None:
        raise BadInput(
            f"SymPy's {type(x).__name__} is not a real formula that symbounds reads. "
            "Write it with elementary functions, or give it a name."
        )
    return found


def _atom(x: Any) -> Formula | None:
    if x.is_Symbol:
        return _symbol(f"{x.name}_{x.dummy_index}" if x.is_Dummy else x.name)
    if x.is_Rational:
        return Number(Fraction(int(x.p), int(x.q)))
    if x.is_Float:
        return number(repr(float(x)) if x._prec == _FLOAT_BITS and x == float(x) else str(x))
    return _CONSTANTS.get(x)


def _arithmetic(x: Any, inner: Callable[[Any], Formula]) -> Formula | None:
    if x.is_Add:
        terms = sorted(x.args, key=lambda term: (term.as_coeff_Mul()[0].is_negative is True, term.is_Number))
        return add(*map(inner, terms))
    if x.is_Mul:
        return _regrouped(x, [inner(factor) for factor in x.args])
    if not x.is_Pow:
        return None
    if x.base.is_Symbol and x.base.is_positive and x.exp.could_extract_minus_sign() and not x.exp.is_Number:
        return Power(1 / inner(x.base), inner(-x.exp))  # SymPy stores (1/eps)^d as eps^(-d)
    return Power(inner(x.base), inner(x.exp))


def _call(x: Any, inner: Callable[[Any], Formula]) -> Formula | None:
    """A function of the table, applied."""
    if (
        isinstance(x, sympy.LambertW)
        and (branch := inner(x.args[1]) if x.args[1:] else ZERO) in LAMBERT_BRANCHES
    ):
        return call(LAMBERT_BRANCHES[branch], inner(x.args[0]))
    if isinstance(x, sympy.log) and len(x.args) == 2:
        return call("log_base", *map(inner, x.args))
    if isinstance(x, sympy.polygamma) and x.args[0] == 0:
        return call("digamma", inner(x.args[1]))
    if (name := FUNCTION_NAMES.get(x.func)) and FUNCTIONS[name].arity in (None, len(x.args)):
        return call(name, *map(inner, x.args))
    return None


def _compound(x: Any, inner: Callable[[Any], Formula]) -> Formula | None:
    """An opaque quantity, a big operator, or a definition by cases."""
    if isinstance(x, sympy.UnevaluatedExpr):
        return inner(x.args[0])
    if isinstance(x, sympy.Indexed):
        return Name(f"{head_of(_symbol(x.base.name))}_{{{_holes(x.indices)}}}", tuple(map(inner, x.indices)))
    if isinstance(x, AppliedUndef):
        text = x.func.__name__
        return Name(
            text if "#" in text else f"{head_of(_symbol(text))}({_holes(x.args)})", tuple(map(inner, x.args))
        )
    for kind, operator in BIG_CLASSES.items():
        if isinstance(x, operator) and all(len(ends) == 3 for ends in x.limits):
            body = inner(x.function)
            for index, low, high in x.limits:
                body = Big(kind, body, read_name(index), inner(low), inner(high))
            return body
    if isinstance(x, sympy.Piecewise) and x.args[-1].cond == sympy.true:
        result = inner(x.args[-1].expr)
        for piece in reversed(x.args[:-1]):
            for case in piece.cond.args if isinstance(piece.cond, sympy.Or) else [piece.cond]:
                result = choice(relations(case), inner(piece.expr), result)
        return result
    return None


def _holes(args: tuple[Any, ...]) -> str:
    return ",".join(f"#{n + 1}" for n in range(len(args)))


def _regrouped(x: Any, factors: list[Formula]) -> Formula:
    """Put back under a root the constants, and the roots of positive symbols, that SymPy took out."""
    half = sympy.S.Half
    roots = {n: f for n, f in enumerate(x.args) if f.is_Pow and f.exp in (half, -half)}
    free = [n for n, f in roots.items() if not (f.base.is_Atom and f.base.is_positive)]
    if len(roots) > 1 and len(free) <= 1 and all(roots[n].exp == half for n in free):
        radicands = [factors[n].parts[0] ** (1 if f.exp == half else -1) for n, f in roots.items()]
        factors = [factor for n, factor in enumerate(factors) if n not in roots]
        match factors[:1], radicands[0]:
            case [Number(c)], Number(k) if k.denominator == 1 and c.denominator % k == 0:
                factors[0], radicands[0] = Number(c * k), Number(1 / k)
        factors.append(sqrt(mul(*sorted(radicands, key=is_divisor))))
    return mul(*sorted(factors, key=is_divisor))
