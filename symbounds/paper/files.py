"""A file of a project as LaTeX that is safe to scan, line for line.

What is not mathematics or prose goes: comments, code, pictures and page breaks. A comment that
steers the audit becomes a command, and so does a blank line. Markdown is put into the same shape.
"""

import re
from pathlib import Path

from symbounds.core import limits
from symbounds.core.errors import BadInput, TooLarge

DIRECTIVE, SKIP_LINE, TITLE = r"\symboundsdirective", r"\symboundsskipline", r"\symboundstitle"

_VERBATIM = "[Vv]erbatim|lstlisting|minted|comment|tikzpicture|tikzcd|filecontents|alltt|thebibliography"
_NOT_TEXT = re.compile(
    rf"""(?P<comment>%[^\n]*)
    | \\begin\{{(?P<name>(?:{_VERBATIM})\*?)\}} .*? (?:\\end\{{(?P=name)\}}|\Z)
    | \\(?:verb\*?|lstinline)(?P<fence>[^\w\s{{\[\\])[^\n]*?(?P=fence)
    | \\(?:displaybreak|allowdisplaybreaks|(?:no)?(?:page|line)break)\b(?:\[[0-4]\])?
    | \\(?:url|href|lstinline)\{{[^{{}}\n]*\}}
    | (?P<command>\\[A-Za-z@]{{2,}}|\\.)
    | (?P<blank>\n[ \t]*(?=\n))""",
    re.DOTALL | re.VERBOSE,
)
_STEERING = re.compile(r"(?:%+|<!--)\s*symbounds:\s*(\w*)([^%]*?)(?:-->|%.*)?", re.DOTALL)
_WORD_FOLLOWS = re.compile(r"[ ,.]+[A-Za-z]")
_MARKDOWN = re.compile(
    r"""^(?P<fence>```|~~~)(?P<language>\w*)(?P<code>.*?)(?:^(?P=fence)|\Z)
    | `[^`\n]*`
    | (?P<comment><!--.*?(?:-->|\Z))
    | (?P<math>\$\$(?:[^$\n]|\$(?!\$)|\n(?!\n))*\$\$ | \$(?=\S)(?:[^$\n]|\n(?!\n))+(?<=\S)\$(?![0-9]))
    | ^(?P<heading>\#+\ )?[*_]*(?P<title>(?:Theorem|Lemma|Proposition|Corollary)\ [0-9A-Z](?:\.?[0-9])*)
    | ^(?P<section>\#+\ )
    | \\\$ | [$%]""",
    re.DOTALL | re.VERBOSE | re.MULTILINE,
)


def source_of(path: Path) -> str:
    try:
        if path.stat().st_size > limits.FILE_BYTES:
            raise TooLarge(f"{path} has over {limits.FILE_BYTES} bytes. Split it with \\input.")
        text = path.read_text(encoding="utf-8-sig", errors="replace")
    except OSError as error:
        raise BadInput(f"cannot read {path}: {error.strerror}.") from None
    if text.startswith("%PDF") or path.suffix.lower() == ".pdf":
        raise BadInput(
            f"{path} is a PDF, whose formulas cannot be read reliably. Audit its LaTeX source,"
            " or paste one step into `symbounds check`."
        )
    if "\0" in text:
        raise BadInput(f"{path} is not UTF-8 text. Give the main .tex or .md file, unpacked.")
    if path.suffix.lower() in (".md", ".markdown", ".qmd", ".rmd"):
        text = _MARKDOWN.sub(_from_markdown, text)
    return _NOT_TEXT.sub(_from_latex, text).replace("`", "'")


def _from_latex(match: re.Match[str]) -> str:
    if match["command"]:
        return match[0].replace("@", "AT")  # so that \c@page is one command, and not \c
    if match["blank"]:
        return "\n\\par"
    return _steering(match) + "\n" * match[0].count("\n")


def _from_markdown(match: re.Match[str]) -> str:
    if match["math"]:
        is_inline = match[0].startswith("$$") and _WORD_FOLLOWS.match(
            match.string, match.end()
        )  # as in Jekyll
        return match[0][1:-1] if is_inline else match[0]
    if match["language"] == "math":
        return f"$${match['code']}$$"
    section = r"\section{}" if match["heading"] or match["section"] else ""
    if match["title"]:
        return f"{section}{TITLE}{{{match['title']}}}"
    return section + _steering(match) + " " + "\n" * match[0].count("\n")


def _steering(match: re.Match[str]) -> str:
    """The command for a comment to the audit. A `skip` at the end of a line is about that line."""
    if not (match["comment"] and (found := _STEERING.fullmatch(" ".join(match[0].split())))):
        return ""
    line = match.string[match.string.rfind("\n", 0, match.start()) + 1 : match.start()]
    if found[1] == "skip" and line.strip():
        return SKIP_LINE + " "
    return f"{DIRECTIVE}{{{found[1]}}}{{{found[2].replace('$', '')}}}"
