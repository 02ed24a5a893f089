"""What a derivation accepts, refuses and marks. Its layout is tested in tests/render."""

import inspect

import pytest

import symbounds as sb
from symbounds import Derivation
from symbounds.derive.document.blocks import Assertion, Asymptotic, Display, Paragraph, Table
from symbounds.notation.text import text

UNPROVABLE = r"\|u\| + \|v\| >= \|u + v\|"  # true, but not as algebra


def prose(blocks) -> str:
    """The words and displays of these blocks, or of a whole derivation, in Unicode."""
    found = []
    for block in blocks.document().blocks if isinstance(blocks, Derivation) else blocks:
        if isinstance(block, Assertion):
            found.append(prose([block.body, *block.proof]))
        elif isinstance(block, Paragraph):
            found += [displayed(x) if isinstance(x, Display) else text(x) for x in block.parts]
    return " ".join(" ".join(found).split())


def displayed(x: Display) -> str:
    if isinstance(x.shown, Asymptotic):
        return f"{text(x.shown.left)} ∼ {text(x.shown.right)}"
    return f"{text(x.shown)} {text(x.aside)}"


def here() -> int:
    return inspect.currentframe().f_back.f_lineno


def refusal(work, *args, **options):
    with pytest.raises(sb.SymboundsError) as caught:
        work(*args, **options)
    return caught.value


# Chains


def test_a_true_chain_is_checked():
    doc = Derivation("t", assume="x > 0")
    doc.chain("log(1 + x)", ("<= x", "by concavity"), r"\le x + x^2")
    assert not doc.document().cautions
    assert "Throughout, x > 0." in prose(doc)
    assert prose(doc).endswith("Every step of algebra shown was checked by machine, with symbounds.")


def test_a_false_link_fails_at_its_own_line_with_a_counterexample():
    doc, line = Derivation("t", assume="x > 0"), here()
    with pytest.raises(sb.SymboundsError) as caught:
        doc.chain(
            "log(1 + x)",
            ("<= x", "by concavity"),
            ("<= x^2", "a slip"),
            ("<= x^2 + 1", "true again"),
        )
    assert str(caught.value).startswith(f"{__file__}:{line + 5}: refuted: x ≤ x²")
    assert "At x = 1/2 the left side is 0.5 and the right side 0.25" in str(caught.value)


def test_an_undecided_link_is_marked_and_counted():
    doc, (left, right) = Derivation("t"), UNPROVABLE.split(">=")
    doc.chain(left, f">= {right}")
    assert "(unproved)" in prose(doc)
    assert prose(doc).endswith("One step is not proved, as marked.")
    assert "not proved" in doc.document().cautions[0].reason


def test_a_cited_link_is_not_checked_but_is_listed_and_may_be_used():
    doc = Derivation("t", assume="B > 0")
    doc.chain("R", ("<= B", "by convexity", "cited"), ("<= 2*B", "since $B > 0$"))
    doc.claim("R <= 3*B")
    assert "as given. Every other step" in prose(doc)
    assert "refuted" in str(refusal(doc.claim, "R <= B/2"))


@pytest.mark.parametrize(
    ("links", "message"),
    [
        ([], "needs links"),
        (["x + 1"], "does not start with a relation sign"),
        ([("<= x", "why", "trusted")], 'only the word "cited"'),
        (["<= x + 1", ">= x"], "says nothing of its ends"),
        (["<= x +"], "cannot read"),
        ([3], "not a link"),
    ],
)
def test_a_malformed_chain_is_refused(links, message):
    assert message in str(refusal(Derivation("t").chain, "x", *links))


def test_what_a_link_needs_to_be_defined_is_shown():
    doc = Derivation("t")
    doc.chain("log(x)", "<= x - 1")
    assert "if x > 0" in prose(doc)


# What later steps may use


def test_premises_for_all_t_are_summed_and_a_sequence_is_never_constant():
    doc = Derivation("t", assume=["T in Z", "T >= 1", "G > 0"])
    assert "refuted" in str(refusal(doc.claim, "Sum(g_t^2, (t, 1, T)) <= T*G^2"))
    doc.premise("g_t^2 <= G^2 for all t", by="the Lipschitz condition")
    doc.claim("Sum(g_t^2, (t, 1, T)) <= T*G^2")
    assert "refuted" in str(refusal(doc.claim, "Sum(g_t^2, (t, 1, T)) <= T*G^2/2"))
    assert "refuted" in str(refusal(doc.claim, "Sum(g_t^2, (t, 1, T)) = T*g_1^2"))
    assert not doc.document().cautions


