"""The top of the grammar: claims, values and limits."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import combinations, islice
from typing import NamedTuple, TypeVar

from symbounds.core.formula import Formula, Name, Order, OrderKind, Relation
from symbounds.notation.alphabet import ORDERS, RELATIONS
from symbounds.notation.assumptions import MEMBERSHIP, Assumptions
from symbounds.notation.cursor import END
from symbounds.notation.source import Token, Unreadable

T = TypeVar("T")

# The signs that may stand before O(g), Ω(g) and Θ(g).
_BEFORE_ORDER: dict[OrderKind, tuple[str, ...]] = {
    "O": ("=", r"\le", "<", *MEMBERSHIP),
    "Omega": ("=", r"\ge", ">", *MEMBERSHIP),
    "Theta": ("=", *MEMBERSHIP),
}
_ONLY_ORDERS = "only f = O(g), f = Ω(g) and f = Θ(g) are read as orders."


def related(left: Formula, sign: str, order: OrderKind | None, right: Formula) -> Relation | Order | None:
    """What a sign claims of two sides, of which the second may be an order. f >= O(g) claims nothing."""
    if sign in ORDERS:
        return Order(left, ORDERS[sign], right) if order in (None, ORDERS[sign]) else None
    if order:
        return Order(left, order, right) if sign in _BEFORE_ORDER[order] else None
    return Relation(left, RELATIONS[sign], right) if sign in RELATIONS else None


class Claim(NamedTuple):
    """One link of a chain, with the offset of its sign."""

    statement: Relation | Order
    at: int


class Parser(Assumptions):
    """Reads a list of tokens: `parser.whole(parser.claims)`, or any other rule in its place."""

    def claims(self) -> list[Claim]:
        """Chains of relations, one after another."""
        found = self.links()
        while self.separated():
            found += self.links()
        return found

    def links(self) -> list[Claim]:
        left, found = self.formula(), []
        while self.next in (*RELATIONS, *ORDERS, *MEMBERSHIP):
            sign = self.advance()
            found.append(Claim(link := self.link(left, sign), sign.at))
            left = link.right
        if not found and self.next != END:
            self.unexpected()
        return found or self.refuse("a relation such as <= is needed here.")

    def link(self, left: Formula, sign: Token) -> Relation | Order:
        """What a sign says of `left` and of the side that follows."""
        order, right = self.side()
        claim = related(left, sign.text, order, right)
        if claim is None and order:
            self.refuse(_ONLY_ORDERS, sign)
        if claim is None:
            self.refuse("membership can be assumed, but not claimed. Write inequalities.", sign)
        if order and self.next in RELATIONS:
            self.refuse("a chain must end at its O(...). State what follows as a claim of its own.")
        return claim

    def side(self) -> tuple[OrderKind | None, Formula]:
        """A formula, with the O, Ω or Θ round it if there is one."""
        if not (symbol := self.order_symbol()):
            return None, self.formula()
        kind = next((kind for kind in _BEFORE_ORDER if kind == symbol[0]), None) or self.refuse(_ONLY_ORDERS)
        self.position = symbol[1]
        return kind, self.enclosed(self.formula)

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
        texts = self.texts(0, stop)
        if "-" in texts[-1:] or texts[-3:] == ["{", "-", "}"]:
            self.refuse("for a limit from below, leave out the last minus, and assume a range such as x < 1.")
        side = next((s for s in (["^", "{", "+", "}"], ["^", "+"], ["+"]) if texts[-len(s) :] == s), [])
        target = self.until(max(stop - len(side), self.position), self.formula)
        self.position = stop
        return name, target


def readings(tokens: list[Token], rule: Callable[[Parser], T], most: int = 8) -> Iterator[T]:
    """The usual reading of LaTeX tokens by a rule such as `Parser.claims`, then its other readings."""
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
