"""The prompt in large type, and after an attempt its marks and what to try."""

from html import escape

from PySide6.QtWidgets import QWidget

from clinic.practice.outcome import Outcome, outcome
from clinic.practice.round import Round, Tried
from clinic.practice.tips import TOO_FAST, pace_sps, pacing, tips
from clinic.reports.marking import legend, marked_prompt
from clinic.reports.sentences import findings
from gui.parts import theme
from gui.parts.layout import STRETCH, card, column
from gui.parts.text import language, tr
from gui.parts.widgets import RichLabel
from inference.result import Characters, Take

PROMPT_PT = 32
SHORT_PROMPT_PT = 52
SHORT_PROMPT_CHARACTERS = 12
COMPACT_PROMPT_PT = 20
TIP_PT = 17
GUIDE_STYLE = f"background-color:{theme.ACCENT_TINT}; color:{theme.ACCENT}; text-decoration:overline"


class PromptCard(QWidget):
    """Shows a round as it stands. ``spoken`` is the whole of it in words.

    ``compact`` is for a strongly scaled screen, where only the first lines show without scrolling.
    """

    def __init__(self, round_: Round, *, recording: bool, compact: bool) -> None:
        super().__init__()
        self._round = round_
        self._scale = round_.preferences.text_scale
        self._text = round_.prompt.text
        short = len(self._text) <= SHORT_PROMPT_CHARACTERS
        self._prompt_pt = COMPACT_PROMPT_PT if compact else SHORT_PROMPT_PT if short else PROMPT_PT
        self._guide = pacing(round_.prompt, round_.plan.pace_sps) if round_.preferences.pacing_guide else []
        self._lit: Characters | None = None
        self._labels: list[RichLabel] = []
        if round_.last and not recording:
            self._show_result(round_.last)
        else:
            self._show_prompt(recording)
        self.spoken = " ".join(label.accessibleName() for label in self._labels)
        if compact:
            self._labels.sort(key=lambda label: label is not self.prompt)
        self.setLayout(column(card(STRETCH, *self._labels, STRETCH)))

    def guide(self, elapsed_s: float) -> None:
        """Light the word that the pacing guide has reached. It waits on the last one, and never ends the take."""
        lit = next((span for at_s, span in reversed(self._guide) if at_s <= elapsed_s), None)
        if lit and lit != self._lit and len(self._guide) > 1:
            self._lit = lit
            before, word, after = map(escape, (self._text[: lit[0]], self._text[lit[0] : lit[1]], self._text[lit[1] :]))
            markup = f'{before}<span style="{GUIDE_STYLE}">{word}</span>{after}'
            self.prompt.show_markup(self._sized(markup, self._prompt_pt), self._text)

    def _show_prompt(self, recording: bool) -> None:
        self._say(tr("practice.listening" if recording else "practice.read"), colour=theme.MUTED)
        self.prompt = self._add(escape(self._text), self._text, self._prompt_pt)
        if partner := self._round.items[self._round.position].partner:
            self._say(tr("practice.pair", word=partner), colour=theme.MUTED)

    def _show_result(self, tried: Tried) -> None:
        take, plan = tried.take, self._round.plan
        result = outcome(take)
        pace = pace_sps(take, plan.language)
        too_fast = bool(self._guide and pace and pace > TOO_FAST * plan.pace_sps)
        self._say(tr(f"practice.outcome.{result}"), TIP_PT, theme.ACCENT if result is Outcome.CLEAR else theme.INK)
        self.prompt = self._add_marked(take, self._prompt_pt)
        for tip in tips(language(), take, too_fast=too_fast):
            self._add(f"<b>→</b> {escape(tip)}", tip, TIP_PT)
        if pace:
            sentence = tr("practice.pace_guided" if self._guide else "practice.pace", pace=pace, guide=plan.pace_sps)
            self._say(sentence, colour=theme.MUTED)
        if tried.best_before and result is not Outcome.UNHEARD:
            self._say(tr("practice.best"), colour=theme.MUTED)
            self._add_marked(tried.best_before[0].result, TIP_PT)
        if findings(language(), take):
            self._add(legend(language()), "", theme.PATIENT_PT)

    def _add_marked(self, take: Take, size_pt: int) -> RichLabel:
        return self._add(
            marked_prompt(language(), take, added=True), " ".join([take.prompt, *findings(language(), take)]), size_pt
        )

    def _say(self, text: str, size_pt: int = theme.PATIENT_PT, colour: str = theme.INK) -> None:
        self._add(f'<span style="color:{colour}">{escape(text)}</span>', text, size_pt)

    def _add(self, markup: str, spoken: str, size_pt: int) -> RichLabel:
        self._labels.append(RichLabel(self._sized(markup, size_pt), spoken))
        return self._labels[-1]

    def _sized(self, markup: str, size_pt: int) -> str:
        # Centred, since a stroke can take away either side of the visual field.
        return (
            f'<div align="center" style="font-size:{round(size_pt * self._scale)}pt; line-height:150%">{markup}</div>'
        )
