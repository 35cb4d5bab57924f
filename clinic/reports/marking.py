"""The prompt and the transcript as Qt rich text. Each mark has a shape of its own, so colour is never needed."""

import re
from collections.abc import Iterable, Mapping, Sequence
from html import escape
from itertools import accumulate, groupby

from clinic.reports import palette
from clinic.wording import say
from inference.result import Characters, Language, Mark, MarkKind, Pause, Take

UNSURE = "unsure"
STYLES: Mapping[str, str] = {
    MarkKind.SUBSTITUTED: f"color:{palette.WRONG}; font-weight:bold; text-decoration:underline",
    MarkKind.DELETED: f"color:{palette.WRONG}; font-weight:bold; text-decoration:line-through",
    MarkKind.INSERTED: f"color:{palette.ADDED}; font-weight:bold",
    UNSURE: f"color:{palette.MUTED}; text-underline-style:dotted",
}
BRACKETS: Mapping[str, tuple[str, str]] = {MarkKind.INSERTED: ("[+", "]"), UNSURE: ("", "<small>(?)</small>")}
PAUSE_SIGN = "▼"
MARKED_WORD = re.compile(r"(?:<span .*?</span>|[^ <]++)+")
ENOUGH_WORDS, MOST_WORDS = 50, 80  # of a paragraph


def marked_prompt(language: Language, take: Take, *, added: bool = False) -> str:
    """The prompt with what was changed, left out or unclear, and its misplaced pauses.

    ``added`` also puts in what was added, for where no transcript stands beside it.
    """
    marked: list[tuple[Characters, str]] = [(unsure.in_prompt, UNSURE) for unsure in take.unsure]
    marked += [(mark.in_prompt, mark.kind) for mark in take.marks if mark.kind != MarkKind.INSERTED]
    signs = [(pause.prompt_offset, _pause(language, pause)) for pause in take.pauses if pause.misplaced]
    signs += [(mark.in_prompt[0], _added(mark)) for mark in take.marks if added and mark.kind == MarkKind.INSERTED]
    return _with_signs(take.prompt, _kinds(take.prompt, marked), signs)


def marked_transcript(take: Take) -> str:
    """What was heard, with what was changed or added."""
    marked = [(mark.in_transcript, mark.kind) for mark in take.marks if mark.kind != MarkKind.DELETED]
    kinds = _kinds(take.transcript, marked)
    # A repetition that was found in the sound alone has no text in the transcript.
    signs = [
        (mark.in_transcript[0], _added(mark))
        for mark in take.marks
        if mark.kind == MarkKind.INSERTED and mark.in_transcript[0] == mark.in_transcript[1]
    ]
    return _with_signs(take.transcript, kinds, signs)


def in_paragraphs(marked: str) -> list[str]:
    """Cut long marked text, where possible after a sentence. Nothing else runs while Qt lays a paragraph out."""
    paragraphs: list[list[str]] = [[]]
    for word in MARKED_WORD.findall(marked):
        last = paragraphs[-1]
        if len(last) >= MOST_WORDS or (len(last) >= ENOUGH_WORDS and last[-1].endswith((".", "?", "!"))):
            paragraphs.append([])
        paragraphs[-1].append(word)
    return [" ".join(words) for words in paragraphs]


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


def _with_signs(text: str, kinds: Sequence[str], signs: Iterable[tuple[int, str]]) -> str:
    """Each sign is rich text that goes before a character. At a word's edge it stands apart from the word."""
    pieces, start = [], 0
    for offset, sign in sorted(signs, key=lambda placed: placed[0]):
        before, after = text[max(offset - 1, 0) : offset].strip(), text[offset : offset + 1].strip()
        spaced = f"{sign} " if not before else sign if after.isalnum() else f" {sign}"
        pieces += [_styled_runs(text[start:offset], kinds[start:offset]), spaced]
        start = offset
    return "".join(pieces) + _styled_runs(text[start:], kinds[start:])


def _added(mark: Mark) -> str:
    return _styled(escape(mark.heard), MarkKind.INSERTED)


def _styled_runs(text: str, kinds: Sequence[str]) -> str:
    runs = [(kind, len(list(run))) for kind, run in groupby(kinds)]
    ends = accumulate(length for _, length in runs)
    return "".join(
        _styled(escape(text[end - length : end]), kind) for (kind, length), end in zip(runs, ends, strict=True)
    )


def _styled(html: str, kind: str) -> str:
    if not kind:
        return html
    opening, closing = BRACKETS.get(kind, ("", ""))
    return f'<span style="{STYLES[kind]}">{opening}{html}{closing}</span>'


def _pause(language: Language, pause: Pause) -> str:
    length = escape(say(language, "mark.pause.length", seconds=pause.duration_s))
    return f'<span style="color:{palette.PAUSE}">{PAUSE_SIGN}<small>{length}</small></span>'
