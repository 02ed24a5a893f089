"""Questions about the tokens to come. None of them moves the cursor."""

from functools import cached_property

from symbounds.notation.alphabet import (
    ACCENTS,
    BIG_OPERATORS,
    FONTS,
    GREEK,
    QUANTITY_WORDS,
    RELATIONS,
    VECTORS,
    letter_command,
)
from symbounds.notation.cursor import Cursor
from symbounds.notation.source import APART, FAR, SPACED, Token

OPENS_NAME = {*ACCENTS, *FONTS, r"\mathop", r"\nabla", r"\partial"}
OPENS_GROUP = ("(", "[", r"\{")
OPENS_FACTOR = {*OPENS_GROUP, "{", r"\lvert", r"\lVert", r"\|", r"\lfloor", r"\lceil", r"\langle", r"\cases"}
OPENS_FACTOR |= {r"\frac", r"\binom", r"\sqrt", r"\surd", r"\infty", *BIG_OPERATORS, *OPENS_NAME}
SEPARATORS = {",", ";", ":", r"\mid", r"\sim", r"\in", r"\notin", r"\subseteq", r"\subset", *RELATIONS}
_MARKS = {"*", "+", "-", r"\dagger", r"\circ", r"\perp", r"\sharp"}


class Lookahead(Cursor):
    @property
    def visible_gap(self) -> int:
        """The least gap that shows on the page. TeX ignores a blank."""
        return APART if self.notation == "latex" else SPACED

    def at_factor(self) -> bool:
        token = self.token
        if token.gap == FAR:
            return False
        if token.kind:
            return token.kind != "prose"
        return token.text in OPENS_FACTOR or (token.text == "|" and not self.in_bars)

    def at_name(self) -> bool:
        if self.next == "{":
            return self.name_end(self.position) > 0
        return self.token.kind == "letter" or self.next in OPENS_NAME

    def order_symbol(self) -> tuple[str, int] | None:
        """The O, o, Ω or Θ at hand and the position of its bracket, whatever its font."""
        end = self.name_end(self.position)
        if not end or self.tokens[end].text not in ("(", "["):
            return None
        texts = [text for text in self.texts(self.position, end) if text not in ("{", "}", r"\mathcal")]
        is_order = texts[-1] in ("O", "o", "Omega", "Theta") and "_" not in texts
        return ("".join(texts), end) if is_order else None

    # Where things end

    def script_end(self, sign: int) -> int:
        """Where the script that follows the ^ or _ at this position ends."""
        braced = self.tokens[sign + 1].text == "{"
        return min(self.closer(sign + 1) + 1 if braced else sign + 2, len(self.tokens) - 1)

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
            if text == "_" or (text == "^" and self.is_mark(position + 1)):
                position = self.script_end(position)
            elif text == "'" or (text == "}" and depth):
                position, depth = position + 1, depth - (text == "}")
            else:
                return 0 if depth else position

    def is_mark(self, position: int) -> bool:
        r"""Whether a superscript is part of a name, as in x^*, x^{(t)} and x^{\text{old}}."""
        first, second, third = (self.token_at(position + n) for n in range(3))
        braced, base = first.text == "{", self.tokens[position - 2].text
        mark = second if braced else first
        if braced and mark.text == "(":
            stop = self.closer(position + 1)
            whole = self.token_at(stop + 1).text == "}"
            return whole and base != "e" and not _is_exponent(self.tokens[position + 2 : stop], base)
        if mark.text == r"\prime" or (braced and third.text != "}"):
            return mark.text == r"\prime"
        if not mark.kind:
            signed = (mark.text == "-" and not braced) or (mark.text == "+" and self.notation == "plain")
            return mark.text in _MARKS and not signed
        if mark.text == "pi":  # a policy, as in V^\pi
            return base.isupper() and self.notation != "plain"
        word = len(mark.text) > 1 and mark.text not in GREEK and mark.text not in QUANTITY_WORDS
        label = mark.kind == "letter" or (braced and mark.kind == "function")
        return word and label and base != "e" and self.notation == "latex"

    # What the bracket that opens at a position holds

    def holds_one_name(self, opener: int) -> bool:
        """Whether it is x, 2 or g(x), which no product would put in brackets."""
        is_number = self.tokens[opener + 1].kind == "number"
        end = opener + 2 if is_number else self.name_end(opener + 1)
        if end and self.tokens[end].text == "(" and self.tokens[end + 1].text != "(":
            return self.name_end(end + 1) == self.closer(end) == self.closer(opener) - 1
        return end == self.closer(opener)

    def holds_monomial(self, opener: int) -> bool:
        """Whether it is 2m or x^t with no power after the bracket, so that a product would need none."""
        scaled = self.tokens[opener + 1].kind == "number"
        end = self.name_end(opener + 1 + scaled)
        if end and not scaled and self.tokens[end].text == "^":
            end = self.script_end(end)
        return end == self.closer(opener) and self.token_at(end + 1).text not in ("^", "!")

    def holds_list(self, opener: int) -> bool:
        """Whether it is what no factor can be: a list, an event, a relation, or two sides of a bar."""
        stop = self.closer(opener)
        if self.find({"if"}, opener + 1) < stop:
            return False
        if self.tokens[opener + 1].text == r"\{" and self.closer(opener + 1) + 1 == stop:
            return True
        inside = "".join(self.texts(opener, stop))
        doubles, singles = inside.count(r"\|"), inside.count("|") - inside.count(r"\|")
        divided = (
            doubles % 2 == 1 or singles % 2 == 1 or (singles == 2 and "||" in inside.replace(r"\|", " "))
        )
        return divided or self.find(SEPARATORS, opener + 1) < stop

    def holds_arguments(self, opener: int) -> bool:
        return self.holds_one_name(opener) or self.holds_list(opener)

    @cached_property
    def applied_letters(self) -> set[str]:
        """The letters that are plainly functions somewhere in the text, as h is in h(x + y) - h(x)."""
        return {
            letter_command(token.text)
            for n, token in enumerate(self.tokens)
            if token.kind == "letter"
            and self.tokens[n + 1].text == "("
            and self.tokens[n + 1].gap < APART
            and self.tokens[n - 1].text not in ("^", "_", *OPENS_NAME)
            and self.holds_arguments(n + 1)
        }


def _is_exponent(inside: list[Token], base: str) -> bool:
    """Whether x^{(...)} is a power, as in m^{(1 - a)} and p^{(n - k)}, and no iterate such as x^{(t + 1)}."""
    texts = {token.text for token in inside}
    if texts & {",", "_"} or not texts & {"+", "-", "/", r"\frac"}:
        return False
    if inside[0].kind != "letter" or texts & {"/", r"\frac"}:
        return True
    return base not in (*VECTORS, "theta", "}") and any(token.kind == "letter" for token in inside[1:])
