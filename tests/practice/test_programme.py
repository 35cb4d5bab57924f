from dataclasses import replace
from datetime import timedelta

import pytest
from rapidfuzz.distance import Levenshtein

from clinic.practice.model import Collection, Plan, Preferences
from clinic.practice.outcome import best_of, hard_word
from clinic.practice.programme import collection_items, plan_items, revised_plan, sounds_on_offer
from clinic.practice.round import Round, Tried
from clinic.practice.schedule import next_round, open_level
from clinic.practice.sounds import sound_progress, sounds_in, weaknesses
from clinic.practice.tips import FAMILIES, MANNERS, pacing, tips
from clinic.wording import say
from inference.alignment.sounds import VOWELS
from inference.protocol import Prompt
from inference.result import Language, Pause, PausePlace, Status, Take, Unsure
from tests.support.practice import START, attempt, heard
from tests.support.records import refused

EN, KO = Language.EN, Language.KO
WORDS = Plan("patient", EN, (Collection.WORDS,))


def round_on(day, plan, attempts=(), readings=()):
    return [item.prompt.text for item in next_round(plan, attempts, readings, START.date() + timedelta(day))]


@pytest.mark.parametrize("language", Language)
def test_the_words_of_a_pair_are_one_sound_apart(language):
    for item in collection_items(Collection.PAIRS, language):
        assert Levenshtein.distance(sounds_in(item.prompt.text, language), sounds_in(item.partner, language)) == 1, item


@pytest.mark.parametrize("language", Language)
def test_levels_lengthen_and_every_consonant_has_a_cue(language):
    for collection in (Collection.WORDS, Collection.SENTENCES):
        items = collection_items(collection, language)
        lengths = [[len(sounds_in(i.prompt.text, language)) for i in items if i.level == level] for level in (1, 2, 3)]
        means = [sum(level) / len(level) for level in lengths]
        assert means == sorted(means)
    assert set(sounds_on_offer(language)) - VOWELS - {"y"} <= set(" ".join(FAMILIES.values()).split())
    assert all(say(language, f"practice.cue.{cue}") for cue in FAMILIES | MANNERS)


def test_the_test_texts_can_be_practised():
    assert len(plan_items(Plan("patient", KO, (Collection.AUTUMN,)))) == 6
    assert len(plan_items(Plan("patient", EN, (Collection.UASPEECH,)))) > 440


@pytest.mark.parametrize("language", Language)
def test_a_round_mixes_its_collections_and_keeps_pairs_together(language):
    plan = Plan("patient", language, phrases=("안녕하세요" if language is KO else "Good morning",))
    items = next_round(plan, [], [], START.date())
    texts = [item.prompt.text for item in items]
    assert len(set(texts)) == plan.round_size
    assert {item.collection for item in items} == {*plan.collections, Collection.PHRASES}
    assert all(abs(texts.index(item.partner) - index) == 1 for index, item in enumerate(items) if item.partner)
    assert {item.level for item in items} == {1}


@pytest.mark.parametrize(
    ("language", "text", "transcript", "sound"),
    [(EN, "a shy shark", "a sigh sark", "sh"), (KO, "쌀과 싹", "살과 삭", "ㅆ")],
)
def test_new_items_follow_the_sounds_missed_at_a_visit(language, text, transcript, sound):
    plan = Plan("patient", language, round_size=4)

    def holding(texts):
        return sum(sound in sounds_in(text, language) for text in texts)

    assert holding(round_on(1, plan)) == 0
    assert holding(round_on(1, plan, readings=[attempt(text, transcript, language=language)])) >= 3
    assert holding(round_on(1, replace(plan, focus=(sound,)))) >= 3


def test_a_clear_item_returns_at_growing_intervals_and_a_missed_one_next_day():
    attempts, days = [attempt("map")], []
    for day in range(1, 20):
        if "map" in round_on(day, WORDS, attempts):
            days.append(day)
            attempts.append(attempt("map", "nap" if day == 14 else "map", day))
    assert days == [2, 6, 14, 15, 17]


def test_a_small_plan_never_runs_dry():
    plan = Plan("patient", EN, (), phrases=("Good morning",))
    assert round_on(0, plan, [attempt("Good morning")]) == ["Good morning"]


