import { text } from 'node:stream/consumers';

import { describe, expect, test } from 'vitest';

import { exported, refusal, team } from '../../../../test/support/governance.ts';
import { predictionsCsv } from '../../../../test/support/predictions.ts';
import {
  registry,
  report,
  submitDataset,
  submitTraining,
  upload,
  work,
} from '../../../../test/support/registry.ts';
import {
  abstention,
  cellsOfRows,
  compareVersions,
  confidentMistakes,
  curvesOf,
  evaluateVersion,
  getModelVersion,
  groupResults,
  readEvaluationFile,
  readVersionFile,
} from '../index.ts';

const { project, author, familiar, csv, version } = await team();
const compare = (...versions) => compareVersions(author, { project, versions });
const entryOf = async (reference) => (await compare(reference)).entries[0];
const metricsOf = async (file, request?) =>
  (await entryOf(await report(author, file, request))).metrics.map(
    ({ evaluationId: _, ...metric }) => metric,
  );
const valuesOf = (metrics) => Object.fromEntries(metrics.map(({ name, value }) => [name, value]));
const rowOf = ({ sections }, name) =>
  sections.flatMap(({ rows }) => rows).find((row) => row.name === name);

describe('a file of predictions', () => {
  test('of classes gives the worked values', async () => {
    const metrics = await metricsOf('label,p_a,p_b\na,0.75,0.25\nb,0.75,0.25\nb,0,1\n');
    expect(valuesOf(metrics)).toMatchObject({
      accuracy: 2 / 3,
      auc: 0.75,
      brier: 1.25 / 3,
      coverage: null,
    });
  });

  test('of numbers does too', async () => {
    const metrics = await metricsOf('label,prediction,variance\n1,2,1\n5,2,9\n', {
      model: 'amounts',
    });
    expect(valuesOf(metrics)).toMatchObject({ mae: 2, rmse: Math.sqrt(5), uce: 0 });
  });

  test.each([
    [
      'its rows reversed',
      (file) =>
        file.replace(/\n[^]*/, (body) =>
          body.split('\n').toReversed().join('\n').replace(/(.*)/, '\n$1'),
        ),
    ],
    [
      'a byte-order mark, semicolons and decimal commas',
      (file) => `\uFEFF${file.replaceAll(',', ';').replaceAll('.', ',').replaceAll('\n', '\r\n')}`,
    ],
    [
      "pandas' index, and capitals",
      (file) =>
        file
          .replace('label', 'Label')
          .split('\n')
          .map((line, i) => `${i === 0 ? '' : i},${line}`)
          .join('\n'),
    ],
  ])('with %s gives the same', async (_, change) => {
    const clean = predictionsCsv({}, 60);
    expect(await metricsOf(change(clean))).toEqual(await metricsOf(clean));
  });

  test.each([
    ['label,p_a\na,1', 'a column p_CLASS for each class'],
    ['p_a,p_b\n1,0', 'needs a column "label"'],
    ['label,p_a,p_b\na,0.5,0.5\nc,1,0', 'The label "c" has no column'],
    ['label,p_a,p_b\na,0.5,0.5\n,1,0', 'Row 2 has no label'],
    ['label,p_a,p_b\na,0.5,0.5\na,80,20', 'Row 2 has a probability of 80'],
    ['label,p_a,p_b\na,0.5,0.2', 'sum to 0.700'],
    ['label,p_a,p_b,score_s\na,1,0,1\nb,1,0,NaN', 'Column "score_s" has no finite number in row 2'],
    ['id,label,p_a,p_b\nx,a,1,0\nx,b,1,0', 'Rows 1 and 2 both have the id "x"'],
    ['label,p_a,p_b,ood\na,1,0,0\nb,1,0,1', 'Leave "ood" empty'],
    ['label,p_a,p_b,ood\na,1,0,\n,1,0,svhn:test', 'not a valid name'],
    [
      'label,prediction,variance\n1,1.5,1\n1,"2,5",1',
      'mixes decimal marks, as in "1.5" and "2,5". Correct the file.',
    ],
    ['label,prediction,variance\n1,1,-1', 'a variance of -1'],
  ])('%j is refused with its cause', async (file, message) => {
    await expect(report(author, file)).rejects.toThrow(message);
  });

  test('keeps its model file, and is never run', async () => {
    const reference = await report(author, predictionsCsv(), {
      attachmentId: await upload(author, 'a pickle'),
    });
    const { id } = await getModelVersion(author, project, reference);
    expect(await text(await readVersionFile(author, id, 'source'))).toBe('a pickle');
    const request = { project, version: reference, dataset: 'patients', split: 'test', ood: [] };
    for (const act of [
      () => evaluateVersion(author, request),
      () => submitTraining(author, { method: 'knn', base: reference }),
    ])
      expect(await refusal(act)).toContain('cannot run it');
  });
});

