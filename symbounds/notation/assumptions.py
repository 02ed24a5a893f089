"""The part of the grammar that reads assumptions: relations, sets, adjectives and quantifiers."""

from itertools import pairwise
from math import ceil, floor
from typing import NamedTuple

from symbounds.core.domain import Domain, Quantifier
from symbounds.core.formula import INFINITY, ONE, ZERO, Formula, Name, Number, Operator, Relation, formula
from symbounds.notation.alphabet import RELATIONS
from symbounds.notation.cursor import END
from symbounds.notation.grammar import Grammar
from symbounds.notation.source import FAR

MEMBERSHIP = (r"\in", "in")
_SEPARATORS = (",", ";", r"\\", "and")
_QUANTIFIERS = ("for", "forall", r"\forall")


class _Set(NamedTuple):
    whole: bool = False
    op: Operator | None = None  # how its members compare with `end`
    end: Formula = ZERO


_ADJECTIVES = {
    **dict.fromkeys(("whole", "integer", "integers"), _Set(whole=True)),
    "real": _Set(),
    "positive": _Set(op=">"),
    "nonnegative": _Set(op=">="),
    "negative": _Set(op="<"),
}
_SETS = {
    **dict.fromkeys(("Z", "Integers"), _Set(whole=True)),
    **dict.fromkeys(
        ("N", "N+", "N*", "N>0", "Z+", "Z>0", r"Z\ge1", r"N\ge1", "Naturals"), _Set(True, ">=", ONE)
    ),
    **dict.fromkeys(("N0", r"Z\ge0", r"N\ge0", "Naturals0"), _Set(True, ">=")),
    **dict.fromkeys(("R", "Reals"), _Set()),
    **dict.fromkeys(("R>0", "R++", "R+*", "R*+"), _Set(op=">")),
    **dict.fromkeys(("R+", r"R\ge0"), _Set(op=">=")),
}


