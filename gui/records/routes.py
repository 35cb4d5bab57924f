"""The ways between the pages of the records. Pages link in circles, so each is imported when it is opened."""

from pathlib import Path

from clinic.records.model import Step
from gui.records.ward import Ward


def patients(ward: Ward) -> None:
    from gui.records.patients import PatientsPage

    ward.desk.go(lambda: PatientsPage(ward))


def patient(ward: Ward, patient_key: str) -> None:
    from gui.records.patient import PatientPage

    ward.desk.go(lambda: PatientPage(ward, patient_key))


def edit_patient(ward: Ward, patient_key: str | None) -> None:
    from gui.records.patient_form import PatientForm

    ward.desk.go(lambda: PatientForm(ward, patient_key))


def materials(ward: Ward) -> None:
    from gui.records.materials import MaterialsPage

    ward.desk.go(lambda: MaterialsPage(ward))


def upkeep(ward: Ward) -> None:
    from gui.records.upkeep import UpkeepPage

    ward.desk.go(lambda: UpkeepPage(ward))


def new_visit(ward: Ward, patient_key: str, files: list[Path] | None = None) -> None:
    from gui.visit.setup import SetupPage

    ward.desk.go(lambda: SetupPage(ward, patient_key, files or []))


def room_check(ward: Ward, visit_key: str) -> None:
    from gui.visit.room import RoomPage

    ward.desk.go(lambda: RoomPage(ward, visit_key))


def tasks(ward: Ward, visit_key: str, step: Step | None = None) -> None:
    from gui.visit.tasks import Place, TasksPage

    place = Place(step)
    ward.desk.go(lambda: TasksPage(ward, visit_key, place))


def visit(ward: Ward, visit_key: str, task: int = 0, prompt: int = 0) -> None:
    from gui.visit.summary import VisitPage

    ward.desk.go(lambda: VisitPage(ward, visit_key, task, prompt))


def review(ward: Ward, take_key: str) -> None:
    from gui.review.page import ReviewPage

    ward.desk.go(lambda: ReviewPage(ward, take_key))


def report(ward: Ward, visit_key: str) -> None:
    from gui.visit.report import VisitReportPage

    ward.desk.go(lambda: VisitReportPage(ward, visit_key))


def progress(ward: Ward, patient_key: str) -> None:
    from gui.progress.trends import TrendsPage

    ward.desk.go(lambda: TrendsPage(ward, patient_key))


def compare(ward: Ward, patient_key: str) -> None:
    from gui.progress.compare import ComparePage

    ward.desk.go(lambda: ComparePage(ward, patient_key))


def practice_plan(ward: Ward, patient_key: str) -> None:
    from gui.practice.plan_page import show_plan

    show_plan(ward, patient_key, lambda: patient(ward, patient_key))
