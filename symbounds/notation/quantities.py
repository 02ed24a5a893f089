"""Quantities as values: how one is put together, and what can be told from its text alone."""

import re
from collections.abc import Iterable

from symbounds.core.errors import BadInput
from symbounds.core.formula import Big, Formula, Name, Relation
from symbounds.notation.alphabet import GREEK, glue

Pieces = list[str | Formula]  # the text of a quantity, with formulas where its holes will be

EXPECTATION, PROBABILITY, VARIANCE, INDICATOR = r"\mathbb{E}", r"\mathbb{P}", r"\mathrm{Var}", r"\mathbf{1}"
# The text of a quantity that would take in whatever followed it: an operator with its body, or x^T A y.
_OPERATOR = r"(?:\\(?:sum|prod|arg|max|min|sup|inf|lim|limsup|liminf)(?![a-z]))+"
OPEN_ENDED = re.compile(_OPERATOR + r"|#1\^\{\\top")
_UNDER_OPERATOR = re.compile(_OPERATOR + r"(?:\^\{[^{}]*\})?_\{([^{}]*)")


def quantity(pieces: Pieces, spelling: str = "") -> Name:
    """The name with a hole for each formula among the pieces. A bare word or Greek letter is its own text."""
    args = tuple(piece for piece in pieces if isinstance(piece, Formula))
    holes = iter(range(1, len(args) + 1))
    text = glue([piece if isinstance(piece, str) else f"#{next(holes)} " for piece in pieces])
    text = re.sub(r"(#[0-9]+) (?![0-9])", r"\1", text)  # only a digit must be kept apart from a hole
    if not args and (bare := re.fullmatch(r"(?:\\mathrm\{(\w+)\}|\\([A-Za-z]+))('*)", text)):
        word = bare[1] or bare[2].replace("epsilon", "eps")
        text = word + bare[3] if bare[1] or word in GREEK else text
    return Name(text, args, spelling)


def bound_variables(name: Name) -> set[Name]:
    r"""What an opaque operator ranges over: x in \max_{x \in S}, and i and j in \sum_{1 \le i < j \le n}."""
    if not (script := _UNDER_OPERATOR.match(name.text)):
        return set()
    sides = [
        {name.args[int(hole) - 1] for hole in re.findall(r"#([0-9]+)", side)}
        for side in re.split(r"\\le|<", re.split(r"[=>:|]|\\(?:in|ge|ne|sim|to|subset)", script[1])[0])
    ]
    args = set().union(*sides[1:-1]) or next((side for side in sides if any(x.names() for x in side)), set())
    names = {name for x in args for name in x.names()}
    return names.union(*(x.args[0].names() for x in names if x.text.startswith(r"\|#")))


def free_variables(x: Formula) -> set[Name]:
    r"""As `Formula.variables`, but knowing that opaque operators bind theirs: \max_i x_i does not use i."""
    inside = set().union(*map(free_variables, x.parts))
    if isinstance(x, Big):
        return inside & x.variables()
    return ({x} | inside) - bound_variables(x) if isinstance(x, Name) else inside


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
