"""Build in a temporary folder. All else is in pyproject.toml.

Left alone, setuptools works in build/, where reports go, and a module deleted from the source
lingers there and enters every later wheel.
"""

from tempfile import TemporaryDirectory

from setuptools import setup

with TemporaryDirectory() as scratch:
    setup(options={"build": {"build_base": scratch}})
