"""Inequalities that come to y - log y or y + log y against L, for a part y of the formula.

The roots are values of Lambert's W. Elementary bounds on them come from tangents to the logarithm,
which give the shape of the textbooks, and from the iteration y -> L + log y, which gives tight ones.
"""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from itertools import chain

from symbounds.algebra.abbreviate import named
from symbounds.algebra.factor import factor
from symbounds.algebra.normal import EULER
from symbounds.algebra.readable import readable
from symbounds.algebra.regrouping import regrouped, size
from symbounds.algebra.signs import POSITIVE
from symbounds.algebra.term import ONE, UNIT, Term, product, total
from symbounds.core.formula import Formula, Name, Number, Relation, call, equal, exp, formula, log
from symbounds.core.steps import Step, Words, say
from symbounds.derive.inversion import lemmas, root_bounds
from symbounds.derive.inversion.argument import Stone
from symbounds.derive.inversion.task import Option, Plan, Task, shortest
from symbounds.numeric import certified

_MOST_MONOMIALS = 6
_HUGE = 10**12  # of a numerator times its denominator
_LINES = [  # above the logarithm: the point whose slope each has, and its height at 0
    (Fraction(2), formula(0)),
    *((point, log(point) - 1) for point in map(Fraction, ("5", "2", "3", "3/2"))),
]
_SECOND_ORDER = 1 + root_bounds.s + root_bounds.s**2 / 2 <= exp(root_bounds.s)


def lambert(task: Task) -> Iterator[Plan]:
    """The term is D (a u + b log u + c) for positive D and u. With y = |a/b| u, only signs are left."""
    for u, divisor in _readings(task):
        basis = [task.n.multiply([u, divisor]), task.n.log(u) * divisor, divisor]
        found = task.combination(basis) if set(task.groups) <= task.monomials(*basis) else None
        if not found or not all(found[:2]):
            continue
        a, b, c = found
        task.note_unsigned(a, b)
        if task.sign(a) and task.sign(b):
            return _by_signs(task, u, divisor, found)
        if task.sign(b) < 0 and basis[0].rational is not None:
            return _as_entropy(task, divisor, a * basis[0], b, c)
    return iter(())


def _by_signs(task: Task, u: Term, divisor: Term, coefficients: list[Term]) -> Iterator[Plan]:
    """Divided by D |b|, the term is ±y ± log y + constant."""
    n, (a, b, c) = task.n, coefficients
    of_y, of_log = task.sign(a), task.sign(b)
    ratio = n.divide(a * of_y, b * of_log)
    y, constant = ratio * u, n.divide(c, b * of_log) - n.log(ratio) * of_log
    closing = task.scaled(y * of_y + n.log(y) * of_log + constant, divisor * b * of_log)
    if of_y == of_log:
        return _Sum(task, y, -constant * of_y, closing).plans(of_y)
    return (_Outside if of_y > 0 else _Between)(task, y, -constant * of_y, closing).plans()


def _as_entropy(task: Task, divisor: Term, a: Term, b: Term, c: Term) -> Iterator[Plan]:
    """a - b D log D + c D, where b < 0 and a has either sign, is a multiple of y log y - y + 1 - L."""
    n = task.n
    scale = n.exp(1 - n.divide(c, b))
    y, level = scale * divisor, 1 + n.divide(a * scale, b)
    return _Entropy(task, y, level, task.scaled(y * n.log(y) - y + 1 - level, n.divide(-b, scale))).plans()


def _readings(task: Task) -> Iterator[tuple[Term, Term]]:
    """Candidates for u and D."""
    logs = [a for a in task.moving_atoms if a.head == "log"]
    monomials = [m.term for m in task.groups]
    if len(monomials) > _MOST_MONOMIALS or not (logs or any(a.head == "exp" for a in task.moving_atoms)):
        return
    divisors, arguments = [ONE, *monomials], [a.args[0] for a in logs]
    for a in logs:
        coefficient = total(m.term * c for m, c in task.groups.items() if a in m.powers) * a.term**-1
        divisors.insert(0, product(f**e for f, e in factor(coefficient).factors.items() if task.moves(f)))
    for divisor in dict.fromkeys(divisors):
        if task.n.knows(divisor, POSITIVE):
            quotients = [task.n.divide(m, divisor) for m in monomials]
            for u in dict.fromkeys([*arguments, *quotients]):
                if task.moves(u) and task.n.knows(u, POSITIVE):
                    yield u, divisor


