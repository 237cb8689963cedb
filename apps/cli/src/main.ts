import { messageOf } from '@credence/contracts';

import { program } from './program.ts';

try {
  await program.parseAsync();
} catch (error) {
  console.error(`error: ${messageOf(error)}`);
  process.exitCode = 1;
}
