"""The exit statuses."""

DONE = 0  # or proved
REFUTED = 1
BAD_INPUT = 2
UNKNOWN = 3
BUG = 70  # EX_SOFTWARE, of sysexits.h
INTERRUPTED = 130
