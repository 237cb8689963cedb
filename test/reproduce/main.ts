// npm run reproduce -- DATA_FOLDER [PART]... Measures the papers' tables on a server of its own, and writes them into docs/results.md.
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';

import { cache } from '../../infra/launcher/cache.ts';
import { Sandbox } from '../support/platform.ts';
import { byDepth, onACurve, onClassifiers } from './cupid.ts';
import { Lab } from './lab.ts';
import { onImages, onTables, overTime } from './reconstruction-net.ts';
import type { Tables } from './tables.ts';
import { onUpscalers } from './upscaling.ts';

const PAGE = 'docs/results.md';
const PARTS = {
  curve: onACurve,
  time: overTime,
  tables: onTables,
  images: onImages,
  classifiers: onClassifiers,
  depth: byDepth,
  upscaling: onUpscalers,
};

function write(tables: Tables): void {
  const place = /(<!-- (\S+) -->\n)[^]*?<!-- end -->/g;
  const page = readFileSync(PAGE, 'utf8').replaceAll(place, (old, mark: string, name: string) =>
    name in tables ? `${mark}\n${tables[name]}\n\n<!-- end -->` : old,
  );
  writeFileSync(PAGE, page);
  execFileSync('oxfmt', [PAGE]);
}

const [folder, ...chosen] = process.argv.slice(2);
if (folder === undefined || !chosen.every((name) => name in PARTS)) {
  console.error(`Usage: npm run reproduce -- DATA_FOLDER [${Object.keys(PARTS).join('|')}]...`);
  console.error(`${PAGE} says what the folder must hold.`);
  process.exit(1);
}

const home = join(cache, 'reproduction');
console.error(`The runs are kept in ${home}. Delete it to start afresh.`);
await using sandbox = new Sandbox(home);
await sandbox.start('--workers', '2', '--device', 'cpu');
const lab = new Lab(sandbox.client(), join(home, 'journal.json'));
for (const [name, part] of Object.entries(PARTS))
  if (chosen.length === 0 || chosen.includes(name))
    write(await part(lab, resolve(process.env.INIT_CWD ?? '.', folder)));
