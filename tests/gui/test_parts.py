import re
from datetime import date
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PySide6.QtGui import QColor

import gui
from clinic.settings import Settings, load_settings, save_settings, settings_path
from clinic.wording import catalogue
from gui.application import main
from gui.parts import theme
from gui.parts.fields import past_day
from gui.parts.layout import panel, retire
from gui.parts.widgets import WORD_JOINER, Label, RichLabel, keep_words_whole
from gui.parts.worker import Worker
from inference.errors import GaeulError
from inference.protocol import load_protocol
from inference.result import Language
from tests.support.window import opened_window


def test_settings_come_back_and_a_damaged_file_is_named():
    assert load_settings() == Settings()
    chosen = Settings(Language.KO, "USB 마이크", "cpu", "letter", 10)
    save_settings(chosen)
    assert load_settings() == chosen
    settings_path().write_text('{"idle_lock_min": 0}')
    with pytest.raises(GaeulError, match="settings_invalid"):
        load_settings()


def test_without_a_screen_there_is_a_sentence_not_a_crash(monkeypatch):
    monkeypatch.setattr("sys.platform", "linux")
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"):
        monkeypatch.delenv(name, raising=False)
    with pytest.raises(GaeulError, match="no_screen"):
        main()


def test_a_result_never_reaches_a_widget_that_has_gone_and_a_fault_logs_no_text(qtbot, capsys):
    worker, label, results = Worker(), Label(), []
    page = panel(label)
    worker.submit(label, lambda: "late", results.append, results.append)
    worker.submit(worker, lambda: int("P-001"[::-1]), results.append, lambda error: results.append(type(error)))
    retire(page)
    qtbot.waitUntil(lambda: not worker.busy)
    worker.close()
    assert results == [ValueError]
    assert "100-P" not in capsys.readouterr().err


def test_the_longest_korean_sentence_is_whole_on_the_smallest_screen(qtbot):
    with opened_window(language=Language.KO, size=(683, 350)) as user:
        user.press("home.quick.action")
        user.press("quick.record")
        viewport = user.page.scroller.viewport()
        for number, prompt in enumerate(load_protocol("autumn").prompts):
            if number:
                user.press("prompter.next")
            (label,) = [each for each in user.visible(RichLabel) if each.accessibleName() == prompt.text]
            assert label.font().pointSize() >= theme.PATIENT_PT
            assert label.mapTo(viewport, label.rect().bottomLeft()).y() <= viewport.height()


@given(st.text(alphabet="가을하늘 a<&."))
def test_keeping_words_whole_adds_nothing_visible(text):
    assert keep_words_whole(text).replace(WORD_JOINER, "") == text


@pytest.mark.parametrize(
    "typed", ["2025-03-04", "2025.3.4", "2025. 03. 04.", "20250304", " 2025/3/4", "2025년 3월 4일"]
)
def test_a_date_is_read_year_first(typed):
    assert past_day(typed) == date(2025, 3, 4)


@pytest.mark.parametrize("typed", ["04/03/2025", "25-03-04", "2025-02-30", "2025111", "2999-01-01", "0025-03-04", ""])
def test_a_doubtful_or_future_date_is_refused(typed):
    with pytest.raises(GaeulError, match="day_invalid"):
        past_day(typed)


def luminance(colour):
    linear = [
        part / 12.92 if part <= 0.04045 else ((part + 0.055) / 1.055) ** 2.4 for part in QColor(colour).getRgbF()[:3]
    ]
    return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]


@pytest.mark.parametrize("text", [theme.INK, theme.MUTED, theme.ACCENT, theme.ALERT, theme.CAUTION])
def test_text_has_enough_contrast_on_every_ground(text):
    for ground in (theme.PAPER, theme.GROUND, theme.ACCENT_TINT, theme.ALERT_TINT, theme.CAUTION_TINT):
        assert (luminance(ground) + 0.05) / (luminance(text) + 0.05) >= 4.5


@pytest.mark.parametrize("language", Language)
def test_every_sentence_that_the_window_names_exists(language):
    source = "".join(path.read_text(encoding="utf-8") for path in Path(gui.__file__).parent.rglob("*.py"))
    keys = set(re.findall(r"""\btr\(\s*["']([a-z_.]+)["']""", source))
    assert len(keys) > 150
    assert keys - catalogue(language).keys() == set()
