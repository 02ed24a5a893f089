"""The exit statuses."""

DONE = 0  # or proved
REFUTED = 1
BAD_INPUT = 2
UNKNOWN = 3
BUG = 70  # EX_SOFTWARE, of sysexits.h
INTERRUPTED = 130


def done_if(*answers: object) -> int:
    """Done if any of these was found, and otherwise unknown."""
    return DONE if any(answers) else UNKNOWN
