"""A question about one limit, from formulas and assumptions to the terms of an expansion."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress

from symbounds.algebra.normal import Normalizer, substitute
from symbounds.algebra.signs import ANY, NEGATIVE, POSITIVE, SIGNS_OF, Knowledge
from symbounds.algebra.solve import collect
from symbounds.algebra.term import Atom, Term, variable
from symbounds.asymptotics.approach import Approach, Constraint
from symbounds.asymptotics.expansion import Expansion, expand
from symbounds.asymptotics.germs import Germs
from symbounds.asymptotics.scale import Depends, NoRate
from symbounds.asymptotics.solution import Equation, Root
from symbounds.core.formula import Formula, Name, Relation

_MOST_REFINEMENTS = 4


class Problem:
    """One approach to the limit. The oracle knows the parameters alone; `relations` are the other assumptions.

    `demands` is what those relations ask of the parameters, or None if they exclude the approach.
    """

    def __init__(
        self, approach: Approach, oracle: Knowledge, relations: Iterable[Relation], unknown: Name | None
    ) -> None:
        self.approach, self.x = approach, approach.x
        self.y = None if unknown is None else variable(unknown.text)
        self.known = Germs(self.x, oracle).everywhere
        self.constraints: list[Constraint] = []
        explicit = []
        for relation in relations:
            term, signs = approach.term(relation.excess, self.known), SIGNS_OF[relation.op]
            (self.constraints if self.y in term.variables else explicit).append((term, signs))
            self.known = self.known.assume(term, signs)
        self.demands = approach.demands(explicit, oracle)
        for term, signs in self.demands or ():
            oracle = oracle.assume(term, signs)
        self.oracle = oracle

    def expansion(self, formula: Formula, length: int) -> Expansion:
        return expand(self.x, self.oracle, lambda germs: (self.approach.term(formula, germs), {}), length)

    def limit(self, formula: Formula) -> Term | None:
        """Also of a formula that has no leading term, such as sin(x)/x."""
        germs = Germs(self.x, self.oracle, detail=2)
        with suppress(NoRate):
            value = germs.limit(germs.elementary(self.approach.term(formula, germs)))
            if not value.variables & germs.unknowns:
                return value
        return None

    def equation(self, relation: Relation) -> Equation:
        """Left less right, where it is defined. Two products that hold exponentials are compared in logarithms."""
        assert self.y is not None
        normal = Normalizer(self.known, self.approach.values)
        f = normal.term(relation.left - relation.right)
        needs = [(d.term, d.signs) for d in normal.duties if d.known is self.known and d.signs != ANY]
        sides = {self.known.sign(part := m.term * c): part for m, c in collect(f, self.y).items()}
        steep = any(a.head in ("exp", "factorial") and self.y in a.variables for a in f.atoms())
        if steep and len(collect(f, self.y)) == 2 and sides.keys() == {NEGATIVE, POSITIVE}:
            f = normal.log(sides[POSITIVE]) - normal.log(-sides[NEGATIVE])
        constraints = [*self.constraints, *(need for need in needs if self.y in need[0].variables)]
        return Equation(f, self.x, self.y, list(dict.fromkeys(constraints)), self.oracle)

    def solution(self, relation: Relation, length: int) -> Expansion:
        equation = self.equation(relation)
        root = equation.last_root()
        if root.terms and Germs(self.x, self.oracle).sign(c := root.terms[0].coefficient) not in (
            NEGATIVE,
            POSITIVE,
        ):
            raise Depends(c)
        with suppress(NoRate):
            while len(root.terms) < length and not root.exact:
                root = equation.refined(root)
        return Expansion(root.terms[:length], root.exact and len(root.terms) <= length)

    def along(self, formula: Formula, relation: Relation) -> Expansion:
        """The leading term of a formula at the solution, which is refined until its remainder is harmless."""
        equation = self.equation(relation)
        root, term = equation.last_root(), self.approach.term(formula, self.known)
        for _ in range(_MOST_REFINEMENTS):
            with suppress(NoRate):
                return self._at(term, equation, root)
            root = equation.refined(root)
        return self._at(term, equation, root)

    def _at(self, term: Term, equation: Equation, root: Root) -> Expansion:
        def build(germs: Germs) -> tuple[Term, dict[Atom, Term]]:
            value, limits = equation.enclosure(root, germs)
            return substitute(term, {equation.y: value}, germs), limits

        return expand(self.x, self.oracle, build)
