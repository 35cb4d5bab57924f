"""``gaeul train marks``: its split, its counting, and one whole run on a few takes."""

import csv

import msgspec
import pytest

from inference.alignment.align import align
from inference.errors import GaeulError
from inference.marking.evidence import Evidence, Material
from inference.marking.margins import Suspicion
from inference.marking.rules import Rules, default_rules
from inference.protocol import Prompt
from inference.result import Language
from training import commands
from training.marks import readings
from training.marks.fitting import fit_rules
from training.marks.planting import Plant
from training.marks.report import report
from training.marks.sample import choose_speakers
from training.marks.trials import Trial


def trial(take, transcript, **more):
    marks = align(Prompt("the big cat", Language.EN), transcript).marks
    evidence = Evidence(Material.SENTENCE, (Suspicion(marks, -20.0),) if marks else ())
    return Trial("made-up", "P-001", 0, take, "the big cat", transcript, Material.SENTENCE, 3, evidence, **more)


def test_only_healthy_speakers_tune_and_about_half_of_them(speech):
    speakers = choose_speakers(speech, None, 0)
    assert len({(each.corpus, each.rows[0].speaker) for each in speakers}) == len(speakers)
    assert not any(row.level for each in speakers if each.tuning for row in each.rows)
    for corpus in ("torgo", "healthy-words", "healthy-korean"):
        halves = [each.tuning for each in speakers if each.corpus == corpus and not each.rows[0].level]
        assert sum(halves) == len(halves) // 2


def test_a_fault_counts_only_at_its_place_and_only_if_it_is_new():
    cut = {"plant": Plant.CUT, "target": (4, 7)}
    trials = [trial("a", "the big cat"), trial("a", "the cat", **cut)]
    trials += [trial("b", "the big cat"), trial("b", "the big hat", **cut)]
    trials += [trial("c", "the pig cat"), trial("c", "the cat", **cut)]
    text = report(trials, default_rules())
    assert "| a word cut out | `made-up` | 3 | 66.7% | 33.3% | 33.3% |" in text
    assert "| 1 | 9 | 11.1% | 11.1% | 0.0% | 1 of 3 | 0 | 0 |" in text


def test_too_little_speech_to_fit_on_is_refused():
    with pytest.raises(GaeulError) as caught:
        fit_rules([trial("a", "the big cat")])
    assert caught.value.code == "marks_too_few"


def test_the_command_fits_on_some_speakers_and_reports_on_the_others(assessor, corpus, tmp_path, monkeypatch, capsys):
    def shortest(name, speaker, count=1, **wanted):
        return sorted(corpus(name, speaker=speaker, **wanted), key=lambda row: len(row["prompt"]))[:count]

    chosen = {
        "torgo": [row for name in ("FC03", "MC04") for row in shortest("torgo", name, 2, kind="sentence")],
        "healthy-words": [*shortest("healthy-words", "0c40e715"), *shortest("healthy-words", "189cbabe")],
        "healthy-korean": [*shortest("healthy-korean", "kih"), *shortest("healthy-korean", "lmy")],
    }
    for name, rows in chosen.items():
        (tmp_path / name).mkdir()
        with (tmp_path / name / "manifest.csv").open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, ["path", "speaker", "prompt", "severity"], extrasaction="ignore")
            writer.writeheader()
            writer.writerows(rows)
    few = {Language.EN: ((Plant.MUTED_ROOM, Plant.VARIED),), Language.KO: ((),)}
    monkeypatch.setattr(readings, "SENTENCE_PLANTS", few)
    arguments = ["marks", str(tmp_path), "--out", str(tmp_path / "out"), "--bundle", str(assessor.bundle.folder)]

    assert commands.main(arguments) == 0
    printed = capsys.readouterr().out
    rules = msgspec.json.decode((tmp_path / "out" / "marks.json").read_bytes(), type=Rules)
    assert set(rules.thresholds) == set(Material)
    assert rules.gap.weights.keys() == default_rules().gap.weights.keys()
    assert rules.echo.weights.keys() == default_rules().echo.weights.keys()
    assert "| `healthy-korean`, syllables | 1 |" in printed.partition("## Tuning speakers")[0]

    monkeypatch.setattr("training.marks.trials.try_speaker", None)
    assert commands.main(arguments) == 0
    assert capsys.readouterr().out == printed
