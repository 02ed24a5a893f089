r"""The part of the grammar that reads sums, products, integrals and extrema.

Nothing closes the body of \sum or \max, so its extent is judged by the bound variable: the body is
the next term, and all later terms up to the last that uses the variable. Where there are no limits
to count between, as in \sum_{x \in S}, the operator with its body is one opaque quantity.
"""

from typing import NamedTuple

from symbounds.core import limits
from symbounds.core.formula import INFINITY, ONE, ZERO, Add, Big, BigKind, Formula, Name, add, mul
from symbounds.notation.alphabet import BIG_OPERATORS, EXTREMA, RELATIONS
from symbounds.notation.calls import Calls
from symbounds.notation.cursor import END
from symbounds.notation.quantities import bound_variables, free_variables, quantity
from symbounds.notation.source import APART, Unreadable, too_deep

_GREEK_OPERATORS: dict[str, BigKind] = {"Sigma": "sum", "Pi": "product"}
_TIMES = ("*", r"\cdot", r"\times")


class Range(NamedTuple):
    variable: Name
    low: Formula
    high: Formula


class Operators(Calls):
    def operator(self) -> Formula | None:
        """An operator with its limits and its body, if one begins here."""
        token, following = self.token, self.ahead()
        if kind := BIG_OPERATORS.get(token.text) or self.greek_operator():
            return self.nested(self.integral if kind == "integral" else lambda: self.iterated(kind))
        if token.text in EXTREMA and (
            following.text == "_" or (token.kind == "letter" and following.text != END)
        ):
            return self.nested(self.extremum)
        for called in BIG_OPERATORS.values():
            if token.text == called and token.kind == "function":
                self.advance()
                return self.called_operator(called)
        return None

    def greek_operator(self) -> BigKind | None:
        """A letter Σ or Π is an operator if a range stands under it."""
        if self.next not in _GREEK_OPERATORS:
            return None
        end = self.name_end(self.position)
        if self.ahead().text == "_" and {"=", r"\le", r"\ge", r"\in"} & {*self.texts(self.position, end)}:
            return _GREEK_OPERATORS[self.next]
        indexed = self.tokens[end].kind == "letter" and self.tokens[end + 1].text == "_"
        if self.next == "Sigma" and self.notation == "unicode" and indexed:
            self.refuse("this Σ may be a sum or a variable. Give the sum its limits, or put · after it.")
        return None

    def iterated(self, kind: BigKind) -> Formula:
        """A sum or a product."""
        sign = self.position
        self.advance()
        try:
            over = self.limits()
        except Unreadable:
            self.position = sign + 1
            return self.opaque_operator(sign, r"\sum" if kind == "sum" else r"\prod")
        inside, outside = self.factors_of_product(over.variable) if kind == "product" else ([self.term()], [])
        body = mul(*inside) if outside else self.continued(sign, mul(*inside), {over.variable})
        return mul(Big(kind, body, *over), *outside)

    def factors_of_product(self, index: Name) -> tuple[list[Formula], list[Formula]]:
        """The factors inside a product, and those after it. Unlike in a sum, the value depends on which."""
        factors = self.factors()
        uses = [n for n, factor in enumerate(factors) if index in free_variables(factor)]
        inside, rest = (factors[: uses[-1] + 1], factors[uses[-1] + 1 :]) if uses else (factors, [])
        if not rest or any(isinstance(part, Big) for part in rest[0].walk()):
            return inside, rest
        question = "is the last factor inside the product? Put brackets round the product, or round its body."
        return (factors, []) if self.doubt(question, usual=True, even=True) else (inside, rest)

    def continued(self, sign: int, body: Formula, bound: set[Name]) -> Formula:
        """The body of the operator at `sign`, with the later terms that lie inside it."""
        if self.scouting:
            return body
        before = self.tokens[sign - 1]
        is_operand = before.text == "/" or before.kind == "function"  # as in log Σ exp(x_i) - x_i
        question = "is this term inside the operator before it? Put in brackets."
        terms, inside, end = [body], 1, self.position
        while self.next in ("+", "-"):
            start, self.scouting = self.position, True
            terms.append(self.term())
            self.scouting = False
            if bound & free_variables(terms[-1]):
                self.position = start
                if not self.doubt(question, usual=not is_operand, even=is_operand):
                    break
                terms[-1] = self.term()  # again, now with whatever its own operators take in
                inside, end = len(terms), self.position
            elif {*BIG_OPERATORS, *EXTREMA} & {*self.texts(start, self.position)}:
                break
        self.position = end
        return add(*terms[:inside])

    def extremum(self) -> Name:
        sign, word = self.position, self.advance().text
        if word == "arg" and self.next in ("min", "max"):
            word += self.advance().text
        return self.opaque_operator(sign, "\\" + word.replace("argm", r"arg\m"))

    def opaque_operator(self, sign: int, command: str) -> Name:
        head = [command, *self.scripts()]
        return quantity([*head, self.continued(sign, self.term(), bound_variables(quantity(head)))])

    # Limits

    def limits(self) -> Range:
        """The scripts of a sum or a product, in either order."""
        above = self.exponent() if self.accept("^") else None
        self.expect("_")
        if self.next != "{":
            self.unexpected()
        index, low, high = self.enclosed(self.index_range)
        if above is None and self.accept("^"):
            above = self.exponent()
        if above and high:
            self.refuse("the upper limit is given twice.")
        return Range(index, low, above or high or self.refuse("an upper limit is needed here."))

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

    def integral(self) -> Formula:
        sign, ends = self.advance(), {}
        while self.next in ("_", "^"):
            script = self.advance().text
            ends[script] = self.enclosed(self.formula) if self.next in ("{", "(") else self.bare_script()
        if len(ends) < 2:
            self.refuse("an integral needs both its limits.", sign)
        if self._at_leading_differential():
            self.advance()
            variable = self.variable()
            self.accept(*_TIMES)
            return Big("integral", self.term(), variable, ends["_"], ends["^"])
        if (
            self.texts(self.position, self.position + 2) == [r"\frac", "{"]
            and not self.differential()
            and (found := self._differential_over())
        ):
            return Big("integral", *found, ends["_"], ends["^"])
        stop = self.differential() or self.refuse(
            "this integral does not end in a differential such as dx.", sign
        )
        return Big("integral", *self._integrand(stop), ends["_"], ends["^"])

    def _integrand(self, differential: int) -> tuple[Formula, Name]:
        """What stands before the d at this position, and the variable after it."""
        body = self.until(differential, self.formula) if differential > self.position else ONE
        self.advance()
        return body, self.variable()

    def _differential_over(self) -> tuple[Formula, Name] | None:
        r"""The integrand and the variable of \frac{x dx}{1 + x}, if the fraction at hand is like that."""
        self.position += 2
        stop = self.differential()
        self.position -= 1
        if not stop:
            return None
        top, variable = self.enclosed(lambda: self._integrand(stop))
        body = top / self.enclosed(self.formula)
        return (body * self.term() if self.at_factor() else body), variable

    def _at_leading_differential(self) -> bool:
        """Whether this is ∫ dx f(x), as physicists write it. In ∫ d x dx, the first d is a variable."""
        if self.next != "d" or not (end := self.name_end(self.position + 1)):
            return False
        start, self.position = self.position, end
        is_measure = self.next == "(" and self.holds_arguments(end)  # dP(x)
        followed = (self.at_factor() and not is_measure) or self.next in _TIMES
        self.position = start
        return followed and (self.tokens[end].gap >= APART or self.differential() in (0, start))

    def differential(self) -> int:
        """The position of the first d that ends a term with the name after it; otherwise 0."""
        d = self.position - 1
        while self.tokens[d := self.find({"d", *RELATIONS}, d + 1)].text == "d":
            end = self.name_end(d + 1)
            if end and not self.tokens[end].kind and self.tokens[end].text not in ("^", "(", r"\frac"):
                return d
        return 0

    # As a programming language writes them

    def called_operator(self, kind: BigKind) -> Formula:
        """SymPy's Sum(f, (t, 1, T), ...) gives the innermost range first; Mathematica and Python, last."""

        def inside() -> Formula:
            body, ranges = self.formula(), list[Range]()
            outermost_first = self.next == "for" or self.ahead().text == r"\{"
            while not ranges or self.next != END:
                ranges.append(self.python_range() if self.accept("for") else self.listed_range())
            if len(ranges) > limits.NESTING:
                raise too_deep()
            for over in reversed(ranges) if outermost_first else ranges:
                body = Big(kind, body, *over)
            return body

        return self.enclosed(inside) if self.next == "(" else self.unexpected()

    def listed_range(self) -> Range:
        self.expect(",")
        token = self.token
        index, *ends = self.enclosed(self.listed) if self.next in ("(", r"\{") else self.listed()
        if not isinstance(index, Name) or len(ends) != 2:
            self.refuse("write the range as (t, 1, T).", token)
        return Range(index, *ends)

    def python_range(self) -> Range:
        index, token = self.variable(), self.token
        called = [self.advance().text for _ in range(2)] == ["in", "range"] and self.next == "("
        if not called or len(ends := self.enclosed(self.listed)) > 2:
            self.refuse("write the range as in: for t in range(1, T + 1).", token)
        low, stop = ends if ends[1:] else (ZERO, *ends)
        plus_one = isinstance(stop, Add) and stop.terms[-1] == ONE
        return Range(index, low, add(*stop.parts[:-1]) if plus_one else stop - 1)
