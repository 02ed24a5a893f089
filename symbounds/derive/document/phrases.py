"""Hypotheses and arguments, worded as a paper words them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import cast

from symbounds.algebra.abbreviate import abbreviate
from symbounds.core.domain import Domain
from symbounds.core.formula import Add, Call, Formula, Mul, Name, Number, Relation, equal, mul
from symbounds.core.steps import Piece, Step, Words, say
from symbounds.derive.document.blocks import Display, Part, Sign
from symbounds.derive.document.sentences import capitalized, series
from symbounds.notation.latex import width
from symbounds.notation.text import text

SHORT = 13  # em: a formula that stays in its sentence
_LONG_FACTOR, _SHORT_FRACTION = 7, 6  # em


def supposition(domain: Domain) -> Words:
    """Let m ≥ 1 be an integer, let 0 < ε, δ < 1, and suppose that 2m ≥ d."""
    whole, real, others = _grouped(domain)
    integers = "integers" if len(domain.integers) > 1 else "an integer"
    clauses = [
        whole and say("let {} be {}", series(whole), integers),
        real and say("let {}", series(real)),
        others and say("suppose that {}", series(others)),
    ]
    sentence = series([clause for clause in clauses if clause], last=", and ")
    return sentence and capitalized(sentence + say("."))


def conjunction(domain: Domain) -> Words:
    """m ≥ 1 is an integer, 0 < ε, δ < 1 and 2m ≥ d"""
    whole, real, others = _grouped(domain)
    are = "are integers" if len(domain.integers) > 1 else "is an integer"
    integers = [say("{} {}", series(whole), are)] if whole else []
    return series([*integers, *real, *others])


def naming(template: str, domain: Domain) -> Words:
    """The hypotheses in a template such as "if {}". If there are none, there are no words."""
    return say(template, conjunction(domain)) if domain != Domain() else Words()


def _grouped(domain: Domain) -> tuple[list[Piece], list[Piece], list[Piece]]:
    """The ranges of the whole names, those of the real names, and the other hypotheses.

    Names that have the same range share it.
    """
    limits: dict[Name, dict[str, Relation]] = {}  # the tightest on each side
    others: list[Piece] = []
    for relation in domain.relations:
        r = relation.mirrored() if isinstance(relation.left, Number) else relation
        if isinstance(r.left, Name) and isinstance(r.right, Number) and (side := r.op[0]) in "<>":
            own = limits.setdefault(r.left, {})
            own[side] = max(r, own.get(side, r), key=_tightness)
        else:
            others.append(relation)
    for name in sorted(domain.integers, key=text):
        limits.setdefault(name, {})
    alike: dict[object, list[Name]] = {}
    for name, own in limits.items():
        shape = name in domain.integers, frozenset((r.op, r.right) for r in own.values())
        alike.setdefault(shape, []).append(name)
    whole, real = list[Piece](), list[Piece]()
    for names in alike.values():
        shared = tuple(r for name in names for r in limits[name].values())
        (whole if names[0] in domain.integers else real).extend([Domain(shared)] if shared else names)
    return whole, real, others + [Domain(universals=(u,)) for u in domain.universals]


def _tightness(limit: Relation) -> tuple[Fraction, bool]:
    """Greater for x > 1 than for x >= 1, and for that than for x > 0."""
    end = cast(Number, limit.right).value
    return end if limit.op[0] == ">" else -end, limit.op in ("<", ">")


def narrated(steps: Iterable[Step]) -> list[Part]:
    """Steps as running prose. Words that go on with the sentence of a display start in lower case."""
    parts, last = list[Part](), None
    for step in steps:
        if isinstance(last, Relation) and step.display == last and text(step.words).endswith(" of"):
            parts.append(say("{} this {}.", step.words, "equation" if last.op == "==" else "inequality"))
        elif step.display is None:
            parts.append(step.words)
        else:
            parts += [step.words, Display(last := step.display)]
    return [part for part in parts if part]


def asymptotically(left: Formula, right: Formula) -> Words:
    return say("{}{}{}", left, Sign("∼"), right)


def approaching(name: Name, point: Formula) -> Words:
    return say("{}{}{}", name, Sign("→"), point)


def _fraction_first(x: Formula) -> Formula:
    """(a/b) (long), where the engine has a (long)/b."""
    if isinstance(x, Mul) and (longest := max(x.factors, key=width)) and width(longest) > _LONG_FACTOR:
        rest = mul(*(factor for factor in x.factors if factor is not longest))
        if isinstance(longest, Add | Call) and width(rest) < _SHORT_FRACTION:
            return mul(rest, longest)
    return x


def shortened(formulas: Sequence[Formula], taken: Iterable[Name]) -> tuple[tuple[Formula, ...], list[Words]]:
    """The formulas with names for repeated parts; and for each, the definitions that it first needs."""
    formulas = [*map(_fraction_first, formulas)]
    if max(map(width, formulas), default=0) < SHORT:
        return tuple(formulas), [Words() for _ in formulas]
    short, definitions = abbreviate(formulas, taken)
    pending, where = dict(definitions), []
    for formula in short:
        needed, found = formula.names(), []
        for name, part in reversed(list(pending.items())):
            if name in needed:
                needed |= pending.pop(name).names()
                found.append(equal(name, part))
        where.append(series(found))
    return short, where
