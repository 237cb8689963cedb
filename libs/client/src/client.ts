import type { DocumentTypeDecoration } from '@graphql-typed-document-node/core';
import { createClient as createStreamClient } from 'graphql-sse';

import {
  RunOutcomeDocument,
  RunProgressDocument,
  type Role,
  type RunProgressSubscription,
} from './generated/operations.ts';

export class ApiError extends Error {
  /** One of the schema's `ErrorCode`s, or `UNREACHABLE`. */
  readonly code: string;

  constructor(code: string, message: string) {
    super(message);
    this.code = code;
  }
}

export type Operation<Result, Variables> = DocumentTypeDecoration<Result, Variables> & {
  toString(): string;
};

export type RunState = RunProgressSubscription['run'];

export interface SizedStream {
  stream: ReadableStream;
  bytes: number;
}

/** A file, or a zip of a folder. Browsers have blobs; elsewhere a stream of known length will do. */
export type Uploadable = Blob | SizedStream;

const PAGE_SIZE = 500;

interface Page<Node> {
  nodes: Node[];
  pageInfo: { hasNextPage: boolean; endCursor: string | null };
}

export interface Joined {
  email: string;
  project: string;
  role: Role;
  key: string | null;
}

interface Failure {
  message: string;
  extensions?: Record<string, unknown>;
}

const failure = ({ message, extensions }: Failure): ApiError =>
  new ApiError(typeof extensions?.code === 'string' ? extensions.code : 'INTERNAL', message);

export class Client {
  readonly url: string;
  readonly #headers: Record<string, string>;

  /** With no key, a browser's session is used. */
  constructor(url: string, apiKey?: string) {
    this.url = url.replace(/\/$/, '');
    this.#headers = apiKey ? { authorization: `Bearer ${apiKey}` } : {};
  }

  async request<Result, Variables>(
    operation: Operation<Result, Variables>,
    variables: NoInfer<Variables>,
    signal: AbortSignal | null = null,
  ): Promise<Result> {
    const { data } = await this.#fetch<{ data: Result }>('/graphql', {
      method: 'POST',
      headers: { ...this.#headers, 'content-type': 'application/json' },
      body: JSON.stringify({ query: operation.toString(), variables }),
      signal,
    });
    return data;
  }

  /** For a mutation aliased as `payload`. Throws its first user error. */
  async mutate<Payload extends { userErrors: { code: string; message: string }[] }, Variables>(
    operation: Operation<{ payload: Payload }, Variables>,
    variables: NoInfer<Variables>,
  ): Promise<Payload> {
    const { payload } = await this.request(operation, variables);
    const [error] = payload.userErrors;
    if (error) throw new ApiError(error.code, error.message);
    return payload;
  }

  /** Up to `most` rows of a list that is aliased as `page`. */
  async list<Node, Variables extends { first: number; after?: string | null | undefined }>(
    operation: Operation<{ page: Page<Node> }, Variables>,
    variables: NoInfer<Omit<Variables, 'first' | 'after'>>,
    most: number,
  ): Promise<{ nodes: Node[]; hasMore: boolean }> {
    const nodes: Node[] = [];
    for (let after = null; ;) {
      const first = Math.min(PAGE_SIZE, most - nodes.length);
      const { page }: { page: Page<Node> } = await this.request(operation, {
        ...variables,
        first,
        after,
      } as Variables);
      nodes.push(...page.nodes);
      if (!page.pageInfo.hasNextPage || nodes.length >= most)
        return { nodes, hasMore: page.pageInfo.hasNextPage };
      after = page.pageInfo.endCursor;
    }
  }

  /** Makes an account from an invitation. With no password, it gets a key. */
  join(newcomer: { token: string; name?: string | undefined; password?: string }): Promise<Joined> {
    const headers = { 'content-type': 'application/json' };
    return this.#fetch('/auth/join', { method: 'POST', headers, body: JSON.stringify(newcomer) });
  }

  /** Streams a file to the server, and returns the id to give to a mutation that reads one. */
  async upload(project: string, file: Uploadable): Promise<string> {
    const path = `/projects/${encodeURIComponent(project)}/uploads`;
    const { id } = await this.#fetch<{ id: string }>(path, {
      method: 'PUT',
      ...(file instanceof Blob
        ? { headers: this.#headers, body: file }
        : {
            headers: { ...this.#headers, 'content-length': String(file.bytes) },
            body: file.stream,
            duplex: 'half',
          }),
    });
    return id;
  }

  /** Streams a file from a path that the API gave, such as an evaluation's `mapsPath`. */
  async *download(path: string): AsyncGenerator<Uint8Array> {
    const response = await this.#send(path, { headers: this.#headers });
    if (!response.ok) await this.#read(response);
    try {
      yield* response.body!;
    } catch {
      throw new ApiError(
        'UNREACHABLE',
        `The download of ${path} broke off. The server's log may say why.`,
      );
    }
  }

  /** Follows a run to its end. Throws unless it succeeds. */
  async waitForRun(id: string, onProgress?: (state: RunState) => void): Promise<void> {
    const stream = createStreamClient({
      url: `${this.url}/graphql/stream`,
      headers: this.#headers,
      retryAttempts: 3,
    });
    const states = stream.iterate<RunProgressSubscription>({
      query: RunProgressDocument.toString(),
      variables: { id },
    });
    try {
      for await (const { data, errors } of states) {
        if (!data) throw failure(errors![0]!);
        const { status, error } = data.run;
        if (status === 'SUCCEEDED') return;
        if (status === 'CANCELLED') throw new ApiError('CONFLICT', 'The run was cancelled.');
        if (error) throw new ApiError(error.code, error.message);
        onProgress?.(data.run);
      }
      // The server ends a stream early when access is lost, and a request says why.
      await this.request(RunOutcomeDocument, { id });
    } catch (error) {
      if (error instanceof ApiError) throw error;
    }
    throw new ApiError(
      'UNREACHABLE',
      `Lost contact with ${this.url}. Run ${id} goes on when Credence is back.`,
    );
  }

  async #fetch<Body>(path: string, init: RequestInit): Promise<Body> {
    return this.#read(await this.#send(path, init));
  }

  #send(path: string, init: RequestInit): Promise<Response> {
    // To follow a redirect, fetch would keep a copy of the whole body.
    return fetch(this.url + path, { ...init, redirect: 'error', window: null }).catch(
      (error: Error) => this.#unreachable(error),
    );
  }

  async #read<Body>(response: Response): Promise<Body> {
    const { status, headers } = response;
    // As when a proxy refuses a large upload, or the address is another program's.
    if (!headers.get('content-type')?.includes('json')) {
      await response.body?.cancel();
      throw new ApiError(
        'UNREACHABLE',
        `${this.url} answered with HTTP ${status}, and not as Credence does. ${status === 413 ? "Raise its proxy's limit on the size of a request." : 'Check the address, and any proxy before it.'}`,
      );
    }
    const body = (await response
      .json()
      .catch((error: Error) => this.#unreachable(error))) as Body & {
      errors?: Failure[];
    };
    if (body.errors?.[0]) throw failure(body.errors[0]);
    return body;
  }

  #unreachable(error: Error): never {
    // Node gives the reason, such as a certificate that it does not trust, as the cause.
    const { code, message } = (error.cause ?? error) as Error & { code?: unknown };
    throw new ApiError(
      'UNREACHABLE',
      `Credence does not answer at ${this.url} (${typeof code === 'string' ? code : message}). Check the address, and that it is running.`,
    );
  }
}
