"""Train one network, or take it from an earlier run."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from safetensors.torch import load, save
from torch import Tensor

from inference import __version__
from inference.audio.recording import Samples
from inference.errors import GaeulError
from training import epochs
from training.speech_text.network import SpeechTextNetwork
from training.speech_text.recipes import Recipe
from training.speech_text.rooms import Rooms
from training.speech_text.settings import DETECT, Task
from training.speech_text.words import Word

NEAR_CHANCE = 0.95  # of the loss of a network that guesses


@dataclass(frozen=True)
class Cascade:
    """Both tasks as one answer: the severity network shares out the probability of dysarthria."""

    labels: tuple[str, ...]
    detection: SpeechTextNetwork
    severity: SpeechTextNetwork | None

    def probabilities(self, words: Sequence[Word]) -> NDArray[np.float64]:
        detected = predict(self.detection, words)
        if self.severity is None:
            return detected
        return np.hstack([detected[:, :1], detected[:, 1:] * predict(self.severity, words)])


@dataclass(frozen=True)
class Trainer:
    """Networks are kept in ``folder``, so an interrupted run goes on where it stopped."""

    recipe: Recipe
    folder: Path

    def network(self, words: Sequence[Word], task: Task, *, text: bool) -> SpeechTextNetwork:
        words = [word for word in words if word.duration_s <= self.recipe.longest_s]
        classes = [task.class_of(word.row) for word in words]
        if not words:
            raise GaeulError("experiment_too_small")
        torch.manual_seed(self.recipe.seed)
        network = SpeechTextNetwork(len(task.labels), text=text).to(epochs.best_device())
        takes = [(str(word.row.path), word.row.span, word.row.prompt, word.row.path.stat().st_size) for word in words]
        key = hashlib.sha256(repr((__version__, self.recipe, task, text, takes, classes)).encode()).hexdigest()
        path = self.folder / f"{key[:24]}.safetensors"
        if path.exists():
            network.load_state_dict(load(path.read_bytes()))
        else:
            _train(network, words, classes, len(task.labels), self.recipe)
            self.folder.mkdir(parents=True, exist_ok=True)
            partial = path.with_suffix(".partial")
            partial.write_bytes(save({name: value.cpu().clone() for name, value in network.state_dict().items()}))
            partial.replace(path)
        return network.eval()

    def cascade(self, words: Sequence[Word], severity: Task | None) -> Cascade:
        """Of speech-text networks."""
        detection = self.network(words, DETECT, text=True)
        if severity is None:
            return Cascade(DETECT.labels, detection, None)
        patients = [word for word in words if word.row.level]
        return Cascade((DETECT.labels[0], *severity.labels), detection, self.network(patients, severity, text=True))


def predict(network: SpeechTextNetwork, words: Sequence[Word]) -> NDArray[np.float64]:
    """(take, class) probabilities."""

    def logits(places: Sequence[int]) -> Tensor:
        return network.attend([words[place].mel for place in places], [words[place].letters for place in places])[0]

    return epochs.probabilities(logits, range(len(words))) if words else np.empty((0, network.classes))


def _train(network: SpeechTextNetwork, words: Sequence[Word], classes: list[int], count: int, recipe: Recipe) -> None:
    random = np.random.default_rng(recipe.seed)
    train, validation = epochs.set_aside(range(len(words)), recipe.seed)
    rooms = Rooms(words, classes) if recipe.swap_rooms else None

    def mel(place: int) -> Samples:
        if rooms is None:
            return words[place].mel
        # A validation take keeps one swapped room, so that epochs are compared on the same sound.
        return rooms.swap(words[place], random if network.training else np.random.default_rng(place))

    def logits(places: Sequence[int]) -> Tensor:
        return network.attend([*map(mel, places)], [words[place].letters for place in places])[0]

    def fit(stop_patience: int, plateau_patience: int) -> float:
        return epochs.fit(
            network,
            torch.optim.Adam(network.parameters(), recipe.learning_rate, fused=True),
            epochs.Examples(logits, classes, [len(word.mel) for word in words], train, validation),
            epochs.Schedule(recipe.batch_size, recipe.epochs, stop_patience, plateau_patience),
            epochs.balancing_weights(classes, count) if recipe.balanced else None,
        )

    loss = fit(recipe.stop_patience, recipe.plateau_patience)
    # With no room to go by, the loss can lie flat for longer than the patience.
    if rooms and validation and loss > NEAR_CHANCE * np.log(count):
        fit(recipe.epochs, recipe.epochs)
