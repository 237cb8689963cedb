"""A paired bootstrap of two files of predictions, with scikit-learn and SciPy on every core."""

import json
import sys
import time

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from measures import measures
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
    is_ood = np.repeat([0, 1], len(inside))
    return [
        *measures(y, p, score),
        *sets.mean(0),
        np.mean(verdict == 2),
        np.mean(verdict == 1),
        (p.argmax(1) != y)[verdict == 0].mean(),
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
