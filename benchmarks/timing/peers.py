"""Our time and a peer's on the same inputs. SymPy is handed parsed formulas, and we are handed text."""

import json
import random
import re
import sys
from fractions import Fraction
from functools import partial
from pathlib import Path
from statistics import geometric_mean

import mpmath
import numpy as np
import sympy
from scoring import reference
from sympy.core.function import AppliedUndef
from sympy.parsing.latex import parse_latex

import symbounds as sb
from timing import inputs
from timing.clock import best, command, first_calls

CASES = Path(__file__).resolve().parent.parent / "cases"
BELOW_ONE = {"eps": "eps < 1", "delta": "delta < 1"}


def cases(file: str) -> list[dict]:
    return [json.loads(line) for line in (CASES / file).read_text(encoding="utf-8").splitlines()]


def evaluated(text: str) -> sympy.Expr:
    """One of our own formulas, as SymPy ordinarily builds it."""
    return sympy.parse_expr(text, {s.name: s for s in reference.read(text).atoms(sympy.Symbol)})


def positive(text: str) -> sympy.Expr:
    formula = evaluated(text)
    return formula.subs({s: sympy.Symbol(s.name, positive=True) for s in formula.free_symbols})


def difference(relation: str, read=positive) -> sympy.Expr:
    left, right = re.split("[<>=!]+", relation)
    return read(left.strip()) - read(right.strip())


def parsing_papers() -> tuple[float, float]:
    formulas = [(case["latex"],) for case in cases("latex.jsonl") if not case["macros"]]
    return first_calls(sb.parse_latex, parse_latex, formulas)


def parsing_long() -> tuple[float, float]:
    def long(k: int) -> str:
        return " + ".join(rf"\frac{{{i + k} d \ln(m + {i})}}{{\sqrt{{m}} + {i}}}" for i in range(1, 41))

    return first_calls(sb.parse_latex, parse_latex, [(long(k),) for k in range(4)])


def evaluating(text: str, peer: str) -> tuple[float, float]:
    formula, rng = sb.parse(text), random.Random(0)
    names = sorted(formula.free_symbols, key=str)

    def draw(name: str) -> Fraction:
        return Fraction(rng.randint(1, 99), 100 if name in BELOW_ONE else 1) * (1000 if name == "m" else 1)

    points = [{x.name: draw(x.name) for x in names} for _ in range(300)]
    with mpmath.workdps(50):
        exact = [{x: sympy.Rational(p[x.name]) for x in names} for p in points]
        rounded = [[reference.real(p[x.name]) for x in names] for p in points]
        compiled = sympy.lambdify(names, formula, "mpmath")
        theirs = {
            "evalf": lambda: [formula.evalf(50, subs=p) for p in exact],
            "lambdify": lambda: [compiled(*p) for p in rounded],
        }[peer]
        return best(lambda: [sb.evaluate(text, p, digits=50) for p in points]) / 300, best(theirs) / 300


def sweep(names: list[str], points: int) -> dict[str, object]:
    swept = next(name for name in inputs.SWEPT if name in names)
    array = np.linspace(0.01, 0.2, points) if swept in ("eps", "alpha") else np.arange(points) + 20_000
    return {name: array if name == swept else inputs.FIXED.get(name, 2) for name in names}


@np.errstate(all="ignore")
def evaluating_arrays(points: int) -> tuple[float, float]:
    """The geometric mean over the bounds that `lambdify` can run. Only we test their hypotheses."""
    times = []
    for bound in sb.catalog.values():
        if bound.formula.has(AppliedUndef, sympy.Sum, sympy.Piecewise):
            continue
        names = sorted(bound.formula.free_symbols, key=str)
        values = sweep([x.name for x in names], points)
        compiled = sympy.lambdify(names, bound.formula, ["scipy", "numpy"])
        times.append((best(partial(sb.evaluate, bound, values)), best(partial(compiled, *values.values()))))
    return geometric_mean(t for t, _ in times), geometric_mean(t for _, t in times)


