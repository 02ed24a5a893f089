"""Normal forms of sums, products and integrals.

A finite sum is linear, so it is split into sums of single monomials with the constants outside.
Each is shifted so that its index appears bare: the sum of g_{t+1} from 1 to T is the sum of g_t
from 2 to T+1. `align` then peels end terms off sums of the same monomial until their limits agree,
which is all that telescoping and induction need. A product of positive factors is the exponential
of a sum. An infinite sum or an integral is not split, since its parts might diverge.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, TypeVar, cast

from symbounds.algebra.signs import ANY, NEGATIVE, NONNEGATIVE, POSITIVE, Duty, Knowledge
from symbounds.algebra.term import INFINITY, ZERO, Atom, Monomial, Term, atom, monomial, product, total
from symbounds.core.errors import Undecided

if TYPE_CHECKING:
    from symbounds.algebra.normal import Normalizer

K = TypeVar("K", bound=Knowledge)
_WRITTEN_OUT = 64  # a sum with no more terms than this is written out


def is_infinite(limit: Term) -> bool:
    return limit in (INFINITY, -INFINITY)


@dataclass(frozen=True, slots=True)
class Span:
    """A sum, product or integral without its body: an index, and the limits between which it runs."""

    kind: str
    index: Atom
    low: Term
    high: Term

    @staticmethod
    def of(a: Atom, index: Atom | None = None) -> Span:
        """The span of a sum, product or integral, perhaps with another name for the index."""
        return Span(a.head, index or a.index, *a.args[1:])

    @property
    def is_finite(self) -> bool:
        return not is_infinite(self.low) and not is_infinite(self.high)

    def within(self, known: K) -> K:
        return over(known, self.kind, self.index, self.low, self.high)

    def bind(self, body: Term) -> Term:
        """The one atom that runs over this body."""
        return atom(self.kind, body, self.low, self.high, label=self.index.label).term


def over(known: K, kind: str, index: Atom, low: Term, high: Term) -> K:
    """The domain with the index running between the limits (strictly between, in an integral).

    It always mentions the index, so that a duty at every index is not taken for one outside the sum.
    """
    inside, signs = (known, POSITIVE) if kind == "integral" else (known.with_integer(index), NONNEGATIVE)
    if is_infinite(low) and is_infinite(high):
        inside = inside.assume(index.term**2, NONNEGATIVE)
    if not is_infinite(low):
        inside = inside.assume(index.term - low, signs)
    return cast(K, inside if is_infinite(high) else inside.assume(high - index.term, signs))


def accumulate(n: Normalizer, span: Span, body_at: Callable[[Term, Knowledge], Term]) -> Term:
    """The normal form, given a way to build the body at any value of the index, on any domain."""
    kind, index, low, high = span.kind, span.index.term, span.low, span.high
    if low == INFINITY or high == -INFINITY:
        raise Undecided(f"this {kind} runs backwards from or to infinity. Swap its limits.")
    if kind != "integral" and not all(is_infinite(limit) or n.known.whole(limit) for limit in (low, high)):
        raise Undecided(f'the limits of a {kind} must be whole numbers. Say so in `assume`, as in "T in Z".')
    if kind != "integral" and span.is_finite:
        length = (high - low + 1).rational
        if n.knows(high - low, NEGATIVE) or (length is not None and length <= _WRITTEN_OUT):
            terms = [body_at(low + k, n.known) for k in range(int(length or 0))]
            return total(terms) if kind == "sum" else product(terms)

    inner = n.inside(span.within(n.known), {})
    if kind == "integral" and span.is_finite and not n.knows(high - low, NONNEGATIVE):
        n.need(high - low, NONNEGATIVE, necessary=False)  # it may run backwards
        inner = n.inside(n.known.assume((index - low) * (high - index), NONNEGATIVE), {})
    body = body_at(index, inner.known)
    if kind == "product" and inner.knows(body, POSITIVE):
        return n.exp(_linear(n, replace(span, kind="sum"), inner.log(body)))
    if kind == "product" and not span.is_finite:
        raise Undecided("an infinite product is handled only if its factors are plainly positive.")
    return span.bind(body) if kind == "product" else _linear(n, span, body)


def _linear(n: Normalizer, span: Span, body: Term) -> Term:
    """A finite sum, monomial by monomial. Any other sum or integral has the duty to converge."""
    if span.kind == "sum" and span.is_finite:
        return total(_shifted_sum(n, span, m) * c for m, c in body)
    if not body:
        return ZERO
    n.duties.append(Duty(n.known, span.bind(body), ANY))
    return span.bind(body)


def _shifted_sum(n: Normalizer, span: Span, m: Monomial) -> Term:
    if not (shift := _shift(m, span.index)):
        return _monomial_sum(n, span, m)
    span = replace(span, low=span.low + shift, high=span.high + shift)
    moved = n.inside(span.within(n.known), {span.index: span.index.term - shift}).rebuild(m.term)
    return total(_monomial_sum(n, span, piece) * c for piece, c in moved)


def _monomial_sum(n: Normalizer, span: Span, m: Monomial) -> Term:
    """A constant leaves the sum only if it is defined even where the sum is empty."""
    nonempty = n.knows(span.high - span.low, NONNEGATIVE)
    outside = m.where(
        lambda a: (
            span.index not in a.variables and (nonempty or n.is_defined(monomial([(a, m.powers[a])]).term))
        )
    )
    if outside is m:
        return m.term * n.call("max", span.high - span.low + 1, ZERO)
    return outside.term * span.bind(m.without(*outside.powers).term)


def _shift(m: Monomial, index: Atom) -> int:
    """The least c such that index + c is an argument: of a sequence if there is one, else of anything."""
    atoms = [a for a in m.term.all_atoms() if index in a.variables]
    atoms = [a for a in atoms if a.head == "name" and a.args] or atoms
    offsets = [(arg - index.term).rational for a in atoms for arg in a.args]
    if index in atoms and index in m.powers and (m.powers[index] < 0 or m.powers[index].q > 1):
        return 0
    return min((int(c) for c in offsets if c is not None and c.q == 1), default=0)


def align(n: Normalizer, term: Term, *others: Term) -> Term:
    """The term, with each finite sum cut down to the limits that it shares with its like in any of these.

    If a <= a' <= b' + 1 <= b + 1, the sum from a to b is the sum from a' to b' and its end terms.
    """
    found = [a for t in (term, *others) for a in t.all_atoms() if a.head in ("sum", "product")]
    values = {}
    for a in dict.fromkeys(a for a in found if Span.of(a).is_finite):
        (body, low, high), (head, tail) = a.args, _overhang(a, found)
        if head + tail and n.knows(high - tail - low - head + 1, NONNEGATIVE):
            ends = [low + k for k in range(head)] + [high - k for k in range(tail)]
            pieces = [n.inside(n.known, {a.index: end}).rebuild(body) for end in ends]
            pieces.append(Span(a.head, a.index, low + head, high - tail).bind(body))
            values[a] = total(pieces) if a.head == "sum" else product(pieces)
    aligned = n.inside(n.known, values).rebuild(term) if values else term
    if aligned != term and any(a.args[0].mentions("sum") for a in values):  # the end terms hold sums too
        return align(n, aligned, *(t for t in others if not any(a in t.all_atoms() for a in values)))
    return aligned


def _overhang(a: Atom, others: list[Atom]) -> tuple[int, int]:
    """How many first and last terms a sum has beyond those with its body, or with limits near its own."""
    body, low, high = a.args
    gaps = [((b.args[1] - low).rational, (high - b.args[2]).rational) for b in others]
    like = [pair for b, pair in zip(others, gaps, strict=True) if b.args[0] == body or None not in pair]
    head, tail = (
        max(int(gap) for gap in side if gap is not None and gap.q == 1 and gap <= _WRITTEN_OUT)
        for side in zip(*like, strict=True)
    )
    return head, tail
