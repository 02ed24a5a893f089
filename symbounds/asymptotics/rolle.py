"""That a solution of F(x, y) = 0 is the last: for large x, F has no zero from just above it to the far end.

Zeros are counted with their multiplicities, as in the proof of Descartes' rule of signs. A sum of terms
of one sign has none. A product has those of its factors. By Rolle's theorem G has at most one more than
the derivative of G/D, where D has none, and taking a term of G for D removes that term. Last, the
count is even if G has the same sign at both ends, and odd if not.
"""

from __future__ import annotations

from contextlib import suppress
from itertools import combinations
from math import inf, lcm

from symbounds.algebra.calculus import NoDerivative, derivative
from symbounds.algebra.factor import factor
from symbounds.algebra.normal import Normalizer
from symbounds.algebra.signs import ANY, NONZERO, Signs, product_signs
from symbounds.algebra.solve import collect
from symbounds.algebra.term import ONE, Q1, Term, product, total
from symbounds.asymptotics.equation import Equation, Root
from symbounds.asymptotics.scale import STRICT, NoRate
from symbounds.core.deadline import tick
from symbounds.core.errors import Undefined

_DEEPEST = 5  # derivatives in a row
_STEPS = 40  # derivatives in all
_LONGEST = 60  # terms in one


def is_last(equation: Equation, root: Root) -> bool:
    with suppress(NoRate, Undefined):
        return _Ray(equation, root).is_free_of_solutions()
    return False


class _Ray:
    """The values of y above the root."""

    def __init__(self, equation: Equation, root: Root) -> None:
        self.equation, self.y, self.ends = equation, equation.y, equation.ends(root)
        self.known, self._steps = equation.germs.everywhere, _STEPS
        self._counts: dict[Term, float] = {}

    def is_free_of_solutions(self) -> bool:
        """First, and from the inside out: the ray lies in the domain, and F is smooth on it."""
        equation = self.equation
        if not self.ends:
            return True
        atoms = [a for a in equation.f.all_atoms() if self._moves(a.term)]
        inner = [a.args[0] for a in atoms if a.head in ("base", "log")]
        inner += [u - v for a in atoms if a.head == "max" for u, v in combinations(a.args, 2)]
        for term in sorted([*(t for t, _ in equation.constraints), *inner], key=lambda t: len(t.all_atoms())):
            if (signs := self._sign(term, _DEEPEST)) not in STRICT:
                return False
            self.known = self.known.assume(term, signs)
        return self._zeros(Normalizer(self.known).rebuild(equation.f), _DEEPEST) == 0

    def _moves(self, term: Term) -> bool:
        return self.y in term.variables

    def _at_end(self, term: Term, which: int) -> Signs:
        germs, value = self.ends[which]
        return self.equation.sign(germs, term, value)

    def _sign(self, term: Term, depth: int) -> Signs:
        if not self._moves(term):
            return self.equation.germs.sign(term)
        if (evident := self.known.sign(term)) in STRICT or self._zeros(term, depth):
            return evident
        return next((signs for which in (1, 0) if (signs := self._at_end(term, which)) in STRICT), ANY)

    def _zeros(self, term: Term, depth: int) -> float:
        """At least as many as there are."""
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
            return self._by_parity(
                term, sum(n * int(e) if e.q == 1 and e > 0 else inf for n, e in counts if n)
            )
        if term.atom and term.atom.head == "base":
            return self._zeros(term.atom.args[0], depth)
        parts = [(m.term * c, self._sign(c, depth), m) for m, c in collect(term, self.y).items()]
        signs = [product_signs(first, [(self._sign(m.term, depth), Q1)]) for _, first, m in parts]
        if any(strict in signs and all(s & NONZERO == strict for s in signs) for strict in STRICT):
            return 0
        root = lcm(*(int(e.q) for _, _, m in parts for a, e in m.powers.items() if a.head == "base"))
        if sorted(signs) == sorted(STRICT) and root > 1:  # P = N just where their powers are equal
            return self._zeros(parts[0][0] ** root - (-parts[1][0]) ** root, depth)
        if depth == _DEEPEST and self._is_held_by_one(term, [part for part, _, _ in parts], signs):
            return 0
        best = inf
        for quotient, slope in self._slopes(term, depth) if depth else ():
            if best > 1 and self._steps:
                self._steps -= 1
                count = self._by_parity(term, 1 + (turns := self._zeros(slope, depth - 1)))
                if 1 < count < inf:
                    count = self._by_parity(term, 1 + turns - self._turns_wasted(quotient, slope))
                best = min(best, count)
        return best

    def _is_held_by_one(self, term: Term, parts: list[Term], signs: list[Signs]) -> bool:
        """Whether the sum keeps its sign with all but one of its terms of that sign struck out."""
        if len(parts) < 3 or (sign := self._at_end(term, 0)) not in STRICT:
            return False
        allies = [part for part, signs_of_part in zip(parts, signs, strict=True) if signs_of_part == sign]
        rests = (term - total(allies) + ally for ally in allies if len(allies) > 1)
        return any(
            self._at_end(rest, 0) == sign == self._at_end(rest, 1) and self._zeros(rest, _DEEPEST) == 0
            for rest in rests
        )

    def _turns_wasted(self, term: Term, slope: Term) -> int:
        """At how many ends the term moves away from 0 on the way in, so that it must turn before a zero."""
        signs = ([self._at_end(t, which) for t in (term, slope)] for which in (0, 1))
        return sum({a, b} <= STRICT and (a == b) != which for which, (a, b) in enumerate(signs))

    def _slopes(self, term: Term, depth: int) -> list[tuple[Term, Term]]:
        """Its quotients with their derivatives, the simplest first."""
        slopes = []
        for divisor in dict.fromkeys([ONE, *(m.term for m in collect(term, self.y))]):
            with suppress(NoDerivative):
                if self._zeros(divisor, depth) == 0:
                    quotient = Normalizer(self.known).divide(term, divisor)
                    if 0 < len(slope := derivative(quotient, self.y)) <= _LONGEST:
                        slopes.append((quotient, slope))
        return sorted(slopes, key=lambda pair: self._complexity(pair[1]))

    def _complexity(self, term: Term) -> tuple[int, int]:
        rest = product(f for f in factor(term).factors if self.known.sign(f) not in STRICT)
        return len(collect(rest, self.y)), sum(self._moves(a.term) for a in rest.all_atoms())

    def _by_parity(self, term: Term, count: float) -> float:
        if 0 < count < inf and (signs := {self._at_end(term, which) for which in (0, 1)}) <= STRICT:
            return count - (count + len(signs) - 1) % 2
        return count
