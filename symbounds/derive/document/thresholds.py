"""How an inversion is worded: "If m ≥ ..., then ...", and its other forms after that."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace

from symbounds.core.domain import Domain
from symbounds.core.errors import BadInput, SymboundsError, Undecided
from symbounds.core.formula import Call, Order, Relation
from symbounds.core.steps import Form, Words, say
from symbounds.derive.bound import Bound
from symbounds.derive.composition.substitution import require_fixed_in_advance
from symbounds.derive.document.blocks import Display, Part
from symbounds.derive.document.bounds import (
    bound_of,
    cited_as,
    described,
    existence,
    explained,
    label_of,
    setting_of,
)
from symbounds.derive.document.chains import Setting
from symbounds.derive.document.draft import Draft
from symbounds.derive.document.phrases import approaching, asymptotically, conjunction, shortened, told
from symbounds.derive.document.results import Request
from symbounds.derive.document.statement import Wording
from symbounds.derive.invert import Inversion
from symbounds.derive.tune import TunedInversion
from symbounds.notation.read import read_formula
from symbounds.notation.text import text
from symbounds.prove.prover import QUICK, prove

SIZES, ASYMPTOTICS = ("simple", "explicit", "exact"), ("rate", "order")
_UNCHECKED = {"exact": "exact threshold", "rate": "asymptotics"}  # computed, but with no proof to replay


def form_of(size: Inversion, name: object, draft: Draft) -> Form:
    """A form by its name, or the author's own formula, as yet with no argument."""
    if name == "rate":
        if size.rate is None or (leading := size.rate.form("leading")) is None:
            raise Undecided("no rate was found. State `.rate_in(limit)` for a limit of your choice.")
        return leading
    if isinstance(name, str) and name in SIZES + ASYMPTOTICS:
        if (form := size.form(name)) is None:
            raise Undecided(
                f"there is no {name} form: {text(size.reason(name))}. Choose another, or your own."
            )
        return form
    formula, known = read_formula(name, draft.macros), (size.domain & draft.scope.domain).names()
    if strangers := draft.scope.expanded(formula).names() - known:
        raise BadInput(
            f"{min(map(text, strangers))} is neither a parameter nor a form."
            f" The forms are {', '.join(SIZES + ASYMPTOTICS)}."
        )
    return Form(formula)


def worded(size: Inversion, asked: Request) -> Wording:
    draft, bound, claim = asked.draft, bound_of(size), size.relation
    wanted = asked.forms or [next((name for name in SIZES if size.form(name)), "simple")]
    forms = {name: form_of(size, name, draft) for name in wanted}
    sizes = {name: form for name, form in forms.items() if name not in ASYMPTOTICS}
    own = [name for name in sizes if name not in SIZES]
    if own and len(forms) > 1:
        raise BadInput("a formula of your own needs a statement of its own. Give it as `form`.")
    conditions = [relation for form in forms.values() for relation in form.conditions]
    domain = asked.hypotheses(claim.variables(), size.setting.where(*conditions))
    beyond = [_beyond(size, name, form) for name, form in sizes.items()]
    on_unknown = [relation for relation in domain.relations if size.unknown in relation.variables()]
    if asked.recalls(size):
        met, conditions = [], [*conditions, *_essential(on_unknown * bool(sizes), domain)]
    else:
        met = [relation for relation in on_unknown if _meets(size, domain, beyond, relation, draft)]
    stated = replace(domain, relations=tuple(r for r in domain.relations if r not in met))
    tuned = size if isinstance(size, TunedInversion) else None
    stated = stated.without(tuned.parameter) if tuned else stated

    exists = Words()
    if bound and (bound.quantity or _in_words(bound, asked)):  # the conclusion is then more than algebra
        exists, stated = existence(bound, stated)
        if tuned and tuned.chosen:
            require_fixed_in_advance(bound, tuned.parameter, tuned.chosen.equation.right)

    body = asked.opening(stated, exists, *setting_of(draft, bound), of=size, needing=conditions)
    _add_sizes(body, size, dict(zip(sizes, beyond, strict=True)), asked)
    for name, form in forms.items():
        body += [asked.sentence(body, _asymptotics(size, name, form))] if name in ASYMPTOTICS else []
    setting = Setting(domain.where(*beyond[:1]))
    unseen = bound.meanings.keys() - claim.variables() if bound and _in_words(bound, asked) else set()
    wording = Wording([*body, explained(draft, bound, unseen)], setting, (claim,) * bool(sizes), "proved")
    wording.computed = tuple(_UNCHECKED[name] for name in _UNCHECKED if name in forms)
    wording.proof = told(step for form in forms.values() for step in form.steps)
    for formula in own:  # if the engine's own arguments do not reach it, it is checked like any claim
        wording.authority = "open"
        with suppress(SymboundsError):
            found = size.suffices(draft.scope.expanded(forms[formula].formula))
            wording.authority, wording.proof = "proved", told(found.steps)
    if tuned and sizes and (choice := tuned.chosen):
        wording.proof[:0] = [say("At {}, the inequality reads", choice.equation), Display(choice.relation)]
        wording.body += [say("No other {} does better.", tuned.parameter)] * tuned.is_best
    if bound and not asked.recalls(size):
        source = cited_as(draft, bound) if label_of(draft, bound) else say("the bound")
        if not label_of(draft, bound):
            wording.name, wording.cites = say("from {}", bound.source) if bound.source else Words(), True
        if needed := tuple(r for r in met if r in bound.domain.relations and len(r.names()) > 1):
            satisfied = say("Any such {} satisfies {}", size.unknown, conjunction(Domain(needed)))
            wording.preamble = [say("{}, as {} requires.", satisfied, source)]
    return wording


