"""The order in which the methods are tried.

Equivalences come first, and where one leads to a bound, nothing that loses is tried.
"""

from collections.abc import Callable, Iterator

from symbounds.algebra.term import Term
from symbounds.core.deadline import tick
from symbounds.core.errors import tentatively
from symbounds.derive.inversion import budget, iterate, peel, relax
from symbounds.derive.inversion.inequality import Inequality
from symbounds.derive.inversion.lambert import lambert
from symbounds.derive.inversion.task import Plan, Task

Method = Callable[[Task], Iterator[Plan]]

_EQUIVALENCES: list[Method] = [
    peel.linear,
    peel.maximum,
    peel.written_power,
    peel.logarithms,
    peel.exponentials,
    peel.powers,
    lambert,
    peel.quadratic,
    peel.completed_square,
    peel.gaussian_tail,
    peel.denominator,
]
_DEEPEST = 12


def exact_plans(inequality: Inequality, unsigned: list[Term] | None = None) -> list[Plan]:
    """Plans by equivalences alone. `unsigned` collects the coefficients whose unknown sign was in the way."""
    return list(_plans(_task(inequality, unsigned, exact=True)))


def sufficient_plans(inequality: Inequality, unsigned: list[Term] | None = None) -> list[Plan]:
    """Plans whose bounds are elementary."""
    return list(_plans(_task(inequality, unsigned, exact=False)))


def _task(of: Inequality, unsigned: list[Term] | None, *, exact: bool) -> Task:
    return Task(of.relation, of.x, of.domain, of.sense, exact=exact, search=_plans, unsigned=unsigned)


def _plans(task: Task) -> Iterator[Plan]:
    tick()
    if task.depth > _DEEPEST or task.is_circular:
        return
    if not task.exact:
        if found := _tried(relax.special_function, task):
            yield from found
            return
        yield from _tried(relax.complement, task)
    for method in _EQUIVALENCES if task.moves(task.term) else [_settled]:
        if found := _tried(method, task):
            yield from found
            if method is peel.quadratic and not task.exact and task.moving_atoms == [task.atom]:
                yield from _tried(budget.one_rate, task)  # for a shorter form than the root
            if method is peel.logarithms and not task.exact and not task.depth and len(task.groups) > 2:
                yield from _tried(relax.asymptote, task)  # the logarithm of a sum may part exp(u) from -1
            return
    if not task.exact and task.moves(task.term):
        yield from _lossy(task)


def _settled(task: Task) -> Iterator[Plan]:
    """An inequality from which x has gone."""
    if task.depth and task.proves(task.relation):
        yield task.plan(None, [])


def _lossy(task: Task) -> list[Plan]:
    """The methods that lose something. Those for several terms are each used once at most on the way."""
    found = _tried(peel.even_root, task)
    if "shifted" not in task.marks and not task.rough and (found := found or _tried(relax.shifted, task)):
        return found
    if "shares" not in task.marks:
        found += _tried(budget.one_rate, task) + _tried(budget.fixed_shares, task)
    if not task.marks & {"shares", "frozen", "start", "tangent"}:
        for method in (iterate.fixed_point, relax.two_logarithms, relax.iterated_logarithm):
            found += _tried(method, task)
    return found or _tried(relax.asymptote, task)


def _tried(method: Method, task: Task) -> list[Plan]:
    with tentatively():  # the method may build a formula that is undefined, or too large
        return list(method(task))
    return []
