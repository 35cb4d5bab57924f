"""Every sound that the study hears: each take as it was recorded, and healthy ones again with a fault planted."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import cycle
from random import Random

from inference.alignment.align import Alignment, align
from inference.audio.quality import judge, measure_quality
from inference.audio.recording import Recording
from inference.audio.speech import find_speech
from inference.recogniser.excerpt import Excerpt
from inference.recogniser.transcription import transcribe
from inference.recogniser.whisper import Whisper
from inference.result import Characters, Language, Span, Status
from training.corpora import Row
from training.marks.planting import Plant, as_example, plant
from training.tuning.examples import Piece

# A speaker's sentences take these in turn. A Korean reader has too few sentences to say a word twice.
SENTENCE_PLANTS = {
    Language.EN: (
        (Plant.MUTED_ROOM, Plant.VARIED, Plant.CUT),
        (Plant.MUTED_ZEROS, Plant.RESAID, Plant.COPIED),
        (Plant.MUTED_ROOM, Plant.RESTARTED, Plant.PAUSED),
        (Plant.MUTED_ZEROS, Plant.RESAID, Plant.VARIED),
    ),
    Language.KO: (
        (Plant.MUTED_ROOM, Plant.VARIED),
        (Plant.MUTED_ZEROS, Plant.COPIED),
        (Plant.MUTED_ROOM, Plant.RESTARTED, Plant.CUT),
    ),
}
MOST_REPEATED_ALONE = 2  # single words of each speaker


@dataclass(frozen=True, eq=False)
class Reading:
    row: Row
    excerpt: Excerpt | None  # None for a take that the application would not score
    plant: Plant | None = None
    target: Characters | None = None  # the words of the prompt that hold the fault
    muted: Span | None = None


def hear_speaker(whisper: Whisper, rows: Sequence[Row], planting: bool) -> Iterator[Reading]:
    """One speaker's takes. Each planted reading follows its intact one."""
    said: list[Piece] = []
    repeated_alone = 0
    turns = cycle(SENTENCE_PLANTS[rows[0].language])
    for row in rows:
        recording = row.recording()
        yield Reading(row, excerpt := _hear(whisper, row, recording))
        if not planting or excerpt is None:
            continue
        alignment = align(row.as_prompt(), excerpt.transcript)
        example, right = (
            as_example(row.speaker, row.language, recording.samples, excerpt.words),
            _right_words(alignment),
        )
        alone = " " not in row.prompt
        kinds = (Plant.RESAID,) * (repeated_alone < MOST_REPEATED_ALONE) if alone else next(turns)
        for kind in kinds:
            if planted := plant(example, kind, right, said, Random(f"{row.path.name} {kind.name}")):
                repeated_alone += alone
                places = alignment.word_places
                target = places[planted.words[0]][0], places[planted.words[-1]][1]
                yield Reading(row, _hear(whisper, row, Recording(planted.samples)), kind, target, planted.muted)
        said += (piece for piece, is_right in zip(example.pieces, right, strict=True) if is_right)


def _hear(whisper: Whisper, row: Row, recording: Recording) -> Excerpt | None:
    speech = find_speech(recording.samples)
    if judge(measure_quality(recording, speech)) is not Status.SCORED:
        return None
    whole = transcribe(whisper, recording.samples, speech, row.language, row.prompt)
    return Excerpt(whole, 0, len(whole.heard)) if whole.heard else None


def _right_words(alignment: Alignment) -> list[bool]:
    """For each word of the transcript. A fault on any other would show whether or not it was noticed."""
    marked = [mark.in_prompt for mark in alignment.marks]
    return [
        start < stop and not any(low <= stop and start <= high for low, high in marked)
        for start, stop in alignment.word_places
    ]
