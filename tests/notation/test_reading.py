"""What a mathematician reads in each formula. The expected readings are model-labelled."""

import re
from fractions import Fraction

import mpmath
import numpy as np
import pytest

import symbounds as sb
from symbounds.core.domain import Domain, ForAll
from symbounds.core.formula import INFINITY, ONE, ZERO, Big, Name, Number, Order, Power, call, log
from symbounds.notation.macros import Macros
from symbounds.notation.quantities import implied_ranges
from symbounds.notation.read import (
    read_claim,
    read_domain,
    read_formula,
    read_limit,
    read_name,
    read_values,
)
from symbounds.notation.source import scan
from symbounds.notation.statements import Parser, readings
from symbounds.notation.text import plain
from symbounds.notation.tokens import latex_tokens

x, y, m, t, T, eps, delta = map(Name, ("x", "y", "m", "t", "T", "eps", "delta"))


def table(lines: str) -> list[tuple[str, ...]]:
    return [tuple(re.split(r"\s+==>\s+", line.strip())) for line in lines.strip().splitlines()]


READINGS = r"""
    $kl + n(k+1)$                           ==> k*l + n*(k+1)
    e^{-t^2/2\sigma^2}                      ==> exp(-t^2/(2*sigma^2))
    1/2n + 1/n\sum_{i=1}^n i                ==> 1/(2*n) + Sum(i, (i, 1, n))/n
    \ln 2m + \log n/n + \log 1/x            ==> log(2*m) + log(n)/n + log(1/x)
    \log n \log\log n + \log n\, d          ==> log(n)*log(log(n)) + d*log(n)
    \log_{10} x + \log_2^2 n + \lg n        ==> log10(x) + log2(n)^2 + log(n, 2)
    \log(n)^2 + \log n^2 + \ln^{3/2} n      ==> log(n)^2 + log(n^2) + log(n)^(3/2)
    \sin^{-1} x + \cosh\lambda t            ==> asin(x) + cosh(lambda*t)
    |\log x| + ||a|-|b|| + 2|a||b|          ==> abs(log(x)) + abs(abs(a)-abs(b)) + 2*abs(a)*abs(b)
    \sqrt2 x + \sqrt[n]{x} + \sqrt n m      ==> sqrt(2)*x + x^(1/n) + sqrt(n)*m
    \frac{n}2 + \dfrac ab + {a \over b+1}   ==> n/2 + a/b + a/(b+1)
    2^{n}n! + {n \choose k}                 ==> 2^n*factorial(n) + binomial(n, k)
    \sigma^2_i + {\sigma_1}^2               ==> sigma_i^2 + sigma_1^2
    [x]_+ + (y)^+ + (a \wedge b)            ==> max(x, 0) + max(y, 0) + min(a, b)
    1{,}000 + 10\,000 + 1,000,000 + 5\%     ==> 1011000.05
    \sum_{1\le i\le n} i + \sum_{k\ge1} 2^{-k}   ==> Sum(i, (i, 1, n)) + Sum(2^-k, (k, 1, oo))
    \sum_{i\in[n]} i + n                    ==> Sum(i, (i, 1, n)) + n
    \sum_{i=1}^n i + i^2                    ==> Sum(i + i^2, (i, 1, n))
    (\sum_{i=1}^n i) + i^2                  ==> Sum(i, (i, 1, n)) + i^2
    \int_0^1 d\sqrt{u}\,\mathrm{d}u         ==> Integral(d*sqrt(u), (u, 0, 1))
    \int_0^1 du [u+1] + \int_0^2 dv\sqrt{v}  ==> Integral(u + 1, (u, 0, 1)) + Integral(sqrt(v), (v, 0, 2))
    \exp{-x} + exp(y) + \operatorname{erf}(x)    ==> exp(-x) + exp(y) + erf(x)
    \Gamma(n+1) + \gamma(n+1) + W_{-1}(x)   ==> gamma(n+1) + gamma*(n+1) + LambertW(x, -1)
    2\,\text{OPT}                           ==> 2*OPT
    \frac{n}{2}% half                       ==> n/2
    \begin{cases} 1, & \text{if } x>0, \\ -1, & x\le 0.\end{cases}   ==> Piecewise((1, x > 0), (-1, True))
    x² + y₁² + aⁿ⁺¹ + e^(−x²/2)             ==> x^2 + y_1^2 + a^(n+1) + exp(-x^2/2)
    ⌈log₂ n⌉ + ∛x + ¼x + 5 %                ==> ceil(log2(n)) + x^(1/3) + x/4 + 1/20
    ∑ᵢ₌₁ⁿ 1/i + ε^10                        ==> Sum(1/i, (i, 1, n)) + epsilon^10
    2m + n! + |x| + -2^2 + 2^3^2            ==> 2*m + factorial(n) + Abs(x) + 508
    \ln 2/\delta + \sin\pi/2 + 1/2\log n    ==> log(2/delta) + 1 + log(n)/2
    2^10 \epsilon^0.5                       ==> 1024*sqrt(epsilon)
    m^{(1-\alpha)} + p^{(n-k)}              ==> m^(1-alpha) + p^(n-k)
    sqrt n + (n choose k) + x.^2            ==> sqrt(n) + binomial(n, k) + x^2
    np.minimum(x, math.pi) + np.e           ==> min(x, pi) + e
    logH + logp                             ==> `logH` + `logp`
    -a // 2 - b // 3                        ==> floor(-a/2) - floor(b/3)
    sum(i*j for i in range(n) for j in range(1, i + 1))   ==> Sum(i*j, (j, 1, i), (i, 0, n - 1))
    Sum[i j, {i, 1, n}, {j, 1, i}]          ==> Sum(i*j, (j, 1, i), (i, 1, n))
    Log[2, n] + Gamma[n] Pi + E^x           ==> log2(n) + gamma(n)*pi + exp(x)
    \sum_{i=1}^n a_i + b_i + c_i + 1        ==> Sum(a_i + b_i + c_i, (i, 1, n)) + 1
    \sum_{i=1}^n i + 1 - i^2                ==> Sum(i + 1 - i^2, (i, 1, n))
    \sum_{i=1}^n \sum_{j=1}^m ij + j + i    ==> Sum(Sum(i*j + j, (j, 1, m)) + i, (i, 1, n))
    \sum_{i=1}^n i + \max_i b_i             ==> Sum(i, (i, 1, n)) + `\max_i b_i`
    \sum_{t=1}^T t + |t - 1| + n_{train}    ==> Sum(t + abs(t - 1), (t, 1, T)) + n_train
    \sum_{1\le i<j\le n} a_i + a_j + n      ==> n + `\sum_{1\le i<j\le n} (a_i + a_j)`
    \prod_{i=1}^n 1 - 1/i                   ==> Product(1 - 1/i, (i, 1, n))
    \prod_{i=1}^n i / \prod_{i=1}^m 2i      ==> Product(i, (i, 1, n))/Product(2*i, (i, 1, m))
    \prod_{i=1}^n \frac{i}{n}               ==> Product(i/n, (i, 1, n))
    Σ_{t≥1} 1/t² + Σ_{i∈[n]} i              ==> Sum(1/t^2, (t, 1, oo)) + Sum(i, (i, 1, n))
    \log |S||A| + \log 2\|x\|               ==> log(abs(S)*abs(A)) + log(2*`\|x\|`)
    \cos 2\pi k/n + \arctan 1/x + √1/n      ==> cos(2*pi*k/n) + atan(1/x) + sqrt(1/n)
    e^{-t^2/2\|a\|^2}                       ==> exp(-t^2/(2*`\|a\|`^2))
    $h(x+y) - h(x)$                         ==> `h(x+y)` - h(x)
    \ell_t(w - \eta) + \ell(\ell + 1)       ==> `\ell_t(w - \eta)` + ell*(ell + 1)
    \operatorname{Var} X + \mathrm{tr} AB   ==> Var(X) + `\mathrm{tr}(AB)`
    $err(h) + const + abcd$                 ==> `err(h)` + const + a*b*c*d
    \underbrace{a+b}_{A} \cdot c            ==> (a + b)*c
    a \underbrace{-b}_{\le 0} + n{-}1       ==> a - b + n - 1
    \underset{I}{\underbrace{a+b}}          ==> a + b
    log(m)^1/m + x^1/m^2 + eps^-2/delta     ==> log(m)/m + x/m^2 + 1/(eps^2*delta)
    \frac{1}{2}\frac{1}{3}                  ==> 1/6
    \int_0^1 \frac{x\,dx}{1+x} + 1          ==> Integral(x/(1 + x), (x, 0, 1)) + 1
    \int_1^n \frac{dt}{t} \log t            ==> Integral(log(t)/t, (t, 1, n))
    \int_0^1 \frac{dn}{1+x} dx              ==> Integral(d*n/(1 + x), (x, 0, 1))
    5E-3·ε + x_-1                           ==> 0.005*epsilon + x_{-1}
"""


