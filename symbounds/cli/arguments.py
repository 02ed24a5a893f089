"""The verbs, their options, and their help. Every example in the help is run by the tests."""

import argparse
import re
from collections.abc import Sequence
from difflib import get_close_matches
from functools import partial
from math import inf
from typing import Any, NamedTuple, NoReturn

from symbounds.core.deadline import DEFAULT_TIMEOUT
from symbounds.core.errors import BadInput


class Verb(NamedTuple):
    run: str  # a module beside this one, and its function
    says: str
    arguments: str  # keys of _ARGUMENTS
    example: str
    formats: tuple[str, ...] = ("text", "latex", "json")


_COMMON = "--assume --macros --timeout"
_EXHIBIT = f"formulas --at --invert --at-most --tune --optimize --maximize --forms {_COMMON}"

VERBS = {
    "eval": Verb(
        "questions.evaluate",
        "the value of a formula, with every digit right",
        "formula --at --eval-digits --macros --timeout",
        "eval '4*(2*e*m/d)^d*exp(-eps^2*m/8)' --at m=10^7,d=100,eps=0.1 --digits 30",
    ),
    "check": Verb(
        "questions.check",
        "prove or refute an inequality, an identity, a chain or f = O(g)",
        f"claim --positive --at-most {_COMMON}",
        "check 'log(1+x) <= x' --assume 'x > -1'",
    ),
    "constant": Verb(
        "questions.constant",
        "the best constant with which an inequality holds",
        f"inequality constant {_COMMON}",
        "constant 'exp(x) <= 1 + x + c*x^2' c --assume 'x <= 1'",
    ),
    "invert": Verb(
        "questions.invert",
        "solve an inequality for one variable, such as a sample size",
        f"inequality unknown --at-most --tune --at --digits {_COMMON}",
        "invert '2*exp(-2*m*eps^2) <= delta' m --assume 'm in Z, 0 < delta < 1' --at eps=0.1,delta=0.05",
    ),
    "optimize": Verb(
        "questions.optimize",
        "the global minimum or maximum of a formula",
        f"formula variables --maximize --limit --at --digits {_COMMON}",
        "optimize 'D^2/(2*eta) + eta*G^2*T/2' eta --at D=1,G=2,T=100",
    ),
    "rate": Verb(
        "questions.rate",
        "the leading term of a formula, or of the solution of an equation",
        f"formula limit --solve-for --terms {_COMMON}",
        "rate 'm*eps = d*log(m)' 'eps -> 0' --solve-for m",
    ),
    "compare": Verb(
        "questions.compare",
        "which of two formulas is smaller where, and where they cross",
        f"first second variable --at --digits {_COMMON}",
        "compare 'a/sqrt(m)' 'b/m' m --at a=1,b=10",
    ),
    "plot": Verb(
        "exhibits.plot",
        "draw formulas, thresholds or optima against a parameter",
        f"--against --scale --plot-output {_EXHIBIT}",
        "plot 'sqrt(d/m)' 'd*log(m)/m' --against m=10..10^5 --at d=5 --scale log -o bounds.svg",
        ("text", "json"),
    ),
    "table": Verb(
        "exhibits.table",
        "tabulate formulas, thresholds or optima over a grid",
        f"--over --digits {_EXHIBIT}",
        "table hoeffding --invert m --at-most delta --over eps=0.1,0.01 --at a=0,b=1,delta=0.05",
        ("text", "csv", "latex", "json"),
    ),
    "catalog": Verb(
        "documents.catalog",
        "list, search or show the named bounds of the literature",
        "words",
        "catalog show sauer",
    ),
    "class": Verb(
        "documents.finite_class",
        "the dimensions and covering numbers of a finite class",
        "csv --growth --gamma --cover --norm --steps --header --labels --decimal",
        "class functions.csv --gamma 1/4 --cover 1/2",
    ),
    "report": Verb(
        "documents.report",
        "build derivations as LaTeX, PDF and HTML",
        "derivations --report-output --no-pdf --full --templates --report-strict",
        "report my_derivation.py -o build",
        ("text", "json"),
    ),
    "audit": Verb(
        "documents.audit",
        "check the algebra of a LaTeX or Markdown paper",
        "paper --assume --only --show --strict --audit-timeout --audit-output",
        "audit paper.tex --show unknown,skipped",
        ("text", "json", "html"),
    ),
    "verify": Verb(
        "documents.verify",
        "recheck a saved proof, with the checker alone",
        "proof --timeout",
        "verify proof.json",
    ),
}


def _argument(*flags: str, **settings: Any) -> tuple[tuple[str, ...], dict[str, Any]]:
    """The flags default to the key in `_ARGUMENTS`. Give them where verbs use one flag differently."""
    return flags, settings


def _count(text: str) -> int:
    if not re.fullmatch(r"[1-9][0-9]{0,17}", text):
        raise argparse.ArgumentTypeError(f"a whole number, 1 or more, is needed, not {text.strip()!r}")
    return int(text)


