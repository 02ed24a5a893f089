"""Hypotheses and arguments, worded as a paper words them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from symbounds.algebra.abbreviate import abbreviate
from symbounds.core.domain import Domain
from symbounds.core.formula import Add, Call, Formula, Mul, Name, Number, Relation, equal, mul
from symbounds.core.steps import Step, Words, say
from symbounds.derive.document.blocks import Display, Part, Sign
from symbounds.derive.document.sentences import capitalized, series
from symbounds.notation.latex import width
from symbounds.notation.text import text

SHORT = 13  # em: a formula that stays in its sentence


def supposition(domain: Domain) -> Words:
    """Let m ≥ 1 be an integer, let 0 < ε, δ < 1, and suppose that 2m ≥ d."""
    whole, real, others = _sorted(domain)
    clauses = [
        *[
            say("let {} be {}", series(whole), "integers" if len(domain.integers) > 1 else "an integer")
            for _ in whole[:1]
        ],
        *[say("let {}", series(real)) for _ in real[:1]],
        *[say("suppose that {}", series(others)) for _ in others[:1]],
    ]
    *first, last = clauses or [Words()]
    joined = say("{}, and {}", say(", ").join(first), last) if first else last
    return capitalized(joined + say(".")) if joined else joined


def conjunction(domain: Domain) -> Words:
    """m ≥ 1 is an integer, 0 < ε, δ < 1 and 2m ≥ d"""
    whole, real, others = _sorted(domain)
    are = "are integers" if len(domain.integers) > 1 else "is an integer"
    return series([*(say("{} {}", series(whole), are) for _ in whole[:1]), *real, *others])


def _sorted(domain: Domain) -> tuple[list[Words], list[Words], list[Words]]:
    """The ranges of the whole names, those of the real names, and the other hypotheses."""
    ends: dict[Name, dict[str, Relation]] = {}
    others = []
    for relation in domain.relations:
        r = relation.mirrored() if isinstance(relation.left, Number) else relation
        if isinstance(r.left, Name) and isinstance(r.right, Number) and r.op[0] in "<>":
            sides = ends.setdefault(r.left, {})
            sides[r.op[0]] = max(r, sides.get(r.op[0], r), key=_strength)
        else:
            others.append(say("{}", relation))
    alike: dict[object, list[Name]] = {}
    for name in {**ends, **dict.fromkeys(sorted(domain.integers, key=text))}:
        limits = frozenset((r.op, r.right) for r in ends.get(name, {}).values())
        alike.setdefault((name in domain.integers, limits), []).append(name)
    whole, real = list[Words](), list[Words]()
    for names in alike.values():
        limits_of_all = Domain(tuple(r for name in names for r in ends.get(name, {}).values()))
        shown = [say("{}", limits_of_all)] if limits_of_all.relations else [say("{}", x) for x in names]
        (whole if names[0] in domain.integers else real).extend(shown)
    return whole, real, others + [say("{}", Domain(universals=(u,))) for u in domain.universals]


def _strength(limit: Relation) -> tuple[object, bool]:
    assert isinstance(limit.right, Number)
    return limit.right.value if limit.op[0] == ">" else -limit.right.value, len(limit.op) == 1


def bearing_on(names: Iterable[Name], domain: Domain) -> Domain:
    """The hypotheses that are linked to these names, directly or through one another."""
    letters, before = {name.text for name in names}, set[str]()
    speaks = {r: {name.text for name in r.variables()} for r in domain.relations}
    ranges = {u: {name.text for name in u.relation.variables() - {u.index}} for u in domain.universals}
    while letters != before:
        before = letters
        letters = letters.union(*(own for own in (*speaks.values(), *ranges.values()) if own & letters))
    return Domain(
        tuple(r for r, own in speaks.items() if own & letters),
        frozenset(name for name in domain.integers if name.text in letters),
        tuple(u for u, own in ranges.items() if own & letters),
    )


def told(steps: Iterable[Step]) -> list[Part]:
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
    if isinstance(x, Mul) and (longest := max(x.factors, key=width)) and width(longest) > 7:
        rest = mul(*(factor for factor in x.factors if factor is not longest))
        if isinstance(longest, Add | Call) and width(rest) < 6:
            return mul(rest, longest)
    return x


def shortened(
    formulas: Sequence[Formula], taken: Iterable[Name]
) -> tuple[tuple[Formula, ...], list[list[Words]]]:
    """The formulas with names for repeated parts; and for each, the definitions that it first needs."""
    formulas = [*map(_fraction_first, formulas)]
    if max(map(width, formulas), default=0) < SHORT:
        return tuple(formulas), [[] for _ in formulas]
    short, definitions = abbreviate(formulas, taken)
    pending, where = dict(definitions), []
    for formula in short:
        needed, found = formula.names(), []
        for name, part in reversed(list(pending.items())):
            if name in needed:
                needed |= pending.pop(name).names()
                found.append(say("{}", equal(name, part)))
        where.append([series(found)] if found else [])
    return short, where