@pytest.mark.parametrize(("source", "meaning"), table(READINGS))
def test_readings(source: str, meaning: str) -> None:
    assert sb.parse(source) == sb.parse(meaning)


MACROS = r"""
    \DeclarePairedDelimiter{\paren}{(}{)} \newcommand\half{\tfrac12} \newcommand{\sq}[2][2]{#2^{#1}}
    \let\root\sqrt \renewcommand{\sqrt}[1]{\root{#1}} \def\at(#1,#2){#1-#2} % \def\half{3}
    \DeclareMathOperator{\Log}{log} \providecommand{\half}{4} \NewDocumentCommand{\twice}{m}{2#1}
"""


def test_macros() -> None:
    found = sb.parse_latex(
        r"\paren*{1+x}\paren[\big]{y} + \half\sq a\sq[3]b + \sqrt{\at(u,v)}\Log\twice n", MACROS
    )
    assert found == sb.parse("(1+x)*y + a^2*b^3/2 + sqrt(u-v)*log(2*n)")


REFUSALS = r"""
    x*(x+1              ==> never closed        ==> (
    n(k+1)              ==> n*(...)             ==> (
    \int_0^1 dP(x)      ==> differential        ==> \
    sqr(x)              ==> not a known         ==> (
    1/2m                ==> two readings        ==> m
    d/n\log n           ==> two readings        ==> \
    \log n/\delta       ==> two readings        ==> /
    √2x                 ==> two readings        ==> x
    \log |H|/\delta     ==> two readings        ==> /
    \log 2/\epsilon     ==> two readings        ==> /
    \cos x/2            ==> two readings        ==> /
    \sigma^22^n         ==> first digit         ==> 2
    e^-2n               ==> part of the exponent    ==> n
    n^1/2               ==> part of the exponent    ==> /
    n logn              ==> n*log(n)            ==> l
    5 % 2               ==> remainder           ==> %
    2e−2nε²             ==> lowered an exponent ==> −
    4 × 10−3            ==> lowered an exponent ==> −
    ln(1/δ)/ε2          ==> exponent            ==> 2
    (b − a)2            ==> exponent            ==> 2
    2 3                 ==> sign is missing     ==> 3
    1½                  ==> mixed number        ==> ½
    \foo + 1            ==> macros              ==> \
    \frac{dy}{dx}       ==> derivative          ==> \
    1 + \dots + n       ==> dots                ==> \
    x \le y + O(1)      ==> not one quantity    ==> O
    x \le 1 \quad \text{when small}  ==> words  ==> \
    x \le 2\text{ true risk}         ==> words  ==> \
    2{a+b}\pi           ==> braces              ==> {
    \pi{-b}             ==> braces              ==> {
    L/2\|x\|^2          ==> below the line      ==> \
    1/\sqrt{2}e^{-x}    ==> below the line      ==> e
    \log p(1-p)         ==> inside the function ==> (
    \log m|H|           ==> inside the function ==> |
    \log 4/\alpha       ==> two readings        ==> /
    \log_22n            ==> first digit         ==> 2
    \prod_{i=1}^n i/n < 1           ==> inside the product  ==> <
    \log\sum_i e^{x_i} - x_i        ==> inside the operator ==> -
    $c^T x$             ==> transpose           ==> ^
    e^-λt               ==> part of the exponent    ==> t
    e^-x^2/2            ==> part of the exponent    ==> /
    x^1/p               ==> part of the exponent    ==> /
    (1-delta)^1/m       ==> part of the exponent    ==> /
    n^-2/3              ==> part of the exponent    ==> /
    n^-1/(d+2)          ==> part of the exponent    ==> /
    loglog n            ==> n*log(n)            ==> l
    dlog(x)             ==> n*log(n)            ==> d
    log 2 n             ==> inside the function ==> n
    gamma(1-gamma)      ==> a variable here     ==> g
    2 * n choose k      ==> brackets            ==> 2
    abs x               ==> brackets            ==> a
    3x10^-3             ==> 3e-3                ==> x
    0.1\overline{6}     ==> repeating           ==> \
    Σᵢ xᵢ               ==> may be a sum        ==> Σ
    x < 1 or y < 1      ==> words               ==> o
    x ≤ 1 when y < 1    ==> words               ==> w
    x < 1 \text{ where } y < 1      ==> words   ==> \
    x < y \quad \text{up to constants}  ==> words   ==> \
    x > 0 \wedge y > 0  ==> between relations   ==> \
    x \le y \\ -z \le w ==> new claim           ==> -
"""


