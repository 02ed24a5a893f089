"""Arguments: proofs in outline, in which a lemma may rest on lemmas of its own.

The outline is followed with the checker's rules, and the prover's search fills each small gap.
An outline is a list of stepping stones: relations to establish, and lemmas to use at given values.
Every lemma is proved once and in its own variables, however large the formulas put for them.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import TypeAlias

from symbounds.algebra.signs import SIGNS_OF
from symbounds.core.domain import Domain, Statement
from symbounds.core.errors import tentatively
from symbounds.core.formula import Formula, Name, Relation
from symbounds.prove.checker.classical import CLASSICAL
from symbounds.prove.checker.goal import Goal, Rejected, goals_of
from symbounds.prove.checker.replay import RULES, Inference, open_goals, replay
from symbounds.prove.proof import Proof
from symbounds.prove.search.engine import Search


@dataclass(frozen=True, eq=False)
class Argument:
    statement: Statement
    via: tuple[Stone | Cases, ...] = ()
    defining: tuple[Stone, ...] = ()  # the outline for showing that the claim is defined
    effort: int = 6_000  # steps of search for each gap

    def at(self, values: Mapping[Name, Formula] | None = None, /, **letters: Formula) -> Use:
        """The statement as a stepping stone, with formulas for some of its variables."""
        return Use(self, {**(values or {}), **{Name(text): value for text, value in letters.items()}})

    @cached_property
    def inferences(self) -> dict[Goal, Inference] | None:
        """One for each goal of the statement that is not evident; None if a gap could not be filled."""
        if self.statement in CLASSICAL:
            return {}
        with tentatively():
            *duties, main = goals_of(self.statement)
            goals = open_goals([*duties, main])
            return {g: _follow(g, self.via if g == main else self.defining, self.effort) for g in goals}
        return None

    def proof(self) -> Proof | None:
        """The whole proof, if the checker accepts it."""
        if self.inferences is None:
            return None
        inferences = tuple(self.inferences.values())
        with tentatively():
            replay(goals_of(self.statement), inferences)
            return Proof(((self.statement, inferences),))
        return None


@dataclass(frozen=True, eq=False)
class Use:
    """A lemma, with formulas for some of its variables."""

    argument: Argument
    values: Mapping[Name, Formula]

    def substitute(self, values: Mapping[Name, Formula]) -> Use:
        return Use(self.argument, {name: value.substitute(values) for name, value in self.values.items()})

    def variables(self) -> set[Name]:
        return set().union(*(value.variables() for value in self.values.values()))


@dataclass(frozen=True, eq=False)
class Cases:
    """The last stone of an outline: how to go on where a relation holds, and where it fails."""

    test: Relation
    then: tuple[Stone, ...]
    otherwise: tuple[Stone, ...]


Stone: TypeAlias = Relation | Use


def lemma(
    claim: Relation,
    *hypotheses: Relation,
    via: Sequence[Stone | Cases] = (),
    whole: Sequence[Name] = (),
    name: str = "",
) -> Argument:
    return Argument(Statement(claim, Domain(hypotheses, frozenset(whole)), name), tuple(via))


@lru_cache(maxsize=1 << 9)
def searched(claim: Relation, domain: Domain) -> Argument:
    """A statement with no outline. It is cached, so that the search proves it only once."""
    return Argument(Statement(claim, domain))


def defined(formula: Formula, domain: Domain) -> Argument:
    """That the formula has a value: a claim is proved only where it is defined."""
    return searched(formula <= formula, domain)


def _follow(goal: Goal, stones: Sequence[Stone | Cases], effort: int) -> Inference:
    if not stones:
        search = Search(effort)
        if not search.prove(goal):
            raise Rejected("a gap in the argument was not filled")
        return search.proofs[goal]
    stone, *rest = stones
    rule, arguments = _application(goal, stone)
    proved = stone.argument.inferences if isinstance(stone, Use) else {}
    if proved is None:
        raise Rejected("a lemma was not proved")
    goals = RULES[rule](goal, *arguments)
    outlines: list[Sequence[Stone | Cases]] = (
        [stone.then, stone.otherwise] if isinstance(stone, Cases) else [rest]
    )
    onward = dict(zip(goals[-len(outlines) :], outlines, strict=True))
    premises = (proved.get(g) or _follow(g, onward.get(g, ()), effort) for g in open_goals(goals))
    return Inference(rule, arguments, tuple(premises))


def _application(goal: Goal, stone: Stone | Cases) -> tuple[str, tuple[object, ...]]:
    """The checker's rule for a stone, and its arguments."""
    match stone:
        case Use(argument, values):
            return "instance", (argument.statement.at(values),)
        case Cases(test):
            return "cases", (goal.builder().term(test.excess), SIGNS_OF[test.op])
    return "have", (stone,)
