"""The one way through: audio, quality, speech, words, alignment, features, grade."""

import time
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import resources
from inference import __version__
from inference.alignment.align import Alignment, align
from inference.alignment.passage import divide
from inference.audio.files import read_recording
from inference.audio.quality import judge, measure_quality
from inference.audio.recording import RATE_HZ, Recording
from inference.audio.speech import find_speech
from inference.bundles.bundle import open_bundle
from inference.features.likelihood import measure_likelihood
from inference.features.measured import Measured
from inference.features.norms import default_norms, load_norms
from inference.features.pauses import place_pauses
from inference.features.pooling import pool
from inference.features.take import measure_take
from inference.grading.panel import decide, load_panel
from inference.marking.verdicts import Verdicts, judge_reading
from inference.protocol import Prompt, Protocol
from inference.recogniser.ctc import LetterModel
from inference.recogniser.excerpt import Excerpt
from inference.recogniser.transcription import Transcription, find_pauses, transcribe
from inference.recogniser.whisper import Whisper
from inference.result import Assessment, Grade, Language, Span, Status, Take, Word
from inference.runtime import Device, Precision, choose_device
from inference.speech_text import GRAPH, SpeechText
from inference.text_encoder import TextEncoder

REVISION_MARGIN_S = 0.3


class Assessor:
    """Use from one thread at a time."""

    def __init__(self, bundle: Path, device: str = "auto") -> None:
        self.bundle = open_bundle(bundle)
        self.bundle_name = self.bundle.manifest.name
        chosen = choose_device(device)
        self.device = chosen.value
        precision = Precision.FP16 if chosen is Device.CUDA else Precision.INT8
        self.whisper = Whisper(bundle, self.bundle.manifest.whisper, chosen, precision)
        self._text_encoder = TextEncoder(bundle)
        self._speech_text = SpeechText(bundle) if self.bundle.has(GRAPH) else None
        self._panel = load_panel(self.bundle)
        self._norms = {
            language: load_norms(bundle / name)
            if self.bundle.has(name := f"norms-{language}.json")
            else default_norms(language)
            for language in Language
        }

    @cached_property
    def _letters(self) -> LetterModel | None:
        return LetterModel(self.bundle.folder) if self.bundle.has("ctc.onnx") else None

    def warm_up(self) -> None:
        """Load what only a first take would, so that no patient waits for it."""
        self.assess_take(read_recording(resources.PRIMER), Prompt("Mother chose a dish.", Language.EN))

    def assess_take(self, recording: Recording, prompt: Prompt) -> Take:
        return self.assess_passage(recording, [prompt])[0]

    def assess_passage(self, recording: Recording, prompts: Sequence[Prompt]) -> tuple[Take, ...]:
        """One take for each prompt, from a recording that holds them all."""
        started = time.perf_counter()
        speech = find_speech(recording.samples)
        quality = measure_quality(recording, speech)
        takes = [Take(recording.path, prompt.text, judge(quality), quality) for prompt in prompts]
        if takes[0].status is Status.SCORED:
            draft = " ".join(prompt.text for prompt in prompts)
            heard = transcribe(self.whisper, recording.samples, speech, prompts[0].language, draft)
            takes = self._score(takes, prompts, heard)
        if network := self._speech_text:
            pairs = zip(takes, prompts, strict=True)
            takes = [network.add_to(take, recording.samples, prompt, whole=len(prompts) == 1) for take, prompt in pairs]
        elapsed_s = (time.perf_counter() - started) / len(takes)
        return tuple(replace(take, elapsed_s=elapsed_s) for take in takes)

    def revise_take(self, recording: Recording, prompt: Prompt, words: Sequence[Word]) -> Take:
        """A person's own words and boundaries stand as they are. What compares sound with prompt is measured afresh."""
        speech = find_speech(recording.samples)
        take = Take(recording.path, prompt.text, Status.NO_SPEECH, measure_quality(recording, speech))
        if not words:
            return take
        start, stop = max(words[0].start_s - REVISION_MARGIN_S, 0), words[-1].end_s + REVISION_MARGIN_S
        samples = recording.samples[round(start * RATE_HZ) : round(stop * RATE_HZ)]
        heard = transcribe(self.whisper, samples, find_speech(samples), prompt.language, prompt.text)
        excerpt = Excerpt(heard, 0, len(heard.heard))
        sound = self._sound(excerpt, align(prompt, excerpt.transcript)) if excerpt.words else Measured({}, {})
        alignment = align(prompt, " ".join(word.text for word in words))
        take = self._measure(take, alignment, words, find_pauses(words, speech), Verdicts(alignment.marks), sound)
        return self._speech_text.add_to(take, recording.samples, prompt, whole=False) if self._speech_text else take

    def conclude(self, takes: Sequence[Take], protocol: Protocol, speaker: str | None = None) -> Assessment:
        pooled, outcome = pool(takes), decide(self._panel, takes, protocol)
        return Assessment(
            speaker=speaker,
            protocol=protocol.name,
            language=protocol.language,
            device=self.device,
            bundle=self.bundle_name,
            app_version=__version__,
            grade=outcome if isinstance(outcome, Grade) else None,
            grade_withheld=None if isinstance(outcome, Grade) else outcome,
            measures=pooled.values,
            missing=pooled.missing,
            takes=tuple(takes),
        )

    def _score(self, takes: Sequence[Take], prompts: Sequence[Prompt], heard: Transcription) -> list[Take]:
        words = [each.word for each in heard.heard]
        if not words:
            return [replace(take, status=Status.NO_SPEECH) for take in takes]
        shares = divide(prompts, words) if len(prompts) > 1 else [range(len(words))]
        return [
            self._read(take, prompt, Excerpt(heard, share.start, share.stop))
            if share
            else replace(take, status=Status.NOT_READ)
            for take, prompt, share in zip(takes, prompts, shares, strict=True)
        ]

    def _read(self, take: Take, prompt: Prompt, excerpt: Excerpt) -> Take:
        alignment = align(prompt, excerpt.transcript)
        verdicts = judge_reading(excerpt, alignment)
        return self._measure(take, alignment, excerpt.words, excerpt.pauses, verdicts, self._sound(excerpt, alignment))

    def _sound(self, excerpt: Excerpt, alignment: Alignment) -> Measured:
        return measure_likelihood(
            excerpt, alignment, self._letters if alignment.prompt.language == Language.EN else None
        )

    def _measure(
        self,
        take: Take,
        alignment: Alignment,
        words: Sequence[Word],
        silences: Sequence[Span],
        verdicts: Verdicts,
        sound: Measured,
    ) -> Take:
        norms = self._norms[alignment.prompt.language]
        pauses = place_pauses(silences, words, alignment, norms)
        measured = measure_take(alignment.prompt, words, pauses, alignment, norms, self._text_encoder)
        return replace(
            take,
            status=Status.SCORED,
            transcript=alignment.transcript,
            words=tuple(words),
            pauses=pauses,
            marks=verdicts.marks,
            unsure=verdicts.unsure,
            features={**measured.values, **sound.values},
            missing={**measured.missing, **sound.missing},
        )
