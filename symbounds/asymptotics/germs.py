"""Leading terms of exp-log functions as x -> oo, by the multiseries form of Gruntz's algorithm.

Find the fastest generator w that a term holds, and expand the term in powers of w. The coefficients
are exact terms in slower generators, so the same method finds the leading term of the top one. If
cancellation leaves only the error, the expansion starts again with more terms.

The leading term gives the sign for all large x. So `Germs` is itself a `Knowledge`: under it the
normal form splits logarithms and settles every max, abs and case as they fall for large x. And one
`Germs` can be the oracle of another, which then means "for every small h, for all large x".

Other functions are first replaced by elementary expansions (`special`). A remainder is written
with a *bounded unknown*, which is then carried like a parameter. Its range is closed, so a strict
sign holds uniformly over it. An answer in which one survives is no answer.
"""

from __future__ import annotations

from collections.abc import Iterator
from math import factorial

from flint import fmpq

from symbounds.algebra.factor import cancel, vanishes
from symbounds.algebra.normal import Normalizer
from symbounds.algebra.signs import (
    ANY,
    NEGATIVE,
    NONNEGATIVE,
    NONZERO,
    NULL,
    POSITIVE,
    Knowledge,
    Signs,
    within,
)
from symbounds.algebra.solve import collect
from symbounds.algebra.term import (
    INFINITY,
    ONE,
    ZERO,
    Atom,
    Monomial,
    Rational,
    Term,
    atom,
    monomial,
    number,
    product,
    variable,
)
from symbounds.asymptotics import special
from symbounds.asymptotics.identities import reduced
from symbounds.asymptotics.scale import (
    STRICT,
    Depends,
    Generator,
    Leading,
    NoRate,
    Ordering,
    Scale,
    iterated_log,
)
from symbounds.asymptotics.series import Arithmetic, Series, single
from symbounds.core.deadline import tick

_ORDERS = (1, 2, 3, 5, 8, 13, 24)  # the lengths of Taylor series to try, in turn
_MOST_GENERATORS = 10  # in one leading term


class _Truncated(Exception):
    """The series is too short to show its top term, perhaps because of these doubts."""


