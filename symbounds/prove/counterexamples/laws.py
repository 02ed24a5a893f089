"""Which opaque quantities are bound by laws that the algebra does not know.

A user's f(x) or g_t can take any value. A norm, an expectation or a supremum cannot: values that break
a claim about them may also break the triangle inequality, or make a maximum of squares negative.
"""

from __future__ import annotations

from collections.abc import Iterator

from symbounds.core.domain import Domain
from symbounds.core.formula import Formula, Name, Order, Relation
from symbounds.notation.quantities import EXPECTATION, PROBABILITY, VARIANCE

# By how their texts begin. A measure can take any value in its range, even of a composite argument.
_MEASURES = (PROBABILITY, "P(", "P[", r"\|", r"\langle", r"#1^{\top}#2", r"\mathrm{KL}(", r"\mathrm{TV}(")
_BINDERS = (r"\sup", r"\inf", r"\max", r"\min", r"\arg", r"\lim", r"\sum", r"\prod", r"\int")
_OPERATORS = (
    *(EXPECTATION, VARIANCE, *_BINDERS),
    *(rf"\mathrm{{{word}}}(" for word in ("Cov", "tr", "det", "rank")),
    *(rf"\{letter}_{{\mathrm{{{end}}}}}(" for letter in ("lambda", "sigma") for end in ("min", "max")),
)


def entangled(claim: Relation | Order, domain: Domain) -> list[Name]:
    """The norms, expectations and the like that a law such as the triangle inequality may restrict."""
    relations = (claim.left <= claim.right, *domain.relations, *(u.relation for u in domain.universals))
    names = sorted(set[Name]().union(*(relation.names() for relation in relations)), key=repr)
    outside = {name.text for name in names}
    inside = {name: _contents(name) for name in names if name.text.startswith(_MEASURES + _OPERATORS)}

    def is_restricted(name: Name) -> bool:
        shares = any(inside[name] & contents for other, contents in inside.items() if other != name)
        return shares or (bool(name.args) and (inside[name] <= outside or _has_structure(name)))

    return list(filter(is_restricted, inside))


def _contents(name: Name) -> set[str]:
    """What the quantity is about. Of a supremum or the like, that is its body without the bound variable."""
    if name.text.startswith(_BINDERS) and len(name.args) > 1:
        return {x.text for x in name.args[-1].names() - name.args[0].names()}
    return {x.text for arg in name.args for x in arg.names()}


def _has_structure(name: Name) -> bool:
    """Whether its own arguments may restrict it, as in E[X^2] or <x, x>."""
    if name.text.startswith(_OPERATORS):
        bodies = name.args[-1:] if name.text.startswith(_BINDERS) else name.args
        if not all(isinstance(x, Name) and not x.text.startswith(_MEASURES + _OPERATORS) for x in bodies):
            return True
    found = [x for arg in name.args for x in _occurrences(arg)]
    return len(set(found)) < len(found)


def _occurrences(x: Formula) -> Iterator[Name]:
    yield from [x] if isinstance(x, Name) else (name for part in x.parts for name in _occurrences(part))
