"""The takes of one recording as a Praat TextGrid."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from clinic.exports.files import writing
from inference.result import Mark, MarkKind, Span, Take

Interval = tuple[float, float, str]


def write_textgrid(takes: Sequence[Take], path: Path) -> None:
    """A recording that could not be read has no time axis, and so no TextGrid."""
    from praatio import textgrid

    ends_s = [take.quality.duration_s for take in takes if take.quality]
    end_s = max([*ends_s, *(word.end_s for take in takes for word in take.words)], default=0.0)
    if not end_s:
        return
    tiers = {
        "prompt": [_prompt(take, end_s) for take in takes if take.words or len(takes) == 1],
        "words": [(word.start_s, word.end_s, word.text) for take in takes for word in take.words],
        "pauses": [(pause.start_s, pause.end_s, str(pause.place)) for take in takes for pause in take.pauses],
        "marks": [interval for take in takes for interval in _marks(take)],
    }
    grid = textgrid.Textgrid(0, end_s)
    for name, intervals in tiers.items():
        grid.addTier(textgrid.IntervalTier(name, list(_in_sequence(intervals, end_s)), 0, end_s))
    with writing(path):
        grid.save(str(path), format="long_textgrid", includeBlankSpaces=True)


def _prompt(take: Take, end_s: float) -> Interval:
    span = Span(take.words[0].start_s, take.words[-1].end_s) if take.words else Span(0, end_s)
    return span.start_s, span.end_s, take.prompt


def _marks(take: Take) -> Iterator[Interval]:
    """Each mark lies under the word in which it starts; what was left out, under the word after the gap."""
    marks = sorted(take.marks, key=lambda mark: (_anchor(mark), mark.in_transcript[1]), reverse=True)
    end = -1
    for index, word in enumerate(take.words, start=1):
        end += len(word.text) + 1
        labels = []
        while marks and (_anchor(marks[-1]) < end or index == len(take.words)):
            mark = marks.pop()
            labels.append(f"{mark.kind}: {' > '.join(filter(None, (mark.expected, mark.heard)))}")
        if labels:
            yield word.start_s, word.end_s, "; ".join(labels)


def _anchor(mark: Mark) -> int:
    """A repetition that the transcript lacks is placed at the end of its word, and belongs to that word."""
    start, end = mark.in_transcript
    return start - 1 if mark.kind == MarkKind.INSERTED and start == end else start


def _in_sequence(intervals: Iterable[Interval], end_s: float) -> Iterator[Interval]:
    """Praat takes no interval that is empty or overlaps the one before."""
    reached_s = 0.0
    for start_s, stop_s, label in sorted(intervals):
        start_s, stop_s = max(start_s, reached_s), min(stop_s, end_s)
        if stop_s > start_s:
            reached_s = stop_s
            yield start_s, stop_s, label
