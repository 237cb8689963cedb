"""Exports networks with random weights to ONNX, each with an input and onnxruntime's output for it."""

import contextlib
import copy
import json
import sys
import warnings
from pathlib import Path

import numpy as np
import onnxruntime
import torch
import torch.nn.functional as F
from torch import nn
from torchvision import models


def block(inputs, units):
    return nn.Sequential(nn.Conv2d(inputs, units, 3, padding=1), nn.BatchNorm2d(units), nn.ReLU())


class UNet(nn.Module):
    def __init__(self, *ups):
        super().__init__()
        self.downs = nn.ModuleList(block(8 if i else 3, 8) for i in range(len(ups) + 1))
        self.ups = nn.ModuleList(ups)
        self.merges = nn.ModuleList(block(16, 8) for _ in ups)
        self.last = nn.Conv2d(8, 3, 1)

    def forward(self, x):
        skips = [self.downs[0](x)]
        for down in self.downs[1:]:
            skips.append(down(F.max_pool2d(skips[-1], 2)))
        x = skips.pop()
        for up, merge in zip(self.ups, self.merges):
            x, skip = up(x), skips.pop()
            x = F.pad(x, [0, skip.size(3) - x.size(3), 0, skip.size(2) - x.size(2)])
            x = merge(torch.cat([skip, x], 1))
        return self.last(x)


class DenseBlock(nn.Module):
    def __init__(self):
        super().__init__()
        self.convs = nn.ModuleList(nn.Conv2d(16 + 8 * i, 8 if i < 4 else 16, 3, padding=1) for i in range(5))

    def forward(self, x):
        seen = [x]
        for conv in self.convs[:-1]:
            seen.append(F.leaky_relu(conv(torch.cat(seen, 1)), 0.2))
        return x + 0.2 * self.convs[-1](torch.cat(seen, 1))


class Esrgan(nn.Module):
    """As Real-ESRGAN x2, which first trades pixels for channels."""

    def __init__(self):
        super().__init__()
        self.first = nn.Conv2d(12, 16, 3, padding=1)
        self.body = nn.Sequential(DenseBlock(), DenseBlock(), DenseBlock())
        self.ups = nn.ModuleList(nn.Conv2d(16, 16, 3, padding=1) for _ in range(2))
        self.last = nn.Conv2d(16, 3, 3, padding=1)

    def forward(self, x):
        x = self.first(F.pixel_unshuffle(x, 2))
        x = x + 0.2 * self.body(x)
        for up in self.ups:
            x = F.leaky_relu(up(F.interpolate(x, scale_factor=2, mode="nearest")), 0.2)
        return self.last(x)


class Shuffler(nn.Module):
    def __init__(self):
        super().__init__()
        self.register_buffer("mean", torch.tensor([0.45, 0.44, 0.4]).view(1, 3, 1, 1))
        self.body = nn.Sequential(
            nn.Conv2d(3, 16, 5, padding=2, padding_mode="reflect"), nn.PReLU(16),
            nn.Conv2d(16, 16, 3, padding=2, dilation=2), nn.PReLU(),
            nn.Conv2d(16, 27, 3, padding=1), nn.PixelShuffle(3),
        )  # fmt: skip
        self.last = nn.Conv2d(3, 3, 1)

    def forward(self, x):
        return self.last(self.body((x - self.mean) / 0.25) + F.interpolate(x, scale_factor=3))


def perceptron():
    return nn.Sequential(
        nn.Flatten(), nn.Linear(192, 32), nn.BatchNorm1d(32), nn.GELU(), nn.Dropout(),
        nn.Linear(32, 32), nn.LayerNorm(32), nn.Tanh(), nn.Linear(32, 32), nn.ELU(0.5),
        nn.Linear(32, 32), nn.SiLU(), nn.Linear(32, 10),
    )  # fmt: skip


def vgg():
    model = models.vgg11_bn()
    # Its own head has 120 million weights.
    model.avgpool, model.classifier = nn.Identity(), nn.Sequential(nn.Linear(2048, 64), nn.ReLU(), nn.Linear(64, 10))
    return model


