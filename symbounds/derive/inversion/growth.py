"""How a formula of sums, products, powers and logarithms grows with one of its letters.

If the letter is multiplied by s >= 1, a formula of degree q is multiplied by at most s^q. The argument
follows the formula's own structure, with one lemma at each node. With s = 1 it shows an increase.
"""

from fractions import Fraction

from symbounds.core.domain import Domain, Statement
from symbounds.core.formula import ONE, Add, Call, Formula, Mul, Name, Number, Power
from symbounds.derive.inversion import lemmas
from symbounds.derive.inversion.argument import Argument, Stone


def degree(part: Formula, letter: Name) -> Fraction | None:
    """A power of s by which the part at most grows when the letter is multiplied by s >= 1."""
    if letter not in part.variables() or part == letter:
        return Fraction(part == letter)
    inner = [degree(child, letter) for child in part.parts]
    degrees = [q for q in inner if q is not None]
    match part:
        case _ if len(degrees) < len(inner):
            return None
        case Add() | Call("max"):
            return max(degrees)
        case Call("log"):
            return min(degrees[0], Fraction(1))
        case Mul():
            return sum(degrees, Fraction(0))
        case Power(_, Number(r)) if r > 0:
            return degrees[0] * r
    return None


def grows(part: Formula, letter: Name, value: Formula, s: Formula, domain: Domain) -> Argument:
    """That the part is at most s^degree times what it is at the value, if letter <= s value."""

    def stretch(x: Formula) -> Formula:
        return s**q if s != ONE and (q := degree(x, letter)) else ONE

    def bound(x: Formula) -> Formula:
        return x.substitute({letter: value}) * stretch(x)

    moving = [child for child in part.parts if letter in child.variables()]
    stones: list[Stone] = [grows(child, letter, value, s, domain).at() for child in moving]
    match part:
        case Add(terms):
            at = [(term.substitute({letter: value}), stretch(term)) for term in terms]
            stones += [lemmas.STRETCHED.at(a=a, u=u, v=stretch(part)) for a, u in at if u != stretch(part)]
            gaps = {
                f"u{j}": a * stretch(part) - term
                for j, ((a, _), term) in enumerate(zip(at, terms, strict=True))
            }
            stones.append(lemmas.summed(len(terms), False).at(**gaps))
        case Mul(factors):
            stones += lemmas.products(factors, list(map(bound, factors)))
        case Power(base, Number(r)) if r > 0:
            stones.append(lemmas.powers(r, False).at(u=bound(base), v=base))
        case Call("log", (inside,)):
            stones.append(lemmas.LOG_INCREASES.at(u=bound(inside), v=inside))
            if s != ONE and (q := degree(inside, letter)):
                stones.append(lemmas.log_stretched(q).at(a=inside.substitute({letter: value}), s=s))
    return Argument(Statement(part <= bound(part), domain), tuple(stones))
