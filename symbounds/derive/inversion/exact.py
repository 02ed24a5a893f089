"""The exact form: the root that equivalences alone lead to, or the end of the range if that is further.

What the equivalences need of the parameters becomes a condition. Nothing here is left to sampling:
an end of the range is dropped only if the root is proved to be past it.
"""

from symbounds.algebra.normal import normalize
from symbounds.algebra.readable import regrouped
from symbounds.core.formula import Call, Choice, Formula, Relation, call
from symbounds.core.steps import Form, Step, say
from symbounds.derive.inversion.forms import Found
from symbounds.derive.inversion.problem import Problem
from symbounds.prove.prover import knowledge, proves


def exact(problem: Problem) -> Found | None:
    plan = next(iter(problem.plans(exact=True)), None)
    near, far = problem.end(problem.sense), problem.end(-problem.sense)
    if plan is None or not (root := plan.bound or near):
        return None
    conditions = plan.doubts
    inside = problem.where(*conditions) if conditions else problem
    root = _in_range(inside, regrouped(root)) if plan.bound else root
    if far and not plan.gapless and not proves((far - root) * problem.sense > 0, inside.domain):
        conditions += (root < far if problem.sense > 0 else root > far,)
    if len(conditions) == 1 == len(plan.doubts) and near:
        otherwise = problem.where(conditions[0].negated()).plans(exact=True)
        if otherwise and otherwise[0].bound is None and not otherwise[0].doubts:
            step = Step(say("If instead {}, it holds on the whole range.", conditions[0].negated()))
            return Found(Form(Choice(conditions[0], root, near), (*plan.steps, step)))
    return Found(Form(root, plan.steps, conditions))


def _in_range(problem: Problem, root: Formula) -> Formula:
    sense, parameters = problem.sense, problem.domain.without(problem.unknown)
    limits = list(problem.limits[sense])
    for limit in limits[:]:
        gaps = ((other.right - limit.right) * sense for other in limits if other is not limit)
        if any(proves(gap >= 0 if limit.op in ("<=", ">=") else gap > 0, parameters) for gap in gaps):
            limits.remove(limit)
    ends = [limit.right for limit in limits if not _is_past(problem, root, limit)]
    function = "max" if sense > 0 else "min"
    args = root.args if isinstance(root, Call) and root.function == function else (root,)
    return call(function, *dict.fromkeys((*ends, *args))) if ends else root


def _is_past(problem: Problem, root: Formula, limit: Relation) -> bool:
    """Whether the root is proved to be at this limit or past it, once rounded for a whole unknown.

    It is past any point of the range at which the inequality fails, and that needs no Lambert W.
    """
    x, end, parameters = problem.unknown, limit.right, problem.domain.without(problem.unknown)
    known, gap = knowledge(parameters), (root - end) * problem.sense
    is_value = limit.op in ("<=", ">=") and (not problem.whole or known.whole(normalize(end, known)))
    claims = [gap > -1 if is_value and problem.whole else gap >= 0]
    if is_value and not problem.unsolved:
        has_lambert = any(isinstance(p, Call) and p.function in ("W0", "W-1") for p in root.walk())
        claims.insert(0 if has_lambert else 1, problem.relation.negated().substitute({x: end}))
    return any(proves(claim, parameters) for claim in claims)
