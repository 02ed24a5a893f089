"""The order in which the methods are tried.

Equivalences come first, and where one leads to a bound, nothing that loses is tried.
"""

from collections.abc import Callable, Iterator

from symbounds.core.deadline import tick
from symbounds.core.errors import tentatively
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
    peel.denominator,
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
    for method in _EQUIVALENCES if task.moves(task.term) else [_settled]:
        if found := _tried(method, task):
            yield from found
            if method is peel.quadratic and not task.exact and task.moving_atoms == [task.atom]:
                yield from _tried(budget.one_rate, task)  # for a shorter form than the root
            return
    if not task.exact and task.moves(task.term):
        yield from _sufficient(task)


def _settled(task: Task) -> Iterator[Plan]:
    """A goal from which x has gone."""
    if task.tried and task.proves(task.goal):
        yield task.plan(None, [])


def _sufficient(task: Task) -> list[Plan]:
    """The methods that lose something. Those for several terms are each used once at most on the way."""
    found = _tried(peel.even_root, task)
    if "shifted" not in task.tried and not task.rough and (found := found or _tried(relax.shifted, task)):
        return found
    if not {"shares", "roots"} & set(task.tried):
        found += _tried(budget.one_rate, task) + _tried(budget.fixed_shares, task)
    if not {"shares", "roots", "frozen", "start"} & set(task.tried):
        found += _tried(iterate.fixed_point, task) + _tried(relax.two_logarithms, task)
    return found or _tried(relax.asymptote, task)


def _tried(method: Method, task: Task) -> list[Plan]:
    with tentatively():  # the method may build a formula that is undefined, or too large
        return list(method(task))
    return []
