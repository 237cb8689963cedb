"""Prepares a table with pandas, or images with torchvision. Prints the time and the rows as JSON."""

import hashlib
import json
import resource
import sys
import time
from collections.abc import Callable


def table(path: str) -> Callable[[], int]:
    import pandas as pd

    def prepare() -> int:
        with open(path, "rb") as file:
            hashlib.file_digest(file, "sha256")
        frame = pd.read_csv(path)
        labels = frame.pop("diabetes")
        numbers = frame.select_dtypes("number")
        standardised = (numbers - numbers.mean()) / numbers.std()
        one_hot = pd.get_dummies(frame.drop(columns=numbers.columns))
        inputs = pd.concat([standardised, one_hot], axis=1).astype("float32")
        inputs.assign(label=labels).to_parquet(f"{path}.parquet")
        return len(inputs)

    return prepare


def images(path: str, workers: str) -> Callable[[], int]:
    from torch.utils.data import DataLoader
    from torchvision import datasets, transforms

    def prepare() -> int:
        transform = transforms.Compose([transforms.Resize((224, 224)), transforms.PILToTensor()])
        loader = DataLoader(datasets.ImageFolder(path, transform), 64, num_workers=int(workers))
        return sum(len(labels) for _, labels in loader)

    return prepare


if __name__ == "__main__":
    # The imports happen here, before the clock starts.
    work = {"table": table, "images": images}[sys.argv[1]](*sys.argv[2:])
    started = time.perf_counter()
    rows = work()
    seconds = time.perf_counter() - started
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000
    print(json.dumps({"seconds": seconds, "rows": rows, "megabytes": megabytes}))
