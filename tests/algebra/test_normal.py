"""The normal form and the evident signs, against mpmath, on random formulas at random points."""

import random
from contextlib import suppress
from fractions import Fraction
from functools import cache
from itertools import product
from math import inf
from operator import eq, ge, gt, le, lt, ne

import mpmath
import pytest

from symbounds.algebra.calculus import derivative
from symbounds.algebra.factor import factor
from symbounds.algebra.literal import literal
from symbounds.algebra.normal import Normalizer, normalize, substitute
from symbounds.algebra.signs import NEGATIVE, NULL, POSITIVE
from symbounds.algebra.sums import align
from symbounds.algebra.term import variable
from symbounds.core.domain import Domain
from symbounds.core.errors import TooLarge, Undecided, Undefined
from symbounds.core.formula import (
    INFINITY,
    PI,
    Add,
    Big,
    Call,
    Choice,
    Constant,
    E,
    Mul,
    Name,
    Number,
    Power,
    Relation,
    call,
    formula,
)
from symbounds.core.functions import FUNCTIONS
from symbounds.notation.read import read_formula
from symbounds.prove.checker.bounds import eliminate, ends
from symbounds.prove.checker.goal import duties_of, knowledge

ROUNDS = 400
x, y, n, t = map(Name, "xynt")
NUMBERS = [Fraction(k) for k in (0, 1, -1, 2, -2, 3, "1/2", "-1/2", "1/3", "3/2", "-5/4", 4)]
EXPONENTS = [Fraction(k) for k in (0, -1, -1, 2, 2, -2, 3, "1/2", "1/2", "-1/2", "1/3", "3/2")]
COMMON = ["exp", "log", "log", "abs", "max", "min", "ceiling", "floor", "factorial", "binomial"]
COMPARISONS = {"<=": le, "<": lt, ">=": ge, ">": gt, "==": eq, "!=": ne}
IN_MPMATH = {
    "log_base": mpmath.log,
    "max": lambda *xs: max(xs),
    "min": lambda *xs: min(xs),
    "abs": abs,
    "ceiling": mpmath.ceil,
    "erfcinv": lambda v: mpmath.erfinv(1 - v),
    "W0": lambda v: mpmath.lambertw(v).real,
    "W-1": lambda v: mpmath.lambertw(v, -1).real,
}


@pytest.fixture(autouse=True)
def many_digits():
    with mpmath.workdps(80):
        yield


class NoValue(Exception):
    """The formula is undefined at the point."""


class Unclear(Exception):
    """The value is too large or too small to tell a tie from rounding."""


def value(f, point):
    """The value by the definitions alone. One within 1e-60 of a whole number is that number."""
    v = _value(f, point)
    whole = mpmath.nint(v)
    if abs(v) > 1e9 or 1e-60 <= abs(v - whole) < 1e-9:
        raise Unclear
    return whole if abs(v - whole) < 1e-60 else v


def _value(f, point):
    match f:
        case Number(q):
            return mpmath.mpf(q.numerator) / q.denominator
        case Constant(name):
            return +getattr(mpmath, name)
        case Name(args=()):
            return point[f]
        case Name(args=(index,)):
            return mpmath.sin(3 * value(index, point)) + 0.5  # one sequence among all
        case Choice(condition, then, otherwise):
            return value(then if holds(condition, point) else otherwise, point)
        case Big(kind, body, index, low, high):
            steps = range(int(value(low, point)), int(value(high, point)) + 1)
            terms = [value(body, point | {index: mpmath.mpf(k)}) for k in steps]
            return mpmath.fsum(terms) if kind == "sum" else mpmath.fprod(terms)
    args = [value(part, point) for part in f.parts]
    if isinstance(f, Add):
        return mpmath.fsum(args)
    if isinstance(f, Call):
        if not all(holds(need, point) for need in FUNCTIONS[f.function].domain(*f.args)):
            raise NoValue
        if f.function in ("exp", "erfc") and args[0] ** 2 > 100:
            raise Unclear
        return (IN_MPMATH.get(f.function) or getattr(mpmath, f.function))(*args)
    if isinstance(f, Power) and ((args[0] == 0 and args[1] < 0) or (args[0] < 0 and args[1] % 1)):
        raise NoValue
    result = mpmath.fprod(args) if isinstance(f, Mul) else args[0] ** args[1]
    if 0 < abs(result) < 1e-9:
        raise Unclear
    return result


def holds(relation, point):
    return COMPARISONS[relation.op](value(relation.left - relation.right, point), 0)


def sign_at(term, point):
    v = value(literal(term), point)
    return POSITIVE if v > 0 else NEGATIVE if v < 0 else NULL


def inside(context, point):
    return all(sign_at(term, point) & signs for term, signs in context.facts)


def agree(a, b):
    return abs(a - b) < 1e-25


