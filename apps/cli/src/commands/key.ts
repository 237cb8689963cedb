import {
  ApiKeyCreateDocument,
  ApiKeyRevokeDocument,
  ApiKeysDocument,
  type KeyFactsFragment,
  type Role,
} from '@credence/client';

import { connect } from '../connect.ts';
import { commandGroup, inProject, number, roleOption, type CommonOptions } from '../options.ts';
import { print, table, when } from '../terminal/output.ts';

interface CreateOptions extends CommonOptions {
  days: number;
  role?: Role;
  for?: string;
  unscoped?: true;
}

const flat = ({ user, createdBy, ...key }: KeyFactsFragment): object => ({
  ...key,
  user: user.handle,
  createdBy: createdBy.handle,
});

function stateOf({ revokedAt, expiresAt }: KeyFactsFragment): string {
  if (revokedAt) return `revoked ${when(revokedAt)}`;
  if (!expiresAt) return 'never expires';
  return `${Date.parse(expiresAt) < Date.now() ? 'expired' : 'expires'} ${when(expiresAt)}`;
}

const create = inProject('create', 'make an API key that works in one project, and print it')
  .argument('<name>', 'what it is for')
  .option('--days <n>', 'until it expires', number, 90)
  .addOption(roleOption("the most that it may do; by default, its user's role"))
  .option('--for <service>', 'the service account that it acts as')
  .option('--unscoped', 'let it do all that you may, in every project, and make keys and sessions')
  .action(async (name: string, options: CreateOptions) => {
    const { project, days, role, for: serviceAccount, unscoped } = options;
    const input = { project, name, days, role, serviceAccount, unscoped };
    const { secret, key } = await connect().mutate(ApiKeyCreateDocument, { input });
    console.error(`Key ${key!.id} ${stateOf(key!)}. It is not shown again.`);
    print(options, { ...flat(key!), key: secret }, () => secret!);
  });

const list = inProject('list', "list your keys and, for an admin, the project's").action(
  async (options: CommonOptions) => {
    const { apiKeys } = await connect().request(ApiKeysDocument, { project: options.project });
    print(options, apiKeys.map(flat), () =>
      table(
        apiKeys.map((each) => [
          each.id,
          each.name,
          each.user.handle,
          each.role?.toLowerCase() ?? 'unscoped',
          stateOf(each),
          each.usedAt ? `used ${when(each.usedAt)}` : 'not used',
        ]),
      ),
    );
  },
);

const revoke = inProject('revoke', 'stop a key from working')
  .argument('<id>')
  .action(async (id: string, options: CommonOptions) => {
    const { key } = await connect().mutate(ApiKeyRevokeDocument, { project: options.project, id });
    print(options, flat(key!), () => `Revoked ${id}.`);
  });

export const key = commandGroup('key', 'manage API keys', [create, list, revoke]);
