"""Quick questions about the region that a domain describes, answered by sampling and by evident signs."""

from functools import lru_cache

from symbounds.algebra.normal import normalize
from symbounds.algebra.signs import SIGNS_OF, within
from symbounds.core.domain import Domain
from symbounds.core.errors import tentatively
from symbounds.core.formula import Big, Formula, Relation
from symbounds.prove.prover import knowledge
from symbounds.prove.refute import refute, witness


@lru_cache(maxsize=4096)
def narrowed(domain: Domain, more: Domain | Relation) -> Domain:
    """The domain with more assumed, unless that is evident or leaves it no interior."""
    more = more if isinstance(more, Domain) else Domain((more,))
    both = domain & more
    if both == domain or (len(more.relations) == 1 and is_evident(more.relations[0], domain)):
        return domain
    return both if has_interior(both) else domain


def has_interior(domain: Domain) -> bool:
    """Whether a point is found at which every inequality holds strictly.

    None is sought if a relation holds an integral, for each point would then cost a quadrature.
    """
    relations = (*domain.relations, *(universal.relation for universal in domain.universals))
    if any(isinstance(x, Big) and x.kind == "integral" for r in relations for x in r.excess.walk()):
        return False
    with tentatively():
        return (
            witness(Domain(tuple(map(Relation.strict, relations)), domain.integers), thorough=False)
            is not None
        )
    return False


def is_evident(relation: Relation, domain: Domain) -> bool:
    with tentatively():
        known = knowledge(domain)
        return within(known.sign(normalize(relation.excess, known)), SIGNS_OF[relation.op])
    return False


def fails(claim: Relation, domain: Domain) -> bool:
    """Whether a counterexample is found, at a glance or else by a thorough search."""
    return refute(claim, domain, thorough=False) is not None or refute(claim, domain) is not None


def sides_cross(left: Formula, right: Formula, domain: Domain) -> bool:
    """Whether each side is the larger somewhere."""
    return fails(left <= right, domain) and fails(left >= right, domain)
