import { createHash } from 'node:crypto';
import { createWriteStream } from 'node:fs';
import { open } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';

import { CredenceError, type StorageSettings } from '@credence/contracts';
import { Client, S3Error, type BucketItem } from 'minio';

import { chunksOf, hashed, hashOf } from './files.ts';
import { partsOf, putSigned, type Body } from './put.ts';
import { transportFor, type Transport } from './transport.ts';

const SIGNATURE_SECONDS = 600;
/** The most that S3 takes in one request. A dataset's pixels may be more. */
const PART_BYTES = 5 * 2 ** 30;
const PATIENCE_MS = 120_000;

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
  readonly #region: string;
  readonly #partBytes: number;
  readonly #transport: Transport;

  constructor(
    settings: StorageSettings,
    {
      partBytes = PART_BYTES,
      patienceMs = PATIENCE_MS,
    }: { partBytes?: number; patienceMs?: number } = {},
  ) {
    const url = new URL(settings.CREDENCE_S3_URL);
    this.bucket = settings.CREDENCE_S3_BUCKET;
    this.#region = settings.CREDENCE_S3_REGION;
    this.#partBytes = partBytes;
    this.#transport = transportFor(url, patienceMs);
    this.client = new Client({
      transport: this.#transport,
      endPoint: url.hostname,
      port: Number(url.port),
      useSSL: url.protocol === 'https:',
      region: this.#region,
      accessKey: settings.CREDENCE_S3_ACCESS_KEY,
      secretKey: settings.CREDENCE_S3_SECRET_KEY,
    });
  }

  async ensureBucket(): Promise<void> {
    if (await this.client.bucketExists(this.bucket)) return;
    // The client does not name its own region here, and Amazon requires it.
    await this.client.makeBucket(this.bucket, this.#region).catch((error: unknown) => {
      if (!hasCode(error, 'BucketAlreadyOwnedByYou')) throw error;
    });
  }

  async put(key: string, chunks: AsyncIterable<Buffer>, bytes: number): Promise<void> {
    if (bytes <= this.#partBytes) {
      await putSigned(this.#transport, await this.#sign(key), { chunks, bytes });
      return;
    }
    await using undo = new AsyncDisposableStack();
    const complete = await this.#sendParts(key, { chunks, bytes }, undo);
    await complete();
  }

  /** Stores a file under the hash of its content. */
  async storeFile(path: string): Promise<StoredObject> {
    await using file = await open(path);
    const [sha256, { size }] = await Promise.all([hashOf(file), file.stat()]);
    await this.put(contentKey(sha256), chunksOf(file), size);
    return { sha256, bytes: BigInt(size) };
  }

  /**
   * Starts to send a file that may turn out not to be wanted, as a multipart upload.
   * @param expected The hash on record, which the bytes must still have.
   */
  stageFile(path: string, expected?: string): Staged {
    const stopping = new AbortController();
    const undo = new AsyncDisposableStack();
    const send = async (): Promise<Staged['commit']> => {
      await using file = await open(path);
      const [sha256, { size: bytes }] = await Promise.all([expected ?? hashOf(file), file.stat()]);
      const chunks = expected === undefined ? chunksOf(file) : checked(chunksOf(file), expected);
      const complete = await this.#sendParts(
        contentKey(sha256),
        { chunks, bytes },
        undo,
        stopping.signal,
      );
      return () => complete().then(() => ({ sha256, bytes: BigInt(bytes) }));
    };
    const sent = send();
    const settled = Promise.allSettled([sent]);
    return {
      commit: async () => (await sent)(),
      async [Symbol.asyncDispose]() {
        stopping.abort();
        await settled;
        await undo.disposeAsync();
      },
    };
  }

  /** An object's bytes, which end in a failure unless they have the hash on record. */
  async read(sha256: string, key = contentKey(sha256)): Promise<AsyncIterable<Buffer>> {
    const source = await this.client.getObject(this.bucket, key).catch(unreadable(sha256));
    return checked(source, sha256);
  }

  /** A slice cannot be held to its object's hash, so it brings its own. */
  async readSlice(
    sha256: string,
    slice: { start: number; length: number; sha256: string },
  ): Promise<Buffer> {
    const source = await this.client
      .getPartialObject(this.bucket, contentKey(sha256), slice.start, slice.length)
      .catch(unreadable(sha256));
    return buffer(checked(source, sha256, slice.sha256));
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

  #sign(key: string, query: Record<string, string> = {}): Promise<string> {
    return this.client.presignedUrl('PUT', this.bucket, key, SIGNATURE_SECONDS, query);
  }

  /** Returns how to make the object of them. Until that is done, `undo` removes them. */
  async #sendParts(
    key: string,
    body: Body,
    undo: AsyncDisposableStack,
    signal?: AbortSignal,
  ): Promise<() => Promise<void>> {
    const { client, bucket } = this;
    const uploadId = await client.initiateNewMultipartUpload(bucket, key, {});
    // A failure here would hide the one that led here.
    undo.defer(() => client.abortMultipartUpload(bucket, key, uploadId).catch(() => {}));
    const sent: { part: number; etag: string | undefined }[] = [];
    for await (const each of partsOf(body, this.#partBytes)) {
      const part = sent.length + 1;
      const url = await this.#sign(key, { uploadId, partNumber: String(part) });
      sent.push({ part, etag: await putSigned(this.#transport, url, each, signal) });
    }
    return async () => {
      await client.completeMultipartUpload(bucket, key, uploadId, sent);
      undo.move();
    };
  }
}

const hasCode = (error: unknown, code: string): boolean =>
  error instanceof S3Error && error.code === code;

const corrupt = (sha256: string, problem: string): CredenceError =>
  new CredenceError(
    'CORRUPT_OBJECT',
    `The stored object with SHA-256 ${sha256} ${problem}. Restore it from a backup.`,
  );

const unreadable =
  (sha256: string) =>
  (error: unknown): never => {
    if (hasCode(error, 'NoSuchKey')) throw corrupt(sha256, 'is missing');
    throw hasCode(error, 'InvalidRange') ? corrupt(sha256, 'has been cut short') : error;
  };

async function* checked(
  chunks: AsyncIterable<Buffer>,
  sha256: string,
  expected = sha256,
): AsyncGenerator<Buffer> {
  const hash = createHash('sha256');
  yield* hashed(chunks, hash);
  if (hash.digest('hex') !== expected) throw corrupt(sha256, 'no longer has that hash');
}
