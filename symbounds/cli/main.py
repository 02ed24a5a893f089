"""The command line: arguments in, one answer out, and an exit status.

    arguments   the verbs and their options
    inputs      those options as formulas, domains and values
    questions, exhibits, documents
                one function for each verb
    answer      what it gives, in each format
    clock       the time limit of the whole
    terminal    colour, progress, and streams that fail

An answer is computed whole before any of it is printed, so a refusal or Ctrl-C leaves no partial
output. No mathematics is loaded until the arguments are understood, which keeps --help quick.
"""

import atexit
import gc
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from symbounds.cli import arguments, status, terminal
from symbounds.cli.clock import whole_limit
from symbounds.core.errors import SymboundsError, Undecided, is_out_of_memory


def main(argv: Sequence[str] | None = None) -> int:
    if argv is None:  # in a process of its own, collecting garbage would take a fifth of a short run
        gc.set_threshold(100_000)
        atexit.register(gc.freeze)
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # each would reserve memory, and none is used
    try:
        return _run(sys.argv[1:] if argv is None else argv)
    except KeyboardInterrupt:
        return status.INTERRUPTED
    except Exception as error:  # left to Python, its status would be that of a refutation
        if is_out_of_memory(error):
            terminal.complain("unknown: memory ran out. Allow more, or ask for fewer digits or values.")
            return status.UNKNOWN
        sys.excepthook(type(error), error, error.__traceback__)
        print("symbounds: this is a bug in symbounds, and says nothing of your question.", file=sys.stderr)
        return status.BUG


def _run(argv: Sequence[str]) -> int:
    verb = argv[0] if argv else ""
    try:
        options = arguments.parse(argv)
        module, _, function = options.run.partition(".")
        with whole_limit(options.in_all):
            answer = getattr(import_module(f"symbounds.cli.{module}"), function)(options)
            written = answer.written(options.format, terminal.is_unicode())
        terminal.show(written, styled=options.format == "text" and not answer.table, verb=verb)
        return answer.status
    except arguments.Help as asked:
        terminal.show(str(asked), styled=False)
        return status.DONE
    except SymboundsError as refusal:
        unknown = isinstance(refusal, Undecided)
        terminal.complain(f"{'unknown' if unknown else 'error'}: {refusal}", verb)
        return status.UNKNOWN if unknown else status.BAD_INPUT
