import { expect, test } from 'vitest';

import { newSecret } from '../access/secrets.ts';
import { openLog } from './log.ts';

test('a line is JSON with no secret in it, wherever an error carries one', () => {
  const lines = [];
  const log = openLog(
    'api',
    { CREDENCE_S3_SECRET_KEY: 'a "quoted" secret' },
    { write: (line) => lines.push(line) },
  );
  const message = `a "quoted" secret, ${newSecret('credence')}, postgres://me:hunter2@db/x, ?X-Amz-Signature=abc123&b`;
  log.error(Object.assign(new Error(message), { code: 'E', client: { password: 'hunter3' } }));
  const { msg, err } = JSON.parse(lines[0]);
  expect(msg).toBe('[secret], [secret], postgres://me:[secret]@db/x, ?X-Amz-Signature=[secret]&b');
  expect(err).toEqual({ code: 'E', stack: expect.stringContaining(msg) });
});
