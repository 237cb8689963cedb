import { expect, test, vi } from 'vitest';

import { team } from '../../../../test/support/governance.ts';
import { registry, settings } from '../../../../test/support/registry.ts';
import { compareVersions, curvesOf, openRegistry, startUpkeep } from '../index.ts';

const { project, author, version } = await team();

async function compared(caller, versions) {
  const { sections, entries } = await compareVersions(caller, { project, versions });
  const rows = sections.flatMap((section) => section.rows);
  return {
    differences: await Promise.all(rows.map((row) => row.findDifferences())),
    curves: await Promise.all(entries.map((entry) => curvesOf(caller.registry, entry))),
  };
}

test('another replica compares new versions without reading their rows, and gets the same', async () => {
  using _upkeep = await startUpkeep(registry);
  const versions = [await version('risk'), await version('risk', { separation: 0.5 })];
  await expect.poll(() => registry.db.keptAnalysis.count(), { timeout: 60_000 }).toBe(4);

  await using replica = await openRegistry(settings, () => {});
  const analysing = vi.spyOn(replica.analysts, 'runAfresh');
  const kept = await compared({ ...author, registry: replica }, versions);
  expect(analysing).not.toHaveBeenCalled();
  expect(kept).toEqual(await compared(author, versions));
  expect(kept.differences[0][1].verdict).toBe('WORSE');
});
