"""A paired bootstrap of two files of predictions, with scikit-learn and SciPy on every core."""

import json
import sys
import time

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from scipy.stats import pearsonr, spearmanr
from sklearn import metrics

RESAMPLES = 1000
*paths, error_score, ood_score = sys.argv[1:]


def load(path):
    table = pd.read_parquet(path).sort_values("id")
    rows = table[table.ood.isna()]
    classes = [name for name in table if name.startswith("p_")]
    shifts = [part for _, part in table.groupby("ood")]
    odd = f"score_{ood_score}"
    return {
        "y": ("p_" + rows.label).map(classes.index).to_numpy(),
        "p": rows[classes].to_numpy(),
        "score": rows[f"score_{error_score}"].to_numpy(),
        "verdict": rows.verdict.map(["accept", "ambiguous", "unfamiliar"].index).to_numpy(),
        "sets": rows[["covered", "set_size", "aps_covered", "aps_set_size"]].to_numpy(),
        "unharmed": rows[rows.id.isin(shifts[0].id)][odd].to_numpy(),
        "shifts": [part[odd].to_numpy() for part in shifts],
    }


def measure(version, rows, inside, outside):
    y, p, score, verdict, sets = (version[name][rows] for name in ("y", "p", "score", "verdict", "sets"))
    predicted, confidence = p.argmax(1), p.max(1)
    wrong, error = predicted != y, 1 - p[np.arange(len(y)), y]
    mistakes = np.cumsum(wrong[np.argsort(score)])
    scaled = (score - score.min()) / np.ptp(score)
    gaps = np.bincount(np.minimum(confidence * 15, 14).astype(int), ~wrong - confidence)
    is_ood = np.repeat([0, 1], len(inside))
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
        *sets.mean(0),
        np.mean(verdict == 2),
        np.mean(verdict == 1),
        wrong[verdict == 0].mean(),
        *(
            metrics.roc_auc_score(is_ood, np.concatenate([version["unharmed"][inside], shift[outside]]))
            for shift in version["shifts"]
        ),
    ]


def difference(a, b, seed):
    random = np.random.default_rng(seed)
    draws = [random.integers(size, size=size) for size in (len(a["y"]), *[len(a["unharmed"])] * 2)]
    return np.subtract(measure(b, *draws), measure(a, *draws))


started = time.perf_counter()
versions = [load(path) for path in paths]
differences = Parallel(n_jobs=-1)(delayed(difference)(*versions, seed) for seed in range(RESAMPLES))
print(json.dumps({"seconds": time.perf_counter() - started, "aucError": np.std(differences, axis=0)[0]}))