@pytest.mark.parametrize(("source", "cause", "marked"), table(REFUSALS))
def test_refusals_mark_the_place(source: str, cause: str, marked: str) -> None:
    with pytest.raises(sb.SymboundsError) as refusal:
        sb.parse(source)
    reason, line, caret = str(refusal.value).splitlines()
    assert cause in reason
    assert line[caret.index("^")] == marked


def test_formula_text_is_not_code() -> None:
    with pytest.raises(sb.SymboundsError):
        sb.parse("__import__('os').getcwd()")


@pytest.mark.parametrize(
    "spellings",
    [
        ["eps", "epsilon", r"\epsilon", r"\varepsilon", "ε", "ϵ"],
        ["c1", "c_1", "c_{1}", "c₁", "$c_1$"],
        ["d_vc", "$d_{vc}$", r"d_{\text{vc}}", r"d_\mathrm{vc}"],
        ["KL", r"\mathrm{KL}", "`KL`"],
        ["$x^*$", "$x^{*}$", r"x^\star", "x_star"],
        [r"\hat p", r"\widehat{p}", "p_hat", "p̂"],
        [r"\|x\|_\infty", r"\left\lVert x \right\rVert_{\infty}", "‖x‖_∞", r"||x||_\infty"],
        [r"\mathbb E[X]", r"\mathbb{E}(X)", r"\E X", "E[X]", "𝔼[X]"],
        [r"\Pr[X \geq t]", r"\mathbb{P}\left(X\ge t\right)"],
        [r"\mathrm{KL}(P\|Q)", r"KL(P \| Q)", r"\text{KL}(P||Q)"],
        [r"\min_\eta a/\eta + b\eta", r"\min_{\eta} (a/\eta + b\eta)"],
        [r"\det A", r"\det(A)"],
    ],
    ids=lambda spellings: spellings[0],
)
def test_one_name_however_spelled(spellings: list[str]) -> None:
    assert len(set(map(read_name, spellings))) == 1


