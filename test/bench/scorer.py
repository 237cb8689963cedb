"""A ReconstructionNet bundle for a table, run with pandas and PyTorch: scorer.py BUNDLE INPUT OUTPUT."""

import json
import math
import resource
import sys
import time
import zipfile

import numpy as np
import pandas as pd
import torch
from safetensors.torch import load
from torch import Tensor

BATCH = 8192


class Scorer:
    def __init__(self, path: str):
        with zipfile.ZipFile(path) as bundle:
            self.classes = np.array(json.loads(bundle.read("manifest.json"))["classes"])
            self.features = json.loads(bundle.read("preprocessing.json"))["features"]
            self.w = load(bundle.read("weights.safetensors"))
            calibration = load(bundle.read("calibration.safetensors"))
        self.limits = {k: v[math.ceil((len(v) + 1) * 0.95) - 1].item() for k, v in calibration.items()}

    def encode(self, frame: pd.DataFrame) -> Tensor:
        columns = []
        for feature in self.features:
            cells = frame[feature["name"]]
            if feature["type"] == "text":
                codes = pd.Index(feature["categories"]).get_indexer(cells)
                columns.append(np.eye(len(feature["categories"]) + 1, dtype="float32")[codes])
            else:
                z = (cells.to_numpy("float64") - feature["mean"]) / feature["scale"]
                soft = np.sign(z) * (np.minimum(abs(z), 2) + np.log1p(np.maximum(abs(z) - 2, 0)))
                columns.append(soft.astype("float32")[:, None])
        return torch.from_numpy(np.hstack(columns))

    def dense(self, name: str, x: Tensor) -> Tensor:
        return self.w[f"{name}.kernel"] @ x + self.w[f"{name}.bias"]

    def surprise(self, name: str, values: Tensor) -> Tensor:
        starts, widths, slopes = self.w[f"novelty.{name}Tail"]
        return torch.minimum((values[:, None] - starts).relu(), widths) @ slopes

    @torch.inference_mode()
    def run(self, x: Tensor) -> Tensor:
        """The logits, then the three scores."""
        w, rows = self.w, torch.arange(len(x))
        code = self.dense("features", self.dense("denseStack1", x.T).relu_())
        errors = (self.dense("reconstruction", self.dense("denseStack3", code).relu_()) - x.T) ** 2
        logits = -(errors * w["logOmega.value"].exp()).sum(1).T
        best = logits.argmax(1)
        own = errors[best, :, rows]
        distance = ((w["novelty.whitenings"] @ (code - w["novelty.means"])) ** 2).sum(1)[best, rows]
        novelty = self.surprise("error", (own / w["novelty.usualErrors"][best]).sum(1)) + self.surprise("distance", distance)
        entropy = -(logits.softmax(1) * logits.log_softmax(1)).sum(1)
        return torch.column_stack([logits, entropy, own.sum(1), novelty])

    def score(self, frame: pd.DataFrame) -> pd.DataFrame:
        results = torch.cat([self.run(x) for x in self.encode(frame).split(BATCH)])
        p = results[:, :-3].softmax(1).numpy()
        aleatoric, distributional, novelty = results[:, -3:].T.numpy()
        tests = [novelty > 1.0001 * self.limits["score_novelty"], aleatoric > 1.0001 * self.limits["score_aleatoric"]]
        sets = np.array(["", self.classes[0], self.classes[1], "|".join(self.classes)])
        return pd.DataFrame(
            {
                "prediction": self.classes[p.argmax(1)],
                "verdict": np.select(tests, ["unfamiliar", "ambiguous"], "accept"),
                "conformal_set": sets[(1 - p <= self.limits["nonconformity"]) @ [1, 2]],
                **{f"p_{name}": p[:, c] for c, name in enumerate(self.classes)},
                "score_aleatoric": aleatoric,
                "score_distributional": distributional,
                "score_novelty": novelty,
            }
        )


if __name__ == "__main__":
    bundle, source, target = sys.argv[1:]
    started = time.perf_counter()
    scored = Scorer(bundle).score(pd.read_csv(source))
    scored.to_csv(target, index_label="row") if target.endswith(".csv") else scored.to_parquet(target)
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1.024e-3
    print(json.dumps({"seconds": time.perf_counter() - started, "megabytes": megabytes}))
