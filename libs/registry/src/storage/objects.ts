import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { createWriteStream } from 'node:fs';
import { open } from 'node:fs/promises';
import http, { type IncomingMessage } from 'node:http';
import https from 'node:https';
import { text } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { promisify } from 'node:util';

import { CredenceError, type StorageSettings } from '@credence/contracts';
import { Client, S3Error, type BucketItem } from 'minio';

import { chunksOf, hashed, hashOf } from './files.ts';

const SIGNATURE_SECONDS = 600;

export interface StoredObject {
  sha256: string;
  bytes: bigint;
}

/** An object that exists only once it is committed. Disposing of it sooner leaves nothing behind. */
export interface Staged extends AsyncDisposable {
  commit(): Promise<StoredObject>;
}

export const contentKey = (sha256: string): string => `sha256/${sha256}`;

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

  async put(key: string, source: AsyncIterable<Buffer>, bytes: number): Promise<void> {
    await this.#send(key, source, bytes);
  }

  /** Stores a file under the hash of its content. */
  async storeFile(path: string): Promise<StoredObject> {
    await using file = await open(path);
    const [sha256, { size }] = await Promise.all([hashOf(file), file.stat()]);
    await this.put(contentKey(sha256), chunksOf(file), size);
    return { sha256, bytes: BigInt(size) };
  }

  /**
   * Starts to send a file that may turn out not to be wanted, as a multipart upload of one part.
   * @param expected The hash on record, which the bytes must still have.
   */
  stageFile(path: string, expected?: string): Staged {
    const { client, bucket } = this;
    const stopping = new AbortController();
    let abandon: (() => Promise<void>) | undefined;
    const send = async (): Promise<Staged['commit']> => {
      await using file = await open(path);
      const [sha256, { size }] = await Promise.all([expected ?? hashOf(file), file.stat()]);
      const key = contentKey(sha256);
      const uploadId = await client.initiateNewMultipartUpload(bucket, key, {});
      abandon = () => client.abortMultipartUpload(bucket, key, uploadId);
      const source = expected === undefined ? chunksOf(file) : checked(chunksOf(file), expected);
      const etag = await this.#send(
        key,
        source,
        size,
        { uploadId, partNumber: '1' },
        stopping.signal,
      );
      return async () => {
        await client.completeMultipartUpload(bucket, key, uploadId, [{ part: 1, etag }]);
        abandon = undefined;
        return { sha256, bytes: BigInt(size) };
      };
    };
    const sent = send();
    const settled = Promise.allSettled([sent]);
    return {
      commit: async () => (await sent)(),
      async [Symbol.asyncDispose]() {
        stopping.abort();
        await settled;
        // A failure here would hide the one that led here, and stores expire unfinished uploads.
        await abandon?.().catch(() => {});
      },
    };
  }

  /** An object's bytes, which end in a failure unless they have the hash on record. */
  async read(sha256: string, key = contentKey(sha256)): Promise<AsyncIterable<Buffer>> {
    const source = await this.client.getObject(this.bucket, key).catch((error: unknown) => {
      throw hasCode(error, 'NoSuchKey') ? corrupt(sha256, 'is missing') : error;
    });
    return checked(source, sha256);
  }

  async fetchFile(sha256: string, path: string, key?: string): Promise<void> {
    await pipeline(
      await this.read(sha256, key),
      createWriteStream(path, { highWaterMark: 2 ** 20 }),
    );
  }

  /** Undefined if there is no such object. */
  sizeOf(sha256: string): Promise<number | undefined> {
    return this.client.statObject(this.bucket, contentKey(sha256)).then(
      ({ size }) => size,
      (error: unknown) => (hasCode(error, 'NotFound') ? undefined : Promise.reject(error as Error)),
    );
  }

  /** In the order of their names. */
  async list(prefix: string): Promise<string[]> {
    const found = await Array.fromAsync<BucketItem>(
      this.client.listObjectsV2(this.bucket, prefix, true),
    );
    return found.map(({ name }) => name!);
  }

  async copy(from: string, to: string): Promise<void> {
    await this.client.copyObject(this.bucket, to, `/${this.bucket}/${from}`);
  }

  remove(key: string): Promise<void> {
    return this.client.removeObject(this.bucket, key);
  }

  /** To a signed URL, because the client's own upload buffers each part and hashes it twice more. Returns the ETag. */
  async #send(
    key: string,
    source: AsyncIterable<Buffer>,
    bytes: number,
    query: Record<string, string> = {},
    signal?: AbortSignal,
  ): Promise<string | undefined> {
    const url = new URL(
      await this.client.presignedUrl('PUT', this.bucket, key, SIGNATURE_SECONDS, query),
    );
    const request = (url.protocol === 'https:' ? https : http).request(url, {
      method: 'PUT',
      signal,
      headers: { 'content-length': bytes },
    });
    const answered = async (): Promise<string | undefined> => {
      const [response] = (await once(request, 'response')) as [IncomingMessage];
      const body = await text(response);
      if (response.statusCode === 200) return response.headers.etag;
      throw new Error(
        `The object store refused a write: ${/<Message>(.*?)</.exec(body)?.[1] ?? response.statusCode}`,
      );
    };
    const write = promisify<Buffer, void>(request.write.bind(request));
    const sent = async (): Promise<void> => {
      // Not a pipeline, which may ask for a chunk while the socket still holds the last.
      for await (const chunk of source) await write(chunk);
      request.end();
    };
    try {
      const [, etag] = await Promise.all([sent(), answered()]);
      return etag;
    } catch (error) {
      request.destroy();
      throw error;
    }
  }
}

const hasCode = (error: unknown, code: string): boolean =>
  error instanceof S3Error && error.code === code;

const corrupt = (sha256: string, problem: string): CredenceError =>
  new CredenceError(
    'CORRUPT_OBJECT',
    `The stored object with SHA-256 ${sha256} ${problem}. Restore it from a backup.`,
  );

async function* checked(chunks: AsyncIterable<Buffer>, sha256: string): AsyncGenerator<Buffer> {
  const hash = createHash('sha256');
  yield* hashed(chunks, hash);
  if (hash.digest('hex') !== sha256) throw corrupt(sha256, 'no longer has that hash');
}
