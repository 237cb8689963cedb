import { bundleApp } from '../../infra/bundling.ts';

export default bundleApp(
  'src/main.ts',
  'src/print-schema.ts',
  '../../libs/registry/src/analysis/analyst.ts',
);
