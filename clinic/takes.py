"""From recordings on disk to takes."""

import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from inference.audio.files import read_recording
from inference.errors import GaeulError
from inference.protocol import Prompt, Protocol
from inference.result import Status, Take
from inference.runtime import Device

if TYPE_CHECKING:
    from inference.assessor import Assessor

FILES_AT_ONCE = 4


@dataclass(frozen=True)
class Reading:
    """A file and what was read in it: one prompt, or all the prompts of a passage."""

    path: Path
    prompts: tuple[Prompt, ...]


@dataclass(frozen=True)
class Assessed:
    """One take for each prompt of a reading. ``error`` says why the file could not be used."""

    reading: Reading
    takes: tuple[Take, ...]
    error: GaeulError | None = None


def in_numbered_order(paths: Iterable[Path]) -> list[Path]:
    """take2 before take10, which is not how a shell or a file dialog lists them."""

    def key(path: Path) -> list[int | str]:
        parts = re.split(r"(\d+)", str(path.with_suffix("") if path.name else path).casefold())
        return [int(part) if index % 2 else part for index, part in enumerate(parts)]

    return sorted(paths, key=key)


def pair_files(paths: Sequence[Path], protocol: Protocol) -> list[Reading]:
    """Match files with a protocol: one file a prompt, or one file for a whole passage.

    A numbered series goes by its numbers. Other files keep the order given.
    """
    if len(paths) == 1 and protocol.passage:
        return [Reading(paths[0], protocol.prompts)]
    if len(paths) != len(protocol.prompts):
        code = "file_count_passage" if protocol.passage else "file_count"
        raise GaeulError(code, protocol=protocol.name, prompts=len(protocol.prompts), files=len(paths))
    ordered = in_numbered_order(paths) if _are_a_series(paths) else paths
    return [Reading(path, (prompt,)) for path, prompt in zip(ordered, protocol.prompts, strict=True)]


def _are_a_series(paths: Sequence[Path]) -> bool:
    """Whether the names agree up to a number, as take1 and take2_again do. Unrelated names say nothing of order."""
    beginnings = [re.match(r"(\D*)\d", path.stem.casefold()) for path in paths]
    if not all(beginnings):
        return False
    return len({(path.parent, found[1]) for path, found in zip(paths, beginnings, strict=True) if found}) == 1


def assess_readings(assessor: "Assessor", readings: Iterable[Reading]) -> Iterator[Assessed]:
    """In their order. A file that cannot be read gives unscored takes and does not stop the rest."""
    assess = partial(_assess, assessor)
    return _several_at_once(assess, readings) if assessor.device == Device.CUDA else map(assess, readings)


def _several_at_once(assess: Callable[[Reading], Assessed], readings: Iterable[Reading]) -> Iterator[Assessed]:
    """A GPU would otherwise stand idle while a file is decoded and its features are computed."""
    with ThreadPoolExecutor(FILES_AT_ONCE) as pool:
        started: deque[Future[Assessed]] = deque()
        for reading in readings:
            started.append(pool.submit(assess, reading))
            if len(started) == FILES_AT_ONCE:
                yield started.popleft().result()
        yield from (future.result() for future in started)


def _assess(assessor: "Assessor", reading: Reading) -> Assessed:
    try:
        recording = read_recording(reading.path)
    except GaeulError as error:
        status = Status.TOO_LONG if error.code == "audio_too_long" else Status.UNREADABLE
        return Assessed(reading, tuple(Take(str(reading.path), each.text, status) for each in reading.prompts), error)
    return Assessed(reading, assessor.assess_passage(recording, reading.prompts))
