"""SymPy expressions that stay as they are until their value is asked for.

`evaluate=False` does not last. Even printing works an expression out: SymPy finds the value of each
constant to order the terms of a sum, and rebuilds a product to take out its sign. With 1/9^9^9 or
floor(exp(exp(20))) in it, that never ends. The classes here are subclasses of SymPy's own, with the
same names, whose instances equal the ordinary ones but resist being rebuilt.
"""

from collections.abc import Sequence
from functools import cache
from typing import Any

import sympy
from mpmath.libmp import prec_to_dps


def unevaluated(head: Any, args: Sequence[Any]) -> Any:
    """The node of this class with exactly these arguments."""
    if not issubclass(head, sympy.Sum | sympy.Product | sympy.Integral):
        return head(*args, evaluate=False)
    built = sympy.Expr.__new__(head, *args)
    built.is_commutative = True
    return built


class _Inert:
    __slots__ = ()
    args: tuple[Any, ...]

    @property
    def func(self) -> Any:
        """The ordinary class."""
        return type(self).__bases__[1]

    def as_base_exp(self) -> tuple[Any, Any]:
        """SymPy rebuilds a product from these, so the base of a power is shielded."""
        if self.func is sympy.Pow:
            return sympy.UnevaluatedExpr(self.args[0]), self.args[1]
        return self, sympy.S.One

    def as_numer_denom(self) -> tuple[Any, Any]:
        return self, sympy.S.One

    def _eval_power(self, _exponent: Any) -> None:
        return None

    def _eval_evalf(self, bits: int) -> Any:
        ordinary = unevaluated(self.func, self.args)
        return None if ordinary.free_symbols else ordinary.evalf(prec_to_dps(bits) + 1)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, self.func) and self.args == other.args

    def __hash__(self) -> int:
        return self.func.__hash__(self)

    def __reduce_ex__(self, _protocol: object) -> Any:
        return unevaluated, (self.func, self.args)


class _Unsized(_Inert):
    __slots__ = ()
    is_number = False


@cache
def inert(head: Any) -> Any:
    """The variant of a class that SymPy does not take apart. It may still find a few digits of it."""
    return type(head)(head.__name__, (_Inert, head), {"__slots__": ()})


@cache
def unsized(head: Any) -> Any:
    """The inert variant that does not count as a number, so that SymPy seeks no digits of it unasked."""
    return type(head)(head.__name__, (_Unsized, head), {"__slots__": ()})
