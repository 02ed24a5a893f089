"""Proofs, and the replay that accepts or rejects them.

A proof names rules and their arguments, never the goals in between: the checker works those out
from the statement. Goals that are evident need no rule, and have no branch in the tree.

The checker is this package. It rests on the normal form (`algebra`), on interval arithmetic
(`numeric`), and on the table of functions (`core.functions`).
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

from symbounds.core.deadline import tick
from symbounds.prove.checker import algebraic, analytic, boxes, integrals, series
from symbounds.prove.checker.goal import Goal, require

_RULES: list[Callable[..., list[Goal]]] = [
    algebraic.cases,
    algebraic.have,
    algebraic.instance,
    algebraic.at_index,
    algebraic.forget,
    algebraic.contrapose,
    algebraic.sandwich,
    algebraic.split,
    algebraic.factors,
    algebraic.divide,
    algebraic.both_sides,
    algebraic.replace,
    algebraic.let,
    analytic.mean_value,
    analytic.concave,
    analytic.induction,
    boxes.boxes,
    series.termwise,
    series.cauchy_schwarz,
    series.reindex,
    integrals.primitive,
    integrals.integral_test,
    integrals.comparison,
    integrals.additive,
    integrals.converges,
    integrals.dominated,
    integrals.numerically,
]
RULES = {rule.__name__: rule for rule in _RULES}


class Inference(NamedTuple):
    """A rule with its arguments, and an inference for each goal that it leaves open."""

    rule: str
    arguments: tuple[Any, ...]
    premises: tuple[Inference, ...]


def open_goals(goals: list[Goal]) -> list[Goal]:
    return [goal for goal in dict.fromkeys(goals) if not goal.is_evident]


def apply(goal: Goal, rule: str, arguments: tuple[Any, ...]) -> list[Goal]:
    """The goals that remain after a rule. Raises a `SymboundsError` if it does not apply."""
    tick()
    require(rule in RULES, "no such rule")
    return open_goals(RULES[rule](goal, *arguments))


def replay(claimed: list[Goal], inferences: tuple[Inference, ...]) -> None:
    """Return only if the inferences prove the goals, which `goals_of` gives for a statement."""
    pending, done = [(open_goals(claimed), inferences)], set()
    while pending:
        goals, premises = pending.pop()
        require(len(goals) == len(premises), "the proof does not have one branch for each goal")
        for goal, inference in zip(goals, premises, strict=True):
            if (goal, id(inference)) not in done:  # a branch may be shared
                done.add((goal, id(inference)))
                pending.append((apply(goal, inference.rule, inference.arguments), inference.premises))
