"""Open the files that people bring, or name why they cannot be used."""

import io
import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from inference.errors import GaeulError

MEGABYTE = 1_000_000


@contextmanager
def opened(path: Path, most_bytes: int | None = None) -> Iterator[BinaryIO]:
    """Only an ordinary file: a pipe or a device may never end. A failed read within the block is named too."""
    try:
        status = _status(path)
        if not stat.S_ISREG(status.st_mode):
            raise GaeulError("not_a_file", path=str(path))
        if most_bytes is not None and status.st_size > most_bytes:
            raise GaeulError("file_too_large", path=str(path), megabytes=most_bytes // MEGABYTE)
        with path.open("rb") as file:
            yield file
    except OSError as error:
        raise GaeulError("file_unreadable", path=str(path), cause=error.strerror) from None


def read_text(path: Path, most_bytes: int = MEGABYTE) -> str:
    """UTF-8, with or without a byte order mark. Every line ends in a line feed alone."""
    try:
        with opened(path, most_bytes) as file, io.TextIOWrapper(file, encoding="utf-8-sig") as decoded:
            text = decoded.read()
    except UnicodeDecodeError:
        raise GaeulError("text_encoding", path=str(path)) from None
    # UTF-16 with no mark passes for UTF-8, and an editor that misread CP949 saves replacement characters.
    if "\0" in text or "\ufffd" in text:
        raise GaeulError("text_encoding", path=str(path))
    return text


def _status(path: Path) -> os.stat_result:
    try:
        return path.stat()
    except (FileNotFoundError, ValueError):  # the latter for a name that the system cannot hold
        raise GaeulError("file_missing", path=str(path)) from None
