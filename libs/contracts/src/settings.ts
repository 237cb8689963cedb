import { z } from 'zod';

import { deviceChoice } from './devices.ts';
import { badInput } from './errors.ts';

/** What the API and the workers share. Every name has our prefix, so no other program's is adopted. */
export const storageSettings = z.object({
  CREDENCE_DATABASE_URL: z.url({ protocol: /^postgres(ql)?$/ }),
  CREDENCE_S3_URL: z.url({ protocol: /^https?$/ }),
  CREDENCE_S3_ACCESS_KEY: z.string().min(1),
  CREDENCE_S3_SECRET_KEY: z.string().min(1),
  CREDENCE_S3_BUCKET: z.string().min(3).default('credence'),
  CREDENCE_S3_REGION: z.string().min(1).default('us-east-1'),
  /** A folder that the API and every worker share. Without one, uploads wait in the object store. */
  CREDENCE_UPLOAD_FOLDER: z.string().min(1).optional(),
});
export type StorageSettings = z.infer<typeof storageSettings>;

/** Those that `credence up` takes from its own environment. */
export const signInSettings = z.object({
  /** Where browsers reach the API, if that is through a proxy. */
  CREDENCE_PUBLIC_URL: z.url({ protocol: /^https?$/ }).optional(),
  CREDENCE_OIDC_ISSUER: z.url({ protocol: /^https?$/ }).optional(),
  CREDENCE_OIDC_CLIENT_ID: z.string().min(1).optional(),
  CREDENCE_OIDC_CLIENT_SECRET: z.string().min(1).optional(),
});

const port = z.coerce.number().int().min(1).max(65_535);

const listening = {
  /** The address to listen on. */
  CREDENCE_HOST: z.string().min(1).default('127.0.0.1'),
  /** For health checks and Prometheus, which do not sign in. */
  CREDENCE_METRICS_PORT: port.optional(),
};

export const workerSettings = storageSettings.extend({
  ...listening,
  CREDENCE_DEVICE: deviceChoice.default('auto'),
  /** Lets `webgpu` mean a driver that computes on the CPU. */
  CREDENCE_SOFTWARE_DRIVER: z.stringbool().default(false),
  CREDENCE_DATASET_CACHE_GB: z.coerce.number().min(0).default(10),
});
export type WorkerSettings = z.infer<typeof workerSettings>;

export const apiSettings = storageSettings
  .extend({
    ...signInSettings.shape,
    ...listening,
    CREDENCE_PORT: port.default(4000),
    /** The proxies whose word for a client's address is taken: addresses and subnets, with commas. */
    CREDENCE_TRUSTED_PROXIES: z.string().min(1).default('loopback'),
    /** Signs session cookies. */
    CREDENCE_AUTH_SECRET: z.string().min(32),
    /** The first admin's API key. */
    CREDENCE_ADMIN_KEY: z.string().min(64),
  })
  .refine((given) => !given.CREDENCE_OIDC_ISSUER === !given.CREDENCE_OIDC_CLIENT_ID, {
    path: ['CREDENCE_OIDC_ISSUER and CREDENCE_OIDC_CLIENT_ID'],
  });
export type ApiSettings = z.infer<typeof apiSettings>;

export function readSettings<T>(schema: z.ZodType<T>, env: Record<string, string | undefined>): T {
  const result = schema.safeParse(env);
  if (result.success) return result.data;
  const names = result.error.issues.map(({ path }) => path.join('.'));
  throw badInput(`These settings are missing or not valid: ${names.join(', ')}.`);
}
