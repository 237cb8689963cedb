import type { Task } from '@credence/client';

export { count, percent, plural } from '@credence/client';

export const rounded = (value: number): string => String(Number(value.toPrecision(4)));

export const when = (time: string): string =>
  new Date(time).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' });

export function duration(seconds: number): string {
  if (seconds < 90) return `${Math.max(1, Math.round(seconds))} s`;
  return seconds < 5400 ? `${Math.round(seconds / 60)} min` : `${(seconds / 3600).toFixed(1)} h`;
}

export const size = (bytes: number): string =>
  bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;

export const taskName = (task: Task | null): string => task?.replace('_', '-') ?? 'unlabelled';

/** An option's value, as its field takes it. */
export const setting = (value: unknown): string =>
  value === null || value === undefined ? '–' : [value as string].flat().join(',');

const BETTER: Record<string, string> = {
  higher: '↑ higher is better',
  lower: '↓ lower is better',
  target: 'should be near its target',
};

export const whichIsBetter = (better: string): string => BETTER[better]!;
