"""Several terms that share one budget: B1 + ... + Bk <= P.

Either each term gets a fixed share, or each ratio Bi/P is raised to a power below 1, which only
makes it larger, until all of them fall at one rate and can be solved for together.
"""

from collections.abc import Iterator

from flint import fmpq

from symbounds.algebra.literal import fraction, literal
from symbounds.algebra.readable import readable
from symbounds.algebra.signs import NONNEGATIVE, NONPOSITIVE, POSITIVE
from symbounds.algebra.term import Q0, Monomial, Rational, Term, number, total
from symbounds.core.formula import ONE, add
from symbounds.core.steps import say
from symbounds.derive.inversion import lemmas
from symbounds.derive.inversion.task import Plan, Task


def _ratios(task: Task) -> tuple[Term, list[Term]] | None:
    """P and the ratios Bi/P, if the inequality has this shape."""
    pieces = [m.term * c for m, c in task.groups.items()]
    spent = [-piece for piece in pieces if task.has(piece, NONPOSITIVE)]
    if len(spent) == len(pieces) - 1 > 1 and task.has(budget := task.term + total(spent), POSITIVE):
        return budget, [task.n.divide(piece, budget) for piece in spent]
    return None


def fixed_shares(task: Task) -> Iterator[Plan]:
    """The shares are equal. Of two terms, either may also get most of the budget."""
    if not (found := _ratios(task)):
        return
    budget, ratios = found
    splits = [[fmpq(1, len(ratios))] * len(ratios)]
    if len(ratios) == 2 and not task.rough and "frozen" not in task.marks:
        splits += [[fmpq(4, 5), fmpq(1, 5)], [fmpq(1, 5), fmpq(4, 5)]]
    for split in splits:
        shares = list(zip(map(number, split), ratios, strict=True))
        goals = [task.at_least(literal(share), readable(ratio)) for share, ratio in shares]
        gaps = {f"u{j}": literal(share - ratio) for j, (share, ratio) in enumerate(shares)}
        stones = [lemmas.summed(len(ratios), task.strict).at(**gaps), *task.scaled(1 - total(ratios), budget)]
        yield from task.marked("shares").jointly(
            goals, stones, say("Giving each term a share, it is enough that")
        )


def one_rate(task: Task) -> Iterator[Plan]:
    """Each ratio gives way to the root of it that falls as slowly as the slowest."""
    if not (found := _ratios(task)):
        return
    budget, ratios = found
    monomials = [next(iter(task.monomials(ratio))) for ratio in ratios]
    rates = [-m.powers.get(task.atom, Q0) * task.sense for m in monomials]
    if min(rates) <= 0 or not all(task.has(ratio, NONNEGATIVE) for ratio in ratios):
        return
    slowest = min(rate / max(1, _power_of_log(m)) for rate, m in zip(rates, monomials, strict=True))
    if any(rate != slowest for rate in rates):
        roots = [
            task.n.power(ratio, number(slowest / rate)) for ratio, rate in zip(ratios, rates, strict=True)
        ]
        lemma = lemmas.budget(tuple(fraction(rate / slowest) for rate in rates), task.strict)
        stones = [
            lemma.at(**{f"u{j}": literal(root) for j, root in enumerate(roots)}),
            *task.scaled(1 - total(ratios), budget),
        ]
        words = say("A number below 1 is at most any root of it, so it is enough that")
        goal = task.at_least(ONE, add(*map(readable, roots)))
        yield from task.marked("shares").reduced(goal, stones, words)


def _power_of_log(m: Monomial) -> Rational:
    return sum((e for a, e in m.powers.items() if a.head == "log"), Q0)