def test_a_level_opens_after_eight_clear_of_ten_and_stays_open():
    texts = [item.prompt.text for item in plan_items(WORDS)]
    struggling = [attempt(text, "elephant" if n % 3 == 0 else text) for n, text in enumerate(texts[:12])]
    assert open_level(WORDS, Collection.WORDS, struggling) == 1
    clear = [attempt(text) for text in texts[:10]] + [attempt(text, "elephant") for text in texts[10:20]]
    assert open_level(WORDS, Collection.WORDS, clear) == 2
    assert {item.level for item in next_round(replace(WORDS, first_level=3), [], [], START.date())} == {3}


def test_doubt_silence_and_retries_are_not_misses():
    unsure = replace(attempt("ship"), result=replace(heard("ship"), unsure=(Unsure("ship", (0, 4)),)))
    silent = replace(attempt("ship"), result=Take("", "ship", Status.NO_SPEECH))
    assert weaknesses([unsure, silent, attempt("ship"), attempt("ship", "sip")]) == {}
    assert best_of([silent]) is None
    assert tips(EN, unsure.result) == []


def test_a_sound_counts_as_improved_only_beyond_chance():
    def progress(missed_days):
        (found,) = sound_progress([attempt("ship", "sip" if day in missed_days else "ship", day) for day in range(20)])
        return found.sound, found.missed_at_first, found.missed_lately, found.improved

    assert progress({0, 1, 2, 3, 4, 5, 6, 15}) == ("sh", 7, 1, True)
    assert progress({0, 1, 15}) == ("sh", 2, 1, False)
    assert progress(set(range(10, 20))) == ("sh", 0, 10, False)


def test_tips_name_the_sound_and_never_number_more_than_two():
    assert tips(EN, heard("The ship.", "The sip.")) == [
        "Work on “sh” in “ship”. Push your lips forward and let the air flow."
    ]
    (korean,) = tips(KO, heard("딸기가 달아요.", "달기가 달아요.", KO))
    assert korean.startswith("“딸기가”의 “ㄸ”")
    assert korean.endswith(say(KO, "practice.cue.tense"))
    muddled = replace(heard("big red van", "pig wed ban ban"), pauses=(Pause(1, 2, PausePlace.INSIDE_WORD),))
    assert tips(EN, muddled)[1:] == [say(EN, "practice.tip.whole_word")]


def test_the_hard_word_is_a_whole_word_of_a_longer_prompt():
    assert hard_word(heard("Pass the ship, please.", "Pass the sip please")) == "ship"
    assert hard_word(heard("나는 딸기가 좋아요.", "나는 달기가 좋아요", KO)) == "딸기가"
    assert hard_word(heard("ship", "sip")) is None


def test_the_guide_gives_each_word_time_for_its_syllables():
    times_s = [at_s for at_s, _ in pacing(Prompt("An umbrella, please.", EN), 2.0)]
    assert times_s == pytest.approx([0.8, 1.3, 2.8])


def test_what_a_clinician_types_is_checked():
    plan = revised_plan(WORDS, "Hello\n\n Hello \n<b>=1+1", "SH, th")
    assert (plan.phrases, plan.focus) == (("Hello", "<b>=1+1"), ("sh", "th"))
    with refused("practice_sound_unknown"):
        revised_plan(WORDS, "", "ㅅ")
    with refused("practice_plan_empty"):
        revised_plan(replace(WORDS, collections=()), " ", "")


def test_the_large_button_leads_from_the_hard_word_back_to_its_sentence_and_on():
    plan = Plan("patient", EN, (), phrases=("Pass the ship.", "Good morning"))
    state = Round(None, plan, Preferences(), plan_items(plan), set())
    state.note(Tried(heard("Pass the ship.", "Pass the sip"), None, None))
    assert not state.moves_on
    state.single_out()
    assert state.prompt.text == "ship"
    state.note(Tried(replace(heard("ship"), unsure=(Unsure("ship", (0, 4)),)), None, None))
    assert state.moves_on
    for text in plan.phrases:
        state.advance()
        assert state.prompt.text == text
