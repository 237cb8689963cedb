"""Times the pack's cases in PyTorch on CUDA, as timing.ts does on WebGPU. Prints Markdown."""

import json
import statistics
import time
from pathlib import Path

import torch
from networks import METHODS
from torch import nn


def build(case: dict) -> nn.Module:
    *sides, channels = case["shape"]
    model = METHODS[case["method"]]([channels, *sides], torch.ones(case["classes"]), case["options"])
    return model.to("cuda", memory_format=torch.channels_last)


def rows_per_second(case: dict, batch_size: int, timing: dict) -> int:
    model = build(case)
    optimiser = torch.optim.Adam(model.parameters(), case["options"]["learningRate"], fused=True)
    count = timing["steps"] * batch_size
    x = torch.rand(count, *case["shape"], device="cuda").movedim(-1, 1)
    y = torch.arange(count, device="cuda") % case["classes"]
    batches = torch.randperm(count, device="cuda").split(batch_size)

    def epoch() -> None:
        for rows in batches:
            optimiser.zero_grad()
            model(x[rows], y[rows], 1)[1].backward()
            optimiser.step()
        torch.cuda.synchronize()

    def rate() -> float:
        started, rows, seconds = time.perf_counter(), 0, 0.0
        while seconds < timing["seconds"]:
            epoch()
            rows, seconds = rows + count, time.perf_counter() - started
        return rows / seconds

    epoch()
    return round(statistics.median(rate() for _ in range(timing["rounds"])))


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def main() -> None:
    plan = json.loads(Path(__file__).with_name("plan.json").read_text())
    sizes = plan["batchSizes"]
    print(f"PyTorch {torch.__version__} on {torch.cuda.get_device_name()}\n")
    row("Rows a second", *(f"Batch {size}" for size in sizes))
    row(*["---"] * (1 + len(sizes)))
    for name, case in plan["cases"].items():
        # networks.py has no ResNet decoder, and no CUPID.
        if name not in ("reconstruction-net/resnet18", "cupid/cnn"):
            row(name, *(rows_per_second(case, size, plan["timing"]) for size in sizes))


if __name__ == "__main__":
    main()
