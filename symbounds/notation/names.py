r"""Names, and the quantities that are not scalar algebra: norms, probabilities, values of functions.

Each is read into one `Name`. Its text is LaTeX in a standard spelling, with a hole for everything
inside that can vary: \|x_t - y\|_2 is \|#1\|_{2} at x_t - y. Where the inside is no formula, as in
P(X > t), it is kept sign by sign with a hole for each name. So a quantity depends on all that is
written in it, and two are equal only if they are written alike. A bare letter or word is its own text.
"""

import re
from abc import ABC, abstractmethod

from symbounds.core.formula import PI, Formula, Mul, Name
from symbounds.notation.alphabet import (
    ACCENTS,
    BRACKETS,
    CLOSERS,
    FONTS,
    GREEK,
    QUANTITY_WORDS,
    RELATIONS,
    SIGNS,
    VECTORS,
    WORD,
    letter_command,
)
from symbounds.notation.cursor import END, Cursor
from symbounds.notation.quantities import EXPECTATION, INDICATOR, PROBABILITY, VARIANCE, Pieces, quantity
from symbounds.notation.source import APART, Token, Unreadable

_SAME_HEAD = {r"\mathbf{E}": EXPECTATION, r"\mathrm{Pr}": PROBABILITY, r"\mathbf{P}": PROBABILITY}
_SAME_HEAD |= {r"\mathrm{Prob}": PROBABILITY, r"\mathrm{var}": VARIANCE, r"\mathbb{V}": VARIANCE}
_SAME_HEAD |= {r"\mathbb{1}": INDICATOR, r"\mathbb{I}": INDICATOR, r"\mathrm{Tr}": r"\mathrm{tr}"}
_USUAL_BRACKETS = {EXPECTATION: "[", PROBABILITY: "(", VARIANCE: "(", INDICATOR: r"\{"}
_USUALLY_FUNCTIONS = {"f", "g", "F", "E", r"\phi", r"\psi", r"\Phi", r"\Psi", r"\Pi"}
_PREFIXES = {letter_command(word) for word in ("det", "dim", "deg", "tr", "rank", "diam", "vol", "Vol")}
_MARKS = {"*", "+", "-", r"\dagger", r"\circ", r"\perp", r"\sharp"}
_SEPARATORS = {",", ";", ":", r"\mid", r"\sim", r"\in", r"\notin", r"\subseteq", r"\subset", *RELATIONS}
_KEPT = {*SIGNS, *BRACKETS, *CLOSERS, *"+-*/=<>,;:|!^_'.", r"\frac", r"\sqrt", r"\binom", r"\#", r"\%", r"\\"}
_KEPT -= {r"\cases", r"\endcases"}
_BARS = {r"\\": ",", r"\lvert": "|", r"\rvert": "|", r"\mid": "|", r"\lVert": r"\|", r"\rVert": r"\|"}
OPENS_NAME = {*ACCENTS, *FONTS, r"\mathop", r"\nabla", r"\partial"}


