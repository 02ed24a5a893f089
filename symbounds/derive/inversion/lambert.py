"""Inequalities that come to y - log y or y + log y against L, for a part y of the formula.

The roots are values of Lambert's W. Elementary bounds on them come from tangents to the logarithm,
which give the shape of the textbooks, and from the iteration y -> L + log y, which gives tight ones.
"""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction

from symbounds.algebra.abbreviate import named
from symbounds.algebra.factor import factor
from symbounds.algebra.normal import EULER
from symbounds.algebra.readable import readable, regrouped, size
from symbounds.algebra.signs import POSITIVE
from symbounds.algebra.term import ONE, UNIT, Term, product, total
from symbounds.core.formula import Formula, Name, Relation, call, equal, exp, formula, log
from symbounds.core.steps import Step, Words, say
from symbounds.derive.inversion import lemmas
from symbounds.derive.inversion.argument import Stone
from symbounds.derive.inversion.task import Option, Plan, Task, shortest

_LINES = [  # above the logarithm: the point whose slope each has, and its height at 0
    (Fraction(2), formula(0)),
    *((point, log(point) - 1) for point in map(Fraction, ("5", "2", "3", "3/2"))),
]
_SECOND_ORDER = 1 + lemmas.s + lemmas.s**2 / 2 <= exp(lemmas.s)


def lambert(task: Task) -> Iterator[Plan]:
    """The term is D (a u + b log u + c) for positive D and u. With y = |a/b| u, only signs are left."""
    n = task.n
    for u, divisor in _readings(task):
        basis = [n.multiply([u, divisor]), n.log(u) * divisor, divisor]
        if not set(task.groups) <= task.monomials(*basis):
            continue
        found = task.combination(basis)
        if not found or not all(found[:2]):
            continue
        a, b, c = found
        signs = task.sign(a), task.sign(b)
        task.note(a, b)
        if signs == (0, -1) and basis[0].rational is not None:
            scale = n.exp(1 - n.divide(c, b))
            v, height = scale * divisor, 1 + n.divide(a * basis[0] * scale, b)
            closing = task.scaled(v * n.log(v) - v + 1 - height, n.divide(-b, scale))
            yield from _Entropy(task, v, height, closing).plans()
            return
        if all(signs):
            ratio = n.divide(a * signs[0], b * signs[1])
            constant = n.divide(c, b * signs[1]) - n.log(ratio) * signs[1]
            y = ratio * u
            closing = task.scaled(y * signs[0] + n.log(y) * signs[1] + constant, divisor * b * signs[1])
            if signs == (1, -1):
                yield from _Difference(task, y, -constant, closing).plans()
            elif signs == (-1, 1):
                yield from _Between(task, y, constant, closing).plans()
            else:
                yield from _Sum(task, y, -constant * signs[0], closing).plans(signs[0])
            return


