r"""The part of the grammar that reads a name: a letter in its font, with its accents and scripts.

The text of a name is LaTeX in a standard spelling, with a hole for everything in it that can vary:
\hat x_{t+1} is \hat{x}_{#1} at t + 1. Where a script is no formula, as in \max_{1 \le i \le n}, it
is kept sign by sign with a hole for each name. So a name depends on all that is written in it, and
two are equal only if they are written alike. A bare letter or word is its own text.
"""

import re
from abc import ABC, abstractmethod
from contextlib import suppress
from typing import NamedTuple

from symbounds.core.formula import PI, E, Formula, Mul, Name
from symbounds.notation.alphabet import (
    ACCENTS,
    BRACKETS,
    CLOSERS,
    FONTS,
    GREEK,
    RELATIONS,
    SIGNS,
    letter_command,
)
from symbounds.notation.cursor import END
from symbounds.notation.lookahead import OPENS_NAME, SEPARATORS, Lookahead
from symbounds.notation.quantities import EXPECTATION, INDICATOR, PROBABILITY, VARIANCE, Pieces, quantity
from symbounds.notation.source import Unreadable

_SAME_HEAD = {
    **dict.fromkeys((r"\mathrm{Pr}", r"\mathrm{Prob}", r"\mathbf{P}"), PROBABILITY),
    **dict.fromkeys((r"\mathrm{var}", r"\mathbb{V}"), VARIANCE),
    **dict.fromkeys((r"\mathbb{1}", r"\mathbb{I}"), INDICATOR),
    r"\mathbf{E}": EXPECTATION,
    r"\mathrm{Tr}": r"\mathrm{tr}",
}
_KEPT = {*SIGNS, *BRACKETS, *CLOSERS, *"+-*/=<>,;:|!^_'.", r"\frac", r"\sqrt", r"\binom", r"\#", r"\%", r"\\"}
_KEPT -= {r"\cases", r"\endcases"}
_KEPT_AS = {r"\\": ",", r"\lvert": "|", r"\rvert": "|", r"\mid": "|", r"\lVert": r"\|", r"\rVert": r"\|"}
_CAPITAL = re.compile(r"(\\(mathbf|hat|bar|tilde)\{)*\\?[A-Z]")


class Letter(NamedTuple):
    head: Pieces  # the letter in its font and accents
    below: Pieces
    above: Pieces  # primes, stars and other marks; never a power

    @property
    def key(self) -> str:
        """How its head begins, for looking it up in a table."""
        return self.head[0] if isinstance(self.head[0], str) else ""

    @property
    def pieces(self) -> Pieces:
        return self.head + (["_{", *self.below, "}"] if self.below else []) + self.above


def constant_or(name: Name) -> Formula:
    """A bare e or π is the constant."""
    return {"e": E, "pi": PI}.get(name.text, name)


