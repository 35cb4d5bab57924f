"""TORGO as its owners ship it: ``SPEAKER/SessionN/wav_headMic/NNNN.wav`` with ``prompts/NNNN.txt``."""

import re
from collections.abc import Sequence
from pathlib import Path

from inference.result import Language
from training.corpora.rows import Row
from training.corpora.scales import TORGO

MICROPHONE = "wav_headMic"
WAV_HEADER_BYTES = 44
SEVERITIES = {
    **dict.fromkeys(("FC01", "FC02", "FC03", "MC01", "MC02", "MC03", "MC04"), "none"),
    **dict.fromkeys(("F04", "M03"), "mild"),
    **dict.fromkeys(("F03", "M05"), "moderate"),
    **dict.fromkeys(("F01", "M01", "M02", "M04"), "severe"),
}


def read_torgo(recordings: Sequence[Path]) -> list[Row]:
    """The head microphone's words and sentences. Instructions, pictures, bad takes and empty files are left out."""
    rows = []
    for path in recordings:
        session = path.parent.parent
        speaker = session.parent.name
        if path.parent.name != MICROPHONE or speaker not in SEVERITIES or path.stat().st_size <= WAV_HEADER_BYTES:
            continue
        if prompt := _prompt(session / "prompts" / f"{path.stem}.txt"):
            columns = {"kind": "sentence" if " " in prompt else "word", "session": session.name}
            rows.append(Row(path, speaker, prompt, SEVERITIES[speaker], Language.EN, TORGO, columns=columns))
    return rows


def _prompt(path: Path) -> str | None:
    if not path.is_file():
        return None
    text = " ".join(re.sub(r"\[[^\]]*\]?", " ", path.read_text(encoding="utf-8-sig", errors="replace")).split())
    return None if re.search(r"\bxxx\b|\.jpe?g\b", text, re.IGNORECASE) else text