def _readings(task: Task) -> Iterator[tuple[Term, Term]]:
    """Candidates for u and D."""
    logs = [a for a in task.moving_atoms if a.head == "log"]
    monomials = [m.term for m in task.groups]
    if len(monomials) > 6 or not (logs or any(a.head == "exp" for a in task.moving_atoms)):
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
    """A task whose goal is a positive multiple of an inequality between y and L."""

    def __init__(self, task: Task, y: Term, level: Term, closing: list[Stone]) -> None:
        self.task, self.part, self.closing = task, y, closing
        self.y, self.level, self.level_term = readable(y), readable(level), level
        self.names = task.name("y u"), task.name("L K")
        self.limit = task.name("Y U")

    def opening(self, reads: Relation) -> Step:
        definitions = equal(self.names[0], self.y), equal(self.names[1], self.level)
        return Step(say("With {} and {}, this reads", *definitions), self.shown(reads))

    def shown(self, x: Relation) -> Relation:
        return x.substitute(dict(zip((lemmas.y, lemmas.L), self.names, strict=True)))

    def option(self, value: Formula, stones: list[Stone], reason: Words, side: int, **at: Formula) -> Option:
        """A value for Y, written in the letters of the lemmas."""
        y, values = self.names[0], {Name(letter): x for letter, x in at.items()}
        needed = lemmas.beyond(y, self.limit, side, self.task.strict)
        repeats_level = sum(part == lemmas.L for part in value.walk()) > 1
        value = value.substitute(values)
        shown = equal(self.limit, regrouped(named(value, self.level, self.names[1])))
        if side > 0 and not repeats_level:
            value = shortest(value, self.task.n.known)
        return value, stones, reason + say(" {}, where {}.", needed, shown)

    def by(self, root: lemmas.Root, reason: Words, side: int, **at: Formula) -> Option:
        values = {Name(letter): x for letter, x in at.items()}
        stones: list[Stone] = [
            self.task.fact(root.given.substitute(values)),
            *(use.substitute(values) for use in root.positive),
            root.suffices.at(y=self.y, **at),
        ]
        return self.option(root.value, stones, reason + say(" it is enough that"), side, **at)

    def parts(self, side: int) -> tuple[list[Plan], bool]:
        """Plans for y >= Y, or for y <= Y, and whether they allow Y to have any sign."""
        task, powers = replace(self.task, unsigned=None), self.task.monomials(self.part) - {UNIT}
        goal = lemmas.beyond(self.y, self.limit, side, task.strict)
        is_root = all(m.powers.keys() == {task.atom} and m.powers[task.atom].p == 1 for m in powers)
        if side > 0 and is_root and (signless := task.plans(goal, "lambert")):
            return signless, True
        return task.plans(goal, "lambert", self.limit > 0), False


class _Difference(_Shape):
    """y - log y >= L. For L > 1 it fails exactly between two roots, which lie on either side of 1."""

    def plans(self) -> Iterator[Plan]:
        task, (y, level) = self.task, (lemmas.y, lemmas.L)
        opening = self.opening(lemmas.at_least(y - log(y), level, task.strict))
        sure = task.proves(self.level >= 1 if task.strict or not task.exact else self.level > 1)
        if not sure and task.proves(lemmas.at_least(formula(1), self.level, task.strict)):
            stones = [lemmas.always(task.strict).at(y=self.y, L=self.level), *self.closing]
            yield task.plan(
                None, stones, opening, Step(say("That always holds, since {}.", self.names[1] <= 1))
            )
            return
        doubts = () if sure else (self.level >= 1 if task.strict else self.level > 1,)
        least = self.level if sure else call("max", self.level, 1)
        for side in (1, -1):
            parts, signless = self.parts(side)
            if parts:
                bounds = self._large(least, signless) if side > 0 else self._small(least)
                options = self._root(side, side) if task.exact else bounds
                for plan in task.choosing(self.limit, parts, options, self.closing, opening):
                    yield replace(plan, doubts=plan.doubts + doubts, gapless=False)
                return

    def _root(self, which: int, side: int) -> Iterator[Option]:
        argument = min(-exp(-self.level), readable(-self.task.n.exp(-self.level_term)), key=size)
        reason = say(
            f"The {'larger' if which > 0 else 'smaller'} root is a value of Lambert's function, so we need"
        )
        yield self.option(-call("W-1" if which > 0 else "W0", argument), [], reason, side)

    def _large(self, level: Formula, signless: bool) -> Iterator[Option]:
        strict, (y, name) = self.task.strict, self.names
        for point, height in _LINES[: 2 if self.task.rough else None]:
            reason = say("Since {},", log(y) <= y / point + height)
            root = lemmas.by_tangent(point, height, strict)
            if signless:
                stones: list[Stone] = [root.suffices.at(y=self.y, L=self.level)]
                yield self.option(root.value, stones, reason + say(" it is enough that"), 1, L=self.level)
            else:
                yield self.by(root, reason, 1, L=level)
        start = named(lemmas.NEAR_BRANCH.substitute({lemmas.L: level}), self.level, name)
        reason = say("It holds at {}, because {}.", equal(y, start), _SECOND_ORDER)
        again = say(" If it holds at {}, it does at {}.", y, name + log(y))
        rising = say(" The left side increases from 1 on, so")
        for rounds in () if self.task.rough else range(3):
            yield self.by(
                lemmas.large_root(rounds, strict),
                reason + (again if rounds else Words()) + rising,
                1,
                L=level,
            )

    def _small(self, level: Formula) -> Iterator[Option]:
        reason = say("The left side decreases up to 1, so")
        for rounds in range(3):
            yield self.by(lemmas.small_root(rounds, self.task.strict), reason, -1, L=level)


