import { join } from 'node:path';

import { ensureEnvironment } from '../launcher/conda.ts';

export interface Vulkan {
  /** The library that finds the machine's drivers. */
  loader: string;
  /** The variables that make it find lavapipe alone. */
  softwareOnly: Record<string, string>;
}

export async function ensureVulkan(): Promise<Vulkan> {
  const prefix = await ensureEnvironment('vulkan', 'infra/gpu-check/environment.yml');
  return {
    loader: join(prefix, 'lib/libvulkan.so.1'),
    softwareOnly: { VK_DRIVER_FILES: join(prefix, 'share/vulkan/icd.d/lvp_icd.x86_64.json') },
  };
}
