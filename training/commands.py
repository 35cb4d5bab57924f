"""``gaeul train``. Each command imports its training libraries only when it runs."""

import argparse
from collections.abc import Sequence
from types import ModuleType

from training.experiments import command as experiments
from training.grading import command as defaults
from training.letters import command as letters
from training.marks import command as marks
from training.site import command as site
from training.speech_text import command as speech_text
from training.tuning import command as tuning

COMMANDS: tuple[ModuleType, ...] = (
    site,
    tuning,
    experiments,
    speech_text,
    defaults,
    marks,
    letters,
)
"""Each has ``add_parser(subparsers)``, which sets ``run``: a function from the options to the exit status."""


def main(argv: Sequence[str]) -> int:
    parser = argparse.ArgumentParser(prog="gaeul train", description="Fit and evaluate models on rated recordings.")
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for command in COMMANDS:
        command.add_parser(subparsers)
    options = parser.parse_args(argv)
    return int(options.run(options))
