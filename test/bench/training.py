"""Trains one method in PyTorch as Credence does. Prints timings as JSON."""

import copy
import json
import math
import sys
import time

import torch
from networks import METHODS
from safetensors.torch import load_file
from torch import Tensor, nn


def rate_factor(step: int, steps: int) -> float:
    rising = math.ceil(0.05 * steps)
    if step <= rising:
        return step / rising
    return (1 + math.cos(math.pi * (step - rising) / (steps - rising + 1))) / 2


def load(path: str) -> list[tuple[Tensor, Tensor]]:
    """The train, validation and test splits. Images stay channels-last in memory, which is faster."""
    data = load_file(path)
    splits = [(data[f"{split}.x"], data[f"{split}.y"].long()) for split in ("train", "validation", "test")]
    return [(x.permute(0, 3, 1, 2) if x.dim() == 4 else x, y) for x, y in splits]


@torch.no_grad()
def measure(model: nn.Module, x: Tensor, y: Tensor) -> tuple[float, float]:
    """The loss and the accuracy."""
    model.eval()
    size = 256 if x.dim() == 4 else len(x)
    loss = right = 0.0
    for inputs, labels in zip(x.split(size), y.split(size)):
        logits, mean = model(inputs, labels, 1)
        loss += mean.item() * len(labels)
        right += (logits.argmax(1) == labels).sum().item()
    return loss / len(y), right / len(y)


def main(path: str, method: str, seed: str, options_json: str) -> None:
    options = json.loads(options_json)
    (x, y), validation, test = load(path)
    torch.manual_seed(int(seed))
    model = METHODS[method](list(x.shape[1:]), y.bincount(), options).to(memory_format=torch.channels_last)
    # Made before the clock starts, because the first optimiser imports much of PyTorch.
    optimiser = torch.optim.Adam(model.parameters(), options["learningRate"], fused=True)
    steps = options["epochs"] * math.ceil(len(x) / options["batchSize"])
    schedule = torch.optim.lr_scheduler.LambdaLR(optimiser, lambda step: rate_factor(step + 1, steps))

    started = time.perf_counter()
    best_loss, best_state = math.inf, model.state_dict()
    for _ in range(options["epochs"]):
        model.train()
        # Indexing the tensors is much faster than a DataLoader.
        for rows in torch.randperm(len(x)).split(options["batchSize"]):
            optimiser.zero_grad()
            model(x[rows], y[rows], (schedule.last_epoch + 1) / steps)[1].backward()
            optimiser.step()
            schedule.step()
        loss = measure(model, *validation)[0]
        if loss < best_loss:
            best_loss, best_state = loss, copy.deepcopy(model.state_dict())
    seconds = time.perf_counter() - started

    model.load_state_dict(best_state)
    result = {
        "seconds": seconds,
        "accuracy": measure(model, *test)[1],
        "validationLoss": best_loss,
        "version": torch.__version__,
    }
    print(json.dumps(result))


if __name__ == "__main__":
    main(*sys.argv[1:])
