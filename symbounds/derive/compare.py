"""`compare`: where each of two bounds is the smaller, where they cross, and which wins in the limit.

The formulas come from the sign chart of the difference, by cases on the parameters if need be. The
numbers come from certified root isolation, which needs no closed form.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby, product
from math import inf
from typing import Any, Literal, NamedTuple, TypeAlias

from symbounds.algebra.normal import normalize
from symbounds.algebra.signs import NEGATIVE, NONNEGATIVE, POSITIVE, Signs
from symbounds.core.deadline import DEFAULT_TIMEOUT, time_limit
from symbounds.core.domain import Domain
from symbounds.core.errors import BadInput
from symbounds.core.formula import INFINITY, Formula, Mul, Name, Relation, equal, mul
from symbounds.core.steps import Row, Words, at_values, say
from symbounds.derive.boundary import (
    Seal,
    Summary,
    checked_values,
    digits_asked,
    opened,
    require_plain,
    sympy_of,
)
from symbounds.derive.optimization.cases import Case, Stuck, essential, explore, leaves
from symbounds.derive.optimization.chart import between, branches, chart
from symbounds.derive.optimization.line import Line
from symbounds.derive.optimization.rates import eventual_sign
from symbounds.derive.optimization.views import about, attempt, decimal, read_row
from symbounds.derive.rate import Limit, limit_of
from symbounds.notation.display import Shown
from symbounds.notation.read import read_domain, read_formula, read_name, read_values
from symbounds.notation.text import text
from symbounds.numeric.threshold import Crossing, crossings
from symbounds.prove.domains import added, settle
from symbounds.prove.prover import knowledge, proves
from symbounds.prove.refute import truth

Side: TypeAlias = Literal["first", "second", "equal"]


def compare(
    first: object,
    second: object,
    over: object,
    assume: object = None,
    timeout: float | None = DEFAULT_TIMEOUT,
) -> Comparison:
    """Compare two formulas over the range of one variable. A variable with no lower limit is positive."""
    one, other, x = read_formula(first), read_formula(second), read_name(over)
    given = read_domain(assume, first, second, over)
    with time_limit(timeout):
        require_plain(x, one, other)
        domain = settle([one, other], given, positive=True, unknown=x)
    return Comparison(one, other, x, domain, timeout, added(domain, given))


class Stretch(NamedTuple):
    """Between these limits on the variable, one side is no larger than the other."""

    smaller: Side
    limits: tuple[Relation, ...]


class Outcome(NamedTuple):
    """A case of the parameters, and what is found in it."""

    case: tuple[Relation, ...]
    found: list[Stretch] | Stuck


class _Crossovers(NamedTuple):
    case: tuple[Relation, ...]
    points: list[Formula]


@dataclass(frozen=True, repr=False, eq=False)
class Comparison(Shown):
    """Each answer is computed when it is first asked for. One that is not established is None."""

    first: Formula
    second: Formula
    over: Name
    domain: Domain
    timeout: float | None = DEFAULT_TIMEOUT
    assumed: Domain = Domain()  # the part of the domain that the user did not state

    # Numbers

    def at(self, values: object = None, digits: int | None = None) -> Any:
        """The last crossover, certified. For a whole variable, the first int after it."""
        first_smaller, changes = self._crossings(values, digits)
        if not changes:
            side = text(self.first if first_smaller else self.second)
            raise BadInput(
                f"the two do not cross at these values: {side} is the smaller, or they tie, for every"
                f" {text(self.over)} in the range. Widen the range, or try other values."
            )
        return changes[-1].value

    def crossovers_at(self, values: object = None, digits: int | None = None) -> list[Any]:
        """Every crossover, in order."""
        return [change.value for change in self._crossings(values, digits)[1]]

    def summary(self, values: object = None, digits: int = 6) -> Shown:
        """The result, with which is smaller where at these values."""
        first_smaller, changes = self._crossings(values, digits)
        opening = say("the {} is smaller", "first" if first_smaller else "second")
        sides = ((decimal(c.value, digits), "first" if c.holds_after else "second") for c in changes)
        turns = (say("From {} = {} the {} is.", self.over, place, side) for place, side in sides)
        words = opening + say(" to begin with" if changes else " throughout") + at_values(read_values(values))
        read, *rest = self.rows()
        return Summary([read, Row("numbers", words, tuple(turns)), *rest])

    def _crossings(self, values: object, digits: int | None) -> tuple[bool, list[Crossing]]:
        """Whether the first is the smaller to begin with, and where the other takes the lead."""
        line, digits = self._line, digits_asked(digits)
        with time_limit(self.timeout):
            point = checked_values(values, [self.first, self.second], [self.over], self.domain)
            point, (first, second) = self._seal(point), _cancelled(*self._sides, line.domain)
            claim, span = first <= second, line.span(point)
            first_leads, second_leads = (
                _failures(*crossings(c, line.x, point, span, line.whole, digits))
                for c in (replace(claim, op=">="), claim)
            )
        return _changes_of_lead(first_leads, second_leads)

    # Formulas

    @property
    def smaller(self) -> Side | None:
        """The side that is proved no larger on the whole domain, if there is one."""
        sides = set[Side]()
        for _, found in self.outcomes:
            if isinstance(found, Stuck):
                return None
            sides.update(stretch.smaller for stretch in found)
        sides = sides - {"equal"} or sides
        return sides.pop() if len(sides) == 1 else None

    @property
    def regions(self) -> list[tuple[Side, list[Any]]]:
        """Pairs of a side and the relations under which it is proved no larger."""
        return [
            (stretch.smaller, [sympy_of(r) for r in (*case, *stretch.limits)])
            for case, found in self.outcomes
            for stretch in ([] if isinstance(found, Stuck) else found)
        ]

    @property
    def crossover(self) -> Any:
        """The last crossover of a real variable in closed form, where `conditions` hold."""
        return next(reversed(self.crossovers), None)

    @property
    def crossovers(self) -> list[Any]:
        return list(map(sympy_of, self._crossovers.points))

    @property
    def conditions(self) -> list[Any]:
        """What was assumed of the parameters unasked, and the case in which the crossovers are as given."""
        return list(map(sympy_of, (*self.assumed.without(self.over).relations, *self._crossovers.case)))

    @cached_property
    def limit(self) -> Limit | None:
        """Infinity, if the range has no upper end; or else an end that is left out, the lower by choice.

        None also if the other assumptions are not shown to hold near it.
        """
        line, (lows, highs) = self._line, self._line.limits
        ends = [side[0].right for side in (lows, highs) if len(side) == 1 and side[0].op in ("<", ">")]
        if highs and (line.whole or not ends):
            return None
        limit = line.x, ends[0] if highs else INFINITY
        is_reached = attempt(lambda: all(_holds_near(r, limit, line) for r in line.constraints), self.timeout)
        return opened(limit) if is_reached is True else None

    @cached_property
    def eventually(self) -> Side | None:
        """The side that is smaller near the `limit`."""
        limit, difference = self._seal((self.limit, self.second - self.first))
        if limit is None:
            return None
        sign = attempt(lambda: eventual_sign(difference, limit, self._line.domain), self.timeout)
        return "first" if sign == 1 else "second" if sign == -1 else self.smaller

    @property
    def ratio(self) -> Any:
        """The limit of first/second."""
        return sympy_of(self._ratio)

    # The text

    def rows(self) -> list[Row]:
        rows = [read_row(say("{}  against  {}", self.first, self.second), self.domain)]
        first, *rest = (words for outcome in self.outcomes for words in _told(*outcome))
        rows.append(Row("smaller", first, tuple(rest)))
        case, points = self._crossovers
        if points:
            places = say(" and ").join([say("{}", equal(self.over, point)) for point in points])
            rows.append(Row("crossover", places + (say(",  if {}", Domain(case)) if case else Words())))
        if self.limit and self.eventually != "equal":
            winner = f"the {self.eventually} is smaller" if self.eventually else "unknown which is smaller"
            ratio = self._ratio
            remarks = (
                (say("The ratio of the first to the second tends to {}.", about(ratio)),) if ratio else ()
            )
            rows.append(Row("limit", say("{} as {} → {}", winner, *self.limit), remarks))
        return rows

    # The work

    @cached_property
    def _line(self) -> Line:
        return self._seal(Line(self.over, self.domain))

    @cached_property
    def _seal(self) -> Seal:
        return Seal.of([self.first, self.second], self.domain, [self.over])

    @cached_property
    def _sides(self) -> tuple[Formula, Formula]:
        return self._seal((self.first, self.second))

    @cached_property
    def _ratio(self) -> Formula | None:
        limit, ratio = self._seal((self.limit, self.first / self.second))
        if limit is None:
            return None
        found = attempt(lambda: limit_of(ratio, limit, self._line.domain), self.timeout)
        return found if isinstance(found, Formula) else None

    @cached_property
    def outcomes(self) -> list[Outcome]:
        found = attempt(self._by_cases, self.timeout)
        return [Outcome((), found)] if isinstance(found, Stuck) else found

    def _by_cases(self) -> list[Outcome]:
        (first, second), domain = self._sides, self._line.domain
        claims: dict[Side, Relation] = {
            "equal": equal(first, second),
            "first": first <= second,
            "second": second <= first,
        }
        if side := next((side for side, claim in claims.items() if proves(claim, domain)), None):
            return [Outcome((), [Stretch(side, ())])]
        case = self._line.case(first, second)
        tree = explore(self._stretches, case)
        return [
            Outcome(essential(tuple(r for r in path if r.names() or not truth(r, {})), case.domain), found)
            for path, found in leaves(tree)
            if all(r.names() or truth(r, {}) is not False for r in path)
        ]

    def _stretches(self, case: Case) -> list[Stretch]:
        line, difference = self._line, self._seal(self.second - self.first)
        interval = line.interval(case, line.whole)
        line.require_continuous(difference, case, interval)
        low, high = (
            side[-1] if side and side[-1].closed else None for side in (interval.lows, interval.highs)
        )
        if low and high and not case.decide(high.point - low.point, POSITIVE):
            gap = case.normalizer({interval.atom: low.point}).term(difference)
            return [Stretch("first" if case.decide(gap, NONNEGATIVE) else "second", ())]
        term = normalize(difference, knowledge(interval.inside(case.domain)))
        pieces = [piece for part, t in branches(case, term, interval) for piece in chart(case, t, part)]
        stretches = []
        for side, group in groupby(pieces, lambda piece: _side(piece.signs)):
            parts = [piece.interval for piece in group]
            stretches.append(Stretch(side, between(case, parts[0], parts[-1], interval).relations))
        return stretches

    @cached_property
    def _crossovers(self) -> _Crossovers:
        """In the case that has most of them."""
        line = self._line
        leads = ((case, _leads(found)) for case, found in self.outcomes if not isinstance(found, Stuck))
        case, runs = max(leads, key=lambda option: len(option[1]), default=((), []))
        if len(runs) < 2 or line.constraints:
            return _Crossovers((), [])
        strict = attempt(lambda: _none_empty(runs, case, line), self.timeout)
        if isinstance(strict, Stuck):
            return _Crossovers((), [])
        return _Crossovers(strict, [stretch.limits[0].right for stretch in runs[1:]])


def _leads(stretches: list[Stretch]) -> list[Stretch]:
    """The first stretch, and each at which the other side takes the lead."""
    untied = (stretch for stretch in stretches if stretch.smaller != "equal")
    return [next(run) for _, run in groupby(untied, lambda stretch: stretch.smaller)]


def _none_empty(stretches: list[Stretch], case: tuple[Relation, ...], line: Line) -> tuple[Relation, ...]:
    """The case without its edge, if a stretch shrinks to a point there: the sides then only touch."""
    for _, limits in stretches:
        lows, highs = (
            [r.right for r in limits if r.op == op] or [r.right for r in side]
            for op, side in zip("><", line.limits, strict=True)
        )
        for room in (low < high for low, high in product(lows, highs)):
            domain = line.parameters.where(*case)
            if not proves(room, domain):
                edges = (r.strict() for r in domain.relations if r.op in ("<=", ">="))
                case += (next((r for r in edges if proves(room, domain.where(r))), room),)
    return essential(tuple(r.strict() if r.strict() in case else r for r in case), line.parameters)


def _failures(holds: bool, changes: list[Crossing]) -> list[Any]:
    """Where each run starts on which a relation fails."""
    return [-inf] * (not holds) + [change.value for change in changes if not change.holds_after]


def _changes_of_lead(first: list[Any], second: list[Any]) -> tuple[bool, list[Crossing]]:
    """From where each side starts to be strictly smaller. A tie does not change the lead."""
    starts, turns, place = {True: first, False: second}, [], -inf
    side = opening = min(first, default=inf) <= min(second, default=inf)
    while later := [x for x in starts[side] if x >= place]:
        place, *starts[side] = later
        turns.append(Crossing(place, side))
        side = not side
    return opening, turns[1:]


def _holds_near(constraint: Relation, limit: Limit, line: Line) -> bool:
    others = tuple(r for r in line.domain.relations if r not in line.constraints)
    sign = eventual_sign(constraint.excess, limit, replace(line.domain, relations=others))
    return sign in {"!=": (1, -1), "==": ()}.get(constraint.op, (1,))


def _cancelled(first: Formula, second: Formula, domain: Domain) -> tuple[Formula, Formula]:
    """Without the positive factors that they share, which would hide the sign of their difference."""
    one, other = (list(f.factors) if isinstance(f, Mul) else [f] for f in (first, second))
    for shared in one[:]:
        if shared in other and proves(shared > 0, domain):
            one.remove(shared)
            other.remove(shared)
    return mul(*one), mul(*other)


def _side(signs: Signs) -> Side:
    return "first" if signs & POSITIVE else "second" if signs & NEGATIVE else "equal"


def _told(case: tuple[Relation, ...], found: list[Stretch] | Stuck) -> list[Words]:
    if isinstance(found, Stuck):
        lines = [say("unknown in closed form: {}", found.reason)]
    else:
        lines = [
            say("neither, as they are equal" if side == "equal" else f"the {side}")
            + (say(" for {}", Domain(limits)) if limits else say(" on the whole range"))
            for side, limits in found
        ]
    return [say("if {}:", Domain(case)), *(say("  ") + line for line in lines)] if case else lines
