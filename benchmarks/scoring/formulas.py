"""Judges for the formula cases. Each yields one Mark for each thing that a case asks for."""

from __future__ import annotations

import random
from collections.abc import Callable, Iterator
from fractions import Fraction
from time import perf_counter
from typing import Any, NamedTuple

import mpmath
import sympy

import symbounds

from . import reference as ref

Case = dict[str, Any]
LOOSEST_SIZE = 20  # times the threshold; a looser sufficient size counts as no answer
LOOSEST_CONSTANT = 1000  # times the labelled big-O constant


class Mark(NamedTuple):
    measure: str
    grade: str  # "right", "wrong", or "none" for an honest lack of an answer
    seconds: float = 0.0
    note: str = ""
    ratio: float | None = None  # explicit sample size over the true threshold


def timed(call: Callable[[], Any]) -> tuple[Any, float]:
    """The call's result and duration; the product's own refusal counts as no answer."""
    start = perf_counter()
    try:
        result = call()
    except symbounds.SymboundsError:
        result = None
    return result, perf_counter() - start


def mark(measure: str, call: Callable[[], Any], grade: Callable[[Any], bool | None]) -> Mark:
    answer, seconds = timed(call)
    verdict = None if answer is None else grade(answer)
    word = {True: "right", False: "wrong", None: "none"}[verdict]
    return Mark(measure, word, seconds, "" if verdict else str(answer)[:160])


def assumptions(case: Case) -> list[str]:
    return case["assume"] + [f"{name} in Z" for name in case["integers"]]


def exact(values: dict[str, str]) -> dict[str, Fraction]:
    return {name: Fraction(text) for name, text in values.items()}


def established(case: Case, verdict: Any, *formulas: str) -> bool | None:
    """Wrong if the checker rejects the proof; no answer if the proof narrows the domain."""
    points = ref.sample(case, ref.variables(*formulas, *case["assume"]), {}, 20)
    whole_domain = all(ref.holds(c, point) for point in points for c in verdict.conditions)
    return bool(symbounds.verify(verdict.proof)) and (whole_domain or None)


def claims(case: Case) -> Iterator[Mark]:
    def grade(verdict: Any) -> bool | None:
        if verdict.status == "unknown":
            return None
        if case["truth"] or verdict.status == "proved":
            agrees = case["truth"] and verdict.status == "proved"
            return agrees and established(case, verdict, case["claim"])
        with mpmath.workdps(40 if "Integral" in case["claim"] else 1500):
            point = {str(k): ref.value(v, {}) for k, v in verdict.counterexample.items()}
            return ref.in_domain(case, point) and not ref.holds(case["claim"], point)

    measure = "true, proved" if case["truth"] else "false, refuted"
    yield mark(measure, lambda: symbounds.check(case["claim"], assume=assumptions(case)), grade)


def bigo(case: Case) -> Iterator[Mark]:
    def grade(verdict: Any) -> bool | None:
        if verdict.status == "unknown":
            return None
        if case["truth"] != (verdict.status == "proved"):
            return False
        if not case["truth"]:
            return escapes({str(name): formula for name, formula in verdict.path.items()})
        points = ref.sample(case, ref.variables(case["f"], case["g"], *case["assume"]), {}, 40)
        constant = ref.real(ref.value(verdict.constant, {}))
        if any(ref.compare(ratio(point), constant) > 0 for point in points):
            return False
        if constant > LOOSEST_CONSTANT * ref.real(Fraction(case["constant"])):
            return None
        return established(case, verdict, case["f"], case["g"])

    def ratio(point: ref.Point) -> Any:
        f, g = (ref.real(ref.value(ref.read(case[side]), point)) for side in "fg")
        return abs(f) / g if g else mpmath.inf if f else mpmath.mpf(0)

    def escapes(path: dict[str, Any]) -> bool | None:
        """Wrong if the path leaves the domain; unconfirmed if the ratio is not seen to grow."""
        formulas = sympy.Tuple(*path.values())
        steep = formulas.has(sympy.exp) or any(p.exp.free_symbols for p in formulas.atoms(sympy.Pow))
        points = [{name: ref.value(f, {s.name: Fraction(t) for s in formulas.free_symbols})
                   for name, f in path.items()}
                  for t in ((10, 50, 250) if steep else (10**3, 10**15, 10**75))]  # fmt: skip
        near, middle, far = map(ratio, points)
        grows = far >= 1.05 * middle and middle >= 1.05 * near > 0
        return ref.in_domain(case, points[-1]) and (grows or None)

    claim = f"{case['f']} = O({case['g']})"
    measure = "true, with a constant" if case["truth"] else "false, with a path"
    with mpmath.workdps(400):
        yield mark(measure, lambda: symbounds.check(claim, assume=assumptions(case)), grade)


