"""Turn codes into Korean or English sentences."""

import tomllib
from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any

import resources
from inference.errors import GaeulError
from inference.result import Language


def say(language: Language, key: str, /, **values: object) -> str:
    return catalogue(language)[key].format(**values)


def explain(language: Language, error: GaeulError) -> str:
    return say(language, f"error.{error.code}", **error.details)


@cache
def catalogue(language: Language) -> Mapping[str, str]:
    """Every sentence of a language by its dotted key. Each part of the product has a file of its own."""
    files = sorted((resources.ROOT / "translations" / language).glob("*.toml"))
    return dict(entry for file in files for entry in _entries(tomllib.loads(file.read_text(encoding="utf-8"))))


def _entries(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _entries(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value
