"""From rated recordings to examples: the stock recogniser places each word, and the signal shows the pauses."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate, groupby, pairwise

import numpy as np

from inference.alignment.align import align
from inference.alignment.sounds import syllable_count
from inference.audio.frames import HOP
from inference.audio.recording import FRAMES_PER_S, Samples
from inference.audio.speech import SHORTEST_PAUSE_FRAMES, Speech, find_speech
from inference.protocol import Prompt
from inference.recogniser.spec import LONGEST_TEXT
from inference.recogniser.timing import token_starts, trim_to_speech
from inference.recogniser.transcription import Transcription, transcribe
from inference.recogniser.whisper import Hearing, Whisper
from inference.recogniser.windows import Window, cut_windows
from inference.result import MarkKind
from training.corpora import Row
from training.loading import readable
from training.tuning.examples import PAUSE, Example, Piece, as_written

MOST_TOKENS = LONGEST_TEXT - 8


def label_rows(whisper: Whisper, rows: Sequence[Row]) -> dict[Row, list[Example]]:
    return {row: label(whisper, row, recording.samples) for row, recording in readable(rows, "Labelling")}


def label(whisper: Whisper, row: Row, samples: Samples) -> list[Example]:
    """An example for each window of the take. A take that is silent, or not what its prompt says, gives none."""
    words, pauses = parse(row.transcript or row.prompt)
    speech = find_speech(samples)
    if not words or not speech.speaking.any():
        return []
    if len(words) == len(speech.stretches) == len(windows := cut_windows(speech)) == 1:
        return [_example(row, samples, speech, windows[0], words, [], None)]
    heard = transcribe(whisper, samples, speech, row.language, " ".join(words))
    if not heard.heard or (row.transcript is None and _departs(row, heard)):
        return []
    examples = []
    for window, first, stop in _share_out(Prompt(" ".join(words), row.language), heard):
        boundaries = _boundaries(whisper, heard.hear(window), words[first:stop], window)
        if boundaries is not None:
            examples.append(
                _example(row, samples, speech, window, words[first:stop], boundaries, pauses and pauses[first:stop])
            )
    return examples


def parse(text: str) -> tuple[list[str], list[bool] | None]:
    """The words, and whether <SIL> follows each. None if the text has no <SIL> at all."""
    words: list[str] = []
    pauses: list[bool] = []
    for word in text.replace(PAUSE, f" {PAUSE} ").split():
        if word == PAUSE:
            pauses[-1:] = [True] if words else []
        elif any(map(str.isalnum, word)):
            words.append(word)
            pauses.append(False)
    return words, pauses if PAUSE in text else None


def _departs(row: Row, heard: Transcription) -> bool:
    """Whether a reading that is mostly understood adds or drops words. Its prompt would teach Whisper to hide that."""
    alignment = align(row.as_prompt(), " ".join(each.word.text for each in heard.heard))
    added_or_dropped = alignment.count(MarkKind.INSERTED) + alignment.count(MarkKind.DELETED)
    return added_or_dropped > alignment.count(MarkKind.SUBSTITUTED) and 2 * alignment.hits >= alignment.unit_count


def _share_out(text: Prompt, heard: Transcription) -> list[tuple[Window, int, int]]:
    """Each window, with the run of the text's words that it holds."""
    places = align(text, " ".join(each.word.text for each in heard.heard)).word_places
    ends = list(accumulate(len(word) + 1 for word in text.text.split()))
    windows: list[Window] = []
    firsts = []
    for window, group in groupby(zip(heard.heard, places, strict=True), key=lambda pair: pair[0].window):
        firsts.append(bisect_right(ends, next(group)[1][0] + 1) if windows else 0)
        windows.append(window)
    runs = pairwise([*firsts, len(ends)])
    return [(window, first, stop) for window, (first, stop) in zip(windows, runs, strict=True) if first < stop]


def _boundaries(whisper: Whisper, hearing: Hearing, words: list[str], window: Window) -> list[int] | None:
    """Where in the window each later word starts. None if the decoder cannot hold so many words."""
    spelled = [whisper.vocabulary.encode(word) for word in as_written(words)]
    tokens = tuple(token for word in spelled for token in word)
    if len(tokens) > MOST_TOKENS:
        return None
    hearing.try_texts([tokens])
    starts = np.minimum(2 * token_starts(hearing.alignment(tokens)), len(window.frames))
    return [int(starts[at]) for at in accumulate(map(len, spelled[:-1]))]


def _example(
    row: Row,
    samples: Samples,
    speech: Speech,
    window: Window,
    words: Sequence[str],
    boundaries: Sequence[int],
    pauses: Sequence[bool] | None,
) -> Example:
    syllables = [syllable_count(word, row.language) for word in words]
    spans = trim_to_speech(boundaries, syllables, window.frames, speech.speaking)
    times = [round(time_s * FRAMES_PER_S) for span in spans for time_s in (span.start_s, span.end_s)]
    edges = np.maximum.accumulate(np.searchsorted(window.frames, times)) * HOP
    lead, *parts = np.split(window.samples(samples), edges)
    sounds, silences = parts[::2], parts[1::2]
    pauses = pauses or [len(silence) >= SHORTEST_PAUSE_FRAMES * HOP for silence in silences]
    return Example(row.speaker, row.language, lead, tuple(map(Piece, words, sounds, silences, pauses)))
