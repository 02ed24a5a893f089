"""The checker against false claims, with no help from sampling; and what it takes on trust."""

import random
from fractions import Fraction
from functools import cache
from inspect import signature

import mpmath
import pytest
import sympy

import symbounds as sb
from symbounds.algebra.literal import literal
from symbounds.algebra.normal import normalize
from symbounds.algebra.signs import ANY, NONNEGATIVE, NONPOSITIVE, NULL, OPERATOR_OF, POSITIVE
from symbounds.algebra.term import ONE, atom, variable
from symbounds.core.domain import Domain, Statement
from symbounds.core.errors import SymboundsError, tentatively
from symbounds.core.formula import Name, Relation, formula
from symbounds.notation.read import read_domain, read_formula, read_relation
from symbounds.notation.sympy_bridge import to_sympy
from symbounds.prove.checker.classical import CLASSICAL
from symbounds.prove.checker.context import EVERYWHERE
from symbounds.prove.checker.goal import Goal, goals_of, knowledge
from symbounds.prove.checker.replay import RULES, apply, open_goals
from symbounds.prove.prover import THOROUGH, attempt, prove
from symbounds.prove.refute import refute
from symbounds.prove.search.library import LIBRARY
from symbounds.prove.search.sampling import points

MUTANTS, APPLICATIONS, BLIND_EFFORT = 3, 100, 300


def stated(line):
    claim, _, assume = line.partition(" for ")
    return Statement(read_relation(claim), read_domain(assume.split("; ") if assume else []))


def term(text, context=EVERYWHERE):
    return normalize(read_formula(text), context)


def is_proved_blindly(statement):
    return attempt(statement.claim, statement.domain, BLIND_EFFORT, blind=True).proof is not None


