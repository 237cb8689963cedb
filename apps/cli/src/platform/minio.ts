import { mkdirSync } from 'node:fs';
import { join } from 'node:path';

import type { Folders } from './folders.ts';
import { cleanEnvironment, type ServiceSpec } from './service.ts';

const USER = 'credence';

export const minioSettings = (port: number, password: string): Record<string, string> => ({
  CREDENCE_S3_URL: `http://127.0.0.1:${port}`,
  CREDENCE_S3_ACCESS_KEY: USER,
  CREDENCE_S3_SECRET_KEY: password,
});

export function prepareMinio(
  { home, scratch }: Folders,
  port: number,
  password: string,
): ServiceSpec {
  const data = join(home, 'objects');
  mkdirSync(data, { recursive: true, mode: 0o700 });
  return {
    name: 'minio',
    command: [
      'minio',
      'server',
      '--quiet',
      // Spares it an MD5 of every object, which we never read.
      '--no-compat',
      `--address=127.0.0.1:${port}`,
      `--certs-dir=${scratch}/certs`,
      data,
    ],
    env: {
      ...cleanEnvironment(),
      MINIO_ROOT_USER: USER,
      MINIO_ROOT_PASSWORD: password,
      MINIO_BROWSER: 'off',
      MINIO_UPDATE: 'off',
    },
    stopSignal: 'SIGTERM',
    orphanSignal: 'SIGKILL',
    isReady: () =>
      fetch(`http://127.0.0.1:${port}/minio/health/cluster`).then(
        ({ ok }) => ok,
        () => false,
      ),
  };
}
