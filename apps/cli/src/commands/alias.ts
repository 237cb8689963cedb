import {
  AliasesDocument,
  AliasMovesDocument,
  AliasRemoveDocument,
  AliasRollBackDocument,
  AliasSetDocument,
  HolderDocument,
  type MovedFragment,
  type MoveFactsFragment,
} from '@credence/client';

import { connect } from '../connect.ts';
import { parseMoment } from '../moments.ts';
import {
  commandGroup,
  inProject,
  limitOption,
  VERSION,
  type CommonOptions,
  type ListOptions,
} from '../options.ts';
import { print, printList, table, when } from '../terminal/output.ts';
import { approversOf, moveCells } from '../terminal/promotion.ts';

type MoveOptions = CommonOptions & { reason?: string };

const MOVES_SHOWN = 5;

function flat(move: MoveFactsFragment): object {
  const { version, createdBy, createdAt: at, promotion, ...rest } = move;
  return {
    version: version?.reference ?? null,
    sha256: version?.sha256 ?? null,
    ...rest,
    at,
    by: createdBy.handle,
    promotion: promotion?.number ?? null,
    approvedBy: approversOf(move),
  };
}

function printMove(options: CommonOptions, { move }: MovedFragment): void {
  print(options, flat(move!), () => table([moveCells(move!)]));
}

export const rollback = inProject('rollback', 'give an alias back to an earlier approved holder')
  .argument('<model>')
  .argument('<alias>')
  .option('--to <version>', 'by default, the one before the present holder')
  .option('--reason <text>', 'for the record')
  .action(async (model: string, name: string, options: MoveOptions & { to?: string }) => {
    const { project, to, reason } = options;
    const client = connect();
    const slot = { project, model, alias: name };
    const { move } = await client.mutate(AliasRollBackDocument, { input: { ...slot, to, reason } });
    const { nodes } = await client.list(AliasMovesDocument, slot, MOVES_SHOWN);
    print(
      options,
      flat(move!),
      () => `${move!.version!.reference} holds ${name} again.\n\n${table(nodes.map(moveCells))}`,
    );
  });

export const holder = inProject(
  'holder',
  'say which version held an alias at a time, and who agreed',
)
  .argument('<model>')
  .argument('<alias>')
  .option(
    '--at <time>',
    'such as 2027-01-31T14:00Z; a date alone means the end of that day',
    parseMoment,
  )
  .action(async (model: string, name: string, options: CommonOptions & { at?: string }) => {
    const { project, at } = options;
    const move = (await connect().request(HolderDocument, { project, model, alias: name, at }))
      .holder;
    print(options, move ? flat(move) : { version: null }, () =>
      move ? table([moveCells(move)]) : `No version ${at ? `held it at ${when(at)}` : 'holds it'}.`,
    );
  });

const set = inProject('set', 'point an alias that is not protected at a version')
  .argument('<version>', VERSION)
  .argument('<alias>')
  .option('--reason <text>', 'for the record')
  .action(async (version: string, name: string, options: MoveOptions) => {
    const input = { project: options.project, version, alias: name, reason: options.reason };
    printMove(options, await connect().mutate(AliasSetDocument, { input }));
  });

const remove = inProject('remove', 'remove an alias that is not protected')
  .argument('<model>')
  .argument('<alias>')
  .action(async (model: string, name: string, options: CommonOptions) => {
    printMove(
      options,
      await connect().mutate(AliasRemoveDocument, {
        input: { project: options.project, model, alias: name },
      }),
    );
  });

const list = inProject('list', "list a model's aliases")
  .argument('<model>')
  .action(async (model: string, options: CommonOptions) => {
    const { aliases } = (
      await connect().request(AliasesDocument, { project: options.project, model })
    ).model;
    const rows = aliases.map(({ name, version }) => ({ alias: name, version: version.reference }));
    print(options, rows, () => table(rows.map(Object.values)) || 'There are none.');
  });

const history = inProject('history', "list every move of a model's aliases, newest first")
  .argument('<model>')
  .argument('[alias]')
  .addOption(limitOption)
  .action(async (model: string, name: string | undefined, options: ListOptions) => {
    const slot = { project: options.project, model, alias: name };
    printList(
      options,
      await connect().list(AliasMovesDocument, slot, options.limit),
      flat,
      moveCells,
    );
  });

export const alias = commandGroup('alias', 'name versions, and read the history of those names', [
  set,
  remove,
  list,
  history,
]);
