"""Whisper in torch, hearing what the application's graphs hear: the speech, and a summary of the padding after it.

A batch is packed end to end, so that nothing is spent on padding. Only attention takes its examples apart.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional
from transformers import AttentionInterface, WhisperModel
from transformers.utils.logging import disable_progress_bar

from inference.audio.files import read_recording
from inference.audio.recording import Samples
from inference.graphs.padding import FRAMES_PER_STRETCH, KEYS_PER_STRETCH, summarise
from inference.recogniser.mel import window_mel
from inference.recogniser.spec import FRAME_S, WINDOW_FRAMES
from resources import PRIMER
from training.tuning.examples import Example, Speller
from training.tuning.settings import Method, Settings

ATTENTION = "fitted_window"
ADAPTED = ("q_proj", "v_proj", "out_proj", "fc1")


@dataclass
class _Packing:
    frames: list[int]
    tokens: list[int]
    padding: Mapping[nn.Module, tuple[Tensor, Tensor, Tensor]]  # keys, values and log counts
    memories: dict[nn.Module, tuple[Tensor, Tensor]] | None = None  # if given, is told each attention's keys and values
    listening: list[Tensor] | None = None  # if given, is told each cross attention's weights


class TunableWhisper(nn.Module):
    def __init__(self, folder: Path, settings: Settings) -> None:
        super().__init__()
        disable_progress_bar()
        AttentionInterface.register(ATTENTION, _attend)
        self.speller = Speller((folder / "tokenizer.json").read_text(encoding="utf-8"))
        self.whisper: Any = WhisperModel.from_pretrained(
            folder, attn_implementation=ATTENTION, dtype=torch.float32, use_safetensors=True, local_files_only=True
        )
        self.whisper.encoder.embed_positions.requires_grad_(False)
        if settings.method is Method.LORA:
            from peft import LoraConfig, inject_adapter_in_model

            torch.manual_seed(settings.seed)
            lora = LoraConfig(r=settings.rank, lora_alpha=2 * settings.rank, target_modules=list(ADAPTED))
            inject_adapter_in_model(lora, self.whisper)
        # A comma already falls where pauses do, and already lets a sentence go on.
        self.pause = nn.Parameter(self.whisper.decoder.embed_tokens.weight[self.speller.comma].detach().clone())
        self._padding: dict[nn.Module, tuple[Tensor, Tensor, Tensor]] = {}

    def forward(self, examples: Sequence[Example], listening: list[Tensor] | None = None) -> Tensor:
        """The log-probability of each token of each label, end to end.

        ``listening`` is given each decoder layer's attention to each example in turn, shaped (head, token, key).
        """
        openings = [self.speller.vocabulary.opening(example.language) for example in examples]
        labels = [self.speller.tokens(example) for example in examples]
        texts = [opening + label[:-1] for opening, label in zip(openings, labels, strict=True)]
        frames = [example.window_frames for example in examples]
        packing = _Packing(frames, list(map(len, texts)), self._padding, listening=listening)
        heard = self._encode([example.samples for example in examples], packing)

        decoder = self.whisper.decoder
        tokens = self._integers([token for text in texts for token in text])
        states = torch.where((tokens == self.speller.pause)[:, None], self.pause, decoder.embed_tokens.weight[tokens])
        positions = self._integers([place for text in texts for place in range(len(text))])
        states = (states + decoder.embed_positions.weight[positions])[None]
        for layer in decoder.layers:
            states = layer(states, None, heard, use_cache=False, packing=packing)
        by_example = decoder.layer_norm(states)[0].split(packing.tokens)
        states = torch.cat([own[-len(label) :] for own, label in zip(by_example, labels, strict=True)])
        logits = functional.linear(states, decoder.embed_tokens.weight)
        logits[:, self.speller.pause] = states @ self.pause
        targets = self._integers([token for label in labels for token in label])
        return -functional.cross_entropy(logits.float(), targets, reduction="none")

    @torch.no_grad()
    def summarise_padding(self) -> None:
        """As building a bundle does. The summary depends on the weights, so it is renewed as they change."""
        primer = read_recording(PRIMER)
        memories: dict[nn.Module, tuple[Tensor, Tensor]] = {}
        packing = _Packing([WINDOW_FRAMES], [1], {}, memories)
        heard = self._encode([primer.samples], packing)
        for layer in self.whisper.decoder.layers:
            layer.encoder_attn(heard[:, :1], key_value_states=heard, packing=packing)
        for module, (keys, values) in memories.items():
            summary = summarise(keys.mT.cpu().numpy(), values.cpu().numpy(), round(primer.duration_s / FRAME_S))
            parts = summary.keys.transpose(0, 2, 1), summary.values, summary.log_counts
            keys, values, log_counts = (torch.tensor(part).to(self.pause).contiguous() for part in parts)
            self._padding[module] = keys, values, log_counts

    def _encode(self, sounds: Sequence[Samples], packing: _Packing) -> Tensor:
        encoder, inputs = self.whisper.encoder, []
        for samples, frames in zip(sounds, packing.frames, strict=True):
            mel = torch.from_numpy(window_mel(samples, frames, encoder.num_mel_bins)).to(self.pause)
            convolved = functional.gelu(encoder.conv2(functional.gelu(encoder.conv1(mel))))
            inputs.append(convolved.mT + encoder.embed_positions.weight[:frames])
        states = torch.cat(inputs, dim=1)
        for layer in encoder.layers:
            states = layer(states, None, packing=packing)
        heard: Tensor = encoder.layer_norm(states)
        return heard

    def _integers(self, values: list[int]) -> Tensor:
        return torch.tensor(values, device=self.pause.device)


def _attend(
    module: Any, query: Tensor, key: Tensor, value: Tensor, mask: None, *, packing: _Packing, scaling: float, **_: Any
) -> tuple[Tensor, None]:
    """Attention within each example of a packed batch. Tensors are shaped (1, head, position, channel)."""
    if packing.memories is not None:
        packing.memories[module] = key[0], value[0]
    asked = packing.tokens if module.is_decoder else packing.frames
    held = packing.tokens if module.is_causal else packing.frames
    mixed = []
    for queries, keys, values in zip(
        query[0].split(asked, 1), key[0].split(held, 1), value[0].split(held, 1), strict=True
    ):
        scores = queries @ keys.mT * scaling
        if module.is_causal:
            scores = scores + torch.full_like(scores[0], -torch.inf).triu(1)
        elif module in packing.padding:
            beyond = -(-keys.shape[1] // FRAMES_PER_STRETCH) * KEYS_PER_STRETCH
            more_keys, more_values, log_counts = packing.padding[module]
            scores = torch.cat([scores, queries @ more_keys[:, beyond:].mT * scaling + log_counts[..., beyond:]], dim=2)
            values = torch.cat([values, more_values[:, beyond:]], dim=1)
        weights = scores.softmax(dim=2)
        if packing.listening is not None and module.is_decoder and not module.is_causal:
            packing.listening.append(weights)
        mixed.append(weights @ values)
    return torch.cat(mixed, dim=1).transpose(0, 1)[None], None