def some_formula(rng, depth, names=(x, x, y, n), seen=None):
    """Parts are often repeated, so that things cancel."""
    seen = [] if seen is None else seen
    if seen and rng.random() < 0.2:
        return rng.choice(seen)
    if depth == 0 or rng.random() < 0.1:
        sequence = Name("g_{#1}", (names[-1] + rng.randint(-1, 1),))
        return rng.choice(
            [*names, *names, *map(formula, rng.sample(NUMBERS, 4)), rng.choice([E, PI, sequence])]
        )

    def part():
        return some_formula(rng, depth - 1, names, seen)

    def applied(name):
        return call(name, *(part() for _ in range(FUNCTIONS[name].arity or 2)))

    def big():
        limits = (rng.choice([0, 0, names[-1], -n][: 4 - k]) + formula(rng.randint(-1, 2)) for k in (0, 1))
        body = some_formula(rng, depth - 1, (*names, t, t))
        return Big(rng.choice(["sum", "sum", "product"]), body, t, *limits)

    makers = {
        lambda: part() + part(): 4,
        lambda: part() - part(): 4,
        lambda: part() * part(): 4,
        lambda: part() / part(): 3,
        lambda: Power(part(), formula(rng.choice(EXPONENTS))): 5,
        lambda: Power(part(), part()): 1,
        lambda: applied(rng.choice(COMMON)): 5,
        lambda: applied(rng.choice(sorted(FUNCTIONS))): 2,
        lambda: Choice(Relation(part(), rng.choice(sorted(COMPARISONS)), part()), part(), part()): 1,
        big: 2,
    }
    seen.append(rng.choices(list(makers), list(makers.values()))[0]())
    return seen[-1]


@cache
def trial(seed):
    """A formula, a point, and a domain that holds the point, often on its edge."""
    rng = random.Random(seed)
    exact = {x: rng.choice(NUMBERS), y: rng.choice(NUMBERS), n: Fraction(rng.randint(-2, 5))}
    point = {name: value(formula(q), {}) for name, q in exact.items()}
    offered = [(name, formula(q + gap)) for name, q in exact.items() for gap in rng.sample(NUMBERS[:9], 2)]
    offered += [(some_formula(rng, 2), some_formula(rng, 1)) for _ in range(3)]
    relations = []
    for left, right in rng.sample(offered, rng.randint(0, len(offered))):
        with suppress(NoValue, Unclear):
            candidates = (Relation(left, op, right) for op in COMPARISONS)
            relations.append(rng.choice([r for r in candidates if holds(r, point)]))
    return some_formula(rng, rng.randint(2, 4)), point, knowledge(Domain(tuple(relations), frozenset({n})))


def for_random_trials(law):
    """Run a law, which returns True where it had something to check."""

    def test():
        checked = 0
        for seed in range(ROUNDS):
            try:
                checked += bool(law(*trial(seed)))
            except (Unclear, TooLarge, Undecided):
                continue
            except (AssertionError, NoValue, Undefined) as error:
                raise AssertionError(f"trial {seed}: {trial(seed)}") from error
        assert checked > ROUNDS // 5

    return test


def value_if_defined(f, point):
    with suppress(NoValue):
        return value(f, point)
    return None


@for_random_trials
def test_a_context_holds_each_point_of_its_domain(f, point, context):
    assert inside(context, point)
    assert not context.is_empty
    return context.facts


@for_random_trials
def test_the_normal_form_has_the_value_of_the_formula(f, point, context):
    if (expected := value_if_defined(f, point)) is None:
        return False
    term = normalize(f, context)
    forms = [
        term,
        Normalizer(context).rebuild(term),
        align(Normalizer(context), term),
        factor(term).expanded(),
    ]
    with suppress(Undecided):  # that the limits of a sum are whole takes knowledge
        forms += [normalize(f), Normalizer(context).rebuild(normalize(f))]
    assert all(agree(value(literal(form), point), expected) for form in forms)
    return True


@for_random_trials
def test_where_a_formula_is_undefined_some_duty_fails(f, point, context):
    if value_if_defined(f, point) is not None:
        return False
    builder = Normalizer(context)
    try:
        builder.term(f)
    except Undefined:
        return True

    def fails(duty, at):
        with suppress(NoValue):
            return inside(duty.context, at) and not sign_at(duty.term, at) & duty.signs
        return False

    def places(duty):
        indices = [Name(a.label) for a in duty.context.integers if a.label[0] == "#"]
        ranges = product(map(mpmath.mpf, range(-8, 10)), repeat=len(indices))
        return (point | dict(zip(indices, ks, strict=True)) for ks in ranges)

    assert any(fails(duty, at) for duty in duties_of(builder) for at in places(duty))
    return True