def test_a_chain_for_all_t_becomes_a_fact_for_every_index():
    doc = Derivation("t")
    doc.chain("a_t", ("<= 1/t", "by assumption", "cited"), for_all="t >= 2")
    doc.claim("a_4 <= 1/4")
    assert not doc.document().cautions
    assert "refuted" in str(refusal(doc.claim, "a_1 <= 1"))


def test_an_index_that_the_assumptions_bind_cannot_range_over_all_values():
    doc = Derivation("t", assume="t >= 5")
    assert "cannot range over all values" in str(refusal(doc.claim, "t >= 3 for all t"))


def test_a_fact_about_one_index_is_not_used_for_all():
    doc = Derivation("t")
    doc.premise("a_t <= 1", by="a result about this one step")
    assert "refuted" in str(refusal(doc.claim, "a_t <= 1 for all t"))


def test_a_lemma_is_used_only_under_its_own_hypotheses():
    doc = Derivation("t", assume="m >= 1")
    doc.lemma("R <= 1/m", assume="m >= 10", by="Smith, Theorem 2")
    doc.claim("R <= 1/10", assume="m >= 20")
    assert "was not used, since it needs m ≥ 10" in str(refusal(doc.claim, "R <= 1"))


def test_what_holds_only_with_some_probability_is_no_fact():
    doc = Derivation("t", assume=["0 < delta < 1"])
    bound = sb.Bound("R <= log(1/delta)", "0 < delta < 1", failure="delta", source="Smith")
    doc.lemma(bound)
    doc.chain(bound, "<= 1/delta")
    assert "with probability at least 1 - δ" in prose(doc)
    assert "refuted" in str(refusal(doc.claim, "R <= 1/delta"))


def test_contradictions_are_refused_and_prove_nothing():
    assert "contradictory" in str(refusal(Derivation, "t", assume=["x > 1", "x < 0"]))
    assert "contradictory" in str(refusal(Derivation("t", assume="x > 1").premise, "x <= 0", by="mistake"))


def test_a_definition_serves_for_every_index_and_cannot_be_changed():
    doc = Derivation("t", assume="mu > 0")
    doc.let("eta_t", "1/(mu*t)")
    doc.claim("eta_{t+1} <= eta_t for all t >= 1")
    doc.claim("eta_2 = 1/(2*mu)")
    assert not doc.document().cautions
    assert "defined already" in str(refusal(doc.let, "eta_t", "1"))
    assert "defined by itself" in str(refusal(doc.let, "b_t", "b_{t-1} + 1"))


def test_a_definition_tunes_a_parameter_of_an_earlier_theorem():
    doc = Derivation("t", assume=["eta > 0", "T > 0"])
    doc.theorem("R <= 1/eta + eta*T", by="Smith", label="regret")
    doc.let("eta", "1/sqrt(T)")
    doc.corollary("R <= 2*sqrt(T)")
    assert "This follows from regret." in prose(doc)


def test_an_old_premise_is_found_among_many():
    doc = Derivation("t", assume="x > 0")
    for k in range(1, 21):
        doc.premise(f"R_{{{k}}} <= {k}*x", by="hypothesis", label=f"p{k}")
    doc.lemma("R_2 <= 3*x")
    assert "This follows from p2." in prose(doc)
    with refused("contradictory"):
        doc.premise("R_1 > x", by="mistake")


def test_a_reason_may_mention_a_fact_only_where_that_applies():
    doc = Derivation("t")
    doc.lemma("R <= 1", assume="m >= 10", by="Smith", label="narrow")
    with refused("refuted"):
        doc.chain("R", ("<= 2", "by [@narrow]"))
    doc.chain("R", ("<= 2", "by [@narrow]"), assume="m >= 20")
    assert not doc.document().cautions


# Statements


