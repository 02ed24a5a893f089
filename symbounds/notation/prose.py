"""A user's text in LaTeX, where it must stay text."""

import unicodedata

from symbounds.notation.alphabet import GREEK, SIGNS, SUBSCRIPTS, SUPERSCRIPTS, letter_command

_IN_MATH = {c: letter_command(word) for word, c in GREEK.items()}
_IN_MATH |= {c: command for command, c in SIGNS.items()}
_IN_MATH |= {"√": r"\surd", "−": "-", "ϵ": r"\epsilon", "ϕ": r"\phi", "′": "'", "<": "<", ">": ">", "|": "|"}
_IN_MATH |= {small: f"{{}}^{{{c}}}" for c, small in SUPERSCRIPTS.items()} | {"½": r"\frac12", "µ": r"\mu"}
_IN_MATH |= {small: f"{{}}_{{{c}}}" for c, small in SUBSCRIPTS.items()}
_IN_MATH |= {c: rf"\mathbb{{{unicodedata.normalize('NFKD', c)}}}" for c in "ℕℤℝℚℙ𝔼"}
_ESCAPES = {c: "\\" + c for c in "#$%&_{}"} | {c: f"${math}$" for c, math in _IN_MATH.items()}
_ESCAPES |= {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "\xa0": "~"}
_ESCAPES |= {"–": "--", "—": "---", "‘": "`", "’": "'", "“": "``", "”": "''", "\n": "\n", "\t": " "}
_ESCAPES |= {
    c: rf"\{name}{{}}" for c, name in zip("ßøØłŁæ§", ("ss", "o", "O", "l", "L", "ae", "S"), strict=True)
}
_COMBINING = "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327"
_TEXT_ACCENTS = dict(zip(_COMBINING, "`'^~=u.\"rHvc", strict=True))


def escape(prose: str) -> str:
    """Text that prints as itself. A character that pdflatex lacks prints as its code point."""
    return "".join(map(_escaped, unicodedata.normalize("NFC", prose)))


def _escaped(c: str) -> str:
    if c in _ESCAPES or " " <= c <= "~":
        return _ESCAPES.get(c, c)
    parts = unicodedata.normalize("NFD", c)
    if parts[0].isascii() and parts[1:] in _TEXT_ACCENTS:
        return f"\\{_TEXT_ACCENTS[parts[1:]]}{{{parts[0]}}}"
    return " " if c.isspace() else f"[U+{ord(c):04X}]"
