"""The value and the slope of a bound, and the test that a point meets its hypotheses."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from symbounds.algebra.calculus import derivative
from symbounds.algebra.normal import normalize
from symbounds.algebra.readable import readable
from symbounds.core.deadline import tick
from symbounds.core.errors import BadInput, Undecided, Undefined
from symbounds.core.formula import Formula, Name, Relation, call, equal
from symbounds.derive.bound import Bound
from symbounds.notation.read import read_name, read_values
from symbounds.notation.text import text
from symbounds.numeric.certified import holds
from symbounds.numeric.evaluate import evaluate, is_array

_FLOAT_ERROR = 1e-9  # relative: arrays are evaluated to ten digits


def value_of(bound: Bound, values: Any, digits: int | None) -> Any:
    """A value may be given for a name that only the hypotheses hold."""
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
    return evaluate(
        bound.expression, {name: x for name, x in point.items() if name not in unused}, digits, None
    )


def require_hypotheses(bound: Bound, point: Mapping[Name, Formula]) -> None:
    """Raise unless every hypothesis whose names all have values is true."""
    for hypothesis, wording in _hypotheses(bound):
        if hypothesis.names() <= point.keys():
            _require(bound, hypothesis, wording, point)


def _hypotheses(bound: Bound) -> list[tuple[Relation, str | None]]:
    """The simplest first, since a later one may be undefined without them."""
    whole = [
        (equal(call("floor", n), n), f"a whole {text(n)}") for n in sorted(bound.domain.integers, key=text)
    ]
    return [*whole, *((r, None) for r in sorted(bound.domain.relations, key=lambda r: len(r.names())))]


def _require(bound: Bound, hypothesis: Relation, wording: str | None, point: Mapping[Name, Formula]) -> None:
    try:
        if truth := holds(hypothesis, point):
            return
    except Undefined:
        truth = False
    at = ", ".join(f"{text(name)} = {text(point[name])}" for name in sorted(hypothesis.names(), key=text))
    cited = f" ({bound.source})" if bound.source else ""
    needs = f"the bound{cited} needs {wording or text(hypothesis)}"
    if truth is None:
        raise Undecided(f"{needs}, which could not be decided at {at}. Move the values off the boundary.")
    raise BadInput(
        f"{needs}, which fails at {at}. Change the values, or use `.formula` for the formula alone."
    )


def _require_on_arrays(bound: Bound, scalars: dict[Name, Formula], arrays: dict[Name, Any]) -> None:
    """Floats clear the points that are well inside, and the rest are tested exactly."""
    import numpy as np

    for hypothesis, wording in _hypotheses(bound):
        moving = [name for name in arrays if name in hypothesis.names()]
        if not moving or not hypothesis.names() <= {*scalars, *arrays}:
            continue
        given = scalars | arrays
        left, right = (evaluate(x, {n: given[n] for n in x.names()}, None, None) for x in _sides(hypothesis))
        left, right = np.asarray(left, dtype=float), np.asarray(right, dtype=float)
        clear = left == right if wording else right - left > _FLOAT_ERROR * (abs(left) + abs(right))
        columns = np.broadcast_arrays(*(np.asarray(arrays[name]) for name in moving))
        doubtful = ~clear if wording or hypothesis.op != "==" else np.ones_like(clear)
        for row in dict.fromkeys(zip(*(column[doubtful].tolist() for column in columns), strict=True)):
            tick()
            _require(bound, hypothesis, wording, scalars | read_values(dict(zip(moving, row, strict=True))))


def _sides(relation: Relation) -> tuple[Formula, Formula]:
    """The side that is claimed smaller comes first."""
    return (relation.right, relation.left) if relation.op in (">", ">=") else (relation.left, relation.right)


def slope_of(bound: Bound, name: Name) -> Formula:
    from symbounds.derive.boundary import require_plain
    from symbounds.prove.prover import knowledge

    require_plain(name, bound.expression)
    known, x = knowledge(bound.relaxed().domain), normalize(name).atom
    assert x
    slope = readable(derivative(normalize(bound.expression, known), x))
    return slope.substitute({n: n for n in bound.expression.variables()})
