"""What the English round a formula says about it.

The last cue before a formula gives its role: "let" and "such that" make it a hypothesis, "since"
a reason, "we must show" a goal. With no cue it is claimed.
"""

import re
from typing import Literal, TypeAlias

from symbounds.core.formula import Name, Relation
from symbounds.paper.outline import CITATION

Role: TypeAlias = Literal["given", "case", "reason", "goal", "claim"]

_CUES: dict[Role, str] = {
    "given": r"let(?:ting)?|set(?:ting)?|defin(?:e[sd]?|ing)|denot(?:e[sd]?|ing)|choos(?:e|ing)|chose|choice"
    r"|tak(?:e|ing)|fix(?:ed|ing)?|put(?:ting)?|pick(?:ing)?|select(?:ing)?|plug(?:ging)?|substitut(?:e|ing)"
    r"|assum(?:e[sd]?|ing|ption)|suppos(?:e|ing)|where|with|for|given|such that|s\.t|subject to|consider"
    r"|satisfying|writ(?:e|ing)|exists?|conditions?|constraints?|hypothesis",
    "case": r"if|iff|when(?:ever)?|case|unless|provided|as (?:long|soon) as|until|while|whether|either|or"
    r"|otherwise|event|at(?! most| least)",
    "reason": r"since|because|as|us(?:e[sd]?|ing)|due to|fact|inequality|identity|from(?! *$)|follows from|by"
    r"|apply(?:ing)?|recall(?:ing)?",
    "goal": r"to (?:show|prove|check|verify|have|get|ensure|guarantee|make)|(?:will|now) (?:show|prove)"
    r"|want|need|suffices|goal|solv(?:e|es|ing)|solutions?|roots?|requir(?:e[sd]?|ing)|equation"
    r"|equivalent(?:ly)?|from(?= *$)",
    "claim": r"then|thus|hence|therefore|so|have|has|gets?|obtains?|impl(?:y|ies)|yields?|gives?"
    r"|giving|follows|holds|note|notice|observe|see|conclude|deduce|find|shows?|satisfies|becomes|leads"
    r"|know|is|are|⇒",
}
_CUE = re.compile("|".join(rf"(?P<{role}>(?<!\w)(?:{cues})(?!\w))" for role, cues in _CUES.items()), re.I)
_END = re.compile(r"(?<!\b[a-zA-Z])(?<!\b(?:[Ee]q|cf|vs|al))(?<!resp)(?<!Eqs)[.?!](?![0-9])|¶")
_JOINER = re.compile(r"[\s,]*(and|be)?[\s,]*")
_QUANTIFIER = re.compile(r"\b(for (all|any|every|each)|valid for|holds for|true for)\b", re.I)
_APPEAL = re.compile(
    rf"{CITATION}|\b(by|from|since|because|us(e[sd]?|ing)|due|lemma|theorem|assumption|definition)\b", re.I
)
_ADJECTIVE = r"(?:strictly |an? |any |some |the )*(positive|non-? ?negative)?\s*"
_NOUN = r"(integer|natural number|real number|number|real|constant|scalar|parameter)?s?"
_BEFORE = re.compile(rf"\b{_ADJECTIVE}{_NOUN}\s*$", re.I)
_AFTER = re.compile(rf"\s*(?:be|is|are)\s+{_ADJECTIVE}{_NOUN}\b(?!\s*(?:semi|defin|-))", re.I)


def sentences(words: str) -> list[str]:
    return _END.split(words)


def role_after(words: str, previous: Role, display: bool) -> Role:
    """The role of a formula that follows these words, which follow a formula of the `previous` role."""
    *ended, clause = sentences(words)
    if not ended and _JOINER.fullmatch(clause):
        return previous if not display or "and" in clause or previous != "given" else "claim"
    last = [*_CUE.finditer(clause)][-1:]
    if not last:
        return "claim"
    role: Role = last[0].lastgroup  # type: ignore[assignment]
    rest = clause[last[0].end() :]
    if re.search(r"(defined?|denoted?|given|set|written)\b.*\b(as|by)\b", clause[-40:], re.I):
        return "given"
    if last[0][0].lower() == "from" and explains(clause):
        return "reason"
    if last[0][0].lower() in ("is", "are") and "where" in clause:
        return "given"
    return "claim" if role != "goal" and ("," in rest or (display and len(rest.split()) > 5)) else role


def explains(words: str) -> bool:
    """Whether these words, after a step, introduce what it used."""
    return bool(re.search(r"\b(where|here|since|because|us(e[sd]?|ing)|follows|due|holds)\b", words, re.I))


def turns(words: str) -> bool:
    """Whether these words leave one case of an argument for another."""
    return bool(re.search(r"\b(otherwise|else|other hand|(second|other|last) case|case [0-9])", words, re.I))


def quantifies(words: str) -> bool:
    return bool(_QUANTIFIER.search(words))


def concludes(words: str) -> bool:
    """Whether they end by drawing a conclusion."""
    return bool(
        re.search(r"\b(have|get|obtain|then|thus|hence|therefore|gives|yields)( that)?\W*$", words, re.I)
    )


def appeals(words: str) -> bool:
    """Whether the words point to a fact from elsewhere."""
    return bool(_APPEAL.search(words))


def contradicts(words: str) -> bool:
    return bool(re.search(r"contradict|absurd|impossible", words, re.I))


def denies(words: str) -> bool:
    return bool(re.search(r"\b(not|false|fails?|wrong|cannot)\b", words, re.I))


def described(name: Name, before: str, after: str) -> tuple[list[Relation], bool]:
    """The range that words such as "a positive integer" give a name, and whether they make it whole."""
    found = [match for match in (_BEFORE.search(before[-60:]), _AFTER.match(after)) if match]
    words = " ".join(word for match in found for word in match.groups("")).lower()
    ranges = [name > 0] if "positive" in words else [name >= 0] if "negative" in words else []
    return ranges, "integer" in words or "natural" in words
