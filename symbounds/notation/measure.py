"""How wide LaTeX will print, estimated from the widths of Computer Modern without running TeX."""

import re

from symbounds.notation.alphabet import TEX_FUNCTIONS

_WIDTHS = {
    **dict.fromkeys(("=", "<", ">", r"\le", r"\ge", r"\ne"), 1.33),
    **dict.fromkeys("+-", 1.2),
    **dict.fromkeys((r"\int", r"\quad", r"\times", r"\sqrt"), 1.0),
    **dict.fromkeys("()[]!.'il", 0.36),
    **dict.fromkeys((r"\left", r"\right", r"\,", r"\lvert", r"\rvert"), 0.25),
    **dict.fromkeys((r"\mathrm", r"\operatorname", r"\text", r"\mathcal", r"\mathbb", r"\hat", r"\bar"), 0.0),
    **{"\\" + name: 0.45 * len(name) + 0.15 for name in TEX_FUNCTIONS},
    r"\sum": 1.5,
    r"\prod": 1.4,
    "m": 0.88,
    r"\!": -0.17,
}


def measure(source: str) -> float:
    """The width in em."""
    return _measure(re.findall(r"\\[A-Za-z]+|\\.|\S", source)[::-1], 1.0)


def _measure(stack: list[str], scale: float, single: bool = False) -> float:
    """Of tokens up to the end of their group, or of a single one. Rows count as their widest."""
    widest = total = script = 0.0
    previous = ""
    while stack and (token := stack.pop()) != "}":
        if token == "{":
            total += _measure(stack, scale)
        elif token in (r"\frac", r"\binom"):
            total += max(_measure(stack, scale, True), _measure(stack, scale, True))
            total += 0.25 if token == r"\frac" else 1.5
        elif token in ("^", "_"):  # two scripts, or an operator and its limits, stand one above the other
            beneath = script if previous in ("^", "_") else 1.3 * (previous in (r"\sum", r"\prod"))
            script = max(beneath, _measure(stack, scale * 0.75, True))
            total += script - beneath
        elif token in (r"\begin", r"\end"):
            _measure(stack, scale, True)  # the name of the environment does not print
            total += 0.8
        elif token == r"\\":
            widest, total = max(widest, total), 0.0
        elif token in "+-=" and (scale < 1 or previous in ("", "(")):  # with no space round it
            total += scale * 0.8
        else:
            total += scale * _WIDTHS.get(token, 0.78 if token.isupper() else 0.52)
        if single:
            break
        previous = token
    return max(widest, total)
