"""How many examples make every function of a d-dimensional class close to its mean?

Bernstein's inequality holds for one function, a union bound carries it to a cover at scale alpha, and the
rest of the class costs a slack of 2 alpha. We tune alpha and solve for the sample size m. At d = 10,
v = 0.05, eps = 0.1 and delta = 0.05 the best alpha needs m = 1333, and the habitual eps/4 needs 2751.
"""

from symbounds import Derivation, catalog

doc = Derivation("Bernstein's inequality on a cover", assume=["0 < eps < 1", "0 < delta < 1"], strict=True)

doc.text(
    "A class of functions is indexed by the unit ball of a norm in $d$ dimensions. Each has values between"
    " 0 and 1 and variance at most $v$, and no value moves by more than the index does. Let $D_m$ be the"
    " largest difference, over the class, between the mean of $m$ independent values and its expectation."
)
one = catalog["bernstein"].where(b=1).two_sided()
cover = one.union(over=catalog["ball-cover"]).where(eps="eps - 2*alpha").given("0 < eps < 1")
tail = cover.bounding(
    r"\Pr(D_m \ge \epsilon)",
    because=r"passing to the cover moves each of the two means by at most $\alpha$",
    says=r"The chance that some function's sample mean is off by $\epsilon$ or more.",
)
doc.lemma(tail, label="tail")

best = tail.invert("m", at_most="delta", tune="alpha")
habitual = best.choose("eps/4")
with doc.theorem(habitual, form="8/eps^2 * (v + eps/6) * (d*log(12/eps) + log(2/delta))", label="habitual"):
    doc.chain(
        tail,
        ("= 2*(12/eps)^d * exp(-m*eps^2/(8*(v + eps/6)))", r"by the choice of $\alpha$"),
        ("<= delta", "by the choice of $m$"),
    )

doc.text(r"The scale enters only a logarithm, but the slack is squared. So a finer cover is better.")
doc.theorem(best, form="simple", label="finer")

at = {"v": 0.05, "delta": 0.05}
grid = {"d": [1, 10, 100], "eps": [0.1, 0.01]}
doc.text(r"Against the best scale, [@finer] loses little ([@best]) and [@habitual] much ([@loss]).")
doc.table(best, over=grid, at=at, forms=["at", "parameter", "simple"], label="best")
doc.table(habitual, over=grid, at=at, forms=["at", "loss"], label="loss")
