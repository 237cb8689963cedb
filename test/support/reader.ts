// A process that reads each file it is sent, as a job would, so that a test can watch it crash or hang.
import { mkdtempDisposableSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

import {
  datasetOptions,
  DEFAULT_OPERATING_POINT,
  scoringOptions,
  servedPoint,
} from '@credence/contracts';
import { ingest } from '@credence/data/ingest';

import { perform } from '../../apps/worker/src/scoring.ts';
import { readModel } from '../../libs/methods/src/importers/read-model.ts';

const READERS = {
  model: readModel,
  dataset: (file) => ingest({ file, options: datasetOptions.parse({}), earlier: [] }, '.'),
  bundle: (bundle) =>
    perform(
      {
        bundle,
        reference: 'bundle.zip',
        file: join(import.meta.dirname, '../fixtures/rows.csv'),
        options: scoringOptions.parse({ format: 'csv' }),
        point: servedPoint.parse(DEFAULT_OPERATING_POINT),
      },
      () => {},
    ),
};

async function answer({ reader, file }) {
  using folder = mkdtempDisposableSync(join(tmpdir(), 'credence-reader-'));
  process.chdir(folder.path);
  const outcome = await READERS[reader](file).then(
    () => ({ code: 'READ' }),
    ({ code, stack }) => ({ code, stack }),
  );
  process.chdir('/');
  return { ...outcome, megabytes: process.resourceUsage().maxRSS / 1000 };
}

process.on('message', (message) => void answer(message).then((reply) => process.send(reply)));
