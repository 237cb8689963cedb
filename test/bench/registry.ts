import { hash } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';

import { Sandbox } from '../support/platform.ts';
import { runSql } from '../support/storage.ts';
import { patients } from '../support/tables.ts';
import { crowdCredence, crowdMlflow, METRICS, STEPS, VERSIONS_OF_A_MODEL } from './crowd.ts';
import { load, poster, type Post } from './load.ts';
import { startMlflow } from './mlflow.ts';
import { heading, ratio, row } from './report.ts';

const RUNS = 10_000;
const MODELS = RUNS / VERSIONS_OF_A_MODEL;
const FIRST_RUN = hash('md5', '0');
const WARM_MS = 2000;
const ms = (milliseconds: number): string => `${milliseconds.toFixed(1)} ms`;

type Ask = (text: string, body?: object) => Promise<any>;

/** Each side gives the numbers that it was after, and those must agree. `i` counts the requests. */
interface Case {
  title: string;
  requests: number;
  ours: (ask: Ask, i: number) => Promise<number[]>;
  theirs: (ask: Ask, i: number) => Promise<number[]>;
}

const valuesOf = (metrics: { value: number }[]): number[] =>
  metrics.map(({ value }) => value).toSorted((a, b) => a - b);

const search = (first: number, requests: number): Case => ({
  title: `Search ${first.toLocaleString('en-US')} of 10,000 runs by a metric`,
  requests,
  async ours(ask, i) {
    const { runs } = await ask(
      `query ($most: Float) { runs(first: ${first}, filter: { metrics: [{ name: "accuracy", atMost: $most }] }, rankBy: { metric: { name: "accuracy" }, direction: DESC }) {
        nodes { id target status startedAt finishedAt options evaluation { metrics { name score value } } } } }`,
      { most: 0.8 - (i % 500) / 1000 },
    );
    return runs.nodes.flatMap(({ evaluation }: any) => valuesOf(evaluation.metrics));
  },
  async theirs(ask, i) {
    const { runs } = await ask('runs/search', {
      experiment_ids: ['0'],
      filter: `metrics.accuracy <= ${0.8 - (i % 500) / 1000}`,
      order_by: ['metrics.accuracy DESC'],
      max_results: first,
    });
    return runs.flatMap(({ data }: any) => valuesOf(data.metrics));
  },
});

const CASES: Case[] = [
  search(100, 30),
  search(1000, 7),
  {
    title: '50 versions with their metrics',
    requests: 30,
    async ours(ask, i) {
      const { modelVersions } = await ask(
        `query ($model: String) { modelVersions(first: 50, filter: { model: $model }) {
          nodes { reference createdAt aliases evaluations { metrics { name score value } } } } }`,
        { model: `model-${1 + (i % (MODELS - 1))}` },
      );
      return valuesOf(
        modelVersions.nodes.flatMap(({ evaluations }: any) => evaluations[0].metrics),
      );
    },
    async theirs(ask, i) {
      const filter = `name='model-${1 + (i % (MODELS - 1))}'`;
      const { model_versions: versions } = await ask(`model-versions/search?filter=${filter}`);
      const { runs } = await ask('runs/search', {
        experiment_ids: ['0'],
        filter: `run_id IN (${versions.map(({ run_id: id }: any) => `'${id}'`).join()})`,
      });
      return valuesOf(runs.flatMap(({ data }: any) => data.metrics));
    },
  },
  {
    title: `A history of ${STEPS.toLocaleString('en-US')} steps`,
    requests: 5,
    ours: async (ask) =>
      (await ask('{ run(id: "run-0") { history { epoch loss seconds } } }')).run.history.map(
        ({ loss }: any) => loss,
      ),
    theirs: async (ask) =>
      (
        await ask(`metrics/get-history?run_id=${FIRST_RUN}&metric_key=loss&max_results=${STEPS}`)
      ).metrics.map(({ value }: any) => value),
  },
  {
    title: 'A version by alias',
    requests: 500,
    async ours(ask, i) {
      const { modelVersion } = await ask(
        'query ($at: String!) { modelVersion(reference: $at) { reference number createdAt sha256 aliases description } }',
        { at: `model-${i % MODELS}@live` },
      );
      return [modelVersion.number];
    },
    theirs: async (ask, i) => [
      Number(
        (await ask(`registered-models/alias?name=model-${i % MODELS}&alias=live`)).model_version
          .version,
      ),
    ],
  },
];

/** The median time of a request, from sending it to having read its JSON, once the server is warm. */
async function timeOf(send: (i: number) => Promise<unknown>, requests: number): Promise<number> {
  let sent = 0;
  for (const started = performance.now(); performance.now() - started < WARM_MS;)
    await send(sent++);
  return (await load(1, requests, () => send(sent++))).medianMs;
}

