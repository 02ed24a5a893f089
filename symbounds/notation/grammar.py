r"""The grammar of a formula, by recursive descent.

    formula = term {+ term}                  term   = run {* run | / run}
    run     = factor {factor}                factor = primary {^ exponent | !}

Factors side by side bind tighter than a slash, so t^2/2\sigma^2 is t^2/(2\sigma^2). A function
with no brackets takes the letters that follow it, and a sum takes the term that follows it.
Where mathematicians themselves would disagree, the formula is refused; see `Cursor.doubt`.
"""

from decimal import Decimal
from fractions import Fraction
from math import gcd

from symbounds.core import limits
from symbounds.core.errors import TooLarge
from symbounds.core.formula import (
    INFINITY,
    ONE,
    PI,
    Add,
    E,
    Formula,
    Name,
    Number,
    Power,
    add,
    call,
    mul,
)
from symbounds.notation.alphabet import CLOSERS, ORDERS, RELATIONS, VECTORS, WORD, letter_command
from symbounds.notation.cursor import END
from symbounds.notation.names import OPENS_NAME
from symbounds.notation.operators import BIG, Operators, extend_sum
from symbounds.notation.quantities import Pieces, quantity
from symbounds.notation.source import APART, FAR, Token, Unreadable, scan, too_deep
from symbounds.notation.tokens import latex_tokens

_OPENS_FACTOR = {"(", "[", "{", r"\{", r"\lvert", r"\lVert", r"\|", r"\lfloor", r"\lceil", r"\langle"}
_OPENS_FACTOR |= {r"\frac", r"\binom", r"\sqrt", r"\surd", r"\infty", r"\cases", *BIG, *OPENS_NAME}
_BETWEEN_TERMS = {END, "+", ",", ";", *RELATIONS, *ORDERS}
_ROUNDINGS = {r"\lfloor": "floor", r"\lceil": "ceiling"}
_CONSTANTS = {"e": E, "pi": PI}


def number(text: str) -> Formula:
    """A decimal, exactly. A huge power of ten stays a power."""
    digits, _, exponent = text.lower().partition("e")
    if text.isdigit() and len(text) < 100:
        return Number(Fraction(int(text)))
    if len(exponent) > 30:
        raise TooLarge("the exponent of a number has over 30 digits. Write it as a power of 10.")
    if abs(int(exponent or 0)) * 4 > limits.EXACT_BITS:
        return number(digits) * Power(Number(Fraction(10)), Number(Fraction(int(exponent))))
    return Number(Fraction(Decimal(text)), decimal=not text.isdigit())


def divide(top: Formula, bottom: Formula) -> Formula:
    """A quotient; a fraction in its lowest terms is one number."""
    match top, bottom:
        case Number(p, False), Number(q, False) if p.denominator == q.denominator == 1 and q > 1:
            if gcd(p.numerator, q.numerator) == 1:
                return Number(p / q)
    return top / bottom


