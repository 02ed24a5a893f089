"""Tactics of algebra: hypotheses, roots, logarithms, and changes of variable."""

from collections.abc import Iterator
from itertools import combinations
from math import lcm

from symbounds.algebra.factor import factor
from symbounds.algebra.literal import literal
from symbounds.algebra.normal import Normalizer
from symbounds.algebra.signs import NONNEGATIVE, NONZERO, NULL, POSITIVE
from symbounds.algebra.solve import solve
from symbounds.algebra.term import BINDERS, UNIT, ZERO, Atom, Monomial, Term, monomial, variable
from symbounds.core.errors import BadInput, tentatively
from symbounds.prove.checker.bounds import ends
from symbounds.prove.checker.context import Fact
from symbounds.prove.checker.goal import suppose
from symbounds.prove.sampling import is_opaque
from symbounds.prove.search.moves import Move, View, chain, is_transcendental, parts_by_sign


def subtract_hypothesis(view: View) -> Iterator[Move]:
    """Take off the multiple of a hypothesis that cancels one of its monomials."""
    facts = (f for f in view.context.facts if f.signs != NONZERO and _is_tangled(f.term))
    options = [(part, fact) for fact in facts for part in multiples(view, fact)]
    for part, fact in sorted(options, key=lambda option: len(view.term - option[0]))[:6]:
        if view.seems(view.term - part, view.signs | NULL):
            yield Move("split", (part, fact.signs if fact.signs in (NULL, view.signs) else NONNEGATIVE))


def _is_tangled(term: Term) -> bool:
    """Whether a fact about the term says more than the range of a variable."""
    return len(term.atoms()) > 1 or len(term) > 2 or any(a.args for a in term.atoms())


def multiples(view: View, fact: Fact) -> list[Term]:
    """Multiples of a fact, by terms that seem nonnegative, that cancel all of one of its monomials."""
    found = []
    for h, c in fact.term.ordered():
        hard = {a: e for a, e in h.powers.items() if a.args and a.variables} or {
            a: e for a, e in h.powers.items() if a.variables
        }
        matching = [
            (m, k)
            for m, k in view.term.ordered()
            if hard and all(m.powers.get(a, 0) / e >= 1 for a, e in hard.items())
        ]
        groups = [matching] + ([[pair] for pair in matching[:3]] if len(matching) > 1 else [])
        for group in groups if matching else ():
            try:
                multiplier = Term(dict(group)) * (h.term * c) ** -1
            except BadInput:
                continue
            if fact.signs == NULL or view.side(multiplier) > 0:
                found.append(multiplier * fact.term)
    return list(dict.fromkeys(found))


def contrapose(view: View) -> Iterator[Move]:
    """Trade places with a hypothesis."""
    for term, signs in reversed(view.context.facts):
        if signs != NONZERO and (_is_tangled(term) or view.seems_empty) and not is_opaque(term):
            yield Move("contrapose", (term, signs))


def sides_of_exclusions(view: View) -> Iterator[Move]:
    """x != y is x > y or x < y."""
    for term, signs in view.context.facts:
        if signs == NONZERO and view.context.sign(term) == NONZERO:
            yield Move("cases", (term, POSITIVE))
            return
    if view.signs == NONZERO:
        for x in view.variables:
            yield from (
                Move("cases", (x.term - root, POSITIVE)) for root in solve(view.term, x, view.context)
            )
        yield from (Move("contrapose", fact) for fact in view.context.facts if fact.signs == NONZERO)


def remove_roots(view: View) -> Iterator[Move]:
    """Put a radical on one side and raise both sides to its order."""
    radicals = [
        a for a in view.term.atoms() if any(m.powers.get(a, 0) and m.powers[a].q > 1 for m, _ in view.term)
    ]
    hard = [a for a in radicals if a.variables and a.head == "base"]
    if not hard and not (radicals and len(view.term) <= 4):
        return
    lefts = [(parts_by_sign(view, view.term)[0], radicals)] * (sum(bool(a.variables) for a in radicals) > 1)
    for a in sorted(hard or [a for a in radicals if a.variables] or radicals, key=lambda a: -len(a.key))[:3]:
        having = Term({m: c for m, c in view.term if a in m.powers and m.powers[a].q > 1})
        if side := view.side(having):
            lefts.append((having if side > 0 else view.term - having, [a]))
            if side > 0 and not view.side(view.term - having):
                yield Move("cases", (view.term - having, NONNEGATIVE))
    for left, atoms in dict(lefts).items():
        order = lcm(*(int(m.powers[a].q) for m, _ in view.term for a in atoms if a in m.powers))
        longest = max(len(left), len(left - view.term))
        if left and left != view.term and order <= 12 and longest**order <= 1000:
            yield Move("both_sides", (left, "power", order))


