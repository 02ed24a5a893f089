"""Claims about a size: that an author's own is sufficient, and that it meets the hypotheses by itself."""

from symbounds.core.domain import Domain, Statement
from symbounds.core.errors import BadInput, Undecided
from symbounds.core.formula import Formula, Relation
from symbounds.core.steps import Form, Step, say
from symbounds.derive.inversion.argument import Argument, lemma
from symbounds.derive.inversion.forms import Found, Sufficient, operations
from symbounds.derive.inversion.problem import Problem
from symbounds.notation.text import text
from symbounds.numeric.certified import approximate
from symbounds.prove.domains import settle
from symbounds.prove.proof import Proof
from symbounds.prove.prover import prove
from symbounds.prove.refute import refute

_COMPARISONS = 4


def suffices(ours: Sufficient, size: Formula) -> Found:
    """By comparison with one of our own sizes, or else by a direct search."""
    problem = ours.problem
    relation, x = problem.relation, problem.unknown
    if strangers := sorted(map(text, size.names() - (problem.names - {x}))):
        raise BadInput(
            f"a size for {text(x)} is a formula in the parameters, but {text(size)} holds {strangers[0]}."
        )
    settle([size], problem.domain)
    beyond = problem.domain.where(problem.beyond(size))
    defined = lemma(size <= size, problem.domain).proof()
    if (point := refute(relation, beyond, thorough=False)) is None and defined:
        nearer = [c for c in ours.candidates if not ours.cloud.short_of(size, c.formula, problem.sense)]
        for candidate in sorted(nearer, key=lambda c: operations(c.formula))[:_COMPARISONS]:
            further = Relation(size, problem.direction, candidate.formula)
            compared = lemma(further, problem.domain.without(x))
            if compared.inferences is not None and (found := ours.proved(candidate)) and found.argument:
                argument = Argument(Statement(relation, beyond), (compared.at(), found.argument.at()))
                if proof := argument.proof():
                    return Found(
                        Form(size, (*found.form.steps, Step(say("Finally,"), further))), proof + defined
                    )
        if proof := prove(relation, beyond):
            return Found(Form(size, proof.steps), proof + defined)
    if (point := point or refute(relation, beyond)) is None:
        raise Undecided(
            f"{text(problem.beyond(size))} was neither proved sufficient for {text(relation)} nor refuted."
            " Try a larger constant, or a shape nearer to that of `.simple`."
        )
    where = ", ".join(f"{text(name)} = {text(point[name])}" for name in sorted(point, key=text))
    left, right = (approximate(side, point) for side in (relation.left, relation.right))
    raise BadInput(
        f"{text(problem.beyond(size))} is not sufficient for {text(relation)}: at {where} the left side"
        f" is {left} and the right side {right}. Choose a safer size, or narrow the assumptions."
    )


def meets(problem: Problem, size: Formula) -> dict[Relation, Proof | None]:
    """No hypothesis on the unknown is used, except that it is whole."""
    x = problem.unknown
    hypotheses = [r for r in problem.domain.relations if x in r.variables()]
    parameters = problem.domain.without(x)
    domain = parameters.where(problem.beyond(size)) & Domain(integers=problem.domain.integers)
    return {hypothesis: prove(hypothesis, domain) for hypothesis in hypotheses}
