"""The classical bounds that stand in for special functions, against certified values."""

import pytest

from symbounds.algebra.literal import literal
from symbounds.algebra.normal import normalize
from symbounds.algebra.term import number
from symbounds.asymptotics.implicit.enclosure import bounds
from symbounds.core.formula import Name
from symbounds.notation.read import read_domain, read_formula
from symbounds.numeric.evaluate import evaluate
from symbounds.prove.prover import knowledge


@pytest.mark.parametrize(
    ("function", "least"),
    [
        ("factorial", -1),
        ("factorial", 0),
        ("digamma", 0),
        ("zeta", 1),
        ("erfc", 0),
        ("ceiling", -9),
        ("sin", -9),
    ],
)
def test_a_function_lies_between_the_ends_of_its_enclosure(function: str, least: int) -> None:
    known, formula = knowledge(read_domain(f"z > {least}")), read_formula(f"{function}(z)")
    (atom,) = normalize(formula, known).atoms()
    ends = [literal(bounds(atom, known, lambda *pair, k=k: number(pair[k]))) for k in (0, 1)]
    for gap in ("1/10^6", "1/10", "1/2", "9/10", "3/2", "22/7", "41/2", "20001/2"):
        point = {Name("z"): read_formula(f"{least} + {gap}")}
        first, second, value = (evaluate(x.substitute(point), {}, digits=30) for x in (*ends, formula))
        assert min(first, second) <= value <= max(first, second)
