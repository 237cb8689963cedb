import { hash, randomBytes } from 'node:crypto';

export const newSecret = (prefix: string): string => `${prefix}_${randomBytes(32).toString('hex')}`;

/** A random secret is too long to guess, so a fast hash is enough. */
export const hashSecret = (secret: string): string => hash('sha256', secret, 'base64url');

export const inDays = (days: number): Date => new Date(Date.now() + days * 24 * 3600 * 1000);
