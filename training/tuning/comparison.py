"""Stock against tuned on held-out takes. A lower error rate is no gain if it comes from correcting the patient."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate
from random import Random

from rapidfuzz.distance import Levenshtein

from inference.alignment.align import Alignment, align
from inference.audio.recording import Samples
from inference.audio.speech import find_speech
from inference.protocol import Prompt
from inference.recogniser.transcription import transcribe
from inference.recogniser.whisper import Whisper
from inference.result import MarkKind, Span
from inference.spelling import letters
from training.corpora import Row
from training.loading import readable
from training.markdown import table
from training.progress import progress
from training.tuning.examples import Example
from training.tuning.labels import label, parse
from training.tuning.splicing import Fault, Splicer, places_for

STOCK = "stock"
SHOWN = {
    Fault.WRONG: "planted wrong words that show",
    Fault.SKIPPED: "planted skipped words that show",
    Fault.REPEATED: "planted repeated words that show",
    Fault.PAUSED: "planted pauses found",
}


@dataclass
class Tally:
    count: int = 0
    total: int = 0

    def add(self, count: int, total: int = 1) -> None:
        self.count += count
        self.total += total

    def __str__(self) -> str:
        return f"{self.count / self.total:.1%} ({self.count}/{self.total})" if self.total else "none to count"


Tallies = dict[str, dict[str, Tally]]
"""By measure, then by recogniser."""


@dataclass(frozen=True)
class _Reading:
    alignment: Alignment
    pauses: tuple[Span, ...]


def compare(stock: Whisper, tuned: Whisper, rows: Sequence[Row], seed: int = 0) -> Tallies:
    whispers = {STOCK: stock, "tuned": tuned}
    tallies: Tallies = defaultdict(lambda: defaultdict(Tally))
    examples, sentences = [], []
    for row, recording in readable(rows, "Comparing"):
        reference = Prompt(" ".join(parse(row.transcript)[0]), row.language) if row.transcript else row.as_prompt()
        readings = _read(whispers, recording.samples, reference)
        group = f"{'dysarthric' if row.level else 'healthy'} {'sentences' if ' ' in reference.text else 'words'}"
        for name, reading in readings.items():
            tallies[f"CER, {group}"][name].add(*character_errors(reading.alignment))
            silences = readings[STOCK].pauses
            tallies["silences found as pauses"][name].add(_overlapping(silences, reading.pauses), len(silences))
            tallies["pauses that are silences"][name].add(_overlapping(reading.pauses, silences), len(reading.pauses))
        examples += (labelled := label(stock, row, recording.samples))
        if len(labelled) == 1 and len(labelled[0].pieces) > 1:
            same = labelled[0].text == reference.text
            sentences.append((labelled[0], readings if same else None))
    splicer, random = Splicer(examples), Random(seed)
    for example, known in progress(sentences, "Planting faults"):
        _plant(whispers, example, known, splicer, random, tallies)
    return {measure: dict(tallies[measure]) for measure in sorted(tallies)}


def character_errors(alignment: Alignment) -> tuple[int, int]:
    """Edits and length in letters or syllables, with numbers spelled out and spacing and punctuation ignored."""
    expected, heard = letters("".join(unit.text for unit in alignment.units)), letters("".join(alignment.heard))
    return Levenshtein.distance(expected, heard), len(expected)


def sample_rows(rows: Sequence[Row], most: int, seed: int) -> list[Row]:
    """Up to so many sentences, and as many single words."""
    shuffled = Random(seed).sample(rows, len(rows))
    sentences, words = ([row for row in shuffled if (" " in row.prompt) is spaced] for spaced in (True, False))
    return sentences[:most] + words[:most]


def as_table(tallies: Tallies) -> str:
    return table(["Measure", "Stock", "Tuned"], [[measure, *each.values()] for measure, each in tallies.items()])


def _plant(
    whispers: Mapping[str, Whisper],
    example: Example,
    known: Mapping[str, _Reading] | None,
    splicer: Splicer,
    random: Random,
    tallies: Tallies,
) -> None:
    """A fault goes only on a word that both recognisers had right, or it would show whether or not they heard it."""
    prompt = Prompt(example.text, example.language)
    intact = known or _read(whispers, example.samples, prompt)
    for fault in Fault:
        places = [at for at in places_for(example, fault) if all(_right(each, at) for each in intact.values())]
        if not places or not (spliced := splicer.plant(example, fault, at := random.choice(places), random)):
            continue
        for name, reading in _read(whispers, spliced.samples, prompt).items():
            if fault is Fault.PAUSED:
                gap = Span(spliced.spans[at].end_s, spliced.spans[at + 1].start_s)
                shows = bool(_overlapping([gap], reading.pauses))
            elif fault is Fault.REPEATED:
                shows = reading.alignment.count(MarkKind.INSERTED) > intact[name].alignment.count(MarkKind.INSERTED)
            else:
                shows = not _right(reading, at)
            tallies[SHOWN[fault]][name].add(shows)


def _read(whispers: Mapping[str, Whisper], samples: Samples, prompt: Prompt) -> dict[str, _Reading]:
    speech, readings = find_speech(samples), {}
    for name, whisper in whispers.items():
        heard = transcribe(whisper, samples, speech, prompt.language, prompt.text)
        readings[name] = _Reading(align(prompt, " ".join(each.word.text for each in heard.heard)), heard.pauses)
    return readings


def _right(reading: _Reading, at: int) -> bool:
    starts = [0, *accumulate(len(word) + 1 for word in reading.alignment.prompt.text.split())]
    return all(unit.hit for unit in reading.alignment.units if starts[at] <= unit.in_prompt[0] < starts[at + 1])


def _overlapping(spans: Sequence[Span], others: Sequence[Span]) -> int:
    return sum(any(span.start_s < other.end_s and other.start_s < span.end_s for other in others) for span in spans)
