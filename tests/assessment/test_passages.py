"""The Autumn protocol's path, on other Korean sentences: no recording of the paragraph itself is public."""

import json

import pytest

from inference.alignment.passage import divide
from inference.audio.files import read_recording
from inference.protocol import load_protocol
from inference.result import Status, Word
from tests.support.sounds import hiss, joined

GAP_S = 1.5


@pytest.fixture(scope="module")
def rows(corpus):
    return corpus("healthy-korean", speaker="ada")[1:7]


@pytest.fixture(scope="module")
def protocol(rows, tmp_path_factory):
    path = tmp_path_factory.mktemp("protocol") / "문단.toml"
    prompts = "".join(f"[[prompts]]\ntext = {json.dumps(row['prompt'], ensure_ascii=False)}\n" for row in rows)
    path.write_text(f'language = "ko"\npassage = true\n{prompts}', encoding="utf-8")
    return load_protocol(str(path))


def test_one_long_file_gives_what_six_takes_give(assessor, rows, protocol):
    recordings = [read_recording(row["path"]) for row in rows]
    apart = [assessor.assess_take(*pair) for pair in zip(recordings, protocol.prompts, strict=True)]
    whole = joined(*(part for recording in recordings for part in (recording.samples, hiss(GAP_S, 5e-5))))
    together = assessor.assess_passage(whole, protocol.prompts)

    assert whole.duration_s > 30
    offset_s = 0
    for alone, take, recording in zip(apart, together, recordings, strict=True):
        assert take.status is Status.SCORED
        assert take.features["error_rate"] < 0.2
        assert take.words[0].start_s - offset_s == pytest.approx(alone.words[0].start_s, abs=0.1)
        assert take.words[-1].end_s - offset_s == pytest.approx(alone.words[-1].end_s, abs=0.1)
        offset_s += recording.duration_s + GAP_S
    first, second = (assessor.conclude(takes, protocol) for takes in (apart, together))
    assert (first.grade.scale, first.grade.level, second.grade.level) == ("nihss", 0, 0)
    assert second.measures["speech_rate_sps"] == pytest.approx(first.measures["speech_rate_sps"], rel=0.05)


@pytest.mark.parametrize("read", [[0, 1, 2, 3, 4, 5], [0, 1], [0, 1, 3, 5], [2, 3, 4, 5], [4]])
def test_sentences_left_out_get_no_words(read):
    prompts = load_protocol("autumn").prompts
    texts = [text for index in read for text in prompts[index].text.split()]
    words = [Word(index, index + 1, text) for index, text in enumerate(texts)]
    divided = [" ".join(texts[share.start : share.stop]) for share in divide(prompts, words)]
    assert divided == [prompt.text if index in read else "" for index, prompt in enumerate(prompts)]


def test_unclear_words_are_divided_at_the_pause():
    prompts = load_protocol("autumn").prompts[:2]
    texts = ["우리나라의", "가을은", "차무", "음음", "어어", "부어", "산에", "오를", "땐", "더욱", "느껴진다"]
    words = [Word(index + (index > 3), index + (index > 3) + 1, text) for index, text in enumerate(texts)]
    assert divide(prompts, words) == [range(4), range(4, 11)]
