"""`Bound`: a statement `quantity <= formula`, with its hypotheses, its meaning and its source.

A bound as given is a premise: it is cited, not proved. Each method that makes a new bound from it
proves the algebra of that step or refuses, and records the step. This file holds the data and says
what each method means. The arguments are in `composition/`, which loads only when it is needed.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from copy import copy
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Literal, TypeAlias, get_args

from symbounds.core.deadline import DEFAULT_TIMEOUT, time_limit
from symbounds.core.domain import Domain
from symbounds.core.errors import BadInput
from symbounds.core.formula import Formula, Name, Operator, Relation
from symbounds.core.steps import Chain, Row, Step, Words, say
from symbounds.derive.document.prose import read_prose
from symbounds.notation.display import Shown
from symbounds.notation.quantities import PROBABILITY
from symbounds.notation.read import read_domain, read_formula, read_name, read_relation, read_values
from symbounds.notation.text import text

if TYPE_CHECKING:
    from symbounds.prove.proof import Proof

Kind: TypeAlias = Literal["value", "count", "tail", "confidence", "sample size", "misprint"]
Seconds: TypeAlias = float | None


@dataclass(frozen=True, init=False, repr=False, eq=False)
class Bound(Shown):
    """The statement that `quantity` is at most `formula` wherever `assume` holds.

    `formula` may be the whole inequality. `says` describes what is bounded, and `setting` gives the
    hypotheses that are not algebra; both may hold $mathematics$. `let` defines names that stand for
    parts. `constants` exist but are not specified, and `observed` names are computed from the sample.
    `signed` names have no lower limit, and are not to be taken as positive.

    The `kind` is "tail" for a probability, "confidence" for what holds except with probability
    `failure`, "count" for a quantity of at least 1, "sample size", "misprint" or plain "value".
    `symmetric` is True if the same bound holds for minus the deviation, or the hypothesis it then needs.
    """

    expression: Formula
    quantity: Formula | None
    op: Operator
    domain: Domain
    kind: Kind
    failure: Formula | None
    setting: tuple[Words, ...]
    caption: Words
    glossary: tuple[tuple[Name, Words], ...]
    constants: tuple[Name, ...]
    observed: tuple[Name, ...]
    symmetric: Words | None
    sources: tuple[str, ...]
    references: tuple[str, ...]
    notes: tuple[Words, ...]
    steps: tuple[Step, ...]
    proof: Proof | None
    origins: tuple[Bound, ...]  # every bound that it was made from
    trusted: tuple[Words, ...]  # what it rests on that is cited, not proved

    def __init__(
        self,
        formula: object,
        assume: object = None,
        *,
        says: str | Words = "",
        source: str = "",
        quantity: object = None,
        strict: bool = False,
        kind: Kind | None = None,
        failure: object = None,
        setting: object = (),
        meanings: Mapping[Any, str | Words] | None = None,
        let: object = None,
        constants: object = (),
        observed: object = (),
        signed: object = (),
        symmetric: bool | str = False,
        references: object = (),
        notes: object = (),
    ) -> None:
        left, op, right = _read_statement(formula, quantity, strict)
        parts, domain = read_values(let), read_domain(assume, formula, quantity)
        if not isinstance(meanings or {}, Mapping):
            raise BadInput('meanings must map names to text, as in {"m": "the sample size"}.')
        if kind == "confidence" and failure is None:
            failure = "delta"
        vars(self).update(
            expression=right.substitute(parts),
            quantity=left and left.substitute(parts),
            op=op,
            domain=replace(
                domain,
                relations=tuple(r.substitute(parts) for r in domain.relations),
                signed=frozenset(map(read_name, _listed(signed))),
            ),
            kind=_read_kind(kind, left, failure),
            failure=None if failure is None else read_formula(failure),
            setting=tuple(filter(None, map(read_prose, _listed(setting)))),
            caption=read_prose(says),
            glossary=tuple((read_name(name), read_prose(words)) for name, words in (meanings or {}).items()),
            constants=tuple(map(read_name, _listed(constants))),
            observed=tuple(map(read_name, _listed(observed))),
            symmetric=Words() if symmetric is True else read_prose(symmetric) if symmetric else None,
            sources=(str(source),) if source else (),
            references=tuple(map(str, _listed(references))),
            notes=tuple(map(read_prose, _listed(notes))),
            steps=(),
            proof=None,
            origins=(),
        )
        vars(self).update(trusted=(say("{}: {}", self.source, self.statement),))

    def amended(self, **fields: Any) -> Bound:
        """A copy with these fields changed. Nothing is proved: that is the business of the caller."""
        changed = copy(self)
        vars(changed).update({"origins": (*self.origins, self)}, **fields)
        return changed

    # What it states

    @property
    def formula(self) -> Any:
        """The right side, as a SymPy expression."""
        from symbounds.notation.sympy_bridge import to_sympy

        return to_sympy(self.expression)

    @property
    def statement(self) -> Relation | Formula:
        """The inequality, or its right side alone if the quantity has no name."""
        return self.expression if self.quantity is None else Relation(self.quantity, self.op, self.expression)

    @property
    def strict(self) -> bool:
        return self.op == "<"

    @property
    def says(self) -> Words:
        """The setting, what is bounded, and how surely."""
        surely = self.failure and say("The bound holds with probability at least {}.", 1 - self.failure)
        return say(" ").join([words for words in (*self.setting, self.caption, surely) if words])

    @property
    def meanings(self) -> dict[Name, Words]:
        """What the symbols stand for, of those that the statement and its hypotheses hold."""
        held = self.statement.variables().union(*(r.variables() for r in self.domain.relations))
        return {name: words for name, words in self.glossary if name in held}

    @property
    def subjects(self) -> set[Name]:
        """The names in its quantity that are not parameters."""
        return self.quantity.names() - self.domain.names() if self.quantity else set()

    @property
    def source(self) -> str:
        return "; ".join(self.sources)

    def rows(self) -> list[Row]:
        lists = {
            "says": [self.says] if self.says else [],
            "bound": [say("{}", self.statement)],
            "for": [say("{}", self.domain)] if self.domain != Domain() else [],
            "where": [say("{} is {}", name, words) for name, words in self.meanings.items()]
            + [say("{} is an unspecified constant", c) for c in self.constants if c not in self.meanings],
            "source": [say("{}", self.source)] if self.source else [],
            "note": list(self.notes),
            "steps": [_in_brief(step) for step in self.steps[1:]],
        }
        return [Row(label, lines[0], tuple(lines[1:])) for label, lines in lists.items() if lines]

    # Questions about it

    def evaluate(
        self, values: Any = None, digits: int | None = None, timeout: Seconds = DEFAULT_TIMEOUT
    ) -> Any:
        """Its value, right to `digits`. A point outside the hypotheses is an error that names one."""
        from symbounds.derive.composition.values import value_of

        with time_limit(timeout):
            return value_of(self, values, digits)

    def function(self, *names: object) -> Callable[..., Any]:
        """An mpmath function of these names: by default all of them, in alphabetical order."""
        from symbounds.numeric.evaluate import function

        order = tuple(map(read_name, names)) or tuple(sorted(self.expression.names(), key=_alphabetical))
        return function(self, order)

    def diff(self, name: object) -> Any:
        """The derivative of the right side, as a SymPy expression."""
        from symbounds.derive.composition.values import slope_of
        from symbounds.notation.sympy_bridge import to_sympy

        return to_sympy(slope_of(self, read_name(name)))

    def invert(self, unknown: object, at_most: object = None, assume: object = None, **options: Any) -> Any:
        """Where the right side is at most `at_most`, within the hypotheses. See `symbounds.invert`."""
        from symbounds.derive.invert import invert

        return invert(self, unknown, assume, at_most=at_most, **options)

    def demand(self, at_most: object, assume: object = None) -> tuple[Relation, Domain]:
        """That the right side is at most this, and the hypotheses. A new name for a chance lies in (0, 1)."""
        if at_most is None:
            raise BadInput('say how small the bound must be, as in at_most="delta".')
        target, domain = read_formula(at_most), read_domain(assume, at_most, self)
        if self.kind == "tail" and isinstance(target, Name) and target not in domain.names():
            domain = domain.where(target > 0, target < 1)
        return self.expression <= target, domain

    def optimize(self, over: object, assume: object = None, **options: Any) -> Any:
        """The least right side that the hypotheses allow. See `symbounds.optimize`."""
        from symbounds.derive.optimize import optimize

        return optimize(self, over, assume, **options)

    def rate(self, limit: object, assume: object = None, **options: Any) -> Any:
        """The leading term of the right side in a limit. See `symbounds.rate`."""
        from symbounds.derive.rate import rate

        return rate(self, limit, assume=assume, **options)

    def check(self, at_most: object, assume: object = None, **options: Any) -> Any:
        """Whether the right side is at most this formula, under the hypotheses. See `symbounds.check`."""
        from symbounds.prove.check import check

        return check(*self.demand(at_most, assume), **options)

    # New bounds from it

    def given(self, *assumptions: object, timeout: Seconds = DEFAULT_TIMEOUT) -> Bound:
        """The same bound under further hypotheses."""
        from symbounds.derive.composition.substitution import given

        with time_limit(timeout):
            return given(self, read_domain(assumptions))

    def where(self, values: object = None, /, timeout: Seconds = DEFAULT_TIMEOUT, **named: object) -> Bound:
        """Put formulas for variables, all at once, in the hypotheses too: `where(eps="eps - 2*alpha")`."""
        from symbounds.derive.composition.substitution import where

        with time_limit(timeout):
            return where(self, read_values(values) | read_values(named))

    def relaxed(self, *names: object) -> Bound:
        """The right side alone, with these whole variables (by default all) allowed to be real."""
        whole = self.domain.integers - (set(map(read_name, names)) or self.domain.integers)
        return self.amended(
            domain=replace(self.domain, integers=whole),
            quantity=None,
            kind="misprint" if self.kind == "misprint" else "value",
            failure=None,
            symmetric=None,
            notes=(
                *self.notes,
                say("The formula is extended to real values. It is a bound only at whole ones."),
            ),
        )

    def using(self, other: Bound, timeout: Seconds = DEFAULT_TIMEOUT) -> Bound:
        """Put the other bound for its quantity, wherever and at whatever arguments this one holds that."""
        from symbounds.derive.composition.nesting import using

        with time_limit(timeout):
            return using(self, _bound(other, "using"))

    def plus(self, other: Bound, timeout: Seconds = DEFAULT_TIMEOUT) -> Bound:
        """The sum of two bounds, such as an approximation error and an estimation error."""
        from symbounds.derive.composition.nesting import plus

        with time_limit(timeout):
            return plus(self, _bound(other, "plus"))

    def bounding(self, quantity: object, because: str, says: str = "") -> Bound:
        """The same bound on a quantity that is no larger than this one's. That is cited, not proved."""
        from symbounds.derive.composition.nesting import bounding

        return bounding(self, read_formula(quantity), read_prose(because), read_prose(says))

    def union(self, over: object, timeout: Seconds = DEFAULT_TIMEOUT) -> Bound:
        """The union bound over this many variables alike: a formula, or a `Bound` on a count."""
        from symbounds.derive.composition.probability import union

        with time_limit(timeout):
            return union(self, over if isinstance(over, Bound) else read_formula(over))

    def two_sided(self, because: str = "", timeout: Seconds = DEFAULT_TIMEOUT) -> Bound:
        """The bound on the absolute deviation. Unless it is known to be `symmetric`, cite a reason."""
        from symbounds.derive.composition.probability import two_sided

        with time_limit(timeout):
            return two_sided(self, read_prose(because))

    def confidence(
        self, delta: object = "delta", solve_for: object = None, timeout: Seconds = DEFAULT_TIMEOUT
    ) -> Bound:
        """From the chance of a deviation to the deviation that is exceeded with chance at most `delta`."""
        from symbounds.derive.composition.confidence import confidence

        with time_limit(timeout):
            return confidence(self, read_formula(delta), None if solve_for is None else read_name(solve_for))

    def tail(self, eps: object = "eps", timeout: Seconds = DEFAULT_TIMEOUT) -> Bound:
        """From a deviation at a given confidence to the chance of exceeding `eps`."""
        from symbounds.derive.composition.confidence import tail

        with time_limit(timeout):
            return tail(self, read_name(eps))

    def sample_size(
        self, unknown: object, at_most: object, form: str = "simple", timeout: Seconds = DEFAULT_TIMEOUT
    ) -> Bound:
        """The "simple", "explicit" or "exact" form of `invert`, as a bound that can be composed further."""
        from symbounds.derive.composition.sizes import sample_size

        return sample_size(self, self.invert(unknown, at_most, timeout=timeout), form)

    def weaken(self, formula: object, timeout: Seconds = DEFAULT_TIMEOUT) -> Bound:
        """A tidier right side, proved to be no smaller."""
        from symbounds.derive.composition.tuning import weaken

        with time_limit(timeout):
            return weaken(self, read_formula(formula))

    def tune(self, name: object, timeout: Seconds = DEFAULT_TIMEOUT) -> Bound:
        """Put in the best value of a free parameter."""
        from symbounds.derive.composition.tuning import tune

        with time_limit(timeout):
            return tune(self, read_name(name))

    def choose(self, values: object = None, /, timeout: Seconds = DEFAULT_TIMEOUT, **named: object) -> Bound:
        """Put in the author's value of a free parameter, and say what it loses beside the best."""
        from symbounds.derive.composition.tuning import choose

        with time_limit(timeout):
            return choose(self, read_values(values) | read_values(named))


