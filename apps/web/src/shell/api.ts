import { Client, type ApiError, type Operation } from '@credence/client';
import { useSearchParams } from 'next/navigation';
import useSWR, { type SWRResponse } from 'swr';

/** The API is on the page's own origin, and knows the browser by its session. */
export const client = new Client('');

export const useQuery = <Result, Variables>(
  operation: Operation<Result, Variables>,
  variables: NoInfer<Variables>,
): SWRResponse<Result, ApiError> =>
  useSWR([operation.toString(), variables], () => client.request(operation, variables), {
    shouldRetryOnError: false,
  });

export const useProject = (): string => useSearchParams().get('project') ?? 'default';

export const modelsPath = (project: string): string =>
  project === 'default' ? '/' : `/?${new URLSearchParams({ project }).toString()}`;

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

export const useHasOidc = (): boolean | undefined =>
  useSWR('/auth/methods', async (path) => (await (await fetch(path)).json()) as { oidc: boolean })
    .data?.oidc;
