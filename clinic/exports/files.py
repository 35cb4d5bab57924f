"""Name the cause when a result cannot be written."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from inference.errors import GaeulError


@contextmanager
def writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise GaeulError("output_unwritable", path=str(path), cause=error.strerror) from None
