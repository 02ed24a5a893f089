"""The verbs whose subject is stored: the catalog, a class, a derivation, a paper or a proof."""

import signal
import sys
import threading
from argparse import Namespace
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, redirect_stdout

import symbounds as sb
from symbounds.cli import terminal
from symbounds.cli.answer import Answer, Rows, where
from symbounds.cli.inputs import contents
from symbounds.cli.status import BAD_INPUT, DONE, REFUTED, UNKNOWN, done_if
from symbounds.core.errors import BadInput
from symbounds.core.steps import Row, say


def catalog(options: Namespace) -> Answer:
    match options.words:
        case [] | ["list"]:
            return Answer(sb.catalog)
        case ["show", name]:
            return Answer(sb.catalog[name.lower()])
        case ["show", *_] | ["search"] | ["list", *_]:
            raise BadInput("write `catalog list`, `catalog search WORDS` or `catalog show NAME`.")
        case [name] if name.lower() in sb.catalog:
            return Answer(sb.catalog[name.lower()])
        case words:
            return Answer(sb.catalog.search(" ".join(words[1:] if words[0] == "search" else words)))


def finite_class(options: Namespace) -> Answer:
    functions = sb.FiniteClass.from_csv(
        options.csv, header=options.header, labels=options.labels, decimal=options.decimal
    )
    steps = {"steps": options.steps} if options.steps else {}
    two_valued = len(set().union(*functions.functions)) <= 2
    measures = [
        (functions.vc_dimension if two_valued else functions.pseudo_dimension)(**steps),
        *(functions.growth(m, **steps) for m in options.growth),
        *(
            measure(gamma, **steps)
            for gamma in options.gamma
            for measure in (functions.fat_shattering, functions.band_dimension)
        ),
        *(functions.covering_number(eps, options.norm, **steps) for eps in options.cover),
    ]
    counts = f"{options.csv}: {len(functions)} distinct functions on {functions.points} points"
    rows = [Row("read", say("{}", counts))]
    for size, *witness in (measure.rows() for measure in measures):
        rows.append(Row(size.label, size.words, tuple(say("{} {}", x.label, x.words) for x in witness)))
    return Answer(
        Rows(*rows),
        done_if(all(x.lower == x.upper for x in measures)),
        lambda: {"measures": [{"name": x.name, "lower": x.lower, "upper": x.upper} for x in measures]},
    )


def report(options: Namespace) -> Answer:
    from symbounds.core.workers import cores

    with _tidy_if_terminated(), terminal.progress("building") as progress, redirect_stdout(sys.stderr):
        built = sb.report(
            options.derivations or None,
            options.output,
            pdf=not options.no_pdf,
            templates=options.templates,
            full=options.full,
            workers=min(cores(), 4),
            progress=progress,
        )
    if built.failed:
        return Answer(built, REFUTED if any(failure.refuted for failure in built.failed) else BAD_INPUT)
    return Answer(built, UNKNOWN if options.strict and built.cautions else DONE)


@contextmanager
def _tidy_if_terminated() -> Iterator[None]:
    """Let `kill`, `timeout` and a closed terminal act as Ctrl-C does, which leaves no scratch folder."""
    with ExitStack() as restore:
        for number in (x for x in signal.Signals if x.name in ("SIGTERM", "SIGHUP")):
            if (
                threading.current_thread() is threading.main_thread()
                and signal.getsignal(number) == signal.SIG_DFL
            ):
                restore.callback(signal.signal, number, signal.signal(number, signal.default_int_handler))
        yield


def audit(options: Namespace) -> Answer:
    from symbounds.paper.findings import Audit

    Audit((), ()).showing(options.show)  # a mistyped status is refused before the work, not after it
    if options.output and not options.output.lower().endswith((".html", ".htm")):
        raise BadInput(f"-o saves an HTML page, and {options.output} does not end in .html. Rename it.")
    with terminal.progress("checking") as progress:
        found = sb.audit(
            options.paper,
            assume=options.assume,
            only=options.only,
            timeout=options.timeout,
            progress=progress,
        ).showing(options.show)
    answer = Answer(found, found.exit_status(options.strict))
    if options.output or options.format == "html":
        from symbounds.render.findings import page, save

        if not options.output:
            return answer._replace(page=page(found))
        save(found, options.output)
    return answer


def verify(options: Namespace) -> Answer:
    """Only the statements that the checker replayed are shown, and nothing else that the file says."""
    from symbounds.prove.checker.goal import Rejected
    from symbounds.prove.saved import accept

    saved = contents(options.proof).strip()
    if not saved.startswith("{"):
        raise BadInput(f"{options.proof} is not JSON. Save a proof with `symbounds check --format json`.")
    try:
        statements = accept(saved, options.timeout).statements
    except Rejected as reason:
        return Answer(Rows(Row("rejected", say("{}", str(reason)))), REFUTED, lambda: {"status": "rejected"})
    rows = (Row("proved", say("{}", x.claim) + where(x.domain)) for x in statements)
    return Answer(Rows(*rows), fields=lambda: {"status": "proved"})