def inverting() -> tuple[float, float]:
    def ours(inequality: str, unknown: str, _: sympy.Expr) -> None:
        assume = [bound for name, bound in BELOW_ONE.items() if name in inequality]
        assert sb.invert(inequality, unknown, assume=assume).exact is not None, inequality

    def peer(_: str, unknown: str, equation: sympy.Expr) -> None:
        sympy.solve(equation, sympy.Symbol(unknown, positive=True))

    return first_calls(ours, peer, [(*case, difference(case[0])) for case in inputs.INVERSIONS])


def optimizing() -> tuple[float, float]:
    def ours(objective: str, over: str, _: sympy.Expr) -> None:
        assert sb.optimize(objective, over).argmin is not None, objective

    def peer(_: str, over: str, objective: sympy.Expr) -> None:
        x = sympy.Symbol(over, positive=True)
        sympy.solve(objective.diff(x), x)

    return first_calls(ours, peer, [(*case, positive(case[0])) for case in inputs.OBJECTIVES])


def rating() -> tuple[float, float]:
    def ours(text: str, _: sympy.Expr) -> None:
        assert sb.rate(text, "m -> oo").leading is not None, text

    def peer(_: str, formula: sympy.Expr) -> None:
        m = sympy.Symbol("m", positive=True)
        formula.subs(m, 1 / m).as_leading_term(m)

    return first_calls(ours, peer, [(text, positive(text)) for text in inputs.RATES])


def checking(file: str) -> tuple[float, float]:
    def ours(case: dict, _: sympy.Expr) -> None:
        sb.check(case["claim"], case["assume"] + [f"{name} in Z" for name in case["integers"]])

    claims = [(case, difference(case["claim"], evaluated)) for case in cases(file)]
    return first_calls(ours, lambda _, gap: sympy.simplify(gap), claims)


def starting(*words: str) -> tuple[float, float]:
    return command(sys.executable, "-m", "symbounds", *words), command(sys.executable, "-c", "import sympy")


_RANGES = ["--assume", "m in Z; 0 < eps < 1; 0 < delta < 1"]
_VC = ["4*(2*e*m/d)^d*exp(-eps^2*m/8) <= delta", "m", *_RANGES, "--assume", "d >= 1"]

ROWS = {
    "parse_latex, formulas of papers; SymPy's": parsing_papers,
    "parse_latex, 40 fractions; SymPy's": parsing_long,
    "evaluate, 50 digits, small; evalf": partial(evaluating, inputs.SMALL, "evalf"),
    "evaluate, 50 digits, large; evalf": partial(evaluating, inputs.LARGE, "evalf"),
    "evaluate, 50 digits, small; lambdify": partial(evaluating, inputs.SMALL, "lambdify"),
    "evaluate, 50 digits, large; lambdify": partial(evaluating, inputs.LARGE, "lambdify"),
    "evaluate, catalog, 2 million points; lambdify": partial(evaluating_arrays, 2_000_000),
    "evaluate, catalog, 10 million points; lambdify": partial(evaluating_arrays, 10_000_000),
    "invert(...).exact; solve": inverting,
    "optimize(...).argmin; diff and solve": optimizing,
    "rate(...).leading; as_leading_term": rating,
    "check, public claims; simplify": partial(checking, "claims.jsonl"),
    "check, fresh claims; simplify": partial(checking, "fresh/claims.jsonl"),
    "command --help; import sympy": partial(starting, "--help"),
    "command eval; import sympy": partial(starting, "eval", inputs.SMALL, "--at", "m=100,delta=0.05"),
    "command check; import sympy": partial(starting, "check", "log(1+x) <= x", "--assume", "x > -1"),
    "command invert, Hoeffding; import sympy": partial(
        starting, "invert", "2*exp(-2*m*eps^2) <= delta", "m", *_RANGES
    ),
    "command invert, VC with every form; import sympy": partial(starting, "invert", *_VC),
    "command optimize; import sympy": partial(
        starting, "optimize", "a/n + b*n*k*log(l)/l", "n", "--assume", "l > 1"
    ),
    "command rate; import sympy": partial(starting, "rate", inputs.RATES[1], "m -> oo"),
}
