import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';

import type { Checkpoint, Checkpoints } from '@credence/compute';
import type { NamedArrays } from '@credence/contracts';
import { decodeSafetensors, encodeSafetensors, vector, type Arrays } from '@credence/data';

/** A checkpoint of another format is passed over, which costs only time. */
const FORMAT = 'format1';
const SHORTEST_WAIT_MS = 5000;
/** Saving takes at most about this share of the time. */
const SHARE = 0.02;

function encode(checkpoints: Checkpoint[]): Uint8Array {
  const arrays: Arrays = {};
  for (const [i, { history, best, state }] of checkpoints.entries()) {
    arrays[`${FORMAT}/${i}/history`] = vector(Buffer.from(JSON.stringify(history)));
    for (const [part, named] of Object.entries({ best, state }))
      for (const [name, array] of Object.entries(named))
        arrays[`${FORMAT}/${i}/${part}/${name}`] = array;
  }
  return Buffer.concat(encodeSafetensors(arrays));
}

function decode(arrays: Arrays, i: number): Checkpoint | undefined {
  const under = (prefix: string): NamedArrays =>
    Object.fromEntries(
      Object.entries(arrays as NamedArrays)
        .filter(([name]) => name.startsWith(prefix))
        .map(([name, array]) => [name.slice(prefix.length), array]),
    );
  const history = arrays[`${FORMAT}/${i}/history`];
  return (
    history && {
      history: JSON.parse(new TextDecoder().decode(history.values)) as Checkpoint['history'],
      best: under(`${FORMAT}/${i}/best/`),
      state: Object.values(under(`${FORMAT}/${i}/state/`)),
    }
  );
}

/** Keeps all of a job's trainings in one file, which is replaced whole. */
export function checkpointsIn(
  path: string,
  onSaved: () => void,
  shortestWait = SHORTEST_WAIT_MS,
): Checkpoints {
  const found = existsSync(path) ? decodeSafetensors(readFileSync(path)) : {};
  const finished: Checkpoint[] = [];
  let due = performance.now() + shortestWait;
  return {
    resume: () => decode(found, finished.length),
    offer(take) {
      const started = performance.now();
      if (started < due) return;
      writeFileSync(`${path}.part`, encode([...finished, take()]));
      renameSync(`${path}.part`, path);
      onSaved();
      due = started + Math.max(shortestWait, (performance.now() - started) / SHARE);
    },
    finish: (checkpoint) => void finished.push(checkpoint),
  };
}
