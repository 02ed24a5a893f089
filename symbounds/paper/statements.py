"""What a chain tells the steps after it: relations between its sides, and the ranges of its names."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import takewhile

from symbounds.core.domain import Domain
from symbounds.core.formula import INFINITY, Formula, Name, Operator, Relation
from symbounds.notation.alphabet import RELATIONS
from symbounds.notation.source import Token, scan, spelled
from symbounds.notation.spelling import head_of
from symbounds.notation.statements import Parser
from symbounds.paper import cues
from symbounds.paper.chains import Chain
from symbounds.paper.facts import Fact, Member
from symbounds.paper.sides import Side, attempt
from symbounds.paper.units import DEFINES, DEFINES_RIGHT, MEMBER

_MOST_TOKENS = 30  # in a list of names
_MOST_CONDITIONS = 3  # after a definition
_EUCLIDEAN = re.compile(r"\W*math(bb|bf)\W*[RC]\b")


def stated_by(chain: Chain, sides: list[Side]) -> list[Relation | Member]:
    signs = ["=" if sign.text in (DEFINES, DEFINES_RIGHT) else sign.text for sign in chain.signs]
    formulas = [side.formula for side in sides]
    if not signs:
        return []
    if signs == [r"\sim"]:
        return [Member(name, "a set") for name in names_in(chain.sides[0])]
    if (MEMBER in signs or None in formulas) and (ranges := _ranges(chain, signs)):
        return ranges
    if chain.signs[-1].text == DEFINES_RIGHT:
        formulas, signs = formulas[::-1], [sign if sign == "=" else "" for sign in signs[::-1]]
    relations = _relations(formulas, [RELATIONS.get(sign) for sign in signs])
    return [x for x in relations if x.names() and INFINITY not in (x.left, x.right)]


def ranged(n: int, chains: list[Chain], said: list[list[Fact]]) -> Iterator[Fact]:
    """The facts of the nth chain. A definition takes the range of its arguments from the chains beside it.

    One that holds "otherwise" has a range that is not written, and is left out.
    """
    for fact in said[n]:
        if not (fact.defined and fact.defined.args):
            yield fact
        elif not cues.is_the_other_case(chains[n].after):
            following = range(n + 1, min(n + 1 + _MOST_CONDITIONS, len(chains)))
            after = takewhile(lambda k: cues.restricts(chains[k].before) and not _defines(said[k]), following)
            leads = n > 0 and cues.leads(chains[n - 1].before, chains[n].before)
            limits = _limits(fact.defined, [x for k in after for x in said[k]])
            yield fact._replace(range=limits or _limits(fact.defined, said[n - 1] if leads else []))


def _defines(facts: list[Fact]) -> bool:
    return any(fact.defined and fact.defined.args for fact in facts)


def _limits(name: Name, facts: list[Fact]) -> tuple[Relation, ...]:
    """What these say of its arguments. An equation limits them only if it is one case, as in "if x = 0"."""
    relations = (x.content for x in facts if x.passing or not x.defined)
    return tuple(x for x in relations if isinstance(x, Relation) and x.names() & {*name.args})


def names_in(tokens: list[Token]) -> list[Name]:
    """The names of a list such as a, b, c."""
    listed = attempt(tokens, lambda ready: Parser(ready).listed()) if len(tokens) <= _MOST_TOKENS else []
    return [x for x in listed if isinstance(x, Name)]


def contents(domain: Domain) -> list[Relation | Member]:
    relations = [*domain.relations, *(universal.relation for universal in domain.universals)]
    integers = [Member(name, "integers") for name in sorted(domain.integers, key=repr)]
    return [*relations, *integers, *(Member(name, "reals") for name in sorted(domain.signed, key=repr))]


def _relations(sides: list[Formula | None], ops: list[Operator | None]) -> list[Relation]:
    """How the first side compares with each later one, the last first; and then the links themselves."""
    overall, links = list[Relation](), list[Relation]()
    so_far: Operator | None = "=="
    for n, (op, left, right) in enumerate(zip(ops, sides, sides[1:], strict=False)):
        so_far = _composed(so_far, op)
        # In c_1 = ... = c_n = 1/n, the last link does not define a sequence.
        last_of_many = n and op == "==" and sides[n - 1] is None and isinstance(left, Name)
        if op and left and right and (n == 0 or left.names() != right.names()) and not last_of_many:
            links.append(Relation(left, op, right))
        if n and so_far and sides[0] and right and right not in sides[: n + 1]:
            overall.append(Relation(sides[0], so_far, right))
    return [*reversed(overall), *links]


def _composed(first: Operator | None, second: Operator | None) -> Operator | None:
    """What a <= b and b < c say of a and c."""
    if "==" in (first, second):
        return second if first == "==" else first
    if first and second and first[0] == second[0] != "!":
        return first if len(first) <= len(second) else second
    return None


def _ranges(chain: Chain, signs: list[str]) -> list[Relation | Member]:
    """A list or a membership, such as a, b > 0 or t = 1, ..., T or s <= t in N."""
    sides = list(chain.sides)
    texts = [token.text for token in sides[-1]]
    if signs == ["="] and "," in texts:
        signs = [MEMBER]
        sides[1] = sides[1] if texts[0] in "([" else [*scan(r"\{"), *sides[1], *scan(r"\}")]
    if signs[-1] == MEMBER and len(signs) > 1:
        return [*_range(sides[:-1], signs[:-1]), *_range(sides[-2:], signs[-1:])]
    return _range(sides, signs)


def _range(sides: list[list[Token]], signs: list[str]) -> list[Relation | Member]:
    first, *rest = sides
    tokens = first + [t for sign, side in zip(signs, rest, strict=True) for t in (Token(sign, 0, 1), *side)]
    if not isinstance(domain := attempt(tokens, _domain), str):
        return contents(domain)
    if signs != [MEMBER] or _EUCLIDEAN.match(spelled(rest[0])):
        return []
    names = names_in(first)
    if not spelled(rest[0]).startswith(r"\{"):
        return [Member(name, "a kind") for name in names]
    coordinates = [Name(head_of(name) + "_{#1}", (Name("i"),)) for name in names if not name.args]
    return [*(Member(x, "a set") for x in names), *(Member(x, "a kind") for x in (*names, *coordinates))]


def _domain(tokens: list[Token]) -> Domain:
    parser = Parser(tokens)
    return parser.whole(parser.domain)
