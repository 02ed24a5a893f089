"""Dominant balance: the sizes that a positive solution y of F(x, y) = 0 may have as x -> oo.

At a solution, two summands of F are of one size. The logarithm of their ratio is A log y + B, where
B varies slowly with y, so y = exp(-B/A) may be bootstrapped: drop y from B, then put the result
back. If y stands in an exponent, that logarithm is a new equation, to be balanced in its turn.
Summands that cancel for small or large y are met by balancing the first terms of F's series in y.

These are guesses, and signs are ignored. `solution` confirms or discards each one.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import combinations, islice, product

from flint import fmpq

from symbounds.algebra.normal import substitute
from symbounds.algebra.signs import POSITIVE
from symbounds.algebra.solve import collect
from symbounds.algebra.term import ONE, UNIT, ZERO, Atom, Monomial, Term, atom, total
from symbounds.asymptotics.germs import Germs
from symbounds.asymptotics.scale import NoRate, Scale
from symbounds.core.deadline import tick
from symbounds.core.errors import Undefined

_MOST_READINGS = 12  # of one product of sums
_BOOTSTRAPS = 3
_GENERIC = fmpq(5, 7)  # stands for the unknown constant


class Balancer:
    def __init__(self, germs: Germs, y: Atom) -> None:
        self.germs, self.y = germs, y
        self._log_y = atom("log", y.term)
        self._seen: set[Term] = set()

    def sizes(self, f: Term) -> list[Scale]:
        """The candidates, each once. A solution may also tend to a constant, so 1 is among them."""
        found = [
            s
            for version in (f, *self._stirling(f), *self._series_in_y(f))
            for s in self._balances(version, depth=2)
        ]
        return list(dict.fromkeys([*found, Scale()]))

    def _holds_y(self, term: Term | Atom) -> bool:
        return self.y in term.variables

    def _stirling(self, f: Term) -> Iterator[Term]:
        """F for large x and fixed y, to two terms, if it holds factorials of x."""
        if any(a.head in ("binomial", "factorial") and self.germs.moves(a) for a in f.all_atoms()):
            germs = self.germs.given(self.germs.oracle.assume(self.y.term, POSITIVE))
            with suppress(NoRate, Undefined):
                leads = germs.leads(germs.elementary(germs.normal.rebuild(f)))
                yield total(c * germs.term(s) for c, s in islice(leads, 2))

    def _series_in_y(self, f: Term) -> Iterator[Term]:
        """F for large and for small y, to a few terms, if y stands in a sum or under a function."""
        if all(a is self.y or self._is_monomial(a) for a in f.all_atoms() if self._holds_y(a)):
            return
        known = self.germs.everywhere.assume(self.y.term, POSITIVE)
        for turn in (1, -1):
            germs, terms, y = self.germs.given(known, self.y), [], {self.y: self.y.term**turn}
            with suppress(NoRate, Undefined):
                seen = germs.elementary(substitute(f, y, germs))
                yield substitute(seen, y, known)
                for c, s in islice(germs.leads(seen), 3):
                    terms.append(substitute(c * germs.term(s), y, known))
            yield total(t for t in terms if self._holds_y(t)) + (
                next((t for t in terms if not self._holds_y(t)), None) or collect(f, self.y).get(UNIT, ZERO)
            )

    def _is_monomial(self, a: Atom) -> bool:
        """Whether the atom is a logarithm, or a symbolic power, of a single product."""
        if a.head == "exp":
            return all(b.head == "log" for b in a.args[0].atoms() if self._holds_y(b))
        return a.head in ("log", "base") and all(
            b.head == "log" or len(a.args[0]) == 1 for b in a.args[0].atoms() if self._holds_y(b)
        )

    def _balances(self, f: Term, depth: int) -> Iterator[Scale]:
        if f in self._seen or -f in self._seen or not self._holds_y(f):
            return
        self._seen.add(f)
        tick()
        with suppress(NoRate, Undefined):
            yield self._bootstrap(f)
        if not depth:
            return
        inner = [a.args[0] for a in f.all_atoms() if a.head == "exp" and not self._is_monomial(a)]
        for first, second in combinations(self._readings(f), 2):
            yield from self._balances(first - second, depth - 1 if self._is_steep(first - second) else 0)
        for exponent in inner:
            yield from self._balances(exponent + 1, depth - 1)

    def _is_steep(self, log: Term) -> bool:
        """Whether y stands outside logarithms."""
        return any(a.head != "log" and self._holds_y(a) for a in log.atoms())

    def _readings(self, f: Term) -> list[Term]:
        """log |summand| for each summand of f, and each choice of the dominant term in the sums inside it."""
        return [log for moving, fixed in collect(f, self.y).items() for log in self._logs(moving, fixed)]

    def _logs(self, moving: Monomial, fixed: Term) -> list[Term]:
        try:
            coefficient, scale = self.germs.lead(self.germs.elementary(fixed))
        except NoRate:
            return [log for m, _ in fixed if len(fixed) > 1 for log in self._logs(moving, m.term)]
        base = _log_of(scale)
        if coefficient and any(a.head == "exp" and self.germs.moves(a) for a in moving.powers):
            base += self.germs.normal.log(self.germs.normal.call("abs", coefficient))
        choices = [[log * e for log in self._atom_logs(a)] for a, e in moving.powers.items()]
        return [base + total(choice) for choice in islice(product(*choices), _MOST_READINGS)]

    def _atom_logs(self, a: Atom) -> list[Term]:
        if a is self.y or a.head == "log":
            slow = atom("log", a.term).term  # of the absolute value: only `_bootstrap` reads it
            near_one = a.head == "log" and a.args[0].offset == 1  # log(1 + u) may be about u
            return [slow, *(self._readings(a.args[0] - 1) if near_one else ())]
        if a.head in ("base", "ceiling", "max"):
            return [log for arg in a.args for log in self._readings(arg)]
        if a.head == "power":
            return [log * a.args[1] for log in self._readings(a.args[0])]
        if a.head != "exp":
            return [-(a.args[0] ** 2)] if a.head == "erfc" else []
        ((moving, fixed),) = collect(a.args[0], self.y).items() if len(a.args[0]) == 1 else [(UNIT, ONE)]
        if (inner := moving.term.atom) and inner.head == "log" and len(inner.args[0]) > 1:
            return [log * fixed for log in self._readings(inner.args[0])]
        return [a.args[0]]

    def _bootstrap(self, f: Term) -> Scale:
        """The size of y where A log y + B = 0, and B holds y only under a second logarithm."""
        germs, parts = self.germs, collect(f, self.y)
        slope, rest = parts.get(next(iter(self._log_y.term))[0]), parts.get(UNIT, ZERO)
        if not slope:
            raise NoRate("there is no power of the unknown to solve for")
        slow = {
            a.args[0]: c
            for m, c in parts.items()
            if (a := m.term.atom) and a.head == "log" and a is not self._log_y and self._is_monomial(a)
        }
        size, correction = Scale(), ZERO
        for step in range(_BOOTSTRAPS):
            solved = germs.normal.exp(germs.normal.divide(-rest - correction, slope))
            previous, size = size, germs.lead(germs.elementary(solved)).scale
            if not slow or (step and size == previous):
                break
            correction = total(c * self._log_size(g, size) for g, c in slow.items())
        return size

    def _log_size(self, term: Term, size: Scale) -> Term:
        value = substitute(term, {self.y: self.germs.term(size) * _GENERIC}, self.germs)
        return _log_of(self.germs.lead(self.germs.elementary(value)).scale)


def _log_of(scale: Scale) -> Term:
    return total(g.log * e for g, e in scale.powers)
