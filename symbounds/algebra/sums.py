"""Normal forms of sums, products and integrals.

A finite sum is linear, so it is split into sums of single monomials with the constants outside.
Each is shifted so that its index appears bare: the sum of g_{t+1} from 1 to T is the sum of g_t
from 2 to T+1. `align` then peels end terms off sums of the same monomial until their limits agree,
which is all that telescoping and induction need. A product of positive factors is the exponential
of a sum. An infinite sum or an integral is not split, since its parts might diverge.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from symbounds.algebra.signs import ANY, NEGATIVE, NONNEGATIVE, POSITIVE, Duty, Knowledge
from symbounds.algebra.term import INFINITY, ONE, ZERO, Atom, Monomial, Term, atom, monomial, product, total
from symbounds.core.errors import Undecided

if TYPE_CHECKING:
    from symbounds.algebra.normal import Normalizer

_WRITTEN_OUT = 64  # a sum with no more terms than this is written out


def is_infinite(limit: Term) -> bool:
    return limit in (INFINITY, -INFINITY)


def over(known: Knowledge, kind: str, index: Atom, low: Term, high: Term) -> Knowledge:
    """The domain with the index running between the limits (strictly between, in an integral).

    It always mentions the index, so that a duty at every index is not taken for one outside the sum.
    """
    if is_infinite(low) and is_infinite(high):
        known = known.assume(index.term**2, NONNEGATIVE)
    known, signs = (known, POSITIVE) if kind == "integral" else (known.with_integer(index), NONNEGATIVE)
    if not is_infinite(low):
        known = known.assume(index.term - low, signs)
    return known if is_infinite(high) else known.assume(high - index.term, signs)


def accumulate(
    n: Normalizer, kind: str, body_at: Callable[[Term, Knowledge], Term], index: Atom, low: Term, high: Term
) -> Term:
    finite = not is_infinite(low) and not is_infinite(high)
    if low == INFINITY or high == -INFINITY:
        raise Undecided(f"this {kind} runs backwards from or to infinity. Swap its limits.")
    if kind != "integral" and not all(is_infinite(limit) or n.known.whole(limit) for limit in (low, high)):
        raise Undecided(f'the limits of a {kind} must be whole numbers. Say so in `assume`, as in "T in Z".')
    if kind != "integral" and finite:
        length = (high - low + 1).rational
        if n.knows(high - low, NEGATIVE) or (length is not None and length <= _WRITTEN_OUT):
            terms = [body_at(low + k, n.known) for k in range(0 if length is None else int(length))]
            return total(terms) if kind == "sum" else product(terms)

    inner = n.inside(over(n.known, kind, index, low, high), {})
    if kind == "integral" and finite and not n.knows(high - low, NONNEGATIVE):
        n.need(high - low, NONNEGATIVE, necessary=False)
        inner = n.inside(n.known.assume((index.term - low) * (high - index.term), NONNEGATIVE), {})
    body = body_at(index.term, inner.known)
    if kind == "product" and inner.knows(body, POSITIVE):
        return n.exp(_series(n, "sum", inner.log(body), index, low, high, finite))
    return _series(n, kind, body, index, low, high, finite)


def _series(n: Normalizer, kind: str, body: Term, index: Atom, low: Term, high: Term, finite: bool) -> Term:
    if kind == "sum" and finite:
        return total(_monomial_sum(n, m, index, low, high) * c for m, c in body)
    if kind == "product" and not finite:
        raise Undecided("an infinite product is handled only if its factors are plainly positive.")
    if not body and kind != "product":
        return ZERO
    result = atom(kind, body, low, high, label=index.label).term
    if kind != "product":
        n.duties.append(Duty(n.known, result, ANY))
    return result


def _monomial_sum(n: Normalizer, m: Monomial, index: Atom, low: Term, high: Term) -> Term:
    if shift := _shift(m, index):
        low, high = low + shift, high + shift
        moved = n.inside(over(n.known, "sum", index, low, high), {index: index.term - shift})
        return total(_unshifted_sum(n, piece, index, low, high) * c for piece, c in moved.rebuild(m.term))
    return _unshifted_sum(n, m, index, low, high)


def _unshifted_sum(n: Normalizer, m: Monomial, index: Atom, low: Term, high: Term) -> Term:
    """A constant leaves the sum only if it is defined even where the sum is empty."""
    nonempty = n.knows(high - low, NONNEGATIVE)

    def leaves(a: Atom, piece: Term) -> bool:
        if index in a.variables or nonempty:
            return index not in a.variables
        alone = type(n)(n.known)
        alone.rebuild(piece)
        return not alone.duties

    outside = {a: e for a, e in m.powers.items() if leaves(a, monomial([(a, e)]).term)}
    inside = monomial((a, e) for a, e in m.powers.items() if a not in outside).term
    if inside == ONE:
        return m.term * n.call("max", high - low + 1, ZERO)
    return monomial(outside.items()).term * atom("sum", inside, low, high, label=index.label).term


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
    for a in dict.fromkeys(a for a in found if not any(map(is_infinite, a.args[1:]))):
        body, low, high = a.args
        gaps = [(b, (b.args[1] - low).rational, (high - b.args[2]).rational) for b in found]
        like = [pair for b, *pair in gaps if b.args[0] == body or None not in pair]
        head, tail = (
            max(int(gap) for gap in side if gap is not None and gap.q == 1 and gap <= _WRITTEN_OUT)
            for side in zip(*like, strict=True)
        )
        if head + tail and n.knows(high - tail - low - head + 1, NONNEGATIVE):
            ends = [low + k for k in range(head)] + [high - k for k in range(tail)]
            pieces = [n.inside(n.known, {a.index: end}).rebuild(body) for end in ends]
            pieces.append(atom(a.head, body, low + head, high - tail, label=a.label).term)
            values[a] = total(pieces) if a.head == "sum" else product(pieces)
    aligned = n.inside(n.known, values).rebuild(term) if values else term
    nested = any("~sum" in repr(a.args[0]) for a in values)  # then the end terms hold sums of their own
    return (
        align(n, aligned, *(t for t in others if not any(a in t.all_atoms() for a in values)))
        if nested and aligned != term
        else aligned
    )
