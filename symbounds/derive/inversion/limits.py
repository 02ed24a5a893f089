"""The rate of a threshold, and the limit in which to give it when none is named."""

from symbounds.core.errors import BadInput, tentatively
from symbounds.core.formula import INFINITY, ZERO, Formula, Name, Number
from symbounds.derive.inversion.problem import Problem
from symbounds.derive.rate import Rate, rate_of_solution
from symbounds.notation.text import text
from symbounds.prove.domains import range_of

_ACCURACIES = ("eps", "alpha", "gamma", "Delta")


def rate_in(problem: Problem, limit: tuple[Name, Formula]) -> Rate:
    if limit[0] not in problem.parameters:
        others = ", ".join(map(text, problem.parameters)) or "there are none"
        raise BadInput(f"the limit must be in a parameter of {text(problem.relation)}: {others}.")
    return rate_of_solution(problem.relation, problem.unknown, limit, problem.domain)


def usual_rate(problem: Problem) -> Rate | None:
    """The first that has a leading term; failing that, the first that can be asked for."""
    first = None
    for limit in _limits(problem)[:4]:
        with tentatively():
            found = rate_in(problem, limit)
            if found.formula("leading") is not None:
                return found
            first = first or found
    return first


def _limits(problem: Problem) -> list[tuple[Name, Formula]]:
    """An accuracy, or a side that is one name, comes first. A tolerance falls to 0, and the rest grow."""
    relation = problem.relation
    larger = relation.left if relation.op in (">", ">=") else relation.right

    def target(name: Name) -> Formula | None:
        lower, upper = (
            [r.right for r in side if isinstance(r.right, Number)] for side in range_of(name, problem.domain)
        )
        small = upper or name == larger or _letter(name) in ("eps", "delta")
        return (
            ZERO
            if small and lower == [ZERO] and name not in problem.domain.integers
            else None
            if upper
            else INFINITY
        )

    def rank(name: Name) -> tuple[bool, ...]:
        return (
            _letter(name) != "eps",
            _letter(name) == "delta",
            name not in (relation.left, relation.right),
            _letter(name) not in _ACCURACIES,
        )

    targets = {name: target(name) for name in sorted(problem.parameters, key=rank)}
    return [(name, point) for name, point in targets.items() if point is not None]


def _letter(name: Name) -> str:
    """eps, for eps_0 too."""
    return name.text.partition("_")[0]
