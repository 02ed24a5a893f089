"""The value and the derivative of a bound, and the test that a point meets its hypotheses."""

from __future__ import annotations

from collections.abc import Mapping, Set
from functools import lru_cache
from typing import Any, NamedTuple

from symbounds.algebra.calculus import derivative
from symbounds.algebra.normal import normalize
from symbounds.algebra.readable import readable
from symbounds.core.deadline import tick
from symbounds.core.domain import Domain
from symbounds.core.errors import BadInput, Undecided, Undefined
from symbounds.core.formula import Formula, Name, Relation, equal
from symbounds.derive.bound import Bound
from symbounds.derive.composition.putting import Values, wholeness
from symbounds.notation.read import read_name, read_values
from symbounds.notation.text import text
from symbounds.numeric.certified import holds
from symbounds.numeric.evaluate import evaluate, is_array

_FLOAT_ERROR = 1e-9  # relative: arrays are evaluated to ten digits


class Hypothesis(NamedTuple):
    """A hypothesis that can be tested at a point."""

    relation: Relation
    whole: Name | None = None  # the name that it says is whole, if that is what it says

    @property
    def wording(self) -> str:
        return f"a whole {text(self.whole)}" if self.whole else text(self.relation)

    def holds_at(self, point: Values) -> bool | None:
        """False where it is undefined, and None at a tie that cannot be decided."""
        return _holds(self.relation, frozenset((name, point[name]) for name in self.relation.names()))

    def values_at(self, point: Values) -> str:
        return ", ".join(text(equal(name, point[name])) for name in sorted(self.relation.names(), key=text))


def testable(domain: Domain, names: Set[Name]) -> list[Hypothesis]:
    """The hypotheses on these names alone, simplest first: a later one may be undefined without them."""
    whole = [Hypothesis(wholeness(n), n) for n in sorted(domain.integers, key=repr)]
    others = [Hypothesis(r) for r in sorted(domain.relations, key=lambda r: len(r.names()))]
    return [hypothesis for hypothesis in whole + others if hypothesis.relation.names() <= names]


@lru_cache(maxsize=1 << 10)  # on a grid, most hypotheses meet the same values again and again
def _holds(relation: Relation, point: frozenset[tuple[Name, Formula]]) -> bool | None:
    try:
        return holds(relation, dict(point))
    except Undefined:
        return False


def value_of(bound: Bound, values: Any, digits: int | None) -> Any:
    """The value at a point that meets the hypotheses. It may have names that only they hold."""
    is_mapping = isinstance(values, Mapping)
    point = {read_name(key): x for key, x in values.items()} if is_mapping else read_values(values)
    if is_mapping and len(point) < len(values):
        read_values(values)  # refuses two values for one name
    arrays = {name: x for name, x in point.items() if is_array(x)}
    scalars = read_values({name: x for name, x in point.items() if name not in arrays})
    require_hypotheses(bound, scalars)
    if arrays:
        _require_on_arrays(bound, scalars, arrays)
    unused = bound.domain.names() - bound.expression.names()
    needed = {name: x for name, x in point.items() if name not in unused}
    return evaluate(bound.expression, needed, digits, timeout=None)


def require_hypotheses(bound: Bound, point: Values) -> None:
    """Raise unless every hypothesis whose names all have values is true."""
    for hypothesis in testable(bound.domain, point.keys()):
        _require(bound, hypothesis, point)


def _require(bound: Bound, hypothesis: Hypothesis, point: Values) -> None:
    if truth := hypothesis.holds_at(point):
        return
    cited = f" ({bound.source})" if bound.source else ""
    needs, at = f"the bound{cited} needs {hypothesis.wording}", hypothesis.values_at(point)
    if truth is None:
        raise Undecided(f"{needs}, which could not be decided at {at}. Move the values off the boundary.")
    raise BadInput(
        f"{needs}, which fails at {at}. Change the values, or use `.formula` for the formula alone."
    )


def _require_on_arrays(bound: Bound, scalars: dict[Name, Formula], arrays: dict[Name, Any]) -> None:
    """Floats clear the points that are well inside, and the rest are tested exactly."""
    import numpy as np

    given = scalars | arrays

    def floats(x: Formula) -> Any:
        return np.asarray(evaluate(x, {name: given[name] for name in x.names()}, timeout=None), dtype=float)

    for hypothesis in testable(bound.domain, given.keys()):
        relation = hypothesis.relation
        if not (moving := [name for name in arrays if name in relation.names()]):
            continue
        left, right = floats(relation.left), floats(relation.right)
        margin = _FLOAT_ERROR * (abs(left) + abs(right))
        if relation.op == "==":
            clear = (left == right) & (hypothesis.whole is not None)
        else:
            clear = (left - right if relation.op in (">", ">=") else right - left) > margin
        columns = np.broadcast_arrays(*(np.asarray(arrays[name]) for name in moving))
        for row in dict.fromkeys(zip(*(column[~clear].tolist() for column in columns), strict=True)):
            tick()
            _require(bound, hypothesis, scalars | read_values(dict(zip(moving, row, strict=True))))


def derivative_of(bound: Bound, name: Name) -> Formula:
    """The derivative of the right side, with whole variables taken as real."""
    from symbounds.derive.boundary import require_plain
    from symbounds.derive.composition.record import spelled
    from symbounds.prove.prover import knowledge

    require_plain(name, bound.expression)
    (x,) = normalize(name).atoms()
    term = normalize(bound.expression, knowledge(bound.relaxed().domain))
    return spelled(readable(derivative(term, x)), bound.expression)
