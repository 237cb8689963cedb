import { badInput, LIMITS } from '@credence/contracts';

import type { Caller } from '../access/caller.ts';
import {
  datasetReferenceOf,
  getDatasetVersion,
  type NamedDatasetVersion,
} from '../datasets/versions.ts';
import type { Prisma } from '../generated/client.ts';
import { getModelVersion, referenceOf } from '../models/versions.ts';
import type { Transaction } from '../storage/database.ts';

/** The first is how a dataset comes from a file, and the last two lead to a version that was only measured on it. */
export const Relation = {
  ADDED: 'ADDED',
  HELD_OUT: 'HELD_OUT',
  FITTED: 'FITTED',
  BASE: 'BASE',
  EVALUATED: 'EVALUATED',
  OOD: 'OOD',
} as const;

export interface Link {
  relation: keyof typeof Relation;
  /** A version for a base, the hash of a file that was added, or else a dataset. */
  from: string;
  to: string;
  runId: string | null;
}

export interface Lineage {
  upstream: Link[];
  downstream: Link[];
  /** Whether there are more links downstream than are listed. */
  truncated: boolean;
}

const NAMED = { include: { dataset: true } } as const;
const take = LIMITS.pageSize;

/** The links that lead into some versions. */
async function originsOf(
  tx: Transaction,
  where: Prisma.ModelVersionWhereInput,
): Promise<{ links: Link[]; ids: string[]; bases: string[] }> {
  const versions = await tx.modelVersion.findMany({
    where,
    include: { model: true, base: { include: { model: true } }, datasetVersion: NAMED },
    orderBy: { id: 'asc' },
    take: take + 1,
  });
  const links = versions.flatMap((version): Link[] => {
    const { base, datasetVersion: dataset, runId, selfReported } = version;
    const to = referenceOf(version);
    return [
      ...(dataset && !selfReported
        ? [{ relation: Relation.FITTED, from: datasetReferenceOf(dataset), to, runId }]
        : []),
      ...(base ? [{ relation: Relation.BASE, from: referenceOf(base), to, runId }] : []),
    ];
  });
  return {
    links,
    ids: versions.map(({ id }) => id),
    bases: versions.flatMap(({ baseId }) => baseId ?? []),
  };
}

async function evaluationsOf(tx: Transaction, where: Prisma.EvaluationWhereInput): Promise<Link[]> {
  const evaluations = await tx.evaluation.findMany({
    where,
    select: {
      runId: true,
      datasetVersion: NAMED,
      modelVersion: { include: { model: true } },
      run: { select: { oodSets: NAMED } },
    },
    orderBy: { id: 'asc' },
    take: take + 1,
  });
  return evaluations.flatMap(({ runId, datasetVersion, modelVersion, run }) => {
    const link =
      (relation: Link['relation']) =>
      (dataset: NamedDatasetVersion): Link => ({
        relation,
        from: datasetReferenceOf(dataset),
        to: referenceOf(modelVersion),
        runId,
      });
    return [
      ...(datasetVersion ? [link('EVALUATED')(datasetVersion)] : []),
      ...run.oodSets.map(link('OOD')),
    ];
  });
}

async function sourcesOf(tx: Transaction, id: string | null): Promise<Link[]> {
  if (id === null) return [];
  const runs = { where: { kind: 'INGEST' }, orderBy: { id: 'asc' }, take: 1 } as const;
  const version = await tx.datasetVersion.findUniqueOrThrow({
    where: { id },
    include: { dataset: true, heldOutOf: NAMED, runs },
  });
  const [{ heldOutOf: whole, sha256 }, to] = [version, datasetReferenceOf(version)];
  if (!whole) return [{ relation: 'ADDED', from: sha256, to, runId: version.runs[0]?.id ?? null }];
  const earlier = await sourcesOf(tx, whole.id);
  return [
    ...earlier,
    { relation: 'HELD_OUT', from: datasetReferenceOf(whole), to, runId: earlier[0]!.runId },
  ];
}

/** What a model version or a dataset version came from, and what came from it. */
export async function lineageOf(
  caller: Caller,
  project: string,
  {
    version,
    dataset,
  }: { version?: string | null | undefined; dataset?: string | null | undefined },
): Promise<Lineage> {
  const { db } = caller.registry;
  const [upstream, downstream]: [Link[], Link[]] = [[], []];
  if (!version === !dataset) throw badInput('Name either a version or a dataset.');
  if (version) {
    const { id, datasetVersionId } = await getModelVersion(caller, project, version);
    for (let ids = [id]; ids.length > 0;) {
      const { links, bases } = await originsOf(db, { id: { in: ids } });
      upstream.unshift(...links);
      ids = bases;
    }
    upstream.unshift(...(await sourcesOf(db, datasetVersionId)));
    upstream.push(...(await evaluationsOf(db, { modelVersionId: id })));
    for (let bases = [id]; bases.length > 0 && downstream.length <= take;) {
      const { links, ids } = await originsOf(db, { baseId: { in: bases } });
      downstream.push(...links.filter(({ relation }) => relation === 'BASE'));
      bases = ids;
    }
  } else {
    const found = await getDatasetVersion(caller, project, dataset!);
    const { id, heldOutId } = found;
    upstream.push(...(await sourcesOf(db, id)));
    const measured = await evaluationsOf(db, {
      OR: [{ datasetVersionId: id }, { run: { oodSets: { some: { id } } } }],
    });
    downstream.push(
      ...(await sourcesOf(db, heldOutId)).slice(-1),
      ...(await originsOf(db, { datasetVersionId: id })).links,
      ...measured.filter(({ from }) => from === datasetReferenceOf(found)),
    );
  }
  return { upstream, downstream: downstream.slice(0, take), truncated: downstream.length > take };
}
