"""``gaeul demo``: a whole assessment of a built-in synthetic sample. It needs no microphone, screen or corpus."""

import argparse
from dataclasses import replace
from pathlib import Path
from typing import Any

import resources
from clinic.commands.assess import assess_job
from clinic.commands.models import add_model_options, load_assessor
from clinic.commands.options import add_output_options
from clinic.commands.terminal import progress_bar
from clinic.wording import say
from inference.protocol import load_protocol

SAMPLE = resources.ROOT / "demo"
REPORT = Path("gaeul-demo.pdf")
SPEAKER = "DEMO"


def add_parser(commands: "argparse._SubParsersAction[Any]") -> None:
    parser = commands.add_parser(
        "demo",
        help="assess a built-in synthetic sample and write a PDF",
        description=f"Assess seven sentences read by a computer voice, which misreads one word, and write {REPORT}.",
    )
    add_output_options(parser)
    parser.add_argument("--no-pdf", dest="pdf", action="store_const", const=None, help="write no report")
    add_model_options(parser)
    parser.set_defaults(run=_run, pdf=REPORT)


def _run(options: argparse.Namespace) -> int:
    from clinic.commands.jobs import protocol_job
    from clinic.commands.outputs import Outputs

    job = replace(protocol_job(list(SAMPLE.glob("*.opus")), load_protocol("sentences")), speaker=SPEAKER)
    outputs = Outputs(options, [job])
    assessor = load_assessor(options)
    with progress_bar(say(options.ui_language, "command.assessing"), len(job.readings), unit="file") as bar:
        assessment, files = assess_job(assessor, job, options.ui_language, bar.update)
    outputs.add(replace(assessment, synthetic=True), files)
    outputs.finish()
    return 0
