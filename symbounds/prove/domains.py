"""The domain on which a question is really asked, and the range that it gives each variable.

A formula must be defined. Each division, root and function in it has a need, such as 1 + x > 0,
and nearly all needs are evident from the stated ranges. One that is not is

- assumed, if it restricts a variable with no stated range;
- an error, if a point is found, and confirmed, at which the stated ranges break it;
- otherwise left to the checker, which accepts no proof without it.

Assumptions that no point satisfies are an error too, but only once the contradiction is proved.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace

from symbounds.core.domain import Domain, ForAll
from symbounds.core.errors import BadInput, Undefined
from symbounds.core.formula import INFINITY, Big, Call, Formula, Name, Order, Relation
from symbounds.notation.quantities import implied_ranges
from symbounds.notation.text import plain, text
from symbounds.prove.prover import QUICK, prove
from symbounds.prove.ranges.isolate import isolate, solved_for
from symbounds.prove.ranges.needs import Need, is_evident, needs
from symbounds.prove.refute import FALSE, Point, refute, truth, witness


def settle(
    formulas: Iterable[Formula | Relation | Order],
    domain: Domain,
    positive: bool | Collection[Name] = False,
    unknown: Name | None = None,
) -> Domain:
    """The domain, with all that must be assumed for these formulas to be defined on it.

    The names in `positive` are positive; True means every name that is given no lower limit.
    Values of `unknown` at which a formula is undefined are left out, whatever its stated range.
    """
    domain = _without_infinities(domain)
    sides, stated = _sides(formulas), _stated(domain) - {unknown}
    if positive:
        domain = (
            _positive_by_default(sides, domain)
            if positive is True
            else domain.where(*(x > 0 for x in positive))
        )
    domain &= _implied(sides, domain) & Domain(integers=_counting(sides, domain))
    _refuse_contradiction(domain)
    before = domain
    for need in dict.fromkeys(need for side in sides for need in needs(side, domain)):
        if not is_evident(need.relation, domain & need.scope):
            domain = _provided_for(need, domain, stated)
    if domain == before:
        return domain
    _refuse_contradiction(domain, before)
    for relation in added(domain, before).relations[:-1]:
        rest = replace(domain, relations=tuple(r for r in domain.relations if r != relation))
        domain = rest if is_evident(relation, rest) else domain
    return domain


def range_of(name: Name, domain: Domain) -> tuple[tuple[Relation, ...], tuple[Relation, ...]]:
    """The lower limits (name > or >= a formula) and the upper limits that the hypotheses put on a name.

    A hypothesis that cannot be solved for the name gives none.
    """
    solved = [x for r in domain.relations if name in r.names() for x in isolate(r, name, domain)]
    lower = [r if r.op != "==" else name >= r.right for r in solved if r.op in (">", ">=", "==")]
    upper = [r if r.op != "==" else name <= r.right for r in solved if r.op in ("<", "<=", "==")]
    return tuple(dict.fromkeys(lower)), tuple(dict.fromkeys(upper))


def has_lower_limit(name: Name, domain: Domain) -> bool:
    """Whether a hypothesis is written as one: x >= a, 1 + x > 0 or |x| <= a, but not x^2 < a or x + a > b."""

    def is_one(relation: Relation) -> bool:
        ops = {r.op[0] for r in isolate(relation, name, domain)}
        is_about_it = solved_for(name, relation) or relation.names() == {name}
        return (bool(is_about_it) and ops in ({">"}, {"="})) or is_distance(relation)

    def is_distance(relation: Relation) -> bool:
        smaller = {"<": relation.left, ">": relation.right}.get(relation.op[0])
        return isinstance(smaller, Call) and smaller.function == "abs" and name in smaller.names()

    return name in domain.signed or any(is_one(r) for r in domain.relations if name in r.names())


def added(settled: Domain, given: Domain) -> Domain:
    """What `settle` assumed."""
    return Domain(
        tuple(relation for relation in settled.relations if relation not in given.relations),
        settled.integers - given.integers,
        tuple(u for u in settled.universals if u not in given.universals),
    )


def _without_infinities(domain: Domain) -> Domain:
    """x < oo says nothing, and x > -oo only that x may be negative."""
    kept, signed = [], set(domain.signed)
    for relation in domain.relations:
        r = relation.ascending()
        if r.op in ("<", "<=") and r.left == -INFINITY and isinstance(r.right, Name):
            signed.add(r.right)
        elif not (r.op in ("<", "<=") and r.right == INFINITY and isinstance(r.left, Name)):
            kept.append(relation)
    return replace(domain, relations=tuple(kept), signed=frozenset(signed))


def _sides(items: Iterable[Formula | Relation | Order]) -> list[Formula]:
    return [side for x in items for side in ((x,) if isinstance(x, Formula) else (x.left, x.right))]


# What is assumed unasked


def _stated(domain: Domain) -> set[Name]:
    """The names that have a range of their own, and do not merely stand in another's."""
    return {
        name
        for relation in domain.relations
        for names in [relation.names()]
        for name in names
        if len(names) == 1 or solved_for(name, relation)
    }


