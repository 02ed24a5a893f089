"""The results of P. Niyogi and F. Girosi on radial basis functions, in the paper's order, with its figures.

The experiment of figures 6 and 7 runs at a quick size. `symbounds report --full` runs the paper's.
"""

from symbounds import Bound, Derivation, catalog, compare
from symbounds.empirical import rbf

doc = Derivation("Niyogi and Girosi's bound for radial basis functions")
doc.text("""A network of $n$ Gaussian units is fitted to $l$ examples. We follow Niyogi and Girosi from their
    bound on its error to the best choice of $n$, redraw their figures, and repeat their experiment. The
    symbols are in [@symbols].""")
doc.notation(
    {
        "n": "the number of units",
        "l": "the sample size",
        "k": "the number of inputs",
        "delta": "the chance of failure",
        "a": "the constant of the approximation error",
        "b": "the constant of the estimation error",
    },
    label="symbols",
)
CONSTANTS = {"a": 0.01, "b": 0.0006, "k": 5, "delta": 0.01}

doc.section("Approximation and estimation")
doc.lemma(catalog["niyogi-girosi-5"], says="Measure the error by the square loss.")
doc.text("So only the distance from the regression function is ours to reduce. It has two sources.")
doc.lemma(catalog["niyogi-girosi-7"])
bound = catalog["niyogi-girosi-14"]
doc.theorem(bound, label="bound")

doc.section("How fast the network may grow")
estimation = Bound(bound.expression.terms[1], assume=["k >= 1", "0 < delta < 1", "b > 0"])
power = estimation.where(n="l^r")
doc.lemma(power.rate("l -> oo"), says="Put $n = l^r$ in the second term of [@bound].", label="power")
doc.text("""This tends to 0 exactly when $r < 1$, and the first term, $a/l^r$, exactly when $r > 0$. It is not
    enough, however, that $n$ grow more slowly than $l$.""")
doc.remark(estimation.where(n="l/log(l)").rate("l -> oo"), says=r"Put $n = l/\ln l$ instead.", label="slow")

doc.section("The best number of units")
real = bound.relaxed("n", "l")
best = real.optimize("n", assume="l >= 2", limit="l -> oo")
doc.theorem(best, form="rate", says="Treat $n$ and $l$ as real.", label="best")
doc.text("[@surface] and [@sections] redraw the paper's figures 3 and 4, and [@minima] gives the minima.")
doc.figure(best, "l", (20, 10**4), CONSTANTS, scale="log", levels=(real, "n", (2, 300)), label="surface")
sections = {f"$l = {l}$": real.where(l=l) for l in (50, 100, 500)}
caption = "The bound of [@bound] for three sample sizes, at the constants of [@surface]."
doc.figure(sections, "n", (2, 200), CONSTANTS, scale="logx", caption=caption, label="sections")
doc.table(best, {"l": [50, 100, 500, 10**6]}, CONSTANTS, label="minima")
doc.text("The paper compares its bound with one of Barron, which has no root and so leads to another law.")
doc.lemma(catalog["barron"])
doc.remark(catalog["barron"].relaxed("n").optimize("n", assume="a*l > b*k*log(l)"), label="barron")

doc.section("Networks and samples that reach a given error")
doc.text(
    "An error $E$ can be reached only if $n > a/E$. It then has the form $a/n + b\\sqrt{s}$, with $s > 0$."
)
doc.theorem(real.invert("l", at_most="a/n + b*sqrt(s)", assume=["n >= 3", "s <= k*n"]), form="exact")
enough, level = bound.relaxed("n").given("E > a/n").invert("l", at_most="E"), CONSTANTS | {"E": 0.002}
needs = {n: enough.at(level | {"n": n}) for n in (6, 14, 50)}
doc.text(f"""[@curve] redraws the paper's figure 5. It takes {needs[14]} examples to reach $E = 0.002$ with
    14 units, and {needs[50]} with 50. With 6 units it takes {needs[6]}, and with 5 no sample is enough.""")
doc.figure(enough, "n", (5.5, 100), level, scale="log", forms=["at"], label="curve")

