"""Equivalences that bring x nearer the surface: logarithms, powers, quadratics and maxima.

Each needs signs, and uses only those that are proved. A docstring gives the shape that its method solves.
`even_root` alone is an implication, and serves only the sufficient forms.
"""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import combinations

from flint import fmpq

from symbounds.algebra.factor import factor
from symbounds.algebra.literal import fraction, literal
from symbounds.algebra.normal import substitute
from symbounds.algebra.readable import readable
from symbounds.algebra.regrouping import regrouped, size
from symbounds.algebra.signs import NONNEGATIVE, NONPOSITIVE, POSITIVE
from symbounds.algebra.term import (
    ONE,
    UNIT,
    ZERO,
    Atom,
    Monomial,
    Rational,
    Term,
    monomial,
    number,
    product,
    total,
)
from symbounds.core.formula import Add, Call, Formula, Name, Power, Relation, call, equal, exp, mul
from symbounds.core.steps import Step, Words, say
from symbounds.derive.extrema import EXTREMUM
from symbounds.derive.inversion import lemmas
from symbounds.derive.inversion.argument import Cases, Stone
from symbounds.derive.inversion.task import Option, Plan, Task

_HALF = fmpq(1, 2)


def linear(task: Task) -> Iterator[Plan]:
    """a x + b >= 0"""
    groups = dict(task.groups)
    slope, rest = groups.pop(monomial([(task.atom, fmpq(1))]), None), groups.pop(UNIT, ZERO)
    if not slope or groups:
        return
    task.note_unsigned(slope)
    if task.sign(slope) == task.sense:
        root = task.n.divide(-rest, slope)
        bound = readable(root)
        for side, other in (
            (task.relation.left, task.relation.right),
            (task.relation.right, task.relation.left),
        ):
            if task.x not in other.variables() and not task.moves(c := task.n.term(side / task.x)):
                bound = min(bound, regrouped(other / readable(c)), key=lambda f: (size(f), _occurrences(f)))
        stones = task.scaled((task.atom.term - root) * task.sense, slope * task.sense)
        solved = task.relation == task.beyond(bound)
        yield task.plan(bound, stones, *([] if solved else [Step(say("That is,"), task.beyond(bound))]))


def _sides(task: Task) -> tuple[Term, Term] | None:
    """A and B such that the term is A - B, each with a nonnegative coefficient or evidently nonnegative."""
    pieces = list(task.groups.items())
    if len(pieces) == 2:
        for (m, c), (other, d) in (pieces, pieces[::-1]):
            if task.has(c, NONNEGATIVE) and task.has(d, NONPOSITIVE):
                return m.term * c, -other.term * d
        task.note_unsigned(*task.groups.values())
    for part in (*(m.term * c for m, c in pieces), Term({m: c for m, c in task.term if c > 0})):
        for a, b in ((part, part - task.term), (task.term - part, -part)):
            if _is_nonnegative(task, a) and _is_nonnegative(task, b):
                return a, b
    return None


def _is_nonnegative(task: Task, side: Term) -> bool:
    """Evidently, once its squares are set aside."""
    coefficient, factors = factor(side)
    odd = product(f**e for f, e in factors.items() if e.p % 2)
    return bool(side) and task.n.knows(odd * coefficient, NONNEGATIVE)


def logarithms(task: Task) -> Iterator[Plan]:
    """A >= B, where x is in an exponent."""
    if any(a.head == "exp" for a in task.moving_atoms) and (sides := _sides(task)):
        a, b = sides
        if task.has(a, POSITIVE) and task.has(b, POSITIVE):
            excess = task.n.log(a) - task.n.log(b)
            stones = [
                lemmas.by_logarithms(task.strict).at(u=literal(a), v=literal(b)),
                *task.scaled(task.term),
            ]
            yield from task.reduced(_balanced(task, excess), stones, say("Taking logarithms, we need"))


def _balanced(task: Task, excess: Term) -> Relation:
    """That the excess is nonnegative, with the terms that are plainly not so on the other side."""
    moving = {m: c for m, c in excess if task.moves(m.term)}
    part = Term({m: c for m, c in moving.items() if not task.is_logarithmic(m.term)} or moving)
    if task.n.knows(part, NONPOSITIVE):
        return task.at_least(readable(excess - part), readable(-part))
    return task.at_least(readable(part), readable(part - excess))