def _seconds(text: str) -> float:
    if not re.fullmatch(r"([0-9]+\.?[0-9]*|\.[0-9]+)(e-?[0-9]+)?|inf", text) or not float(text):
        raise argparse.ArgumentTypeError(f"a positive number of seconds is needed, not {text.strip()!r}")
    return float(text)


class _WholeLimit(argparse.Action):
    """A --timeout that is given bounds the whole command, and not only each part of the answer."""

    def __call__(
        self, _parser: object, options: argparse.Namespace, seconds: Any, _flag: object = None
    ) -> None:
        options.timeout = options.in_all = seconds


_flag = partial(_argument, action="store_true")
_repeated = partial(_argument, action="append", default=[])
_either = partial(_argument, action=argparse.BooleanOptionalAction)
_digits = partial(_argument, type=_count, metavar="N", help="significant digits (default: %(default)s)")
_OR_NAME = "or the name of a bound in the catalog; - reads standard input"

_ARGUMENTS = {
    "formula": _argument(help=f"in plain text or LaTeX, {_OR_NAME}"),
    "formulas": _argument(nargs="+", metavar="formula", help="or the name of a bound in the catalog"),
    "first": _argument(help="a formula, or the name of a bound in the catalog"),
    "second": _argument(help="another"),
    "claim": _argument(
        nargs="?", help="in plain text or LaTeX; - reads it, or a pasted align block, from standard input"
    ),
    "inequality": _argument(help=f"in plain text or LaTeX, {_OR_NAME}"),
    "unknown": _argument(help="the variable to solve for"),
    "constant": _argument(help="the name of the constant"),
    "variable": _argument(help="the variable along which to compare them"),
    "variables": _argument(nargs="+", metavar="variable", help="what may be chosen"),
    "limit": _argument(help="such as 'm -> oo' or 'eps -> 0'"),
    "words": _argument(nargs="*", metavar="list | search WORDS | show NAME", help="with no words, it lists"),
    "csv": _argument(metavar="file", help="a CSV table: a row for each function, a column for each point"),
    "derivations": _argument(
        nargs="*",
        metavar="path",
        help="Python files, which are run, or folders of them (default: the bundled ones)",
    ),
    "paper": _argument(help="its main .tex or .md file"),
    "proof": _argument(
        metavar="file", help="saved by `symbounds check --format json`; - reads standard input"
    ),
    "--assume": _repeated(metavar="FACTS", help="such as '0 < eps < 1, m in Z'; may be repeated"),
    "--at": _repeated(metavar="VALUES", help="such as d=10,eps=0.1; may be repeated"),
    "--at-most": _argument(
        metavar="FORMULA", help="the right side, where only a formula or a catalog name is given"
    ),
    "--tune": _argument(metavar="NAME", help="a parameter to make best, or to choose: alpha, or alpha=eps/4"),
    "--positive": _argument(
        nargs="?",
        const=True,
        default=False,
        metavar="NAMES",
        help="take all variables as positive, or these: a,b",
    ),
    "--digits": _digits(default=6),
    "--eval-digits": _digits("--digits", default=15),
    "--timeout": _argument(
        type=_seconds,
        action=_WholeLimit,
        default=DEFAULT_TIMEOUT,
        metavar="SECONDS",
        help="for the whole command (default: 10 for each part of the answer)",
    ),
    "--audit-timeout": _argument(
        "--timeout",
        type=_seconds,
        metavar="SECONDS",
        help="for each step, by the clock (default: 30 s of processor time)",
    ),
    "--macros": _argument(metavar="FILE", help="a LaTeX file whose macros the formulas use"),
    "--maximize": _flag(help="seek the maximum"),
    "--limit": _argument(help="give the rates of the optimum in a limit, such as 'T -> oo'"),
    "--solve-for": _argument(metavar="UNKNOWN", help="the formula is an equation in this unknown"),
    "--terms": _argument(type=_count, default=1, metavar="N", help="how many terms of the expansion to give"),
    "--invert": _argument(metavar="UNKNOWN", help="show the threshold of each inequality in this unknown"),
    "--optimize": _argument(metavar="VARIABLE", help="show the optimum of each formula over this variable"),
    "--forms": _argument(
        metavar="NAMES",
        help="of at,exact,explicit,simple,rate for --invert; of argmin,minimum,balanced for --optimize",
    ),
    "--against": _argument(required=True, metavar="NAME=LOW..HIGH", help="the horizontal axis"),
    "--scale": _argument(choices=("linear", "log", "logx", "logy"), default="linear", help="of the axes"),
    "--plot-output": _argument(
        "-o", "--output", required=True, metavar="FILE", help="ending in .pdf, .svg or .png"
    ),
    "--over": _repeated(
        required=True, metavar="NAME=VALUES", help="such as eps=0.1,0.01 or d=1..10; may be repeated"
    ),
    "--growth": _repeated(metavar="M", help="the growth function at M points"),
    "--gamma": _repeated(metavar="SCALE", help="the fat-shattering and band dimensions at this scale"),
    "--cover": _repeated(metavar="RADIUS", help="the covering number at this radius"),
    "--norm": _argument(default="L1", metavar="{L1,sup}", help="of the cover (default: L1)"),
    "--steps": _argument(type=_count, metavar="N", help="how far to search before giving bounds instead"),
    "--header": _either(help="whether the first row names the points"),
    "--labels": _either(help="whether the first column names the functions"),
    "--decimal": _argument(metavar="MARK", help="the decimal mark, a point or a comma"),
    "--report-output": _argument(
        "-o", "--output", default="build", metavar="FOLDER", help="where to write (default: build)"
    ),
    "--no-pdf": _flag(help="do not run pdflatex"),
    "--full": _flag(help="run experiments at their full size"),
    "--templates": _argument(metavar="FOLDER", help="templates to use in place of the bundled ones"),
    "--report-strict": _flag("--strict", help="exit with 3 if there is a warning, such as an unproved step"),
    "--only": _repeated(
        metavar="PART", help="a file, lines as in proofs.tex:40-90, or a label; may be repeated"
    ),
    "--show": _argument(
        default="", metavar="STATUSES", help="also list these: unknown,skipped,proved or all"
    ),
    "--audit-output": _argument(
        "-o", "--output", metavar="FILE", help="save the HTML page in this .html file"
    ),
    "--strict": _flag(help="exit with 1 for a conditional step too"),
}

