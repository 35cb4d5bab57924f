"""What the speed costs: Gaeul as it runs, beside itself in fp32 with the full 30 s window.

    python -m benchmarks.accuracy ../shared/speech [--device cuda] [--precision fp16] [--share 0.2]

It needs the train extra. The reference's bundle and results are kept under build/.
"""

import argparse
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from functools import cache
from itertools import cycle
from pathlib import Path
from random import Random

import numpy as np
from joblib import Memory

from benchmarks.takes import KINDS, character_error_rate, print_head, print_row, rows_of
from inference.alignment.align import align
from inference.assessor import Assessor
from inference.audio.files import read_recording
from inference.audio.recording import Recording
from inference.bundles.build import Ingredients, build_bundle
from inference.bundles.bundle import open_bundle
from inference.bundles.library import DEFAULT_LETTERS, DEFAULT_SOURCES, ensure_default, fetch_checkpoints
from inference.marking.verdicts import touch
from inference.protocol import CUSTOM, Prompt, Protocol
from inference.recogniser.whisper import Whisper
from inference.result import Characters, Language, Take
from inference.runtime import Device, Precision
from training.marks.planting import Plant, as_example, plant
from training.progress import progress

VISITS = {  # where the takes come from, how many speakers, and how many takes of each
    "English words": (KINDS["English words"], 11, 20),
    "English sentences": (("torgo", Language.EN, {"kind": "sentence"}), 11, 6),
    "Korean sentences": (KINDS["Korean sentences"], 6, 6),
    "English paragraphs": (KINDS["English paragraphs"], 6, 1),
    # Their transcripts turn on near ties, so a few takes say little.
    "Every sentence of the severe speakers": (KINDS["English sentences, severe"], 3, 30),
}
PLANTS = (Plant.MUTED_ROOM, Plant.CUT, Plant.VARIED)
BUILD = Path(__file__).parents[1] / "build"

Assess = Callable[[Recording, Prompt], Take]


def reference(recogniser: str, device: Device) -> Assess:
    folder = BUILD / f"reference-{recogniser}"

    @cache
    def assessor() -> Assessor:
        if not folder.exists():
            ingredients = Ingredients(*fetch_checkpoints(list(DEFAULT_SOURCES.values())), DEFAULT_LETTERS)
            build_bundle(folder, ingredients, {}, [Precision.FP32])
        spec = open_bundle(folder).manifest.whisper
        return Assessor(folder, whisper=Whisper(folder, spec, device, Precision.FP32, full_window=True))

    @Memory(BUILD / f"reference-{recogniser}-takes", verbose=0).cache
    def assess(recording: Recording, prompt: Prompt) -> Take:
        return assessor().assess_take(recording, prompt)

    return assess


def visits(speech: Path, share: float, seed: int) -> Iterator[tuple[str, str, list]]:
    for material, (source, speakers, takes) in VISITS.items():
        by_speaker = defaultdict(list)
        for row, prompt in rows_of(speech, *source):
            by_speaker[row.speaker].append((row, prompt))
        for name in Random(seed).sample(sorted(by_speaker), max(round(speakers * share), 1)):
            yield material, name, Random(seed).sample(by_speaker[name], min(takes, len(by_speaker[name])))


def with_a_fault(recording: Recording, prompt: Prompt, take: Take, kind: Plant) -> tuple[Recording, Characters] | None:
    """The recording, and the words of the prompt that hold the fault."""
    example = as_example("", prompt.language, recording.samples, take.words)
    if planted := plant(example, kind, [True] * len(take.words), [], Random(prompt.text)):
        places = align(prompt, take.transcript).word_places
        return Recording(planted.samples), (places[planted.words[0]][0], places[planted.words[-1]][1])
    return None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("speech", type=Path)
    parser.add_argument("--device", type=Device, default=Device.CPU, choices=list(Device))
    parser.add_argument("--precision", type=Precision, choices=[Precision.INT8, Precision.FP16])
    parser.add_argument("--share", type=float, default=1.0, help="of the speakers")
    parser.add_argument("--seed", type=int, default=2027)
    options = parser.parse_args()
    bundle = open_bundle(ensure_default())
    whisper = options.precision and Whisper(bundle.folder, bundle.manifest.whisper, options.device, options.precision)
    assessor = Assessor(bundle.folder, options.device, whisper)
    sides = assessor.assess_take, reference(bundle.manifest.recogniser, options.device)

    heard, graded, shown, plants = defaultdict(list), [], defaultdict(Counter), cycle(PLANTS)
    for material, name, visit in progress(list(visits(options.speech, options.share, options.seed)), "Visits"):
        pairs = []
        for row, prompt in visit:
            recording, severity = read_recording(row.path), row.columns["severity"]
            pairs.append([assess(recording, prompt) for assess in sides])
            group = {"none": "healthy", "severe": "severe"}.get(severity, "mild or moderate")
            heard[f"{material}, {group}" if material == "English sentences" else material].append((prompt, *pairs[-1]))
            exact = pairs[-1][1]
            plantable = "sentences" in material and severity == "none" and exact.words and not exact.marks
            if plantable and (faulty := with_a_fault(recording, prompt, exact, kind := next(plants))):
                for side, take in enumerate(assess(faulty[0], prompt) for assess in sides):
                    shown[kind][side] += any(touch(at.in_prompt, faulty[1]) for at in (*take.marks, *take.unsure))
                shown[kind]["takes"] += 1
        protocol = Protocol(CUSTOM, prompt.language, tuple(prompt for _, prompt in visit))
        grades = [assessor.conclude(takes, protocol).grade for takes in zip(*pairs, strict=True)]
        graded.append((f"{name}, {material}", *grades))
    print_transcripts(heard)
    print_head("Planted", "Takes", "Shown", "Shown by the reference")
    for kind, counts in shown.items():
        print_row(kind, counts["takes"], counts[0], counts[1])
    print_grades(graded)
    print(f"Gaeul ran on {assessor.device}.")


def print_transcripts(heard: dict[str, list]) -> None:
    print_head("Takes", "n", "CER", "CER of the reference", "Same transcript")
    for kind, rows in sorted(heard.items()):
        prompts, *sides = zip(*rows, strict=True)
        rates = (character_error_rate(prompts, [take.transcript for take in takes]) for takes in sides)
        same = sum(
            align(prompt, own.transcript).heard == align(prompt, exact.transcript).heard for prompt, own, exact in rows
        )
        print_row(kind, len(rows), *(f"{rate:.1%}" for rate in rates), same)


def print_grades(graded: list) -> None:
    changed = [row for row in graded if len({grade and grade.level for grade in row[1:]}) > 1]
    moves = [abs(own.score - exact.score) for _, own, exact in graded if own and exact]
    print(f"\nGrades changed: {len(changed)} of {len(graded)}.", end=" ")
    print(f"The score moves by a median of {np.median(moves):.2f} levels, and by {max(moves):.2f} at most.")
    for name, *grades in changed:
        print(f"- {name}:", " against ".join(f"{grade.score:.2f}" if grade else "withheld" for grade in grades))


if __name__ == "__main__":
    main()
