import {
  ApiError,
  InvitationAcceptDocument,
  InvitationCreateDocument,
  InvitationRevokeDocument,
  InvitationsDocument,
  MemberRemoveDocument,
  MembersDocument,
  MemberUpdateDocument,
  ResetCreateDocument,
  ServiceAccountCreateDocument,
  type MemberChangedFragment,
  type Role,
} from '@credence/client';
import { Command } from 'commander';

import { connect } from '../connect.ts';
import {
  commandGroup,
  inProject,
  jsonOption,
  parseRole,
  roleOption,
  type CommonOptions,
} from '../options.ts';
import { print, table, when } from '../terminal/output.ts';

type RoleOptions = CommonOptions & { role: Role };

const MEMBER = "an email address, or a service account's name";

function printMember(
  options: { json?: true },
  { member }: MemberChangedFragment,
  state = 'has the role',
): void {
  const { user, role } = member!;
  print(
    options,
    { member: user.handle, role },
    () => `${user.handle} ${state} ${role.toLowerCase()}.`,
  );
}

const list = inProject('list', 'list the members').action(async (options: CommonOptions) => {
  const { members } = await connect().request(MembersDocument, { project: options.project });
  const rows = members.map(({ user: { handle, ...user }, role }) => ({
    member: handle,
    role,
    ...user,
  }));
  print(options, rows, () =>
    table(
      rows.map(({ member, role, name, isService }) => [
        member,
        role.toLowerCase(),
        isService ? 'service account' : name,
      ]),
    ),
  );
});

const invite = inProject(
  'invite',
  'offer a role to a person; nothing is sent, so pass the token on',
)
  .argument('<email>')
  .addOption(roleOption('what they may do').default('VIEWER', 'viewer'))
  .action(async (email: string, options: RoleOptions) => {
    const { project, role } = options;
    const { token, url, invitation } = await connect().mutate(InvitationCreateDocument, {
      input: { project, email, role },
    });
    print(
      options,
      { ...invitation, token, url },
      () =>
        `Give ${invitation!.email} either of these. It works once, until ${when(invitation!.expiresAt)}.\n\n  ${url}\n  credence user accept ${token}`,
    );
  });

const invitations = inProject('invitations', 'list the invitations that are open').action(
  async (options: CommonOptions) => {
    const found = (await connect().request(InvitationsDocument, { project: options.project }))
      .invitations;
    print(
      options,
      found,
      () =>
        table(
          found.map(({ email, role, expiresAt }) => [
            email,
            role.toLowerCase(),
            `until ${when(expiresAt)}`,
          ]),
        ) || 'There are none.',
    );
  },
);

const uninvite = inProject('uninvite', 'take an invitation back')
  .argument('<email>')
  .action(async (email: string, options: CommonOptions) => {
    await connect().mutate(InvitationRevokeDocument, { project: options.project, email });
    print(options, { email }, () => 'That invitation no longer works.');
  });

const reset = new Command('reset')
  .description('as the first admin, let a person who has lost their password or key back in')
  .argument('<email>')
  .addOption(jsonOption)
  .action(async (email: string, options: { json?: true }) => {
    const { token, url, expiresAt } = await connect().mutate(ResetCreateDocument, { email });
    print(
      options,
      { email, token, url, expiresAt },
      () =>
        `Give ${email} the link for a new password, or the command for a new key. It works once, until ${when(expiresAt!)}.\n\n  ${url}\n  credence user accept ${token}`,
    );
  });

const accept = new Command('accept')
  .description(
    'take up an invitation or a reset; for a new or a reset account, this prints an API key',
  )
  .argument('<token>', 'or the link that holds it')
  .option('--name <name>', 'yours, as others will see it')
  .addOption(jsonOption)
  .action(async (given: string, options: { name?: string; json?: true }) => {
    const token = given.split('#').at(-1)!;
    const client = connect({ keyless: true });
    try {
      const joined = await client.join({ token, name: options.name });
      console.error(
        `You are ${joined.email}, ${joined.role.toLowerCase()} in ${joined.project}. Keep this key as CREDENCE_API_KEY; it is not shown again.`,
      );
      print(options, joined, () => joined.key!);
    } catch (error) {
      const hasAccount =
        error instanceof ApiError && ['CONFLICT', 'FORBIDDEN'].includes(error.code);
      if (!hasAccount || !process.env.CREDENCE_API_KEY) throw error;
      printMember(options, await client.mutate(InvitationAcceptDocument, { token }));
    }
  });

const addService = inProject(
  'add-service',
  'make an account for a program; "key create --for" gives it a key',
)
  .argument('<name>')
  .addOption(roleOption('what it may do').default('CONTRIBUTOR', 'contributor'))
  .action(async (member: string, options: RoleOptions) => {
    const input = { project: options.project, member, role: options.role };
    printMember(options, await connect().mutate(ServiceAccountCreateDocument, { input }));
  });

const setRole = inProject('role', "change a member's role")
  .argument('<member>', MEMBER)
  .argument('<role>', 'viewer, contributor, reviewer or admin', parseRole)
  .action(async (member: string, role: Role, options: CommonOptions) => {
    const input = { project: options.project, member, role };
    printMember(options, await connect().mutate(MemberUpdateDocument, { input }));
  });

const remove = inProject(
  'remove',
  "take away a member's role, and revoke the keys that they made here",
)
  .argument('<member>', MEMBER)
  .action(async (member: string, options: CommonOptions) => {
    printMember(
      options,
      await connect().mutate(MemberRemoveDocument, { project: options.project, member }),
      'no longer has the role',
    );
  });

export const user = commandGroup('user', "manage a project's people and service accounts", [
  list,
  invite,
  invitations,
  uninvite,
  reset,
  accept,
  addService,
  setRole,
  remove,
]);
