"""The rate of a threshold, and the limit in which to give it when none is named.

An unknown that is bounded below has the last solution of the equation for its threshold, and one that is
bounded above has the first. A whole unknown shares the rate of that solution only if this is unbounded.
"""

from dataclasses import replace

from symbounds.algebra.factor import Factored, factor, vanishes
from symbounds.algebra.normal import normalize
from symbounds.algebra.readable import readable
from symbounds.algebra.signs import POSITIVE
from symbounds.core.errors import BadInput, Undecided, tentatively
from symbounds.core.formula import INFINITY, ZERO, Formula, Name, Number
from symbounds.derive.inversion.inequality import Inequality
from symbounds.derive.rate import Limit, Rate, limit_of, rate_of, rate_of_solution
from symbounds.notation.text import text
from symbounds.prove.domains import range_of
from symbounds.prove.prover import knowledge, plausible, proves

_ACCURACIES = ("eps", "alpha", "gamma", "Delta")
_SIZES = ("n", "m", "T")
_ATTEMPTS = 4  # limits


def rate_in(inequality: Inequality, limit: Limit) -> Rate:
    relation, x = inequality.relation, inequality.x
    if limit[0] not in inequality.parameters:
        others = ", ".join(map(text, inequality.parameters)) or "there are none"
        raise BadInput(f"the limit must be in a parameter of {text(relation)}: {others}.")
    _require_threshold(inequality, limit)
    inequality = _without_squares(inequality)
    rate = rate_of_solution(inequality.relation, x, limit, inequality.domain)
    if inequality.sense < 0:
        rate = _of_first_solution(inequality, limit, rate)
    leading, parameters = rate.formula("leading"), inequality.parameter_domain
    if inequality.whole and leading and limit_of(leading, limit, parameters) not in (INFINITY, -INFINITY):
        raise Undecided(
            f"the root of {text(relation)} was not shown to be unbounded as {rate.limit}, so rounding"
            f" {text(x)} may change its leading term. Let {text(x)} be real, or name another limit."
        )
    return rate


def _require_threshold(inequality: Inequality, limit: Limit) -> None:
    """If the threshold leaves by the far end of the range, any solution that remains is an early crossing."""
    relation, x, end = inequality.relation, inequality.x, inequality.far_end
    if end is None or not (excess := limit_of(relation.excess, (x, end), inequality.domain)):
        return
    leading, parameters = None, inequality.parameter_domain
    with tentatively():
        leading = rate_of(excess, limit, parameters).formula("leading")
    if leading and not plausible(leading >= 0, parameters):
        raise Undecided(
            f"as {text(limit[0])} → {text(limit[1])}, {text(relation)} may fail near {text(x)} = {text(end)},"
            f" and then it has no threshold. Widen the range of {text(x)}, or name another limit."
        )


def _without_squares(inequality: Inequality) -> Inequality:
    """At the zero of a square the sides only touch, and a weak inequality goes on holding."""
    known = knowledge(inequality.domain)
    coefficient, factors = factor(normalize(inequality.relation.excess, known))
    odd = {f: e for f, e in factors.items() if e.p % 2 or e < 0 or known.sign(f) == POSITIVE}
    if inequality.strict or odd == factors:
        return inequality
    return replace(inequality, relation=readable(Factored(coefficient, odd).expanded()) >= 0)


def _of_first_solution(inequality: Inequality, limit: Limit, last: Rate) -> Rate:
    """The first solution in x is the last in 1/x or in -x. If it has the rate of the last, that is given."""
    x, domain, parameters = inequality.x, inequality.domain, inequality.parameter_domain
    reflected = 1 / x if proves(x > 0, domain) else -x
    relations = tuple(r.substitute({x: reflected}) for r in domain.relations)
    domain = replace(domain, relations=relations, integers=parameters.integers)
    rate = rate_of_solution(inequality.relation.substitute({x: reflected}), x, limit, domain)
    if (leading := rate.formula("leading")) is None:
        return rate if last.formula("leading") else last
    first = rate_of(reflected.substitute({x: leading}), limit, parameters)
    ours, theirs = first.formula("leading"), last.formula("leading")
    return last if ours and theirs and vanishes(normalize(ours - theirs, knowledge(parameters))) else first


def usual_rate(inequality: Inequality) -> Rate | None:
    """The first that has a leading term; failing that, the first that can be asked for."""
    first = None
    for limit in _usual_limits(inequality)[:_ATTEMPTS]:
        with tentatively():
            found = rate_in(inequality, limit)
            if found.formula("leading") is not None:
                return found
            first = first or found
    return first


def _usual_limits(inequality: Inequality) -> list[Limit]:
    """Accuracies come first, with a side that is one name among them, then sizes, and the confidence last."""
    sides = inequality.relation.left, inequality.relation.right

    def rank(name: Name) -> tuple[bool, ...]:
        letter = _letter(name)
        return (
            letter == "delta",
            letter != "eps",
            name not in sides,
            letter not in _ACCURACIES,
            letter not in _SIZES,
        )

    ranked = sorted(inequality.parameters, key=rank)
    return [(name, point) for name in ranked if (point := _usual_target(inequality, name))]


def _usual_target(inequality: Inequality, name: Name) -> Formula | None:
    """A tolerance falls to 0, and any other parameter grows if it can."""
    relation, domain = inequality.relation, inequality.domain
    lower, upper = ([r.right for r in side if isinstance(r.right, Number)] for side in range_of(name, domain))
    larger = relation.left if relation.op in (">", ">=") else relation.right
    is_tolerance = upper or name == larger or _letter(name) in ("eps", "delta")
    if is_tolerance and lower == [ZERO] and name not in domain.integers:
        return ZERO
    return None if upper else INFINITY


def _letter(name: Name) -> str:
    """eps, for eps_0 too."""
    return name.text.partition("_")[0]
