"""An equation above one of its solutions, with bounded unknowns in place of its special functions.

If the solution tends to infinity, then so does every y above it, and whatever depends on y alone may
be replaced by its expansion for large y. The rest needs bounds that hold for every argument.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice

from flint import fmpq

from symbounds.algebra.normal import Normalizer, substitute
from symbounds.algebra.signs import NONNEGATIVE, POSITIVE, Knowledge
from symbounds.algebra.solve import collect
from symbounds.algebra.term import Atom, Rational, Term, number, total
from symbounds.asymptotics.germs import Germs
from symbounds.asymptotics.implicit.equation import Equation, Root
from symbounds.asymptotics.multiseries import is_elementary
from symbounds.asymptotics.scale import NoRate
from symbounds.core.errors import Undefined


def enclosures(equation: Equation, root: Root) -> Iterator[Equation]:
    """Ever closer ones, as far as the root's own number of terms calls for."""
    seen = {equation.f}
    for detail in range(1, len(root.terms) + 3) if not equation.is_elementary else ():
        with suppress(NoRate, Undefined):
            if (found := _Encloser(equation, root, detail).enclosed()).f not in seen:
                seen.add(found.f)
                yield found


class _Encloser:
    def __init__(self, equation: Equation, root: Root, detail: int) -> None:
        self.equation, self.x, self.y = equation, equation.x, equation.y
        self.large = Germs(self.y, equation.oracle, detail)  # it also keeps the ranges of the unknowns
        germs = equation.germs
        self.is_large = any(germs.sign(c) == POSITIVE == germs.order.growth(s) for c, s in root.terms[:1])
        self.known = (
            germs.everywhere.assume(self.y.term - 3, NONNEGATIVE) if self.is_large else germs.everywhere
        )
        for term, signs in equation.constraints:
            self.known = self.known.assume(term, signs)
        self._values: dict[Atom, Term] = {}

    def enclosed(self) -> Equation:
        equation = self.equation
        f = total(
            self._atomwise(m.term) * self._coefficient(c) for m, c in collect(equation.f, self.x).items()
        )
        constraints = [(self._atomwise(term), signs) for term, signs in equation.constraints]
        return Equation(f, self.x, self.y, constraints, self.large.oracle)

    def _special(self, term: Term) -> list[Atom]:
        return [a for a in term.all_atoms() if self.y in a.variables and not is_elementary(a)]

    def _coefficient(self, term: Term) -> Term:
        """A term free of x is expanded as a whole, so that its parts can cancel."""
        if self.is_large and self._special(term):
            with suppress(NoRate):
                return self._truncated(term)
        return self._atomwise(term)

    def _truncated(self, term: Term) -> Term:
        """Its first terms for large y, and an unknown multiple of the next."""
        large, terms = self.large, list[Term]()
        for c, s in islice(large.leads(large.elementary(term)), large.detail + 1):
            if s.variables & large.unknowns:
                raise NoRate("its order oscillates")
            if len(terms) == large.detail:
                return total(terms) + large.bounded() * large.term(s)
            terms.append(c * large.term(s))
        return total(terms)

    def _atomwise(self, term: Term) -> Term:
        for a in self._special(term):
            if a not in self._values:
                if self.is_large and self.x not in a.variables:
                    self._values[a] = self.large.elementary(a.term)
                elif (enclosed := bounds(a, self.known, self.large.bounded)) is not None:
                    self._values[a] = self._atomwise(enclosed)
        return substitute(term, self._values, self.known)


def bounds(a: Atom, known: Knowledge, between: Callable[[Rational, Rational], Term]) -> Term | None:
    """An elementary term that equals the atom where it is defined, for some value `between` two numbers."""
    n, z = Normalizer(known), a.args[0]
    match a.head:
        case "ceiling":
            return z + between(0, 1)
        case "sin" | "cos":
            return between(-1, 1)
        case "erfc" if n.knows(z, NONNEGATIVE):  # 1/e < (1 + z) exp(z^2) erfc(z) <= 1
            return n.divide(n.exp(-(z**2) - between(0, 1)), 1 + z)
        case "zeta":  # 1/2 < zeta(z) - 1/(z - 1) < 1
            return n.power(z - 1, number(-1)) + between(fmpq(1, 2), 1)
        case "digamma":  # 1/(2z) < log z - digamma(z) < 1/z
            return n.log(z) - n.divide(between(fmpq(1, 2), 1), z)
        case "factorial":  # for w >= 1, 0 <= (w - 1/2) log w + 1 - w - log Gamma(w) < 1/12
            w = z + 1 if n.knows(z, NONNEGATIVE) else z + 2
            gamma = n.exp((w - fmpq(1, 2)) * n.log(w) + 1 - w - between(0, fmpq(1, 12)))
            return gamma if w == z + 1 else n.divide(gamma, z + 1)
    return None
