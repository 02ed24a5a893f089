"""Which tactics are tried on a goal, and in what order. A lower tier comes first and is likelier to pay."""

from symbounds.algebra.signs import ANY, NONZERO, NULL
from symbounds.prove.search import (
    algebra,
    calculus,
    cuts,
    hypotheses,
    integers,
    integrals,
    lemmas,
    linear,
    sequences,
    series,
    simplify,
    substitution,
    sums,
)
from symbounds.prove.search.floating import is_opaque
from symbounds.prove.search.view import Tactic, View

# The first of these that applies is taken, and nothing else is tried.
SAFE: list[Tactic] = [
    simplify.forget_unused,
    sequences.instantiate_last,
    simplify.restate_hypothesis,
    simplify.use_equations,
    simplify.name_quantities,
    simplify.split_kinks,
    integers.few_terms,
    simplify.take_logarithms,
    simplify.split_factors,
]
INEQUALITIES: list[tuple[int, Tactic]] = [
    (1, hypotheses.sides_of_exclusions),
    (1, integrals.numerically),
    (1, algebra.exponentiate),
    (1, linear.combine_hypotheses),
    (1, calculus.monotone),
    (1, hypotheses.subtract_hypothesis),
    (1, sums.closed_form),
    (1, integers.induct_on_recurrences),
    (1, series.known_series),
    (1, sums.reindex),
    (1, series.alternating),
    (1, integrals.integral_test),
    (1, algebra.remove_roots),
    (1, cuts.few_boxes),
    (1, calculus.valley),
    (1, calculus.monotone_quotient),
    (1, calculus.concave),
    (1, algebra.complete_square),
    (1, substitution.name_opaque),
    (1, sums.inner_first),
    (1, sums.termwise),
    (1, sums.cauchy_schwarz),
    (1, sums.termwise_tangents),
    (2, simplify.by_factors),
    (2, series.sign_of_ratio),
    (2, sums.compare_with_integral),
    (2, linear.combine_products),
    (2, calculus.stationary),
    (2, algebra.logarithms),
    (2, substitution.change_variable),
    (2, lemmas.tangents),
    (2, sums.termwise_with_hypothesis),
    (2, sums.termwise_bounds),
    (2, lemmas.binomial_term),
    (2, lemmas.log_convexity),
    (2, cuts.cut),
    (2, integers.peel),
    (2, hypotheses.forget_bounded),
    (2, hypotheses.contrapose),
    (3, algebra.drop_terms),
    (3, lemmas.finer_bounds),
    (3, cuts.closed_ends),
    (3, cuts.small_factorials),
    (3, integers.induct),
    (3, lemmas.addition_formulas),
    (3, substitution.name_any),
    (3, cuts.many_boxes),
]
EQUATIONS: list[tuple[int, Tactic]] = [
    (1, linear.combine_hypotheses),
    (1, hypotheses.subtract_hypothesis),
    (1, hypotheses.sides_of_exclusions),
    (1, sums.closed_form),
    (1, series.sign_of_ratio),
    (1, series.known_series),
    (1, sums.reindex),
    (1, integers.induct_on_recurrences),
    (1, algebra.remove_roots),
    (1, sums.inner_first),
    (1, sums.termwise),
    (1, substitution.name_opaque),
    (1, lemmas.tangents),
    (1, lemmas.addition_formulas),
    (1, simplify.to_inequalities),
]
# Sampling sees nothing of sequences and integrals, so those are dealt with first and then named.
OPAQUE: list[tuple[int, Tactic]] = [
    (0, sequences.forget_universals),
    (0, sequences.bound_series),
    (0, series.sign_of_ratio),
    (0, series.combine_series),
    (0, series.alternating),
    (0, integrals.compare_bodies),
    (0, integrals.inner_first),
    (0, integrals.primitives),
    (1, linear.combine_hypotheses),
    (1, sequences.at_extremes),
    (1, sequences.sum_hypothesis),
    (1, sums.closed_form),
    (1, integrals.integral_test),
    (1, series.known_series),
    (1, sums.reindex),
    (1, sequences.name_all),
    (1, sums.cauchy_schwarz),
    (1, sequences.jensen),
    (1, integrals.numerically),
    (2, integers.induct_on_recurrences),
    (2, sums.termwise_tangents),
    (2, integrals.compare_with_tangents),
    (3, sums.termwise),
    (3, sums.termwise_with_hypothesis),
    (4, integers.peel),
    (4, simplify.to_inequalities),
]
CONVERGENCE: list[tuple[int, Tactic]] = [
    (0, sequences.bound_series),
    (0, series.sign_of_ratio),
    (0, series.combine_series),
    (0, series.alternating),
    (0, integrals.inner_first),
    (0, integrals.integral_test),
    (0, integrals.converges),
    (0, integrals.numerically),
    (1, integrals.compare_with_tangents),
]


def tiers_for(view: View) -> list[tuple[int, Tactic]]:
    if view.signs == ANY:
        return CONVERGENCE
    if view.sample.is_partial or is_opaque(view.term):
        return OPAQUE
    usual = EQUATIONS if view.signs in (NULL, NONZERO) else INEQUALITIES
    return [(1, hypotheses.contrapose), *usual] if view.seems_empty else usual
