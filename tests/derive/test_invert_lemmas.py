"""Every lemma of inversion is proved, and an argument with a false step is not."""

from fractions import Fraction

import pytest

from symbounds.core.domain import Domain, Statement
from symbounds.core.formula import log
from symbounds.derive.inversion import lemmas
from symbounds.derive.inversion.argument import Argument
from symbounds.derive.inversion.lemmas import L, y

NAMED = {name: lemma for name, lemma in vars(lemmas).items() if isinstance(lemma, Argument)}


@pytest.mark.parametrize("name", NAMED)
def test_each_named_lemma(name):
    assert NAMED[name].proof()


@pytest.mark.parametrize("strict", [False, True])
def test_the_bounds_on_roots(strict):
    roots = [lemmas.by_tangent(Fraction(5), log(5) - 1, strict), lemmas.large_root(2, strict)]
    roots += [make(k, strict) for make in (lemmas.small_root, lemmas.product_above) for k in range(3)]
    roots += [lemmas.product_below(Fraction(7, 5), strict), lemmas.product_closely_below(strict)]
    roots += [lemmas.inner_root(k, side, strict) for k in range(3) for side in (1, -1)]
    for root in roots:
        assert root.suffices.proof()
        assert all(use.argument.proof() for use in root.positive)


def test_a_good_outline_does_not_prove_a_false_claim():
    root = lemmas.large_root(1, False)
    too_small = Statement(y - log(y) >= L, Domain((L >= 1, y >= L + log(L))))
    assert Argument(too_small, root.suffices.via).proof() is None
