"""One rated recording, whichever corpus it comes from."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from inference.audio.files import read_original, read_recording
from inference.audio.recording import Recording
from inference.errors import GaeulError
from inference.protocol import Prompt, load_protocol
from inference.result import Language, Span
from training.corpora.scales import Scale

PASSAGES = {Language.KO: "autumn", Language.EN: "sentences"}


@dataclass(frozen=True)
class Row:
    path: Path
    speaker: str
    prompt: str
    severity: str  # one of the scale's labels
    language: Language
    scale: Scale
    transcript: str | None = None  # spelled as pronounced; may hold <SIL>
    span: Span | None = None  # the part of the file that holds the prompt; None for all of it
    columns: Mapping[str, str] = field(default_factory=dict, hash=False)

    @property
    def level(self) -> int:
        return self.scale.labels.index(self.severity)

    def recording(self) -> Recording:
        if not self.span:
            return read_recording(self.path)
        samples, rate_hz = read_original(self.path)
        samples = samples[round(self.span.start_s * rate_hz) : round(self.span.end_s * rate_hz)]
        if not len(samples):
            raise GaeulError("audio_empty", path=str(self.path))
        return Recording.from_samples(samples, rate_hz, str(self.path))

    def as_prompt(self) -> Prompt:
        return as_prompt(self.prompt, self.language)


def as_prompt(text: str, language: Language) -> Prompt:
    """With the accepted variants and expected pauses that the window uses, if the sentence is a built-in one."""
    prompt = Prompt(text, language)
    return built_in_prompts(language).get(prompt.text, prompt)


@cache
def built_in_prompts(language: Language) -> Mapping[str, Prompt]:
    return {prompt.text: prompt for prompt in load_protocol(PASSAGES[language]).prompts}
