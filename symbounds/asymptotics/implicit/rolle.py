"""That a function of y has no zero on an interval whose ends move with x, for all large x.

Zeros are counted with their multiplicities, as in the proof of Descartes' rule of signs. A sum of terms
of one sign has none. A product has those of its factors. By Rolle's theorem G has at most one more than
the derivative of G/D, where D has none, and taking a term of G for D removes that term. Last, the
count is even if G has the same sign at both ends, and odd if not.

A function with a kink is everywhere equal to one of its branches, so it has any sign that they share.
If it increases with a maximum, then one positive branch is enough.
"""

from __future__ import annotations

from contextlib import suppress
from math import inf, lcm
from typing import NamedTuple

from symbounds.algebra.calculus import NoDerivative, derivative
from symbounds.algebra.factor import factor
from symbounds.algebra.normal import Normalizer, substitute
from symbounds.algebra.signs import ANY, NEGATIVE, NONZERO, POSITIVE, Signs, product_signs
from symbounds.algebra.solve import collect
from symbounds.algebra.term import ONE, Q1, Atom, Term, product, total, variable
from symbounds.asymptotics.germs import Germs
from symbounds.asymptotics.implicit.equation import Equation
from symbounds.asymptotics.scale import STRICT
from symbounds.core.deadline import tick

_DEEPEST = 5  # derivatives in a row
_STEPS = 60  # derivatives in all
_LONGEST = 60  # terms in one


class End(NamedTuple):
    """A value of y, and the germs in which signs are taken there."""

    germs: Germs
    value: Term


