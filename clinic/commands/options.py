"""The options that say where results go. ``Outputs`` acts on them."""

import argparse
from pathlib import Path

from inference.result import Language


def add_output_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("output")
    group.add_argument("--json", action="store_true", help="print one JSON object a line instead of text")
    group.add_argument("--csv", type=Path, metavar="FILE", help="write a table with one row a take")
    group.add_argument("--textgrid", type=Path, metavar="DIR", help="write a Praat TextGrid for each recording")
    group.add_argument("--pdf", type=Path, metavar="FILE", help="write a report; with several speakers, one each")
    group.add_argument("--paper", choices=("a4", "letter"), help="default: as set in the window, at first a4")
    group.add_argument(
        "--audience", choices=("clinician", "patient"), default="clinician", help="patient gives one plain page"
    )
    group.add_argument(
        "--report-language",
        dest="ui_language",
        type=Language,
        choices=list(Language),
        default=argparse.SUPPRESS,
        help="the language of the report and of messages; default: as set in the window, at first the system's",
    )
