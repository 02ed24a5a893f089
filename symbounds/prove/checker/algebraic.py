"""The rules of logic and algebra.

Each takes a goal and the proof's arguments, checks its side conditions, and returns goals that
together imply the one given. Its docstring is the theorem that says so.
"""

from fractions import Fraction
from math import floor

from symbounds.algebra.factor import cancel, factor, vanishes
from symbounds.algebra.normal import Normalizer
from symbounds.algebra.signs import (
    ANY,
    NONNEGATIVE,
    NONZERO,
    NULL,
    OPERATOR_OF,
    POSITIVE,
    Signs,
    product_signs,
    sign_of,
    within,
)
from symbounds.algebra.term import ONE, ZERO, Atom, Monomial, Term, total, variable
from symbounds.core.domain import Instance
from symbounds.core.formula import Relation
from symbounds.numeric.precision import as_fraction, rational
from symbounds.prove.checker.bounds import eliminate
from symbounds.prove.checker.classical import CLASSICAL
from symbounds.prove.checker.context import Context, Fact
from symbounds.prove.checker.goal import (
    Goal,
    as_atom,
    as_variable,
    establish,
    goals_of,
    new_variable,
    require,
    suppose,
)

INEQUALITIES = (NONNEGATIVE, POSITIVE)


def cases(goal: Goal, test: Term, signs: Signs) -> list[Goal]:
    """Where a term is defined, its sign is either among the given ones or among the others."""
    require(signs in OPERATOR_OF, "not a set of signs")
    test, duties = goal.admit(test)
    return duties + [_refined(goal, goal.context.assume(test, side)) for side in (signs, ANY & ~signs)]


def _refined(goal: Goal, context: Context) -> Goal:
    """The goal on a smaller context, in its finer normal form unless that context is empty."""
    return Goal(context, goal.term, goal.signs) if context.is_empty else goal.under(context)


def have(goal: Goal, relation: Relation) -> list[Goal]:
    """What has been proved may be used."""
    return [*establish(goal.context, relation, {}), _refined(goal, suppose(goal.context, relation, {}))]


def instance(goal: Goal, use: Instance) -> list[Goal]:
    """A statement that is proved, or classical, holds at any defined terms that meet its hypotheses."""
    statement, n = use.statement, goal.builder()
    require(not statement.domain.universals, "a lemma cannot have hypotheses for every index")
    require(all(not name.args for name, _ in use.values), "only variables can be replaced")
    values = {variable(name.text): n.term(value) for name, value in use.values}
    goals, context = goal.duties(n), goal.context
    for name in statement.domain.integers:
        require(context.whole(Normalizer(context, values).term(name)), f"{name.text} must be whole")
    for hypothesis in statement.domain.relations:
        needed = establish(context, hypothesis, values)
        goals += needed
        if not all(g.is_evident for g in needed):
            context = suppose(context, hypothesis, values)
    goals += [] if statement in CLASSICAL else goals_of(statement)
    return [*goals, _refined(goal, suppose(context, statement.claim, values))]


def at_index(goal: Goal, which: int, index: Term) -> list[Goal]:
    """A hypothesis that holds for every whole index in a range holds at each one."""
    universal, (index, goals) = goal.context.universals[which], goal.admit(index)
    require(goal.context.whole(index) and not universal.index.args, "the index must be whole")
    n = goal.builder()
    gaps = [index - n.term(universal.low)] if universal.low else []
    gaps += [n.term(universal.high) - index] if universal.high else []
    goals += [*goal.duties(n), *(Goal.of(goal.context, gap, NONNEGATIVE) for gap in gaps)]
    context = suppose(goal.context, universal.relation, {variable(universal.index.text): index})
    return [*goals, _refined(goal, context)]


def forget(goal: Goal, *variables: Term) -> list[Goal]:
    """What holds under fewer hypotheses holds under more. With no variables, the universal ones go."""
    context = goal.context if variables else goal.context.with_universals(())
    for x in variables:
        context = eliminate(context, as_variable(x))
    return [Goal(context, goal.term, goal.signs)]


def contrapose(goal: Goal, term: Term, signs: Signs) -> list[Goal]:
    """If the claim's failure would make a hypothesis fail, the claim holds."""
    fact, context = Fact.of(goal.admit(term)[0], signs), goal.context
    fact = Fact(term, signs) if Fact(term, signs) in context.facts else fact
    require(fact in context.facts and goal.signs != ANY, "no such hypothesis")
    others = context.with_facts(f for f in context.facts if f != fact)
    return [Goal.of(others.assume(goal.term, ANY & ~goal.signs), fact.term, ANY & ~fact.signs)]


def sandwich(goal: Goal) -> list[Goal]:
    """f >= 0 and f <= 0 give f = 0."""
    require(goal.signs == NULL, "not an equation")
    return [Goal.of(goal.context, side, NONNEGATIVE) for side in (goal.term, -goal.term)]


def split(goal: Goal, part: Term, signs: Signs) -> list[Goal]:
    """f = g + (f - g). A sum of nonnegative terms is positive if either is. If g = 0, drop it."""
    part, duties = goal.admit(part)
    rest = remainder(goal, goal.term - part, signs)
    return [*duties, Goal.of(goal.context, part, signs), rest]