class Names(Lookahead, ABC):
    # The rules of the layers above, to which the grammar returns inside a bracket or a script.

    @abstractmethod
    def formula(self) -> Formula: ...

    @abstractmethod
    def term(self) -> Formula: ...

    @abstractmethod
    def factors(self) -> list[Formula]: ...

    @abstractmethod
    def factor(self) -> Formula: ...

    @abstractmethod
    def primary(self) -> Formula: ...

    @abstractmethod
    def exponent(self) -> Formula: ...

    def listed(self) -> list[Formula]:
        items = [self.formula()]
        while self.accept(","):
            items.append(self.formula())
        return items

    def one_token(self) -> Formula:
        return self.until(self.position + (self.next != END), self.formula)

    # A letter and its scripts

    def variable(self) -> Name:
        """A name, with no arguments after it."""
        if not self.at_name():
            self.refuse("a variable is needed here.")
        start, letter = self.position, self.standard_letter()
        return quantity(letter.pieces, self.spelling_since(start))

    def spelling_since(self, start: int) -> str:
        """How the name that began at `start` was typed. In plain text only a single word has a spelling."""
        tokens = self.tokens[start : self.position]
        if self.notation == "plain" and tokens[-1].at != tokens[0].at and tokens[0].text not in ACCENTS:
            return ""
        return next((token.spelling for token in tokens if token.kind == "letter"), "")

    def standard_letter(self) -> Letter:
        """A letter with its scripts, where each of the usual operators has one spelling."""
        letter = self.nested(self.scripted_letter)
        if letter.head == ["E"] and self.next == "[":
            return letter._replace(head=[EXPECTATION])
        return letter._replace(head=[_SAME_HEAD[letter.key]]) if letter.key in _SAME_HEAD else letter

    def scripted_letter(self) -> Letter:
        head, below, above = self.letter()
        while True:
            if self.accept("'"):
                above.append("'")
            elif self.next == "*" and self.at_star():
                above += ["^{", self.advance().text, "}"]
            elif not below and self.accept("_"):
                below = self.subscript()
            elif self.next == "^" and self.is_mark(self.position + 1):
                self.advance()
                above += self.mark()
            else:
                return Letter(head, below, above)

    def at_star(self) -> bool:
        """Whether the pasted * at hand has nothing to multiply, as in x* - y."""
        after = self.ahead()
        ends = after.text in (END, ",", *CLOSERS, *RELATIONS) or (after.text in ("+", "-") and after.gap > 0)
        return ends and not self.token.gap and self.notation == "unicode"

    def letter(self) -> Letter:
        r"""A letter in its font and accents. It has scripts only if they stand inside, as in \hat{x_t}."""
        if self.next == "{":
            return self.enclosed(self.scripted_letter)
        token = self.advance()
        if token.kind == "letter" or token.text == "1":
            return Letter([letter_command(token.text.replace("_", "U"))], [], [])
        if token.text == r"\mathop":
            return self.nested(self.letter)
        if token.text in (r"\nabla", r"\partial"):
            scripts = self.scripts()
            inner = self.nested(self.letter) if self.at_name() else Letter([], [], [])
            return inner._replace(head=[token.text, *scripts, *inner.head])
        if token.text not in OPENS_NAME:
            self.refuse("a name is needed here.", token)
        return self.decorated(token.text)

    def decorated(self, command: str) -> Letter:
        """What a font or an accent applies to: a letter, a word, or a whole group."""
        if self.next == "{" and not self.at_name() and self.ahead().text != "1":
            if command in FONTS and (word := self.word()):
                return Letter([letter_command(word)], [], [])
            return Letter([command + "{", *self.enclosed(self.signs), "}"], [], [])
        inner = self.nested(self.letter)
        if inner.head == [inner.key]:
            return inner._replace(head=[f"{command}{{{inner.key}}}"])
        return inner._replace(head=[command + "{", *inner.head, "}"])

    def word(self) -> str:
        """Pass a group that holds nothing but Latin letters or a word, and return them."""
        stop = self.partner()
        inside = [token for token in self.tokens[self.position + 1 : stop] if token.text not in ("{", "}")]
        if not inside or not all(t.kind in ("letter", "function") and t.text not in GREEK for t in inside):
            return ""
        self.position = stop + 1
        return "".join(t.spelling if t.kind == "function" and t.spelling else t.text for t in inside)

    def subscript(self) -> Pieces:
        """What follows a _: indices, or a label."""
        if self.next in ("{", r"\{"):
            if word := self.word():
                return _indices_or_label(word)
            return self.enclosed(self.two_indices if self.at_two_indices() else self.contents)
        if self.next == "(":
            inside = self.enclosed(self.contents)
            return inside if self.notation != "latex" else ["(", *inside, ")"]
        return self.bare_subscript()

    def bare_subscript(self) -> Pieces:
        token = self.token
        if token.kind in ("letter", "function") and token.text not in GREEK:
            return _indices_or_label(self.advance().text)
        if self.at_name():
            name = quantity(self.nested(self.letter).head, token.spelling)
            return [PI if name.text == "pi" else name]
        if token.kind == "number" and len(token.text) > 1 and self.notation == "latex":
            self.refuse("TeX lowers only the first digit. Put the subscript in braces.")
        negative = token.text == "-" and self.ahead().kind == "number" and not self.ahead().gap
        return self.until(self.position + (self.next != END) + negative, self.contents)

    def at_two_indices(self) -> bool:
        """Whether the group at hand is as in a_{i2} and a_{1j}, where no product is meant."""
        first, second = self.ahead(), self.ahead(2)
        paired = (
            second.kind == "number"
            if first.kind == "letter"
            else first.text == "1" and second.kind == "letter"
        )
        return paired and self.ahead(3).text == "}"

    def two_indices(self) -> Pieces:
        return [self.one_token(), self.one_token()]

    def mark(self) -> Pieces:
        """What follows a ^, where `is_mark` has found no power."""
        if self.next == "{" and self.ahead().text == "(":
            return ["^{(", *self.enclosed(lambda: self.enclosed(self.contents)), ")}"]
        stop = self.partner() + 1 if self.next == "{" else self.position + 1
        marks = [token for token in self.tokens[self.position : stop] if token.text not in ("{", "}")]
        primes = all(token.text == r"\prime" for token in marks)
        if len(marks) > 1 and not primes:
            self.refuse("put the power outside the prime, as in (x')^2.")
        self.position = stop
        if primes:
            return ["'" * len(marks)]
        return ["^{", letter_command(marks[0].text) if marks[0].kind else marks[0].text, "}"]

    def lowered(self) -> Pieces:
        """The subscript at hand, if there is one."""
        return ["_{", *self.subscript(), "}"] if self.accept("_") else []

    def scripts(self) -> Pieces:
        """The limits of an operator, kept as they are written."""
        pieces: Pieces = []
        while self.next in ("_", "^"):
            pieces += [self.advance().text + "{", *self.subscript(), "}"]
        return pieces

    # The inside of a script or a bracket

    def contents(self) -> Pieces:
        """A list of arguments, each a formula where it can be."""
        pieces = self.argument()
        while self.next != END:
            if self.next in CLOSERS:
                self.unexpected()
            separator = self.advance().text
            pieces += [_KEPT_AS.get(separator, separator), *self.argument()]
        return pieces or self.unexpected()

    def argument(self) -> Pieces:
        start = self.position
        with suppress(Unreadable):
            if not _may_not_commute(found := self.until(self.find(SEPARATORS, start), self.formula)):
                return [found]
        self.position = start
        return self.until(self.find({",", ";"}, start), self.signs)

    def signs(self) -> Pieces:
        """All that is left, sign by sign, with a hole for each name."""
        pieces: Pieces = []
        while self.next != END:
            token = self.token
            if self.at_name() and token.text != "{":
                pieces.append(self.variable())
            elif token.text in ("_", "^"):
                pieces += self.scripts()
            elif token.text == "|" == self.ahead().text:
                self.position += 2
                pieces.append(r"\|")
            elif token.kind == "function":
                pieces.append(rf"\operatorname{{{self.advance().text}}}")
            elif token.kind in ("prose", "") and re.fullmatch(r"[A-Za-z][A-Za-z .,-]*", token.text):
                pieces.append(rf"\text{{ {self.advance().text} }}")
            elif token.kind == "number" or (token.text in _KEPT and not token.kind):
                pieces.append(_KEPT_AS.get(self.advance().text, token.text))
            else:
                self.unexpected()
        return pieces


def _indices_or_label(word: str) -> Pieces:
    """Two letters may be indices, as in a_{ij}; a longer word is a label, unless it is like ijk."""
    if word.isalpha() and (len(word) <= 2 or set(word) <= set("ijklt")):
        return [Name(letter) for letter in word]
    return [rf"\mathrm{{{word.replace('_', 'U')}}}"]


def _may_not_commute(formula: Formula) -> bool:
    """Whether two different capitals are multiplied: tr(ABC) need not be tr(ACB)."""
    return any(
        len({name for name in part.names() if _CAPITAL.match(name.text)}) > 1
        for part in formula.walk()
        if isinstance(part, Mul)
    )
