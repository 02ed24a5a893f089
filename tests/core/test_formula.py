"""Bound indices, substitution, and what a domain says of the other names."""

import pytest

from symbounds.core.domain import Domain, ForAll
from symbounds.core.errors import BadInput, OutOfTime, tentatively
from symbounds.core.formula import ONE, Big, Name

x, y, t, T = map(Name, "xytT")
g = Name("g_{#1}", (t,))


def test_substitution_is_simultaneous() -> None:
    assert (x / y).substitute({x: y, y: x}) == y / x


def test_substitution_does_not_capture_an_index() -> None:
    renamed = Name("t'")
    assert Big("sum", x * t, t, ONE, T).substitute({x: t}) == Big("sum", t * renamed, renamed, ONE, T)


def test_a_sum_does_not_vary_with_its_index() -> None:
    assert g.variables() == {g, t}
    assert Big("sum", x * g, t, ONE, T).variables() == {x, T}


def test_a_domain_without_a_name_does_not_mention_it() -> None:
    domain = Domain((x > 0, T >= x), frozenset([T]), (ForAll(g <= x, t, ONE, T),))
    assert domain.without(T) == Domain((x > 0,))


def test_an_attempt_ends_at_a_refusal_but_does_not_hide_the_deadline() -> None:
    with pytest.raises(OutOfTime):
        with tentatively():
            raise BadInput("passed over")
        with tentatively():
            raise OutOfTime("kept")
