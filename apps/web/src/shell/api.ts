import { Client, type ApiError, type Operation } from '@credence/client';
import { useEffect, useMemo } from 'react';
import useSWR, { mutate, type SWRConfiguration, type SWRResponse } from 'swr';
import useSWRInfinite from 'swr/infinite';

/** The API is on the page's own origin, and knows the browser by its session. */
export const client = new Client('');

export type Query<Result> = Pick<SWRResponse<Result, ApiError>, 'data' | 'error'>;

/** For what follows from stored predictions, which never change. */
export const FIXED = { revalidateOnFocus: false, revalidateIfStale: false };

/** @param variables Null waits. */
export const useQuery = <Result, Variables>(
  operation: Operation<Result, Variables>,
  variables: NoInfer<Variables> | null,
  options?: SWRConfiguration<Result>,
): Query<Result> =>
  useSWR(
    variables && [operation.toString(), variables],
    () => client.request(operation, variables!),
    {
      shouldRetryOnError: false,
      ...options,
    },
  );

/** Lists that are on the page. SWR's own refreshing passes over them. */
const lists = new Set<() => Promise<unknown>>();

/** Asks again for all that is on the page, and forgets the rest. */
export const refresh = (): Promise<unknown> =>
  Promise.all([mutate(() => true), ...Array.from(lists, (reload) => reload())]);

/** A mutation, after which the page shows its effect. */
export const change: Client['mutate'] = async (operation, variables) => {
  try {
    return await client.mutate(operation, variables);
  } finally {
    await refresh();
  }
};

interface Page<Node> {
  page: { nodes: Node[]; pageInfo: { hasNextPage: boolean; endCursor: string | null } };
}

export interface Pages<Node> extends Query<Node[]> {
  /** Absent at the end of the list, and while a page is on its way. */
  more: (() => void) | undefined;
}

/** A list that is aliased as `page`. */
export function usePages<Node, Variables extends { first: number }>(
  operation: Operation<Page<Node>, Variables>,
  variables: NoInfer<Variables>,
  refreshInterval = 0,
): Pages<Node> {
  const {
    data,
    error,
    size,
    setSize,
    mutate: reload,
  } = useSWRInfinite<Page<Node>, ApiError>(
    (_, last: Page<Node> | null) => [
      operation.toString(),
      { ...variables, after: last?.page.pageInfo.endCursor },
    ],
    ([, paged]: [string, Variables]) => client.request(operation, paged),
    { shouldRetryOnError: false, keepPreviousData: true, refreshInterval },
  );
  useEffect(() => {
    lists.add(reload);
    return () => void lists.delete(reload);
  }, [reload]);
  return {
    data: useMemo(() => data?.flatMap(({ page }) => page.nodes), [data]),
    error,
    more: data?.[size - 1]?.page.pageInfo.hasNextPage ? () => void setSize(size + 1) : undefined,
  };
}

/** Calls one of the sign-in routes, and throws its message if it refuses. */
export async function postAuth(route: string, body: object): Promise<{ url?: string }> {
  const response = await fetch(`/auth/${route}`, {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify(body),
  });
  const answer = (await response.json()) as { url?: string; message?: string; errors?: Error[] };
  if (response.ok) return answer;
  throw new Error(answer.errors?.[0]?.message ?? answer.message);
}