def complete_square(view: View) -> Iterator[Move]:
    """Absorb a cross term mn, which may be negative, in the squares of m and n."""
    squares = {root: c for m, c in view.term.ordered() if c > 0 and (root := _square_root(view, m))}
    for (a, p), (b, q) in list(combinations(squares.items(), 2))[:300]:
        cross = a * b
        c = view.term.coefficients.get(next(iter(cross))[0]) if len(cross) == 1 else None
        if c and not view.context.holds(Fact(cross * c, NONNEGATIVE)):
            c /= next(iter(cross))[1]
            shares = [abs(c) / 2] if abs(c) <= 2 * min(p, q) else [p, c * c / (4 * q)]
            for share in dict.fromkeys(shares) if c * c <= 4 * p * q else ():
                part = (a + b * (c / (2 * share))) ** 2 * share
                if view.seems(view.term - part, NONNEGATIVE):
                    yield Move("split", (part, NONNEGATIVE))
                    return


def _square_root(view: View, m: Monomial) -> Term | None:
    halves = {a: e / 2 for a, e in m.powers.items()}
    if all(e.q == 1 or view.context.holds(Fact(a.term, NONNEGATIVE)) for a, e in halves.items()):
        return monomial(halves.items()).term
    return None


def exponentiate(view: View) -> Iterator[Move]:
    """A rational combination of logarithms is the logarithm of a quotient."""
    logs = Term({m: c for m, c in view.term if m.term.atom and m.term.atom.head == "log"})
    if logs.variables and not (view.term - logs).variables and all(c.height_bits() < 5 for _, c in logs):
        yield Move("both_sides", (Term({m: c for m, c in view.term if c > 0}), "exp"))


def logarithms(view: View) -> Iterator[Move]:
    """Put the exponentials or factorials of one kind on one side, and take logarithms."""
    groups: dict[object, Term] = {}
    for m, c in view.term.ordered():
        key = monomial((a, e) for a, e in m.powers.items() if a.head in ("exp", "factorial") and a.variables)
        groups[key] = groups.get(key, ZERO) + m.term * c
    if len(groups) < 2:
        return
    lefts = [parts_by_sign(view, view.term)[0]]
    lefts += [
        part if view.side(part) > 0 else view.term - part for key, part in groups.items() if key is not UNIT
    ]
    for left in list(dict.fromkeys(lefts))[:3]:
        right = left - view.term
        if left and right and view.side(left) > 0:
            if view.side(right) > 0:
                yield Move("both_sides", (left, "log"))
            elif not view.side(right) and len(groups) == 2:
                yield Move("cases", (right, POSITIVE))


def name_opaque(view: View) -> Iterator[Move]:
    """Make variables of all sums and values of sequences, or of one atom that the hypotheses bound."""
    yield from abstraction(view, (*BINDERS, "name"))
    in_facts = {a for f in view.context.facts for a in f.term.atoms()}
    for a in reversed(view.atoms):
        if a.head == "power" or (a in in_facts and is_transcendental(a) and a.head not in BINDERS):
            yield generalise(view, a)


def abstraction(view: View, heads: tuple[str, ...]) -> Iterator[Move]:
    """A new variable for each atom of these kinds in the claim or a hypothesis, outermost first."""
    everywhere = (a for t in (view.term, *(f.term for f in view.context.facts)) for a in t.all_atoms())
    atoms = sorted({a for a in everywhere if a.args and a.head in heads}, key=lambda a: (-len(a.key), a.key))
    names = (Move("let", (u, a.term, a.term, u)) for a, u in zip(atoms, view.fresh_names(), strict=False))
    signs = [
        Move("have", (literal(a.term) >= 0,)) for a in atoms if a.head == "sum" and _has_signed_terms(view, a)
    ]
    return chain([*signs, *names, *[Move("forget")] * bool(view.context.universals)])


def _has_signed_terms(view: View, a: Atom) -> bool:
    """Whether the hypotheses for every index make a sum's terms nonnegative, and nothing else says so."""
    if view.context.holds(Fact(a.term, NONNEGATIVE)) or view.term == a.term:
        return False
    inside = view.context.with_integer(a.index)
    for universal in view.context.universals:
        inside = suppose(inside, universal.relation, {variable(universal.index.text): a.index.term})
    return inside.holds(Fact(a.args[0], NONNEGATIVE))