class Assumptions(Grammar):
    def separated(self) -> bool:
        """Pass what parts one statement from the next: a comma, "and", a new row or a wide space."""
        found = self.accept(*_SEPARATORS) or (self.token.gap == FAR and self.next != END)
        self.accept("and")
        return found

    def domain(self) -> Domain:
        domain = Domain()
        while True:
            domain &= self.quantifier_first() if self.next in _QUANTIFIERS else self.quantifier_last()
            if not self.separated():
                return domain

    def assumption(self) -> Domain:
        """whole m, d >= 1; or x in (0, 1]; or x is positive."""
        adjectives, subjects = self.adjectives(), self.listed()
        domain = Domain()
        if self.next in RELATIONS:
            subjects, domain = self.relations(subjects)
        elif self.accept(*MEMBERSHIP):
            domain = self.members(subjects)
        elif not adjectives:
            self.accept("is")
            adjectives = self.adjectives() or self.refuse(
                "write an assumption as x > 0, m in Z or x in (0, 1]."
            )
        for adjective in adjectives:
            domain &= self.within(adjective, subjects)
        return domain

    def adjectives(self) -> list[_Set]:
        found = []
        while self.next in _ADJECTIVES:
            found.append(_ADJECTIVES[self.advance().text])
        return found

    def relations(self, left: list[Formula]) -> tuple[list[Formula], Domain]:
        """A chain between lists, as in 0 < eps, delta < 1, and the first of the lists that holds names."""
        subjects, relations = left, list[Relation]()
        while self.next in RELATIONS:
            op, right = RELATIONS[self.advance().text], [self.formula()]
            if not relations and op[0] == "<" and not left[0].names() and isinstance(right[0], Name):
                right += self.further_names(right[0])
            relations += [Relation(a, op, b) for a in left for b in right]
            subjects = subjects if all(isinstance(x, Name) for x in subjects) else right
            left = right
        return subjects, Domain(tuple(relations))

    def further_names(self, first: Name) -> list[Name]:
        """After 0 < a, the commas may go on to list more names, or may start another assumption."""
        start, more = self.position, []
        while self.next == "," and (end := self.name_end(self.position + 1)):
            if self.tokens[end].text not in (END, *_SEPARATORS, "<", r"\le"):
                break
            self.advance()
            more.append(self.variable())
        upper_limit = self.texts(self.position, self.find({",", ";"}, self.position))
        if self.next == "," or any(name.text in upper_limit for name in (first, *more)):
            self.position = start
            return []
        return more

    # Sets

    def members(self, subjects: list[Formula]) -> Domain:
        """What it says of them to lie in the set at hand."""
        if self.next in ("(", "[", "]"):
            return self.interval(subjects)
        if self.next == r"\{":
            return self.whole_between(subjects, *self.enclosed(self.enumeration))
        start, name = self.token, ""
        while self.next not in (END, *_SEPARATORS, *_QUANTIFIERS):
            if (text := self.advance().text) not in (
                "{",
                "}",
                r"\{",
                r"\}",
                "_",
                "^",
                r"\mathbb",
                r"\mathbf",
            ):
                name += text
        if name not in _SETS:
            self.refuse("the sets that are read are Z, N, R, intervals, [n] and {1, ..., n}.", start)
        return self.within(_SETS[name], subjects)

    def within(self, numbers: _Set, subjects: list[Formula]) -> Domain:
        names = frozenset(x for x in subjects if isinstance(x, Name))
        if numbers.whole and not all(isinstance(x, Name) for x in subjects):
            self.refuse("only a name can be assumed whole. Give the formula a name.")
        bounds = tuple(Relation(x, numbers.op, numbers.end) for x in subjects) if numbers.op else ()
        if numbers.whole:
            return Domain(bounds, integers=names)
        return Domain(bounds) if bounds else Domain(signed=names)

    def whole_between(self, subjects: list[Formula], low: Formula, high: Formula) -> Domain:
        return self.within(_Set(whole=True), subjects).where(*_between(subjects, low, "<=", high, "<="))

    def interval(self, subjects: list[Formula]) -> Domain:
        """(0, 1], ]0, 1] or [n]"""
        opener, low = self.advance().text, self.formula()
        if opener == "[" and self.accept("]"):
            return self.whole_between(subjects, ONE, low)
        self.expect(",")
        high = self.until(self.find({"["}, self.position), self.formula)
        closer = self.advance().text
        if closer not in (")", "]", "["):
            self.refuse("an interval ends in ) or ].")
        ends = _between(subjects, low, "<=" if opener == "[" else "<", high, "<=" if closer == "]" else "<")
        return Domain(ends) & self.within(_Set(), subjects if low == -INFINITY else [])

    def enumeration(self) -> tuple[Formula, Formula]:
        """The first and the last of 1, 2, ..., n."""
        listed = [self.formula()]
        while self.accept(",") and self.next != r"\dots":
            listed.append(self.formula())
        dots = self.accept(r"\dots", "..")
        whole = not isinstance(listed[0], Number) or listed[0].value.denominator == 1
        consecutive = all(isinstance(a, Number) and b == Number(a.value + 1) for a, b in pairwise(listed))
        if not (whole and consecutive and (dots or listed[1:])):
            self.refuse("only consecutive whole numbers can be listed, as in {1, ..., n}.")
        self.accept(",")
        if not dots:
            return listed[0], listed[-1]
        return listed[0], INFINITY if self.next == END else self.formula()

    # Quantifiers

    def quantifier_first(self) -> Domain:
        """for all t: g_t <= G"""
        quantifier = self.quantifier()
        if not self.accept(":", ","):
            self.unexpected()
        return quantifier.over(self.chain())

    def quantifier_last(self) -> Domain:
        """An assumption with its quantifier, if one follows that does not open the next assumption."""
        domain = self.assumption()
        before_quantifier = self.next == "," and self.ahead().text in _QUANTIFIERS
        if before_quantifier and self.tokens[self.find({":", ";"}, self.position)].text != ":":
            self.advance()
        if self.next not in _QUANTIFIERS:
            return domain
        if domain.integers:
            self.refuse("only relations can be assumed for all values of an index.")
        return self.quantifier().over(domain.relations)

    def quantifier(self) -> Quantifier:
        """for all t, for all t >= 1, for 1 <= t <= T, for t = 1, ..., T, or for t in [T]."""
        token = self.advance()
        self.accept("all", "every", "each", "any")
        adjectives, (index, stated) = self.adjectives(), self.range_of_index()
        for adjective in adjectives:
            stated &= self.within(adjective, [index])
        ends: dict[str, Formula] = {}
        for relation in stated.relations:
            link = relation if relation.left == index else relation.mirrored()
            if link.left != index or link.op[0] in ends or link.op in ("==", "!="):
                self.refuse("write the range of the index as 1 <= t <= T.", token)
            ends[link.op[0]] = _last_whole_value(link)
        return Quantifier(index, ends.get(">"), ends.get("<"))

    def range_of_index(self) -> tuple[Name, Domain]:
        token, end = self.token, self.name_end(self.position)
        if end and self.tokens[end].text not in ("<", ">", r"\le", r"\ge", r"\ne", "+", "-"):
            index = self.variable()
            if self.accept("="):
                return index, self.whole_between([index], *self.enumeration())
            if not self.accept(*MEMBERSHIP):
                return index, Domain()
            stated = self.members([index])
            if not stated.integers:
                self.refuse(
                    "a quantifier ranges over whole numbers only, as in: for t in {1, ..., T}.", token
                )
            return index, stated
        links = self.chain()
        named = links[0].right if links[1:] or not end else links[0].left
        return named if isinstance(named, Name) else self.refuse("name the index.", token), Domain(
            tuple(links)
        )


def _last_whole_value(bound: Relation) -> Formula:
    """The last whole value that a bound on an index allows. A symbolic limit is taken to be whole."""
    step = {"<": -1, ">": 1}.get(bound.op, 0)
    if not isinstance(bound.right, Number):
        return bound.right + step
    rounded = floor if bound.op in (">", "<=") else ceil
    return formula(rounded(bound.right.value) + step)


def _between(
    xs: list[Formula], low: Formula, above: Operator, high: Formula, below: Operator
) -> tuple[Relation, ...]:
    lower = [Relation(low, above, x) for x in xs if low != -INFINITY]
    return (*lower, *(Relation(x, below, high) for x in xs if high != INFINITY))
