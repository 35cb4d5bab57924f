"""One take: the prompt with its marks, above what was heard."""

from html import escape

from PySide6.QtGui import QTextDocumentFragment
from PySide6.QtWidgets import QWidget

from clinic.reports.marking import legend, marked_prompt, marked_transcript
from clinic.reports.sentences import findings, status_sentence
from gui.parts import theme
from gui.parts.layout import column
from gui.parts.text import language, tr
from gui.parts.widgets import Label, RichLabel
from inference.result import Status, Take


def spoken_marks(take: Take) -> str:
    """What a screen reader says in place of the marks."""
    return f"{take.prompt} {'; '.join(findings(language(), take)) or tr('view.no_marks')}"


def heard_label(take: Take, role: str = "") -> RichLabel:
    markup = f'<span style="color:{theme.MUTED}">{escape(tr("view.heard"))}</span> {marked_transcript(take)}'
    return RichLabel(markup, f"{tr('view.heard')} {take.transcript}", role)


def legend_label() -> RichLabel:
    markup = legend(language())
    return RichLabel(markup, QTextDocumentFragment.fromHtml(markup).toPlainText(), "muted")


class TakeView(QWidget):
    def __init__(self, take: Take) -> None:
        super().__init__()
        if take.status is not Status.SCORED:
            box = column(Label(take.prompt, "reading"), Label(status_sentence(language(), take.status), "caution"))
        else:
            box = column(RichLabel(marked_prompt(language(), take), spoken_marks(take), "reading"), gap_px=0)
            if take.transcript:
                box.addWidget(heard_label(take))
        self.setLayout(box)
