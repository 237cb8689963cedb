# A Vulkan driver that computes on the CPU, for machines with no GPU.
channels:
  - conda-forge
dependencies:
  - mesa-lavapipe
