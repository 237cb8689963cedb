"""Each trained method as one would write it in PyTorch. A module gives its logits and its loss."""

import math

import torch
from torch import Tensor, nn
from torch.distributions import Dirichlet, kl_divergence
from torch.nn import functional as F
from torchvision.models import resnet18


def perceptron(widths: list[int]) -> nn.Sequential:
    """Each layer has a ReLU."""
    return nn.Sequential(*(m for a, b in zip(widths, widths[1:]) for m in (nn.Linear(a, b), nn.ReLU())))


def cnn(shape: list[int]) -> nn.Sequential:
    def conv(inputs: int, units: int, size: int, stride: int) -> list[nn.Module]:
        layer = nn.Conv2d(inputs, units, size, stride, size // 2, bias=False)
        return [layer, nn.BatchNorm2d(units), nn.ReLU(inplace=True)]

    layers = conv(shape[0], 32, 5, 2) + conv(32, 32, 3, 1)
    units, side = 32, math.ceil(shape[1] / 2)
    while side > 8:
        layers += conv(units, min(128, 2 * units), 3, 2)
        units, side = min(128, 2 * units), math.ceil(side / 2)
    return nn.Sequential(*layers, nn.Flatten(), nn.Linear(units * side**2, 128), nn.BatchNorm1d(128), nn.ReLU())


def backbone(shape: list[int], options: dict) -> tuple[nn.Module, int]:
    if options["architecture"] == "resnet18":
        network = resnet18()
        network.fc = nn.Identity()
        return network, 512
    if len(shape) > 1:
        return cnn(shape), 128
    return perceptron([*shape, *options["hidden"]]), options["hidden"][-1]


class Softmax(nn.Module):
    def __init__(self, shape: list[int], counts: Tensor, options: dict):
        super().__init__()
        self.backbone, width = backbone(shape, options)
        self.dropout = nn.Dropout(options["rate"]) if "rate" in options else nn.Identity()
        self.head = nn.Linear(width, len(counts))

    def forward(self, x: Tensor, y: Tensor, progress: float) -> tuple[Tensor, Tensor]:
        logits = self.head(self.dropout(self.backbone(x)))
        return logits, F.cross_entropy(logits, y)


class ReconstructionNet(nn.Module):
    def __init__(self, shape: list[int], counts: Tensor, options: dict):
        super().__init__()
        size, hidden, latent = math.prod(shape), options["hidden"], options["latent"]

        def linear_end(widths: list[int]) -> nn.Module:
            return perceptron(widths)[:-1]

        images = len(shape) > 1
        self.shared = nn.Sequential(cnn(shape), nn.Linear(128, latent)) if images else nn.Identity()
        self.own = nn.ModuleList(
            nn.Sequential(
                nn.Identity() if images else linear_end([size, *hidden, latent]),
                linear_end([latent, *hidden[::-1], size]),
                nn.Sigmoid() if images else nn.Identity(),
            )
            for _ in counts
        )
        scale = min(1, 64 / size) if images else 1
        self.log_omega = nn.Parameter(torch.full((len(counts), size), math.log(scale)))
        self.beta = options["beta"] * (scale / 4 if images else 1)

    def forward(self, x: Tensor, y: Tensor, progress: float) -> tuple[Tensor, Tensor]:
        code = self.shared(x)
        errors = (torch.stack([g(code) for g in self.own], 1) - x.flatten(1)[:, None]) ** 2
        logits = -(errors * self.log_omega.exp()).sum(2)
        return logits, F.cross_entropy(logits, y) + self.beta * errors.sum(2).gather(1, y[:, None]).mean()


class DeepEnsemble(nn.Module):
    def __init__(self, shape: list[int], counts: Tensor, options: dict):
        super().__init__()
        self.members = nn.ModuleList(Softmax(shape, counts, options) for _ in range(options["members"]))

    def forward(self, x: Tensor, y: Tensor, progress: float) -> tuple[Tensor, Tensor]:
        logits, losses = map(torch.stack, zip(*(member(x, y, progress) for member in self.members)))
        return logits.detach().softmax(2).mean(0).log(), losses.mean()


class Bnn(nn.Module):
    def __init__(self, shape: list[int], counts: Tensor, options: dict):
        super().__init__()
        self.base, width = (cnn(shape), 128) if len(shape) > 1 else (nn.Identity(), shape[0])
        self.means = nn.ParameterList(perceptron([width, *options["hidden"], len(counts)]).parameters())
        self.log_sigmas = nn.ParameterList(torch.full_like(mean, -4) for mean in self.means)
        self.kl_weight = options["klWeight"] / counts.sum().item()

    def forward(self, x: Tensor, y: Tensor, progress: float) -> tuple[Tensor, Tensor]:
        pairs = list(zip(self.means, self.log_sigmas))
        weights = [m + s.exp() * torch.randn_like(m) if self.training else m for m, s in pairs]
        x = self.base(x)
        for i in range(0, len(weights), 2):
            x = F.linear(x.relu() if i else x, weights[i], weights[i + 1])
        divergence = sum((((2 * s).exp() + m**2 - 1) / 2 - s).sum() for m, s in pairs)
        return x, F.cross_entropy(x, y) + self.kl_weight * divergence


class Evidential(Softmax):
    def __init__(self, shape: list[int], counts: Tensor, options: dict):
        super().__init__(shape, counts, options)
        self.kl_weight = options["klWeight"]

    def forward(self, x: Tensor, y: Tensor, progress: float) -> tuple[Tensor, Tensor]:
        alpha = self.head(self.backbone(x)).clamp(max=16).exp() + 1
        target, strength = F.one_hot(y, alpha.shape[1]), alpha.sum(1, keepdim=True)
        p = alpha / strength
        risk = ((target - p) ** 2 + p * (1 - p) / (strength + 1)).sum(1)
        misleading = Dirichlet(target + (1 - target) * alpha, validate_args=False)
        divergence = kl_divergence(misleading, Dirichlet(torch.ones_like(alpha), validate_args=False))
        return alpha.log(), (risk + self.kl_weight * min(1, 3 * progress) * divergence).mean()


class PosteriorNetwork(nn.Module):
    def __init__(self, shape: list[int], counts: Tensor, options: dict):
        super().__init__()
        layers, width = backbone(shape, options)
        latent = options["latent"]
        self.encoder = nn.Sequential(layers, nn.Linear(width, latent), nn.BatchNorm1d(latent))
        self.centres, self.widths, self.strengths = (
            nn.Parameter((2 * torch.rand(options["flows"], len(counts), size) - 1) / latent**0.5)
            for size in (latent, 1, 1)
        )
        self.log_counts = counts.log()

    def forward(self, x: Tensor, y: Tensor, progress: float) -> tuple[Tensor, Tensor]:
        z = self.encoder(x)[:, None]
        latent = z.shape[2]
        log_density = -latent / 2 * math.log(2 * math.pi)
        for centre, a, strength in zip(self.centres, F.softplus(self.widths), F.softplus(self.strengths)):
            offset = z - centre
            reach = a + offset.norm(dim=2, keepdim=True)
            stretch = (strength - a) / reach
            z = z + stretch * offset
            log_density = log_density + (latent - 1) * stretch.log1p() + (stretch * a / reach).log1p()
        logits = F.softplus((self.log_counts + log_density[..., 0] - (z**2).sum(2) / 2).clamp(max=16))
        alpha = logits.exp()
        expected = alpha.sum(1).digamma() - alpha.gather(1, y[:, None])[:, 0].digamma()
        return logits, (expected - 1e-5 * Dirichlet(alpha, validate_args=False).entropy()).mean()


class Cupid(nn.Module):
    """On the last features of a frozen classifier, whose last layer is `head`."""

    def __init__(self, head: nn.Linear, features: Tensor, y: Tensor, options: dict):
        super().__init__()
        size, width = features.shape[1], options["width"]

        def layer(a: int, b: int) -> nn.Module:
            return nn.Sequential(nn.Linear(a, b), nn.LeakyReLU(0.1))

        self.head, self.options = head.requires_grad_(False), options
        self.mean, self.scale = features.mean(0), features.std(0).clamp(min=0.1 * features.std(0).median())
        self.level = F.mse_loss(head(features).softmax(1), F.one_hot(y).float())
        self.stems = nn.ModuleList([layer(size, width), layer(width, width)])
        self.blocks = nn.ModuleList(nn.Sequential(layer(width, width), nn.Linear(width, width)) for _ in range(2))
        self.rebuild, self.spread = (nn.Sequential(layer(width, 128), nn.Linear(128, n)) for n in (size, head.out_features))

    def trunk(self, i: int, x: Tensor) -> Tensor:
        x = self.stems[i](x)
        return F.leaky_relu(self.blocks[i](x) + x, 0.1)

    def forward(self, m: Tensor, y: Tensor, progress: float) -> tuple[Tensor, Tensor]:
        standard, logits = (m - self.mean) / self.scale, self.head(m)
        common, p = self.trunk(0, standard), logits.softmax(1)
        rebuilt = self.rebuild(common)
        moved = (rebuilt - standard).abs().clamp(max=3).mean()
        epistemic = F.l1_loss(self.head(rebuilt * self.scale + self.mean), logits) - self.options["lambda1"] * moved
        variance = p * (1 - p) * self.spread(self.trunk(1, common)).clamp(-6, 6).exp() + 0.3 * self.level
        aleatoric = F.gaussian_nll_loss(p, F.one_hot(y, p.shape[1]), variance)
        return logits, epistemic + self.options["lambda2"] * aleatoric


METHODS = {
    "reconstruction-net": ReconstructionNet,
    "softmax": Softmax,
    "mc-dropout": Softmax,
    "deep-ensemble": DeepEnsemble,
    "bnn": Bnn,
    "evidential": Evidential,
    "posterior-network": PosteriorNetwork,
}
