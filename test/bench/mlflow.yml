# MLflow, apart from the other peers because it holds back their versions.
channels:
  - conda-forge
dependencies:
  - python=3.12
  - mlflow
  - pytorch-cpu
  - safetensors
  - psycopg2
