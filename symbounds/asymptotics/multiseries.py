"""The series of a term in its fastest generator w.

The fastest generator is found atom by atom: exp(f) brings one of its own if f is unbounded. Roots
and logarithms are expanded about the top term of their argument, which must be known not to vanish.
What varies more slowly than w is kept exactly, as a coefficient.
"""

from __future__ import annotations

from math import factorial
from typing import TYPE_CHECKING

from flint import fmpq

from symbounds.algebra.signs import NONZERO, POSITIVE, within
from symbounds.algebra.term import ONE, ZERO, Atom, Rational, Term, atom, monomial, number
from symbounds.asymptotics.scale import Depends, Exponential, Generator, IteratedLog, NoRate, log_depth
from symbounds.asymptotics.series import Series, SeriesRing, single
from symbounds.core.deadline import tick

if TYPE_CHECKING:
    from symbounds.asymptotics.germs import Germs

_MULTIPLIED_OUT = 8  # a higher power of a series is taken by the binomial series


def is_elementary(a: Atom) -> bool:
    """Whether the atom is a variable, a constant, an exponential, a logarithm, a base or a whole power."""
    return a.is_variable or a.head in ("constant", "exp", "log", "base") or a.degree > 0


class Truncated(Exception):
    """The series is too short to show its top term. Its `args` are exponents whose signs might show it."""