def invert(case: Case) -> Iterator[Mark]:
    unknown, whole = case["solve_for"], case["solve_for"] in case["integers"]
    points = [(exact(p["values"]), Fraction(p["threshold"])) for p in case["points"]]

    def solve() -> Any:
        return symbounds.invert(case["inequality"], unknown, assume=assumptions(case))

    def thresholds() -> list[Any]:
        result = solve()
        return [result.at(p["values"], digits=25) for p in case["points"]]

    def grade_thresholds(found: list[Any]) -> bool:
        pairs = zip(found, (threshold for _, threshold in points), strict=True)
        return all(x == t if whole else ref.close(x, t, 23) for x, t in pairs)

    def form(name: str) -> tuple[Any, Any] | None:
        result = solve()
        formula = getattr(result, name)
        return None if formula is None else (formula, sympy.And(*result.conditions))

    def at_points(formula: Any, conditions: Any) -> list[tuple[Any, Fraction]]:
        return [(ref.value(formula, p), t) for p, t in points if ref.holds(conditions, p)]

    def grade_exact(answer: tuple[Any, Any]) -> bool | None:
        pairs = at_points(*answer)
        if whole:
            agree = all(ref.compare(t - 1, x) <= 0 <= ref.compare(t, x) for x, t in pairs)
        else:
            agree = all(ref.close(x, t, 23) for x, t in pairs)
        return None if agree and len(pairs) < 2 else agree

    def suffices(formula: Any, point: ref.Point) -> bool:
        start = ref.real(ref.value(formula, point))
        beyond = (start * factor for factor in (1 + mpmath.mpf(10) ** -30, 1.5, 1000))
        trials = ({**point, unknown: mpmath.ceil(x) if whole else x} for x in beyond)
        return all(ref.holds(case["inequality"], t) for t in trials if ref.in_domain(case, t))

    left, _, right = ref.read_relation(case["inequality"])
    size = _size(sympy.Tuple(left, right))

    def sufficient_form(name: str, longest: int) -> Mark:
        ratios: list[float] = []

        def grade(answer: tuple[Any, Any]) -> bool | None:
            formula, conditions = answer
            pairs = at_points(*answer)
            rounded = [(mpmath.ceil(ref.real(x)) if whole else ref.real(x), t) for x, t in pairs]
            others = ref.sample(case, set(points[0][0]), {}, 12)
            if any(ref.compare(x, t) < 0 and (whole or not ref.close(x, t, 27)) for x, t in rounded):
                return False
            if not all(suffices(formula, p) for p in others if ref.holds(conditions, p)):
                return False
            special = formula.has(sympy.LambertW, sympy.Sum, sympy.Integral)
            if len(pairs) < 2 or special or _size(formula) > longest:
                return None
            ratios.append(max(float(x / ref.real(t)) for x, t in rounded))
            return ratios[0] <= LOOSEST_SIZE or None

        result = mark(f"{name} form", lambda: form(name), grade)
        return result._replace(ratio=ratios[0] if ratios else None)

    yield mark("threshold", thresholds, grade_thresholds)
    with mpmath.workdps(400):
        if case["closed_form"]:
            yield mark("exact form", lambda: form("exact"), grade_exact)
        yield sufficient_form("explicit", longest=2 * size + 25)
        yield sufficient_form("simple", longest=size + 10)


def _size(formula: Any) -> int:
    """Operations in a formula, counting a repeated part once."""
    parts, (rest,) = sympy.cse(formula)
    return int(sympy.count_ops([rest, *(part for _, part in parts)]))


