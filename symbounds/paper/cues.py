"""What the English round a formula says about it.

The last cue before a formula gives its role: "let" and "such that" make it a hypothesis, "since"
a reason, "we must show" a goal. With no cue it is claimed. Other words hedge a formula, or give
the range of a name.
"""

import re
from typing import Literal, NamedTuple, TypeAlias, cast

from symbounds.core.formula import Operator
from symbounds.paper.outline import CITATION

Role: TypeAlias = Literal["given", "case", "reason", "goal", "claim"]
Hedge: TypeAlias = Literal[
    "contradiction",
    "mistaken",
    "roughly",
    "eventually",
    "solving",
    "modular",
    "parity",
    "unread condition",
    "condition in words",
]
NumberSet: TypeAlias = Literal["integers", "reals", "a set", "a kind", "unspecified constants"]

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
    r"|equivalent(?:ly)?|from(?= *$)|not (?:true|the case) that",
    "claim": r"then|thus|hence|therefore|so|have|has|gets?|obtains?|impl(?:y|ies)|yields?|gives?"
    r"|giving|follows|holds|note|notice|observe|see|conclude|deduce|find|shows?|satisfies|becomes|leads"
    r"|know|is|are|⇒",
}
_CUE = re.compile("|".join(rf"(?P<{role}>(?<!\w)(?:{cues})(?!\w))" for role, cues in _CUES.items()), re.I)
_END = re.compile(r"(?<!\b[a-zA-Z])(?<!\b(?:[Ee]q|cf|vs|al))(?<!resp)(?<!Eqs)[.?!](?![0-9])|¶")
_JOINER = re.compile(r"[\s,]*(and|be)?[\s,]*")
_QUANTIFIER = re.compile(r"\b(for (all|any|every|each)|valid for|holds for|true for)\b", re.I)
_RANGE = r"(for|if|when(ever)?|provided( that)?)( all| any| every| each)?( real| integers?)?"
_APPEAL = re.compile(
    rf"{CITATION}|\b(by|from|since|because|us(e[sd]?|ing)|due|lemma|theorem|assumption|definition)\b", re.I
)
_TURN = re.compile(
    r"\b(otherwise|else|other hand|while (for|if|when)|whereas|(second|other|last) case|case [0-9])", re.I
)
_EXISTS = re.compile(r"\b(exists? (an? |some )?(\w+ )?constants?|(absolute|universal) constants?)\s*$", re.I)
_HEDGES: dict[Hedge, str] = {
    "contradiction": r"contradict|absurd|impossible",
    "mistaken": r"\b(is|are) (wrong|incorrect)\b|\bmistake|\bfallac|\btempt",
    "roughly": r"\b(ignor|neglect|omitt|dropp|up to|hid)\w* (\w+ ){0,2}(constant|lower|higher|log)",
    "eventually": r"\b(large|small|big) +enough|\bsufficiently (large|small)|\bfor (all )?(large|small)\b",
    "solving": r"\bsol[uv]|\bfixed.point|\bto zero\b|\bbalanc|\bequat(e|ing)\b|\bsatisfies\b|\broot of\b",
}
_SUPPOSING = r"\b(if|when(ever)?|provided|unless|suppose|assume|assuming)( that)?\s+"
_CLASSIFIES = re.compile(r"\s*(be|is|are)\s+(?!(the|its|their|our|as|\w+ed)\b)\w")
_CLASSIFIED = re.compile(
    r"\b(for|any|every|each|all|some)\s+(?!(any|every|each|all|some|the|\w+ed)\b)\w+\s*$", re.I
)
_SIGNS: dict[str, Operator] = {"positive": ">", "negative": "<", "nonnegative": ">=", "nonpositive": "<="}
_SETS: dict[str, NumberSet] = {
    "integer": "integers",
    "natural number": "integers",
    "number of": "integers",
    "real": "reals",
    "real number": "reals",
}
_DESCRIPTION = (
    r"(?:strictly |an? |any |some |the )*(?P<sign>(?:non-? ?)?(?:positive|negative))?\s*"
    r"(?P<noun>integer|natural number|real number|number of|number|real|constant|scalar|parameter)?s?"
)
_BEFORE = re.compile(rf"\b{_DESCRIPTION}\s*$", re.I)
_AFTER = re.compile(rf"\s*(?:be|is|are|denotes?)\s+{_DESCRIPTION}\b(?!\s*(?:semi|defin|-))", re.I)


class Description(NamedTuple):
    sign: Operator | None = None  # how the name compares with 0
    of: NumberSet | None = None


def sentences(words: str) -> list[str]:
    return _END.split(words)


