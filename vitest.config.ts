import { TENSORFLOW_ENV } from '@credence/contracts/tensorflow-env';
import { defineConfig } from 'vitest/config';

const NEEDS_STORAGE = ['libs/registry/**/*.test.ts', 'apps/api/**/*.test.ts'];
const NEEDS_TENSORFLOW = ['libs/{compute,methods}/**/*.test.ts', 'infra/gpu-check/*.test.ts'];
const ON_WEBGPU = 'libs/**/webgpu.test.ts';
/** It downloads and builds everything afresh, so `npm run test:install` runs it apart. */
const INSTALLS = 'test/install.test.ts';

export default defineConfig({
  // One copy of graphql, whether a package imports or requires it.
  resolve: { alias: [{ find: /^graphql$/, replacement: 'graphql/index.js' }] },
  test: {
    env: TENSORFLOW_ENV,
    globalSetup: 'test/support/scratch.ts',
    setupFiles: 'test/support/seed.ts',
    testTimeout: 120_000,
    hookTimeout: 120_000,
    maxWorkers: 2,
    projects: [
      {
        extends: true,
        test: {
          name: 'unit',
          isolate: false,
          include: ['{apps,libs,infra}/**/*.test.ts'],
          exclude: [...NEEDS_STORAGE, ...NEEDS_TENSORFLOW, '**/node_modules'],
        },
      },
      {
        extends: true,
        test: {
          name: 'tensors',
          isolate: false,
          // The other core has another file, and a thread that waits for it would spin.
          env: { TF_NUM_INTRAOP_THREADS: '1' },
          include: NEEDS_TENSORFLOW,
          exclude: [ON_WEBGPU, '**/node_modules'],
          setupFiles: 'libs/compute/src/native/index.ts',
        },
      },
      {
        extends: true,
        test: {
          name: 'storage',
          isolate: false,
          setupFiles: 'test/support/fresh.ts',
          include: NEEDS_STORAGE,
          globalSetup: 'test/support/shared-storage.ts',
        },
      },
      { extends: true, test: { name: 'webgpu', include: [ON_WEBGPU] } },
      {
        extends: true,
        test: {
          name: 'end-to-end',
          include: ['test/**/*.test.ts'],
          exclude: process.env.INSTALL ? [] : [INSTALLS],
        },
      },
    ],
  },
});
