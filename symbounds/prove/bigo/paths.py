"""Paths to the edge of a domain, and the proof that a ratio is unbounded along one.

Each variable takes a simple form in one whole parameter t: a constant, a power of t, or one of its
own limits, approached or left at some rate. A path is watched at a few enormous t, each with four
times the digits of the last. A convergent log-ratio then rises by less and less, but even log log t
rises by nearly equal steps.

That only suggests a path. It counts once leading terms show that for all large t it lies in the
domain and the ratio tends to infinity.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import chain, combinations, compress, islice, product
from random import Random
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from flint import arb

from symbounds.algebra.abbreviate import fresh
from symbounds.algebra.normal import Normalizer, normalize
from symbounds.algebra.readable import readable
from symbounds.algebra.signs import SIGNS_OF, within
from symbounds.algebra.term import INFINITY, Term, variable
from symbounds.asymptotics.germs import Germs
from symbounds.core.deadline import tick
from symbounds.core.domain import Domain
from symbounds.core.errors import Undecided, tentatively
from symbounds.core.formula import (
    HALF,
    ONE,
    ZERO,
    Add,
    Big,
    Formula,
    Name,
    Relation,
    call,
    equal,
    exp,
    formula,
    log,
    unequal,
)
from symbounds.numeric.precision import Real, precision
from symbounds.numeric.program import Program
from symbounds.numeric.sums import BALLS
from symbounds.prove.counterexamples.coordinates import Axis, Chart, Mark, caching_sums, in_order, kinks
from symbounds.prove.prover import QUICK, knowledge, prove

Logs: TypeAlias = Any  # a NumPy array with a row for each path and a column for each probe
Choices: TypeAlias = tuple[int, ...]  # for each variable, the first of its forms to try

_FAINT = 0.03  # a rise that is worth examining, though too slight to give up on a bound for


class _Budget(NamedTuple):
    exponents: tuple[int, int, int]  # a path is watched at t = 10 and at these powers of 2
    bits: int
    paths: int
    wide_paths: int


_USUAL, _WITH_SUMS = _Budget((16, 64, 256), 1400, 160, 800), _Budget((10, 20, 40), 128, 6, 24)


class Path(NamedTuple):
    """Every variable, as a formula in the whole number t."""

    t: Name
    values: dict[Name, Formula]


class Trace(NamedTuple):
    choices: Choices
    points: list[list[Real]]  # at each probe: t, then the variables


class Paths:
    """Paths through a domain, for the variables of these formulas.

    A ratio of sums is often at its worst where two summands balance. `wide` adds those ridges.
    """

    def __init__(self, formulas: Sequence[Formula], domain: Domain, wide: bool = False) -> None:
        parts = [part for x in (*formulas, *(r.excess for r in domain.relations)) for part in x.walk()]
        names = domain.names().union(*(x.names() for x in formulas))
        self.domain, self.t = domain, fresh("t s u j", [*names, *(x for x in parts if isinstance(x, Name))])
        budget = _WITH_SUMS if any(isinstance(part, Big) for part in parts) else _USUAL
        self.probes = [arb(10), *(arb(2) ** k for k in budget.exponents)]
        self.wide, self.count = wide, budget.wide_paths if wide else budget.paths
        sums = (x.terms for x in parts if isinstance(x, Add) and wide)
        ridges = (a - b for terms in sums for a, b in combinations(terms, 2))
        zeros = [zero for zero in chain(ridges, *map(kinks, formulas)) if len(zero.names()) > 1]
        self.chart = Chart(domain, in_order(names, domain), budget.bits, zeros[: 16 if wide else 4])
        self.inputs = self.t, *self.chart.names
        self.forms = [self._forms(axis, self.inputs[: i + 1]) for i, axis in enumerate(self.chart.axes)]
        self._arithmetic = caching_sums()
        self._traces: dict[Choices, Trace | None] = {}

    def _forms(self, axis: Axis, inputs: tuple[Name, ...]) -> list[Program]:
        """The simplest come first: those that stand still, then those that move."""
        t, marks = self.t, [mark for mark in dict.fromkeys(axis.marks) if mark != ZERO]
        near = [*marks, *(x for m in marks for x in (2 * m, m / 2, m + 1, m - 1))]
        still = [ONE, HALF, formula(2), *near, ZERO, -ONE, formula(Fraction(1, 10))]
        rates = [t, 1 / t, t**2, t**-2, t**3, t**-3, t**5, t**-5, exp(t), exp(-t), 1 / log(t), log(t)]
        moving = [x for rate in rates[:4] for m in marks for x in (m * rate, m * (1 + rate), m * (1 - rate))]
        forms = [*still, *rates[:2], *moving[: 6 * len(marks)], *rates[2:], *moving, -t, -1 / t]
        if axis.whole:
            whole, tied = Domain(integers=self.domain.integers | {t}), {*near, *moving}
            forms = [
                y
                for x in forms
                for y in ((x,) if _is_whole(x, whole) else _roundings(x) if x in tied else ())
            ]
        return [Program(x, inputs) for x in dict.fromkeys(forms)]

    def trace(self, choices: Choices) -> Trace | None:
        """The path on which each variable takes its chosen form, or else the simplest that is allowed."""
        if choices not in self._traces:
            with precision(self.chart.bits):
                self._traces[choices] = self._trace(choices)
        return self._traces[choices]

    def _trace(self, choices: Choices) -> Trace | None:
        points, taken = [[t] for t in self.probes], []
        for axis, forms, choice in zip(self.chart.axes, self.forms, choices, strict=True):
            tick()
            ends = [axis.ends(point[1:]) for point in points]
            tries = ((k, _allowed(forms[k], axis, points, ends)) for k in (choice, *range(len(forms))))
            if not all(ends) or (first := next((pair for pair in tries if pair[1]), None)) is None:
                return None
            k, values = first
            points = [[*point, x] for point, x in zip(points, values, strict=True)]
            taken.append(k)
        return Trace(tuple(taken), points)

    def _plainest(self, axis: Axis, forms: list[Program]) -> list[int]:
        """The forms t and 1/t, and in a wide search those that come within 1/t of a constant limit."""
        t, limits = self.t, [mark for mark in axis.marks if self.wide and not mark.names()]
        rates = [t, 1 / t, *(x for m in limits for x in (m * (1 + 1 / t), m * (1 - 1 / t)) if m != ZERO)]
        return [k for k, form in enumerate(forms) if form.formula in rates]

    def _choices(self) -> Iterator[Choices]:
        """One variable moving, then two, then any."""
        n, random = len(self.forms), Random(0)
        plain = list(map(self._plainest, self.chart.axes, self.forms))
        options = [range(len(forms)) for forms in self.forms]
        yield (0,) * n
        for count, ranges in ((1, plain), (2, plain), (1, options)):
            for moving in combinations(range(n), count):
                yield from product(*(ranges[i] if i in moving else (0,) for i in range(n)))
        tied = [[k for k, x in enumerate(forms) if x.formula.names() - {self.t}] for forms in self.forms]
        while True:
            kinds = (random.choice((plain[i], options[i], tied[i][:12] or plain[i])) for i in range(n))
            yield tuple(map(random.choice, kinds))

    @cached_property
    def cloud(self) -> list[Trace]:
        """A fixed set of distinct paths, the simplest first."""
        found: dict[Choices, Trace] = {}
        for choices in islice(self._choices(), 4 * self.count):
            if trace := self.trace(choices):
                found[trace.choices] = trace
            if len(found) == self.count:
                break
        return list(found.values())

    def logs(self, x: Formula, traces: Sequence[Trace]) -> Logs:
        """log |x| along the paths; nan where it is in doubt."""

        def log_size(value: Real) -> float:
            tick()
            if value.is_zero():
                return -np.inf
            return float(abs(value).log()) if value.is_finite() and value.rel_accuracy_bits() > 16 else np.nan

        program = Program(x, self.inputs)
        with precision(self.chart.bits):
            values = [[program.run(self._arithmetic, point) for point in trace.points] for trace in traces]
        with precision(64):
            return np.array([list(map(log_size, row)) for row in values]).reshape(-1, len(self.probes))

    def escape(self, f: Formula, g: Formula) -> Path | None:
        """A path along which |f|/g is shown to tend to infinity."""
        logs = self.logs(f / g, self.cloud)
        rising = list(compress(self.cloud, rises(logs, _FAINT)))
        overflowing = compress(self.cloud, np.isnan(logs[: 2 * len(self.forms) + 1, -1]))
        for trace in (*rising[:6], *overflowing):
            for choices in dict.fromkeys([self._simplest(f / g, trace.choices), trace.choices]):
                if (path := self._path(choices)) and is_unbounded(f, g, path, self.domain):
                    return path
        return None

    def _simplest(self, ratio: Formula, choices: Choices) -> Choices:
        """Each variable in turn takes the simplest form with which the ratio still rises."""
        for i in range(len(choices)):
            simpler = (self.trace((*choices[:i], k, *choices[i + 1 :])) for k in range(choices[i]))
            for trace in {x.choices: x for x in simpler if x and x.choices[i] < choices[i]}.values():
                if rises(self.logs(ratio, [trace]), _FAINT)[0]:
                    choices = trace.choices
                    break
        return choices

    def _path(self, choices: Choices) -> Path | None:
        values: dict[Name, Formula] = {}
        known = knowledge(Domain((self.t >= 10,), frozenset([self.t])))
        with tentatively():
            for name, forms, k in zip(self.chart.names, self.forms, choices, strict=True):
                values[name] = readable(normalize(forms[k].formula.substitute(values), known))
            return Path(self.t, values)
        return None


def _allowed(form: Program, axis: Axis, points: list[list[Real]], ends: list[list[Mark]]) -> list[Real]:
    """The values of the form at every probe; none, unless the hypotheses allow them all."""
    values = []
    for point, limits in zip(points, ends, strict=True):
        if not ((x := form.run(BALLS, point)).is_finite() and axis.allows(x, point[1:], limits)):
            return []
        values.append(x)
    return values


def rises(logs: Logs, by: float = 0.15) -> Any:
    """For each path, whether these logarithms seem to grow without bound, at least `by` in a step."""
    with np.errstate(invalid="ignore"):
        first, second = logs[..., 2] - logs[..., 1], logs[..., 3] - logs[..., 2]
        return (first > by) & (second > by) & (second > 0.65 * first)


def is_unbounded(f: Formula, g: Formula, path: Path, domain: Domain) -> bool:
    """Whether for all large t the path lies in the domain, and |f| exceeds any multiple of g."""
    t, values = path
    large = Domain((t >= 10,), frozenset([t]))
    germs = Germs(variable(t.text), knowledge(large))

    def eventually(x: Formula) -> Term:
        n, on_path = Normalizer(germs), x.substitute(values)
        term = n.term(on_path)
        if n.duties and not prove(equal(on_path, on_path), large, effort=QUICK):
            raise Undecided("a formula is not shown to be defined along the path.")
        return term

    def holds(relation: Relation) -> bool:
        return within(germs.sign(eventually(relation.excess)), SIGNS_OF[relation.op])

    with tentatively():
        whole = all(germs.whole(eventually(name)) for name in domain.integers)
        inside = all(holds(r) or prove(r.substitute(values), large, effort=QUICK) for r in domain.relations)
        if not (whole and inside and holds(unequal(f, 0))):
            return False
        return holds(g <= 0) or germs.limit(germs.elementary(eventually(call("abs", f) / g))) == INFINITY
    return False


def _is_whole(x: Formula, domain: Domain) -> bool:
    with tentatively():
        return knowledge(domain).whole(normalize(x))
    return False


def _roundings(x: Formula) -> tuple[Formula, ...]:
    return call("ceiling", x), call("floor", x)
