"""Features that compare the sound itself with the prompt, whatever words the recogniser settled on."""

from collections.abc import Sequence
from dataclasses import dataclass

from inference.alignment.align import Alignment
from inference.alignment.sounds import tokens_of
from inference.features.measured import Measured, Missing, Value, ratio
from inference.recogniser.excerpt import Excerpt
from inference.recogniser.letters import LetterFit, LetterModel, fit_letters, spell
from inference.result import Language

LETTER_FEATURES = ("letter_precision", "letter_cost")


@dataclass(frozen=True)
class Fit:
    """Sums, so that the fits of a reading's pieces add up."""

    mismatch: float
    doubt: float
    letters: LetterFit | None


def fit_to_sound(excerpt: Excerpt, alignment: Alignment, model: LetterModel | None) -> Fit:
    """For an excerpt that lies in one window."""
    gains = excerpt.gains([difference.mended for difference in alignment.differences])
    doubt = -sum(each.log_probability for each in excerpt.heard)
    letters = _fit_spellings(excerpt, alignment, model) if model and alignment.prompt.language == Language.EN else None
    return Fit(-sum(min(gain, 0.0) for gain in gains), doubt, letters)


def measure_likelihood(fits: Sequence[Fit], alignment: Alignment) -> Measured:
    mismatch, doubt = sum(fit.mismatch for fit in fits), sum(fit.doubt for fit in fits)
    found: dict[str, Value] = {
        "prompt_mismatch": ratio(mismatch, alignment.sound_count, Missing.NO_PROMPT),
        "prompt_surprise": ratio(mismatch + doubt, alignment.sound_count, Missing.NO_PROMPT),
        **dict.fromkeys(LETTER_FEATURES, Missing.NO_LETTER_MODEL),
    }
    if spelt := [fit.letters for fit in fits if fit.letters]:
        count = sum(fit.letters for fit in spelt)
        found["letter_precision"] = ratio(sum(fit.precision for fit in spelt), count, Missing.NO_PROMPT)
        found["letter_cost"] = ratio(sum(fit.cost for fit in spelt), count, Missing.NO_PROMPT)
    return Measured.of(found)


def _fit_spellings(excerpt: Excerpt, alignment: Alignment, model: LetterModel) -> LetterFit:
    """A prompt that was read correctly may also be spelled as it was heard."""
    heard = model.listen(excerpt.hearing.states[excerpt.states])
    texts = [alignment.prompt.text, *([] if alignment.marks else [excerpt.transcript])]
    spellings = {tuple(token.text for token in tokens_of(text, Language.EN)) for text in texts}
    return min((fit_letters(heard, spell(words)) for words in sorted(spellings)), key=lambda fit: fit.cost)
