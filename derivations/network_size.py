"""How many units n should a network have, given l examples?

Each bound adds an approximation error that falls with n to an estimation error that rises. Barron's,
quoted in Niyogi and Girosi's section 4.3, is least at n of order l^(1/2), logarithms aside. Their own
equation 14 is least at order l^(1/3), although equation 15 in our copy prints l^(1/2).
"""

from symbounds import Derivation, catalog

doc = Derivation("The best size of a network")
doc.text("""A larger network approximates its target better, but is harder to estimate. We find the best
    number of units under two bounds on the total error, treating that number as real.""")

doc.section("Barron's bound gives the square root")
barron = catalog["barron"]
doc.lemma(barron, label="barron")
sigmoid = barron.relaxed("n").optimize("n", assume="a*l > b*k*log(l)")
doc.theorem(sigmoid, label="square")

doc.section("Niyogi and Girosi's bound gives the cube root")
rbf = catalog["niyogi-girosi-14"]
doc.lemma(rbf, label="rbf")
gaussian = rbf.relaxed("n").optimize("n", assume="l >= 2", limit="l -> oo")
doc.theorem(gaussian, form="rate", label="cube")

doc.section("Which bound gives which")
doc.text(r"""Up to logarithms, the law $n \propto \sqrt{l}$ belongs to Barron's bound ([@square]). The bound
    of Niyogi and Girosi gives $n \propto l^{1/3}$ ([@cube]), because its estimation error lies under a root.
    [@values] and [@laws] compare the two at the constants of Niyogi and Girosi's figures.""")
doc.erratum(
    catalog["niyogi-girosi-15"],
    "Our copy of their paper draws the square-root law from [@rbf].",
    rate=gaussian.argmin_rate,
    then="No logarithm can make up for this power of $l$.",
    name="equation 15",
)

both = {"Barron": sigmoid, "Niyogi and Girosi": gaussian}
at = {"a": 0.01, "b": 0.0006, "k": 5, "delta": 0.01}
doc.table(both, over={"l": [50, 100, 500, 10**6]}, at=at, forms=["argmin"], label="values")
doc.figure(both, "l", between=(50, 10**8), at=at, scale="log", label="laws")
