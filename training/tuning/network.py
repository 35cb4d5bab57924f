"""Whisper in torch, hearing what the application's graphs hear: the speech, and its padding thinned out.

A batch is packed end to end, so that short examples are not filled out. Only attention takes its examples apart.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional
from transformers import AttentionInterface, WhisperModel
from transformers.utils.logging import disable_progress_bar

from inference.recogniser.mel import window_mel
from inference.recogniser.padding import Layout, thin_padding
from training.tuning.examples import Example, Speller
from training.tuning.settings import Method, Settings

ATTENTION = "fitted_window"
ADAPTED = ("q_proj", "v_proj", "out_proj", "fc1")


@dataclass
class _Packing:
    layouts: list[Layout]
    tokens: list[int]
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

    def forward(self, examples: Sequence[Example], listening: list[Tensor] | None = None) -> Tensor:
        """The log-probability of each token of each label, end to end.

        ``listening`` is given each decoder layer's attention to each example in turn, shaped (head, token, key).
        """
        openings = [self.speller.vocabulary.opening(example.language) for example in examples]
        labels = [self.speller.tokens(example) for example in examples]
        texts = [opening + label[:-1] for opening, label in zip(openings, labels, strict=True)]
        layouts = [thin_padding(example.window_frames, self.whisper.config.d_model) for example in examples]
        packing = _Packing(layouts, list(map(len, texts)), listening)
        heard = self._encode(examples, packing)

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

    def _encode(self, examples: Sequence[Example], packing: _Packing) -> Tensor:
        encoder, inputs = self.whisper.encoder, []
        for example, layout in zip(examples, packing.layouts, strict=True):
            mel = torch.from_numpy(window_mel(example.samples, example.window_frames, encoder.num_mel_bins))
            convolved = functional.gelu(encoder.conv2(functional.gelu(encoder.conv1(mel.to(self.pause)))))
            inputs.append(convolved.mT[:, layout.sources] + encoder.embed_positions.weight[layout.positions])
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
    frames = [len(layout.positions) for layout in packing.layouts]
    asked = packing.tokens if module.is_decoder else frames
    held = packing.tokens if module.is_causal else frames
    mixed = []
    for layout, queries, keys, values in zip(
        packing.layouts, query[0].split(asked, 1), key[0].split(held, 1), value[0].split(held, 1), strict=True
    ):
        scores = queries @ keys.mT * scaling
        if module.is_causal:
            scores = scores + torch.full_like(scores[0], -torch.inf).triu(1)
        else:
            scores = scores + torch.from_numpy(layout.log_counts).to(scores)
        weights = scores.softmax(dim=2)
        if packing.listening is not None and module.is_decoder and not module.is_causal:
            packing.listening.append(weights)
        mixed.append(weights @ values)
    return torch.cat(mixed, dim=1).transpose(0, 1)[None], None
