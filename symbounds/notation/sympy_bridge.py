"""To SymPy and back.

SymPy evaluates as it builds, and that can erase a domain (x/x), leave the reals (log(-1)), compare
numbers wrongly, or never return (9^9^9). So each node is built in SymPy's ordinary way only where
that is safe, and is otherwise left unevaluated.
"""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from typing import Any, cast

import sympy
from sympy.core.function import AppliedUndef
from sympy.functions.elementary.piecewise import ExprCondPair

from symbounds.core import limits
from symbounds.core.domain import Domain
from symbounds.core.errors import BadInput, SymboundsError, TooLarge
from symbounds.core.formula import (
    INFINITY,
    ONE,
    PI,
    ZERO,
    Add,
    Big,
    Call,
    Choice,
    Constant,
    E,
    Formula,
    Mul,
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
from symbounds.notation.grammar import number
from symbounds.notation.operators import BRANCHES, Kind, choice
from symbounds.notation.read import read_name
from symbounds.notation.source import too_deep
from symbounds.notation.spelling import head_of, identifier, spelled_alike

_CONSTANTS = {"e": sympy.E, "pi": sympy.pi, "oo": sympy.oo}
_BIG: dict[Kind, Any] = {"sum": sympy.Sum, "product": sympy.Product, "integral": sympy.Integral}
_CLASSES = {name: getattr(sympy, name) for name in FUNCTIONS if hasattr(sympy, name)}
_CLASSES |= {"max": sympy.Max, "min": sympy.Min, "abs": sympy.Abs}
_FUNCTION_NAMES = {function: name for name, function in _CLASSES.items()}
_COMPARING = {"max", "min", "abs", "sign", "floor", "ceiling"}
_COUNTING = {"factorial", "gamma", "loggamma", "digamma", "binomial", "harmonic", "zeta"}
_GROWING = {"exp", "sinh", "cosh"}
_LARGE = 1000  # the largest argument at which SymPy may work out a factorial or a zeta value


def to_sympy(x: Formula | Relation) -> Any:
    """The SymPy expression or relation. Its symbols carry no assumptions, and have the user's names."""
    x = spelled_alike(x)
    return _Builder().relation(x) if isinstance(x, Relation) else _Builder().build(x)


def conjunction(links: Sequence[Relation]) -> Any:
    built = [to_sympy(link) for link in links]
    return built[0] if len(built) == 1 else sympy.And(*built, evaluate=False)


class _Builder:
    def __init__(self) -> None:
        self.bound: list[Name] = []
        self.rigid = 0  # counts the nodes so far that SymPy must not work on, even as parts of others

    def relation(self, x: Relation) -> Any:
        built = sympy.Rel.ValidRelationOperator[x.op]
        return sympy.Basic.__new__(built, self.build(x.left), self.build(x.right))

    def build(self, x: Formula) -> Any:
        match x:
            case Number(value):
                return sympy.Rational(value.numerator, value.denominator)
            case Constant(name):
                self.rigid += name == "oo"
                return _CONSTANTS[name]
            case Name():
                return self.name(x)
            case Big():
                return self.big(x)
            case Choice():
                return self.piecewise(x)
        before = self.rigid
        args = [self.build(part) for part in x.parts]
        if x == -INFINITY:
            return -sympy.oo
        head, args = _head(x, args)
        if self.rigid > before and _is_vast(_exponent(head, args)):
            raise TooLarge(
                "a tower of powers this tall cannot be a SymPy number. Work with its logarithm instead."
            )
        if self.rigid > before or _is_unsafe(x, args):
            self.rigid += 1
            return head(*args, evaluate=False)
        if isinstance(x, Call) and x.function in _COMPARING and not _compares_exactly(args):
            return head(*args, evaluate=False)
        try:
            built = head(*args)
        except (TypeError, ValueError):  # SymPy could not decide a sign that it wanted
            return head(*args, evaluate=False)
        needed = _own_needs(head, tuple(args)).union(*map(_needs, args))
        if _UNREAL in (kept := _needs(built)):
            self.rigid += 1
        return built if needed <= kept and _UNREAL not in kept else head(*args, evaluate=False)

    def big(self, x: Big) -> Any:
        before = self.rigid
        ends = sympy.Tuple(*map(self.build, (x.index, x.low, x.high)))
        self.rigid = before
        self.bound.append(x.index)
        body = self.build(x.body)
        self.bound.pop()
        if self.rigid == before:
            return _BIG[x.kind](body, ends)
        built = sympy.Expr.__new__(_BIG[x.kind], body, ends)
        built.is_commutative = True
        return built

    def piecewise(self, x: Formula) -> Any:
        pieces = []
        while isinstance(x, Choice):
            pieces.append((self.build(x.then), self.relation(x.condition)))
            x = x.otherwise
        pieces.append((self.build(x), sympy.true))
        self.rigid += 1  # SymPy would decide its conditions, by floating point
        return sympy.Expr.__new__(sympy.Piecewise, *(sympy.Basic.__new__(ExprCondPair, *p) for p in pieces))

    def name(self, x: Name) -> Any:
        indexed = any(index in arg.variables() for arg in x.args for index in self.bound)
        if not indexed and (word := identifier(x)):
            return sympy.Symbol(word)
        return sympy.Function(x.text)(*map(self.build, x.args)) if x.args else sympy.Symbol(x.text)


def _head(x: Formula, args: list[Any]) -> tuple[Any, list[Any]]:
    match x:
        case Add():
            return sympy.Add, args
        case Mul():
            return sympy.Mul, args
        case Power(base):
            return (sympy.exp, args[1:]) if base == E else (sympy.Pow, args)
        case Call("log_base"):
            return sympy.log, args
        case Call("W0" | "W-1" as branch):
            return sympy.LambertW, args if branch == "W0" else [*args, sympy.S.NegativeOne]
    return _CLASSES[cast(Call, x).function], args


def _exponent(head: Any, args: Sequence[Any]) -> Any:
    """The argument in which a node grows at least exponentially, or else 0."""
    growing = head is sympy.Pow or _FUNCTION_NAMES.get(head) in _GROWING | {"factorial", "gamma"}
    return args[-1] if growing else sympy.S.Zero


def _is_unsized(x: Any) -> bool:
    """Whether it is a constant, such as a long sum, whose size cannot be had quickly."""
    return not x.is_Atom and not x.free_symbols and x.has(AppliedUndef, *_BIG.values())


def _is_vast(x: Any) -> bool:
    """Whether a number in it has too many digits to be an exponent: SymPy could not even print the power."""
    parts = [part for part in x.atoms(sympy.Pow, sympy.Function) if not _is_unsized(part)]
    sizes = (abs(_exponent(part.func, part.args).evalf(3)) for part in parts if not part.free_symbols)
    return any(size.is_Float and size > limits.EXACT_BITS for size in sizes)


def _compares_exactly(args: list[Any]) -> bool:
    """SymPy orders irrational numbers by floating point, and takes the modulus of a power as complex."""
    polynomial = len(args) == 1 and not args[0].is_number and not args[0].has(sympy.Pow, sympy.Function)
    return polynomial or all(a.is_Rational for a in args)


def _is_unsafe(x: Formula, args: list[Any]) -> bool:
    """Whether evaluating this node would take too long, or would give a value where there is none."""
    function = x.function if isinstance(x, Call) else "exp" if isinstance(x, Power) and x.base == E else ""
    if (function or isinstance(x, Power)) and any(map(_is_unsized, args)):
        return True
    if function in _COUNTING:
        return any(a.is_Rational and (abs(a) > _LARGE or a < 0) for a in args)
    if function in _GROWING:
        coefficients = [term.as_coeff_Mul()[0] for term in sympy.Add.make_args(args[0])]
        large = args[0].has(sympy.log) and any(abs(c) > _LARGE for c in coefficients)
        return large or (args[0].is_number and abs(args[0].evalf(3)) > limits.EXACT_BITS)
    if function or not isinstance(x, Power):
        return False
    base, exponent = args
    if not exponent.is_number:
        return False
    numbers = [base] if base.is_Rational else base.atoms(sympy.Rational)
    bits = max((max(n.p.bit_length(), n.q.bit_length()) for n in numbers), default=int(base.is_number))
    size = abs(exponent) if exponent.is_Rational else abs(exponent.evalf(3))
    root = not exponent.is_Integer and (bits > 200 or (base.is_Rational and base.p < 0))
    return bool(
        root or (exponent.is_Rational and exponent.q > _LARGE and bits > 1) or bits * size > limits.EXACT_BITS
    )


_UNREAL = "unreal"


@lru_cache(maxsize=4096)
def _needs(x: Any) -> frozenset[object]:
    """What must hold for an expression to be defined, in a form that SymPy's harmless rewriting keeps."""
    if not x.args:
        return frozenset([_UNREAL] if x in (sympy.I, sympy.zoo, sympy.nan, sympy.oo, -sympy.oo) else [])
    if isinstance(x, tuple(_BIG.values())):
        return frozenset([x])
    return _own_needs(x.func, x.args).union(*map(_needs, x.args))


def _own_needs(head: Any, args: tuple[Any, ...]) -> frozenset[object]:
    if head is sympy.Add or head is sympy.Mul or all(a.is_number for a in args):
        return frozenset()
    if head is sympy.Pow:
        base, exponent = args
        factors = [f for f in sympy.Mul.make_args(base) if not f.is_number and not isinstance(f, sympy.exp)]
        needs: list[object] = [("signed", *factors)] if factors and not exponent.is_Integer else []
        if exponent.is_Rational and exponent.p < 0:
            needs += [("nonzero", f.as_base_exp()[0]) for f in factors]
        return frozenset(needs)
    if head is sympy.log:
        return frozenset((head, a) for a in args if not a.is_number)
    name = _FUNCTION_NAMES.get(head)
    restricted = head is sympy.LambertW or (
        name and name != "binomial" and FUNCTIONS[name].domain(*[ONE] * len(args))
    )
    return frozenset([(head, args)] if restricted else [])


def from_sympy(x: Any) -> Any:
    """The formula or relation of a SymPy object, regrouped as a person would write it."""
    try:
        return _relation(x) if isinstance(x, sympy.Rel) else _formula(x, 0)
    except RecursionError:
        raise too_deep() from None


def relations(x: Any) -> list[Relation]:
    if isinstance(x, sympy.And):
        return [link for part in x.args for link in relations(part)]
    if x in (sympy.true, sympy.false):
        raise BadInput(
            f"SymPy has already reduced a relation to {x}. Write it as text, or build it with evaluate=False."
        )
    if not isinstance(x, sympy.Rel):
        raise BadInput(f"a relation such as x <= y is needed, not this {type(x).__name__}.")
    return [from_sympy(x)]


def assumed(x: Any) -> Domain:
    """An assumption. One that SymPy has found true follows from what its symbols declare."""
    if isinstance(x, sympy.Contains) and x.args[1] in (sympy.Integers, sympy.Naturals):
        name = read_name(x.args[0])
        return Domain((name >= 1,) if x.args[1] == sympy.Naturals else (), frozenset([name]))
    return Domain() if x == sympy.true else Domain(tuple(relations(x)))


def declared(x: Any) -> Domain:
    """What the symbols of an expression say of themselves."""
    signs: dict[str, Operator] = {"positive": ">", "negative": "<", "nonnegative": ">=", "nonpositive": "<="}
    domain = Domain()
    for symbol in sorted((s for s in x.free_symbols if s.is_Symbol), key=str):
        name, facts = _symbol(symbol.name), symbol.assumptions0
        op = next((op for fact, op in (signs | {"nonzero": "!="}).items() if facts.get(fact)), None)
        bounds = (Relation(name, cast(Operator, op), ZERO),) if op else ()
        domain &= Domain(bounds, frozenset([name] if facts.get("integer") else []))
    return domain


def _relation(x: Any, depth: int = 0) -> Relation:
    return Relation(_formula(x.lhs, depth), x.rel_op, _formula(x.rhs, depth))


@lru_cache(maxsize=1024)
def _symbol(text: str) -> Name:
    """A symbol is the name that its text reads as, and comes back with the same text."""
    try:
        name = read_name(text)
    except SymboundsError:
        return Name(text, (), text)
    return Name(name.text, name.args, text if text[0] != "\\" else name.spelling)


def _formula(x: Any, depth: int) -> Formula:
    if depth > 3 * limits.NESTING:
        raise too_deep()

    def inner(part: Any) -> Formula:
        return _formula(part, depth + 1)

    if x.is_Symbol:
        return _symbol(f"{x.name}_{x.dummy_index}" if x.is_Dummy else x.name)
    if x.is_Rational:
        return Number(Fraction(int(x.p), int(x.q)))
    if x.is_Float:
        return number(repr(float(x)) if x._prec == 53 and x == float(x) else str(x))
    if x.is_Atom and (known := {sympy.E: E, sympy.pi: PI, sympy.oo: INFINITY, -sympy.oo: -INFINITY}.get(x)):
        return known
    if x.is_Add:
        terms = sorted(x.args, key=lambda term: (term.as_coeff_Mul()[0].is_negative is True, term.is_Number))
        return add(*map(inner, terms))
    if x.is_Mul:
        return _regrouped(x, [inner(factor) for factor in x.args])
    if x.is_Pow:
        if (
            x.base.is_Symbol
            and x.base.is_positive
            and x.exp.could_extract_minus_sign()
            and not x.exp.is_Number
        ):
            return Power(1 / inner(x.base), inner(-x.exp))
        return Power(inner(x.base), inner(x.exp))
    if isinstance(x, sympy.UnevaluatedExpr):
        return inner(x.args[0])
    if isinstance(x, sympy.Indexed):
        holes = ",".join(f"#{n + 1}" for n in range(len(x.indices)))
        return Name(f"{head_of(_symbol(x.base.name))}_{{{holes}}}", tuple(map(inner, x.indices)))
    if isinstance(x, AppliedUndef):
        text, holes = x.func.__name__, ",".join(f"#{n + 1}" for n in range(len(x.args)))
        return Name(text if "#" in text else f"{head_of(_symbol(text))}({holes})", tuple(map(inner, x.args)))
    for kind, big in _BIG.items():
        if isinstance(x, big) and all(len(ends) == 3 for ends in x.limits):
            body = inner(x.function)
            for index, low, high in x.limits:
                body = Big(kind, body, cast(Name, inner(index)), inner(low), inner(high))
            return body
    if isinstance(x, sympy.Piecewise) and x.args[-1].cond == sympy.true:
        result = inner(x.args[-1].expr)
        for piece in reversed(x.args[:-1]):
            for case in piece.cond.args if isinstance(piece.cond, sympy.Or) else [piece.cond]:
                result = choice(relations(case), inner(piece.expr), result)
        return result
    if isinstance(x, sympy.LambertW) and (branch := inner(x.args[1]) if x.args[1:] else ZERO) in BRANCHES:
        return call(BRANCHES[branch], inner(x.args[0]))
    if isinstance(x, sympy.log) and len(x.args) == 2:
        return call("log_base", *map(inner, x.args))
    if isinstance(x, sympy.polygamma) and x.args[0] == 0:
        return call("digamma", inner(x.args[1]))
    if (name := _FUNCTION_NAMES.get(x.func)) and FUNCTIONS[name].arity in (None, len(x.args)):
        return call(name, *map(inner, x.args))
    raise BadInput(
        f"SymPy's {type(x).__name__} is not a real formula that symbounds reads. "
        "Write it with elementary functions, or give it a name."
    )


def _regrouped(x: Any, factors: list[Formula]) -> Formula:
    """Put back under a root the constants, and the roots of positive symbols, that SymPy took out."""
    half = sympy.S.Half
    roots = {n: f for n, f in enumerate(x.args) if f.is_Pow and f.exp in (half, -half)}
    free = [n for n, f in roots.items() if not (f.base.is_Atom and f.base.is_positive)]
    if len(roots) > 1 and len(free) <= 1 and all(roots[n].exp == half for n in free):
        radicands = [cast(Power, factors[n]).base ** (1 if f.exp == half else -1) for n, f in roots.items()]
        factors = [factor for n, factor in enumerate(factors) if n not in roots]
        match factors[:1], radicands[0]:
            case [Number(c)], Number(k) if k.denominator == 1 and c.denominator % k == 0:
                factors[0], radicands[0] = Number(c * k), Number(1 / k)
        factors.append(sqrt(mul(*sorted(radicands, key=is_divisor))))
    return mul(*sorted(factors, key=is_divisor))
