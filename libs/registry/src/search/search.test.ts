import * as fc from 'fast-check';
import { expect, test } from 'vitest';

import {
  member,
  registry,
  submitDataset,
  submitTraining,
  work,
} from '../../../../test/support/registry.ts';
import { listModelVersions, listRuns, modelCard, updateVersion } from '../index.ts';

const caller = await member();
const { project } = caller;
await work(await submitDataset(caller, 'patients'));
await work(await submitDataset(caller, 'far'));
const versions = [];
for (let seed = 0; seed < 6; seed++) {
  const request = { seed, method: seed % 2 ? 'softmax' : 'bnn', ood: seed < 2 ? ['far'] : [] };
  versions.push((await work(await submitTraining(caller, request))).modelVersion);
}
const orderBy = { field: 'createdAt', direction: 'asc' };
const numbers = async (filter, rankBy?) =>
  (await listModelVersions(caller, project, filter, { first: 9, orderBy }, rankBy)).nodes.map(
    ({ number }) => number,
  );
const tag = (number, setTags, more = {}) =>
  updateVersion(caller, { project, version: `risk@${number}`, setTags, removeTags: [], ...more });

test("filters read each version's own score, and all must hold", async () => {
  await tag(2, [{ key: 'team', value: "a' OR 1=1 --" }]);
  await tag(4, [{ key: 'team', value: 'b' }, { key: 'constructor' }]);
  expect(
    await numbers({
      metrics: [{ name: 'accuracy', atLeast: 0.55, atMost: 0.85 }],
      method: 'softmax',
    }),
  ).toEqual([2, 4]);
  expect(await numbers({ metrics: [{ name: 'ood_auroc', ood: 'far', atLeast: 0.7 }] })).toEqual([
    1, 2,
  ]);
  expect(
    await numbers({ metrics: [{ name: 'ood_auroc', ood: 'far@1', score: 'doubt', atLeast: 0.7 }] }),
  ).toEqual([]);
  expect(await numbers({ tags: [{ key: 'team' }], dataset: 'patients@1' })).toEqual([2, 4]);
  expect(await numbers({ tags: [{ key: 'team', value: "a' OR 1=1 --" }] })).toEqual([2]);
  expect(await numbers({ tags: [{ key: 'constructor' }] })).toEqual([4]);
  expect(await numbers({}, { tag: 'team', direction: 'desc' })).toEqual([4, 2, 6, 5, 3, 1]);
  expect(await numbers({}, { field: 'method', direction: 'asc' })).toEqual([1, 3, 5, 2, 4, 6]);
  const runs = await listRuns(
    caller,
    project,
    { tags: [{ key: 'team', value: 'b' }] },
    { first: 9, orderBy },
  );
  expect([runs.nodes.map(({ id }) => id), await runs.count()]).toEqual([[versions[3].runId], 1]);
});

test('by any values, ties and nulls, each row comes once, in order, with nulls last both ways', async () => {
  const value = fc.option(
    fc.oneof(fc.constantFrom(0.1 + 0.2, 0.3, 0), fc.double({ min: -1e9, max: 1e9, noNaN: true })),
    { freq: 3 },
  );
  await fc.assert(
    fc.asyncProperty(
      fc.array(value, { minLength: 6, maxLength: 6 }),
      fc.constantFrom('asc', 'desc'),
      fc.integer({ min: 1, max: 3 }),
      fc.boolean(),
      async (values, direction, first, ofRuns) => {
        const byId = new Map(versions.map(({ id, runId }, i) => [ofRuns ? runId : id, values[i]]));
        for (const [i, { id }] of versions.entries())
          await registry.db.metric.updateMany({
            where: { name: 'accuracy', evaluation: { modelVersionId: id } },
            data: { value: values[i] },
          });
        const seen = [];
        for (
          let page;
          page?.pageInfo.hasNextPage !== false;
          seen.push(...page.nodes.map(({ id }) => id))
        ) {
          const request = [
            { first, after: page?.pageInfo.endCursor, orderBy },
            { metric: { name: 'accuracy' }, direction },
          ];
          page = await (ofRuns ? listRuns : listModelVersions)(
            caller,
            project,
            { kind: 'TRAIN' },
            ...request,
          );
        }
        const sorted = values
          .filter((each) => each !== null)
          .toSorted((a, b) => (direction === 'asc' ? a - b : b - a));
        expect(new Set(seen).size).toBe(6);
        expect(seen.map((id) => (byId.get(id) === null ? null : byId.get(id) + 0))).toEqual(
          values.map((_, i) => (i in sorted ? sorted[i] + 0 : null)),
        );
      },
    ),
    { numRuns: 25 },
  );
});

test('a cursor of one order is refused in another', async () => {
  const { endCursor: after } = (await listRuns(caller, project, {}, { first: 1, orderBy }))
    .pageInfo;
  await expect(
    listRuns(caller, project, {}, { first: 1, after, orderBy }, { tag: 'a', direction: 'asc' }),
  ).rejects.toThrow('not a cursor');
});

test("users' text stays text in a model card", async () => {
  const hostile =
    '<script>alert(1)</script> [a](javascript:alert(1)) ![b](//x.invalid/b) | `c` **d** _e_ &amp;';
  await tag(1, [{ key: 'note', value: `${hostile}\n# f` }], {
    description: `# ${hostile}\n\n- g\n\n1. h`,
  });
  const html = await modelCard(registry, versions[0].id, 'HTML');
  const body = html.slice(html.indexOf('</style>'));
  expect(new Set(body.match(/(?<=<)\w+/g))).toEqual(
    new Set(['h1', 'h2', 'h3', 'p', 'table', 'thead', 'tbody', 'tr', 'th', 'td']),
  );
  const escaped = hostile.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
  expect(body).toContain(`<p># ${escaped}</p>\n<p>- g</p>\n<p>1. h</p>`);
  expect(body).toContain(`<td>note=${escaped} # f</td>`);
});
