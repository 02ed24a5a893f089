"""The rows of a display, made into chains: what ends a row goes, and broken lines are joined."""

import re

from symbounds.notation.alphabet import (
    BRACKETS,
    CLOSERS,
    JOINING,
    RELATIONS,
)
from symbounds.notation.source import FAR, Token, spelled

_CONDITION = re.compile(
    r"\W*(for|if|when|whenever|where|with|provided|assuming|as|unless|w\.?h?\.?p)\b", re.I
)


def tidy(tokens: list[Token]) -> list[Token]:
    """Drop the punctuation and remarks that end each row, and the row breaks inside a chain or a side."""
    kept: list[Token] = []
    cases = depth = 0
    for token in [*_unbraced(tokens), Token(r"\\", tokens[-1].at if tokens else 0)]:
        text, last = token.text, kept[-1].text if kept else ""
        cases += (text == r"\cases") - (text == r"\endcases")
        depth += (text in BRACKETS) - (text in CLOSERS)
        if text in (r"\\", r"\endcases"):
            while kept and (kept[-1].text in (".", ",", ";", r"\\") or _is_remark(kept[-1])):
                kept.pop()
            if text == r"\\" and (not kept or kept[-1].text in JOINING):
                continue
        elif (text in JOINING and last == r"\\" and not cases) or (text == "=" and last == ":"):
            kept.pop()
        elif text == "}" and last in RELATIONS and spelled(kept[-2:-1]) == "{":  # {=}
            del kept[-2]
            continue
        elif last == "," and _are_thousands([*kept[-2:], token], listing=depth != 0):
            kept[-2:] = [kept[-2]._replace(text=kept[-2].text + text)]
            continue
        kept.append(token)
    return kept[:-1] if kept and kept[-1].text == r"\\" else kept


def _unbraced(tokens: list[Token]) -> list[Token]:
    r"""Drop the idle braces that macros leave: those in f({x, y}), in {\rVert} and in {\|x\|}_2."""
    texts, opened, idle = ["", *(token.text for token in tokens), ""], [], set()
    for last, text in enumerate(texts):
        if text == "{":
            opened.append(last)
        elif text == "}" and opened:
            first = opened.pop()
            around = texts[first - 1] + texts[last + 1]
            fenced = {texts[first + 1], texts[last - 1]} <= {r"\lVert", r"\rVert", r"\|"}
            free = texts[first - 1] not in ("^", "_")
            if around in ("()", "[]") or (fenced and free and (last == first + 2 or texts[last + 1] == "_")):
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
