r"""The grammar of a formula, by recursive descent.

    formula = term {+ term}                  term   = run {* run | / run}
    run     = factor {factor}                factor = primary {^ exponent | !}

Factors side by side bind tighter than a slash, so t^2/2\sigma^2 is t^2/(2\sigma^2). Where
mathematicians themselves would disagree, the formula is refused; see `Cursor.doubt`.
"""

from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from math import gcd

from symbounds.core import limits
from symbounds.core.errors import TooLarge
from symbounds.core.formula import INFINITY, ONE, Add, Formula, Number, Power, add, call, mul
from symbounds.notation.alphabet import BIG_OPERATORS, CLOSERS, ORDERS, RELATIONS
from symbounds.notation.cursor import END
from symbounds.notation.lookahead import OPENS_FACTOR, OPENS_GROUP
from symbounds.notation.names import constant_or
from symbounds.notation.powers import Powers
from symbounds.notation.source import APART, SPACED

_BETWEEN_TERMS = {END, "+", ",", ";", *RELATIONS, *ORDERS}
_LATTICE = {r"\vee": "max", r"\wedge": "min"}
_BITS_PER_DIGIT = 4


def number(text: str) -> Formula:
    """A decimal, exactly. A huge power of ten stays a power."""
    digits, _, exponent = text.lower().partition("e")
    if len(exponent) > limits.EXPONENT_DIGITS:
        raise TooLarge(
            f"the exponent of a number has over {limits.EXPONENT_DIGITS} digits. Write it as a power of 10."
        )
    if abs(int(exponent or 0)) * _BITS_PER_DIGIT > limits.EXACT_BITS:
        return number(digits) * Power(Number(Fraction(10)), Number(Fraction(int(exponent))))
    return Number(Fraction(Decimal(text)), decimal=not text.isdigit())


def divide(top: Formula, bottom: Formula) -> Formula:
    """A quotient; a fraction in its lowest terms is one number."""
    match top, bottom:
        case Number(p, False), Number(q, False) if p.denominator == q.denominator == 1 and q > 1:
            if gcd(p.numerator, q.numerator) == 1:
                return Number(p / q)
    return top / bottom