def optimize(case: Case) -> Iterator[Mark]:
    wanted = [(Fraction(p["argmin"]), Fraction(p["minimum"])) for p in case["points"]]

    def solve() -> Any:
        return symbounds.optimize(
            case["objective"], case["over"], assume=assumptions(case), limit=case.get("limit")
        )

    def numbers() -> list[Any]:
        result = solve()
        return [result.at(p["values"], digits=25) for p in case["points"]]

    def agree(found: Any, target: tuple[Fraction, Fraction]) -> bool:
        return all(ref.close(x, t, 22) for x, t in zip(found, target, strict=True))

    def closed_form() -> Any:
        result = solve()
        return None if result.argmin is None else (result.argmin, result.minimum, result.conditions)

    def grade_closed_form(answer: Any) -> bool | None:
        *formulas, conditions = answer
        points = [exact(p["values"]) for p in case["points"]]
        verdicts = [agree([ref.value(f, p) for f in formulas], target)
                    for p, target in zip(points, wanted, strict=True)
                    if ref.holds(sympy.And(*conditions), p)]  # fmt: skip
        return None if all(verdicts) and len(verdicts) < len(points) else all(verdicts)

    def leading() -> Any:
        result = solve()
        return None if result.argmin_rate is None else (result.argmin_rate, result.minimum_rate)

    def grade_leading(found: Any) -> bool:
        expected = (case["argmin_leading"], case["minimum_leading"])
        return all(_same(case, x.leading, e) for x, e in zip(found, expected, strict=True))

    yield mark("numeric optimum", numbers, lambda found: all(map(agree, found, wanted)))
    with mpmath.workdps(400):
        if case["closed_form"]:
            yield mark("closed form", closed_form, grade_closed_form)
        if "limit" in case:
            yield mark("leading terms", leading, grade_leading)


def rates(case: Case) -> Iterator[Mark]:
    def leading() -> Any:
        formula, unknown = case.get("expr") or case["equation"], case.get("solve_for")
        return symbounds.rate(formula, case["limit"], solve_for=unknown, assume=assumptions(case)).leading

    measure = "explicit" if "expr" in case else "implicit"
    yield mark(measure, leading, lambda found: _same(case, found, case["leading"]))


def _same(case: Case, found: Any, expected: str) -> bool:
    """Whether two leading terms are the same function, not only equivalent in the limit."""
    variable, target = (part.strip() for part in case["limit"].split("->"))
    near = Fraction(10**7) if target == "oo" else Fraction(1, 10**7)
    names = ref.variables(expected, *case["assume"]) | {s.name for s in found.free_symbols}
    names -= {case.get("solve_for") or case.get("over")}
    points = list(ref.sample(case, names, {variable: near}, 3))
    assert points, "the case has no sample point"
    return all(ref.close(ref.value(found, p), ref.value(ref.read(expected), p), 20) for p in points)


def latex(case: Case) -> Iterator[Mark]:
    def parse(text: str) -> Any:
        if case["family"] == "typed":
            return symbounds.parse(text)
        return symbounds.parse_latex(text, macros=case["macros"])

    def grade(found: Any) -> bool:
        names = {parse(tex): sympy.Symbol(name) for name, tex in case["symbols"].items()}
        if any(atom.is_Add or atom.is_Mul or atom.is_Pow or atom.is_number for atom in names):
            return False
        if isinstance(found, sympy.Rel) != ref.is_relation(case["expect"]):
            return False
        if isinstance(found, sympy.Rel):
            left, operator, right = ref.read_relation(case["expect"])
            if found.rel_op != operator:
                found = found.reversed
            if found.rel_op != operator:
                return False
            pairs = [(found.lhs, left), (found.rhs, right)]
        else:
            pairs = [(found, ref.read(case["expect"]))]
        return all(_equal(ours.xreplace(names), theirs, case) for ours, theirs in pairs)

    yield mark("read", lambda: parse(case["latex"]), grade)


def _equal(found: Any, expected: Any, case: Case) -> bool:
    if not {s.name for s in found.free_symbols} <= set(case["symbols"]):
        return False
    rng, compared = random.Random(0), 0
    limits = [s.limits[0][1:] for s in expected.atoms(sympy.Sum, sympy.Product)]
    counts = {s.name for s in sympy.Tuple(*limits).free_symbols}
    for _ in range(400):
        point = {name: Fraction(rng.randint(2, 9), 1 if name in counts else rng.choice((1, 7, 97)))
                 for name in case["symbols"]}  # fmt: skip
        try:
            target = ref.value(expected, point)
        except ref.Undefined:
            continue
        try:
            if not ref.close(ref.value(found, point), target, 25):
                return False
        except ref.Undefined:
            return False
        if (compared := compared + 1) == 6:
            break
    assert compared, "the case has no sample point"
    return True


JUDGES = {judge.__name__: judge for judge in (latex, claims, bigo, invert, optimize, rates)}
