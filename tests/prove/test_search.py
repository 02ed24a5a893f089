"""Classical inequalities, one or two for each method of the search, and how their proofs read."""

import pytest

import symbounds as sb

KL = "p*log(p/q) + (1-p)*log((1-p)/(1-q))"
BINOMIAL = "binomial(n,k)*p^k*(1-p)^(n-k)"
LAW = "n in N; p_i > 0 for all i; Sum(p_i,(i,1,n)) = 1"
OGD = "r_t <= (d_t - d_{t+1})/(2*eta) + eta*g_t^2/2 for all t; g_t^2 <= G^2 for all t; d_t >= 0 for all t"

THEOREMS = {
    "a stationary point": ("log(1+x) <= x", "x > -1"),
    "Bennett to Bernstein": ("(1+x)*log(1+x) - x >= x^2/(2 + 2*x/3)", "x >= 0"),
    "Pinsker": (f"{KL} >= 2*(p-q)^2", "0 < p < 1; 0 < q < 1"),
    "Pinsker, inverted": ("Abs(p-q) <= sqrt(c/2)", f"0 < p < 1; 0 < q < 1; {KL} <= c"),
    "Hoeffding's lemma": ("p*exp(t*(1-p)) + (1-p)*exp(-t*p) <= exp(t^2/8)", "0 <= p <= 1"),
    "Young": ("a^t*b^(1-t) <= t*a + (1-t)*b", "a > 0; b > 0; 0 <= t <= 1"),
    "Bernoulli": ("(1-x)^n >= 1 - n*x", "0 <= x <= 1; n >= 1"),
    "Jordan, by concavity": ("sin(x) >= 2*x/pi", "0 <= x <= pi/2"),
    "Goemans and Williamson, by bisection": ("acos(x)/pi >= 0.878*(1-x)/2", "-1 <= x <= 1"),
    "Mills' ratio, by a limit": ("erfc(x) <= exp(-x^2)/(x*sqrt(pi))", "x > 0"),
    "Cauchy-Schwarz in three dimensions": ("(a*x + b*y + c*z)^2 <= (a^2+b^2+c^2)*(x^2+y^2+z^2)", None),
    "a quadratic hypothesis": ("x <= a^2 + 2*b", "x >= 0; a >= 0; b >= 0; x <= a*sqrt(x) + b"),
    "a chain of hypotheses": ("Abs((a-y)^2 - (b-y)^2) <= 4*M*Abs(a-b)", "|a| <= M; |b| <= M; |y| <= M"),
    "Shalev-Shwartz and Ben-David, A.2": ("x >= a*log(x) + b", "a >= 1; b > 0; x >= 4*a*log(2*a) + 2*b"),
    "a VC sample size": (
        "4*(2*e*m/d)^d*exp(-eps^2*m/8) <= delta",
        "d >= 1; 0 < eps < 1; 0 < delta < 1; m >= 10/eps^2*(d*log(80/eps^2) + log(4/delta))",
    ),
    "floors": ("floor(x) + floor(y) <= floor(x+y)", None),
    "whole numbers only": ("2^n >= n^2", "n in Z; n >= 4"),
    "Robbins": ("n! >= sqrt(2*pi*n)*(n/e)^n*exp(1/(12*n+1))", "n in N"),
    "Pascal's rule": ("binomial(n,k) == binomial(n-1,k) + binomial(n-1,k-1)", "n in Z; k in N; n > k"),
    "Sauer's bound": ("Sum(binomial(m,i),(i,0,d)) <= (e*m/d)^d", "m in Z; d in N; m >= d"),
    "the binomial theorem": ("Sum(binomial(n,k)*p^k*(1-p)^(n-k),(k,0,n)) == 1", "n in N; 0 < p < 1"),
    "the harmonic sum": ("Sum(1/t,(t,1,T)) >= log(T) + 1/2", "T in N"),
    "a geometric sum": ("Sum(t*r^t,(t,1,T)) <= r/(1-r)^2", "T in N; 0 < r < 1"),
    "the birthday problem": ("Product(1-i/n,(i,1,k)) <= exp(-k*(k+1)/(2*n))", "k in N; n > k"),
    "an infinite sum": ("Sum(1/t^2,(t,s+1,oo)) <= 1/s", "s in N"),
    "the Gaussian tail": ("Integral(exp(-t^2/2),(t,x,oo)) >= x/(1+x^2)*exp(-x^2/2)", "x >= 0"),
    "Dudley's integral": ("Integral(sqrt(log(a/u)),(u,0,a)) <= a", "a > 0"),
    "the double angle": ("1 - cos(x) == 2*sin(x/2)^2", None),
    "Lambert W": ("LambertW(x) >= log(x) - log(log(x))", "x >= e"),
    "the binomial variance": (f"Sum((k-n*p)^2*{BINOMIAL},(k,0,n)) == n*p*(1-p)", "n in N; 0 < p < 1"),
    "an inverse moment, by a shift": (f"Sum({BINOMIAL}/(k+1),(k,0,n)) <= 1/((n+1)*p)", "n in N; 0 < p < 1"),
    "the Poisson variance": ("Sum((k-l)^2*exp(-l)*l^k/k!,(k,0,oo)) == l", "l > 0"),
    "a union bound over all times": ("Sum(6*delta/(pi^2*t^2),(t,1,oo)) <= delta", "delta > 0"),
    "Leibniz, for a finite sum": ("Sum((-1)^(k+1)/k,(k,1,n)) <= 1", "n in N"),
    "Leibniz, for Kolmogorov's series": ("Sum((-1)^(k-1)*exp(-2*k^2*x^2),(k,1,oo)) <= exp(-2*x^2)", "x > 0"),
    "the integral test": ("Sum(log(t)/t,(t,1,T)) <= log(T)^2/2 + 1", "T in N"),
    "a sum read backwards": ("Sum(1/(T-t+1),(t,1,T)) <= 1 + log(T)", "T in N"),
    "a sum of sums": ("Sum(Sum(1/sqrt(s),(s,1,t))/t,(t,1,T)) <= 4*sqrt(T)", "T in N"),
    "a finite sum in a series": ("Sum(Sum(s/t^4,(s,1,t)),(t,1,oo)) <= 2", None),
    "the geometric series": ("Sum(x^k,(k,0,oo)) == 1/(1-x)", "-1 < x < 1"),
    "the mean of a geometric law": ("Sum(k*p*(1-p)^(k-1),(k,1,oo)) == 1/p", "0 < p <= 1"),
    "a law of large powers": ("(x-1)^100*(1-x) == (1-x)^101", None),
    "the logarithm of a large power": ("log((x-1)^100) == 100*log(1-x)", "x < 1"),
    "the limit of a large power": ("(1-1/x)^100 >= 1 - 100/x", "x >= 1"),
    "the integral of a large power": ("Integral((1+t)^100,(t,0,x)) == ((1+x)^101-1)/101", "x > 0"),
    "Gamma near 0": ("gamma(x+1) >= (x/e)^x", "x > 0"),
    "Gautschi": ("gamma(x+1)/gamma(x+s) >= x^(1-s)", "x > 0; 0 < s < 1"),
    "an identity, by its derivative": ("asinh(x) == log(x + sqrt(x^2+1))", None),
    "Cauchy-Schwarz for a sequence": ("Sum(a_t,(t,1,T)) <= sqrt(T*Sum(a_t^2,(t,1,T)))", "T in N"),
    "the alternating binomial sum": ("Sum((-1)^k*binomial(n,k),(k,0,n)) == 0", "n in N"),
    "the binomial theorem, for any sign": ("Sum(binomial(n,k)*x^k,(k,0,n)) == (1+x)^n", "n in N"),
    "Binet, at a shifted point": ("digamma(x+1/2) > log(x)", "x > 0"),
    "the recurrence of digamma": ("digamma(x+1) - digamma(x) == 1/x", "x > 0"),
    "a discounted return": ("Sum(g^k*r_k,(k,0,T)) <= R/(1-g)", "T in N; 0 <= g < 1; 0 <= r_k <= R for all k"),
    "the tail of a discounted return": (
        "|Sum(g^k*r_k,(k,T,oo))| <= R*g^T/(1-g)",
        "T in N; 0 < g < 1; |r_k| <= R for all k",
    ),
    "a bounded sequence, squared": ("Sum(r_k^2/k^2,(k,1,n)) <= 2*R^2", "n in N; 0 <= r_k <= R for all k"),
    "the greatest entropy": ("-Sum(p_i*log(p_i),(i,1,n)) <= log(n)", LAW),
    "Gibbs": ("Sum(p_i*log(p_i/q_i),(i,1,n)) >= 0", f"{LAW}; q_i > 0 for all i; Sum(q_i,(i,1,n)) = 1"),
    "Jensen, with weights": ("Sum(p_i*exp(x_i),(i,1,n)) >= exp(Sum(p_i*x_i,(i,1,n)))", LAW),
    "a mean is at most a bound": ("Sum(p_i*x_i,(i,1,n)) <= M", f"{LAW}; x_i <= M for all i"),
    "a round of Hedge": (
        "log(Sum(p_i*exp(-l_i),(i,1,n))) <= Sum(p_i*(l_i^2/2 - l_i),(i,1,n))",
        f"{LAW}; l_i >= 0 for all i",
    ),
    "Jensen, for a logarithm": (
        "Sum(p_i*log(1+x_i),(i,1,n)) <= log(1+Sum(p_i*x_i,(i,1,n)))",
        f"{LAW}; x_i >= 0 for all i",
    ),
    "a determinant, by its trace": (
        "Sum(log(1+x_i),(i,1,d)) <= d*log(1+S/d)",
        "d in N; x_i >= 0 for all i; Sum(x_i,(i,1,d)) <= S",
    ),
    "a random binary matrix is often invertible": ("Product(1-2^(-k),(k,1,n)) >= 1/4", "n in N"),
    "Euler's product for sinh": ("Product(1+a/k^2,(k,1,oo)) <= exp(2*a)", "a > 0"),
    "the capacity of a fading channel": ("Integral(log(1+a*x)*exp(-x),(x,0,oo)) <= a", "a > 0"),
    "the binomial law, with its ends": (f"Sum({BINOMIAL},(k,0,n)) == 1", "n >= 0; 0 <= p <= 1"),
    "numbers too large to write out": ("factorial(10^9) > 10^(10^9)", None),
    "summation by parts": (
        "Sum((d_t - d_{t+1})*sqrt(t),(t,1,T)) <= D*sqrt(T)",
        "T in N; 0 <= d_t <= D for all t",
    ),
    "online gradient descent": ("Sum(r_t,(t,1,T)) <= d_1/(2*eta) + eta*G^2*T/2", f"T in N; eta > 0; {OGD}"),
    "the Frank-Wolfe recurrence": (
        "a_T <= 2*C/(T+2)",
        "T in Z; T >= 0; C > 0; a_0 <= C; a_{t+1} <= (1-2/(t+2))*a_t + 2*C/(t+2)^2 for all t >= 0",
    ),
}


