"""How fast does stochastic gradient descent approach the minimum of a strongly convex function?

One step contracts the mean squared distance a_t and adds noise. With steps 1/(mu (t + 1)), induction on
that recurrence gives a_t <= G^2/(mu^2 t).
"""

from symbounds import Derivation

doc = Derivation("The rate of stochastic gradient descent", assume=["mu > 0", "G > 0"], strict=True)

doc.text(
    r"The function is $\mu$-strongly convex, with its minimum at $u$. From $x_t$ the method moves to"
    r" $x_t - \eta_t g_t$, where $g_t$ is an unbiased estimate of the gradient whose mean squared norm is"
    r" at most $G^2$. Write $a_t$ for $\mathbb{E}[\|x_t - u\|^2]$."
)
doc.let("eta_t", "1/(mu*(t + 1))")
doc.premise("a_1 <= G^2/mu^2", by="strong convexity and the bound on the gradient", label="start")
doc.premise(
    "a_{t+1} <= (1 - 2*mu*eta_t)*a_t + eta_t^2*G^2 for all t >= 1",
    by="expanding the square and using strong convexity",
    label="step",
)

with doc.theorem("a_t <= G^2/(mu^2*t) for all t >= 1"):
    doc.text("We use induction, which starts at [@start].")
    doc.chain(
        "a_{t+1}",
        ("<= (t - 1)/(t + 1) * a_t + G^2/(mu^2*(t + 1)^2)", "by [@step]"),
        ("<= (t - 1)/(t + 1) * G^2/(mu^2*t) + G^2/(mu^2*(t + 1)^2)", "by the hypothesis"),
        ("<= G^2/(mu^2*(t + 1))", "as $t^2 - 1 <= t^2$"),
        assume="a_t <= G^2/(mu^2*t)",
    )
