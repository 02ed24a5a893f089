"""Refusals. Each message says what was asked, the cause, and the way out."""

_LONGEST_LINE = 1200
_NO_MEMORY = ("failed to map segment", "Cannot allocate memory", "can't start new thread", "bad_alloc")


class SymboundsError(Exception):
    """The base of every refusal."""

    def __str__(self) -> str:
        """A very long formula loses its middle, so that the way out stays in sight."""
        lines, kept = Exception.__str__(self).split("\n"), _LONGEST_LINE // 3
        return "\n".join(x if len(x) < _LONGEST_LINE else f"{x[:kept]} ... {x[-kept:]}" for x in lines)


class BadInput(SymboundsError):
    """The question is at fault: it cannot be read, lacks a value, or contradicts itself."""


class Undefined(BadInput):
    """A formula has no finite real value at a point where one is needed."""


class TooLarge(BadInput):
    """The input is past one of the limits in `symbounds.core.limits`."""


class Undecided(SymboundsError):
    """The question is sound, but no certain answer was found."""


class OutOfTime(Undecided):
    """The `timeout` ran out."""


def is_out_of_memory(error: BaseException) -> bool:
    """Where memory runs out as a library loads or a thread starts, only the message says so."""
    return isinstance(error, MemoryError) or any(sign in str(error) for sign in _NO_MEMORY)


class tentatively:
    """Within `with tentatively()`, a refusal just ends the block. Running out of time is not caught."""

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: object, traceback: object) -> bool:
        return isinstance(error, SymboundsError) and not isinstance(error, OutOfTime)
