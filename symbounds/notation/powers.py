"""The part of the grammar that reads exponents, roots, and whatever else is attached to one factor.

TeX raises a single token, and a programming language a single factor, but people who type e^-2n or
n^1/2 mean more. Where the rule and the likely intent differ, the formula is refused.
"""

from symbounds.core import limits
from symbounds.core.formula import ONE, E, Formula, Name, Number, Power, call, log
from symbounds.notation.alphabet import WORD, letter_command
from symbounds.notation.cases import Cases
from symbounds.notation.names import constant_or
from symbounds.notation.quantities import quantity
from symbounds.notation.source import too_deep


class Powers(Cases):
    def factor(self) -> Formula:
        if self.at_lowered_exponent():
            self.refuse(
                "pasting may have lowered an exponent. Write e^(-x), or e - x with spaces.", self.ahead()
            )
        base = self.primary()
        for _ in range(limits.NESTING):
            if self.next in ("^", "_") and self.positive_part():
                base = call("max", base, 0)
            elif self.next == "^":
                base = self.transposed(base) if self.at_transpose(base) else self.power(base)
            elif self.accept("!"):
                if self.next == "!":
                    self.refuse("a double factorial is not read. Write it with factorials, or as (n!)!.")
                base = call("factorial", base)
            elif isinstance(base, Number) and self.accept(r"\%"):
                base = Number(base.value / 100, decimal=True)
            else:
                return base
        raise too_deep()

    def at_lowered_exponent(self) -> bool:
        """Whether pasted text has e−2n or 10−3 here, as a PDF gives for a power."""
        if self.notation != "unicode" or self.ahead().text != "-" or self.ahead().gap:
            return False
        return self.next == "10" or (self.next == "e" and not self.ahead(2).gap and self.ahead(2).text != "1")

    def positive_part(self) -> bool:
        """Pass the script of (x)_+ or (x)^+, if that is what follows."""
        end = self.script_end(self.position)
        script = self.texts(self.position + 1, end)
        found = script == ["{", "+", "}"] or (
            script == ["+"] and (self.notation != "plain" or self.next == "_")
        )
        self.position = end if found else self.position
        return found

    def negated(self) -> bool:
        """Pass any signs, and say whether they come to a minus."""
        minus = False
        while self.next in ("+", "-"):
            minus ^= self.advance().text == "-"
        return minus

    def power(self, base: Formula) -> Formula:
        self.advance()
        digits = self.next if self.token.kind == "number" and self.notation == "latex" else ""
        if digits[1:] and (self.ahead().text == "^" or not (digits[0] in "01" or isinstance(base, Number))):
            self.refuse("TeX raises only the first digit. Put the exponent in braces.")
        signed, exponent = self.next == "-", self.nested(self.exponent)
        if (signed or self.notation != "latex") and self.may_go_on(base, exponent, signed):
            self.refuse("this has two readings: is it part of the exponent? Put the exponent in brackets.")
        if self.next == "_" and isinstance(base, Name) and "_" not in base.text and not base.args:  # σ^2_i
            head = letter_command(base.text) if WORD.fullmatch(base.text) else base.text
            base = quantity([head, *self.lowered()], base.spelling)
        return base**exponent

    def may_go_on(self, base: Formula, exponent: Formula, signed: bool) -> bool:
        """Whether an exponent with no brackets may be meant to go on, as in e^-2n, e^-x/2 and n^1/p."""
        if not self.ahead(-1).kind or self.token.gap:
            return False
        if self.next != "/":
            return self.token.kind == "letter" and base in (E, 2 * ONE)
        below = self.ahead()
        if below.kind == "number":
            return exponent in (ONE, -ONE) or (signed and not isinstance(base, Number))
        # Nobody raises to the power 1 by hand. A program does, in log(m)^1/m and x^1/m^2, which are no roots.
        is_rate = self.ahead(2).text == "^" or base == log(Name(below.text))
        return exponent in (ONE, -ONE) and (below.kind == "letter" or below.text == "(") and not is_rate

    def exponent(self) -> Formula:
        if self.negated():
            return -self.nested(self.exponent)
        if self.notation == "plain":
            return self.factor()
        token = self.token
        if token.kind == "letter":
            exponent = constant_or(Name(self.advance().text, (), token.spelling))
        else:
            exponent = self.enclosed(self.formula) if token.text == "{" else self.primary()
        return self.power(exponent) if self.next == "^" else exponent

    def root(self) -> Formula:
        r"""\sqrt[3]{x}, or a pasted √x, which has lost the bar that showed its extent."""
        sign = self.advance()
        pasted = sign.text == r"\surd"
        indexed = self.next == "[" and (not pasted or sign.at == self.token.at)
        degree = self.enclosed(self.formula) if indexed else 2 * ONE
        if self.next == "{":
            radicand = self.enclosed(self.formula)
        elif self.token.kind == "letter" and not pasted:
            radicand = self.one_token()
        else:
            radicand = constant_or(self.variable()) if self.at_name() else self.nested(self.primary)
        if pasted and self.ahead(-1).kind and not self.token.gap:
            question = "is what follows under the root? Put in brackets, as in √(a b) or (√a) b."
            if self.token.kind == "letter" and self.doubt(question, usual=True, even=True):
                radicand *= self.factor()
            elif radicand == ONE and self.accept("/"):
                radicand /= self.factor()
        exponent = Number(1 / degree.value) if isinstance(degree, Number) and degree.value else ONE / degree
        return Power(radicand, exponent)
