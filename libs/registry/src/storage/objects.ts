import { createHash } from 'node:crypto';
import { createReadStream, createWriteStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { Transform, type Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';

import { CredenceError, type StorageSettings } from '@credence/contracts';
import { Client, S3Error } from 'minio';

/** The client holds one part in memory at a time. */
const PART_BYTES = 16 * 2 ** 20;

export interface StoredObject {
  sha256: string;
  bytes: bigint;
}

export const contentKey = (sha256: string): string => `sha256/${sha256}`;
export const uploadKey = (id: string): string => `uploads/${id}`;

export class ObjectStore {
  readonly client: Client;
  readonly bucket: string;

  constructor(settings: StorageSettings) {
    const url = new URL(settings.CREDENCE_S3_URL);
    this.bucket = settings.CREDENCE_S3_BUCKET;
    this.client = new Client({
      endPoint: url.hostname,
      port: Number(url.port),
      useSSL: url.protocol === 'https:',
      region: settings.CREDENCE_S3_REGION,
      accessKey: settings.CREDENCE_S3_ACCESS_KEY,
      secretKey: settings.CREDENCE_S3_SECRET_KEY,
      partSize: PART_BYTES,
    });
  }

  async ensureBucket(): Promise<void> {
    if (await this.client.bucketExists(this.bucket)) return;
    await this.client.makeBucket(this.bucket).catch((error: unknown) => {
      if (!hasCode(error, 'BucketAlreadyOwnedByYou')) throw error;
    });
  }

  /** Streams `bytes` bytes to a key, and returns their hash. */
  async write(key: string, source: Readable, bytes: number): Promise<string> {
    const { stream, digest } = hashing();
    // The client neither hears of an error in its source nor closes it after one of its own.
    const stored = this.client.putObject(this.bucket, key, stream, bytes).catch((error: Error) => {
      stream.destroy(error);
      throw error;
    });
    await Promise.all([pipeline(source, stream), stored]);
    return digest();
  }

  /** Stores a file under the hash of its content. */
  async storeFile(path: string): Promise<StoredObject> {
    const hash = createHash('sha256');
    await pipeline(createReadStream(path), hash);
    const sha256 = hash.digest('hex');
    const { size } = await stat(path);
    await this.write(contentKey(sha256), createReadStream(path), size);
    return { sha256, bytes: BigInt(size) };
  }

  /** Fetches an object to a file, and fails unless its bytes have the hash on record. */
  async fetchFile(sha256: string, path: string, key = contentKey(sha256)): Promise<void> {
    const corrupt = (problem: string): CredenceError =>
      new CredenceError(
        'CORRUPT_OBJECT',
        `The stored object with SHA-256 ${sha256} ${problem}. Restore it from a backup.`,
      );
    const source = await this.client.getObject(this.bucket, key).catch((error: unknown) => {
      throw hasCode(error, 'NoSuchKey') ? corrupt('is missing') : error;
    });
    const { stream, digest } = hashing();
    await pipeline(source, stream, createWriteStream(path));
    if (digest() !== sha256) throw corrupt('no longer has that hash');
  }

  remove(key: string): Promise<void> {
    return this.client.removeObject(this.bucket, key);
  }
}

const hasCode = (error: unknown, code: string): boolean =>
  error instanceof S3Error && error.code === code;

function hashing(): { stream: Transform; digest: () => string } {
  const hash = createHash('sha256');
  const stream = new Transform({
    transform(chunk: Buffer, _encoding, done) {
      hash.update(chunk);
      done(null, chunk);
    },
  });
  return { stream, digest: () => hash.digest('hex') };
}
