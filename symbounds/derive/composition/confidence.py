"""From the tail form of a bound to its confidence form, and back.

If P(X >= t) <= f(t), and f(r) <= delta, then X < r with probability at least 1 - delta. If
X <= g(delta) with that probability, and g(p) <= t, then P(X > t) <= p. In both directions a root in
closed form is only a candidate: the inequality is proved at it, and the hypotheses are carried to it.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

from symbounds.algebra.normal import normalize
from symbounds.algebra.readable import readable
from symbounds.algebra.regrouping import size
from symbounds.algebra.solve import solve
from symbounds.core.domain import Domain
from symbounds.core.errors import BadInput, Undecided
from symbounds.core.formula import ONE, Add, Formula, Name, add, equal
from symbounds.core.steps import Words, say
from symbounds.derive.bound import Bound
from symbounds.derive.composition.probability import as_tail, event_of, require_not_random
from symbounds.derive.composition.putting import put
from symbounds.derive.composition.record import assuming, needing, proved, recorded, simplified, spelled
from symbounds.derive.composition.substitution import substituted
from symbounds.derive.invert import invert
from symbounds.notation.text import text
from symbounds.prove.proof import Proof
from symbounds.prove.prover import knowledge, plausible


class _Solution(NamedTuple):
    """A value of a variable, the bound at that value, and the proof that it then meets its target."""

    value: Formula
    instance: Bound
    proof: Proof


def confidence(bound: Bound, delta: Formula, unknown: Name | None) -> Bound:
    """The deviation that is exceeded with probability at most delta."""
    if bound.kind != "tail":
        raise BadInput(
            f"only a tail has a confidence form, but this bound is a {bound.kind}. "
            'If it bounds a probability, state it with kind="tail".'
        )
    t, event = unknown or _level(bound), event_of(bound)
    if t not in bound.expression.names() or t in delta.variables():
        raise BadInput(
            f"cannot solve {text(bound.expression <= delta)} for {text(t)}. "
            "Name a variable of the left side alone."
        )
    known = assuming(bound.domain.without(t), Domain((delta > 0, delta < 1)))
    for radius, at, proof in chain(_solutions(bound, t, delta, known), _sufficient(bound, t, delta, known)):
        reached = event_of(at)
        if event is None or reached is None or t not in event.right.variables():
            caption = say("A value of {} at which this is at most {}: ", t, delta) + bound.caption
            new = at.amended(expression=radius, quantity=None, kind="value", caption=caption, symmetric=None)
        else:
            new = at.amended(
                expression=min(reached.right, simplified(reached.right, at.domain), key=size),
                quantity=reached.left,
                kind="confidence",
                failure=delta,
                caption=Words(),
            )
        new = _explaining(new, delta, "the chance of failure").amended(
            op="<" if event is not None and event.op == ">=" else "<="
        )
        words = say(
            "The right side is at most {} at {}{}. So with probability at least {},",
            delta,
            equal(t, radius),
            needing(new.domain, known),
            1 - delta,
        )
        return recorded(bound, new, words, proof)
    raise _no_root(bound, t, delta)


def tail(bound: Bound, t: Name) -> Bound:
    """The probability that the quantity exceeds t."""
    delta = bound.failure
    if not isinstance(delta, Name):
        raise BadInput(
            "only a bound that fails with probability delta has a tail form. Name that as `failure`."
        )
    require_not_random(bound, "a tail")
    if t in bound.statement.variables():
        raise BadInput(f"{text(t)} already stands in this bound. Give the level of the tail another name.")
    # A bound of 1 or more on a probability is true without any hypothesis.
    kept = tuple(r for r in bound.domain.relations if r not in (delta < 1, delta <= 1))
    open_ended = bound.amended(domain=replace(bound.domain, relations=kept))
    for known in _levels(bound, delta, t):
        for chance, at, proof in _solutions(open_ended, delta, t, known):
            new = at.amended(expression=chance, op="<=", failure=None, kind="tail")
            if at.quantity is None:
                new = new.amended(caption=say("The chance that this exceeds {}: ", t) + bound.caption)
            else:
                new = as_tail(new, at.quantity >= t if bound.strict else at.quantity > t)
            words = say(
                "The right side is at most {} at {}{}. So",
                t,
                equal(delta, chance),
                needing(new.domain, bound.domain),
            )
            return recorded(bound, _explaining(new, t, "the level"), words, proof)
    raise _no_root(bound, delta, t)


def _explaining(bound: Bound, x: Formula, meaning: str) -> Bound:
    """With this meaning for x, if it is a name that has none."""
    known = not isinstance(x, Name) or x in bound.meanings
    return bound if known else bound.amended(glossary=(*bound.glossary, (x, say(meaning))))


def _level(bound: Bound) -> Name:
    """The t of P(X >= t)."""
    event = event_of(bound)
    names = [] if event is None else list(event.right.names() - event.left.variables())
    if len(names) != 1:
        raise BadInput(
            'cannot tell which variable is the size of the deviation. Name it, as in solve_for="eps".'
        )
    return names[0]


def _levels(bound: Bound, delta: Name, t: Name) -> Iterator[Domain]:
    """The ranges to try for the level t: all t > 0, or else those above the bound at delta = 1."""
    others = bound.domain.without(delta)
    yield others.where(t > 0)
    with suppress(BadInput):
        least = simplified(put(bound.expression, {delta: ONE}), others)
        yield assuming(others.where(t > least), Domain((t > 0,)))


def _solutions(bound: Bound, x: Name, target: Formula, known: Domain) -> Iterator[_Solution]:
    """Values of x at which the right side is proved at most the target, each with the bound there."""
    for value in _roots(bound, x, target, known):
        claim = bound.expression.substitute({x: value}) <= target
        if plausible(value > 0, known) and (proof := proved(claim, known)):
            yield _Solution(value, substituted(bound, {x: value}, known), proof)


def _roots(bound: Bound, x: Name, target: Formula, known: Domain) -> Iterator[Formula]:
    """Candidates for the x at which the right side equals the target.

    Terms free of x go over to the target, which is then one name, lest its square be multiplied out.
    """
    terms = bound.expression.terms if isinstance(bound.expression, Add) else (bound.expression,)
    moving = add(*(term for term in terms if x in term.variables()))
    rest = add(target, *(-term for term in terms if x not in term.variables()))
    side = target if rest == target else Name("#target")
    facts, (atom,) = knowledge((known & bound.domain).where(side > 0)), normalize(x).atoms()
    for root in solve(normalize(moving - side, facts), atom, facts):
        value = spelled(readable(root), moving + side)
        yield put(value, {side: rest}) if isinstance(side, Name) else value


def _sufficient(bound: Bound, x: Name, target: Formula, known: Domain) -> Iterator[_Solution]:
    """Where there is no root in closed form, the elementary threshold that `invert` proves."""
    inversion = invert(bound.expression <= target, x, known & bound.domain, timeout=None)
    if (form := inversion.form("explicit")) and (proof := inversion.proof("explicit")):
        within = bound.amended(domain=inversion.domain.where(*form.conditions))
        yield _Solution(form.formula, substituted(within, {x: form.formula}, known), proof)


def _no_root(bound: Bound, x: Name, target: Formula) -> Undecided:
    return Undecided(
        f"no formula for {text(x)} was proved to give {text(bound.expression <= target)}. "
        "Give the other variables their ranges with `given`, "
        "use `invert` for the threshold, or first `weaken` the bound to one that can be solved."
    )