class Interval:
    """The values of the equation's unknown between two ends."""

    def __init__(self, equation: Equation, low: End, high: End) -> None:
        self.equation, self.y, self.low, self.high = equation, equation.y, low, high
        self.known, self._steps = equation.germs.everywhere, _STEPS
        self._in_y = equation.oracle  # what is known without x; unlike `known`, it may search for a proof
        self._counts: dict[Term, float] = {}

    def sign(self, term: Term) -> Signs:
        """The strict sign that the term keeps throughout, or ANY. From then on that sign is known.

        Its roots, logarithms and kinks are examined first, from the inside out, so that it is smooth.
        """
        for a in filter(self._moves, term.all_atoms()):
            if a.head in ("max", "choice"):
                return self._sign_with_kink(term, a)
            if a.head in ("base", "log") and self._learn(a.args[0]) == ANY:
                return ANY
        return self._learn(term)

    def _learn(self, smooth: Term) -> Signs:
        if (signs := self._sign(Normalizer(self.known).rebuild(smooth), _DEEPEST)) not in STRICT:
            return ANY
        self.known = self.known.assume(smooth, signs)
        if not self.equation.germs.moves(smooth):
            self._in_y = self._in_y.assume(smooth, signs)
        return signs

    def _sign_with_kink(self, term: Term, kink: Atom) -> Signs:
        if kink.head == "max":
            first, second, *rest = kink.args
            test, when = first - second, POSITIVE
            values = [Normalizer(self.known).call("max", kept, *rest) for kept in (first, second)]
        else:
            (test, *values), when = kink.args, int(kink.label)
        if (side := self.sign(test)) != ANY:
            values = values[:1] if side & when else values[1:]
        signs = {value: self.sign(substitute(term, {kink: value}, self.known)) for value in values}
        if len(shared := set(signs.values())) == 1:
            return shared.pop()
        decisive = (s for v, s in signs.items() if kink.head == "max" and self._trend(term, kink, v) == s)
        return next(filter(STRICT.__contains__, decisive), ANY)

    def _trend(self, term: Term, maximum: Atom, least: Term) -> Signs:
        """The sign of the term's slope in the maximum, as that falls to one of its lower bounds."""
        u, known = variable("#maximum"), self.known
        if known.sign(least) == POSITIVE:
            known = known.assume(u.term, POSITIVE)
        elif all(self.sign(arg) == NEGATIVE for arg in maximum.args):
            known = known.assume(u.term, NEGATIVE)
        normal = Normalizer(known, {maximum: u.term})
        with suppress(NoDerivative):
            slope = derivative(normal.rebuild(term), u)
            if not any(u in duty.term.variables for duty in normal.duties):
                return known.sign(slope) if u in slope.variables else self.sign(slope)
        return ANY

    def sign_at(self, end: End, term: Term) -> Signs:
        return self.equation.sign(end.germs, term, end.value)

    # Smooth terms

    def _moves(self, term: Term | Atom) -> bool:
        return self.y in term.variables

    def _sign(self, term: Term, depth: int) -> Signs:
        if not self._moves(term):
            return self.equation.germs.sign(term)
        if (evident := self.known.sign(term)) in STRICT or self._zeros(term, depth):
            return evident
        return next(
            (signs for end in (self.high, self.low) if (signs := self.sign_at(end, term)) in STRICT), ANY
        )

    def _zeros(self, term: Term, depth: int) -> float:
        """An upper bound on the number of zeros, by at most `depth` derivatives in a row."""
        if not self._moves(term):
            return 0 if self._sign(term, depth) in STRICT else inf
        if self.known.sign(term) in STRICT:
            return 0
        if term not in self._counts:
            self._counts[term] = inf
            self._counts[term] = self._count(term, depth)
        return self._counts[term]

    def _count(self, term: Term, depth: int) -> float:
        tick()
        factors = factor(term).factors
        if len(factors) > 1 or set(factors.values()) != {1}:
            counts = ((self._zeros(f, depth), e) for f, e in factors.items() if self._moves(f) or e > 0)
            count = sum(n * int(e) if e.q == 1 and e > 0 else inf for n, e in counts if n)
            return self._by_parity(term, count)
        if term.atom and term.atom.head == "base":
            return self._zeros(term.atom.args[0], depth)
        if term.atom and term.atom.head in ("sin", "cos") and not self.equation.germs.moves(term):
            return 0 if self._in_y.sign(term) in STRICT else inf
        groups = collect(term, self.y)
        parts = [m.term * c for m, c in groups.items()]
        pairs = ((self._sign(c, depth), self._sign(m.term, depth)) for m, c in groups.items())
        signs = [product_signs(fixed, [(moving, Q1)]) for fixed, moving in pairs]
        if any(strict in signs and all(s & NONZERO == strict for s in signs) for strict in STRICT):
            return 0
        root = lcm(*(int(e.q) for m in groups for a, e in m.powers.items() if a.head == "base"))
        if sorted(signs) == sorted(STRICT) and root > 1:  # P = N just where their powers are equal
            return self._zeros(parts[0] ** root - (-parts[1]) ** root, depth)
        if depth == _DEEPEST and self._one_term_suffices(term, parts, signs):
            return 0
        return self._by_rolle(term, depth) if depth else inf

    def _one_term_suffices(self, term: Term, parts: list[Term], signs: list[Signs]) -> bool:
        """Whether the sum keeps its sign with all but one of its terms of that sign struck out."""
        if len(parts) < 3 or (sign := self.sign_at(self.low, term)) not in STRICT:
            return False
        alike = [part for part, signs_of_part in zip(parts, signs, strict=True) if signs_of_part == sign]
        rests = (term - total(alike) + kept for kept in alike if len(alike) > 1)
        return any(
            self.sign_at(self.low, rest) == sign == self.sign_at(self.high, rest)
            and self._zeros(rest, _DEEPEST) == 0
            for rest in rests
        )

    def _by_rolle(self, term: Term, depth: int) -> float:
        best = inf
        for quotient, slope in self._slopes(term, depth):
            if best > 1 and self._steps:
                self._steps -= 1
                count = self._by_parity(term, 1 + (turns := self._zeros(slope, depth - 1)))
                if 1 < count < inf:
                    count = self._by_parity(term, 1 + turns - self._outer_turns(quotient, slope))
                best = min(best, count)
        return best

    def _outer_turns(self, term: Term, slope: Term) -> int:
        """At how many ends the term moves away from 0 on the way in, so that it must turn before a zero."""
        low, high = ((self.sign_at(end, term), self.sign_at(end, slope)) for end in (self.low, self.high))
        return (low[0] == low[1] in STRICT) + (set(high) == STRICT)

    def _slopes(self, term: Term, depth: int) -> list[tuple[Term, Term]]:
        """The quotients of the term by its summands, each with its derivative, the simplest first."""
        slopes = []
        for divisor in dict.fromkeys([ONE, *(m.term for m in collect(term, self.y))]):
            with suppress(NoDerivative):
                if self._zeros(divisor, depth) == 0:
                    quotient = Normalizer(self.known).divide(term, divisor)
                    if 0 < len(slope := self._derivative(quotient)) <= _LONGEST:
                        slopes.append((quotient, slope))
        return sorted(slopes, key=lambda pair: self._complexity(pair[1]))

    def _derivative(self, term: Term) -> Term:
        """In y, which may also stand in the limits of an integral."""
        a = next((a for a in term.all_atoms() if a.head == "integral" and self._moves(a)), None)
        if a is None or self._moves(a.args[0]):
            return derivative(term, self.y)
        (body, low, high), u = a.args, variable(f"#integral{a.key}")
        outer = substitute(term, {a: u.term}, self.known)
        inner = total(
            substitute(body, {a.index: end}, self.known) * derivative(end, self.y) * way
            for end, way in ((low, -1), (high, 1))
            if self._moves(end)
        )
        return substitute(self._derivative(outer) + derivative(outer, u) * inner, {u: a.term}, self.known)

    def _complexity(self, term: Term) -> tuple[int, int]:
        rest = product(f for f in factor(term).factors if self.known.sign(f) not in STRICT)
        return len(collect(rest, self.y)), sum(map(self._moves, rest.all_atoms()))

    def _by_parity(self, term: Term, count: float) -> float:
        if (
            0 < count < inf
            and (signs := {self.sign_at(end, term) for end in (self.low, self.high)}) <= STRICT
        ):
            return count - (count + len(signs) - 1) % 2
        return count
