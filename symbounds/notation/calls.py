r"""The part of the grammar that reads the known functions, with brackets or without.

Without brackets a function takes the letters that follow it: \ln 2m is ln(2m), and \log n \log\log n
is a product of two logarithms. Whether it also takes a following quotient is judged case by case,
since \log n/n and \log 1/x are both everyday notation, and are read in opposite ways.
"""

from collections.abc import Callable

from symbounds.core.formula import (
    MINUS_ONE,
    ONE,
    PI,
    ZERO,
    E,
    Formula,
    Name,
    Number,
    Power,
    call,
    exp,
    log,
    mul,
    sqrt,
)
from symbounds.core.functions import FUNCTIONS
from symbounds.notation.alphabet import EXTREMA
from symbounds.notation.lookahead import OPENS_GROUP
from symbounds.notation.opaque import Opaque
from symbounds.notation.source import SPACED, Token

LAMBERT_BRANCHES: dict[Formula, str] = {ZERO: "W0", MINUS_ONE: "W-1"}
_INVERSES = {name[1:]: name for name in FUNCTIONS if name.startswith("a") and name[1:] in FUNCTIONS}
_INVERSES |= {"erf": "erfinv", "erfc": "erfcinv"}
_INSIDE = "is this factor inside the function? Write f(a b) or f(a) b."
_BARS = ("|", r"\lvert", r"\|", r"\lVert")

# Functions that are written in terms of those in the table, by name and number of arguments.
_DERIVED: dict[tuple[str, int], Callable[..., Formula]] = {
    ("log", 2): lambda x, base: call("log_base", x, base),
    ("Log", 1): log,
    ("Log", 2): lambda base, x: call("log_base", x, base),
    ("log2", 1): lambda x: call("log_base", x, 2),
    ("log10", 1): lambda x: call("log_base", x, 10),
    ("log1p", 1): lambda x: log(1 + x),
    ("expm1", 1): lambda x: exp(x) - 1,
    ("sqrt", 1): sqrt,
    ("cbrt", 1): lambda x: x ** (ONE / 3),
    ("root", 2): lambda x, n: x ** (1 / n),
    ("pow", 2): Power,
    ("Rational", 2): lambda p, q: p / q,
    ("cot", 1): lambda x: call("cos", x) / call("sin", x),
    ("coth", 1): lambda x: 1 / call("tanh", x),
    ("sec", 1): lambda x: 1 / call("cos", x),
    ("csc", 1): lambda x: 1 / call("sin", x),
    ("sech", 1): lambda x: 1 / call("cosh", x),
    ("LambertW", 1): lambda x: call("W0", x),
}


