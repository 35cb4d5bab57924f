"""The one way through: audio, quality, speech, words, alignment, features, grade."""

import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from threading import Lock
from typing import TypeVar

import resources
from inference import __version__
from inference.alignment.align import Alignment, align
from inference.alignment.similar import spellings
from inference.audio.files import read_recording
from inference.audio.quality import judge, measure_quality
from inference.audio.recording import RATE_HZ, Recording
from inference.audio.speech import Speech, find_speech
from inference.bundles.bundle import open_bundle
from inference.examiner import Examiner, share_out
from inference.features.measured import Measured
from inference.features.norms import default_norms, load_norms
from inference.features.pauses import place_pauses
from inference.features.pooling import pool
from inference.features.take import measure_take
from inference.grading.panel import decide, load_panel
from inference.marking.rules import default_rules
from inference.marking.verdicts import Verdicts, reach_verdicts
from inference.protocol import Prompt, Protocol
from inference.recogniser import letters
from inference.recogniser.excerpt import Excerpt
from inference.recogniser.transcription import find_pauses, transcribe_by_window
from inference.recogniser.whisper import Hearings, Whisper
from inference.recogniser.windows import MARGIN_FRAMES, cut_windows
from inference.result import Assessment, Grade, Language, Span, Status, Take, Word
from inference.runtime import CudaFailure, Device, Precision, choose_device
from inference.speech_text import GRAPH, SpeechText
from inference.text_encoder import TextEncoder
from inference.voice.take import voice_take

T = TypeVar("T")

REVISION_MARGIN_S = 0.3


