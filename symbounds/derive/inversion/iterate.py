"""Inequalities with no closed form, through a fixed point: x >= F(l(x)), where F and l increase.

The slow part l(x), a logarithm, is frozen, and the rest is solved for x. If F has degree q, then
F(l) <= F(c) max(1, l/c)^q, which leaves a power of a logarithm and so gives a first size. And if M
suffices, so does F(l(M)): for x >= M there is nothing to prove, and for x <= M, l(x) <= l(M).
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property, partial

from symbounds.algebra.abbreviate import named
from symbounds.algebra.literal import literal
from symbounds.algebra.normal import Normalizer, substitute
from symbounds.algebra.readable import regrouped, size
from symbounds.algebra.signs import NONNEGATIVE, POSITIVE
from symbounds.algebra.solve import collect
from symbounds.algebra.term import UNIT, ZERO, Atom, Term
from symbounds.core.domain import Domain, Statement
from symbounds.core.formula import (
    ONE,
    Add,
    Call,
    Formula,
    Mul,
    Name,
    Number,
    Power,
    Relation,
    call,
    equal,
    formula,
)
from symbounds.core.steps import Step, say
from symbounds.derive.inversion import budget, lemmas
from symbounds.derive.inversion.argument import Argument, Cases, Stone, defined, lemma
from symbounds.derive.inversion.task import Option, Plan, Task
from symbounds.prove.domains import range_of
from symbounds.prove.prover import plausible, proves

_TYPICAL_LOGARITHMS = formula(10), formula(3)
_LONGEST = 220  # symbols in an iterate, written out


@dataclass(frozen=True, eq=False)
class Frozen:
    """The goal holds wherever x is beyond `map`, a formula in a letter that stands for the slow part."""

    task: Task
    slow: Formula
    letter: Name
    facts: tuple[Relation, ...]  # of the letter
    plan: Plan  # for the goal with the letter in it

    @property
    def map(self) -> Formula:
        assert self.plan.bound
        return self.plan.bound

    def at(self, value: Formula) -> Formula:
        return self.map.substitute({self.letter: value})

    @property
    def closing(self) -> list[Stone]:
        return [self.plan.argument.at({self.letter: self.slow}), *self.task.scaled(self.task.term)]

    @property
    def known(self) -> list[Stone]:
        return [
            lemma(fact.substitute({self.letter: self.slow}), self.task.domain).at() for fact in self.facts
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
        return self.task.domain.without(self.task.x).where(*self.facts)

    def majorants(self) -> Iterator[Plan]:
        """First sizes, from F(l) <= F(c) s^q for s >= 1 and s >= l/c."""
        task, s, scale = self.task, self.task.name("s"), self.task.name("A B")
        if not (q := _degree(self.map, self.letter)):
            return
        words = say("The right side has degree at most {} in {}, so", formula(q), self.letter)
        for c in _TYPICAL_LOGARITHMS:
            growth = _grows(self.map, self.letter, c, s, self.parameters.where(s >= 1, self.letter <= c * s))
            value = regrouped(self.at(c))
            if not (plausible(value > 0, self.parameters) and _seems_true(growth)):
                continue
            for stretch in (call("max", 1, self.slow / c), 1 + self.slow / c)[: 1 + (q <= 1)]:
                goal = task.beyond(scale * stretch**q)
                stones = [*self.known, growth.at({self.letter: self.slow, s: stretch}), *self.closing]
                reason = words + say(" it is enough that {}, where {}.", goal, equal(scale, value))
                option: Option = (value, [task.fact(value > 0)], reason)
                parts = task.plans(goal, "start", scale > 0, self.slow >= 0)
                yield from task.choosing(scale, parts, [option], stones, self.opening)

    @cached_property
    def step(self) -> tuple[Name, Argument]:
        """M, and that the goal holds from F(l(M)) up to M."""
        task, top, mu = self.task, self.task.name("M N"), self.task.name("mu")
        frozen = self.slow.substitute({task.x: top})
        domain = self.parameters.where(mu >= self.letter)
        increases = _grows(self.map, self.letter, mu, ONE, domain).at({self.letter: self.slow, mu: frozen})
        below = task.domain.where(task.x <= top)
        slower = Argument(Statement(self.slow <= frozen, below))
        statement = Statement(task.goal, below.where(task.beyond(self.at(frozen))))
        return top, Argument(
            statement,
            (*self.known, slower.at(), increases, *self.closing),
            (defined(task.goal.excess, task.domain).at(),),
        )

    def iterates(self, plan: Plan) -> Iterator[Plan]:
        task, (top, step) = self.task, self.step
        for round in range(3 if self.slow == task.x else 2):
            assert plan.bound
            start = plan.bound if round else regrouped(plan.bound)
            defining = plan.defining
            if not _is_defined(self.at(self.slow.substitute({task.x: start})), task):
                start = call("max", start, self._least)
                above = task.domain.without(task.x).where(top >= self._least)
                defining += (defined(self.at(self.slow.substitute({task.x: top})), above).at({top: start}),)
            bound = self.at(self.slow.substitute({task.x: start}))
            if size(bound) > _LONGEST:
                return
            cases = Cases(task.beyond(start), (plan.argument.at(),), (step.at({top: start}),))
            words = say(
                "If every {} beyond {} will do, so will every one beyond {}, since {} increases with {}.",
                *(task.x, top, self.at(self.slow.substitute({task.x: top})), self.slow, task.x),
            )
            last = Step(say("We use this once more." if round else "We use this on the size just found."))
            plan = task.plan(
                bound, [cases], *plan.steps, *([last] if round else [Step(words), last]), defining=defining
            )
            yield plan

    @cached_property
    def _least(self) -> Formula:
        """A value of x at which the map is defined."""
        closed = (r.right for r in range_of(self.task.x, self.task.domain)[0] if r.op == ">=")
        return next(closed, formula(3))


def _seems_true(argument: Argument) -> bool:
    return plausible(argument.statement.claim, argument.statement.domain)


def _is_defined(bound: Formula, task: Task) -> bool:
    n = Normalizer(task.n.known)
    n.term(bound)
    return not n.duties


def fixed_point(task: Task) -> Iterator[Plan]:
    logs = [a for a in task.term.all_atoms() if a.head == "log" and task.moves(a.term)]
    innermost = [a for a in logs if not set(a.args[0].all_atoms()) & set(logs)]
    if len(innermost) == 1:
        slow = _logarithm(task, innermost[0])
        yield from task.given(slow >= 0, partial(_with_logarithm, innermost[0], slow))
    elif not logs and task.sense > 0:
        yield from _with_powers(task)


def _logarithm(task: Task, log: Atom) -> Formula:
    """The logarithm as the goal has it, with its constants: ln(1 + T/d), not ln(T + d)."""
    written = (p for side in (task.goal.left, task.goal.right) for p in side.walk() if isinstance(p, Call))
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
    term = substitute(task.term, {log: value}, task.within(*facts).n.known)
    written = task.goal.map(lambda side: named(side, slow, letter))
    is_free = log not in task.within(*facts).n.term(written.excess).all_atoms()
    goal = written if is_free else task.at_least(literal(term), literal(ZERO))
    yield from _iterated(task, slow, letter, facts, goal)


def _with_powers(task: Task) -> Iterator[Plan]:
    """For a sum of powers of x, all but the highest are frozen."""
    if task.moving_atoms == [task.atom] and len(task.groups) > 2 and task.has(task.atom.term, POSITIVE):
        letter, top = task.name("ell lambda"), max(task.groups, key=lambda m: m.powers.get(task.atom, 0))
        leading, known = top.term * task.groups[top], task.within(letter > 0).n.known
        term = leading + substitute(task.term - leading, {task.atom: task.n.term(letter)}, known)
        yield from _iterated(task, task.x, letter, (letter > 0,), task.at_least(literal(term), literal(ZERO)))


def _iterated(
    task: Task, slow: Formula, letter: Name, facts: tuple[Relation, ...], goal: Relation
) -> Iterator[Plan]:
    """With the tightest map that solves the frozen goal, and with the shortest."""
    solved = [plan for plan in task.plans(goal, "frozen", *facts) if plan.bound]
    rough = replace(task, tried=(*task.tried, "start"))
    shared = [plan for method in (budget.one_rate, budget.fixed_shares) for plan in _shortest(method(rough))]
    for plan in dict.fromkeys(solved[:1] + _shortest(solved)):
        frozen = Frozen(task, slow, letter, facts, plan)
        majorants = list(frozen.majorants()) if slow != task.x and task.sense > 0 else []
        yield from majorants
        if task.sense > 0 and _increases(task, slow):
            for start in _shortest(majorants, 3) + shared:
                yield from frozen.iterates(start)


def _shortest(plans: Iterable[Plan], count: int = 1) -> list[Plan]:
    return sorted((plan for plan in plans if plan.bound), key=lambda plan: size(plan.bound or ONE))[:count]


def _increases(task: Task, slow: Formula) -> bool:
    top = task.name("M")
    return proves(slow <= slow.substitute({task.x: top}), task.domain.where(task.x <= top))


def _degree(part: Formula, letter: Name) -> Fraction | None:
    """A power of s by which the part at most grows when the letter is multiplied by s >= 1."""
    if letter not in part.variables() or part == letter:
        return Fraction(part == letter)
    inner = [_degree(child, letter) for child in part.parts]
    degrees = [q for q in inner if q is not None]
    match part:
        case _ if len(degrees) < len(inner):
            return None
        case Add() | Call("max"):
            return max(degrees)
        case Call("log"):
            return min(degrees[0], Fraction(1))
        case Mul():
            return sum(degrees, Fraction(0))
        case Power(_, Number(r)) if r > 0:
            return degrees[0] * r
    return None


def _grows(part: Formula, letter: Name, value: Formula, s: Formula, domain: Domain) -> Argument:
    """That the part is at most s^degree times what it is at the value: for each of its own parts in turn."""

    def stretch(x: Formula) -> Formula:
        return s**q if s != ONE and (q := _degree(x, letter)) else ONE

    def bound(x: Formula) -> Formula:
        return x.substitute({letter: value}) * stretch(x)

    moving = [child for child in part.parts if letter in child.variables()]
    stones: list[Stone] = [_grows(child, letter, value, s, domain).at() for child in moving]
    match part:
        case Add(terms):
            at = [(term.substitute({letter: value}), stretch(term)) for term in terms]
            stones += [lemmas.STRETCHED.at(a=a, u=u, v=stretch(part)) for a, u in at if u != stretch(part)]
            gaps = {
                f"u{j}": a * stretch(part) - term
                for j, ((a, _), term) in enumerate(zip(at, terms, strict=True))
            }
            stones.append(lemmas.summed(len(terms), False).at(**gaps))
        case Mul(factors):
            ordered = sorted(factors, key=lambda f: letter in f.variables())
            for j in range(max(1, len(factors) - len(moving)), len(factors)):
                before = Mul(tuple(ordered[:j]))
                stones.append(
                    lemmas.PRODUCTS.at(a=before, b=bound(before), u=ordered[j], v=bound(ordered[j]))
                )
        case Power(base, Number(r)) if r > 0:
            stones.append(lemmas.powers(r, False).at(u=bound(base), v=base))
        case Call("log", (inside,)):
            stones.append(lemmas.LOG_INCREASES.at(u=bound(inside), v=inside))
            if s != ONE and (q := _degree(inside, letter)):
                stones.append(lemmas.log_stretched(q).at(a=inside.substitute({letter: value}), s=s))
    return Argument(Statement(part <= bound(part), domain), tuple(stones))
