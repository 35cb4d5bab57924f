"""Whisper's tokens."""

import string
from collections.abc import Sequence
from functools import lru_cache

from tokenizers import Tokenizer

from inference.errors import GaeulError
from inference.result import Language

SPACE = "Ġ"  # how the byte-level vocabulary writes a leading space
CAPTION_SIGNS = tuple("([{<*♪♫")  # quotation marks and dashes open speech
REMEMBERED_TEXTS = 4096


class Vocabulary:
    def __init__(self, definition: str) -> None:
        self._tokenizer = Tokenizer.from_str(definition)
        self._tokenizer.encode_special_tokens = True  # a prompt that spells one out is still only text
        self.encode = lru_cache(REMEMBERED_TEXTS)(self._encode)
        self.end = self._special("endoftext")
        self.no_speech = self._special("notimestamps") - 1  # checkpoints differ on its name

    def opening(self, language: Language) -> tuple[int, ...]:
        """All that the decoder is given before its own words."""
        return tuple(self._special(name) for name in ("startoftranscript", language, "transcribe", "notimestamps"))

    def _encode(self, text: str) -> tuple[int, ...]:
        return tuple(self._tokenizer.encode(f" {text}", add_special_tokens=False).ids) if text else ()

    def decode(self, tokens: Sequence[int]) -> str:
        """The bytes are joined first, since one syllable can span tokens."""
        return str(self._tokenizer.decode(list(tokens))).replace("\ufffd", "").strip()

    def starts_word(self, token: int) -> bool:
        return token >= self.end or str(self._tokenizer.id_to_token(token)).startswith(SPACE)

    def is_punctuation(self, token: int) -> bool:
        return not str(self._tokenizer.decode([token])).strip(string.punctuation + " ")

    def opens_caption(self, token: int) -> bool:
        return self.decode([token]).startswith(CAPTION_SIGNS)

    def cases(self, token: int) -> list[int]:
        """The token, and the same letters in lower case and with a capital, where those are tokens too."""
        text = self.decode([token]) if self.starts_word(token) else ""
        others = (self.encode(form) for form in (text.lower(), text.capitalize()))
        return sorted({token, *(other[0] for other in others if len(other) == 1)})

    def _special(self, name: str) -> int:
        token = self._tokenizer.token_to_id(f"<|{name}|>")
        if token is None:
            raise GaeulError("token_missing", name=name)
        return token