class Calls(Opaque):
    def function(self) -> Formula:
        r"""A function with its base, its power and its arguments: \log_2^2 n, \sin^{-1} x, max(a, b)."""
        token = self.advance()
        name, base = token.text, list[Formula]()
        power: Formula = ONE
        for _ in range(2):
            if name == "log" and not base and self.accept("_"):
                base = [self.enclosed(self.formula) if self.next in ("{", r"\{") else self.bare_script()]
            elif power == ONE and self.accept("^"):
                if self.is_mark(self.position):
                    self.refuse("an iterated function is not read. Write it out, as in log log n.")
                power = self.bare_script() if self.token.kind else self.exponent()
        if power == MINUS_ONE and name in _INVERSES:
            name, power = _INVERSES[name], ONE
        return self.applied(name, self.arguments(name) + base, token) ** power

    def bare_script(self) -> Formula:
        r"""One token. TeX would take only one digit, but whoever types \log_10 means ten."""
        if self.token.kind == "number" and self.next[1:] and self.next != "10" and self.notation == "latex":
            self.refuse("TeX takes only the first digit as the script. Put the script in braces.")
        return self.one_token()

    def letter_function(self) -> Formula | None:
        """Γ(x), ζ(s) or W_0(x), if one begins here. Otherwise these letters are variables."""
        start, token = self.position, self.advance()
        name = {"Gamma": "gamma", "zeta": "zeta"}.get(token.text)
        if token.text == "W" and self.accept("_"):
            below = self.subscript()
            name = next((name for k, name in LAMBERT_BRANCHES.items() if below == [k]), None)
        if (
            name
            and self.next == "("
            and self.token.gap < self.visible_gap
            and not self.holds_list(self.position)
        ):
            return self.applied(name, [self.enclosed(self.formula)], token._replace(spelling=token.text))
        self.position = start
        return None

    def applied(self, name: str, args: list[Formula], token: Token) -> Formula:
        if (name, len(args)) in _DERIVED:
            return _DERIVED[name, len(args)](*args)
        if name == "LambertW" and len(args) == 2 and args[1] in LAMBERT_BRANCHES:
            return call(LAMBERT_BRANCHES[args[1]], args[0])
        if name not in FUNCTIONS or FUNCTIONS[name].arity not in (None, len(args)):
            self.refuse(f"{name} does not take these {len(args)} arguments.", token)
        if FUNCTIONS[name].arity is None and len(args) == 1:
            self.refuse(f"{name} needs two or more arguments, or a subscript to range over.", token)
        if name in ("gamma", "zeta") and token.spelling == name and Name(name) in args[0].variables():
            self.refuse(
                f"{name} is a variable here, and a function too. Put a product sign before the bracket, "
                "or rename the variable.",
                token,
            )
        return call(name, *args)

    def arguments(self, function: str) -> list[Formula]:
        if self.next == "{":
            stop = self.partner()
            if self.ahead().text in OPENS_GROUP and self.closer(self.position + 1) + 1 == stop:
                return self.enclosed(lambda: self.arguments(function))
            if self.name_end(self.position) <= stop + 1:  # otherwise it opens a name, as in \log {x}_t
                if self.tokens[stop + 1].text == "^":
                    self.refuse("braces print nothing, so the power has two readings. Use ( ).")
                return self.enclosed(self.listed)
        return self.enclosed(self.listed) if self.next in OPENS_GROUP else [self.bare_argument(function)]

    # Without brackets

    def bare_argument(self, function: str) -> Formula:
        if function == "exp" and self.accept("-"):
            return -self.term()
        simple = self.token.kind in ("number", "letter")
        top = self.bare_product()
        if self.next == "/" and self.takes_quotient(function, top, simple):
            self.advance()
            return top / self.nested(self.bare_product)
        return top

    def bare_product(self) -> Formula:
        """The 2m of ln 2m, or the |S||A| of log |S||A|."""
        first, factors = self.token, [self.factor()]
        while (
            self.at_factor() and self.token.gap < self.visible_gap and self.takes_factor(first, factors[-1])
        ):
            factors.append(self.factor())
        loose = self.notation != "latex" and self.token.kind == "letter" and self.token.gap == SPACED
        if loose and isinstance(factors[-1], Number):  # log 2 n is also how log₂ n is pasted
            self.doubt(_INSIDE, usual=False, even=True)
        return mul(*factors)

    def takes_factor(self, first: Token, last: Formula) -> bool:
        """Whether the factor at hand belongs to an argument that begins and so far ends with these."""
        question, numeric, touching = _INSIDE, isinstance(last, Number), not self.token.gap
        if first.kind not in ("number", "letter"):
            return (
                first.text in _BARS and self.next in _BARS and touching and self.doubt(question, usual=True)
            )
        if self.next in (r"\sqrt", r"\surd"):
            return self.doubt(question, usual=numeric)
        if self.next in _BARS:
            return self.doubt(question, usual=numeric, even=touching and not numeric)
        if self.next in ("(", r"\frac") or (numeric and self.next == "cosh"):
            return self.doubt(question, usual=False, even=touching and self.next != r"\frac")
        is_variable = self.at_name() and self.next not in (*EXTREMA, r"\mathbb")
        return is_variable and (numeric or self.doubt(question, usual=True))

    def takes_quotient(self, function: str, top: Formula, simple: bool) -> bool:
        """Whether f a/b is f(a/b), as in log 1/x, log 2/δ and sin π/n, or f(a)/b, as in log n/n."""
        below, question = self.ahead(), "is the quotient inside the function? Write f(a/b) or f(a)/b."
        if top == ONE:
            return True
        if not function.startswith("log"):
            angle = PI in (top, *top.parts) and function in ("sin", "cos", "tan", "cot", "sec", "csc")
            even = not angle and (below.kind == "number" or function == "exp")
            return (angle or even) and self.doubt(question, usual=angle, even=even)
        letter = below.text if self.ahead(2).text != "^" else ""
        if isinstance(top, Number):
            even = letter in ("eps", "alpha", "beta")
        else:
            even = letter == "delta" or E in top.parts
        return (simple or even) and self.doubt(question, usual=letter == "delta", even=even)
