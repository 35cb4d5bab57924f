"""What the graphs and the decoding loop must agree on."""

from dataclasses import dataclass

WINDOW_FRAMES = 1500
FRAME_S = 0.02
LONGEST_TEXT = 448


@dataclass(frozen=True)
class WhisperSpec:
    width: int
    heads: int
    encoder_layers: int
    decoder_layers: int
    mel_bands: int
    alignment_heads: tuple[tuple[int, int], ...]  # layer and head
    suppressed: tuple[int, ...]
    pause_token: int | None = None  # the token that a tuned model writes for <SIL>

    @property
    def head_size(self) -> int:
        return self.width // self.heads

    def audio_names(self, layer: int) -> tuple[str, str]:
        return f"audio_keys{layer}", f"audio_values{layer}"

    def cache_names(self, layer: int) -> tuple[str, str]:
        return f"keys{layer}", f"values{layer}"
