"""Write a file or a folder whole or not at all."""

import errno
import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from inference.errors import GaeulError


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Name the cause of a failed write."""
    try:
        yield
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise GaeulError("records_disk_full", path=str(path)) from None
        raise GaeulError("records_unwritable", path=str(path), cause=error.strerror) from None


@contextmanager
def whole_file(path: Path) -> Iterator[BinaryIO]:
    partial = _partial(path.parent)
    with writing(path):
        try:
            with open(partial, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            publish(partial, path)
        finally:
            partial.unlink(missing_ok=True)


@contextmanager
def whole_folder(path: Path) -> Iterator[Path]:
    """``path`` must be new or empty, so that an export never mixes with an earlier one."""
    with writing(path):
        exists = path.exists()
        if exists and (not path.is_dir() or any(path.iterdir())):
            raise GaeulError("records_target_exists", path=str(path))
        partial = _partial(path if exists else path.parent)  # an existing folder may be the root of a drive
        try:
            partial.mkdir(mode=0o700, parents=True)
            yield partial
            if exists:
                for item in list(partial.iterdir()):
                    publish(item, path / item.name)
            else:
                publish(partial, path)
        finally:
            shutil.rmtree(partial, ignore_errors=True)


def publish(source: Path, target: Path) -> None:
    """Rename in a way that outlasts a power cut."""
    source.replace(target)
    if os.name == "posix":
        folder = os.open(target.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


def _partial(folder: Path) -> Path:
    return folder / f".{secrets.token_hex(4)}.partial"
