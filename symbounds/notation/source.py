"""Text as TeX sees it: a stream of commands and characters, each of which knows where it stood."""

import re
from typing import NamedTuple

from symbounds.core import limits
from symbounds.core.errors import BadInput, TooLarge

# What stands before a token: nothing, a blank, a space that shows such as \, or a wide one such as \quad.
TOUCHING, SPACED, APART, FAR = range(4)


class Token(NamedTuple):
    text: str
    at: int  # offset in the source; what a macro supplies has the offset of its call
    gap: int = TOUCHING
    kind: str = ""  # for the grammar: "number", "letter", "function", "quoted", "prose", or "" for a sign
    spelling: str = ""  # as it was typed, where the text is a standard spelling


class Unreadable(BadInput):
    """A formula that cannot be read whole: why, and at which offset of its source."""

    def __init__(self, reason: str, at: int, source: str = "") -> None:
        super().__init__(reason, at, source)
        self.reason, self.at, self.source = reason, at, source

    def __str__(self) -> str:
        before = self.source[: self.at].rpartition("\n")[2]
        before = before if len(before) < 70 else "..." + before[-60:]
        line = before + self.source[self.at :].partition("\n")[0][:40]
        shown = "".join(c if c.isprintable() else " " for c in line)
        place = f"\n    {shown}\n    {' ' * len(before)}^" if self.source else ""
        return f"cannot read the formula: {self.reason}{place}"


def too_deep() -> TooLarge:
    return TooLarge(f"the formula is nested more than {limits.NESTING} deep. Give names to its parts.")


# What Python makes of an escape such as \t, and what is then left of the commands that begin with it.
_EATEN = dict.fromkeys("\a\b\f\v", "[A-Za-z]*") | {
    "\t": "heta|au|ilde|imes|ext[a-z]*|frac|binom|anh?|op?",
    "\r": "ho|ight|angle|ceil|floor|[vV]ert|m",
    "\n": "u|eq|e(?= [^-+<>=*/])|abla|otin|orm",
}


def require_raw(text: str) -> None:
    """Refuse LaTeX from a string that was not raw. A blank is innocent if it ever stands as a blank would."""
    for mark, rest in _EATEN.items():
        if mark in text and not re.search(f"{mark}(?!({rest})(?![A-Za-z]))", text):
            advice = 'Python has eaten a backslash. Write LaTeX as a raw string, r"...".'
            raise Unreadable(advice, text.index(mark))


_LONGEST_DELIMITED = 500  # tokens in an argument that no braces enclose
_TEX = re.compile(r"(\s+)|%(?:(?<![0-9]%)|(?![$.]*\Z))[^\n\r]*|(\\[A-Za-z]+|\\.|`[^`\n]*`|.)", re.DOTALL)
_PASTED = re.compile(r"([^\S\n]+)|(`[^`\n]*`|.)", re.DOTALL)


def scan(text: str, offset: int = 0, pasted: bool = False) -> list[Token]:
    """The commands and characters of LaTeX, without its comments, which pasted text does not have."""
    tokens, gap = [], TOUCHING
    for match in (_PASTED if pasted else _TEX).finditer(text):
        if match.lastindex == 2:
            tokens.append(Token(match[2], offset + match.start(), gap))
        gap = SPACED if match.lastindex == 1 else TOUCHING
    return tokens


def take(stack: list[Token], text: str) -> bool:
    """Remove the next token if it is this one. A stack holds tokens in reverse, the next one last."""
    found = bool(stack) and stack[-1].text == text
    if found:
        stack.pop()
    return found


def take_until(stack: list[Token], closer: str, opener: Token) -> list[Token]:
    """Remove tokens up to a closer that is outside all braces, and return those before it.

    It must come before the enclosing group ends. If it is missing nothing is removed, so that one bad call
    does not cost the rest of a document.
    """
    depth = 0
    for n in reversed(range(len(stack))):
        text = stack[n].text
        if text == closer and not depth:
            inside = stack[:n:-1]
            del stack[n:]
            return inside
        depth += (text == "{") - (text == "}")
        if depth > limits.NESTING:
            raise too_deep()
        if depth < 0 or (closer != "}" and len(stack) - n > _LONGEST_DELIMITED):
            break
    raise Unreadable(f"a closing {closer} is missing.", opener.at)


def take_argument(stack: list[Token], command: Token) -> list[Token]:
    """Remove one argument as TeX does: a group in braces, or else a single token."""
    if not stack or stack[-1].text == "}":
        raise Unreadable(f"{command.text} lacks an argument.", command.at)
    token = stack.pop()
    return take_until(stack, "}", token) if token.text == "{" else [token]


def spelled(tokens: list[Token]) -> str:
    return "".join(" " + token.text if token.gap else token.text for token in tokens).strip()