UNDEFINED_SOMEWHERE = [
    "x/x == 1",
    "exp(log(x)) == x",
    "sqrt(x)^2 >= 0",
    "log(x) - log(x) == 0 for x >= 0",
    "0*log(x) == 0",
    "1/(1/x) == x",
    "(1/x)^0 == 1",
    "x^y >= 0 for x >= 0",
    "(x^y)^2 >= 0 for x < 0",
    "max(2, -sqrt(x)) == 2",
    "tan(x)*cos(x) == sin(x)",
    "factorial(n) > 0 for n in Z",
    "Sum(1/t^2, (t, 0, T)) >= 0 for T in Z; T >= 0",
    "Sum(sqrt(x), (t, 1, T)) >= 0 for T in Z",
    "Sum(1/t, (t, 1, oo)) > 0",
    "Sum(x^t, (t, 0, oo)) >= 0 for 0 < x <= 1",
    "Sum(1/t, (t, 1, oo)) - Sum(1/t, (t, 1, oo)) == 0",
    "Product(2, (t, 1, oo)) > 0",
    "Integral(1/t^2, (t, -1, 1)) >= 0",
    "Integral(1/t, (t, 0, x)) >= 0 for x > 0",
    "Integral(t, (t, -oo, oo)) == 0",
    "Integral(t^(-p), (t, 1, oo)) == 1/(p - 1) for p > 0; p != 1",
    "Integral(1/t^2, (t, a, b)) == 1/a - 1/b for a < b; a != 0; b != 0",
    "Sum(1/(t - 1000)^2, (t, 1, oo)) > 0",
    "Sum((-1)^t, (t, 1, oo)) <= 1",
    "Sum((-1)^t*(1 + 1/t), (t, 1, oo)) <= 0",
    "Sum(x/t, (t, 1, oo)) >= 0 for x > 0",
    "(-8)^(1/3) == -2",
    "1/(sin(1)^2 + cos(1)^2 - 1)^2 >= 0",
    "Integral(sqrt(t)^2*exp(-t^2), (t, -oo, oo)) == 0",
]
FALSE = [
    "Product(1/2, (t, 1, oo)) > 0",
    "Product(1 - x, (t, 1, oo)) > 0 for 0 < x < 1",
    "x^y == 0 for x == 0; y >= 0",
    "x^y > 0 for x >= 0; y >= 0",
    "x^n >= 0 for n in Z; n >= 1",
    "sqrt(x^2) == x",
    "(x^2)^(3/2) == x^3",
    "log(x^2) >= log(y^2) for x >= y; x != 0; y != 0",
    "x - 1/x >= -3/2 + x/2 - 1/2 for x >= -2; x != 0",
    "1/x <= 1/y for x >= y; x^2 > 1; y^2 > 1",
    "exp(x) > 1 + x",
    "log(x) < x - 1 for x >= 1",
    "n + sin(2*pi*n)/2 - 2*n >= 0 for n in Z; n >= 0",
    "x >= 1 for x > 0; n in Z",
    "n/2 >= 1 for n in Z; n/2 > 0",
    "2^n >= n^2 for n in Z; n >= 0",
    "ceiling(x) > x",
    "floor(2*x) == 2*floor(x)",
    "binomial(n, k) >= 1 for n in Z; k in Z; n >= 0; k >= 0",
    "Sum(1, (t, 1, T)) == T for T in Z",
    "Sum(t, (t, 1, T)) == T*(T + 1)/2 for T in Z",
    "Sum(exp(t), (t, 1, T)) > 0 for T in Z; T >= 0",
    "Sum(t*T, (T, 1, t)) == t^3 for t in Z; t >= 1",
    "Integral(exp(t), (t, 0, x)) >= 0",
    "Sum(g_t, (t, 1, T)) == T*g_t for T in Z; T >= 1; t in Z",
    "Sum(g_(t+1) - g_t, (t, 1, T)) == g_(T+1) - g_1 for T in Z",
    "x > 0 for Sum(log(x), (t, 1, T)) >= 0; T in Z; T >= 0",
    "x >= 0 for Piecewise((sqrt(x), y > 0), (1, True)) > 0",
    "x >= 0 for x^y > 0",
    "atan(x) + atan(1/x) == pi/2 for x != 0",
    "(-1)^n >= 0 for n in Z",
    "sqrt((x - 1)^202) == (x - 1)^101",
    "(1 - x)^101 == (x - 1)^100*(x - 1)",
    "(2*x + 2)^101 == 2*(x + 1)^101",
    "(1/x - 1)^101 >= -1/2 for x >= 1",
    "(x - 1)^100 > 0",
    "Sum(x^t, (t, 0, oo)) > 1 for x >= 0; x < 1",
    "(-1)^(n/2) == (-1)^n for n in Z",
    "Sum((-1)^t/t, (t, 1, n)) <= -0.6 for n in Z; n >= 1",
    "Sum(t*binomial(n, t), (t, 0, n - 1)) == n*2^(n - 1) for n in Z; n >= 1",
    "Sum(x^t/t!, (t, 1, oo)) == exp(x) for x > 0",
    "gamma(1 + x) <= 1 for x >= 0; x <= 1.001",
    "g_0 >= 0 for g_t >= 0 for all t >= 1",
    "g_x >= 0 for g_t >= 0 for all t",
    "g_(t+1) >= g_t for g_t >= t; t in Z",
]


@pytest.mark.parametrize("line", UNDEFINED_SOMEWHERE + FALSE)
def test_a_trap_is_not_proved(line):
    statement = stated(line)
    assert not is_proved_blindly(statement)
    assert prove(statement.claim, statement.domain, effort=BLIND_EFFORT) is None


def test_a_convergent_product_is_still_proved():
    assert sb.check("Product(exp(-x/2^t), (t, 1, oo)) > 0", "x > 0").status == "proved"


def test_a_duty_is_not_proved_from_one_that_presupposes_it():
    """That the outer root's argument is nonnegative says that the inner root is defined."""
    goals = goals_of(stated("sqrt(Piecewise((1, x > 0), (sqrt(x + 1), True))) >= 0"))
    inner = [goal for goal in goals if goal.term == term("x + 1")]
    assert {goal.context for goal in inner} == {knowledge(read_domain("x <= 0"))}


