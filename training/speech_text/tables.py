"""Tables II and III."""

from collections.abc import Callable, Sequence

from inference.protocol import WordGroup
from training.corpora import Row
from training.markdown import percent, table
from training.speech_text.study import MODALITIES, Answer, Setting, Study

BLOCKS = "123"
GROUP_TITLES = {
    WordGroup.DIGIT: "Digits",
    WordGroup.COMMAND: "Commands",
    WordGroup.LETTER: "Alphabets",
    WordGroup.COMMON: "Common",
    WordGroup.UNCOMMON: "Uncommon",
}


def table_ii(studies: Sequence[Study]) -> str:
    rows = []
    for study in studies:
        for modality in MODALITIES:
            found = [study.confusion(study.answers[modality, setting]) for setting in Setting]
            cells = [f"{percent(each.accuracy)} ({percent(each.balanced_accuracy)})" if each else "–" for each in found]
            rows.append([study.task.name, modality, *cells])
        rows.append([study.task.name, "Takes tested", *(str(len(study.answers[modality, each])) for each in Setting)])
    return "## Table II: accuracy (balanced accuracy), %\n\n" + table(["Task", "Modality", *Setting], rows)


def table_iii(studies: Sequence[Study]) -> str:
    title = "## Table III: accuracy by word group under SID-1, %\n\n"
    if not any(each.row.columns.get("group") in GROUP_TITLES for each in _seen(studies[0], next(iter(MODALITIES)))):
        return title + "This corpus has no word groups (the columns `group` and `block`)."
    columns = {
        **{name: _having(group=group) for group, name in GROUP_TITLES.items()},
        **{f"B{block} uncommon": _having(group=WordGroup.UNCOMMON, block=block) for block in BLOCKS},
        **{f"B{block} all": _having(block=block) for block in BLOCKS},
        "All words": _having(),
    }
    rows = []
    for study in studies:
        for modality in MODALITIES:
            groups = ([each for each in _seen(study, modality) if belongs(each.row)] for belongs in columns.values())
            found = map(study.confusion, groups)
            rows.append([study.task.name, modality, *(percent(each.accuracy if each else None) for each in found)])
    return title + table(["Task", "Modality", *columns], rows)


def _seen(study: Study, modality: str) -> Sequence[Answer]:
    return study.answers[modality, Setting.SID_1]


def _having(**wanted: str) -> Callable[[Row], bool]:
    return lambda row: wanted.items() <= row.columns.items()
