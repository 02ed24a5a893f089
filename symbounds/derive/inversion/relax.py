"""Relaxation: a binomial, a factorial, a tail or the like gives way to an elementary bound on it.

A part is replaced by a bound on whichever side makes the inequality harder. Where the bound has
a hypothesis, such as n >= d in Sauer's, x must be large enough for that too.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import count
from typing import NamedTuple

from symbounds.algebra.abbreviate import named
from symbounds.algebra.literal import literal
from symbounds.algebra.readable import readable
from symbounds.algebra.signs import NONNEGATIVE
from symbounds.algebra.solve import collect
from symbounds.algebra.term import UNIT, number, total
from symbounds.core.domain import Statement
from symbounds.core.formula import (
    ZERO,
    Add,
    Big,
    Call,
    E,
    Formula,
    Mul,
    Name,
    Power,
    Relation,
    equal,
    formula,
    mul,
)
from symbounds.core.steps import say
from symbounds.derive.extrema import ROUNDING
from symbounds.derive.inversion import binomials, estimates, lemmas
from symbounds.derive.inversion.argument import Argument, Use
from symbounds.derive.inversion.task import Option, Plan, Task
from symbounds.prove.prover import plausible

_TYPICAL_LOG = formula(10)  # of a sample size


class Estimate(NamedTuple):
    """An instance of a lemma whose left side is a part of the goal."""

    part: Formula
    use: Use
    free: Name | None = None  # the t of a Chernoff bound, which is still to be chosen
    places: frozenset[int] | None = None  # which occurrences of the part give way, if not all

    def put(self, goal: Relation, value: Formula) -> Relation:
        """The goal with a value in the place of the part."""
        counter = count()

        def changed(x: Formula) -> Formula:
            if x == self.part:
                return value if self.places is None or next(counter) in self.places else x
            return x if isinstance(x, Big) else x.map(changed)

        return goal.map(changed)

    @property
    def claim(self) -> Relation:
        claim = self.use.argument.statement.claim
        return Relation(self.part, claim.op, claim.right.substitute(self.use.values))

    @property
    def hypotheses(self) -> list[Relation]:
        return [r.substitute(self.use.values) for r in self.use.argument.statement.domain.relations]


def special_function(task: Task) -> Iterator[Plan]:
    """The outermost binomial, binomial sum, factorial, Gaussian tail or ceiling gives way to a bound."""
    for part in reversed(_moving_parts(task)):
        if found := list(_estimates(task, part)):
            for estimate in found:
                yield from _relaxed(task, estimate)
            return


def complement(task: Task) -> Iterator[Plan]:
    """(1 - p)^n <= exp(-p n), which loses little and is what papers print."""
    for part in _moving_parts(task):
        if isinstance(part, Power) and task.x not in part.base.variables():
            p = 1 - task.n.term(part.base)
            if len(p) == 1 and p.variables and task.n.knows(p, NONNEGATIVE):
                estimate = Estimate(part, estimates.COMPLEMENT.at(p=readable(p), n=part.exponent))
                yield from _relaxed(task, estimate)
                return


def asymptote(task: Task) -> Iterator[Plan]:
    """A function whose argument tends to 0, or the logarithm of a sum, gives way to a simpler one."""
    for part in _moving_parts(task):
        for estimate in _asymptotes(task, part):
            if plans := list(_relaxed(task, estimate)):
                yield from plans
                return


def two_logarithms(task: Task) -> Iterator[Plan]:
    """A product of two logarithms is at most the square of their mean, which is one logarithm."""
    for part in _moving_parts(task):
        factors = part.factors if isinstance(part, Mul) else ()
        logs = [f for f in factors if isinstance(f, Call) and f.function == "log" and task.x in f.variables()]
        if len(logs) == 2 == len(set(logs)):
            (u,), (v,) = (f.args for f in logs)
            c, z = mul(*(f for f in factors if f not in logs)), readable(task.n.term(u * v))
            yield from _relaxed(task, Estimate(part, estimates.LOGS_BELOW_MEAN.at(c=c, u=u, v=v, z=z)))
            return


def iterated_logarithm(task: Task) -> Iterator[Plan]:
    """log log u gives way to a tangent in log u. Then it adds to the size, where freezing would multiply."""
    for a in task.moving_atoms:
        if a.head == "log" and task.is_logarithmic(a.args[0]):
            apart = replace(task.marked("tangent"), relation=task.at_least(literal(task.term), ZERO))
            estimate = Estimate(literal(a.term), lemmas.tangent(literal(a.args[0]), _TYPICAL_LOG))
            for plan in _relaxed(apart, estimate):
                yield replace(task.following([plan], task.scaled(task.term)), keeps_order=False)
            return


def shifted(task: Task) -> Iterator[Plan]:
    """Where the goal holds both x and x + c, each x that would be worse as x + c becomes that."""
    x, relation = task.x, task.relation
    sums = [p for p in _moving_parts(task) if isinstance(p, Add) and task.moves(task.n.term(p))]
    shifts = {p: gap for p in sums if (gap := task.n.term(p - x).rational)}
    if len(set(shifts.values())) != 1:
        return
    gap = next(iter(shifts.values()))
    use = (estimates.SHIFT_UP if gap > 0 else estimates.SHIFT_DOWN).at(u=x, c=readable(number(gap)))

    def shifts_in(goal: Relation) -> int:
        return sum(part in shifts for part in goal.excess.walk())

    def is_worse(place: int) -> bool:
        alone = Estimate(x, use, places=frozenset([place]))
        return shifts_in(alone.put(relation, ZERO)) == shifts_in(relation) and bool(_harder(task, alone))

    if places := frozenset(filter(is_worse, range(sum(part == x for part in relation.excess.walk())))):
        yield from _relaxed(task.marked("shifted"), Estimate(x, use, places=places))


def _moving_parts(task: Task) -> list[Formula]:
    """The parts that depend on x, the inner first. Those inside a sum cannot give way by themselves."""

    def parts(x: Formula) -> list[Formula]:
        return [x] if isinstance(x, Big) else [*(part for child in x.parts for part in parts(child)), x]

    found = dict.fromkeys(parts(task.relation.left) + parts(task.relation.right))
    return [part for part in found if task.x in part.variables()]


def _estimates(task: Task, part: Formula) -> Iterator[Estimate]:
    match part:
        case Call("binomial", (n, k)):
            yield Estimate(part, binomials.COEFFICIENT.at(n=n, k=k))
        case Call("factorial", (n,)):
            yield Estimate(part, estimates.FACTORIAL_BELOW.at(n=n))
            yield Estimate(part, estimates.FACTORIAL_ABOVE.at(n=n))
        case Call("erfc", (z,)):
            yield Estimate(part, estimates.GAUSSIAN_TAIL.at(z=z))
            yield Estimate(part, estimates.MILLS.at(z=z))
        case Call("erf", (z,)):
            yield Estimate(part, estimates.ERF_BELOW.at(z=z))
            yield Estimate(part, estimates.ERF_BELOW_CLOSELY.at(z=z))
        case Call("ceiling" | "floor" as rounding, (x,)):
            yield from (Estimate(part, lemma.at(x=x)) for lemma in estimates.ROUNDING[rounding])
        case Big("sum"):
            yield from _binomial_sums(task, part)


def _binomial_sums(task: Task, part: Big) -> Iterator[Estimate]:
    """The terms are C(n, i), or C(n, i) p^i (1 - p)^(n - i). A sum that runs up to n is an upper tail."""
    factors = part.body.factors if isinstance(part.body, Mul) else (part.body,)
    n = next((f.args[0] for f in factors if isinstance(f, Call) and f.function == "binomial"), None)
    p = next((f.base for f in factors if isinstance(f, Power) and f.exponent == part.index), None)
    if n is None:
        return
    side, at = 1 if part.high == n else -1, {"n": n, "r": part.low, "k": part.high}
    y = _as_share(task, _unrounded(task, part.low if side > 0 else part.high, side), n, side)
    if len(factors) == 1:
        if side < 0:
            yield Estimate(part, binomials.SAUER.at(**at))
        yield Estimate(part, binomials.hoeffding_for_subsets(side).at(y=y, **at))
    elif p and side < 0 and task.x not in y.variables():
        t = task.name("t s")
        yield Estimate(part, binomials.LOWER_TAIL.at(p=p, t=t, **at), t)
    elif p:
        yield from (
            Estimate(part, bound(side).at(p=p, y=y, **at))
            for bound in (binomials.hoeffding, binomials.chernoff)
        )


def _unrounded(task: Task, limit: Formula, side: int) -> Formula:
    """A formula short of the limit of a tail, if that rounds a quantity that depends on x."""
    for part in limit.walk():
        match part:
            case Call("ceiling" | "floor" as rounding, (u,)) if task.x in u.variables():
                return readable(
                    task.n.term(named(limit, part, u if rounding == ROUNDING[side] else u - side))
                )
    return limit


def _as_share(task: Task, y: Formula, n: Formula, side: int) -> Formula:
    """A tail that begins at n/2 + 1/2 also begins beyond n/2, and then its bound is exponential in n."""
    found = task.combination([task.n.term(n), number(1)], of=task.n.term(y))
    if found and found[0] and found[1].rational is not None and found[1].offset * side > 0:
        return readable(found[0]) * n
    return y


def _asymptotes(task: Task, part: Formula) -> Iterator[Estimate]:
    if isinstance(part, Power) and part.base == E:
        argument, function = part.exponent, "exp"
    elif isinstance(part, Call) and part.function in ("exp", "log"):
        argument, function = part.args[0], part.function
    else:
        return
    inside = task.n.term(argument)
    groups = collect(inside, task.atom)
    growth = {m: m.powers.get(task.atom, 0) * task.sense for m in groups}  # towards the far end
    top = max(growth.values())
    leading = total(m.term * c for m, c in groups.items() if growth[m] == top)
    if function == "exp" and top < 0:
        yield Estimate(part, estimates.EXP_NEAR_ZERO.at(u=argument))
        yield Estimate(part, estimates.EXP_ABOVE.at(u=argument))
    elif function == "log" and len(growth) > 1 and UNIT in growth and top == 0 and leading.rational == 1:
        yield from (Estimate(part, lemma.at(u=readable(inside - 1))) for lemma in estimates.LOG_NEAR_ONE)
    elif function == "log" and len(growth) > 1 and top > 0:
        sides = {"u": readable(leading), "v": readable(inside - leading)}
        yield from (Estimate(part, lemma.at(**sides)) for lemma in estimates.LOG_OF_SUM)


def _relaxed(task: Task, estimate: Estimate) -> Iterator[Plan]:
    """Plans through the inequality with the bound in place of the part, where its hypotheses hold."""
    if estimate.free:
        yield from _tuned(task, estimate, estimate.free)
        return

    def meeting(hypotheses: list[Relation], task: Task) -> Iterator[Plan]:
        if hypotheses:
            yield from task.given(hypotheses[0], partial(meeting, hypotheses[1:]))
        elif harder := _harder(task, estimate):
            goal = estimate.put(task.relation, estimate.claim.right)
            name = estimate.use.argument.statement.name
            words = (
                say("By {}, {}, so", name, estimate.claim) if name else say("We have {}, so", estimate.claim)
            )
            yield from task.reduced(goal, [estimate.use, harder], words + say(" it is enough that"))

    if _harder(task, estimate):
        yield from meeting(estimate.hypotheses, task)


def _harder(task: Task, estimate: Estimate) -> Use | None:
    """That the goal with the bound in place of the part implies the goal, if it seems to."""
    u, v = task.name("u"), task.name("v")
    before, after = estimate.put(task.relation, u), estimate.put(task.relation, v)
    claim = estimate.claim
    smaller, value = (u, claim.left) if claim.op == "<=" else (v, claim.right)
    signs = [r for r in (smaller > 0, smaller >= 0) if task.proves(r.substitute({smaller: value}))][:1]
    domain = task.domain.where(*signs, Relation(u, claim.op, v))
    if not plausible(after.excess <= before.excess, domain):
        return None
    compared = Argument(Statement(after.excess <= before.excess, domain))
    return Argument(Statement(before, domain.where(after)), (compared.at(),)).at(
        {u: claim.left, v: claim.right}
    )


def _tuned(task: Task, estimate: Estimate, t: Name) -> Iterator[Plan]:
    """A Chernoff bound holds for every t > 1. The best is near np/k, which a first size lets us guess."""
    n, k, p = (estimate.use.values[name] for name in (binomials.n, binomials.k, binomials.p))
    parts = list(_relaxed(task.where(t > 1), estimate._replace(free=None)))
    for part in parts[:1] if task.rough else parts:
        choices = [formula(2), E, formula(4)]
        if part.bound:
            first = ((n * p + 2) / (k + 1)).substitute({task.x: part.bound.substitute({t: choices[0]})})
            choices.append(readable(task.n.term(first)))
        options = [Option(c, [], say("Put {}.", equal(t, c))) for c in choices]
        yield from task.choosing(t, [part], options, [])
