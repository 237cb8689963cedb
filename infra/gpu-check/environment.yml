# The Vulkan loader that the GPU check carries, and a software driver for machines with no GPU.
channels:
  - conda-forge
dependencies:
  - libvulkan-loader
  - mesa-lavapipe