def role_after(words: str, previous: Role, display: bool) -> Role:
    """The role of a formula that follows these words, which follow a formula of the `previous` role."""
    *ended, clause = sentences(words)
    if not ended and _JOINER.fullmatch(clause):
        return previous if not display or "and" in clause or previous != "given" else "claim"
    if not (found := [*_CUE.finditer(clause)]):
        return "claim"
    cue, role, rest = found[-1][0].lower(), cast(Role, found[-1].lastgroup), clause[found[-1].end() :]
    if re.search(r"(defined?|denoted?|given|set|written)\b.*\b(as|by)\b", clause[-40:], re.I):
        return "given"
    if cue == "from" and explains(clause):
        return "reason"
    if cue in ("is", "are") and "where" in clause:
        return "given"
    return "claim" if role != "goal" and ("," in rest or (display and len(rest.split()) > 5)) else role


def explains(words: str) -> bool:
    """Whether these words, after a step, introduce what it used."""
    return bool(re.search(r"\b(where|here|since|because|us(e[sd]?|ing)|follows|due|holds)\b", words, re.I))


def turns(words: str) -> bool:
    """Whether these words leave one case of an argument for another."""
    return bool(_TURN.search(words))


def ends_paragraph(words: str) -> bool:
    """A blank line with no full stop before it only sets a display off."""
    return bool(re.search(r"\.\s*¶", words))


def speaks_of_parity(words: str) -> bool:
    return bool(
        re.search(r"\b(is|are|be|for|an) (even|odd)\b|\b(even|odd) (case|value|integer|number)", words, re.I)
    )


def restricts(words: str) -> bool:
    """Whether these words, between a definition and a formula, make that formula its range."""
    return bool(re.fullmatch(rf"[\s,(]*({_RANGE}|where|with|and)?[\s,]*", words, re.I))


def leads(before: str, between: str) -> bool:
    """Whether a formula is the range of the definition after it, as in "for x > 1, let"."""
    return bool(re.search(rf"\b({_RANGE})\s*$", before, re.I)) and len(sentences(between)) == 1


def is_the_other_case(after: str) -> bool:
    return bool(re.match(r"[\s,]*otherwise", after))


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


def hedges(sentence: str, near: str) -> frozenset[Hedge]:
    """The hedges in a formula's sentence. A contradiction counts if it is `near`, even in the next one."""
    return frozenset(
        hedge
        for hedge, pattern in _HEDGES.items()
        if re.search(pattern, near if hedge == "contradiction" else sentence, re.I)
    )


def is_modular(words: str) -> bool:
    return bool(re.search(r"\bmodulo\b|\bof characteristic\b|\bfinite field", words, re.I))


def names_a_constant(words: str) -> bool:
    """Whether these words, after e or π, say that it has its usual value."""
    return bool(re.search(r"Euler|\bbase\b|\bconstant\b|\bcircle\b", sentences(words)[0]))


def denies(words: str) -> bool:
    return bool(re.search(r"\b(not|false|fails?|wrong|cannot)\b", words, re.I))


def description(before: str, after: str) -> Description:
    """What words such as "a positive integer" say of the name that stands between them."""
    sign, of = None, None
    for match in filter(None, (_BEFORE.search(before[-60:]), _AFTER.match(after))):
        adjective, noun = re.sub(r"\W", "", match["sign"] or "").lower(), (match["noun"] or "").lower()
        if match.re is _BEFORE and (noun == "number of" or (adjective == "negative" and not noun)):
            continue  # "the number of x" and "the negative x" say nothing of x
        sign, of = _SIGNS.get(adjective, sign), _SETS.get(noun, of)
    return Description(sign, "unspecified constants" if _EXISTS.search(before[-60:]) else of)


def classifies(before: str, after: str) -> bool:
    """Whether the words say what kind of thing a name is, as in "every prime p" and "let b be a bit".

    "Let n be the size" only says which thing it is.
    """
    return bool(_CLASSIFIED.search(before[-60:]) or _CLASSIFIES.match(after))


def supposes(before: str, after: str) -> bool:
    """Whether a name is the subject of a condition, as in "if a divides b"."""
    return bool(re.search(_SUPPOSING + "$", before[-60:], re.I) and re.match(r"\s+\w", after))


def sets_a_condition(words: str) -> bool:
    """Whether they hold a whole condition, as "if the graph is a tree," is and "if we expand," is not."""
    return bool(re.search(_SUPPOSING + r"(?!(we|you|one)\b)\w[\w\s-]*(,|\bthen\b)", words, re.I))


def shares_with_next(before: str, between: str) -> bool:
    """Whether the words before one name describe the next too, as in "for all real a and b"."""
    return between.strip() == "and" and not re.search(r"\ban? ([\w-]+ +){0,2}[\w-]+\s*$", before)


def shares_with_previous(between: str, after: str) -> bool:
    """Whether the words after one name describe the one before it too, as in "a and b are real"."""
    return between.strip() == "and" and bool(re.match(r"\s*(are|be(?! +(an?|the)\b))\b", after))