_EXITS = "exit status: 0 done or proved, 1 refuted, 2 bad input, 3 unknown"
_OPTION = re.compile(r"-[ho]?|--([a-z][-a-z]*(=.*)?)?", re.DOTALL)


class Help(Exception):
    """What was asked for is this text."""


class _Parser(argparse.ArgumentParser):
    """It raises where argparse would print and exit."""

    def print_help(self, file: object = None) -> NoReturn:
        raise Help(self.format_help().rstrip())

    def error(self, message: str) -> NoReturn:
        raise BadInput(f"{message}.\nFor example:  {self.get_default('example')}\nSee `{self.prog} --help`.")


def parse(argv: Sequence[str]) -> argparse.Namespace:
    """The options of one command. A request for help raises `Help`."""
    verb, *rest = argv or ["--help"]
    if verb == "--version":
        from importlib.metadata import version

        raise Help(f"symbounds {version('symbounds')}")
    if verb in ("-h", "--help", "help"):
        raise Help(_parser(rest[0]).format_help().rstrip() if rest else _overview())
    parser = _parser(verb)
    # A leading space keeps argparse from taking a formula such as -log(x) for an option.
    words = [f" {word}" if word.startswith("-") and not _OPTION.fullmatch(word) else word for word in rest]
    options, extra = parser.parse_known_intermixed_args(words)
    if extra and extra[0].startswith("--"):
        parser.error(f"{verb} has no option {extra[0]}{_nearest(extra[0], flags(verb))}")
    if extra:
        parser.error(
            f"{extra[0].strip()!r} is left over. Quote each formula, and join values or assumptions by commas"
        )
    return options


def flags(verb: str) -> list[str]:
    return re.findall(r"--[-a-z]+", _parser(verb).format_help()) if verb in VERBS else []


def _overview() -> str:
    return "\n".join(
        [
            "usage: symbounds VERB ...\n\nInvert, optimise, prove and typeset bounds."
            ' An answer is right, or it says "unknown" and why.\n',
            *(f"  {name:<10}{verb.says}" for name, verb in VERBS.items()),
            f"\nexample:\n  symbounds {VERBS['check'].example}\n",
            f"`symbounds VERB --help` gives the options of a verb, and an example.\n{_EXITS}",
        ]
    )


def _parser(name: str) -> _Parser:
    if name not in VERBS:
        raise BadInput(
            f"a verb must come first, and {name!r} is none{_nearest(name, list(VERBS))}.\n"
            f"The verbs are {', '.join(VERBS)}."
        )
    verb = VERBS[name]
    parser = _Parser(
        prog=f"symbounds {name}",
        description=f"{verb.says[0].upper()}{verb.says[1:]}.",
        epilog=f"example:\n  symbounds {verb.example}\n\n{_EXITS}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    for key in verb.arguments.split():
        flags, settings = _ARGUMENTS[key]
        parser.add_argument(*flags or [key], **settings)
    parser.add_argument(
        "--format", choices=verb.formats, default="text", help="of the answer (default: text)"
    )
    parser.set_defaults(run=verb.run, in_all=inf, example=f"symbounds {verb.example}")
    return parser


def _nearest(word: str, known: list[str]) -> str:
    return "".join(f" (did you mean {near}?)" for near in get_close_matches(word.partition("=")[0], known, 1))
