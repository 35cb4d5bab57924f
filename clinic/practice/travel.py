"""The encrypted file in which a plan goes home and its results come back."""

from dataclasses import dataclass
from pathlib import Path

import msgspec

from clinic.practice.diary import Clip, Diary
from clinic.practice.model import Attempt, Plan
from clinic.records.files import whole_file
from clinic.records.keys import seal, tidy_code, unseal
from inference.errors import GaeulError

SUFFIX = ".gaeul-practice"
MAGIC = b"GAEUL-PRACTICE"
FORMAT = 1
MOST_BYTES = 1_000_000_000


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
    with whole_file(path) as file:
        file.write(MAGIC + bytes([FORMAT]))
        file.write(seal(body, plan.code))


def receive(diary: Diary, path: Path) -> int:
    """Merge a file made under this patient's plan, and count its new attempts. No other patient's file opens."""
    parcel = read_parcel(path, diary.required_plan().code, refusal="practice_file_foreign")
    return diary.merge(parcel.plan, parcel.attempts, parcel.clips)


def read_parcel(path: Path, code: str, refusal: str) -> Parcel:
    try:
        with path.open("rb") as file:
            header = file.read(len(MAGIC) + 1)
            if header[:-1] != MAGIC or path.stat().st_size > MOST_BYTES:
                raise GaeulError("practice_file_invalid", path=str(path))
            if header[-1] > FORMAT:
                raise GaeulError("records_newer", path=str(path))
            body = unseal(file.read(), tidy_code(code))
    except OSError as error:
        raise GaeulError("file_unreadable", path=str(path), cause=error.strerror) from None
    if body is None:
        raise GaeulError(refusal, path=str(path))
    try:
        return msgspec.json.decode(body, type=Parcel)
    except msgspec.DecodeError:
        raise GaeulError("practice_file_invalid", path=str(path)) from None
