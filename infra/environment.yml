# The programs that npm cannot supply. The launcher creates this environment once per machine.
channels:
  - conda-forge
dependencies:
  - postgresql=18
  - minio-server
  - libtensorflow=2.19.1=cpu*
  - libvulkan-loader
