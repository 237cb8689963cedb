# Builds the TensorFlow addon on machines that have no C++ compiler.
channels:
  - conda-forge
dependencies:
  - gxx
