"""The order of a threshold, as abstracts quote it: one constant for all values of the parameters.

Guesses are made from a short sufficient size, and the first that seems right goes to the prover. Should
none be proved, the size itself is an order.
"""

from collections.abc import Iterable, Iterator
from itertools import chain, islice

from symbounds.core.formula import ONE, Formula, Number, Power
from symbounds.core.steps import Form, Step, say
from symbounds.derive.extrema import extremum
from symbounds.derive.inversion.argument import Argument, defined
from symbounds.derive.inversion.claimed import meets
from symbounds.derive.inversion.domination import Domination
from symbounds.derive.inversion.guesses import guesses, is_difference
from symbounds.derive.inversion.inequality import Inequality
from symbounds.derive.inversion.sizes import Answer, Candidate, Sizes
from symbounds.prove.prover import plausible, proves

_SHORTEST = 8  # sizes, among which one that is easy to work with is taken
_ATTEMPTS = 2  # guesses that go to the prover, after one from the leading terms alone


def order(sizes: Sizes) -> Answer | None:
    """g with threshold <= C g; or, if the unknown is bounded above, with g <= C threshold."""
    inequality = sizes.inequality
    found = sizes.first_proved(_easiest(sizes))
    if not found or not found.proof or not (reach := _beyond_threshold(inequality, found.form.formula)):
        return None
    for g, argument in _orders(found.form.formula, reach, inequality):
        if proof := argument.proof():
            step = Step(say("At all values of the parameters,"), argument.statement.claim)
            return Answer(Form(g, (*found.form.steps, step)), found.proof + proof)
    return None


def _orders(size: Formula, reach: Formula, inequality: Inequality) -> Iterator[tuple[Formula, Argument]]:
    """Orders of `reach`, which is the size once it is rounded and in range, each with its argument."""
    domain, sense = inequality.parameter_domain, inequality.sense
    domination = Domination(reach, domain)

    def likely(*sources: Formula) -> Iterator[Formula]:
        guessed = chain(*(guesses(source, domain) for source in sources))
        guessed = chain(*([ONE], guessed)[::sense])  # O(1) says the most, and Ω(1) the least
        positive = (g for g in _distinct(guessed) if plausible(g >= 0, domain))
        return (g for g in positive if domination.likely_constant(*(reach, g)[::sense]))

    boldest = islice(likely(domination.leading(size)), 1)
    for guess in _distinct(chain(boldest, islice(likely(size, reach), _ATTEMPTS))):
        if sense > 0 and (found := domination.by_terms(reach, guess)):
            yield found
        elif sense < 0 and (multiple := domination.multiple(guess, reach)):
            yield guess, multiple.argument
    yield reach, defined(reach, domain)


def _distinct(formulas: Iterable[Formula]) -> Iterator[Formula]:
    seen = set()
    for formula in formulas:
        if formula not in seen:
            seen.add(formula)
            yield formula


def _easiest(sizes: Sizes) -> list[Candidate]:
    """The shortest sizes, with those first whose order is easiest to prove."""
    shortest = sorted(sizes.ranked("order"), key=lambda c: not c.plan.keeps_order)[:_SHORTEST]
    return sorted(shortest, key=lambda c: _raises_a_difference(c.formula))


def _beyond_threshold(inequality: Inequality, size: Formula) -> Formula | None:
    """From a sufficient size, a formula that the threshold never passes by more than a factor of 2.

    A sufficient size need not lie in the range, nor be whole. Rounding up adds at most 1, and at most
    doubles a size that is known to exceed 1. Rounding down at most halves a number whose floor is positive.
    """
    sense, domain, x = inequality.sense, inequality.parameter_domain, inequality.x
    if inequality.whole and sense < 0 and not (proves(x > 0, inequality.domain) or proves(size >= 1, domain)):
        return None
    rounding, constraints = int(inequality.whole and sense > 0), inequality.variable.constraints
    if rounding and not constraints and _fails_at_one(inequality):
        return size
    ends = [
        r.right
        for r in inequality.near_limits
        if not proves((size + rounding - r.right) * sense >= 0, domain)
    ]
    size = extremum(sense, [*ends, size])
    if constraints and not all(proof for r, proof in meets(inequality, size).items() if r in constraints):
        return None
    return size + rounding


def _fails_at_one(inequality: Inequality) -> bool:
    """If 1 is in the range and will not do, every sufficient size is larger."""
    claims = *chain(*inequality.variable.limits), inequality.relation.negated()
    return all(proves(claim.substitute({inequality.x: ONE}), inequality.parameter_domain) for claim in claims)


def _raises_a_difference(x: Formula) -> bool:
    """As (log u - 2)^4 does. Multiplied out, that has terms of both signs, which slows the prover down."""
    powers = ((p.base, p.exponent) for p in x.walk() if isinstance(p, Power))
    return any(is_difference(base) and isinstance(r, Number) and r.value > 2 for base, r in powers)
