"""Whatever a user hands over, as core values: text in any notation, SymPy objects and numbers."""

from __future__ import annotations

import numbers
import sys
from collections.abc import Callable, Iterable, Mapping
from decimal import Decimal
from fractions import Fraction
from types import ModuleType
from typing import Any, Protocol, TypeGuard, TypeVar

from symbounds.core import limits
from symbounds.core.domain import Domain, ForAll
from symbounds.core.errors import BadInput, TooLarge
from symbounds.core.formula import INFINITY, Formula, Name, Number, Order, Relation
from symbounds.notation.grammar import number
from symbounds.notation.macros import Macros, macro_table
from symbounds.notation.plain_text import plain_tokens
from symbounds.notation.quantities import require_distinct
from symbounds.notation.source import Unreadable, require_raw, scan, too_deep
from symbounds.notation.statements import Parser
from symbounds.notation.tokens import Notation, latex_tokens, notation_of

T = TypeVar("T")


def parse(text: str) -> Any:
    """Read plain text, LaTeX or pasted Unicode as a SymPy expression or relation.

    A chain such as 0 < x < 1 gives the `And` of its links.
    """
    return _parsed(text, "", latex=False)


def parse_latex(text: str, macros: str | Macros = "") -> Any:
    """Read LaTeX as a SymPy expression or relation. `macros` is the text of the author's preamble."""
    return _parsed(text, macros, latex=True)


def _parsed(text: str, macros: str | Macros, latex: bool) -> Any:
    if not isinstance(text, str):
        raise BadInput(f"a formula to parse must be text, not {type(text).__name__}.")
    found = _read(text, Parser.formula_or_claims, macros, latex)
    from symbounds.notation.sympy_bridge import conjunction, to_sympy

    if isinstance(found, Formula):
        require_distinct([found])
        return to_sympy(found)
    links = _checked(claim.statement for claim in found)
    relations = [link for link in links if isinstance(link, Relation)]
    if len(relations) < len(links):
        raise BadInput("SymPy has no relation f = O(g). Pass the text itself to `check`.")
    return conjunction(relations)


class Hypothetical(Protocol):
    """A formula that comes with hypotheses, as a `Bound` does."""

    @property
    def expression(self) -> Formula: ...

    @property
    def domain(self) -> Domain: ...

    @property
    def source(self) -> str: ...

    def demand(self, at_most: object, assume: object) -> tuple[Relation, Domain]: ...


def is_bound(x: object) -> TypeGuard[Hypothetical]:
    return hasattr(x, "expression") and hasattr(x, "demand")


def read_formula(x: object, macros: str | Macros = "") -> Formula:
    """A formula from text, a number, a SymPy expression or a `Bound`."""
    if isinstance(x, Formula):
        return x
    if is_bound(x):
        return x.expression
    found: object
    if isinstance(x, str):
        found = _read(x, Parser.formula_or_claims, macros)
    elif _is_sympy(x):
        found = _sympy_reader().from_sympy(x)
    else:
        found = x if isinstance(x, Relation) else _number(x)
    if not isinstance(found, Formula):
        raise BadInput(f"a formula is needed, but {_brief(x)} is a relation. Give one side of it.")
    require_distinct([found])
    return found


def read_claim(x: object, macros: str | Macros = "") -> tuple[Relation | Order, ...]:
    """The links of a chain, of a pasted display, or of a list of claims."""
    if isinstance(x, Relation | Order):
        return (x,)
    if isinstance(x, str):
        return _checked(claim.statement for claim in _read(x, Parser.claims, macros))
    if isinstance(x, list | tuple) and x:
        return tuple(link for item in x for link in read_claim(item, macros))
    _refuse_truth_value(x)
    if _is_sympy(x):
        return _checked(_sympy_reader().relations(x))
    raise BadInput(f"a relation such as 'x <= y' is needed, not {_brief(x)}.")


def read_relation(x: object, macros: str | Macros = "") -> Relation:
    first, *rest = read_claim(x, macros)
    if rest or isinstance(first, Order):
        raise BadInput(f"one equation or inequality is needed, but {_brief(x)} is a chain or an order.")
    return first


def read_name(x: object, macros: str | Macros = "") -> Name:
    found = read_formula(x, macros)
    if not isinstance(found, Name):
        raise BadInput(f"the name of a variable is needed, not {_brief(x)}. (e and pi are constants.)")
    return found


def read_values(values: object, macros: str | Macros = "") -> dict[Name, Formula]:
    """A mapping from names to values, or text such as "d=10, eps=0.1"."""
    if values is None or isinstance(values, str):
        pairs = _read(values, Parser.values, macros) if values and values.strip() else []
    elif isinstance(values, Mapping):
        pairs = [(read_name(name, macros), read_formula(value, macros)) for name, value in values.items()]
    else:
        raise BadInput(f"give values as a dict or as 'd=10, eps=0.1', not {_brief(values)}.")
    found: dict[Name, Formula] = {}
    for name, value in pairs:
        if found.setdefault(name, value) != value:
            raise BadInput(f"{name.spelling or name.text} is given two values. Keep one.")
    return found


