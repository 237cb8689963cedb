import { text } from 'node:stream/consumers';

import { getDatasetVersion, readDatasetFile, setPolicy } from '@credence/registry';

import { classify, type Skill } from './predictions.ts';
import { member, registry, report, submitDataset, work } from './registry.ts';
import { normals, patients } from './tables.ts';

/** A dataset's exported rows, each as an object. */
export async function exported(caller, reference) {
  const { id } = await getDatasetVersion(caller, caller.project, reference);
  const [head, ...lines] = (await text(await readDatasetFile(caller, id, 'rows.csv')))
    .trim()
    .split('\n');
  return lines.map((line) =>
    Object.fromEntries(line.split(',').map((cell, i) => [head.split(',')[i], cell])),
  );
}

/** A project with four people, a dataset, an OOD set, and a way to make versions of any skill. */
export async function team(rows = 3000) {
  const admin = await member();
  const { project } = admin;
  const [author, reviewer, second] = await Promise.all(
    ['CONTRIBUTOR', 'REVIEWER', 'REVIEWER'].map((role) => member(role, project)),
  );
  await work(await submitDataset(admin, 'patients', patients(rows)));
  await work(await submitDataset(admin, 'far', patients(200, { shift: 1 }), {}));
  const [familiar, far] = [await exported(admin, 'patients'), await exported(admin, 'far')];

  let seed = 0;
  function csv({ vigilance = 3, ...skill }: Skill = {}) {
    const normal = normals(++seed);
    const ps = classify(
      familiar.map(({ state }) => Number(state === 'ill')),
      { seed, ...skill },
    );
    return [
      'id,p_ill,p_well,score_doubt,score_odd,ood',
      ...familiar.map(
        ({ id }, row) =>
          `${id},${ps[row]},${1 - ps[row]},${Math.min(ps[row], 1 - ps[row])},${normal()},`,
      ),
      ...(Number.isNaN(vigilance)
        ? []
        : far.map(({ id }) => `${id},0.5,0.5,0.5,${normal() + vigilance},far`)),
    ].join('\n');
  }
  return {
    project,
    admin,
    author,
    reviewer,
    second,
    familiar,
    csv,
    /** A vigilance of NaN leaves the OOD set out. */
    version: (model, skill?: Skill, by = author) =>
      report(by, csv(skill), { model, dataset: 'patients' }),
    policy: (model, changes = {}) =>
      setPolicy(admin, {
        project,
        model,
        alias: 'production',
        dataset: 'patients',
        allowSelfReported: true,
        ...changes,
      }),
  };
}

/** The message of a refusal, which must have left no trace in the log. */
export async function refusal(act) {
  const before = await registry.db.auditEvent.count();
  const message = await Promise.try(act).then(
    () => 'It was allowed.',
    (error) => error.message,
  );
  return (await registry.db.auditEvent.count()) === before
    ? message
    : `Something was written. ${message}`;
}
