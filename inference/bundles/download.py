"""Fetch public weights. Nothing else in the application touches the network."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from http import HTTPStatus
from pathlib import Path

import requests

from inference.bundles.bundle import Stored, digest
from inference.errors import GaeulError

BLOCK_BYTES = 1 << 18
TIMEOUT_S = (15, 300)


@dataclass(frozen=True)
class Source:
    repository: str
    revision: str
    terms: str
    files: dict[str, Stored]


def fetch(source: Source, folder: Path, received: Callable[[int], None]) -> None:
    """Fetch what the folder lacks, going on from where an earlier try stopped. Every byte is reported once."""
    folder.mkdir(parents=True, exist_ok=True)
    hub = os.environ.get("HF_ENDPOINT", "https://huggingface.co")
    for name, stored in source.files.items():
        if (folder / name).exists():
            received(stored.size)
            continue
        part = folder / f"{name}.part"
        try:
            _resume(f"{hub}/{source.repository}/resolve/{source.revision}/{name}", part, stored.size, received)
        except requests.RequestException as error:
            raise GaeulError("download_failed", name=source.repository, cause=type(error).__name__) from None
        if digest(part) != stored.sha256:
            part.unlink()
            raise GaeulError("download_damaged", name=source.repository)
        part.rename(folder / name)


def _resume(url: str, part: Path, size: int, received: Callable[[int], None]) -> None:
    held = part.stat().st_size if part.exists() else 0
    if held >= size:
        received(size)
        return
    headers = {"Range": f"bytes={held}-", "Accept-Encoding": "identity"}
    with requests.get(url, headers=headers, stream=True, timeout=TIMEOUT_S) as response:
        response.raise_for_status()
        resumed = response.status_code == HTTPStatus.PARTIAL_CONTENT
        received(held if resumed else 0)
        with part.open("ab" if resumed else "wb") as file:
            for block in response.iter_content(BLOCK_BYTES):
                file.write(block)
                received(len(block))