def exponentials(task: Task) -> Iterator[Plan]:
    """c log A >= c log B + K"""
    moving = {m: c for m, c in task.groups.items() if m is not UNIT}
    if not moving or not all(m.term.atom and m.term.atom.head == "log" for m in moving):
        return
    scale = next(iter(moving.values()))
    ratios = {m: task.n.divide(c, scale).rational for m, c in moving.items()}
    if None in ratios.values() or not (sign := task.sign(scale)):
        return
    excess = task.n.divide(task.term, scale * sign)
    u = total(m.term * (r * sign) for m, r in ratios.items() if r and r * sign > 0)
    if not u:
        u = task.n.divide(task.groups.get(UNIT, ZERO), scale * sign)
    v = u - excess
    goal = task.at_least(_exponential(task, u), _exponential(task, v))
    stones = [lemmas.by_exponentials(task.strict).at(u=literal(u), v=literal(v))]
    yield from task.reduced(goal, stones + task.scaled(excess, scale * sign), say("Exponentiating, we need"))


def _exponential(task: Task, exponent: Term) -> Formula:
    """The normal form would multiply out exp((1 + d) Y), and so repeat the formula that is put for Y."""
    coefficient, factors = factor(exponent)
    power = mul(fraction(coefficient), *(readable(f) ** fraction(e) for f, e in factors.items()))
    factored = power.args[0] if isinstance(power, Call) and power.function == "log" else exp(power)
    return min(readable(task.n.exp(exponent)), regrouped(factored), key=_occurrences)


def _occurrences(formula: Formula) -> int:
    return sum(isinstance(part, Name) for part in formula.walk())


def powers(task: Task) -> Iterator[Plan]:
    """A >= B, raised to the power that frees a logarithm, a root or x itself."""
    if not (sides := _sides(task)):
        return
    factors = [(f, e) for side in sides for f, e in factor(side).factors.items() if task.moves(f)]
    pivot, exponent = max(
        factors,
        key=lambda pair: (task.is_logarithmic(pair[0]), pair[0] != task.atom.term, pair[1].q, pair[1]),
    )
    if exponent <= 0 or exponent == 1 or any(a.head == "exp" for a in task.moving_atoms):
        return
    if any(len(f) > 1 and e > exponent and task.is_logarithmic(f) for f, e in factors):
        return  # a sum of slow terms would only be multiplied out

    def raised(task: Task) -> Iterator[Plan]:
        if all(task.has(side, NONNEGATIVE) for side in sides):
            a, b = (task.n.power(task.n.rebuild(side), number(1 / exponent)) for side in sides)
            lemma = lemmas.powers(fraction(exponent), task.strict)
            stones = [lemma.at(u=literal(a), v=literal(b)), *task.scaled(task.term)]
            shown = (
                min(readable(t), readable(side) ** fraction(1 / exponent), key=size)
                for t, side in zip((a, b), sides, strict=True)
            )
            yield from task.reduced(task.at_least(*shown), stones, say("{}, we need", _raising(exponent)))

    if exponent.q > 1:
        yield from raised(task)
    else:
        turned = task.has(pivot, NONPOSITIVE)
        yield from task.given(readable(-pivot if turned else pivot) >= 0, raised)


def written_power(task: Task) -> Iterator[Plan]:
    """(1 - exp(-u))^p against a constant. The normal form would multiply it out, so it is taken as typed."""
    if not any(a.head == "exp" for a in task.moving_atoms):
        return
    claim = task.relation.ascending()
    for order in (1, -1):
        power, level = (claim.right, claim.left)[::order]
        if not (isinstance(power, Power) and isinstance(power.base, Add)):
            continue
        p = power.exponent
        is_fixed = task.x not in p.variables() | level.variables()
        if is_fixed and all(map(task.proves, (p > 0, level > 0, power.base >= 0))):
            u, v = (power.base, readable(task.n.term(level ** (1 / p))))[::order]
            stones = [lemmas.any_power(task.strict).at(u=u, v=v, p=p)]
            yield from task.reduced(task.at_least(u, v), stones, say("Taking roots, we need"))