doc.section("The experiment")
settings = (rbf.FIGURE_6, rbf.FIGURE_7) if doc.full else (rbf.QUICK, rbf.QUICK_7)
low = rbf.run(settings[0], lambda done, total: doc.progress(done, 2 * total))
high = rbf.run(settings[1], lambda done, total: doc.progress(total + done, 2 * total))
error, units = min(zip(low.medians, low.setting.sizes, strict=True))
doc.text(rf"""We draw a target at random as in the paper's section 4.4, train networks of each size from
    random starts, and measure their square error on fresh points. Errors are relative to the variance of the
    target, so the best constant scores 1. We then take $\delta = 10^{{-6}}$, and fit $a$ and $b$ so that the
    bound of [@bound] lies just above every run.

    With two inputs ([@low]) the error falls and then rises, as the bound suggests. Its median is least at
    {units} units, where it is {error:.2g}; the fitted bound is least at {low.best_n}. With six inputs
    ([@high]) the least median is {min(high.medians):.2f}. No size does much better than a constant, and there
    is no such valley.

    So we reproduce the paper's finding only in part. Even the first valley depends on noise that we add to
    the training labels, and that the paper does not mention. And a bound that is fitted to lie above the runs
    is not tested by them.""")
for label, figure, run in (("low", 6, low), ("high", 7, high)):
    k, l, sizes = run.setting.k, run.setting.l, run.setting.sizes
    runs = [(n, error) for n, errors in zip(sizes, run.errors, strict=True) for error in errors]
    doc.figure(
        {"fitted bound": real},
        "n",
        (1, sizes[-1]),
        {"a": run.a, "b": run.b, "k": k, "l": l, "delta": rbf.DELTA},
        scale="log",
        data={"runs": zip(*runs, strict=True)},
        ylabel="relative error",
        caption=f"""After the paper's figure {figure}: $k = {k}$, $l = {l}$, and {run.setting.starts} runs of
            each size. The fit has $a = {run.a:.3g}$ and $b = {run.b:.3g}$.""",
        label=label,
    )

doc.section("Errata")
doc.text("""These remarks concern our copy of the text, which is a transcription; other editions may differ.
    Each is headed by its place in the paper.""")
doc.erratum(
    says="""Theorem 3.1 takes its class from equation 10, but needs the bounded weights of equation 12. The
    sum in section 4.3 runs to $N$ instead of $l$. Figure 5 is said to show $n$ against $l$, but its minimum
    and asymptote are those of $l$ against $n$.""",
    name="misprints",
)
doc.erratum(
    says="""An order above $k/2$ does not make the target bounded. At $k = 1$ and order $3/4$, the Bessel
    kernel is a target, and grows like $|x|^{-1/4}$ near 0. If the density of the inputs grows like
    $|x|^{-1/2}$, then every network is at an infinite distance from it. Near 0, the squared error times
    the density is of order $1/|x|$, and""",
    holds="Integral(1/x, (x, t, 1)) = log(1/t)",
    assume="0 < t < 1",
    then="This is unbounded as $t \\to 0$. Hence the added hypothesis in [@bound].",
    name="Theorem 3.1",
)
doc.erratum(
    catalog["niyogi-girosi-4.1"],
    "The estimation error at $n = l^r$ has lost its root ([@power]).",
    rate=power.rate("l -> oo", assume="r < 1"),
    then="The conclusion $r < 1$ stands, with $r > 0$ added. But $n/l \\to 0$ is not enough ([@slow]).",
    name="section 4.1",
)
doc.erratum(
    catalog["niyogi-girosi-15"],
    "The best number of units grows like the cube root of $l$ ([@best]), and not the square root.",
    rate=best.argmin_rate,
    then="The square root belongs to Barron's bound ([@barron]).",
    name="equation 15",
)
near = [
    compare(section, 1.05 * float(best.at(CONSTANTS | {"l": l})[1]), "n").crossovers_at(CONSTANTS, digits=4)
    for l, section in zip((50, 100, 500), sections.values(), strict=True)
]
ranges = [f"{float(x):.1f} to {float(y):.1f}" for x, y in near]
doc.erratum(
    says=f"""The minima grow broader with $l$ only in absolute terms. For $l = 50$, 100 and 500, the bound is
    within 5% of its minimum for $n$ from {ranges[0]}, from {ranges[1]} and from {ranges[2]}. Each range spans
    a factor of about {float(near[1][1] / near[1][0]):.1f}.""",
    name="figure 4",
)
doc.erratum(
    says=f"""The asymptote is at $n = a/E$, and not at $n = 1/E$. For $E = 0.002$ that is 5 units rather than
    500. Indeed, with 6 units and {needs[6]} examples the bound is""",
    holds=bound.where(CONSTANTS | {"n": 6, "l": needs[6]}).check(0.002).claim,
    name="figure 5",
)