def test_a_block_proves_its_statement_and_keeps_its_premises_to_itself():
    doc = Derivation("t")
    with doc.theorem("R <= 2*B", assume="B > 0"):
        doc.premise("R <= B", by="Jensen's inequality")
    assert not doc.document().cautions
    assert "refuted" in str(refusal(doc.claim, "R <= B", assume="B > 0"))


def test_a_block_that_falls_short_of_its_statement_fails_at_the_statement():
    doc, line = Derivation("t"), here()
    theorem = doc.theorem("R <= B", assume="B > 0")
    with pytest.raises(sb.SymboundsError, match=f":{line + 1}: refuted"), theorem:
        doc.premise("R <= 2*B", by="Jensen's inequality")


def test_a_remark_may_be_prose_but_a_mistyped_claim_is_not_taken_for_prose():
    doc = Derivation("t")
    doc.remark("This is tight at $x = 0$.")
    assert prose(doc) == "This is tight at x = 0."
    assert "cannot read" in str(refusal(doc.remark, "x <= x +"))
    doc.remark("$x < 0$")
    assert "refuted" in str(refusal(doc.document))


def test_a_proof_cannot_choose_a_variable_of_its_statement():
    doc = Derivation("t")
    with pytest.raises(sb.SymboundsError, match="holds for every x"), doc.theorem("x <= 1"):
        doc.let("x", "0")


def test_a_false_statement_with_no_block_fails_at_its_own_line():
    doc, line = Derivation("t"), here()
    doc.lemma("exp(x) <= 1 + x + x^2")
    assert f":{line + 1}: refuted" in str(refusal(doc.document))


def test_an_undecided_statement_is_marked():
    doc = Derivation("t")
    doc.theorem(UNPROVABLE)
    assert "[not proved]" in prose(doc)


@pytest.fixture(scope="module")
def size():
    return sb.catalog["anthony-3.1"].using(sb.catalog["sauer"]).invert("m", at_most="delta")


def test_the_authors_own_size_is_proved_or_refuted(size):
    doc = Derivation("t")
    doc.theorem(size, form="10/eps^2*(d*log(80/eps^2) + log(4/delta))")
    assert not doc.document().cautions
    assert "Any such m satisfies m ≥ 2/ε² and 2m ≥ d" in prose(doc)
    doc.theorem(size, form="5/eps^2*(d*log(80/eps^2) + log(4/delta))")
    assert "refuted" in str(refusal(doc.document))
    assert "neither a parameter nor a form" in str(refusal(doc.theorem, size, form="simpel"))


def test_a_hypothesis_that_the_size_does_not_meet_stays_in_the_statement():
    doc = Derivation("t")
    doc.theorem(sb.invert("1/m <= eps", "m", assume=["m >= k", "k > 0"]), form="1/eps")
    assert "m ≥ k" in prose(doc).partition("If")[0]


def test_optima_rates_and_comparisons_are_stated():
    doc = Derivation("t")
    doc.theorem(sb.optimize("a/n + n", "n"))
    doc.remark(sb.rate("(m + 1)/m^2", "m -> oo"))
    doc.remark(sb.compare("x", "x^2", "x"))
    assert "is least at n = √a and its minimum is 2√a" in prose(doc)
    assert "(m + 1)/m² ∼ 1/m" in prose(doc)
    assert "the first is no larger if x > 1" in prose(doc).replace("≥", ">")


def test_an_erratum_needs_a_counterexample():
    doc = Derivation("t")
    doc.erratum("2^n >= n^2", assume=["n in Z", "n >= 1"])
    assert "At n = 3 the left side is 8 and the right side 9." in prose(doc)
    assert "it is proved" in str(refusal(doc.erratum, "n^2 >= 0"))


# Prose, labels and tables


@pytest.mark.parametrize("typed", ["% & _ # $ \\ <script>", "$5 or $10", "a $ b $ c", "{x} ~ ^ [@", "$$"])
def test_text_stays_text(typed):
    document = Derivation(typed).document()
    assert document.title.pieces == (typed,)
    assert not document.cautions


def test_mathematics_that_cannot_be_read_stays_text_and_is_reported():
    doc, line = Derivation("t"), here()
    doc.text(r"See $\input{secret}$ and $x % y$.")
    assert prose(doc) == r"See $\input{secret}$ and $x % y$."
    assert [caution.place.line for caution in doc.document().cautions] == [line + 1] * 2


