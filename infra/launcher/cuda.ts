import { hasNvidiaDriver } from '../../libs/contracts/src/drivers.ts';
import { ensureEnvironment } from './conda.ts';
import { link } from './links.ts';

export const installCuda = async (): Promise<void> =>
  link('cuda', await ensureEnvironment('cuda', 'infra/cuda.yml'));

/** It is several gigabytes, so only a command that may train on it waits for it. */
export function wantsCuda(
  args: string[],
  env = process.env,
  hasDriver = hasNvidiaDriver(),
): boolean {
  const [, device = env.CREDENCE_DEVICE ?? 'auto'] = /--device[= ](\S+)/.exec(args.join(' ')) ?? [];
  const trains = ['up', 'worker', 'doctor'].includes(args[0] ?? '') && !args.includes('--help');
  return hasDriver && trains && (device === 'auto' || device === 'cuda');
}
