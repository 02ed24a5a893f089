"""Counterexamples: exact points of the domain at which a claim is certainly false.

A claim about sequences is first cut down to `models` in finitely many numbers. In each, a `Hunt` looks for
a suspect point, and its `Probe` confirms the point and makes it simple.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache
from itertools import islice

from symbounds.core.domain import Domain
from symbounds.core.formula import ZERO, Relation
from symbounds.core.steps import Words, say
from symbounds.numeric import certified
from symbounds.prove.counterexamples.hunt import Hunt
from symbounds.prove.counterexamples.models import models
from symbounds.prove.counterexamples.probe import Point, truth

__all__ = ["FALSE", "Point", "hunts", "refute", "seen", "truth", "witness"]

FALSE = ZERO > ZERO


def refute(claim: Relation, domain: Domain, thorough: bool = True) -> Point | None:
    """A point of the domain at which the claim is defined and false. Unless `thorough`, only a glance."""
    for hunt in hunts(claim, domain, thorough):
        if (point := hunt.search() if thorough else hunt.glance()) is not None:
            return point
    return None


def hunts(claim: Relation, domain: Domain, thorough: bool) -> Iterator[Hunt]:
    """One hunt for a claim about numbers; for a claim about sequences, one for each short length."""
    return (Hunt(model, thorough) for model in islice(models(claim, domain), 6 if thorough else 2))


@lru_cache(maxsize=256)
def witness(domain: Domain, thorough: bool = True) -> Point | None:
    """Some point of the domain."""
    if thorough:
        return refute(FALSE, domain) if (found := witness(domain, thorough=False)) is None else found
    return next((hunt.glance(tidy=False) for hunt in hunts(FALSE, domain, thorough)), None)


def seen(searches: list[Hunt]) -> Words:
    """What hunts that found nothing did see."""
    if not (points := sum(hunt.points for hunt in searches)):
        faults = filter(None, (hunt.first_fault() for hunt in searches))
        return say("{}", next(faults, "No point was found at which it could be tested."))
    if not searches[0].names:
        return say("Its sides were evaluated, and it was not seen to fail.")
    words = say("Sampling found no counterexample at {} points.", str(points))
    margins = [margin for hunt in searches for margin, _ in hunt.closest]
    if searches[0].claim.op in ("==", "!=") or not margins:
        return words
    if (least := min(margins)) < 1e-6:
        return words + say(" The sides come within one part in a million of each other.")
    return words + say(" The least relative gap between the sides was {}.", certified.decimal(least, 2))
