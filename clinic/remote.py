"""An assessor in a process of its own.

ONNX Runtime's loader and Praat hold the interpreter lock for tenths of a second, which would freeze the window. A
crash in them, or in a GPU's driver, would take the window's unsaved takes with it.
"""

import multiprocessing
import os
import signal
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from multiprocessing.connection import Connection
from typing import Any

from clinic.faults import log_fault
from inference.errors import GaeulError

NICENESS = 5  # the window's thread comes first


@dataclass(frozen=True)
class _Progress:
    stage: str
    done: int
    total: int


@dataclass(frozen=True)
class _Answer:
    value: object
    state: dict[str, object]


class RemoteAssessor:
    """Once ``load`` returns, it has the methods of an ``Assessor``, and the attributes that ``_serve`` sends."""

    def __init__(self, device: str) -> None:
        context = multiprocessing.get_context("spawn")
        self._pipe, far_end = context.Pipe()
        self._process = context.Process(target=_serve, args=(far_end, device), daemon=True)
        self._process.start()
        far_end.close()

    def load(self, progress: Callable[[str, int, int], None]) -> None:
        """Wait for the bundle in use to be loaded and warm. On a first run it is set up."""
        while isinstance(message := self._exchange(), _Progress):
            progress(message.stage, message.done, message.total)

    def close(self) -> None:
        """From any thread. A call that is under way fails."""
        self._process.kill()
        self._process.join()

    def __getattr__(self, method: str) -> Callable[..., Any]:
        return partial(self._exchange, method)

    def _exchange(self, *request: object) -> Any:
        try:
            if request:
                self._pipe.send(request)
            message = self._pipe.recv()
        except (EOFError, OSError):
            raise GaeulError("model_stopped") from None
        if isinstance(message, _Answer):
            vars(self).update(message.state)
            message = message.value
        if isinstance(message, Exception):
            raise message
        return message


def _serve(pipe: Connection, device: str) -> None:
    """Ends when the other process does, however that ends."""
    from inference.assessor import Assessor
    from inference.bundles.library import ensure_bundle

    def load() -> Assessor:
        assessor = Assessor(ensure_bundle(lambda *at: pipe.send(_Progress(*at))), device)
        assessor.warm_up()
        return assessor

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(os, "nice"):
        os.nice(NICENESS)
    with suppress(EOFError, OSError):
        assessor, value = _attempt(load), None
        if isinstance(assessor, Exception):
            pipe.send(assessor)
            return
        while True:
            state = {name: getattr(assessor, name) for name in ("bundle_name", "recogniser", "device", "left_gpu")}
            pipe.send(_Answer(value, state))
            method, *arguments = pipe.recv()
            value = _attempt(partial(getattr(assessor, method), *arguments))


def _attempt(work: Callable[[], Any]) -> Any:
    try:
        return work()
    except GaeulError as error:
        return error
    except Exception as error:
        log_fault(error)
        return RuntimeError(type(error).__name__)
