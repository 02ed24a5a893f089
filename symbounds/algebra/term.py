"""Terms: sums of rational multiples of products of rational powers of atoms.

This file is the ring arithmetic alone. Which atoms stand for a formula is decided in `normal`.
Atoms and monomials are interned, so they compare by identity, and they are ordered by content, so
that nothing depends on what was computed earlier. An atom under a fractional exponent is
nonnegative, and one under a negative exponent is nonzero, wherever the term is defined.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import lru_cache
from threading import Lock
from typing import Any, TypeAlias
from weakref import WeakValueDictionary

from flint import fmpq

from symbounds.core.deadline import tick
from symbounds.core.errors import TooLarge
from symbounds.core.limits import EXACT_BITS

Rational: TypeAlias = Any  # flint.fmpq
Operand: TypeAlias = "Term | int | Rational"
MOST_MONOMIALS, _LONGEST_ATOM = 5_000, 200_000  # the latter in characters, written out
Q0, Q1 = fmpq(0), fmpq(1)

_interned: WeakValueDictionary[object, Any] = WeakValueDictionary()
_interning = Lock()


class Atom:
    """What the ring cannot see into. By `head`:

    name      the variable or quantity `label`, which may have arguments
    constant  pi, or oo as the limit of a sum or integral
    base      its one argument: a prime or a sum, under a negative or fractional exponent
    exp       exp of a monomial, so that exp(2x + y) is exp(x)^2 exp(y)
    power     x^y, where x is not known to be positive, or is a sum and y is a large whole number
    choice    args[1] if the sign of args[0] is in the set `label`, else args[2]
    sum, product, integral   of args[0] from args[1] to args[2], in the variable `label`
    any other head is a function of `core.functions`.
    """

    __slots__ = ("__weakref__", "args", "head", "key", "label", "term", "variables")

    def __init__(self, head: str, args: tuple[Term, ...], label: str, key: str) -> None:
        self.head, self.args, self.label, self.key = head, args, label, key
        self.variables: frozenset[Atom] = frozenset().union(*(arg.variables for arg in args))
        if head == "name":
            self.variables |= {self, atom("family", label=label)} if args else {self}
        elif head in BINDERS:
            free = {x for x in args[0].variables if self.index not in x.variables}
            self.variables = args[1].variables | args[2].variables | free
        self.term: Term

    @property
    def is_variable(self) -> bool:
        return self.head == "name" and not self.args

    @property
    def index(self) -> Atom:
        return variable(self.label)

    def __lt__(self, other: Atom) -> bool:
        return self.key < other.key

    def __repr__(self) -> str:
        return self.key


BINDERS = ("sum", "product", "integral")


def atom(head: str, *args: Term, label: str = "") -> Atom:
    found: Atom | None = _interned.get((head, label, args))
    if found is None:
        key = label if head == "name" else f"~{head}{label}"
        made = Atom(head, args, label, f"{key}({', '.join(map(repr, args))})" if args else key)
        if len(made.key) > _LONGEST_ATOM:
            raise TooLarge("the formula is too long once its functions are written out.")
        with _interning:
            found = _interned.setdefault((head, label, args), made)
    if not hasattr(found, "term"):
        found.term = monomial([(found, Q1)]).term
    return found


def variable(text: str) -> Atom:
    return atom("name", label=text)


class Monomial:
    __slots__ = ("__weakref__", "key", "powers", "term", "variables")

    def __init__(self, powers: list[tuple[Atom, Rational]]) -> None:
        self.powers: dict[Atom, Rational] = dict(powers)
        self.key = "*".join(a.key if e == 1 else f"{a.key}^{e}" for a, e in powers)
        self.variables: frozenset[Atom] = frozenset().union(*(a.variables for a, _ in powers))
        self.term = Term({self: Q1})

    def __lt__(self, other: Monomial) -> bool:
        return self.key < other.key

    def __repr__(self) -> str:
        return self.key or "1"


def monomial(powers: Iterable[tuple[Atom, Rational]]) -> Monomial:
    ordered = sorted(((a, e) for a, e in powers if e), key=lambda pair: pair[0].key)
    key = tuple((a, e.p, e.q) for a, e in ordered)
    found: Monomial | None = _interned.get(key)
    if found is None:
        with _interning:
            found = _interned.setdefault(key, Monomial(ordered))
    return found


class Term:
    """An immutable sum. It is falsy exactly when it has no monomials."""

    __slots__ = ("_hash", "_ordered", "_text", "_variables", "coefficients")

    def __init__(self, coefficients: dict[Monomial, Rational]) -> None:
        self.coefficients = coefficients
        self._hash: int | None = None
        self._ordered: list[tuple[Monomial, Rational]] | None = None
        self._text: str | None = None
        self._variables: frozenset[Atom] | None = None

    def __iter__(self) -> Iterator[tuple[Monomial, Rational]]:
        return iter(self.coefficients.items())

    def __len__(self) -> int:
        return len(self.coefficients)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Term) and self.coefficients == other.coefficients

    def __hash__(self) -> int:
        if self._hash is None:
            self._hash = hash(frozenset((m, c.p) for m, c in self))
        return self._hash

    def __repr__(self) -> str:
        if self._text is None:
            pieces = (m.key if c == 1 and m.key else f"{c} {m.key}".strip() for m, c in self.ordered())
            self._text = " + ".join(pieces) or "0"
        return self._text

    def ordered(self) -> list[tuple[Monomial, Rational]]:
        if self._ordered is None:
            self._ordered = sorted(self, key=lambda pair: pair[0].key)
        return self._ordered

    @property
    def variables(self) -> frozenset[Atom]:
        """The free names, with or without arguments, and a "family" atom for each text that has them."""
        if self._variables is None:
            self._variables = frozenset().union(*(m.variables for m in self.coefficients))
        return self._variables

    @property
    def offset(self) -> Rational:
        """The rational summand."""
        return self.coefficients.get(UNIT, Q0)

    @property
    def rational(self) -> Rational | None:
        """The value, if the term is a rational number."""
        return self.offset if len(self) == (UNIT in self.coefficients) else None

    @property
    def atom(self) -> Atom | None:
        """The atom, if the term is nothing more."""
        if len(self) == 1 and (only := next(iter(next(iter(self.coefficients)).powers), None)):
            return only if only.term == self else None
        return None

    def atoms(self) -> list[Atom]:
        """The atoms at the top level, in order."""
        return sorted({a for m in self.coefficients for a in m.powers})

    def all_atoms(self) -> list[Atom]:
        """The atoms at every depth outside the bodies of sums and integrals, inner ones first."""
        found: dict[Atom, None] = {}
        for a in self.atoms():
            for arg in a.args[a.head in BINDERS :]:
                found.update(dict.fromkeys(arg.all_atoms()))
            found[a] = None
        return list(found)

    def __add__(self, other: Operand) -> Term:
        return total((self, as_term(other)))

    __radd__ = __add__

    def __neg__(self) -> Term:
        return Term({m: -c for m, c in self})

    def __sub__(self, other: Operand) -> Term:
        return total((self, -as_term(other)))

    def __rsub__(self, other: Operand) -> Term:
        return -self + other

    def __mul__(self, other: Operand) -> Term:
        if not isinstance(other, Term):
            return Term({m: c * other for m, c in self} if other else {})
        if len(other) == 1 and UNIT in other.coefficients:
            return self * other.offset
        if len(self) * len(other) > 100:
            tick()
            if len(self) * len(other) > 10 * MOST_MONOMIALS:
                raise TooLarge("the formula is too long once its brackets are multiplied out.")
        result: dict[Monomial, Rational] = {}
        for m, c in self:
            for n, d in other:
                for product, k in _times(m, n):
                    result[product] = result.get(product, Q0) + c * d * k
        return Term({m: c for m, c in result.items() if c})

    __rmul__ = __mul__

    def __pow__(self, exponent: Rational | int) -> Term:
        """A power, by no identity that needs a sign: a sum under a root or a bar becomes an atom."""
        r = fmpq(exponent)
        if len(self) == 1 and r.q == 1:
            ((m, c),) = self
            if abs(c) != 1 and c.height_bits() * abs(r) > EXACT_BITS:
                raise TooLarge(f"the number {c}^{r} has too many digits to hold exactly.")
            return powers((a, e * r) for a, e in m.powers.items()) * (c ** (r.p % 2 if abs(c) == 1 else r.p))
        if r.q != 1 or r < 0:
            return powers([(self.atom or atom("base", self), r)])
        if r < 2:
            return self if r else ONE
        if any(c.height_bits() * r > EXACT_BITS for _, c in self):
            raise TooLarge(f"a sum to the power {r} has too many digits to hold exactly.")
        half = self ** (r.p // 2)
        return half * half * self if r.p % 2 else half * half


def number(value: Rational | int) -> Term:
    return Term({UNIT: fmpq(value)} if value else {})


def as_term(x: Operand) -> Term:
    return x if isinstance(x, Term) else number(x)


def total(terms: Iterable[Term]) -> Term:
    result: dict[Monomial, Rational] = {}
    for term in terms:
        for m, c in term:
            result[m] = result[m] + c if m in result else c
    return Term({m: c for m, c in result.items() if c})


def product(terms: Iterable[Term]) -> Term:
    result = ONE
    for term in terms:
        result = term if result is ONE else result * term
    return result


def powers(pairs: Iterable[tuple[Atom, Rational]]) -> Term:
    """The product of powers of distinct atoms. Whole powers of a base are multiplied out."""
    kept, expanded = [], []
    for a, e in pairs:
        if a.head == "base" and (e >= 1 or (e < 0 and a.args[0].rational is not None)):
            expanded.append(a.args[0] ** e.floor())
            e -= e.floor()
        kept.append((a, e))
    return product([monomial(kept).term, *expanded])


@lru_cache(maxsize=1 << 16)
def _times(m: Monomial, n: Monomial) -> tuple[tuple[Monomial, Rational], ...]:
    exponents = dict(m.powers)
    for a, e in n.powers.items():
        exponents[a] = exponents.get(a, Q0) + e
    return tuple(powers(exponents.items()))


UNIT = monomial([])
ZERO, ONE = number(0), number(1)
PI, INFINITY = (atom("constant", label=name).term for name in ("pi", "oo"))
