"""What `check` answers, and how it reads."""

from __future__ import annotations

from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

from symbounds.core.deadline import DEFAULT_TIMEOUT, time_limit
from symbounds.core.domain import Domain
from symbounds.core.errors import SymboundsError
from symbounds.core.formula import Formula, Number, Order, Relation, equal, wholeness
from symbounds.core.steps import Row, Words, equations, say
from symbounds.notation.display import Shown, as_sympy
from symbounds.notation.text import plain, text
from symbounds.numeric import certified
from symbounds.prove.counterexamples.models import claim_at
from symbounds.prove.domains import added
from symbounds.prove.proof import Proof
from symbounds.prove.refute import Point, truth

if TYPE_CHECKING:
    from symbounds.prove.sharpness.diagnosis import Diagnosis

Status: TypeAlias = Literal["proved", "refuted", "unknown"]


class Assignment(dict[Any, Any]):
    """SymPy symbols and their values. A symbol can also be looked up by its name."""

    def __init__(self, point: Point) -> None:
        super().__init__({as_sympy(name): as_sympy(x) for name, x in point.items()})

    def __missing__(self, key: object) -> Any:
        for symbol, x in self.items():
            if str(symbol) == str(key):
                return x
        raise KeyError(key)

    def __contains__(self, key: object) -> bool:
        return str(key) in map(str, self)

    def get(self, key: object, default: Any = None) -> Any:
        return self[key] if key in self else default  # noqa: SIM401


@dataclass(frozen=True, repr=False, eq=False)
class Verdict(Shown):
    """Whether a claim holds on a domain, and the evidence.

    The fields hold the package's own formulas, and the properties give them as SymPy objects.
    """

    status: Status
    claim: Relation | Order
    domain: Domain
    proof: Proof | None = None
    point: Point | None = None  # where the claim fails
    factor: Formula | None = None  # the constant of a big-O claim
    escape: Point | None = None  # each variable as a formula in t
    remarks: tuple[Words, ...] = ()
    has_own_argument: bool = False  # whether the remarks stand in place of the proof's own words
    assumed: Domain = Domain()  # the part of the domain that was not stated
    parts: tuple[Verdict, ...] = ()  # the links of a chain
    seconds: float | None = DEFAULT_TIMEOUT  # what the diagnosis may take

    @cached_property
    def counterexample(self) -> Assignment | None:
        """An exact value for each variable, at which the assumptions hold and the claim fails."""
        return None if self.point is None else Assignment(self.point)

    @cached_property
    def constant(self) -> Any:
        """C with |f| <= C g for O, with f >= C |g| for Ω, and with g/C <= f <= C g for Θ."""
        return as_sympy(self.factor)

    @cached_property
    def path(self) -> Assignment | None:
        """Each variable as a formula in one whole number, as which grows no constant is enough."""
        return None if self.escape is None else Assignment(self.escape)

    @cached_property
    def conditions(self) -> list[Any]:
        """What was assumed beyond `assume`. That n is whole reads floor(n) = n."""
        return conditions_of(self.assumed)

    @property
    def links(self) -> tuple[Verdict, ...]:
        """A verdict for each link of a chain."""
        return self.parts or (self,)

    @cached_property
    def diagnosis(self) -> Diagnosis | None:
        """For a refuted relation, the `Diagnosis` that says whether the failure matters."""
        from symbounds.prove.sharpness.diagnosis import Diagnosis

        if self.point is None or isinstance(self.claim, Order):
            return None
        return Diagnosis(self.claim, self.domain, self.point)

    @cached_property
    def details(self) -> tuple[Words, ...]:
        """The lines under the claim: the argument, or the counterexample and whether it matters."""
        if self.proof and not self.has_own_argument:
            return (*self.remarks, *(x for row in self.proof.rows() for x in row.details))
        if self.diagnosis is None:
            return self.remarks
        with time_limit(self.seconds):
            return (self.failure, *self.remarks, *self.diagnosis.findings())

    @property
    def failure(self) -> Words:
        """The counterexample, with the value of each side."""
        at = say("At {} the", listed(self.point)) if self.point else say("The")
        claim = claim_at(self.claim.left <= self.claim.right, self.domain, self.point or {})
        return at + _values(claim.left, claim.right)

    def rows(self) -> list[Row]:
        if not self.parts:
            return [Row(self.status, stated(self.claim, self.domain, self.assumed), self.details)]
        counts = Counter(link.status for link in self.parts)
        summary = ", ".join(f"{counts[s]} {s}" for s in ("refuted", "unknown", "proved") if counts[s])
        total = say("{} links{}:  {}", str(len(self.parts)), _scope(self.domain, self.assumed), summary)
        return [*(Row(x.status, say("{}", x.claim), x.details) for x in self.parts), Row("chain", total)]

    def json(self) -> dict[str, Any]:
        """The rows, the evidence in plain text, and the proof in the form that `verify` reads."""
        evidence = {"counterexample": self.point, "path": self.escape}
        return {
            "status": self.status,
            **super().json(),
            **{
                key: {plain(x): plain(v) for x, v in point.items()}
                for key, point in evidence.items()
                if point
            },
            **({"constant": plain(self.factor)} if self.factor else {}),
            **({"links": [link.status for link in self.parts]} if self.parts else {}),
            **({"proof": self.proof.json()} if self.proof else {}),
        }


def conditions_of(domain: Domain) -> list[Any]:
    """The domain as SymPy relations."""
    whole = map(wholeness, sorted(domain.integers, key=repr))
    return list(map(as_sympy, (*domain.relations, *whole, *(u.relation for u in domain.universals))))


def stated(claim: Relation | Order, domain: Domain, assumed: Domain) -> Words:
    """The claim, "for" what was stated, and "where" what was assumed."""
    return say("{}", claim) + _scope(domain, assumed)


def _scope(domain: Domain, assumed: Domain) -> Words:
    given = added(domain, assumed)
    words = say("  for {}", given) if given != Domain() else Words()
    return words + say("  where {}", assumed) if assumed != Domain() else words


def listed(point: Point) -> Words:
    return equations({name: point[name] for name in sorted(point, key=text)})


def with_digits(constant: Formula) -> Words:
    """As in "√2 = 1.41421"."""
    digits = Words() if isinstance(constant, Number) else say(" = {}", certified.approximate(constant))
    return say("{}", constant) + digits


def _values(left: Formula, right: Formula) -> Words:
    """Those of both sides, to as many digits as it takes to tell them apart."""
    with suppress(SymboundsError):
        size = certified.approximate(left)
        if truth(equal(left, right), {}):
            return say(" two sides are both {}.", size)
        for digits in (6, 12, 24):
            a, b = (certified.approximate(side, digits=digits) for side in (left, right))
            if a != b:
                return say(" left side is {} and the right side {}.", a, b)
        gap = certified.approximate(left - right, digits=3)
        return say(" sides are about {}, and the left less the right is {}.", size, gap)
    return say(" claim is false.")
