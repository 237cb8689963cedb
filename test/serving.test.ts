import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { promisify } from 'node:util';

import { afterAll, beforeAll, expect, test } from 'vitest';

import { Sandbox } from './support/platform.ts';
import { patients } from './support/tables.ts';

const ROOT = join(import.meta.dirname, '..');
const box = new Sandbox();
afterAll(() => box[Symbol.asyncDispose]());
const cli = (line) => box.json(...line.split(' '));

/** Synthetic rows under the names of the README's file. */
const recordsOf = (rows, seed) =>
  patients(rows, { seed })
    .trim()
    .split('\n')
    .slice(1)
    .map((line, row) => {
      const [age, pressure, sugar, ward, state] = line.split(',');
      return {
        gender: ward === 'north' ? 'Male' : 'Female',
        age: Number(age),
        hypertension: Number(pressure > 125),
        heart_disease: Number(row % 7 === 0),
        smoking_history: row % 5 < 3 ? 'never' : 'former',
        bmi: 20 + (row % 13),
        HbA1c_level: Number(sugar),
        blood_glucose_level: Number(pressure) || 120,
        diabetes: Number(state === 'ill'),
      };
    });
const csvOf = (rows) => [Object.keys(rows[0]), ...rows.map(Object.values)].join('\n');
const fresh = recordsOf(300, 2);

const examples = readFileSync(join(ROOT, 'docs/programs.md'), 'utf8');
const between = (start, end) => examples.split(start)[1].split(end)[0];
let credence;

beforeAll(async () => {
  await box.start();
  credence = box.client();
  box.write('diabetes_prediction_dataset.csv', csvOf(recordsOf(3000, 1)));
  box.write('fresh.csv', csvOf(fresh));
});

test("the manual's TypeScript compiles and runs against the packed package", async () => {
  const { url, apiKey } = box.connection();
  const env = { ...box.env, CREDENCE_URL: url, CREDENCE_API_KEY: apiKey };
  const run = async (program, ...args) =>
    (await promisify(execFile)(program, args, { cwd: box.folder, env })).stdout;
  box.write('package.json', '{ "type": "module" }');
  const tarball = (await run('npm', 'pack', ROOT, '--ignore-scripts', '--silent')).trim();
  await run('npm', 'install', '--offline', '--ignore-scripts', '--no-audit', `./${tarball}`);
  const source = between('```ts\n', '```');
  box.write('main.ts', source);
  box.write('wrong.ts', `${source}\n// @ts-expect-error\nvoid (answers[0].verdict === 'fine');\n`);
  const types = ['--typeRoots', join(ROOT, 'node_modules/@types'), '--types', 'node'];
  await run(
    'tsc',
    '--noEmit',
    '--strict',
    '--module',
    'nodenext',
    '--target',
    'es2023',
    ...types,
    'wrong.ts',
  );
  expect(await run(process.execPath, 'main.ts')).toMatch(
    /^accuracy [A-Z_]+\n[^]*PENDING\n[01] \w+\n$/m,
  );
});

test("the manual's curl and Python requests are answered at the point that the promotion pinned", async () => {
  await cli('promotion withdraw 1');
  await cli(
    'policy set risk --dataset diabetes --approvals 0 --reason alone --target-error 0.05 --false-alarm-rate 0.02',
  );
  const { abstentionThreshold } = await cli('promote risk@2 production --evaluate');
  const { query, variables } = JSON.parse(between("-d '", "'\n```"));
  expect((await credence.client.request(query, variables)).predict).toMatchObject({
    version: { reference: 'risk@2' },
    answers: [{ prediction: expect.stringMatching(/^[01]$/) }],
  });
  const rows = [JSON.parse(between('\nrow = ', '\n\n'))];
  const [answer] = (await credence.client.request(between('QUERY = """', '"""'), { rows })).predict
    .answers;
  expect(answer).toMatchObject({ verdict: 'unfamiliar', explanation: { bmi: expect.any(Number) } });

  const pinned =
    'query ($rows: [JSONObject!]) { predict(version: "risk@production", rows: $rows) { operatingPoint { falseAlarmRate } thresholds { ambiguous } } }';
  expect((await credence.client.request(pinned, { rows })).predict).toEqual({
    operatingPoint: { falseAlarmRate: 0.02 },
    thresholds: { ambiguous: abstentionThreshold },
  });
  await expect(credence.predict('risk@production', { rows, alpha: 0.1 })).rejects.toThrow(
    'one operating point',
  );
});

