// npm run check: everything that CI requires, apart from the tests.
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';

import { generatedFiles } from '../generate/files.ts';
import { checkImports } from './imports.ts';
import { checkMigrations } from './migrations.ts';

const program = (name: string, ...args: string[]): string[] =>
  spawnSync(name, args, { stdio: 'inherit' }).status === 0 ? [] : [`${name} found problems`];

const checks: Record<string, () => string[] | Promise<string[]>> = {
  format: () => program('oxfmt', '--check'),
  lint: () => program('oxlint', '--type-aware', '--deny-warnings'),
  types: () => [...program('tsc', '--project', '.'), ...program('tsc', '--project', 'apps/web')],
  imports: checkImports,
  'generated files': () =>
    Object.entries(generatedFiles())
      .filter(([path, content]) => readFileSync(path, 'utf8') !== content)
      .map(([path]) => `${path} is out of date. Run: npm run generate`),
  migrations: checkMigrations,
};

for (const [name, check] of Object.entries(checks)) {
  const problems = await check();
  console.log([`${problems.length === 0 ? 'ok' : 'FAILED'}: ${name}`, ...problems].join('\n  '));
  if (problems.length > 0) process.exitCode = 1;
}
