import { createHash, type Hash } from 'node:crypto';
import { once } from 'node:events';
import { createReadStream, createWriteStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import http, { type IncomingMessage } from 'node:http';
import https from 'node:https';
import type { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';

import { CredenceError, type StorageSettings } from '@credence/contracts';
import { Client, S3Error } from 'minio';

const IN_LARGE_CHUNKS = { highWaterMark: 2 ** 20 };
const SIGNATURE_SECONDS = 600;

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
    });
  }

  async ensureBucket(): Promise<void> {
    if (await this.client.bucketExists(this.bucket)) return;
    await this.client.makeBucket(this.bucket).catch((error: unknown) => {
      if (!hasCode(error, 'BucketAlreadyOwnedByYou')) throw error;
    });
  }

  /** Streams `bytes` bytes to a key, and returns their hash. */
  async receive(key: string, source: Readable, bytes: number): Promise<string> {
    const hash = createHash('sha256');
    await this.#put(key, hashed(source, hash), bytes);
    return hash.digest('hex');
  }

  /** Stores a file under the hash of its content. */
  async storeFile(path: string): Promise<StoredObject> {
    const hash = createHash('sha256');
    await pipeline(createReadStream(path, IN_LARGE_CHUNKS), hash);
    const sha256 = hash.digest('hex');
    const { size } = await stat(path);
    await using source = createReadStream(path, IN_LARGE_CHUNKS);
    await this.#put(contentKey(sha256), source, size);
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
    const hash = createHash('sha256');
    await pipeline(hashed(source, hash), createWriteStream(path, IN_LARGE_CHUNKS));
    if (hash.digest('hex') !== sha256) throw corrupt('no longer has that hash');
  }

  async copy(from: string, to: string): Promise<void> {
    await this.client.copyObject(this.bucket, to, `/${this.bucket}/${from}`);
  }

  remove(key: string): Promise<void> {
    return this.client.removeObject(this.bucket, key);
  }

  /** To a signed URL, because the client's own upload buffers each part and hashes it twice more. */
  async #put(key: string, source: AsyncIterable<Buffer>, bytes: number): Promise<void> {
    const url = new URL(await this.client.presignedPutObject(this.bucket, key, SIGNATURE_SECONDS));
    const request = (url.protocol === 'https:' ? https : http).request(url, {
      method: 'PUT',
      headers: { 'content-length': bytes },
    });
    const answered = async (): Promise<void> => {
      const [response] = (await once(request, 'response')) as [IncomingMessage];
      const body = await text(response);
      if (response.statusCode === 200) return;
      request.destroy();
      throw new Error(
        `The object store refused a write: ${/<Message>(.*?)</.exec(body)?.[1] ?? response.statusCode}`,
      );
    };
    await Promise.all([pipeline(source, request), answered()]);
  }
}

const hasCode = (error: unknown, code: string): boolean =>
  error instanceof S3Error && error.code === code;

async function* hashed(chunks: AsyncIterable<Buffer>, hash: Hash): AsyncGenerator<Buffer> {
  for await (const chunk of chunks) {
    hash.update(chunk);
    yield chunk;
  }
}