def test_mathematics_in_prose_keeps_its_signs_and_uses_the_authors_macros():
    doc = Derivation("t", macros=r"\newcommand{\acc}{\epsilon}")
    doc.text(r"Let $\acc \in [0, 1)$, $0 < a \le b,$ and $m \to \infty$.")
    assert prose(doc) == "Let ε∈[0,1), 0<a≤b, and m→∞."


def test_labels_are_checked():
    doc, line = Derivation("t"), here()
    doc.text("See [@later] and [@missing].")
    doc.section("Later", label="later")
    assert f":{line + 1}: [@missing] refers to no label" in str(refusal(doc.document))
    assert "is taken" in str(refusal(doc.section, "Again", label="later"))
    assert "may hold only" in str(refusal(doc.section, "Odd", label="a}b"))


def test_the_notation_table_gathers_later_meanings_too():
    doc = Derivation("t")
    doc.notation({"m": "the sample size"})
    doc.let("L", "log(m)", meaning="its logarithm")
    table = next(block for block in doc.document().blocks if isinstance(block, Table))
    assert [[*map(text, row)] for row in table.rows] == [["m", "the sample size"], ["L", "its logarithm"]]


# Ways in which an unsupported statement could reach the page

RANGES = ["m >= 1", "0 < delta < 1"]
ROUNDS = ["T in Z", "T >= 1"]


def refused(match):
    return pytest.raises(sb.SymboundsError, match=match)


def account(doc):
    return prose(doc.document().blocks[-1:])


# What is cited


def test_a_lemma_does_not_prove_itself():
    doc, wish = Derivation("t"), sb.Bound("R <= 0")
    with doc.theorem(wish, label="wish"):
        doc.chain(wish)
    assert "by wish" not in prose(doc)
    assert "as given" in account(doc)


def test_a_lemma_is_not_cited_outside_its_own_hypotheses():
    doc, bound = Derivation("t"), sb.Bound("R <= 1")
    doc.lemma(bound, assume="x > 5", label="narrow")
    doc.chain(bound, "<= 2", label="wide")
    assert "by narrow" not in prose(doc)
    assert "; cited" in prose(doc)


@pytest.mark.parametrize(
    ("step", "cites"),
    [
        (lambda b: b.bounding("Q", "a hunch"), True),
        (lambda b: b.bounding("Q", "a hunch").invert("m", "eps"), True),
        (lambda b: b.two_sided("a hunch"), True),
        (lambda b: b.using(sb.Bound("v <= 1")), True),
        (lambda b: b.using(sb.Bound("v <= 1", source="A")), True),
        (lambda b: b.union("H"), False),
        (lambda b: b.invert("m", "eps"), False),
    ],
)
def test_the_account_names_what_a_composition_takes_on_trust(step, cites):
    doc, bound = (
        Derivation("t"),
        sb.Bound("R <= v/(m*delta)", [*RANGES, "v > 0"], failure="delta", source="A"),
    )
    doc.lemma(bound, label="base")
    doc.theorem(step(bound), label="new")
    assert ("the results cited in new" in account(doc)) == cites


def test_a_proof_takes_up_a_composition_where_a_lemma_left_it():
    doc, one = Derivation("t"), sb.catalog["hoeffding"].where(a=0, b=1)
    doc.lemma(one, label="one")
    doc.lemma(one.two_sided())
    assert f"By one, {text(one.statement)}" in prose(doc)
    assert prose(doc).count("in place of a") == 1


def test_a_refused_step_can_be_tried_again():
    doc = Derivation("t", assume="x > 0")
    with refused("refuted"):
        doc.chain("y", ("<= x", "a hunch", "cited"), "<= x/2", label="a")
    doc.chain("x", "<= 2*x", label="a")
    assert "as given" not in account(doc)


def test_a_refused_statement_has_explained_nothing():
    doc, bound = Derivation("t"), sb.Bound("R <= 1/m", "m > 0", meanings={"R": "the risk"})
    with refused("contradictory"):
        doc.lemma(bound, assume="m < 0")
    doc.lemma(bound)
    assert "R is the risk" in prose(doc)


