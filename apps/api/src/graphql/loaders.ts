import type { EpochReport, Metric } from '@credence/contracts';
import {
  historiesOfRuns,
  liveWorkers,
  metricsOfEvaluations,
  type Registry,
  type Row,
} from '@credence/registry';
import DataLoader from 'dataloader';

// Loaders follow relations from rows that the caller has been given. No relation leaves its project.

/** Most of an evaluation's bytes, which a list seldom shows. */
const omit = { curves: true, depths: true, ladder: true } as const;
export type ListedEvaluation = Omit<Row.Evaluation, keyof typeof omit>;

export interface Loaders {
  user: DataLoader<string, Row.User>;
  dataset: DataLoader<string, Row.Dataset>;
  datasetVersion: DataLoader<string, Row.DatasetVersion>;
  model: DataLoader<string, Row.Model>;
  modelVersion: DataLoader<string, Row.ModelVersion>;
  run: DataLoader<string, Row.Run>;
  promotion: DataLoader<string, Row.Promotion>;
  aliasesOfModel: DataLoader<string, Row.Alias[]>;
  promotionsOfVersion: DataLoader<string, Row.Promotion[]>;
  commentsOfVersion: DataLoader<string, Row.Comment[]>;
  reviewsOfPromotion: DataLoader<string, Row.Review[]>;
  evaluation: DataLoader<string, Row.Evaluation>;
  evaluationsOfVersion: DataLoader<string, ListedEvaluation[]>;
  evaluationsOfRun: DataLoader<string, ListedEvaluation[]>;
  /** For these two, `only` names the fields that will be read. */
  metricsOfEvaluation(names?: string[] | null, only?: string[]): DataLoader<string, Metric[]>;
  historyOfRun(only: string[]): DataLoader<string, EpochReport[]>;
  examplesOfEvaluation: DataLoader<string, Row.Example[]>;
  scoringsOfRun: DataLoader<string, Row.Scoring[]>;
  runsOfGroup: DataLoader<string, Row.Run[]>;
  oodSetsOfRun: DataLoader<string, { oodSets: Row.DatasetVersion[] }>;
  workers: DataLoader<string, Row.Worker[]>;
}

export function createLoaders(registry: Registry): Loaders {
  const { db } = registry;
  return {
    workers: new DataLoader(
      async (keys) => Array<Row.Worker[]>(keys.length).fill(await liveWorkers(registry)),
      { cache: false },
    ),
    user: one((id) => db.user.findMany({ where: { id } })),
    dataset: one((id) => db.dataset.findMany({ where: { id } })),
    datasetVersion: one((id) => db.datasetVersion.findMany({ where: { id } })),
    model: one((id) => db.model.findMany({ where: { id } })),
    modelVersion: one((id) => db.modelVersion.findMany({ where: { id } })),
    run: one((id) => db.run.findMany({ where: { id } })),
    evaluation: one((id) => db.evaluation.findMany({ where: { id } })),
    promotion: one((id) => db.promotion.findMany({ where: { id } })),
    aliasesOfModel: many('modelId', (modelId) =>
      db.alias.findMany({ where: { modelId }, orderBy: { name: 'asc' } }),
    ),
    promotionsOfVersion: many('versionId', (versionId) =>
      db.promotion.findMany({ where: { versionId }, orderBy: { number: 'asc' } }),
    ),
    commentsOfVersion: many('versionId', (versionId) =>
      db.comment.findMany({ where: { versionId }, orderBy: { id: 'asc' } }),
    ),
    reviewsOfPromotion: many('promotionId', (promotionId) =>
      db.review.findMany({ where: { promotionId }, orderBy: { id: 'asc' } }),
    ),
    evaluationsOfVersion: many('modelVersionId', (modelVersionId) =>
      db.evaluation.findMany({ where: { modelVersionId }, omit, orderBy: { createdAt: 'asc' } }),
    ),
    evaluationsOfRun: many('runId', (runId) => db.evaluation.findMany({ where: { runId }, omit })),
    scoringsOfRun: many('runId', (runId) => db.scoring.findMany({ where: { runId } })),
    metricsOfEvaluation: perArguments((ids, names?: string[] | null, only?: string[]) =>
      metricsOfEvaluations(db, ids, names, only),
    ),
    examplesOfEvaluation: many('evaluationId', (evaluationId) =>
      db.example.findMany({ where: { evaluationId }, orderBy: { position: 'asc' } }),
    ),
    runsOfGroup: many('groupId', (groupId) =>
      db.run.findMany({ where: { groupId }, orderBy: { id: 'asc' } }),
    ),
    historyOfRun: perArguments((ids, only: string[]) => historiesOfRuns(db, ids, only)),
    oodSetsOfRun: one((id) =>
      db.run.findMany({ where: { id }, select: { id: true, oodSets: true } }),
    ),
  };
}

/** Loads that have the same arguments share a batch. */
function perArguments<Arguments extends unknown[], T>(
  load: (ids: readonly string[], ...rest: Arguments) => Promise<T[]>,
): (...rest: Arguments) => DataLoader<string, T> {
  const made = new Map<string, DataLoader<string, T>>();
  return (...rest) =>
    made.getOrInsertComputed(
      JSON.stringify(rest),
      () => new DataLoader((ids) => load(ids, ...rest), { cache: false }),
    );
}

type Find<T> = (keys: { in: string[] }) => Promise<T[]>;

/** Batches but does not cache: a subscription keeps its loaders while the rows change. */
function loader<Key extends string, T extends Record<Key, string | null>, Result>(
  key: Key,
  find: Find<T>,
  pick: (rows: T[]) => Result,
): DataLoader<string, Result> {
  return new DataLoader(
    async (keys) => {
      const groups = Map.groupBy(
        await find({ in: [...new Set(keys)] }),
        (row): string | null => row[key],
      );
      return keys.map((each) => pick(groups.get(each) ?? []));
    },
    { cache: false },
  );
}

const one = <T extends { id: string }>(find: Find<T>): DataLoader<string, T> =>
  loader('id', find, ([row]) => row!);

const many = <Key extends string, T extends Record<Key, string | null>>(
  key: Key,
  find: Find<T>,
): DataLoader<string, T[]> => loader(key, find, (rows) => rows);
