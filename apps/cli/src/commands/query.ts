import { Command, InvalidArgumentError } from 'commander';
import { z } from 'zod';

import { connect } from '../connect.ts';
import { jsonOption } from '../options.ts';

function parseVariables(text: string): Record<string, unknown> {
  try {
    return z.record(z.string(), z.unknown()).parse(JSON.parse(text));
  } catch {
    throw new InvalidArgumentError('Give a JSON object, such as {"name": "risk"}.');
  }
}

export const query = new Command('query')
  .description('run a GraphQL query or mutation, and print the response as JSON')
  .argument('<graphql>')
  .option('--variables <json>', "the operation's variables", parseVariables)
  .addOption(jsonOption)
  .action(async (text: string, { variables }: { variables?: object }) => {
    const data = await connect().request<unknown, unknown>(text, variables);
    console.log(JSON.stringify({ data }, null, 2));
  });
