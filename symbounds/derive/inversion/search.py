"""The order in which the methods are tried.

Equivalences come first, and where one leads to a bound, nothing that loses is tried.
"""

from collections.abc import Callable, Iterator

from symbounds.core.deadline import tick
from symbounds.core.errors import BadInput
from symbounds.derive.inversion import budget, iterate, peel, relax
from symbounds.derive.inversion.lambert import lambert
from symbounds.derive.inversion.task import Plan, Task

Method = Callable[[Task], Iterator[Plan]]

_EQUIVALENCES: list[Method] = [
    peel.linear,
    peel.maximum,
    peel.logarithms,
    peel.exponentials,
    peel.powers,
    lambert,
    peel.quadratic,
    peel.inverse,
]
_DEEPEST = 12


def plans(task: Task) -> Iterator[Plan]:
    tick()
    if len(task.tried) > _DEEPEST:
        return
    if not task.exact:
        if found := _tried(relax.awkward, task):
            yield from found
            return
        yield from _tried(relax.complement, task)
    if found := _tried(_settled, task):
        yield from found
        return
    for method in _EQUIVALENCES:
        if found := _tried(method, task):
            yield from found
            if method is not peel.quadratic:
                return
            break
    if not task.exact:
        yield from _sufficient(task, beside=bool(found))


def _settled(task: Task) -> Iterator[Plan]:
    """A goal from which x has gone."""
    if task.tried and not task.moves(task.term) and task.proves(task.goal):
        yield task.plan(None, [])


def _sufficient(task: Task, beside: bool) -> Iterator[Plan]:
    """The methods that lose something, each at most once on the way. Beside a quadratic's root, only short forms."""
    methods = {"roots": budget.one_rate, "shares": budget.equal_shares, "frozen": iterate.fixed_point}
    found: list[Plan] = []
    for name, method in methods.items():
        if not {"shares", name} & set(task.tried) and not (
            beside and (name == "frozen" or len(task.tried) > 1)
        ):
            found += _tried(method, task)
    yield from found or ([] if beside else _tried(relax.asymptote, task))


def _tried(method: Method, task: Task) -> list[Plan]:
    try:
        return list(method(task))
    except BadInput:  # the method built a formula that is undefined, or too large
        return []
