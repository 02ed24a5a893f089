"""Formulas as SymPy objects.

SymPy evaluates as it builds, and that can erase a domain (x/x), leave the reals (log(-1)), compare
numbers wrongly, or never return (9^9^9). So each node is built in SymPy's ordinary way only where
that is safe, and is otherwise left unevaluated. Where even printing it might never end, it is made
inert; see `sympy_inert`.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from typing import Any, cast

import sympy
from sympy.functions.elementary.piecewise import ExprCondPair

from symbounds.core import limits
from symbounds.core.errors import TooLarge
from symbounds.core.formula import (
    INFINITY,
    ONE,
    Add,
    Big,
    BigKind,
    Call,
    Choice,
    Constant,
    E,
    Formula,
    Mul,
    Name,
    Number,
    Power,
    Relation,
    log,
)
from symbounds.core.functions import FUNCTIONS
from symbounds.notation.spelling import identifier, spelled_alike
from symbounds.notation.sympy_inert import inert, unevaluated, unsized

BIG_CLASSES: dict[BigKind, Any] = {"sum": sympy.Sum, "product": sympy.Product, "integral": sympy.Integral}
_CLASSES = {name: getattr(sympy, name) for name in FUNCTIONS if hasattr(sympy, name)}
_CLASSES |= {"max": sympy.Max, "min": sympy.Min, "abs": sympy.Abs}
FUNCTION_NAMES = {function: name for name, function in _CLASSES.items()}
_CONSTANTS = {"e": sympy.E, "pi": sympy.pi, "oo": sympy.oo}
_COMPARING = {"max", "min", "abs", "sign", "floor", "ceiling"}
_COUNTING = {"factorial", "gamma", "loggamma", "digamma", "binomial", "harmonic", "zeta"}
_HYPERBOLIC = {"sinh", "cosh", "tanh"}
_LARGE = 1000  # the largest argument at which SymPy may work out a factorial or a zeta value
_ROOT_BITS = 200  # of the longest number that SymPy may factor, to simplify its root
_DEEP = 6  # functions inside one another; the cost of a few digits doubles with each
_TOWER = 2**limits.EXACT_BITS  # past this exponent, SymPy cannot even hold the size of a power
_VAST = 10**100  # past this argument, even a few digits of a function's value may take SymPy long


def to_sympy(x: Formula | Relation) -> Any:
    """The SymPy expression or relation. Its symbols carry no assumptions, and have the user's names."""
    x = spelled_alike(x)
    return _Builder().relation(x) if isinstance(x, Relation) else _Builder().build(x)


def conjunction(links: Sequence[Relation]) -> Any:
    built = [to_sympy(link) for link in links]
    return built[0] if len(built) == 1 else sympy.And(*built, evaluate=False)


class _Builder:
    def __init__(self) -> None:
        self.bound: list[Name] = []  # the indices of the operators round the node at hand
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
        return self.node(_for_sympy(x))

    def node(self, x: Formula) -> Any:
        """A sum, a product, a power or a function's value."""
        before = self.rigid
        args = [self.build(part) for part in x.parts]
        if x == -INFINITY:
            return -sympy.oo
        head, args = _head(x, args)
        if _is_hard_to_size(head, tuple(args)):
            self.rigid += 1
            return unsized(head)(*args, evaluate=False)
        if (costly := _is_costly(head, args)) or self.rigid > before:
            self.rigid += 1
            explosive = (
                costly and head is sympy.Pow and not args[0].is_Add
            )  # SymPy leaves a sum's power alone
            return (inert(head) if explosive else head)(*args, evaluate=False)
        return self.evaluated(head, args)

    def evaluated(self, head: Any, args: list[Any]) -> Any:
        """The node as SymPy builds it, provided that it stays real and keeps its domain."""
        if FUNCTION_NAMES.get(head) in _COMPARING and not _compares_exactly(args):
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
        head = BIG_CLASSES[x.kind] if x.variables() else unsized(BIG_CLASSES[x.kind])
        return head(body, ends) if self.rigid == before else unevaluated(head, (body, ends))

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


def _for_sympy(x: Formula) -> Formula:
    """SymPy mishandles a logarithm with a base, unless it can work it out at once: it may drop the base."""
    match x:
        case Call("log_base", (top, base)) if not (_is_short_number(top) and _is_short_number(base)):
            return log(top) / log(base)
    return x


def _is_short_number(x: Formula) -> bool:
    return isinstance(x, Number) and 0 < x.value.numerator * x.value.denominator < _VAST and x != ONE


