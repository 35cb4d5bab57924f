"""Named numbers, each either measured or missing for a reason."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum


class Missing(StrEnum):
    NO_WORDS = "no_words"
    NO_PROMPT = "no_prompt"
    NO_PAUSES = "no_pauses"
    ONE_WORD = "one_word"
    TOO_MANY_WORDS = "too_many_words"
    NO_TEXT_ENCODER = "no_text_encoder"
    NO_LETTER_MODEL = "no_letter_model"
    NO_SCORED_TAKES = "no_scored_takes"
    ALL_UNSURE = "all_unsure"
    NO_SOUND = "no_sound"
    TOO_SHORT = "too_short"
    CUT_OFF = "cut_off"
    TOO_NOISY = "too_noisy"
    NOISE_UNKNOWN = "noise_unknown"
    CLIPPED = "clipped"
    UNVOICED = "unvoiced"
    TOO_FEW_SYLLABLES = "too_few_syllables"
    UNDEFINED = "undefined"


Value = float | Missing


@dataclass(frozen=True)
class Measured:
    """``missing`` holds a code for each value that is None."""

    values: Mapping[str, float | None]
    missing: Mapping[str, str]

    @classmethod
    def of(cls, found: Mapping[str, Value]) -> "Measured":
        values: dict[str, float | None] = {}
        missing: dict[str, str] = {}
        for name, value in found.items():
            if isinstance(value, Missing):
                values[name], missing[name] = None, value.value
            elif math.isfinite(value):
                values[name] = float(value)
            else:
                values[name], missing[name] = None, Missing.UNDEFINED.value
        return cls(values, missing)


def ratio(above: float, below: float, otherwise: Missing) -> Value:
    return above / below if below > 0 else otherwise
