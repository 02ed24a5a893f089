"""How much regret does online gradient descent have?

The learner plays x_t in a convex set of diameter D, meets a convex loss f_t whose subgradient g_t has norm
at most G, and steps against it. Geometry bounds each round, the distances to the comparator u telescope,
and the best step makes the regret at most D G sqrt(T).
"""

from symbounds import Derivation, optimize

ranges = ["D > 0", "G > 0", "eta > 0", "T in Z", "T >= 1"]
doc = Derivation("The regret of online gradient descent", assume=ranges, strict=True)

doc.text(
    "In round $t$ the learner plays $x_t$ in a convex set of diameter $D$, and meets a convex loss $f_t$"
    r" whose subgradient there is $g_t$. Its next point is the projection of $x_t - \eta g_t$ on the set."
    " For a point $u$ of the set, the regret is"
)
doc.let("R_T", r"\sum_{t=1}^T (f_t(x_t) - f_t(u))", label="regret")
doc.premise(r"\|g_t\| \le G \text{ for all } t", by="the Lipschitz condition", label="lipschitz")
doc.premise(r"\|x_1 - u\| \le D", by="the bound on the diameter", label="diameter")
doc.premise(
    r"\|x_{t+1} - u\|^2 \le \|x_t - u\|^2 - 2\eta \langle g_t, x_t - u\rangle + \eta^2 \|g_t\|^2"
    r"\text{ for all } t",
    by="the fact that a projection shortens distances",
    label="step",
)

with doc.lemma("R_T <= D^2/(2*eta) + eta*G^2*T/2", label="any-step"):
    doc.chain(
        "f_t(x_t) - f_t(u)",
        (r"\le \langle g_t, x_t - u\rangle", "by convexity", "cited"),
        (r"\le \frac{\|x_t - u\|^2 - \|x_{t+1} - u\|^2}{2\eta} + \frac{\eta \|g_t\|^2}{2}", "by [@step]"),
        (r"\le \frac{\|x_t - u\|^2 - \|x_{t+1} - u\|^2}{2\eta} + \frac{\eta G^2}{2}", "by [@lipschitz]"),
        for_all="t >= 1",
    )
    doc.text("Summing over the rounds,")
    doc.chain(
        "R_T",
        (r"\le \frac{\|x_1 - u\|^2 - \|x_{T+1} - u\|^2}{2\eta} + \frac{\eta G^2 T}{2}", "by telescoping"),
        ("<= D^2/(2*eta) + eta*G^2*T/2", "by [@diameter]"),
    )

bound = "D^2/(2*eta) + eta*G^2*T/2"
with doc.theorem("R_T <= D*G*sqrt(T)", assume="eta = D/(G*sqrt(T))"):
    doc.chain(
        "R_T",
        (f"<= {bound}", "by [@any-step]"),
        ("= D*G*sqrt(T)", r"by the choice of $\eta$"),
    )
doc.remark(optimize(bound, "eta", assume=ranges), says="No other step does better in [@any-step].")
