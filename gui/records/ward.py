"""The open records, as the window's pages share them."""

from collections import deque
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from gui.parts.desk import Desk
from gui.parts.page import WIDE_PX, Page
from inference.errors import GaeulError

if TYPE_CHECKING:
    from clinic.records.store import Store
    from inference.assessor import Assessor

Change = Callable[["Store"], object]
PASSING_ERRORS = ("records_disk_full", "records_unwritable", "records_locked")


class Ward(QObject):
    """Signals carry a visit's key and never a result: a page reads what belongs to its own visit."""

    opened = Signal()
    locked = Signal()
    visit_changed = Signal(str)
    saving_failed = Signal(object)  # the error that holds changes up, or None once they are stored

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self.desk = desk
        self._store: Store | None = None
        desk.engine.changed.connect(self._model_changed)
        self._unanalysed: set[str] = set()  # visits that wait for a model that failed to load
        self._unsaved: deque[tuple[str, Change]] = deque()

    @property
    def is_open(self) -> bool:
        return self._store is not None

    @property
    def store(self) -> "Store":
        if self._store is None:
            raise GaeulError("records_locked")
        return self._store

    @property
    def has_unsaved(self) -> bool:
        return bool(self._unsaved)

    def open(self, store: "Store") -> None:
        self._store = store
        self.opened.emit()
        self.save_again()

    def lock(self) -> None:
        """Whatever the page still has to store is stored first."""
        if self._store is not None:
            self.locked.emit()
            store, self._store = self._store, None
            self.desk.chores.submit(self, store.close, lambda _: None, self.desk.failed.emit)

    def keep(self, visit_key: str, change: Change) -> None:
        """Store a change to a visit, then analyse what it needs.

        On a full disk it waits in memory, in order and whichever page is up, until it can be stored.
        """
        self._unsaved.append((visit_key, change))
        self.save_again()

    def save_again(self) -> None:
        if self._store is not None and self._unsaved:
            store = self._store
            self.desk.chores.submit(self, lambda: self._save(store), self._saved, self.desk.failed.emit)

    def analyse(self, visit_key: str) -> None:
        store = self.store

        def work(assessor: "Assessor") -> None:
            from clinic.visits.analysis import analyse_visit

            analyse_visit(store, assessor, visit_key)

        self.desk.engine.submit(self, work, lambda _: self._announce(visit_key), partial(self._not_analysed, visit_key))

    def _save(self, store: "Store") -> tuple[list[str], GaeulError | None]:
        visit_keys: list[str] = []
        while self._unsaved:
            visit_key, change = self._unsaved[0]
            try:
                change(store)
            except Exception as error:
                if isinstance(error, GaeulError) and error.code in PASSING_ERRORS:
                    return visit_keys, error
                self.desk.failed.emit(error)
            else:
                visit_keys.append(visit_key)
            self._unsaved.popleft()
        return visit_keys, None

    def _saved(self, outcome: tuple[list[str], GaeulError | None]) -> None:
        visit_keys, error = outcome
        self.saving_failed.emit(error)
        for visit_key in dict.fromkeys(visit_keys if self.is_open else ()):
            self._announce(visit_key)
            self.analyse(visit_key)

    def _announce(self, visit_key: str) -> None:
        if self.is_open:
            self.visit_changed.emit(visit_key)

    def _model_changed(self) -> None:
        while self.is_open and self.desk.engine.assessor and self._unanalysed:
            self.analyse(self._unanalysed.pop())

    def _not_analysed(self, visit_key: str, error: Exception) -> None:
        """After a lock the analysis goes on when the visit is next opened. The model reports its own failure."""
        if self.desk.engine.assessor is None:
            self._unanalysed.add(visit_key)
        elif not (isinstance(error, GaeulError) and error.code in ("records_locked", "record_gone")):
            self.desk.failed.emit(error)


class RecordsPage(Page):
    confidential = True

    def __init__(
        self,
        ward: Ward,
        title: str,
        back: Callable[[], object] | None = None,
        *,
        width_px: int = WIDE_PX,
        patient: bool = False,
    ) -> None:
        super().__init__(ward.desk, title, back, width_px=width_px, patient=patient)
        self.ward = ward
        self.store = ward.store

    def watch(self, visit_key: str, changed: Callable[[], object]) -> None:
        """Hear when this visit, and no other, has a new take or result."""
        self.listen(self.ward.visit_changed, lambda key: changed() if key == visit_key else None)