def test_a_block_that_is_beside_the_point_is_completed():
    doc = Derivation("t", assume="x > 0")
    with doc.theorem("log(x) <= x"):
        doc.chain("1", "<= 2")
    assert "derivative" in prose(doc)


# Hypotheses that could be lost


def test_an_assumption_that_reaches_a_theorem_through_a_lemma_is_printed():
    doc = Derivation("t", assume=["G <= 1", "T > 0"])
    doc.lemma(sb.Bound("R <= G*T"))
    doc.theorem("R <= T")
    assert "Throughout, G ≤ 1" in prose(doc)


def test_a_claim_about_the_quantity_of_a_bound_keeps_its_setting():
    doc = Derivation("t", assume=[*ROUNDS, "n in Z", "n >= 2"])
    doc.lemma(sb.catalog["hedge"].tune("eta"), label="hedge")
    doc.theorem("R_T <= sqrt(T*log(n))")
    assert "Keep the setting of hedge." in prose(doc)


def test_a_quantity_that_is_named_anew_inherits_nothing():
    doc = Derivation("t")
    doc.lemma(sb.Bound("R <= 1", meanings={"R": "the regret of one learner"}))
    doc.lemma(sb.Bound("R <= 5", meanings={"R": "the regret of another"}))
    doc.claim("R <= 6")
    with refused("R now means something else"):
        doc.claim("R <= 2")


def test_an_erratum_shows_the_hypotheses_of_its_evidence():
    doc = Derivation("t", assume="y > 0")
    doc.erratum(says="Rather,", holds="x <= 2*x + y", assume="x > 0")
    doc.erratum("l^r", rate=sb.rate("l + 1", "l -> oo"), assume="r > 1")
    assert "x ≤ 2x + y if y, x > 0 Let r > 1. As l→∞" in prose(doc)


def test_a_narrower_range_for_a_constant_is_a_hypothesis():
    doc, bound = Derivation("t"), sb.Bound("R <= c/m", ["c > 0", "m > 0"], constants="c")
    doc.theorem(bound.given("c <= 1").weaken("1/m"))
    assert "There is a constant c > 0 for" in prose(doc)
    assert "c ≤ 1" in prose(doc)
    with refused("m is taken"):
        bound.where(c="m")


@pytest.mark.parametrize("earlier", [sb.Bound("c <= B", constants="c"), sb.Bound("c <= B")])
@pytest.mark.parametrize("in_a_proof", [False, True])
def test_a_constant_is_not_the_number_that_had_its_name_before(earlier, in_a_proof):
    doc, bound = Derivation("t"), sb.Bound("A <= c", constants="c")
    doc.lemma(earlier)
    if in_a_proof:
        with doc.lemma("A <= c + 1"):
            doc.chain(bound, "<= c + 1")
    else:
        doc.lemma(bound)
    with refused("c now means something else"):
        doc.claim("A <= B + 1")


def test_a_constant_keeps_its_meaning_in_what_is_made_from_its_bound():
    doc, bound = Derivation("t"), sb.Bound("A <= c", "c > 0", constants="c")
    doc.lemma(bound)
    doc.corollary(bound.weaken("2*c"))
    doc.claim("A <= c", assume="c > 0")
    assert not doc.document().cautions


def test_a_constant_cannot_have_been_defined():
    doc = Derivation("t")
    doc.let("c", "1/100")
    with refused("unspecified constant"):
        doc.lemma(sb.Bound("A <= c", constants="c"))


def test_what_every_term_of_a_sum_needs_is_shown_and_is_not_assumed_later():
    doc = Derivation("t", assume=ROUNDS)
    doc.claim("Sum(sqrt(a_t)^2, (t, 1, T)) >= 0")
    assert "if a_t ≥ 0 for" in prose(doc)
    with refused("refuted"):
        doc.claim("Sum(a_t, (t, 1, T)) >= 0")


def test_a_misprint_is_no_theorem():
    with refused("no theorem"):
        Derivation("t").theorem(sb.catalog["niyogi-girosi-15"])
    with refused("misprint"):
        Derivation("t").theorem(sb.Bound("R <= 1/m", kind="misprint").invert("m", "eps"))


