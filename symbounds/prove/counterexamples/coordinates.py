"""Coordinates on a domain, for searches that must stay inside it and reach its boundary.

The variables are put in an order, and each hypothesis is solved for the last variable in it. Given
the earlier variables, those roots cut the next one's line into pieces. A `Coordinate` names a piece
and a position u in it, on a logarithmic scale towards both ends; u = ±inf is the end itself. So a point
on the boundary m = log(1/δ)/ε stays on it while ε and δ move, and 10^80 is as near as 10^-80.

Values are balls, which neither overflow nor hide cancellation. Nothing here is trusted: a
hypothesis that the balls leave in doubt is given the benefit of it.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from functools import cache, lru_cache
from math import copysign, inf, isinf
from random import Random
from typing import NamedTuple, TypeAlias

from flint import arb

from symbounds.algebra.normal import normalize
from symbounds.algebra.readable import readable
from symbounds.algebra.signs import NOTHING, Knowledge
from symbounds.algebra.solve import solve
from symbounds.algebra.term import variable
from symbounds.core.deadline import tick
from symbounds.core.domain import Domain
from symbounds.core.errors import tentatively
from symbounds.core.formula import ZERO, Call, Choice, Formula, Name, Number, Power, Relation
from symbounds.numeric.balls import compare
from symbounds.numeric.precision import INF, Real, precision, rational
from symbounds.numeric.program import Arithmetic, Program
from symbounds.numeric.sums import BALLS
from symbounds.prove.prover import knowledge
from symbounds.prove.ranges.isolate import solved_for

LAST_PIECE = 0.99
_NEAR_END = 30.0  # the position that stands in for an end that is open or infinite


class Coordinate(NamedTuple):
    """Where one variable lies, given the earlier ones."""

    piece: float = LAST_PIECE  # from 0 to 1, through the pieces
    u: float = 0.0
    value: Fraction | None = None  # taken instead, if the hypotheses allow it


Place: TypeAlias = tuple[Coordinate, ...]  # a point of the domain, in coordinates


class Mark(NamedTuple):
    """A value of one variable, with its formula in the earlier variables if it has one."""

    value: Real
    formula: Formula | None = None
    closed: bool = True


@lru_cache(maxsize=1 << 10)
def roots(formula: Formula, name: Name, known: Knowledge = NOTHING) -> tuple[Formula, ...]:
    """Values of the name at which the formula may vanish."""
    x = Name("#root") if name.args else name
    with tentatively():
        term = normalize(formula.substitute({name: x}), known)
        return tuple(map(readable, solve(term, variable(x.text), known)))
    return ()


def kinks(formula: Formula) -> Iterator[Formula]:
    """What vanishes where the formula has a kink, a pole or a double zero."""
    for part in formula.walk():
        match part:
            case Power(base, Number()) | Call("abs", (base,)) if not isinstance(base, Name):
                yield base
            case Call("log", (x,)):
                yield x - 1
            case Call("max" | "min", (first, *others)):
                yield from (first - other for other in others)
            case Choice(condition):
                yield condition.excess


class _Limit(NamedTuple):
    program: Program
    closed: bool


class Axis:
    """One variable, and the hypotheses in which it comes last."""

    def __init__(
        self, names: tuple[Name, ...], whole: bool, relations: list[Relation], cuts: Iterable[Formula]
    ) -> None:
        self.name, self.whole, earlier = names[-1], whole, names[:-1]
        self.is_pinned = any(relation.op == "==" for relation in relations)  # it can only take an end
        self.lows: list[_Limit] = []
        self.highs: list[_Limit] = []
        self.tests: list[tuple[Program, Relation]] = []
        marks = [ZERO, *cuts]
        for relation in relations:
            match solved_for(self.name, relation):
                case [Relation(_, op, right)] if op != "!=":
                    for limits, excluded in ((self.lows, "<"), (self.highs, ">")):
                        if excluded not in op:
                            limits.append(_Limit(Program(right, earlier), closed="=" in op))
                case _:
                    self.tests.append((Program(relation.left - relation.right, names), relation))
                    marks += self._roots(relation.excess)
        self.cuts = [Program(mark, earlier) for mark in dict.fromkeys(marks)]
        self.marks = [p.formula for p, _ in self.lows + self.highs] + [p.formula for p in self.cuts]
        self._fixed: list[Mark] = []
        self.depends_on = set[Name]().union(*(mark.names() for mark in self.marks))
        if not self.depends_on:
            self._fixed = self.ends([INF] * len(earlier))

    def _roots(self, excess: Formula) -> Sequence[Formula]:
        return roots(excess, self.name) or [x for kink in kinks(excess) for x in roots(kink, self.name)]

    def ends(self, values: list[Real]) -> list[Mark]:
        """The ends of the pieces, in order. There are none if the limits cross or are undefined."""
        if self._fixed:
            return self._fixed
        low, high = self._tightest(self.lows, 1, values), self._tightest(self.highs, -1, values)
        if low is None or high is None or low.value > high.value:
            return []
        cuts = (Mark(program.run(BALLS, values), program.formula) for program in self.cuts)
        inner = [mark for mark in cuts if low.value < mark.value < high.value]
        return [low, *sorted(inner, key=lambda mark: mark.value.mid()), high]

    def _tightest(self, limits: list[_Limit], inward: int, values: list[Real]) -> Mark | None:
        """Of the lower limits if `inward` is 1, and of the upper if it is -1. None if one is undefined."""
        best = Mark(-INF * inward, closed=False)
        for program, closed in limits:
            mark = Mark(x := program.run(BALLS, values), program.formula, closed)
            if not (x.is_finite() or x * inward == -INF):
                return None
            if self.whole and x.is_finite():
                first = (x * inward).lower().ceil() if closed else (x * inward).upper().floor() + 1
                mark = Mark(first.upper() * inward)
            inner, outer = (mark.value, best.value)[::inward]
            if inner > outer or not (closed or inner < outer):
                best = mark
        return best

    def locate(self, coordinate: Coordinate, values: list[Real]) -> Mark | None:
        """The value at the coordinate or, if that is ruled out, at the same position in another piece."""
        ends = self.ends(values)
        tries = self._tries(coordinate, ends) if ends else ()
        return next((mark for mark in tries if self.allows(mark.value, values, ends)), None)

    def allows(self, x: Real, values: list[Real], ends: list[Mark]) -> bool:
        """Whether the hypotheses may hold at x, given the earlier variables' values."""
        low, high = ends[0], ends[-1]
        return (
            (not x < low.value if low.closed else x > low.value)
            and (not x > high.value if high.closed else x < high.value)
            and all(_may_hold(p.run(BALLS, [*values, x]), relation) for p, relation in self.tests)
        )

    def _tries(self, coordinate: Coordinate, ends: list[Mark]) -> Iterator[Mark]:
        """Its own value, and then its position in each piece in turn."""
        if coordinate.value is not None and (coordinate.value.denominator == 1 or not self.whole):
            yield Mark(arb(rational(coordinate.value)), Number(coordinate.value))
        count = len(ends) - 1
        for k in range(count):
            first = (int(coordinate.piece * count) + k) % count
            a, b = ends[first], ends[first + 1]
            if self.is_pinned or isinf(coordinate.u):
                nearer, farther = (b, a) if coordinate.u > 0 else (a, b)
                reached = (nearer, farther) if self.is_pinned else (nearer,)
                yield from (_rounded(end.value) if self.whole else end for end in reached if end.closed)
            if not self.is_pinned:
                u = copysign(_NEAR_END, coordinate.u) if isinf(coordinate.u) else coordinate.u
                x = _between(a.value, b.value, u)
                yield _rounded(x) if self.whole else Mark(x.mid())


