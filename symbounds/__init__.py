"""Invert, optimise, prove and typeset bounds. An answer is right, or it says "unknown" and why."""

from importlib import import_module
from typing import Any

# Each public name and its home. A module loads when one of its names is first used.
_HOMES = {
    "SymboundsError": "core.errors",
    "parse": "notation.read",
    "parse_latex": "notation.read",
    "evaluate": "numeric.evaluate",
    "check": "prove.check",
    "best_constant": "prove.best",
    "verify": "prove.saved",
    "invert": "derive.invert",
    "optimize": "derive.optimize",
    "rate": "derive.rate",
    "compare": "derive.compare",
    "Bound": "derive.bound",
    "Derivation": "derive.derivation",
    "catalog": "literature.catalog",
    "FiniteClass": "empirical.finite_class",
    "audit": "paper.audit",
    "report": "render.report",
    "plot": "render.plot",
    "tabulate": "render.plot",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'symbounds' has no attribute {name!r}")
    globals()[name] = value = getattr(import_module(f"symbounds.{_HOMES[name]}"), name)
    return value


def __dir__() -> list[str]:
    return __all__
