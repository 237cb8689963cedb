"""Trains one method in PyTorch as Credence does: training.py ARRAYS METHOD FORM OPTIONS. Prints timings as JSON.

The form `idiomatic` has a module for each class or member. `stacked` batches those, with channels last,
and `compiled` also uses torch.compile, whose compiling is not timed.
"""

import copy
import json
import math
import sys
import time

import torch
from networks import METHODS, Cupid
from safetensors.torch import load_file
from stacked import STACKED
from torch import Tensor, nn


def rate_factor(step: int, steps: int) -> float:
    rising = math.ceil(0.05 * steps)
    if step <= rising:
        return step / rising
    return (1 + math.cos(math.pi * (step - rising) / (steps - rising + 1))) / 2


def load(path: str) -> list[tuple[Tensor, Tensor]]:
    """The train, validation and test splits."""
    data = load_file(path)
    splits = [(data[f"{split}.x"], data[f"{split}.y"].long()) for split in ("train", "validation", "test")]
    return [(x.permute(0, 3, 1, 2) if x.dim() == 4 else x, y) for x, y in splits]


@torch.no_grad()
def measure(model: nn.Module, x: Tensor, y: Tensor) -> tuple[float, float]:
    """The loss and the accuracy."""
    model.eval()
    size = 128 if x.dim() == 4 else 2048
    loss = right = 0.0
    for inputs, labels in zip(x.split(size), y.split(size)):
        logits, mean = model(inputs, labels, 1.0)
        loss += mean.item() * len(labels)
        right += (logits.argmax(1) == labels).sum().item()
    return loss / len(y), right / len(y)


def train(model: nn.Module, splits: list[tuple[Tensor, Tensor]], options: dict) -> list[dict]:
    (x, y), validation, _ = splits
    # Made before the clock starts, because the first optimiser imports much of PyTorch.
    optimiser = torch.optim.Adam(model.parameters(), options["learningRate"], fused=True)
    steps = options["epochs"] * math.ceil(len(x) / options["batchSize"])
    schedule = torch.optim.lr_scheduler.LambdaLR(optimiser, lambda step: rate_factor(step + 1, steps))

    started, history = time.perf_counter(), []
    best_loss, best_state = math.inf, model.state_dict()
    for _ in range(options["epochs"]):
        model.train()
        # Indexing the tensors is much faster than a DataLoader.
        for rows in torch.randperm(len(x)).split(options["batchSize"]):
            optimiser.zero_grad()
            # A number that changed would have a compiled model compiled again.
            progress = (schedule.last_epoch + 1) / steps if "klWeight" in options else 1.0
            model(x[rows], y[rows], progress)[1].backward()
            optimiser.step()
            schedule.step()
        loss = measure(model, *validation)[0]
        if loss < best_loss:
            best_loss, best_state = loss, copy.deepcopy(model.state_dict())
        history.append({"seconds": time.perf_counter() - started, "validationLoss": loss})
    model.load_state_dict(best_state)
    return history


def main(path: str, method: str, form: str, options_json: str) -> None:
    options, splits = json.loads(options_json), load(path)
    torch.manual_seed(0)
    layout = torch.contiguous_format if form == "idiomatic" else torch.channels_last
    splits = [(x.contiguous(memory_format=layout) if x.dim() == 4 else x, y) for x, y in splits]
    x, y = splits[0]
    methods = METHODS if form == "idiomatic" else METHODS | STACKED
    own = options.get("base", options)
    model = methods["softmax" if method == "cupid" else method](list(x.shape[1:]), y.bincount(), own)
    model = model.to(memory_format=layout)
    if method == "cupid":
        train(model, splits, own)
        with torch.no_grad():
            splits = [(torch.cat([model.backbone(part) for part in x.split(256)]), y) for x, y in splits]
        model = Cupid(model.head, *splits[1], options)
    if form == "compiled":
        initial = copy.deepcopy(model.state_dict())
        model.compile(dynamic=False)
        train(model, splits, options | {"epochs": 1})
        measure(model, *splits[2])
        model.load_state_dict(initial)

    history = train(model, splits, options)
    print(json.dumps({"history": history, "accuracy": measure(model, *splits[2])[1]}))


if __name__ == "__main__":
    main(*sys.argv[1:])