def _rounded(x: Real) -> Mark:
    return Mark((x + 0.5).mid().floor().mid())


def _between(a: Real, b: Real, u: float) -> Real:
    """The point at position u: by the logistic function, or by the exponential if an end is infinite."""
    if b == INF:
        return a + (1 if a.contains(0) else abs(a)) * arb(u).exp()
    if a == -INF:
        return -_between(-b, INF, -u)
    gap = (b - a) / (1 + arb(abs(u)).exp())
    return a + gap if u < 0 else b - gap


def _may_hold(difference: Real, relation: Relation) -> bool:
    verdict = compare(difference, relation.op, 0)
    return difference.is_finite() and relation.op in ("<=", ">=", "==") if verdict is None else verdict


def in_order(names: Iterable[Name], domain: Domain, shuffle: Random | None = None) -> tuple[Name, ...]:
    """The names, so that as many hypotheses as possible are already solved for their last one."""
    left, order = sorted(names, key=repr, reverse=True), list[Name]()
    joint = [(relation, used) for relation in domain.relations if len(used := relation.names()) > 1]

    def awkwardness(name: Name) -> tuple[float, ...]:
        own = [relation for relation, used in joint if name in used]
        if shuffle:
            return name in domain.integers, shuffle.random()
        unsolved = [relation for relation in own if not solved_for(name, relation)]
        repeats = sum(list(relation.excess.walk()).count(name) - 1 for relation in unsolved)
        return name in domain.integers and any(r.op == "==" for r in own), repeats, len(unsolved)

    while left:
        tick()
        order.append(last := min(left, key=awkwardness) if joint else left[0])
        left.remove(last)
        joint = [(relation, used) for relation, used in joint if last not in used]
    return tuple(reversed(order))


