"""How a network is trained."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Recipe:
    learning_rate: float
    batch_size: int
    epochs: int  # at most
    stop_patience: int  # epochs without a better validation loss
    plateau_patience: int  # the same, before the learning rate falls to a tenth
    balanced: bool  # every class weighs the same in the loss
    longest_s: float = 10.0  # longer words are tested but not trained on
    swap_rooms: bool = False
    seed: int = 0


RECIPES = {
    # As published, so training stops before the learning rate can fall. The batch size and epochs are not given.
    "paper": Recipe(learning_rate=1e-4, batch_size=32, epochs=100, stop_patience=3, plateau_patience=5, balanced=False),
    # For some hundreds of takes, where an epoch is too few steps for the paper's rate and patience.
    "small": Recipe(learning_rate=1e-3, batch_size=16, epochs=20, stop_patience=5, plateau_patience=2, balanced=True),
}