def read_limit(limit: object, macros: str | Macros = "") -> tuple[Name, Formula]:
    """The variable and its target, from "m -> oo" or from a pair."""
    if isinstance(limit, str):
        return _read(limit, Parser.limit, macros)
    if isinstance(limit, tuple) and len(limit) == 2:
        return read_name(limit[0], macros), read_formula(limit[1], macros)
    raise BadInput(f"write a limit as 'm -> oo' or 'eps -> 0', not {_brief(limit)}.")


def read_domain(assume: object, *given: object, macros: str | Macros = "") -> Domain:
    """The assumptions, with all that SymPy symbols declare, and the hypotheses of the bounds in `given`."""
    domain = _assumed(assume, macros)
    for bound in filter(is_bound, given):
        domain = bound.domain & domain
    for symbolic in _sympy_objects([assume, *given]):
        domain &= _sympy_reader().declared(symbolic)
    return domain


def _assumed(assume: object, macros: str | Macros) -> Domain:
    match assume:
        case None:
            return Domain()
        case Domain():
            return assume
        case Relation():
            return Domain((assume,))
        case ForAll():
            return Domain(universals=(assume,))
        case str():
            return _read(assume, Parser.domain, macros) if assume.strip() else Domain()
        case list() | tuple() | set() | frozenset():
            domain = Domain()
            for item in assume if isinstance(assume, list | tuple) else sorted(assume, key=str):
                domain &= _assumed(item, macros)
            return domain
    if _is_sympy(assume):
        return _sympy_reader().assumed(assume)
    _refuse_truth_value(assume)
    raise BadInput(f"write an assumption as text, such as 'x > 0' or 'm in Z', not {_brief(assume)}.")


def _read(text: str, rule: Callable[[Parser], T], macros: str | Macros, latex: bool = False) -> T:
    if len(text) > limits.FORMULA_CHARACTERS:
        raise TooLarge(
            f"the formula has over {limits.FORMULA_CHARACTERS} characters. Give names to its parts."
        )
    if not text.strip():
        raise BadInput("the formula is empty. Type one, such as 'log(1 + x)'.")
    notation: Notation = notation_of(text)
    notation = "latex" if latex and notation == "plain" else notation
    try:
        require_raw(text)
        if notation == "plain":
            tokens = plain_tokens(text)
        else:
            pasted = notation == "unicode"
            tokens = latex_tokens(macro_table(macros).expand(scan(text, pasted=pasted)), pasted)
        parser = Parser(tokens, notation)
        return parser.whole(lambda: rule(parser))
    except Unreadable as error:
        raise Unreadable(error.reason, error.at, text) from None
    except RecursionError:
        raise too_deep() from None


def _checked(claims: Iterable[Relation | Order]) -> tuple[Relation | Order, ...]:
    links = tuple(claims)
    require_distinct(side for link in links for side in (link.left, link.right))
    return links


def _number(x: Any) -> Formula:
    """A float means the decimal that it prints as; an mpmath number means its exact binary value."""
    if isinstance(x, numbers.Rational) and not isinstance(x, bool):
        return Number(Fraction(int(x.numerator), int(x.denominator)))
    if hasattr(x, "_mpf_") and hasattr(x, "name"):  # one of mpmath's constants
        return read_formula({"pi": "pi", "e = exp(1)": "e"}.get(x.name) or +x)
    if isinstance(x, bool) or not isinstance(x, numbers.Real | Decimal) or str(x).lower().endswith("nan"):
        raise BadInput(f"a formula or a finite real number is needed, not {_brief(x)}.")
    if abs(x) == float("inf"):
        return -INFINITY if x < 0 else INFINITY
    return _binary(*x._mpf_[:3]) if hasattr(x, "_mpf_") else number(str(x))


def _binary(negative: int, mantissa: int, exponent: int) -> Formula:
    signed = int(-mantissa if negative else mantissa)
    if abs(exponent) > limits.EXACT_BITS:
        return signed * Number(Fraction(2)) ** int(exponent)
    return Number(signed * Fraction(2) ** int(exponent), decimal=True)


def _refuse_truth_value(x: object) -> None:
    if isinstance(x, bool):
        raise BadInput(f"Python has already reduced a relation to {x}. Write it as text, such as 'x == y'.")


def _is_sympy(x: object) -> bool:
    return isinstance(x, loaded("sympy.core.basic", "Basic"))


def loaded(module: str, kind: str) -> Any:
    """A class for `isinstance`, without importing it. Another thread may be halfway through doing so."""
    return getattr(sys.modules.get(module), kind, ())


def _sympy_objects(x: object) -> list[object]:
    if isinstance(x, list | tuple | set | frozenset | dict):
        return [found for item in x for found in _sympy_objects(item)]
    return [x] if _is_sympy(x) else []


def _sympy_reader() -> ModuleType:
    """SymPy is slow to load, so it waits until one of its objects is given."""
    from symbounds.notation import sympy_reader

    return sympy_reader


def _brief(x: object) -> str:
    """How a message refers to what was given."""
    if x is None:
        return "None"
    return repr(x[:60]) if isinstance(x, str) else f"this {type(x).__name__}"
