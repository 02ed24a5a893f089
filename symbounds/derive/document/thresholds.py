"""How an inversion is worded: "If m ≥ ..., then ...", and its other forms after that."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from itertools import islice

from symbounds.core.domain import Domain
from symbounds.core.errors import BadInput, SymboundsError, Undecided
from symbounds.core.formula import Call, Order, Relation
from symbounds.core.steps import Form, Words, say
from symbounds.derive.bound import Bound
from symbounds.derive.composition.record import refuse_misprint
from symbounds.derive.composition.substitution import require_fixed_in_advance
from symbounds.derive.document.blocks import Display, Part
from symbounds.derive.document.citing import (
    bound_of,
    cited_as,
    described,
    existence,
    explained,
    introduce,
    label_of,
    setting_of,
    stated_bound,
)
from symbounds.derive.document.draft import Draft
from symbounds.derive.document.phrases import approaching, asymptotically, conjunction, narrated, shortened
from symbounds.derive.document.request import Request, Wording, sentence
from symbounds.derive.document.sentences import joined
from symbounds.derive.document.setting import Setting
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
    if bound:
        introduce(draft, bound)
    wanted = asked.forms or [next((name for name in SIZES if size.form(name)), "simple")]
    forms = {name: form_of(size, name, draft) for name in wanted}
    if len(forms) > 1 and any(name not in SIZES + ASYMPTOTICS for name in forms):
        raise BadInput("a formula of your own needs a statement of its own. Give it as `form`.")
    beyond = {name: past_form(size, name, form) for name, form in forms.items() if name not in ASYMPTOTICS}
    conditions = [relation for form in forms.values() for relation in form.conditions]
    domain = asked.hypotheses(claim.variables(), size.setting.where(*conditions))
    on_unknown = [relation for relation in domain.relations if size.unknown in relation.variables()]
    met: list[Relation] = []  # the hypotheses on the unknown that need not be stated
    if beyond and asked.recalls(size):
        conditions += _essential(on_unknown, domain)
    elif beyond:
        met = _met(
            on_unknown, size, domain, [relation.map(draft.scope.expanded) for relation in beyond.values()]
        )

    stated = replace(domain, relations=tuple(r for r in domain.relations if r not in met))
    body = _opening(size, stated, conditions, asked)
    _add_sizes(body, size, beyond, asked)
    for name in filter(ASYMPTOTICS.__contains__, forms):
        body.append(sentence(body, _asymptotics(size, name, forms[name])))
    unseen = bound.meanings.keys() - claim.variables() if bound and _in_words(bound, asked) else set()
    body.append(explained(draft, bound, unseen))

    setting = Setting(domain.where(*islice(beyond.values(), 1)))
    computed = tuple(what for name, what in _UNCHECKED.items() if name in forms)
    wording = Wording(body, setting, (claim,) if beyond else (), "proved", computed=computed)
    _add_proof(wording, size, forms, draft)
    if bound and not asked.recalls(size):
        _add_source(wording, size, bound, met, draft)
    return wording


def _opening(size: Inversion, stated: Domain, conditions: list[Relation], asked: Request) -> list[Part]:
    """The sentences before the first "If". A tuned parameter is chosen later, so it is left out here."""
    bound, exists = bound_of(size), Words()
    if isinstance(size, TunedInversion):
        stated = stated.without(size.parameter)
    if bound and (bound.quantity or _in_words(bound, asked)):  # the conclusion is then more than algebra
        refuse_misprint(bound)
        exists, stated = existence(bound, stated)
        if isinstance(size, TunedInversion):
            _require_tunable(size, bound)
    return asked.opening(stated, exists, *setting_of(asked.draft, bound), of=size, needing=conditions)


def _require_tunable(size: TunedInversion, bound: Bound) -> None:
    if size.parameter in bound.constants:
        raise BadInput(
            f"{text(size.parameter)} is an unspecified constant, so it cannot be tuned. Leave `tune` out."
        )
    if size.chosen:
        require_fixed_in_advance(bound, size.parameter, size.chosen.equation.right)


def _add_proof(wording: Wording, size: Inversion, forms: dict[object, Form], draft: Draft) -> None:
    """If the engine's arguments do not reach the author's own formula, that is checked as a claim."""
    wording.proof = narrated(step for form in forms.values() for step in form.steps)
    for own in (form for name, form in forms.items() if name not in SIZES + ASYMPTOTICS):
        wording.authority = "open"
        with suppress(SymboundsError):
            wording.proof = narrated(size.suffices(draft.scope.expanded(own.formula)).steps)
            wording.authority = "proved"
    if isinstance(size, TunedInversion) and wording.claims and (choice := size.chosen):
        wording.proof[:0] = [say("At {}, the inequality reads", choice.equation), Display(choice.relation)]
        if size.is_best:
            wording.body.append(say("No other {} does better.", size.parameter))


def _add_source(wording: Wording, size: Inversion, bound: Bound, met: list[Relation], draft: Draft) -> None:
    """Name the bound that was inverted, and open the proof with its hypotheses that the size meets."""
    is_stated = label_of(draft, bound) is not None
    if not is_stated:
        wording.name, wording.cites = say("from {}", bound.source) if bound.source else Words(), True
    if needed := tuple(r for r in met if r in bound.domain.relations and len(r.names()) > 1):
        source = cited_as(draft, bound) if is_stated else say("the bound")
        satisfied = conjunction(Domain(needed))
        wording.preamble = [say("Any such {} satisfies {}, as {} requires.", size.unknown, satisfied, source)]


def past_form(size: Inversion, name: object, form: Form) -> Relation:
    """That the unknown is past this form. A strict inequality fails at its exact root."""
    if name == "exact" and size.relation.op in ("<", ">"):
        return size.unknown > form.formula if size.direction == ">=" else size.unknown < form.formula
    return Relation(size.unknown, size.direction, form.formula)


def _met(
    hypotheses: list[Relation], size: Inversion, domain: Domain, beyond: list[Relation]
) -> list[Relation]:
    """The hypotheses on the unknown that follow from each of these sizes."""
    free = domain.without(size.unknown) & Domain(integers=domain.integers & {size.unknown})
    return [needed for needed in hypotheses if all(prove(needed, free.where(past)) for past in beyond)]


def _essential(relations: list[Relation], domain: Domain) -> list[Relation]:
    """Without a plain limit such as m > 0, if it follows from the rest."""

    def follows(limit: Relation) -> bool:
        rest = tuple(r for r in domain.relations if len(r.names()) > 1 or r not in relations)
        return prove(limit, replace(domain, relations=rest), effort=QUICK) is not None

    return [relation for relation in relations if len(relation.names()) > 1 or not follows(relation)]


def _add_sizes(body: list[Part], size: Inversion, beyond: dict[object, Relation], asked: Request) -> None:
    """The first size is stated as "If ..., then ...", and each later one in a sentence of its own."""
    taken = size.domain.names() | size.relation.variables() | asked.draft.names()
    short, where = shortened([relation.right for relation in beyond.values()], taken)
    for n, ((name, relation), formula) in enumerate(zip(beyond.items(), short, strict=True)):
        display = asked.numbered(replace(relation, right=formula))
        asked.draft.sizes.setdefault(size, {}).setdefault(name, display.label)
        clauses = joined(", and ", where[n], *_lambert(relation))
        clause = clauses and say("where {}", clauses)
        if n or asked.recalls(size):
            lead = say("the exact threshold is given by" if name == "exact" else "it is enough that")
            lead = lead if n else _choice(size) + lead
            body += [sentence(body, lead), display, clause and clause + say(".")]
        else:
            goal = say(", {}" if _choice(size) else " {}", _choice(size) + _goal(size, asked))
            then = say("{}then{}{}", clause and clause + say(", "), goal, asked.ending)
            body += [say("If"), display, then, say("This is the exact threshold." if name == "exact" else "")]


def _choice(size: Inversion) -> Words:
    chosen = size.chosen if isinstance(size, TunedInversion) else None
    return say("with {}, ", chosen.equation) if chosen else Words()


def _in_words(bound: Bound, asked: Request) -> bool:
    """Whether the conclusion is put in the bound's own words, as it is for a chance."""
    return bound.kind == "tail" and bool(bound.caption) and not asked.then


def _goal(size: Inversion, asked: Request) -> Words:
    """What follows from the size, in the bound's own terms if it has any."""
    claim, bound = size.relation, bound_of(size)
    if bound and _in_words(bound, asked):
        return say("{} is at most {}", described(bound), claim.right)
    if bound and bound.quantity is not None:
        chance = say("with probability at least {}, ", 1 - bound.failure) if bound.failure else Words()
        return chance + say("{}", replace(claim, left=bound.quantity))
    if (subject := stated_bound(asked.draft, size)) and claim.op == "<=":
        return say("{} is at most {}", subject, claim.right)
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
