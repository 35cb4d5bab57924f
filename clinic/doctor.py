"""Check what an assessment needs, and say how to mend what is wrong. No check changes a file or needs a passphrase."""

import ctypes
import os
import shutil
import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from importlib.util import find_spec
from pathlib import Path

from clinic.microphone import Recorder
from clinic.practice.home import is_home, practice_folder
from clinic.records.keys import read_keys
from clinic.records.vault import DATABASE_FILE, KEYS_FILE, records_folder, store_exists
from clinic.reports import fonts
from clinic.reports.qt import start_qt
from clinic.settings import load_settings
from clinic.wording import say
from inference.bundles.bundle import open_bundle, verify
from inference.bundles.library import active_bundle
from inference.errors import GaeulError
from inference.result import Language
from inference.runtime import Device, choose_device

LISTEN_S = 1.5
LITTLE_ROOM_BYTES = 500e6
SMALLEST_PAGE_BYTES = 512
OLDEST_CUDA = 13_000
DRIVER, CUBLAS = ("nvcuda.dll", "cublas64_13.dll") if os.name == "nt" else ("libcuda.so.1", "libcublas.so.13")


class State(StrEnum):
    GOOD = "good"
    CAUTION = "caution"  # recordings in files can still be assessed and stored
    FAULT = "fault"


@dataclass(frozen=True)
class Finding:
    state: State
    key: str
    details: Mapping[str, object] = field(default_factory=dict)

    def sentence(self, language: Language) -> str:
        return say(language, self.key, **self.details)


def _from_error(error: GaeulError, state: State = State.FAULT) -> Finding:
    return Finding(state, f"error.{error.code}", error.details)


def start_microphone_check(name: str | None) -> Callable[[], Finding]:
    """Call what is returned after ``LISTEN_S``. Only listening shows a denied permission. The sound is dropped."""
    try:
        recorder = Recorder(name)
    except GaeulError as error:
        unopened = _from_error(error, State.CAUTION)
        return lambda: unopened

    def finish() -> Finding:
        capture = recorder.stop()
        if capture.fault:
            return Finding(State.CAUTION, f"microphone.fault.{capture.fault}")
        return Finding(State.GOOD, "doctor.microphone.good", {"name": capture.microphone, "rate_hz": capture.rate_hz})

    return finish


def check_device(wanted: str) -> Finding:
    if wanted == Device.CPU:
        return Finding(State.GOOD, "doctor.device.chosen")
    if choose_device("auto") is Device.CUDA:
        return Finding(State.GOOD, "doctor.device.cuda")
    obstacle = _cuda_obstacle()
    if wanted == Device.CUDA:
        return Finding(State.FAULT, f"doctor.device.{obstacle}")
    return Finding(State.GOOD if obstacle in ("system", "no_driver") else State.CAUTION, f"doctor.device.{obstacle}")


def _cuda_obstacle() -> str:
    """The first thing that is lacking. Call it after ``choose_device``, which loads NVIDIA's libraries."""
    if sys.platform == "darwin":
        return "system"
    if (driver := _library(DRIVER)) is None:
        return "no_driver"
    if driver.cuInit(0):
        return "no_card"
    version = ctypes.c_int()
    driver.cuDriverGetVersion(ctypes.byref(version))
    if version.value < OLDEST_CUDA:
        return "old_driver"
    runtime = find_spec("onnxruntime")
    if not (runtime and runtime.origin and any(Path(runtime.origin).parent.glob("capi/*providers_cuda*"))):
        return "cpu_build"
    return "refused" if _library(CUBLAS) else "no_libraries"


def _library(name: str) -> ctypes.CDLL | None:
    try:
        return ctypes.CDLL(name)
    except OSError:
        return None


def check_bundle() -> Finding:
    folder = active_bundle()
    if folder is None:
        return Finding(State.FAULT, "doctor.bundle.none")
    try:
        bundle = open_bundle(folder)
        verify(bundle)
    except GaeulError as error:
        if error.code in ("bundle_damaged", "not_a_bundle"):
            return Finding(State.FAULT, "doctor.bundle.damaged", {"path": folder})
        return _from_error(error)
    return Finding(State.GOOD, "doctor.bundle.good", {"name": bundle.manifest.name, "path": folder})


def check_store() -> Finding:
    """As much as can be told of records that stay locked."""
    folder = (practice_folder() if is_home() else records_folder()).absolute()
    exists, database = store_exists(folder), folder / DATABASE_FILE
    try:
        load_settings()
        if exists:
            read_keys(folder / KEYS_FILE)
    except GaeulError as error:
        return _from_error(error)
    size = database.stat().st_size if database.is_file() else 0
    if exists and (not size or size % SMALLEST_PAGE_BYTES):
        return Finding(State.FAULT, "error.records_damaged", {"path": folder})
    nearest = next(path for path in (folder, *folder.parents) if path.exists())
    if not (nearest.is_dir() and os.access(nearest, os.W_OK)) or (exists and not os.access(database, os.W_OK)):
        return Finding(State.FAULT, "doctor.store.unwritable", {"path": nearest})
    if (free := shutil.disk_usage(nearest).free) < LITTLE_ROOM_BYTES:
        return Finding(State.CAUTION, "doctor.store.little_room", {"path": nearest, "free_mb": round(free / 1e6)})
    return Finding(State.GOOD, "doctor.store.good" if exists else "doctor.store.none", {"path": folder})


def check_font() -> Finding:
    """Call from the main thread."""
    try:
        start_qt()
    except GaeulError as error:
        return _from_error(error)
    from PySide6.QtGui import QRawFont

    for path in (fonts.REGULAR, fonts.BOLD):
        font = QRawFont(path.read_bytes() if path.is_file() else b"", 12)
        if not (font.isValid() and font.supportsCharacter(ord("가"))):
            return Finding(State.FAULT, "doctor.font.damaged", {"path": path})
    return Finding(State.GOOD, "doctor.font.good", {"name": font.familyName()})
