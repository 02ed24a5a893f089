"""Sums and integrals in closed form: geometric sums, and those that the Gamma function gives."""

from __future__ import annotations

from symbounds.algebra.calculus import NoDerivative, derivative
from symbounds.algebra.factor import cancel, factor
from symbounds.algebra.normal import Normalizer, substitute
from symbounds.algebra.signs import NEGATIVE, NONNEGATIVE, POSITIVE, Knowledge, within
from symbounds.algebra.solve import collect
from symbounds.algebra.term import INFINITY, ONE, UNIT, ZERO, Atom, Term, number
from symbounds.asymptotics.scale import STRICT


def closed_form(known: Knowledge, a: Atom) -> Term | None:
    """A term that equals the sum or integral on the domain."""
    _, low, high = a.args
    if a.head == "integral":
        return _eulerian(Normalizer(known), a) if (low, high) == (ZERO, INFINITY) else None
    if low == -INFINITY or (high != INFINITY and not within(known.sign(high - low + 1), NONNEGATIVE)):
        return None
    return _geometric(Normalizer(known), a) or _by_gamma(Normalizer(known), a)


def degree(term: Term, t: Atom) -> Term | None:
    """p, if the term is a multiple of t^p for t > 0."""
    try:
        p = cancel(Normalizer().divide(t.term * derivative(term, t), term))
    except NoDerivative:
        return None
    return None if t in p.variables else p


def _geometric(n: Normalizer, a: Atom) -> Term | None:
    """(first - next)/(1 - r), if each summand is r times the one before."""
    (body, low, high), t = a.args, a.index
    if len(body) > 1 or any(b.head != "exp" and t in b.variables for b in body.atoms()):
        return None
    this, following = (substitute(body, {t: t.term + k}, n.known.with_integer(t)) for k in (0, 1))
    ratio = n.rebuild(n.divide(following, this))
    if t in ratio.variables or n.known.sign(ratio - 1) not in ({NEGATIVE} if high == INFINITY else STRICT):
        return None
    beyond = ZERO if high == INFINITY else substitute(body, {t: high + 1}, n.known)
    return n.divide(substitute(body, {t: low}, n.known) - beyond, 1 - ratio)


def _by_gamma(n: Normalizer, a: Atom) -> Term | None:
    """The sum of log u or of 1/u, where u = k t + b is positive.

    As t runs, u/|k| takes the values p, p + 1, ..., q. Their product is q!/(p - 1)!, and the sum of
    their reciprocals is digamma(q + 1) - digamma(p).
    """
    (body, low, high), t = a.args, a.index
    if len(body) > 1 or high == INFINITY or len(body.atoms()) != 1:
        return None
    is_log = body.atom is not None and body.atom.head == "log"
    if not is_log and body.atoms()[0].head not in ("name", "base"):
        return None
    u = body.atoms()[0].args[0] if is_log else n.power(body, -ONE)
    parts = {m.term: c for m, c in collect(u, t).items()}
    if parts.keys() - {ONE} != {t.term} or (way := n.known.sign(parts[t.term])) not in STRICT:
        return None
    step, ends = (parts[t.term], (low, high)) if way == POSITIVE else (-parts[t.term], (high, low))
    p, q = (n.divide(substitute(u, {t: end}, n.known), step) for end in ends)
    if not n.knows(p, POSITIVE):
        return None
    if is_log:
        return (high - low + 1) * n.log(step) + n.log(n.call("factorial", q)) - n.log(n.call("gamma", p))
    return n.divide(n.call("digamma", q + 1) - n.call("digamma", p), step)


def _eulerian(n: Normalizer, a: Atom) -> Term | None:
    """The integral over t > 0 of t^(s - 1) g(k t^p), where g(u) is exp(-u) or (1 + u)^(-r).

    With z = s/p it is k^(-z)/|p| times Euler's Gamma(z), or his Beta(z, r - z).
    """
    body, t = a.args[0], a.index
    others = [(f, e) for f, e in factor(body).factors.items() if degree(f, t) is None]
    if len(others) != 1:
        return None
    ((f, e),) = others
    is_exp = f.atom is not None and f.atom.head == "exp"
    if not (b := ONE if is_exp else collect(f, t).get(UNIT)):
        return None
    u = f.atoms()[0].args[0] * -e if is_exp else n.divide(f - b, b)
    power = cancel(n.multiply([body, n.power(f, number(-e))]))
    if not (p := degree(u, t)) or (d := degree(power, t)) is None:
        return None
    c, k = (substitute(x, {t: ONE}, n.known) for x in (power, u))
    z = n.divide(d + 1, p)
    if not all(n.knows(x, POSITIVE) for x in (b, k, z, ONE if is_exp else -e - z)):
        return None
    value = n.divide(c * n.power(k, -z) * n.call("gamma", z), n.call("abs", p))
    beta = ONE if is_exp else n.divide(n.call("gamma", -e - z), n.call("gamma", number(-e)))
    return value * beta * n.power(b, number(e))
