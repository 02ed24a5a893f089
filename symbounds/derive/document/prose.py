"""The author's prose, as `Words`.

Prose is text, and comes out as typed, with two exceptions. [@label] is a cross-reference. And what
stands between two dollar signs is mathematics, if no blank touches either from the inside and no
digit follows the second: so "$5 or $10" is text. Mathematics is read by our parser and printed
anew, as formulas with signs between them. A pair that cannot be read stays text, and is reported.
"""

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from itertools import accumulate

from symbounds.core.errors import BadInput
from symbounds.core.formula import Formula, Name
from symbounds.core.steps import Piece, Words
from symbounds.derive.document.blocks import Mention, Sign
from symbounds.notation.alphabet import ACCENTS, SIGNS
from symbounds.notation.macros import Macros, macro_table
from symbounds.notation.read import read_formula, read_name, read_relation
from symbounds.notation.source import require_raw, scan, spelled

LABEL = re.compile(r"[A-Za-z0-9][A-Za-z0-9:._-]*")
_MARKUP = re.compile(rf"\$(?![\s$])([^$]+)(?<!\s)\$(?![0-9])|\[@({LABEL.pattern})\]")

_STOPS = (",", ";", ":", ".")  # the parser passes over these at the end of a formula
_OPENERS, _CLOSERS = ("(", "[", r"\{"), (")", "]", r"\}")
_SIGNS = {s: s.lstrip("\\") for s in (*_OPENERS, *_CLOSERS, *_STOPS, *"=<>")}
_SIGNS |= {command: sign for command, sign in SIGNS.items() if sign in "≤≥≠∈∉→↦∝∼≈≪≫⊂⊆⊃⊇∪∩∖…⇒⇔±≲≳≍∅"}
_SIGNS |= {sign: sign for sign in _SIGNS.values() if not sign.isascii()}
_MOST_TOKENS = 300  # of mathematics that is read piecemeal


def read_prose(
    prose: object, macros: str | Macros = "", unread: Callable[[str], None] = lambda _: None
) -> Words:
    """`unread` is told of each $...$ that stays text."""
    if isinstance(prose, Words):
        return prose
    if not isinstance(prose, str):
        raise BadInput(f"prose must be text, not {type(prose).__name__}.")
    if "$" in prose:
        require_raw(prose)
    pieces: list[Piece] = []
    typed, end = " ".join(filter(None, re.split(r"[ \t\r\n]+", prose))), 0
    for match in _MARKUP.finditer(typed):
        try:
            found = [Mention(match[2])] if match[2] else _mathematics(match[1], macros)
        except BadInput as error:
            unread(f"{match[0]} is printed as text: {str(error).splitlines()[0]}")
        else:
            pieces += [typed[end : match.start()], *found]
            end = match.end()
    return Words(tuple(piece for piece in (*pieces, typed[end:]) if piece != ""))


def _mathematics(source: str, macros: str | Macros) -> list[Piece]:
    """One relation if it is one; or else formulas with signs between them, as in $x \\in (0, 1]$."""
    if "%" in source.replace(r"\%", ""):
        raise BadInput("a % in LaTeX would hide the rest.")
    if source[-1] not in _STOPS:
        with suppress(BadInput):
            return [read_relation(f"${source}$", macros)]
    tokens = macro_table(macros).expand(scan(source))
    texts = [token.text for token in tokens]
    cuts = [len(texts)]  # where a formula may end, from right to left: at the end, or beside a sign
    if len(texts) < _MOST_TOKENS:
        cuts += [n for n in range(len(texts) - 1, 0, -1) if texts[n - 1] in _SIGNS or texts[n] in _SIGNS]

    def formula(start: int, stop: int) -> Formula | None:
        if start < stop and texts[stop - 1] not in _STOPS:
            with suppress(BadInput):
                return read_formula(f"${spelled(tokens[start:stop])}$")
        return None

    pieces: list[Piece] = []
    start = 0
    while start < len(texts):
        # The longest formula that starts here. Brackets round the whole of it are kept, as signs.
        stops = (stop for stop in cuts if stop > start)
        stop, found = next(((stop, f) for stop in stops if (f := formula(start, stop))), (start, None))
        if found and not (texts[start] in _OPENERS and formula(start + 1, stop - 1)):
            pieces.append(found)
            start = stop
        elif texts[start] in _SIGNS:
            pieces.append(Sign(_SIGNS[texts[start]]))
            start += 1
        else:
            return [read_formula(f"${source}$", macros)]
    return pieces


def read_symbols(symbols: object, macros: Macros) -> dict[Name, str]:
    if not isinstance(symbols, Mapping | None):
        raise BadInput(r'give symbols as a dict, such as {"eps": r"\varepsilon"}.')
    return {read_name(name, macros): _read_symbol(tex, macros) for name, tex in (symbols or {}).items()}


def _read_symbol(tex: object, macros: str | Macros) -> str:
    """The author's LaTeX for a name, with its macros written out so that it needs no preamble."""
    if not isinstance(tex, str):
        raise BadInput(f"the LaTeX of a symbol must be text, not {type(tex).__name__}.")
    tokens = macro_table(macros).expand(scan(tex.strip().strip("$")))
    depths = list(accumulate((token.text == "{") - (token.text == "}") for token in tokens))
    paired = bool(tokens) and depths[-1] == 0 and min(depths) >= 0
    if not paired or not tex.isascii() or re.search(r"(?<!\\)[%#&$]", tex.strip("$")):
        raise BadInput(f"{tex!r} is not the LaTeX of one symbol. Write it in ASCII, with its braces paired.")
    # TeX drops the braces round a lone accented letter, and a second index would then be an error.
    return ("{}" if tokens[0].text in ACCENTS and "_" in tex else "") + spelled(tokens)
