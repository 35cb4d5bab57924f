"""What the patient is asked to read. A protocol is a TOML file."""

import unicodedata
from dataclasses import dataclass
from pathlib import Path

import msgspec

import resources
from inference.errors import GaeulError
from inference.result import Language

FOLDER = resources.ROOT / "protocols"
CUSTOM = "custom"


@dataclass(frozen=True)
class Prompt:
    text: str
    language: Language
    variants: tuple[tuple[str, str], ...] = ()  # a part of the text, and another accepted reading of it
    pauses_after: tuple[int, ...] | None = None  # indices of words; None derives them from the clauses

    def __post_init__(self) -> None:
        object.__setattr__(self, "text", " ".join(unicodedata.normalize("NFC", self.text).split()))


@dataclass(frozen=True)
class Protocol:
    name: str
    language: Language
    prompts: tuple[Prompt, ...]
    passage: bool = False  # the prompts run on as one text, so one recording may hold them all
    provisional: bool = False  # unlike the material that the default grader was fitted on


def builtin_protocols() -> list[str]:
    return sorted(path.stem for path in FOLDER.glob("*.toml"))


def load_protocol(name_or_path: str) -> Protocol:
    """A built-in protocol by its name, or a protocol file."""
    path = FOLDER / f"{name_or_path}.toml" if name_or_path in builtin_protocols() else Path(name_or_path)
    if not path.is_file():
        raise GaeulError("protocol_unknown", name=name_or_path, known=", ".join(builtin_protocols()))
    try:
        table = msgspec.toml.decode(path.read_text(encoding="utf-8-sig"))
        prompts = [{"language": table.get("language")} | prompt for prompt in table.get("prompts", ())]
        return msgspec.convert({"name": path.stem} | table | {"prompts": prompts}, Protocol)
    except (msgspec.DecodeError, UnicodeDecodeError, TypeError) as error:
        raise GaeulError("protocol_invalid", path=str(path), cause=str(error)) from None
