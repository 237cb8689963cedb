import { execFile } from 'node:child_process';
import { existsSync, realpathSync } from 'node:fs';
import { promisify } from 'node:util';

import {
  deviceKind,
  gapsBetween,
  messageOf,
  mismatchesIn,
  type DeviceKind,
} from '@credence/contracts';
import { librariesOf } from '@credence/contracts/children';
import { probe, type Probe } from '@credence/contracts/probes';
import { Command, Option } from 'commander';

import { jsonOption } from '../options.ts';
import { print, table } from '../terminal/output.ts';

interface Finding {
  device: DeviceKind;
  /** `software` computes on the CPU, and `wrong` does not train as the CPU does. */
  state: 'ready' | 'software' | 'unavailable' | 'wrong';
  detail: string;
}

const nvidiaGpus = (): Promise<string[]> =>
  promisify(execFile)('nvidia-smi', [
    '--query-gpu=name,memory.total,driver_version',
    '--format=csv,noheader',
  ]).then(
    ({ stdout }) => stdout.trim().split('\n'),
    () => [],
  );

async function examine(device: DeviceKind, cpu: Probe): Promise<Finding> {
  if (device === 'cpu') return { device, state: 'ready', detail: cpu.environment.device };
  try {
    const { environment, isGpu, outcome } = await probe(device, { trains: true });
    const gaps = gapsBetween(cpu.outcome!, outcome!);
    const mismatches = mismatchesIn(gaps);
    if (mismatches.length > 0)
      return { device, state: 'wrong', detail: `${environment.device}: ${mismatches.join(' ')}` };
    const detail = `${environment.device}. Its gradients are within ${gaps.gradients.gap.toExponential(0)} of the CPU's.`;
    return { device, state: isGpu ? 'ready' : 'software', detail };
  } catch (error) {
    return { device, state: 'unavailable', detail: messageOf(error).split('\n')[0]! };
  }
}

export const doctor = new Command('doctor')
  .description(
    "report this machine's drivers and libraries, and hold each device's training to the CPU's",
  )
  .addOption(
    new Option('--device <name>', 'fail unless this one is ready').choices(deviceKind.options),
  )
  .addOption(jsonOption)
  .action(async (options: { device?: DeviceKind; json?: true }) => {
    const cpu = await probe('cpu', { trains: true });
    const devices: Finding[] = [];
    for (const device of options.device ? [options.device] : deviceKind.options)
      devices.push(await examine(device, cpu));
    const nvidia = await nvidiaGpus();
    const cuda = existsSync(librariesOf('cuda')) ? realpathSync(librariesOf('cuda')) : null;
    const { software } = cpu.environment;
    print(options, { software, nvidia, cudaLibraries: cuda, devices }, () =>
      table([
        ...Object.entries(software).map(([name, version]) => [name, version]),
        ['NVIDIA', nvidia.join('; ') || 'no driver'],
        ['CUDA build', cuda ?? 'not installed'],
        ...devices.map(({ device, state, detail }) => [device, `${state}: ${detail}`]),
      ]),
    );
    const failed = devices.find(
      ({ device, state }) => state === 'wrong' || (device === options.device && state !== 'ready'),
    );
    if (failed) throw new Error(`${failed.device} cannot be used. ${failed.detail}`);
  });
