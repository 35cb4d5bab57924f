"""From speech to words, their times, and pauses."""

from bisect import bisect_left
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress, pairwise

import numpy as np

from inference.alignment.sounds import syllable_count
from inference.audio.recording import FRAMES_PER_S, Samples
from inference.audio.speech import SHORTEST_PAUSE_FRAMES, Speech
from inference.recogniser.decoding import Draft, decode
from inference.recogniser.timing import token_starts, trim_to_speech
from inference.recogniser.whisper import Hearing, Hearings, Tokens, Whisper
from inference.recogniser.windows import Window, cut_windows
from inference.result import Language, Span, Word

OTHER_SOUND = 0.1
SHORTEST_TOKEN_PAUSE_S = 0.1


@dataclass(frozen=True)
class HeardWord:
    word: Word
    window: Window
    log_probability: float  # of its letters, in either case
    pause_token: bool  # whether a tuned model wrote <SIL> after it


@dataclass(frozen=True, eq=False)
class Transcription:
    """What was heard in a recording. ``hear`` gives a window's encoding, to try other texts against it."""

    samples: Samples
    speech: Speech
    whisper: Whisper
    hear: Callable[[Window], Hearing]
    heard: tuple[HeardWord, ...]
    finished: bool

    @cached_property
    def pauses(self) -> tuple[Span, ...]:
        tokens = None if self.whisper.spec.pause_token is None else [each.pause_token for each in self.heard]
        return tuple(find_pauses([each.word for each in self.heard], self.speech, tokens))


def transcribe(whisper: Whisper, samples: Samples, speech: Speech, language: Language, prompt: str) -> Transcription:
    return deque(transcribe_by_window(Hearings(whisper), samples, speech, language, prompt), maxlen=1)[0]


def transcribe_by_window(
    hearings: Hearings, samples: Samples, speech: Speech, language: Language, prompt: str
) -> Iterator[Transcription]:
    """All that has been heard so far, before each window and after the last.

    The prompt is only a draft: it changes how soon the words come, not which.
    """
    whisper, draft = hearings.whisper, Draft(hearings.whisper, prompt)
    heard: list[HeardWord] = []

    def hear(window: Window) -> Hearing:
        return hearings.of(window.samples(samples), language)

    for window in cut_windows(speech):
        if speech.speaking[window.frames].any():
            yield Transcription(samples, speech, whisper, hear, tuple(heard), finished=False)
            heard += _listen(whisper, hear(window), draft, window, speech)
    yield Transcription(samples, speech, whisper, hear, tuple(heard), finished=True)


def _listen(whisper: Whisper, hearing: Hearing, draft: Draft, window: Window, speech: Speech) -> Iterator[HeardWord]:
    hearing.try_texts([draft.guess()])
    if not _is_other_sound(whisper, hearing):
        yield from _words(whisper, hearing, decode(whisper, hearing, draft), window, speech)


def find_pauses(words: Sequence[Word], speech: Speech, pause_tokens: Sequence[bool] | None = None) -> list[Span]:
    """The silences within a word, and the gaps between words that are long enough or, if given, that have a token."""
    gaps = [Span(before.end_s, after.start_s) for before, after in pairwise(words)]
    chosen = pause_tokens or [round(gap.duration_s * FRAMES_PER_S) >= SHORTEST_PAUSE_FRAMES for gap in gaps]
    pauses = [gap for gap in compress(gaps, chosen) if gap.duration_s > 0]
    for before, after in pairwise(speech.stretches):
        at = bisect_left(words, before.end_s, key=lambda word: word.start_s) - 1
        if at >= 0 and after.start_s < words[at].end_s:
            pauses.append(Span(before.end_s, after.start_s))
    return sorted(pauses, key=lambda pause: pause.start_s)


def _is_other_sound(whisper: Whisper, hearing: Hearing) -> bool:
    """Of a cough or a door, Whisper both doubts that it is speech and wants to open a bracket and name it."""
    no_speech = np.exp(hearing.at_start[whisper.vocabulary.no_speech])
    caption = np.exp(hearing.predictions(())[0][whisper.caption_openers]).sum()
    return bool(no_speech * caption > OTHER_SOUND)


def _words(whisper: Whisper, hearing: Hearing, tokens: Tokens, window: Window, speech: Speech) -> Iterator[HeardWord]:
    groups = _group(whisper, tokens)
    if not groups:
        return
    texts = ["".join(whisper.vocabulary.decode([tokens[at] for at in group]).split()) for group in groups]
    syllables = [syllable_count(text, hearing.language) for text in texts]
    starts = np.minimum(2 * token_starts(hearing.alignment(tokens)), len(window.frames))
    spans = trim_to_speech([starts[group[0]] for group in groups[1:]], syllables, window.frames, speech.speaking)
    scores = _letter_scores(whisper, hearing, tokens)
    for group, text, span, following in zip(groups, texts, spans, [*spans[1:], None], strict=True):
        pause = next((at for at in group if tokens[at] == whisper.spec.pause_token), None)
        end_s = span.end_s
        if pause is not None and following and following.start_s <= end_s:
            # The model heard a pause that the signal does not show as silence, so it lasts as long as its token.
            held_s = int(starts[pause + 1] - starts[pause]) / FRAMES_PER_S
            end_s -= min(max(held_s, SHORTEST_TOKEN_PAUSE_S), span.duration_s / 2)
        yield HeardWord(Word(span.start_s, end_s, text), window, sum(scores[at] for at in group), pause is not None)


def _letter_scores(whisper: Whisper, hearing: Hearing, tokens: Tokens) -> list[float]:
    """Each token's log-probability. Doubt about case, punctuation or pauses is no doubt about the speech."""
    vocabulary = whisper.vocabulary
    return [
        0.0 if vocabulary.is_punctuation(token) else float(np.logaddexp.reduce(row[vocabulary.cases(token)]))
        for token, row in zip(tokens, hearing.predictions(tokens), strict=False)
    ]


def _group(whisper: Whisper, tokens: Tokens) -> list[list[int]]:
    """The places of each word's tokens. Lone punctuation and pause tokens go with the word before them."""
    pieces: list[list[int]] = []
    for at, token in enumerate(tokens):
        if not pieces or whisper.vocabulary.starts_word(token) or tokens[at - 1] == whisper.spec.pause_token:
            pieces.append([])
        pieces[-1].append(at)
    groups: list[list[int]] = []
    for piece in pieces:
        if any(map(str.isalnum, whisper.vocabulary.decode([tokens[at] for at in piece]))):
            groups.append(piece)
        elif groups:
            groups[-1] += piece
    return groups
