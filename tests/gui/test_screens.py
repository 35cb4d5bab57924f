from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog

from tests.support.screen_checks import CONTROLS, own_widgets, screen_faults
from tests.support.tour import tour

SIZES = [(683, 350), (1366, 728)]  # a 1366 x 768 laptop at 200% and at 100%, less the system's bars


def missed_by_tab(user):
    focused, reached = user.window.focusWidget(), set()
    controls = [widget for widget in own_widgets(user) if isinstance(widget, CONTROLS) and widget.isEnabled()]
    for _ in range(2 * len(controls) + 8):
        user.key(Qt.Key.Key_Tab)
        reached.add(user.window.focusWidget())
    focused.setFocus()
    missed = [each for each in controls if each not in reached]
    return [f"{type(user.page).__name__}: Tab never reaches {widget.accessibleName()!r}" for widget in missed]


def test_every_screen_is_named_reachable_and_fits_in_both_languages(user, virtual_microphone, quick_keys, tmp_path):
    faults, seen = [], set()

    def check(name):
        seen.add(name)
        if dialogs := [dialog for dialog in user.window.findChildren(QDialog) if dialog.isVisible()]:
            assert dialogs[0].height() <= SIZES[0][1]
            faults.extend(screen_faults(user))
            return
        faults.extend(missed_by_tab(user))
        for other_language in ("한국어", "English"):
            for size in SIZES:
                user.window.resize(*size)
                user.settle()
                faults.extend(screen_faults(user))
            user.press(other_language)
        assert not user.window.bar.message.isVisible(), user.reads()

    tour(user, virtual_microphone, tmp_path, check, name="<b>=1+1")
    assert len(seen) >= 24
    assert not faults, "\n".join(sorted(set(faults)))
