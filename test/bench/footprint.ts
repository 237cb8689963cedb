import { mkdtempDisposableSync, readFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';

import { processesBelow, Sandbox } from '../support/platform.ts';
import { patients } from '../support/tables.ts';
import { startMlflow } from './mlflow.ts';
import { DIABETES, findIn, heading, median, ratio, row, seconds, timed } from './report.ts';

const SETTLING_MS = 30_000;

/** Of a process and all below it, with shared pages counted once. */
async function idleMegabytes(root: number): Promise<number> {
  await setTimeout(SETTLING_MS);
  return [root, ...processesBelow(root).map(({ pid }) => pid)]
    .map((pid) => /^Pss:\s*(\d+)/m.exec(readFileSync(`/proc/${pid}/smaps_rollup`, 'utf8'))![1])
    .reduce((sum, kibibytes) => sum + Number(kibibytes) * 1.024e-3, 0);
}

/** The second start of each, on the database that the first one made. */
export async function benchFootprint(): Promise<void> {
  using folder = mkdtempDisposableSync(join(tmpdir(), 'credence-bench-'));
  await (await startMlflow(folder.path, 'server'))[Symbol.asyncDispose]();
  const [mlflow, theirStart] = await timed(() => startMlflow(folder.path, 'server'));
  const theirMemory = await idleMegabytes(mlflow.pid).finally(() => mlflow[Symbol.asyncDispose]());

  await using sandbox = new Sandbox();
  await sandbox.start();
  await sandbox.stop();
  const [, start] = await timed(() => sandbox.start());
  const memory = await idleMegabytes(sandbox.pid);
  heading('', 'Credence', '`mlflow server`', 'Ratio');
  row('Start to ready', seconds(start), seconds(theirStart), ratio(theirStart, start));
  row(
    'Idle memory',
    ...[memory, theirMemory].map((each) => `${each.toFixed(0)} MB`),
    ratio(theirMemory, memory),
  );
}

/** With default options, each time in a new home. */
export async function benchFirstVersion(folder: string): Promise<void> {
  heading('Seed', '`dataset add` to evaluated version');
  for (const seed of ['0', '1', '2']) {
    await using sandbox = new Sandbox();
    await sandbox.start();
    const [, wait] = await timed(async () => {
      await sandbox.json(
        'dataset',
        'add',
        'diabetes',
        findIn(folder, DIABETES)[0]!,
        '--label',
        'diabetes',
      );
      await sandbox.json('train', 'diabetes', '--model', 'risk', '--seed', seed);
    });
    row(seed, seconds(wait));
  }
}

/** What a user waits for, with a second to think between commands. The first job of a kind is the slowest. */
export async function benchCommands(): Promise<void> {
  await using sandbox = new Sandbox();
  await sandbox.start();
  heading('Command, on a table of 300 rows', 'First', 'Median of 5');
  for (const command of [
    '--help',
    'status',
    'dataset add data data.csv --label state',
    'train data --model risk',
    'train data --model risk --method softmax',
    'train data --model risk --method cupid --base risk@6',
    'evaluate risk@1 data --split all',
    'compare risk@1 risk@6',
    'predict risk@1 data.csv --out scored.csv',
  ]) {
    const times = [];
    for (let i = 0; i < 5; i++) {
      sandbox.write('data.csv', patients(300 + i));
      await setTimeout(1000);
      const [{ status, stderr }, time] = await timed(() => sandbox.run(...command.split(' ')));
      if (status !== 0) throw new Error(stderr);
      times.push(time);
    }
    row(`\`${command}\``, ...[times[0]!, median(times)].map((time) => `${time.toFixed(2)} s`));
  }
}