def _raising(exponent: Rational) -> Words:
    """What undoes this exponent."""
    if exponent in (_HALF, 2):
        return say("Squaring" if exponent == _HALF else "Taking square roots")
    return say("Raising both sides to the power {}", literal(number(1 / exponent)))


def denominator(task: Task) -> Iterator[Plan]:
    """A denominator whose sign varies can be cleared where it has settled on one."""
    for f, e in factor(task.term).factors.items():
        if e < 0 and task.moves(f) and not task.sign(f) and "denominator" not in task.marks:
            for fact in (readable(f) > 0, readable(f) < 0):
                yield from task.given(
                    fact, lambda signed: signed.marked("denominator").plans(signed.relation)
                )
            return


def even_root(task: Task) -> Iterator[Plan]:
    """a x^(1/k) >= b follows from its k-th power for even k, whatever the sign of b."""
    (m, a), *others = ((m, c) for m, c in task.groups.items() if m is not UNIT)
    order = 1 / m.powers.get(task.atom, fmpq(1))
    if not others and len(m.powers) == 1 == order.q and order.p % 2 == 0 and task.has(a, POSITIVE):
        u, v = m.term * a, -task.groups.get(UNIT, ZERO)
        stones = [lemmas.even_root(int(order), task.strict).at(u=literal(u), v=literal(v))]
        goal = task.at_least(readable(u ** int(order)), readable(v) ** int(order))
        yield from task.reduced(goal, stones + task.scaled(task.term), say("It is enough that"))


def quadratic(task: Task) -> Iterator[Plan]:
    """P^2 >= b P Q + c Q^2, for parts P and Q that may both hold x. It comes to P >= r Q."""
    for p, q in (pair for m in task.groups for pair in _halves(m)):
        if not set(task.groups) <= task.monomials(p * p, p * q, q * q):
            continue
        found = task.combination([p * p, p * q, q * q])
        task.note_unsigned(*(found or [])[:1])
        if found and all(found) and task.has(q, NONNEGATIVE) and task.sign(found[0]) > 0:
            b, c = (task.n.divide(-k, found[0]) for k in found[1:])
            yield from _past_root(task, p, q, b, c, found[0])


def _halves(m: Monomial) -> Iterator[tuple[Term, Term]]:
    """The ways to write a short monomial as P Q."""
    pairs = list(m.powers.items())
    for count in range(len(pairs) + 1 if 0 < len(pairs) <= 3 else 0):
        for chosen in combinations(pairs, count):
            yield monomial(chosen).term, monomial(pair for pair in pairs if pair not in chosen).term


def _past_root(task: Task, p: Term, q: Term, b: Term, c: Term, leading: Term) -> Iterator[Plan]:
    """Plans through P >= r Q, where r is the larger root of r^2 = b r + c or a bound on it."""
    n, r = task.n, task.name("r R")
    one_root = task.has(c, POSITIVE) and task.has(p, NONNEGATIVE)  # the other is negative
    if not one_root and not (task.has(b * b + c * 4, POSITIVE)):
        return
    root = readable((b + n.power(b * b + c * 4, number(_HALF))) * _HALF)
    at = {"b": literal(b), "c": literal(c)}
    options = [Option(root, [], say("Its larger root is {}.", equal(r, root)))]
    if not task.exact and one_root and task.has(b, NONNEGATIVE):
        norm = readable(n.power(b * b + c * 2, number(_HALF)))
        options.append(
            Option(norm, [lemmas.ROOT_BELOW_NORM.at(**at)], say("Its roots are at most {}.", equal(r, norm)))
        )
    goal = task.at_least(readable(p), r * readable(q))
    facts = [r > 0] if task.has(c, POSITIVE) or task.has(b, POSITIVE) else []
    if task.is_logarithmic(p + q):  # Lambert's shapes need to know how large r is
        facts.append(r >= root)
    stones = [
        lemmas.quadratic(task.strict).at(p=literal(p), q=literal(q), r=r, **at),
        *task.scaled(p * p - b * p * q - c * q * q, leading),
    ]
    variable = readable(p) / readable(q)
    step = Step(say("This is a quadratic inequality in {}.", variable))
    options = [option._replace(words=say("{} So we need {}.", option.words, goal)) for option in options]
    for plan in task.choosing(r, task.plans(goal, *facts), options, stones, step):
        yield plan if one_root else plan.with_gap()


