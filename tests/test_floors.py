"""The architecture: imports point down, the checker stands alone, and heavy libraries wait for their job."""

import ast
import subprocess
import sys
from functools import cache
from importlib.util import resolve_name
from pathlib import Path

import pytest

import symbounds

ROOT = Path(symbounds.__file__).parent
FLOORS = [
    {"core"},
    {"notation", "algebra"},
    {"numeric", "asymptotics"},
    {"prove"},
    {"derive"},
    {"paper", "literature", "empirical"},
    {"render"},
    {"cli"},
]
FLOOR = {package: n for n, packages in enumerate(FLOORS) for package in packages}
MODULES = {
    ".".join(path.relative_to(ROOT.parent).with_suffix("").parts).removesuffix(".__init__"): path
    for path in ROOT.glob("*/**/*.py")
}


@cache
def imports(module):
    """What a module imports of symbounds, anywhere in its text."""
    path, found = MODULES[module], set()
    package = ".".join(path.parent.relative_to(ROOT.parent).parts)
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            found.update(alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            home = resolve_name("." * node.level + (node.module or ""), package)
            found.update(x if (x := f"{home}.{alias.name}") in MODULES else home for alias in node.names)
    return {name for name in found if name.partition(".")[0] == "symbounds"}


def package_of(module):
    """The top level, which reaches every public name, counts as the highest floor."""
    return [*module.split("."), "cli"][1]


def test_every_package_has_a_floor():
    assert set(map(package_of, MODULES)) == set(FLOOR)


def test_imports_point_down():
    wrong = [
        f"{module} imports {other}"
        for module in MODULES
        for other in imports(module)
        if package_of(other) != package_of(module) and FLOOR[package_of(other)] >= FLOOR[package_of(module)]
    ]
    assert wrong == []


def test_the_checker_imports_no_search():
    """Not even by way of other modules. Of its own floor, it may use only itself."""
    checker = {module for module in MODULES if module.startswith("symbounds.prove.checker")}
    reached, waiting = set(), set(checker)
    while waiting:
        reached |= waiting
        waiting = set().union(*map(imports, waiting)) - reached
    assert "symbounds.algebra.term" in reached
    assert {module for module in reached - checker if FLOOR[package_of(module)] >= FLOOR["prove"]} == set()


def loaded_by(commands, folder):
    """The modules that a fresh interpreter holds after these commands, all of which must succeed."""
    program = (
        "import sys; from symbounds.cli.main import main\n"
        f"for command in {commands!r}: assert main(command) in (0, 1), command\n"
        "print(*sys.modules)"
    )
    run = subprocess.run([sys.executable, "-c", program], cwd=folder, capture_output=True, encoding="utf-8")
    assert run.returncode == 0, run.stderr
    return set(run.stdout.splitlines()[-1].split())


def test_help_loads_no_mathematics(tmp_path):
    loaded = loaded_by([["--help"], ["invert", "--help"]], tmp_path)
    assert "symbounds.cli.main" in loaded
    assert not loaded & {"symbounds.core.formula", "flint", "mpmath", "numpy", "sympy", "rich"}


@pytest.mark.parametrize(
    "commands",
    [
        [
            ["eval", "sauer", "--at", "m=100,d=3"],
            ["check", "log(1+x) <= x"],
            ["check", "exp(x) <= 1 + x + x^2", "--positive"],
            ["check", "log(1+n) = O(n)", "--assume", "n >= 1"],
            ["constant", "2*x*y <= c*(x^2 + y^2)", "c"],
            ["catalog", "show", "vc-deviation"],
        ],
        [
            ["invert", "m*exp(-eps*m) <= delta", "m", "--at", "eps=0.1,delta=0.05"],
            ["optimize", "a/n + n/m", "n", "--limit", "m -> oo", "--at", "a=1,m=100"],
            ["rate", "m*eps = log(m)", "eps -> 0", "--solve-for", "m"],
            ["compare", "a/sqrt(m)", "b/m", "m", "--at", "a=1,b=10"],
            ["table", "1/m <= eps", "--invert", "m", "--over", "eps=0.1,0.01"],
        ],
    ],
    ids=["proving", "deriving"],
)
def test_text_in_a_pipe_loads_no_heavy_library(commands, tmp_path):
    loaded = loaded_by(commands, tmp_path)
    assert "symbounds.prove.prover" in loaded
    assert not loaded & {"sympy", "matplotlib", "jinja2", "rich"}
