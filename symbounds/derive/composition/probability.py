"""The union bound, over many variables alike or over the two sides of one.

The chance that one of N events occurs is at most the sum of their chances. So a tail is multiplied
by N, and a bound that fails with probability delta is taken at delta/N.
"""

from __future__ import annotations

from symbounds.core.domain import Domain
from symbounds.core.errors import BadInput
from symbounds.core.formula import Add, Formula, Name, Relation, call, formula
from symbounds.core.steps import Words, say
from symbounds.derive.bound import Bound
from symbounds.derive.composition.nesting import using
from symbounds.derive.composition.putting import tidy
from symbounds.derive.composition.record import assuming, fresh, needing, recorded
from symbounds.derive.composition.substitution import substituted
from symbounds.derive.document.sentences import without_stop
from symbounds.notation.quantities import PROBABILITY
from symbounds.notation.text import text

_EVENTS = {">=": PROBABILITY + r"(#1\ge#2)", ">": PROBABILITY + "(#1>#2)"}
_LARGEST = r"\max_{#1\le#2}#3"
_ESTIMATES = (r"\hat", r"\widehat", r"\bar", r"\overline")


def event_of(bound: Bound) -> Relation | None:
    """X >= t or X > t, if the quantity is the probability of that."""
    chance = bound.quantity
    if isinstance(chance, Name) and chance.text in _EVENTS.values():
        deviation, level = chance.args
        return deviation >= level if chance.text == _EVENTS[">="] else deviation > level
    return None


def as_tail(bound: Bound, event: Relation) -> Bound:
    """The same right side, as a bound on the probability of this event."""
    return bound.amended(
        kind="tail",
        failure=None,
        quantity=Name(_EVENTS[event.op], (event.left, event.right)),
        caption=say("The chance that {}.", event),
    )


def union(bound: Bound, over: Formula | Bound) -> Bound:
    """The bound on the largest of so many deviations, each of which obeys this bound."""
    if isinstance(over, Bound):
        if over.quantity is None:
            raise BadInput(
                f"the bound {text(over.expression)} does not name what it counts. Give it a `quantity`."
            )
        return using(union(bound, over.quantity), over)
    require_not_random(bound, "a union bound")
    new = _shared_among(bound, over, "a union bound")
    if deviation := _deviation(new):
        new = _with_deviation(new, Name(_LARGEST, (fresh("j", new), over, deviation)))
    else:
        new = _in_words(new, "For all at once" if new.failure else "In at least one case")
    new = new.amended(setting=(*new.setting, say("The same holds in each of at most {} cases.", over)))
    return recorded(
        bound, new, say("By the union bound over {} cases{},", over, needing(new.domain, bound.domain))
    )


def two_sided(bound: Bound, because: Words) -> Bound:
    """The union bound over a deviation and its opposite."""
    new = _shared_among(bound, formula(2), "a two-sided bound")
    if bound.symmetric is None and not because:
        raise BadInput(
            "this bound is not known to hold for the opposite deviation too. If it does, say why with "
            "`because=`, or state it with `symmetric=True`. Take two sides before a union bound, not after."
        )
    event = event_of(bound)
    if bound.failure or event is not None:
        _require_centred(bound, bound.expression if event is None else event.right, "a two-sided bound")
    if deviation := _deviation(new):
        new = _with_deviation(new, call("abs", deviation))
    else:
        new = _in_words(new, "In either direction")
    if because:
        new = new.amended(trusted=(*new.trusted, because))
    if bound.symmetric and not because:
        new = new.amended(setting=(*new.setting, bound.symmetric))
    why = say(" (cited, not proved: {})", without_stop(because)) if because else Words()
    return recorded(bound, new, say("The same holds for the opposite deviation{}. Taking both sides,", why))


def require_not_random(bound: Bound, asked: str) -> None:
    """Refuse a right side that depends on the sample. A hat or a bar is taken to say that it does."""
    names = bound.expression.names()
    estimates = {name for name in names if bound.failure and name.text.startswith(_ESTIMATES)}
    if random := names & {*bound.observed} | estimates:
        raise BadInput(
            f"the right side of {asked} cannot hold {min(map(text, random))}, which depends on the sample. "
            "Move it to the left side, or replace it first by a bound that does not, with `using`."
        )
    if bound.failure:
        _require_centred(bound, bound.expression, asked)


def _require_centred(bound: Bound, level: Formula, asked: str) -> None:
    """In X <= mu + t the deviation is X - mu, not X. A lone term that has no range may be such a centre."""
    if not (bound.failure or isinstance(level, Add)):  # the t of P(X >= t) is no centre
        return
    terms = level.terms if isinstance(level, Add) else (level,)
    for name in sorted(level.names() - bound.domain.names(), key=text):
        if name in terms or -name in terms:
            raise BadInput(
                f"{asked} is about a deviation, but {text(name)} may be its centre. If it is, move it to the "
                "other side, as in X - mu <= t. If it is a fixed number, give it a range with `given`."
            )


def _in_words(bound: Bound, how: str) -> Bound:
    """The bound on a quantity that is only described, since its deviation has no formula."""
    what = bound.caption or (say("{}.", bound.quantity) if bound.quantity else Words())
    return bound.amended(quantity=None, caption=say("{}: {}", how, what) if what else Words())


def _shared_among(bound: Bound, count: Formula, asked: str) -> Bound:
    """The right side and the chance of failure for the union of so many events."""
    if bound.kind != "tail" and bound.failure is None:
        raise BadInput(
            f'{asked} needs a probability, but this bound is a {bound.kind}. State it with kind="tail", '
            "or give the chance that it fails as `failure`."
        )
    bound = bound.amended(
        domain=assuming(bound.domain, Domain((count >= 1,))), symmetric=None, op="<" if bound.strict else "<="
    )
    delta = bound.failure
    if delta is None:
        return bound.amended(expression=tidy(count * bound.expression, count, bound.expression))
    if not isinstance(delta, Name) or delta in count.variables():
        return bound.amended(failure=tidy(count * delta))
    kept = Domain(tuple(r for r in bound.domain.relations if r.names() == {delta}))
    return substituted(bound, {delta: delta / count}, kept).amended(failure=delta, glossary=bound.glossary)


def _deviation(bound: Bound) -> Formula | None:
    """The X of a bound on P(X >= t), or of a bound on X that holds with some probability."""
    if bound.failure:
        return bound.quantity
    return None if (event := event_of(bound)) is None else event.left


def _with_deviation(bound: Bound, deviation: Formula) -> Bound:
    event = event_of(bound)
    if bound.failure or event is None:
        return bound.amended(quantity=deviation, caption=Words())
    return as_tail(bound, Relation(deviation, event.op, event.right))
