"""One take: the prompt with its marks, above what was heard."""

from html import escape

from PySide6.QtGui import QTextDocumentFragment
from PySide6.QtWidgets import QWidget

from clinic.reports.marking import in_paragraphs, legend, marked_prompt, marked_transcript
from clinic.reports.sentences import findings, status_sentence
from gui.parts import theme
from gui.parts.layout import column
from gui.parts.lists import Gradual
from gui.parts.text import language, tr
from gui.parts.widgets import Label, RichLabel
from inference.result import Status, Take


def spoken_marks(take: Take) -> str:
    """What a screen reader says in place of the marks."""
    return f"{take.prompt} {'; '.join(findings(language(), take)) or tr('view.no_marks')}"


def heard_label(take: Take) -> QWidget:
    markup = f'<span style="color:{theme.MUTED}">{escape(tr("view.heard"))}</span> {marked_transcript(take)}'
    return _marked_text(markup, f"{tr('view.heard')} {take.transcript}")


def _marked_text(markup: str, spoken: str, role: str = "") -> QWidget:
    """A screen reader is given the whole at the first paragraph."""
    paragraphs = in_paragraphs(markup)
    if len(paragraphs) < 2:
        return RichLabel(markup, spoken, role)
    return Gradual((RichLabel(each, "" if at else spoken, role) for at, each in enumerate(paragraphs)), gap_px=0)


def legend_label() -> RichLabel:
    markup = legend(language())
    return RichLabel(markup, QTextDocumentFragment.fromHtml(markup).toPlainText(), "muted")


class TakeView(QWidget):
    def __init__(self, take: Take) -> None:
        super().__init__()
        if take.status is not Status.SCORED:
            box = column(Label(take.prompt, "reading"), Label(status_sentence(language(), take.status), "caution"))
        else:
            box = column(_marked_text(marked_prompt(language(), take), spoken_marks(take), "reading"), gap_px=0)
            if take.transcript:
                box.addWidget(heard_label(take))
        self.setLayout(box)
