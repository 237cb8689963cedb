import { execFileSync } from 'node:child_process';
import { join } from 'node:path';

import { openDatabase } from '@credence/data';

import { Sandbox } from '../support/platform.ts';
import { load, poster, type Load, type Post } from './load.ts';
import { MLFLOW_ENV, startMlflow } from './mlflow.ts';
import { DIABETES, findIn, heading, ratio, row } from './report.ts';

const QUERY = `query ($rows: [JSONObject!]) { predict(version: "risk@live", rows: $rows) {
  version { reference } answers { prediction probabilities scores verdict conformalSet }
} }`;

/** ReconstructionNet on Diabetes behind an alias, and a way to ask it with a viewer's key. */
async function serveDiabetes(sandbox: Sandbox, csv: string): Promise<Post> {
  const { origin } = new URL((await sandbox.start()).link);
  await sandbox.json('dataset', 'add', 'diabetes', csv, '--label', 'diabetes');
  await sandbox.json('train', 'diabetes', '--model', 'risk');
  await sandbox.json('alias', 'set', 'risk@1', 'live');
  const { key } = await sandbox.json('key', 'create', 'bench', '--role', 'viewer');
  return poster(`${origin}/graphql`, { authorization: `Bearer ${key}` });
}

async function rowsOf(csv: string): Promise<object[]> {
  using db = await openDatabase();
  const rows = await db.query<{ text: string }>(
    'SELECT to_json(t) AS text FROM (SELECT * EXCLUDE (diabetes) FROM read_csv(?)) t',
    [csv],
  );
  return rows.map(({ text }) => JSON.parse(text) as object);
}

const CASES = [
  { title: '1 row, 1 client', rows: 1, clients: 1, requests: 4000 },
  { title: '1 row, 8 clients', rows: 1, clients: 8, requests: 4000 },
  { title: '1,000 rows, 1 client', rows: 1000, clients: 1, requests: 100 },
];

/** Each case runs twice, and the first time warms the server up. */
async function measure(
  post: Post,
  all: object[],
  bodyOf: (rows: object[]) => object,
  scale: number,
): Promise<Load[]> {
  const loads = [];
  for (const { rows, clients, requests } of CASES) {
    const count = rows === 1 ? scale * requests : requests;
    const bodies = Array.from({ length: count }, (_, i) =>
      JSON.stringify(bodyOf(all.slice(i * rows, (i + 1) * rows))),
    );
    const send = async (i: number): Promise<void> => {
      const text = await post(bodies[i]);
      if (!text.includes('"verdict"')) throw new Error(text);
    };
    await load(clients, count, send);
    loads.push(await load(clients, count, send));
  }
  return loads;
}

/** `mlflow models serve` runs the very same weights, and gives the same fields. */
export async function benchOnline(folder: string): Promise<void> {
  const csv = findIn(folder, DIABETES)[0]!;
  const all = await rowsOf(csv);
  await using sandbox = new Sandbox();
  const post = await serveDiabetes(sandbox, csv);
  const ask = (rows: object[]): object => ({ query: QUERY, variables: { rows } });
  const ours = await measure(post, all, ask, 5);
  const [answer] = JSON.parse(await post(JSON.stringify(ask([all[0]!])))).data.predict.answers;
  const [bundle, model] = ['bundle.zip', 'mlflow'].map((name) => join(sandbox.folder, name));
  await sandbox.json('model', 'download', 'risk', bundle!);
  await sandbox.stop();

  execFileSync('python', [join(import.meta.dirname, 'mlflow_model.py'), bundle!, csv, model!], {
    env: MLFLOW_ENV,
    cwd: sandbox.folder,
    stdio: 'ignore',
  });
  heading(
    'Request',
    'Median',
    '99th percentile',
    'A second',
    "MLflow's median",
    '99th percentile',
    'A second',
    'Latency',
    'Throughput',
  );
  const args = ['models', 'serve', '-m', model!, '--env-manager', 'local'];
  await using server = await startMlflow(sandbox.folder, ...args);
  const invoke = poster(`${server.url}/invocations`);
  const askPeer = (rows: object[]): object => ({ dataframe_records: rows });
  const first = await invoke(JSON.stringify(askPeer([all[0]!])));
  if (Math.abs(JSON.parse(first).predictions[0].score_novelty - answer.scores.novelty) > 1e-3)
    throw new Error(`The two sides disagree: ${first}`);

  const cells = ({ medianMs, slowMs, perSecond }: Load): string[] => [
    `${medianMs.toFixed(2)} ms`,
    `${slowMs.toFixed(1)} ms`,
    perSecond.toFixed(0),
  ];
  for (const [i, theirs] of (await measure(invoke, all, askPeer, 0.25)).entries())
    row(
      CASES[i]!.title,
      ...cells(ours[i]!),
      ...cells(theirs),
      ratio(theirs.medianMs, ours[i]!.medianMs),
      ratio(ours[i]!.perSecond, theirs.perSecond),
    );
}

const SOAK = { rounds: 10, requests: 20_000, movesEvery: 500 };

/** Eight clients, while the alias goes back and forth between two versions. */
export async function benchSoak(folder: string): Promise<void> {
  const csv = findIn(folder, DIABETES)[0]!;
  const all = await rowsOf(csv);
  await using sandbox = new Sandbox();
  const post = await serveDiabetes(sandbox, csv);
  await sandbox.json('train', 'diabetes', '--model', 'risk', '--seed', '1', '--set', 'epochs=3');
  const credence = sandbox.client();

  /** Even while the alias rests, and odd while it moves. */
  let phase = 0;
  const holder = (): string => `risk@${1 + ((phase / 2) % 2)}`;
  const counts = { errors: 0, stale: 0 };
  async function send(i: number): Promise<void> {
    if (i % SOAK.movesEvery === SOAK.movesEvery / 2) {
      phase++;
      await credence.setAlias(`risk@${1 + (((phase + 1) / 2) % 2)}`, 'live');
      phase++;
    }
    const [began, expected] = [phase, holder()];
    const text = await post(JSON.stringify({ query: QUERY, variables: { rows: [all[i]] } }));
    if (!text.includes('"verdict"')) counts.errors++;
    else if (began % 2 === 0 && phase === began && !text.includes(expected)) counts.stale++;
  }

  heading(
    'Requests',
    'Moves',
    'Errors',
    'By the old version',
    'A second',
    '99th percentile',
    'API',
    'Inference',
  );
  for (let round = 1; round <= SOAK.rounds; round++) {
    const { perSecond, slowMs } = await load(8, SOAK.requests, send);
    const memory = ['api/dist', 'inference.js'].map(
      (script) => `${sandbox.megabytes(script, 'VmRSS').toFixed(0)} MB`,
    );
    row(
      round * SOAK.requests,
      phase / 2,
      counts.errors,
      counts.stale,
      perSecond.toFixed(0),
      `${slowMs.toFixed(1)} ms`,
      ...memory,
    );
  }
  const { series, alerts } = await credence.monitor('risk', 'live');
  console.log(
    `\nThe monitor counted ${series.reduce((sum, { rows }) => sum + rows, 0)} rows, and raised ${alerts.length} alerts.`,
  );
}
