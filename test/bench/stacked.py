"""The methods with several networks, made as fast as PyTorch allows: one batched product for each layer of all of them."""

import math

import torch
from networks import cnn
from torch import Tensor, nn
from torch.nn import functional as F


class Stack(nn.Module):
    """[members, batch, inputs] to [members, batch, units], with ReLUs between the layers."""

    def __init__(self, members: int, widths: list[int]):
        super().__init__()

        def drawn(inputs: int, *shape: int) -> Tensor:
            return (2 * torch.rand(members, *shape) - 1) / inputs**0.5

        pairs = list(zip(widths, widths[1:]))
        self.kernels = nn.ParameterList(drawn(a, a, b) for a, b in pairs)
        self.biases = nn.ParameterList(drawn(a, 1, b) for a, b in pairs)

    def forward(self, x: Tensor) -> Tensor:
        x = x.expand(len(self.kernels[0]), -1, -1)
        for i, (kernel, bias) in enumerate(zip(self.kernels, self.biases)):
            x = torch.baddbmm(bias, x.relu_() if i else x, kernel)
        return x


class ReconstructionNet(nn.Module):
    def __init__(self, shape: list[int], counts: Tensor, options: dict):
        super().__init__()
        size, hidden, latent = math.prod(shape), options["hidden"], options["latent"]
        images = len(shape) > 1
        self.layers = nn.Sequential(
            nn.Sequential(cnn(shape), nn.Linear(128, latent)) if images else Stack(len(counts), [size, *hidden, latent]),
            Stack(len(counts), [latent, *hidden[::-1], size]),
            nn.Sigmoid() if images else nn.Identity(),
        )
        scale = min(1, 64 / size) if images else 1
        self.log_omega = nn.Parameter(torch.full((len(counts), size, 1), math.log(scale)))
        self.beta = options["beta"] * (scale / 4 if images else 1)

    def forward(self, x: Tensor, y: Tensor, progress: float) -> tuple[Tensor, Tensor]:
        errors = (self.layers(x) - x.flatten(1)).square()
        logits = -(errors @ self.log_omega.exp())[..., 0].T
        return logits, F.cross_entropy(logits, y) + self.beta * errors.sum(2).gather(0, y[None]).mean()


class DeepEnsemble(nn.Module):
    """For tables."""

    def __init__(self, shape: list[int], counts: Tensor, options: dict):
        super().__init__()
        self.members = Stack(options["members"], [*shape, *options["hidden"], len(counts)])

    def forward(self, x: Tensor, y: Tensor, progress: float) -> tuple[Tensor, Tensor]:
        logits = self.members(x)
        return logits.detach().softmax(2).mean(0).log(), F.cross_entropy(logits.flatten(0, 1), y.repeat(len(logits)))


STACKED = {"reconstruction-net": ReconstructionNet, "deep-ensemble": DeepEnsemble}
