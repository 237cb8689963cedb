// npm run bench -- DATA_FOLDER [CASE]... Runs Credence and its peer in turn, and prints Markdown.
import { availableParallelism, cpus } from 'node:os';
import { resolve } from 'node:path';

import { benchComparison, benchIntervals } from './comparison.ts';
import { benchCost } from './cost.ts';
import { benchCupid, benchRegression } from './cupid.ts';
import { benchDashboard } from './dashboard.ts';
import { benchCommands, benchFirstVersion, benchFootprint } from './footprint.ts';
import { benchGrowth } from './growth.ts';
import { benchImports } from './imports.ts';
import { benchInference } from './inference.ts';
import { benchImages, benchTables } from './ingestion.ts';
import { benchMeasures } from './measures.ts';
import { benchOnline, benchSoak } from './online.ts';
import { benchPeak } from './peak.ts';
import { benchPostHoc } from './post-hoc.ts';
import { benchImageQuality, benchTableQuality } from './quality.ts';
import { benchLists, benchRegistry } from './registry.ts';
import { benchScoring } from './scoring.ts';
import { benchImageTraining, benchTraining } from './training.ts';
import { benchUpscaling } from './upscaling.ts';

const CASES = {
  training: benchTraining,
  'image-training': benchImageTraining,
  inference: benchInference,
  'post-hoc': benchPostHoc,
  'table-quality': benchTableQuality,
  'image-quality': benchImageQuality,
  imports: benchImports,
  cupid: benchCupid,
  regression: benchRegression,
  upscaling: benchUpscaling,
  'cupid-cost': benchCost,
  measures: benchMeasures,
  peak: benchPeak,
  comparison: benchComparison,
  intervals: benchIntervals,
  online: benchOnline,
  soak: benchSoak,
  scoring: benchScoring,
  registry: benchRegistry,
  lists: benchLists,
  footprint: benchFootprint,
  'first-version': benchFirstVersion,
  growth: benchGrowth,
  commands: benchCommands,
  dashboard: benchDashboard,
  tables: benchTables,
  images: benchImages,
};

const [folder, ...chosen] = process.argv.slice(2);
if (folder === undefined || !chosen.every((name) => name in CASES)) {
  console.error(`Usage: npm run bench -- DATA_FOLDER [${Object.keys(CASES).join('|')}]...`);
  console.error('docs/performance.md says what the folder must hold.');
  process.exit(1);
}

console.log(`${availableParallelism()} cores of ${cpus()[0]?.model}`);
for (const [name, bench] of Object.entries(CASES)) {
  if (chosen.length === 0 || chosen.includes(name))
    await bench(resolve(process.env.INIT_CWD ?? '.', folder));
}
