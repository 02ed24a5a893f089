"""That a solution of F(x, y) = 0 is the last: for large x, F has no zero from just above it onward.

`rolle` counts the zeros of smooth functions. Rounding, factorials and sums are first put in an
`enclosure`: F(x, y) = G(x, y, θ), where G is elementary and θ varies with y but stays in a compact set.
If G has no zero for any *fixed* θ in that set, then F has none.
"""

from __future__ import annotations

from contextlib import suppress

from symbounds.algebra.signs import ANY, NEGATIVE, NULL, POSITIVE, within
from symbounds.algebra.solve import solve
from symbounds.asymptotics.implicit.enclosure import enclosures
from symbounds.asymptotics.implicit.equation import Equation, H, Root
from symbounds.asymptotics.implicit.rolle import End, Interval
from symbounds.asymptotics.scale import STRICT, NoRate
from symbounds.core.errors import Undefined


def is_last(equation: Equation, root: Root) -> bool:
    enclosed = (_has_no_zero_above(enclosure, root) for enclosure in enclosures(equation, root))
    return any(enclosed) or _has_no_zero_above(equation, root)


def _has_no_zero_above(equation: Equation, root: Root) -> bool:
    """The constraints must keep their signs there too, so that F is defined throughout."""
    with suppress(NoRate, Undefined):
        if (above := _rest_of_domain(equation, root)) is None:
            return True
        if above.sign_at(above.low, equation.f) not in STRICT:
            return False
        return all(above.sign(t) != ANY for t in (*(term for term, _ in equation.constraints), equation.f))
    return False


def _rest_of_domain(equation: Equation, root: Root) -> Interval | None:
    """From just above the root to a y beyond which some constraint always fails. None if that is the root."""
    germs, far, value = equation.germs, equation.for_each_x(), equation.value(root.terms)
    top = End(far, H**-1)
    for term, signs in equation.constraints:
        if within(equation.sign(far, term, top.value), signs):
            continue
        for end in solve(term, equation.y, germs):
            room = germs.sign(end - value)
            if room == NEGATIVE or far.sign(top.value - end) != POSITIVE:
                continue
            if not Interval(equation, End(far, end + H), top).sign(term) & signs:
                if room == NULL and root.exact:
                    return None
                top = End(far, end - H)
    if root.exact:
        return Interval(equation, End(far, value + H), top)
    near, (_, above) = equation.bracket(root.terms, 1 if equation.is_elementary else 2)
    return Interval(equation, End(near, above), top)
