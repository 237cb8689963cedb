import { afterAll, beforeAll, expect, test } from 'vitest';

import { Sandbox } from './support/platform.ts';
import { classify } from './support/predictions.ts';
import { normals, patients } from './support/tables.ts';

const sandbox = new Sandbox();
afterAll(() => sandbox[Symbol.asyncDispose]());
const words = (line) => line.match(/'[^']*'|\S+/g).map((word) => word.replaceAll("'", ''));
const json = (line) => sandbox.json(...words(line));
const run = (line) => sandbox.run(...words(line));

async function asReviewer(line) {
  sandbox.env.CREDENCE_API_KEY = reviewerKey;
  using _admin = { [Symbol.dispose]: () => delete sandbox.env.CREDENCE_API_KEY };
  return await run(line);
}

async function rowsOf(dataset) {
  await json(`dataset export ${dataset} ${dataset}.out.csv`);
  return sandbox
    .read(`${dataset}.out.csv`)
    .trim()
    .split('\n')
    .slice(1)
    .map((line) => line.split(','));
}

let reviewerKey;
beforeAll(async () => {
  await sandbox.start();
  await json(`dataset add patients ${sandbox.write('patients.csv', patients(3000))} --label state`);
  await json(`dataset add far ${sandbox.write('far.csv', patients(300, { shift: 1 }))}`);
  const { token } = await json('user invite reviewer@example.invalid --role reviewer');
  reviewerKey = (await json(`user accept ${token}`)).key;
});

test('a version that is more accurate but blind to an OOD set is blocked, and a good one is approved, promoted and rolled back', async () => {
  // Trained here, then two made elsewhere, whose skill the test can set.
  await json('train patients --model risk --ood far --set epochs=3');
  const [familiar, far] = [await rowsOf('patients'), await rowsOf('far')];
  const ps = classify(
    familiar.map((cells) => Number(cells.at(-1) === 'ill')),
    { separation: 4 },
  );
  for (const vigilance of [0, 9]) {
    const normal = normals(1);
    const lines = [
      'id,p_ill,p_well,score_odd,ood',
      ...familiar.map(([id], row) => `${id},${ps[row]},${1 - ps[row]},${normal()},`),
      ...far.map(([id]) => `${id},0.5,0.5,${normal() + vigilance},far`),
    ];
    await json(
      `evaluate --predictions ${sandbox.write('p.csv', lines.join('\n'))} --model risk --dataset patients --error-score one_minus_max_p`,
    );
  }
  const { differences } = (await json('compare risk@1 risk@2')).versions[1];
  const verdictOn = (name, ood = null) =>
    differences.find((each) => each.name === name && each.ood === ood).verdict;
  expect([verdictOn('accuracy'), verdictOn('ood_auroc', 'far@1')]).toEqual(['BETTER', 'WORSE']);

  await json(
    "policy set risk --dataset patients --ood far --bound 'accuracy>=0.5' --margin ood_auroc=0.02 --allow-self-reported",
  );
  expect((await run('promote risk@1 production')).status).toBe(3);
  expect(await run('approve 1')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('someone else must approve'),
  });
  expect((await asReviewer('approve 1')).status).toBe(0);

  expect(await run('promote risk@2 production')).toMatchObject({
    status: 4,
    stdout: expect.stringMatching(
      /FAILED +ood_auroc on far@1 is no more than 0.02 worse.*\n.*against 0\.\d+ for risk@1/,
    ),
  });
  expect((await run('promote risk@3 production')).status).toBe(3);
  expect((await json('model show risk@production')).version).toBe('risk@1');
  expect((await asReviewer("approve 3 --comment 'Better on both'")).stdout).toContain(
    'risk@3 was promoted',
  );
  expect((await run('promote risk@3 production')).status).toBe(0);
  expect((await asReviewer("rollback risk production --reason 'Too slow'")).stdout).toContain(
    'risk@1 holds production again',
  );

  const log = (await json('audit'))
    .toReversed()
    .filter(({ action }) => /^(promotion|alias)/.test(action));
  expect(
    log.map(({ actor, action, subject }) => `${actor.split('@')[0]} ${action} ${subject}`),
  ).toEqual([
    'admin promotion.request risk@1',
    'reviewer promotion.approve risk@1',
    'reviewer alias.move risk@production',
    'admin promotion.request risk@2',
    'admin promotion.block risk@2',
    'admin promotion.request risk@3',
    'reviewer promotion.approve risk@3',
    'reviewer alias.move risk@production',
    'reviewer alias.move risk@production',
  ]);
  const holders = [];
  for (const i of [1, 2, 4, 7, 8])
    holders.push(await json(`holder risk production --at ${log[i].createdAt}`));
  expect(holders.map(({ version }) => version)).toEqual([
    null,
    'risk@1',
    'risk@1',
    'risk@3',
    'risk@1',
  ]);
  expect(holders[3].approvedBy).toEqual(['reviewer@example.invalid']);
  expect((await json('verify')).problems).toEqual([]);
  expect((await run('model card risk@3')).stdout).toMatch(
    /Approved on .* by reviewer@example.invalid: Better on both/,
  );
});

test('missing evaluations are run in one call, and results break down by class, group and threshold', async () => {
  await json('train patients --model other --method softmax --seeds 2 --set epochs=3');
  const { versions, seedGroups, options } = await json(
    'compare risk@1 other@1 other@2 --evaluate --samples 1',
  );
  expect(versions[1].differences.find(({ name }) => name === 'ood_caught')).toMatchObject({
    ood: 'far@1',
    reason: null,
  });
  expect(Object.keys(versions[1].disagreements.samples[0].cells)).toContain('ward');
  expect(seedGroups).toMatchObject([{ versions: ['other@1', 'other@2'] }]);
  expect(options).toContainEqual({ name: 'seed', values: [0, 0, 1] });
  const { classes, groups, abstention } = await json(
    'inspect other@1 --by ward --target-error 0.4',
  );
  expect([classes, groups].map((parts) => parts.reduce((sum, { rows }) => sum + rows, 0))).toEqual([
    300, 300,
  ]);
  expect(abstention.overall.error.value).toBeLessThan(0.4);
  expect(abstention.oodSets.map(({ name }) => name)).toContain('far@1');
});

test('a dataset with groups gets intervals that resample them', async () => {
  const [head, ...lines] = patients(150).trim().split('\n');
  const visits = lines.flatMap((line, i) => Array(8).fill(`${line},person ${i}`));
  await json(
    `dataset add visits ${sandbox.write('visits.csv', [`${head},person`, ...visits].join('\n'))} --label state --group person`,
  );
  const { rows, metrics } = await json(
    'train visits --model visits --method softmax --set epochs=3',
  );
  const { value, low, high } = metrics.find(({ name }) => name === 'accuracy');
  expect((await json('compare visits')).groups).toBe(rows / 8);
  // Independent rows would give under half this width.
  expect(high - low).toBeGreaterThan(2 * 2 * 1.96 * Math.sqrt((value * (1 - value)) / rows));
});