def _positive_by_default(sides: list[Formula], domain: Domain) -> Domain:
    """With each name positive that has no lower limit, and can be. Where that follows, it goes unsaid."""

    def is_negative(x: Name) -> bool:
        return any(not r.right.names() and truth(r.right <= 0, {}) for r in range_of(x, domain)[1])

    free = set().union(domain.names(), *(side.names() for side in sides)) & _variables(sides, domain)
    names = [x for x in sorted(free, key=text) if not (has_lower_limit(x, domain) or is_negative(x))]
    limits = {x: range_of(x, domain)[0] for x in names}
    known = domain.where(*(x > 0 for x in names if not limits[x]))
    return domain.where(*(x > 0 for x in names if not any(is_evident(r.right > 0, known) for r in limits[x])))


def _variables(sides: list[Formula], domain: Domain) -> set[Name]:
    return set().union(*(x.variables() for x in (*sides, *_sides(domain.relations))))


def _implied(sides: list[Formula], domain: Domain) -> Domain:
    """The ranges that go without saying. Under a sum, they hold for every index."""
    formulas = [*sides, *_sides(domain.relations)]
    ranges = implied_ranges(name for x in formulas for name in x.names() if name.args)
    if not ranges:
        return Domain()
    free = _variables(sides, domain)
    indices = [(r, [x for x in r.variables() - free if not x.args]) for r in ranges]
    return Domain(
        tuple(r for r, bound in indices if not bound and (r.left > r.right) not in domain.relations),
        universals=tuple(ForAll(r, bound[0]) for r, bound in indices if len(bound) == 1),
    )


def _counting(sides: list[Formula], domain: Domain) -> frozenset[Name]:
    """The names in the limits of sums and products, and the indices of sequences said to hold for all."""
    sequences = {name.text for u in domain.universals for name in u.relation.names() if u.index in name.args}
    ends = [end for u in domain.universals for end in (u.low, u.high) if end is not None]
    found = {name for end in ends for name in _unrounded(end)}
    for x in (part for side in (*sides, *_sides(domain.relations)) for part in side.walk()):
        if isinstance(x, Big) and x.kind != "integral":
            found.update(_unrounded(x.low), _unrounded(x.high))
        elif isinstance(x, Name) and x.text in sequences and len(x.args) == 1:
            found.update(_unrounded(x.args[0]))
    return frozenset(found and found & _variables(sides + ends, domain))


def _unrounded(x: Formula) -> Iterator[Name]:
    if isinstance(x, Name):
        yield x
    elif not (isinstance(x, Call) and x.function in ("floor", "ceiling")):
        for part in x.parts:
            yield from _unrounded(part)


# Needs that are not evident


