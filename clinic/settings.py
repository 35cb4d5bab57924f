"""This machine's preferences. They are stored in clear, so they hold nothing about a person."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

import msgspec
import platformdirs

from inference.errors import GaeulError
from inference.inputs import read_text
from inference.result import Language

LONGEST_IDLE_MIN = 60


@dataclass(frozen=True)
class Settings:
    language: Language | None = None  # None follows the system
    microphone: str | None = None  # by name, since numbers change when a device is plugged in; None is the default
    device: Literal["auto", "cpu", "cuda"] = "auto"
    paper: Literal["a4", "letter"] = "a4"
    idle_lock_min: Annotated[int, msgspec.Meta(ge=1, le=LONGEST_IDLE_MIN)] = 5


def home_folder() -> Path:
    """Where records and settings live. It may not exist yet."""
    return Path(os.environ.get("GAEUL_HOME") or platformdirs.user_data_dir("gaeul", appauthor=False))


def settings_path() -> Path:
    return home_folder() / "settings.json"


def load_settings() -> Settings:
    path = settings_path()
    if not os.path.lexists(path):
        return Settings()
    try:
        return msgspec.json.decode(read_text(path), type=Settings)
    except (msgspec.DecodeError, RecursionError) as error:
        raise GaeulError("settings_invalid", path=str(path), cause=str(error)) from None


def save_settings(settings: Settings) -> None:
    path = settings_path()
    draft = path.with_suffix(".new")
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        draft.write_bytes(msgspec.json.format(msgspec.json.encode(settings)))
        draft.replace(path)
    except OSError as error:
        raise GaeulError("settings_unsaved", path=str(path), cause=error.strerror) from None