class Grammar(Powers):
    def formula(self) -> Formula:
        """A sum, or a lattice operation on sums, or the fraction or binomial of plain TeX."""
        start = self.position
        left = self.sum()
        if self.next in _LATTICE:
            left = self.lattice(left, start)
        if self.accept(r"\over"):
            return divide(left, self.sum())
        if self.accept(r"\choose"):
            right = self.sum()
            if self.notation == "plain" and self.tokens[start - 1].text != "(" and self.position > start + 3:
                self.refuse("put brackets round the binomial, as in (n + 1 choose k).", self.tokens[start])
            return call("binomial", left, right)
        return left

    def lattice(self, first: Formula, start: int) -> Formula:
        """a ∨ b is max(a, b), and a ∧ b is min(a, b)."""
        sign, args = self.token, [first]
        while self.accept(sign.text):
            args.append(self.sum())
        if self.has_sum(start, self.position):
            self.refuse("a sum beside ∨ or ∧ has two readings. Put in brackets.", self.tokens[start])
        if self.tokens[start - 1].text in RELATIONS and self.next in RELATIONS:
            self.refuse("between relations, ∨ and ∧ have two readings. Write max, min or a comma.", sign)
        return call(_LATTICE[sign.text], *args)

    def has_sum(self, start: int, stop: int) -> bool:
        """Whether a + or - between these positions stands outside all brackets. A first minus is no sum."""
        return self.find({"+", "-"}, start + (self.tokens[start].text == "-")) < stop

    def sum(self) -> Formula:
        terms = [self.term()]
        while self.next in ("+", "-"):
            terms.append(self.term())
        return add(*terms) if terms[1:] else terms[0]

    def term(self) -> Formula:
        subtracted = self.ahead(-1).kind or self.ahead(-1).text in CLOSERS
        start, minus = self.position, self.negated()
        if minus and not subtracted and self.tokens[self.find({"//", "+", "-"}, self.position)].text == "//":
            self.position, minus = start, False  # as in Python, where -a // b rounds -a/b
        product = mul(*self.factors())
        return -product if minus else product

    def factors(self) -> list[Formula]:
        """The factors of a term as they are written, with each divisor as its reciprocal."""
        factors = self.signed_run()
        while self.next in ("*", r"\cdot", r"\times", "/", "//"):
            if (sign := self.advance().text) == "/":
                factors[-1:] = self.quotient(factors[-1])
            elif sign == "//":
                factors = [call("floor", mul(*factors) / self.factor())]
            else:
                factors += self.signed_run()
        return factors

    def quotient(self, top: Formula) -> list[Formula]:
        """`top`, the reciprocal of what follows the slash, and any factors that stand after the fraction."""
        below = [-self.factor() if self.negated() else self.factor()]
        while self.at_factor() and self.is_below_the_line(top, below[0]):
            below.append(self.next_factor())
        numeric = isinstance(top, Number) and isinstance(below[0], Number)
        fraction = [divide(top, mul(*below))] if numeric else [top, ONE / mul(*below)]
        return fraction + (self.run() if self.at_factor() else [])

    def is_below_the_line(self, top: Formula, divisor: Formula) -> bool:
        """Whether the factor at hand goes on with the divisor of a fraction that opens as top/divisor."""
        token, numeric = self.token, isinstance(top, Number) and isinstance(divisor, Number)
        if token.text in (r"\frac", *BIG_OPERATORS):
            return False
        question = "is this factor below the line? Write a/(b c) or (a/b) c."
        if token.kind == "function":  # 1/2 log n is half a logarithm
            return self.doubt(question, usual=False, even=not numeric)
        apart = token.gap >= (SPACED if numeric or self.notation == "unicode" else APART)
        # A fraction before these is often their coefficient, as in L/2‖x‖², but not in t²/2‖x‖².
        weighted = (
            (token.text in (r"\|", r"\lVert") and isinstance(divisor, Number))
            or (token.text in ("(", "[") and numeric)
            or (token.text == "e" and self.ahead().text == "^")
            or token.text == r"\mathbb"
        ) and not isinstance(top, Power)
        return self.doubt(question, usual=True, even=self.notation == "plain" or apart or weighted)

    def signed_run(self) -> list[Formula]:
        return [-mul(*self.run())] if self.negated() else self.run()

    def run(self) -> list[Formula]:
        """Factors side by side."""
        factors = [self.factor()]
        while self.at_factor():
            opener, after_digits = self.token, self.ahead(-1).kind == "number"
            factors.append(self.next_factor())
            if opener.text == r"\frac" and after_digits and all(isinstance(f, Number) for f in factors[-2:]):
                self.refuse("this may be a mixed number. Put + or a product sign before it.", opener)
        return factors

    def next_factor(self) -> Formula:
        """A factor with no sign before it, unless it only looks like one."""
        if self.token.kind == "number" and self.at_stray_number():
            self.refuse("a sign is missing before this number. If it is an exponent, put ^ before it.")
        if self.next == "{" and self.ahead().text in ("+", "-"):
            self.refuse("these braces print nothing, so the sign in them has two readings. Use ( ).")
        over_digits = self.ahead(1 + (self.ahead().text == "{")).kind == "number"
        if self.next in (r"\bar", r"\dot") and over_digits and self.ahead(-1).kind == "number":
            self.refuse("a repeating decimal is not read. Write it as a fraction.")
        return self.factor()

    def at_stray_number(self) -> bool:
        """Whether the number at hand follows another, or may be a script that pasting has flattened."""
        before, after_script = self.ahead(-1), self.ahead(-2).text in ("^", "_")
        if after_script or self.ahead().text == "^":
            return before.kind == "number" and not after_script and not self.token.gap
        closed = before.text == ")" and not self.token.gap and self.notation != "latex"
        return before.kind == "number" or closed or (before.kind == "letter" and self.notation == "unicode")

    def primary(self) -> Formula:
        token = self.token
        if token.kind == "number":
            return number(self.advance().text)
        if token.kind == "quoted":
            return self.quoted()
        if found := self.operator():
            return found
        if token.kind == "function":
            return self.piecewise() if token.text == "Piecewise" else self.nested(self.function)
        if self.order_symbol():
            self.refuse(
                "O(...) is not one quantity. Make it a whole side, as in f = O(g), or name its constant."
            )
        if self.at_name():
            return self.letter_function() or constant_or(self.name())
        return _OPENED_BY.get(token.text, Grammar.unexpected)(self)

    def braced(self) -> Formula:
        """Braces print nothing, so a sum in them is safe only where it needs no brackets."""
        opener, before = self.token, self.ahead(-1).text
        has_sum = self.has_sum(self.position + 1, self.partner())
        inside = self.enclosed(self.formula)
        alone = before in _BETWEEN_TERMS | OPENS_FACTOR and self.next in _BETWEEN_TERMS | CLOSERS | {"-"}
        if has_sum and isinstance(inside, Add) and not alone and self.notation == "latex":
            self.refuse("these braces print nothing, so the sum in them has two readings. Use ( ).", opener)
        return inside

    def fraction(self) -> Formula:
        if self.at_derivative():
            self.refuse("a derivative is not read. Work it out, or give it a name.")
        return divide(*self.two_groups())

    def at_derivative(self) -> bool:
        """Whether the fraction at hand is dy/dx."""
        below, d = self.closer(self.position + 1) + 1, self.ahead(2).text
        if d not in ("d", r"\partial") or self.texts(below, below + 2) != ["{", d]:
            return False
        end = self.name_end(below + 2)
        return end > 0 and self.tokens[end].text in ("}", "^", d)

    def two_groups(self) -> tuple[Formula, Formula]:
        r"""The arguments of the \frac or \binom at hand."""
        self.advance()
        return self.group(), self.group()

    def group(self) -> Formula:
        return (
            self.enclosed(self.formula) if self.next == "{" else self.refuse("an argument is missing here.")
        )

    def infinity(self) -> Formula:
        self.advance()
        return INFINITY


# The rule that reads what each sign opens.
_OPENED_BY: dict[str, Callable[[Grammar], Formula]] = {
    **dict.fromkeys(OPENS_GROUP, lambda parser: parser.enclosed(parser.conditional)),
    **dict.fromkeys(("|", r"\lvert"), Grammar.bars),
    **dict.fromkeys((r"\|", r"\lVert"), Grammar.norm),
    **dict.fromkeys((r"\sqrt", r"\surd"), Grammar.root),
    "{": Grammar.braced,
    r"\lfloor": lambda parser: call("floor", parser.enclosed(parser.formula)),
    r"\lceil": lambda parser: call("ceiling", parser.enclosed(parser.formula)),
    r"\langle": Grammar.inner_product,
    r"\frac": Grammar.fraction,
    r"\binom": lambda parser: call("binomial", *parser.two_groups()),
    r"\cases": lambda parser: parser.enclosed(parser.cases),
    r"\infty": Grammar.infinity,
}
