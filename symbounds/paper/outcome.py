"""What the judge says of one step. It is kept apart so that reading it does not load the prover."""

from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from symbounds.core.formula import Formula, Name, Order, Relation
from symbounds.core.steps import Words
from symbounds.paper.facts import Fact

Status: TypeAlias = Literal["refuted", "conditional", "proved", "unknown", "skipped"]
NOT_FOUND, NO_PROOF, NO_TIME = "rest on a fact not found", "ran out of steps", "ran out of time"
STOPPED, IN_PART = "stopped the prover", "holds only in part"


@dataclass(frozen=True)
class Outcome:
    status: Status
    reason: str
    claim: Relation | Order | None = None  # as it was read
    used: tuple[Fact, ...] = ()
    unsaid: Words = Words()  # what was assumed although the paper does not say it
    details: tuple[Words, ...] = ()
    point: dict[Name, Formula] = field(default_factory=dict)
    condition: Relation | None = None  # under which a conditional step is proved
