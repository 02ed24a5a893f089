"""Whether a step stands on its own, so that a failure as algebra is the author's and not ours.

Two things show that a fact was missed: a name on one side only that nothing accounts for, and
quantities, such as two norms, that a law may relate. Against both speaks a near miss, for a step
that needs another fact is seldom almost true without it.
"""

from __future__ import annotations

from symbounds.algebra.literal import literal
from symbounds.algebra.normal import normalize
from symbounds.algebra.term import Term
from symbounds.core.domain import Domain
from symbounds.core.errors import tentatively
from symbounds.core.formula import (
    Big,
    Formula,
    Mul,
    Name,
    Order,
    Relation,
    add,
    call,
    mul,
)
from symbounds.paper.conventions import (
    DUMMIES,
    common_factors,
    is_exponential,
    is_inner_product,
    is_parameter,
)
from symbounds.paper.facts import Distance
from symbounds.paper.setting import Setting
from symbounds.prove.counterexamples.laws import entangled
from symbounds.prove.prover import knowledge, plausible

_NEAR = 4  # the factor within which a step is nearly true


def has_unrelated_sides(setting: Setting) -> bool:
    """Whether a side has a quantity that no search could relate to the other, so that none is begun."""
    claim, summed = setting.claim, setting.scalars.summed
    if isinstance(claim, Order):
        small, large = setting.sides if claim.kind == "O" else setting.sides[::-1]
        return bool(summed or small.names() - large.names())
    if not summed:
        return False
    left, right = ({_sequence_of(name) for name in side.names()} for side in setting.sides)
    ranged = {_sequence_of(x) for fact in setting.question.facts if fact.applies for x in fact.names()}
    left, right = left - right - ranged, right - left - ranged
    return bool(left or right) if claim.op == "==" else bool(left and right)


def _sequence_of(name: Name) -> tuple[str, ...]:
    """What the terms of one sequence have in common."""
    return (name.text, *sorted({x.text for arg in name.args for x in arg.names() if x.args}))


def is_self_contained(setting: Setting) -> bool:
    """Whether the names that stand on one side only are accounted for.

    They cancel, or the facts found tie them to the rest, or the step bounds them away, or it drops
    the terms that hold them, and those terms have the sign that allows it.
    """
    claim, question = setting.claim, setting.question
    if not isinstance(claim, Relation) or not question.asserted:
        return False
    if _is_deduced(setting) or _bounds_away(claim, setting):
        return True
    return question.link and (setting.is_balanced or _is_tied_or_drops(claim, setting))


def _is_tied_or_drops(claim: Relation, setting: Setting) -> bool:
    if not all(side.names() for side in setting.sides):
        return False
    question, beside = setting.question, _beside(setting)
    ties = [r for r in setting.stated.premises if r.op == "==" or claim.op != "=="]
    afar = not question.appeals and not any(x.text in setting.scalars.summed for x in setting.one_sided)
    if setting.one_sided <= set().union(*(r.names() for r in ties if afar or r in beside)):
        return True
    mentioned = any(r.names() <= setting.one_sided for r in beside)
    may_drop = claim.op != "==" and not setting.scalars.summed and (mentioned or not question.appeals)
    return may_drop and _only_drops(claim, setting)


def _beside(setting: Setting) -> list[Relation]:
    facts = (fact for fact in setting.question.facts if fact.distance <= Distance.BESIDE)
    return [relation for relation in map(setting.relation, facts) if relation is not None]


def _is_deduced(setting: Setting) -> bool:
    """Whether it is about parameters alone, and one premise is about all of them.

    Outside a chain the premise must stand beside it, and a reason or a bound on a bare name is a condition.
    """
    premises, written = setting.stated.premises, setting.written
    if not setting.question.link:
        bare = isinstance(written.left, Name) and written.left not in written.right.names()
        premises = (
            () if bare or setting.question.cited else tuple(r for r in _beside(setting) if r in premises)
        )
    plain = all(is_parameter(setting.scalars.original(name)) for name in setting.names)
    return plain and any(r.names() == setting.names for r in premises)


