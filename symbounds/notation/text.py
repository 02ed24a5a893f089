"""Formulas on one line: `text` in Unicode for people, `plain` in ASCII for programs. Both read back."""

import itertools
import re
from typing import ClassVar

from symbounds.core.domain import Domain
from symbounds.core.formula import HALF, ONE, Big, Formula, Name, Number, Order, Relation
from symbounds.core.steps import Chain, Piece, Step, Words
from symbounds.notation.alphabet import SUPERSCRIPTS
from symbounds.notation.latex import latex
from symbounds.notation.layout import Binding, Box, Layout
from symbounds.notation.quantities import OPEN_ENDED
from symbounds.notation.spelling import (
    fill,
    head_of,
    identifier,
    pieces_of,
    reads_as,
    spelled_alike,
    to_unicode,
)
from symbounds.notation.tokens import words

Printable = Piece | Words | Step | Chain
_LETTER = re.compile(r"[^\W\d_][⁰¹²³⁴-⁹₀-₉]*")


def text(x: Printable) -> str:
    """As a mathematician would type it in Unicode: 4(2em/d)^d exp(-ε²m/8) ≤ δ."""
    return _written(x, _Unicode())


def plain(x: Printable) -> str:
    """In ASCII, in the syntax that `parse` reads: 4*(2*e*m/d)^d*exp(-eps^2*m/8) <= delta."""
    return _written(x, _Plain())


def _written(x: Printable, layout: "_Plain") -> str:
    match x:
        case str():
            return x
        case Words(pieces):
            return "".join(_written(piece, layout) for piece in pieces)
        case Step(prose, display):
            shown = "" if display is None else "\n    " + _written(display, layout).replace("\n", "\n    ")
            return _written(prose, layout) + shown
        case Chain(start, links):
            lines = [layout.line(start)]
            for link in links:
                status = "" if link.status == "proved" else link.status
                notes = "; ".join(filter(None, [_written(link.reason, layout), status]))
                lines.append(
                    f"  {layout.signs[link.op]} {layout.line(link.right)}" + f"    ({notes})" * bool(notes)
                )
            return "\n".join(lines)
    return layout.line(x)


class _Plain(Layout):
    signs: ClassVar = {
        op: op for op in ("<=", "<", ">=", ">", "==", "!=", "e", "pi", "oo", "O", "Omega", "Theta", "in Z")
    }

    def line(self, x: Formula | Relation | Order | Domain) -> str:
        if isinstance(x, Domain):
            return ", ".join(map("".join, self.clauses(x)))
        return self.show(spelled_alike(x))

    def scientific(self, figures: str, exponent: int) -> Box:
        return Box(f"{figures}e{exponent}")

    def name(self, x: Name) -> Box:
        word = identifier(x)
        return Box(word) if word and reads_as(word, x) else self.quantity(x, self.inside(x).replace("\\", ""))

    def inside(self, x: Name) -> str:
        pieces = pieces_of(head_of(x), len(x.args))
        if pieces is None:
            return x.text
        return fill(pieces, lambda n, alone: self.operand(x.args[n], Binding.SUM if alone else Binding.POWER))

    def quantity(self, x: Name, attempt: str) -> Box:
        """The attempt if it reads back as this quantity, and otherwise its LaTeX in backquotes."""
        if self.reads_back(attempt, x):
            return Box(attempt, Binding.OPEN if OPEN_ENDED.match(x.text) else Binding.CLOSED)
        bare = not x.args and x.text.isalnum()
        return Box(f"`{x.text if bare else latex(x, inline=True)}`")

    def reads_back(self, attempt: str, x: Name) -> bool:
        return attempt.isascii() and reads_as(attempt, x)

    def juxtapose(self, texts: list[str]) -> str:
        return "*".join(texts)

    def power(self, base: Formula, exponent: Formula, last: bool) -> Box:
        if exponent == HALF:
            return Box(f"sqrt({self.show(base)})")
        raised = (
            "(1)" if exponent == ONE else self.operand(exponent, Binding.CLOSED)
        )  # x^1/y has two readings
        return Box(f"{self.operand(base, Binding.CLOSED)}^{raised}", Binding.POWER)

    def call(self, function: str, args: tuple[Formula, ...], last: bool) -> Box:
        name = {"log_base": "log", "W0": "LambertW", "W-1": "LambertW"}.get(function, function)
        name = "Gamma" if function == "gamma" and Name("gamma") in args[0].variables() else name
        return Box(f"{name}({self.listed(args)}{', -1' * (function == 'W-1')})")

    def big(self, x: Big) -> Box:
        return Box(f"{x.kind.title()}({self.show(x.body)}, ({self.listed((x.index, x.low, x.high))}))")

    def cases(self, cases: list[tuple[str, str]], otherwise: str) -> Box:
        return Box(f"Piecewise({''.join(f'({a}, {b}), ' for a, b in cases)}({otherwise}, True))")


