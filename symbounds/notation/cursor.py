"""A place in a list of tokens, with the guards that keep a parser bounded.

Wherever notation allows two readings, the parser puts the question to `doubt`. For a user's formula
that takes the usual reading, or refuses if neither is usual. The auditor has nobody to ask, so it
parses again with some doubts settled the other way, and weighs every reading.
"""

from collections.abc import Callable, Collection
from typing import NamedTuple, NoReturn, TypeVar

from symbounds.core import limits
from symbounds.core.errors import TooLarge
from symbounds.notation.alphabet import BRACKETS, CLOSERS, SIGNS
from symbounds.notation.source import Token, Unreadable, too_deep
from symbounds.notation.tokens import Notation

T = TypeVar("T")
END = ""


class Doubt(NamedTuple):
    """A place where notation allows two readings."""

    position: int  # among the tokens
    question: str


class Cursor:
    def __init__(
        self, tokens: list[Token], notation: Notation = "latex", otherwise: Collection[Doubt] | None = None
    ) -> None:
        """With `otherwise`, those doubts take their second reading, and no doubt is a reason to refuse."""
        end = tokens[-1].at + len(tokens[-1].text) if tokens else 0
        self.tokens = [*tokens, Token(END, end), Token(END, end)]
        self.notation, self.otherwise = notation, otherwise
        self.position = 0
        self.doubts: dict[Doubt, None] = {}
        self.in_bars = False  # whether a bare | would close an absolute value
        self.scouting = False  # whether a term is read only to see which variables it uses
        self._depth = 0
        self._budget = 2000 + 20 * len(tokens)  # of calls to `nested`; going back must not cost exponentially

    @property
    def token(self) -> Token:
        return self.tokens[self.position]

    @property
    def next(self) -> str:
        return self.tokens[self.position].text

    def ahead(self, steps: int = 1) -> Token:
        return self.token_at(self.position + steps)

    def token_at(self, position: int) -> Token:
        """Past the last token, and just before the first, there is `END`."""
        return self.tokens[min(position, len(self.tokens) - 1)]

    def texts(self, start: int, stop: int) -> list[str]:
        return [token.text for token in self.tokens[start:stop]]

    def advance(self) -> Token:
        token = self.tokens[self.position]
        if token.text == END:
            self.unexpected()
        self.position += 1
        return token

    def accept(self, *texts: str) -> bool:
        token = self.tokens[self.position]
        found = token.text in texts and not token.kind
        self.position += found
        return found

    def expect(self, text: str) -> None:
        if not self.accept(text):
            self.refuse(f"{SIGNS.get(text, text)} is needed here.")

    def refuse(self, reason: str, token: Token | None = None) -> NoReturn:
        raise Unreadable(reason, (token or self.token).at)

    def unexpected(self) -> NoReturn:
        text = self.next
        if text == END:
            self.refuse("something is missing here.")
        if self.token.kind == "prose":
            self.refuse("words are not read as mathematics. State conditions as assumptions.")
        if text in (r"\forall", "for"):
            self.refuse("a quantifier is not part of a claim. State the range as an assumption.")
        if text == r"\implies":
            self.refuse("an implication is not read. State its premise as an assumption, or write >= for ≥.")
        if text in CLOSERS:
            self.refuse("this bracket closes nothing, or nothing stands before it.")
        if text == r"\dots":
            self.refuse("dots leave the terms to be guessed. Write a sum or a product.")
        if text in (r"\approx", r"\sim", r"\ll", r"\gg", r"\propto", r"\pm", r"\mp"):
            self.refuse(f"{SIGNS[text]} has no exact meaning. Write an equation or an inequality.")
        if text[0] == "\\" and text[1:].isalpha() and text not in SIGNS and text not in BRACKETS:
            self.refuse(f"{text} is not known here. If it is a macro, pass its definition in `macros`.")
        self.refuse(f"{SIGNS.get(text, text)!r} is not expected here.")

    def doubt(self, question: str, usual: bool, even: bool = False) -> bool:
        """Answer a question of reading the `usual` way, or refuse if the odds are `even`."""
        doubt = Doubt(self.position, question)
        self.doubts[doubt] = None
        if self.otherwise is None and even:
            self.refuse(f"this has two readings: {question}")
        return usual != (doubt in (self.otherwise or ()))

    def nested(self, read: Callable[[], T]) -> T:
        """Read one level further in."""
        self._budget -= 1
        if self._depth > limits.NESTING:
            raise too_deep()
        if self._budget < 0:
            raise TooLarge("the formula has too many quantities inside one another. Give names to them.")
        self._depth += 1
        try:
            return read()
        finally:
            self._depth -= 1

    def until(self, stop: int, read: Callable[[], T]) -> T:
        """Read exactly the tokens before position `stop`."""
        hidden, outer = self.tokens[stop], (self.in_bars, self.scouting)
        self.tokens[stop], self.in_bars, self.scouting = Token(END, hidden.at), False, False
        try:
            result = read()
            if self.position != stop:
                self.unexpected()
            return result
        finally:
            self.tokens[stop], (self.in_bars, self.scouting) = hidden, outer

    def whole(self, read: Callable[[], T]) -> T:
        """Read all that is left."""
        return self.until(len(self.tokens) - 2, read)

    def enclosed(self, read: Callable[[], T]) -> T:
        """Read what the bracket at hand encloses, and pass its partner."""
        stop = self.partner()
        if self.tokens[stop].text != BRACKETS.get(self.next, self.next):
            self.refuse(f"this does not match the {self.next} that it closes.", self.tokens[stop])
        self.position += 1
        result = self.nested(lambda: self.until(stop, read))
        self.position += 1
        return result

    def partner(self) -> int:
        """The position of the bracket that closes the one at hand."""
        found = self.find({r"\|"}, self.position + 1) if self.next == r"\|" else self.closer(self.position)
        if self.tokens[found].text == END:
            self.refuse("this bracket is never closed.")
        return found

    def closer(self, opener: int) -> int:
        """Where the group that opens at this position ends."""
        return self.find((), opener + 1)

    def find(self, texts: Collection[str], start: int) -> int:
        """The first of these signs outside all brackets, or else where the enclosing group ends."""
        depth = 0
        for position in range(start, len(self.tokens)):
            text = self.tokens[position].text
            if text == END or (not depth and (text in texts or text in CLOSERS)):
                break
            depth += (text in BRACKETS) - (text in CLOSERS)
            if depth > limits.NESTING:
                raise too_deep()
        return position