def remainder(goal: Goal, rest: Term, signs: Signs) -> Goal:
    """What is left to show once a summand with these signs has been taken off."""
    adds_up = goal.signs != ANY if signs == NULL else {signs, goal.signs} <= {*INEQUALITIES}
    require(adds_up, "the signs do not add up")
    return Goal.of(goal.context, rest, NONNEGATIVE if signs == POSITIVE else goal.signs)


def factors(goal: Goal, *signs: Signs) -> list[Goal]:
    """The sign of a product follows from the signs of its factors, taken in the normal form's order."""
    coefficient, found = factor(goal.term)
    require(len(signs) == len(found) and {*signs} <= {*OPERATOR_OF, ANY}, "one sign for each factor")
    result = product_signs(sign_of(coefficient), zip(signs, found.values(), strict=True))
    require(coefficient and goal.signs != ANY and within(result, goal.signs), "the signs do not multiply out")
    return [Goal.of(goal.context, f, s) for f, s in zip(found, signs, strict=True) if s != ANY]


def divide(goal: Goal, divisor: Term) -> list[Goal]:
    """Dividing by a positive term keeps the sign."""
    require(goal.signs != ANY, "not a claim about a sign")
    divisor, duties = goal.admit(divisor)
    quotient = divided(goal.builder(), goal.term, divisor)
    return [*duties, Goal.of(goal.context, divisor, POSITIVE), Goal.of(goal.context, quotient, goal.signs)]


def divided(n: Normalizer, term: Term, divisor: Term) -> Term:
    """term/divisor, with the coefficient of each transcendental part in lowest terms."""
    parts: dict[Monomial, Term] = {}
    for m, c in term * n.power(divisor, -ONE):
        key = m.where(lambda a: a.is_transcendental)
        parts[key] = parts.get(key, ZERO) + m.term * c
    return total(map(cancel, parts.values()))


def both_sides(goal: Goal, left: Term, function: str, order: int = 1) -> list[Goal]:
    """For f = a - b: exp, log on the positives, and a power on the nonnegatives all strictly increase.

    For an inequality and an even power, b may be negative: a >= 0 and a^2 >= b^2 give a >= |b|.
    """
    require(goal.signs != ANY and function in ("exp", "log", "power"), "no such increasing function")
    (left, goals), n = goal.admit(left), goal.builder()
    sides = left, left - goal.term
    if function == "power":
        require(type(order) is int and 0 < order <= 12, "the power must be small and positive")
        signed = sides[:1] if order % 2 == 0 and goal.signs in INEQUALITIES else sides
        goals += [Goal.of(goal.context, side, NONNEGATIVE) for side in signed]
    a, b = (side**order if function == "power" else n.call(function, side) for side in sides)
    return [*goals, *goal.duties(n), Goal.of(goal.context, a - b, goal.signs)]


def replace(goal: Goal, old: Term, new: Term, scale: Term) -> list[Goal]:
    """Equals may be put for equals. They are equal if some nonzero multiple of their difference is 0."""
    (new, defined), (scale, duties) = goal.admit(new), goal.admit(scale)
    gap = old * scale - goal.builder().multiply([new, scale])
    equal = Goal.of(goal.context, scale, NONZERO), Goal.of(goal.context, gap, NULL)
    return [*defined, *duties, *equal, _substituted(goal, goal.context, old, new)]


def let(goal: Goal, name: Term, definition: Term, old: Term, new: Term) -> list[Goal]:
    """Give a defined term a new name u. An atom that then equals a term in u may be replaced by it.

    Of u, only its range and whether it is whole are kept.
    """
    u, (definition, goals) = new_variable(goal, name, definition, old), goal.admit(definition)
    n = goal.builder({u: definition})
    require(vanishes(n.rebuild(new) - n.rebuild(old)), "the substitution does not give the atom back")
    context = _with_range(goal.context, u, definition)
    return [*goals, *goal.duties(n), _substituted(goal, context, old, new)]


def _with_range(context: Context, u: Atom, definition: Term) -> Context:
    """The context, and the sign and bounds that u takes from its definition. Long fractions are rounded."""
    values, signs = context.range(definition), context.sign(definition)
    context = context.with_integer(u) if context.whole(definition) else context
    context = context.assume(u.term, signs or ANY)
    for side, end, is_open in ((1, values.low, values.low_open), (-1, values.high, values.high_open)):
        if (exact := as_fraction(end)) is not None and abs(exact) < 10**30:
            least = exact * side if exact.denominator < 10**9 else Fraction(floor(16 * exact * side), 16)
            context = context.assume(u.term * side - rational(least), POSITIVE if is_open else NONNEGATIVE)
    return context


def _substituted(goal: Goal, context: Context, old: Term, new: Term) -> Goal:
    require(goal.signs != ANY, "not a claim about a sign")
    n = Normalizer(context, {as_atom(old): new})
    facts = [Fact.of(n.rebuild(term), signs) for term, signs in context.facts]
    return Goal.of(context.with_facts(facts), n.rebuild(goal.term), goal.signs)
