import { badInput } from './errors.ts';

export const LIMITS = {
  uploadBytes: 4 * 2 ** 30 - 1,
  columns: 4096,
  classes: 1000,
  oodSets: 20,
  comparedVersions: 20,
  pageSize: 1000,
} as const;

export function checkUploadSize(bytes: number): void {
  if (bytes === 0) throw badInput('The file is empty.');
  if (bytes > LIMITS.uploadBytes) throw badInput('The file is too large: it must be under 4 GiB.');
}
