"""How many examples bring every frequency within eps of its probability?

Anthony's Theorem 3.1 bounds the chance of a larger deviation by the growth function, and Sauer's lemma
bounds that by the VC dimension d. We solve for the sample size m. At d = 10, eps = 0.1 and delta = 0.05
the least m is 89880.
"""

from symbounds import Derivation, catalog

doc = Derivation("Sample size for a class of finite VC dimension", assume=["0 < eps < 1", "0 < delta < 1"])

tail = catalog["anthony-3.1"].using(catalog["sauer"])  # at 2m points, so 2m >= d joins the hypotheses
doc.lemma(tail, label="tail")

size = tail.invert("m", at_most="delta")
with doc.theorem(
    size,
    form="10/eps^2 * (d*log(80/eps^2) + log(4/delta))",
    then=r"with probability at least $1 - \delta$ every frequency is within $\epsilon$ of its probability",
    label="size",
):
    doc.chain(
        tail,
        ("<= 4*(80/eps^2)^d * exp(-eps^2*m/10)", r"since $ey \le e^y$, at $y = \epsilon^2 m/(40d)$"),
        ("<= delta", "by the choice of $m$"),
    )

doc.remark(size, forms=["exact", "explicit", "rate"])
doc.text("[@sizes] and [@curves] show how little the short form of [@size] loses.")
doc.table(size, over={"d": [1, 10, 100], "eps": [0.1, 0.01]}, at={"delta": 0.05}, label="sizes")
doc.figure(size, "eps", between=(0.01, 0.5), at={"d": 10, "delta": 0.05}, scale="log", label="curves")
