import { bundleApp } from '../../infra/bundling.ts';

export default bundleApp(
  'src/main.ts',
  'src/job.ts',
  'src/inference.ts',
  '../../libs/data/src/scoring/scribe.ts',
);