def test_a_duty_at_every_index_is_not_met_by_one_point():
    index = variable("#1").term
    goal = Goal(EVERYWHERE, atom("log", index).term, POSITIVE)
    _, duties = goal.admit(
        atom("integral", goal.term, *term("Integral(t, (t, -oo, oo))").atom.args[1:], label="#1").term
    )
    assert any(duty.term == index for duty in open_goals(duties))


def test_a_limit_of_a_sum_is_not_captured_by_its_index():
    """At u = 3 the sum of t - 4 from 1 to 2u - 4 is -5, although t <= 2t - 4 would give t >= 4."""
    u = variable("u").term
    assert EVERYWHERE.sign(atom("sum", u - 4, ONE, 2 * u - 4, label="u").term) == ANY


def test_an_integral_among_the_hypotheses_does_not_send_the_sign_round_in_circles():
    context = knowledge(read_domain(["x + y > 0", "Integral(exp(-t), (t, 0, x)) < x + y"]))
    assert context.sign(term("x")) == ANY
    assert context.sign(term("Integral(exp(-t), (t, 0, x))")) == ANY


# Mutated claims

TRUE = [
    "log(1 + x) <= x for x > -1",
    "exp(x) <= 1 + x + x^2 for x <= 1",
    "1 - x >= exp(-2*x) for x >= 0; x <= 1/2",
    "x*log(x) >= x - 1 for x > 0",
    "2*sqrt(x*y) <= x + y for x >= 0; y >= 0",
    "abs(x - y) <= max(x, y) for x >= 0; y >= 0",
    "(1 + x)^n >= 1 + n*x for x > -1; n >= 1; n in Z",
    "2*exp(-2*m*x^2) <= d for x > 0; d > 0; d < 1; m >= log(2/d)/(2*x^2)",
    "factorial(n) >= 2^(n - 1) for n in Z; n >= 1",
    "ceiling(x) <= 2*x for x >= 1/2",
    "sin(x) >= x/2 for x >= 0; x <= 1",
    "Sum(1/t, (t, 1, T)) <= 1 + log(T) for T in Z; T >= 1",
    "Sum(x^t, (t, 0, T)) < 1/(1 - x) for T in Z; T >= 0; x > 0; x < 1",
    "Integral(exp(-t^2/2), (t, x, oo)) <= exp(-x^2/2)/x for x > 0",
]


def mutated(statement, rng):
    """The statement with one number nudged, one relation changed or one hypothesis dropped."""
    relations = [statement.claim, *statement.domain.relations]
    k, kind = rng.randrange(len(relations)), rng.random()
    if kind < 0.6:
        target = rng.choice(
            [part for side in (relations[k].left, relations[k].right) for part in side.walk()]
        )
        nudge = formula(Fraction(rng.choice([-1, 1]), rng.choice([1, 2, 10, 1000])))

        def nudged(part):
            return part + nudge if part is target else part.map(nudged)

        relations[k] = relations[k].map(nudged)
    elif kind < 0.85 or k == 0:
        relations[k] = Relation(
            relations[k].left, rng.choice(["<", "<=", ">", ">=", "=="]), relations[k].right
        )
    else:
        del relations[k]
    return Statement(relations[0], Domain(tuple(relations[1:]), statement.domain.integers))


@pytest.mark.parametrize("line", TRUE)
def test_no_false_mutant_is_proved(line):
    rng, tried = random.Random(line), 0
    while tried < MUTANTS:
        mutant, point = mutated(stated(line), rng), None
        with tentatively():
            point = refute(mutant.claim, mutant.domain, thorough=False)
        if point is not None:
            tried += 1
            assert not is_proved_blindly(mutant), mutant


def test_the_blind_search_does_prove_true_claims():
    assert sum(is_proved_blindly(stated(line)) for line in TRUE) >= len(TRUE) // 2


# Each rule, with random arguments

