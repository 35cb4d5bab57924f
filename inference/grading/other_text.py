"""Tell a clear reading of some other text, such as a file given for the wrong prompt, from a poor reading of this one.

Both differ from the prompt throughout. But of dysarthric speech that differs so much, Whisper is never sure.
"""

from inference.alignment.sounds import sounds_of
from inference.result import Language, Take

LEAST_ERROR_RATE = 0.6
MOST_DOUBT = 0.1  # nats for each sound heard
FEWEST_SOUNDS = 15  # Whisper is sure of the short stock phrases that it makes up


def is_other_text(take: Take, language: Language) -> bool:
    errors, surprise, mismatch = map(take.features.get, ("sound_error_rate", "prompt_surprise", "prompt_mismatch"))
    if errors is None or surprise is None or mismatch is None or errors <= LEAST_ERROR_RATE:
        return False
    asked, heard = (len(sounds_of(text, language)) for text in (take.prompt, take.transcript))
    return heard >= FEWEST_SOUNDS and (surprise - mismatch) * asked / heard < MOST_DOUBT