test('while an alias moves no request fails, and none begun after a move gets the old version', async () => {
  const ask = async () =>
    (await credence.predict('risk@moving', { rows: [fresh[0]] })).version.reference;
  await credence.setAlias('risk@2', 'moving');
  const done = new AbortController();
  let asked = 0;
  const others = Array.from({ length: 6 }, async () => {
    for (; !done.signal.aborted; asked++) await ask();
  });
  for (let move = 0; move < 30; move++) {
    const version = `risk@${1 + (move % 2)}`;
    await credence.setAlias(version, 'moving');
    expect(await ask()).toBe(version);
  }
  done.abort();
  await Promise.all(others);
  const { series } = await credence.monitor('risk', 'moving');
  expect(series.reduce((sum, { rows }) => sum + rows, 0)).toBe(asked + 30);
});

test('a crash of the inference process fails only the request that it was answering', async () => {
  const { pid } = box.processes().find(({ command }) => command.includes('inference.js'));
  const ask = () => credence.predict('risk@2', { rows: [fresh[0]] });
  const before = await ask();
  process.kill(pid, 'SIGSTOP');
  const outcomes = Promise.allSettled([ask(), ask()]);
  // Both have arrived once a later and longer request has been answered.
  await cli('status');
  process.kill(pid, 'SIGKILL');
  const { fulfilled, rejected } = Object.groupBy(await outcomes, ({ status }) => status);
  expect(rejected).toMatchObject([
    { reason: { code: 'INTERNAL', message: expect.stringContaining('was killed') } },
  ]);
  expect(fulfilled).toMatchObject([{ value: before }]);
});

test('a shift in one column reaches a webhook, which names it', async () => {
  const { promise: received, resolve } = Promise.withResolvers();
  await using server = createServer(
    (request, response) =>
      void json(request)
        .then(resolve)
        .then(() => response.end()),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  await cli(
    `webhook add http://127.0.0.1:${server.address().port}/ --on monitor.alert --allow-private`,
  );
  await credence.setAlias('risk@2', 'watched');
  await credence.predict('risk@watched', { rows: fresh });
  expect((await cli('monitor risk watched')).alerts).toEqual([]);
  await credence.predict('risk@watched', {
    rows: fresh.map((row) => ({ ...row, HbA1c_level: 10 * row.HbA1c_level })),
  });
  const { type, data } = await received;
  expect([type, data.subject, data.details.drivers[0].name]).toEqual([
    'monitor.alert',
    'risk@watched',
    'HbA1c_level',
  ]);
  expect((await box.run('monitor', 'risk@watched')).stdout).toMatch(
    /alert .* above the calibrated .* HbA1c_level/,
  );
});

test('a file gets the same answers from the server, and from the bundle once that has stopped', async () => {
  const { answers } = await credence.predict('risk@2', { rows: fresh });
  const online = answers.map(({ prediction, probabilities, scores, verdict }) => ({
    prediction,
    verdict,
    probabilities: { 1: expect.closeTo(probabilities[1], 5) },
    scores: { novelty: expect.closeTo(scores.novelty, 5) },
  }));
  expect(await cli('predict risk@2 fresh.csv')).toMatchObject(online);
  await cli('model download risk@2 risk.zip');
  await box.stop();
  expect(await cli('predict risk.zip fresh.csv')).toMatchObject(online);

  box.write('bad.csv', csvOf([fresh[0], { ...fresh[1], age: 'old' }]));
  expect(await box.run('predict', 'risk.zip', 'bad.csv', '--out', 'out.csv')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('Row 2: Column "age" has "old"'),
  });
  expect(box.read('out.csv').trim().split('\n')).toHaveLength(3);
  expect((await box.run('predict', 'risk.zip', 'bad.csv', '--out', './bad.csv')).stderr).toContain(
    'is being read',
  );
});
