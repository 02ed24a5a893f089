"""A proof as a short argument. Bookkeeping is left out, and a long proof is told only to some depth."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from symbounds.algebra.calculus import derivative
from symbounds.algebra.factor import cancel, factor
from symbounds.algebra.readable import readable, readable_relation
from symbounds.algebra.signs import ANY, NULL, OPERATOR_OF
from symbounds.algebra.term import BINDERS, ONE
from symbounds.core.domain import Statement
from symbounds.core.formula import INFINITY, ZERO, Big, Formula, Mul, Name, Power, Relation, equal, mul
from symbounds.core.formula import ONE as UNITY
from symbounds.core.steps import Step, Words, say
from symbounds.prove.checker.algebraic import divided
from symbounds.prove.checker.analytic import value_at
from symbounds.prove.checker.context import Fact
from symbounds.prove.checker.goal import Goal, as_variable, goals_of
from symbounds.prove.checker.replay import RULES, Inference, open_goals

if TYPE_CHECKING:
    from symbounds.prove.proof import Proof

_MOST_SENTENCES = 14
_BOOKKEEPING = ("forget", "factors", "sandwich", "at_index")


def narrate(proof: Proof) -> tuple[Step, ...]:
    return tuple(Step(words) for statement, found in proof.parts for words in _argument(statement, found))


def _argument(statement: Statement, inferences: tuple[Inference, ...]) -> list[Words]:
    goals = goals_of(statement)
    main = Node(goals[-1], dict(zip(open_goals(goals), inferences, strict=True)).get(goals[-1]))
    if main.is_plain:
        return [_spelled(_plainly(main.goal), statement)]
    sentences: list[Words] = []
    was_cut = False
    for depth in range(1, 12):
        deeper = list(_tell(main, depth))
        if sentences and len(deeper) > _MOST_SENTENCES:
            was_cut = True
            break
        sentences = deeper
    sentences = sentences or [_plainly(main.goal)]
    closing = [say("The remaining steps are of the same kind, and were checked by machine.")] * was_cut
    return [_spelled(words, statement) for words in sentences] + closing


class Node:
    """A goal with its inference, which is None if the goal is evident."""

    def __init__(self, goal: Goal, inference: Inference | None) -> None:
        self.goal, self.rule = goal, inference.rule if inference else ""
        self.arguments: tuple[Any, ...] = inference.arguments if inference else ()
        self._premises = inference.premises if inference else ()
        self._children: list[Node] | None = None

    @property
    def children(self) -> list[Node]:
        """Every goal that the rule leaves, evident ones too."""
        if self._children is None:
            goals = RULES[self.rule](self.goal, *self.arguments) if self.rule else []
            proved = dict(zip(open_goals(goals), self._premises, strict=True))
            self._children = [Node(goal, proved.get(goal)) for goal in goals]
        return self._children

    @property
    def is_plain(self) -> bool:
        return not self.rule or (self.rule in _BOOKKEEPING and all(child.is_plain for child in self.children))

    @property
    def core(self) -> Node:
        """The first step below that is worth telling."""
        hard = [child for child in self.children if not child.is_plain] if self.rule in _BOOKKEEPING else []
        return hard[0].core if len(hard) == 1 else self

    @property
    def claim(self) -> Relation:
        return readable_relation(self.goal.term, self.goal.signs if self.goal.signs != ANY else NULL)


def _tell(node: Node, depth: int) -> Iterator[Words]:
    node = node.core
    if node.is_plain or not depth:
        return
    if node.rule == "let" and (old := node.arguments[1].atom) and old.head in ("name", *BINDERS):
        original = {Name(as_variable(node.arguments[0]).label): readable(old.term)}  # a mere renaming
        yield from (_substituted(words, original) for words in _tell(node.children[-1], depth))
        return
    if node.rule == "cases" and not _is_valley(node):
        test, signs = node.arguments
        for child, side in zip(node.children[-2:], (signs, ANY & ~signs), strict=True):
            case = readable_relation(*Fact.of(test, side))
            if child.is_plain and not child.goal.context.is_empty:
                yield say("If {}, this is clear.", case)
            elif not child.is_plain:
                yield say("Suppose that {}.", case)
                yield from _tell(child, depth - 1)
        return
    words, rest = _sentence(node)
    yield words
    rest = [child for child in rest if not child.is_plain]
    for child in rest:
        if len(rest) > 1 and depth > 1 and child.core.rule not in ("mean_value", "concave", "boxes"):
            yield say("It remains to show that {}.", child.claim)
        yield from _tell(child, depth - (len(rest) > 1))


def _is_valley(node: Node) -> bool:
    """Whether a split is at a point from which the term rises both ways."""
    right, left = (child.core for child in node.children[-2:])
    same = right.goal.term == left.goal.term and right.arguments[:2] == left.arguments[:2]
    return right.rule == left.rule == "mean_value" and same


def _sentence(node: Node) -> tuple[Words, list[Node]]:
    """What the step says, and the steps to tell after it."""
    children, f = node.children, readable(node.goal.term)
    last = children[-1] if children else node
    becomes = _outcome(last)
    match node.rule, node.arguments:
        case "cases", _:
            right, left = (child.core for child in children[-2:])
            x, start = right.arguments[:2]
            slope = _slope(right)
            text = "The derivative of {} in {} is {}, which has the sign of {}. "
            text += "So it is least at {}, where it is {}."
            at, value = equal(readable(x), readable(start)), _value(right)
            words = say(text, readable(right.goal.term), readable(x), slope, readable(x - start), at, value)
            slopes = [side.children[-1] for side in (right, left)]
            mirrored = (
                slopes[0].goal.term == -slopes[1].goal.term and slopes[0].core.rule == slopes[1].core.rule
            )
            return words, [*slopes[: 2 - mirrored], right.children[-2]]
        case "mean_value", _:
            return _monotone(node), children[:-3:-1]
        case "concave", (x, low, high):
            text = "Since {} is concave in {}, it is enough to check the ends {} and {}."
            return say(text, f, *map(readable, (x, low, high))), children
        case "induction", (x, start, _):
            opening = say("Use induction on {}, from {}. ", readable(x), readable(start))
            if last.rule == "split" and last.children[-2].is_plain:
                last = last.children[-1]
                opening += say(
                    "Given the claim for {}, the next step needs only that {}, ", readable(x), last.claim
                )
            else:
                opening += say("The step is to show that {}, ", last.claim)
            return opening + _outcome(last), [*children[:-1], last]
        case "boxes" | "numerically", _:
            return say("Interval arithmetic confirms that {} on this range.", node.claim), []
        case "have", (relation,):
            return say("We use that {}.", relation), children
        case "instance", (use,):
            fact = use.statement.claim.substitute(dict(use.values)).map(_without_ones)
            return say("By {}, {}.", use.statement.name or "a lemma", fact), [last]
        case "contrapose", _:
            return say("Suppose not. Then {} would contradict the hypothesis, ", last.claim) + becomes, [last]
        case "split", (part, signs):
            if children[-2].core.rule == "instance":
                cited = _sentence(children[-2].core)[0]
                return cited + (
                    say(" So it is enough that {}, ", last.claim) + becomes if last.goal.term else Words()
                ), [last]
            if not last.goal.term:
                return say("This gives {}.", node.claim), children
            return say(
                "Since {}, it is enough that {}, ", readable_relation(part, signs), last.claim
            ) + becomes, children
        case "divide", (divisor,):
            return say("Dividing by {} turns {} into {}.", readable(divisor), node.claim, last.claim), [last]
        case "both_sides", (_, function, *order):
            how = {"log": "Taking logarithms", "exp": "Exponentiating"}.get(
                function, "Squaring" if order == [2] else "Raising both sides to a power"
            )
            return say("{} turns {} into {}, ", how, node.claim, last.claim) + becomes, [last]
        case "replace", (old, new, _):
            return say(
                "With {} the claim is {}, ", equal(readable(old), readable(new)), last.claim
            ) + becomes, [last]
        case "let", (name, definition, *_):
            return say(
                "With {} the claim is {}, ", equal(readable(name), readable(definition)), last.claim
            ) + becomes, [last]
        case "termwise", (index, _, low, high, _):
            text = "Summing {} over {} from {} to {}"
            summing = say(text, children[-2].claim, *map(readable, (index, low, high)))
            return summing + (
                say(" leaves {}, ", last.claim) + becomes if last.goal.term else say(" gives the claim.")
            ), children[-2:]
        case "cauchy_schwarz", (index, a, b, low, high):
            ab, aa, bb = (
                Big("sum", readable(t), Name(as_variable(index).label), readable(low), readable(high))
                for t in (a * b, a * a, b * b)
            )
            return say("By the Cauchy-Schwarz inequality, {}.", ab**2 <= aa * bb), [last]
        case "primitive", (big, _, growth, signs, *_):
            how = "derivative" if big.atom.head == "integral" else "differences"
            verb = "evaluated" if signs == NULL else "bounded"
            return say(
                "{} is {} by comparing with the {} of {}.", readable(big), verb, how, readable(growth)
            ), children[-2:]
        case "additive", (big, point):
            return say("Cut the range of {} at {}.", readable(big), readable(point)), [last]
        case "sandwich", _:
            return say("We show that each side of {} is at most the other.", node.claim), children
    return say("It is enough that each factor of {} has the right sign.", f), children


def _outcome(node: Node) -> Words:
    if node.is_plain:
        return say("which holds by hypothesis." if node.rule == "at_index" else "which is clear.")
    return say("which is shown next.")


def _monotone(node: Node) -> Words:
    x, start, upward, _ = node.arguments
    f, slope = readable(node.goal.term), _slope(node)
    end = equal(readable(x), readable(start) if start is not None else -INFINITY if upward else INFINITY)
    is_limit = value_at(node.goal, as_variable(x), start, 1 if upward else -1)[2]
    least = say(
        "no less than its {} at {}, which is {}.", "limit" if is_limit else "value", end, _value(node)
    )
    if readable(x) not in slope.variables() and node.children[-1].is_plain:
        return say("Since {} {} with {}, it is {}", f, "rises" if upward else "falls", readable(x), least)
    signed = Relation(slope, ">=" if upward else "<=", ZERO)
    return say("The derivative of {} in {} is {}, so it is {}", f, readable(x), signed, least)


def _without_ones(f: Formula) -> Formula:
    f = f.map(_without_ones)
    if isinstance(f, Power) and f.base == UNITY:
        return UNITY
    return mul(*f.factors) if isinstance(f, Mul) else f


def _slope(node: Node) -> Formula:
    n, x = node.children[-1].goal.builder(), as_variable(node.arguments[0])
    return readable(divided(n, n.rebuild(derivative(node.goal.term, x)), ONE))


def _value(node: Node) -> Formula:
    x, start, upward, _ = node.arguments
    return readable(cancel(value_at(node.goal, as_variable(x), start, 1 if upward else -1)[0].term))


def _plainly(goal: Goal) -> Words:
    if not factor(goal.term).coefficient:
        return say("The two sides are equal once they are simplified.")
    return say(
        "Simplified, this says that {}, which is clear on this range.",
        Relation(readable(goal.term), OPERATOR_OF[goal.signs], ZERO),
    )


def _spelled(words: Words, statement: Statement) -> Words:
    """With the names as their author spelled them."""
    names: dict[Name, Formula] = {n: n for n in statement.claim.variables() | statement.domain.names()}
    return _substituted(words, names)


def _substituted(words: Words, names: dict[Name, Formula]) -> Words:
    return Words(tuple(p.substitute(names) if isinstance(p, Formula | Relation) else p for p in words.pieces))
