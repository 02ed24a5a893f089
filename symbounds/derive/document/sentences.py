"""English grammar on `Words`: capitals, full stops and lists."""

from collections.abc import Callable, Iterable

from symbounds.core.steps import Piece, Words, say


def capitalized(words: Words) -> Words:
    return _with_initial(words, str.upper)


def uncapitalized(words: Words) -> Words:
    return _with_initial(words, str.lower)


def _with_initial(words: Words, case: Callable[[str], str]) -> Words:
    first, *rest = words.pieces or ("",)
    return Words((case(first[0]) + first[1:], *rest)) if type(first) is str and first else words


def without_stop(words: Words) -> Words:
    *rest, last = words.pieces or ("",)
    return Words((*rest, last.rstrip(". "))) if type(last) is str and last else words


def joined(separator: str, *clauses: Words) -> Words:
    """The clauses that are not empty, with the separator between them."""
    return say(separator).join([clause for clause in clauses if clause])


def series(items: Iterable[Piece | Words], comma: str = ", ", last: str = " and ") -> Words:
    """A, B and C. With no items there are no words."""
    listed = [say("{}", item) for item in items]
    return joined(last, joined(comma, *listed[:-1]), *listed[-1:])
