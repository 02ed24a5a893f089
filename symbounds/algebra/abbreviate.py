"""Names for the repeated or long parts of formulas: "where L = ...".

The part whose naming saves the most symbols is named first, and so on while that is worth a line.
A repeated part may be a whole subformula, or a sum that reappears inside a longer one, as L does
in L - 1.
"""

from collections.abc import Iterable, Sequence
from itertools import count

from symbounds.algebra.regrouping import size
from symbounds.core.formula import MINUS_ONE, Add, Big, Call, Formula, Name, Power, add

Definition = tuple[Name, Formula]

_SMALLEST, _LEAST_SAVING = 5, 4  # in symbols: of a part that is named, and of what its name saves
_LONGEST = 48  # a formula of more symbols is unlikely to fit on a line


def fresh(letters: str, taken: Iterable[Name]) -> Name:
    """The first of these space-separated names that is not taken; failing that, the first with an index."""
    used, wanted = {name.text for name in taken}, letters.split()
    spare = (f"{wanted[0]}_{k}" for k in count(1))
    return Name(next(text for texts in (wanted, spare) for text in texts if text not in used))


def abbreviate(
    formulas: Sequence[Formula], taken: Iterable[Name] = ()
) -> tuple[tuple[Formula, ...], tuple[Definition, ...]]:
    """The formulas with names for their parts, and the definitions, each in terms of those before it."""
    shown, names = list(formulas), list[Name]()
    used = {*taken, *(part for f in formulas for part in f.walk() if isinstance(part, Name))}
    while part := _most_repeated(shown) or _long_part(shown):
        logarithmic = any(isinstance(p, Call) and p.function == "log" for p in part.walk())
        names.append(fresh("L M K" if logarithmic else "A B C", {*used, *names}))
        shown = [*(named(f, part, names[-1]) for f in shown), part]
    definitions = dict(zip(names, shown[len(formulas) :], strict=True))
    return tuple(shown[: len(formulas)]), _in_order(definitions)


def named(formula: Formula, part: Formula, name: Formula) -> Formula:
    """The formula with the name in place of the part, outside the bodies of sums and integrals."""
    if formula == part:
        return name
    if isinstance(formula, Name | Big):
        return formula
    if isinstance(formula, Add) and isinstance(part, Add):
        terms, length = formula.terms, len(part.terms)
        start = next((i for i in range(len(terms)) if terms[i : i + length] == part.terms), None)
        if start is not None:
            formula = add(*terms[:start], name, *terms[start + length :])
    return formula.map(lambda inner: named(inner, part, name))


def _parts(formula: Formula) -> list[Formula]:
    """The subformulas that could be named."""
    if isinstance(formula, Name | Big):
        return []
    inner = [part for child in formula.parts for part in _parts(child)]
    is_reciprocal = isinstance(formula, Power) and formula.exponent == MINUS_ONE
    return inner if is_reciprocal or size(formula) < _SMALLEST or not formula.names() else [*inner, formula]


def _most_repeated(formulas: list[Formula]) -> Formula | None:
    def saving(part: Formula) -> int:
        return sum(size(f) - size(named(f, part, Name("#"))) for f in formulas) - size(part) - 1

    parts = dict.fromkeys(part for f in formulas for part in _parts(f))
    best = max(parts, key=saving, default=None)
    return best if best and saving(best) >= _LEAST_SAVING else None


def _long_part(formulas: list[Formula]) -> Formula | None:
    """The part nearest to half of a formula that is too long."""
    longest = max(formulas, key=size, default=None)
    if longest is None or size(longest) <= _LONGEST:
        return None
    parts = [part for part in _parts(longest) if 4 * size(part) > _LONGEST and part != longest]
    return min(parts, key=lambda part: abs(2 * size(part) - size(longest)), default=None)


def _in_order(definitions: dict[Name, Formula]) -> tuple[Definition, ...]:
    ordered: dict[Name, Formula] = {}
    while pending := {name: f for name, f in definitions.items() if name not in ordered}:
        ordered |= {name: f for name, f in pending.items() if not f.names() & pending.keys()}
    return tuple(ordered.items())
