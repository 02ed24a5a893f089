"""The hypotheses of a bound, and the test that a point meets them."""

from typing import NamedTuple

from symbounds.core.errors import BadInput, Undecided, Undefined
from symbounds.core.formula import Name, Relation, wholeness
from symbounds.notation.read import Hypothetical
from symbounds.notation.text import text
from symbounds.numeric.certified import Values, described, holds


class Hypothesis(NamedTuple):
    relation: Relation
    source: str  # of its bound
    whole: Name | None = None  # the name, if all that it says is that this name is whole

    def require(self, point: Values) -> None:
        """Raise unless it is true at the point."""
        try:
            truth = holds(self.relation, point)
        except Undefined:
            truth = False
        if truth:
            return
        at = described(point, self.relation.names())
        cited = f" ({self.source})" if self.source else ""
        needs = (
            f"the bound{cited} needs {f'a whole {text(self.whole)}' if self.whole else text(self.relation)}"
        )
        if truth is None:
            raise Undecided(f"{needs}, which could not be decided at {at}. Move the values off the boundary.")
        raise BadInput(
            f"{needs}, which fails at {at}. Change the values, or use `.formula` for the formula alone."
        )


def hypotheses_on(names: set[Name], bound: Hypothetical) -> list[Hypothesis]:
    """Those that speak of these names alone, simplest first: a later one may be undefined without them."""
    whole = sorted(bound.domain.integers, key=text)
    relations = sorted(bound.domain.relations, key=lambda relation: len(relation.names()))
    hypotheses = [Hypothesis(wholeness(name), bound.source, name) for name in whole]
    hypotheses += (Hypothesis(relation, bound.source) for relation in relations)
    return [hypothesis for hypothesis in hypotheses if hypothesis.relation.names() <= names]
