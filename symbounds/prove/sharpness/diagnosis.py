"""Whether a refutation matters: what weaker claim is true, or along what path none of its shape is.

Each finding is proved, and each is looked for only when it is asked for.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from itertools import islice, permutations
from typing import NamedTuple

from symbounds.core.domain import Domain
from symbounds.core.errors import OutOfTime
from symbounds.core.formula import Formula, Name, Relation, equal, unequal
from symbounds.core.steps import Words, say
from symbounds.notation.text import text
from symbounds.prove.bigo.paths import Path, Paths
from symbounds.prove.counterexamples.models import claim_at, is_plain
from symbounds.prove.proof import Proof
from symbounds.prove.prover import USUAL, plausible, prove
from symbounds.prove.ranges.isolate import solved_for
from symbounds.prove.refute import Point, refute, truth, witness
from symbounds.prove.sharpness.dinkelbach import sharpest
from symbounds.prove.sharpness.rounding import as_number, recognised
from symbounds.prove.verdict import listed, with_digits

_EFFORT = USUAL // 3
_FACTOR = Name("#factor")
_SIZES = [Fraction(x) for x in ("1/100", "1/10", "1/4", "1/2", *range(1, 11), 20, 50, 100, 1000, 10**6)]
_ROUND_NUMBERS = sorted([Fraction(0), *_SIZES, *(-x for x in _SIZES)])  # the limits that a range may have


class Repair(NamedTuple):
    """A true claim near the false one, in words and with its proof."""

    words: Words
    proof: Proof
    factor: Formula | None = None
    condition: Relation | None = None


@dataclass(frozen=True)
class Diagnosis:
    """Of a claim that fails at a point of the domain."""

    claim: Relation
    domain: Domain
    point: Point

    @cached_property
    def strictness(self) -> Repair | None:
        """The sides are equal at the point, and the claim holds if that is allowed."""
        if self.claim.op not in ("<", ">") or not truth(equal(*self._sides), {}):
            return None
        weak = replace(self.claim, op="<=" if self.claim.op == "<" else ">=")
        proof = prove(weak, self.domain, effort=_EFFORT)
        return Repair(say("Only strictness is lost: {} holds (proved).", weak), proof) if proof else None

    @cached_property
    def constant(self) -> Repair | None:
        """It holds with a constant factor on its right side or, failing that, in one hypothesis."""
        if self.claim.op in ("==", "!="):
            return self._proportional() if self.claim.op == "==" else None
        return self._scaled_side() or next(self._scaled_limits(), None)

    @cached_property
    def range(self) -> Repair | None:
        """It holds under one more simple condition."""
        for condition in islice(self._conditions(), 3):
            if proof := prove(self.claim, self.domain.where(condition), effort=_EFFORT):
                return Repair(say("It holds for {} (proved).", condition), proof, condition=condition)
        return None

    @cached_property
    def path(self) -> Path | None:
        """Along this, the side claimed smaller exceeds every multiple of the other."""
        claim = self.claim.ascending()
        if claim.op not in ("<", "<=") or not is_plain(claim, self.domain) or not self._is_positive():
            return None
        paths = Paths((claim.left, claim.right), self.domain)
        return paths.escape(claim.left, claim.right)

    def findings(self) -> Iterator[Words]:
        """What is worth telling, as far as time allows."""
        if not self.point or self.claim.op == "!=":
            return
        try:
            if repair := self.strictness or self.constant:
                yield repair.words
                return
            if self.range:
                yield self.range.words
            if self.path:
                yield say(
                    "The rate itself is wrong: along {}, the ratio of the sides is unbounded as {} → ∞.",
                    listed(self.path.values),
                    self.path.t,
                )
        except OutOfTime:
            yield say("The time ran out before it was known whether a weaker claim holds.")

    @cached_property
    def _sides(self) -> tuple[Formula, Formula]:
        claim = claim_at(self.claim, self.domain, self.point)
        return claim.left, claim.right

    def _is_positive(self) -> bool:
        """Whether the sides are positive at the point, and are not seen to be negative anywhere."""
        sides = self.claim.left, self.claim.right
        positive = all(truth(x > 0, {}) for x in self._sides)
        return positive and all(plausible(x >= 0, self.domain) for x in sides)

    def _scaled_side(self) -> Repair | None:
        if not self._is_positive() or self.path:
            return None
        c, claim = _FACTOR, self.claim
        found = sharpest(replace(claim, right=c * claim.right), self.domain.where(c > 0), c, _EFFORT)
        return _scaled(found.constant, found.proof) if found and found.proof and found.constant else None

    def _scaled_limits(self) -> Iterator[Repair]:
        """With a factor on the limit in a hypothesis such as m >= log(1/δ)/ε."""
        domain, c = self.domain, _FACTOR
        limits = [(r, s) for r in domain.relations for x in r.names() for s in solved_for(x, r)]
        for relation, limit in limits:
            if limit.op in ("==", "!=") or not (limit.right.parts and limit.right.names()):
                continue
            others = tuple(r for r in domain.relations if r != relation)
            scaled = replace(domain, relations=(*others, replace(limit, right=c * limit.right), c > 0))
            if (found := sharpest(self.claim, scaled, c, _EFFORT)) and found.proof and found.constant:
                stronger = replace(limit, right=found.constant * limit.right)
                if witness(domain.where(stronger), thorough=False) is not None:
                    words = "Only a constant is lost: it holds with the limit on {} times {} (proved)."
                    told = say(words, limit.left, with_digits(found.constant))
                    yield Repair(told, found.proof, found.constant, stronger)

    def _proportional(self) -> Repair | None:
        """An identity that holds with a factor on its right side."""
        left, right = self.claim.left, self.claim.right
        if not all(truth(unequal(x, 0), {}) for x in self._sides):
            return None
        ratio = as_number(self._sides[0] / self._sides[1])
        for factor in islice(recognised(ratio, Fraction(1, 10**15)), 1):
            if proof := prove(equal(left, factor * right), self.domain, effort=_EFFORT):
                return _scaled(factor, proof)
        return None

    def _conditions(self) -> Iterator[Relation]:
        """For each variable and side, the widest simple range in which no failure is found."""
        lengths = frozenset[Name]() if is_plain(self.claim, self.domain) else self.domain.integers
        names = sorted((self.point.keys() & self.claim.variables()) - lengths, key=text)[:5]
        options: list[list[Relation]] = []
        for name in names:
            x = as_number(self.point[name])
            limits = [r for r in _ROUND_NUMBERS if r.denominator == 1 or name not in self.domain.integers]
            options += [[name >= r for r in limits if r > x], [name <= r for r in reversed(limits) if r < x]]
        options += [[x <= y] for x, y in permutations(names, 2) if truth(x > y, self.point)]
        failures = [self.point]
        for conditions in options:
            for condition in conditions:
                if any(truth(condition, point) for point in failures):
                    continue
                inside = self.domain.where(replace(condition, op="<" if condition.op == "<=" else ">"))
                if witness(inside, thorough=False) is None:
                    break
                narrower = self.domain.where(condition)
                if point := refute(self.claim, narrower, thorough=False) or refute(self.claim, narrower):
                    failures.append(point)
                else:
                    yield condition
                    break


def _scaled(factor: Formula, proof: Proof) -> Repair:
    words = say(
        "Only a constant is lost: it holds with the right side times {} (proved).", with_digits(factor)
    )
    return Repair(words, proof, factor)