def transposing():
    return UNet(nn.ConvTranspose2d(8, 8, 2, 2), nn.ConvTranspose2d(8, 8, 4, 2, 1), nn.ConvTranspose2d(8, 8, 3, 2, 1, 1))


def interpolating():
    modes = [("nearest", None), ("bilinear", False), ("bilinear", True), ("bicubic", False)]
    return UNet(*(nn.Upsample(scale_factor=2, mode=mode, align_corners=corners) for mode, corners in modes))


# How to make each, the side of its input, and the oldest opset that can hold it.
FAMILIES = {
    "ResNet-18": (models.resnet18, 64, 7),
    "ResNeXt-50": (models.resnext50_32x4d, 64, 7),
    "DenseNet-121": (models.densenet121, 64, 7),
    "MobileNet v2": (models.mobilenet_v2, 64, 7),
    "MobileNet v3": (models.mobilenet_v3_small, 64, 9),
    "EfficientNet-B0": (models.efficientnet_b0, 64, 7),
    "VGG-11": (vgg, 64, 7),
    "SqueezeNet": (models.squeezenet1_1, 64, 10),
    "U-Net, transposed convolutions": (transposing, 32, 11),
    "U-Net, interpolation": (interpolating, 32, 11),
    "MLP": (perceptron, 8, 9),
    "ESRGAN": (Esrgan, 16, 9),
    "PixelShuffle": (Shuffler, 16, 9),
}


def images(count, side):
    """Blobs under noise, so that they differ at every scale, as photographs do."""
    return F.interpolate(torch.rand(count, 3, 3, 3), side, mode="bilinear") * 0.8 + torch.rand(count, 3, side, side) * 0.2


def prepared(model, x):
    """Gives batch norm the statistics of real activations, and the output a size of about 1."""
    for module in model.modules():
        if isinstance(module, nn.modules.batchnorm._BatchNorm):
            module.momentum = 1
            module.weight.uniform_(0.3, 0.7)
            module.bias.uniform_(-0.3, 0.3)
        # onnxscript 0.5 mixes up the biases that it invents when it folds batch norm.
        if isinstance(module, nn.Conv2d) and module.bias is None:
            module.bias = nn.Parameter(torch.rand(module.out_channels) / 10)
    model.train()(images(32, x.shape[-1]))
    last = [module for module in model.modules() if isinstance(module, (nn.Linear, nn.Conv2d))][-1]
    spread = model.eval()(x).std()
    last.weight /= spread
    last.bias /= spread
    return model


def channels_last(array):
    return array.transpose(0, 2, 3, 1) if array.ndim == 4 else array


@torch.no_grad()
def export(folder, family, make, side, oldest):
    torch.manual_seed(0)
    x = images(3, side)
    model = prepared(make(), x)
    free = {0: "batch", 2: "height", 3: "width"} if model(x).ndim == 4 else {0: "batch"}
    exact = copy.deepcopy(model).double()(x.double()).numpy()
    exports = {
        "old": dict(dynamo=False, opset_version=oldest, keep_initializers_as_inputs=True),
        "dynamic": dict(dynamo=False, opset_version=17, input_names=["x"], dynamic_axes={"x": free}),
        "newest": dict(dynamo=True, opset_version=23, external_data=True),
    }
    for kind, options in exports.items():
        place = folder / f"{family} {kind}"
        place.mkdir()
        torch.onnx.export(model, (x[:1],), place / "model.onnx", **options)
        session = onnxruntime.InferenceSession(place / "model.onnx")
        y = np.concatenate([session.run(None, {session.get_inputs()[0].name: row[None]})[0] for row in x.numpy()])
        for name, array in (("input", channels_last(x.numpy())), ("output", channels_last(y))):
            array.tofile(place / name)
        case = {"family": family, "opset": options["opset_version"], "folder": str(place)}
        yield case | {"shape": channels_last(x.numpy()).shape, "rounding": np.abs(y - exact).max()}


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    onnxruntime.set_default_logger_severity(3)
    with contextlib.redirect_stdout(sys.stderr):
        cases = [case for family, recipe in FAMILIES.items() for case in export(Path(sys.argv[1]), family, *recipe)]
    print(json.dumps(cases))
