"""Right steps are proved, wrong ones are caught, and what is no claim raises no alarm."""

from fractions import Fraction

import pytest

import symbounds as sb

# The words before a display, and a step with a hole, which the first filling makes true and the second false.
STEPS = [
    ("", r"\frac{1}{n} - \frac{1}{n+1} &= \frac{1}{@}", "n(n+1)", "n(n-1)"),
    ("", r"\sum_{t=1}^T t &= \frac{T(T+1)}{@}", "2", "3"),
    ("", r"\int_0^1 L s \|u - v\|^2 ds &= \frac{L}{@}\|u - v\|^2", "2", "4"),
    ("", r"\left(1 - \frac{1}{\kappa}\right)^k &\le \exp(-@/\kappa)", "k", "2k"),
    ("", r"\|a\|^2 - \eta \|g\|^2 + \sigma^2 &\le \|a\|^2 + @\sigma^2", "", r"\frac12"),
    ("", r"\inf_{\lambda > 0} (\lambda^2 v - \lambda u) &= -\frac{u^2}{@}", "4v", "2v"),
    ("", r"p(1-q) + pq &= @ + q - q", "p", "2p"),
    (r"Set $\eta = D/(G\sqrt{T})$. Then", r"\frac{D^2}{\eta} + \eta G^2 T &= @ DG\sqrt{T}", "2", "3"),
    (r"Let $w_t = 2/(t+1)$. Then", r"1 - w_{t+1} &= \frac{@}{t+2}", "t", "t+1"),
    (r"Let $h(z) = z^2 + z$. Then", r"h(2a) &= 4a^2 + @", "2a", "a"),
    ("", r"2\|w\|^2 + b &\le @ B^2 + b \tag{since $\|w\| \le B$}", "2", ""),
    (r"Let $0 < x \le 1$. Then", r"x^2 + x^3 &\le @", "2x", "x^2"),
]


def chain(before, step):
    left, rest = step.split("&")
    return f"{before}\n\\begin{{align}}\nQ &\\le {left} \\\\\n&{rest}\n\\end{{align}}\n"


def status_at(audit, line):
    return next(finding.status for finding in audit.findings if finding.line == line)


@pytest.mark.parametrize(("before", "step", "right", "wrong"), STEPS)
def test_a_true_step_is_proved_and_its_slip_is_caught(before, step, right, wrong, audited):
    assert status_at(audited(chain(before, step.replace("@", right))), 4) == "proved"
    assert status_at(audited(chain(before, step.replace("@", wrong))), 4) in ("refuted", "conditional")


@pytest.mark.parametrize(
    "text",
    [
        r"Solving \[ x^2 + 1 = 3x \] gives the threshold.",
        r"Choose $m$ such that $2m \le m^2 - 8$.",
        r"If \[ 2a + b \le a + 2b \] we stop.",
        r"\[ \Pr(2x \le x) \le \delta \]",
        r"So we see that $p_{c1} > p_c$ and $a_{1j} < a_j$.",
        r"\[ u \coloneqq 2u + 1 \]",
        r"\[ Q = 2\sigma \overset{d}{=} -2\sigma \]",
        r"\[ Q = n + 1 \approx n \]",
        r"\[ Q \le C n + C n \le C n \]",
        r"\[ Q = 2^{\log n} = n \]",
        r"\[ Q = 1/3 + 1/3 = 0.667 \]",
        r"\[ Q = e^{i\theta} + e^{-i\theta} = 2\cos\theta + i - i \]",
        r"\[ Q \le 2\epsilon + \epsilon^2 \le 3\epsilon \]",
        r"\[ Q = \sum_{i=1}^k (p_i - 1/k) p_i = \sum_{i=1}^k p_i^2 - 1/k \]",
        r"\[ Q \le \|x+y\| + \|x\| + \|y\| \le 2\|x\| + 2\|y\| \]",
        r"\[ Q = a + 2b \le a + b \] which is a contradiction.",
        r"\[ Q \le \alpha^2 + \alpha\beta \le 2\alpha\beta \] because $\alpha \le \beta$.",
        r"\[ Q = a + a^2 + \dots + a^n = 2a \]",
        r"\begin{align} 2x + 4 &= 3x \\ \implies x + 4 &= 2x \end{align}",
    ],
)
def test_no_alarm_is_raised_by(text, audited):
    audit = audited(text)
    assert audit.findings
    assert audit.exit_status(strict=True) == 0


