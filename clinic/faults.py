"""Tell of a fault in Gaeul itself."""

import sys
import traceback


def log_fault(error: BaseException) -> None:
    """Where it happened, but not its message, which may quote a patient."""
    if sys.stderr is not None:
        print(*traceback.format_tb(error.__traceback__), type(error).__name__, sep="", file=sys.stderr)
