"""A tidier right side, and a value for a free parameter: the best one, or the author's."""

from __future__ import annotations

from contextlib import suppress

from symbounds.core.deadline import DEFAULT_TIMEOUT, time_limit
from symbounds.core.domain import Domain
from symbounds.core.errors import BadInput, SymboundsError, Undecided
from symbounds.core.formula import Formula, Name, equal
from symbounds.core.steps import Link, Words, say
from symbounds.derive.bound import Bound
from symbounds.derive.composition.putting import Values
from symbounds.derive.composition.record import assuming, continued, needing, proved, recorded, variables
from symbounds.derive.composition.substitution import substituted
from symbounds.derive.optimize import Optimum
from symbounds.notation.text import text
from symbounds.prove.check import check

_LOSS_SECONDS = DEFAULT_TIMEOUT / 3


def weaken(bound: Bound, larger: Formula) -> Bound:
    """If Q <= f, and f <= g on the domain, then Q <= g."""
    if strangers := sorted(map(text, larger.names() - variables(bound))):
        raise BadInput(
            f"{text(larger)} holds {strangers[0]}, which is new. Give it a range first, with `given`."
        )
    verdict = check(bound.expression <= larger, bound.domain, timeout=None)
    asked = f"cannot weaken {text(bound.expression)} to {text(larger)}"
    if verdict.status == "refuted":
        raise BadInput(
            f"{asked}, which can be smaller. {text(verdict.failure)} "
            "Raise it, or narrow the range with `given`."
        )
    if verdict.proof is None:
        raise Undecided(
            f"{asked}: that it is no smaller was not proved. "
            "Go in smaller steps, or add hypotheses with `given`."
        )
    new = bound.amended(expression=larger, domain=verdict.domain, op="<" if bound.strict else "<=")
    words = say("The right side is at most {}{}. So", larger, needing(new.domain, bound.domain))
    return recorded(bound, new, words, verdict.proof, display=continued(bound, Link("<=", larger)))


def tune(bound: Bound, x: Name) -> Bound:
    """The instance of the bound at the x for which its right side is least."""
    optimum: Optimum = bound.optimize(x, timeout=None)
    best, least = optimum.form("argmin"), optimum.form("minimum")
    if best is None or least is None:
        raise Undecided(
            f"the best {text(x)} for {text(bound.expression)} was not found in closed form. "
            "Give a value with `choose`, or use `optimize` for numbers and rates."
        )
    domain = assuming(bound.domain, optimum.assumed.without(x).where(*best.conditions))
    words = say("The right side is least at {}", equal(x, best.formula))
    return _at(bound, domain, {x: best.formula}, least.formula, words)


def choose(bound: Bound, values: Values) -> Bound:
    """The instance at the author's value, with a note of what it loses if that is quickly found."""
    if len(values) != 1:
        raise BadInput('choose one parameter at a time, as in choose(eta="1/sqrt(T)").')
    ((x, point),) = values.items()
    value, losses = None, [say("No bound on its loss was proved.")]
    with suppress(SymboundsError), time_limit(_LOSS_SECONDS):  # a choice stands without its optimum
        optimum: Optimum = bound.optimize(x, timeout=None)
        if optimum.assumed.without(x) == Domain():
            tuned = optimum.choose(point)
            value, losses = tuned.found.value, list(tuned.losses())
    note = say("The choice {} is compared with the best. ", equal(x, point)) + say(" ").join(losses)
    new = _at(bound, bound.domain, values, value, say("Take {}", equal(x, point)))
    return new.amended(notes=(*new.notes, note))


def _at(bound: Bound, domain: Domain, choice: Values, value: Formula | None, words: Words) -> Bound:
    """The bound at this choice, with `value` as its right side if that is proved to be the same."""
    new = substituted(bound.amended(domain=domain), choice)
    proof = None if value is None else proved(equal(new.expression, value), new.domain)
    if proof:
        new = new.amended(expression=value)
    return recorded(bound, new, words + say("{}. Then", needing(new.domain, bound.domain)), proof)
