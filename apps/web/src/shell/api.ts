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