def _bounds_away(claim: Relation, setting: Setting) -> bool:
    """As in p (1 - p) <= 1/4: it is nearly true, and a one-sided name occurs twice or ends a sum."""
    parts = [*setting.parts, *(x.high for x in setting.parts if isinstance(x, Big))]
    one_sided = setting.one_sided - (setting.tied if setting.question.link else set())
    return all(parts.count(name) > 1 for name in one_sided) and _is_nearly_true(claim, setting)


def _is_nearly_true(claim: Relation, setting: Setting) -> bool:
    """Whether an inequality, or its logarithm, is within a factor 4 of true once like terms cancel."""
    if claim.op == "==" or any(name.args for name in setting.names):
        return False
    small, large = setting.sides if claim.op[0] == "<" else setting.sides[::-1]
    if all(map(is_exponential, setting.sides)):
        small, large = call("log", small), call("log", large)
    with tentatively():
        gap = normalize(large - small, knowledge(setting.typical))
        relaxed = Term({m: _NEAR * c if c > 0 else c for m, c in gap})
        return plausible(literal(relaxed) >= 0, setting.typical)
    return False


def _only_drops(claim: Relation, setting: Setting) -> bool:
    """Whether the one-sided names are in some terms of the left side, whose sign lets them be dropped."""
    with tentatively():
        known = knowledge(setting.typical)
        one_sided = {normalize(name).atom for name in setting.one_sided}
        first, second = normalize(claim.left, known), normalize(claim.right, known)
        dropped = [c for m, c in first if any(a.term.variables & one_sided for a in m.powers)]
        helpful = all((c < 0) == (claim.op[0] == "<") for c in dropped)
        kept = bool(second.variables) and not second.variables & one_sided
        return helpful and kept and 0 < len(dropped) < len(first)
    return False


def is_meant_everywhere(claim: Relation, setting: Setting) -> bool:
    """Of a step that holds in part: whether it is claimed on all its domain, and is not a condition."""
    question = setting.question
    if question.link:
        return not _leans_on_laws(setting) or _is_nearly_true(claim, setting)
    general = _is_quantified(setting) or _is_deduced(setting) or _is_nearly_true(claim, setting)
    return question.asserted and general and not _leans_on_laws(setting)


def _is_quantified(setting: Setting) -> bool:
    """Whether it is about one or two plain variables, each a dummy or with a stated range."""
    ranged = set(map(Name, DUMMIES)).union(*(fact.names() for fact in setting.used))
    return len(setting.names) <= 2 and setting.names <= ranged and not setting.stated.premises


def _leans_on_laws(setting: Setting) -> bool:
    """Whether quantities are left, after cancelling, that no premise beside it ties, and a law may."""
    shared = common_factors(*setting.sides)
    left, right = (mul(*(x for x in _factors(side) if x not in shared)) for side in setting.sides)
    with tentatively():
        difference = normalize(left - right, knowledge(setting.typical))
        names = {setting.scalars.original(x): x for x in setting.names if x.args or _matters(x, difference)}
        quantities = {x for name, x in names.items() if not is_parameter(name)}
        related = len(quantities) > 1 or bool(entangled(add(*sorted(names, key=repr)) >= 0, Domain()))
        near = set().union(*(r.names() for r in _beside(setting) if r in setting.stated.premises))
        tied = (quantities or set(names.values())) <= near and not any(map(is_inner_product, names))
        return related and not tied
    return True


def _factors(x: Formula) -> tuple[Formula, ...]:
    return x.factors if isinstance(x, Mul) else (x,)


def _matters(name: Name, difference: Term) -> bool:
    """Whether it is left in the difference, other than as a factor of the whole."""
    x = normalize(name).atom
    parts = {frozenset((a, k) for a, k in m.powers.items() if x in a.term.variables) for m, _ in difference}
    return len(parts) > 1 or any(a != x for part in parts for a, _ in part)


def is_beyond_rescue(setting: Setting) -> bool:
    """Of a step that fails everywhere: whether no equation or law that was not found could make it true."""
    question, is_equation = setting.question, setting.is_equation
    tied = is_equation and (setting.scalars.summed or (question.appeals and len(setting.names) > 1))
    return question.link and not setting.stated.premises and not tied and not _leans_on_laws(setting)