class Names(Cursor, ABC):
    """The part of the grammar that reads names."""

    functions: frozenset[str] = frozenset()  # letters that are known to be functions

    @abstractmethod
    def formula(self) -> Formula: ...

    @abstractmethod
    def term(self) -> Formula: ...

    @abstractmethod
    def factor(self) -> Formula: ...

    @abstractmethod
    def at_factor(self) -> bool: ...

    def at_name(self) -> bool:
        if self.next == "{":
            return self.name_end(self.position) > 0
        return self.token.kind == "letter" or self.next in OPENS_NAME

    def name_end(self, start: int) -> int:
        """Where a name with its scripts would end if one began at `start`; otherwise 0."""
        position, depth = start, 0
        while self.tokens[position].text in OPENS_NAME or self.tokens[position].text == "{":
            depth += self.tokens[position].text == "{"
            position += 1
        if self.tokens[position].kind != "letter":
            return 0
        position += 1
        while True:
            text = self.tokens[position].text
            if text == "_" or (text == "^" and self.mark_at(position + 1)):
                braced = self.tokens[position + 1].text == "{"
                position = (self.find((), position + 2) if braced else position + 1) + 1
                position = min(position, len(self.tokens) - 1)
            elif text == "'" or (text == "}" and depth):
                position, depth = position + 1, depth - (text == "}")
            else:
                return 0 if depth else position

    def mark_at(self, position: int) -> bool:
        """Whether a superscript is part of a name, as in x^*, x^{(t)} and x^{\\text{old}}."""
        first, second, third = (self.ahead(position - self.position + n) for n in range(3))
        braced, base = first.text == "{", self.tokens[position - 2].text
        mark = second if braced else first
        if braced and mark.text == "(":
            stop = self.find((), position + 2)
            whole = self.ahead(stop + 1 - self.position).text == "}"
            return whole and base != "e" and not _is_exponent(self.tokens[position + 2 : stop], base)
        if mark.text == r"\prime" or (braced and third.text != "}"):
            return mark.text == r"\prime"
        if not mark.kind:
            return (
                mark.text in _MARKS
                and (braced or mark.text != "-")
                and (self.notation, mark.text) != ("plain", "+")
            )
        if mark.text == "pi":  # a policy, as in V^\pi
            return base.isupper() and self.notation != "plain"
        word = len(mark.text) > 1 and mark.text not in GREEK and mark.text not in QUANTITY_WORDS
        label = mark.kind == "letter" or (braced and mark.kind == "function")
        return word and label and base != "e" and self.notation == "latex"

    # A name: its letter, its scripts, and what it is applied to

    def name(self, applied: bool | None = None) -> Name:
        """Read a name. Whether a bracket after it holds arguments is judged here, unless `applied` says."""
        start = self.position
        operator = any(self.ahead(n).text == r"\mathop" for n in range(1 + (self.next == "{")))
        head, below, above = self.nested(self.decorated)
        spelling = next((t.spelling for t in self.tokens[start : self.position] if t.kind == "letter"), "")
        if head == ["E"] and self.next == "[":
            head = [EXPECTATION]
        if isinstance(head[0], str) and len(head) == 1:
            head = [_SAME_HEAD.get(head[0], head[0])]
        pieces = head + (["_{", *below, "}"] if below else []) + above
        if applied is not False:
            arguments = self.application(head, pieces, applied or operator)
            pieces += arguments
        typed = self.notation != "plain" or self.tokens[self.position - 1].at == self.tokens[start].at
        typed = typed or self.tokens[start].text in ACCENTS
        return quantity(pieces, spelling if typed else "")

    def decorated(self) -> tuple[Pieces, Pieces, Pieces]:
        """A letter in its font and accents, its subscript, and the marks above it."""
        head, below, above = self.letter()
        while True:
            if self.accept("'"):
                above.append("'")
            elif self.next == "*" and self.is_star():
                above += ["^{", self.advance().text, "}"]
            elif self.next == "_" and not below:
                self.advance()
                below = self.subscript()
            elif self.next == "^" and self.mark_at(self.position + 1):
                self.advance()
                above += self.mark()
            else:
                return head, below, above

    def is_star(self) -> bool:
        """Whether the * at hand has nothing to multiply, as in x* - y."""
        following = self.ahead()
        ends = following.text in (END, ",", *CLOSERS, *RELATIONS) or (
            following.text in "+-" and following.gap > 0
        )
        return ends and not self.token.gap and self.notation == "unicode"

    def letter(self) -> tuple[Pieces, Pieces, Pieces]:
        if self.next == "{":
            return self.enclosed(self.decorated)
        token = self.advance()
        if token.kind == "letter":
            return [letter_command(token.text.replace("_", "U"))], [], []
        if token.kind == "number" and token.text == "1":
            return ["1"], [], []
        if token.text == r"\mathop":
            return self.nested(self.letter)
        if token.text in (r"\nabla", r"\partial"):
            scripts = self.scripts()
            head, below, above = self.nested(self.letter) if self.at_name() else ([], [], [])
            return [token.text, *scripts, *head], below, above
        if token.text not in OPENS_NAME:
            self.refuse("a name is needed here.", token)
        if self.next == "{" and not self.at_name() and self.ahead().text != "1":
            if token.text in FONTS and (word := self.run_of_letters()):
                return [letter_command(word)], [], []
            return [token.text + "{", *self.enclosed(self.signs), "}"], [], []
        head, below, above = self.nested(self.letter)
        if len(head) == 1 and isinstance(head[0], str):
            return [f"{token.text}{{{head[0]}}}"], below, above
        return [token.text + "{", *head, "}"], below, above

    def run_of_letters(self) -> str:
        """Pass a group that holds nothing but Latin letters or a word, and return them."""
        stop = self.partner()
        inside = [token for token in self.tokens[self.position + 1 : stop] if token.text not in ("{", "}")]
        if not all(t.kind in ("letter", "function") and t.text not in GREEK for t in inside):
            return ""
        self.position = stop + 1 if inside else self.position
        return "".join(t.spelling if t.kind == "function" and t.spelling else t.text for t in inside)

    def subscript(self) -> Pieces:
        """Indices, or a label. Two letters may be indices, as in a_{ij}; a longer word is a label."""
        token, word = self.token, ""
        if self.next in ("{", r"\{"):
            if not (word := self.run_of_letters()):
                return self.enclosed(self.indices if self.at_indices() else self.contents)
        elif self.next == "(":
            inside = self.enclosed(self.contents)
            return inside if self.notation != "latex" else ["(", *inside, ")"]
        elif token.kind in ("letter", "function") and token.text not in GREEK:
            word = self.advance().text
        elif token.kind == "number":
            if self.notation == "latex" and len(token.text) > 1:
                self.refuse("TeX lowers only the first digit. Put the subscript in braces.")
            return [self.until(self.position + 1, self.formula)]
        elif self.at_name():
            name = quantity(self.nested(self.letter)[0], token.spelling)
            return [PI if name.text == "pi" else name]
        else:
            return self.until(self.position + (self.next != END), self.contents)
        if word.isalpha() and (len(word) <= 2 or set(word) <= set("ijklt")):
            return [Name(letter) for letter in word]
        return [rf"\mathrm{{{word.replace('_', 'U')}}}"]

    def at_indices(self) -> bool:
        """Whether the group at hand is two indices, as in a_{i2} and a_{1j}, where no product is meant."""
        first, second = self.ahead(), self.ahead(2)
        paired = (first.kind, second.kind) == ("letter", "number") or (first.text, second.kind) == (
            "1",
            "letter",
        )
        return paired and self.ahead(3).text == "}"

    def indices(self) -> Pieces:
        return [self.until(self.position + 1, self.formula) for _ in range(2)]

    def mark(self) -> Pieces:
        if self.next == "{" and self.ahead().text == "(":
            return ["^{(", *self.enclosed(lambda: self.enclosed(self.contents)), ")}"]
        stop = self.partner() + 1 if self.next == "{" else self.position + 1
        marks = [token for token in self.tokens[self.position : stop] if token.text not in ("{", "}")]
        if all(token.text == r"\prime" for token in marks):
            self.position = stop
            return ["'" * len(marks)]
        if len(marks) > 1:
            self.refuse("put the power outside the prime, as in (x')^2.")
        self.position = stop
        return ["^{", letter_command(marks[0].text) if marks[0].kind else marks[0].text, "}"]

    def scripts(self) -> Pieces:
        """The limits of an operator, kept as they are written."""
        pieces: Pieces = []
        while self.next in ("_", "^"):
            pieces += [self.advance().text + "{", *self.subscript(), "}"]
        return pieces

    def application(self, head: Pieces, name: Pieces, surely: bool) -> Pieces:
        """The arguments that follow a name, if it is a function, with a power before them: f^{-1}(x)."""
        start, key = self.position, head[0] if isinstance(head[0], str) else ""
        power: Pieces = []
        if self.next == "^" and self.notation != "plain":
            after = self.find((), start + 2) + 1 if self.ahead().text == "{" else start + 2
            inverse = [token.text for token in self.tokens[start + 2 : after - 1]] == ["-", "1"]
            if self.ahead(after - start).text in ("(", "[") and (
                inverse or surely or self.lone(after) or self.listing(after)
            ):
                self.advance()
                power = ["^{", *self.subscript(), "}"]
        if self.next == "{" and self.ahead().text in ("(", "[") and key in _USUAL_BRACKETS:
            return self.enclosed(lambda: self.application(head, name, surely))
        if key in _USUAL_BRACKETS:
            return power + self.operand(_USUAL_BRACKETS[key], key)
        if key in _PREFIXES and self.at_name():
            return ["(", self.nested(self.factor), ")"]
        if self.next in ("(", "[") and (surely or self.is_applied(key, name)):
            if not power and len(name) == 1:
                self.functions |= {key}
            opener = self.next
            return [*power, opener, *self.enclosed(self.contents), BRACKETS[opener]]
        self.position = start
        return []

    def operand(self, opener: str, operator: str) -> Pieces:
        """What an expectation or a probability is of, in whichever brackets, or in none."""
        inside: Pieces
        if self.next in ("(", "[", r"\{"):
            squared = self.ahead(self.partner() + 1 - self.position).text == "^"
            moment = operator == EXPECTATION and squared and self.next == "(" and not self.lone(self.position)
            if moment and self.doubt("is the power inside the expectation?", usual=True):
                inside = [self.factor()]
            else:
                inside = self.enclosed(self.contents)
        elif operator == EXPECTATION and self.at_factor():
            inside = [self.nested(self.term)]
        else:
            return []
        return [opener, *inside, BRACKETS[opener]]

    def lone(self, opener: int) -> bool:
        """Whether a bracket holds one name or number, which no product would put in brackets."""
        end = self.name_end(opener + 1) or (opener + 2) * (self.tokens[opener + 1].kind == "number")
        if end and self.tokens[end].text == "(" and self.tokens[end + 1].text != "(":
            return self.name_end(end + 1) == self.find((), end + 1) == self.find((), opener + 1) - 1
        return end == self.find((), opener + 1)

    def listing(self, opener: int) -> bool:
        """Whether a bracket holds what no factor can: a list, a relation, or a dividing bar."""
        stop = self.find((), opener + 1)
        if self.find({"if"}, opener + 1) < stop:
            return False
        if self.tokens[opener + 1].text == r"\{" and self.find((), opener + 2) + 1 == stop:  # an event
            return True
        inside = "".join(token.text.replace(r"\|", "‖") for token in self.tokens[opener:stop])
        divided = (
            inside.count("|") % 2 or inside.count("‖") % 2 or inside.count("|") == 2 * inside.count("||") == 2
        )
        return bool(divided) or self.find(_SEPARATORS, opener + 1) < stop

    def is_monomial(self, opener: int, closer: int) -> bool:
        """Whether a bracket holds only 2m or x^t, for which a product would need none."""
        scaled = self.tokens[opener + 1].kind == "number"
        end = self.name_end(opener + 1 + scaled)
        if end and not scaled and self.tokens[end].text == "^":
            end = 1 + (self.find((), end + 2) if self.tokens[end + 1].text == "{" else end + 1)
        return end == closer and self.tokens[closer + 1].text not in ("^", "!")

    def is_applied(self, head: str, name: Pieces) -> bool:
        """Whether f(...) is a function's value and not a product."""
        start, stop = self.position, self.partner()
        word = head.removeprefix(r"\mathrm{").removesuffix("}")
        listed = self.listing(start)
        if self.notation == "plain":
            return self.is_applied_in_plain_text(word, listed or self.lone(start))
        if listed or (self.lone(start) and name != ["e"]):
            return True
        if self.token.gap >= (APART if self.notation == "latex" else 1) or name in (["e"], [r"\pi"]):
            return False
        if head.startswith((r"\mathrm", r"\mathcal", r"\mathbb", r"\mathfrak", r"\nabla", r"\partial")):
            return True
        letter = re.sub(r"\\(?:hat|bar|tilde)\{(.*)\}", r"\1", head)
        bare = any(
            token.kind == "letter" and letter_command(token.text) == letter and self.tokens[n + 1].text != "("
            for n, token in enumerate(self.tokens[start:stop], start)
        )
        of_a_class = any(isinstance(piece, Name) and piece.text.startswith(r"\mathcal") for piece in name)
        halved = letter in ("N", "T", "H") and stop == start + 4 and self.tokens[start + 2].text == "/"
        likely = letter in _USUALLY_FUNCTIONS or halved or self.is_monomial(start, stop)
        usual = head in self.functions or of_a_class or (likely and not bare)
        return self.doubt("is it a function or a factor?", usual)

    def is_applied_in_plain_text(self, word: str, surely: bool) -> bool:
        """Plain text has a sign for products, so here nothing need be guessed."""
        if self.token.gap and not surely:
            return False
        misspelled = WORD.fullmatch(word) and len(word) > 1 and word not in QUANTITY_WORDS
        if misspelled or not (surely or word in QUANTITY_WORDS or self.next == "["):
            shown = word.lstrip("\\").replace("epsilon", "eps")
            self.refuse(
                f"{shown} is not a known function. Write {shown}*(...) for a product, "
                f"or `{shown}(...)` in backquotes for a quantity of your own."
            )
        return True

    # The inside of a quantity

    def contents(self) -> Pieces:
        """A list of arguments, each a formula where it can be."""
        pieces: Pieces = []
        while True:
            start, stop = self.position, self.find(_SEPARATORS, self.position)
            try:
                argument = self.until(stop, self.formula)
                if _may_not_commute(argument):
                    self.refuse("a product of matrices")
                pieces.append(argument)
            except Unreadable:
                self.position = start
                pieces += self.until(self.find({",", ";"}, start), self.signs)
            if self.next == END:
                return pieces or self.unexpected()
            if self.next in CLOSERS:
                self.unexpected()
            separator = self.advance().text
            pieces.append(_BARS.get(separator, separator))

    def signs(self) -> Pieces:
        """All that is left, sign by sign, with a hole for each name."""
        pieces: Pieces = []
        while self.next != END:
            token = self.token
            if self.at_name() and token.text != "{":
                pieces.append(self.name(applied=False))
            elif token.text in ("_", "^"):
                pieces += [self.advance().text + "{", *self.subscript(), "}"]
            elif token.text == "|" == self.ahead().text:
                self.position += 2
                pieces.append(r"\|")
            elif token.kind == "function":
                pieces.append(rf"\operatorname{{{self.advance().text}}}")
            elif token.kind in ("prose", "") and re.fullmatch(r"[A-Za-z][A-Za-z .,-]*", token.text):
                pieces.append(rf"\text{{ {self.advance().text} }}")
            elif token.kind == "number" or (token.text in _KEPT and not token.kind):
                pieces.append(_BARS.get(self.advance().text, token.text))
            else:
                self.unexpected()
        return pieces

    def script_end(self, sign: int) -> int:
        """Where the script that follows the ^ or _ at this position ends."""
        braced = self.tokens[sign + 1].text == "{"
        return min(self.find((), sign + 2) + 1 if braced else sign + 2, len(self.tokens) - 1)

    def norm(self) -> Name:
        inside = self.enclosed(self.contents)
        start, below = self.position, []
        if self.next == "^" and self.tokens[middle := self.script_end(start)].text == "_":
            stop = self.script_end(middle)  # in \|x\|^2_2, bring the subscript first
            if self.tokens[stop - 1].text != END:
                self.tokens[start:stop] = self.tokens[middle:stop] + self.tokens[start:middle]
        if self.accept("_"):
            below = ["_{", *self.subscript(), "}"]
        return quantity([r"\|", *inside, r"\|", *below])


def _is_exponent(inside: list[Token], base: str) -> bool:
    """Whether x^{(...)} is a power, as in m^{(1 - a)} and p^{(n - k)}, and no iterate such as x^{(t + 1)}."""
    texts = [token.text for token in inside]
    if "," in texts or "_" in texts or not {"+", "-", "/", r"\frac"} & {*texts}:
        return False
    if inside[0].kind != "letter" or {"/", r"\frac"} & {*texts}:
        return True
    return base not in (*VECTORS, "theta", "}") and any(token.kind == "letter" for token in inside[1:])


def _may_not_commute(formula: Formula) -> bool:
    """Whether two different capitals are multiplied: tr(ABC) need not be tr(ACB)."""
    capital = re.compile(r"(\\(mathbf|hat|bar|tilde)\{)*\\?[A-Z]")
    return any(
        len({name for factor in part.factors for name in factor.names() if capital.match(name.text)}) > 1
        for part in formula.walk()
        if isinstance(part, Mul)
    )
