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

doc.section("The limit of the argument")
largest = condition.invert("beta", at_most="m")
doc.text(r"A smaller margin means a larger $\beta$, so we ask how large $\beta$ may be.")
limit = largest.rate_in("m -> oo")
doc.theorem(limit, label="limit")
doc.text("[@approach] shows how slowly the leading term takes over.")
columns = {r"largest $\beta$": largest, "leading term": limit}
caption = r"The largest $\beta$ that [@condition] admits at $c_1 = 1$, and its leading term."
doc.table(columns, {"m": ["1e6", "1e30", "1e60"]}, {"c_1": 1}, caption=caption, label="approach")

doc.section("A margin that suffices")
doc.assume("m >= 3", "n >= 1", "B > 0", "0 < eps < 1", "c >= 1", "0 < c_1 < 8*c^2")
doc.text("For an exponent $p$, take the margin")
doc.let("gamma", "c*B*n*log(m)^p/sqrt(eps*m)", label="margin")
doc.text("and, as before,")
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
doc.text(r"""The exponent $p = 2$ gives the margin $cBn(\ln m)^2/\sqrt{\epsilon m}$ of Anthony's Theorem 6.8.
    He notes that any $p > 3/2$ would serve, and [@enough] shows that $p = 3/2$ does too. No smaller exponent
    does: whatever $c$ is, the $\beta$ of [@beta] then outgrows the largest that [@limit] allows. This is a
    limit of the argument, and not a lower bound on learning.""")