class _Shape:
    """A task whose term is a positive multiple of that of an inequality between y and L.

    It is solved through y >= Y or y <= Y, and each `Option` is a value for Y. `y` and `level` are the
    formulas for y and L, and `closing` leads from that inequality back to the task's.
    """

    def __init__(self, task: Task, y: Term, level: Term, closing: list[Stone]) -> None:
        self.task, self.y_term, self.level_term, self.closing = task, y, level, closing
        self.y, self.level = readable(y), readable(level)
        self.y_name, self.level_name, self.limit = task.name("y u"), task.name("L K"), task.name("Y U")

    def opening(self, reads: Relation) -> Step:
        definitions = equal(self.y_name, self.y), equal(self.level_name, self.level)
        return Step(say("With {} and {}, this reads", *definitions), self.shown(reads))

    def shown(self, relation: Relation) -> Relation:
        return relation.substitute({root_bounds.y: self.y_name, root_bounds.L: self.level_name})

    def option(self, value: Formula, stones: list[Stone], reason: Words, side: int, **at: Formula) -> Option:
        """The value is written in the letters of `root_bounds`, and `at` says what those stand for."""
        needed = lemmas.beyond(self.y_name, self.limit, side, self.task.strict)
        repeats_level = sum(part == root_bounds.L for part in value.walk()) > 1
        value = value.substitute({Name(letter): x for letter, x in at.items()})
        shown = equal(self.limit, regrouped(named(value, self.level, self.level_name)))
        if side > 0 and not repeats_level:
            value = shortest(value, self.task.n.known)
        return Option(value, stones, say("{} {}, where {}.", reason, needed, shown))

    def by(self, bound: root_bounds.RootBound, reason: Words, side: int, **at: Formula) -> Option:
        values = {Name(letter): x for letter, x in at.items()}
        stones: list[Stone] = [
            self.task.fact(bound.given.substitute(values)),
            *(use.substitute(values) for use in bound.positive),
            bound.suffices.at(y=self.y, **at),
        ]
        return self.option(bound.value, stones, reason + say(" it is enough that"), side, **at)

    def exactly(self, root: Formula, which: str, side: int) -> list[Option]:
        return [
            self.option(root, [], say("The {} is a value of Lambert's function, so we need", which), side)
        ]

    def root_of_difference(self, which: int, side: int) -> list[Option]:
        """The larger root of y - log y = L if `which` is 1, and the smaller if it is -1."""
        z = min(-exp(-self.level), readable(-self.task.n.exp(-self.level_term)), key=size)
        if which > 0:
            return self.exactly(-call("W-1", z), "larger root", side)
        return self.exactly(-call("W0", z), "smaller root", side)

    def parts(self, side: int) -> tuple[list[Plan], bool]:
        """Plans for y >= Y, or for y <= Y, and whether they allow Y to have any sign."""
        task, powers = replace(self.task, unsigned=None), self.task.monomials(self.y_term) - {UNIT}
        goal = lemmas.beyond(self.y, self.limit, side, task.strict)
        is_root = all(m.powers.keys() == {task.atom} and m.powers[task.atom].p == 1 for m in powers)
        if side > 0 and is_root and (signless := task.plans(goal)):
            return signless, True
        return task.plans(goal, self.limit > 0), False


class _Outside(_Shape):
    """y - log y >= L. For L > 1 it fails exactly between two roots, which lie on either side of 1."""

    def plans(self) -> Iterator[Plan]:
        task, y = self.task, root_bounds.y
        opening = self.opening(lemmas.at_least(y - log(y), root_bounds.L, task.strict))
        ever_fails = self.level >= 1 if task.strict else self.level > 1
        has_roots = task.proves(ever_fails if task.exact else self.level >= 1)
        if not has_roots and task.proves(ever_fails.negated()):
            stones = [root_bounds.always(task.strict).at(y=self.y, L=self.level), *self.closing]
            yield task.plan(
                None, stones, opening, Step(say("That always holds, since {}.", self.level_name <= 1))
            )
            return
        level = self._plain_level if has_roots else call("max", self._plain_level, 1)
        conditions = () if has_roots else (ever_fails,)
        for side in (1, -1):
            parts, signless = self.parts(side)
            if parts:
                bounds = (
                    self._small(level)
                    if side < 0
                    else chain(self._lines(level, signless), self._large(level))
                )
                options = self.root_of_difference(side, side) if task.exact else bounds
                for plan in task.choosing(self.limit, parts, options, self.closing, opening):
                    yield replace(plan, conditions=plan.conditions + conditions, gapless=False)
                return

    @cached_property
    def _plain_level(self) -> Formula:
        """L; or, if its logarithms merge only with huge numbers, L with its constant rounded up."""
        numbers = (part.value for part in self.level.walk() if isinstance(part, Number))
        if self.task.exact or all(abs(q.numerator * q.denominator) < _HUGE for q in numbers):
            return self.level
        constant = Term({m: c for m, c in self.level_term if not m.variables})
        tenths = certified.ceiling(10 * readable(constant))
        return readable(self.level_term - constant) + Number(Fraction(tenths, 10), decimal=True)

    def _lines(self, level: Formula, signless: bool) -> Iterator[Option]:
        for point, height in _LINES[: 2 if self.task.rough else None]:
            reason = say("Since {},", log(self.y_name) <= self.y_name / point + height)
            bound = root_bounds.by_tangent(point, height, self.task.strict)
            if signless:
                stones: list[Stone] = [bound.suffices.at(y=self.y, L=self._plain_level)]
                yield self.option(
                    bound.value, stones, reason + say(" it is enough that"), 1, L=self._plain_level
                )
            else:
                yield self.by(bound, reason, 1, L=level)

    def _large(self, level: Formula) -> Iterator[Option]:
        """If y is a logarithm of x, its slack is exponentiated. Then even a short form must iterate."""
        task, rounds = self.task, range(0 if self.task.rough else 3)
        for k in rounds:
            bound = root_bounds.large_root(root_bounds.NEAR_BRANCH, k, task.strict)
            yield self.by(
                bound, self._iterating(root_bounds.NEAR_BRANCH, level, _SECOND_ORDER, k), 1, L=level
            )
        if rounds and task.is_logarithmic(self.y_term):
            bound, below = root_bounds.from_doubled(task.strict), log(self.y_name) <= self.y_name / 2
            least = self.level if task.proves(bound.given.substitute({root_bounds.L: self.level})) else level
            yield self.by(bound, self._iterating(root_bounds.DOUBLED, least, below, rounds=2), 1, L=least)

    def _iterating(self, start: Formula, level: Formula, because: Relation, rounds: int) -> Words:
        y, shown = self.y_name, named(start.substitute({root_bounds.L: level}), self.level, self.level_name)
        again = say(" If it holds at {}, it does at {}.", y, self.level_name + log(y)) if rounds else Words()
        return say(
            "It holds at {}, because {}.{} The left side increases from 1 on, so",
            equal(y, shown),
            because,
            again,
        )

    def _small(self, level: Formula) -> Iterator[Option]:
        reason = say("The left side decreases up to 1, so")
        for rounds in range(3):
            yield self.by(root_bounds.small_root(rounds, self.task.strict), reason, -1, L=level)


