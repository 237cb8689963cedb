// The launcher imports this before any package is installed.
import { existsSync, globSync } from 'node:fs';

/** The second is WSL's. */
export const hasNvidiaDriver = (): boolean =>
  ['/dev/nvidiactl', '/usr/lib/wsl/lib/libcuda.so.1'].some(existsSync);

export const mayHaveGpu = (): boolean =>
  hasNvidiaDriver() || globSync(['/dev/dri/renderD*', '/dev/dxg']).length > 0;
