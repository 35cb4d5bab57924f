from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from clinic.commands.demo import SAMPLE
from clinic.commands.jobs import manifest_jobs, prompt_job, protocol_job
from clinic.commands.outputs import distinct_names
from clinic.takes import pair_files
from inference.errors import GaeulError
from inference.protocol import Prompt, Protocol, load_protocol
from inference.result import Language

AUDIO = SAMPLE / "sentence1.opus"
THREE = Protocol("three", Language.EN, tuple(Prompt(text, Language.EN) for text in ("one", "two", "three")))


def manifest(folder, rows):
    lines = [f'{AUDIO},"{prompt}",{speaker}\n' for speaker, prompt in rows]
    (folder / "m.csv").write_text("path,prompt,speaker\n" + "".join(lines), encoding="utf-8")
    return folder / "m.csv"


@pytest.mark.parametrize(
    ("given_names", "expected"),
    [
        ("take10.wav take2.wav Take1.mp3", "Take1.mp3 take2.wav take10.wav"),
        ("10.wav 1.wav 9.wav", "1.wav 9.wav 10.wav"),
        ("P7_s10.wav P7_s9.wav P7_s11.wav", "P7_s9.wav P7_s10.wav P7_s11.wav"),
        ("one.wav two.wav three.wav", "one.wav two.wav three.wav"),
        ("z9.wav a1.wav m5.wav", "z9.wav a1.wav m5.wav"),
    ],
)
def test_files_go_in_the_order_people_number_them(given_names, expected):
    readings = pair_files([Path(name) for name in given_names.split()], THREE)
    assert [reading.path.name for reading in readings] == expected.split()
    assert [reading.prompts for reading in readings] == [(prompt,) for prompt in THREE.prompts]


def test_one_file_holds_a_passage_but_not_a_list():
    autumn = load_protocol("autumn")
    assert [reading.prompts for reading in pair_files([AUDIO], autumn)] == [autumn.prompts]
    with pytest.raises(GaeulError, match="file_count_passage"):
        pair_files([AUDIO] * 5, autumn)
    with pytest.raises(GaeulError, match="file_count"):
        pair_files([AUDIO], THREE)


def test_each_speaker_gets_a_job_in_the_language_of_their_prompts(tmp_path):
    jobs = manifest_jobs(manifest(tmp_path, [("B", "ship"), ("A", "TV를 켜라"), ("B", "sheep")]), None, None)
    assert [(job.speaker, job.protocol.language, len(job.readings)) for job in jobs] == [("B", "en", 2), ("A", "ko", 1)]


@pytest.mark.parametrize(("text", "language"), [("가을", Language.EN), ("autumn", Language.KO), ("å", Language.KO)])
def test_a_prompt_in_the_other_language_is_refused(text, language):
    with pytest.raises(GaeulError, match="language_mismatch"):
        prompt_job([AUDIO], text, language)


def test_a_manifest_of_a_protocols_prompts_keeps_its_limits_and_variants(tmp_path):
    words, autumn = load_protocol("uaspeech"), load_protocol("autumn")
    rows = [("A", prompt.text.upper()) for prompt in words.prompts]
    rows += [("B", prompt.text.rstrip(".")) for prompt in autumn.prompts] + [("C", words.prompts[0].text)]
    first, second, third = manifest_jobs(manifest(tmp_path, rows), None, None)
    assert first.protocol == words
    assert first.protocol.provisional
    assert second.readings[0].prompts[0].variants == autumn.prompts[0].variants
    assert third.protocol.name == "custom"


def test_a_named_protocol_takes_only_its_own_prompts(tmp_path):
    with pytest.raises(GaeulError, match="prompt_not_in_protocol") as caught:
        manifest_jobs(manifest(tmp_path, [("A", "one"), ("A", "four")]), None, THREE)
    assert caught.value.details["line"] == 3


def test_a_manifest_with_no_usable_recording_names_the_first_ones_fault(tmp_path):
    (tmp_path / "a.wav").touch()
    (tmp_path / "m.csv").write_text("path,prompt\na.wav,one\nb.wav,two\n")
    with pytest.raises(GaeulError, match="audio_empty"):
        manifest_jobs(tmp_path / "m.csv", None, None)


def test_a_star_that_the_shell_left_is_expanded():
    job = protocol_job([SAMPLE / "sent*.opus"], load_protocol("sentences"))
    assert [reading.path.stem for reading in job.readings] == [f"sentence{number}" for number in range(1, 8)]
    with pytest.raises(GaeulError, match="file_missing"):
        prompt_job([SAMPLE / "*.wav"], "ship", None)


def test_names_suit_windows_and_macos():
    assert distinct_names(["aux", "가", "\u1100\u1161"]) == ["_aux", "가", "가-2"]


@given(st.lists(st.text("aA/\\:-2", max_size=4)))
def test_no_two_names_share_a_file(wanted):
    names = distinct_names(wanted)
    assert len({name.casefold() for name in names}) == len(wanted)
    assert not set("".join(names)) & set("/\\:")
