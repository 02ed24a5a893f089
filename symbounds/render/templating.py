"""The Jinja templates of a report. They are handed strings only, each already escaped for its format."""

from functools import cache
from pathlib import Path
from typing import TypeAlias

import jinja2
from jinja2.sandbox import SandboxedEnvironment

from symbounds.core.errors import BadInput

Strings: TypeAlias = "str | list[Strings] | dict[str, Strings]"


class Templates:
    """The bundled templates, behind those of the user's own folder."""

    def __init__(self, folder: str | Path | None = None) -> None:
        loaders: list[jinja2.BaseLoader] = [jinja2.PackageLoader("symbounds_templates", "")]
        if folder is not None:
            if not Path(folder).is_dir():
                raise BadInput(f"the folder of templates {folder} does not exist.")
            if not any(Path(folder, file).exists() for file in loaders[0].list_templates() if ".j2" in file):
                raise BadInput(f"no file in {folder} replaces a template. Name it as in theorem.tex.j2.")
            loaders.insert(0, jinja2.FileSystemLoader(folder, encoding="utf-8-sig"))
        html = SandboxedEnvironment(
            loader=jinja2.ChoiceLoader(loaders),
            undefined=jinja2.StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            auto_reload=False,
        )
        tex = html.overlay(  # Jinja's usual delimiters are all ordinary LaTeX
            block_start_string=r"\BLOCK{",
            block_end_string="}",
            variable_start_string=r"\VAR{",
            variable_end_string="}",
            comment_start_string=r"\COMMENT{",
            comment_end_string="}",
        )
        self._environments = {"html": html, "tex": tex}

    def fill(self, template: str, suffix: str, /, **strings: Strings) -> str:
        file = f"{template}.{suffix}.j2"
        try:
            return self._environments[suffix].get_template(file).render(strings)
        except (jinja2.TemplateError, UnicodeError) as error:
            line = f", line {error.lineno}" if isinstance(error, jinja2.TemplateSyntaxError) else ""
            given = ", ".join(strings) or "nothing"
            raise BadInput(f"the template {file}{line} fails: {error}. It is given {given}.") from None


@cache
def bundled() -> Templates:
    return Templates()


def templates_in(folder: str | Path | None) -> Templates:
    """A user's templates are read afresh for each report, since they may have been edited."""
    return bundled() if folder is None else Templates(folder)