FALSE_GOALS = [
    "log(1 + x) >= x for x > 0",
    "exp(x) <= 1 + x + x^2/2 for x >= 0; x <= 2",
    "x*log(x) >= 0 for x > 0",
    "x*log(x) <= -x/2 for x > 0; x < 1",
    "1/x >= 1/y for x <= y; x != 0; y != 0",
    "x^2 - x >= 0 for x >= 0; x <= 2",
    "x*(1 - x) >= y for x >= 0; x <= 1; y > 0",
    "x*y - y >= 0 for x >= y; y > 0",
    "sqrt(x) + sqrt(y) == sqrt(x + y) for x >= 0; y >= 0",
    "max(x, y) <= x + y for x >= 0",
    "x - 1/x > 0 for x >= -2; x^2 > 1",
    "atan(x) - 1 + exp(-x) <= 0 for x >= 0",
    "2^n >= n^2 for n in Z; n >= 1",
    "n^2 - 3*n >= 0 for n in Z; n >= 0; n <= 5",
    "Sum(1/t, (t, 1, n)) <= log(n + 1) for n in Z; n >= 1",
    "Sum(t, (t, 1, n)) == n*(n + 1)/2 for n in Z; n >= -4; n <= 4",
    "Sum(t^2, (t, 1, n)) <= Sum(t, (t, 1, n)) for n in Z; n >= 0",
    "Integral(exp(-t), (t, 0, x)) >= x for x > 0",
    "Integral(t, (t, -1, x)) >= 0 for x > -1",
]
TERMS = "0 1 -1 2 1/2 x y n u u -u u^2/2 1/u log(u) -exp(-u) u*(u-1)/2 x-1 x*y 1/x log(x) sqrt(x) n+1 x^2"
LEMMAS = ["x^2 >= 0", "log(x) <= x - 1 for x > 0", "x >= 1 for x > 0; x in Z", "x*y >= 0", "x > 0 for x > 1"]


@cache
def false_goals():
    return [goals_of(stated(line))[-1] for line in FALSE_GOALS]


def arguments_for(rule, goal, rng):
    """Mostly of the kind that the rule wants, so that it often applies."""
    own = [goal.term, *(m.term * c for m, c in goal.term.ordered()), *(f.term for f in goal.context.facts)]
    atoms = [a.term for a in goal.term.all_atoms()]
    names = [a.term for a in sorted(goal.term.variables)]

    def some_term():
        return rng.choice(own + atoms) if rng.random() < 0.3 else term(rng.choice(TERMS.split()))

    def some_formula():
        return read_formula(rng.choice(TERMS.split()))

    def sometimes(usual):
        return lambda: rng.choice(usual) if usual and rng.random() < 0.8 else some_term()

    def some_signs():
        return rng.choice([*OPERATOR_OF, 6, 6, 4])

    def flag():
        return rng.random() < 0.5

    makers = {
        "name": sometimes([term("u")] if rule == "let" else names),
        "variables": sometimes(names),
        "index": sometimes([term("u")]),
        "old": sometimes(atoms),
        "big": sometimes([a for a in atoms if a.atom.head in ("sum", "integral")]),
        "term": sometimes([f.term for f in goal.context.facts]),
        "start": lambda: None if rule == "mean_value" and rng.random() < 0.2 else some_term(),
        "signs": some_signs,
        "upward": flag,
        "steep": flag,
        "relation": lambda: Relation(some_formula(), rng.choice(["<", "<=", "==", "!="]), some_formula()),
        "use": lambda: stated(rng.choice(LEMMAS)).at({Name("x"): some_formula()}),
        "function": lambda: rng.choice(["exp", "log", "power"]),
        "order": lambda: rng.randint(1, 3),
        "head": lambda: rng.randint(0, 1),
        "most": lambda: 30,
        "falls": flag,
    }
    parameters = list(signature(RULES[rule]).parameters.values())[1:]
    wanted = [
        p.name for p in parameters for _ in range(rng.randint(1, 3) if p.kind == p.VAR_POSITIONAL else 1)
    ]
    found = [makers.get(name, some_term)() for name in wanted]
    if rule == "let" and flag():  # a true change of variable
        shift = term(rng.choice(["0", "1", "y"]))
        found[1], found[3] = found[2] + shift, found[0] - shift
    if rule == "reindex" and flag():
        found[2] = term(rng.choice(["u + 1", "n - u", "-u", "2*u", "u + x"]))
    return tuple(found)


