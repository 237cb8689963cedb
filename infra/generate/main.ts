import { writeFileSync } from 'node:fs';

import { generatedFiles } from './files.ts';

for (const [path, content] of Object.entries(generatedFiles())) {
  writeFileSync(path, content);
  console.log(`Wrote ${path}`);
}
