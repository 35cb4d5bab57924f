"""The encrypted file in which a plan goes home and its results come back."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import msgspec

from clinic.practice.diary import Clip, Diary
from clinic.practice.model import Attempt, Plan
from clinic.records.files import whole_file
from clinic.records.keys import seal, tidy_code, unseal
from inference.errors import GaeulError
from inference.inputs import MEGABYTE, opened

SUFFIX = ".gaeul-practice"
MAGIC = b"GAEUL-PRACTICE"
FORMAT = 1
MOST_BYTES = 1000 * MEGABYTE


@dataclass(frozen=True)
class Parcel:
    """The same in both directions. It holds no name, visit or grade."""

    patient_id: str
    plan: Plan
    attempts: list[Attempt]
    clips: list[Clip]


def send(diary: Diary, path: Path) -> None:
    plan = diary.required_plan()
    body = msgspec.json.encode(Parcel(diary.patient_id, plan, diary.attempts(), diary.clips()))
    header, sealed = MAGIC + bytes([FORMAT]), seal(body, plan.code)
    if len(header) + len(sealed) > MOST_BYTES:  # it would not open at the other end
        raise GaeulError("file_too_large", path=str(path), megabytes=MOST_BYTES // MEGABYTE)
    with whole_file(path) as file:
        file.writelines((header, sealed))


def receive(diary: Diary, path: Path) -> int:
    """Merge a file made under this patient's plan, and count its new attempts. No other patient's file opens."""
    parcel = read_parcel(path, diary.required_plan().code, refusal="practice_file_foreign")
    return diary.merge(parcel.plan, parcel.attempts, parcel.clips)


def read_parcel(path: Path, code: str, refusal: str) -> Parcel:
    with opened(path, MOST_BYTES) as file:
        header = file.read(len(MAGIC) + 1)
        if header[:-1] != MAGIC:
            raise GaeulError("practice_file_invalid", path=str(path))
        if header[-1] > FORMAT:
            raise GaeulError("records_newer", path=str(path))
        body = unseal(file.read(), tidy_code(code))
    if body is None:
        raise GaeulError(refusal, path=str(path))
    with suppress(msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        if _is_consistent(parcel := msgspec.json.decode(body, type=Parcel)):
            return parcel
    raise GaeulError("practice_file_invalid", path=str(path))


def _is_consistent(parcel: Parcel) -> bool:
    """What is stored from it must never keep the diary from opening."""
    times = [parcel.plan.changed_at, *(attempt.made_at for attempt in parcel.attempts)]
    return (
        all(time.tzinfo for time in times)
        and len({attempt.key for attempt in parcel.attempts}) == len(parcel.attempts)
        and all(attempt.patient_key == parcel.plan.patient_key for attempt in parcel.attempts)
        and all(clip.rate_hz > 0 and len(clip.samples) % 2 == 0 for clip in parcel.clips)
    )
