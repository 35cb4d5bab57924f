"""A bundle and its manifest."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

import msgspec

from inference.errors import GaeulError
from inference.recogniser.spec import WhisperSpec

FORMAT = 1
MANIFEST = "manifest.json"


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
class Bundle:
    folder: Path
    manifest: Manifest

    def has(self, name: str) -> bool:
        return name in self.manifest.files


def read_manifest(folder: Path) -> Manifest:
    try:
        table = msgspec.json.decode((folder / MANIFEST).read_bytes(), type=dict)
        if table.get("format") != FORMAT:
            raise GaeulError("bundle_format", path=str(folder))
        return msgspec.convert(table, Manifest)
    except (OSError, msgspec.DecodeError):
        raise GaeulError("not_a_bundle", path=str(folder)) from None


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
    (folder / MANIFEST).write_bytes(msgspec.json.format(msgspec.json.encode(replace(manifest, files=files))))


def digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