class _Between(_Shape):
    """y - log y <= L, which holds between the roots. One of them must be out of the range's reach."""

    def plans(self) -> Iterator[Plan]:
        task, y = self.task, root_bounds.y
        opening = self.opening(lemmas.at_least(root_bounds.L, y - log(y), task.strict))
        for side in (-1, 1) if task.proves(self.level >= 1) else ():
            guard = root_bounds.other_side(side)
            if task.proves(guard.substitute({y: self.y, root_bounds.L: self.level})):
                options = self.root_of_difference(-side, side) if task.exact else self._inner(guard, side)
                yield from task.choosing(self.limit, self.parts(side)[0], options, self.closing, opening)

    def _inner(self, guard: Relation, side: int) -> Iterator[Option]:
        reason = say("Since {}, and the left side is least at 1,", self.shown(guard))
        for rounds in range(3):
            yield self.by(root_bounds.inner_root(rounds, side, self.task.strict), reason, side, L=self.level)


class _Sum(_Shape):
    """y + log y against L. The left side increases, so there is one root, W(z) for z = exp(L)."""

    def plans(self, side: int) -> Iterator[Plan]:
        task, y, z = self.task, root_bounds.y, readable(self.task.n.exp(self.level_term))
        opening = self.opening(lemmas.beyond(y + log(y), root_bounds.L, side, task.strict))
        bounds = self._above(z) if side > 0 else self._below(z)
        options = self.exactly(call("W0", z), "root", side) if task.exact else bounds
        yield from task.choosing(self.limit, self.parts(side)[0], options, self.closing, opening)

    def _above(self, z: Formula) -> Iterator[Option]:
        reason = say("By convexity, Newton's method for {} stays above the root, so", exp(self.y_name))
        for rounds in range(3):
            yield self.by(root_bounds.product_above(rounds, self.task.strict), reason, 1, z=z)

    def _below(self, z: Formula) -> Iterator[Option]:
        strict, y = self.task.strict, self.y_name
        for slope in (Fraction(3, 2), Fraction(7, 5)):
            reason = say("Since {},", y * exp(y) <= exp(slope * y) - 1)
            yield self.by(root_bounds.product_below(slope, strict), reason, -1, z=z)
        reason = say("By the tangent to the logarithm at {},", log(1 + z))
        yield self.by(root_bounds.product_closely_below(strict), reason, -1, z=z)


class _Entropy(_Shape):
    """y log y - y + 1 >= L > 0, as in the tails of Poisson and Bennett. We want the root above 1."""

    def plans(self) -> Iterator[Plan]:
        task, y = self.task, root_bounds.y
        if task.proves(self.level > 0):
            opening = self.opening(lemmas.at_least(y * log(y) - y + 1, root_bounds.L, task.strict))
            parts = task.plans(task.at_least(self.y, self.limit), self.limit > 0)
            root = exp(1 + call("W0", readable((self.level_term - 1) * EULER**-1)))
            options = self.exactly(root, "larger root", 1) if task.exact else self._above()
            yield from map(Plan.with_gap, task.choosing(self.limit, parts, options, self.closing, opening))

    def _above(self) -> Iterator[Option]:
        for rounds, then in enumerate(("", " and a step of Newton's method")):
            reason = say("By Bernstein's bound on the left side{},", then)
            yield self.by(root_bounds.entropy_root(rounds, self.task.strict), reason, 1, L=self.level)
