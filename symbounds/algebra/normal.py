"""The exp-log normal form: from a formula to a term that equals it wherever the formula is defined.

Logarithms of products become sums, exponentials of sums become products, x^y becomes
exp(y log x), and (n+1)! becomes (n+1) n!. An identity that needs a sign is used only where the
given knowledge shows that sign, so the same formula may get a finer form on a smaller domain.

Cancellation forgets where a formula is undefined: x/x becomes 1. So the normalizer writes down a
side condition, called a duty, for each division, root and logarithm *before* it computes with it.
If the duties hold, the formula is defined.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cache, lru_cache
from itertools import count

from flint import fmpq

from symbounds.algebra import special, sums
from symbounds.algebra.factor import cancel, factor, prime_factors, vanishes
from symbounds.algebra.signs import (
    ANY,
    NEGATIVE,
    NONNEGATIVE,
    NONPOSITIVE,
    NONZERO,
    NOTHING,
    NULL,
    POSITIVE,
    SIGNS_OF,
    Duty,
    Knowledge,
    Signs,
    base_signs,
    may_change,
    within,
)
from symbounds.algebra.term import (
    BINDERS,
    INFINITY,
    ONE,
    PI,
    ZERO,
    Atom,
    Monomial,
    Rational,
    Term,
    atom,
    number,
    powers,
    product,
    total,
    variable,
)
from symbounds.core.deadline import tick
from symbounds.core.errors import Undefined
from symbounds.core.formula import Add, Big, Call, Choice, Constant, Formula, Mul, Name, Number, Power
from symbounds.core.functions import FUNCTIONS

EULER = atom("exp", ONE).term
_INFINITE = {Constant("oo"): INFINITY, -Constant("oo"): -INFINITY}


class Normalizer:
    """Builds terms on one domain, with `values` put for atoms, and collects the duties not yet known."""

    def __init__(self, known: Knowledge = NOTHING, values: Mapping[Atom, Term] | None = None) -> None:
        self.known = known
        self.values = values or {}
        self.duties: list[Duty] = []
        self._rebuilt: dict[Atom | Monomial, Term] = dict(self.values.items())

    def need(self, term: Term, signs: Signs, necessary: bool = True) -> None:
        """Write down that the term must have one of these signs, unless that is known."""
        if not self.knows(term, signs):
            if necessary and term.rational is not None:
                raise Undefined("a division by zero, or a root or logarithm outside its domain")
            self.duties.append(Duty(self.known, term, signs, necessary))

    def knows(self, term: Term, signs: Signs) -> bool:
        return within(self.known.sign(term), signs)

    def is_defined(self, term: Term) -> bool:
        """Whether the term is plainly defined on the whole domain: building it leaves no duty."""
        alone = Normalizer(self.known)
        alone.rebuild(term)
        return not alone.duties

    # Formulas and terms in

    def term(self, formula: Formula) -> Term:
        match formula:
            case Number(value):
                return number(fmpq(value.numerator, value.denominator))
            case Constant(name):
                return _constant(name)
            case Name(text, args):
                named = atom("name", *map(self.term, args), label=text)
                return self.values.get(named, named.term)
            case Add(terms):
                return total(map(self.term, terms))
            case Mul(factors):
                return self.multiply(list(map(self.term, factors)))
            case Power(Power(base, Number(k)), Number(r)) if k.denominator == r.denominator == 1:
                below = self.term(base)  # 1/(1+x)^9 is not multiplied out
                if k < 0:
                    self.need(below, NONZERO)
                return self.power(below, number(int(k * r)))
            case Power(base, exponent):
                return self.power(self.term(base), self.term(exponent))
            case Call(function, args):
                return self.call(function, *map(self.term, args))
            case Big(kind, body, index, low, high):
                free = frozenset(variable(name.text) for name in formula.variables())
                start, stop = (_INFINITE[end] if end in _INFINITE else self.term(end) for end in (low, high))
                span = sums.Span(kind, variable(index.text), start, stop)
                return self._bind(span, lambda inner: inner.term(body), free)
            case Choice(condition, then, otherwise):
                test, signs = self.term(condition.excess), SIGNS_OF[condition.op]
                return self._choose(test, signs, lambda n: n.term(then), lambda n: n.term(otherwise))
        raise TypeError(f"not a formula: {formula!r}")

    def rebuild(self, term: Term) -> Term:
        """The term again, with this normalizer's values and knowledge."""
        tick()
        rebuilt = [(self._monomial(m), m, c) for m, c in term.ordered()]
        if all(new is m.term for new, m, _ in rebuilt):
            return term
        return total(new * c for new, _, c in rebuilt)

    def _monomial(self, m: Monomial) -> Term:
        if m not in self._rebuilt:
            pieces = [(a, self._atom(a), e) for a, e in m.powers.items()]
            if all(self._is_kept(*piece) for piece in pieces):
                self._rebuilt[m] = m.term
            else:
                self._rebuilt[m] = self.multiply([self.power(new, number(e)) for _, new, e in pieces])
        return self._rebuilt[m]

    def _is_kept(self, a: Atom, new: Term, e: Rational) -> bool:
        """A short cut: whether a^e plainly comes out as it went in, with no duty."""
        if a.head == "base":
            return e < 1 and new is a.args[0] and self._is_positive_prime(new)
        return new == a.term and (a.head == "exp" or (e.q == 1 and e > 0) or self.knows(new, POSITIVE))

    def _is_positive_prime(self, term: Term) -> bool:
        """Whether a logarithm or root of the term is defined, and has no finer form."""
        return _is_irreducible(term) and self.knows(term, POSITIVE)

    def _atom(self, a: Atom) -> Term:
        if a not in self._rebuilt:
            self._rebuilt[a] = self._rebuild_atom(a)
        return self._rebuilt[a]

    def _rebuild_atom(self, a: Atom) -> Term:
        if a.head in BINDERS:
            start, stop = (end if sums.is_infinite(end) else self.rebuild(end) for end in a.args[1:])
            span = sums.Span(a.head, a.index, start, stop)
            return self._bind(span, lambda inner: inner.rebuild(a.args[0]), a.variables)
        if a.head == "choice":
            test, then, otherwise = a.args
            branches = (lambda n: n.rebuild(then)), (lambda n: n.rebuild(otherwise))
            return self._choose(self.rebuild(test), int(a.label), *branches)
        args = [self.rebuild(arg) for arg in a.args]
        match a.head:
            case "name":
                return atom("name", *args, label=a.label).term
            case "constant":
                return _constant(a.label)
            case "base":
                return args[0]
            case "power":
                return self.power(*args)
            case "exp" | "log" if args[0] is a.args[0] and (
                a.head == "exp" or self._is_positive_prime(args[0])
            ):
                return a.term
        return self.call(a.head, *args)

    # Products, powers, exponentials and logarithms

    def multiply(self, terms: list[Term]) -> Term:
        """A product, in which a sum cancels against itself in a denominator."""
        below = {a.args[0] for t in terms if len(t) == 1 for a in t.atoms() if a.head == "base"}
        result = product(terms)
        return cancel(result) if below and any(t in below or -t in below for t in terms) else result

    def divide(self, numerator: Term, denominator: Term) -> Term:
        return self.multiply([numerator, self.power(denominator, -ONE)])

    def power(self, base: Term, exponent: Term) -> Term:
        r = exponent.rational
        if r is None:
            return self._symbolic_power(base, exponent)
        if r.q > 1 or r < 0:
            self.need(base, base_signs(r))
        return self._rational_power(base, r)

    def _symbolic_power(self, base: Term, exponent: Term) -> Term:
        if self.knows(base, POSITIVE):
            return self.exp(exponent * self._log(base))
        if self.knows(base, NULL) and self.knows(exponent, POSITIVE):
            return ZERO
        if self.knows(exponent, NULL):
            return ONE
        if self.knows(base, NEGATIVE) and all(c.q == 1 and self.known.whole(m.term) for m, c in exponent):
            return special.alternating(self, exponent) * self._symbolic_power(-base, exponent)
        at_zero = NULL if self.knows(exponent, NONNEGATIVE) else 0
        below_zero = NEGATIVE if self.known.whole(exponent) else 0
        self.need(base, POSITIVE | at_zero | below_zero, necessary=False)
        return atom("power", base, exponent).term

    def _rational_power(self, base: Term, r: Rational) -> Term:
        if r.q > 1:
            if r > 0 and vanishes(base):
                return ZERO
            return product(f ** (e * r) for f, e in self._positive_factors(base, strictly=r < 0))
        if r >= 0 or (len(base) == 1 and all(a.head != "base" for a in base.atoms())):
            return base**r
        coefficient, factors = factor(base)
        if not coefficient:
            raise Undefined("a division by zero")
        pieces = [number(coefficient) ** r]
        for f, e in factors.items():
            turned = len(f) > 1 and e.q == 1 and self.knows(f, NONPOSITIVE)
            pieces.append((-f) ** (e * r) * (-ONE) ** (e * r) if turned else f ** (e * r))
        return product(pieces)

    def _positive_factors(self, term: Term, strictly: bool) -> list[tuple[Term, Rational]]:
        """A nonnegative term as a product of powers of nonnegative factors (positive, if `strictly`).

        If p > 0 and p*q >= 0, then q >= 0: so factors of unknown sign stay together as one. A factor
        that may vanish says nothing of the others, so it stays with them unless their product is a square.
        """
        coefficient, factors = factor(term)
        if not coefficient:
            raise Undefined("a division by zero, or the logarithm of zero")
        found, sign = list(prime_factors(abs(coefficient)).items()), 1 if coefficient > 0 else -1
        weak: list[tuple[Term, Rational]] = []  # those that keep one sign but may vanish
        unknown = []
        for f, e in factors.items():
            signs = self.known.sign(f) & base_signs(e) & (NONZERO if strictly else ANY)
            if not may_change(signs):
                turn = -1 if signs & NEGATIVE else 1
                (weak if signs & NULL else found).append((f * turn, e))
                sign *= turn ** (e.p % 2)
            elif e.p % 2 or signs & NULL:
                unknown.append((f, e))
            else:
                found.append((self.call("abs", f), e))
        if sign > 0 and all(e.p % 2 == 0 for _, e in unknown):
            return found + weak + [(self.call("abs", f), e) for f, e in unknown]
        if not weak + unknown:
            raise Undefined("a root or logarithm of a negative number")
        return [*found, (product(f**e for f, e in weak + unknown) * sign, fmpq(1))]

    def exp(self, term: Term) -> Term:
        exponentials, roots = [], []
        for m, c in cancel(term):
            tick()
            only = m.term.atom
            if only and only.head == "log":
                roots.append(self._rational_power(only.args[0], c))
            else:
                exponentials.append((atom("exp", m.term), c))
        return product([powers(exponentials), *roots])

    def log(self, term: Term) -> Term:
        self.need(term, POSITIVE)
        return self._log(term)

    def _log(self, term: Term) -> Term:
        def of_factor(f: Term) -> Term:
            tick()
            if f.atom and f.atom.head == "power" and self.knows(f.atom.args[0], POSITIVE):
                return f.atom.args[1] * self._log(f.atom.args[0])
            return f.atom.args[0] if f.atom and f.atom.head == "exp" else atom("log", f).term

        return total(of_factor(f) * e for f, e in self._positive_factors(term, strictly=True))

    # The other functions

    def call(self, name: str, *args: Term) -> Term:
        """A function of the table at these arguments. Its domain gives duties."""
        if name in ("exp", "log"):
            return self.exp(*args) if name == "exp" else self.log(*args)
        function, holes = FUNCTIONS[name], _holes(len(args))
        inner = self.inside(self.known, {variable(h.text): arg for h, arg in zip(holes, args, strict=True)})
        for relation in function.domain(*holes):
            self.need(inner.term(relation.excess), SIGNS_OF[relation.op])
        if function.definition:
            return inner.term(function.definition(*holes))
        if function.at_zero and not args[0]:
            return self.term(function.at_zero)
        if function.odd and factor(args[0]).coefficient < 0:
            return -special.simplest(self, name, -args[0])
        return special.simplest(self, name, *args)

    def _choose(self, test: Term, signs: Signs, then: Builder, otherwise: Builder) -> Term:
        if self.knows(test, signs):
            return then(self)
        if self.knows(test, ANY & ~signs):
            return otherwise(self)
        first = then(self.inside(self.known.assume(test, signs), self.values))
        second = otherwise(self.inside(self.known.assume(test, ANY & ~signs), self.values))
        return atom("choice", test, first, second, label=str(signs)).term

    def accumulate(self, span: sums.Span, body: Term) -> Term:
        """The sum, product or integral of the body over the span."""
        return self._bind(span, lambda inner: inner.rebuild(body), span.bind(body).variables)

    def _bind(self, span: sums.Span, body: Builder, free: frozenset[Atom]) -> Term:
        """The index is renamed to the first of #1, #2, ... that is unused, so that it captures nothing."""
        brought = (value.variables for value in self.values.values())
        taken = (free - self.values.keys()).union(self.known.variables, *brought)
        index = next(x for k in count(1) if (x := variable(f"#{k}")) not in taken)
        outer = {a: value for a, value in self.values.items() if span.index not in a.variables}

        def body_at(value: Term, known: Knowledge) -> Term:
            return body(self.inside(known, {**outer, span.index: value}))

        return sums.accumulate(self, replace(span, index=index), body_at)

    def inside(self, known: Knowledge, values: Mapping[Atom, Term]) -> Normalizer:
        """A normalizer for a part of the formula, whose duties join ours."""
        tick()
        inner = Normalizer(known, values)
        inner.duties = self.duties
        return inner


