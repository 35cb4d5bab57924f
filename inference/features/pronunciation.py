"""Pronunciation correctness: the transcript against the prompt."""

from collections.abc import Sequence
from itertools import groupby
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from inference.alignment.align import Alignment
from inference.features.measured import Missing, Value
from inference.features.segments import Segment, units_by_word
from inference.features.sequences import edit_measures
from inference.result import Language

FILLERS = {Language.KO: ("어", "음", "으", "그"), Language.EN: ("uh", "um")}

Vectors = NDArray[np.float32]


class Embedded(Protocol):
    @property
    def tokens(self) -> Vectors: ...
    @property
    def sentence(self) -> Vectors: ...


class Encoder(Protocol):
    def embed(self, text: str, /) -> Embedded: ...


def pronunciation_features(
    segments: Sequence[Segment], alignment: Alignment, encoder: Encoder | None
) -> dict[str, Value]:
    said = [segment.index if segment.hit else "wrong" for segment in segments]
    found = edit_measures(list(units_by_word(alignment)), said)
    found["max_repetition_count"] = max((len(list(run)) for _, run in groupby(alignment.heard)), default=0)
    if encoder is None or not segments:
        reason = Missing.NO_TEXT_ENCODER if segments else Missing.NO_WORDS
        return found | {"bert_score": reason, "filler_similarity": reason}
    heard = encoder.embed(alignment.transcript)
    fillers = np.stack([encoder.embed(filler).sentence for filler in FILLERS[alignment.prompt.language]])
    found["bert_score"] = bert_score(encoder.embed(alignment.prompt.text).tokens, heard.tokens)
    found["filler_similarity"] = float(np.mean(_unit(fillers) @ _unit(heard.sentence)))
    return found


def bert_score(reference: Vectors, candidate: Vectors) -> Value:
    """F1, without weights or rescaling. [CLS] and [SEP] can be matched but are not scored, as in bert-score."""
    if min(len(reference), len(candidate)) <= 2:
        return Missing.NO_WORDS
    similarity = _unit(candidate) @ _unit(reference).T
    precision, recall = similarity[1:-1].max(axis=1).mean(), similarity[:, 1:-1].max(axis=0).mean()
    return float(2 * precision * recall / (precision + recall))


def _unit(vectors: Vectors) -> Vectors:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True), dtype=np.float32)
