"""The threshold of a bound as a bound in its own right: a sample size, which can be composed further."""

from __future__ import annotations

from itertools import count

from symbounds.core.errors import BadInput, Undecided
from symbounds.core.formula import formula
from symbounds.core.steps import Step, say
from symbounds.derive.bound import Bound
from symbounds.derive.composition.record import history, joint_proof, variables
from symbounds.derive.invert import Inversion
from symbounds.notation.latex import latex
from symbounds.notation.quantities import quantity
from symbounds.notation.text import text
from symbounds.prove.domains import added


def sample_size(bound: Bound, inversion: Inversion, name: str) -> Bound:
    """The bound m_0 <= form, where m_0 is the threshold of the inversion and m its unknown."""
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
    on_unknown = added(inversion.domain, inversion.domain.without(x))
    outcome = (
        say("{}", bound.quantity <= target) if bound.quantity else say("the bound is at most {}", target)
    )
    if bound.failure:
        outcome += say(" with probability at least {}", 1 - bound.failure)
    taken = variables(bound) | inversion.domain.names() | target.variables()
    size = next(m_k for k in count() if (m_k := quantity([latex(x) + "_{", formula(k), "}"])) not in taken)
    new = bound.amended(
        quantity=size,
        op="<=",
        expression=form.formula,
        domain=inversion.domain.without(x).where(*form.conditions),
        kind="sample size",
        failure=None,
        symmetric=None,
        caption=say("For {} with {}, {}.", on_unknown, x >= size, outcome),
        glossary=((size, say("the size beyond which {}", outcome)), *bound.glossary),
        proof=joint_proof(bound.proof, inversion.proof(name)),
    )
    return new.amended(steps=(*history(bound), *form.steps, Step(say("Therefore"), new.statement)))
