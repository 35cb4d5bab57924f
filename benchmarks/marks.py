"""The share of a take's time that goes on the marks, beyond the likelihoods that the features need anyway.

python -m benchmarks.marks SPEECH_FOLDER
"""

import argparse
from pathlib import Path
from random import Random
from unittest.mock import patch

from inference.assessor import Assessor
from inference.bundles.library import ensure_bundle
from inference.marking.evidence import Evidence, material_of
from inference.result import Language
from training.corpora import read_corpus

SETS = (("torgo", Language.EN, False), ("torgo", Language.EN, True), ("healthy-korean", Language.KO, True))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("speech", type=Path)
    parser.add_argument("--takes", type=int, default=30)
    options = parser.parse_args()
    assessor = Assessor(ensure_bundle(), "cpu")
    for corpus, language, spaced in SETS:
        rows = [row for row in read_corpus(options.speech / corpus, language) if (" " in row.prompt) is spaced]
        takes = [(row.recording(), row.as_prompt()) for row in Random(0).sample(rows, options.takes)]
        assessor.assess_take(takes[0][0], takes[1][1])  # loads the dictionaries
        marked_s = bare_s = 0.0
        for take in takes:
            marked_s += assessor.assess_take(*take).elapsed_s
            with patch("inference.examiner.gather", lambda _, alignment: Evidence(material_of(alignment))):
                bare_s += assessor.assess_take(*take).elapsed_s
        name = f"{corpus} {'sentences' if spaced else 'words'}"
        print(f"{name}: {marked_s / len(takes):.2f} s a take, {1 - bare_s / marked_s:.0%} of it for the marks")


if __name__ == "__main__":
    main()
