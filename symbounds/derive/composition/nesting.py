"""One bound inside another, and the sum of two.

If Q <= F(q) and q <= g, then Q <= F(g), provided that F does not decrease between q and g. The
inner bound is first taken at the arguments with which its quantity stands in F, so that Sauer's
lemma meets the growth function at 2m. If each holds except with some probability, those add.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from symbounds.algebra.normal import normalize
from symbounds.core.domain import Domain
from symbounds.core.errors import BadInput, Undecided
from symbounds.core.formula import INFINITY, Big, Call, Formula, Name, Operator, Relation
from symbounds.core.steps import Chain, Link, Words, say
from symbounds.derive.bound import Bound
from symbounds.derive.composition.inequality import evident_kind, joint_operator
from symbounds.derive.composition.putting import Values, tidy
from symbounds.derive.composition.record import (
    assuming,
    cited,
    continued,
    fresh,
    needing,
    pooled,
    proved,
    recorded,
    refuse_misprint,
    simplified,
)
from symbounds.derive.composition.substitution import substituted
from symbounds.derive.document.sentences import joined, without_stop
from symbounds.notation.quantities import implied_ranges
from symbounds.notation.text import text
from symbounds.prove.proof import Proof
from symbounds.prove.prover import QUICK, plausible


def using(outer: Bound, inner: Bound) -> Bound:
    """The outer bound, with the inner one put for its quantity wherever that stands."""
    if inner.quantity is None:
        raise BadInput(
            f"the bound {text(inner.expression)} does not name what it bounds. Give it a `quantity`."
        )
    if inner.failure and outer.kind not in ("value", "confidence"):
        raise BadInput(
            f"{cited(inner)} holds only with some probability, so it cannot stand in a {outer.kind}."
        )
    pattern = inner.quantity
    parameters = (inner.expression.variables() | inner.domain.names()) - {*inner.constants, *pattern.names()}
    matches = {part: _match(pattern, part, parameters) for part in _parts(outer.expression)}
    places = {part: at for part, at in matches.items() if at is not None}
    if not places:
        held = ", ".join(sorted(map(text, outer.expression.names())))
        raise BadInput(
            f"{text(inner.quantity)} does not stand in {text(outer.expression)}, whose names are {held}. "
            "Rename one with `where`, so that they are written alike."
        )
    for part, at in places.items():
        outer = _nested(outer, inner, part, at)
    return outer


def _nested(outer: Bound, inner: Bound, part: Formula, at: Values) -> Bound:
    """The same for one part, which is the inner quantity at these values of its parameters."""
    instance = inner
    if at := {name: value for name, value in at.items() if name != value}:
        instance = substituted(inner.amended(observed=inner.observed + outer.observed), at, outer.domain)
    domain = assuming(outer.domain, instance.domain)
    op, proof = _monotonicity(outer, instance, part, domain)
    shared = part.variables() & outer.meanings.keys()
    own = tuple((name, words) for name, words in instance.glossary if name not in shared)
    expression = tidy(
        _replaced(outer.expression, part, instance.expression), outer.expression, instance.expression
    )
    new = pooled(outer, instance.amended(glossary=own))
    new = new.amended(
        expression=expression,
        op=joint_operator([outer.op, op]),
        domain=_without_implied(domain, instance, part),
    )
    why = say("" if op == "==" else ", and the right side grows with {}", part)
    words = say(
        "By {}, {}{}{}. So",
        cited(inner),
        Relation(part, inner.op, instance.expression),
        needing(domain, outer.domain),
        why,
    )
    link = Link(op, expression, say("by {}", cited(inner)))
    return recorded(outer, _with_failure_of(new, instance), words, proof, display=continued(outer, link))


def _monotonicity(outer: Bound, inner: Bound, part: Formula, domain: Domain) -> tuple[Operator, Proof | None]:
    """How F(q) compares with F(g), and the proof: for any larger number, or else for g itself."""
    if inner.op == "==":
        return "==", None
    q, larger = fresh("u", outer, inner), fresh("v", outer, inner)
    f = _replaced(outer.expression, part, q)
    known = replace(
        domain.where(*_lower_limit(inner, part, q)),
        integers=frozenset(q if name == part else name for name in domain.integers),
    )
    known = replace(known, relations=tuple(r.map(lambda x: _replaced(x, part, q)) for r in known.relations))
    ops: list[Operator] = ["<", "<="] if inner.strict else ["<="]
    for g in (larger, inner.expression):
        for op in ops:
            claim = Relation(f, op, f.substitute({q: g}))
            below = known.where(Relation(q, inner.op, g))
            lemmas = [x <= x.substitute({q: g}) for x in _branches(f, q)]
            if proof := proved(claim, below, via=[lemma for lemma in lemmas if plausible(lemma, below)]):
                return op, proof
    likely = plausible(claim, known.where(q <= inner.expression))
    finding = "was not proved to grow" if likely else "seems to fall, or be undefined,"
    raise Undecided(
        f"cannot put the bound on {text(part)} into {text(outer.expression)}: that {finding} as "
        f"{text(part)} rises to {text(inner.expression)}. Add the hypotheses that make it grow, with `given`."
    )


def _branches(f: Formula, q: Name) -> list[Formula]:
    """The arguments of maxima and minima that hold q. That each of them grows is shown first."""
    extremes = (x for x in _parts(f) if isinstance(x, Call) and x.function in ("max", "min"))
    return [branch for x in extremes for branch in x.args if q in branch.names()]


def _lower_limit(inner: Bound, part: Formula, q: Formula) -> list[Relation]:
    """What goes without saying of the bounded quantity q: a count is at least 1, and a norm at least 0."""
    if inner.kind == "count":
        return [q >= 1]
    ranges = Domain(implied_ranges(part.names()))
    return [q >= 0] if inner.kind == "tail" or (ranges.relations and proved(part >= 0, ranges, QUICK)) else []


def _without_implied(domain: Domain, inner: Bound, part: Formula) -> Domain:
    """Without the hypotheses on the replaced quantity that its own bound ensures."""
    if inner.failure or not isinstance(part, Name):
        return domain
    known = domain.without(part).where(
        Relation(part, inner.op, inner.expression), *_lower_limit(inner, part, part)
    )
    kept = (r for r in domain.relations if part not in r.names() or not proved(r, known, QUICK))
    return replace(domain, relations=tuple(kept))


def _with_failure_of(bound: Bound, other: Bound) -> Bound:
    """The bound, as it holds when the other must hold too: their chances of failure add."""
    if other.failure is None:
        return bound
    failure = simplified(bound.failure + other.failure, Domain()) if bound.failure else other.failure
    return bound.amended(kind="confidence", failure=failure)


# Matching


def _parts(x: Formula) -> Iterator[Formula]:
    """The subformulas that are numbers in their own right: not arguments of a name, nor tied to an index."""
    yield x
    for part in () if isinstance(x, Name) else x.parts:
        yield from (y for y in _parts(part) if not isinstance(x, Big) or x.index not in y.variables())


def _replaced(x: Formula, part: Formula, new: Formula) -> Formula:
    """With the new formula for the part. It goes by way of a hole, so that no index captures it."""
    hole = Name("#part")

    def emptied(y: Formula) -> Formula:
        if isinstance(y, Big) and y.index in part.variables():
            return replace(y, low=emptied(y.low), high=emptied(y.high))
        return hole if y == part else y if isinstance(y, Name) else y.map(emptied)

    return emptied(x).substitute({hole: new})


def _match(pattern: Formula, part: Formula, parameters: set[Name]) -> Values | None:
    """Values of the parameters at which the pattern is this part."""
    if pattern == part:
        return {}
    at = dict(_aligned(pattern, part, parameters))
    return at if at and _alike(pattern.substitute(at), part) else None


def _aligned(pattern: Formula, x: Formula, parameters: set[Name]) -> Iterator[tuple[Name, Formula]]:
    """Each parameter of the pattern, with what stands in its place in x."""
    if isinstance(pattern, Name) and pattern in parameters:
        yield pattern, x
    elif type(pattern) is type(x) and len(pattern.parts) == len(x.parts):
        for small, other in zip(pattern.parts, x.parts, strict=True):
            yield from _aligned(small, other, parameters)


def _alike(a: Formula, b: Formula) -> bool:
    if isinstance(a, Name) and isinstance(b, Name):
        return a.text == b.text and all(map(_alike, a.args, b.args))
    return a == b or (INFINITY not in (a, b) and not normalize(a - b))


# Sums, and cited comparisons


def plus(first: Bound, second: Bound) -> Bound:
    """If A <= f and B <= g, then A + B <= f + g."""
    refuse_misprint(first)
    quantity = first.quantity and second.quantity and first.quantity + second.quantity
    new = pooled(first, second).amended(
        quantity=quantity,
        op=joint_operator([first.op, second.op]),
        expression=first.expression + second.expression,
        domain=assuming(first.domain, second.domain),
        kind="confidence" if first.failure else "value",
        caption=joined(" And added to it: ", first.caption, second.caption),
        symmetric=None,
    )
    words = say(
        "By {}, {}{}. Adding the two,", cited(second), second.statement, needing(new.domain, first.domain)
    )
    return recorded(first, _with_failure_of(new, second), words)


def bounding(bound: Bound, quantity: Formula, because: Words, says: Words) -> Bound:
    """If P <= Q, which is cited, and Q <= f, then P <= f."""
    if not because:
        raise BadInput(f"say why {text(quantity)} is no larger, in `because`: the step is cited, not proved.")
    new = bound.amended(
        quantity=quantity,
        op=joint_operator([bound.op, "<="]),
        kind=evident_kind(quantity, bound.failure),
        caption=says,
        trusted=(*bound.trusted, say("{}: {}", quantity, because)),
        symmetric=None,
    )
    links = [Link("<=", bound.quantity or bound.expression, because, "cited")]
    links += [Link(bound.op, bound.expression)] if bound.quantity else []
    words = say("This step is cited, not proved: {}. So", without_stop(because))
    return recorded(bound, new, words, display=Chain(quantity, tuple(links)))