class _Between(_Difference):
    """y - log y <= L, which holds between the roots. One of them must be out of the range's reach."""

    def plans(self) -> Iterator[Plan]:
        task, y = self.task, lemmas.y
        opening = self.opening(lemmas.at_least(lemmas.L, y - log(y), task.strict))
        for side in (-1, 1) if task.proves(self.level >= 1) else ():
            guard = lemmas.other_side(side)
            if task.proves(guard.substitute({y: self.y, lemmas.L: self.level})):
                reason = say("Since {}, and the left side is least at 1,", self.shown(guard))
                bounds = (lemmas.inner_root(rounds, side, task.strict) for rounds in range(3))
                options = (
                    self._root(-side, side)
                    if task.exact
                    else (self.by(b, reason, side, L=self.level) for b in bounds)
                )
                yield from task.choosing(self.limit, self.parts(side)[0], options, self.closing, opening)


class _Sum(_Shape):
    """y + log y against L. The left side increases, so there is one root, W(exp(L))."""

    def plans(self, side: int) -> Iterator[Plan]:
        task, left = self.task, lemmas.y + log(lemmas.y)
        reads = lemmas.beyond(left, lemmas.L, side, task.strict)
        options = self._options(readable(task.n.exp(self.level_term)), side)
        opening = self.opening(reads)
        yield from task.choosing(self.limit, self.parts(side)[0], options, self.closing, opening)

    def _options(self, z: Formula, side: int) -> Iterator[Option]:
        strict, y = self.task.strict, self.names[0]
        if self.task.exact:
            yield self.option(
                call("W0", z), [], say("The root is a value of Lambert's function, so we need"), side
            )
        elif side > 0:
            reason = say("By convexity, Newton's method for {} stays above the root, so", exp(y))
            yield from (self.by(lemmas.product_above(rounds, strict), reason, 1, z=z) for rounds in range(3))
        else:
            for slope in (Fraction(3, 2), Fraction(7, 5)):
                reason = say("Since {},", y * exp(y) <= exp(slope * y) - 1)
                yield self.by(lemmas.product_below(slope, strict), reason, -1, z=z)
            reason = say("By the tangent to the logarithm at {},", log(1 + z))
            yield self.by(lemmas.product_closely_below(strict), reason, -1, z=z)


class _Entropy(_Shape):
    """y log y - y + 1 >= L > 0, as in the tails of Poisson and Bennett. We want the root above 1."""

    def plans(self) -> Iterator[Plan]:
        task, y = self.task, lemmas.y
        if task.proves(self.level > 0):
            opening = self.opening(lemmas.at_least(y * log(y) - y + 1, lemmas.L, task.strict))
            parts = task.plans(task.at_least(self.y, self.limit), "lambert", self.limit > 0)
            yield from map(
                Plan.with_gap, task.choosing(self.limit, parts, self._options(), self.closing, opening)
            )

    def _options(self) -> Iterator[Option]:
        if self.task.exact:
            reason = say("The larger root is a value of Lambert's function, so we need")
            argument = readable((self.level_term - 1) * EULER**-1)
            yield self.option(exp(1 + call("W0", argument)), [], reason, 1)
            return
        for closely in (False, True):
            newton = " and a step of Newton's method," * closely
            reason = say("By Bernstein's bound on the left side{}", newton or ",")
            yield self.by(lemmas.entropy_root(closely, self.task.strict), reason, 1, L=self.level)
