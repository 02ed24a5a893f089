"""The tokens of plain text, where a run of letters is one name."""

import re

from symbounds.notation.alphabet import (
    FUNCTION_WORDS,
    GREEK,
    KEYWORDS,
    SAME_LETTER,
    SAME_SIGN,
    TEX_FUNCTIONS,
)
from symbounds.notation.rows import tidy
from symbounds.notation.source import FAR, Token

_PLAIN = re.compile(
    r"""(\s*)(?:(?P<number>(?:[0-9]+(?:_[0-9]{3})*(?:\.(?!\.)[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)
    |(?P<letter>[A-Za-z][A-Za-z0-9]*(?:_[A-Za-z0-9]+)*)|(?P<quoted>`[^`]*`)
    |(?P<sign>\*\*|[<>=!:]=|->|=>|[<>]~|\.\.\.?|\S))""",
    re.VERBOSE,
)

_DECORATIONS = {"hat": r"\hat", "bar": r"\bar", "tilde": r"\tilde"}


def plain_tokens(text: str) -> list[Token]:
    tokens: list[Token] = []
    for match in _PLAIN.finditer(text.rstrip()):
        kind = match.lastgroup or ""
        word, at, gap = match[kind], match.start(kind), FAR if "\n" in match[1] else int(bool(match[1]))
        if kind == "sign" or word in SAME_SIGN:
            word = {"{": r"\{", "}": r"\}"}.get(word) or SAME_SIGN.get(word, word)
            tokens.append(Token(word, at, gap))
        elif kind == "letter":
            tokens += _identifier(
                word, at, gap, called=text[match.end() : match.end() + 9].lstrip()[:1] == "("
            )
        else:
            tokens.append(Token(word.replace("_", "") if kind == "number" else word, at, gap, kind))
    return tidy(tokens)


def _identifier(word: str, at: int, gap: int, called: bool) -> list[Token]:
    """A word of plain text. c1 and c_1 are both c with a subscript, and p_hat has an accent."""
    head, _, tail = word.partition("_")
    if head in FUNCTION_WORDS and (called or head.rstrip("012") in TEX_FUNCTIONS):
        first = Token(FUNCTION_WORDS[head], at, gap, "function")
    elif word in KEYWORDS:
        return [Token(word, at, gap)]
    else:
        stem = head.rstrip("0123456789")
        if not tail and (len(stem) == 1 or stem in GREEK or stem in SAME_LETTER):
            head, tail = stem, head[len(stem) :]
        first = Token(SAME_LETTER.get(head, head), at, gap, "letter", word)
    if not tail:
        return [first]
    if tail in _DECORATIONS:
        return [Token(_DECORATIONS[tail], at, gap), first]
    if tail == "star":
        return [first, Token("^", at), Token("*", at)]
    kind = "number" if tail.isdigit() and (tail == "0" or tail[0] != "0") else "letter"
    return [first, Token("_", at), Token(SAME_LETTER.get(tail, tail), at, 0, kind)]