/** A registry with this many copies of one real version, and a way to ask it with a viewer's key. */
async function crowded(sandbox: Sandbox): Promise<{ database: string; ask: Ask }> {
  await sandbox.start();
  await sandbox.json(
    'dataset',
    'add',
    'data',
    sandbox.write('data.csv', patients(3000)),
    '--label',
    'state',
  );
  await sandbox.json('train', 'data', '--model', 'real');
  const database = JSON.parse(sandbox.read('home/running.json')).storage.CREDENCE_DATABASE_URL;
  await runSql(database, crowdCredence(0, RUNS - 1));
  const credence = sandbox.client();
  for (let i = 0; i < MODELS; i++) await credence.setAlias(`model-${i}@7`, 'live');
  const { key } = await sandbox.json('key', 'create', 'bench', '--role', 'viewer');
  const post = poster(`${sandbox.connection().url}/graphql`, { authorization: `Bearer ${key}` });
  async function ask(query: string, variables?: object): Promise<any> {
    const { data, errors } = JSON.parse(await post(JSON.stringify({ query, variables })));
    if (errors) throw new Error(errors[0].message);
    return data;
  }
  return { database, ask };
}

/** MLflow's server has its defaults, no sign-in, and a database in the same PostgreSQL. */
export async function benchRegistry(): Promise<void> {
  await using sandbox = new Sandbox();
  const { database, ask } = await crowded(sandbox);
  const names = await runSql<{ key: string }>(
    database,
    `SELECT concat_ws('.', name, score) AS key FROM "Metric" WHERE "evaluationId" = 'evaluation-0' ORDER BY position`,
  );
  if (names.length !== METRICS) throw new Error(`A version has only ${names.length} metrics.`);
  await runSql(database, 'CREATE DATABASE mlflow');
  const store = new URL('mlflow', database).href;
  const uri = store.replace(':', '+psycopg2:');
  await using mlflow = await startMlflow(sandbox.folder, 'server', '--backend-store-uri', uri);
  await runSql(
    store,
    crowdMlflow(
      RUNS,
      names.map(({ key }) => key),
    ),
  );
  for (const url of [database, store]) await runSql(url, 'VACUUM');
  const posters = new Map<string, Post>();
  const askPeer: Ask = async (path, body) => {
    const post = posters.getOrInsertComputed(`${mlflow.url}/api/2.0/mlflow/${path}`, (url) =>
      poster(url),
    );
    return JSON.parse(await post(body && JSON.stringify(body)));
  };

  heading('Request', 'Credence', 'MLflow', 'Speed-up');
  for (const { title, requests, ours, theirs } of CASES) {
    if (!isDeepStrictEqual(await ours(ask, 0), await theirs(askPeer, 0)))
      throw new Error(`${title}: the two sides disagree.`);
    const own = await timeOf((i) => ours(ask, i), requests);
    const peer = await timeOf((i) => theirs(askPeer, i), requests);
    row(title, ms(own), ms(peer), ratio(peer, own));
  }
}

const LISTS = {
  'The newest runs': 'runs { nodes { id kind status target createdAt createdBy { handle } } }',
  'Failed runs': 'runs(filter: { status: FAILED }) { nodes { id } }',
  "A model's runs": 'runs(filter: { target: "model-7" }) { nodes { id } }',
  'The number of runs': 'runs(first: 1) { totalCount }',
  'The best runs':
    'runs(rankBy: { metric: { name: "accuracy" }, direction: DESC }) { nodes { id metrics(of: [{ name: "accuracy" }]) { value } } }',
  'The newest versions': 'modelVersions { nodes { reference aliases } }',
  'The best versions':
    'modelVersions(rankBy: { metric: { name: "aurc" } }) { nodes { reference metrics(of: [{ name: "aurc" }]) { value } } }',
  'Models, with their latest versions':
    'models { nodes { name versions(first: 5) { totalCount nodes { reference metrics(of: [{ name: "accuracy" }]) { value } } } } }',
};

/** Pages of 50 rows, as the registry grows tenfold. */
export async function benchLists(): Promise<void> {
  await using sandbox = new Sandbox();
  const { database, ask } = await crowded(sandbox);
  async function timeAll(): Promise<number[]> {
    await runSql(database, 'VACUUM');
    const times = [];
    for (const list of Object.values(LISTS)) times.push(await timeOf(() => ask(`{ ${list} }`), 15));
    return times;
  }
  const before = await timeAll();
  await runSql(database, crowdCredence(RUNS, 10 * RUNS - 1));
  const after = await timeAll();
  heading('List', '10,000 runs', '100,000 runs');
  for (const [i, title] of Object.keys(LISTS).entries()) row(title, ms(before[i]!), ms(after[i]!));
}