def test_a_counterexample_breaks_the_step_as_it_was_read(last):
    finding = last(r"\[ Q = (a+b)^2 = a^2 + b^2 \]")
    a, b = (Fraction(finding.counterexample[name]) for name in "ab")
    assert finding.status == "refuted"
    assert (a + b) ** 2 != a**2 + b**2
    assert sb.check(finding.step).status == "refuted"


def test_a_step_that_holds_in_part_names_the_missing_range(last):
    text = r"Let $\eta > 0$. Then \[ Q \le e^\eta \le 1 + \eta + \eta^2 \]"
    finding = last(text)
    assert finding.status == "conditional"
    assert r"% symbounds: assume \eta \le 1" in repr(finding)
    assert last(text, assume="eta <= 1").status == "proved"


def test_the_link_after_an_approximation_is_judged(audited):
    audit = audited(r"\[ Q \approx 2n \le n \]")
    assert [finding.status for finding in audit.findings] == ["skipped", "refuted"]


def test_the_latest_definition_wins(last):
    text = r"Let $a = 3b$. Much later, let $a = 2b$. Then \[ Q = a + b = @b \]"
    assert last(text.replace("@", "3")).status == "proved"
    assert last(text.replace("@", "4")).status == "refuted"


def test_a_definition_may_follow_the_display(audited):
    audit = audited(r"\[ Q \le \eta n = \sqrt{n}, \] where $\eta = 1/\sqrt{n}$.")
    assert audit.findings[1].status == "proved"


def test_a_value_from_one_case_does_not_prove_a_step_of_the_next(last):
    text = r"When $t = 1$ all is well. We go on. Now the general case. \[ Q = t(t+1) = t^2 + t^3 \]"
    assert last(text).status != "proved"


def test_a_superscript_that_counts_steps_is_no_power(last):
    assert last(r"Let $w^{t+1} = w^t - g$. \[ Q = w^{t+1} - w^t = -g \]").status == "proved"
    assert last(r"Let $w^{t+1} = w^t - g$. \[ Q = w^{t+2} = w^2 w^t \]").status == "unknown"


def test_a_proof_uses_the_hypotheses_of_its_own_theorem_and_not_its_conclusion(audited):
    audit = audited(
        r"""\newtheorem{lemma}{Lemma}
        \begin{lemma}\label{a} Let $x \ge 2$. Then $f(x) \le 7y$. \end{lemma}
        \begin{lemma}\label{b} Let $0 < x < 1$. Then all is well. \end{lemma}
        \begin{proof}[Proof of Lemma \ref{a}] \[ Q \le 2x \le x^2 \]
        \[ f(x) \le 8y \] \end{proof}"""
    )
    *_, step, conclusion = audit.findings
    assert (step.status, step.theorem) == ("proved", "the proof of Lemma 1 [a]")
    assert step.json()["assumed"] == [{"fact": "x >= 2", "file": "paper.tex", "line": 2}]
    assert conclusion.status == "unknown"


def test_orders_are_judged(last):
    assert last(r"\[ Q \le 3n + \log n = O(n) \]").status == "proved"
    assert last(r"\[ Q \le n \log n = O(n) \]").status == "conditional"