Builder = Callable[[Normalizer], Term]


def _constant(name: str) -> Term:
    if name == "oo":
        raise Undefined("infinity is not a number: it can only be a limit of a sum or an integral.")
    return EULER if name == "e" else PI


@lru_cache(maxsize=1 << 12)
def _is_irreducible(term: Term) -> bool:
    """Whether the term is a prime number, an irreducible sum, or an atom that is no exponential."""
    if term.rational is not None:
        return term.offset > 0 and prime_factors(term.offset) == {term: 1}
    coefficient, factors = factor(term)
    return (
        abs(coefficient) == 1
        and factors == {term * coefficient: 1}
        and (len(term) > 1 or term.atoms()[0].head != "exp")
    )


@cache
def _holes(n: int) -> tuple[Name, ...]:
    return tuple(Name(f"#argument{k}") for k in range(n))


def normalize(formula: Formula, known: Knowledge = NOTHING) -> Term:
    """A term equal to the formula wherever the formula is defined on the domain."""
    term = Normalizer(known).term(formula)
    return ZERO if vanishes(term) else term


def substitute(term: Term, values: Mapping[Atom, Term], known: Knowledge = NOTHING) -> Term:
    """The term with the values put for atoms, all at once, in normal form again."""
    return Normalizer(known, values).rebuild(term)
