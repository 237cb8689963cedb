import { join } from 'node:path';

import {
  OUTPUT_FILES,
  type DatasetOptions,
  type IngestJob,
  type Profile,
  type Progress,
} from '@credence/contracts';

import { openDatabase } from '../database.ts';
import type { Source } from '../sources/source.ts';
import { resolveChoices, type Choices } from './choices.ts';
import { describe } from './describe.ts';
import { holdOut } from './hold-out.ts';
import { readTable, type Plan } from './read.ts';
import { refuseTotals } from './totals.ts';

export interface Ingested {
  profile: Profile;
  heldOut: Profile | null;
}

/** Reads a user's file into the OUTPUT_FILES of a dataset version, in `folder`, or says why it cannot. */
export async function ingest(
  { file, options, earlier }: Omit<IngestJob, 'kind'>,
  folder: string,
  report: (progress: Progress) => void = () => {},
): Promise<Ingested> {
  const output = (name: keyof typeof OUTPUT_FILES): string => join(folder, OUTPUT_FILES[name]);
  using db = await openDatabase();
  const holdsOut = options.holdOut.length > 0;
  const intake = { db, options, pixels: output('pixels'), report, tidyLines: false };
  const {
    source,
    choices,
    table: whole,
  } = await readTable(intake, file, holdsOut ? db.scratchFile() : output('values'), (opened) =>
    plan(opened, options),
  );
  await refuseTotals(db, whole);

  report({ stage: 'splitting' });
  const [table, held] = holdsOut
    ? await holdOut(db, whole, choices, options.holdOut, [
        output('values'),
        output('heldOutValues'),
      ])
    : [whole];
  report({
    stage: 'splitting',
    finished: [OUTPUT_FILES.values, ...(source.images ? [OUTPUT_FILES.pixels] : [])],
  });
  const images = source.images && { ...source.images, pixels: output('pixels') };
  const profile = await describe(db, {
    table: table!,
    choices,
    earlier,
    images,
    index: output('index'),
  });

  const ignored = [...profile.columns.keys()].filter((i) => profile.columns[i]!.role !== 'feature');
  const unlabelled = {
    label: undefined,
    task: null,
    group: undefined,
    time: undefined,
    drop: ignored,
    keep: [],
  };
  return {
    profile: { ...profile, warnings: [...source.warnings, ...profile.warnings] },
    heldOut: held
      ? await describe(db, {
          table: held,
          choices: unlabelled,
          earlier: [],
          images,
          index: output('heldOutIndex'),
        })
      : null,
  };
}

function plan(source: Source, options: DatasetOptions): Plan & { choices: Choices } {
  const choices = resolveChoices(source, options);
  // With images, only the columns that were asked for matter.
  const used = [choices.label, choices.time];
  const unused = source.images ? [...source.names.keys()].filter((i) => !used.includes(i)) : [];
  return { choices, decided: [...choices.drop, ...choices.keep, choices.group ?? -1, ...unused] };
}
