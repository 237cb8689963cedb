import { z } from 'zod';

// A backup is a zip of these two, of `objects/SHA256`, and of `uploads/ID` for runs that have not ended.
export const MANIFEST = 'backup.json';
export const DUMP = 'database.dump';

export const FORMAT = 1;

export const backupManifest = z.object({
  format: z.int(),
  createdAt: z.iso.datetime(),
  objects: z.array(z.hash('sha256')),
  uploads: z.array(z.object({ id: z.uuid(), sha256: z.hash('sha256') })),
});
export type BackupManifest = z.infer<typeof backupManifest>;
