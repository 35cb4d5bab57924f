import csv
import json
from dataclasses import replace

import pytest
from praatio import textgrid

from clinic.exports.json_line import json_line
from clinic.exports.spreadsheet import Spreadsheet
from clinic.exports.textgrid import write_textgrid
from inference.result import Language, Mark, MarkKind, Status, Take, Word
from tests.support.results import english_assessment, english_take, korean_assessment, take, ungraded

CONVERTED = [
    "007",
    "3-14",
    "1/2",
    "1.10",
    "1E5",
    "MAR1",
    "2 Sept",
    "3월 1일",
    "9:30 pm",
    "123456789012",
    "true",
    "#N/A",
]


def csv_rows(tmp_path, *assessments):
    sheet = Spreadsheet(Language.EN, tmp_path / "out.csv")
    for assessment in assessments:
        sheet.add(assessment)
    sheet.close()
    with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def tiers(tmp_path, takes):
    write_textgrid(takes, tmp_path / "a.TextGrid")
    grid = textgrid.openTextgrid(str(tmp_path / "a.TextGrid"), includeEmptyIntervals=False)
    return {tier.name: [tuple(entry) for entry in tier.entries] for tier in grid.tiers}


def test_json_keeps_the_published_names():
    result = json.loads(json_line(Language.EN, english_assessment()))
    assert result.keys() >= {"speaker", "protocol", "language", "device", "bundle", "grade", "grade_withheld", "takes"}
    assert result["grade"].keys() >= {"scale", "level", "label", "score", "probabilities", "evidence", "reasons"}
    first = result["takes"][0]
    assert first.keys() >= {"path", "prompt", "status", "transcript", "elapsed_s", "pauses"}
    assert first["words"][1] == {"text": "sip", "start_s": 0.5, "end_s": 0.9}
    assert first["marks"][1].items() >= {"kind": "substituted", "expected": "ship", "heard": "sip"}.items()
    assert first["unsure"][0]["expected"] == "today"
    assert first["features"] == {"wer": 0.3, "pause_sd_s": None}
    assert result["grade"]["reasons"][0]["text"].startswith("Speech rate: 2.35 syllables/s, below")


def test_json_gives_the_limits_of_a_korean_grade_in_words():
    line = json_line(Language.EN, korean_assessment())
    notes = " ".join(json.loads(line)["grade"]["notes"])
    assert "not been tested on Korean patients" in notes
    assert "does not rule out mild dysarthria" in notes
    assert "가을은" in line


def test_json_has_no_nan():
    result = json.loads(json_line(Language.EN, ungraded(measures={"error_rate": float("nan")})))
    assert (result["measures"], result["grade"]) == ({"error_rate": None}, None)
    assert result["grade_withheld"] == "too_little_speech"


def test_csv_opens_in_excel_with_korean_and_leaves_the_unmeasured_empty(tmp_path):
    rows = csv_rows(tmp_path, korean_assessment(speaker="가"), english_assessment())
    assert (tmp_path / "out.csv").read_bytes().startswith(b"\xef\xbb\xbfspeaker,")
    assert [row["speaker"] for row in rows] == ["가", "가", "P-001", "P-001", "P-001"]
    assert (rows[0]["grade_level"], rows[0]["grade_score_low"]) == ("0", "-0.2")
    assert "does not rule out mild" in rows[0]["notes"]
    assert (rows[2]["marks_deleted"], rows[2]["wer"], rows[2]["pause_sd_s"]) == ("1", "0.3", "")
    assert (rows[4]["status"], rows[4]["marks_deleted"]) == ("too_quiet", "")


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1+1", "@SUM(A1)", "\t=1", " =1", "＝1", *CONVERTED])
def test_text_never_becomes_a_formula_a_number_or_a_date(tmp_path, text):
    (row,) = csv_rows(tmp_path, ungraded(speaker=text, protocol=text, takes=(Take(text, text, Status.SCORED),)))
    assert {row["speaker"], row["path"], row["prompt"], row["protocol"]} == {f"'{text}"}


@pytest.mark.parametrize("text", ["P-001", "7", "12345", "F03", "may", "가을 1", "a/1.wav", "e" * 99 + "1x"])
def test_text_that_a_spreadsheet_keeps_is_written_as_it_is(tmp_path, text):
    (row,) = csv_rows(tmp_path, ungraded(speaker=text, app_version="0.1.0", takes=(Take("", "", Status.SCORED),)))
    assert (row["speaker"], row["app_version"]) == (text, "0.1.0")


def test_csv_rows_are_on_disk_as_they_come_and_later_columns_are_not_lost(tmp_path):
    sheet, path = Spreadsheet(Language.EN, tmp_path / "out.csv"), tmp_path / "out.csv"
    sheet.add(ungraded(speaker="007", takes=(Take("a.wav", 'say "가"\nnow', Status.UNREADABLE),)))
    assert "a.wav" in path.read_text(encoding="utf-8")
    sheet.add(english_assessment())
    sheet.close()
    assert path.read_bytes().count(b"\xef\xbb\xbf") == 1
    with path.open(encoding="utf-8-sig", newline="") as file:
        first, second, *_ = csv.DictReader(file)
    assert (first["speaker"], first["prompt"], first["wer"], second["wer"]) == ("'007", 'say "가"\nnow', "", "0.3")


def test_textgrid_puts_marks_under_their_words(tmp_path):
    found = tiers(tmp_path, [english_take()])
    assert found["prompt"] == [(0, 4.4, english_take().prompt)]
    assert found["words"][1] == (0.5, 0.9, "sip")
    assert found["pauses"] == [(2.4, 2.5, "between_phrases"), (3.4, 3.5, "inside_phrase")]
    assert found["marks"] == [(0.5, 0.9, "deleted: old; substituted: ship > sip"), (1.5, 1.9, "inserted: very")]


def test_textgrid_puts_a_repetition_under_the_word_repeated(tmp_path):
    repeated = take("Pass the bread.", marks=(Mark(MarkKind.INSERTED, "", "the", (8, 8), (8, 8)),))
    assert tiers(tmp_path, [repeated])["marks"] == [(0.5, 0.9, "inserted: the")]


def test_textgrid_holds_a_passage_with_quotes_and_overlaps(tmp_path):
    second = replace(take('"가을" 하늘'), words=(Word(0.3, 1.0, '"가을"'), Word(1.0, 1.0, "하늘")))
    found = tiers(tmp_path, [take("one"), second, Take("", "unread", Status.NOT_READ)])
    assert found["words"] == [(0, 0.4, "one"), (0.4, 1.0, '"가을"')]
    assert [label for *_, label in found["prompt"]] == ["one", '"가을" 하늘']
