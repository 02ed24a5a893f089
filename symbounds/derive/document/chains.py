"""Chains of relations: reading their links, checking each, and what the whole chain shows."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from symbounds.core.domain import Domain
from symbounds.core.errors import BadInput
from symbounds.core.formula import Formula, Order, Relation
from symbounds.core.steps import Chain, Link, Words, say
from symbounds.derive.bound import Bound
from symbounds.derive.composition.inequality import joint_operator
from symbounds.derive.document.blocks import Display
from symbounds.derive.document.citing import cited_as, introduce
from symbounds.derive.document.draft import Draft
from symbounds.derive.document.phrases import naming
from symbounds.derive.document.places import Place, argument_places
from symbounds.derive.document.scope import Claim
from symbounds.derive.document.sentences import joined
from symbounds.derive.document.setting import Setting
from symbounds.notation.read import read_formula, read_relation

_SIGNS = ("<", ">", "=", "!=", "≤", "≥", "≠", r"\le", r"\ge", r"\ne")
_LINK = 'Write a link as "<= formula", ("<= formula", "reason") or ("<= formula", "reason", "cited").'


def chain(draft: Draft, start: object, typed: Sequence[object], setting: Setting, label: str | None) -> None:
    """Check a chain and write it. What it shows of its ends is then a fact, if it holds for certain."""
    first, links = _opening(draft, start)
    start_place, *places = argument_places(1 + len(typed))
    placed = [(link, start_place) for link in links]
    for link, place in zip(typed, places, strict=True):
        with draft.at(place):
            placed.append((_read_link(link, draft), place))
    if not placed:
        raise BadInput('a chain needs links after its start, such as ("<= formula", "reason").')
    before = draft.scope
    display = _checked(draft, first, placed, setting, label)
    if isinstance(start, Bound) and start.failure is not None:
        draft.scope = before
    draft.write(draft.lead_in(setting.words), display)


def _opening(draft: Draft, start: object) -> tuple[Formula, list[Link]]:
    """The start of a chain. A bound whose quantity has a name supplies the first link too."""
    if not isinstance(start, Bound):
        return read_formula(start, draft.macros), []
    if start.quantity is None or start.kind == "misprint":
        return start.expression, []
    reason = say("by {}", cited_as(draft, start))
    if start.failure is not None:
        reason += say(", with probability at least {}", 1 - start.failure)
    introduce(draft, start)
    return start.quantity, [
        Link(start.op, start.expression, reason, "proved" if start in draft.stated else "cited")
    ]


def _read_link(typed: object, draft: Draft) -> Link:
    parts = (typed,) if isinstance(typed, str) else typed
    if not isinstance(parts, tuple | list) or not parts or not isinstance(parts[0], str):
        raise BadInput(f"this is not a link. {_LINK}")
    relation, reason, *trust = (*parts, "") if len(parts) == 1 else parts
    if trust not in ([], ["cited"]) or (trust and not reason):
        raise BadInput(f'a link has a relation, a reason, and then only the word "cited". {_LINK}')
    if not relation.strip(" $\n").startswith(_SIGNS):
        raise BadInput(f"the link {relation[:40]!r} does not start with a relation sign. {_LINK}")
    # With 0 for the side that is missing, it can be read as a whole relation.
    whole = f"$0 {relation.strip()[1:]}" if relation.strip().startswith("$") else f"0 {relation}"
    read = read_relation(whole, draft.macros)
    return Link(read.op, read.right, draft.prose(reason), "cited" if trust else "unproved")


def _ends(start: Formula, links: Sequence[Link]) -> Relation:
    """What a chain shows of its first and last formulas."""
    signs = [link.op for link in links if link.op != "=="]
    if len({sign[0] for sign in signs}) > 1 or signs.count("!=") > 1:
        listed = " and ".join(sorted(set(signs)))
        raise BadInput(f"a chain with {listed} says nothing of its ends. Split it in two.")
    return Relation(start, joint_operator(link.op for link in links), links[-1].right)


def _checked(
    draft: Draft, start: Formula, placed: Sequence[tuple[Link, Place]], setting: Setting, label: str | None
) -> Display:
    """Check each link that is not proved or cited already. Its ends and its cited links become facts."""
    shown, scope = [_ends(start, [link for link, _ in placed])], setting.inside(draft.scope)
    left, needed, links, labels = start, Domain(), list[Link](), list[str]()
    for n, (link, place) in enumerate(placed, 1):
        claim, own = Relation(left, link.op, link.right), label if n == len(placed) else None
        labels.append(draft.label(own) if own is not None or link.status == "cited" else "")
        with draft.at(place):
            if link.status == "cited":
                draft.account.cited.append(labels[-1])
                scope = scope.knowing(Domain((claim,)))
                scope.require_consistent(Domain((claim,)))
                shown.append(claim)
            elif link.status == "unproved":
                checked = draft.check([claim], scope, link.reason)
                reason = joined(", ", link.reason, naming("if {}", checked.needed))
                link = replace(
                    link, reason=reason, status="proved" if checked.status == "proved" else "unproved"
                )
                needed &= checked.needed
        left = link.right
        links.append(link)
    draft.scope = setting.learned(draft.scope, shown, needed, labels[-1])
    return Display(Chain(start, tuple(links)), labels=tuple(labels))


def displays(claims: Sequence[Claim], label: str, aside: Words) -> list[Display]:
    """Links that follow one another share a display. The last has the label."""
    found: list[Claim | Chain] = []
    for before, claim in zip((None, *claims), claims, strict=False):
        last = found[-1] if before is not None and before.right == claim.left else None
        if isinstance(claim, Order) or not isinstance(last, Relation | Chain):
            found.append(claim)
        else:
            last = Chain(last.left, (Link(last.op, last.right),)) if isinstance(last, Relation) else last
            found[-1] = Chain(last.start, (*last.links, Link(claim.op, claim.right)))
    return [*map(Display, found[:-1]), Display(found[-1], label, aside)]