class Multiseries:
    """The series of terms under one `Germs`, remembered atom by atom."""

    def __init__(self, germs: Germs) -> None:
        self.germs, self.ring = germs, SeriesRing(germs.fixed_sign)
        self._fastest: dict[Atom, Generator | None] = {}
        self._series: dict[tuple[Atom, Rational, Generator, int], Series] = {}

    # The fastest generator

    def fastest(self, term: Term) -> Generator | None:
        return self._faster(*(self._fastest_in(a) for a in term.atoms()))

    def _faster(self, *generators: Generator | None) -> Generator | None:
        best = None
        for g in generators:
            if g is not None and (best is None or self.germs.order.faster(g, best)):
                best = g
        return best

    def _fastest_in(self, a: Atom) -> Generator | None:
        if a not in self._fastest:
            if not self.germs.moves(a):
                return None
            if not is_elementary(a):
                raise NoRate(f"the signs of the arguments of this {a.head} are not known near the limit")
            if (depth := log_depth(a, self.germs.x)) is not None:
                self._fastest[a] = IteratedLog(self.germs.x, depth)
            else:
                own = self._exponential(a.args[0]) if a.head == "exp" else None
                self._fastest[a] = self._faster(self.fastest(a.args[0]), own)
        return self._fastest[a]

    def _exponential(self, exponent: Term) -> Generator | None:
        """The generator that varies as fast as exp(exponent), if the exponent is unbounded."""
        scale = self.germs.lead(exponent).scale
        if self.germs.order.settled_growth(scale) != POSITIVE:
            return None
        (g, e), *others = scale.powers
        if not others and e == ONE and isinstance(g, IteratedLog) and g.depth:
            return IteratedLog(self.germs.x, g.depth - 1)
        return Exponential(scale, self.germs.term(scale))

    # Series in the fastest generator

    def series(self, term: Term, w: Generator, length: int) -> Series:
        """The term in powers of w, with `length` terms of each Taylor series."""
        tick()
        parts = []
        for m, c in term:
            slow = [(a, r) for a, r in m.powers.items() if self._is_slower(self._fastest_in(a), w)]
            part = single(monomial(slow).term * c)
            for a, r in m.powers.items():
                if (a, r) not in slow:
                    if (key := (a, r, w, length)) not in self._series:
                        self._series[key] = self._atom_series(a, r, w, length)
                    part = self.ring.multiply(part, self._series[key])
            parts.append(part)
        return self.ring.add(parts)

    def _is_slower(self, g: Generator | None, w: Generator) -> bool:
        return g is None or self.germs.order.faster(w, g)

    def _atom_series(self, a: Atom, r: Rational, w: Generator, length: int) -> Series:
        if log_depth(a, self.germs.x) is not None:
            return single(ONE, number(r))
        if a.head == "exp":
            return self._exp(self.series(a.args[0] * r, w, length), w, length)
        inner = self.series(a.args[0], w, length)
        inner = (
            self._log(inner, w, length)
            if a.head == "log"
            else self._power(inner, fmpq(a.degree or 1), length)
        )
        return self._power(inner, r, length)

    def tops(self, series: Series, descent: int = 0) -> dict[Term, Term]:
        """The nonzero terms that are not strictly below another. Each error must be below one."""
        below = self.ring.below
        tops = {e: c for e, c in series.terms.items() if not any(below(e, f) for f in series.terms)}
        for error in series.errors:
            if not any(below(error, e) for e in tops):
                raise Truncated(*(e - error for e in tops))
        for e, c in tops.items():
            if not self.germs.contenders(c, descent):
                return self.tops(series.without(e), descent)
        return tops

    def _factored(self, series: Series) -> tuple[Term, Term, Series]:
        """c, e and a small u with series = c w^e (1 + u), where c is not 0 for large x."""
        tops = list(self.tops(series).items())
        if not tops:
            raise NoRate("it divides by 0, or takes the root or logarithm of 0")
        if len(tops) > 1:
            raise Depends(*(e - f for k, (e, _) in enumerate(tops) for f, _ in tops[:k]))
        ((e, c),) = tops
        if not within(self.germs.sign(c), NONZERO):
            raise Depends(self.germs.lead(c).coefficient)
        rest = Series({f: d for f, d in series.terms.items() if self.ring.below(f, e)}, series.errors)
        return c, e, self.ring.multiply(rest, single(self.germs.normal.power(c, -ONE), -e))

    def _power(self, series: Series, r: Rational, length: int) -> Series:
        if r.q == 1 and 0 < r <= _MULTIPLIED_OUT:
            return series if r == 1 else self.ring.multiply(series, self._power(series, r - 1, length))
        c, e, u = self._factored(series)
        taylor = [fmpq(1)]
        for k in range(1, length):
            taylor.append(taylor[-1] * (r - k + 1) / k)
        front = single(self.germs.normal.power(c, number(r)), e * r)
        return self.ring.multiply(front, self.ring.compose(taylor, u))

    def _log(self, series: Series, w: Generator, length: int) -> Series:
        c, e, u = self._factored(series)
        taylor = [fmpq(0), *(fmpq((-1) ** (k + 1), k) for k in range(1, length))]
        return self.ring.add([single(self.germs.normal.log(c) + e * w.log), self.ring.compose(taylor, u)])

    def _exp(self, series: Series, w: Generator, length: int) -> Series:
        """exp(k log w + slow + u) = w^k exp(slow) (1 + u + u^2/2 + ...)."""
        slow, u, k = series.terms.get(ZERO, ZERO), series.without(ZERO), ZERO
        for e in [e for e in u.terms if not self.ring.below(e, ZERO)]:
            if self.germs.contenders(u.terms[e]):
                raise Depends(e)
            u = u.without(e)
        if late := [e for e in u.errors if not self.ring.below(e, ZERO)]:
            raise Truncated(*(e for e in late if e.rational is None))
        if self.germs.moves(slow) and not self._is_slower(self._exponential(slow), w):
            k = self.germs.lead(slow).coefficient
            slow -= k * w.log
        front = self.germs.normal.exp(slow)
        if not self._is_slower(self.fastest(front), w):
            front = atom("exp", slow).term  # kept whole: the normal form would part what must cancel
        taylor = [fmpq(1, factorial(j)) for j in range(length)]
        return self.ring.multiply(single(front, self.ring.exponent(k)), self.ring.compose(taylor, u))