def _head(x: Formula, args: list[Any]) -> tuple[Any, list[Any]]:
    """The SymPy class of a node, and its arguments as that class takes them."""
    match x:
        case Add():
            return sympy.Add, args
        case Mul():
            return sympy.Mul, args
        case Power() if args[0].as_coeff_Mul()[0] not in (0, 1) and args[1].is_Rational and args[1] < -_LARGE:
            # To print a negative power in LaTeX, SymPy would work out the positive one.
            return sympy.Pow, [sympy.Pow(args[0], -1, evaluate=args[0].is_Rational is True), -args[1]]
        case Power(base):
            return (sympy.exp, args[1:]) if base == E else (sympy.Pow, args)
        case Call("log_base"):
            return sympy.log, args
        case Call("W0" | "W-1" as branch):
            return sympy.LambertW, args if branch == "W0" else [*args, sympy.S.NegativeOne]
    return _CLASSES[cast(Call, x).function], args


def _size(x: Any) -> Any:
    """The absolute value of a constant, roughly. It is 0 for anything else."""
    size = abs(x if x.is_Rational else x.evalf(3)) if x.is_number else sympy.S.Zero
    return size if size.is_Number and size.is_finite else 0


def _depth(x: Any) -> int:
    """How many functions and powers stand inside one another."""
    return max(map(_depth, x.args), default=0) + (x.is_Pow or x.is_Function)


@lru_cache(maxsize=4096)
def _is_hard_to_size(head: Any, args: tuple[Any, ...]) -> bool:
    """Whether SymPy may hang or fail in finding a few digits of this node. Too tall a tower is refused."""
    name, constant = FUNCTION_NAMES.get(head), all(a.is_number for a in args)
    if head in (sympy.Add, sympy.Mul) or (name in _COMPARING and all(a.is_Rational for a in args)):
        return False
    size = 0 if head is sympy.log else max(map(_size, args[1:] if head is sympy.Pow else args))
    if size > _TOWER and (head is sympy.Pow or name in ("exp", "sinh", "cosh", "factorial", "gamma")):
        raise TooLarge(
            "a tower of powers this tall cannot be a SymPy number. Work with its logarithm instead."
        )
    if size > (_LARGE if name in _COUNTING else _VAST):
        return True
    if not constant or (head is sympy.Pow and args[1].is_Integer and args[0].is_Rational):
        return False
    if max(map(_depth, args)) >= _DEEP:
        return True
    try:
        return not head(*args, evaluate=False).evalf(3).is_Number
    except (
        ArithmeticError,
        ValueError,
    ):  # at a pole, outside the domain, or too near a whole number to round
        return True


def _compares_exactly(args: list[Any]) -> bool:
    """SymPy orders irrational numbers by floating point, and takes the modulus of a power as complex."""
    polynomial = len(args) == 1 and not args[0].is_number and not args[0].has(sympy.Pow, sympy.Function)
    return polynomial or all(a.is_Rational for a in args)


def _is_costly(head: Any, args: list[Any]) -> bool:
    """Whether evaluating this node would take too long, or would give a value where there is none."""
    name = FUNCTION_NAMES.get(head)
    if name in _COUNTING:
        return any(a.is_number and not (a.is_Rational and a >= 0) for a in args)
    if name in _HYPERBOLIC:  # SymPy multiplies out the argument, to find its imaginary part
        return _depth(args[0]) > 1 or any(
            p.exp.is_Integer and abs(p.exp) > 2 for p in args[0].atoms(sympy.Pow)
        )
    if name == "exp":  # SymPy turns exp(c log x) into x^c
        coefficients = [term.as_coeff_Mul()[0] for term in sympy.Add.make_args(args[0])]
        large = args[0].has(sympy.log) and any(abs(c) > _LARGE for c in coefficients)
        return bool(large or _size(args[0]) > limits.EXACT_BITS)
    return head is sympy.Pow and args[1].is_number and _is_costly_power(*args)


def _is_costly_power(base: Any, exponent: Any) -> bool:
    numbers = base.atoms(sympy.Rational)
    bits = max((max(n.p.bit_length(), n.q.bit_length()) for n in numbers), default=int(base.is_number))
    hard_root = not exponent.is_Integer and (bits > _ROOT_BITS or (base.is_Rational and base.p < 0))
    high_root = exponent.is_Rational and exponent.q > _LARGE and bits > 1
    return bool(hard_root or high_root or bits * _size(exponent) > limits.EXACT_BITS)


_UNREAL = "unreal"


@lru_cache(maxsize=4096)
def _needs(x: Any) -> frozenset[object]:
    """What must hold for an expression to be defined, in a form that SymPy's harmless rewriting keeps."""
    if not x.args:
        return frozenset([_UNREAL] if x in (sympy.I, sympy.zoo, sympy.nan, sympy.oo, -sympy.oo) else [])
    if isinstance(x, tuple(BIG_CLASSES.values())):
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
    name = FUNCTION_NAMES.get(head)
    restricted = head is sympy.LambertW or (
        name and name != "binomial" and FUNCTIONS[name].domain(*[ONE] * len(args))
    )
    return frozenset([(head, args)] if restricted else [])