@pytest.mark.parametrize(
    ("text", "right", "wrong"),
    [
        (r"\[ Q = np(1-p) \le n/@ \]", "4", "8"),
        (r"\[ Q \le \|u\|\|v\| \le \frac{\eta}{2}\|u\|^2 + \frac{1}{@\eta}\|v\|^2 \]", "2", "4"),
        (r"\[ Q = e^{(|x-a|-|x|)/b} \le e^{a/(@b)} \]", "1", "2"),
        (r"\[ Q \le \sum_{j=1}^J 2^{-j} d \le d/@ \]", "1", "2"),
        (r"\[ Q \le (1-\gamma)^k (f(x)-f(y)) \le e^{-@k\gamma} (f(x)-f(y)) \]", "", "2"),
        (r"\[ Q \le \frac{2C}{t+2} - \frac{2C}{(t+2)^2} \le \frac{2C}{t+@} \]", "3", "4"),
        (r"\[ Q = \int_0^1 F(t) dt - \frac12 \int_0^1 F(t) dt = \frac1@ \int_0^1 F(t) dt \]", "2", "3"),
        (r"\[ Q = \frac{x-m}{1-m} + 1 = \frac{@x + 1 - 2m}{1-m} \]", "", "2"),
        (r"\begin{align} Q &= 2\eta a - \eta^2 b \\ &= @a^2/b && (\eta = a/b) \end{align}", "", "2"),
        (r"Since $n \ge \ln(2/\delta)/\epsilon^2$, we have $2 e^{-n\epsilon^2/@} \le \delta$.", "1", "2"),
        (r"Recall that $1 + x \le e^{x/@}$.", "1", "2"),
        (r"The variance is $n \cdot s^2/n^2 = s^2/n^@$.", "1", "2"),
        (r"The error is at most $\epsilon/2 + \epsilon/@ \le \epsilon$.", "2", "1"),
        (r"\[ Q \le e^{-3 \ln k} \le \frac{1}{@k^3} \]", "", "2"),
    ],
)
def test_a_step_is_proved_and_a_slip_in_it_is_caught(text, right, wrong, audited):
    printed, slipped = (audited(text.replace("@", x)) for x in (right, wrong))
    assert printed.exit_status(strict=True) == 0
    pairs = [(a.status, b.status) for a, b in zip(printed.findings, slipped.findings, strict=True)]
    assert ("proved", "refuted") in pairs or ("proved", "conditional") in pairs


@pytest.mark.parametrize(
    "text",
    [
        r"Let $x^\top x = \|x\|^2$. For $y \perp u$, $Q = 3 y^\top y - (u^\top y)^2 = 3 y^\top y$.",
        r"If it is true, then $\Pr(A) = 1$, and if it is false, then $\Pr(A) \le 1/2$.",
        r"It is done if $t \le s$. Otherwise \[ Q = s - 2t \le -t. \]",
        r"Suppose that $d(a) = d(b)$. That cannot be. So we must have \[ d(a) \ge 1 + d(b). \]",
        r"\[ Q = (\mathbf{I} - \mathbf{A}) v = v - \mathbf{A} v \]",
        r"\[ Q = \epsilon + \ln(1 - \epsilon) = \Theta(\epsilon^2) \]",
        r"\[ Q \le 2 e^{-n\epsilon^2} \le \delta \] since $n \epsilon^2 \ge \ln(4/\delta)$.",
        r"Let $a < b$. Then \[ Q = a - b \ge 0, \] which implies $a \ge b$, a contradiction.",
        r"By Lemma 1, \[ Q \le (1 - \gamma) a \le a/2 \]",
        r"Let $c_1 = \dots = c_n = 1/n$. Then \[ Q = \sum_{i=1}^n c_i^2 = 1/n \]",
        r"\[ Q \le \frac{1 + \kappa}{t} \le \frac{2\kappa}{t} \]",
    ],
)
def test_what_the_context_may_justify_raises_no_alarm(text, audited):
    audit = audited(text)
    assert audit.findings
    assert audit.exit_status(strict=True) == 0


def test_the_arguments_of_a_binomial_are_counts(last):
    assert last(r"\[ Q \le \binom{n}{k} p^k \le (en/k)^k p^k \]").status == "proved"


def test_a_divergence_is_not_negative(last):
    assert last(r"\[ Q = a - D_{KL}(P\|R) \le a \]").status == "proved"


