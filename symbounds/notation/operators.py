"""The part of the grammar that reads functions, sums, products, integrals and definitions by cases."""

from abc import abstractmethod
from collections.abc import Callable
from typing import Literal, cast

from symbounds.core import limits
from symbounds.core.formula import (
    INFINITY,
    MINUS_ONE,
    ONE,
    PI,
    ZERO,
    Add,
    Big,
    Choice,
    E,
    Formula,
    Mul,
    Name,
    Number,
    Operator,
    Power,
    Relation,
    add,
    call,
    exp,
    log,
    mul,
    sqrt,
)
from symbounds.core.functions import FUNCTIONS
from symbounds.notation.alphabet import RELATIONS
from symbounds.notation.cursor import END
from symbounds.notation.names import Names
from symbounds.notation.quantities import Pieces, quantity
from symbounds.notation.source import APART, Token, Unreadable, too_deep

Kind = Literal["sum", "product", "integral"]
BIG: dict[str, Kind] = {r"\sum": "sum", r"\prod": "product", r"\int": "integral"}
EXTREMA = {"max", "min", "sup", "inf", "lim", "limsup", "liminf", "arg", "argmin", "argmax"}
_ORDERS = {"O", "o", "Omega", "Theta"}
_INVERSES = {name[1:] for name in FUNCTIONS if name.startswith("a") and name[1:] in FUNCTIONS}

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
BRANCHES: dict[Formula, str] = {ZERO: "W0", MINUS_ONE: "W-1"}


def extend_sum(before: Formula, term: Formula) -> Formula | None:
    """If `before` ends in a sum whose index occurs in `term`, that term too must lie inside it."""
    *outside, last = before.factors if isinstance(before, Mul) else (before,)
    if not (isinstance(last, Big) and last.kind == "sum" and last.index in term.variables()):
        return None
    return mul(*outside, Big("sum", last.body + term, last.index, last.low, last.high))


