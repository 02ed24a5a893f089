"""The rows of a display, made into chains: what ends a row goes, and broken lines are joined."""

import re

from symbounds.notation.alphabet import BRACKETS, CLOSERS, JOINING, RELATIONS
from symbounds.notation.source import FAR, Token, Unreadable, spelled

_ROW_BREAK = r"\\"
_PUNCTUATION = (".", ",", ";")
_CONDITION = re.compile(
    r"\W*(for|if|when|whenever|where|with|provided|assuming|as|unless|w\.?h?\.?p|up to|on"
    r"|in (expectation|probability|distribution))\b",
    re.IGNORECASE,
)


def tidy(tokens: list[Token]) -> list[Token]:
    """Drop the punctuation and remarks that end each row, and the row breaks inside a chain or a side."""
    tokens = [*_unbraced(tokens), Token(_ROW_BREAK, tokens[-1].at if tokens else 0)]
    kept: list[Token] = []
    cases = depth = 0
    related = False  # whether a relation has been passed
    for n, token in enumerate(tokens):
        text, last = token.text, kept[-1].text if kept else ""
        cases += (text == r"\cases") - (text == r"\endcases")
        depth += (text in BRACKETS) - (text in CLOSERS)
        related = related or text in RELATIONS
        if text in (_ROW_BREAK, r"\endcases"):
            while kept and (kept[-1].text in (*_PUNCTUATION, _ROW_BREAK) or _is_remark(kept[-1])):
                kept.pop()
            if text == _ROW_BREAK and (not kept or kept[-1].text in JOINING):
                continue
        elif text == "-" and related and not depth and last not in JOINING and _opens_claim(tokens, n):
            pass
        elif (text in JOINING and last == _ROW_BREAK and not cases) or (text == "=" and last == ":"):
            kept.pop()
        elif last == "," and _are_thousands([*kept[-2:], token], listing=depth != 0):
            kept[-2:] = [kept[-2]._replace(text=kept[-2].text + text)]
            continue
        kept.append(token)
    return kept[:-1] if kept and kept[-1].text == _ROW_BREAK else kept


def _opens_claim(tokens: list[Token], minus: int) -> bool:
    """Whether a minus that begins a line opens a claim of its own, and does not go on with the line before.

    It does if the line has a relation, and either the relation is aligned or punctuation came before.
    """
    new_row, indented = tokens[minus - 1].text == _ROW_BREAK, tokens[minus].gap == FAR
    if not (new_row or indented):
        return False
    later = (tokens[n] for n in range(minus + 1, len(tokens)))
    end = next(token for token in later if token.text in (*RELATIONS, _ROW_BREAK) or token.gap == FAR)
    if end.text not in RELATIONS:
        return False
    if tokens[minus - 1 - new_row].text in _PUNCTUATION:
        return True
    if indented and (new_row or end.gap == FAR):
        return False
    if end.gap < FAR:
        raise Unreadable(
            "this line may go on from the last, or be a new claim. Join them, or put a comma between them.",
            tokens[minus].at,
        )
    return True


def _unbraced(tokens: list[Token]) -> list[Token]:
    r"""Drop the idle braces that macros leave: those in f({x, y}), n{-}1, {\rVert} and {\|x\|}_2."""
    texts, opened, idle = ["", *(token.text for token in tokens), ""], [], set()
    for last, text in enumerate(texts):
        if text == "{":
            opened.append(last)
        elif text == "}" and opened:
            first = opened.pop()
            around = texts[first - 1] + texts[last + 1]
            fenced = {texts[first + 1], texts[last - 1]} <= {r"\lVert", r"\rVert", r"\|"}
            free = texts[first - 1] not in ("^", "_")
            single = last == first + 2
            sign = single and texts[first + 1] in JOINING
            if around in ("()", "[]") or (free and (sign or (fenced and (single or texts[last + 1] == "_")))):
                idle |= {first, last}
    return [token for n, token in enumerate(tokens, 1) if n not in idle]


def _are_thousands(tokens: list[Token], listing: bool) -> bool:
    """Whether 10,000 is one number. Where a list could stand, 1,500 is two."""
    match = re.fullmatch(r"[1-9][0-9]*,([0-9])[0-9]{2}", spelled(tokens))
    return match is not None and (match[1] == "0" or not listing)


def _is_remark(token: Token) -> bool:
    """Whether prose gives a reason. If it may be a condition or a factor it is kept, and so refused."""
    aside = token.gap == FAR or re.match(r"[(\[]|(by|since|because|using|from)\b", token.text)
    return token.kind == "prose" and bool(aside) and not _CONDITION.match(token.text)
