"""Fits each post-hoc method on a given perceptron in PyTorch, and scores the test rows. Prints JSON."""

import json
import sys
import time

import torch
from safetensors.torch import load_file
from torch import Tensor
from torch.nn import functional as F
from training import load

(x, y), (x_validation, y_validation), (x_test, _) = load(sys.argv[1])
weights = load_file(sys.argv[2])
x, y = x[:20_000], y[:20_000]


def base(rows: Tensor) -> tuple[Tensor, Tensor]:
    """The features and the logits."""
    for layer in ("dense1", "dense2"):
        rows = (rows @ weights[f"{layer}.kernel"] + weights[f"{layer}.bias"]).relu()
    return rows, rows @ weights["logits.kernel"] + weights["logits.bias"]


def temperature_scaling() -> Tensor:
    logits = base(x_validation)[1]
    log_temperature = torch.zeros(1, requires_grad=True)
    optimiser = torch.optim.LBFGS([log_temperature], line_search_fn="strong_wolfe")

    def closure() -> Tensor:
        optimiser.zero_grad()
        loss = F.cross_entropy(logits / log_temperature.exp(), y_validation)
        loss.backward()
        return loss

    optimiser.step(closure)
    return torch.special.entr((base(x_test)[1] / log_temperature.detach().exp()).softmax(1)).sum(1)


def energy() -> Tensor:
    return -base(x_test)[1].logsumexp(1)


def knn() -> Tensor:
    bank = F.normalize(base(x[:10_000])[0])
    parts = F.normalize(base(x_test)[0]).split(1024)
    return torch.cat([(2 - 2 * (part @ bank.T).topk(10).values[:, -1]).relu().sqrt() for part in parts])


def relative_mahalanobis() -> Tensor:
    features, rows = base(x)[0].double(), base(x_test)[0].double()
    variances = features.var(0)
    ridge = 1e-3 * torch.diag(variances + 1e-3 * variances.mean())

    def nearest(means: Tensor, centred: Tensor) -> Tensor:
        whiten = torch.linalg.cholesky(0.999 * centred.T.cov() + ridge).inverse().T
        return torch.cdist(rows @ whiten, means @ whiten).square().min(1).values

    means = torch.stack([features[y == c].mean(0) for c in y.unique()])
    return nearest(means, features - means[y]) - nearest(features.mean(0, keepdim=True), features)


def vim() -> Tensor:
    (features, logits), (rows, own) = base(x), base(x_test)
    variances, directions = torch.linalg.eigh(features.T.cov().double())
    minor = directions[:, : len(variances) - (variances > 1e-6 * variances[-1]).sum() // 2].float()
    mean = features.mean(0)
    alpha = (logits.max(1).values - logits.mean(1)).mean() / ((features - mean) @ minor).norm(dim=1).mean()
    return alpha * ((rows - mean) @ minor).norm(dim=1) - own.logsumexp(1)


# The first optimiser imports much of PyTorch.
torch.optim.LBFGS([torch.zeros(1, requires_grad=True)])
results = {}
for method in (temperature_scaling, energy, knn, relative_mahalanobis, vim):
    started = time.perf_counter()
    mean_score = method().mean().item()
    results[method.__name__.replace("_", "-")] = {"seconds": time.perf_counter() - started, "mean": mean_score}
print(json.dumps(results))
