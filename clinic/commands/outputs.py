"""Where results go. Every path is checked before the slow work, and no two results share one."""

import argparse
import os
import re
import unicodedata
from collections.abc import Iterable, Sequence
from itertools import chain
from pathlib import Path

from clinic.commands.jobs import Job
from clinic.commands.summary import summary_lines
from clinic.commands.terminal import one_line, tell
from clinic.exports.files import writing
from clinic.exports.json_line import json_line
from clinic.exports.spreadsheet import Spreadsheet
from clinic.exports.textgrid import write_textgrid
from clinic.reports.qt import start_qt
from clinic.settings import load_settings
from clinic.takes import Assessed
from clinic.wording import say
from inference.errors import GaeulError
from inference.result import Assessment, Language

LONGEST_NAME = 60  # characters: 60 Hangul syllables are 180 of the 255 bytes that a file's name may have
WINDOWS_DEVICE = re.compile(r"(?i)(con|prn|aux|nul|com\d|lpt\d) *(\.|$)")


class Outputs:
    """Give ``add`` each job's result in the jobs' order, then call ``finish``."""

    def __init__(self, options: argparse.Namespace, jobs: Sequence[Job], inputs: Iterable[Path] = ()) -> None:
        self._options = options
        self._language: Language = options.ui_language
        pdfs = _pdf_paths(options.pdf, jobs) if options.pdf else []
        targets = [(path, ".pdf") for path in pdfs]
        targets += [(options.csv, ".csv")] if options.csv else []
        _check_files(targets, chain(inputs, (reading.path for job in jobs for reading in job.readings)))
        self._spreadsheet = Spreadsheet(self._language, options.csv) if options.csv else None
        if pdfs:
            self._pdfs = iter(pdfs)
            self._paper = options.paper or load_settings().paper
            start_qt()
        if options.textgrid:
            _make_folder(options.textgrid)
            self._textgrids = iter(_textgrid_names(jobs))

    def add(self, assessment: Assessment, files: Sequence[Assessed]) -> None:
        if self._options.json:
            print(json_line(self._language, assessment), flush=True)
        else:
            print(*map(one_line, summary_lines(self._language, assessment)), "", sep="\n", flush=True)
        if self._options.textgrid:
            for file in files:
                write_textgrid(file.takes, self._options.textgrid / f"{next(self._textgrids)}.TextGrid")
        if self._spreadsheet:
            self._spreadsheet.add(assessment)
        if self._options.pdf:
            self._write_pdf(assessment, next(self._pdfs))

    def finish(self) -> None:
        if self._spreadsheet:
            self._spreadsheet.close()
        for path in filter(None, (self._options.csv, self._options.textgrid)):
            tell(say(self._language, "command.wrote", path=path))

    def _write_pdf(self, assessment: Assessment, path: Path) -> None:
        from clinic.reports.content import assessment_report
        from clinic.reports.pdf import Audience, Paper, ReportOptions, write_pdf

        options = ReportOptions(self._language, Audience(self._options.audience), Paper(self._paper))
        write_pdf(assessment_report(assessment), options, path)
        tell(say(self._language, "command.wrote", path=path))


def distinct_names(wanted: Sequence[str]) -> list[str]:
    """Names that every file system accepts and tells apart, whatever their case."""
    safe = [_safe_name(name) for name in wanted]
    reserved = {name.casefold() for name in safe}
    counts: dict[str, int] = {}
    names = []
    for name in safe:
        count = counts.get(name.casefold(), 0) + 1
        while count > 1 and f"{name}-{count}".casefold() in reserved:
            count += 1
        counts[name.casefold()] = count
        names.append(name if count == 1 else f"{name}-{count}")
    return names


def _safe_name(name: str) -> str:
    name = re.sub(r'[\x00-\x1f<>:"/\\|?*]', "_", name)
    composed = unicodedata.normalize("NFC", name)[:LONGEST_NAME] or "_"
    return f"_{composed}" if WINDOWS_DEVICE.match(composed) else composed


def _pdf_paths(path: Path, jobs: Sequence[Job]) -> list[Path]:
    if len(jobs) == 1 or path.is_dir():
        return [path]
    names = distinct_names([job.speaker or "" for job in jobs])
    return [path.with_name(f"{path.stem}-{name}{path.suffix}") for name in names]


def _textgrid_names(jobs: Sequence[Job]) -> list[str]:
    """A recording's own name, by which Praat pairs the two. Where speakers share names, theirs comes first."""
    files = [(job.speaker, reading.path.stem) for job in jobs for reading in job.readings]
    shared = len({stem.casefold() for _, stem in files}) < len({(speaker, stem.casefold()) for speaker, stem in files})
    return distinct_names([f"{speaker}-{stem}" if shared else stem for speaker, stem in files])


def _check_files(targets: Sequence[tuple[Path, str]], inputs: Iterable[Path]) -> None:
    """Each target comes with the suffix of its format."""
    existing = {identity: path for path, _ in targets if (identity := _identity(path))}
    for identity in map(_identity, inputs) if existing else ():
        if identity and identity in existing:
            raise GaeulError("output_would_replace", path=str(existing[identity]))
    taken = set()
    for path, suffix in targets:
        with writing(path):
            # "--pdf *.wav" would otherwise replace the first recording.
            of_another_kind = path.is_file() and path.suffix.lower() not in (suffix, "")
            if os.path.realpath(path) in taken or of_another_kind:
                raise GaeulError("output_would_replace", path=str(path))
            taken.add(os.path.realpath(path))
            if not os.path.lexists(path):
                path.touch()
                path.unlink()
            elif not path.is_fifo():
                path.open("ab").close()  # also finds a file that Excel holds open


def _identity(path: Path) -> tuple[int, int] | str | None:
    """The same under every name and link of a file, and None where there is no file."""
    try:
        status = path.stat()
    except (OSError, ValueError):
        return None
    return (status.st_dev, status.st_ino) if status.st_ino else os.path.realpath(path)  # some drives number no files


def _make_folder(folder: Path) -> None:
    with writing(folder):
        folder.mkdir(parents=True, exist_ok=True)
    _check_files([(folder / ".gaeul", "")], [])