def _provided_for(need: Need, domain: Domain, stated: set[Name]) -> Domain:
    """The domain with the need assumed, if it falls on names with no stated range. Raise if it fails."""
    inside = domain & need.scope
    point = refute(need.relation, inside, thorough=False)
    if point is None and prove(need.relation, inside, effort=QUICK):
        return domain
    bound = {big.index for big in need.sums}
    free = sorted(need.relation.names() - stated - bound, key=text)
    indices = need.relation.variables() & bound
    if free and not indices:
        solved = isolate(need.relation, free[0], domain) if len(free) == 1 else ()
        return domain.where(*solved or (need.relation,))
    if free and len(need.sums) == 1 and (big := need.sums[0]).kind != "integral":
        low, high = (None if end in (INFINITY, -INFINITY) else end for end in (big.low, big.high))
        governed = {x.text for u in domain.universals for x in u.relation.names()}
        if governed.isdisjoint(name.text for name in free):
            return domain & Domain(universals=(ForAll(need.relation, big.index, low, high),))
    if point is not None and (narrower := _met_at_an_end(need, domain, stated)):
        return narrower
    if point is None:
        point = refute(need.relation, inside)
    may_be_integrable = need.sums and need.sums[-1].kind == "integral" and need.relation.op == "!="
    if point is None or may_be_integrable:
        return domain
    raise _undefined(need, point, domain)


def _met_at_an_end(need: Need, domain: Domain, stated: set[Name]) -> Domain | None:
    """The domain on which a limit with no stated range keeps an integrand defined, if one is found."""
    for big in (big for big in need.sums[:1] if big.kind == "integral"):
        closed = need.relation.excess >= 0 if need.relation.op in ("<", ">") else need.relation
        for end in (big.low, big.high):
            for name in sorted(end.names() - stated, key=text):
                narrower = domain.where(*isolate(closed.substitute({big.index: end}), name, domain))
                if narrower != domain and prove(need.relation, narrower & need.scope, effort=QUICK):
                    return narrower
    return None


def _undefined(need: Need, point: Point, domain: Domain) -> Undefined:
    part, relation = text(need.part), need.relation
    if not point or not need.part.names():
        return Undefined(f"{part} is undefined: it needs {text(relation)}, which is false.")
    where = ", ".join(f"{text(name)} = {text(point[name])}" for name in sorted(point, key=text))
    if relation.variables() & {big.index for big in need.sums}:
        remedy = f"Change its limits or the assumptions, so that {text(relation)} throughout."
        return Undefined(f"{part}, in {text(need.sums[0])}, is undefined at {where}. {remedy}")
    return Undefined(
        f"{part} is undefined at {where}, which the assumptions allow. {_remedy(relation, domain)}"
    )


def _remedy(need: Relation, domain: Domain) -> str:
    if need.op == "==":  # that something is whole
        if isinstance(need.right, Name):
            return f'Add "{plain(need.right)} in Z" to `assume`.'
        return f"{text(need.right)} must be whole: write {plain(need.left)} for it."
    solved = isolate(need, names.pop(), domain) if len(names := need.names()) == 1 else ()
    return "Add " + " and ".join(f'"{plain(r)}"' for r in solved or (need,)) + " to `assume`."


# Contradictions


def _refuse_contradiction(domain: Domain, before: Domain | None = None) -> None:
    """Raise if the domain is proved empty, naming hypotheses none of which can be spared."""

    def is_empty(relations: list[Relation]) -> bool:
        if any(truth(relation, {}) is False for relation in relations if not relation.names()):
            return True
        part = replace(domain, relations=tuple(relations))
        return refute(FALSE, part, thorough=False) is None and bool(prove(FALSE, part, effort=QUICK))

    clashing = list(domain.relations)
    if witness(replace(domain, universals=()), thorough=False) is not None or not is_empty(clashing):
        return
    for relation in domain.relations:
        if is_empty(rest := [other for other in clashing if other != relation]):
            clashing = rest
    whole = sorted(text(name) for name in domain.integers if any(name in r.names() for r in clashing))
    listed = " and ".join(map(text, clashing)) + (f", with whole {', '.join(whole)}" if whole else "")
    if needed := [text(r) for r in clashing if before and r not in before.relations]:
        raise Undefined(
            f"the formula is undefined on all of its domain: it needs {' and '.join(needed)},"
            f" and no point satisfies {listed}. Correct the formula or the assumptions."
        )
    raise BadInput(f"the assumptions are contradictory: no point satisfies {listed}. Correct or drop one.")
