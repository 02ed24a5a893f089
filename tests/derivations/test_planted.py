"""The three model proofs: as they stand they build, and with a wrong constant they fail at its line."""

import runpy
from importlib.resources import files

import pytest

import symbounds as sb

COVER, ONLINE, STOCHASTIC = "bernstein_cover", "online_gradient_descent", "stochastic_gradient_descent"


def source_of(name):
    return (files("symbounds_derivations") / f"{name}.py").read_text(encoding="utf-8")


@pytest.mark.parametrize("name", [COVER, ONLINE, STOCHASTIC])
def test_every_step_is_proved_or_cited(name, tmp_path):
    (path := tmp_path / f"{name}.py").write_text(source_of(name), encoding="utf-8")
    result = sb.report(path, tmp_path / "build", pdf=False)
    assert result.ok
    assert not result.cautions
    page = (tmp_path / "build" / f"{name}.tex").read_text(encoding="utf-8")
    assert "as given" in page
    assert name != COVER or ("1{,}333" in page and "2{,}751" in page)


def test_the_sizes_for_a_cover():
    names = runpy.run_module(f"symbounds_derivations.{COVER}")
    values = "d=10, v=0.05, eps=0.1, delta=0.05"
    assert (names["best"].at(values), names["habitual"].at(values)) == (1333, 2751)


# The text, what is planted for it, and the step that then fails if that is another.
PLANTED = [
    (COVER, 'form="8/eps^2', 'form="7/eps^2', "<= delta"),
    (COVER, "= 2*(12/eps)^d", "= 2*(11/eps)^d", ""),
    (COVER, '("<= delta"', '("<= delta/2"', ""),
    (ONLINE, r"\frac{\eta \|g_t\|^2}{2}", r"\frac{\eta \|g_t\|^2}{3}", ""),
    (ONLINE, r"\frac{\eta G^2}{2}", r"\frac{\eta G^2}{3}", ""),
    (ONLINE, r"\frac{\eta G^2 T}{2}", r"\frac{\eta G^2 T}{3}", ""),
    (ONLINE, '("<= D^2/(2*eta)', '("<= D^2/(3*eta)', ""),
    (ONLINE, 'eta*G^2*T/2", label', 'eta*G^2*T/3", label', ""),
    (ONLINE, '("= D*G*sqrt(T)"', '("= D*G*sqrt(T)/2"', ""),
    (ONLINE, '"R_T <= D*G*sqrt(T)"', '"R_T <= D*G*sqrt(T)/2"', ""),
    (STOCHASTIC, "* a_t + G^2/(mu^2", "* a_t + G^2/(2*mu^2", ""),
    (STOCHASTIC, "* G^2/(mu^2*t) +", "* G^2/(2*mu^2*t) +", ""),
    (STOCHASTIC, '("<= G^2/(mu^2*(t + 1))"', '("<= G^2/(mu^2*(t + 2))"', ""),
    (STOCHASTIC, "G^2/(mu^2*t) for all", "G^2/(2*mu^2*t) for all", ""),
]


@pytest.mark.parametrize(("name", "right", "wrong", "elsewhere"), PLANTED)
def test_a_planted_constant_fails_at_its_line(name, right, wrong, elsewhere, tmp_path):
    source = source_of(name)
    assert source.count(right) == 1
    (path := tmp_path / f"{name}.py").write_text(source.replace(right, wrong), encoding="utf-8")
    (failure,) = sb.report(path, tmp_path / "build", pdf=False).failed
    assert failure.line == source[: source.index(elsewhere or right)].count("\n") + 1
    assert failure.reason.startswith("refuted")


@pytest.mark.parametrize("g", ["g_t^2", r"\|g_t\|^2"])
def test_an_indexed_quantity_is_never_taken_as_constant(g):
    claim, ranges = rf"\sum_{{t=1}}^T {g} = T {g}", ["T in Z", "T >= 1"]
    assert sb.check(claim, ranges).status != "proved"
    with pytest.raises(sb.SymboundsError):
        sb.Derivation("Sums", assume=ranges, strict=True).claim(claim)


def test_in_a_strict_derivation_a_step_that_is_not_refuted_fails_too():
    doc = sb.Derivation("Norms", strict=True)
    with pytest.raises(sb.SymboundsError, match="not proved"):
        doc.claim(r"\|x + y\| \le \|x\| + \|y\|")
