import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

import { tableOptions } from '@credence/contracts';
import { ingestTable } from '@credence/data';
import { afterAll } from 'vitest';

// The quote checks that paths reach DuckDB as text.
const folder = mkdtempSync(join(tmpdir(), "credence-it's-"));
afterAll(() => rmSync(folder, { recursive: true }));

let files = 0;
export const scratchPath = () => join(folder, String(files++));

/** Ingests a file's content, as a worker would. */
export async function ingest(
  content: string | Uint8Array,
  options = {},
  earlier: { file: string }[] = [],
) {
  const [source, file] = [scratchPath(), scratchPath()];
  writeFileSync(source, content);
  const profile = await ingestTable({
    source,
    options: tableOptions.parse(options),
    earlier: earlier.map((table) => table.file),
    target: file,
  });
  return { reference: 'table@1', file, profile };
}
