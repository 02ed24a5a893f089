"""A best-first search over the moves that tactics propose.

A goal is proved if all the goals that one of its moves leaves are proved. Moves are carried out by
the checker's own rules, and a move is dropped as soon as sampling shows one of its goals false.

Each goal has an estimate of the work left: at first its difficulty, later that of its best move.
Every round walks from the root to the most promising place and tries one more move there. Work
already sunk into a move counts against it, logarithmically, so no move is starved. Work is counted
in steps, so the outcome is the same on every machine.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import groupby
from math import inf, log
from operator import itemgetter

from symbounds.algebra.signs import ANY, NULL
from symbounds.core.deadline import tick
from symbounds.core.domain import Instance, Statement
from symbounds.core.errors import tentatively
from symbounds.core.formula import Relation
from symbounds.prove.checker.classical import CLASSICAL
from symbounds.prove.checker.goal import Goal, goals_of
from symbounds.prove.checker.replay import Inference, open_goals
from symbounds.prove.search.library import LIBRARY
from symbounds.prove.search.moves import Expansion, Move, chain, expand
from symbounds.prove.search.sampling import Style, points
from symbounds.prove.search.tactics import SAFE, tiers_for
from symbounds.prove.search.view import Tactic, View, difficulty

# The weights of the search, on the scale of `difficulty`. Its results change little with them.
TIER = 1.5  # on the moves not yet tried, for each tier
AGAIN = 0.4  # on those too, for each move already tried
OTHERS = 0.4  # the share that counts of each goal of a move besides the hardest
PATIENCE, SCALE = 4, 60  # sunk work w counts as PATIENCE * log(1 + w/SCALE)
MOST_NESTED, MOST_SAFE_MOVES = 60, 6
# One move on a longer goal would cost more than the budget can see, since steps are counted between moves.
LONGEST_ROOT, LONGEST_GOAL = 400, 150  # monomials
# After this much work on a goal, it is sampled again in this style.
SECOND_LOOKS = [(100, Style(768, 1)), (500, Style(1024, 2, wide=True)), (inf, Style())]

# Budgets, in steps. A thousand steps take about a quarter of a second.
QUICK, USUAL, THOROUGH = 1_000, 10_000, 40_000

Stone = Relation | Instance


@dataclass
class _Option:
    """A move that has been made on a goal, with those of its goals that are still open."""

    expansion: Expansion
    open: list[_Node]
    tier: int
    estimate: float = 0
    work: float = 0


@dataclass(eq=False)
class _Node:
    """A goal, the moves made on it, and those still to try."""

    view: View
    pending: Iterator[Expansion | int]  # a number announces the tier of what follows
    difficulty: float
    estimate: float
    untried: float = 0  # the estimate for the moves not yet tried
    options: list[_Option] = field(default_factory=list)
    tier: int = -1  # until the safe moves have been tried
    work: float = 0
    own_work: float = 0
    looks: int = 0


def _ties_indices(goal: Goal) -> bool:
    """Sampling takes g_s and g_t as unrelated, even where an equation says that s = t."""
    return any(x.args for x in goal.term.variables) and any(f.signs == NULL for f in goal.context.facts)


def _length(goal: Goal) -> int:
    return len(repr(goal.term)) + sum(len(repr(fact.term)) for fact in goal.context.facts)


def _priority(estimate: float, work: float) -> float:
    return estimate + PATIENCE * log(1 + work / SCALE)


def prove_statement(
    statement: Statement, via: Sequence[Stone], search: Search
) -> dict[Goal, Inference] | Goal:
    """An inference for each open goal of the statement, or else the goal that was not proved."""
    *duties, main = goals_of(statement)
    goals = open_goals([*duties, main])
    moves = (Move("have" if isinstance(stone, Relation) else "instance", (stone,)) for stone in via)
    path = next(chain(moves), None) if main in goals else None
    stones = search.registered(expand(main, path)) if path else None
    wanted = [*(g for g in goals if g != main), *stones.leaves] if stones else goals
    for goal in wanted:
        if not search.prove(goal):
            return goal
    return {g: stones.assemble(search.proofs) if stones and g == main else search.proofs[g] for g in goals}


@lru_cache(maxsize=256)
def _lemma(statement: Statement) -> dict[Goal, Inference]:
    """A lemma has a budget of its own, and is proved once."""
    search = Search(THOROUGH, uses_library=statement not in LIBRARY)
    found = prove_statement(statement, LIBRARY.get(statement, ()), search)
    return {} if isinstance(found, Goal) else found


@lru_cache(maxsize=256)
def _goals_of_lemma(statement: Statement) -> list[Goal]:
    return [] if statement in CLASSICAL else open_goals(goals_of(statement))


class Search:
    """The goals seen so far and the proofs found, within one budget of steps.

    A blind search takes no guidance from sampling: it is there to try the checker with false goals.
    """

    def __init__(self, steps: int, blind: bool = False, uses_library: bool = True) -> None:
        self.steps, self.blind, self.uses_library = float(steps), blind, uses_library
        self.proofs: dict[Goal, Inference] = {}
        self.nodes: dict[Goal, _Node] = {}
        self._lemma_of: dict[Goal, Statement] = {}

    def registered(self, expansion: Expansion) -> Expansion:
        """The expansion, with the goals of its lemmas noted as such and put last."""
        self._lemma_of |= {goal: lemma for lemma in expansion.lemmas for goal in _goals_of_lemma(lemma)}
        expansion.leaves.sort(key=self._lemma_of.__contains__)
        return expansion

    def prove(self, goal: Goal) -> bool:
        if len(goal.term) > LONGEST_ROOT or not self.is_plausible(goal):
            return False
        root = self._node(goal)
        while goal not in self.proofs and root.estimate < inf and self.steps > 0:
            self._advance(root, set())
        return goal in self.proofs

    def is_plausible(self, goal: Goal) -> bool:
        view = self._node(goal).view
        if goal.signs == ANY or self.blind or view.sample.is_partial or _ties_indices(goal):
            return True
        if view.seems_empty:
            return True
        return view.seems(goal.term, goal.signs) and bool(goal.context.sign(goal.term) & goal.signs)

    def _node(self, goal: Goal) -> _Node:
        if goal not in self.nodes:
            view = View(goal, self.blind, self.uses_library)
            hard = 1.0 if goal in self._lemma_of else difficulty(view)
            self.nodes[goal] = _Node(view, self._expansions(view), hard, hard)
        return self.nodes[goal]

    def _advance(self, node: _Node, path: set[_Node]) -> None:
        """One more move, at the most promising place below this goal."""
        goal, before = node.view.goal, self.steps
        self._spend(0.1)
        if goal in self._lemma_of:
            self.proofs |= _lemma(self._lemma_of[goal])
            node.estimate = 0 if goal in self.proofs else inf
            return
        if node.work > SECOND_LOOKS[node.looks][0] and self._fails_on_closer_look(node):
            node.options, node.untried, node.estimate = [], inf, inf
            return
        path.add(node)
        usable = [option for option in node.options if path.isdisjoint(option.open)]
        best = min(usable, key=lambda option: _priority(option.estimate, option.work), default=None)
        untried = _priority(node.untried, node.own_work)
        if best and len(path) < MOST_NESTED and _priority(best.estimate, best.work) <= untried:
            if best.open:
                self._advance(min(best.open, key=lambda leaf: leaf.work), path)
            best.work += before - self.steps
        elif node.untried < inf:
            self._try_another(node)
            self._spend(node.view.extra_steps)
            node.view.extra_steps = 0
            node.own_work += before - self.steps
        else:  # every way on leads back to a goal above
            node.options = []
        path.remove(node)
        node.work += before - self.steps
        self._update(node)

    def _fails_on_closer_look(self, node: _Node) -> bool:
        """A goal that resists may be false where the first sample did not reach."""
        (context, term, signs), style = node.view.goal, SECOND_LOOKS[node.looks][1]
        node.looks += 1
        if self.blind or signs == ANY or _ties_indices(node.view.goal):
            return False
        self._spend(10 + _length(node.view.goal) / 15)
        return not points(context, style).allows(term, signs)

    def _try_another(self, node: _Node, depth: int = 0) -> None:
        """Take the next move for this goal, and the safe moves for the goals that it leaves."""
        match next(node.pending, None):
            case None:
                node.untried = inf
            case int(tier):
                node.tier, node.untried = tier, node.difficulty + TIER * tier + AGAIN * len(node.options)
            case expansion:
                leaves = [self._node(g) for g in expansion.leaves]
                node.options.append(_Option(expansion, leaves, max(node.tier, 0)))
                node.untried = node.untried + AGAIN if node.tier >= 0 else inf
                for leaf in (
                    leaves if depth < MOST_SAFE_MOVES else ()
                ):  # a goal is judged after its safe moves
                    is_new = leaf.tier < 0 and not leaf.options and leaf.view.goal not in self._lemma_of
                    if is_new and self.steps > 0:
                        self._try_another(leaf, depth + 1)
                        self._update(leaf)

    def _update(self, node: _Node) -> None:
        """Close the goal if one of its moves is complete, or else revise its estimate."""
        for option in node.options:
            option.open = [leaf for leaf in option.open if leaf.view.goal not in self.proofs]
            if not option.open:
                self.proofs[node.view.goal] = option.expansion.assemble(self.proofs)
                node.estimate = 0
                return
            left = [leaf.estimate for leaf in option.open]
            option.estimate = option.tier + (1 - OTHERS) * max(left) + OTHERS * sum(left)
        node.options = [option for option in node.options if option.estimate < inf]
        node.estimate = min([node.untried, *(option.estimate for option in node.options)])

    def _expansions(self, view: View) -> Iterator[Expansion | int]:
        for tactic in SAFE if view.signs != ANY else ():
            if first := next(self._carried_out(view, tactic), None):
                yield first
                return
        for tier, tactics in groupby(tiers_for(view), key=itemgetter(0)):
            yield tier
            for _, tactic in tactics:
                yield from self._carried_out(view, tactic) if self.steps > 0 else ()

    def _carried_out(self, view: View, tactic: Tactic) -> Iterator[Expansion]:
        """The tactic's moves that apply and leave only plausible goals. It may build something undefined."""
        self._spend(0.3 + len(repr(view.term)) / 200)
        with tentatively():
            for move in tactic(view):
                if expansion := self._tried(view.goal, move):
                    yield expansion
                elif self.steps <= 0:
                    return

    def _tried(self, goal: Goal, move: Move) -> Expansion | None:
        self._spend(3 + _length(goal) / 60 + (move.arguments[0] / 3 if move.rule == "boxes" else 0))
        with tentatively():
            expansion = self.registered(expand(goal, move))
            leaves = expansion.leaves
            self._spend(sum(2 + _length(g) / 60 for g in leaves))
            if goal not in leaves and all(
                len(g.term) <= LONGEST_GOAL and self.is_plausible(g) for g in leaves
            ):
                return expansion
        return None

    def _spend(self, steps: float) -> None:
        tick()
        self.steps -= steps