@pytest.mark.parametrize(
    "text",
    [
        r"Suppose that $b$ is non-positive. Then \[ Q \le 3b + 1 \le b + 1 \]",
        r"Let $m \le 1$. \[ Q \le m^2 \le m \]",
        r"\[ Q \le 2\ln p \le \ln p \]",
        r"\[ Q = (1+i)^2 = 2i \]",
        r"\[ Q = d(x^2) = 2x\,dx \]",
        r"\[ Q = E(X - EX)^2 = EX^2 - (EX)^2 \]",
        r"We work in $\mathbb{F}_2$. \[ Q = (a+b)^2 = a^2 + b^2 \]",
        r"Let $w \in \{0,1\}$. \[ Q = w^2 + w = 2w \]",
        r"Let $s \in \{-1,1\}$. \[ Q = (s+1)^2 = 2 + 2s \]",
        r"Let $P$ be a projection. \[ Q = (I - P)^2 = I - 2P + P^2 = I - P \]",
        r"Let $\pi \in (0,1)$. \[ Q \le \pi^2 \le \pi \]",
        r"Let $e$ be the number of edges. \[ Q \le e + 6 \le 2e \]",
        r"Then $v^\pi < v$.",
        r"\[ Q = (a+b)^T c = a^T c + b^T c \]",
        r"\[ Q = \int_0^1 dx [x + 1] = \int_0^1 dx [2 - x] \]",
        r"\[ Q = a\binom{1}{0} + b\binom{0}{1} = \binom{a}{b} \]",
        r"\[ Q = [n/2] + [(n+1)/2] = n \]",
        r"\[ Q = \log 1000 = 3 \]",
        r"\[ Q = \sin 30 = 1/2 \]",
        r"For large $n$, \[ Q \le n + 100 \le 2n \]",
        r"Dropping lower order terms, \[ Q = n^2 + n = n^2 \]",
        r"The following is wrong: \[ Q = (a+b)^2 = a^2 + b^2 \]",
        r"We choose $\eta$ to balance the terms: \[ Q = 1/\eta + \eta T = 2\eta T \]",
        r"There exists a constant $K$ such that for $0 < x < 1$ we have \[ Q \le 5x + x^2 \le Kx + Kx^2 \]",
        r"Let $H$ be largest with $A^H \le u$. Since $A^H \le u \le A^{H+1}$ we are done.",
        r"The two orders are $y_1 < y_0 < y_2$ and $y_1 < y_2 < y_0$.",
        r"\[ Q \le 2a + 2b < 2(a + b) \]",
        r"\[ Q = 3 \ln(2a) = \ln(2a)^3 \]",
        r"If $v = a^2 + b > a + b^2$, we stop.",
        r"We know that $a^2 \le b$. This is \[ \implies a^2 + b > 2b + a^2/2 \]",
        r"Suppose that $a < \mystery b$. Then \[ Q \le 2a + b \le a + 2b \]",
        r"\begin{align} Q &= a + a \displaybreak[3] \\ &= 2a \end{align}",
    ],
)
def test_other_conventions_raise_no_alarm(text, audited):
    audit = audited(text)
    assert audit.findings
    assert audit.exit_status(strict=True) == 0


@pytest.mark.parametrize(
    ("words", "step"),
    [
        (r"Let $x$ be a real number.", r"x \le 2x"),
        (r"Let $x$ be negative.", r"x \le 2x"),
        (r"Let $X \sim N(0,1)$.", r"X \le 2X"),
        (r"For $x \in [-1,1]$,", r"x \le 2x"),
        (r"Let $a, b$ be real numbers.", r"a^2 + b^2 \le (a+b)^2"),
        (r"For all real $a$ and $b$,", r"a^2 b \le a^2 b + a^2 b + 1"),
        (r"Let $a$ and $b$ be real.", r"b^2 a \le b^2 a + b^2 a + 1"),
        (r"Let $m \in \mathbb{R}$.", r"m \le m^2"),
        (r"It is not true that $x \ge 1$. So", r"x \le x^2"),
    ],
)
def test_a_convention_never_overrules_the_text(words, step, last):
    assert last(rf"{words} \[ Q \le {step} \]").status != "proved"


def test_an_equation_with_a_root_may_be_about_that_root(last):
    assert last(r"\[ Q = \phi^2 = \phi + 1 \]").status == "conditional"
    assert last(r"\[ Q = \phi^2 + 2 = \phi + 1 \]").status == "refuted"


def test_a_value_for_the_next_case_is_not_used(audited):
    audit = audited(r"\[ Q = 4\alpha = 3, \] while for $\alpha = 3/4$ there is more to do.")
    assert audit.findings[1].status != "proved"


def test_a_function_with_a_numbered_name_is_defined_at_every_argument(last):
    text = r"Let $h_1(x) = x^2$ and $h_2(x) = x^3$. Then \[ Q = h_1(2a) + h_2(a) = @a^2 + a^3 \]"
    assert [last(text.replace("@", k)).status for k in "42"] == ["proved", "refuted"]


def test_a_number_of_things_is_whole(last):
    finding = last(r"Let $t$ denote the number of classes. \[ Q \le t \le t^2 \]")
    assert finding.status == "proved"


