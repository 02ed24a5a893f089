"""Terms: sums of rational multiples of products of rational powers of atoms.

This file is the ring arithmetic alone. Which atoms stand for a formula is decided in `normal`.
Atoms and monomials are interned, so they compare by identity, and they are ordered by content, so
that nothing depends on what was computed earlier. An atom under a fractional exponent is
nonnegative, and one under a negative exponent is nonzero, wherever the term is defined.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache, reduce
from math import comb, prod
from operator import attrgetter
from threading import Lock
from typing import Any, TypeAlias
from weakref import WeakValueDictionary

from flint import fmpq

from symbounds.core.deadline import tick
from symbounds.core.errors import TooLarge
from symbounds.core.limits import EXACT_BITS

Rational: TypeAlias = Any  # flint.fmpq
Operand: TypeAlias = "Term | int | Rational"
BINDERS = ("sum", "product", "integral")
MOST_PRODUCTS = 50_000  # of one monomial by another, in one multiplication
_HIGHEST_EXPANDED, _LONGEST_EXPANDED = 64, 1500  # a higher or longer power of a sum is not multiplied out
_LONGEST_ATOM = 200_000  # characters, written out
Q0, Q1 = fmpq(0), fmpq(1)

_interned: WeakValueDictionary[object, Any] = WeakValueDictionary()
_interning = Lock()
_KEY = attrgetter("key")


class Atom:
    """What the ring cannot see into. By `head`:

    name      the variable or quantity `label`, which may have arguments
    constant  pi, or oo as the limit of a sum or integral
    base      its one argument: a prime or a sum, under a negative or fractional exponent
    exp       exp of a monomial, so that exp(2x + y) is exp(x)^2 exp(y)
    power     x^y, where x is not known to be positive, or is a sum too long to multiply out
    family    all the quantities with this `label`, whatever their arguments; only among `variables`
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
    def is_transcendental(self) -> bool:
        """Whether this varies, and is neither a name nor a base."""
        return self.head not in ("name", "base") and bool(self.variables)

    @property
    def is_alternating(self) -> bool:
        """Whether this is a power of -1."""
        return self.head == "power" and self.args[0].rational == -1

    @property
    def degree(self) -> int:
        """The n of a power x^n, for whole n > 0, that is kept as one atom. For any other atom, 0."""
        r = self.args[1].rational if self.head == "power" else None
        return int(r) if r is not None and r.q == 1 and r > 0 else 0

    @property
    def index(self) -> Atom:
        """The bound variable of a sum, product or integral."""
        return variable(self.label)

    @property
    def value(self) -> Term:
        """What the atom stands for, as a term: a base is opened up."""
        return self.args[0] if self.head == "base" else self.term

    def __lt__(self, other: Atom) -> bool:
        return self.key < other.key

    def __repr__(self) -> str:
        return self.key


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
    """A product of powers of distinct atoms. Make one with `monomial`."""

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

    def where(self, test: Callable[[Atom], object]) -> Monomial:
        """The product of the powers whose atoms pass the test."""
        return monomial((a, e) for a, e in self.powers.items() if test(a))

    def without(self, *atoms: Atom) -> Monomial:
        return self.where(lambda a: a not in atoms)

    def separated(self, x: Atom) -> tuple[Monomial, Monomial]:
        """The factor that depends on x, and the factor that does not."""
        return self.where(lambda a: x in a.variables), self.where(lambda a: x not in a.variables)

    @property
    def exponent(self) -> Term:
        """The y for which the exponentials among the factors multiply to exp(y)."""
        return total(a.args[0] * e for a, e in self.powers.items() if a.head == "exp")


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

    __slots__ = ("_all_atoms", "_atoms", "_hash", "_ordered", "_text", "_variables", "coefficients")

    def __init__(self, coefficients: dict[Monomial, Rational]) -> None:
        self.coefficients = coefficients
        self._atoms: tuple[Atom, ...] | None = None
        self._all_atoms: tuple[Atom, ...] | None = None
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
        return self.offset if len(self.coefficients) == (UNIT in self.coefficients) else None

    @property
    def atom(self) -> Atom | None:
        """The atom, if the term is nothing more."""
        if len(self) == 1 and (only := next(iter(next(iter(self.coefficients)).powers), None)):
            return only if only.term == self else None
        return None

    def atoms(self) -> list[Atom]:
        """The atoms at the top level, in order."""
        if self._atoms is None:
            self._atoms = tuple(sorted({a for m in self.coefficients for a in m.powers}, key=_KEY))
        return list(self._atoms)

    def all_atoms(self) -> list[Atom]:
        """The atoms at every depth outside the bodies of sums and integrals, inner ones first."""
        if self._all_atoms is None:
            found = []
            for a in self.atoms():
                for arg in a.args[1:] if a.head in BINDERS else a.args:
                    found += arg.all_atoms()
                found.append(a)
            self._all_atoms = tuple(dict.fromkeys(found))
        return list(self._all_atoms)

    def mentions(self, *heads: str) -> bool:
        """Whether an atom with one of these heads occurs at any depth, even in the body of a sum."""
        return any(f"~{head}" in repr(self) for head in heads)

    def summands(self) -> list[Term]:
        return [m.term * c for m, c in self.ordered()]

    def where(self, test: Callable[[Monomial], object]) -> Term:
        """The sum of the summands whose monomials pass the test."""
        return Term({m: c for m, c in self if test(m)})

    def having(self, a: Atom) -> Term:
        """The sum of the summands that have a power of the atom as a factor."""
        return self.where(lambda m: a in m.powers)

    def coefficient(self, a: Atom) -> Term:
        """What multiplies the first power of the atom."""
        return Term({m.without(a): c for m, c in self if m.powers.get(a) == 1})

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
        if (products := len(self.coefficients) * len(other.coefficients)) > 100:
            tick()
            afford(products)
        result: dict[Monomial, Rational] = {}
        for m, c in self:
            for n, d in other.coefficients.items():
                for product, k in _times(m, n):
                    result[product] = result.get(product, Q0) + c * d * k
        return Term({m: c for m, c in result.items() if c})

    __rmul__ = __mul__

    def __pow__(self, exponent: Rational | int) -> Term:
        """A power, by no identity that needs a sign.

        A sum becomes an atom under a root or a bar, and so does a power of it too large to multiply out.
        """
        if (r := fmpq(exponent)) == 1:
            return self
        if len(self) == 1 and r.q == 1:
            ((m, c),) = self
            if abs(c) != 1 and c.height_bits() * abs(r) > EXACT_BITS:
                base = c if c > 0 and c.q == 1 else f"({c})"
                raise TooLarge(f"the number {base}^{r} has too many digits to hold exactly.")
            return powers((a, e * r) for a, e in m.powers.items()) * (c ** (r.p % 2 if abs(c) == 1 else r.p))
        if r.q != 1 or r < 0:
            return powers([(self.atom or atom("base", self), r)])
        if not (r and self):
            return ZERO if r else ONE
        if r > 2 and (r > _HIGHEST_EXPANDED or _length_of_power(self, int(r)) > _LONGEST_EXPANDED):
            return atom("power", self, number(r)).term
        if any(c.height_bits() * r > EXACT_BITS for _, c in self):
            raise TooLarge(f"a sum to the power {r} has too many digits to hold exactly.")
        half = self ** (r.p // 2)
        return half * half * self if r.p % 2 else half * half


def afford(products: int) -> None:
    """Refuse, before any work is done, a multiplication that takes too many products of monomials."""
    if products > MOST_PRODUCTS:
        raise TooLarge("the formula is too long once its brackets are multiplied out.")


def _length_of_power(term: Term, n: int) -> int:
    """About how many monomials term^n has.

    There is at most one for each way to choose n summands, and one for each combination of degrees.
    """
    degrees = ([m.powers.get(a, Q0) for m, _ in term] for a in term.atoms())
    combinations = prod(int((max(d) - min(d)) / reduce(fmpq.gcd, d)) * n + 1 for d in degrees)
    return min(comb(len(term) + n - 1, n), combinations)


def number(value: Rational | int) -> Term:
    return Term({UNIT: fmpq(value)} if value else {})


def as_term(x: Operand) -> Term:
    return x if isinstance(x, Term) else number(x)


def total(terms: Iterable[Term]) -> Term:
    result: dict[Monomial, Rational] = {}
    for term in terms:
        for m, c in term.coefficients.items():
            result[m] = result[m] + c if m in result else c
    return Term({m: c for m, c in result.items() if c})


def product(terms: Iterable[Term]) -> Term:
    result = ONE
    for term in terms:
        result = term if result is ONE else result * term
    return result


def powers(pairs: Iterable[tuple[Atom, Rational]]) -> Term:
    """The product of powers of distinct atoms. Whole powers of a base are multiplied out; (-1)^2k is 1."""
    kept, expanded = [], []
    for a, e in pairs:
        if a.head == "base" and (e >= 1 or (e < 0 and a.args[0].rational is not None)):
            expanded.append(a.args[0] ** e.floor())
            e -= e.floor()
        elif a.head == "power" and a.is_alternating and e.q == 1:
            e = fmpq(e.p % 2)
        kept.append((a, e))
    return product([monomial(kept).term, *expanded])


@lru_cache(maxsize=1 << 16)
def _times(m: Monomial, n: Monomial) -> tuple[tuple[Monomial, Rational], ...]:
    exponents = dict(m.powers)
    for a, e in n.powers.items():
        exponents[a] = exponents.get(a, Q0) + e
    return tuple(powers(exponents.items()))


UNIT = monomial([])
ZERO, ONE, HALF = number(0), number(1), number(fmpq(1, 2))
PI, INFINITY = (atom("constant", label=name).term for name in ("pi", "oo"))
