"""Quantities as values: how one is put together, and what can be told from its text alone."""

import re
from collections.abc import Iterable

from symbounds.core.errors import BadInput
from symbounds.core.formula import Formula, Name, Relation
from symbounds.notation.alphabet import (
    GREEK,
    glue,
)

Pieces = list[str | Formula]  # the text of a quantity, with formulas where its holes will be

EXPECTATION, PROBABILITY, VARIANCE, INDICATOR = r"\mathbb{E}", r"\mathbb{P}", r"\mathrm{Var}", r"\mathbf{1}"


def quantity(pieces: Pieces, spelling: str = "") -> Name:
    args = tuple(piece for piece in pieces if isinstance(piece, Formula))
    holes = iter(range(1, len(args) + 1))
    text = glue([piece if isinstance(piece, str) else f"#{next(holes)}" for piece in pieces])
    if not args and (bare := re.fullmatch(r"(?:\\mathrm\{(\w+)\}|\\([A-Za-z]+))('*)", text)):
        word = bare[1] or bare[2].replace("epsilon", "eps")
        text = word + bare[3] if bare[1] or word in GREEK else text
    return Name(text, args, spelling)


def implied_ranges(names: Iterable[Name]) -> tuple[Relation, ...]:
    """What goes without saying: a norm, a size or a variance is not negative; a probability is at most 1."""
    ranges: list[Relation] = []
    for name in sorted(set(names), key=repr):
        event = name.text.startswith(("P(", "P[")) and re.search(r"[<>=]|\\[lgn]e|\\in", name.text)
        if event or (name.text.startswith((PROBABILITY, INDICATOR)) and name.text.endswith((")", r"\}"))):
            ranges += [name >= 0, name <= 1]
        elif name.text.startswith((r"\|", "|", VARIANCE + "(", r"\mathrm{KL}(", r"\mathrm{TV}(")):
            ranges.append(name >= 0)
    return tuple(ranges)


def require_distinct(formulas: Iterable[Formula]) -> None:
    """Refuse two spellings of one name in one formula, since their author may mean two things."""
    seen: dict[object, str] = {}
    for name in (part for formula in formulas for part in formula.walk() if isinstance(part, Name)):
        key = name.text if name.spelling.startswith("\\") else name
        if name.spelling and seen.setdefault(key, name.spelling) != name.spelling:
            raise BadInput(
                f"{seen[key]} and {name.spelling} are two spellings of one name. "
                "Use one of them throughout, or rename the other."
            )