TWO_PIECES = r"Let $f(x) = x^2$ for $x > 1$ and $f(x) = x$ for $x \le 1$."


@pytest.mark.parametrize(
    ("before", "step", "status"),
    [
        (r"Let $f(x) = x^2$ for $x > 1$.", r"f(2) + a &= 4 + a", "proved"),
        (r"Let $f(x) = x^2$ for $x > 1$.", r"f(2) + a &= 5 + a", "refuted"),
        (r"Let $f(x) = x^2$ for $x > 1$.", r"f(1/2) + a &= 1/4 + a", "unknown"),
        (r"For $x > 1$, let $f(x) = x^2$. Let $0 < y < 1$.", r"f(y) + 1 &= y + 1", "unknown"),
        (r"Define \[ f(x) = x^2, \quad x > 1. \] Let $0 < y < 1$.", r"f(y) + 1 &= y + 1", "unknown"),
        (r"Let $f(x) = -x$ for $x < 0$.", r"f(y) + 1 &\ge y + 1", "proved"),
        (TWO_PIECES + " Let $y > 2$.", r"f(y) + 1 &= y^2 + 1", "proved"),
        (TWO_PIECES, r"f(1/2) + f(3) &= 19/2", "proved"),
        (r"Let $f(x) = x^2$ if $x > 1$ and $f(x) = x$ otherwise.", r"f(3) + a &= 9 + a", "proved"),
        (r"Let $w_t = t$ for $t = 1, \dots, T$.", r"\sum_{s=1}^T w_s &= T(T+1)/2", "proved"),
        (r"Let $w_t = t$ for $t = 1, \dots, T$.", r"\sum_{s=0}^T w_s &= 1 + T(T+1)/2", "unknown"),
        (r"Let $w_t = t$ for $t = 1, \dots, T$.", r"w_{T+1} + T &= T", "unknown"),
    ],
)
def test_a_definition_is_used_only_in_its_range(before, step, status, last):
    assert last(chain(before + " Then", step)).status == status


def test_the_range_of_a_definition_is_listed_where_it_is_assumed(last):
    finding = last(chain(r"Let $f(x) = x^2$ for $x > 1$. Then", r"f(y) + 1 &\ge y + 1"))
    assert finding.status == "proved" and "y > 1" in finding.json()["unstated"]


def test_a_step_for_odd_numbers_is_not_refuted_at_an_even_one(last):
    step = r"\[ Q = n + \lceil n/2 \rceil = n + (n+1)/2 \]"
    assert last("For odd $n$, " + step).status == "unknown"
    assert last("For all $n$, " + step).status in ("refuted", "conditional")


def test_a_special_value_ends_with_its_paragraph(last):
    text = "For the special case $n = 0$, $0!$ is defined as 1.\n\nWe have \\[ Q = n + n^2 = n^3 \\]"
    assert last(text).status != "proved"


def test_an_order_is_not_wrong_at_the_pole_of_a_constant(last):
    assert last(r"\[ Q \le n/(b-1) + 1 = O(n/b) \]").status == "unknown"


