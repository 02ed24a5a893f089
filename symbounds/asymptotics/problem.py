"""One approach to a limit, from formulas and assumptions to the terms of an expansion."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from functools import partial

from symbounds.algebra.normal import Normalizer, normalize, substitute
from symbounds.algebra.signs import ANY, NEGATIVE, POSITIVE, SIGNS_OF, Knowledge
from symbounds.algebra.solve import collect
from symbounds.algebra.term import Atom, Term, atom, variable
from symbounds.asymptotics.approach import Approach
from symbounds.asymptotics.closed_forms import closed_form
from symbounds.asymptotics.convergence import require_convergence
from symbounds.asymptotics.expansion import Expansion, expand
from symbounds.asymptotics.germs import Germs
from symbounds.asymptotics.implicit.equation import Equation, Root
from symbounds.asymptotics.implicit.solution import Solver
from symbounds.asymptotics.scale import STRICT, Constraint, Depends, NoRate
from symbounds.core.formula import Big, Formula, Name, Relation

_MOST_REFINEMENTS = 4


class Problem:
    """The oracle knows the parameters alone, and `relations` are the other assumptions.

    `demands` is what those relations ask of the parameters, or None if they exclude the approach.
    """

    def __init__(
        self, approach: Approach, oracle: Knowledge, relations: Iterable[Relation], unknown: Name | None
    ) -> None:
        self.approach, self.x, self.y = approach, approach.x, variable(unknown.text if unknown else "#none")
        self._values = {_atom_of(approach.name): approach.value}
        if unknown is not None:
            self._values[_atom_of(unknown)] = self.y.term
        self._known = Germs(self.x, oracle).everywhere
        self._constraints: list[Constraint] = []
        explicit: list[Constraint] = []
        for relation in relations:
            term, signs = Normalizer(self._known, self._values).term(relation.excess), SIGNS_OF[relation.op]
            (self._constraints if self.y in term.variables else explicit).append((term, signs))
            self._known = self._known.assume(term, signs)
        self.demands = approach.demands(explicit, oracle)
        for term, signs in self.demands or ():
            oracle = oracle.assume(term, signs)
        self.oracle = oracle

    def _term(self, formula: Formula, known: Knowledge) -> Term:
        normal = Normalizer(known, self._values)
        term = normal.term(formula)
        require_convergence(normal.duties)
        return term

    def expansion(self, formula: Formula, length: int) -> Expansion:
        return expand(self.x, self.oracle, lambda germs: (self._term(formula, germs), {}), length)

    def limit(self, formula: Formula) -> Term | None:
        """Also of a formula that has no leading term, such as sin(x)/x."""
        for detail in (1, 3):
            germs = Germs(self.x, self.oracle, detail)
            with suppress(NoRate):
                value = germs.limit(germs.elementary(self._term(formula, germs)))
                if not value.variables & germs.unknowns:
                    return value
        return None

    def solve(self, relation: Relation, is_unique: bool) -> tuple[Solver, Root]:
        """The last solution, to as many terms as its change of sign needs."""
        solver = Solver(self._equation(relation), is_unique)
        return solver, solver.last_root()

    def _equation(self, relation: Relation) -> Equation:
        """Left less right, where it is defined. Two steep products are compared in logarithms."""
        known, y, difference = self._known, self.y, relation.left - relation.right
        ends = [end for part in difference.walk() if _counts(part) for end in part.parts[1:]]
        counted = any(y in self._term(end, known).variables for end in ends)
        value = atom("ceiling", y.term).term if counted else y.term  # the limit of a sum is whole
        normal = Normalizer(known, {a: value if v == y.term else v for a, v in self._values.items()})
        f = normal.term(difference)
        require_convergence(normal.duties)
        sums = (a for a in f.all_atoms() if a.head == "sum" and y in a.variables)
        if closed := {a: form for a in sums if (form := closed_form(known, a)) is not None}:
            f = substitute(f, closed, known)
        needs = [(d.term, d.signs) for d in normal.duties if d.known is known and d.signs != ANY]
        parts = [m.term * c for m, c in collect(f, y).items()]
        if len(parts) == 2 and any(a.head in ("exp", "factorial") and y in a.variables for a in f.atoms()):
            sides = {known.sign(part): part for part in parts}
            if sides.keys() == STRICT:
                f = normal.log(sides[POSITIVE]) - normal.log(-sides[NEGATIVE])
        constraints = [*self._constraints, *(need for need in needs if y in need[0].variables)]
        return Equation(f, self.x, y, list(dict.fromkeys(constraints)), self.oracle)

    def solution(self, solver: Solver, root: Root, length: int) -> Expansion:
        """Up to `length` terms of the solution itself."""
        if root.terms and solver.germs.sign(root.terms[0].coefficient) not in STRICT:
            raise Depends(root.terms[0].coefficient)
        with suppress(NoRate):
            while len(root.terms) < length and not root.exact:
                root = solver.refined(root)
        return Expansion(root.terms[:length], root.exact and len(root.terms) <= length)

    def along(self, solver: Solver, root: Root, formula: Formula) -> Expansion:
        """The leading term of a formula at the solution, which is refined until its remainder is harmless."""

        def build(root: Root, germs: Germs) -> tuple[Term, dict[Atom, Term]]:
            value, limits = solver.equation.enclosure(root, germs)
            return substitute(self._term(formula, self._known), {self.y: value}, germs), limits

        for _ in range(_MOST_REFINEMENTS):
            with suppress(NoRate):
                return expand(self.x, self.oracle, partial(build, root))
            root = solver.refined(root)
        return expand(self.x, self.oracle, partial(build, root))


def _atom_of(name: Name) -> Atom:
    return normalize(name).atoms()[0]


def _counts(formula: Formula) -> bool:
    return isinstance(formula, Big) and formula.kind != "integral"
