"""How bounds and errata are worded."""

import pytest

import symbounds as sb
from symbounds import Bound, Derivation, catalog
from symbounds.derive.document.blocks import Display
from symbounds.notation.text import text
from symbounds.render.typesetter import walk


def page(doc: Derivation) -> str:
    parts = (x.shown if isinstance(x, Display) else x for x in walk(doc.document().blocks))
    return " ".join(text(x) for x in parts if type(x).__module__.startswith("symbounds.core"))


def stating(*bounds: Bound) -> str:
    doc = Derivation("t")
    for n, bound in enumerate(bounds):
        doc.lemma(bound, label=f"L{n}")
    return page(doc)


def test_a_sample_size_keeps_its_guarantee_and_a_note_is_made_once():
    written = stating(catalog["anthony-6.7"], catalog["anthony-6.8-size"])
    assert written.count("with probability at least 1 - δ, every") == 2
    assert written.count("We have added the hypothesis d ≥ 1") == 1


def test_an_unspecified_constant_exists_and_is_not_arbitrary():
    written = stating(catalog["anthony-6.2-upper"])
    assert written.startswith("There is a constant c₂ > 0 for which") and written.count("c₂ > 0") == 1


def test_a_quantity_with_no_meaning_is_described_by_what_the_bound_says():
    assert "The left side is the regret." in stating(Bound("R <= sqrt(T)", "T > 0", says="The regret."))


def test_a_composed_bound_cites_the_lemmas_that_the_document_states():
    outer, inner = catalog["anthony-3.1"], catalog["sauer"]
    assert "by L0" in (written := stating(outer, inner, outer.using(inner))) and "by L1" in written
    assert "results cited" not in written
    alone = stating(outer.using(inner))
    assert "where Π(2m) is the growth function" in alone and "results cited" in alone


def test_a_printed_rate_is_an_erratum_only_if_its_order_is_wrong():
    doc, true = Derivation("t"), sb.rate("(l^2 + l)^(1/6)", "l -> oo")
    doc.erratum(catalog["niyogi-girosi-15"], rate=true)
    assert "has the order of l^(1/6), and so tends to ∞" in page(doc)
    with pytest.raises(sb.SymboundsError, match="no erratum"):
        doc.erratum("5*l^(1/3)", rate=true)


def test_what_an_erratum_says_holds_is_checked():
    doc = Derivation("t")
    doc.erratum("2*x <= x", holds="x <= 2*x", assume="x > 0")
    assert "Instead, x ≤ 2x" in page(doc)
    with pytest.raises(sb.SymboundsError, match="refuted"):
        doc.erratum(says="Rather,", holds="x <= x/2", assume="x > 0")


def test_level_lines_are_those_of_the_formula():
    doc = Derivation("t")
    doc.figure("x", "x", (1, 2), levels=("x + 10*y", "y", (3, 4)))
    surface = doc.document().blocks[0].surface
    assert (surface.z[0][0], surface.z[0][-1], surface.z[-1][0]) == (31, 32, 41)


def test_a_legend_holds_no_number_that_the_paper_may_change():
    doc, bound = Derivation("t"), Bound("R <= 1/T", "T > 0", source="our Lemma")
    doc.lemma(bound, label="own")
    doc.figure([bound, "2/T"], "T", (1, 2))
    assert [text(curve.name) for curve in doc.document().blocks[1].curves] == ["our Lemma", "2/T"]
    with pytest.raises(sb.SymboundsError, match="caption"):
        doc.figure({"[@own]": bound}, "T", (1, 2))
