"""Hold the vowel measures against the Praat program, on the same stretch of each vowel of a corpus.

    python -m benchmarks.voice_against_praat ../shared/speech/torgo-voice [--praat praat_nogui]

Measures that Gaeul would withhold for noise are compared too. Praat reads the file itself and takes CPPS in one piece.
"""

import argparse
import csv
import subprocess
import tempfile
from pathlib import Path

import numpy as np

from inference.audio.files import read_recording
from inference.audio.frames import HOP
from inference.audio.recording import FRAMES_PER_S
from inference.features.measured import Missing
from inference.voice.phonation import find_phonation
from inference.voice.praat import HNR_FLOOR_HZ, Voice
from inference.voice.vowel import QUALITY_MEASURES, voice_quality

MEASURES = ("pitch_mean_hz", *QUALITY_MEASURES)
SCRIPT = """
form Vowel
    sentence path
    real start
    real stop
    real low
    real high
    real hnr_low
endform
Read from file: path$
sound = Extract part: start, stop, "rectangular", 1, "no"
To Pitch: 0, low, high
pitch = Get mean: 0, 0, "Hertz"
selectObject: sound
To PointProcess (periodic, cc): low, high
jitter = Get jitter (local): 0, 0, 0.0001, 0.02, 1.3
plusObject: sound
shimmer = Get shimmer (local): 0, 0, 0.0001, 0.02, 1.3, 1.6
selectObject: sound
To Harmonicity (cc): 0.01, hnr_low, 0.1, 1
hnr = Get mean: 0, 0
selectObject: sound
To PowerCepstrogram: 60, 0.002, 5000, 50
cpps = Get CPPS: "no", 0.01, 0.001, 60, 330, 0.05, "Parabolic", 0.001, 0, "Straight", "Robust"
writeInfoLine: pitch, " ", 100 * jitter, " ", 100 * shimmer, " ", hnr, " ", cpps
"""


def differences(path: Path, praat: list[str]) -> list[float]:
    samples = read_recording(path).samples
    phonation = find_phonation(samples)
    if isinstance(phonation, Missing):
        return [np.nan] * len(MEASURES)
    steady = phonation.steady
    voice = Voice.sustained(samples[steady.start * HOP : steady.stop * HOP])
    ours = [voice.pitch_hz().mean(), *voice_quality(voice).values()]
    stretch_s = (steady.start / FRAMES_PER_S, steady.stop / FRAMES_PER_S)
    arguments = (path.resolve(), *stretch_s, *voice.range_hz, min(HNR_FLOOR_HZ, voice.range_hz[0]))
    theirs = subprocess.check_output([*praat, *map(str, arguments)], text=True).split()
    return [np.nan if isinstance(a, Missing) else abs(a - float(b)) for a, b in zip(ours, theirs, strict=True)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--praat", default="praat_nogui")
    options = parser.parse_args()
    with (options.corpus / "manifest.csv").open(encoding="utf-8") as file:
        paths = [options.corpus / row["path"] for row in csv.DictReader(file) if row["kind"] == "vowel"]
    with tempfile.TemporaryDirectory() as folder:
        script = Path(folder) / "vowel.praat"
        script.write_text(SCRIPT)
        table = np.array(
            [differences(path, [options.praat, "--no-pref-files", "--run", str(script)]) for path in paths]
        )
    print(f"{'measure':16} vowels  median difference  largest")
    for name, column in zip(MEASURES, table.T, strict=True):
        print(f"{name:16} {np.isfinite(column).sum():6} {np.nanmedian(column):18.4f} {np.nanmax(column):8.4f}")


if __name__ == "__main__":
    main()
