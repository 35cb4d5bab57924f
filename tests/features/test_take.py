"""Every expected value here is worked out from the definitions, not by the code under test."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from clinic.wording import catalogue
from inference.features import names
from inference.features.measured import Missing
from inference.features.norms import Norms
from inference.features.pooling import POOLED_MEASURES, pool
from inference.features.sequences import LONGEST_WARP, warp_distance
from inference.features.waveform import WAVEFORM_FEATURES
from inference.protocol import Prompt
from inference.result import Language, Span, Status, Take, Unsure, Word
from inference.voice.syllables import SYLLABLE_MEASURES
from inference.voice.vowel import VOWEL_MEASURES
from tests.support.readings import take_of, timed

TENTH_A_SOUND = Norms(Language.EN, {"vowel": 0.1, "consonant": 0.1}, expected_pause_s=0.5)
PROMPT = Prompt("The cat sat, the big dog ran home.", Language.EN)  # 2 3 3 2 3 3 3 3 sounds
# "cat" is changed, "big" left out and "home" repeated. One pause is at the comma and one after an article.
READING = timed(
    ("The", 0.2), 0.3, ("hat", 0.4), ("sat,", 0.4), 0.9, ("the", 0.2), ("dog", 0.3), ("ran", 0.3), ("home", 0.6),
    0.6, ("home.", 0.6),
)  # fmt: skip
WORD_SD = (0.175 / 8) ** 0.5  # squares of the differences from 0.375 add up to 0.175
# Pause sequences: expected 0 0 0 1 0 0 0 0 0 1, said 0 1 0 0 1 0 0 0 0 1 0 1: two insertions and ten hits.
EXPECTED = {
    "insertion_count": 1, "deletion_count": 1, "substitution_count": 1, "hit_count": 6,
    "wer": 3 / 8, "mer": 3 / 9, "wil": 1 - 36 / 64, "wip": 36 / 64, "max_repetition_count": 2,
    "pause_insertion_count": 2, "pause_deletion_count": 0, "pause_substitution_count": 0, "pause_hit_count": 10,
    "pause_wer": 2 / 10, "pause_mer": 2 / 12, "pause_wil": 1 - 10 / 12, "pause_wip": 10 / 12,
    "pause_dtw": 2, "pause_count": 3,
    "pause_sum_s": 1.8, "pause_mean_s": 0.6, "pause_sd_s": 0.06**0.5, "pause_max_s": 0.9, "pause_min_s": 0.3,
    "word_sum_s": 3.0, "word_mean_s": 0.375, "word_sd_s": WORD_SD, "word_max_s": 0.6, "word_min_s": 0.2,
    "word_sum_norm_s": 3.0 / 8, "word_mean_norm_s": 0.375 / 8, "word_sd_norm_s": WORD_SD / 8,
    "speech_pause_ratio": 3.0 / 1.8, "word_short_s": 0.7 / 3, "word_long_s": 1.6 / 3, "abnormal_speed_s": 3.0 - 2.2,
    "speed_change_mean": (1 + 0 - 0.5 + 0.5 + 0 + 1 + 0) / 7, "increasing_speed": 2.5 / 7,
    "syllables_per_second": 8 / 3,
    "error_rate": 3 / 8, "sound_error_rate": (1 + 3 + 3) / 22, "speech_rate_sps": 8 / 4.8,
    "articulation_rate_sps": 8 / 3,
    "misplaced_pause_count": 1, "syllable_count": 8, "word_count": 8, "unit_count": 8, "duration_ratio": 3.0 / 2.2,
    "excess_pause_s": 0.3 + 0.4 + 0.6, "excess_pause_ratio": 1.3 / 2.2,
}  # fmt: skip


def warped(one, other):
    """Symmetric time warping by its recurrence."""
    best = {}
    for i, a in enumerate(one):
        for j, b in enumerate(other):
            steps = [((i - 1, j), 1), ((i, j - 1), 1), ((i - 1, j - 1), 2)]
            best[i, j] = min((best[at] + n * abs(a - b) for at, n in steps if at in best), default=abs(a - b))
    return best[len(one) - 1, len(other) - 1]


EXPECTED["word_dtw_s"] = warped([0.2, 0.3, 0.3, 0.2, 0.3, 0.3, 0.3, 0.3], [0.2, 0.4, 0.4, 0.2, 0.3, 0.3, 0.6, 0.6])


def test_every_feature_of_a_worked_reading():
    take = take_of(PROMPT, *READING, TENTH_A_SOUND)
    assert tuple(take.features) == names.TAKE_FEATURES
    assert take.missing == {"bert_score": "no_text_encoder", "filler_similarity": "no_text_encoder"}
    assert {name: value for name, value in take.features.items() if value is not None} == pytest.approx(EXPECTED)


def test_the_papers_counts():
    assert len(set(names.PAPER_FEATURES)) == 42
    assert (len(names.PRONUNCIATION_CORRECTNESS), len(set(WAVEFORM_FEATURES))) == (11, 32)


@pytest.mark.parametrize("language", Language)
def test_everything_has_words(language):
    for name in (*names.TAKE_FEATURES, *POOLED_MEASURES, *WAVEFORM_FEATURES, *VOWEL_MEASURES, *SYLLABLE_MEASURES):
        assert catalogue(language)[f"feature.{name}.name"]
        assert f"feature.{name}.unit" in catalogue(language)
    assert all(catalogue(language)[f"missing.{code}"] for code in Missing)


@given(*[st.lists(st.floats(0, 2), min_size=1, max_size=6)] * 2)
def test_warping(one, other):
    assert warp_distance(one, other) == pytest.approx(warped(one, other))
    assert warp_distance(one, one) == 0


def test_warping_refuses_what_would_fill_the_memory():
    assert warp_distance([0.0] * (LONGEST_WARP + 1), [1.0, 0.0]) == Missing.TOO_MANY_WORDS


def test_korean_spacing_changes_no_feature():
    prompt = Prompt("숲 속에 누워서 하늘을 바라보라.", Language.KO)
    spaced = timed(("숲", 0.3), ("속에", 0.4), ("누워서", 0.5), 0.4, ("하늘을", 0.6), ("바라보라", 0.8))
    otherwise = timed(("숲속에", 0.7), ("누워서", 0.5), 0.4, ("하늘을", 0.6), ("바라", 0.3), ("보라", 0.5))
    features = take_of(prompt, *spaced).features
    assert take_of(prompt, *otherwise).features == pytest.approx(features)
    assert (features["hit_count"], features["pause_wer"], features["syllables_per_second"]) == pytest.approx((5, 0, 5))


def test_korean_errors_count_by_word_in_the_papers_features_and_by_syllable_in_the_rate():
    take = take_of(Prompt("파란 하늘을 보라", Language.KO), *timed(("파파파란", 0.9), ("하느을", 0.5), ("보라", 0.4)))
    wanted = {"substitution_count": 2, "hit_count": 1, "error_rate": 3 / 7, "max_repetition_count": 3}
    assert {name: take.features[name] for name in wanted} == wanted


def test_speeding_up_is_no_increase():
    take = take_of(Prompt("one two three", Language.EN), *timed(("one", 0.8), ("two", 0.2), ("three", 0.3)))
    assert (take.features["speed_change_mean"], take.features["increasing_speed"]) == pytest.approx((-0.125, 0))


def test_a_pause_inside_a_word_is_not_speaking_time():
    take = take_of(Prompt("battleship", Language.EN), [Word(1, 2.5, "Battleship")], [Span(1.6, 2.1)], TENTH_A_SOUND)
    assert (take.features["word_sum_s"], take.features["duration_ratio"]) == pytest.approx((1.0, 1.0 / 0.8))


def test_no_pauses_is_a_count_and_sum_but_no_mean():
    take = take_of(Prompt("cat", Language.EN), *timed(("cat", 0.4)))
    assert take.features["pause_count"] == take.features["pause_sum_s"] == take.features["excess_pause_s"] == 0
    assert take.features["pause_mean_s"] is None
    assert (take.missing["pause_mean_s"], take.missing["speed_change_mean"]) == ("no_pauses", "one_word")


@pytest.mark.parametrize("words", [(), (Word(0, 1, "..."),)])
def test_no_words_has_errors_but_no_timing(words):
    take = take_of(PROMPT, words)
    assert (take.features["deletion_count"], take.features["wer"], take.features["error_rate"]) == (8, 1, 1)
    assert take.missing["speech_rate_sps"] == take.missing["pause_count"] == "no_words"


@given(
    st.sampled_from([PROMPT, Prompt("숲 속에 - 2명이", Language.KO), Prompt("", Language.EN)]),
    st.lists(
        st.tuples(st.sampled_from(["the", "cat sat", "숲속", "에", "20", "-", ""]), st.floats(0, 2)) | st.floats(0.2, 3)
    ),
)
def test_a_value_is_missing_exactly_when_it_has_a_reason(prompt, items):
    take = take_of(prompt, *timed(*items))
    assert {name for name, value in take.features.items() if value is None} == set(take.missing)
    assert "undefined" not in take.missing.values()
    assert tuple(pool([take]).values) == POOLED_MEASURES


def test_pooling_sums_before_it_divides():
    second = take_of(Prompt("go away", Language.EN), *timed(("go", 0.4), ("away", 0.8)), TENTH_A_SOUND)
    pooled = pool([take_of(PROMPT, *READING, TENTH_A_SOUND), second, Take("", "unheard", Status.NO_SPEECH)])
    assert pooled.values == pytest.approx(
        {
            "error_rate": 3 / 10, "words_recognised": 8 / 10, "speech_rate_sps": 11 / 6.0,
            "articulation_rate_sps": 11 / 4.2, "words_per_minute": 100, "duration_ratio": 4.2 / 2.7, "pause_count": 3,
            "pause_mean_s": 0.6, "misplaced_pause_count": 1, "excess_pause_s": 1.3, "syllable_count": 11,
        }
    )  # fmt: skip


def test_pooled_errors_are_the_final_marks():
    take = take_of(PROMPT, *READING)
    pooled = pool([replace(take, marks=take.marks[:1], unsure=(Unsure("big", (17, 20)),))])
    assert (pooled.values["error_rate"], pooled.values["words_recognised"]) == (1 / 7, 6 / 7)


def test_what_pooling_cannot_measure():
    assert set(pool([Take("", "cat", Status.NOISY)]).missing.values()) == {"no_scored_takes"}
    word = replace(take_of(Prompt("cat", Language.EN), *timed(("cat", 0.4))), unsure=(Unsure("cat", (0, 3)),))
    assert pool([word]).missing == {
        "error_rate": "all_unsure",
        "words_recognised": "all_unsure",
        "words_per_minute": "one_word",
        "pause_mean_s": "no_pauses",
    }
