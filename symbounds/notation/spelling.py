"""How a name is spelled: as an identifier, in LaTeX, and in Unicode."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from typing import TypeVar, cast

from symbounds.core.errors import SymboundsError
from symbounds.core.formula import Big, Formula, Name, Number, Order, Relation
from symbounds.notation.alphabet import (
    ACCENTS,
    BRACKETS,
    CLOSERS,
    FONTS,
    GREEK,
    SIGNS,
    SUBSCRIPTS,
    WORD,
    glue,
    letter_command,
)
from symbounds.notation.characters import in_font
from symbounds.notation.read import read_formula, read_name

Written = TypeVar("Written", bound=Formula | Relation | Order)

SEAL = "?"  # ends the text of a plain name that stands for one with arguments, as "c_1?" does for c_1
_COMMANDS = {*SIGNS, *ACCENTS, *FONTS, *BRACKETS, *BRACKETS.values(), *map(letter_command, GREEK)}
_COMMANDS |= {rf"\{word}" for word in ("mathrm", "operatorname", "text", "frac", "sqrt", "binom", "#", "%")}
_COMMANDS |= {rf"\{word}" for word in ("max", "min", "sup", "inf", "lim", "limsup", "liminf", "arg", "sharp")}
_COMMANDS -= {r"\cases", r"\endcases"}
_PIECE = re.compile(r"#[0-9]+|\\[A-Za-z]+|\\.|.", re.DOTALL)
_SUBSCRIPTED = re.compile(
    r"(?:([A-Za-z])|\\([A-Za-z]+)|\\mathrm\{(\w+)\})_\{(?:(?:#[0-9])+|\\mathrm\{(\w+)\})\}"
)


def head_of(name: Name) -> str:
    """The LaTeX text of a name, with its holes."""
    word = name.text.rstrip("'")
    return letter_command(word) + name.text[len(word) :] if WORD.fullmatch(word) else name.text


def spelled_alike(x: Written) -> Written:
    """The same formula with one spelling for each name: the first that its user gave it."""
    sides = [x] if isinstance(x, Formula) else [x.left, x.right]
    names = [part for side in sides for part in side.walk() if isinstance(part, Name)]
    usual = {name: name for name in reversed(names) if name.spelling}
    if all(usual.get(name, name).spelling == name.spelling for name in names):
        return x

    def respell(part: Formula) -> Formula:
        if isinstance(part, Big):
            part = replace(part, index=usual.get(part.index, part.index))
        return usual[part] if isinstance(part, Name) and part in usual else part.map(respell)

    if isinstance(x, Formula):
        return cast(Written, respell(x))
    return replace(x, left=respell(x.left), right=respell(x.right))


def identifier(name: Name) -> str | None:
    """The name as one word of plain text, such as B_w, in its user's spelling; None if it has none."""
    from_latex = name.spelling.startswith("\\")
    if name.spelling and not from_latex:
        return name.spelling
    eps = "epsilon" if from_latex else "eps"
    if not name.args and WORD.fullmatch(name.text.rstrip("'")):
        return eps + name.text[3:] if name.text.rstrip("'") == "eps" else name.text
    if not (match := _SUBSCRIPTED.fullmatch(name.text)):
        return None
    indices = [_index(arg) for arg in name.args]
    if not all(indices) or (len(indices) > 1 and not all(len(i) == 1 and i.isalpha() for i in indices)):
        return None
    word = f"{(match[1] or match[2] or match[3]).replace('epsilon', eps)}_{match[4] or ''.join(indices)}"
    return word if reads_as(word, name) else None


def _index(x: Formula) -> str:
    if isinstance(x, Number) and x.value.denominator == 1 and 0 <= x.value < 10**18:
        return str(x.value)
    return x.text if isinstance(x, Name) and WORD.fullmatch(x.text) else ""


@lru_cache(maxsize=4096)
def reads_as(text: str, name: Name) -> bool:
    try:
        return read_formula(text) == name
    except SymboundsError:
        return False


