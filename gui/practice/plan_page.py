"""The clinician's page: assign a plan, see what came of it, and send it home."""

from collections.abc import Callable
from dataclasses import replace
from datetime import date, timedelta
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from clinic.practice import travel
from clinic.practice.diary import Diary
from clinic.practice.history import History, practice_history
from clinic.practice.model import LEVELS, Plan
from clinic.practice.programme import TEST_TEXTS, collections_in, revised_plan, sounds_on_offer
from clinic.practice.round import start_round
from clinic.records.model import Patient
from gui.parts.dialogs import choose_destination, choose_file
from gui.parts.fields import Choice, captioned, line, lines, tick
from gui.parts.layout import STRETCH, Columns, Flow, Holder, card, row
from gui.parts.text import tr
from gui.parts.widgets import Button, Label
from gui.practice.models_page import ModelsPage
from gui.practice.ward import practise_here
from gui.records.ward import RecordsPage, Ward

ROUND_SIZES = (4, 6, 10, 16, 20)
PACES_SPS = (1.0, 1.5, 2.0, 2.5, 3.0, 3.5, 4.0, 5.0)
WEEKS_SHOWN = 4
SOUNDS_SHOWN = 6


def show_plan(ward: Ward, patient_key: str, back: Callable[[], object]) -> None:
    ward.desk.go(lambda: PlanPage(ward, ward.store.patient(patient_key), back))


