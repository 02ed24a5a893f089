"""Writing one file where the user asked for it."""

import os
from pathlib import Path

from symbounds.core.errors import BadInput


def write(path: str | os.PathLike[str], content: bytes) -> None:
    try:
        Path(path).write_bytes(content)
    except OSError as error:
        raise BadInput(f"cannot write {path}: {error.strerror}. Choose another path.") from None
