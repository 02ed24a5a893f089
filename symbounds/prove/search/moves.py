"""A move is a rule of the checker with its arguments. Moves chain, and the checker carries them out."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from symbounds.algebra.literal import literal
from symbounds.algebra.term import Atom, Term
from symbounds.core.domain import Statement
from symbounds.core.formula import Name
from symbounds.prove.checker.goal import Goal
from symbounds.prove.checker.replay import RULES, Inference, open_goals


class Move(NamedTuple):
    """A rule to apply, and perhaps a way to go on at once from the last goal that it leaves."""

    rule: str
    arguments: tuple[Any, ...] = ()
    then: Callable[[Goal], Move | None] | None = None
    aside: Callable[[Goal], Move | None] | None = None  # the same, for the last goal but one

    def and_then(self, following: Move | Callable[[Goal], Move | None]) -> Move:
        """The same chain of moves, and one more at its end, which may depend on the goal reached there."""

        def go_on(goal: Goal) -> Move | None:
            if self.then and (move := self.then(goal)):
                return move.and_then(following)
            return following if isinstance(following, Move) else following(goal)

        return self._replace(then=go_on)


def chain(moves: Iterable[Move]) -> Iterator[Move]:
    """The moves as one, each going on from the one before; nothing if there are none."""
    joined = None
    for move in reversed(list(moves)):
        joined = move.and_then(joined) if joined else move
    return iter([joined] if joined else [])


def cite(lemma: Statement, values: Mapping[str, Term]) -> Move:
    """Bring in a lemma, with these terms for its variables."""
    return Move("instance", (lemma.at({Name(name): literal(value) for name, value in values.items()}),))


def generalize(a: Atom, u: Atom) -> Move:
    """Put the new variable u for an atom, and so keep only its range and what the hypotheses say of it."""
    return Move("let", (u.term, a.term, a.term, u.term))


@dataclass
class Expansion:
    """A move carried out: the goals that it leaves, and how their proofs make one of its goal."""

    leaves: list[Goal]
    assemble: Callable[[dict[Goal, Inference]], Inference]
    lemmas: list[Statement]  # those used, whose own goals are among the leaves


def expand(goal: Goal, move: Move) -> Expansion:
    """Carry out a chain of moves. Raises a `SymboundsError` if one of them does not apply."""
    goals = RULES[move.rule](goal, *move.arguments)
    left = open_goals(goals)
    ways = zip(reversed(goals), (move.then, move.aside), strict=False)
    rest = {g: expand(g, following) for g, way in ways if way and g in left and (following := way(g))}

    def assemble(proofs: dict[Goal, Inference]) -> Inference:
        premises = (rest[g].assemble(proofs) if g in rest else proofs[g] for g in left)
        return Inference(move.rule, move.arguments, tuple(premises))

    leaves = [leaf for g in left for leaf in (rest[g].leaves if g in rest else [g])]
    lemmas = [move.arguments[0].statement] if move.rule == "instance" else []
    lemmas += [lemma for expansion in rest.values() for lemma in expansion.lemmas]
    return Expansion(list(dict.fromkeys(leaves)), assemble, lemmas)
