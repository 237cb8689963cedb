import { hash } from 'node:crypto';
import { join } from 'node:path';

import {
  isShift,
  labelOf,
  manifest,
  OUTPUT_FILES,
  plural,
  type JobResult,
  type ReportJob,
  type StoredTable,
  type SurveyJob,
} from '@credence/contracts';
import { readReported, type Reported } from '@credence/data/reported';
import {
  categoryFinder,
  isMissing,
  openDatabase,
  writePredictions,
  type Database,
  type PredictedSet,
} from '@credence/data/tables';
import { calibrateScores, mapScores, thresholdsOf } from '@credence/metrics';

import { countGroups, tabulate } from '../evaluation/columns.ts';
import { scoringOf } from './scores.ts';
import { chooseSets, rowsBySet, type Chosen } from './sets.ts';
import { setOf } from './tasks.ts';

const SELF_REPORTED =
  'These predictions are self-reported. Nothing shows which model made them, or on which rows it was trained.';

/** The jobs on predictions made elsewhere, which need no TensorFlow. */
export async function perform(job: SurveyJob | ReportJob, folder: string): Promise<JobResult> {
  using db = await openDatabase();
  const file = await readReported(db, job.file);
  if (job.kind === 'report') return await report(db, spelledAs(job.dataset, file), job, folder);
  return { kind: 'survey', ood: [...rowsBySet(file).keys()].filter((name) => name !== null) };
}

async function report(
  db: Database,
  file: Reported,
  job: ReportJob,
  folder: string,
): Promise<JobResult> {
  const { classes } = file;
  const { dataset, operatingPoint } = job;
  const scoring = scoringOf(file, job.options);
  const { errorScore, oodScore } = scoring;
  const chosen = await chooseSets(db, file, job);
  const familiar = setOf(file, scoring, chosen.familiar);
  const unfamiliar = chosen.unfamiliar.map((each) => setOf(file, scoring, each));
  const held = chosen.calibration && setOf(file, scoring, chosen.calibration);
  const calibration =
    held?.calibrate() ?? calibrateScores(mapScores(scoring.scores, () => new Float64Array()));
  const operation = { calibration, operatingPoint, errorScore, oodScore };

  const sets = [familiar, ...unfamiliar].map((set) =>
    tabulate(set, set.columns(operation), operation),
  );
  await writePredictions(db, join(folder, OUTPUT_FILES.predictions), classes, sets);
  const oodSets = Object.fromEntries(unfamiliar.map((set) => [set.ood, set.scores]));
  return {
    kind: 'report',
    manifest: manifest.parse({
      format: 3,
      method: 'external',
      options: {},
      task: classes.length > 0 ? 'classification' : 'regression',
      seed: 0,
      label: (dataset && labelOf(dataset.profile)?.name) ?? 'label',
      classes,
      conditional: true,
      scores: Object.keys(scoring.scores),
      errorScore,
      oodScore,
    }),
    evaluation: {
      ...familiar.measure(oodSets, operation),
      rows: sets[0]!.keys.length,
      rowsSha256: dataset ? null : fingerprint(sets[0]!),
      groups: countGroups(familiar),
      ladder: held?.ladder() ?? null,
      fittedRows: 0,
      operatingPoint,
      thresholds: thresholdsOf(operation),
      examples: [],
      depths: [],
      warnings: [
        SELF_REPORTED,
        ...file.warnings,
        ...(file.ood?.some((name) => name && isShift(name))
          ? ['Left out the rows of built-in shifts.']
          : []),
        ...warnOfLabels(file, chosen.familiar),
      ],
    },
  };
}

/** Names classes as the dataset does, so that versions agree on them. */
function spelledAs(dataset: StoredTable | null, file: Reported): Reported {
  const names = dataset?.profile.classes.map(({ name }) => name) ?? [];
  const find = categoryFinder(names);
  return { ...file, classes: file.classes.map((name) => names[find(name)] ?? name) };
}

/** Two files with the same ids, labels and groups are about the same rows. */
const fingerprint = ({ keys, columns: { label, group } }: PredictedSet): string =>
  hash(
    'sha256',
    keys
      .map((key, row) => JSON.stringify([key, label![row], group?.[row]]))
      .toSorted()
      .join(),
  );

function warnOfLabels({ labels: given, classes }: Reported, { rows, labels }: Chosen): string[] {
  const find = categoryFinder(classes);
  // Single precision, as labels may have been through a float32 array.
  const meaning = (cell: string | number): number =>
    classes.length > 0 ? find(cell) : Math.fround(Number(cell));
  const others = rows.filter(
    (row, i) => given && !isMissing(given[row]) && meaning(given[row]!) !== meaning(labels![i]!),
  );
  return others.length > 0
    ? [
        `The file and the dataset differ on the label of ${plural(others.length, 'row')}. The dataset's were used.`,
      ]
    : [];
}
