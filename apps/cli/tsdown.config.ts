import { fileURLToPath } from 'node:url';

import { bundleApp } from '../../infra/bundling.ts';

export default {
  ...bundleApp('src/main.ts'),
  alias: { 'buffer-crc32': fileURLToPath(new URL('src/crc32.ts', import.meta.url)) },
};
