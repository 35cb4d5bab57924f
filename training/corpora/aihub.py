"""The Autumn paragraph readings of AI-Hub's dysarthric speech corpus.

``004_가을문단/{0,1,2}/NAME.wav``, with ``json/NAME.json`` beside it. The folder is the NIHSS score, and NAME is taken
for the speaker.
"""

import unicodedata
from collections.abc import Sequence
from itertools import combinations
from pathlib import Path

import msgspec
from rapidfuzz.fuzz import ratio

from inference.audio.recording import LONGEST_S
from inference.errors import GaeulError
from inference.inputs import read_text
from inference.protocol import tidy
from inference.result import Language, Span
from training.corpora.rows import Row, built_in_prompts
from training.corpora.scales import NIHSS

TASK = "가을문단"


class _Annotation(msgspec.Struct, rename="camel"):
    pronunciation_form: str
    start: float
    end: float


class _Labels(msgspec.Struct):
    annotations: list[_Annotation]


def read_aihub(folder: Path, recordings: Sequence[Path]) -> list[Row]:
    """A row for each annotation. The corpus's other tasks, which lie in folders of the same shape, are left out."""
    rated = [path for path in recordings if path.parent.name in ("0", "1", "2")]
    readings = [path for path in rated if TASK in unicodedata.normalize("NFC", path.parents[1].name)]
    readings = readings or [path for path in rated if path.parents[1] == folder]
    return [row for path in readings for row in _rows(path)]


def _rows(path: Path) -> list[Row]:
    label_file = path.parent / "json" / f"{path.stem}.json"
    try:
        labels = msgspec.json.decode(read_text(label_file), type=_Labels, strict=False)
    except (msgspec.DecodeError, RecursionError) as error:
        raise GaeulError("corpus_labels", path=str(label_file), cause=str(error)) from None
    annotations = sorted(labels.annotations, key=lambda annotation: annotation.start)
    if any(not 0 <= annotation.start < annotation.end <= LONGEST_S for annotation in annotations):
        raise GaeulError("corpus_labels", path=str(label_file), cause=f"0 <= start < end <= {LONGEST_S}")
    transcripts = [tidy(each.pronunciation_form) for each in annotations]
    sentences = list(built_in_prompts(Language.KO))
    # Order is surer than likeness for a reader who is hard to understand.
    prompts = sentences if len(annotations) == len(sentences) else [_likest(each, sentences) for each in transcripts]
    speaker, severity = unicodedata.normalize("NFC", path.stem), NIHSS.labels[int(path.parent.name)]
    return [
        Row(path, speaker, prompt, severity, Language.KO, NIHSS, transcript, Span(each.start, each.end))
        for each, prompt, transcript in zip(annotations, prompts, transcripts, strict=True)
        if transcript
    ]


def _likest(transcript: str, sentences: Sequence[str]) -> str:
    """The sentence, or run of sentences, that shares most consonants and vowels with the transcript."""
    runs = [" ".join(sentences[start:end]) for start, end in combinations(range(len(sentences) + 1), 2)]
    return max(runs, key=lambda run: ratio(*(unicodedata.normalize("NFD", text) for text in (run, transcript))))
