import { execFileSync } from 'node:child_process';
import { join } from 'node:path';

import { openDatabase } from '@credence/data';

import { Sandbox } from '../support/platform.ts';
import { load, poster, type Load, type Post } from './load.ts';
import { MLFLOW_ENV, startMlflow } from './mlflow.ts';
import { DIABETES, findIn, heading, median, ratio, row } from './report.ts';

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
  { title: '1 row, 1 client', rows: 1, clients: 1 },
  { title: '1 row, 8 clients', rows: 1, clients: 8 },
  { title: '1,000 rows, 1 client', rows: 1000, clients: 1 },
];
/** The sides take turns, so that a slow spell of the machine falls on both. */
const ROUNDS = 7;

interface Side {
  post: Post;
  bodyOf: (rows: object[]) => object;
  /** In a round, of one row each: about two seconds' worth. */
  requests: number;
}

function measure(side: Side, all: object[], { rows, clients }: (typeof CASES)[0]): Promise<Load> {
  const bodies = Array.from({ length: rows === 1 ? side.requests : 50 }, (_, i) =>
    JSON.stringify(side.bodyOf(all.slice(i * rows, (i + 1) * rows))),
  );
  return load(clients, bodies.length, async (i) => {
    const text = await side.post(bodies[i]);
    if (!text.includes('"verdict"')) throw new Error(text);
  });
}

const cellsOf = (loads: Load[]): string[] => [
  `${median(loads.map(({ medianMs }) => medianMs)).toFixed(2)} ms`,
  `${median(loads.map(({ slowMs }) => slowMs)).toFixed(1)} ms`,
  median(loads.map(({ perSecond }) => perSecond)).toFixed(0),
];

const spreadOf = (ratios: number[]): string =>
  `${ratio(median(ratios), 1)} (${Math.min(...ratios).toFixed(1)} to ${Math.max(...ratios).toFixed(1)})`;

/** `mlflow models serve` runs the very same weights, and gives the same fields. */
export async function benchOnline(folder: string): Promise<void> {
  const csv = findIn(folder, DIABETES)[0]!;
  const all = await rowsOf(csv);
  await using sandbox = new Sandbox();
  const ours: Side = {
    post: await serveDiabetes(sandbox, csv),
    bodyOf: (rows) => ({ query: QUERY, variables: { rows } }),
    requests: 2000,
  };
  const [bundle, model] = ['bundle.zip', 'mlflow'].map((name) => join(sandbox.folder, name));
  await sandbox.json('model', 'download', 'risk', bundle!);
  execFileSync('python', [join(import.meta.dirname, 'mlflow_model.py'), bundle!, csv, model!], {
    env: MLFLOW_ENV,
    cwd: sandbox.folder,
    stdio: 'ignore',
  });
  const args = ['models', 'serve', '-m', model!, '--env-manager', 'local'];
  await using server = await startMlflow(sandbox.folder, ...args);
  const theirs: Side = {
    post: poster(`${server.url}/invocations`),
    bodyOf: (rows) => ({ dataframe_records: rows }),
    requests: 250,
  };

  const first = async ({ post, bodyOf }: Side): Promise<any> =>
    JSON.parse(await post(JSON.stringify(bodyOf(all.slice(0, 1)))));
  const { novelty } = (await first(ours)).data.predict.answers[0].scores;
  if (Math.abs((await first(theirs)).predictions[0].score_novelty - novelty) > 1e-3)
    throw new Error('The two sides disagree.');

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
  for (const each of CASES) {
    const rounds: [Load, Load][] = [];
    for (let i = 0; i < 2 * ROUNDS; i++)
      rounds.push([await measure(ours, all, each), await measure(theirs, all, each)]);
    // The first half warms the servers up.
    const warm = rounds.slice(ROUNDS);
    row(
      each.title,
      ...cellsOf(warm.map(([own]) => own)),
      ...cellsOf(warm.map(([, peer]) => peer)),
      spreadOf(warm.map(([own, peer]) => peer.medianMs / own.medianMs)),
      spreadOf(warm.map(([own, peer]) => own.perSecond / peer.perSecond)),
    );
  }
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
