"""The one training set-up: transformers' Trainer, seeded, batched by length and resumable."""

import itertools
import re
import shutil
import tempfile
import time
from collections.abc import Callable, Collection, Sequence
from pathlib import Path
from typing import Any

import torch
from tqdm import tqdm
from transformers import PreTrainedModel, PrinterCallback, Trainer, TrainerCallback, TrainingArguments

from clausewise.networks.batching import Collate, Fits, always, by_index, shuffled_batches
from clausewise.networks.storing import choose_device
from clausewise.settings import Job, TrainingSettings

_COMPLETE = "complete"


def train(
    name: str,
    network: torch.nn.Module,
    examples: Sequence[Any],
    *,
    collate: Collate,
    length: Callable[[Any], int],
    score: Callable[[], float] | None,
    settings: TrainingSettings,
    job: Job,
    fits: Fits = always,
) -> list[float]:
    """Train `network` in place on `examples`, and return each epoch's score. `name` titles the progress bar.

    `collate` turns a batch into the network's arguments, and `length` gives an example's size for batching. `score` is
    called after each epoch, and the weights that it scores highest are kept; with no `score`, the last are.
    """
    lengths = [length(example) for example in examples]
    size = settings.batch_size // settings.accumulation
    epochs = [
        shuffled_batches(lengths, size, job.seed, epoch, by_index(fits, examples)) for epoch in range(settings.epochs)
    ]
    # All epochs are planned as one list of batches, so resuming is skipping its head.
    plan = list(itertools.chain(*epochs))
    if settings.max_steps:
        plan = plan[: settings.max_steps * settings.accumulation]
    epoch_ends = {-(-done // settings.accumulation) for done in itertools.accumulate(map(len, epochs))}
    freeze(network, settings.frozen_layers, choose_device(job.device))
    with tempfile.TemporaryDirectory() as scratch:
        folder = job.checkpoints or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        arguments = _arguments(folder, settings, job)
        network.to(arguments.device)
        keeper = _KeepBest(network, score, epoch_ends, folder / "best.pt")
        trainer = Trainer(
            model=network,
            args=arguments,
            train_dataset=plan,
            data_collator=lambda batches: collate([examples[index] for index in batches[0]]),
            optimizers=(_optimizer(network, settings), None),
            callbacks=[keeper, _Checkpoints(folder, settings.checkpoint_seconds), _Progress(name, keeper)],
        )
        trainer.remove_callback(PrinterCallback)
        trainer.train(resume_from_checkpoint=_last_checkpoint(folder))
        keeper.restore()
    network.eval()
    return list(keeper.scores.values())


class _OneDevice(TrainingArguments):
    """Trainer would otherwise spread each batch over every GPU, whichever device was asked for."""

    chosen = torch.device("cpu")
    n_gpu = property(lambda self: int(self.chosen.type == "cuda"))

    @property
    def device(self) -> torch.device:
        self._setup_devices  # noqa: B018  (reading it sets accelerate up)
        return self.chosen


def _arguments(folder: Path, settings: TrainingSettings, job: Job) -> Any:
    device = choose_device(job.device)
    arguments = _OneDevice(
        output_dir=str(folder),
        use_cpu=device.type == "cpu",
        seed=job.seed,
        full_determinism=device.type == "cuda",
        bf16=settings.precision == "bfloat16",
        num_train_epochs=1,
        per_device_train_batch_size=1,
        train_sampling_strategy="sequential",
        gradient_accumulation_steps=settings.accumulation,
        warmup_steps=settings.warmup,
        max_grad_norm=settings.max_gradient_norm,
        remove_unused_columns=False,
        dataloader_pin_memory=False,
        save_strategy="no",
        logging_steps=20,
        disable_tqdm=True,
        report_to=[],
    )
    arguments.chosen = device
    if device.type == "cuda" and device.index is not None:
        torch.cuda.set_device(device)
    return arguments


def freeze(network: torch.nn.Module, layers: int, device: torch.device) -> None:
    """Keep the lowest `layers` of a network that will train on `device` as they are. The embeddings are the first."""
    if device.type == "mps":
        # Attention that needs no gradient goes to a kernel of Apple's, which refuses dropout.
        for part in network.modules():
            if isinstance(part, PreTrainedModel):
                part.set_attn_implementation("eager")
    for name, parameter in network.named_parameters():
        if re.search(r"embeddings|^shared\.|encoder\.LayerNorm", name):
            parameter.requires_grad_(layers < 1)
        elif layer := re.search(r"(?:encoder|transformer)\.(?:layer|block)\.(\d+)\.", name):
            parameter.requires_grad_(layers < int(layer[1]) + 2)


def _optimizer(network: torch.nn.Module, settings: TrainingSettings) -> torch.optim.Optimizer:
    groups: dict[tuple[float, float], list[torch.nn.Parameter]] = {}
    for name, parameter in network.named_parameters():
        if parameter.requires_grad:
            is_head = settings.head_learning_rate and not name.startswith("encoder.")
            rate = settings.head_learning_rate if is_head else settings.learning_rate
            groups.setdefault((rate, settings.weight_decay if parameter.ndim > 1 else 0.0), []).append(parameter)
    return torch.optim.AdamW(
        [{"params": group, "lr": rate, "weight_decay": decay} for (rate, decay), group in groups.items()], fused=True
    )


def _last_checkpoint(folder: Path) -> str | None:
    complete = [marker.parent for marker in folder.glob(f"checkpoint-*/{_COMPLETE}")]
    return str(max(complete, key=lambda path: int(path.name.split("-")[1]))) if complete else None


class _Checkpoints(TrainerCallback):
    """Saves by the clock. A kill can cut a checkpoint short, so each is marked once it is whole."""

    def __init__(self, folder: Path, seconds: float) -> None:
        self.folder, self.seconds, self.saved = folder, seconds, time.monotonic()

    def on_step_end(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        due = time.monotonic() - self.saved >= self.seconds
        control.should_save = due and state.global_step < state.max_steps

    def on_save(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        newest = self.folder / f"checkpoint-{state.global_step}"
        (newest / _COMPLETE).touch()
        for older in set(self.folder.glob("checkpoint-*")) - {newest}:
            shutil.rmtree(older)
        self.saved = time.monotonic()


class _KeepBest(TrainerCallback):
    """Scores each epoch, and keeps the scores and the best weights in one file that survives a restart."""

    def __init__(
        self, network: torch.nn.Module, score: Callable[[], float] | None, ends: Collection[int], path: Path
    ) -> None:
        self.network, self.score, self.ends, self.path = network, score, ends, path
        self.scores: dict[int, float] = self._load()["scores"] if path.exists() else {}

    def _load(self) -> dict[str, Any]:
        return torch.load(self.path, map_location="cpu", weights_only=True)

    def on_step_end(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        step = state.global_step
        if self.score is None or step in self.scores or (step not in self.ends and step < state.max_steps):
            return
        self.network.eval()
        self.scores[step] = float(self.score())
        is_best = self.scores[step] >= max(self.scores.values())
        weights = self.network.state_dict() if is_best else self._load()["weights"]
        partial = self.path.with_suffix(".partial")
        with partial.open("wb") as file:
            torch.save({"scores": self.scores, "weights": weights}, file)
        partial.replace(self.path)

    def restore(self) -> None:
        if self.scores:
            self.network.load_state_dict(self._load()["weights"])


class _Progress(TrainerCallback):
    def __init__(self, name: str, keeper: _KeepBest) -> None:
        self.name, self.keeper = name, keeper

    def on_train_begin(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        title = f"{self.name} (resumed)" if state.global_step else self.name
        self.bar = tqdm(desc=title, total=state.max_steps, initial=state.global_step, unit="step", mininterval=2)

    def on_step_end(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        self.bar.update()

    def on_log(self, args: Any, state: Any, control: Any, logs: dict[str, float], **_: Any) -> None:
        if "loss" in logs:
            scores = {"tuning": f"{max(self.keeper.scores.values()):.1f}"} if self.keeper.scores else {}
            self.bar.set_postfix({"loss": f"{logs['loss']:.3f}", **scores}, refresh=False)

    def on_train_end(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        self.bar.close()