def _beyond(size: Inversion, name: object, form: Form) -> Relation:
    """A strict inequality fails at its exact root."""
    if name == "exact" and size.relation.op in ("<", ">"):
        return size.unknown > form.formula if size.direction == ">=" else size.unknown < form.formula
    return Relation(size.unknown, size.direction, form.formula)


def _meets(size: Inversion, domain: Domain, beyond: list[Relation], needed: Relation, draft: Draft) -> bool:
    """Whether a hypothesis on the unknown need not be stated, since each of these sizes meets it."""
    free = domain.without(size.unknown) & Domain(integers=domain.integers & {size.unknown})
    return bool(beyond) and all(prove(needed, free.where(b.map(draft.scope.expanded))) for b in beyond)


def _essential(relations: list[Relation], domain: Domain) -> list[Relation]:
    """Without a plain limit such as m > 0, if it follows from the rest."""

    def follows(limit: Relation) -> bool:
        rest = tuple(r for r in domain.relations if len(r.names()) > 1 or r not in relations)
        return prove(limit, replace(domain, relations=rest), effort=QUICK) is not None

    return [relation for relation in relations if len(relation.names()) > 1 or not follows(relation)]


def _add_sizes(body: list[Part], size: Inversion, beyond: dict[object, Relation], asked: Request) -> None:
    taken = size.domain.names() | size.relation.variables() | asked.draft.names()
    short, where = shortened([relation.right for relation in beyond.values()], taken)
    for n, ((name, relation), formula) in enumerate(zip(beyond.items(), short, strict=True)):
        display = Display(replace(relation, right=formula), asked.draft.label())
        asked.draft.sizes.setdefault(size, {}).setdefault(name, display.label)
        clauses = [*where[n], *_lambert(relation)]
        clause = say("where {}", say(", and ").join(clauses)) if clauses else Words()
        if n or asked.recalls(size):
            lead = say("the exact threshold is given by" if name == "exact" else "it is enough that")
            lead = lead if n else _choice(size) + lead
            body += [asked.sentence(body, lead), display, clause and clause + say(".")]
        else:
            goal = say(", {}" if _choice(size) else " {}", _choice(size) + _goal(size, asked))
            then = say("{}then{}{}", clause and clause + say(", "), goal, asked.gloss)
            body += [say("If"), display, then, say("This is the exact threshold." * (name == "exact"))]


def _choice(size: Inversion) -> Words:
    chosen = size.chosen if isinstance(size, TunedInversion) else None
    return say("with {}, ", chosen.equation) if chosen else Words()


def _in_words(bound: Bound, asked: Request) -> bool:
    """Whether the conclusion is put in the bound's own words, as it is for a chance."""
    return bound.kind == "tail" and bool(bound.caption) and not asked.then


def _goal(size: Inversion, asked: Request) -> Words:
    claim, bound = size.relation, bound_of(size)
    if bound and _in_words(bound, asked):
        return say("{} is at most {}", described(bound), claim.right)
    if bound and bound.quantity is not None:
        chance = say("with probability at least {}, ", 1 - bound.failure) if bound.failure else Words()
        return chance + say("{}", replace(claim, left=bound.quantity))
    if bound and label_of(asked.draft, bound) and claim.op == "<=":
        return say("the bound of {} is at most {}", cited_as(asked.draft, bound), claim.right)
    return say("{}", claim)


def _lambert(relation: Relation) -> list[Words]:
    used = {part.function for part in relation.right.walk() if isinstance(part, Call)}
    branches = {"W-1": (-1, "lower"), "W0": (0, "principal")}
    return [
        say("{} is the {} branch of Lambert’s function", read_formula(f"$W_{{{k}}}$"), branch)
        for function, (k, branch) in branches.items()
        if function in used
    ]


def _asymptotics(size: Inversion, name: object, form: Form) -> Words:
    x = size.unknown
    if name == "order" or size.rate is None:
        order = Order(x, "O" if size.direction == ">=" else "Omega", form.formula)
        return say("the threshold is {}, uniformly in the parameters.", order)
    limit = approaching(*size.rate.question.limit)
    return say("as {}, the threshold satisfies {}.", limit, asymptotically(x, form.formula))