describe('with a dataset', () => {
  const joined = { dataset: 'patients' };

  test('every test row is required, and every row of an OOD set', async () => {
    const { id } = familiar.find(({ split }) => split === 'test');
    await expect(report(author, csv().replace(`${id},`, 'x,'), joined)).rejects.toThrow(
      `lacks 1 id of the test rows of patients@1: "${id}"`,
    );
    await expect(report(author, csv().replace(/\n.*$/, ''), joined)).rejects.toThrow(
      'lacks 1 id of the rows of far@1',
    );
  });

  test("labels are the registry's, and calibration rows give verdicts", async () => {
    const file = csv();
    const honest = await metricsOf(file, joined);
    const relabelled = file.replace('id,', 'label,id,').replaceAll('\n', '\nill,');
    const entry = await entryOf(await report(author, relabelled, joined));
    expect(valuesOf(entry.metrics)).toEqual(valuesOf(honest));
    expect(entry.evaluation.warnings.at(-1)).toMatch(/differ on the label of \d+ rows/);
    expect(valuesOf(honest)).toMatchObject({
      coverage: expect.closeTo(0.95, 1),
      ood_caught: expect.closeTo(0.9, 0.7),
    });
  });

  test("an evaluation's own file can be reported", async () => {
    const { evaluation, metrics } = await entryOf(await version('round'));
    const stored = Buffer.concat(
      await Array.fromAsync(await readEvaluationFile(author, evaluation.id, 'predictions.parquet')),
    );
    const ranked = ({ name }) => ['accuracy', 'aurc', 'ood_auroc'].includes(name);
    expect((await metricsOf(stored, joined)).filter(ranked).map(({ value }) => value)).toEqual(
      metrics.filter(ranked).map(({ value }) => value),
    );
  });

  test('an export keeps a formula as text, and its rows still join', async () => {
    const rows = Array.from(
      { length: 60 },
      (_, i) => `=id${i},${i % 7},${['@a', '-b', '-1'][i % 3]},${['x', 'y'][i % 2]}`,
    );
    await work(await submitDataset(author, 'formulas', ['id,=n,word,state', ...rows].join('\n')));
    const all = await exported(author, 'formulas');
    expect(all.slice(0, 3).map(({ split: _, ...row }) => row)).toEqual(
      ["'@a", "'-b", '-1'].map((word, i) => ({
        id: `'=id${i}`,
        "'=n": String(i),
        word,
        state: ['x', 'y'][i % 2],
      })),
    );
    const file = [
      'id,p_x,p_y',
      ...all.map(({ id, state }) => `${id},${state === 'x' ? '1,0' : '0,1'}`),
    ].join('\n');
    expect(valuesOf(await metricsOf(file, { dataset: 'formulas' })).accuracy).toBe(1);
  });
});

