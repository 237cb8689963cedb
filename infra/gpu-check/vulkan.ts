import { join } from 'node:path';

import { ensureEnvironment } from '../launcher/conda.ts';

/** The variables that make Vulkan find lavapipe, and no other driver. */
export async function softwareDriver(): Promise<Record<string, string>> {
  const prefix = await ensureEnvironment('lavapipe', 'infra/gpu-check/environment.yml');
  return { VK_DRIVER_FILES: join(prefix, 'share/vulkan/icd.d/lvp_icd.x86_64.json') };
}
