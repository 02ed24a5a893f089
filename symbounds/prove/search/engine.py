"""Iterative deepening over the moves that tactics propose.

A goal is proved if all the goals that one of its moves leaves are proved. Moves are carried out by
the checker's own rules, and a move is dropped as soon as sampling shows one of its goals false.
A tactic of tier k is tried only where at least k of the allowance is left, and uses up k, except
on the way to a goal of lower rank. Work is counted in steps, so the outcome is the same everywhere.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import count

from symbounds.algebra.signs import ANY, NONZERO, NULL
from symbounds.core.deadline import tick
from symbounds.core.domain import Instance, Statement
from symbounds.core.errors import OutOfTime, SymboundsError
from symbounds.core.formula import Relation
from symbounds.prove.checker.classical import CLASSICAL
from symbounds.prove.checker.goal import Goal, goals_of
from symbounds.prove.checker.replay import RULES, Inference, open_goals
from symbounds.prove.search import algebra, calculus, integers, lemmas, series, simplify
from symbounds.prove.search.moves import Move, Tactic, View, rank

SAFE: list[Tactic] = [
    simplify.forget_unused,
    series.instantiate,
    simplify.use_equations,
    simplify.split_kinks,
    simplify.take_logarithms,
    simplify.split_factors,
]
TIERS: list[tuple[int, Tactic]] = [
    (0, series.primitives),
    (1, algebra.sides_of_exclusions),
    (1, series.sum_hypothesis),
    (1, algebra.exponentiate),
    (1, calculus.monotone),
    (1, algebra.subtract_hypothesis),
    (1, integers.induct_on_recurrences),
    (1, series.known_series),
    (1, algebra.remove_roots),
    (1, calculus.few_boxes),
    (1, calculus.monotone_quotient),
    (1, calculus.stationary),
    (1, calculus.concave),
    (1, algebra.name_opaque),
    (1, series.termwise),
    (1, series.cauchy_schwarz),
    (2, simplify.by_factors),
    (2, algebra.logarithms),
    (2, algebra.change_variable),
    (2, lemmas.tangents),
    (2, series.compare_with_integral),
    (2, series.termwise_with_hypothesis),
    (2, calculus.cut),
    (2, integers.peel),
    (2, algebra.forget_bounded),
    (2, algebra.contrapose),
    (3, algebra.drop_terms),
    (3, lemmas.finer_bounds),
    (3, integers.closed_ends),
    (3, integers.induct),
    (3, algebra.name_any),
    (3, calculus.many_boxes),
]
EQUATIONS: list[tuple[int, Tactic]] = [
    (0, series.primitives),
    (1, algebra.subtract_hypothesis),
    (1, algebra.sides_of_exclusions),
    (1, series.sum_hypothesis),
    (1, series.known_series),
    (1, integers.induct_on_recurrences),
    (1, algebra.remove_roots),
    (1, series.termwise),
    (1, lemmas.tangents),
    (1, simplify.to_inequalities),
]
DEEPEST, MOST_NESTED = 12, 70
# Budgets, in steps. A thousand steps take about a tenth of a second.
QUICK, USUAL, THOROUGH = 1_500, 15_000, 80_000

Stone = Relation | Instance


class Exhausted(Exception):
    """The budget of steps is spent."""


@dataclass
class Expansion:
    """A move carried out: the goals that it leaves, and how their proofs make one of its goal."""

    leaves: list[Goal]
    assemble: Callable[[dict[Goal, Inference]], Inference]
    lemmas: list[Statement]  # those used, whose own goals are among the leaves
    tier: int = 0


@dataclass
class _Node:
    view: View
    pending: Iterator[Expansion | int]  # a number announces the tier of what follows
    expansions: list[Expansion] = field(default_factory=list)
    tier: int = 0
    failed: int = -1  # the largest allowance that was not enough
    is_open: bool = False


def expand(goal: Goal, move: Move) -> Expansion:
    goals = RULES[move.rule](goal, *move.arguments)
    left = open_goals(goals)
    last = goals[-1] if goals and goals[-1] in left else None
    following = move.then(last) if last and move.then else None
    rest = expand(last, following) if last and following else None

    def assemble(proofs: dict[Goal, Inference]) -> Inference:
        premises = (rest.assemble(proofs) if rest and g == last else proofs[g] for g in left)
        return Inference(move.rule, move.arguments, tuple(premises))

    lemmas = [move.arguments[0].statement] if move.rule == "instance" else []
    if rest:
        return Expansion([g for g in left if g != last] + rest.leaves, assemble, lemmas + rest.lemmas)
    return Expansion(left, assemble, lemmas)


def prove_statement(
    statement: Statement, via: Sequence[Stone], search: Search
) -> dict[Goal, Inference] | Goal:
    """An inference for each open goal of the statement, or else the goal that was not proved."""
    *duties, main = goals_of(statement)
    goals, path = open_goals([*duties, main]), None
    for stone in reversed(via) if main in goals else ():
        move = Move("have" if isinstance(stone, Relation) else "instance", (stone,))
        path = move.followed_by(path) if path else move
    stones = search.registered(expand(main, path)) if path else None
    for goal in [*(g for g in goals if g != main), *stones.leaves] if stones else goals:
        if not search.prove(goal):
            return goal
    return {g: stones.assemble(search.proofs) if stones and g == main else search.proofs[g] for g in goals}


@lru_cache(maxsize=256)
def _lemma(statement: Statement) -> dict[Goal, Inference]:
    """A lemma has a budget of its own, and is proved once."""
    search = Search(THOROUGH, uses_library=statement not in lemmas.LIBRARY)
    found = prove_statement(statement, lemmas.LIBRARY.get(statement, ()), search)
    return {} if isinstance(found, Goal) else found


@lru_cache(maxsize=256)
def _goals_of_lemma(statement: Statement) -> list[Goal]:
    return [] if statement in CLASSICAL else open_goals(goals_of(statement))


class Search:
    """A blind search takes no guidance from sampling: it is there to try the checker with false goals."""

    def __init__(self, steps: int, blind: bool = False, uses_library: bool = True) -> None:
        self.steps, self.blind, self.uses_library = steps, blind, uses_library
        self.proofs: dict[Goal, Inference] = {}
        self.nodes: dict[Goal, _Node] = {}
        self._lemma_of: dict[Goal, Statement] = {}

    def registered(self, expansion: Expansion) -> Expansion:
        self._lemma_of |= {goal: lemma for lemma in expansion.lemmas for goal in _goals_of_lemma(lemma)}
        expansion.leaves.sort(key=self._lemma_of.__contains__)
        return expansion

    def prove(self, goal: Goal) -> bool:
        try:
            return self.is_plausible(goal) and any(
                self._solve(goal, allowance, 0) for allowance in range(1, DEEPEST)
            )
        except Exhausted:
            return False

    def is_plausible(self, goal: Goal) -> bool:
        if not goal.term.variables and not goal.context.facts and goal.context.sign(goal.term) != ANY:
            return False
        return goal.signs == ANY or self._node(goal).view.seems(goal.term, goal.signs)

    def _node(self, goal: Goal) -> _Node:
        if goal not in self.nodes:
            view = View(goal, self.blind, self.uses_library)
            self.nodes[goal] = _Node(view, self._expansions(view))
        return self.nodes[goal]

    def _solve(self, goal: Goal, allowance: int, nested: int) -> bool:
        if goal in self.proofs:
            return True
        node = self._node(goal)
        if node.is_open or node.failed >= allowance or nested > MOST_NESTED:
            return False
        if goal in self._lemma_of:
            self.proofs |= _lemma(self._lemma_of[goal])
            return goal in self.proofs
        node.is_open, level = True, rank(goal)
        try:
            for expansion in self._options(node, allowance):
                tick()
                costs = (
                    expansion.tier - (expansion.tier > 0 and rank(leaf) < level) for leaf in expansion.leaves
                )
                if all(
                    self._solve(leaf, allowance - cost, nested + 1)
                    for leaf, cost in zip(expansion.leaves, costs, strict=True)
                ):
                    self.proofs[goal] = expansion.assemble(self.proofs)
                    return True
        finally:
            node.is_open = False
        node.failed = allowance
        return False

    def _options(self, node: _Node, allowance: int) -> Iterator[Expansion]:
        for k in count():
            while k == len(node.expansions) and node.tier <= allowance:
                match next(node.pending, DEEPEST):
                    case int(tier):
                        node.tier = tier
                    case expansion:
                        expansion.tier = node.tier
                        node.expansions.append(expansion)
            if k == len(node.expansions) or node.expansions[k].tier > allowance:
                return
            yield node.expansions[k]

    def _expansions(self, view: View) -> Iterator[Expansion | int]:
        if view.signs == ANY:
            yield from self._carried_out(view, series.converges)
            return
        for tactic in SAFE:
            if first := next(self._carried_out(view, tactic), None):
                yield first
                return
        tiers = EQUATIONS if view.signs in (NULL, NONZERO) else TIERS
        if not view.blind and not view.sample.valid.any():
            tiers = [(1, algebra.contrapose), *tiers]
        for tier, tactic in tiers:
            yield tier
            yield from self._carried_out(view, tactic)

    def _carried_out(self, view: View, tactic: Tactic) -> Iterator[Expansion]:
        try:
            self._spend(1)
            for move in tactic(view):
                self._spend(5 + len(view.term) // 2 + (move.arguments[0] // 4 if move.rule == "boxes" else 0))
                try:
                    expansion = self.registered(expand(view.goal, move))
                except OutOfTime:
                    raise
                except SymboundsError:
                    continue
                leaves = expansion.leaves
                if view.goal not in leaves and all(
                    len(g.term) <= 150 and self.is_plausible(g) for g in leaves
                ):
                    yield expansion
        except OutOfTime:
            raise
        except SymboundsError:  # a tactic built something undefined or too large
            return

    def _spend(self, steps: int) -> None:
        tick()
        self.steps -= steps
        if self.steps < 0:
            raise Exhausted
