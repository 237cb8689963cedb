"""Saves a bundle as an MLflow model: mlflow_model.py BUNDLE EXAMPLE_CSV FOLDER."""

import sys
from pathlib import Path

import mlflow
import pandas as pd
from mlflow.models import infer_signature


class Model(mlflow.pyfunc.PythonModel):
    def load_context(self, context):
        from scorer import Scorer

        self.scorer = Scorer(context.artifacts["bundle"])

    def predict(self, context, model_input, params=None):
        return self.scorer.score(model_input)


if __name__ == "__main__":
    bundle, example, folder = sys.argv[1:]
    mlflow.pyfunc.save_model(
        folder,
        python_model=Model(),
        artifacts={"bundle": bundle},
        code_paths=[str(Path(__file__).with_name("scorer.py"))],
        signature=infer_signature(pd.read_csv(example, nrows=1000).drop(columns="diabetes")),
        pip_requirements=[],
    )
