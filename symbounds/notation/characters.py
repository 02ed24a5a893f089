"""Pasted Unicode, rewritten as the LaTeX that would print it, and letters in their mathematical fonts."""

import unicodedata
from functools import cache

from symbounds.notation.alphabet import ACCENTS, FONTS, GREEK, SIGNS, SUBSCRIPTS, SUPERSCRIPTS
from symbounds.notation.source import Token, scan

_LATEX = {sign: command for command, sign in SIGNS.items()} | {c: "\\" + word for word, c in GREEK.items()}
_LATEX |= {"ε": r"\varepsilon", "ϵ": r"\epsilon", "ɛ": r"\varepsilon", "φ": r"\varphi", "ϕ": r"\phi"}
_LATEX |= {"√": r"\surd", "∛": r"\surd[3]", "∜": r"\surd[4]", "∆": r"\Delta", "″": "''", "≔": "=", "≜": "="}
for _variants, _usual in {
    "−–‐‑": "-", "⩽≦": r"\le", "⩾≧": r"\ge", "⋅∙": r"\cdot", "∗⋆": "*", "÷⁄∕": "/", "′’": "'", "∥": r"\|",
    "⋯": r"\dots", "⟶↓↘": r"\to", "⟹": r"\implies", "\u200b\u2061\u2062\ufeff": "",
}.items():  # fmt: skip
    _LATEX |= dict.fromkeys(_variants, _usual)
_MARKS = {mark: command for command, mark in ACCENTS.items()} | {"\u0305": r"\bar"}
_SCRIPTS = {small: ("^", c) for c, small in (SUPERSCRIPTS | {"/": "ᐟ", ".": "˙"}).items()}
_SCRIPTS |= {small: ("_", c) for c, small in SUBSCRIPTS.items()}


def as_latex(tokens: list[Token]) -> list[Token]:
    """Replace each character outside ASCII. One with no meaning is left for the grammar to refuse."""
    result: list[Token] = []
    script, last = "", 0
    for token in tokens:
        c = token.text
        level, small = _SCRIPTS.get(c, ("", ""))
        if level and level == script and not token.gap:
            result.insert(-1, Token(small, token.at))
        elif level:
            result += [Token(text, token.at) for text in (level, "{", small, "}")]
        elif c in _MARKS:
            result.insert(last, Token(_MARKS[c], token.at, token.gap))
        else:
            last = len(result)
            if c.isascii() or len(c) > 1:
                result.append(token)
            else:
                result += [Token(t, token.at, 0 if n else token.gap) for n, t in enumerate(_rewritten(c))]
        script = level
    return result


@cache
def _rewritten(c: str) -> tuple[str, ...]:
    if c in _LATEX:
        return tuple(token.text for token in scan(_LATEX[c]))
    bare, name = unicodedata.normalize("NFKD", c), unicodedata.name(c, "")
    if "⁄" in bare:
        top, bottom = bare.split("⁄")
        return (r"\frac", "{", *top, "}", "{", *bottom, "}")
    if len(bare) == 2 and bare[1] in _MARKS:
        return (_MARKS[bare[1]], *_rewritten(bare[0]))
    if bare == c or len(bare) > 1 or any(word in name for word in ("MODIFIER", "SUBSCRIPT", "SUPERSCRIPT")):
        return (c,)
    font = next((command for command, word in FONTS.items() if word in name), None)
    return (font, "{", *_rewritten(bare), "}") if font else _rewritten(bare)


def in_font(font: str, letter: str) -> str | None:
    """The character for a Latin letter in a font such as \\mathcal, if Unicode has one."""
    case = "CAPITAL" if letter.isupper() else "SMALL"
    for prefix in ("MATHEMATICAL ", ""):
        try:
            return unicodedata.lookup(f"{prefix}{FONTS[font]} {case} {letter.upper()}")
        except KeyError:
            continue
    return None