describe('comparing', () => {
  test('gives each difference a verdict, and finds the rows behind it', async () => {
    const comparison = await compare(
      await version('pair'),
      await version('pair', { separation: 4, vigilance: 1 }),
    );
    const verdictOn = async (name) =>
      (await rowOf(comparison, name).findDifferences()).map((each) => each?.verdict);
    expect(await Promise.all(['accuracy', 'ood_auroc', 'coverage'].map(verdictOn))).toEqual([
      [undefined, 'BETTER'],
      [undefined, 'WORSE'],
      [undefined, null],
    ]);
    for (const row of comparison.sections.flatMap(({ rows }) => rows))
      expect((await row.findDifferences())[1].value).toBeCloseTo(
        row.cells[1].value - row.cells[0].value,
        10,
      );

    const { better, worse, samples } = await comparison.entries[1].findDisagreements(3);
    expect((better - worse) / comparison.rows).toBeCloseTo(
      (await rowOf(comparison, 'accuracy').findDifferences())[1].value,
      10,
    );
    const [cells] = await cellsOfRows(registry, comparison.datasetVersionId, [
      samples[0].version.id,
    ]);
    expect(cells).toContain(familiar.find(({ id }) => id === samples[0].version.id).pressure);
  });

  test('rows that are in no dataset compare only with the same rows', async () => {
    const [a, b, fewer] = await Promise.all(
      [
        [1, 400],
        [2, 400],
        [3, 398],
      ].map(([seed, rows]) => report(author, predictionsCsv({ seed }, rows))),
    );
    expect((await rowOf(await compare(a, b), 'auc').findDifferences())[1].verdict).toBe(
      'NOT_DISTINGUISHABLE',
    );
    for (const other of [fewer, await version('risk')])
      await expect(compare(a, other)).rejects.toThrow('no evaluation on the same rows');
  });

  test('an OOD set of other rows is not paired, though its name is the same', async () => {
    const file = predictionsCsv();
    const comparison = await compare(
      await report(author, file),
      await report(author, file.replace('\nf0,', '\ng0,')),
    );
    expect((await rowOf(comparison, 'ood_auroc').findDifferences())[1]).toMatchObject({
      value: null,
      verdict: null,
    });
  });
});

describe('an analysis', async () => {
  const entry = await entryOf(await version('analysed'));
  const own = (name) =>
    entry.metrics.find((each) => each.name === name && [null, 'doubt'].includes(each.score)).value;

  test('has curves whose areas are the metrics', async () => {
    const { detection, reliability } = await curvesOf(registry, entry);
    const area = ({ falsePositiveRate: x, truePositiveRate: y }) =>
      x.reduce((sum, at, i) => sum + (i && ((at - x[i - 1]) * (y[i] + y[i - 1])) / 2), 0);
    expect(detection.map((curve) => curve.class ?? curve.ood)).toEqual([
      'ill',
      'well',
      null,
      'far@1',
    ]);
    expect(detection.slice(1, 3).map(area)).toEqual([
      expect.closeTo(own('auc'), 2),
      expect.closeTo(own('error_auroc'), 2),
    ]);
    expect(
      reliability.reduce(
        (sum, bin) => sum + bin.rows * Math.abs(bin.accuracy - bin.confidence),
        0,
      ) / 300,
    ).toBeCloseTo(own('ece'), 10);
  });

  test("has groups that add up to the whole, by a column or the file's own", async () => {
    const wards = await groupResults(registry, entry, { by: 'ward', metrics: ['accuracy'] });
    expect(
      wards.reduce((sum, { rows, metrics }) => sum + rows * metrics[0].value, 0) / 300,
    ).toBeCloseTo(own('accuracy'), 10);
    const grouped = await entryOf(
      await report(author, predictionsCsv({}, 400, true).replace('site 3', 'Site 3')),
    );
    expect(grouped.evaluation.groups).toBe(13);
    expect((await groupResults(registry, grouped, {})).map(({ name }) => name).slice(-2)).toEqual([
      'site 11',
      'site 12',
    ]);
    await expect(groupResults(registry, entry, { by: 'nope' })).rejects.toThrow(
      'There is no column "nope"',
    );
  });

  test('has the surest mistakes first, and says what a threshold does to each set', async () => {
    const scores = (await confidentMistakes(registry, entry, 1000)).map(({ score }) => score);
    expect(scores).toEqual(scores.toSorted((a, b) => a - b));
    expect(scores).toHaveLength(Math.round(300 * (1 - own('accuracy'))));
    const { threshold, overall, groups, oodSets } = await abstention(registry, entry, {
      targetError: 0.15,
      confidence: 0.95,
      by: 'ward',
    });
    expect(overall.error.value * overall.accepted.value * 300).toBeCloseTo(
      scores.filter((score) => score <= threshold).length,
      8,
    );
    expect(groups.length).toBeGreaterThan(1);
    expect(oodSets).toMatchObject([
      { name: 'far@1', rows: 200, accepted: { value: 0 }, error: null },
    ]);
  });
});
