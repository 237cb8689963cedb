import { expect, inject, test } from 'vitest';

import { emptyStorage, runSql } from '../../../../test/support/storage.ts';
import { Queue } from './queue.ts';

test("a start brings an earlier release's queues up to date", async () => {
  const url = (await emptyStorage(inject('storage'))).CREDENCE_DATABASE_URL;
  async function optionsAfterStart() {
    await (await Queue.start(url, console.error)).stop();
    return runSql(
      url,
      'SELECT name, notify, retry_limit, heartbeat_seconds FROM pgboss.queue ORDER BY name',
    );
  }
  const fresh = await optionsAfterStart();
  await runSql(
    url,
    `UPDATE pgboss.queue SET notify = false, heartbeat_seconds = 99 WHERE name LIKE '%runs';
     UPDATE pgboss.queue SET retry_limit = 1 WHERE name IN ('deliveries', 'evaluations')`,
  );
  expect(await optionsAfterStart()).toEqual(fresh);
});
