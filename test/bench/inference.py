"""Rows a second of an untrained network: inference.py METHOD FORM CLASSES SHAPE OPTIONS. Its loss stands in for the scores."""

import json
import sys
import time

import torch
from networks import METHODS
from stacked import STACKED

method, form = sys.argv[1:3]
classes, shape, options = map(json.loads, sys.argv[3:])
layout = torch.contiguous_format if form == "idiomatic" else torch.channels_last
x = torch.rand(shape).movedim(-1, 1)
x = x.contiguous(memory_format=layout) if x.dim() == 4 else x
model = (METHODS if form == "idiomatic" else METHODS | STACKED)[method](list(x.shape[1:]), torch.ones(classes), options)
model.to(memory_format=layout).eval()


@torch.inference_mode()
def rate(size: int) -> float:
    started = time.perf_counter()
    torch.cat([model(part, torch.zeros(len(part), dtype=torch.long), 1.0)[0].double().softmax(1) for part in x.split(size)])
    return len(x) / (time.perf_counter() - started)


sizes = (32, 128) if x.dim() == 4 else (2048, 8192)
print(max(sorted(rate(size) for _ in range(3))[1] for size in sizes))
