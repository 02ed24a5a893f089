"""Uniform big-O: one constant C with |f| <= C g on the whole domain, or a path that rules out any.

The ratio is first watched along `Paths`. If it rises on one, leading terms may confirm that. If
not, its largest value suggests C, and the prover is asked for the inequality: outright, and
otherwise by way of the stepping stones that `Dominance` finds.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from functools import reduce
from typing import NamedTuple

import numpy as np

from symbounds.algebra.signs import NONNEGATIVE, NONPOSITIVE, POSITIVE, within
from symbounds.core.domain import Domain
from symbounds.core.formula import Formula, Number, Order, call, unequal
from symbounds.core.steps import Words, say
from symbounds.prove.bigo.dominance import Dominance
from symbounds.prove.bigo.paths import Path, Paths, rises
from symbounds.prove.counterexamples.models import is_plain
from symbounds.prove.proof import Proof
from symbounds.prove.prover import QUICK, Stone, plausible, prove, sign
from symbounds.prove.refute import Point, refute
from symbounds.prove.sharpness.rounding import as_number, rounded_up
from symbounds.prove.verdict import Verdict, listed

_LOG_TINY, _LOG_HUGE = -200, 600  # the range of constants that are worth a try


class _Bounded(NamedTuple):
    constant: Fraction
    proof: Proof
    argument: tuple[Words, ...] = ()  # if there is a shorter one than the proof's own


def decide_order(claim: Order, domain: Domain, effort: int) -> Verdict:
    """f = Ω(g) means g = O(f), and Θ means both."""
    f, g = claim.left, claim.right
    found = []
    for small, large in {"O": [(f, g)], "Omega": [(g, f)], "Theta": [(f, g), (g, f)]}[claim.kind]:
        found.append(replace(_compare(small, large, domain, effort), claim=claim))
        if found[-1].status == "refuted":
            return found[-1]
    proofs = [x.proof for x in found if x.proof]
    if len(proofs) < len(found):
        return next(x for x in found if not x.proof)
    constant = max(as_number(x.factor) for x in found if x.factor)
    factor = Number(1 / constant if claim.kind == "Omega" else constant)
    if len(found) == 1:
        return replace(found[0], factor=factor)
    remarks = tuple(words for x in found for words in x.details)
    return replace(
        found[0], proof=reduce(Proof.__add__, proofs), factor=factor, remarks=remarks, has_own_argument=True
    )


def _compare(f: Formula, g: Formula, domain: Domain, effort: int) -> Verdict:
    """The verdict on f = O(g)."""
    claim = Order(f, "O", g)
    if sign(g, domain) != POSITIVE and (point := _too_small(f, g, domain)) is not None:
        words = say("At {}, {} is not positive, and no multiple of it will do.", listed(point), g)
        advice = say("One constant must serve on the whole domain. For a limit, state a range in `assume`.")
        return Verdict("refuted", claim, domain, point=point, escape=point, remarks=(words, advice))
    paths = Paths((f, g), domain)
    for found in filter(None, _attempts(f, g, paths, effort)):
        if isinstance(found, Path):
            words = say("Along {}, the ratio is unbounded as {} → ∞.", listed(found.values), found.t)
            return Verdict("refuted", claim, domain, escape=found.values, remarks=(words,))
        remarks = (say("In fact {}.", found.proof.statements[0].claim), *found.argument)
        proved = Verdict("proved", claim, domain, found.proof, factor=Number(found.constant), remarks=remarks)
        return replace(proved, has_own_argument=bool(found.argument))
    if (largest := _largest(paths, f / g)) is None:
        words = say("Sampling suggests that the ratio is unbounded, but no path was confirmed.")
    else:
        words = say("No constant was proved. The largest ratio that sampling saw was {}.", f"{largest:.3g}")
    return Verdict("unknown", claim, domain, remarks=(words,))


def _attempts(f: Formula, g: Formula, paths: Paths, effort: int) -> Iterator[Path | _Bounded | None]:
    """Each way to a verdict in turn, the cheapest first."""
    plain = is_plain(f <= g, paths.domain)
    yield paths.escape(f, g) if plain else None
    constants = _Constants(f, g, paths, effort)
    yield constants.outright(1, QUICK // 4)
    if not plain:  # sequences are not sampled, so nothing guides the choice of parts or of a constant
        yield from (constants.outright(slack, QUICK) for slack in (2, 10))
    yield constants.by_parts(insist=False)
    yield Paths((f, g), paths.domain, wide=True).escape(f, g) if plain else None
    yield constants.outright(2, 2 * QUICK)
    yield constants.by_parts(insist=True)
    yield from (constants.outright(slack, effort // 4) for slack in (2, 10) if effort > QUICK)


class _Constants:
    """The ways to prove |f| <= C g."""

    def __init__(self, f: Formula, g: Formula, paths: Paths, effort: int) -> None:
        self.g, self.domain, self.effort = g, paths.domain, effort
        signs, self.largest = sign(f, self.domain), _largest(paths, f / g)
        self.size = f if within(signs, NONNEGATIVE) else call("abs", f)
        self.unsigned = -f if within(signs, NONPOSITIVE) else self.size  # the same, but it comes apart
        self.dominance = Dominance(paths, min(effort, 2 * QUICK))
        guess = Fraction((self.largest or 0) * (1 - 1e-9))
        doubled = (rounded_up(guess * 2**k, digits=1 + (guess > 10)) for k in range(16) if guess)
        self.least = next((c for c in doubled if plausible(self.size <= c * g, self.domain)), None)

    def outright(self, slack: int, effort: int) -> _Bounded | None:
        """With this multiple of the least constant that sampling allows."""
        return self._proved(slack * self.least, (), min(effort, self.effort)) if self.least else None

    def by_parts(self, insist: bool) -> _Bounded | None:
        found = self.largest and self.dominance.dominate(self.unsigned, self.g, insist)
        if not found or not (bounded := self._proved(found.constant, found.estimate.stones, self.effort)):
            return None
        opening = say("This follows, factor by factor and term by term, from")
        return bounded._replace(argument=(opening, *(say("  {}", fact) for fact in found.estimate.facts)))

    def _proved(self, constant: Fraction, via: tuple[Stone, ...], effort: int) -> _Bounded | None:
        """The proof includes that of the left side's sign, unless that is evident."""
        proof = prove(self.size <= Number(constant, decimal=True) * self.g, self.domain, via, effort)
        if proof and not within(sign(self.size, self.domain, effort=0), NONNEGATIVE):
            nonnegative = prove(self.size >= 0, self.domain)
            proof = nonnegative and proof + nonnegative
        return _Bounded(constant, proof) if proof else None


def _too_small(f: Formula, g: Formula, domain: Domain) -> Point | None:
    """A point where g is negative, or is 0 although f is not."""
    point = refute(g >= 0, domain)
    return refute(unequal(g, 0), domain.where(unequal(f, 0))) if point is None else point


def _largest(paths: Paths, ratio: Formula) -> float | None:
    """The largest size seen along the paths; None if it seems unbounded."""
    logs = paths.logs(ratio, paths.cloud)
    largest = np.max(logs, initial=-np.inf, where=np.isfinite(logs))
    if largest > _LOG_HUGE or rises(logs).any():
        return None
    return float(np.exp(largest)) if largest > _LOG_TINY else 1.0
