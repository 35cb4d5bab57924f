"""UA-Speech as its owners ship it: ``SPEAKER_B1_CODE_M6.wav`` at any depth."""

import re
from collections.abc import Sequence
from pathlib import Path

from inference.protocol import uaspeech_words
from inference.result import Language
from training.corpora.rows import Row
from training.corpora.scales import UASPEECH

NAME = re.compile(r"(?P<speaker>C?[FM]\d\d)_B(?P<block>[123])_(?P<code>[A-Z]+\d*)_M6")
PREFERRED_COPY = "noisereduce"
INTELLIGIBILITY = {
    **dict.fromkeys(("F05", "M08", "M09", "M10", "M14"), "high"),
    **dict.fromkeys(("F04", "M05", "M11"), "mid"),
    **dict.fromkeys(("F02", "M07", "M16"), "low"),
    **dict.fromkeys(("F03", "M01", "M04", "M12"), "very_low"),
}


def read_uaspeech(recordings: Sequence[Path]) -> list[Row]:
    """Microphone 6. Newer releases hold each take several times over; one copy is read.

    The columns are ``code`` (with its block for an uncommon word), ``group`` and ``block``.
    """
    words = {word.code: word for word in uaspeech_words()}
    preferred = [path for path in recordings if PREFERRED_COPY in path.parts[-4:]]
    rows: dict[str, Row] = {}
    for path in preferred or recordings:
        if not (name := NAME.fullmatch(path.stem)):
            continue
        speaker, block, code = name.groups()
        word = words.get(code) or words.get(f"B{block}_{code}")
        severity = "none" if speaker.startswith("C") else INTELLIGIBILITY.get(speaker)
        if word and severity:
            columns = {"kind": "word", "code": word.code, "group": word.group.value, "block": block}
            rows.setdefault(path.stem, Row(path, speaker, word.text, severity, Language.EN, UASPEECH, columns=columns))
    return list(rows.values())
