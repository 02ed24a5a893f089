"""Every lemma of inversion is proved, and an argument with a false step is not."""

from fractions import Fraction

import pytest

from symbounds.core.domain import Domain, Statement
from symbounds.core.formula import log
from symbounds.derive.inversion import binomials, estimates, lemmas, root_bounds
from symbounds.derive.inversion.argument import Argument
from symbounds.derive.inversion.root_bounds import NEAR_BRANCH, L, y

MODULES = lemmas, root_bounds, estimates, binomials
NAMED = {name: x for module in MODULES for name, x in vars(module).items() if isinstance(x, Argument)}


@pytest.mark.parametrize("name", NAMED)
def test_each_named_lemma(name):
    assert NAMED[name].proof()


@pytest.mark.parametrize("strict", [False, True])
def test_the_bounds_on_roots(strict):
    roots = [
        root_bounds.by_tangent(Fraction(5), log(5) - 1, strict),
        root_bounds.large_root(NEAR_BRANCH, 2, strict),
    ]
    roots += [
        make(k, strict) for make in (root_bounds.small_root, root_bounds.product_above) for k in range(3)
    ]
    roots += [root_bounds.product_below(Fraction(7, 5), strict), root_bounds.product_closely_below(strict)]
    roots += [root_bounds.inner_root(k, side, strict) for k in range(3) for side in (1, -1)]
    roots += [root_bounds.from_doubled(strict)]
    for root in roots:
        assert root.suffices.proof()
        assert all(use.argument.proof() for use in root.positive)


@pytest.mark.parametrize("side", [1, -1])
def test_the_bounds_on_binomial_tails(side):
    for bound in (binomials.hoeffding, binomials.hoeffding_for_subsets, binomials.chernoff):
        assert bound(side).proof()


def test_a_good_outline_does_not_prove_a_false_claim():
    root = root_bounds.large_root(NEAR_BRANCH, 1, False)
    too_small = Statement(y - log(y) >= L, Domain((L >= 1, y >= L + log(L))))
    assert Argument(too_small, root.suffices.via).proof() is None
