"""The tokens of plain text, where a run of letters is one name.

The habits of Python (np.exp, //), MATLAB (.^) and Mathematica (Sqrt[2 Pi]) are read as they are meant there.
"""

import re

from symbounds.notation.alphabet import (
    CONNECTIVES,
    FUNCTION_WORDS,
    GREEK,
    KEYWORDS,
    SAME_LETTER,
    SAME_SIGN,
    TEX_FUNCTIONS,
)
from symbounds.notation.rows import tidy
from symbounds.notation.source import FAR, Token, Unreadable

_PLAIN = re.compile(
    r"""(\s*)(?:(?P<number>(?:[0-9]+(?:_[0-9]{3})*(?:\.(?!\.)[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)
    |(?P<module>(?:np|numpy|math|mp|mpmath|sp|sympy|torch|jnp|(?:scipy\.)?special)\.(?=[A-Za-z]))?
     (?P<letter>[A-Za-z][A-Za-z0-9]*(?:_[A-Za-z0-9]+)*)|(?P<quoted>`[^`]*`)
    |\.(?P<elementwise>[*/^])|(?P<sign>\*\*|//|[<>=!:]=|->|=>|[<>]~|\.\.\.?|\S))""",
    re.VERBOSE,
)

_DECORATIONS = {"hat": r"\hat", "bar": r"\bar", "tilde": r"\tilde"}
_SIGNS = SAME_SIGN | {"{": r"\{", "}": r"\}", "choose": r"\choose"}
_IN_MODULES = {
    "minimum": "min",
    "maximum": "max",
    "power": "pow",
    "fabs": "abs",
    "gammaln": "lgamma",
    "E": "e",
}
_IN_MATHEMATICA = {"[": "(", "]": ")", "Pi": "pi", "E": "e"}
_BRACKETED_ONLY = {"abs", "floor", "ceil", "ceiling", "erf", "erfc", "sgn", "sign", "factorial"}
_CAPITALISED_CALL = re.compile(r"\b([A-Z][A-Za-z0-9]+)\[")
_ENDS_IN_FUNCTION = re.compile(r"[a-z]?(log|ln){2,}|[a-z](log|ln|sqrt)")  # as in loglog n, or nlog n
_RUN_TOGETHER = re.compile(r"(?P<factor>[a-z]?)(?:(?:log){1,2}|ln|sqrt)(?P<argument>[a-z]|2[a-z]|[0-9]+)")


def plain_tokens(text: str) -> list[Token]:
    tokens: list[Token] = []
    heads = {word: word.lower() for word in _CAPITALISED_CALL.findall(text) if word.lower() in FUNCTION_WORDS}
    dialect = _IN_MATHEMATICA | heads | {"Log": "Log"} if heads else {}
    for match in _PLAIN.finditer(text.rstrip()):
        kind = match.lastgroup or ""
        word, at, gap = match[kind], match.start(kind), FAR if "\n" in match[1] else int(bool(match[1]))
        following = text[match.end() : match.end() + 9].lstrip()[:1]
        word = (_IN_MODULES if match["module"] else dialect).get(word, word)
        if word == "Log" and dialect:  # whose base comes first
            tokens.append(Token(word, at, gap, "function"))
        elif reason := _objection(word, following, text):
            raise Unreadable(reason, at)
        elif word in CONNECTIVES:
            tokens.append(Token(word, at, gap, "prose"))
        elif kind in ("sign", "elementwise") or word in _SIGNS:
            tokens.append(Token(_SIGNS.get(word, word), at, gap))
        elif kind == "letter":
            tokens += _identifier(word, at, gap, called=dialect.get(following, following) == "(")
        else:
            tokens.append(Token(word.replace("_", "") if kind == "number" else word, at, gap, kind))
    return tidy(tokens)


def _objection(word: str, following: str, text: str) -> str:
    """Why a word cannot be read as it stands before the character that follows it; or nothing."""
    if word in ("%", "mod") and (following.isalnum() or following == "("):
        return "a remainder is not read. Write a - b*floor(a/b), or 5%*x for a percentage."
    if word in _BRACKETED_ONLY and following.isalnum():
        return f"{word} needs brackets round its argument. For a product, write {word}*x."
    if word == "x10" and re.search(r"[0-9] ?x10\^", text):
        return "x10 would be a name. Write as in 3*10^-3, or 3e-3."
    if _runs_together(word, text) or (
        _ENDS_IN_FUNCTION.fullmatch(word) and (following.isalnum() or following == "(")
    ):
        return f"{word} runs a function into its argument. Write as in n*log(n), or `{word}` for a name."
    return ""


def _runs_together(word: str, text: str) -> bool:
    """Whether a word is no name but nlogn, sqrt2, or logn in a formula that has an n."""
    if not (found := _RUN_TOGETHER.fullmatch(word)) or word in FUNCTION_WORDS:
        return False
    argument = found["argument"]
    return argument == found["factor"] or argument[0].isdigit() or bool(re.search(rf"\b{argument}\b", text))


def _identifier(word: str, at: int, gap: int, called: bool) -> list[Token]:
    """A word of plain text. c1 and c_1 are both c with a subscript, and p_hat has an accent."""
    head, _, tail = word.partition("_")
    if head in FUNCTION_WORDS and (called or head.rstrip("012") in (*TEX_FUNCTIONS, "sqrt")):
        first = Token(FUNCTION_WORDS[head], at, gap, "function", head)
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
