import { execFileSync } from 'node:child_process';

import { describeMethods } from '@credence/methods';

import { commandReference, optionReference } from './references.ts';

/** The committed files that are made from code, and what each should hold now. */
export function generatedFiles(): Record<string, string> {
  execFileSync('turbo', ['run', 'build', '--filter=@credence/api', '--output-logs=errors-only']);
  return {
    'docs/reference/commands.md': commandReference(),
    'docs/reference/options.md': optionReference(describeMethods().methods),
    'libs/contracts/src/catalogue.json': `${JSON.stringify(describeMethods(), null, 2)}\n`,
    'schema.graphql': execFileSync('node', ['apps/api/dist/print-schema.js'], { encoding: 'utf8' }),
  };
}
