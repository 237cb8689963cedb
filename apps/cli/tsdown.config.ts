import { fileURLToPath } from 'node:url';

import { bundleApp } from '../../infra/bundling.ts';

export default {
  ...bundleApp('src/main.ts'),
  plugins: {
    name: 'crc32',
    resolveId: (id: string, importer = '') =>
      id === 'buffer-crc32' && importer.includes('/yazl/')
        ? fileURLToPath(new URL('src/crc32.ts', import.meta.url))
        : null,
  },
};
