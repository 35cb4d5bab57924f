"""The kinds of take that the benchmarks draw, and the error rate of their transcripts."""

from collections.abc import Sequence
from pathlib import Path

from rapidfuzz.distance import Levenshtein

from inference.alignment.align import align
from inference.alignment.sounds import tokens_of
from inference.manifest import ManifestRow, read_manifest
from inference.protocol import Prompt
from inference.result import Language

KINDS = {  # folder, language and columns
    "English words": ("torgo", Language.EN, {"kind": "word"}),
    "English sentences, healthy": ("torgo", Language.EN, {"kind": "sentence", "severity": "none"}),
    "English sentences, severe": ("torgo", Language.EN, {"kind": "sentence", "severity": "severe"}),
    "Korean sentences": ("healthy-korean", Language.KO, {}),
    "English paragraphs": ("healthy-passage", Language.EN, {}),
}


def rows_of(speech: Path, folder: str, language: Language, columns: dict) -> list[tuple[ManifestRow, Prompt]]:
    rows = read_manifest(speech / folder / "manifest.csv")
    return [(row, Prompt(row.prompt, language)) for row in rows if columns.items() <= row.columns.items()]


def character_error_rate(prompts: Sequence[Prompt], transcripts: Sequence[str]) -> float:
    """Against the prompts, in letters or Hangul syllables: no case, spaces or punctuation, and numbers spelled out."""
    asked = ["".join(token.text for token in tokens_of(prompt.text, prompt.language)) for prompt in prompts]
    heard = ["".join(align(*pair).heard) for pair in zip(prompts, transcripts, strict=True)]
    return sum(map(Levenshtein.distance, asked, heard)) / sum(map(len, asked))


def print_row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def print_head(*titles: str) -> None:
    print()
    print_row(*titles)
    print("|---" * len(titles) + "|")


def peak_memory_mb(pid: int | str = "self", field: str = "VmHWM") -> float:
    """Resident, on Linux. The field VmRSS is the present figure."""
    return int(Path(f"/proc/{pid}/status").read_text().partition(f"{field}:")[2].split()[0]) / 1024