def test_different_quantities_stay_different() -> None:
    sources = [
        r"\|x\|",
        r"\|x\|_1",
        r"\E[X^2]",
        r"\E[X]",
        r"V^\pi(s)",
        "$V(s)$",
        "$x'$",
        "$x^{(1)}$",
        "x_1",
        "x",
    ]
    sources += [r"\Pr(X>t)", r"\Pr(X\ge t)", r"\mathrm{tr}(ABC)", r"\mathrm{tr}(ACB)", r"\tau_H(2m)"]
    assert len(set(map(read_name, sources))) == len(sources)


@pytest.mark.parametrize("source", [r"\epsilon + \varepsilon", "eps + epsilon", "c1 - c_1"])
def test_two_spellings_in_one_formula_are_refused(source: str) -> None:
    with pytest.raises(sb.SymboundsError, match="two spellings"):
        sb.parse(source)


@pytest.mark.parametrize(
    ("source", "later"),
    [
        ("g_t", "g_{t+1}"),
        (r"\|x_t - x^*\|", r"\|x_{t+1} - x^*\|"),
        (r"\Pi_H(2t)", r"\Pi_H(2(t+1))"),
        (r"\Pr(X_t > 1)", r"\Pr(X_{t+1} > 1)"),
        (r"\theta^{(t)}", r"\theta^{(t+1)}"),
    ],
)
def test_a_quantity_depends_on_its_index(source: str, later: str) -> None:
    assert t in read_name(source).variables()
    assert read_name(source).substitute({t: t + 1}) == read_name(later)


