"""The exact form: the root that equivalences alone lead to, or the end of the range if that is further.

What the equivalences need of the parameters becomes a condition. Nothing here is left to sampling:
an end of the range is dropped only if the root is proved to be past it.
"""

from symbounds.algebra.normal import normalize
from symbounds.algebra.regrouping import regrouped
from symbounds.core.formula import Call, Choice, Formula, Relation
from symbounds.core.steps import Form, Step, say
from symbounds.derive.extrema import extremum
from symbounds.derive.inversion.inequality import Inequality
from symbounds.derive.inversion.search import exact_plans
from symbounds.prove.prover import knowledge, proves


def exact(inequality: Inequality) -> Form | None:
    plan = next(iter(exact_plans(inequality)), None)
    near, far = inequality.near_end, inequality.far_end
    if plan is None or not (root := plan.bound or near):
        return None
    inside = inequality.where(*plan.conditions)
    root = _in_range(inside, regrouped(root)) if plan.bound else root
    needs = _interior(inequality, root)
    if far and not plan.gapless and not proves((far - root) * inequality.sense > 0, inside.domain):
        needs.append(root < far if inequality.sense > 0 else root > far)
    if near and len(plan.conditions) == 1 and not needs:
        (condition,) = plan.conditions
        otherwise = exact_plans(inequality.where(condition.negated()))
        if otherwise and otherwise[0].bound is None and not otherwise[0].conditions:
            step = Step(say("If instead {}, it holds on the whole range.", condition.negated()))
            return Form(Choice(condition, root, near), (*plan.steps, step))
    return Form(root, plan.steps, (*plan.conditions, *needs))


def has_lambert(formula: Formula) -> bool:
    return any(isinstance(part, Call) and part.function in ("W0", "W-1") for part in formula.walk())


def _interior(inequality: Inequality, root: Formula) -> list[Relation]:
    """What it takes for the hypotheses that are not limits to hold on both sides of the root."""
    at_root = (r.strict().substitute({inequality.x: root}) for r in inequality.variable.constraints)
    return [r for r in at_root if not proves(r, inequality.parameter_domain)]


def _in_range(inequality: Inequality, root: Formula) -> Formula:
    limits = list(inequality.near_limits)
    for limit in limits[:]:
        implied = (limit.substitute({inequality.x: other.right}) for other in limits if other is not limit)
        if any(proves(claim, inequality.parameter_domain) for claim in implied):
            limits.remove(limit)
    ends = [limit.right for limit in limits if not _is_past(inequality, root, limit)]
    return extremum(inequality.sense, [*ends, root])


def _is_past(inequality: Inequality, root: Formula, limit: Relation) -> bool:
    """Whether the root is proved to be at this limit or past it, once rounded for a whole unknown.

    It is past any point of the range at which the inequality fails, and that needs no Lambert W.
    """
    end, parameters, whole = limit.right, inequality.parameter_domain, inequality.whole
    known, gap = knowledge(parameters), (root - end) * inequality.sense
    is_in_range = limit.op in ("<=", ">=") and (not whole or known.whole(normalize(end, known)))
    claims = [gap > -1 if is_in_range and whole else gap >= 0]
    if is_in_range and not inequality.variable.constraints:
        fails_there = inequality.relation.negated().substitute({inequality.x: end})
        claims.insert(0 if has_lambert(root) else 1, fails_there)
    return any(proves(claim, parameters) for claim in claims)
