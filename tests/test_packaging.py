"""The wheel, built from a copy of the source with the setuptools that is installed, so with no network."""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

import pytest

ROOT = Path(__file__).parents[1]
PACKAGES = {
    "symbounds": "symbounds",
    "templates": "symbounds_templates",
    "derivations": "symbounds_derivations",
}


def python(program, folder, **environment):
    run = subprocess.run(
        [sys.executable, "-c", program],
        cwd=folder,
        env=os.environ | environment,
        capture_output=True,
        text=True,
    )
    assert run.returncode == 0, run.stderr
    return run.stdout


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """A copy that is built twice, and that lost a module in between."""
    copy = tmp_path_factory.mktemp("source")
    for folder in PACKAGES:
        shutil.copytree(ROOT / folder, copy / folder, ignore=shutil.ignore_patterns("__pycache__", ".*"))
    for file in ("pyproject.toml", "setup.py", "README.md"):
        shutil.copy(ROOT / file, copy)
    (copy / "symbounds/deleted.py").touch()
    python("from setuptools import build_meta; build_meta.build_wheel('earlier')", copy)
    (copy / "symbounds/deleted.py").unlink()
    python("from setuptools import build_meta; build_meta.build_wheel('dist')", copy)
    return copy


@pytest.fixture
def wheel(source):
    (path,) = source.glob("dist/*.whl")
    with ZipFile(path) as archive:
        yield archive


def test_the_wheel_holds_every_module_and_template_and_nothing_stale(source, wheel):
    wanted = {
        f"{package}/{path.relative_to(source / folder).as_posix()}"
        for folder, package in PACKAGES.items()
        for path in (source / folder).rglob("*")
        if path.is_file()
    }
    assert "symbounds_templates/fragment.tex.j2" in wanted
    assert {name for name in wheel.namelist() if ".dist-info/" not in name} == wanted


def test_building_leaves_the_folder_of_reports_alone(source):
    assert not (source / "build").exists()


def test_every_module_of_the_wheel_loads_and_its_command_runs(wheel, tmp_path):
    wheel.extractall(tmp_path)
    program = """
import importlib, importlib.metadata, pkgutil, symbounds
for module in pkgutil.walk_packages(symbounds.__path__, "symbounds."):
    if module.name != "symbounds.__main__":
        importlib.import_module(module.name)
for name in symbounds.__all__:
    getattr(symbounds, name)
print(symbounds.__file__)
(command,) = importlib.metadata.distribution("symbounds").entry_points
raise SystemExit(command.load()(["eval", "sauer", "--at", "m=2,d=1"]))
"""
    printed = python(program, tmp_path, PYTHONPATH=str(tmp_path))
    assert printed.startswith(str(tmp_path))
    assert "5.43656365691809" in printed  # 2e
