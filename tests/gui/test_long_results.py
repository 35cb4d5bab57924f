from clinic.records.model import Task, TaskKind
from clinic.records.vault import create_store
from gui.parts.text import tr
from gui.records import routes
from gui.results.take import TakeView
from inference.protocol import load_protocol
from tests.support.records import PASSPHRASE, done_visit
from tests.support.window import opened_window


def test_a_long_list_comes_in_parts_and_a_review_returns_to_its_own(qtbot, quick_keys):
    store = create_store(PASSPHRASE)[0]
    visit = done_visit(store, tasks=(Task(TaskKind.READING, load_protocol("uaspeech-common")),))
    with opened_window() as user:
        user.window.ward.open(store)
        routes.visit(user.window.ward, visit.key)
        user.settle()
        assert len(user.visible(TakeView)) == 30
        user.choose("view.part_shown", range(60, 90))
        user.press("view.next_part")
        assert len(user.visible(TakeView)) == 10
        assert not user.find("view.next_part").isEnabled()
        user.press(tr("review.open_number", number=91))
        user.press("prompter.previous")
        user.press("window.back")
        assert user.find("view.part_shown").value == range(60, 90)
