"""Inequalities with no closed form, through a fixed point: x >= F(l(x)), where F and l increase.

The slow part l(x), a logarithm, is frozen, and the rest is solved for x. If F has degree q, then
F(l) <= F(c) max(1, l/c)^q, which leaves a power of a logarithm and so gives a first size. And if M
suffices, so does F(l(M)): for x >= M there is nothing to prove, and for x <= M, l(x) <= l(M).
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial

from symbounds.algebra.abbreviate import named
from symbounds.algebra.literal import literal
from symbounds.algebra.normal import Normalizer, substitute
from symbounds.algebra.regrouping import regrouped, size
from symbounds.algebra.signs import NONNEGATIVE, POSITIVE
from symbounds.algebra.solve import collect
from symbounds.algebra.term import UNIT, ZERO, Atom, Term
from symbounds.core.domain import Domain, Statement
from symbounds.core.formula import (
    ONE,
    Call,
    Formula,
    Name,
    Relation,
    call,
    equal,
    formula,
)
from symbounds.core.steps import Step, say
from symbounds.derive.inversion import budget
from symbounds.derive.inversion.argument import Argument, Cases, Stone, defined, searched
from symbounds.derive.inversion.growth import degree, grows
from symbounds.derive.inversion.task import Option, Plan, Task
from symbounds.prove.prover import plausible, proves

_TYPICAL_LOGARITHMS = formula(10), formula(3)
_LONGEST = 220  # symbols in an iterate, written out


@dataclass(frozen=True, eq=False)
class Frozen:
    """The inequality holds wherever x is beyond `map`, which is F in a letter that stands for l(x)."""

    task: Task
    slow: Formula
    letter: Name
    facts: tuple[Relation, ...]  # of the letter
    map: Formula
    argument: Argument  # for the inequality with the letter in it

    def at(self, value: Formula) -> Formula:
        return self.map.substitute({self.letter: value})

    def image(self, size: Formula) -> Formula:
        """F(l(size))"""
        return self.at(self.slow.substitute({self.task.x: size}))

    @property
    def closing(self) -> list[Stone]:
        return [self.argument.at({self.letter: self.slow}), *self.task.scaled(self.task.term)]

    @property
    def known(self) -> list[Stone]:
        return [
            searched(fact.substitute({self.letter: self.slow}), self.task.domain).at() for fact in self.facts
        ]

    @property
    def opening(self) -> Step:
        return Step(
            say(
                "Write {}. Solved for {} alone, the inequality holds if",
                equal(self.letter, self.slow),
                self.task.x,
            ),
            self.task.beyond(self.map),
        )

    @cached_property
    def parameters(self) -> Domain:
        return self.task.parameter_domain.where(*self.facts)

    def majorants(self) -> Iterator[Plan]:
        """First sizes, from F(l) <= F(c) s^q for s >= 1 and s >= l/c."""
        task, s, scale = self.task, self.task.name("s"), self.task.name("A B")
        if not (q := degree(self.map, self.letter)):
            return
        words = say("The right side has degree at most {} in {}, so", formula(q), self.letter)
        for c in _TYPICAL_LOGARITHMS:
            growth = grows(self.map, self.letter, c, s, self.parameters.where(s >= 1, self.letter <= c * s))
            value = regrouped(self.at(c))
            if not (
                plausible(value > 0, self.parameters)
                and plausible(growth.statement.claim, growth.statement.domain)
            ):
                continue
            largest, total = call("max", 1, self.slow / c), 1 + self.slow / c
            for stretch in (largest, total) if q <= 1 else (largest,):
                goal = task.beyond(scale * stretch**q)
                stones = [*self.known, growth.at({self.letter: self.slow, s: stretch}), *self.closing]
                reason = words + say(" it is enough that {}, where {}.", goal, equal(scale, value))
                option = Option(value, [task.fact(value > 0)], reason)
                parts = task.marked("start").plans(goal, scale > 0, self.slow >= 0)
                yield from task.choosing(scale, parts, [option], stones, self.opening)

    @cached_property
    def step(self) -> tuple[Name, Argument]:
        """A letter M, and that the inequality holds from F(l(M)) up to M."""
        task, top, mu = self.task, self.task.name("M N"), self.task.name("mu")
        frozen = self.slow.substitute({task.x: top})
        domain = self.parameters.where(mu >= self.letter)
        increases = grows(self.map, self.letter, mu, ONE, domain).at({self.letter: self.slow, mu: frozen})
        below = task.domain.where(task.x <= top)
        slower = Argument(Statement(self.slow <= frozen, below))
        statement = Statement(task.relation, below.where(task.beyond(self.at(frozen))))
        return top, Argument(
            statement,
            (*self.known, slower.at(), increases, *self.closing),
            (defined(task.relation.excess, task.domain).at(),),
        )

    def iterates(self, plan: Plan) -> Iterator[Plan]:
        """Ever tighter plans from a first one. Frozen powers converge slowly, so they get a third round."""
        task, (top, step), x = self.task, self.step, self.task.x
        words = "If every {} beyond {} will do, so will every one beyond {}, since {} increases with {}."
        steps = [
            Step(say(words, x, top, self.image(top), self.slow, x)),
            Step(say("We use this on the size just found.")),
        ]
        start, defining = regrouped(_bound(plan)), plan.defining
        for _ in range(3 if self.slow == x else 2):
            if not _is_defined(self.image(start), task):
                start, above = (
                    call("max", start, self._least),
                    task.parameter_domain.where(top >= self._least),
                )
                defining += (defined(self.image(top), above).at({top: start}),)
            if size(bound := self.image(start)) > _LONGEST:
                return
            cases = Cases(task.beyond(start), (plan.argument.at(),), (step.at({top: start}),))
            plan = replace(task.plan(bound, [cases], *plan.steps, *steps), defining=defining)
            yield plan
            start, steps = bound, [Step(say("We use this once more."))]

    @cached_property
    def _least(self) -> Formula:
        """A value of x at which the map is defined."""
        closed = (r.right for r in self.task.near_limits if r.op == ">=")
        return next(closed, formula(3))


def _bound(plan: Plan) -> Formula:
    """Only plans that have a bound are iterated."""
    return plan.bound or ONE


def _is_defined(bound: Formula, task: Task) -> bool:
    n = Normalizer(task.n.known)
    n.term(bound)
    return not n.duties


def fixed_point(task: Task) -> Iterator[Plan]:
    """For an unknown that is bounded below, with one innermost logarithm or with none."""
    if task.sense < 0:
        return
    logs = [a for a in task.term.all_atoms() if a.head == "log" and task.moves(a.term)]
    innermost = [a for a in logs if not set(a.args[0].all_atoms()) & set(logs)]
    if len(innermost) == 1:
        slow = _logarithm(task, innermost[0])
        yield from task.given(slow >= 0, partial(_with_logarithm, innermost[0], slow))
    elif not logs:
        yield from _with_powers(task)


def _logarithm(task: Task, log: Atom) -> Formula:
    """The logarithm as the goal has it, with its constants: ln(1 + T/d), not ln(T + d)."""
    written = (
        p for side in (task.relation.left, task.relation.right) for p in side.walk() if isinstance(p, Call)
    )
    parts = [(p, task.n.term(p)) for p in written if p.function == "log" and task.x in p.variables()]
    fitting = [(p, term) for p, term in parts if task.monomials(term) - {UNIT} == task.monomials(log.term)]

    def merit(part: Formula, term: Term) -> tuple[int, ...]:
        """The least is best, for then the others exceed it by constants of known sign."""
        above = sum(not task.n.knows(other - term, NONNEGATIVE) for _, other in fitting)
        return not task.has(term, NONNEGATIVE), above, size(part)

    return min(fitting, key=lambda pair: merit(*pair))[0] if fitting else literal(log.term)


def _with_logarithm(log: Atom, slow: Formula, task: Task) -> Iterator[Plan]:
    letter, parts = task.name("ell lambda"), collect(task.n.term(slow), task.atom)
    shift = parts.pop(UNIT, ZERO)
    value = task.n.divide(task.n.term(letter) - shift, *parts.values())
    facts = next(
        (r,) for r in (letter >= 1, letter > 0, letter >= 0) if task.proves(r.substitute({letter: slow}))
    )
    term = substitute(task.term, {log: value}, task.where(*facts).n.known)
    written = task.relation.map(lambda side: named(side, slow, letter))
    is_free = log not in task.where(*facts).n.term(written.excess).all_atoms()
    goal = written if is_free else task.at_least(literal(term), literal(ZERO))
    yield from _iterated(task, slow, letter, facts, goal)


def _with_powers(task: Task) -> Iterator[Plan]:
    """For a sum of powers of x, all but the highest are frozen."""
    if task.moving_atoms == [task.atom] and len(task.groups) > 2 and task.has(task.atom.term, POSITIVE):
        letter, top = task.name("ell lambda"), max(task.groups, key=lambda m: m.powers.get(task.atom, 0))
        leading, known = top.term * task.groups[top], task.where(letter > 0).n.known
        term = leading + substitute(task.term - leading, {task.atom: task.n.term(letter)}, known)
        yield from _iterated(task, task.x, letter, (letter > 0,), task.at_least(literal(term), literal(ZERO)))


def _iterated(
    task: Task, slow: Formula, letter: Name, facts: tuple[Relation, ...], goal: Relation
) -> Iterator[Plan]:
    """With the tightest map that solves the frozen goal, and with the shortest."""
    solved = [plan for plan in task.marked("frozen").plans(goal, *facts) if plan.bound]
    methods = budget.one_rate, budget.fixed_shares
    shared = [plan for method in methods for plan in _shortest(method(task.marked("start")))]
    for plan in dict.fromkeys(solved[:1] + _shortest(solved)):
        frozen = Frozen(task, slow, letter, facts, _bound(plan), plan.argument)
        majorants = list(frozen.majorants()) if slow != task.x else []
        yield from majorants
        if _increases(task, slow):
            for start in _shortest(majorants, 3) + shared:
                yield from frozen.iterates(start)


def _shortest(plans: Iterable[Plan], count: int = 1) -> list[Plan]:
    return sorted((plan for plan in plans if plan.bound), key=lambda plan: size(_bound(plan)))[:count]


def _increases(task: Task, slow: Formula) -> bool:
    top = task.name("M")
    return proves(slow <= slow.substitute({task.x: top}), task.domain.where(task.x <= top))