class PlanPage(RecordsPage):
    def __init__(self, ward: Ward, patient: Patient, back: Callable[[], object]) -> None:
        super().__init__(ward, tr("plan.title", id=patient.id), back)
        self._diary = diary = Diary(self.store, patient.key)
        self._return = partial(show_plan, ward, patient.key, back)
        language = patient.language
        self._plan = plan = diary.plan() or Plan(diary.patient_key, language)
        self.collections = {
            each: tick(tr(f"plan.collection.{each}"), each in plan.collections) for each in collections_in(language)
        }
        self._language = language
        self.phrases = lines(tr("plan.phrases"), "\n".join(plan.phrases), height_px=80)
        self.focus = line(tr("plan.focus"), " ".join(plan.focus))
        self.note = line(tr("plan.note"), plan.note)
        self.level = Choice(tr("plan.level"), [(n, tr(f"plan.levels.{n}")) for n in LEVELS], plan.first_level)
        self.round_size = Choice(tr("plan.round_size"), [(n, str(n)) for n in ROUND_SIZES], plan.round_size)
        self.days = Choice(tr("plan.days_a_week"), [(n, str(n)) for n in range(1, 8)], plan.days_a_week)
        self.pace = Choice(tr("plan.pace"), [(n, f"{n:.1f}") for n in PACES_SPS], plan.pace_sps)
        self._tested = Label(tr("plan.test_text"), "caution")
        self._history = Holder()
        form = card(
            Label(tr("plan.heading"), "heading"),
            Flow(*self.collections.values()),
            self._tested,
            captioned(self.phrases),
            row(captioned(self.focus), captioned(self.level)),
            row(captioned(self.round_size), captioned(self.days), captioned(self.pace)),
            captioned(self.note),
            STRETCH,
        )
        self.add(Columns(form, self._history, least_px=480), STRETCH)
        self.buttons = {
            "save": Button(tr("plan.save"), lambda: self._save(lambda: self.notice.tell(tr("plan.saved"))), "primary"),
            "models": Button(tr("plan.models"), lambda: self._save(self._record_models)),
            "practise": Button(tr("plan.practise"), lambda: self._save(self._practise)),
            "send": Button(tr("plan.send"), lambda: self._save(self._choose_destination)),
            "receive": Button(tr("plan.receive"), lambda: choose_file(self, tr("plan.receive"), self.receive)),
        }
        self.set_actions(Flow(*self.buttons.values()))
        for box in self.collections.values():
            box.toggled.connect(self._warn_of_test_text)
        self._warn_of_test_text()
        offered = partial(sounds_on_offer, language)
        self.load(offered, lambda sounds: self.focus.setPlaceholderText(" ".join(sounds)))
        self._show_history()
        self.accept_files(lambda paths: self.receive(paths[0]))
        self.setFocusProxy(next(iter(self.collections.values())))

    def send(self, path: Path) -> None:
        sent = tr("plan.sent", path=path, code=self._plan.code)
        self.run(lambda: travel.send(self._diary, path), lambda _: self.notice.tell(sent))

    def receive(self, path: Path) -> None:
        def received(count: int) -> None:
            self.notice.tell(tr("plan.received", count=count))
            self._show_history()

        self.run(lambda: travel.receive(self._diary, path), received)

    def _choose_destination(self) -> None:
        choose_destination(self, tr("plan.send"), f"plan-{date.today()}{travel.SUFFIX}", self.send)

    def _record_models(self) -> None:
        self.run(
            lambda: start_round(self._diary),
            lambda coming: self.desk.go(partial(ModelsPage, self.ward, coming, self._return)),
        )

    def _practise(self) -> None:
        self.run(lambda: start_round(self._diary), lambda round_: practise_here(self.ward, round_, self._return))

    def _save(self, then: Callable[[], object]) -> None:
        plan = replace(
            self._plan,
            language=self._language,
            collections=tuple(each for each, box in self.collections.items() if box.isChecked()),
            first_level=self.level.value,
            round_size=self.round_size.value,
            days_a_week=self.days.value,
            pace_sps=self.pace.value,
            note=self.note.text().strip(),
        )
        phrases, focus = self.phrases.toPlainText(), self.focus.text()

        def saved(assigned: Plan) -> None:
            self._plan = assigned
            self._show_history()
            then()

        self.run(lambda: self._diary.assign(revised_plan(plan, phrases, focus)), saved)

    def _warn_of_test_text(self) -> None:
        self._tested.setVisible(any(box.isChecked() for each, box in self.collections.items() if each in TEST_TEXTS))

    def _show_history(self) -> None:
        def show(found: tuple[Plan | None, History]) -> None:
            plan, history = found
            code = [Label(tr("plan.code_heading"), "heading"), Label(tr("plan.code", code=plan.code))] if plan else []
            self._history.hold(card(*_days(history, self._plan.days_a_week), *_sounds(history), *code, STRETCH))

        diary = self._diary
        self.load(lambda: (diary.plan(), practice_history(diary)), show)


def _days(history: History, planned: int) -> list[QWidget]:
    heading = Label(tr("plan.days_heading"), "heading")
    if not history.days:
        return [heading, Label(tr("plan.no_practice"), "muted")]
    weeks = []
    for last in (date.today() - timedelta(weeks=back) for back in range(WEEKS_SHOWN)):
        days = [last - timedelta(ago) for ago in range(6, -1, -1)]
        dots = " ".join("●" if day in history.days else "○" for day in days)
        weeks.append(tr("plan.week", dots=dots, last=last, days=history.days_in_week_to(last), planned=planned))
    total = tr("plan.total", days=len(history.days), attempts=history.attempts, last=history.days[-1])
    return [heading, Label(total), Label("\n".join(weeks))]


def _sounds(history: History) -> list[QWidget]:
    improved = [each for each in history.sounds if each.improved]
    missed = [each for each in history.sounds if each.missed_lately and not each.improved]
    missed.sort(key=lambda each: -each.missed_lately / each.occurrences)
    widgets: list[QWidget] = []
    for key, sounds in (("improved", improved), ("missed", missed)):
        rows = [tr("plan.sound", **vars(each)) for each in sounds[:SOUNDS_SHOWN]]
        widgets += [Label(tr(f"plan.{key}"), "heading"), Label("\n".join(rows) or tr("plan.no_sounds"))]
    return widgets if history.days else []
