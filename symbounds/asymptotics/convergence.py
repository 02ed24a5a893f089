"""That the series and integrals of a formula have values, so that there is something to expand.

An antiderivative knows nothing of a pole between the limits, and a constant is negligible only if it is
finite. So each integrand must be defined inside its range, and the comparison test must succeed at every
end that is infinite or singular.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from symbounds.algebra.normal import Normalizer, substitute
from symbounds.algebra.signs import ANY, NONZERO, Duty, Knowledge
from symbounds.algebra.sums import is_infinite
from symbounds.algebra.term import Atom, Term
from symbounds.asymptotics.antidifference import converges
from symbounds.asymptotics.closed_forms import closed_form
from symbounds.asymptotics.germs import Germs
from symbounds.asymptotics.scale import NoRate
from symbounds.core.errors import Undefined


def require_convergence(duties: list[Duty]) -> None:
    """Raise `NoRate` unless those of a normalizer's duties that concern series and integrals are met."""
    for known, a in ((duty.known, duty.term.atoms()[0]) for duty in duties if duty.signs == ANY):
        if a.head == "integral" and any(d.signs == NONZERO and a.index in d.term.variables for d in duties):
            raise NoRate("this integrand may have a pole between its limits")
        germs = Germs(a.index, known)
        if closed_form(known, a) is None and not all(
            converges(germs, a.head, tail) for tail in _tails(germs, a)
        ):
            raise NoRate(f"this {a.head} is not known to converge")


def _tails(germs: Germs, a: Atom) -> Iterator[Term]:
    """The body near each improper end, after the change of variable that sends that end to infinity."""
    (body, low, high), t = a.args, a.index
    for end, inward in ((low, 1), (high, -1)):
        if is_infinite(end):
            yield substitute(body, {t: t.term * -inward}, germs)
        elif a.head == "integral" and not _is_defined(body, {t: end}, germs.oracle):
            yield substitute(body, {t: end + t.term**-1 * inward}, germs) * t.term**-2


def _is_defined(body: Term, values: dict[Atom, Term], known: Knowledge) -> bool:
    normal = Normalizer(known, values)
    with suppress(Undefined):
        normal.rebuild(body)
        return not normal.duties
    return False
