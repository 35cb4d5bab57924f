"""The training loop, on as many processes as accelerate has launched."""

from collections.abc import Sequence
from pathlib import Path

import torch
from safetensors.torch import load_file, save_file

from inference.bundles.bundle import digest
from inference.errors import GaeulError
from training.progress import progress
from training.tuning.batches import Batches
from training.tuning.examples import Example
from training.tuning.network import TunableWhisper
from training.tuning.processes import join_processes
from training.tuning.settings import Settings

WARM_UP_SHARE = 0.1
LARGEST_GRADIENT = 1.0
MOMENTS = ("step", "exp_avg", "exp_avg_sq")


def tune(
    folder: Path, examples: Sequence[Example], replay: Sequence[Example], settings: Settings, work: Path
) -> TunableWhisper:
    """Tune the checkpoint in ``folder``, going on from where the same run last saved itself in ``work``."""
    accelerator = join_processes()
    share, shares = accelerator.process_index, accelerator.num_processes
    if settings.batch_size < shares:
        raise GaeulError("tuning_batch_small", processes=shares)
    network = TunableWhisper(folder, settings).to(accelerator.device)
    batches = Batches(examples, replay, settings, network.speller)
    tuned = {name: weight for name, weight in network.named_parameters() if weight.requires_grad}
    adam = torch.optim.AdamW(tuned.values(), settings.learning_rate)
    saved = work / f"checkpoint-{batches.fingerprint(digest(folder / 'model.safetensors'))}.safetensors"
    done = _restore(saved, tuned, adam) if saved.exists() else 0
    if len(set(accelerator.gather(torch.tensor([done], device=accelerator.device)).tolist())) > 1:
        raise GaeulError("tuning_checkpoints_differ", path=str(work))
    shared, optimiser = accelerator.prepare(network, adam)

    bar = progress(range(done, batches.steps), "Tuning", batches.steps, done, shown=accelerator.is_main_process)
    for step in bar:
        batch = batches[step]
        tokens = sum(len(network.speller.tokens(example)) for example in batch)
        # Gradients are averaged over the processes, so this gives the mean over the whole batch's tokens.
        loss = -shared(batch[share::shares]).sum() * shares / tokens
        accelerator.backward(loss)
        mean_loss = float(accelerator.reduce(loss.detach(), "mean"))
        if not mean_loss < torch.inf:
            raise GaeulError("tuning_diverged", step=step + 1)
        accelerator.clip_grad_norm_(tuned.values(), LARGEST_GRADIENT)
        adam.param_groups[0]["lr"] = settings.learning_rate * rate_share(step, batches.steps)
        optimiser.step()
        optimiser.zero_grad()
        bar.set_postfix(loss=f"{mean_loss:.2f}", refresh=False)
        if ((step + 1) % settings.save_every == 0 or step + 1 == batches.steps) and accelerator.is_local_main_process:
            _save(saved, tuned, adam, step + 1)
    accelerator.wait_for_everyone()
    accelerator.unwrap_model(shared, keep_fp32_wrapper=False)
    accelerator.free_memory()
    return network


def rate_share(step: int, steps: int) -> float:
    """Up in a straight line, then down to nothing."""
    warm_up = max(round(steps * WARM_UP_SHARE), 1)
    return min((step + 1) / warm_up, (steps - step) / max(steps - warm_up, 1), 1)


def _save(path: Path, tuned: dict[str, torch.nn.Parameter], adam: torch.optim.AdamW, done: int) -> None:
    tensors = {"done": torch.tensor(done)} | {name: weight.detach() for name, weight in tuned.items()}
    for name, weight in tuned.items():
        tensors |= {f"{name}/{moment}": value for moment, value in adam.state[weight].items()}
    path.parent.mkdir(parents=True, exist_ok=True)
    save_file(tensors, path.with_suffix(".part"))
    path.with_suffix(".part").replace(path)


@torch.no_grad()
def _restore(path: Path, tuned: dict[str, torch.nn.Parameter], adam: torch.optim.AdamW) -> int:
    tensors = load_file(path)
    for name, weight in tuned.items():
        weight.copy_(tensors[name])
    state = {
        index: {moment: tensors[f"{name}/{moment}"].clone() for moment in MOMENTS}
        for index, name in enumerate(tuned)
        if f"{name}/step" in tensors
    }
    adam.load_state_dict({"state": state, "param_groups": adam.state_dict()["param_groups"]})
    return int(tensors["done"])