@lru_cache(maxsize=4096)
def pieces_of(text: str, holes: int) -> tuple[str, ...] | None:
    """The commands, characters and holes of a name's text, provided that every one is harmless."""
    pieces, depth = tuple(_PIECE.findall(text)), 0
    for piece in pieces:
        depth += (piece == "{") - (piece == "}")
        hole = piece[0] == "#" and piece[1:].isdigit() and 0 < int(piece[1:4]) <= holes
        plain = (
            len(piece) == 1 and piece.isascii() and (piece.isalnum() or piece in " +-*/=<>,;:|!^_'.()[]{}")
        )
        if depth < 0 or not (hole or plain or piece in _COMMANDS):
            return None
    return None if depth or re.search(r"[_^](?!\{)", text) else pieces


_OPENING = {"(", "[", "{", r"\{", r"\langle"}
_SPACED = {"=", "<", ">", r"\le", r"\ge", r"\ne", r"\in", r"\sim"}
_DIVIDING = {"|", r"\|", ",", ";", ":", *_SPACED}


def fill(pieces: tuple[str, ...], show: Callable[[int, bool], str]) -> str:
    """Put arguments into holes. `show` is told whether one stands by itself, and so needs no brackets."""
    filled, depth = [], 0
    for before, piece, after in zip(("", *pieces), pieces, (*pieces[1:], ""), strict=False):
        depth += (piece == "{") - (piece == "}")
        if piece[0] == "#":
            piece = show(int(piece[1:]) - 1, before in _OPENING | _DIVIDING and after in CLOSERS | _DIVIDING)
            piece = tight(piece) if depth else piece
        elif not depth:
            piece = f" {piece} " if piece in _SPACED else piece + " " * (piece in ",;:")
        filled.append(piece + " " * (piece == "}" and not depth and after[:1] == "#"))
    return glue(filled)


def tight(text: str) -> str:
    """As in a script, with no space round + and -."""
    return re.sub(r" ([-+]) ", r"\1", text)


@lru_cache(maxsize=4096)
def _sealed_in(text: str) -> Name:
    return read_name(text.removesuffix(SEAL))


def unsealed(name: Name) -> Name:
    """The name with arguments for which this plain one stands; or the name itself."""
    return _sealed_in(name.text) if name.text.endswith(SEAL) else name


def standard(name: Name) -> Name:
    """A name that was built from an identifier such as L1 or x_0, as the reader would have made it."""
    if not name.args and re.fullmatch(r"[A-Za-z]+(?:[0-9]+|_[A-Za-z0-9]+)", name.text):
        with suppress(SymboundsError):
            return read_name(name.text)
    return unsealed(name)


def to_unicode(latex: str) -> str:
    """A name's LaTeX as characters, as far as Unicode has them."""
    characters = SIGNS | {letter_command(word): c for word, c in GREEK.items()} | {r"\{": "{", r"\}": "}"}
    text = re.sub(r"\\(?:mathrm|operatorname|text)\{([^{}]*)\}", r"\1", latex)
    text = re.sub(r"\\(arg|max|min|sup|inf|lim)(?!ty)", r"\1", text.replace(r"\arg", "arg "))
    text = re.sub(r"(\\[A-Za-z]+|\\.)(?: (?=\w))?", lambda m: characters.get(m[1], m[0]), text)
    text = re.sub(r" ([≤≥≠∈∼])(?! )", r" \1 ", text)
    text = re.sub(r"(\\math\w+)\{([A-Za-z])\}", lambda m: in_font(m[1], m[2]) or m[0], text)
    text = re.sub(r"(\\\w+)\{(.)\}", lambda m: m[2] + ACCENTS[m[1]] if m[1] in ACCENTS else m[0], text)
    text = re.sub(r"_\{(-?[0-9]+)\}", lambda m: "".join(SUBSCRIPTS[c] for c in m[1]), text)
    return re.sub(r"([_^])\{([^{}])\}(?![A-Za-z])", r"\1\2", text)