def test_a_digit_after_a_hole_is_not_part_of_it() -> None:
    name = read_name(r"\sum_{t 1 \cup S} g_t")
    assert read_name(plain(name)) == name


def test_implied_ranges() -> None:
    norm, chance, other = map(read_name, (r"\|w\|_2", r"\Pr(X > t)", r"\E[X]"))
    assert set(implied_ranges([norm, chance, other, x])) == {norm >= 0, chance >= 0, chance <= 1}


def test_the_tree_is_as_written() -> None:
    assert read_formula("x/x") == x * Power(x, -ONE)
    assert read_formula("Sum(log2(t), (t, 1, T))") == Big("sum", call("log_base", t, 2), t, ONE, T)


def test_a_display_gives_its_links() -> None:
    display = r"""\begin{align*}
        x &\overset{(a)}{\le} y && \text{by Lemma 2} \\[2pt]
          &< m \nonumber \\
          &\quad + 1, \label{eq:a} \\
        t &\ge 2 \qquad T \ge 3.
    \end{align*}"""
    assert read_claim(display) == (x <= y, y < m + 1, t >= 2, T >= 3)


def test_a_row_that_opens_with_a_minus() -> None:
    two_claims = (x <= y, -t <= m)
    assert read_claim(r"x \le y, \\ -t \le m") == read_claim(r"x &\le y \\ -t &\le m") == two_claims
    assert read_claim(r"x &\le y \\ &\quad - t \le m") == (x <= y - t, y - t <= m)
    assert read_claim(r"x &\le y \\ - t \\ &\le m") == (x <= y - t, y - t <= m)


def test_an_equation_number_is_no_argument() -> None:
    with pytest.raises(sb.SymboundsError):
        read_claim(r"x \le y \quad (1)")


def test_a_long_run_of_sums_is_read() -> None:
    found = read_formula(" + ".join([r"\sum_{t=1}^T t + 1"] * 200))
    assert found.parts == (Big("sum", t, t, ONE, T), ONE) * 200


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_a_comment_ends_with_its_line(newline: str) -> None:
    assert len(read_claim(rf"x &\le y % first{newline}\\ &\le m")) == 2


def test_orders() -> None:
    assert read_claim("x = O(log(m))") == read_claim(r"x \lesssim \ln m") == (Order(x, "O", log(m)),)
    assert read_claim("x = Ω(m)") == read_claim("x ≳ m") == (Order(x, "Omega", m),)
    assert read_claim(r"x \in \Theta(m)") == read_claim("x ≍ m") == (Order(x, "Theta", m),)
    with pytest.raises(sb.SymboundsError):
        read_claim(r"x = \tilde O(m)")


g = read_name("g_t")


