r"""The part of the grammar that reads what is not scalar algebra: f(x), E[X], \|w\|_2, x^T A y.

Each such quantity becomes one `Name` with holes, as in `names`: \|x_t - y\|_2 is \|#1\|_{2} at
x_t - y. The hard question is whether a bracket after a letter holds arguments, as in f(1 - p), or a
factor, as in p(1 - p). `is_applied` answers it as a reader would, from the letter and the bracket.
"""

import re
from difflib import get_close_matches
from itertools import pairwise

from symbounds.core.formula import Formula, Name, call
from symbounds.notation.alphabet import (
    BRACKETS,
    FUNCTION_WORDS,
    QUANTITY_WORDS,
    VECTORS,
    WORD,
    letter_command,
)
from symbounds.notation.cursor import END
from symbounds.notation.lookahead import OPENS_GROUP, OPENS_NAME
from symbounds.notation.names import Letter, Names
from symbounds.notation.quantities import EXPECTATION, INDICATOR, PROBABILITY, VARIANCE, Pieces, quantity
from symbounds.notation.source import APART, FAR, Unreadable, scan
from symbounds.notation.tokens import latex_tokens

_USUAL_BRACKETS = {EXPECTATION: "[", PROBABILITY: "(", VARIANCE: "(", INDICATOR: r"\{"}
_USUALLY_FUNCTIONS = {"f", "g", "F", "E", r"\ell", r"\phi", r"\psi", r"\Phi", r"\Psi", r"\Pi"}
_FUNCTION_FONTS = (r"\mathrm", r"\mathcal", r"\mathbb", r"\mathfrak", r"\nabla", r"\partial")
_PREFIX_WORDS = ("det", "dim", "deg", "tr", "rank", "diam", "vol", "Vol", "poly", "polylog", "Re", "Im")
_PREFIXES = set(map(letter_command, _PREFIX_WORDS))  # these need no brackets, as in det A
_USUALLY_VECTORS = (*VECTORS, r"\mathbf", r"\nabla", "theta", r"\theta")
_OFTEN_VECTORS = re.compile(r"[A-Za-z](_|$)|\\?(beta|mu|phi)")


