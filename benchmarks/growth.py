"""How the work after recognition grows with ten times the words or takes: ``python -m benchmarks.growth``.

The readings are made up from the practice sentences, with three words in ten changed, left out or followed by another.
Times are CPU time, the best of three, and no network runs.
"""

import time
from random import Random

from clinic.practice.model import Collection
from clinic.practice.programme import collection_items
from clinic.reports.content import assessment_report
from clinic.reports.marking import marked_prompt, marked_transcript
from clinic.reports.pdf import ReportOptions, pdf_bytes
from clinic.reports.qt import start_qt
from inference.alignment.align import align
from inference.alignment.passage import divide
from inference.features.norms import default_norms
from inference.features.pauses import place_pauses
from inference.features.pooling import pool
from inference.features.take import measure_take
from inference.protocol import Prompt
from inference.result import Language
from tests.support.readings import take_of, timed
from tests.support.results import ungraded

WORDS = 4000
TAKES = 1000
ERROR_SHARE = 0.3
PAUSE_SHARE = 0.25


def reading(prompts, vocabulary, random):
    said = []
    for word in (word for prompt in prompts for word in prompt.text.split()):
        other = random.choice(vocabulary)
        texts = random.choice([[other], [other], [], [word, other]]) if random.random() < ERROR_SHARE else [word]
        said += [(text, 0.3) for text in texts] + [0.4] * (random.random() < PAUSE_SHARE)
    return timed(*said)


def jobs(language, share):
    """Each with this share of WORDS or TAKES."""
    sentences = [item.prompt for item in collection_items(Collection.SENTENCES, language)]
    vocabulary, random = [word for each in sentences for word in each.text.split()], Random(0)
    prompts = random.choices(sentences, k=round(share * WORDS * len(sentences) / len(vocabulary)))
    whole, norms = Prompt(" ".join(each.text for each in prompts), language), default_norms(language)
    words, silences = reading(prompts, vocabulary, random)
    long = take_of(whole, words, silences)
    alignment = align(whole, long.transcript)
    takes = [
        take_of(each, *reading([each], vocabulary, random))
        for each in random.choices(sentences, k=round(share * TAKES))
    ]

    def pdf(shown):
        return pdf_bytes(assessment_report(ungraded(language=language, takes=tuple(shown))), ReportOptions(language))

    return {
        "align": lambda: align(whole, long.transcript),
        "mend each difference": lambda: [len(each.mended) for each in alignment.differences],
        "divide into sentences": lambda: divide(prompts, words),
        "place pauses": lambda: place_pauses(silences, words, alignment, norms),
        "measure": lambda: measure_take(whole, words, long.pauses, alignment, norms, None),
        "mark the text": lambda: (marked_prompt(language, long), marked_transcript(long)),
        "PDF of the reading": lambda: pdf([long]),
        "pool the takes": lambda: pool(takes),
        "PDF of the takes": lambda: pdf(takes),
    }


def cpu_s(job):
    started_s = time.process_time()
    job()
    return time.process_time() - started_s


def main():
    start_qt()
    print(f"| Step | A tenth, ms | {WORDS} words or {TAKES} takes, ms | Ratio |\n|---|---|---|---|")
    for language in Language:
        tenth, whole = jobs(language, 0.1), jobs(language, 1)
        for name in whole:
            small_s, large_s = (min(cpu_s(each[name]) for _ in range(3)) for each in (tenth, whole))
            print(f"| {name}, {language} | {small_s * 1000:.1f} | {large_s * 1000:.0f} | {large_s / small_s:.1f} |")


if __name__ == "__main__":
    main()