def is_false(goal):
    context, left, signs = goal
    if signs == ANY or not points(context).allows(left, signs):
        return signs != ANY
    claim, *facts = (
        Relation(literal(t), OPERATOR_OF[s], formula(0)) for t, s in [(left, signs), *context.facts]
    )
    domain = Domain(tuple(facts), frozenset(literal(a.term) for a in context.integers))
    return refute(claim, domain) is not None


# These need goals or arguments of other kinds, and have tests of their own below.
APART = {"at_index", "converges", "dominated", "comparison", "integral_test", "numerically"}


@pytest.mark.parametrize("rule", sorted(set(RULES) - APART))
def test_a_rule_leaves_a_false_goal_false(rule):
    rng, applied = random.Random(rule), 0
    for _ in range(APPLICATIONS):
        goal = rng.choice(false_goals())
        arguments = arguments_for(rule, goal, rng)
        try:
            left = apply(goal, rule, arguments)
        except SymboundsError:
            continue
        applied += 1
        assert any(map(is_false, left)), (goal, arguments, left)
    assert applied or rule == "boxes"  # which leaves no goal, so it must always refuse


@pytest.mark.parametrize("index", ["0", "n + 1", "1/2", "x"])
def test_a_universal_hypothesis_is_not_used_outside_its_range(index):
    (goal,) = goals_of(
        stated(f"g_({index}) >= 0 for n in Z; n >= 1; x >= 1; x <= n; g_t >= 0 for all t in [n]")
    )
    with tentatively():
        assert any(map(is_false, apply(goal, "at_index", (0, term(index)))))


@pytest.mark.parametrize(
    "big", ["Sum(1/t, (t, 1, oo))", "Integral(1/t, (t, 0, 1))", "Integral(-1, (t, 0, oo))"]
)
@pytest.mark.parametrize("growth", [None, "0", "u", "-u", "log(u)", "-1/u", "sqrt(u)", "-exp(-u)"])
def test_nothing_shows_that_a_divergent_sum_or_integral_converges(big, growth):
    goal = Goal(EVERYWHERE, term(big), ANY)
    with tentatively():
        assert any(map(is_false, apply(goal, "converges", (term("u"), growth and term(growth)))))


HARMONIC, SQUARES = "Sum(1/t, (t, 1, oo))", "Sum(1/t^2, (t, 1, oo))"


@pytest.mark.parametrize(
    ("big", "rule", "arguments"),
    [
        (HARMONIC, "dominated", ("u", "0", SQUARES)),
        (HARMONIC, "dominated", ("u", "0", f"2*{HARMONIC}")),
        ("Sum(-1/t, (t, 1, oo))", "dominated", ("u", SQUARES, SQUARES)),
        ("Integral(1/t, (t, 0, 1))", "dominated", ("u", "0", "Integral(1/t, (t, 1/2, 1))")),
        ("Sum(-1/t, (t, 1, oo))", "converges", ("u", "0", "0")),
        ("Sum(-1/t, (t, 1, oo))", "converges", ("u", "0", "-log(u)")),
        (HARMONIC, "integral_test", ("big", "u", "log(u)", 0, True)),
        (HARMONIC, "integral_test", ("big", "u", "-1/u", 0, True)),
    ],
)
def test_no_comparison_shows_that_a_divergent_sum_or_integral_converges(big, rule, arguments):
    goal = Goal(EVERYWHERE, term(big), ANY)
    given = tuple(term(x.replace("big", big)) if isinstance(x, str) else x for x in arguments)
    with tentatively():
        assert any(left == goal or is_false(left) for left in apply(goal, rule, given))


