"""The results of M. Anthony, Probabilistic 'generalization' of functions, in the paper's order.

Each printed bound is cited from the catalog. What follows from them is composed and solved here.
"""

from itertools import combinations_with_replacement

from symbounds import Bound, Derivation, FiniteClass, catalog

doc = Derivation("Anthony's bounds on generalization")
doc.text(r"""Each bound below limits the chance that a sample misleads us, by a count of the ways in which a
    class can behave on it. A dimension of the class then limits that count. We quote both kinds of result
    from Anthony's paper, put them together, and solve for the sample size. The symbols are in [@symbols].""")
doc.notation(
    {
        "m": "the sample size",
        "d": "a dimension of the class: the one most recently named",
        "eps": "the accuracy, or the mass on which a fit may fail",
        "delta": "the chance of failure",
        "eta": "the tolerance of a fit on the sample",
        "gamma": r"a scale, or the margin added to $\eta$",
        "m_0": "a sample size that is large enough",
        "c": "a constant, which may differ from one statement to the next",
        r"\Pi(m)": "the growth function of the class at $m$ points",
        "N_1(eps, m)": r"the expected $L_1$ covering number at scale $\epsilon$ on $m$ random points",
        r"N_\infty(\epsilon, m)": "the same in the sup norm",
        "D_m": "the largest difference, over the class, between a sample mean and its expectation",
    },
    label="symbols",
)
VALUES, DIMENSIONS = {"eps": 0.1, "delta": 0.05}, {"d": [1, 10, 100]}

doc.section("Events and the VC dimension")
doc.theorem(catalog["anthony-3.1"], label="growth")
doc.lemma(catalog["sauer-sum"], label="sauer-sum")
doc.lemma(catalog["sauer"], label="sauer")
binomial, vc = (catalog["anthony-3.1"].using(catalog[name]) for name in ("sauer-sum", "sauer"))
doc.corollary(binomial, label="binomial")
doc.corollary(vc, label="vc")
events = vc.invert("m", at_most="delta")
doc.remark(events, forms=["exact", "rate"])
doc.text("""So frequencies converge uniformly if the VC dimension is finite. The converse holds too (Anthony's
    Theorem 3.2). [@events] shows that the binomial sum saves little.""")
sizes = {"[@binomial]": binomial.invert("m", at_most="delta"), "[@vc]": events}
doc.table(sizes, DIMENSIONS, VALUES, label="events")

doc.section("Real functions and the pseudo-dimension")
doc.text("""For real functions, a covering number takes the place of the growth function. Uniform convergence
    of the losses again gives learning, to within any accuracy of the best function (his Theorem 4.2).""")
doc.theorem(catalog["anthony-5.1"], label="pollard")
doc.lemma(catalog["anthony-5.3"])
pseudo = catalog["anthony-5.1"].using(catalog["anthony-5.3"])
doc.corollary(pseudo, label="pseudo")
means = pseudo.invert("m", at_most="delta", assume="eps < 1")
doc.remark(means, form="exact")

doc.section("The fat-shattering dimension")
doc.text("""A finite pseudo-dimension is thus enough for uniform convergence (his Theorems 5.4 and 5.5),
    but it is not needed. What is both needed and enough is that the fat-shattering dimension be finite at
    every scale (his Theorems 5.8 and 5.9).""")
doc.lemma(catalog["anthony-5.7"], label="alon")
fat = catalog["anthony-5.1"].using(catalog["l1-cover"]).using(catalog["anthony-5.7"])
doc.corollary(fat, label="fat")
doc.text("[@means] shows the price of the weaker hypothesis.")
sizes = {"[@pseudo]": means, "[@fat]": fat.invert("m", at_most="delta")}
doc.table(sizes, DIMENSIONS, VALUES, label="means")

doc.section("A finite class")
rising = FiniteClass(list(combinations_with_replacement([0, 0.5, 1], 3)))
d, cover = rising.pseudo_dimension().value, rising.covering_number(0.1 / 16, "sup").value
by_cover = catalog["anthony-5.1"].using(Bound(f"N_1(eps/16, 2*m) <= {cover}", kind="count"))
doc.text(rf"""Take the {len(rising)} non-decreasing functions from three points to $\{{0, 1/2, 1\}}$, whose
    measures are in [@measures], and let $\epsilon = 0.1$ and $\delta = 0.05$. The pseudo-dimension is {d}, so
    [@pseudo] asks for {means.at(VALUES | {"d": d}):,} examples. But {cover} centres cover the class at scale
    $\epsilon/16$ on any sample, and with this count [@pollard] asks for only
    {by_cover.invert("m", at_most="delta").at(VALUES):,}.""")
measures = (rising.fat_shattering, rising.band_dimension, lambda scale: rising.covering_number(scale, "sup"))
doc.table(
    [[f"${scale}$", *(measure(scale).value for measure in measures)] for scale in ("1/8", "1/4", "1/2")],
    heads=["scale", "fat-shattering", "band", "sup-norm cover"],
    caption="Two dimensions and a covering number of the non-decreasing functions, found by exact search.",
    label="measures",
)

doc.section("Generalization from interpolation")
doc.text(r"""In the strong model, a function that fits the sample within $\eta$ must fit most inputs within
    $\eta$. That is possible exactly when the band dimension is finite (his Theorem 6.1), or equally the
    pseudo-dimension (his Corollary 6.3).""")
doc.theorem(catalog["anthony-6.2-upper"], label="band-above")
doc.theorem(catalog["anthony-6.2-lower"], label="band-below")
doc.theorem(catalog["anthony-6.4"])
doc.text(r"""The weak model allows an error of $\eta + \gamma$ off the sample. It is possible exactly when the
    fat-shattering dimension is finite at every scale (his Theorem 6.5).""")
