"""Claims about a size: that an author's own is sufficient, and that it meets the hypotheses by itself."""

from symbounds.core.domain import Domain, Statement
from symbounds.core.errors import BadInput, Undecided
from symbounds.core.formula import Formula, Relation
from symbounds.core.steps import Form, Step, say
from symbounds.derive.inversion.argument import Argument, defined, searched
from symbounds.derive.inversion.inequality import Inequality
from symbounds.derive.inversion.sizes import Sizes
from symbounds.notation.text import text
from symbounds.numeric.certified import approximate
from symbounds.prove.domains import settle
from symbounds.prove.proof import Proof
from symbounds.prove.prover import prove
from symbounds.prove.refute import refute

_COMPARISONS = 4


def suffices(ours: Sizes, size: Formula) -> Form:
    """The argument that the size is sufficient: by comparison with one of our own, or by a direct search."""
    inequality, relation = ours.inequality, ours.inequality.relation
    if strangers := sorted(map(text, size.names() - (inequality.names - {inequality.x}))):
        raise BadInput(
            f"a size for {text(inequality.x)} is a formula in the parameters, but {text(size)} holds"
            f" {strangers[0]}."
        )
    settle([size], inequality.domain)
    claimed = inequality.from_on(size)
    beyond = inequality.domain.where(claimed)
    if (point := refute(relation, beyond, thorough=False)) is None and defined(
        size, inequality.domain
    ).proof():
        if steps := _by_comparison(ours, size):
            return Form(size, steps)
        if proof := prove(relation, beyond):
            return Form(size, proof.steps)
    if (point := point or refute(relation, beyond)) is None:
        raise Undecided(
            f"{text(claimed)} was neither proved sufficient for {text(relation)} nor refuted."
            " Try a larger constant, or a shape nearer to that of `.simple`."
        )
    where = ", ".join(f"{text(name)} = {text(point[name])}" for name in sorted(point, key=text))
    left, right = (approximate(side, point) for side in (relation.left, relation.right))
    raise BadInput(
        f"{text(claimed)} is not sufficient for {text(relation)}: at {where} the left side"
        f" is {left} and the right side {right}. Choose a safer size, or narrow the assumptions."
    )


def _by_comparison(ours: Sizes, size: Formula) -> tuple[Step, ...]:
    """The argument for a size of ours that this one is beyond, if the checker accepts the whole."""
    inequality = ours.inequality
    statement = Statement(inequality.relation, inequality.domain.where(inequality.from_on(size)))
    nearer = [c for c in ours.candidates if ours.sample.reaches(size, c.formula, inequality.sense)]
    for candidate in sorted(nearer, key=lambda c: c.operations)[:_COMPARISONS]:
        further = Relation(size, inequality.direction, candidate.formula)
        compared = searched(further, inequality.parameter_domain)
        whole = Argument(statement, (compared.at(), ours.argument(candidate).at()))
        if compared.inferences is not None and (found := ours.proved(candidate)) and whole.proof():
            return (*found.form.steps, Step(say("Finally,"), further))
    return ()


def meets(inequality: Inequality, size: Formula) -> dict[Relation, Proof | None]:
    """Each hypothesis on the unknown with its proof from the size, which may use only that x is whole."""
    domain = inequality.parameter_domain.where(inequality.from_on(size)) & Domain(
        integers=inequality.domain.integers
    )
    return {r: prove(r, domain) for r in inequality.domain.relations if inequality.x in r.variables()}