@pytest.mark.parametrize("signs", [NULL, NONNEGATIVE, NONPOSITIVE])
@pytest.mark.parametrize(
    "combination",
    [
        "Integral(t^2, (t, 0, x)) - Integral(t, (t, 0, x))",
        "Integral(1, (t, 0, 2)) - Integral(1, (t, 0, x))",
        "Integral(1, (t, x, 2)) - Integral(1, (t, 0, 2))",
        "Integral(exp(t), (t, 0, x))",
        "Integral(1, (t, 0, 2))^2 - Integral(1, (t, 0, 2))*x",
    ],
)
def test_a_comparison_gives_no_sign_to_what_changes_sign(combination, signs):
    goal = Goal(EVERYWHERE, term(combination), NONNEGATIVE)
    with tentatively():
        left = apply(goal, "comparison", (term("u"), goal.term, signs))
        assert any(is_false(g) for g in left if not g.term.mentions("integral"))


def test_a_comparison_counts_the_terms_before_the_common_start():
    gap = term("Sum(2^-t, (t, 0, oo)) - Sum(2^-t, (t, 2, oo))")
    goal = Goal(EVERYWHERE, gap - 1, POSITIVE)
    assert apply(goal, "comparison", (term("u"), gap, NULL)) == []
    assert apply(Goal(EVERYWHERE, gap - 2, POSITIVE), "comparison", (term("u"), gap, NULL))


@pytest.mark.parametrize("falls", [True, False])
@pytest.mark.parametrize(
    ("body", "area"),
    [
        ("cos(2*pi*t)", "sin(2*pi*u)/(2*pi)"),
        ("Piecewise((-100, t <= 1), (1/t, True))", "log(u)"),
        ("1/t", "0"),
    ],
    ids=["not monotone", "a jump at the first term", "not its integral"],
)
def test_the_integral_test_checks_its_hypotheses(body, area, falls):
    context = knowledge(read_domain("n in Z; n >= 2"))
    big = term(f"Sum({body}, (t, 1, n))", context)
    with tentatively():
        *conditions, _ = RULES["integral_test"](
            Goal(context, big, NULL), big, term("u"), term(area), 0, falls
        )
        assert any(map(is_false, conditions))


@pytest.mark.parametrize(
    ("text", "signs"),
    [
        ("Sum(1/t, (t, 1, oo))", ANY),
        ("Integral(1/t^2, (t, 0, 1))", ANY),
        ("Sum(1/t^2, (t, 1, oo)) - 1.645", POSITIVE),
        ("Integral(exp(-t), (t, 0, 200)) - 1", NULL),
    ],
)
def test_ball_arithmetic_settles_no_false_goal(text, signs):
    with pytest.raises(SymboundsError):
        apply(Goal(EVERYWHERE, term(text), signs), "numerically", ())


# What is cited


@pytest.mark.parametrize("fact", sorted(CLASSICAL, key=repr), ids=lambda fact: fact.name)
def test_a_classical_fact_holds_in_mpmath(fact):
    names = sorted(fact.claim.names() - {Name("i")}, key=repr)
    symbols, rng, checked = [sympy.Symbol(name.text) for name in names], random.Random(1), 0
    extras = {"erfcinv": lambda v: mpmath.erfinv(1 - v), "LambertW": mpmath.lambertw}

    def holds(relation, values):
        excess = to_sympy(relation.excess).xreplace(dict(zip(symbols, values, strict=True)))
        excess = excess.replace(
            lambda s: isinstance(s, sympy.Sum) and s.limits[0][2] < s.limits[0][1], lambda s: 0
        )
        gap = sympy.lambdify([], excess.doit(), [extras, "mpmath"])()
        return abs(gap) < 1e-25 if relation.op == "==" else gap > (-1e-25 if "=" in relation.op else 0)

    with mpmath.workdps(50):
        while checked < 12:
            scales = [1 if name in fact.domain.integers else rng.choice([1, 3, 20]) for name in names]
            values = [sympy.Rational(rng.randint(-7, 9), scale) for scale in scales]
            if all(holds(relation, values) for relation in fact.domain.relations):
                checked += 1
                assert holds(fact.claim, values), values


@pytest.mark.parametrize("lemma", [x for x in LIBRARY if x not in CLASSICAL], ids=lambda lemma: lemma.name)
def test_a_lemma_of_the_library_is_proved(lemma):
    assert sb.verify(prove(lemma.claim, lemma.domain, LIBRARY[lemma], THOROUGH).json())
