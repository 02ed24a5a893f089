"""Formulas to time, in SymPy's syntax. Every name is positive, and eps and delta are below 1."""

# (inequality, unknown)
INVERSIONS = [
    ("3/m <= eps", "m"),
    ("2*K*exp(-m*eps**2/3) <= delta", "m"),
    ("sqrt(2*log(2*K/delta)/m) <= eps", "m"),
    ("B/sqrt(m) + B/m <= eps", "m"),
    ("(1 - eps/2)**m*(K + 1) <= delta", "m"),
    ("m**3*exp(-eps*m) <= delta", "m"),
    ("(K + 3)*log(3*m)/m <= eps", "m"),
    ("(m + 1)*exp(-2*m*eps**2) <= delta", "m"),
    ("sqrt((K + log(4*m**2/delta))/m) <= eps", "m"),
    ("(B + 3)*log(m)**3/m <= eps", "m"),
    ("exp(-m*eps**2/(2*B + eps)) <= delta", "m"),
    ("8*(exp(1)*m)**(K + 1)*exp(-eps**2*m/32) <= delta", "m"),
    ("K/m**(2/3) <= eps", "m"),
    ("2*exp(-m*eps**2/B**2) <= delta", "B"),
]

# (objective, variable)
OBJECTIVES = [
    ("x + 3/x", "x"),
    ("B/(x*T) + x*K/2", "x"),
    ("x**2*B*T/2 - x*K", "x"),
    ("B*x**3 + K/(T*x)", "x"),
    ("K*x + B*T/sqrt(x)", "x"),
    ("B*(exp(x) - 1) - x*(B + K)", "x"),
    ("(B + 1)*exp(-x*T) + x*T/(K + 1)", "x"),
    ("x*T + K*log(1 + 1/x)", "x"),
    ("B*x**(2*K) + 1/(T*x)", "x"),
    ("x*log(x) - B*x", "x"),
    ("log(1 + K)/x + x*T*B**2/8", "x"),
    ("B/x**2 + sqrt(x/T)", "x"),
]

# Each is taken as m -> oo.
RATES = [
    "m + 1",
    "sqrt((K*log(3*m) + B)/m) + B/m",
    "sqrt(m + K) - sqrt(m)",
    "m*log(1 + B/m) - B",
    "(1 + K/m)**m - exp(K)",
    "log(m + log(m))/(m + sqrt(m))",
    "exp(B/sqrt(m)) - 1 - B/sqrt(m)",
    "log(factorial(m))/m**2",
    "1/(1 - exp(-K/m)) - m/K",
    "(m**2 + B*m)**(1/3) - m**(2/3)",
]

# Formulas in m, d, eps and delta, to evaluate.
SMALL = "sqrt(log(2/delta)/(2*m))"
LARGE = (
    "8/eps*(3*d*log(1200*d/(eps*delta**2*log(2)**2))**2 + log(4/delta))/m"
    " + sqrt(2*d*log(exp(1)*m/d)/m) + 4*(2*exp(1)*m/d)**3*exp(-eps**2*m/8)"
)

# For the catalog. The first of these names that a bound has is given an array; a name not listed is 2.
SWEPT = ["m", "l", "T", "eps", "d", "alpha", "k", "beta"]
FIXED = {"eps": 0.01, "delta": 0.05, "delta_1": 0.05, "gamma": 0.1, "alpha": 0.1, "eta": 0.1, "beta": 0.001}
FIXED |= {"a": 0.01, "b": 1, "c": 1, "d": 5, "k": 5, "n": 20, "t": 50, "v": 0.1, "p": 0.3, "q": 0.4, "r": 0.5}
FIXED |= {"V": 0.1, "Delta": 0.3, "K": 10, "H": 100}