def _in_brief(step: Step) -> Words:
    """The step on one line, with no more of a chain than its end."""
    shown = step.display
    if isinstance(shown, Chain):
        shown = Relation(shown.start, joint_operator(link.op for link in shown.links), shown.links[-1].right)
    return step.words if shown is None else say("{} {}", step.words, shown)


def joint_operator(ops: Iterable[Operator]) -> Operator:
    """How the ends of a chain compare, if its links all point one way."""
    return min(ops, key=("<", ">", "<=", ">=", "==", "!=").index)


def _read_statement(
    formula: object, quantity: object, strict: bool
) -> tuple[Formula | None, Operator, Formula]:
    try:
        relation = read_relation(formula)
    except BadInput:
        return (
            None if quantity is None else read_formula(quantity),
            "<" if strict else "<=",
            read_formula(formula),
        )
    relation = relation.mirrored() if relation.op in (">=", ">") else relation
    if quantity is not None or relation.op == "!=":
        raise BadInput(
            f"cannot make a bound of {text(relation)}. Write quantity <= formula, or each by its keyword."
        )
    return relation.left, "<" if strict else relation.op, relation.right


def _read_kind(kind: Kind | None, quantity: Formula | None, failure: object) -> Kind:
    if kind is not None and kind not in get_args(Kind):
        raise BadInput(f"{kind!r} is no kind of bound. The kinds are {', '.join(get_args(Kind))}.")
    return kind or evident_kind(quantity, failure)


def evident_kind(quantity: Formula | None, failure: object) -> Kind:
    is_chance = isinstance(quantity, Name) and quantity.text.startswith(PROBABILITY)
    return "confidence" if failure is not None else "tail" if is_chance else "value"


def _listed(x: object) -> list[object]:
    return list(x) if isinstance(x, list | tuple) else [x]


def _alphabetical(name: Name) -> tuple[str, str]:
    return name.text.lstrip("\\").casefold(), text(name)


def _bound(x: object, verb: str) -> Bound:
    if not isinstance(x, Bound):
        raise BadInput(f'`{verb}` takes a Bound, such as catalog["sauer"] or Bound("N <= 2^d"), not {x!r}.')
    return x