class Operators(Names):
    sum_end = -1  # where the last sum with no closing bracket ended

    @abstractmethod
    def postfix(self, base: Formula) -> Formula: ...

    @abstractmethod
    def exponent(self) -> Formula: ...

    def operator(self) -> Formula | None:
        """Read a function or a big operator with what it applies to, if one begins here."""
        token, following = self.token, self.ahead()
        if token.text == r"\cases":
            return self.enclosed(self.cases)
        if token.text in BIG:
            return self.nested(lambda: self.big(BIG[token.text]))
        ranging = following.text == "_" or (token.kind == "letter" and following.text != END)
        if token.text in EXTREMA and ranging:
            return self.nested(self.extremum)
        if token.kind == "function":
            return self.nested(self.function)
        if self.order_symbol():
            self.refuse(
                "O(...) is not one quantity. Make it a whole side, as in f = O(g), or name its constant."
            )
        if token.kind != "letter":
            return None
        if token.text in ("Sigma", "Pi") and following.text == "_" and self.ahead(4).text == "=":
            return self.nested(lambda: self.big("sum" if token.text == "Sigma" else "product"))
        called = following.text == "(" and following.gap < self.apart
        if token.text in ("Gamma", "zeta") and called and not self.listing(self.position + 1):
            self.advance()
            return call(token.text.lower(), self.enclosed(self.formula))
        return self.lambert() if token.text == "W" and following.text == "_" else None

    @property
    def apart(self) -> int:
        """The least gap that shows on the page."""
        return APART if self.notation == "latex" else 1

    def order_symbol(self) -> tuple[str, int] | None:
        """The O, Ω or Θ at hand and the position of its bracket, whatever its font."""
        end = self.name_end(self.position)
        if not end or self.tokens[end].text not in ("(", "["):
            return None
        texts = [t.text for t in self.tokens[self.position : end] if t.text not in ("{", "}", r"\mathcal")]
        return ("".join(texts), end) if texts[-1] in _ORDERS and "_" not in texts else None

    def lambert(self) -> Formula | None:
        start = self.position
        self.position += 2
        below = self.subscript()
        if len(below) == 1 and below[0] in BRANCHES and self.next == "(" and self.token.gap < self.apart:
            return call(BRANCHES[below[0]], self.enclosed(self.formula))
        self.position = start
        return None

    def lowered(self) -> Pieces:
        return ["_{", *self.subscript(), "}"] if self.accept("_") else []

    # Functions

    def function(self) -> Formula:
        token = self.advance()
        name, base, power = token.text, None, ONE
        if name in BIG.values():
            return self.enclosed(lambda: self.big_call(name)) if self.next == "(" else self.unexpected()
        if name == "Piecewise":
            return self.enclosed(self.piecewise) if self.next == "(" else self.unexpected()
        for _ in range(2):
            if name == "log" and base is None and self.accept("_"):
                base = self.enclosed(self.formula) if self.next in ("{", r"\{") else self.first_token()
            elif power == ONE and self.accept("^"):
                if self.mark_at(self.position):
                    self.refuse("an iterated function is not read. Write it out, as in log log n.")
                power = self.first_token() if self.token.kind else cast(Number, self.exponent())
        if power == MINUS_ONE and name in _INVERSES | {"erf", "erfc"}:
            name, power = name + "inv" if name.startswith("erf") else "a" + name, ONE
        args = self.arguments(token)
        return self.applied(name, args if base is None else [*args, base], token) ** power

    def first_token(self) -> Number:
        return cast(Number, self.until(self.position + (self.next != END), self.formula))

    def applied(self, name: str, args: list[Formula], token: Token) -> Formula:
        if (name, len(args)) in _DERIVED:
            return _DERIVED[name, len(args)](*args)
        if name == "LambertW" and len(args) == 2 and args[1] in BRANCHES:
            return call(BRANCHES[args[1]], args[0])
        if name not in FUNCTIONS or FUNCTIONS[name].arity not in (None, len(args)):
            self.refuse(f"{name} does not take these {len(args)} arguments.", token)
        if FUNCTIONS[name].arity is None and len(args) == 1:
            self.refuse(f"{name} needs two or more arguments, or a subscript to range over.", token)
        return call(name, *args)

    def arguments(self, function: Token) -> list[Formula]:
        if self.next == "{":
            stop = self.partner()
            if self.ahead().text in ("(", "[", r"\{") and self.find((), self.position + 2) + 1 == stop:
                return self.enclosed(lambda: self.arguments(function))
            if self.tokens[stop + 1].text == "^" and not self.at_scripted_name():
                self.refuse("braces print nothing, so the power has two readings. Use ( ).")
        if self.next in ("(", "[", r"\{") or (self.next == "{" and not self.at_scripted_name()):
            return self.enclosed(self.listed)
        return [self.bare_argument(function)]

    def at_scripted_name(self) -> bool:
        return self.name_end(self.position) > self.partner() + 1

    def listed(self) -> list[Formula]:
        items = [self.formula()]
        while self.accept(","):
            items.append(self.formula())
        return items

    def bare_argument(self, function: Token) -> Formula:
        """The argument in ln 2m, in log n log log n, or in log 1/x."""
        if function.text == "exp" and self.accept("-"):
            return -self.term()
        first = self.token
        factors = [self.factor()]
        simple = first.kind in ("number", "letter")
        while simple and self.at_factor() and self.token.gap < self.apart:
            numeric = isinstance(factors[-1], Number)
            if self.next in (r"\sqrt", r"\surd", "(", "|", r"\lvert", r"\frac"):
                usual = numeric and self.next not in ("(", r"\frac")
                if not self.doubt("is this factor inside the function?", usual):
                    break
            elif (
                not self.at_name()
                or self.token.text in EXTREMA
                or self.next == r"\mathbb"
                or not (numeric or self.doubt("is this factor inside the function?", usual=True))
            ):
                break
            factors.append(self.factor())
        argument = mul(*factors)
        if self.next == "/" and function.text and self.holds_quotient(function.text, argument, simple):
            self.advance()
            return argument / self.nested(lambda: self.bare_argument(function._replace(text="")))
        return argument

    def holds_quotient(self, function: str, top: Formula, simple: bool) -> bool:
        """Whether f a/b is f(a/b), as in log 1/x, log 2/δ and sin π/2, or f(a)/b, as in log n/n."""
        below, numeric = self.ahead(), isinstance(top, Number)
        question = "is the quotient inside the function? Write f(a/b) or f(a)/b."
        if not function.startswith("log"):
            angle = PI in (top, *top.parts)
            return below.kind == "number" and self.doubt(question, usual=angle, even=not angle)
        bare = self.ahead(2).text != "^"
        confidence = below.text == "delta" and bare
        even = (below.text == "eps" and bare) if numeric else (confidence or E in top.parts)
        return top == ONE or ((simple or even) and self.doubt(question, usual=confidence, even=even))

    # Sums, products, integrals and extrema

    def big(self, kind: Kind) -> Formula:
        """With no limits that we can count between, it is one opaque quantity."""
        self.advance()
        start = self.position
        if kind == "integral":
            return self.integral()
        try:
            index, low, high = self.limits()
        except Unreadable:
            self.position = start
            return self.ranging(rf"\{kind[:4]}")
        body, self.sum_end = self.term(), self.position
        return Big(kind, body, index, low, high)

    def limits(self) -> tuple[Name, Formula, Formula]:
        high = self.exponent() if self.accept("^") else None
        self.expect("_")
        if self.next != "{":
            self.unexpected()
        index, low, top = self.enclosed(self.index_range)
        if top is None and high is None:
            self.expect("^")
            high = self.exponent()
        elif self.next == "^" or (top is not None and high is not None):
            self.unexpected()
        return index, low, cast(Formula, top or high)

    def index_range(self) -> tuple[Name, Formula, Formula | None]:
        """t = 1, t = 1..T, 1 <= t <= T, t >= 1 or t in [T]."""
        first = self.formula()
        if isinstance(first, Name) and self.accept("="):
            return first, self.formula(), self.formula() if self.accept("..") else None
        if isinstance(first, Name) and self.accept(r"\in") and self.next == "[":
            return first, ONE, self.enclosed(self.formula)
        if isinstance(first, Name) and self.accept(r"\ge"):
            return first, self.formula(), INFINITY
        self.expect(r"\le")
        index = self.variable()
        if self.accept("<"):
            return index, first, self.formula() - 1
        self.expect(r"\le")
        return index, first, self.formula()

    def variable(self) -> Name:
        return self.name(applied=False) if self.at_name() else self.refuse("a variable is needed here.")

    def integral(self) -> Formula:
        sign, limits = self.ahead(-1), {}
        while self.next in ("_", "^"):
            script = self.advance().text
            limits[script] = self.enclosed(self.formula) if self.next in ("{", "(") else self.first_token()
        if len(limits) < 2:
            self.refuse("an integral needs both its limits.", sign)
        if self.next == "d" and (end := self.name_end(self.position + 1)) and self.tokens[end].gap >= APART:
            self.advance()  # the differential first, as physicists write it
            index = self.variable()
            return Big("integral", self.term(), index, limits["_"], limits["^"])
        stop = self.position - 1
        while self.tokens[stop := self.find({"d", *RELATIONS}, stop + 1)].text == "d":
            after = self.tokens[self.name_end(stop + 1)]
            if self.name_end(stop + 1) and not after.kind and after.text not in ("^", "(", r"\frac"):
                body = self.until(stop, self.formula) if stop > self.position else ONE
                self.advance()
                return Big("integral", body, self.variable(), limits["_"], limits["^"])
        self.refuse("this integral does not end in a differential such as dx.", sign)
        return None

    def big_call(self, kind: str) -> Formula:
        """SymPy's Sum(f, (t, 1, T), ...) gives the innermost range first; Mathematica and Python, last."""
        body, ranges = self.formula(), list[tuple[Name, Formula, Formula]]()
        inward = self.next == "for" or self.ahead().text == r"\{"
        while not ranges or self.next != END:
            ranges.append(self.python_range() if self.accept("for") else self.listed_range())
        if len(ranges) > limits.NESTING:
            raise too_deep()
        for index, low, high in reversed(ranges) if inward else ranges:
            body = Big(cast(Kind, kind), body, index, low, high)
        return body

    def listed_range(self) -> tuple[Name, Formula, Formula]:
        self.expect(",")
        token = self.token
        index, *ends = self.enclosed(self.listed) if self.next in ("(", r"\{") else self.listed()
        if not isinstance(index, Name) or len(ends) != 2:
            self.refuse("write the range as (t, 1, T).", token)
        return index, ends[0], ends[1]

    def python_range(self) -> tuple[Name, Formula, Formula]:
        index, token = self.variable(), self.token
        called = [self.advance().text for _ in range(2)] == ["in", "range"] and self.next == "("
        if not called or len(ends := self.enclosed(self.listed)) > 2:
            self.refuse("write the range as in: for t in range(1, T + 1).", token)
        low, stop = ends if ends[1:] else (ZERO, *ends)
        plus_one = isinstance(stop, Add) and stop.terms[-1] == ONE
        return index, low, add(*stop.parts[:-1]) if plus_one else stop - 1

    def extremum(self) -> Name:
        word = self.advance().text
        if word == "arg" and self.next in ("min", "max"):
            word += self.advance().text
        return self.ranging("\\" + word.replace("argm", r"arg\m"))

    def ranging(self, operator: str) -> Name:
        """An opaque operator with its body: one term, and any more that use the variable it binds."""
        start, scripts = self.position, self.scripts()
        bound = next((t.text for t in self.tokens[start : self.position] if t.kind == "letter"), None)
        body = self.term()
        while self.next in ("+", "-"):
            stop = self.find({"+", "-", ",", *RELATIONS}, self.position + 1)
            texts = {token.text for token in self.tokens[self.position : stop]}
            uses = bound in texts and not texts & {*EXTREMA, *BIG}
            if not (uses and self.doubt("is this term inside the operator before it?", usual=True)):
                break
            body += self.term()
        return quantity([operator, *scripts, body])

    # Cases

    def chain(self) -> list[Relation]:
        left, links = self.formula(), []
        while self.next in RELATIONS:
            links.append(
                Relation(left, cast(Operator, RELATIONS[self.advance().text]), left := self.formula())
            )
        return links or self.refuse("a relation such as <= is needed here.")

    def conditions(self) -> list[Relation]:
        inner = self.tokens[self.find({"if", *RELATIONS}, self.position + 1)].text
        bracketed = self.next == "(" and inner in RELATIONS
        found = self.enclosed(self.conditions) if bracketed else self.chain()
        return found + self.nested(self.conditions) if self.accept("and", "&") else found

    def conditional(self) -> Formula:
        """The inside of a bracket, which may be: a if x < 1 else b."""
        then = self.formula()
        if not self.accept("if"):
            return then
        conditions = self.conditions()
        self.expect("else")
        return choice(conditions, then, self.nested(self.conditional))

    def piecewise(self) -> Formula:
        self.expect("(")
        then = self.formula()
        self.expect(",")
        if self.next == "True":
            self.advance()
            self.expect(")")
            return then
        conditions = self.conditions()
        self.expect(")")
        if not self.accept(","):
            self.refuse("the last piece must have the condition True.")
        return choice(conditions, then, self.nested(self.piecewise))

    def cases(self, earlier: tuple[Relation, ...] = ()) -> Formula:
        then = self.formula()
        self.accept(",")
        self.expect("&")
        if self.accept("otherwise", "else"):
            return then
        self.accept("if", "for")
        conditions = self.conditions()
        if self.accept(r"\\"):
            return choice(conditions, then, self.nested(lambda: self.cases(tuple(conditions))))
        if len(earlier) != 1 or conditions != [earlier[0].negated()]:
            self.refuse(r"the last case must be \text{otherwise}, so that all points are covered.")
        return then


def choice(conditions: list[Relation], then: Formula, otherwise: Formula) -> Formula:
    """`then` where all the conditions hold."""
    if sum(1 for _ in otherwise.walk()) * len(conditions) > limits.FORMULA_CHARACTERS:
        raise too_deep()
    for condition in reversed(conditions):
        then = Choice(condition, then, otherwise)
    return then