class Grammar(Operators):
    def formula(self) -> Formula:
        """A sum, or a lattice operation on sums, or the fraction or binomial of plain TeX."""
        start = self.position
        left = self.sum()
        if self.next in (r"\vee", r"\wedge"):
            sign, args = self.next, [left]
            while self.accept(sign):
                args.append(self.sum())
            if self.find({"+", "-"}, start + (self.tokens[start].text == "-")) < self.position:
                self.refuse("a sum beside ∨ or ∧ has two readings. Put in brackets.", self.tokens[start])
            left = call("max" if sign == r"\vee" else "min", *args)
        if self.accept(r"\over"):
            return divide(left, self.sum())
        if self.accept(r"\choose"):
            return call("binomial", left, self.sum())
        return left

    def sum(self) -> Formula:
        terms = [self.term()]
        while self.next in ("+", "-"):
            unclosed, term = self.position == self.sum_end, self.term()
            longer = extend_sum(terms[-1], term) if unclosed else None
            if longer and self.doubt("is this term inside the sum before it?", usual=True):
                terms[-1] = longer
            else:
                terms.append(term)
        return add(*terms) if len(terms) > 1 else terms[0]

    def negated(self) -> bool:
        """Pass any signs, and say whether they come to a minus."""
        minus = False
        while self.next in ("+", "-"):
            minus ^= self.advance().text == "-"
        return minus

    def term(self) -> Formula:
        subtracted = self.position > 0 and (self.ahead(-1).kind or self.ahead(-1).text in CLOSERS)
        minus = self.negated()
        factors = [self.run()]
        while self.next in ("*", r"\cdot", r"\times", "/", "//"):
            if (sign := self.advance().text) == "/":
                self.quotient(factors)
            elif sign == "//":  # as in Python, where -a // b rounds -a/b
                if minus and not subtracted:
                    factors[0], minus = -factors[0], False
                factors = [call("floor", mul(*factors) / self.factor())]
            else:
                factors.append(-self.run() if self.negated() else self.run())
        product = mul(*factors) if len(factors) > 1 else factors[0]
        return -product if minus else product

    def quotient(self, factors: list[Formula]) -> None:
        """Divide by what follows a slash. The hard part is to say where that ends."""
        below = [-self.factor() if self.negated() else self.factor()]
        numeric = isinstance(factors[-1], Number) and isinstance(below[0], Number)
        while self.at_factor() and self.next not in (r"\frac", *BIG):
            loose = self.token.gap >= (1 if numeric or self.notation == "unicode" else APART)
            even = self.notation == "plain" or self.token.kind == "function" or loose
            even = even or (numeric and self.next in ("(", "["))
            even = even and not (numeric and self.token.kind == "function")  # 1/2 log n
            question = "is this factor below the line? Write a/(b c) or (a/b) c."
            if not self.doubt(question, usual=self.token.kind != "function", even=even):
                break
            below.append(self.next_factor())
        factors[-1] = divide(factors[-1], mul(*below)) if numeric else factors[-1]
        if not numeric:
            factors.append(ONE / mul(*below))
        if self.at_factor():
            factors.append(self.run())

    def run(self) -> Formula:
        factors = [self.factor()]
        while self.at_factor():
            opener = self.token
            factors.append(self.next_factor())
            if opener.text == r"\frac" and all(isinstance(f, Number) for f in factors[-2:]):
                self.refuse("this may be a mixed number. Put + or a product sign before it.", opener)
        return mul(*factors) if len(factors) > 1 else factors[0]

    def next_factor(self) -> Formula:
        if self.token.kind == "number" and self.bare_number():
            self.refuse("a sign is missing before this number. If it is an exponent, put ^ before it.")
        return self.factor()

    def bare_number(self) -> bool:
        """Whether the number at hand follows another, or may be a script that pasting has flattened."""
        before, script = self.ahead(-1), self.position > 1 and self.ahead(-2).text in ("^", "_")
        if script or self.ahead().text == "^":
            return before.kind == "number" and not script and not self.token.gap
        closed = before.text == ")" and not self.token.gap and self.notation != "latex"
        return before.kind == "number" or closed or (before.kind == "letter" and self.notation == "unicode")

    def at_factor(self) -> bool:
        token = self.tokens[self.position]
        if token.gap == FAR:
            return False
        if token.kind:
            return token.kind != "prose"
        return token.text in _OPENS_FACTOR or (token.text == "|" and not self.in_bars)

    def factor(self) -> Formula:
        if self.notation == "unicode" and self.next in ("e", "10") and self.ahead().text == "-":
            flattened = not self.ahead().gap and not self.ahead(2).gap and self.ahead(2).text != "1"
            if flattened or (self.next == "10" and not self.ahead().gap):
                self.refuse(
                    "pasting may have lowered an exponent. Write e^(-x), or e - x with spaces.", self.ahead()
                )
        return self.postfix(self.primary())

    def postfix(self, base: Formula) -> Formula:
        for _ in range(limits.NESTING):
            if self.next == "^":
                base = self.transposed(base) if self.at_transpose(base) else self.power(base)
            elif self.accept("!"):
                if self.next == "!":
                    self.refuse("a double factorial is not read. Write it with factorials, or as (n!)!.")
                base = call("factorial", base)
            elif self.next == r"\%" and isinstance(base, Number):
                self.advance()
                base = Number(base.value / 100, decimal=True)
            elif self.next == "_" and self.plus_script():
                base = call("max", base, 0)
            else:
                return base
        raise too_deep()

    def plus_script(self) -> bool:
        """Pass the script of a positive part, (x)_+ or (x)^+, if that is what follows."""
        texts = [self.ahead(n).text for n in (1, 2, 3)]
        bare = texts[0] == "+" and (self.notation != "plain" or self.next == "_")
        length = 2 if bare else 4 if texts == ["{", "+", "}"] else 0
        self.position += length
        return length > 0

    def power(self, base: Formula) -> Formula:
        if self.plus_script():
            return call("max", base, 0)
        self.advance()
        digits = self.token.text if self.token.kind == "number" and self.notation == "latex" else ""
        if digits[1:] and (self.ahead().text == "^" or not (digits[0] in "01" or isinstance(base, Number))):
            self.refuse("TeX raises only the first digit. Put the exponent in braces.")
        exponent = self.nested(self.exponent)
        if self.ahead(-1).kind == "number" and self.notation != "latex" and self.runs_on(base, exponent):
            self.refuse("this has two readings: is it part of the exponent? Put the exponent in brackets.")
        if self.next == "_" and isinstance(base, Name) and "_" not in base.text and not base.args:
            self.advance()
            head = letter_command(base.text) if WORD.fullmatch(base.text) else base.text
            base = quantity([head, "_{", *self.subscript(), "}"], base.spelling)
        return base if exponent == ONE else Power(base, exponent)

    def runs_on(self, base: Formula, exponent: Formula) -> bool:
        """Whether a typed exponent may be meant to go on, as in e^-2n and n^1/2."""
        if self.token.gap:
            return False
        if self.next == "/":
            return exponent in (ONE, -ONE) and self.ahead().kind == "number"
        return self.token.kind == "letter" and (base == E or base == 2 * ONE)

    def exponent(self) -> Formula:
        if self.negated():
            return -self.nested(self.exponent)
        token = self.token
        if self.notation == "plain":
            return self.factor()
        exponent: Formula
        if token.kind == "letter":
            self.advance()
            exponent = _CONSTANTS.get(token.text) or Name(token.text, (), token.spelling)
        else:
            exponent = self.enclosed(self.formula) if token.text == "{" else self.primary()
        return self.power(exponent) if self.next == "^" else exponent

    def at_transpose(self, base: Formula) -> bool:
        braced = self.ahead().text == "{" and self.ahead(3).text == "}"
        mark, following = self.ahead(1 + braced).text, self.ahead(4 if braced else 2)
        if mark != "T" or self.notation == "plain":
            return mark == r"\top"
        vectors = (*VECTORS, r"\mathbf", r"\nabla", "theta", r"\theta")
        operand = following.kind == "letter" or following.text in ("(", *OPENS_NAME)
        if not operand or following.gap >= APART:
            return False
        usual = any(name.text.startswith(vectors) for name in base.names())
        return self.doubt("is T a power or a transpose?", usual)

    def transposed(self, vector: Formula) -> Name:
        """A form such as x^T A y, which is one quantity."""
        self.position += 4 if self.ahead().text == "{" else 2
        pieces: Pieces = [vector, r"^{\top}"]
        if not self.at_factor():
            self.refuse("a transposed vector is not a scalar.")
        while self.at_name() or self.next == "(":
            pieces.append(self.nested(self.factor))
        return quantity(pieces)

    def primary(self) -> Formula:
        token = self.token
        text = token.text
        if token.kind == "number":
            self.advance()
            return number(text)
        if token.kind == "quoted":
            return self.quoted(self.advance())
        if (applied := self.operator()) is not None:
            return applied
        if self.at_name():
            name = self.name()
            return name if name.args else _CONSTANTS.get(name.text, name)
        if text == "{":
            return self.braced()
        if text in ("(", "[", r"\{"):
            return self.enclosed(self.conditional)
        if text in _ROUNDINGS:
            return call(_ROUNDINGS[text], self.enclosed(self.formula))
        if text in ("|", r"\lvert"):
            return self.bars()
        if text in (r"\|", r"\lVert"):
            return self.norm()
        if text == r"\langle":
            return quantity([text, *self.enclosed(self.contents), r"\rangle", *self.lowered()])
        if self.accept(r"\frac"):
            if self.at_derivative():
                self.refuse("a derivative is not read. Work it out, or give it a name.", token)
            return divide(self.group(), self.group())
        if self.accept(r"\binom"):
            return call("binomial", self.group(), self.group())
        if self.accept(r"\sqrt", r"\surd"):
            return self.root()
        if self.accept(r"\infty"):
            return INFINITY
        self.unexpected()
        return None

    def at_derivative(self) -> bool:
        """Whether the fraction at hand is dy/dx."""
        if self.next != "{" or (d := self.ahead().text) not in ("d", r"\partial"):
            return False
        below = self.partner() + 1
        end = (
            self.name_end(below + 2)
            if self.tokens[below].text == "{" and self.tokens[below + 1].text == d
            else 0
        )
        return bool(end) and self.tokens[end].text in ("}", "^", d)

    def group(self) -> Formula:
        if self.next != "{":
            self.refuse("an argument is missing here.")
        return self.enclosed(self.formula)

    def root(self) -> Formula:
        sign = self.ahead(-1).text
        indexed = self.next == "[" and (sign == r"\sqrt" or self.ahead(-1).at == self.token.at)
        degree = self.enclosed(self.formula) if indexed else 2 * ONE
        if self.next == "{":
            radicand = self.group()
        elif self.token.kind == "letter" and sign == r"\sqrt":
            radicand = self.until(self.position + 1, self.primary)
        elif self.at_name():
            name = self.name(applied=False)
            radicand = _CONSTANTS.get(name.text, name)
        else:
            radicand = self.nested(self.primary)
        runs_on = (
            sign == r"\surd" and self.ahead(-1).kind and self.token.kind == "letter" and not self.token.gap
        )
        if runs_on and self.doubt(
            "is this letter under the root? Write √(a b) or b √a.", usual=True, even=True
        ):
            radicand = radicand * self.factor()
        exponent = Number(1 / degree.value) if isinstance(degree, Number) and degree.value else ONE / degree
        return Power(radicand, exponent)

    def braced(self) -> Formula:
        """Braces print nothing, so a sum in them is safe only where it needs no brackets."""
        opener, before = self.token, self.ahead(-1).text if self.position else END
        split = self.find({"+", "-"}, self.position + 1 + (self.ahead().text == "-")) < self.partner()
        inside = self.enclosed(self.formula)
        alone = before in _BETWEEN_TERMS | _OPENS_FACTOR and self.next in _BETWEEN_TERMS | CLOSERS | {"-"}
        if split and isinstance(inside, Add) and not alone and self.notation == "latex":
            self.refuse("these braces print nothing, so the sum in them has two readings. Use ( ).", opener)
        return inside

    def bars(self) -> Formula:
        """An absolute value, the size of a set, or a norm typed as ||x||."""
        start = self.position
        if self.next == "|" == self.ahead().text:
            stop = self.find({"|"}, start + 2)
            if self.tokens[stop].text == "|" == self.tokens[stop + 1].text:
                for position, text in (
                    (start, "{"),
                    (start + 1, r"\lVert"),
                    (stop, "}"),
                    (stop + 1, r"\rVert"),
                ):
                    self.tokens[position] = self.tokens[position]._replace(text=text)
                self.tokens[start], self.tokens[start + 1] = self.tokens[start + 1], self.tokens[start]
                return self.norm()
        if self.ahead().text == r"\{" and self.notation != "plain":
            stop = self.find({"|"}, start + 1)
            self.advance()
            members = self.until(stop, self.signs)
            self.advance()
            return quantity(["|", *members, "|"])
        inside = self.enclosed(self.formula) if self.next != "|" else self.nested(self.between_bars)
        if isinstance(inside, Name) and inside.text.startswith(r"\mathcal"):
            return quantity(["|", inside, "|"])
        if self.next == "_" and self.ahead().text != "+":
            return quantity(["|", inside, "|", *self.lowered()])
        return call("abs", inside)

    def between_bars(self) -> Formula:
        opener, outer, self.in_bars = self.advance(), self.in_bars, True
        inside = self.formula()
        self.in_bars = outer
        if not self.accept("|"):
            self.refuse("this bar is never closed.", opener)
        return inside

    def quoted(self, token: Token) -> Name:
        """Backquotes hold one name or quantity, in LaTeX or as a word: `lr`, `f(x + 1)`."""
        text = token.text[1:-1]
        if (word := WORD.match(text)) and len(word[0]) > 1:
            text = rf"\mathrm{{{word[0]}}}{text[word.end() :]}"
        inner = type(self)(latex_tokens(scan(text, token.at + 1)))
        try:
            found: Formula = inner.whole(lambda: inner.name(applied=True))
        except Unreadable:
            inner.position = 0
            found = inner.whole(inner.formula)
        if not isinstance(found, Name):
            self.refuse("backquotes must hold one name or quantity.", token)
        return found
