"""The top of the grammar: claims, assumptions, values and limits."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import combinations, islice, pairwise
from typing import Literal, NamedTuple, TypeVar, cast

from symbounds.core.domain import Domain, ForAll
from symbounds.core.formula import INFINITY, ONE, ZERO, Formula, Name, Number, Operator, Order, Relation
from symbounds.notation.alphabet import ORDERS, RELATIONS
from symbounds.notation.cursor import END
from symbounds.notation.grammar import Grammar
from symbounds.notation.source import FAR, Token, Unreadable

T = TypeVar("T")
_ORDER_SIGNS: dict[str, tuple[str, ...]] = {
    "O": ("=", r"\le", "<", r"\in", "in"),
    "Omega": ("=", r"\ge", ">", r"\in", "in"),
}
_ORDER_SIGNS["Theta"] = ("=", r"\in", "in")
_SEPARATORS = (";", r"\\", "and")
_QUANTIFIERS = ("for", "forall", r"\forall")
_ADJECTIVES: dict[str, Operator] = {"positive": ">", "nonnegative": ">=", "negative": "<"}
_WHOLE = ("whole", "integer", "integers")


class Claim(NamedTuple):
    """One link of a chain, with the offset of its sign."""

    statement: Relation | Order
    at: int


class Parser(Grammar):
    """Reads a list of tokens: `parser.whole(parser.claims)`, or any other rule in its place."""

    def claims(self) -> list[Claim]:
        """Chains of relations, one after another."""
        found = self.links()
        while self.separated():
            found += self.links()
        return found

    def separated(self) -> bool:
        """Pass what parts one statement from the next: a comma, "and", a new row or a wide space."""
        found = self.accept(",", *_SEPARATORS) or (self.token.gap == FAR and self.next != END)
        self.accept("and")
        return found

    def links(self) -> list[Claim]:
        left, found = self.formula(), []
        while self.next in RELATIONS or self.next in ORDERS or self.next in (r"\in", "in"):
            sign = self.advance()
            kind = ORDERS.get(sign.text)
            if symbol := self.order_symbol():
                kind, self.position = symbol
                if sign.text not in _ORDER_SIGNS.get(kind, ()):
                    self.refuse("only f = O(g), f = Ω(g) and f = Θ(g) are read as orders.", sign)
                right = self.enclosed(self.formula)
                if self.next in RELATIONS:
                    self.refuse("a chain must end at its O(...). State what follows as a claim of its own.")
            elif kind or sign.text in RELATIONS:
                right = self.formula()
            else:
                self.refuse("membership can be assumed, but not claimed. Write inequalities.", sign)
            if kind:
                found.append(Claim(Order(left, cast(Literal["O", "Omega", "Theta"], kind), right), sign.at))
            else:
                found.append(Claim(Relation(left, cast(Operator, RELATIONS[sign.text]), right), sign.at))
            left = right
        if not found and self.next != END:
            self.unexpected()
        return found or self.refuse("a relation such as <= is needed here.")

    def formula_or_claims(self) -> Formula | list[Claim]:
        related = self.tokens[self.find({*RELATIONS, *ORDERS}, self.position)].text
        return self.claims() if related in RELATIONS or related in ORDERS else self.formula()

    def values(self) -> list[tuple[Name, Formula]]:
        """d = 10, eps = 0.1"""
        found: list[tuple[Name, Formula]] = []
        while not found or self.separated():
            token, name = self.token, self.formula()
            if not isinstance(name, Name):
                self.refuse("a value can be given only to a name, as in d=10.", token)
            self.expect("=")
            found.append((name, self.formula()))
        return found

    def limit(self) -> tuple[Name, Formula]:
        """m -> oo, or eps -> 0+"""
        name = self.variable()
        if not self.accept(r"\to"):
            self.refuse("write a limit as m -> oo or eps -> 0.")
        stop = len(self.tokens) - 2
        texts = [token.text for token in self.tokens[:stop]]
        side = next((s for s in (["^", "{", "+", "}"], ["^", "+"], ["+"]) if texts[-len(s) :] == s), [])
        target = self.until(max(stop - len(side), self.position), self.formula)
        self.position = stop
        return name, target

    # Assumptions

    def domain(self) -> Domain:
        domain = Domain()
        while True:
            domain &= self.quantified() if self.next in _QUANTIFIERS else self.assumption()
            if not self.separated():
                return domain

    def quantified(self) -> Domain:
        """for all t: g_t <= G"""
        index, low, high = self.quantifier()
        if not self.accept(":", ","):
            self.unexpected()
        return Domain(universals=tuple(ForAll(r, index, low, high) for r in self.chain()))

    def assumption(self) -> Domain:
        """Lists of formulas with signs between them, as in 0 < eps, delta < 1 and whole m, d >= 1."""
        adjectives = self.adjectives()
        subjects = left = self.listed()
        relations: list[Relation] = []
        while self.next in RELATIONS:
            op = cast(Operator, RELATIONS[self.advance().text])
            right = self.continued([self.formula()], left, op) if not relations else [self.formula()]
            relations += [Relation(a, op, b) for a in left for b in right]
            subjects = subjects if all(isinstance(x, Name) for x in subjects) else right
            left = right
        domain = Domain(tuple(relations))
        if not relations and self.accept(r"\in", "in"):
            domain = self.members(subjects)
        elif not relations and not adjectives:
            self.accept("is")
            adjectives = self.adjectives() or self.refuse(
                "write an assumption as x > 0, m in Z or x in (0, 1]."
            )
        for word in adjectives:
            if word in _WHOLE:
                domain &= self.integers(subjects)
            elif word in _ADJECTIVES:
                domain = domain.where(*(Relation(x, _ADJECTIVES[word], ZERO) for x in subjects))
        if self.next == "," and self.ahead().text in _QUANTIFIERS and not self.opens_assumption():
            self.advance()
        if self.next not in _QUANTIFIERS:
            return domain
        index, low, high = self.quantifier()
        if domain.integers:
            self.refuse("only relations can be assumed for all values of an index.")
        return Domain(universals=tuple(ForAll(r, index, low, high) for r in domain.relations))

    def opens_assumption(self) -> bool:
        return self.tokens[self.find({":", ";"}, self.position)].text == ":"

    def adjectives(self) -> list[str]:
        found = []
        while self.next in (*_WHOLE, *_ADJECTIVES, "real"):
            found.append(self.advance().text)
        return found

    def continued(self, names: list[Formula], lower: list[Formula], op: Operator) -> list[Formula]:
        """After 0 < a, the commas may go on to list more names, or may start another assumption."""
        if lower[0].names() or not isinstance(names[0], Name) or op[0] != "<":
            return names
        start, more = self.position, list(names)
        while self.next == "," and (end := self.name_end(self.position + 1)):
            following = self.tokens[end].text
            if following not in (END, ",", *_SEPARATORS) and RELATIONS.get(following, " ")[0] != op[0]:
                break
            self.advance()
            more.append(self.variable())
        bound = {token.text for token in self.tokens[self.position : self.find({",", ";"}, self.position)]}
        if self.next == "," or any(isinstance(name, Name) and name.text in bound for name in more):
            self.position = start
            return names
        return more

    def integers(self, subjects: list[Formula]) -> Domain:
        if not all(isinstance(x, Name) for x in subjects):
            self.refuse("only a name can be assumed whole. Give the formula a name.")
        return Domain(integers=frozenset(cast(list[Name], subjects)))

    def members(self, subjects: list[Formula]) -> Domain:
        if self.next in ("(", "[", "]"):
            return self.interval(subjects)
        if self.next == r"\{":
            low, high = self.enclosed(self.enumeration)
            return self.integers(subjects).where(*_between(subjects, low, "<=", high, "<="))
        start = self.token
        texts = []
        while self.next not in (END, ",", *_SEPARATORS, *_QUANTIFIERS):
            texts.append(self.advance().text)
        name = "".join(
            t for t in texts if t not in ("{", "}", r"\{", r"\}", "_", "^", r"\mathbb", r"\mathbf")
        )
        if name not in _SETS:
            self.refuse("the sets that are read are Z, N, R, intervals, [n] and {1, ..., n}.", start)
        whole, op, least = _SETS[name]
        bounds = [Relation(x, op, ONE if least else ZERO) for x in subjects] if op else []
        signed = frozenset(x for x in subjects if isinstance(x, Name) and not op)
        return (self.integers(subjects) if whole else Domain(signed=signed)).where(*bounds)

    def interval(self, subjects: list[Formula]) -> Domain:
        opener, low = self.advance().text, self.formula()
        if opener == "[" and self.accept("]"):
            return self.integers(subjects).where(*_between(subjects, ONE, "<=", low, "<="))
        self.expect(",")
        high = self.until(self.find({"["}, self.position), self.formula)
        closer = self.advance().text
        if closer not in (")", "]", "["):
            self.refuse("an interval ends in ) or ].")
        return Domain(
            _between(subjects, low, "<=" if opener == "[" else "<", high, "<=" if closer == "]" else "<"),
            signed=frozenset(x for x in subjects if isinstance(x, Name) and low == -INFINITY),
        )

    def enumeration(self) -> tuple[Formula, Formula]:
        """1, 2, ..., n"""
        listed = [self.formula()]
        while self.accept(",") and self.next != r"\dots":
            listed.append(self.formula())
        steps = [b.value - a.value if isinstance(a, Number) and isinstance(b, Number) else 0
                 for a, b in pairwise(listed)]  # fmt: skip
        dots = self.accept(r"\dots", "..")
        if any(step != 1 for step in steps) or not (dots or steps):
            self.refuse("only consecutive whole numbers can be listed, as in {1, ..., n}.")
        self.accept(",")
        return listed[0], listed[-1] if not dots else INFINITY if self.next == END else self.formula()

    def quantifier(self) -> tuple[Name, Formula | None, Formula | None]:
        """for all t, for all t >= 1, for 1 <= t <= T, for t = 1, ..., T, or for t in [T]."""
        token = self.advance()
        self.accept("all", "every", "each", "any")
        self.adjectives()
        end = self.name_end(self.position)
        if (end and self.tokens[end].text not in (*RELATIONS, "+", "-")) or (
            end and self.tokens[end].text == "="
        ):
            index = self.variable()
            if self.accept("="):
                low, high = self.enumeration()
                return index, low, None if high == INFINITY else high
            links = list(self.members([index]).relations) if self.accept(r"\in", "in") else []
        else:
            links = self.chain()
            candidate = links[0].right if len(links) > 1 or not end else links[0].left
            index = candidate if isinstance(candidate, Name) else self.refuse("name the index.", token)
        ends: dict[str, Formula] = {}
        for link in links:
            link = link if link.left == index else link.mirrored()
            if link.left != index or link.op[0] in ends or link.op in ("==", "!="):
                self.refuse("write the range of the index as 1 <= t <= T.", token)
            ends[link.op[0]] = _step(link)
        return index, ends.get(">"), ends.get("<")


_SETS: dict[str, tuple[bool, Operator | None, int]] = {
    **dict.fromkeys(("Z", "Integers"), (True, None, 0)),
    **dict.fromkeys(("N", "N+", "N*", "N>0", "Z+", "Z>0", r"Z\ge1", r"N\ge1", "Naturals"), (True, ">=", 1)),
    **dict.fromkeys(("N0", r"Z\ge0", r"N\ge0", "Naturals0"), (True, ">=", 0)),
    **dict.fromkeys(("R", "Reals"), (False, None, 0)),
    **dict.fromkeys(("R>0", "R++", "R+*", "R*+"), (False, ">", 0)),
    **dict.fromkeys(("R+", r"R\ge0"), (False, ">=", 0)),
}


def _step(bound: Relation) -> Formula:
    """The last whole value that a bound on an index allows. Its limits are taken to be whole."""
    step = {"<": -1, ">": 1}.get(bound.op, 0)
    return Number(bound.right.value + step) if isinstance(bound.right, Number) else bound.right + step


def _between(
    xs: list[Formula], low: Formula, above: Operator, high: Formula, below: Operator
) -> tuple[Relation, ...]:
    lower = [Relation(low, above, x) for x in xs if low != -INFINITY]
    return (*lower, *(Relation(x, below, high) for x in xs if high != INFINITY))


def readings(tokens: list[Token], rule: Callable[[Parser], T], most: int = 8) -> Iterator[T]:
    """The usual reading of sorted LaTeX tokens by a rule such as `Parser.claims`, then its other readings."""
    usual = Parser(tokens, otherwise=())
    found = [usual.whole(lambda: rule(usual))]
    yield found[0]
    choices = (chosen for n in range(len(usual.doubts)) for chosen in combinations(usual.doubts, n + 1))
    for chosen in islice(choices, most - 1):
        parser = Parser(tokens, otherwise=chosen)
        with suppress(Unreadable):
            if (reading := parser.whole(partial(rule, parser))) not in found:
                found.append(reading)
                yield reading
