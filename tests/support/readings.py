"""Takes made from words with given times, with no audio."""

from inference.alignment.align import align
from inference.features.norms import default_norms
from inference.features.pauses import place_pauses
from inference.features.take import measure_take
from inference.result import Span, Status, Take, Word


def timed(*items):
    """timed(("the", 0.2), 0.5, ("cat", 0.3)) gives words and silences: a pair is a word, a number a silence."""
    words, silences, now_s = [], [], 1.0
    for item in items:
        if isinstance(item, tuple):
            words.append(Word(now_s, now_s := now_s + item[1], item[0]))
        else:
            silences.append(Span(now_s, now_s := now_s + item))
    return tuple(words), tuple(silences)


def take_of(prompt, words, silences=(), norms=None, encoder=None):
    norms = norms or default_norms(prompt.language)
    alignment = align(prompt, " ".join(word.text for word in words))
    pauses = place_pauses(silences, words, alignment, norms)
    measured = measure_take(prompt, words, pauses, alignment, norms, encoder)
    heard = (alignment.transcript, tuple(words), pauses, alignment.marks)
    return Take("", prompt.text, Status.SCORED, None, *heard, features=measured.values, missing=measured.missing)