doc.theorem(catalog["anthony-6.6"], label="interpolation")
weak = catalog["anthony-6.6"].using(catalog["anthony-5.7"])
doc.corollary(weak, label="weak")
doc.theorem(catalog["anthony-6.7"])

doc.section("Threshold networks")
doc.text("Now let the class consist of the networks with one hidden layer of threshold units, however many.")
doc.lemma(catalog["gurvits-koiran"], label="networks")
doc.lemma(catalog["anthony-6.8-size"], label="explicit")
doc.text("[@margins] compares this size with the least that [@weak] allows.")
sizes = {"[@weak]": weak.invert("m", at_most="delta"), "[@explicit]": catalog["anthony-6.8-size"]}
caption = r"Sample sizes for the weak model, at $\epsilon = \gamma = 0.1$, $\delta = 0.05$ and $B = 1$."
doc.table(sizes, DIMENSIONS, VALUES | {"gamma": 0.1, "B": 1}, caption=caption, label="margins")
condition = catalog["anthony-6.8-condition"]
doc.lemma(condition, label="condition")
with doc.lemma(
    "m_0 < m",
    assume=["m >= 3", "c_1 > 0", "2 <= beta", "beta < min(1, sqrt(8/c_1))*sqrt(m)/log(m)^(3/2)"],
    says="Keep the notation of [@condition].",
    label="enough",
):
    doc.chain(
        condition,
        ("<= c_1*beta^2*log(m)^3/8", r"since $\beta \le \sqrt{m}$"),
        ("< m", r"since $\beta^2 < 8m/(c_1 \ln^3 m)$"),
    )
doc.text(r"""Since $\ln m > 1$, the same holds with the exponent 2 in place of $3/2$. Solving for $\gamma$
    then gives the margin that Anthony states.""")
doc.theorem(catalog["anthony-6.8"], label="margin")
doc.text("If the number of hidden units is fixed, the pseudo-dimension is finite and no margin is needed.")
doc.theorem(catalog["anthony-6.9"], label="units")

doc.section("Errata")
doc.text("""These remarks concern our copy of the text, which is a transcription; other editions may differ.
    Each is headed by its place in Anthony's paper.""")
doc.erratum(
    says=r"""Definition 2.4 takes $\epsilon$ and $\delta$ from $\{0, 1\}$, where $(0, 1)$ is meant.
    Theorem 5.7 covers at scale $\epsilon$ instead of $\gamma$, and uses $d$ for both a metric and a
    dimension. Theorem 6.2 has $\eta$ for $\gamma$, and Theorem 6.9 has $P$ for $\mu$. Theorem 6.8 restricts
    a $\gamma$ that it has not introduced.""",
    name="misprints",
)
doc.erratum(
    "m^(d + 1)",
    "The paper bounds the growth function by a polynomial of degree $d + 1$, but [@sauer] does better.",
    rate=catalog["sauer"].rate("m -> oo"),
    then="So the statement is true, but loose.",
    name="section 3",
)
doc.erratum(
    says="""The logarithm in the exponent has no base. [@alon] takes base 2, which is safe for either reading,
    since""",
    holds="q^log(y) <= q^log(y, 2)",
    assume=["q >= 1", "y >= 1"],
    then=r"The theorem also needs $d \ge 1$, and so do the sample sizes that rest on it.",
    name="Theorem 5.7",
)
doc.erratum(
    "1/log(1/gamma) = O(1)",
    r"As printed, [@band-above] and [@band-below] would bound $1/\ln(1/\gamma)$ by $c_2/c_1$.",
    assume="0 < gamma < 1",
    then=r"Either require $\gamma \le 1/2$, or write $\ln(2/\gamma)$.",
    name="Theorem 6.2",
)
bits = FiniteClass([[0], [1]])
doc.erratum(
    says=rf"""A class with values 0 and 1 has its VC dimension as its fat-shattering dimension only at scales
    $\gamma \le 1/2$. The two constant functions have VC dimension {bits.vc_dimension().value}, but at scale
    $3/4$ their fat-shattering dimension is {bits.fat_shattering("3/4").value}. Also, [@interpolation] treats
    a mass above $\epsilon$, while Definition 4.4 includes a mass of exactly $\epsilon$; a slightly smaller
    $\epsilon$ closes the gap.""",
    name="section 6.1",
)
doc.erratum(
    "K*B^2*n^2/alpha^2*log(B*n/alpha) >= 1",
    r"""The outputs $B$ and $-B$ shatter a point at scale $\alpha = B$, so the bound of [@networks] must be at
    least 1 there.""",
    assume=["n = 1", "alpha = B", "B > 0", "K > 0"],
    then="In the same way, the size in [@units] would be 0 at $k = n = 1$.",
    name="section 6.3 and Theorem 6.9",
)
doc.erratum(
    says=r"""The term in $d$ of [@explicit] has the factor $24d/\epsilon$, but the proof goes on with a
    further divisor $\ln^2 2$. This only asks for more examples, since""",
    holds="24*d/eps < 24*d/(eps*log(2)^2)",
    assume=["d >= 1", "eps > 0"],
    then="The networks also take values in $[-B, B]$ rather than $[0, B]$, which changes only constants.",
    name="proof of Theorem 6.8",
)
doc.erratum(
    "sqrt(m)/log(m)^2",
    r"""[@margin] is right but not sharp: the paper allows any exponent above $3/2$, and [@enough] reaches
    $3/2$. No smaller one follows from [@condition]. To see this, take the largest $\beta$ that it admits.""",
    rate=condition.invert("beta", at_most="m").rate_in("m -> oo"),
    name="Theorem 6.8",
)
