"""A claim about sequences and other opaque quantities, cut down to one about finitely many numbers.

The lengths of its sums get small values, and the sums are written out. Each term g_1, g_2, ... is
then a variable of its own, bound only to agree with any other whose arguments are equal.

A hypothesis "for all t" must hold beyond those terms too, so the sequences are continued:
- A recurrence for a sequence that no other such hypothesis mentions continues it by itself,
  provided that its right side stays defined.
- Every other sequence is constant before its first term and after its last. Those two constants
  are two more variables.
What this leaves to be shown for infinitely many t is proved, once the variables have their values.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import combinations, islice, product
from typing import NamedTuple

from symbounds.core.deadline import tick
from symbounds.core.domain import Domain, ForAll, Statement
from symbounds.core.errors import Undecided, tentatively
from symbounds.core.formula import (
    INFINITY,
    ZERO,
    Add,
    Big,
    Choice,
    Formula,
    Name,
    Number,
    Relation,
    add,
    equal,
    formula,
    mul,
)
from symbounds.notation.quantities import implied_ranges
from symbounds.numeric import certified
from symbounds.prove.prover import QUICK, prove

_MOST_TERMS, _MOST_MODELS = 40, 600
_LENGTHS = (2, 1, 3, 5, 16, 0, 8, 4, 10)  # in the order in which they are tried


@dataclass(frozen=True)
class Model:
    """A claim and a domain in plain variables, the lengths chosen, and what remains to be proved."""

    claim: Relation
    domain: Domain
    lengths: tuple[tuple[Name, Formula], ...] = ()
    tails: tuple[Statement, ...] = ()

    def completed(self, point: dict[Name, Formula]) -> dict[Name, Formula] | None:
        """The point of the original domain, if the hypotheses hold for the rest of the sequences."""
        if all(prove(tail.claim.substitute(point), tail.domain, effort=QUICK // 3) for tail in self.tails):
            ends = (INFINITY, -INFINITY)
            return dict(self.lengths) | {
                n: x for n, x in point.items() if not any(p in ends for p in n.walk())
            }
        return None


def is_plain(claim: Relation, domain: Domain) -> bool:
    """Whether every name can take its values freely, as a variable does."""
    relations = (claim, *domain.relations)
    quantities = {name for name in _names(relations) if name.args}
    if domain.universals or len({name.text for name in quantities}) < len(quantities):
        return False
    return not quantities or not any(_has_indexed_sum(relation.excess) for relation in relations)


def models(claim: Relation, domain: Domain) -> Iterator[Model]:
    """One for each choice of short lengths that the hypotheses allow."""
    if is_plain(claim, domain):
        yield Model(claim, domain)
        return
    relations = (claim, *domain.relations)
    counters = sorted(_counters(relations, domain.universals), key=repr)
    choices = sorted(islice(product(range(len(_LENGTHS)), repeat=len(counters)), _MOST_MODELS), key=sum)
    for choice in choices:
        with tentatively():
            lengths = {name: formula(_LENGTHS[k]) for name, k in zip(counters, choice, strict=True)}
            own = (r for r in domain.relations if r.names() <= lengths.keys())
            if all(certified.holds(relation, lengths) for relation in own):
                yield _model(claim, domain, lengths)


def opening(domain: Domain) -> Domain:
    """The domain with each endless hypothesis kept for three indices only."""

    def shortened(u: ForAll) -> ForAll:
        low = u.low or (formula(2) if u.high is None else u.high - 2)
        return ForAll(u.relation, u.index, low, u.high or low + 2)

    return Domain(domain.relations, domain.integers, tuple(map(shortened, domain.universals)))


def claim_at(claim: Relation, domain: Domain, point: dict[Name, Formula]) -> Relation:
    """The claim in numbers alone, at a point that one of its models gave."""
    if not is_plain(claim, domain):
        lengths = {name: point[name] for name in _counters((claim, *domain.relations), domain.universals)}
        claim = claim.substitute(lengths).map(_written_out)
    return claim.substitute(point)


def _names(relations: Iterable[Relation]) -> set[Name]:
    return set().union(*(relation.names() for relation in relations))


def _indexed(x: Formula | Relation, index: Name) -> list[Name]:
    """The terms of sequences in x that vary with the index."""
    return [name for name in x.names() if name != index and index in name.variables()]


def _counters(relations: tuple[Relation, ...], universals: tuple[ForAll, ...]) -> set[Name]:
    """The names that fix which terms of the sequences are spoken of."""
    sides = [side for r in (*relations, *(u.relation for u in universals)) for side in (r.left, r.right)]
    sums = [x for side in sides for x in side.walk() if isinstance(x, Big) and _indexed(x.body, x.index)]
    ranges: list[Big | ForAll] = [*sums, *universals]
    limits = [end for x in ranges for end in (x.low, x.high) if end is not None]
    slots = {
        (name.text, k)
        for u in universals
        for name in u.relation.variables()
        for k, arg in enumerate(name.args)
        if u.index in arg.names()
    }
    free = set().union(*(r.variables() for r in relations))
    for u in universals:
        free |= {name for name in u.relation.variables() if u.index not in name.variables()}
        free |= {name for end in (u.low, u.high) if end is not None for name in end.variables()}
    limits += [arg for name in free for k, arg in enumerate(name.args) if (name.text, k) in slots]
    return {name for limit in limits for name in limit.names()} & free


def _whole(x: Formula) -> int:
    value = certified.exact(x)
    if value is None or value.denominator > 1:
        raise Undecided("an index or a limit is not a whole number.")
    return int(value)


def _indices(low: int, high: int) -> range:
    if high - low > _MOST_TERMS:
        raise Undecided("a sequence has too many terms to write out.")
    return range(low, high + 1)


def _written_out(x: Formula) -> Formula:
    """With each sum over a sequence written out, and each numeric index worked out."""
    tick()
    if isinstance(x, Big) and _indexed(x.body, x.index):
        if x.kind == "integral":
            raise Undecided("an opaque quantity stands under an integral.")
        indices = _indices(_whole(x.low), _whole(x.high))
        terms = (_written_out(x.body.substitute({x.index: formula(i)})) for i in indices)
        return add(*terms) if x.kind == "sum" else mul(*terms)
    if isinstance(x, Name):
        return x.map(lambda arg: _written_out(arg) if arg.names() else _folded(arg))
    return x.map(_written_out)


def _folded(x: Formula) -> Formula:
    return x if (value := certified.exact(x)) is None else Number(value)


def _instance(u: ForAll, i: int) -> Relation:
    return u.relation.substitute({u.index: formula(i)}).map(_written_out)


def _numeric_arguments(names: Iterable[Name]) -> list[int]:
    inner = (x for name in names for x in name.walk() if isinstance(x, Name))
    return [int(arg.value // 1) for name in inner for arg in name.args if isinstance(arg, Number)]


def _model(claim: Relation, domain: Domain, lengths: dict[Name, Formula]) -> Model:
    claim, *relations = (r.substitute(lengths).map(_written_out) for r in (claim, *domain.relations))
    endless, tails = list[ForAll](), list[Statement]()
    for u in (_with_lengths(u, lengths) for u in domain.universals):
        if u.low is None or u.high is None:
            endless.append(replace(u, relation=u.relation.map(_written_out)))
        else:
            relations += [_instance(u, i) for i in _indices(_whole(u.low), _whole(u.high))]

    def spoken_of() -> set[Name]:
        return _names([claim, *relations, *(u.relation for u in endless)])

    while recurrence := next(filter(None, (_recurrence(u, endless) for u in endless)), None):
        near, far = recurrence.unrolled(spoken_of())
        endless.remove(recurrence.hypothesis)
        relations, tails = relations + near, tails + far
    window = _numeric_arguments(spoken_of()) or [1]
    for u in endless:
        near, far = _continued(u, min(window), max(window))
        relations, tails = relations + near, tails + far
    names = _names([claim, *relations])
    relations += [*implied_ranges(names), *_agreements(names)]
    integers = frozenset(x for name in domain.integers if isinstance(x := name.substitute(lengths), Name))
    return Model(claim, Domain(tuple(relations), integers), tuple(lengths.items()), tuple(tails))


def _with_lengths(u: ForAll, lengths: dict[Name, Formula]) -> ForAll:
    values = {name: value for name, value in lengths.items() if name != u.index}
    low, high = (None if end is None else formula(_whole(end.substitute(lengths))) for end in (u.low, u.high))
    return ForAll(u.relation.substitute(values), u.index, low, high)


# An endless hypothesis becomes relations among the terms in the claim, and statements about the rest.


class _Recurrence(NamedTuple):
    """From the index `start` on, the hypothesis relates its `newest` term to a `rule` in older ones."""

    hypothesis: ForAll
    start: int
    newest: Name
    rule: Formula

    def unrolled(self, names: set[Name]) -> tuple[list[Relation], list[Statement]]:
        """As far as the last of its terms among these names. Beyond that, the rule need only be defined."""
        u, start, newest, rule = self
        terms = [x for name in names for x in name.variables() if x.text == newest.text]
        last = max(_numeric_arguments(terms), default=start) - _shift(newest.args[0], u.index)
        far = _beyond(equal(rule, rule), u.index, u.index >= max(last + 1, start))
        return [_instance(u, i) for i in _indices(start, last)], [far]


def _shift(arg: Formula, index: Name) -> int:
    """The c of an argument index + c."""
    if (c := _whole(arg.substitute({index: ZERO}))) or arg != index:
        terms = [term for term in (arg.terms if isinstance(arg, Add) else ()) if term.names()]
        if terms != [index]:
            raise Undecided("an index is not of the form t + c.")
    return c


def _recurrence(u: ForAll, endless: list[ForAll]) -> _Recurrence | None:
    """The hypothesis as a recurrence, if it is one and alone governs its sequence."""
    others = {name.text for other in endless if other is not u for name in other.relation.variables()}
    for newest, rule in ((u.relation.left, u.relation.right), (u.relation.right, u.relation.left)):
        if u.low is None or newest not in _indexed(u.relation, u.index) or not isinstance(newest, Name):
            continue
        is_term = len(newest.args) == 1 and newest.args[0].names() == {u.index}
        if is_term and newest.text not in others and not _has_indexed_sum(rule):
            older = [
                x.args[0] for x in rule.variables() if x.text == newest.text and u.index in x.variables()
            ]
            if all(_shift(arg, u.index) < _shift(newest.args[0], u.index) for arg in older):
                return _Recurrence(u, _whole(u.low), newest, rule)
    return None


def _has_indexed_sum(x: Formula) -> bool:
    return any(isinstance(part, Big) and _indexed(part.body, part.index) for part in x.walk())


def _beyond(relation: Relation, index: Name, *limits: Relation) -> Statement:
    """The relation on a range of its index, which is renamed so that no value of a point replaces it."""
    renamed = {index: Name("#index")}
    domain = Domain(tuple(r.substitute(renamed) for r in limits), frozenset(renamed.values()))
    return Statement(relation.substitute(renamed), domain)


def _continued(u: ForAll, first: int, last: int) -> tuple[list[Relation], list[Statement]]:
    """What the hypothesis says of sequences that are constant before `first` and after `last`."""
    terms = _indexed(u.relation, u.index)
    inner = (x for name in terms for x in name.walk() if isinstance(x, Name))
    shifts = {arg: _shift(arg, u.index) for name in inner for arg in name.args if u.index in arg.names()}

    def clamped(x: Formula, i: int) -> Formula:
        if x not in shifts:
            return x.map(lambda part: clamped(part, i))
        k = i + shifts[x]
        return INFINITY if k > last else -INFINITY if k < first else formula(k)

    def with_terms_at(i: int) -> Relation:
        return u.relation.substitute({name: clamped(name, i) for name in terms})

    reach = max(map(abs, shifts.values()), default=0)
    low = first - reach if u.low is None else _whole(u.low)
    high = max(last + reach, low - 1) if u.high is None else _whole(u.high)
    low = min(low, high + 1)
    indices, far = list(_indices(low, high)), []
    for limit, edge, side in ((u.low, low, -1), (u.high, high, 1)):
        if limit is None:
            indices += [edge + side * step for step in (1, 10, 10**6)]
            if u.index in (tail := with_terms_at(edge + side)).names():
                far.append(_beyond(tail, u.index, side * u.index > side * edge))
    near = (with_terms_at(i).substitute({u.index: formula(i)}) for i in indices)
    return list(dict.fromkeys(near)), far


def _agreements(names: set[Name]) -> Iterator[Relation]:
    """That quantities of one family are equal where their arguments are."""
    for a, b in combinations(sorted((name for name in names if name.args), key=repr), 2):
        tick()
        if a.text == b.text and len(a.args) == len(b.args):
            pairs = [(x, y) for x, y in zip(a.args, b.args, strict=True) if x != y]
            if not any(all(map(_is_literal, pair)) for pair in pairs):
                alike = equal(add(*((x - y) ** 2 for x, y in pairs)), 0)
                yield Choice(alike, (a - b) ** 2, ZERO) <= 0


def _is_literal(x: Formula) -> bool:
    return isinstance(x, Number) or x in (INFINITY, -INFINITY)
