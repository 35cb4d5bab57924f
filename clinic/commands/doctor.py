"""``gaeul doctor``: one line for each thing that an assessment needs."""

import argparse
import time
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from clinic.commands.terminal import one_line
from clinic.settings import Settings, load_settings
from clinic.wording import say
from inference import __version__
from inference.errors import GaeulError

if TYPE_CHECKING:
    from clinic.doctor import Finding


def add_parser(commands: "argparse._SubParsersAction[Any]") -> None:
    summary = "check the microphone, device, model, records and font, and say how to mend each"
    commands.add_parser("doctor", help=summary, description=f"{summary.capitalize()}.").set_defaults(run=_run)


def _run(options: argparse.Namespace) -> int:
    from clinic.doctor import State

    language, faulty = options.ui_language, False
    print(f"Gaeul {__version__}")
    for part, finding in _findings():
        state, title = say(language, f"doctor.state.{finding.state}"), say(language, f"doctor.{part}.title")
        print(one_line(f"[{state}] {title}: {finding.sentence(language)}"), flush=True)
        faulty |= finding.state is State.FAULT
    return int(faulty)


def _findings() -> Iterator[tuple[str, "Finding"]]:
    from clinic import doctor

    try:
        settings = load_settings()
    except GaeulError:  # the store's check names it
        settings = Settings()
    finish = doctor.start_microphone_check(settings.microphone)
    time.sleep(doctor.LISTEN_S)
    yield "microphone", finish()
    yield "device", doctor.check_device(settings.device)
    yield "bundle", doctor.check_bundle()
    yield "store", doctor.check_store()
    yield "font", doctor.check_font()
