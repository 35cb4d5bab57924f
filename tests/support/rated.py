"""Made-up rated takes with no audio, in which patients are slow."""

from pathlib import Path

import numpy as np

from inference.protocol import Prompt
from inference.result import Language
from tests.support.readings import take_of, timed
from training.corpora import Row
from training.corpora.scales import NIHSS

PROMPTS = [Prompt(text, Language.EN) for text in ("we go home now", "the cat sat down", "she likes green tea")]


def row(speaker, level, number=0, scale=NIHSS):
    prompt = PROMPTS[number % len(PROMPTS)].text
    return Row(Path(f"{speaker}-{number}.wav"), speaker, prompt, scale.labels[level], Language.EN, scale)


def reading(text, slowness, random):
    words = [(word, 0.25 * slowness * random.uniform(0.85, 1.15)) for word in text.split()]
    return take_of(Prompt(text, Language.EN), *timed(*words))


def site(levels=(0, 0, 0, 1, 1, 1, 2, 2, 2)):
    random = np.random.default_rng(0)
    rows = [row(f"P-{at}", level, number) for at, level in enumerate(levels) for number in range(6)]
    return rows, [reading(each.prompt, 1 + each.level, random) for each in rows]
