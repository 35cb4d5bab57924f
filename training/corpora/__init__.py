"""Rated recordings, from a CSV manifest or a known corpus's folder."""

from pathlib import Path

from inference.errors import GaeulError
from inference.result import Language
from training.corpora.aihub import read_aihub
from training.corpora.rows import Row
from training.corpora.scales import Scale
from training.corpora.table import read_table
from training.corpora.torgo import read_torgo
from training.corpora.uaspeech import read_uaspeech

__all__ = ["Row", "Scale", "read_corpus"]


def read_corpus(path: Path, language: Language) -> list[Row]:
    """Never empty, and all on one scale. Whether the recordings can be read is not checked."""
    if not path.is_dir():
        return read_table(path, language)
    if (path / "manifest.csv").is_file():
        return read_table(path / "manifest.csv", language)
    folder = path.resolve()
    # macOS leaves a "._NAME.wav" beside each file on a foreign disk.
    recordings = sorted(folder.rglob("[!.]*.[wW][aA][vV]"))
    rows = read_uaspeech(recordings) or read_torgo(recordings) or read_aihub(folder, recordings)
    if not rows:
        raise GaeulError("corpus_unknown", path=str(path))
    if rows[0].language is not language:
        raise GaeulError("corpus_language", path=str(path), language=rows[0].language)
    return rows
