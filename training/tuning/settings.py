"""How a Whisper is tuned."""

from dataclasses import dataclass
from enum import StrEnum


class Method(StrEnum):
    LORA = "lora"
    FULL = "full"


@dataclass(frozen=True)
class Settings:
    method: Method
    learning_rate: float
    batch_size: int = 8  # over all processes
    epochs: float = 3
    steps: int | None = None  # in place of the epochs
    rank: int = 8
    splice_share: float = 0.6  # of the examples draw a fault to be planted in them
    replay_share: float = 0.125  # of the examples come from the replayed corpus, if there is one
    save_every: int = 100
    seed: int = 0


PRESETS = {
    "lora": Settings(Method.LORA, 5e-4),
    "full": Settings(Method.FULL, 1e-5),
    # Choi, Lee and Koo give the optimiser, its rate and the batch size, but not how long they trained.
    "paper": Settings(Method.FULL, 5e-4, splice_share=0),
}
