"""Repeated words and restarts, which Whisper tends to write once.

The signal suggests a few runs of words, and Whisper is asked how well each would fit if it were written twice.
"""

import string
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from inference.alignment.align import Alignment
from inference.alignment.sounds import sounds_of
from inference.audio.recording import FRAMES_PER_S
from inference.marking.likeness import LENGTHS, cepstra, likeness
from inference.marking.sound import sounding, weight
from inference.marking.spoken import Spoken
from inference.result import Characters, Language, Mark, MarkKind

MOST_WORDS = 6
LENGTH_RANGE = (0.5, 1.6)  # of what the words would take at the reader's pace
SLACK_FRAMES = 3
# A run is worth a pass of the decoder if the log-probability of starting it again, plus these, comes above the floor.
SCREEN_SOUND, SCREEN_STATES, SCREEN_FLOOR = 15.0, 20.0, 2.0
WORDS_A_TRIAL = 3
FEWEST_TRIALS = 3
LOWEST_GAIN = -20.0


@dataclass(frozen=True)
class Echo:
    """Words that may have been said twice: ``in_prompt`` is theirs, and ``mark`` is the saying that would be added."""

    mark: Mark
    in_prompt: Characters
    cues: dict[str, float]

    def shares_a_seam(self, other: "Echo") -> bool:
        """Neighbouring runs can reach the same best match in the signal, and then have the very same likeness."""
        return self.cues["alike_sound"] == other.cues["alike_sound"]


@dataclass(frozen=True)
class _Run:
    words: range
    alike_sound: float
    alike_states: float
    again: float

    @property
    def promise(self) -> float:
        return self.again + SCREEN_SOUND * self.alike_sound + SCREEN_STATES * self.alike_states


def find_echoes(spoken: Spoken, alignment: Alignment) -> list[Echo]:
    runs = [run for run in _runs(spoken, alignment.prompt.language) if run.promise > SCREEN_FLOOR]
    runs = sorted(runs, key=lambda run: -run.promise)[: max(len(spoken.words) // WORDS_A_TRIAL, FEWEST_TRIALS)]
    if not runs:
        return []
    gains = spoken.excerpt.gains([text for run in runs for text in _doubled(spoken, run.words)])
    places = [(spoken.words[run.words[0]].start, spoken.words[run.words[-1]].in_transcript[1]) for run in runs]
    echoes = []
    for run, (start, stop), in_prompt, plain, with_comma in zip(
        runs, places, alignment.prompt_places(places), gains[::2], gains[1::2], strict=True
    ):
        said = alignment.transcript[start:stop].strip(string.punctuation)
        mark = Mark(MarkKind.INSERTED, "", said, (in_prompt[1], in_prompt[1]), (stop, stop))
        gain = min(max(plain, with_comma, LOWEST_GAIN), 0.0)
        cues = {"doubled_gain": gain, "alike_sound": run.alike_sound, "alike_states": run.alike_states}
        echoes.append(Echo(mark, in_prompt, cues))
    return echoes


def _runs(spoken: Spoken, language: Language) -> Iterator[_Run]:
    """Time is counted in frames of sound alone, so it does not matter how long the reader waits to start again."""
    excerpt, frames = spoken.excerpt, spoken.frames
    sound = cepstra(excerpt.window.samples(excerpt.whole.samples))
    times_s = frames / FRAMES_PER_S
    own = excerpt.whole.speech.speaking[frames] & (excerpt.span.start_s <= times_s) & (times_s < excerpt.span.end_s)
    kept = np.flatnonzero((sounding(spoken) & own)[::2][: len(sound)])
    if len(kept) < 2 * LENGTHS[0]:
        return
    by_sound, by_states = likeness(sound[kept]), likeness(spoken.hearing.states[kept])
    edges = np.searchsorted(times_s[2 * kept], [(word.start_s, word.end_s) for word in excerpt.words])
    weights = [weight(sounds_of(word.text, language)) for word in spoken.words]
    vocabulary = excerpt.whole.whisper.vocabulary
    ends = [max((at + 1 for at, _ in spoken.lettered(word)), default=word.place.stop) for word in spoken.words]
    for first, word in enumerate(spoken.words):
        openings = vocabulary.cases(word.tokens[0])
        for last in range(first, min(first + MOST_WORDS, len(weights))):
            own_weight = sum(weights[first : last + 1])
            once, twice = (len(kept) * own_weight / (sum(weights) + more) for more in (0, own_weight))
            lengths = (LENGTH_RANGE[0] * twice <= LENGTHS) & (max(LENGTH_RANGE[1] * once, 2 * LENGTHS[0]) >= LENGTHS)
            seams = slice(max(edges[first, 0] - SLACK_FRAMES, 0), edges[last, 1] + SLACK_FRAMES + 1)
            again = (spoken.predictions[at][openings].max() for at in (ends[last], spoken.words[last].place.stop))
            alike = (float(scores[lengths, seams].max(initial=0)) for scores in (by_sound, by_states))
            # Where the next word opens alike, that Whisper would go on to it says nothing.
            follows = last + 1 < len(weights) and spoken.words[last + 1].tokens[0] in openings
            yield _Run(
                range(first, last + 1), next(alike), next(alike), LOWEST_GAIN / 2 if follows else float(max(again))
            )


def _doubled(spoken: Spoken, words: range) -> list[str]:
    text = " ".join(spoken.words[at].text for at in words)
    opens = words.start == 0 and not text.startswith(("I ", "I'")) and text != "I"
    second = text[0].lower() + text[1:] if opens else text
    return [spoken.rewritten(words, f"{text.rstrip(string.punctuation)}{joint} {second}") for joint in ("", ",")]