@pytest.mark.parametrize(
    ("source", "domain"),
    [
        ("0 < eps, delta < 1", Domain((ZERO < eps, ZERO < delta, eps < 1, delta < 1))),
        ("x, y > 0", Domain((x > 0, y > 0))),
        ("2*m >= x, y > 0", Domain((2 * m >= x, y > 0))),
        ("x > 0 and y < 1; m, T in Z", Domain((x > 0, y < 1), frozenset([m, T]))),
        (r"m \in \mathbb{N}", Domain((m >= 1,), frozenset([m]))),
        ("x in (0, 1], y in (-oo, 2)", Domain((Number(Fraction(0)) < x, x <= 1, y < 2))),
        ("g_t <= 1 for all t", Domain(universals=(ForAll(g <= 1, t),))),
        ("g_t <= 1 for 1 <= t <= T", Domain(universals=(ForAll(g <= 1, t, ONE, T),))),
        (r"g_t \le 1, \quad \forall t > 0", Domain(universals=(ForAll(g <= 1, t, ONE),))),
        ("g_t <= 1 for all positive t", Domain(universals=(ForAll(g <= 1, t, ONE),))),
        ("g_t <= 1 for all t > 0.5", Domain(universals=(ForAll(g <= 1, t, ONE),))),
        (r"\forall t \in [T]: g_t \le 1", Domain(universals=(ForAll(g <= 1, t, ONE, T),))),
    ],
)
def test_assumptions(source: str, domain: Domain) -> None:
    assert read_domain(source) == domain


@pytest.mark.parametrize("source", ["x > 0 or y > 0", "x in {0.5, 1.5}", "f(x) > 0 for all x in (0, 1)"])
def test_assumptions_that_a_domain_cannot_hold_are_refused(source: str) -> None:
    with pytest.raises(sb.SymboundsError):
        read_domain(source)


def test_a_real_variable_is_not_positive_by_default() -> None:
    assert read_domain("real x").signed == read_domain("x in R").signed == {x}


def test_numbers_are_exact() -> None:
    for twentieth in (0.05, "0.05", "5e-2", "1/20", Fraction(1, 20), np.float32(0.05)):
        assert read_formula(twentieth) == Number(Fraction(1, 20))
    assert read_formula(mpmath.mpf(-3) / 8) == Number(Fraction(-3, 8))
    assert read_formula("1e-400") == Number(Fraction(1, 10**400))
    for wrong in (float("nan"), True, 1j, None, b"x"):
        with pytest.raises(sb.SymboundsError):
            read_formula(wrong)


def test_values_and_limits() -> None:
    assert read_values("m=10,000,eps=0.1") == read_values({"m": 10_000, "ε": 0.1})
    assert read_limit("m -> oo") == read_limit(r"m \to \infty") == read_limit("m → ∞") == (m, INFINITY)
    assert read_limit("eps -> 0+") == read_limit(r"\epsilon \downarrow 0") == (eps, ZERO)
    with pytest.raises(sb.SymboundsError, match="two values"):
        read_values({"eps": 1, "epsilon": 2})


def test_signs_keep_their_offsets_through_macros() -> None:
    macros = Macros(r"\newcommand{\display}[1]{\[ #1 \]}")
    macros.define(scan(r"\def\atmost{\leq}"))
    source = r"\display{x < y \atmost 2}"
    parser = Parser(latex_tokens(macros.expand(scan(source, offset=100))))
    assert [claim.at - 100 for claim in parser.whole(parser.claims)] == [11, 15]


def test_other_readings() -> None:
    def every(source: str) -> list[str]:
        return [plain(formula) for formula in readings(latex_tokens(scan(source)), Parser.formula)]

    assert every(r"R/L\sqrt{t}") == ["R/(L*sqrt(t))", "R*sqrt(t)/L"]
    assert every("f(1-p)") == ["`f(1 - p)`", "f*(1 - p)"]
    assert every("x + 1") == ["x + 1"]


def test_a_first_power_over_a_name_is_printed_so_that_it_reads_back() -> None:
    assert sb.evaluate(plain(Power(x, ONE) / y), "x=6, y=2") == 3


@pytest.mark.parametrize("text", ["\rho^2", "2\tau", "\nu + 1", "a \times b", "x \ne y", "\frac{1}{2}"])
def test_latex_from_a_string_that_is_not_raw_is_refused(text):
    with pytest.raises(sb.SymboundsError, match="raw string"):
        sb.parse(text)


def test_tabs_and_line_breaks_are_still_blanks():
    assert sb.parse("\tx +\r\nu +\n\tau +\ne^x") == sb.parse("x + u + au + exp(x)")


def test_a_fence_in_braces_is_a_fence():
    assert sb.parse_latex(r"{\lVert x{\rVert}}_1 + {|}y{|}") == sb.parse_latex(r"\|x\|_1 + |y|")
