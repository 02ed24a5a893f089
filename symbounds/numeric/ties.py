"""Where more digits will never help: exact ties, and points at which a formula is undefined.

No ball can show that log(8)/log(2) is 3. But it can suggest the 3, and the normal form can then
prove it. Working from the leaves up, each subformula so proved rational is replaced by its value,
and each function's domain is checked on the way.
"""

from flint import arb

from symbounds.core.deadline import tick
from symbounds.core.errors import Undefined, tentatively
from symbounds.core.formula import (
    INFINITY,
    MINUS_ONE,
    Add,
    Big,
    Call,
    Choice,
    Formula,
    Mul,
    Name,
    Number,
    Power,
    Relation,
    exp,
    formula,
)
from symbounds.core.functions import FUNCTIONS
from symbounds.notation.text import text
from symbounds.numeric import balls
from symbounds.numeric.precision import INF, Real, as_fraction, is_finite, simple_rational_in
from symbounds.numeric.program import Program, compiled
from symbounds.numeric.sums import EXACT, SHORT, diverges

_EXPANDED = 100  # the longest sum that is searched for ties term by term


def value_of(x: Formula) -> Real:
    """The value of a constant formula at the current precision: exact, a ball, or nan."""
    return Program(x, ()).run(EXACT, ())


def normal_form(x: Formula) -> Formula:
    """The normal form of a formula, equal to it wherever it is defined; or the formula, if it has none."""
    from symbounds.algebra.literal import literal
    from symbounds.algebra.normal import normalize

    with tentatively():
        return literal(normalize(x))
    return x


def _is_zero(x: Formula) -> bool:
    return as_fraction(value_of(normal_form(x))) == 0


def _holds(relation: Relation) -> bool | None:
    gap = relation.left - relation.right
    value = value_of(gap)
    if not is_finite(value):
        return None
    verdict = balls.compare(value, relation.op, 0)
    return balls.compare(0, relation.op, 0) if verdict is None and _is_zero(gap) else verdict


def _undefined(x: Formula, cause: str) -> Undefined:
    return Undefined(f"{text(x)} is undefined: {cause}.")


def _check_power(x: Power, written: Formula) -> None:
    base, exponent = value_of(x.base), value_of(x.exponent)
    if base == 0 and exponent < 0:
        raise _undefined(written, "it divides by zero")
    if base < 0 and (exponent.q != 1 if type(exponent) is not arb else not exponent.contains_integer()):
        raise _undefined(written, "a negative number has no real root, and only whole powers")


def _check_call(x: Call, written: Formula) -> None:
    for need in FUNCTIONS[x.function].domain(*x.args):
        if _holds(need) is False:
            raise _undefined(written, f"it needs {text(need)}, which is false")


def terms_of(x: Big, most: int) -> Formula | None:
    """A short sum or product, written out."""
    low, high = as_fraction(value_of(x.low)), as_fraction(value_of(x.high))
    if x.kind == "integral" or low is None or high is None or high - low > most:
        return None
    if low.denominator > 1 or high.denominator > 1:
        raise _undefined(x, f"a {x.kind} needs whole limits")
    terms = tuple(x.body.substitute({x.index: formula(i)}) for i in range(int(low), int(high) + 1))
    return (Add if x.kind == "sum" else Mul)(terms) if terms else formula(int(x.kind == "product"))


def _settled_big(x: Big) -> Formula:
    x = Big(x.kind, x.body, x.index, settled(x.low), settled(x.high))
    finite = is_finite(value_of(x))
    if written_out := terms_of(x, _EXPANDED if finite else SHORT):
        return settled(written_out)
    if finite:
        return x
    low, high = value_of(x.low), value_of(x.high)
    if x.kind != "integral" and as_fraction(low) is not None and low <= high:
        for step in range(3):
            settled(x.body.substitute({x.index: x.low + step}))
    for end, side in ((low, -1), (high, 1)):
        improper = low < high and (x.kind == "integral" or (x.kind == "sum" and abs(end) == INF))
        if improper and diverges(compiled(x.body, (x.index,)), (), end, side):
            raise _undefined(x, "it diverges")
    return x


def settled(x: Formula) -> Formula:
    """An equal constant formula, with the ties that show at the current precision made exact."""
    tick()
    written = x
    match x:
        case Choice(condition, then, otherwise):
            verdict = _holds(condition.map(settled))
            return x if verdict is None else settled(then if verdict else otherwise)
        case Big():
            x = _settled_big(x)
        case Name():
            return x
        case _:
            x = x.map(settled)
    if isinstance(x, Power):
        _check_power(x, written)
    elif isinstance(x, Call):
        _check_call(x, written)
    return x if x == INFINITY else _recognised(x)


def _recognised(x: Formula) -> Formula:
    value = value_of(x)
    if (exact := as_fraction(value)) is not None:
        return Number(exact)
    lambert = x.args[0] if isinstance(x, Call) and x.function in ("W0", "W-1") else None
    if not value.is_finite():
        at_branch_point = lambert is not None and _holds(Relation(lambert, "==", -exp(-1)))
        return MINUS_ONE if at_branch_point else x
    if (simple := simple_rational_in(value)) is None or (exact := as_fraction(simple)) is None:
        return x
    guess = Number(exact)
    if lambert is not None and value != -1 and _is_zero(guess * exp(guess) - lambert):
        return guess
    return guess if _is_zero(x - guess) else x
