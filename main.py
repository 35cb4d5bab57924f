"""The entry point of the ``gaeul`` command."""

import sys
from importlib import import_module

from clinic.commands.cli import run


def main() -> int:
    if getattr(sys, "frozen", False):
        import multiprocessing

        multiprocessing.freeze_support()  # a child process starts as this same program
    return run(
        sys.argv[1:],
        window=lambda: import_module("gui.application").main(),
        train=lambda arguments: import_module("training.commands").main(arguments),
    )


if __name__ == "__main__":
    sys.exit(main())