def test_an_unspecified_constant_is_not_tuned():
    bound = sb.Bound("R <= c + 1/(c*m)", ["c > 0", "m > 0"], constants="c")
    with refused("cannot be tuned"):
        Derivation("t").theorem(bound.invert("m", "eps", tune="c"))


def test_an_unspecified_constant_is_not_the_readers_to_choose():
    doc, bound = Derivation("t"), sb.Bound("R <= c/m", ["c > 0", "m > 0"], constants="c")
    doc.theorem(bound.invert("m", "eps"))
    assert prose(doc).startswith("There is a constant c > 0")
    with refused("unspecified constant"):
        doc.let("c", "1/100")


@pytest.mark.parametrize(
    "premises", [("g_t <= 0 for all t", "g_t >= 1 for all t"), ("g_5 >= 1", "g_t <= 0 for all t >= 1")]
)
def test_premises_for_all_indices_may_not_contradict(premises):
    doc = Derivation("t")
    doc.premise(premises[0], by="one")
    with refused("contradictory"):
        doc.premise(premises[1], by="another")


@pytest.mark.parametrize(
    ("name", "words"),
    [("dp-composition", "kδ + δ₁"), ("exp3", "Exp3"), ("gaussian-mechanism", "parameters ε and δ")],
)
def test_a_lemma_from_the_catalog_says_what_it_is_about(name, words):
    doc = Derivation("t")
    doc.lemma(sb.catalog[name])
    assert words in prose(doc)


# Definitions


@pytest.mark.parametrize(
    ("assume", "value", "claim", "stated"),
    [
        (["0 < n < 1", "T > 0"], "1/T", "T > 1", "suppose that 1/T < 1. Then T > 1"),
        ("n in Z", "x", "x^2 >= x", "Let x be an integer. Then"),
    ],
)
def test_fixing_a_parameter_hands_its_hypotheses_on(assume, value, claim, stated):
    doc = Derivation("t", assume=assume)
    doc.let("n", value)
    doc.theorem(claim)
    assert "This assumes that" in prose(doc)
    assert stated in prose(doc)


def test_a_table_puts_definitions_into_thresholds_and_hypotheses():
    doc = Derivation("t")
    doc.let("k", "100*j")
    doc.table(sb.invert("k/m <= eps", "m"), {"j": [1]}, "eps=0.1", forms=["at", "simple"])
    doc.table(sb.Bound("k^2", ["k in Z", "k >= 2"]), {"j": ["0.01", "0.025", "0.03"]})
    sizes, squares = (block.rows for block in doc.document().blocks if isinstance(block, Table))
    assert sizes == (("1", "1000", "1000"),)
    assert [row[1] for row in squares] == [None, None, "9"]


def test_a_value_that_meets_the_hypotheses_needs_no_remark():
    doc = Derivation("t", assume=["n in Z", "n >= 1", "x > 0"])
    doc.let("n", "ceiling(x) + 1")
    assert "assumes" not in prose(doc)


@pytest.mark.parametrize(
    ("name", "value", "message"), [("R", "5", "has a meaning already"), ("c", "t", "the same for all t")]
)
def test_what_a_premise_speaks_of_is_not_defined_anew(name, value, message):
    doc = Derivation("t")
    doc.premise("R <= G", by="one")
    doc.premise("g_t <= c for all t", by="another")
    with refused(message):
        doc.let(name, value)


def test_a_definition_does_not_hide_an_index_from_a_sum():
    doc = Derivation("t", assume=ROUNDS)
    doc.let("a", "g_t^2")
    with refused("a depends on t"):
        doc.claim("Sum(a, (t, 1, T)) = T*a")


def test_hypotheses_that_no_point_is_seen_to_meet_prove_nothing():
    doc = Derivation("t")
    doc.premise("R <= 1", by="one")
    doc.theorem("n >= 0", assume=["n in Z", "m in Z", "n >= 1", "m >= 1", "n^2 = 2*m^2"])
    assert "[not proved]" in prose(doc)


def test_prose_whose_backslashes_python_ate_is_refused():
    with pytest.raises(sb.SymboundsError, match="raw string"):
        sb.Derivation("Eaten").text("Let $\theta + \alpha$ be small.")
