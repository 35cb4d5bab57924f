"""A bundle and its manifest."""

import hashlib
import os
import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import IO

import msgspec

from inference.errors import GaeulError
from inference.recogniser.spec import WhisperSpec

FORMAT = 2
MANIFEST = "manifest.json"
LARGEST_MANIFEST_BYTES = 1 << 20
LONGEST_NAME_BYTES = 120
# Separators, drives and streams; hidden names; and what Windows trims, abbreviates or takes for a device.
UNSAFE_NAME = re.compile(
    r'[\x00-\x1f<>:"/\\|?*]|^[. ]|[. ]$|~\d|^(con|conin\$|conout\$|prn|aux|nul|(com|lpt)[\d¹²³]) *(\.|$)'
)


@dataclass(frozen=True)
class Stored:
    size: int
    sha256: str


@dataclass(frozen=True)
class Manifest:
    """Each grader file names its own features, training data, terms and evaluation."""

    name: str
    recogniser: str  # a digest of the weights that the features come from; a grader is tied to it
    whisper: WhisperSpec
    sources: Mapping[str, str]  # where each network's weights came from, and their terms
    files: Mapping[str, Stored] = field(default_factory=dict)
    format: int = FORMAT


@dataclass(frozen=True)
class _Versioned:
    format: int


@dataclass(frozen=True)
class Bundle:
    folder: Path
    manifest: Manifest

    def has(self, name: str) -> bool:
        return name in self.manifest.files


def read_manifest(folder: Path) -> Manifest:
    try:
        with (folder / MANIFEST).open("rb") as file:
            return parse_manifest(file, folder)
    except OSError:
        raise GaeulError("not_a_bundle", path=str(folder)) from None


def parse_manifest(file: IO[bytes], origin: Path) -> Manifest:
    """The format is read first, since another one may have other fields."""
    try:
        text = file.read(LARGEST_MANIFEST_BYTES).decode()
        found = msgspec.json.decode(text, type=_Versioned).format
        if found != FORMAT:
            raise GaeulError("bundle_newer" if found > FORMAT else "bundle_older", path=str(origin))
        manifest = msgspec.json.decode(text, type=Manifest)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        raise GaeulError("not_a_bundle", path=str(origin)) from None
    check_names([MANIFEST, *manifest.files], origin)
    return manifest


def check_names(names: Iterable[str], origin: Path) -> None:
    """Each must name a file of its own, directly inside one folder, on every system."""
    seen = set()
    for name in names:
        folded = unicodedata.normalize("NFC", name).casefold()
        if folded in seen or UNSAFE_NAME.search(folded) or not 0 < len(name.encode()) <= LONGEST_NAME_BYTES:
            raise GaeulError("bundle_unsafe", path=str(origin), name=name[:LONGEST_NAME_BYTES])
        seen.add(folded)


def write_manifest(folder: Path, manifest: Manifest) -> None:
    write_lasting(folder / MANIFEST, [msgspec.json.format(msgspec.json.encode(manifest))])


def write_lasting(path: Path, blocks: Iterable[bytes]) -> None:
    """On the disk before it returns, so that a rename after it cannot outlast the contents in a power cut."""
    with path.open("wb") as file:
        file.writelines(blocks)
        file.flush()
        os.fsync(file.fileno())


def open_bundle(folder: Path) -> Bundle:
    """Sizes are checked each time; hashing a gigabyte is left to ``verify``."""
    manifest = read_manifest(folder)
    for name, stored in manifest.files.items():
        if not (folder / name).is_file() or (folder / name).stat().st_size != stored.size:
            raise GaeulError("bundle_damaged", path=str(folder), name=name)
    return Bundle(folder, manifest)


def verify(bundle: Bundle) -> None:
    for name, stored in bundle.manifest.files.items():
        if digest(bundle.folder / name) != stored.sha256:
            raise GaeulError("bundle_damaged", path=str(bundle.folder), name=name)


def seal(folder: Path, manifest: Manifest) -> None:
    """Write the manifest of whatever the folder holds."""
    paths = sorted(path for path in folder.iterdir() if path.name != MANIFEST)
    files = {path.name: Stored(path.stat().st_size, digest(path)) for path in paths}
    write_manifest(folder, replace(manifest, files=files))


def digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
