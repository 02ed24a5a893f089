"""The part of the grammar that reads definitions by cases, as LaTeX, SymPy and Python write them."""

from symbounds.core import limits
from symbounds.core.formula import Choice, Formula, Relation
from symbounds.notation.alphabet import RELATIONS
from symbounds.notation.operators import Operators
from symbounds.notation.source import too_deep


def choice(conditions: list[Relation], then: Formula, otherwise: Formula) -> Formula:
    """`then` where all the conditions hold. Each condition repeats `otherwise`, so the size is limited."""
    if sum(1 for _ in otherwise.walk()) * len(conditions) > limits.FORMULA_CHARACTERS:
        raise too_deep()
    for condition in reversed(conditions):
        then = Choice(condition, then, otherwise)
    return then


class Cases(Operators):
    def chain(self) -> list[Relation]:
        """0 < x <= 1"""
        left, links = self.formula(), []
        while self.next in RELATIONS:
            op, right = RELATIONS[self.advance().text], self.formula()
            links.append(Relation(left, op, right))
            left = right
        return links or self.refuse("a relation such as <= is needed here.")

    def conditions(self) -> list[Relation]:
        """(0 < x < 1) & (y > 0)"""
        inner = self.tokens[self.find({"if", *RELATIONS}, self.position + 1)].text
        bracketed = self.next == "(" and inner in RELATIONS
        found = self.enclosed(self.conditions) if bracketed else self.chain()
        return found + self.nested(self.conditions) if self.accept("and", "&") else found

    def conditional(self) -> Formula:
        """The inside of a bracket, which may be: a if x < 1 else b."""
        then = self.formula()
        if not self.accept("if"):
            return then
        conditions = self.conditions()
        self.expect("else")
        return choice(conditions, then, self.nested(self.conditional))

    def piecewise(self) -> Formula:
        """Piecewise((a, x < 1), (b, True))"""
        self.advance()
        return self.enclosed(self.pieces) if self.next == "(" else self.unexpected()

    def pieces(self) -> Formula:
        self.expect("(")
        then = self.formula()
        self.expect(",")
        if self.next == "True":
            self.advance()
            self.expect(")")
            return then
        conditions = self.conditions()
        self.expect(")")
        if not self.accept(","):
            self.refuse("the last piece must have the condition True.")
        return choice(conditions, then, self.nested(self.pieces))

    def cases(self, earlier: tuple[Relation, ...] = ()) -> Formula:
        """The rows of LaTeX's `cases`. The last may state the opposite of the one `earlier` condition."""
        then = self.formula()
        self.accept(",")
        self.expect("&")
        if self.accept("otherwise", "else"):
            return then
        self.accept("if", "for")
        conditions = self.conditions()
        if self.accept(r"\\"):
            return choice(conditions, then, self.nested(lambda: self.cases(tuple(conditions))))
        if len(earlier) != 1 or conditions not in ([earlier[0].negated()], [earlier[0].negated().mirrored()]):
            self.refuse(r"the last case must be \text{otherwise}, so that all points are covered.")
        return then
