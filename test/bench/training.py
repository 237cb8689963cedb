"""The two tabular methods as one would write them in PyTorch. Prints timings as JSON."""

import copy
import json
import math
import sys
import time

import torch
from safetensors.torch import load_file
from torch import nn
from torch.nn import functional as F


def perceptron(widths: list[int]) -> nn.Sequential:
    layers: list[nn.Module] = []
    for inputs, units in zip(widths, widths[1:]):
        layers += [nn.Linear(inputs, units), nn.ReLU()]
    return nn.Sequential(*layers[:-1])


class Softmax(nn.Module):
    def __init__(self, features: int, classes: int, options: dict):
        super().__init__()
        self.layers = perceptron([features, *options["hidden"], classes])

    def forward(self, x: torch.Tensor, y: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        logits = self.layers(x)
        return logits, F.cross_entropy(logits, y)


class ReconstructionNet(nn.Module):
    def __init__(self, features: int, classes: int, options: dict):
        super().__init__()
        widths = [features, *options["hidden"], options["latent"]]
        self.autoencoders = nn.ModuleList(
            nn.Sequential(perceptron(widths), perceptron(widths[::-1])) for _ in range(classes)
        )
        self.log_omega = nn.Parameter(torch.zeros(classes, features))
        self.beta = options["beta"]

    def forward(self, x: torch.Tensor, y: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        errors = (torch.stack([g(x) for g in self.autoencoders], 1) - x[:, None]) ** 2
        logits = -(errors * self.log_omega.exp()).sum(2)
        own = errors.sum(2).gather(1, y[:, None]).mean()
        return logits, F.cross_entropy(logits, y) + self.beta * own


def rate_factor(step: int, steps: int) -> float:
    rising = math.ceil(0.05 * steps)
    if step <= rising:
        return step / rising
    return (1 + math.cos(math.pi * (step - rising) / (steps - rising + 1))) / 2


def main(path: str, method: str, seed: str, options_json: str) -> None:
    options = json.loads(options_json)
    data = load_file(path)
    x, x_validation, x_test = (data[f"{split}.x"] for split in ("train", "validation", "test"))
    y, y_validation, y_test = (data[f"{split}.y"].long() for split in ("train", "validation", "test"))
    torch.manual_seed(int(seed))
    model_class = {"softmax": Softmax, "reconstruction-net": ReconstructionNet}[method]
    model = model_class(x.shape[1], int(y.max()) + 1, options)
    # Made before the clock starts, because the first optimiser imports much of PyTorch.
    optimiser = torch.optim.Adam(model.parameters(), options["learningRate"], fused=True)
    steps = options["epochs"] * math.ceil(len(x) / options["batchSize"])
    schedule = torch.optim.lr_scheduler.LambdaLR(optimiser, lambda step: rate_factor(step + 1, steps))

    started = time.perf_counter()
    best_loss, best_state = math.inf, model.state_dict()
    for _ in range(options["epochs"]):
        # Indexing the tensors is much faster than a DataLoader.
        for rows in torch.randperm(len(x)).split(options["batchSize"]):
            optimiser.zero_grad()
            model(x[rows], y[rows])[1].backward()
            optimiser.step()
            schedule.step()
        with torch.no_grad():
            loss = model(x_validation, y_validation)[1].item()
        if loss < best_loss:
            best_loss, best_state = loss, copy.deepcopy(model.state_dict())
    seconds = time.perf_counter() - started

    model.load_state_dict(best_state)
    with torch.no_grad():
        accuracy = (model(x_test, y_test)[0].argmax(1) == y_test).double().mean().item()
    result = {
        "seconds": seconds,
        "accuracy": accuracy,
        "validationLoss": best_loss,
        "version": torch.__version__,
    }
    print(json.dumps(result))


if __name__ == "__main__":
    main(*sys.argv[1:])
