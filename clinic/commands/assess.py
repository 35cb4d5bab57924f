"""``gaeul assess``: recordings in, one assessment a speaker out."""

import argparse
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from clinic.commands.models import add_model_options, load_assessor
from clinic.commands.options import add_output_options
from clinic.commands.records import open_records
from clinic.commands.terminal import progress_bar, tell
from clinic.wording import explain, say
from inference.errors import GaeulError
from inference.protocol import builtin_protocols, load_protocol
from inference.result import Assessment, Language

if TYPE_CHECKING:
    from clinic.commands.jobs import Job
    from clinic.records.store import Store
    from clinic.takes import Assessed
    from inference.assessor import Assessor


def add_parser(commands: "argparse._SubParsersAction[Any]") -> None:
    parser = commands.add_parser(
        "assess",
        help="assess recordings",
        description="Assess recordings of read speech. Give files with --protocol or --prompt, or give --manifest.",
    )
    parser.add_argument("files", nargs="*", type=Path, metavar="FILE", help="one a prompt, or one for a whole passage")
    group = parser.add_argument_group("what was read")
    group.add_argument("--protocol", metavar="NAME|FILE", help=f"{', '.join(builtin_protocols())}, or a protocol file")
    group.add_argument("--prompt", metavar="TEXT", help="the text that each file is a reading of")
    group.add_argument("--manifest", type=Path, metavar="CSV", help="a table with the columns path,prompt[,speaker]")
    group.add_argument("--language", type=Language, choices=list(Language), help="default: that of the prompts")
    add_output_options(parser)
    parser.add_argument(
        "--patient", metavar="ID", help="file the result in the records, under a new patient if need be"
    )
    add_model_options(parser)
    parser.set_defaults(run=_run)


def assess_job(
    assessor: "Assessor", job: "Job", language: Language, advance: Callable[[], object], *, strict: bool = False
) -> tuple[Assessment, list["Assessed"]]:
    """If ``strict``, a file that cannot be read ends the command. Otherwise it becomes an unscored take."""
    from clinic.takes import assess_readings

    files, device = [], assessor.device
    for file in assess_readings(assessor, job.readings):
        if file.error and strict:
            raise file.error
        if file.error:
            tell(explain(language, file.error))
        if device != assessor.device:
            device = assessor.device
            tell(say(language, "command.left_gpu"))
        files.append(file)
        advance()
    return assessor.conclude([take for file in files for take in file.takes], job.protocol, job.speaker), files


def _run(options: argparse.Namespace) -> int:
    from clinic.commands.outputs import Outputs

    language, jobs = options.ui_language, _jobs(options)
    if options.patient is not None:
        if len(jobs) > 1:
            raise GaeulError("patient_many_speakers", path=str(options.manifest), speakers=len(jobs))
        jobs = [replace(jobs[0], speaker=_patient_id(options.patient))]
    outputs = Outputs(options, jobs, [options.manifest] if options.manifest else [])
    with ExitStack() as stack:
        store = None if options.patient is None else stack.enter_context(open_records(language))
        assessor = load_assessor(options)
        total = sum(len(job.readings) for job in jobs)
        bar = stack.enter_context(progress_bar(say(language, "command.assessing"), total, unit="file"))
        for job in jobs:
            assessment, files = assess_job(assessor, job, language, bar.update, strict=not options.manifest)
            bar.clear()
            if store:
                _file(store, assessment, job, language)
            outputs.add(assessment, files)
    outputs.finish()
    return 0


def _patient_id(typed: str) -> str:
    from clinic.records.store import checked_id

    return checked_id(typed)


def _file(store: "Store", assessment: Assessment, job: "Job", language: Language) -> None:
    from clinic.visits.filing import file_assessment

    visit = file_assessment(store, job.speaker or "", assessment, job.protocol)
    tell(say(language, "command.filed", id=store.patient(visit.patient_key).id))


def _jobs(options: argparse.Namespace) -> list["Job"]:
    from clinic.commands.jobs import manifest_jobs, prompt_job, protocol_job

    protocol = None if options.protocol is None else load_protocol(options.protocol)
    if protocol and options.language not in (None, protocol.language):
        raise GaeulError("protocol_language", protocol=protocol.name, language=protocol.language)
    if options.manifest and not options.files and options.prompt is None:
        return manifest_jobs(options.manifest, options.language, protocol)
    if options.files and not options.manifest:
        if protocol and options.prompt is None:
            return [protocol_job(options.files, protocol)]
        if options.prompt is not None and not protocol:
            return [prompt_job(options.files, options.prompt, options.language)]
    raise GaeulError("assess_usage")
