const ANY_DEVICE = { TF_CPP_MIN_LOG_LEVEL: '2' } as const;

/** The environment for a process that runs TensorFlow on the CPU, which reads it once, as it loads. */
export const TENSORFLOW_ENV = {
  ...ANY_DEVICE,
  // Off by default on processors without AVX-512, where it is faster too.
  TF_ENABLE_ONEDNN_OPTS: '1',
  // Handing small ops to other threads costs more than running them.
  TF_NUM_INTEROP_THREADS: '-1',
  XLA_FLAGS: [
    // On batches this small, splitting a sum into a tree only adds code to compile and run.
    '--xla_disable_hlo_passes=tree_reduction_rewriter',
    // LLVM's dearest passes double the time to compile, and make no step faster.
    '--xla_backend_optimization_level=2',
    '--xla_backend_extra_options=xla_cpu_disable_loop_unrolling,xla_cpu_disable_slp_vectorizer',
  ].join(' '),
  // Keeps malloc from returning each step's buffers to the kernel.
  MALLOC_TRIM_THRESHOLD_: String(2 ** 28),
  MALLOC_MMAP_THRESHOLD_: String(2 ** 25),
} as const;

/** For a few rows of a table, waking a second thread and choosing oneDNN's kernels cost more than they save. */
export const SMALL_WORK_ENV = { TF_NUM_INTRAOP_THREADS: '1', TF_ENABLE_ONEDNN_OPTS: '0' } as const;

/** None of the CPU's settings helps here. By default, TensorFlow would take all of the GPU's memory at once. */
export const CUDA_ENV = { ...ANY_DEVICE, TF_FORCE_GPU_ALLOW_GROWTH: 'true' } as const;
