import { useRouter, useSearchParams } from 'next/navigation';

type Parameters = Record<string, string | number | string[] | null | undefined>;

function withParameters(query: URLSearchParams, changes: Parameters): string {
  for (const [name, values] of Object.entries(changes)) {
    query.delete(name);
    for (const value of [values ?? []].flat()) if (value !== '') query.append(name, String(value));
  }
  return query.size > 0 ? `?${query.toString().replaceAll('%40', '@')}` : '';
}

export const pathIn = (project: string, page: string, parameters: Parameters = {}): string =>
  `/${page}${page && '/'}${withParameters(new URLSearchParams(), { ...parameters, project: project === 'default' ? null : project })}`;

export interface Address {
  project: string;
  query: URLSearchParams;
  /** The path of another page of this project. */
  to: (page: string, parameters?: Parameters) => string;
  go: (page: string, parameters?: Parameters) => void;
  /** Changes this page's parameters, as a step that Back undoes. */
  set: (changes: Parameters) => void;
}

/** What a page shows lives in its URL, so that a link shows someone else the same. */
export function useAddress(): Address {
  const query = useSearchParams();
  const router = useRouter();
  const project = query.get('project') ?? 'default';
  return {
    project,
    query,
    to: (page, parameters) => pathIn(project, page, parameters),
    go: (page, parameters) => router.push(pathIn(project, page, parameters)),
    set: (changes) =>
      history.pushState(
        null,
        '',
        location.pathname + withParameters(new URLSearchParams(location.search), changes),
      ),
  };
}
