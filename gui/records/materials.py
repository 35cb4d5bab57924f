"""The clinic's own passages and word lists."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from clinic.visits.materials import material_from_text, read_material
from gui.parts.dialogs import Question, choose_file
from gui.parts.fields import Choice, captioned, line, lines
from gui.parts.layout import STRETCH, Columns, Flow, Holder, card, column, halves, panel, row, rule
from gui.parts.text import OWN_NAMES, language, tr
from gui.parts.widgets import Button, Label
from gui.records import routes
from gui.records.ward import RecordsPage, Ward
from inference.protocol import Protocol

SAMPLE_PROMPTS = 3


class MaterialsPage(RecordsPage):
    def __init__(self, ward: Ward) -> None:
        super().__init__(ward, tr("materials.title"), lambda: routes.patients(ward))
        self._name = line(tr("materials.name"))
        self._language = Choice(tr("patient.language"), OWN_NAMES.items(), language())
        self._passage = Choice(tr("materials.kind"), [(True, tr("materials.passage")), (False, tr("materials.list"))])
        self._text = lines(tr("materials.text"), height_px=150)
        self._list = Holder()
        add = Button(tr("materials.add"), self._add_typed, "primary")
        load = Button(tr("materials.open"), lambda: choose_file(self, tr("materials.open"), self._add_file))
        kinds = halves(captioned(self._language), captioned(self._passage))
        form = card(captioned(self._name), kinds, captioned(self._text), Flow(add, load), STRETCH)
        self.add(Columns(form, card(Label(tr("materials.stored"), "heading"), self._list, STRETCH)), STRETCH)
        self.setFocusProxy(self._name)
        self.accept_files(lambda paths: self._add_file(paths[0]))
        self._show_list()

    def _show_list(self) -> None:
        entries = []
        for protocol in self.store.protocols():
            remove = Button(tr("materials.remove"), partial(self._ask_remove, protocol.name))
            remove.setAccessibleName(f"{tr('materials.remove')} {protocol.name}")
            sample = " / ".join(prompt.text for prompt in protocol.prompts[:SAMPLE_PROMPTS])
            facts = tr("materials.facts", language=OWN_NAMES[protocol.language], prompts=len(protocol.prompts))
            entry = row(column(Label(protocol.name, "strong"), Label(f"{facts}: {sample}", "muted"), gap_px=4), remove)
            entry.setStretch(0, 1)
            entries.append(column(rule(), entry))
        self._list.hold(panel(*entries) if entries else Label(tr("materials.none"), "muted"))

    def _add_typed(self) -> None:
        typed = (self._name.text(), self._text.toPlainText(), self._language.value)
        self._add(partial(material_from_text, *typed, passage=self._passage.value))

    def _add_file(self, path: Path) -> None:
        self._add(partial(read_material, path, self._language.value, passage=self._passage.value))

    def _add(self, make: Callable[[], Protocol]) -> None:
        def store() -> Protocol:
            protocol = make()
            self.store.add_protocol(protocol)
            return protocol

        def added(protocol: Protocol) -> None:
            self._name.clear()
            self._text.clear()
            self._show_list()
            self.notice.tell(tr("materials.added", name=protocol.name, prompts=len(protocol.prompts)))

        self.run(store, added)

    def _ask_remove(self, name: str) -> None:
        def remove() -> None:
            self.run(lambda: self.store.delete_protocol(name), lambda _: self._show_list())

        Question(self, tr("materials.remove_question", name=name), tr("materials.remove"), remove, danger=True).open()
