"""How a display is made to fit a column.

The best layout that fits is taken. A chain starts on the line of its first link, with a reason
beside each link. Failing that, the start gets a line of its own, or the reasons go beneath their
links. A line that is still too long is broken at a sum or a product; and a part that cannot be
broken, such as a root or a fraction, gets a name, which is defined at the foot of the display.

Widths are estimates, in em.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from symbounds.algebra.abbreviate import fresh, named
from symbounds.core.formula import (
    MINUS_ONE,
    ZERO,
    Add,
    Big,
    Formula,
    Mul,
    Name,
    Operator,
    Order,
    Power,
    Relation,
    mul,
)
from symbounds.core.steps import Chain, Piece, Words, say
from symbounds.derive.document.blocks import Asymptotic, Display, Mention, marked
from symbounds.notation.latex import latex, width
from symbounds.notation.layout import fraction_of, negative_of

WIDE, NARROW = 32.5, 21.0  # a page of one column, and one column of two
_NUMBER, _GAP, _INDENT, _SIGN = 2.6, 2.0, 1.0, 1.4  # an equation's number, the gap before a reason, \quad, ≤
_SLACK, _ORDER, _WHERE = (
    0.5,
    2.0,
    2.5,
)  # kept free in a broken line; the O( ) round an order; the word "where"
_SHORT_START, _SHORT_PART = 3.0, 2.5  # a start that needs no line of its own; a part not worth a name
_SHORT_FACTOR, _SHORT_PRODUCT = 2.0, 9.0  # neither is parted from the next factor
_ERROR = 1.07  # by how much an estimate may fall short
_LETTER, _MENTION = 0.46, 5.5  # the mean width of a character of prose, and of "Lemma A.1"
_MOST_NAMES = 10
_LEAST_NOTE = 9.0  # a narrower reason is not wrapped


class Line(NamedTuple):
    """One row of an aligned display. A row with a note and no mathematics is a reason beneath its link."""

    left: str = ""
    right: str = ""
    note: Words = Words()
    label: str = ""
    wrap: float = 0.0  # the width at which the note is wrapped, if it is
    shrunk: bool = False  # whether it is too long still, and must be scaled


class _Link(NamedTuple):
    sign: Operator | Literal["O", "Omega", "Theta", "~", ""]  # empty for the start
    formula: Formula
    note: Words = Words()
    label: str = ""

    @property
    def is_order(self) -> bool:
        return self.sign.isalpha()


@dataclass
class Fitter:
    symbols: dict[Name, str]
    taken: set[Name]  # what an abbreviation must not be called

    def lines(self, display: Display, stop: str, room: float) -> list[Line]:
        """The rows of a display that ends in the punctuation `stop`."""
        start, *links = _links(display)
        room = room / _ERROR - _NUMBER * any(link.label for link in (start, *links))
        if not links:
            return self._broken([start], stop, room)
        rights = [Line("", self.tex(link), link.note, link.label) for link in links]
        rights[-1] = rights[-1]._replace(right=rights[-1].right + stop)
        level = [rights[0]._replace(left=self.tex(start)), *rights[1:]]
        stacked = [Line("", self.tex(start)), *(x._replace(right=rf"\quad {x.right}") for x in rights)]
        layouts = [level, stacked] if len(links) > 1 else [level]
        if not any(x.note or x.label for x in level[:-1]):
            in_one = level[-1]._replace(left=level[0].left, right=" ".join(x.right for x in level))
            if in_one.note:
                in_one = in_one._replace(right=in_one.right.removesuffix(stop), note=in_one.note + say(stop))
            layouts.insert(0, [in_one])
        for lines in layouts:
            if beside := self._with_notes_beside(lines, room - _width(lines) - _GAP):
                return beside
        if _width(level) <= room and (not any(x.note for x in level) or width(level[0].left) < room / 3):
            return self._with_notes_beneath(level, room - width(level[0].left))
        return self._broken([start, *links], stop, room)

    def tex(self, link: _Link) -> str:
        """Its sign and its formula, which are set after a 0 that is then taken away."""
        match link.sign:
            case "":
                return latex(link.formula, self.symbols)
            case "~":
                return rf"\sim {latex(link.formula, self.symbols)}"
            case "O" | "Omega" | "Theta" as kind:
                return latex(Order(ZERO, kind, link.formula), self.symbols).removeprefix("0 ")
            case op:
                return latex(Relation(ZERO, op, link.formula), self.symbols).removeprefix("0 ")

    def widths(self, words: Words) -> list[float]:
        """Of each piece of prose."""

        def size(x: Piece) -> float:
            if isinstance(x, str):
                return _MENTION if isinstance(x, Mention) else _LETTER * len(x)
            return width(latex(x, self.symbols, inline=True))

        return [*map(size, words.pieces)]

    def _with_notes_beside(self, lines: list[Line], spare: float) -> list[Line] | None:
        """None if a note does not fit in the spare width, even when it is wrapped to two lines."""

        def fitted(line: Line) -> Line | None:
            widths = self.widths(line.note)
            if sum(widths) <= spare + _GAP * (not line.note):
                return line
            formulas = [w for w, x in zip(widths, line.note.pieces, strict=True) if not isinstance(x, str)]
            wraps = max([_LEAST_NOTE, sum(widths) / 1.8, *formulas]) <= spare
            return line._replace(wrap=spare) if wraps else None

        found = [line for line in map(fitted, lines) if line]
        return found if len(found) == len(lines) else None

    def _with_notes_beneath(self, lines: list[Line], room: float) -> list[Line]:
        found = []
        for line in lines:
            found.append(line._replace(note=Words()))
            if line.note:
                is_long = sum(self.widths(line.note)) > room - _GAP
                found.append(Line(note=line.note, wrap=(room - _GAP) * is_long))
        return found

    def _broken(self, links: list[_Link], stop: str, room: float) -> list[Line]:
        """Flush left, with long formulas broken and abbreviated."""
        most = room - 2 * _INDENT - _SIGN - _SLACK
        formulas, names = self._abbreviated(links, most)
        links = [link._replace(formula=f) for link, f in zip(links, formulas, strict=False)]
        groups = [self._rows(link, r"\quad " * bool(link.sign), room) for link in links]
        if len(links) > 1 and len(groups[0]) == 1 and width(groups[0][0].right) < _SHORT_START:
            lead = groups.pop(0)[0].right
            groups = [self._rows(link, "", room - width(lead)) for link in links[1:]]
            groups[0][0] = groups[0][0]._replace(left=lead)
        for n, (name, part) in enumerate(zip(names, formulas[len(links) :], strict=True)):
            opening = rf"\text{{{'and' if n else 'where'} }} {latex(name, self.symbols)} "
            groups.append(self._rows(_Link("==", part), opening, room))
        for n, group in enumerate(groups):
            mark = stop if n == len(groups) - 1 else "," * (n >= len(groups) - 1 - len(names))
            group[-1] = group[-1]._replace(right=group[-1].right + mark)
        lines = [line for group in groups for line in group]
        room -= width(lines[0].left)
        lines = [line._replace(shrunk=width(line.right) > room + _SLACK) for line in lines]
        return self._with_notes_beneath(lines, room)

    def _rows(self, link: _Link, opening: str, room: float) -> list[Line]:
        """One link, in as few rows as it can be broken into."""
        first, *rest = [self.tex(link)] if link.is_order else self._pieces(link.formula)
        if link.sign and not link.is_order:
            first = self.tex(_Link(link.sign, ZERO)).removesuffix("0") + first
        rows = [opening + first]
        for piece in rest:
            joined = f"{rows[-1]} " + re.sub(r"^\\times", r"\\cdot", piece)
            rows[-1:] = [joined] if width(joined) < room - _SLACK else [rows[-1], rf"\qquad {{}}{piece}"]
        if width(whole := opening + self.tex(link)) <= room:
            rows = [whole]
        return [*(Line("", row) for row in rows[:-1]), Line("", rows[-1], link.note, link.label)]

    def _pieces(self, x: Formula) -> list[str]:
        """LaTeX that may be broken between any two pieces."""
        pieces = []
        for sign, part in _units(x):
            shown = latex(part, self.symbols)
            bracketed = isinstance(part, Add) or negative_of(part)
            pieces.append(rf"{sign} \left({shown}\right)" if bracketed else f"{sign} {shown}")
        return [pieces[0].removeprefix("+ "), *pieces[1:]]

    def _abbreviated(self, links: list[_Link], most: float) -> tuple[list[Formula], list[Name]]:
        """The formulas, then the definitions of the names, with no unit wider than `most` if that can be."""
        formulas, names = [link.formula for link in links], list[Name]()

        def too_long() -> Iterator[Formula]:
            for n, x in enumerate(formulas):
                if n < len(links) and links[n].is_order:  # an order is not broken
                    yield from self._worth_naming(x, x, most - _ORDER)
                    continue
                for k, (_, unit) in enumerate(_units(x)):
                    opens_definition = n >= len(links) and not k
                    yield from self._worth_naming(
                        x, unit, most - _WHERE * opens_definition - isinstance(unit, Add)
                    )

        while len(names) < _MOST_NAMES and (part := next(too_long(), None)):
            letter = fresh("A B C D F G H J K M", {*self.taken, *(Name(x.text[0]) for x in names)})
            sums = (big for x in formulas for big in x.walk() if isinstance(big, Big) and big.body == part)
            names.append(next((Name(letter.text + "_{#1}", (big.index,)) for big in sums), letter))
            formulas = [*(_with_name(x, part, names[-1]) for x in formulas), part]
        return formulas, names

    def _worth_naming(self, whole: Formula, unit: Formula, most: float) -> list[Formula]:
        """Of a unit that is too long: the least part whose naming is enough, or else the largest."""

        def size(x: Formula) -> float:
            return width(x, self.symbols)

        if size(unit) <= most:
            return []
        parts = [part for part in _nameable(unit) if part != whole and size(part) > _SHORT_PART]
        enough = [part for part in parts if size(_with_name(unit, part, Name("A"))) <= most]
        return sorted(enough, key=size) or sorted(parts, key=size, reverse=True)


def _links(display: Display) -> list[_Link]:
    shown = display.shown
    if isinstance(shown, Chain):
        *first, last = (
            _Link(link.op, link.right, marked(link.reason, link.status), label)
            for link, label in zip(shown.links, display.labels or [""] * len(shown.links), strict=True)
        )
        last = last._replace(note=last.note + display.aside, label=last.label or display.label)
        return [_Link("", shown.start), *first, last]
    if isinstance(shown, Formula):
        return [_Link("", shown, display.aside, display.label)]
    if isinstance(shown, Asymptotic):
        return [_Link("", shown.left), _Link("~", shown.right, display.aside, display.label)]
    sign = shown.op if isinstance(shown, Relation) else shown.kind
    return [_Link("", shown.left), _Link(sign, shown.right, display.aside, display.label)]


def _width(lines: list[Line]) -> float:
    return max(width(line.left) for line in lines) + max(width(line.right) for line in lines)


def _units(x: Formula) -> list[tuple[str, Formula]]:
    """The terms of a sum, and the factors of each that stand side by side, with the sign before each."""
    units = []
    for term in x.terms if isinstance(x, Add) else (x,):
        positive = negative_of(term)
        first, *rest = _factors(positive or term)
        units += [("-" if positive else "+", first), *((r"\times", factor) for factor in rest)]
    return units


def _factors(x: Formula) -> list[Formula]:
    """Those that are set side by side. Short ones stay with the next."""
    if not isinstance(x, Mul) or any(isinstance(factor, Big) for factor in x.factors[:-1]):
        return [x]
    above, below, after = fraction_of(x)
    found: list[Formula] = []
    for factor in [mul(*above) / mul(*below), *after] if below else above:
        joins = found and (width(found[-1]) < _SHORT_FACTOR or width(mul(found[-1], factor)) < _SHORT_PRODUCT)
        found.append(mul(found.pop(), factor) if joins else factor)
    return found


def _nameable(x: Formula) -> list[Formula]:
    """Its subformulas. Of those that hang on the index of a sum, only the whole summand."""
    if isinstance(x, Name | Big):
        return [x.body] if isinstance(x, Big) else []
    inner = [part for child in x.parts for part in _nameable(child)]
    is_reciprocal = isinstance(x, Power) and x.exponent == MINUS_ONE
    return inner if is_reciprocal or negative_of(x) else [*inner, x]


def _with_name(x: Formula, part: Formula, name: Name) -> Formula:
    """With the name for the part. A name that has an index stands only for the summand of a sum."""

    def in_sums(y: Formula) -> Formula:
        if isinstance(y, Big):
            return replace(y, body=name) if y.body == part and name.args in ((), (y.index,)) else y
        return y.map(in_sums)

    return in_sums(x) if name.args else in_sums(named(x, part, name))
