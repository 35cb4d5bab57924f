"""Features that compare the sound itself with the prompt, whatever words the recogniser settled on."""

from itertools import accumulate, pairwise

from inference.alignment.align import Alignment
from inference.alignment.sounds import tokens_of
from inference.features.measured import Measured, Missing, Value, ratio
from inference.recogniser.ctc import LetterModel
from inference.recogniser.excerpt import Excerpt
from inference.result import Language

LETTER_FEATURES = ("letter_precision", "letter_cost")


def measure_likelihood(excerpt: Excerpt, alignment: Alignment, letters: LetterModel | None) -> Measured:
    gains = excerpt.gains([difference.mended for difference in alignment.differences])
    mismatch = -sum(min(gain, 0.0) for gain in gains)
    doubt = -sum(each.log_probability for each in excerpt.heard)
    found: dict[str, Value] = {
        "prompt_mismatch": ratio(mismatch, alignment.sound_count, Missing.NO_PROMPT),
        "prompt_surprise": ratio(mismatch + doubt, alignment.sound_count, Missing.NO_PROMPT),
    }
    if letters is None or alignment.prompt.language != Language.EN:
        return Measured.of(found | dict.fromkeys(LETTER_FEATURES, Missing.NO_LETTER_MODEL))
    return Measured.of(found | _letter_features(excerpt, alignment, letters))


def _letter_features(excerpt: Excerpt, alignment: Alignment, model: LetterModel) -> dict[str, Value]:
    """Each clip is held against its share of the prompt. One read correctly may also be spelled as it was heard."""
    prompt, clips, places = alignment.prompt.text, excerpt.clips(), alignment.word_places
    firsts = [0, *accumulate(count for count, _ in clips)]
    cuts = [0, *(places[first][0] for first in firsts[1:-1]), len(prompt)]
    fits = []
    for (_, samples), (start, stop), (first, last) in zip(clips, pairwise(cuts), pairwise(firsts), strict=True):
        heard = model.listen(samples)
        texts = [prompt[start:stop]]
        if not alignment.marks:
            texts.append(" ".join(word.text for word in excerpt.words[first:last]))
        spellings = {tuple(token.text for token in tokens_of(text, Language.EN)) for text in texts}
        fits.append(min((model.fit(heard, list(words)) for words in sorted(spellings)), key=lambda fit: fit.cost))
    count = sum(fit.letters for fit in fits)
    return {
        "letter_precision": ratio(sum(fit.precision for fit in fits), count, Missing.NO_PROMPT),
        "letter_cost": ratio(sum(fit.cost for fit in fits), count, Missing.NO_PROMPT),
    }
