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
from symbounds.core.formula import Formula, Number, Order, Relation, call, unequal
from symbounds.core.steps import Words, say
from symbounds.prove.dominance import Dominance
from symbounds.prove.paths import Path, Paths, rises
from symbounds.prove.proof import Proof
from symbounds.prove.prover import QUICK, Stone, plausible, prove, sign
from symbounds.prove.refute import Point, refute
from symbounds.prove.rounding import rounded_up, value
from symbounds.prove.sequences import is_plain
from symbounds.prove.verdict import Verdict, listed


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
    constant = max(value(x.factor) for x in found if x.factor)
    factor = Number(1 / constant if claim.kind == "Omega" else constant)
    if len(found) == 1:
        return replace(found[0], factor=factor)
    remarks = tuple(words for x in found for words in x.details)
    return replace(
        found[0], proof=reduce(Proof.__add__, proofs), factor=factor, remarks=remarks, is_told=True
    )


def _compare(f: Formula, g: Formula, domain: Domain, effort: int) -> Verdict:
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
        factor, told = Number(found.constant), bool(found.argument)
        return Verdict("proved", claim, domain, found.proof, factor=factor, remarks=remarks, is_told=told)
    if (largest := _largest(paths, f / g)) is None:
        words = say("Sampling suggests that the ratio is unbounded, but no path was confirmed.")
    else:
        words = say("No constant was proved. The largest ratio that sampling saw was {}.", f"{largest:.3g}")
    return Verdict("unknown", claim, domain, remarks=(words,))


def _attempts(f: Formula, g: Formula, paths: Paths, effort: int) -> Iterator[Path | _Bounded | None]:
    """Each way to a verdict in turn, the cheapest first."""
    domain, plain = paths.domain, is_plain(f <= g, paths.domain)
    yield paths.escape(f, g) if plain else None
    signs, largest = sign(f, domain), _largest(paths, f / g)
    size = f if within(signs, NONNEGATIVE) else call("abs", f)
    dominance = Dominance(paths, min(effort, 2 * QUICK))

    def proved(constant: Fraction, steps: int, *via: Stone) -> _Bounded | None:
        proof = _proved(size <= Number(constant, decimal=True) * g, domain, via, steps)
        return _Bounded(constant, proof) if proof else None

    def by_parts(insist: bool) -> _Bounded | None:
        found = largest and dominance.dominate(-f if within(signs, NONPOSITIVE) else size, g, insist)
        if not found or not (bounded := proved(found.constant, effort, *found.estimate.stones)):
            return None
        facts = [say("  {}", fact) for fact in found.estimate.facts]
        return bounded._replace(
            argument=(say("This follows, factor by factor and term by term, from"), *facts)
        )

    guess = Fraction((largest or 0) * (1 - 1e-9))
    ladder = (rounded_up(guess * 2**k, digits=1 + (guess > 10)) for k in range(16) if guess)
    tight = next((c for c in ladder if plausible(size <= c * g, domain)), None)
    yield proved(tight, min(effort, QUICK // 4)) if tight else None
    yield by_parts(insist=False)
    yield Paths((f, g), domain, wide=True).escape(f, g) if plain else None
    yield proved(2 * tight, min(effort, 2 * QUICK)) if tight else None
    yield by_parts(insist=True)
    yield from (proved(k * tight, effort // 4) for k in (2, 10) if tight and effort > QUICK)


def _proved(bound: Relation, domain: Domain, via: tuple[Stone, ...], effort: int) -> Proof | None:
    """The proof, with that of the left side's sign if the bound does not speak of its absolute value."""
    proof = prove(bound, domain, via, effort)
    if proof is None or within(sign(bound.left, domain, effort=0), NONNEGATIVE):
        return proof
    nonnegative = prove(bound.left >= 0, domain)
    return proof + nonnegative if nonnegative else None


def _too_small(f: Formula, g: Formula, domain: Domain) -> Point | None:
    """A point where g is negative, or is 0 although f is not."""
    point = refute(g >= 0, domain)
    return refute(unequal(g, 0), domain.where(unequal(f, 0))) if point is None else point


def _largest(paths: Paths, ratio: Formula) -> float | None:
    logs = paths.logs(ratio, paths.cloud)
    largest = np.max(logs, initial=-200, where=np.isfinite(logs))
    return None if largest > 600 or rises(logs).any() else float(np.exp(largest)) if largest > -200 else 1.0
