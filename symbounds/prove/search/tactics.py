"""Which tactics are tried on a goal, and in what order. A lower tier is likelier to pay."""

from symbounds.algebra.signs import ANY, NONZERO, NULL
from symbounds.prove.sampling import is_opaque
from symbounds.prove.search import (
    algebra,
    calculus,
    integers,
    integrals,
    lemmas,
    linear,
    sequences,
    series,
    simplify,
)
from symbounds.prove.search.moves import Tactic, View

SAFE: list[Tactic] = [
    simplify.forget_unused,
    sequences.instantiate_last,
    simplify.restate_hypothesis,
    simplify.use_equations,
    simplify.name_quantities,
    simplify.split_kinks,
    simplify.take_logarithms,
    simplify.split_factors,
]
TIERS: list[tuple[int, Tactic]] = [
    (1, algebra.sides_of_exclusions),
    (1, integrals.numerically),
    (1, algebra.exponentiate),
    (1, linear.combine_hypotheses),
    (1, calculus.monotone),
    (1, algebra.subtract_hypothesis),
    (1, series.closed_form),
    (1, integers.induct_on_recurrences),
    (1, series.known_series),
    (1, series.compare_with_integral),
    (1, algebra.remove_roots),
    (1, calculus.few_boxes),
    (1, calculus.valley),
    (1, calculus.monotone_quotient),
    (1, calculus.concave),
    (1, algebra.complete_square),
    (1, algebra.name_opaque),
    (1, series.termwise),
    (1, series.cauchy_schwarz),
    (2, simplify.by_factors),
    (2, linear.combine_products),
    (2, calculus.stationary),
    (2, algebra.logarithms),
    (2, algebra.change_variable),
    (2, lemmas.tangents),
    (2, series.termwise_with_hypothesis),
    (2, series.termwise_bounds),
    (2, lemmas.binomial_term),
    (2, calculus.cut),
    (2, integers.peel),
    (2, algebra.forget_bounded),
    (2, algebra.contrapose),
    (3, algebra.drop_terms),
    (3, lemmas.finer_bounds),
    (3, integers.closed_ends),
    (3, integers.induct),
    (3, lemmas.addition_formulas),
    (3, algebra.name_any),
    (3, calculus.many_boxes),
]
EQUATIONS: list[tuple[int, Tactic]] = [
    (1, linear.combine_hypotheses),
    (1, algebra.subtract_hypothesis),
    (1, algebra.sides_of_exclusions),
    (1, series.closed_form),
    (1, series.known_series),
    (1, integers.induct_on_recurrences),
    (1, algebra.remove_roots),
    (1, series.termwise),
    (1, algebra.name_opaque),
    (1, lemmas.tangents),
    (1, lemmas.addition_formulas),
    (1, simplify.to_inequalities),
]
# Sampling sees nothing of sequences and integrals, so those are dealt with first and then named.
OPAQUE: list[tuple[int, Tactic]] = [
    (0, integrals.primitives),
    (1, linear.combine_hypotheses),
    (1, sequences.sum_hypothesis),
    (1, series.known_series),
    (1, sequences.name_all),
    (1, series.cauchy_schwarz),
    (1, integrals.numerically),
    (2, integers.induct_on_recurrences),
    (3, series.termwise),
    (3, series.termwise_with_hypothesis),
    (4, integers.peel),
    (4, simplify.to_inequalities),
]


def tiers_for(view: View) -> list[tuple[int, Tactic]]:
    if view.signs == ANY:
        return [(0, integrals.converges)]
    if view.sample.is_partial or is_opaque(view.term):
        return OPAQUE
    usual = EQUATIONS if view.signs in (NULL, NONZERO) else TIERS
    return [(1, algebra.contrapose), *usual] if view.seems_empty else usual
