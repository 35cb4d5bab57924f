"""The prompt and the transcript as Qt rich text. Each mark has a shape of its own, so colour is never needed."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from html import escape
from itertools import groupby

from clinic.reports import palette
from clinic.wording import say
from inference.result import Characters, Language, MarkKind, Pause, Take

UNSURE = "unsure"
STYLES: Mapping[str, str] = {
    MarkKind.SUBSTITUTED: f"color:{palette.WRONG}; font-weight:bold; text-decoration:underline",
    MarkKind.DELETED: f"color:{palette.WRONG}; font-weight:bold; text-decoration:line-through",
    MarkKind.INSERTED: f"color:{palette.ADDED}; font-weight:bold",
    UNSURE: f"color:{palette.MUTED}; text-underline-style:dotted",
}
BRACKETS: Mapping[str, tuple[str, str]] = {MarkKind.INSERTED: ("[+", "]"), UNSURE: ("", "<small>(?)</small>")}
PAUSE_SIGN = "▼"
WORD_LINK = "word:"


def marked_prompt(language: Language, take: Take) -> str:
    """The prompt with what was changed, left out or unclear, and its misplaced pauses."""
    marked: list[tuple[Characters, str]] = [(unsure.in_prompt, UNSURE) for unsure in take.unsure]
    marked += [(mark.in_prompt, mark.kind) for mark in take.marks if mark.kind != MarkKind.INSERTED]
    signs: defaultdict[int, str] = defaultdict(str)
    for pause in take.pauses:
        if pause.misplaced:
            offset = min(pause.prompt_offset, len(take.prompt))
            signs[offset] += _pause(language, pause) + (" " if take.prompt[offset - 1 : offset] == " " else "")
    kinds = _kinds(take.prompt, marked)
    pieces, start = [], 0
    for offset in sorted(signs):
        pieces += [_styled_runs(take.prompt[start:offset], kinds[start:offset]), signs[offset]]
        start = offset
    return "".join(pieces) + _styled_runs(take.prompt[start:], kinds[start:])


def marked_transcript(take: Take, *, links: bool = False) -> str:
    """What was heard, with what was changed or added. With ``links``, word i is a link to ``word:i``."""
    marked = [(mark.in_transcript, mark.kind) for mark in take.marks if mark.kind != MarkKind.DELETED]
    kinds = _kinds(take.transcript, marked)
    if not links:
        return _styled_runs(take.transcript, kinds)
    pieces, start = [], 0
    for index, word in enumerate(take.words):
        text = _styled_runs(word.text, kinds[start : start + len(word.text)])
        pieces.append(f'<a href="{WORD_LINK}{index}" style="color:{palette.INK}; text-decoration:none">{text}</a>')
        start += len(word.text) + 1
    return " ".join(pieces)


def legend(language: Language) -> str:
    """One line that shows each shape on its own name."""
    names = [_styled(escape(say(language, f"mark.legend.{kind}")), kind) for kind in STYLES]
    pause = f'<span style="color:{palette.PAUSE}">{PAUSE_SIGN}</span> {escape(say(language, "mark.legend.pause"))}'
    return " &nbsp;·&nbsp; ".join([*names, pause])


def _kinds(text: str, marked: Iterable[tuple[Characters, str]]) -> list[str]:
    """For each character its kind of mark, or ""."""
    kinds = [""] * len(text)
    for (start, end), kind in marked:
        kinds[start:end] = [kind] * len(kinds[start:end])
    return kinds


def _styled_runs(text: str, kinds: Sequence[str]) -> str:
    runs = groupby(zip(text, kinds, strict=True), key=lambda pair: pair[1])
    return "".join(_styled(escape("".join(character for character, _ in run)), kind) for kind, run in runs)


def _styled(html: str, kind: str) -> str:
    if not kind:
        return html
    opening, closing = BRACKETS.get(kind, ("", ""))
    return f'<span style="{STYLES[kind]}">{opening}{html}{closing}</span>'


def _pause(language: Language, pause: Pause) -> str:
    length = escape(say(language, "mark.pause.length", seconds=pause.duration_s))
    return f'<span style="color:{palette.PAUSE}">{PAUSE_SIGN}<small>{length}</small></span>'
