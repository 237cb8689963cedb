# TensorFlow's CUDA build, which serves the same addon. The launcher adds it where there is an NVIDIA driver.
channels:
  - conda-forge
dependencies:
  - libtensorflow=2.19.1=cuda*