class Chart:
    """Coordinates for the names, in this order. Its pieces are also cut where one of `zeros` vanishes."""

    def __init__(
        self, domain: Domain, names: tuple[Name, ...], bits: int, zeros: Sequence[Formula] = ()
    ) -> None:
        self.names, self.bits, self.axes = names, bits, list[Axis]()
        rank = {name: i for i, name in enumerate(names)}

        def last(x: Formula | Relation) -> int:
            return max((rank.get(name, -1) for name in x.names()), default=-1)

        relations, zeroed = [(last(r), r) for r in domain.relations], [(last(z), z) for z in zeros]
        with precision(bits):
            for i, name in enumerate(names):
                tick()
                cuts = [x for k, zero in zeroed if k == i for x in roots(zero, name, knowledge(domain))]
                own = [relation for k, relation in relations if k == i]
                self.axes.append(Axis(names[: i + 1], name in domain.integers, own, cuts))

    def locate(self, place: Place) -> list[Mark] | None:
        """The point with these coordinates. Call it at the chart's precision."""
        tick()
        marks, values = [], list[Real]()
        for axis, coordinate in zip(self.axes, place, strict=True):
            if (mark := axis.locate(coordinate, values)) is None:
                return None
            marks.append(mark)
            values.append(mark.value)
        return marks


def scattered(random: Random, spread: float, ends: float) -> Coordinate:
    """One within `spread` of the middle of a piece or, with the chance `ends`, at one of its ends."""
    u = random.choice((-inf, inf)) if random.random() < ends else spread * (random.random() - random.random())
    return Coordinate(random.random(), u)


def caching_sums() -> Arithmetic:
    """Balls, with no sum or integral worked out twice."""
    known: dict[tuple[object, ...], Real] = {}
    names = cache(lambda body: body.formula.names())

    def big(kind: str, body: Program, low: Real, high: Real, *outer: Real) -> Real:
        used = (x for name, x in zip(body.inputs[1:], outer, strict=True) if name in names(body))
        key = kind, body, *(x.mid().str(50) for x in (low, high, *used))
        if key not in known:
            known[key] = BALLS["big"](kind, body, low, high, *outer)
        return known[key]

    return Arithmetic(BALLS, big=big)