class Germs:
    """Functions of x for all large x, with the other variables fixed and described by `oracle`.

    `detail` is the number of terms taken from the expansion of each special function.
    """

    def __init__(self, x: Atom, oracle: Knowledge, detail: int = 1) -> None:
        self.x, self.oracle, self.detail = x, oracle, detail
        self.order, self.ring = Ordering(self.fixed_sign), Arithmetic(self.fixed_sign)
        self.normal = Normalizer(self)
        self.unknowns: set[Atom] = set()
        self._signs: dict[Term, Signs] = {}
        self._elementary: dict[Atom, Term] = {}
        self._fastest: dict[Atom, Generator | None] = {}
        self._contenders: dict[Term, list[Leading]] = {}
        self._series: dict[tuple[Atom, Rational, Generator, int], Series] = {}

    def given(self, oracle: Knowledge, x: Atom | None = None) -> Germs:
        """The germs with other knowledge, or in another variable. The bounded unknowns are shared."""
        germs = Germs(x or self.x, oracle, self.detail)
        germs.unknowns = self.unknowns
        return germs

    # What holds for all large x

    @property
    def variables(self) -> frozenset[Atom]:
        return self.oracle.variables | {self.x}

    def moves(self, term: Term | Atom | Monomial) -> bool:
        return self.x in term.variables

    def sign(self, term: Term) -> Signs:
        if not self.moves(term):
            return self.fixed_sign(term)
        if term not in self._signs:
            self._signs[term] = self._eventual_sign(term)
        return self._signs[term]

    def fixed_sign(self, term: Term) -> Signs:
        if (value := term.rational) is not None:
            return POSITIVE if value > 0 else NEGATIVE if value else NULL
        if term not in self._signs:
            plain = term if isinstance(self.oracle, Germs) else reduced(term, self)
            self._signs[term] = NULL if vanishes(plain) else self.oracle.sign(plain)
        return self._signs[term]

    def _is_zero(self, fixed: Term) -> bool:
        """No proof is sought: a coefficient that vanishes unseen has no strict sign, so it cannot lead."""
        return vanishes(reduced(fixed, self)) if fixed.variables else self.fixed_sign(fixed) == NULL

    def _eventual_sign(self, term: Term) -> Signs:
        if len(term) == 1 and all(a.head == "exp" or self._depth(a) is not None for a in term.atoms()):
            return POSITIVE if next(iter(term))[1] > 0 else NEGATIVE
        try:
            signs = {self.fixed_sign(c) for c, _ in self.contenders(self.elementary(term))}
        except NoRate:
            signs = {ANY}
        return next(iter(signs), NULL) if signs < STRICT else self.everywhere.sign(term)

    def whole(self, term: Term) -> bool:
        return self.oracle.whole(term)

    def assume(self, term: Term, signs: Signs) -> Knowledge:
        """The index of a sum may run up to x, so it is no fixed parameter: the limit is forgotten."""
        return self.everywhere.assume(term, signs)

    def with_integer(self, x: Atom) -> Knowledge:
        return self.everywhere.with_integer(x)

    @property
    def everywhere(self) -> Knowledge:
        """What holds at every large x alike, whatever the other variables do."""
        return self.oracle.assume(self.x.term - 3, NONNEGATIVE)

    def restrict(self, term: Term, signs: Signs) -> None:
        """From now on, take this term in the parameters to have one of these signs."""
        self._signs.pop(term, None)
        if isinstance(self.oracle, Germs):
            self.oracle.restrict(term, signs)
        else:
            self.oracle = self.oracle.assume(term, signs)

    def bounded(self, low: Rational | None = None, high: Rational | None = None) -> Term:
        """A new unknown that stays bounded, and between these numbers if they are given."""
        unknown = variable(f"#bounded{len(self.unknowns)}{self.x.label}")
        self.unknowns.add(unknown)
        if low is not None and high is not None:
            self.restrict(unknown.term - low, NONNEGATIVE)
            self.restrict(high - unknown.term, NONNEGATIVE)
        return unknown.term

    def elementary(self, term: Term) -> Term:
        """The term with x under nothing but exp, log and powers."""
        found = [a for a in term.all_atoms() if self.moves(a) and a is not self.x]
        found = [a for a in found if a.head not in ("exp", "log", "base")]
        for a in found:
            if a not in self._elementary:
                self._elementary[a] = self.elementary(special.expansion(self, a))
        return Normalizer(self, self._elementary).rebuild(term) if found else term

    # Leading terms, of elementary terms

    def lead(self, term: Term) -> Leading:
        """c and s with term = (c + o(1)) s. Here c is ZERO only if the term is, but it may vanish."""
        first, *others = self.contenders(term) or [Leading(ZERO, Scale())]
        if others:
            rivals = [first, *others]
            pairs = [(a, b) for k, a in enumerate(rivals) for b in rivals[:k]]
            raise Depends(*(self.order.doubt(a.scale / b.scale) for a, b in pairs))
        return first

    def strict_lead(self, term: Term) -> Leading:
        """The leading term, with a coefficient that is shown not to vanish."""
        found = self.lead(term)
        if found.coefficient and not within(self.fixed_sign(found.coefficient), NONZERO):
            raise Depends(found.coefficient)
        return found

    def limit(self, term: Term) -> Term:
        """A term in the parameters, or plus or minus INFINITY."""
        contenders = self.contenders(term)
        if all(self.order.growth(s) == NEGATIVE for _, s in contenders):
            return ZERO
        signs = {self.fixed_sign(c) for c, _ in contenders}
        if signs < STRICT and all(self.order.growth(s) == POSITIVE for _, s in contenders):
            return INFINITY if POSITIVE in signs else -INFINITY
        coefficient, scale = self.lead(term)
        if self.order.settled_growth(scale) == POSITIVE:
            raise Depends(coefficient)
        return coefficient

    def leads(self, term: Term) -> Iterator[Leading]:
        """The terms of the asymptotic expansion, in order."""
        while (found := self.lead(term)).coefficient:
            yield found
            term -= found.coefficient * self.term(found.scale)

    def term(self, scale: Scale) -> Term:
        return product(self.normal.exp(g.log * e) for g, e in scale.powers)

    def contenders(self, term: Term, descent: int = 0) -> list[Leading]:
        """The term as a sum of (c + o(1)) s, none known to be negligible beside another."""
        if not self.moves(term):
            return [] if self._is_zero(term) else [Leading(cancel(term), Scale())]
        if descent > _MOST_GENERATORS:
            raise NoRate("an exponent has no end of unbounded terms, so the exponential has no simpler form")
        if term not in self._contenders:
            if lead := self._as_power_product(term):
                self._contenders[term] = [lead]
            else:
                self._contenders[term] = [] if vanishes(term) else self._expand_until_seen(term, descent)
        return self._contenders[term]

    def _as_power_product(self, term: Term) -> Leading | None:
        """A multiple of powers of x and its iterated logarithms is its own leading term."""
        (moving, coefficient), *others = collect(term, self.x).items()
        depths = {a: depth for a in moving.powers if (depth := self._depth(a)) is not None}
        if others or len(depths) < len(moving.powers) or self._is_zero(coefficient):
            return None
        powers = ((iterated_log(self.x, depths[a]), number(e)) for a, e in moving.powers.items())
        return Leading(cancel(coefficient), Scale(frozenset(powers)))

    def _expand_until_seen(self, term: Term, descent: int) -> list[Leading]:
        w, doubts = self.fastest(term), ()
        assert w is not None
        for length in _ORDERS:
            try:
                tops = self._tops(self.series(term, w, length), descent + 1)
            except _Truncated as truncated:
                if doubts and truncated.args and length > 3:
                    raise Depends(*truncated.args) from None
                doubts = truncated.args
                continue
            found = [
                Leading(c, s * Scale.of(w, e)) for e, top in tops.items() for c, s in self.contenders(top)
            ]
            return [
                a for a in found if not any(self.order.growth(a.scale / b.scale) == NEGATIVE for b in found)
            ]
        raise NoRate(f"it cancels to {_ORDERS[-1]} terms of its series, and was not shown to be 0")

    def _tops(self, series: Series, descent: int = 0) -> dict[Term, Term]:
        """The nonzero terms that are not strictly below another. Each error must be below one."""
        below = self.ring.below
        tops = {e: c for e, c in series.terms.items() if not any(below(e, f) for f in series.terms)}
        for error in series.errors:
            if not any(below(error, e) for e in tops):
                raise _Truncated(*(e - error for e in tops))
        for e, c in tops.items():
            if not self.contenders(c, descent):
                return self._tops(series.without(e), descent)
        return tops

    # The fastest generator

    def fastest(self, term: Term) -> Generator | None:
        return self._faster(*(self._fastest_in(a) for a in term.atoms()))

    def _faster(self, *generators: Generator | None) -> Generator | None:
        best = None
        for g in generators:
            if g is not None and (best is None or self.order.faster(g, best)):
                best = g
        return best

    def _fastest_in(self, a: Atom) -> Generator | None:
        if a not in self._fastest:
            if not self.moves(a):
                return None
            if (depth := self._depth(a)) is not None:
                self._fastest[a] = iterated_log(self.x, depth)
            else:
                own = self._exponential(a.args[0]) if a.head == "exp" else None
                self._fastest[a] = self._faster(self.fastest(a.args[0]), own)
        return self._fastest[a]

    def _depth(self, a: Atom) -> int | None:
        """k, if the atom is the k-th iterated logarithm of x."""
        inner = a.args[0].atom if a.head == "log" else None
        depth = None if inner is None else self._depth(inner)
        return 0 if a is self.x else None if depth is None else depth + 1

    def _exponential(self, exponent: Term) -> Generator | None:
        """The generator that varies as fast as exp(exponent), if the exponent is unbounded."""
        scale = self.lead(exponent).scale
        if self.order.settled_growth(scale) != POSITIVE:
            return None
        (g, e), *others = scale.powers
        if not others and e == ONE and g.depth:
            return iterated_log(self.x, g.depth - 1)
        return Generator(self.term(scale), scale=scale)

    # Series in the fastest generator

    def series(self, term: Term, w: Generator, length: int) -> Series:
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
        return g is None or self.order.faster(w, g)

    def _atom_series(self, a: Atom, r: Rational, w: Generator, length: int) -> Series:
        if self._depth(a) is not None:
            return single(ONE, number(r))
        if a.head == "exp":
            return self._exp(self.series(a.args[0] * r, w, length), w, length)
        inner = self.series(a.args[0], w, length)
        return self._power(self._log(inner, w, length) if a.head == "log" else inner, r, length)

    def _factored(self, series: Series) -> tuple[Term, Term, Series]:
        """c, e and a small u with series = c w^e (1 + u), where c is not 0 for large x."""
        tops = list(self._tops(series).items())
        if not tops:
            raise NoRate("it divides by 0, or takes the root or logarithm of 0")
        if len(tops) > 1:
            raise Depends(*(e - f for k, (e, _) in enumerate(tops) for f, _ in tops[:k]))
        ((e, c),) = tops
        if not within(self.sign(c), NONZERO):
            raise Depends(self.lead(c).coefficient)
        rest = Series({f: d for f, d in series.terms.items() if self.ring.below(f, e)}, series.errors)
        return c, e, self.ring.multiply(rest, single(self.normal.power(c, -ONE), -e))

    def _power(self, series: Series, r: Rational, length: int) -> Series:
        if r.q == 1 and 0 < r <= 8:
            return series if r == 1 else self.ring.multiply(series, self._power(series, r - 1, length))
        c, e, u = self._factored(series)
        taylor = [fmpq(1)]
        for k in range(1, length):
            taylor.append(taylor[-1] * (r - k + 1) / k)
        front = single(self.normal.power(c, number(r)), e * r)
        return self.ring.multiply(front, self.ring.compose(taylor, u))

    def _log(self, series: Series, w: Generator, length: int) -> Series:
        c, e, u = self._factored(series)
        taylor = [fmpq(0), *(fmpq((-1) ** (k + 1), k) for k in range(1, length))]
        return self.ring.add([single(self.normal.log(c) + e * w.log), self.ring.compose(taylor, u)])

    def _exp(self, series: Series, w: Generator, length: int) -> Series:
        """exp(k log w + slow + u) = w^k exp(slow) (1 + u + u^2/2 + ...)."""
        slow, u, k = series.terms.get(ZERO, ZERO), series.without(ZERO), ZERO
        for e in [e for e in u.terms if not self.ring.below(e, ZERO)]:
            if self.contenders(u.terms[e]):
                raise Depends(e)
            u = u.without(e)
        if late := [e for e in u.errors if not self.ring.below(e, ZERO)]:
            raise _Truncated(*(e for e in late if e.rational is None))
        if self.moves(slow) and not self._is_slower(self._exponential(slow), w):
            k = self.lead(slow).coefficient
            slow -= k * w.log
        front = self.normal.exp(slow)
        if not self._is_slower(self.fastest(front), w):
            front = atom("exp", slow).term  # kept whole: the normal form would part what must cancel
        taylor = [fmpq(1, factorial(j)) for j in range(length)]
        return self.ring.multiply(single(front, self.ring.exponent(k)), self.ring.compose(taylor, u))
