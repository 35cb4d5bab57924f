import random

import pytest

from inference.alignment.align import align
from inference.alignment.sounds import sounds_of
from inference.errors import GaeulError
from inference.features.fitting import fit_norms
from inference.features.norms import default_norms, load_norms, save_norms
from inference.protocol import Prompt, load_protocol
from inference.result import Language, Status, Take
from tests.support.readings import take_of, timed

SENTENCES = load_protocol("sentences").prompts


def healthy_s(norms, prompt):
    return list(norms.word_durations_s(align(prompt, prompt.text)).values())


def true_s(prompt):
    return [0.05 + 0.08 * len(sounds_of(word, prompt.language)) for word in prompt.text.split()]


def read(prompt, durations_s):
    return take_of(prompt, *timed(*zip(prompt.text.split(), durations_s, strict=True)))


def test_the_model_carries_over_to_a_new_sentence_despite_stray_boundaries():
    chance = random.Random(1)
    takes = {
        speaker: [
            read(prompt, [each + chance.gauss(0, 0.01) + (chance.random() < 0.05) for each in true_s(prompt)])
            for prompt in SENTENCES[1:]
        ]
        for speaker in "abcd"
    }
    norms = fit_norms(takes, Language.EN)
    assert (norms.speakers, norms.prompts) == (4, {})
    assert healthy_s(norms, SENTENCES[0]) == pytest.approx(true_s(SENTENCES[0]), abs=0.02)
    assert norms.seconds["alone"] == default_norms(Language.EN).seconds["alone"]


def test_enough_readers_give_a_prompt_its_own_durations_and_pauses(tmp_path):
    prompt = Prompt("파란 하늘을 쳐다보라", Language.KO)
    takes = {
        str(number): [
            take_of(prompt, *timed(("파란", 0.1 * number), *[0.4] * (number > 2), ("하늘을", 0.7), ("쳐다봐라", 0.9)))
        ]
        for number in range(1, 6)
    }
    takes["5"] *= 10
    save_norms(fit_norms(takes, Language.KO), tmp_path / "norms.json")
    norms = load_norms(tmp_path / "norms.json")
    assert norms.prompts[prompt.text].word_s == (0.3, 0.7, None)
    assert healthy_s(norms, prompt)[:2] == [0.3, 0.7]
    assert norms.expected_pauses(prompt) == {0}
    paused = take_of(prompt, *timed(("파란", 0.3), 0.4, ("하늘을", 0.7), ("쳐다보라", 0.9)), norms)
    assert (paused.pauses[0].place, paused.features["pause_wer"]) == ("expected", 0)


@pytest.mark.parametrize(("protocol", "syllables"), [("autumn", 204), ("sentences", 76)])
def test_the_default_norms_read_at_a_human_pace(protocol, syllables):
    prompts = load_protocol(protocol).prompts
    seconds = sum(sum(healthy_s(default_norms(prompt.language), prompt)) for prompt in prompts)
    assert 3 < syllables / seconds < 7


def test_no_readers_and_a_damaged_file_are_errors(tmp_path):
    with pytest.raises(GaeulError, match="norms_no_readers"):
        fit_norms({"a": [Take("", "cat", Status.NO_SPEECH)]}, Language.EN)
    (tmp_path / "norms.json").write_text('{"language": "en"')
    with pytest.raises(GaeulError, match="norms_invalid"):
        load_norms(tmp_path / "norms.json")