class Opaque(Names):
    functions: frozenset[str] = frozenset()  # letters that are known to be functions

    # Functions that have no definition

    def name(self) -> Name:
        """A name, with the arguments that follow it if it is a function."""
        start = self.position
        is_operator = r"\mathop" in (self.next, self.ahead().text if self.next == "{" else "")
        return self.applied_name(start, self.standard_letter(), surely=is_operator)

    def applied_name(self, start: int, letter: Letter, surely: bool) -> Name:
        arguments = self.application(letter, surely) if self.token.gap < FAR else []
        return quantity(letter.pieces + arguments, self.spelling_since(start))

    def application(self, letter: Letter, surely: bool) -> Pieces:
        """The arguments that follow a letter, if it is a function, with any power before them: f^{-1}(x)."""
        start, power = self.position, self.power_of_function(letter, surely)
        if letter.key in _USUAL_BRACKETS:
            return power + self.operand(letter.key)
        if letter.key in _PREFIXES and self.at_name():
            operands = [self.nested(self.factor)]
            while self.token.kind == "letter" and self.next.isupper() and not self.token.gap:  # tr AB
                operands.append(self.nested(self.factor))
            return ["(", *operands, ")"]
        if self.next in ("(", "[") and (surely or self.is_applied(letter)):
            if not power and letter.pieces == [letter.key]:
                self.functions |= {letter.key}
            opener = self.next
            return [*power, opener, *self.enclosed(self.contents), BRACKETS[opener]]
        self.position = start
        return []

    def power_of_function(self, letter: Letter, surely: bool) -> Pieces:
        """The superscript at hand, if arguments may follow it."""
        if self.next != "^" or self.notation == "plain":
            return []
        after = self.script_end(self.position)
        inverse = self.texts(self.position + 2, after - 1) == ["-", "1"]
        likely = surely or inverse or letter.key == "f"
        if self.tokens[after].text not in ("(", "[") or not (likely or self.holds_arguments(after)):
            return []
        self.advance()
        return ["^{", *self.subscript(), "}"]

    def operand(self, operator: str) -> Pieces:
        """What an expectation, a variance or a probability is of, in whichever brackets, or in none."""
        inside: Pieces
        if self.next == "{" and self.ahead().text in ("(", "["):
            return self.enclosed(lambda: self.operand(operator))
        if self.next in OPENS_GROUP:
            is_moment = operator == EXPECTATION and self.at_moment()
            inside = [self.factor()] if is_moment else self.enclosed(self.contents)
        elif operator == EXPECTATION and self.at_factor():
            inside = [self.nested(self.term)]
        elif operator == VARIANCE and self.at_name():
            inside = [self.nested(self.factor)]
        else:
            return []
        opener = _USUAL_BRACKETS[operator]
        return [opener, *inside, BRACKETS[opener]]

    def at_moment(self) -> bool:
        """Whether the bracket at hand is as in E(X - m)^2, which is a moment, and not as in E[X]^2."""
        raised = self.token_at(self.partner() + 1).text == "^"
        possible = raised and self.next == "(" and not self.holds_one_name(self.position)
        return possible and self.doubt("is the power inside the expectation?", usual=True)

    def is_applied(self, letter: Letter) -> bool:
        """Whether the bracket at hand holds the arguments of this letter, and not a factor."""
        start, stop = self.position, self.partner()
        if self.notation == "plain":
            return self.is_applied_in_plain_text(letter.key.removeprefix(r"\mathrm{").removesuffix("}"))
        if self.holds_list(start) or (self.holds_one_name(start) and letter.pieces != ["e"]):
            return True
        if self.token.gap >= self.visible_gap or letter.pieces in (["e"], [r"\pi"]):
            return False
        if letter.key.startswith(_FUNCTION_FONTS):
            return True
        unaccented = re.sub(r"\\(?:hat|bar|tilde)\{(.*)\}", r"\1", letter.key)
        occurs_inside = any(  # as p does in p(1 - p)
            token.kind == "letter" and letter_command(token.text) == unaccented and after.text != "("
            for token, after in pairwise(self.tokens[start : stop + 1])
        )
        halved = unaccented in ("N", "T", "H") and self.texts(start + 2, stop - 1) == ["/"]
        likely = unaccented in _USUALLY_FUNCTIONS or halved or self.holds_monomial(start)
        known = letter.key in self.functions or (letter.key in self.applied_letters and not occurs_inside)
        of_a_class = any(isinstance(x, Name) and x.text.startswith(r"\mathcal") for x in letter.pieces)
        return self.doubt(
            "is it a function or a factor?", known or of_a_class or (likely and not occurs_inside)
        )

    def is_applied_in_plain_text(self, word: str) -> bool:
        """Plain text has a sign for products, so here nothing need be guessed."""
        surely = self.holds_arguments(self.position)
        if self.token.gap and not surely:
            return False
        misspelled = WORD.fullmatch(word) and len(word) > 1 and word not in QUANTITY_WORDS
        if misspelled or not (surely or word in QUANTITY_WORDS or self.next == "["):
            shown = word.lstrip("\\").replace("epsilon", "eps")
            near = "".join(f" (did you mean {x}?)" for x in get_close_matches(shown, FUNCTION_WORDS, 1, 0.7))
            self.refuse(
                f"{shown} is not a known function{near}. Write {shown}*(...) for a product, "
                f"or `{shown}(...)` in backquotes for a quantity of your own."
            )
        return True

    def quoted(self) -> Name:
        """Backquotes hold one name or quantity, in LaTeX or as a word: `lr`, `f(x + 1)`."""
        token = self.advance()
        text = token.text[1:-1]
        if (word := WORD.match(text)) and len(word[0]) > 1:
            text = rf"\mathrm{{{word[0]}}}{text[word.end() :]}"
        inner = type(self)(latex_tokens(scan(text, token.at + 1)))
        try:
            found: Formula = inner.whole(lambda: inner.applied_name(0, inner.standard_letter(), surely=True))
        except Unreadable:
            inner.position = 0
            found = inner.whole(inner.formula)
        if not isinstance(found, Name):
            self.refuse("backquotes must hold one name or quantity.", token)
        return found

    # Vectors and sets

    def bars(self) -> Formula:
        """An absolute value, the size of a set, or a norm typed as ||x||."""
        start = self.position
        if self.next == "|" == self.ahead().text:
            stop = self.find({"|"}, start + 2)
            if self.texts(stop, stop + 2) == ["|", "|"]:
                self.position += 2
                inside = self.nested(lambda: self.until(stop, self.contents))
                self.position += 2
                return self.norm_of(inside)
        if self.ahead().text == r"\{" and self.notation != "plain":
            self.advance()
            members = self.until(self.find({"|"}, start + 1), self.signs)
            self.advance()
            return quantity(["|", *members, "|"])
        x = self.enclosed(self.formula) if self.next != "|" else self.nested(self.between_bars)
        if isinstance(x, Name) and x.text.startswith(r"\mathcal"):
            return quantity(["|", x, "|"])
        if self.next == "_" and self.ahead().text != "+":
            return quantity(["|", x, "|", *self.lowered()])
        return call("abs", x)

    def between_bars(self) -> Formula:
        opener, outer, self.in_bars = self.advance(), self.in_bars, True
        inside = self.formula()
        self.in_bars = outer
        if not self.accept("|"):
            self.refuse("this bar is never closed.", opener)
        return inside

    def norm(self) -> Name:
        return self.norm_of(self.enclosed(self.contents))

    def norm_of(self, inside: Pieces) -> Name:
        start = self.position
        if self.next == "^" and self.tokens[middle := self.script_end(start)].text == "_":
            stop = self.script_end(middle)  # in \|x\|^2_2, bring the subscript first
            if self.tokens[stop - 1].text != END:
                self.tokens[start:stop] = self.tokens[middle:stop] + self.tokens[start:middle]
        return quantity([r"\|", *inside, r"\|", *self.lowered()])

    def inner_product(self) -> Name:
        return quantity([r"\langle", *self.enclosed(self.contents), r"\rangle", *self.lowered()])

    def at_transpose(self, base: Formula) -> bool:
        """Whether the ^ at hand transposes. A raised T may instead be the number of rounds, as in γ^T."""
        end = self.script_end(self.position)
        script, following = self.texts(self.position + 1, end), self.tokens[end]
        if script not in (["T"], ["{", "T", "}"]) or self.notation == "plain":
            return script in ([r"\top"], ["{", r"\top", "}"])
        if following.gap >= APART or not (following.kind == "letter" or following.text in ("(", *OPENS_NAME)):
            return False
        usual = any(name.text.startswith(_USUALLY_VECTORS) for name in base.names())
        even = not usual and isinstance(base, Name) and bool(_OFTEN_VECTORS.match(base.text))
        return self.doubt(r"is T a power or a transpose? Write a^T \cdot b or a^\top b.", usual, even)

    def transposed(self, vector: Formula) -> Name:
        """A form such as x^T A y, which is one quantity."""
        self.position = self.script_end(self.position)
        pieces: Pieces = [vector, r"^{\top}"]
        if not self.at_factor():
            self.refuse("a transposed vector is not a scalar.")
        while self.at_name() or self.next == "(":
            pieces.append(self.nested(self.factor))
        return quantity(pieces)