@pytest.mark.parametrize(
    "text",
    [
        r"The word has length \[ \ell = |u v^k| = |u| + k|v| \]",
        r"\[ Q \le |V| + |V|^2 \le 2|V|^2 \]",
        r"Here $a$ and $b$ are bits. \[ Q = (a-b)^2 = a + b - 2ab \]",
        r"Let $b$ be a bit. \[ Q = (-1)^b = 1 - 2b \]",
        r"\[ Q = a \vee b = a + b - ab \]",
        r"Let $x \in \{0,1\}^n$. \[ Q = \sum_{i=1}^n x_i^2 = \sum_{i=1}^n x_i \]",
        r"Let $g \in G$. \[ Q = g^r g^{2r} = g^{2r} \]",
        r"For every prime $p$, \[ Q \le p + 2 \le 2p \]",
        r"If $x \in A$, then \[ Q \le x^2 \le x \]",
        r"If the two classes are alike, then \[ Q = 2ab = a^2 + b^2 \]",
        r"The recurrence gives \[ r^2 = r + 1. \]",
        r"The chance of dying out obeys \[ q^2 p + 1 - p = qp. \]",
        r"\[ A = \lbrace x : 1 \le 3x \le 2x \le 4 \rbrace \]",
        r"Given $a_i$, \[ Q = e^{it} e^{it} = \cos 2t + i \sin 2t \]",
        r"\[ Q = o_P(1) + o_P(1) = o_P(1) \]",
        r"Let $\hat\nu(t)$ be given. \[ Q = \hat\nu(2\sqrt{t}) = 4 \hat\nu(\sqrt{t}) \]",
        r"\[ Q = \mu(A) \nu + \mu \nu(A) = \mu \nu + \mu(A) \nu(A) \]",
        r"Let $\Gamma$ map a set to its neighbours. \[ Q \le \Gamma(S) + S \le 2\Gamma(S) \]",
        r"Take measures $\mu, \zeta$. \[ Q \le \zeta(F + 2) \le \zeta(F + 3) \]",
        r"\[ Q = \sum_{j=1}^J (w(A_j) - 1/J) w(A_j) = \sum_{j=1}^J w(A_j)^2 - 1/J \]",
        r"Substitute $x = t^3$. Then $dx = 3t^2\,dt$.",
        r"Let $W(x)$ be the voltage. \[ Q \le W_0(x) + x \le 2 W_0(x) \]",
        r"So $f(x) - f(y) \le L d(x,y)$. That is all. We go on. \[ Q \le f(y) - f(x) \le L d(x,y) \]",
    ],
)
def test_names_that_are_not_free_numbers_raise_no_alarm(text, audited):
    audit = audited(text)
    assert audit.findings
    assert audit.exit_status(strict=True) == 0


@pytest.mark.parametrize(
    "text",
    [
        r"Let $x$ be real. \[ Q \le |x| \le |x|^2 \]",
        r"Let $x \in K$. \[ Q = (x-y)^2 = x^2 - y^2 \]",
        r"Let $x \in \mathbb{R}^d$. \[ Q = x^2 + x^2 = 2x \]",
        r"Let $b$ be the width. \[ Q = b(b+1) = 2b \]",
        r"Let $\eta$ be a step size. If $f$ is convex, then \[ Q \le e^\eta \le 1 + \eta + \eta^2 \]",
        r"If the coin is biased, then \[ Q = \frac{1}{1-p} - 1 = \frac{2p}{1-p} \]",
        r"If we expand, then \[ Q = a(a+b) = a + ab \]",
        r"We have \[ (a-b)^2 = a^2 - b^2 \]",
        r"For all $x > 0$ we have \[ e^{2x} = e^{x^2} \]",
        r"We have \[ \sum_{t=1}^T t = T^2 - 2 \]",
        r"Given $a_i$, \[ Q = 2^{i-k} 2^k = 2^{i+1} \]",
    ],
)
def test_a_slip_among_free_numbers_is_still_caught(text, audited):
    assert audited(text).exit_status(strict=True) == 1


@pytest.mark.parametrize(
    "text",
    [
        r"Let $\Pr(A \cap B) = \Pr(A)\Pr(B)$. \[ Q = \Pr(A \cap C) = \Pr(A) \Pr(C) \]",
        r"Let $\mathrm{Var}(X) = \mathbb{E}[X^2]$. \[ Q = \mathrm{Var}(Y) = \mathbb{E}[Y^2] \]",
        r"""\newtheorem{lemma}{Lemma} For two coins we have $d(p,q) = \epsilon$ and $K(p,q) = 2\epsilon$.
        \begin{lemma} For every $p, q$, \[ d(p,q) \le K(p,q) \] \end{lemma}""",
        r"Hence $a v \ge 0$.",
    ],
)
def test_a_special_case_or_a_convention_proves_no_general_claim(text, last):
    assert last(text).status == "unknown"


@pytest.mark.parametrize(
    "text",
    [
        r"It follows that \begin{align} a + b &\le e^c \\ \ln(a + b) &\le c \end{align}",
        r"Hence $A u = s$. That is all. Later, we get $s = A u$.",
        r"Hence $A(u - v) + b = b$. That is all. Later, we get $u = v$.",
    ],
)
def test_a_step_is_not_proved_from_its_later_restatement(text, audited):
    assert audited(text).findings[0].status == "unknown"


def test_a_step_that_holds_for_large_p_is_not_refuted(last):
    assert last(r"\[ Q \le p + 2 \le 2p \]").status == "conditional"
