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
    ZERO,
    Atom,
    Monomial,
    Rational,
    Term,
    number,
    product,
    variable,
)
from symbounds.asymptotics import special
from symbounds.asymptotics.identities import reduced
from symbounds.asymptotics.multiseries import Multiseries, Truncated, is_elementary
from symbounds.asymptotics.scale import (
    STRICT,
    Depends,
    IteratedLog,
    Leading,
    NoRate,
    Ordering,
    Scale,
    log_depth,
)

_ORDERS = (1, 2, 3, 5, 8, 13, 24)  # the lengths of Taylor series to try, in turn
_MOST_GENERATORS = 10  # in one leading term


class Germs:
    """Functions of x for all large x, with the other variables fixed and described by `oracle`.

    `detail` is the number of terms taken from the expansion of each special function.
    """

    def __init__(self, x: Atom, oracle: Knowledge, detail: int = 1) -> None:
        self.x, self.oracle, self.detail = x, oracle, detail
        self.order, self._multiseries = Ordering(self.fixed_sign), Multiseries(self)
        self.normal = Normalizer(self)
        self.unknowns: set[Atom] = set()
        self._signs: dict[Term, Signs] = {}
        self._elementary: dict[Atom, Term] = {}
        self._contenders: dict[Term, list[Leading]] = {}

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
        """The signs of a term in the parameters alone."""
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
        if len(term) == 1 and all(a.head == "exp" or log_depth(a, self.x) is not None for a in term.atoms()):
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
        found = [a for a in term.all_atoms() if self.moves(a) and not is_elementary(a)]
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
        """The member of the scale, as a term in x."""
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
        depths = {a: depth for a in moving.powers if (depth := log_depth(a, self.x)) is not None}
        if others or len(depths) < len(moving.powers) or self._is_zero(coefficient):
            return None
        powers = ((IteratedLog(self.x, depths[a]), number(e)) for a, e in moving.powers.items())
        return Leading(cancel(coefficient), Scale(frozenset(powers)))

    def _expand_until_seen(self, term: Term, descent: int) -> list[Leading]:
        """Expand to more and more terms, until one stands above the error."""
        w, doubts = self._multiseries.fastest(term) or IteratedLog(self.x, 0), ()
        for length in _ORDERS:
            try:
                tops = self._multiseries.tops(self._multiseries.series(term, w, length), descent + 1)
            except Truncated as truncated:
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
