"""A proof as a short argument.

The tree of inferences is walked from its root, and each rule has a sentence. Bookkeeping and duties
are left out, and a long proof is told only as deep as fits in a few sentences.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import TypeAlias

from symbounds.algebra.calculus import derivative
from symbounds.algebra.factor import cancel, factor
from symbounds.algebra.readable import readable, readable_relation
from symbounds.algebra.signs import ANY, NULL, OPERATOR_OF, Signs
from symbounds.algebra.term import BINDERS, ONE, Term
from symbounds.core.domain import Instance, Statement
from symbounds.core.formula import (
    INFINITY,
    ZERO,
    Big,
    Formula,
    Mul,
    Name,
    Power,
    Relation,
    equal,
    formula,
    mul,
)
from symbounds.core.steps import Words, say
from symbounds.prove.checker.algebraic import divided
from symbounds.prove.checker.analytic import AtEnd, value_at
from symbounds.prove.checker.context import Fact
from symbounds.prove.checker.goal import CERTIFIED, Goal, as_atom, as_variable, goals_of
from symbounds.prove.checker.replay import RULES, Inference, open_goals

_MOST_SENTENCES, _DEEPEST = 14, 11
_BOOKKEEPING = ("forget", "factors", "sandwich", "at_index")


def narrate(statement: Statement, inferences: tuple[Inference, ...]) -> list[Words]:
    goals = goals_of(statement)
    if goals[-1] is CERTIFIED:
        return [say("Both sides were evaluated in ball arithmetic.")]
    main = _Node(goals[-1], dict(zip(open_goals(goals), inferences, strict=True)).get(goals[-1]))
    sentences, closing = list(_tell(main, 1)), []
    for depth in range(2, _DEEPEST + 1):
        deeper = list(_tell(main, depth))
        if sentences and len(deeper) > _MOST_SENTENCES:
            closing = [say("The remaining steps are of the same kind, and were checked by machine.")]
            break
        sentences = deeper
    return [_spelled(words, statement) for words in sentences or [_plainly(main.goal)]] + closing


class _Node:
    """A goal with its inference. It has none if it is evident, or only claims convergence."""

    def __init__(self, goal: Goal, inference: Inference | None) -> None:
        self.goal = goal
        told = inference if inference and goal.signs != ANY else Inference("", (), ())
        self.rule, self.arguments, self._premises = told

    @cached_property
    def children(self) -> list[_Node]:
        """Every goal that the rule leaves, evident ones too."""
        goals = RULES[self.rule](self.goal, *self.arguments) if self.rule else []
        proved = dict(zip(open_goals(goals), self._premises, strict=True))
        return [_Node(goal, proved.get(goal)) for goal in goals]

    @property
    def last(self) -> _Node:
        """What the claim becomes: every rule gives that after its side conditions."""
        return self.children[-1]

    @property
    def is_plain(self) -> bool:
        return not self.rule or (self.rule in _BOOKKEEPING and all(child.is_plain for child in self.children))

    @property
    def core(self) -> _Node:
        """The first step below that is worth telling."""
        hard = [child for child in self.children if not child.is_plain] if self.rule in _BOOKKEEPING else []
        return hard[0].core if len(hard) == 1 else self

    @property
    def claim(self) -> Relation:
        return readable_relation(self.goal.term, self.goal.signs)

    @property
    def outcome(self) -> Words:
        if self.is_plain:
            return say("which holds by hypothesis." if self.rule == "at_index" else "which is clear.")
        return say("which is shown next.")

    @property
    def announced(self) -> Words:
        return say("{}, {}", self.claim, self.outcome)


def _tell(node: _Node, depth: int) -> Iterator[Words]:
    """The sentences for a step and those below it. The depth counts the steps that branch."""
    node = node.core
    if node.is_plain or not depth:
        return
    if node.rule == "let" and (old := node.arguments[1].atom) and old.head in ("name", *BINDERS):
        original = {Name(as_variable(node.arguments[0]).label): readable(old.term)}  # a mere renaming
        yield from (_substituted(words, original) for words in _tell(node.last, depth))
    elif node.rule == "cases" and not _is_valley(node):
        yield from _tell_cases(node, depth)
    else:
        words, following = _SENTENCES[node.rule](node, *node.arguments)
        yield words
        hard = [child for child in following if not child.is_plain]
        for child in hard:
            if len(hard) > 1 and depth > 1 and child.core.rule not in ("mean_value", "concave", "boxes"):
                yield say("It remains to show that {}.", child.claim)
            yield from _tell(child, depth - 1 if len(hard) > 1 else depth)


def _tell_cases(node: _Node, depth: int) -> Iterator[Words]:
    test, signs = node.arguments
    for child, side in zip(node.children[-2:], (signs, ANY & ~signs), strict=True):
        case = readable_relation(*Fact.of(test, side))
        if not child.is_plain:
            yield say("Suppose that {}.", case)
            yield from _tell(child, depth - 1)
        elif not child.goal.context.is_empty:
            yield say("If {}, this is clear.", case)


def _is_valley(node: _Node) -> bool:
    """Whether a split is at a point from which the term rises both ways."""
    right, left = (child.core for child in node.children[-2:])
    same = right.goal.term == left.goal.term and right.arguments[:2] == left.arguments[:2]
    return right.rule == left.rule == "mean_value" and same


# The sentence for each rule. It takes the rule's arguments, and also gives the steps to tell after it.

Told: TypeAlias = tuple[Words, list[_Node]]


def _valley(node: _Node, *_: object) -> Told:
    right, left = (child.core for child in node.children[-2:])
    x, start = right.arguments[:2]
    f, name = readable(right.goal.term), readable(x)
    words = say(
        "The derivative of {} in {} is {}, which has the sign of {}. ",
        f,
        name,
        _slope(right),
        readable(x - start),
    )
    words += say("So it is least at {}, where it is {}.", equal(name, readable(start)), _value(right))
    is_mirrored = right.last.goal.term == -left.last.goal.term and right.last.core.rule == left.last.core.rule
    slopes = [right.last] if is_mirrored else [right.last, left.last]
    return words, [*slopes, right.children[-2]]


def _mean_value(node: _Node, x: Term, start: Term | None, upward: bool, *_: object) -> Told:
    f, name, slope = readable(node.goal.term), readable(x), _slope(node)
    end = equal(name, readable(start) if start is not None else -INFINITY if upward else INFINITY)
    kind = "limit" if _at_start(node).is_limit else "value"
    least = say("no less than its {} at {}, which is {}.", kind, end, _value(node))
    if name not in slope.variables() and node.last.is_plain:
        words = say("Since {} {} with {}, it is {}", f, "rises" if upward else "falls", name, least)
    else:
        signed = slope >= 0 if upward else slope <= 0
        words = say("The derivative of {} in {} is {}, so it is {}", f, name, signed, least)
    return words, [node.last, node.children[-2]]


def _slope(node: _Node) -> Formula:
    n, x = node.last.goal.builder(), as_variable(node.arguments[0])
    return readable(divided(n, n.rebuild(derivative(node.goal.term, x)), ONE))


def _at_start(node: _Node) -> AtEnd:
    x, start, upward, _ = node.arguments
    return value_at(node.goal, as_variable(x), start, 1 if upward else -1)


def _value(node: _Node) -> Formula:
    return readable(cancel(_at_start(node).goal.term))


def _concave(node: _Node, x: Term, low: Term, high: Term) -> Told:
    text = "Since {} is concave in {}, it is enough to check the ends {} and {}."
    return say(text, *map(readable, (node.goal.term, x, low, high))), node.children


def _induction(node: _Node, x: Term, start: Term, *_: object) -> Told:
    words, step = say("Use induction on {}, from {}. ", readable(x), readable(start)), node.last
    if step.rule == "split" and step.children[-2].is_plain:
        step = step.last
        words += say("Given the claim for {}, the next step needs only that {}", readable(x), step.announced)
    else:
        words += say("The step is to show that {}", step.announced)
    return words, [*node.children[:-1], step]


def _intervals(node: _Node, *_: object) -> Told:
    return say("Interval arithmetic confirms that {} on this range.", node.claim), []


def _have(node: _Node, relation: Relation) -> Told:
    return say("We use that {}.", relation), node.children


def _instance(node: _Node, use: Instance) -> Told:
    fact = use.statement.claim.substitute(dict(use.values)).map(_without_ones)
    return say("By {}, {}.", use.statement.name or "a lemma", fact), [node.last]


def _contrapose(node: _Node, *_: object) -> Told:
    last = node.last
    return say("Suppose not. Then {} would contradict the hypothesis, {}", last.claim, last.outcome), [last]


def _split(node: _Node, part: Term, signs: Signs) -> Told:
    reason, last = node.children[-2].core, node.last
    if reason.rule == "instance":
        cited = _instance(reason, *reason.arguments)[0]
        return cited + say(" So it is enough that {}", last.announced) if last.goal.term else cited, [last]
    if not last.goal.term:
        return say("This gives {}.", node.claim), node.children
    return say(
        "Since {}, it is enough that {}", readable_relation(part, signs), last.announced
    ), node.children


def _divide(node: _Node, divisor: Term) -> Told:
    return say("Dividing by {} turns {} into {}.", readable(divisor), node.claim, node.last.claim), [
        node.last
    ]


def _both_sides(node: _Node, _: Term, function: str, order: int = 1) -> Told:
    power = "Squaring" if order == 2 else "Raising both sides to a power"
    how = {"log": "Taking logarithms", "exp": "Exponentiating", "power": power}[function]
    return say("{} turns {} into {}", how, node.claim, node.last.announced), [node.last]


def _equal(node: _Node, left: Term, right: Term, *_: object) -> Told:
    return say("With {} the claim is {}", equal(readable(left), readable(right)), node.last.announced), [
        node.last
    ]


def _termwise(node: _Node, index: Term, _: Term, low: Term, high: Term, *__: object) -> Told:
    each, last = node.children[-2:]
    words = say("Summing {} over {} from {} to {}", each.claim, *map(readable, (index, low, high)))
    return words + (say(" leaves {}", last.announced) if last.goal.term else say(" gives the claim.")), [
        each,
        last,
    ]


def _cauchy_schwarz(node: _Node, index: Term, a: Term, b: Term, *limits: Term) -> Told:
    t = Name(as_variable(index).label)
    ab, aa, bb = (Big("sum", readable(body), t, *map(readable, limits)) for body in (a * b, a * a, b * b))
    return say("By the Cauchy-Schwarz inequality, {}.", ab**2 <= aa * bb), [node.last]


def _reindex(node: _Node, big: Term, _: Term, old: Term) -> Told:
    text = "With {} for the index of {}, the claim is {}"
    return say(text, readable(old), readable(big), node.last.announced), [node.last]


def _primitive(node: _Node, big: Term, _: Term, growth: Term, signs: Signs, *__: object) -> Told:
    how = "derivative" if as_atom(big).head == "integral" else "differences"
    verb = "evaluated" if signs == NULL else "bounded"
    words = say("{} is {} by comparing with the {} of {}.", readable(big), verb, how, readable(growth))
    return words, node.children[-2:]


def _integral_test(node: _Node, big: Term, _: Term, area: Term, head: int, *__: object) -> Told:
    text = "The terms of {} are monotone from the one at {} on, so their integral {} bounds it."
    return say(text, readable(big), readable(as_atom(big).args[1] + head), readable(area)), node.children[-2:]


def _comparison(node: _Node, index: Term, combination: Term, *_: object) -> Told:
    each = node.children[-2]
    reason = say("as {}", each.claim) if each.goal.term else say("where they cancel")
    return say("Compare the parts of {} at each {}, {}.", readable(combination), readable(index), reason), [
        each,
        node.last,
    ]


def _additive(node: _Node, big: Term, point: Term) -> Told:
    return say("Cut the range of {} at {}.", readable(big), readable(point)), [node.last]


def _sandwich(node: _Node) -> Told:
    return say("We show that each side of {} is at most the other.", node.claim), node.children


def _factors(node: _Node, *_: object) -> Told:
    return say(
        "It is enough that each factor of {} has the right sign.", readable(node.goal.term)
    ), node.children


def _at_index(node: _Node, _: int, index: Term) -> Told:
    return say("Use the hypothesis at the index {}.", readable(index)), node.children


# The rules of convergence are never told, nor is `forget`, which leaves one goal.
_SENTENCES: dict[str, Callable[..., Told]] = {
    "cases": _valley,
    "have": _have,
    "instance": _instance,
    "at_index": _at_index,
    "contrapose": _contrapose,
    "sandwich": _sandwich,
    "split": _split,
    "factors": _factors,
    "divide": _divide,
    "both_sides": _both_sides,
    "replace": _equal,
    "let": _equal,
    "mean_value": _mean_value,
    "concave": _concave,
    "induction": _induction,
    "boxes": _intervals,
    "termwise": _termwise,
    "cauchy_schwarz": _cauchy_schwarz,
    "reindex": _reindex,
    "primitive": _primitive,
    "integral_test": _integral_test,
    "comparison": _comparison,
    "additive": _additive,
    "numerically": _intervals,
}


def _plainly(goal: Goal) -> Words:
    if not factor(goal.term).coefficient:
        return say("The two sides are equal once they are simplified.")
    claim = Relation(readable(goal.term), OPERATOR_OF[goal.signs], ZERO)
    return say("Simplified, this says that {}, which is clear on this range.", claim)


def _without_ones(f: Formula) -> Formula:
    f = f.map(_without_ones)
    if isinstance(f, Power) and f.base == formula(1):
        return formula(1)
    return mul(*f.factors) if isinstance(f, Mul) else f


def _spelled(words: Words, statement: Statement) -> Words:
    """With the names as their author spelled them."""
    names: dict[Name, Formula] = {n: n for n in statement.claim.variables() | statement.domain.names()}
    return _substituted(words, names)


def _substituted(words: Words, names: dict[Name, Formula]) -> Words:
    return Words(tuple(p.substitute(names) if isinstance(p, Formula | Relation) else p for p in words.pieces))