@for_random_trials
def test_evident_signs_ranges_and_wholeness_are_true(f, point, context):
    if (v := value_if_defined(f, point)) is None:
        return False
    term = normalize(f, context)
    for near in [term, *(term + fact.term for fact in context.facts), *(a.term for a in term.atoms())]:
        assert sign_at(near, point) & context.sign(near)
    low, high = (
        value(formula(end), {}) if abs(end) < inf else end for end in context.range(term).interval.ends()
    )
    assert low - v < 1e-25 and v - high < 1e-25
    assert not context.whole(term) or v % 1 == 0
    return True


@for_random_trials
def test_the_bounds_on_a_variable_hold_and_so_does_what_is_left_without_it(f, point, context):
    lower, upper = ends(context, a := variable("x"))
    for end, side in [*((end, 1) for end in lower), *((end, -1) for end in upper)]:
        assert sign_at((a.term - end.value) * side, point) & (POSITIVE if end.strict else POSITIVE | NULL)
    assert inside(eliminate(context, a), point)
    return lower + upper


@for_random_trials
def test_substitution_commutes_with_evaluation(f, point, context):
    new = {x: y * y - x, y: x / 2, n: n + 1}
    if (expected := value_if_defined(f, {name: value(g, point) for name, g in new.items()})) is None:
        return False
    term = normalize(f, knowledge(Domain(integers=frozenset({n}))))
    moved = substitute(term, {variable(name.text): normalize(g) for name, g in new.items()}, context)
    assert agree(value(literal(moved), point), expected)
    return True


@for_random_trials
def test_the_derivative_is_the_limit_of_difference_quotients(f, point, context):
    h, middle = mpmath.mpf(10) ** -7, point[x] + mpmath.euler / 8
    left, right = (value_if_defined(f, point | {x: middle + step}) for step in (-h, h))
    if left is None or right is None or left == right:
        return False
    term = normalize(f, knowledge(Domain(integers=frozenset({n}))))
    slope = value(literal(derivative(term, variable("x"))), point | {x: middle})
    assert mpmath.almosteq(slope, (right - left) / (2 * h), 1e-5, 1e-5)
    return True


@pytest.mark.parametrize("name", sorted(FUNCTIONS))
def test_the_table_of_functions(name):
    function, rng, checked = FUNCTIONS[name], random.Random(name), 0
    h, holes = mpmath.mpf(10) ** -6, (x, y)[: function.arity or 2]
    f = call(name, *holes)
    for _ in range(40):
        point = {hole: mpmath.mpf(rng.uniform(-1, 1) * rng.choice([0.35, 1, 3])) for hole in holes}
        if (v := value_if_defined(f, point)) is None:
            continue
        checked += 1
        slope = (value(f, point | {x: point[x] + h}) - value(f, point | {x: point[x] - h})) / (2 * h)
        low, high = (end if INFINITY not in end.walk() else f for end in function.range)
        assert value(low, point) <= v <= value(high, point)
        assert not function.slope or slope * function.slope > 0
        assert not function.odd or agree(value(f, {x: -point[x]}), -v)
        assert not function.definition or agree(value(function.definition(*holes), point), v)
        assert not function.derivative or mpmath.almosteq(value(function.derivative(x), point), slope, 1e-4)
    assert checked
    assert not function.at_zero or value(f, {x: mpmath.mpf(0)}) == value(function.at_zero, {})


@pytest.mark.parametrize(
    "text",
    [
        "abs(" * 40 + "x" + " - 1)" * 40,
        "(1 + a + b + c)^12 * (1 + d + f + g)^12",
    ],
    ids=["nested kinks", "product of long sums"],
)
def test_a_form_that_would_fill_the_memory_is_refused(text):
    with pytest.raises(TooLarge):
        normalize(read_formula(text))


def test_a_long_number_is_not_tested_for_primality():
    difference = read_formula("log(6^500*(10^20000 + 1)) - log(10^20000 + 1)")
    assert normalize(difference) == normalize(read_formula("500*log(6)"))


def test_each_of_many_nested_reciprocals_is_taken_once():
    f = x
    for _ in range(100):
        f = 1 / f
    assert normalize(f) == variable("x").term


@pytest.mark.parametrize("text", ["(1 + a^2 + b^2 + c^2 + d^2)^60", "exp(1000*log(1 + a^2 + b^2))"])
def test_a_power_too_long_to_multiply_out_stays_whole_and_keeps_its_sign(text):
    everywhere = knowledge(Domain())
    term = normalize(read_formula(text), everywhere)
    assert len(term) == 1
    assert everywhere.sign(term) == POSITIVE


@pytest.mark.parametrize(
    ("text", "same"),
    [
        ("(-1)^(n + 1)", "-(-1)^n"),
        ("(-1)^(2*n)", "1"),
        ("(-2)^n*(-3)^n", "6^n"),
        ("(-1)^(n^2 - 3*n)*(-1)^n", "(-1)^(n^2)"),
    ],
)
def test_powers_of_minus_one(text, same):
    whole = knowledge(Domain(integers=frozenset({n})))
    assert normalize(read_formula(text), whole) == normalize(read_formula(same), whole)
