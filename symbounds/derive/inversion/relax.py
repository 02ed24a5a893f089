"""Elementary bounds on the awkward parts of an inequality: binomials, factorials, tails and the like.

A part is replaced by a bound on whichever side makes the inequality harder. Where the bound has
a hypothesis, such as n >= d in Sauer's, x must be large enough for that too.
"""

from collections.abc import Iterator
from functools import partial
from itertools import count
from typing import NamedTuple

from symbounds.algebra.readable import readable
from symbounds.algebra.signs import NONNEGATIVE
from symbounds.algebra.solve import collect
from symbounds.algebra.term import UNIT, Term, number, total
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
from symbounds.derive.inversion import lemmas
from symbounds.derive.inversion.argument import Argument, Use
from symbounds.derive.inversion.task import Option, Plan, Task
from symbounds.prove.prover import plausible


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


def awkward(task: Task) -> Iterator[Plan]:
    """The outermost binomial, binomial sum, factorial, Gaussian tail or ceiling gives way to a bound."""
    for part in reversed(_moving_parts(task)):
        if estimates := list(_estimates(task, part)):
            for estimate in estimates:
                yield from _relaxed(task, estimate, "awkward")
            return


def complement(task: Task) -> Iterator[Plan]:
    """(1 - p)^n <= exp(-p n), which loses little and is what papers print."""
    for part in _moving_parts(task):
        if isinstance(part, Power) and task.x not in part.base.variables():
            p = 1 - task.n.term(part.base)
            if len(p) == 1 and p.variables and task.n.knows(p, NONNEGATIVE):
                estimate = Estimate(part, lemmas.COMPLEMENT.at(p=readable(p), n=part.exponent))
                yield from _relaxed(task, estimate, "complement")
                return


def asymptote(task: Task) -> Iterator[Plan]:
    """A function whose argument tends to 0, or the logarithm of a sum, gives way to a simpler one."""
    for part in _moving_parts(task):
        for estimate in _asymptotes(task, part):
            if plans := list(_relaxed(task, estimate, "asymptote")):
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
            yield from _relaxed(task, Estimate(part, lemmas.LOGS_BELOW_MEAN.at(c=c, u=u, v=v, z=z)), "mean")
            return


def shifted(task: Task) -> Iterator[Plan]:
    """Where the goal holds both x and x + c, each x that would be worse as x + c becomes that."""
    x, sides = task.x, (task.goal.left, task.goal.right)
    sums = [p for p in _moving_parts(task) if isinstance(p, Add) and task.moves(task.n.term(p))]
    shifts = [(p, gap) for p in sums if (gap := task.n.term(p - x).rational)]
    if len({gap for _, gap in shifts}) != 1:
        return
    gap = shifts[0][1]
    use = lemmas.SHIFTS[bool(gap < 0)].at(u=x, c=readable(number(gap)))
    everywhere = range(sum(p == x for side in sides for p in side.walk()))
    singly = {k: Estimate(x, use, places=frozenset([k])) for k in everywhere}
    bare = [
        k for k, e in singly.items() if _count(e.put(task.goal, ZERO), shifts) == _count(task.goal, shifts)
    ]
    if places := frozenset(k for k in bare if _harder(task, singly[k])):
        yield from _relaxed(task, Estimate(x, use, places=places), "shifted")


def _count(goal: Relation, shifts: list[tuple[Add, object]]) -> int:
    return sum(part == shift for part in goal.excess.walk() for shift, _ in shifts)


def _moving_parts(task: Task) -> list[Formula]:
    parts = (part for side in (task.goal.left, task.goal.right) for part in side.walk())
    return [part for part in dict.fromkeys(parts) if task.x in part.variables()]


def _estimates(task: Task, part: Formula) -> Iterator[Estimate]:
    match part:
        case Call("binomial", (n, k)):
            yield Estimate(part, lemmas.BINOMIAL.at(n=n, k=k))
        case Call("factorial", (n,)):
            yield Estimate(part, lemmas.FACTORIAL_BELOW.at(n=n))
            yield Estimate(part, lemmas.FACTORIAL_ABOVE.at(n=n))
        case Call("erfc", (z,)):
            yield Estimate(part, lemmas.GAUSSIAN_TAIL.at(z=z))
            yield Estimate(part, lemmas.MILLS.at(z=z))
        case Call("erf", (z,)):
            yield Estimate(part, lemmas.ERF_BELOW.at(z=z))
            yield Estimate(part, lemmas.ERF_BELOW_CLOSELY.at(z=z))
        case Call("ceiling" | "floor" as rounding, (x,)):
            yield from (Estimate(part, lemma.at(x=x)) for lemma in lemmas.ROUNDING[rounding])
        case Big("sum"):
            yield from _binomial_sums(task, part)


