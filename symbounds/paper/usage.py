"""The notation of a paper, learnt as it is read.

Once h(x) has been seen, h(1 - p) is no product. After w^{t+1} = ..., the superscripts of w count
steps. A letter that indexes a sum is a count. After "let π be a policy", π is not 3.14.
"""

from __future__ import annotations

import re
from collections import defaultdict
from dataclasses import dataclass, field

from symbounds.core.formula import PI, Add, Big, Call, Constant, E, Formula, Mul, Name, Number, Power
from symbounds.notation.source import spelled
from symbounds.notation.spelling import head_of
from symbounds.paper import cues
from symbounds.paper.chains import Chain
from symbounds.paper.conventions import is_exponential
from symbounds.paper.facts import letter_of
from symbounds.paper.outline import Block
from symbounds.paper.sides import Side, read_side
from symbounds.paper.statements import names_in
from symbounds.paper.units import DEFINES, MEMBER

_LONGEST_MENTION = 12  # tokens; a longer formula with no relation in it is not read
_UPDATES = ("=", DEFINES, r"\gets", r"\leftarrow")
_TERM_OF_SEQUENCE = re.compile(r"\\?\w+_\{#1\}")
_APPLIED = re.compile(r"(\\?[A-Za-z]+|\\[a-z]+\{\\?[A-Za-z]+\})(_\{#1\})?\(#.\)")
_SPECIAL = {"Gamma": "gamma", "zeta": "zeta", "W": "W0"}  # letters, with the functions that they may name
_FINITE_FIELD = re.compile(r"\\mathbb ?\{? ?F ?\}? ?_|GF|\\pmod")


@dataclass
class Section:
    iterates: set[str] = field(default_factory=set)  # letters whose superscripts count steps
    counts: set[Name] = field(default_factory=set)
    variables: set[Constant] = field(default_factory=set)  # e or π, where it is not the constant
    special: set[str] = field(default_factory=set)  # functions whose letters the paper has taken for its own
    is_modular: bool = False  # whether it speaks of residues or finite fields


class Usage:
    def __init__(self) -> None:
        self._functions: dict[Block, set[str]] = defaultdict(set)
        self._sections: dict[Block, Section] = defaultdict(Section)

    def section(self, block: Block) -> Section:
        return self._sections[block.visible()[-1]]

    def read(self, chain: Chain, role: cues.Role) -> list[Side]:
        """The sides of a chain, in the notation that has been learnt from it and from those before."""
        block = chain.passage.block
        section = self.section(block)
        section.is_modular |= cues.is_modular(chain.before) or any(
            _FINITE_FIELD.search(spelled(x)) for x in chain.sides
        )
        if not chain.signs and len(chain.sides[0]) > _LONGEST_MENTION:
            return [Side()]
        functions = frozenset().union(*(self._functions[x] for x in block.visible()))
        sides = [read_side(tokens, functions) for tokens in chain.sides]
        sign = chain.signs[0].text if chain.signs else ""
        match sides[0].formula:
            case Power(Name() as base, Add((Name(), Number()))) if sign in _UPDATES:
                section.iterates.add(letter_of(base))
            case Constant("e" | "pi") as letter if role == "given" and sign in ("", "=", DEFINES, MEMBER):
                if not cues.names_a_constant(chain.after):
                    section.variables.add(letter)
        sides = [self._in_this_notation(side, block) for side in sides]
        listed = [] if sides[0].readings else names_in(chain.sides[0])
        for part in (*listed, *(part for side in sides if side.formula for part in side.formula.walk())):
            self._learn(part, block)
        return sides

    def misreads(self, x: Formula, block: Block) -> bool:
        """Whether the formula takes for a constant or a special function a letter that is a variable here.

        e^x is always exp(x).
        """
        section = self.section(block)
        if isinstance(x, Name) or not (section.variables or section.special):
            return False
        if isinstance(x, Call) and x.function in section.special:
            return True
        parts = (x.exponent,) if isinstance(x, Power) and x.base == E else x.parts
        return x in section.variables or any(self.misreads(part, block) for part in parts)

    def _in_this_notation(self, side: Side, block: Block) -> Side:
        readings = tuple(_with_superscripts(x, self.section(block).iterates) for x in side.readings)
        if any(self.misreads(x, block) for x in readings):
            return Side(trouble="one of e, π, Γ, ζ and W is a variable here.")
        if any(map(_has_phase, readings[:1])):
            return Side(trouble="its i may be the imaginary unit.")
        return side._replace(readings=readings)

    def _learn(self, part: Formula, block: Block) -> None:
        counts = self.section(block).counts
        if isinstance(part, Name) and (function := _SPECIAL.get(part.text.partition("(")[0])):
            self.section(block).special.add(function)
        match part:
            case Big("sum" | "product", low=low, high=high):
                counts |= low.names() | high.names()
            case Call("binomial" | "factorial"):
                counts |= part.names()
            case Name(text, (index, *_)) if _TERM_OF_SEQUENCE.fullmatch(text):
                counts |= index.names()
            case Name(text) if applied := _APPLIED.fullmatch(text):
                self._functions[block].add(applied[1])


def _has_phase(x: Formula) -> bool:
    """Whether it holds a power such as e^{it}, and nothing in it makes i an index."""
    i = Name("i")
    exponents = (part.parts[-1] for part in x.walk() if is_exponential(part))
    is_index = i not in x.variables() or any(i in name.args for name in x.names())
    return not is_index and any(isinstance(y, Mul) and i in y.factors and y != -i for y in exponents)


def _with_superscripts(x: Formula, iterates: set[str]) -> Formula:
    """With x^t read as the iterate x^{(t)}, and v^π as the value of a policy. Neither is a power."""
    match x:
        case Power(Name() as base, step) if step.names() and letter_of(base) in iterates:
            return Name(f"{head_of(base)}^{{(#{len(base.args) + 1})}}", (*base.args, step))
        case Power(Name() as base, exponent) if exponent == PI:
            return Name(head_of(base) + r"^{\pi}", base.args)
    return x.map(lambda part: _with_superscripts(part, iterates))
