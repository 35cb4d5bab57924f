"""A clinician's corrections. Each recomputes the take and its task, and leaves the machine's version as it was."""

import unicodedata
from collections.abc import Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from typing import TYPE_CHECKING

from clinic.records.model import Correction, StoredTake, TaskKind
from clinic.records.store import Store
from clinic.visits.analysis import analyse_visit, measure_take
from inference.errors import GaeulError
from inference.result import Span, Take, Word

if TYPE_CHECKING:
    from inference.assessor import Assessor

SHORTEST_WORD_S = 0.02
ADDED_WORD_S = 0.3
SHORTEST_REST_S = 0.1
LONGEST_TRANSCRIPT = 5000


def correct_transcript(store: Store, assessor: "Assessor", take_key: str, transcript: str) -> StoredTake:
    take, result = _correctable(store, assessor, take_key)
    if len(transcript) > LONGEST_TRANSCRIPT:
        raise GaeulError("transcript_too_long", longest=LONGEST_TRANSCRIPT)
    words = retime(result.words, transcript, store.audio(take).duration_s)
    return _apply(store, assessor, take, _cuts(take), words)


def move_boundary(store: Store, assessor: "Assessor", take_key: str, word: int, span: Span) -> StoredTake:
    """Give a word a new start and end. A neighbour that it runs into gives way."""
    take, result = _correctable(store, assessor, take_key)
    words = with_boundaries(result.words, word, span, store.audio(take).duration_s)
    return _apply(store, assessor, take, _cuts(take), words)


def cut_out(store: Store, assessor: "Assessor", take_key: str, span: Span) -> StoredTake:
    """Leave a stretch, such as another voice, out of the analysis. ``span`` is timed on ``store.audio(take)``."""
    take, result = _correctable(store, assessor, take_key)
    duration_s = store.audio(take).duration_s
    cut = Span(max(span.start_s, 0.0), min(span.end_s, duration_s))
    if not 0 < cut.duration_s <= duration_s - SHORTEST_REST_S:
        raise GaeulError("cut_invalid")
    edited = take.correction is not None and take.correction.words_edited
    return _apply(store, assessor, take, (*_cuts(take), cut), after_cut(result.words, cut) if edited else None)


def undo_corrections(store: Store, assessor: "Assessor", take_key: str) -> StoredTake:
    _correctable(store, assessor, take_key)
    take = store.save_correction(take_key, None)
    analyse_visit(store, assessor, take.visit_key)
    return take


def retime(words: Sequence[Word], transcript: str, duration_s: float) -> tuple[Word, ...]:
    """Words for an edited transcript. Those that stay keep their times, and new ones take those that they replace."""
    texts = unicodedata.normalize("NFC", transcript).split()
    matcher = SequenceMatcher(a=[word.text for word in words], b=texts, autojunk=False)
    timed: list[Word] = []
    for _, start, end, new_start, new_end in matcher.get_opcodes():
        old, new = words[start:end], texts[new_start:new_end]
        if len(old) == len(new):
            timed += [replace(word, text=text) for word, text in zip(old, new, strict=True)]
        elif old:
            timed += _spread(new, Span(old[0].start_s, old[-1].end_s))
        else:
            _insert(timed, new, words[start] if start < len(words) else None, duration_s)
    # A word added where there was no gap has taken its time from the one after it.
    for index in range(1, len(timed)):
        timed[index] = replace(timed[index], start_s=max(timed[index].start_s, timed[index - 1].end_s))
    return tuple(timed)


def with_boundaries(words: Sequence[Word], index: int, span: Span, duration_s: float) -> tuple[Word, ...]:
    moved = list(words)
    moved[index] = replace(words[index], start_s=span.start_s, end_s=span.end_s)
    if index > 0:
        moved[index - 1] = replace(words[index - 1], end_s=min(words[index - 1].end_s, span.start_s))
    if index + 1 < len(words):
        moved[index + 1] = replace(words[index + 1], start_s=max(words[index + 1].start_s, span.end_s))
    squeezed = any(new != old and new.duration_s < SHORTEST_WORD_S for new, old in zip(moved, words, strict=True))
    if squeezed or span.start_s < 0 or span.end_s > max(duration_s, words[index].end_s):
        raise GaeulError("boundary_invalid")
    return tuple(moved)


def after_cut(words: Sequence[Word], cut: Span) -> tuple[Word, ...]:
    def shifted(time_s: float) -> float:
        return min(time_s, cut.start_s) + max(time_s - cut.end_s, 0.0)

    kept = [word for word in words if shifted(word.end_s) - shifted(word.start_s) >= word.duration_s / 2]
    return tuple(Word(shifted(word.start_s), shifted(word.end_s), word.text) for word in kept)


def _insert(timed: list[Word], texts: Sequence[str], following: Word | None, duration_s: float) -> None:
    """Use a word's usual time from the gap, not all of it: the rest is still a pause."""
    start_s = timed[-1].end_s if timed else 0.0
    end_s = following.start_s if following else duration_s
    wanted_s = ADDED_WORD_S * len(texts)
    if end_s - start_s < wanted_s / 3:
        if following:
            end_s += following.duration_s / 2
        elif timed:
            start_s -= timed[-1].duration_s / 2
            timed[-1] = replace(timed[-1], end_s=start_s)
    if timed:
        end_s = min(end_s, start_s + wanted_s)
    elif following:
        start_s = max(start_s, end_s - wanted_s)
    timed += _spread(texts, Span(start_s, end_s))


def _spread(texts: Sequence[str], span: Span) -> list[Word]:
    words, start_s, letters = [], span.start_s, sum(map(len, texts))
    for text in texts:
        words.append(Word(start_s, min(start_s + span.duration_s * len(text) / letters, span.end_s), text))
        start_s = words[-1].end_s
    return words


def _cuts(take: StoredTake) -> tuple[Span, ...]:
    return take.correction.cuts if take.correction else ()


def _correctable(store: Store, assessor: "Assessor", take_key: str) -> tuple[StoredTake, Take]:
    take = store.take(take_key)
    if take.interrupted:
        raise GaeulError("take_interrupted")
    if take.current is None:
        raise GaeulError("take_not_analysed")
    if take.bundle != assessor.bundle_name:
        raise GaeulError("take_other_bundle", bundle=take.bundle)
    return take, take.current


def _apply(
    store: Store, assessor: "Assessor", take: StoredTake, cuts: tuple[Span, ...], words: Sequence[Word] | None
) -> StoredTake:
    task = store.visit(take.visit_key).tasks[take.step.task]
    if words is not None and task.kind is not TaskKind.READING:
        raise GaeulError("take_has_no_words")
    result = measure_take(assessor, task, take, store.original_audio(take).without(cuts), words)
    take = store.save_correction(take.key, Correction(result, cuts, words_edited=words is not None))
    analyse_visit(store, assessor, take.visit_key)
    return take
