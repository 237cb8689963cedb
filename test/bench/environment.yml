# The peers that `npm run bench` measures against. Nothing else needs them.
channels:
  - conda-forge
dependencies:
  - python=3.12
  - pytorch-cpu
  - torchvision
  - numpy
  - onnx
  - onnxruntime
  - onnxscript
  - pandas
  - pyarrow
  - safetensors
  - scikit-learn
  - scipy
