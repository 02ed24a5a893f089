"""How small an error margin gamma do m examples guarantee for a threshold network?

The proof of Anthony's Theorem 6.8 reduces this to m > c_1*beta^2*log(beta)^3, where beta is
B*n/(gamma*sqrt(eps)), and concludes that gamma = c*B*n*log(m)^2/sqrt(eps*m) will do. The same argument
gives the exponent 3/2 on the logarithm, and no less.
"""

from symbounds import Derivation, catalog

doc = Derivation("The error margin of a threshold network")
doc.text(r"""A network with one hidden layer of threshold units fits $m$ examples within $\eta$. We ask what
    margin $\gamma$ must be added to $\eta$ for the fit to hold on most other inputs.""")
condition = catalog["anthony-6.8-condition"]
doc.lemma(condition, label="condition")

doc.section("A margin that suffices")
doc.assume("m >= 3", "n >= 1", "B > 0", "0 < eps < 1", "c >= 1", "0 < c_1 < 8*c^2")
doc.text("For an exponent $p$, take the margin")
doc.let("gamma", "c*B*n*log(m)^p/sqrt(eps*m)", label="margin")
doc.let("beta", "B*n/(gamma*sqrt(eps))")
with doc.theorem(
    "m_0 < m",
    assume=["p >= 3/2", "beta >= 2"],
    then="the guarantee of [@condition] holds at the margin [@margin]",
    label="enough",
):
    doc.text(r"Since $c \ge 1$ and $\ln m > 1$,")
    doc.chain("beta", "= sqrt(m)/(c*log(m)^p)", "<= sqrt(m)", label="beta")
    doc.chain(
        condition,
        ("<= c_1*beta^2*log(m)^3/8", r"since $\beta \le \sqrt{m}$"),
        ("= c_1/(8*c^2) * m*log(m)^(3 - 2*p)", "by [@beta]"),
        ("< m", r"since $c_1 < 8c^2$ and $p \ge 3/2$"),
    )
doc.text("""The exponent $p = 2$ gives the margin of Anthony's Theorem 6.8. He notes that any $p > 3/2$ would
    serve, and [@enough] shows that $p = 3/2$ does too.""")

doc.section("No smaller exponent does")
least = condition.where(beta="B*n/(g*sqrt(eps))").invert("g", at_most="m")
doc.theorem(least.rate_in("m -> oo"), says="Write $g$ for the margin.", label="least")
doc.text("""So if $p < 3/2$, the margin [@margin] is too small for [@condition] once $m$ is large, whatever
    the constant $c$. This is a limit of the argument, and not a lower bound on learning.""")