def name_any(view: View) -> Iterator[Move]:
    """Keep only the range of a transcendental atom."""
    return (generalise(view, a) for a in reversed(view.atoms) if is_transcendental(a))


def generalise(view: View, a: Atom) -> Move:
    u = view.fresh()
    return Move("let", (u, a.term, a.term, u))


def forget_bounded(view: View) -> Iterator[Move]:
    """Eliminate a variable that only the hypotheses mention, though that may lose something."""
    unused = sorted(x for x in view.context.variables - view.term.variables if x.is_variable)
    yield from (Move("forget", (x.term,)) for x in unused[:3])


def change_variable(view: View) -> Iterator[Move]:
    """A new variable for a product, ratio, difference or atom, if that leaves a simpler claim."""
    if view.sample.is_partial or any(a.head in (*BINDERS, "factorial") for a in view.atoms):
        return
    u = view.fresh()
    options: list[tuple[tuple[int, ...], Move]] = []
    for definition in _definitions(view):
        for x in (
            x
            for x in view.variables
            if x in definition.variables and (len(definition.variables) == 1 or not definition.atom)
        ):
            sign = view.context.sign(definition)
            known = view.context.assume(u, sign) if sign else view.context
            view.extra_steps += 2 + len(view.term) / 4
            for value in solve(definition - u, x, known)[:1]:
                with tentatively():
                    changed = Normalizer(known, {x: value}).rebuild(view.term)
                    core = max(factor(changed).factors, key=lambda f: len(repr(f)), default=changed)
                    if _burden(core) < _burden(view.term):
                        options.append((_burden(core), Move("let", (u, definition, x.term, value))))
    yield from (move for _, move in sorted(options, key=lambda option: option[0])[:3])


def _burden(term: Term) -> tuple[int, ...]:
    atoms = [a for a in term.all_atoms() if a.args]
    radicals = {
        a for m, _ in term for a, e in m.powers.items() if e.q > 1 and a.head == "base" and a.variables
    }
    return len(term.variables), len(radicals), sum(len(a.variables) for a in atoms)


def _definitions(view: View) -> list[Term]:
    found = []
    for a in view.atoms:
        orders = [m.powers[a] for m, _ in view.term if a in m.powers and m.powers[a].q > 1]
        if a.head == "base" and orders:
            found.append(a.args[0] ** (orders[0] / orders[0].p))
        if a.head in ("exp", "log") and len(a.args[0]) == 1:
            found.append(a.term)
        found += [arg - arg.offset for arg in a.args if len(arg.variables) > 1 and a.head not in BINDERS]
    for term in [view.term, *(arg for a in view.atoms if a.head in ("base", "log") for arg in a.args)]:
        plain = [
            monomial((a, e) for a, e in m.powers.items() if a.is_variable).term for m, _ in term.ordered()
        ]
        ratios = (p * q**-1 for p, q in combinations(list(dict.fromkeys(plain))[:5], 2))
        found += [ratio for ratio in ratios if len(ratio.variables) > 1]
    found += [x.term * y.term**-1 for x, y in combinations(view.variables[:4], 2)]
    found += [
        x.term - end.value
        for x in view.variables
        for side in ends(view.context, x)
        for end in side
        if end.value.variables
    ]
    n = view.n
    return [d for d in dict.fromkeys(found) if d and _is_defined(n, d)][:14]


def _is_defined(n: Normalizer, term: Term) -> bool:
    n.duties.clear()
    n.rebuild(term)
    return all(d.signs == NONNEGATIVE for d in n.duties)


def drop_terms(view: View) -> Iterator[Move]:
    """Split off a nonnegative group of terms: those that share an atom, or a single monomial."""
    groups = [Term({m: c for m, c in view.term if x in m.variables}) for x in view.variables]
    groups += [Term({m: c for m, c in view.term if a in m.powers}) for a in view.term.atoms() if a.variables]
    groups += [m.term * c for m, c in view.term.ordered() if any(map(is_transcendental, m.powers))]
    usable = (g for g in dict.fromkeys(groups) if g and g != view.term and view.side(g) > 0)
    for part in [g for g in usable if view.seems(view.term - g, NONNEGATIVE)][:3]:
        strict = view.signs == POSITIVE and view.context.sign(part) == POSITIVE
        yield Move("split", (part, POSITIVE if strict else NONNEGATIVE))