@pytest.mark.parametrize("name", THEOREMS)
def test_a_known_theorem_is_proved_saved_and_told(name):
    verdict = sb.check(*THEOREMS[name], timeout=120)
    assert verdict.status == "proved"
    assert sb.verify(verdict.json())
    assert 1 <= len(verdict.proof.steps) <= 15


@pytest.mark.parametrize("bounds", ["r_k <= 1 for all k", "0 <= r_k <= 1 for all k >= 1"])
def test_a_series_needs_bounds_on_both_sides_of_every_term(bounds):
    """It diverges if r_k = -2^k, and r_0 may be 3."""
    assert sb.check("Sum(r_k/2^k,(k,0,oo)) <= 2", bounds).status != "proved"


@pytest.mark.parametrize(("bound", "status"), [("2.1", "refuted"), ("2.11", "proved")])
def test_a_slow_series_is_settled_by_the_integral_test(bound, status):
    """Its sum is 2.10974."""
    assert sb.check(f"Sum(1/(k*log(k)^2),(k,2,oo)) <= {bound}", timeout=120).status == status


@pytest.mark.parametrize("claim", ["10^(10^9) + 1 <= 10^(10^9)", "x*10^(10^9) > 0", "10^(10^9) == 0"])
def test_a_false_claim_about_huge_numbers_is_not_proved(claim):
    assert sb.check(claim).status != "proved"


def test_a_proof_by_calculus_names_the_derivative_and_the_least_point():
    told = str(sb.check("log(1+x) <= x", "x > -1").proof)
    assert "is x/(1 + x), which has the sign of x" in told
    assert "least at x = 0, where it is 0" in told


def test_a_proof_speaks_of_the_authors_own_names():
    told = str(sb.check("log(1+x_1) <= x_1", "x_1 > 0").proof)
    assert "in x₁ is x₁/(1 + x₁)" in told