class Assessor:
    """Takes may be assessed from several threads at once. If the GPU fails, the CPU goes on and ``left_gpu`` is set."""

    def __init__(self, bundle: Path, device: str = "auto", whisper: Whisper | None = None) -> None:
        """``whisper`` stands in for the bundle's usual one, to compare another precision or window with it."""
        self.bundle = open_bundle(bundle)
        self.bundle_name, self.recogniser = self.bundle.manifest.name, self.bundle.manifest.recogniser
        self.left_gpu = False
        self._moving = Lock()
        self._anticipated: Hearings | None = None
        try:
            self.whisper = whisper or self._load(choose_device(device))
        except CudaFailure:
            if device == Device.CUDA:
                raise
            self.whisper, self.left_gpu = self._load(Device.CPU), True
        self._letters = letters.LetterModel(bundle) if self.bundle.has(letters.GRAPH) else None
        self._text_encoder = TextEncoder(bundle)
        self._speech_text = SpeechText(bundle) if self.bundle.has(GRAPH) else None
        self._panel = load_panel(self.bundle)
        self._norms = {
            language: load_norms(bundle / name)
            if self.bundle.has(name := f"norms-{language}.json")
            else default_norms(language)
            for language in Language
        }

    @property
    def device(self) -> str:
        return self.whisper.device.value

    def warm_up(self) -> None:
        """Load what only a first take would, so that no patient waits for it."""
        self.assess_take(read_recording(resources.PRIMER), Prompt("Mother chose a dish.", Language.EN))
        spellings("word")
        align(Prompt("가을 하늘", Language.KO), "가을 바늘")

    def anticipate(self, recording: Recording, prompt: Prompt) -> None:
        """Start on a take that is still being recorded, if its reader has fallen silent.

        The networks' work is kept by the very samples that they heard, so this changes how soon the take's result
        comes, and not what it is.
        """
        speech = find_speech(recording.samples)
        if speech.audible[-MARGIN_FRAMES:].any() or judge(measure_quality(recording, speech)) is not Status.SCORED:
            return
        hearings = self._anticipated = self._anticipated or Hearings(self.whisper)
        if not all(hearings.has(each.samples(recording.samples), prompt.language) for each in cut_windows(speech)):
            self.assess_take(recording, prompt)
            self._anticipated = hearings if hearings.whisper is self.whisper else None

    def assess_take(self, recording: Recording, prompt: Prompt) -> Take:
        return self.assess_passage(recording, [prompt])[0]

    def assess_passage(self, recording: Recording, prompts: Sequence[Prompt]) -> tuple[Take, ...]:
        """One take for each prompt, from a recording that holds them all."""
        started = time.perf_counter()
        self._text_encoder.begin(prompts[0].text)
        speech = find_speech(recording.samples)
        quality = measure_quality(recording, speech)
        takes = [Take(recording.path, prompt.text, judge(quality), quality) for prompt in prompts]
        if takes[0].status is Status.SCORED:
            takes = self._hearing(lambda hearings: self._score(hearings, recording, speech, takes, prompts))
        if network := self._speech_text:
            pairs = zip(takes, prompts, strict=True)
            takes = [network.add_to(take, recording.samples, prompt, whole=len(prompts) == 1) for take, prompt in pairs]
        elapsed_s = (time.perf_counter() - started) / len(takes)
        return tuple(replace(take, elapsed_s=elapsed_s) for take in takes)

    def assess_voice(self, recording: Recording, prompt: str, measure: Callable[[Recording], Measured]) -> Take:
        return voice_take(recording, prompt, measure)

    def revise_take(self, recording: Recording, prompt: Prompt, words: Sequence[Word]) -> Take:
        """A person's own words and boundaries stand as they are. What compares sound with prompt is measured afresh."""
        speech = find_speech(recording.samples)
        take = Take(recording.path, prompt.text, Status.NO_SPEECH, measure_quality(recording, speech))
        if not words:
            return take
        start, stop = max(words[0].start_s - REVISION_MARGIN_S, 0), words[-1].end_s + REVISION_MARGIN_S
        spoken = Recording(recording.samples[round(start * RATE_HZ) : round(stop * RATE_HZ)])

        def measure_sound(hearings: Hearings) -> Measured:
            examiner, (excerpt,) = self._listen(hearings, spoken, find_speech(spoken.samples), [prompt])
            return (
                examiner.examine(excerpt, align(prompt, excerpt.transcript))[1] if excerpt.words else Measured({}, {})
            )

        alignment, sound = align(prompt, " ".join(word.text for word in words)), self._hearing(measure_sound)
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
            recogniser=self.recogniser,
        )

    def _load(self, device: Device) -> Whisper:
        precision = Precision.FP16 if device is Device.CUDA else Precision.INT8
        return Whisper(self.bundle.folder, self.bundle.manifest.whisper, device, precision)

    def _hearing(self, work: Callable[[Hearings], T]) -> T:
        hearings, self._anticipated = self._anticipated or Hearings(self.whisper), None
        try:
            return work(hearings)
        except CudaFailure:
            with self._moving:
                if not self.left_gpu:
                    self.whisper, self.left_gpu = self._load(Device.CPU), True
        return work(Hearings(self.whisper))

    def _listen(
        self, hearings: Hearings, recording: Recording, speech: Speech, prompts: Sequence[Prompt]
    ) -> tuple[Examiner, list[Excerpt]]:
        examiner, draft = Examiner(self._letters), " ".join(prompt.text for prompt in prompts)
        steps = transcribe_by_window(hearings, recording.samples, speech, prompts[0].language, draft)
        return examiner, share_out(examiner.follow(steps, prompts), prompts)

    def _score(
        self, hearings: Hearings, recording: Recording, speech: Speech, takes: Sequence[Take], prompts: Sequence[Prompt]
    ) -> list[Take]:
        examiner, excerpts = self._listen(hearings, recording, speech, prompts)
        unheard = Status.NOT_READ if any(excerpt.words for excerpt in excerpts) else Status.NO_SPEECH
        return [
            self._read(take, prompt, excerpt, examiner) if excerpt.words else replace(take, status=unheard)
            for take, prompt, excerpt in zip(takes, prompts, excerpts, strict=True)
        ]

    def _read(self, take: Take, prompt: Prompt, excerpt: Excerpt, examiner: Examiner) -> Take:
        self._text_encoder.begin(excerpt.transcript)
        alignment = align(prompt, excerpt.transcript)
        evidence, sound = examiner.examine(excerpt, alignment)
        verdicts = reach_verdicts(evidence, default_rules())
        return self._measure(take, alignment, excerpt.words, excerpt.pauses, verdicts, sound)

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
