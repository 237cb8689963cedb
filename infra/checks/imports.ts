import { globSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

import { parseSync } from 'oxc-parser';

/** The libraries that each package may import, besides `contracts`. Nothing may import an app. */
const ALLOWED: Record<string, string[]> = {
  'libs/contracts': [],
  'libs/metrics': [],
  'libs/data': [],
  'libs/compute': [],
  'libs/client': [],
  'libs/methods': ['compute', 'data', 'metrics'],
  'libs/registry': ['data', 'metrics'],
  'apps/api': ['registry'],
  'apps/worker': ['compute', 'data', 'methods', 'registry'],
  'apps/cli': ['client', 'registry/maintenance'],
  'apps/web': ['client'],
};

/** What is wrong with one source file's imports. */
export function importProblems(path: string, source: string): string[] {
  const owner = path.split('/').slice(0, 2).join('/');
  const { staticImports, staticExports, dynamicImports } = parseSync(path, source).module;
  const specifiers = [
    ...staticImports.map(({ moduleRequest }) => moduleRequest.value),
    ...staticExports.flatMap(({ entries }) =>
      entries.flatMap(({ moduleRequest }) => moduleRequest?.value ?? []),
    ),
    ...dynamicImports.map(({ moduleRequest: { start, end } }) => source.slice(start + 1, end - 1)),
  ];
  const isAllowed = (specifier: string): boolean => {
    const [scope, name = '', entry] = specifier.split('/');
    const allowed = ['contracts', ...(ALLOWED[owner] ?? [])];
    if (specifier.startsWith('.')) return join(dirname(path), specifier).startsWith(`${owner}/`);
    if (scope === '@tensorflow') return owner === 'libs/compute';
    return scope !== '@credence' || allowed.includes(name) || allowed.includes(`${name}/${entry}`);
  };
  return specifiers
    .filter((specifier) => !isAllowed(specifier))
    .map((specifier) => `${path} may not import ${specifier}`);
}

export const checkImports = (): string[] =>
  globSync('{apps,libs}/*/src/**/*.{ts,tsx}', {
    exclude: ['**/*.test.ts', '**/generated'],
  }).flatMap((path) => importProblems(path, readFileSync(path, 'utf8')));
