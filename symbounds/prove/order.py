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

import numpy as np

from symbounds.algebra.signs import NONNEGATIVE, NONPOSITIVE, POSITIVE, within
from symbounds.core.domain import Domain
from symbounds.core.formula import Formula, Number, Order, Relation, call, unequal
from symbounds.core.steps import say
from symbounds.prove.dominance import Dominance
from symbounds.prove.paths import Path, Paths, rises
from symbounds.prove.proof import Proof
from symbounds.prove.prover import QUICK, Stone, plausible, prove, sign
from symbounds.prove.refute import Point, refute
from symbounds.prove.rounding import rounded_up, value
from symbounds.prove.sequences import is_plain
from symbounds.prove.verdict import Verdict, listed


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
    remarks = tuple(words for x in found for words in x.remarks)
    return Verdict("proved", claim, domain, reduce(Proof.__add__, proofs), factor=factor, remarks=remarks)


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
        constant, proof = found
        words = say("In fact {}.", proof.statements[0].claim)
        return Verdict("proved", claim, domain, proof, factor=Number(constant), remarks=(words,))
    if (largest := _largest(paths, f / g)) is None:
        words = say("Sampling suggests that the ratio is unbounded, but no path was confirmed.")
    else:
        words = say("No constant was proved. The largest ratio that sampling saw was {}.", f"{largest:.3g}")
    return Verdict("unknown", claim, domain, remarks=(words,))


def _attempts(
    f: Formula, g: Formula, paths: Paths, effort: int
) -> Iterator[Path | tuple[Fraction, Proof] | None]:
    """Each way to a verdict in turn, the cheapest first."""
    domain, plain = paths.domain, is_plain(f <= g, paths.domain)
    yield paths.escape(f, g) if plain else None
    signs, largest = sign(f, domain), _largest(paths, f / g)
    size = f if within(signs, NONNEGATIVE) else call("abs", f)

    def proved(constant: Fraction, steps: int, *via: Stone) -> tuple[Fraction, Proof] | None:
        proof = _proved(size <= Number(constant, decimal=True) * g, domain, via, steps)
        return proof and (constant, proof)

    guess = Fraction((largest or 0) * (1 - 1e-9))
    ladder = (rounded_up(guess * 2**k, digits=1 + (guess > 10)) for k in range(16) if guess)
    tight = next((c for c in ladder if plausible(size <= c * g, domain)), None)
    if tight is not None:
        yield proved(tight, min(effort, QUICK))
    unsigned = -f if within(signs, NONPOSITIVE) else size
    if largest and (found := Dominance(paths, min(effort, 3 * QUICK)).dominate(unsigned, g)):
        yield proved(found.constant, effort, *found.estimate.stones)
    if effort > QUICK:
        yield Paths((f, g), domain, wide=True).escape(f, g) if plain else None
        yield from (proved(k * tight, effort // 4) for k in (2, 10) if tight is not None)


def _proved(bound: Relation, domain: Domain, via: tuple[Stone, ...], effort: int) -> Proof | None:
    """The proof, with that of the left side's sign if the bound does not speak of its absolute value."""
    proof = prove(bound, domain, via, effort)
    if proof is None or within(sign(bound.left, domain, effort=0), NONNEGATIVE):
        return proof
    nonnegative = prove(bound.left >= 0, domain)
    return nonnegative and proof + nonnegative


def _too_small(f: Formula, g: Formula, domain: Domain) -> Point | None:
    """A point where g is negative, or is 0 although f is not."""
    point = refute(g >= 0, domain)
    return refute(unequal(g, 0), domain.where(unequal(f, 0))) if point is None else point


def _largest(paths: Paths, ratio: Formula) -> float | None:
    logs = paths.logs(ratio, paths.cloud)
    largest = np.max(logs, initial=-200, where=np.isfinite(logs))
    return None if largest > 600 or rises(logs).any() else float(np.exp(largest)) if largest > -200 else 1.0