def _binomial_sums(task: Task, part: Big) -> Iterator[Estimate]:
    index, r, k = part.index, part.low, part.high
    factors = part.body.factors if isinstance(part.body, Mul) else (part.body,)
    n = next((f.args[0] for f in factors if isinstance(f, Call) and f.function == "binomial"), None)
    p = next((f.base for f in factors if isinstance(f, Power) and f.exponent == index), None)
    if n and len(factors) == 1:
        yield Estimate(part, lemmas.SAUER.at(n=n, k=k, r=r))
        yield Estimate(part, lemmas.HOEFFDING.at(n=n, k=k, r=r))
    elif n and p and task.x not in k.variables():
        t = task.name("t s")
        yield Estimate(part, lemmas.BINOMIAL_TAIL.at(n=n, k=k, r=r, p=p, t=t), t)


def _asymptotes(task: Task, part: Formula) -> Iterator[Estimate]:
    if isinstance(part, Power) and part.base == E:
        argument, function = part.exponent, "exp"
    elif isinstance(part, Call) and part.function in ("exp", "log"):
        argument, function = part.args[0], part.function
    else:
        return
    inside = task.n.term(argument)
    growth = {m: m.powers.get(task.atom, 0) * task.sense for m in collect(inside, task.atom)}
    top = max(growth.values())
    leading = total(m.term * c for m, c in collect(inside, task.atom).items() if growth[m] == top)
    if function == "exp" and top < 0:
        yield Estimate(part, lemmas.EXP_NEAR_ZERO.at(u=argument))
        yield Estimate(part, lemmas.EXP_ABOVE.at(u=argument))
    elif function == "log" and len(growth) > 1 and UNIT in growth and top == 0 and _is_one(leading):
        yield from (Estimate(part, lemma.at(u=readable(inside - 1))) for lemma in lemmas.LOG_NEAR_ONE)
    elif function == "log" and len(growth) > 1 and top > 0:
        sides = {"u": readable(leading), "v": readable(inside - leading)}
        yield from (Estimate(part, lemma.at(**sides)) for lemma in lemmas.LOG_OF_SUM)


def _is_one(term: Term) -> bool:
    return bool(term.rational == 1)


def _relaxed(task: Task, estimate: Estimate, method: str) -> Iterator[Plan]:
    if estimate.free:
        yield from _tuned(task, estimate, estimate.free)
        return

    def meeting(hypotheses: list[Relation], task: Task) -> Iterator[Plan]:
        if hypotheses:
            yield from task.given(hypotheses[0], partial(meeting, hypotheses[1:]))
        elif harder := _harder(task, estimate):
            goal = estimate.put(task.goal, estimate.claim.right)
            name = estimate.use.argument.statement.name
            words = (
                say("By {}, {}, so", name, estimate.claim) if name else say("We have {}, so", estimate.claim)
            )
            yield from task.reduced(goal, method, [estimate.use, harder], words + say(" it is enough that"))

    if _harder(task, estimate):
        yield from meeting(estimate.hypotheses, task)


def _harder(task: Task, estimate: Estimate) -> Use | None:
    """That the goal with the bound in place of the part implies the goal, if it seems to."""
    u, v = task.name("u"), task.name("v")
    before, after = estimate.put(task.goal, u), estimate.put(task.goal, v)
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
    n, k, p = (estimate.use.values[name] for name in (lemmas.n, lemmas.k, lemmas.p))
    parts = list(_relaxed(task.within(t > 1), estimate._replace(free=None), "awkward"))
    for part in parts[:1] if task.rough else parts:
        choices = [formula(2), E, formula(4)]
        if part.bound:
            first = ((n * p + 2) / (k + 1)).substitute({task.x: part.bound.substitute({t: choices[0]})})
            choices.append(readable(task.n.term(first)))
        options: list[Option] = [(c, [], say("Put {}.", equal(t, c))) for c in choices]
        yield from task.choosing(t, [part], options, [])
