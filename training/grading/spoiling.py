"""Changes to a recording: those a grade must withstand, and those it must notice."""

import io
from zlib import crc32

import av
import numpy as np
from scipy.ndimage import uniform_filter1d
from scipy.signal import istft, stft

from inference.audio.files import decode
from inference.audio.frames import HOP, runs
from inference.audio.recording import RATE_HZ, Recording, Samples
from inference.audio.speech import find_speech
from training.takes import Condition

PAUSE_EVERY_FRAMES = 100


def noise(snr_db: float) -> Condition:
    """White noise, this far below the speech."""

    def apply(recording: Recording) -> Recording:
        speech = find_speech(recording.samples)
        power = speech.power[speech.speaking].mean() if speech.speaking.any() else 0
        random = np.random.default_rng(crc32(recording.samples.tobytes()))
        hiss = random.normal(0, np.sqrt(power / 10 ** (snr_db / 10)), len(recording.samples))
        return Recording((recording.samples + hiss).astype(np.float32), recording.path, recording.clipped)

    return Condition(f"noise at {snr_db:g} dB SNR", apply)


def mp3(kbps: int) -> Condition:
    def apply(recording: Recording) -> Recording:
        file = io.BytesIO()
        with av.open(file, "w", format="mp3") as container:
            stream = container.add_stream("mp3", rate=RATE_HZ, layout="mono", bit_rate=kbps * 1000)
            container.mux([*stream.encode(_frame(recording.samples)), *stream.encode(None)])
        file.seek(0)
        return Recording.from_samples(*decode(file, recording.path), recording.path)

    return Condition(f"MP3 at {kbps} kbit/s", apply)


def slowed(speed: float) -> Condition:
    """At the same pitch. ``speed`` is at least a half."""

    def apply(recording: Recording) -> Recording:
        graph = av.filter.Graph()
        source = graph.add_abuffer(format="fltp", sample_rate=RATE_HZ, layout="mono")
        graph.link_nodes(source, graph.add("atempo", str(speed)), graph.add("abuffersink")).configure()
        graph.push(_frame(recording.samples))
        graph.push(None)
        blocks = []
        try:
            while True:
                blocks.append(graph.pull().to_ndarray().ravel())
        except av.EOFError:
            return Recording(np.concatenate(blocks).astype(np.float32), recording.path)

    return Condition(f"speed {speed:g}", apply)


def paused(length_s: float) -> Condition:
    """A silence at the quietest moment of each second of speech."""

    def apply(recording: Recording) -> Recording:
        speech = find_speech(recording.samples)
        starts = [
            start
            for first, last in runs(speech.speaking)
            for start in range(first + PAUSE_EVERY_FRAMES // 2, last - PAUSE_EVERY_FRAMES // 2, PAUSE_EVERY_FRAMES)
        ]
        cuts = [HOP * (start + int(speech.power[start : start + PAUSE_EVERY_FRAMES // 3].argmin())) for start in starts]
        places = np.repeat(np.array(cuts, dtype=np.intp), round(length_s * RATE_HZ))
        return Recording(np.insert(recording.samples, places, 0), recording.path)

    return Condition(f"pauses of {length_s:g} s", apply)


def slurred(span_ms: int) -> Condition:
    """Each sound's spectrum runs into its neighbours'."""

    def apply(recording: Recording) -> Recording:
        spectrum = stft(recording.samples, nperseg=256, noverlap=192)[2]
        envelope = uniform_filter1d(np.abs(spectrum), 7, axis=0) + 1e-7
        smeared = np.exp(uniform_filter1d(np.log(envelope), span_ms // 4, axis=1))
        samples = istft(spectrum * smeared / envelope, nperseg=256, noverlap=192)[1]
        return Recording(samples.astype(np.float32), recording.path)

    return Condition(f"slurred over {span_ms} ms", apply)


def both(first: Condition, second: Condition) -> Condition:
    return Condition(f"{first.name}, {second.name}", lambda recording: second.apply(first.apply(recording)))


def _frame(samples: Samples) -> av.AudioFrame:
    frame = av.AudioFrame.from_ndarray(samples[None], format="fltp", layout="mono")
    frame.sample_rate, frame.pts = RATE_HZ, 0
    return frame
