"""Carry a bundle to another computer. A pack is an uncompressed ZIP file of a bundle's folder."""

import errno
import hashlib
import io
import itertools
import os
import shutil
import stat
import struct
import zipfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import IO

from filelock import FileLock, Timeout

from inference.bundles.bundle import (
    MANIFEST,
    Manifest,
    check_names,
    digest,
    open_bundle,
    parse_manifest,
    read_manifest,
    write_lasting,
    write_manifest,
)
from inference.bundles.library import CHOICE, DOWNLOADS, choose, models_folder, writing_models
from inference.errors import GaeulError
from inference.inputs import opened

Progress = Callable[[float], object]
"""Told the share that is done. Raising from it cancels."""

SUFFIX = ".gaeul-model"
BLOCK_BYTES = 1 << 20
SPARE_BYTES = 1 << 24  # the records may share the disk
FAT32_LARGEST_BYTES = (1 << 32) - 1
ZIP_FAULTS = (zipfile.BadZipFile, EOFError, KeyError, OverflowError, RuntimeError, ValueError, struct.error)


def write_pack(folder: Path, target: Path, progress: Progress) -> Path:
    """``target`` is the file, or a folder to put it in. It appears only when it is whole and on the disk."""
    source = _folder_source(folder, progress)
    path = target / f"{source.manifest.name}{SUFFIX}" if target.is_dir() else target
    if path.exists() and not (path.suffix == SUFFIX and path.is_file()):
        raise GaeulError("output_would_replace", path=str(path))
    partial = path.with_name(f".{path.name}.partial")
    try:
        partial.unlink(missing_ok=True)
        _require_room(path.parent, source.size_bytes)
        with partial.open("xb") as file:
            with zipfile.ZipFile(file, "w") as archive:
                archive.writestr(zipfile.ZipInfo(MANIFEST), (folder / MANIFEST).read_bytes())
                for name in source.manifest.files:
                    with archive.open(name, "w", force_zip64=True) as member:
                        member.writelines(source.blocks(name))
            file.flush()
            os.fsync(file.fileno())
        return partial.replace(path)
    except OSError as error:
        # There was room, so this is how Windows and macOS may report the same limit.
        if source.size_bytes > FAT32_LARGEST_BYTES and error.errno in (errno.EFBIG, errno.ENOSPC, errno.EINVAL):
            raise GaeulError("pack_too_large", path=str(path), folder=str(folder)) from None
        raise GaeulError("output_unwritable", path=str(path), cause=error.strerror) from None
    finally:
        with suppress(OSError):
            partial.unlink()


def install_pack(path: Path, progress: Progress) -> Path:
    """Copy and check a pack or a bundle's folder, then put it in use. No other bundle is ever touched."""
    if len(inside := list(path.glob(f"[!.]*{SUFFIX}"))) == 1:  # the stick that was named to ``write_pack``
        path = inside[0]
    with ExitStack() as stack:
        source = _folder_source(path, progress) if path.is_dir() else _pack_source(path, progress, stack)
        with writing_models(), _staging() as stage:
            _require_room(stage.parent, source.size_bytes)
            for name in source.manifest.files:
                write_lasting(stage / name, source.blocks(name))
            folder = _move_in(stage, source.manifest)
            choose(folder)
    return folder


class _Source:
    """A bundle's files, each checked against its hash as it is read."""

    def __init__(
        self, origin: Path, manifest: Manifest, open_file: Callable[[str], IO[bytes]], progress: Progress
    ) -> None:
        check_names([DOWNLOADS, CHOICE, manifest.name], origin)
        if not manifest.files:
            raise GaeulError("not_a_bundle", path=str(origin))
        self.manifest = manifest
        self.size_bytes = sum(stored.size for stored in manifest.files.values())
        self._origin, self._open_file, self._progress = origin, open_file, progress
        self._done_bytes = 0

    def blocks(self, name: str) -> Iterator[bytes]:
        running = hashlib.sha256()
        for block in self._read(name):
            running.update(block)
            yield block
            self._done_bytes += len(block)
            self._progress(self._done_bytes / max(self.size_bytes, 1))
        if running.hexdigest() != self.manifest.files[name].sha256:
            raise GaeulError("pack_damaged", path=str(self._origin))

    def _read(self, name: str) -> Iterator[bytes]:
        with _reading(self._origin), self._open_file(name) as file:
            while block := file.read(BLOCK_BYTES):
                yield block


class _PackFile(io.FileIO):
    def read(self, size: int | None = -1) -> bytes:
        """zipfile takes in the whole list of members with one read, however long the archive says that it is."""
        if size is not None and size > BLOCK_BYTES:
            raise zipfile.BadZipFile
        return super().read(size)


def _folder_source(folder: Path, progress: Progress) -> _Source:
    return _Source(folder, open_bundle(folder).manifest, lambda name: (folder / name).open("rb"), progress)


def _pack_source(path: Path, progress: Progress, stack: ExitStack) -> _Source:
    """Nothing is compressed, so a pack never unpacks to more than its own size."""
    pack = stack.enter_context(opened(path))
    with _reading(path):
        archive = zipfile.ZipFile(stack.enter_context(_PackFile(pack.fileno(), closefd=False)))
        members = archive.infolist()
        for member in members:
            if member.compress_type != zipfile.ZIP_STORED or stat.S_ISLNK(member.external_attr >> 16):
                raise GaeulError("pack_foreign", path=str(path))
        check_names((member.orig_filename for member in members), path)
        with archive.open(MANIFEST) as file:
            source = _Source(path, parse_manifest(file, path), archive.open, progress)
    held = {member.filename: member.file_size for member in members if member.filename != MANIFEST}
    listed = {name: stored.size for name, stored in source.manifest.files.items()}
    if held != listed or source.size_bytes > path.stat().st_size:
        raise GaeulError("pack_damaged", path=str(path))
    return source


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except ZIP_FAULTS:
        raise GaeulError("pack_damaged", path=str(path)) from None
    except OSError as error:
        raise GaeulError("file_unreadable", path=str(path), cause=error.strerror) from None


def _require_room(folder: Path, size_bytes: int) -> None:
    needed, free = size_bytes + SPARE_BYTES, shutil.disk_usage(folder).free
    if free < needed:
        raise GaeulError("pack_no_room", path=str(folder), needed_mb=round(needed / 1e6), free_mb=round(free / 1e6))


@contextmanager
def _staging() -> Iterator[Path]:
    """An empty folder, cleared of whatever an install that was killed left in it."""
    stage = models_folder() / ".incoming"
    try:
        lock = FileLock(models_folder() / ".install.lock").acquire(blocking=False)
    except Timeout:
        raise GaeulError("pack_busy") from None
    with lock:
        shutil.rmtree(stage, ignore_errors=True)
        stage.mkdir()
        try:
            yield stage
        finally:
            shutil.rmtree(stage, ignore_errors=True)


def _move_in(stage: Path, manifest: Manifest) -> Path:
    """A bundle that is already there is mended. Another of the same name stays, and the new one gets a number."""
    for number in itertools.count(1):
        folder = models_folder() / (manifest.name if number == 1 else f"{manifest.name}-{number}")
        named = replace(manifest, name=folder.name)
        if not folder.exists():
            write_manifest(stage, named)
            return stage.rename(folder)
        with suppress(GaeulError):
            if read_manifest(folder) == named:
                break
    for name, stored in manifest.files.items():
        if not (folder / name).is_file() or digest(folder / name) != stored.sha256:
            (stage / name).replace(folder / name)
    return folder
