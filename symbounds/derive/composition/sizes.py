"""The threshold of a bound as a bound in its own right: a sample size, which can be composed further."""

from __future__ import annotations

from symbounds.core.domain import Domain
from symbounds.core.errors import BadInput, Undecided
from symbounds.core.formula import ZERO, Name
from symbounds.core.steps import Step, say
from symbounds.derive.bound import Bound
from symbounds.derive.composition.record import history, joined
from symbounds.derive.invert import Inversion
from symbounds.notation.latex import latex
from symbounds.notation.quantities import quantity
from symbounds.notation.text import text


def sample_size(bound: Bound, inversion: Inversion, name: str) -> Bound:
    x, target = inversion.unknown, inversion.relation.right
    if name not in ("exact", "explicit", "simple"):
        raise BadInput(f"a sample size is exact, explicit or simple, not {name!r}.")
    if inversion.direction != ">=":
        raise BadInput(
            f"the bound is small for small {text(x)}, so {text(x)} is no sample size. Use `invert`."
        )
    if (form := inversion.form(name)) is None:
        raise Undecided(
            f"there is no {name} sample size: {text(inversion.reason(name))}. Ask for another `form`."
        )
    own = Domain(
        tuple(r for r in inversion.domain.relations if x in r.variables()), inversion.domain.integers & {x}
    )
    reached = target if bound.quantity is None else bound.quantity <= target
    surely = say(" with probability at least {}", 1 - bound.failure) if bound.failure else say("")
    outcome = say("the bound is at most {}" if bound.quantity is None else "{}", reached) + surely
    size: Name = quantity([latex(x) + "_{", ZERO, "}"])
    new = bound.amended(
        quantity=size,
        op="<=",
        expression=form.formula,
        domain=inversion.domain.without(x).where(*form.conditions),
        kind="sample size",
        failure=None,
        symmetric=None,
        caption=say("For {} with {}, {}.", own, x >= size, outcome),
        glossary=((size, say("the size beyond which {}", outcome)), *bound.glossary),
        proof=joined(bound.proof, inversion.proof(name)),
    )
    return new.amended(steps=(*history(bound), *form.steps, Step(say("Therefore"), new.statement)))