def completed_square(task: Task) -> Iterator[Plan]:
    """a ((x - v)^2 - s) >= 0, where the range keeps to one side of the vertex v."""
    x, n = task.atom.term, task.n
    found = task.combination([x * x, x, ONE]) if set(task.groups) <= task.monomials(x * x, x, ONE) else None
    if not found or not (sign := task.sign(a := found[0])):
        return
    vertex = n.divide(-found[1], a * 2)
    square = vertex * vertex - n.divide(found[2], a)
    distance = next((d for d in (x - vertex, vertex - x) if task.has(d, NONNEGATIVE)), None)
    if distance and task.has(square, NONNEGATIVE):
        u, v = (distance, n.power(square, number(_HALF)))[::sign]
        stones: list[Stone] = [lemmas.powers(Fraction(2), task.strict).at(u=literal(u), v=literal(v))]
        stones += task.scaled((distance * distance - square) * sign, a * sign)
        goal = task.at_least(readable(u), readable(v))
        yield from task.reduced(goal, stones, say("Completing the square, we need"))


def gaussian_tail(task: Task) -> Iterator[Plan]:
    """c erfc(u) + b >= 0. The inverse of erfc is not elementary, so this serves the exact form alone."""
    (m, c), *others = ((m, c) for m, c in task.groups.items() if m is not UNIT)
    tail = m.term.atom
    if task.exact and not others and tail and tail.head == "erfc" and (sign := task.sign(c)):
        level = task.n.divide(-task.groups.get(UNIT, ZERO), c)
        if task.has(level, POSITIVE) and task.has(2 - level, POSITIVE):
            u, quantile = readable(tail.args[0]), call("erfcinv", readable(level))
            goal = task.at_least(quantile, u) if sign > 0 else task.at_least(u, quantile)
            yield from task.reduced(goal, [], say("Since the Gaussian tail decreases, we need"))


def maximum(task: Task) -> Iterator[Plan]:
    """A maximum on the smaller side is a conjunction, and on the larger side a choice."""
    largest = next((a for a in task.term.all_atoms() if a.head == "max" and task.moves(a.term)), None)
    if largest is None:
        return
    goals = [_balanced(task, substitute(task.term, {largest: arg}, task.n.known)) for arg in largest.args]
    slope = _slope(task, largest)
    if slope < 0 or not task.exact:
        yield from task.jointly(goals, [], say("It is enough that both" if len(goals) == 2 else "We need"))
    if slope > 0 and len(goals) == 2:
        yield from _either(task, goals)


def _either(task: Task, goals: list[Relation]) -> Iterator[Plan]:
    """One of two goals is enough, so the nearer bound is. With a gap, the threshold may be nearer still."""
    for first, second in zip(*map(task.plans, goals), strict=False):
        if first.bound and second.bound and (not task.exact or (first.gapless and second.gapless)):
            first_is_nearer = (second.bound - first.bound) * task.sense >= 0
            plan = task.plan(
                call(EXTREMUM[-task.sense], first.bound, second.bound),
                [Cases(first_is_nearer, (first.argument.at(),), (second.argument.at(),))],
                Step(say("It is enough that {} or that {}.", *goals)),
                *first.steps,
                *second.steps,
            )
            yield replace(plan, conditions=first.conditions + second.conditions)


def _slope(task: Task, part: Atom) -> int:
    """1 if the term is proved to increase with this maximum, -1 if to decrease, and otherwise 0.

    It must do so at the losing arguments too, since each is put in the place of the maximum.
    """
    u, v = task.name("u"), task.name("v")
    facts = {POSITIVE: u > 0, NONNEGATIVE: u >= 0}
    sign = [fact for signs, fact in facts.items() if all(task.has(arg, signs) for arg in part.args)][:1]
    low, high = (literal(substitute(task.term, {part: task.n.term(w)}, task.n.known)) for w in (u, v))
    wider = task.where(*sign, v >= u)
    return 1 if wider.proves(high >= low) else -1 if wider.proves(high <= low) else 0
