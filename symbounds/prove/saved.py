"""The public `verify`: read a saved proof, and let the checker alone replay it."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

from symbounds.core import limits
from symbounds.core.deadline import time_limit
from symbounds.core.errors import BadInput, OutOfTime, SymboundsError, TooLarge
from symbounds.prove.checker.goal import Rejected, goals_of, require
from symbounds.prove.checker.replay import replay
from symbounds.prove.proof import Proof
from symbounds.prove.stored import FORMAT, VERSION, read

# What reading or replaying raises on an entry of the wrong kind.
_MALFORMED = (
    ArithmeticError,
    AttributeError,
    LookupError,
    RecursionError,
    TypeError,
    ValueError,
)


def verify(proof: Proof | dict[str, Any] | str | Path, timeout: float | None = 60) -> bool:
    """Whether the checker alone accepts a proof: a fresh one, its JSON, or a file that holds that."""
    try:
        accept(proof, timeout)
    except Rejected:
        return False
    return True


def accept(proof: Proof | dict[str, Any] | str | Path, timeout: float | None = 60) -> Proof:
    """The proof, if the checker accepts it. Raises `Rejected`, with the reason, if it does not."""
    document = proof if isinstance(proof, Proof) else _document(proof)
    with time_limit(timeout):
        try:
            found = document if isinstance(document, Proof) else Proof(read(document))
            require(found.parts, "it states nothing")
            for statement, inferences in found.parts:
                replay(goals_of(statement), inferences)
        except OutOfTime:
            raise
        except SymboundsError as error:
            raise Rejected(f"the checker rejects this proof: {error}") from error
        except _MALFORMED as error:
            raise Rejected("the checker rejects this proof: it is damaged.") from error
    return found


def _document(source: object) -> dict[str, Any]:
    """The JSON of a proof, from a path, a text, or a verdict or proof that is already parsed."""
    try:
        if isinstance(source, Path) or (isinstance(source, str) and not source.lstrip().startswith("{")):
            if Path(source).stat().st_size > limits.FILE_BYTES:
                raise TooLarge(f"{source} is larger than the limit of {limits.FILE_BYTES} bytes.")
            source = Path(source).read_bytes()
        document = json.loads(source) if isinstance(source, str | bytes) else source
    except (OSError, ValueError, RecursionError) as error:
        raise BadInput(
            f"cannot read a proof: {error}. Save one with `symbounds check --format json`."
        ) from error
    if isinstance(document, dict) and "proof" in document:
        document = document["proof"]
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise BadInput(
            "this holds no proof. Only a proved claim has one: see `symbounds check --format json`."
        )
    if (version := document.get("version")) != VERSION:
        later = isinstance(version, int) and version > VERSION
        way_out = (
            "Upgrade symbounds to read it." if later else "No release writes that, so the file was altered."
        )
        raise BadInput(f"this proof has format version {version!r}. {way_out}")
    return document
