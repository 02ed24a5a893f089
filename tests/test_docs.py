"""Every example of the manual runs, and prints what the page says.

The blocks of a page run in order, in one namespace and one empty folder.

    ```pycon             is a doctest.
    ```python            is run.
    ```console           holds `$ symbounds ...` commands, each followed by all that it prints. A command may
                         end in `< FILE` or `> FILE`, and `$ echo $?` shows its exit status.
    ```KIND title="F"    is saved as the file F, for later blocks to use, and is not run.

In what is printed, `...` stands for anything.
"""

import doctest
import re
import shlex
import textwrap
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
BLOCK = re.compile(r'^( *)```(?P<kind>\w*)(?: title="(?P<file>.+?)")?\n(?P<code>.*?)^\1```$', re.M | re.S)
COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", re.M)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_examples_of(page, symbounds):
    source, names = page.read_text("utf-8"), {"__name__": "__main__"}
    for block in BLOCK.finditer(source):
        code, line = textwrap.dedent(block["code"]), source.count("\n", 0, block.start("code"))
        if block["file"]:
            Path(block["file"]).parent.mkdir(parents=True, exist_ok=True)
            Path(block["file"]).write_text(code, "utf-8")
        elif block["kind"] == "python":
            exec(compile("\n" * line + code, page, "exec"), names)
        elif block["kind"] == "pycon":
            names = run_doctest(doctest.DocTestParser().get_doctest(code, names, page.name, str(page), line))
        elif block["kind"] == "console":
            run_console(code, symbounds, f"{page.name}:{line}")


def run_doctest(test):
    complaints = []
    runner = doctest.DocTestRunner(verbose=False, optionflags=doctest.ELLIPSIS)
    failed, tried = runner.run(test, out=complaints.append, clear_globs=False)
    assert tried, f"{test.name}:{test.lineno}: a pycon block has no >>> line"
    if failed:
        pytest.fail("".join(complaints), pytrace=False)
    return test.globs


def run_console(code, symbounds, place):
    assert code.startswith("$ "), f"{place}: a console block must start with a command"
    status = None
    for command, wanted in COMMAND.findall(code):
        if command == "echo $?":
            printed = f"{status}\n"
        else:
            status, printed = run_command(shlex.split(command.replace("\\\n", ""), comments=True), symbounds)
        if not doctest.OutputChecker().check_output(wanted.rstrip(), printed.rstrip(), doctest.ELLIPSIS):
            pytest.fail(
                f"{place}: $ {command}\nThe page has:\n{wanted}\nIt prints:\n{printed}", pytrace=False
            )
        assert status in (0, 1, 2, 3), f"{place}: $ {command}\n{printed}"


def run_command(words, symbounds):
    files = {}
    while words[-2:-1] in (["<"], [">"]):
        *words, sign, files[sign] = words
    assert words[0] == "symbounds", "a console block runs only symbounds; put other commands in an sh block"
    status, out, err = symbounds(
        *words[1:], stdin=Path(files["<"]).read_text("utf-8") if "<" in files else ""
    )
    if ">" in files:
        Path(files[">"]).write_text(out, "utf-8")
    return status, err if ">" in files else out + err


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_links_lead_to_files_from(page):
    prose = re.sub(r"`[^`\n]*`", "", BLOCK.sub("", page.read_text("utf-8")))
    links = re.findall(r"\]\((?!\w+:)([^)#\s]+\.[a-z]{2,4})[)#]", prose)
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_the_architecture_names_only_files_that_exist():
    named = re.findall(r"`([\w/]+(?:/|\.py))`", (ROOT / "docs/architecture.md").read_text("utf-8"))
    assert len(named) > 20
    assert [x for x in named if not ((ROOT / x).exists() or (ROOT / "symbounds" / x).exists())] == []
