"""A classifier's metrics, with scikit-learn and SciPy. As a script, it times them on a file of arrays."""

import json
import sys
import time

import numpy as np
from safetensors.numpy import load_file
from scipy.stats import pearsonr, spearmanr
from sklearn import metrics


def measures(y: np.ndarray, p: np.ndarray, score: np.ndarray) -> list[float]:
    predicted, confidence = p.argmax(1), p.max(1)
    wrong, error = predicted != y, 1 - p[np.arange(len(y)), y]
    mistakes = np.cumsum(wrong[np.argsort(score)])
    scaled = (score - score.min()) / np.ptp(score)
    gaps = np.bincount(np.minimum(confidence * 15, 14).astype(int), ~wrong - confidence)
    return [
        metrics.roc_auc_score(y, p[:, 1]) if p.shape[1] == 2 else metrics.roc_auc_score(y, p, multi_class="ovr"),
        metrics.accuracy_score(y, predicted),
        metrics.balanced_accuracy_score(y, predicted),
        metrics.log_loss(y, p),
        metrics.brier_score_loss(y, p),
        np.abs(gaps).sum() / len(y),
        metrics.roc_auc_score(wrong, score),
        np.mean(mistakes / np.arange(1, len(y) + 1)),
        np.mean(mistakes) / len(y),
        pearsonr(score, error).statistic,
        spearmanr(score, error).statistic,
        *(wrong[scaled < sigma].mean() for sigma in (0.1, 0.2, 0.3, 0.4)),
    ]


if __name__ == "__main__":
    arrays = load_file(sys.argv[1])
    started = time.perf_counter()
    auc, *_ = measures(arrays["y"].astype(int), arrays["p"], arrays["score"])
    print(json.dumps({"seconds": time.perf_counter() - started, "auc": auc}))
