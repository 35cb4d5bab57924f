"""What ``gaeul assess`` is asked to assess: for each speaker, the files and what was read in them."""

import gc
import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from clinic.takes import Reading, pair_files
from inference.audio.files import check_recording
from inference.errors import GaeulError
from inference.manifest import ManifestRow, read_manifest
from inference.protocol import (
    CUSTOM,
    MOST_PROMPTS,
    Prompt,
    Protocol,
    builtin_protocols,
    check_prompt,
    foreign_text,
    language_of,
    load_protocol,
    tidy,
)
from inference.result import Language
from inference.spelling import letters

FEWEST_PROMPTS_TO_RECOGNISE = 5


@dataclass(frozen=True)
class Job:
    speaker: str | None
    protocol: Protocol
    readings: tuple[Reading, ...]


def protocol_job(paths: Sequence[Path], protocol: Protocol) -> Job:
    paths = _recordings(paths)
    return Job(None, protocol, tuple(pair_files(paths, protocol)))


def prompt_job(paths: Sequence[Path], text: str, language: Language | None) -> Job:
    """Every file is a reading of the same prompt."""
    text = tidy(text)
    check_prompt(text, "--prompt")
    prompt = Prompt(text, _language_of([text], language, "--prompt"))
    readings = tuple(Reading(path, (prompt,)) for path in _recordings(paths))
    return Job(None, Protocol(CUSTOM, prompt.language, (prompt,)), readings)


@contextmanager
def _without_collecting() -> Iterator[None]:
    """Rows make no cycles, and searching them for some again and again grows faster than they do."""
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


@_without_collecting()
def manifest_jobs(manifest: Path, language: Language | None, protocol: Protocol | None) -> list[Job]:
    """One job a speaker, in the order in which they first appear."""
    rows = read_manifest(manifest)
    speakers: defaultdict[str | None, list[ManifestRow]] = defaultdict(list)
    for row in rows:
        speakers[row.speaker].append(row)
    known = [protocol] if protocol else sorted(map(load_protocol, builtin_protocols()), key=lambda p: len(p.prompts))
    indexed = [(candidate, _by_text(candidate)) for candidate in known]
    jobs = [
        _protocol_rows(manifest, own, *indexed[0]) if protocol else _free_rows(manifest, own, language, indexed)
        for own in speakers.values()
    ]
    _require_some_audio(manifest, rows)
    return jobs


def _protocol_rows(
    manifest: Path, rows: Sequence[ManifestRow], protocol: Protocol, prompts: Mapping[str, tuple[Prompt, ...]]
) -> Job:
    for row in rows:
        if letters(row.prompt) not in prompts:
            raise GaeulError("prompt_not_in_protocol", path=str(manifest), line=row.line, protocol=protocol.name)
    return Job(rows[0].speaker, protocol, tuple(Reading(row.path, prompts[letters(row.prompt)]) for row in rows))


def _free_rows(
    manifest: Path,
    rows: Sequence[ManifestRow],
    language: Language | None,
    known: Iterable[tuple[Protocol, Mapping[str, tuple[Prompt, ...]]]],
) -> Job:
    """Prompts that all come from a built-in protocol get its variants and its limits, as if it had been named."""
    language = _language_of([row.prompt for row in rows], language, str(manifest))
    texts = {letters(row.prompt) for row in rows}
    for protocol, prompts in known:
        if protocol.language == language and len(texts) >= FEWEST_PROMPTS_TO_RECOGNISE and texts <= prompts.keys():
            return _protocol_rows(manifest, rows, protocol, prompts)
    readings = tuple(Reading(row.path, _alone(row.prompt, language)) for row in rows)
    return Job(rows[0].speaker, Protocol(CUSTOM, language, tuple(reading.prompts[0] for reading in readings)), readings)


@lru_cache(MOST_PROMPTS)
def _alone(text: str, language: Language) -> tuple[Prompt]:
    """Speakers mostly read the same prompts, so their rows share them."""
    return (Prompt(text, language),)


def _by_text(protocol: Protocol) -> dict[str, tuple[Prompt, ...]]:
    whole = {letters("".join(prompt.text for prompt in protocol.prompts)): protocol.prompts} if protocol.passage else {}
    return whole | {letters(prompt.text): (prompt,) for prompt in protocol.prompts}


def _language_of(texts: Sequence[str], given: Language | None, source: str) -> Language:
    """The script tells the language. Scoring against the wrong one would mark every word."""
    found = {language for text in texts if (language := language_of(text))}
    if given is None and len(found) != 1:
        raise GaeulError("language_unknown", source=source)
    language = given or found.pop()
    if foreign := foreign_text(texts, language):
        raise GaeulError("language_mismatch", source=source, text=foreign[:40], language=language)
    return language


def _recordings(given: Iterable[Path]) -> list[Path]:
    """A bad file is reported before the model is loaded."""
    paths = [path for each in given for path in _matches(each)]
    for path in paths:
        check_recording(path)
    return paths


def _matches(path: Path) -> list[Path]:
    """Windows's shells leave ``*.wav`` for the program to expand."""
    if "*" not in path.name or "**" in path.name or os.path.lexists(path):
        return [path]
    found = path.parent.glob(path.name.replace("[", "[[]"))
    return sorted(each for each in found if not each.name.startswith(".")) or [path]


def _require_some_audio(manifest: Path, rows: Sequence[ManifestRow]) -> None:
    """Where no recording can be used, the first one's fault is named."""
    first = None
    for row in rows:
        try:
            return check_recording(row.path)
        except GaeulError as error:
            first = first or error
    if first and first.code != "file_missing":
        raise first
    raise GaeulError("manifest_no_audio", path=str(manifest), first=str(rows[0].path))