class _Unicode(_Plain):
    signs = _Plain.signs | {"<=": "≤", ">=": "≥", "==": "=", "!=": "≠", "pi": "π", "oo": "∞"}
    signs |= {"Omega": "Ω", "Theta": "Θ", "in Z": "∈ ℤ"}
    in_ascii = False  # with no Unicode in it, a line is read as plain text, where ab is one name

    def line(self, x: Formula | Relation | Order | Domain) -> str:
        self.in_ascii = False
        if (written := super().line(x)) and not re.sub("`[^`]*`", "", written).isascii():
            return written
        self.in_ascii = True
        return super().line(x)

    def scientific(self, figures: str, exponent: int) -> Box:
        power = "10" + _raised(str(exponent))
        return Box(power, Binding.POWER) if figures == "1" else Box(f"{figures}×{power}", Binding.PRODUCT)

    def name(self, x: Name) -> Box:
        attempt = to_unicode(self.inside(x))
        if re.fullmatch(r"\w_\{[a-z]+\}", attempt):
            attempt = attempt.replace("{", "").replace("}", "")
        return self.quantity(x, attempt)

    def reads_back(self, attempt: str, x: Name) -> bool:
        """A space of no width makes the attempt count as Unicode, as the line round it will."""
        return "\\" not in attempt and reads_as(attempt if self.in_ascii else attempt + "\u200b", x)

    def juxtapose(self, texts: list[str]) -> str:
        """A dot goes wherever the factors could be read as a function's value, a transpose or a sum."""
        joined = texts[0]
        for before, after in itertools.pairwise(texts):
            applied = after[0] in "(|" and re.search(r"[|ΓζOoΩΘ]$", before)
            if after[0].isdigit() or applied or before.endswith("^T") or before.startswith("Σ"):
                joined += "·" if not self.in_ascii else "*"
            elif not self.touches(joined, before, after):
                joined += " "
            joined += after
        return joined

    def touches(self, joined: str, before: str, after: str) -> bool:
        """Whether two factors can go with no space: 2em, ε²m, 2(x + 1), G√T."""
        number = re.fullmatch(r"[0-9.]+", before)
        if after[0] == "(":
            return bool(number) or (before[-1] == ")" and "^" not in before)
        if not (number or _LETTER.fullmatch(before)) or not (after[0] == "√" or _LETTER.fullmatch(after)):
            return False
        letters = re.split("[^A-Za-z]", joined[-20:] + after[0])[-1]
        return len(letters) < 2 or (not self.in_ascii and len(words(letters, pasted=True)) == len(letters))

    def power(self, base: Formula, exponent: Formula, last: bool) -> Box:
        if exponent == HALF:
            inside = self.box(base, last=False)
            simple = isinstance(base, Name | Number) and re.fullmatch(r"[0-9]+|\w", inside.text)
            bare = (simple or inside.text in ("π", "e")) and base != ONE  # √1/n is read as √(1/n)
            return Box("√" + (inside.text if bare else self.bracket(inside.text)), Binding.POWER)
        lowered = self.operand(base, Binding.CLOSED)
        if isinstance(exponent, Number) and exponent.value.denominator == 1 and abs(exponent.value) < 10**6:
            return Box(lowered + _raised(str(exponent.value)), Binding.POWER)
        raised = self.show(exponent)
        single = re.fullmatch(r"[0-9.]+|[^\Wπ]", raised)
        return Box(f"{lowered}^{raised if single else self.bracket(raised)}", Binding.POWER)

    def call(self, function: str, args: tuple[Formula, ...], last: bool) -> Box:
        inside = self.listed(args)
        if function in ("abs", "floor", "ceiling") and "|" not in inside:
            return Box({"abs": "|{}|", "floor": "⌊{}⌋", "ceiling": "⌈{}⌉"}[function].format(inside))
        if function == "factorial":
            return Box(self.operand(args[0], Binding.CLOSED) + "!", Binding.POWER)
        if function == "log_base" and (base := self.show(args[1])).isdecimal():
            return Box(f"{to_unicode(f'log_{{{base}}}')}({self.show(args[0])})")
        if function == "log" and last and re.fullmatch(r"[0-9]+|\w", inside):
            return Box(f"ln {inside}", Binding.POWER)
        names = {"log": "ln", "log_base": "log", "gamma": "Γ", "zeta": "ζ", "W0": "W₀", "W-1": "W₋₁"}
        return Box(f"{names.get(function, function)}({inside})")

    def big(self, x: Big) -> Box:
        index, low, high = map(self.show, (x.index, x.low, x.high))
        body = self.body(x)
        if x.kind == "integral":
            return Box(f"∫_{{{low}}}^{{{high}}} {body} d{' ' * (len(index) > 1)}{index}", Binding.OPEN)
        sign = {"sum": "Σ∑", "product": "Π∏"}[x.kind][len(index) > 1]
        return Box(f"{sign}_{{{index}={low}..{high}}} {body}", Binding.OPEN)

    def cases(self, cases: list[tuple[str, str]], otherwise: str) -> Box:
        return Box(
            self.bracket("".join(f"{then} if {condition} else " for then, condition in cases) + otherwise)
        )


def _raised(digits: str) -> str:
    return "".join(SUPERSCRIPTS[c] for c in digits)
