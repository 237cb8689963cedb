import {
  AuditEventsDocument,
  LineageDocument,
  LogVerificationDocument,
  ObjectVerificationDocument,
  type LinkFactsFragment,
  type ObjectVerificationQuery,
} from '@credence/client';
import { plural } from '@credence/contracts';

import { connect } from '../connect.ts';
import { inProject, limitOption, type CommonOptions, type ListOptions } from '../options.ts';
import { megabytes, print, printList, table, when } from '../terminal/output.ts';

/** The details that fit on a line. `--json` has them all. */
const briefly = (details: Record<string, unknown>): string =>
  Object.entries(details)
    .filter(([name]) => !/sha256|^(run|user)$/i.test(name))
    .flatMap(([name, value]) => {
      const parts: unknown[] = [value ?? []].flat();
      return parts.length > 0 && parts.every((part) => typeof part !== 'object')
        ? `${name}=${(parts as string[]).join()}`
        : [];
    })
    .join(' ')
    .slice(0, 160);

export const audit = inProject('audit', 'list who did what, newest first')
  .option('--action <action>', 'such as alias.move')
  .option('--subject <subject>', 'such as risk@1, or risk@production')
  .addOption(limitOption)
  .action(async (options: ListOptions & { action?: string; subject?: string }) => {
    const { project, action, subject, limit } = options;
    printList(
      options,
      await connect().list(AuditEventsDocument, { project, filter: { action, subject } }, limit),
      (event) => ({ ...event, actor: event.actor.handle }),
      (event) => [
        String(event.sequence),
        when(event.createdAt),
        event.actor.handle,
        event.action,
        event.subject,
        briefly(event.details),
      ],
    );
  });

export const verify = inProject(
  'verify',
  'check the audit log, and the hash of every stored object',
)
  .option('--head <hash>', 'from an earlier check; the log must still hold it')
  .action(async (options: CommonOptions & { head?: string }) => {
    const { project } = options;
    const client = connect();
    const log = (await client.request(LogVerificationDocument, { project, head: options.head }))
      .logVerification;
    const result = { ...log, objects: 0, bytes: 0 };
    let after: string | null = null;
    do {
      const { objectVerification: page }: ObjectVerificationQuery = await client.request(
        ObjectVerificationDocument,
        { project, after },
      );
      result.objects += page.objects;
      result.bytes += page.bytes;
      result.problems.push(...page.problems);
      after = page.next;
    } while (after);
    const { events, objects, bytes, head, problems } = result;
    print(options, result, () =>
      [
        `Checked ${plural(events, 'event')} and ${plural(objects, 'object')} (${megabytes(bytes)}).`,
        problems.length > 0
          ? table(problems.map((problem) => [`  ${problem}`]))
          : `All is as recorded. Keep the log's head elsewhere, for --head:\n  ${head}`,
      ].join('\n'),
    );
    if (problems.length > 0) throw new Error(`Found ${plural(problems.length, 'problem')}.`);
  });

const linkCells = ({ from, relation, to, run }: LinkFactsFragment): string[] => [
  `  ${relation === 'ADDED' ? `file ${from.slice(0, 12)}` : from}`,
  {
    ADDED: 'was added as',
    HELD_OUT: 'held out',
    FITTED: 'fitted',
    BASE: 'is the base of',
    EVALUATED: 'measured',
    OOD: 'was OOD for',
  }[relation],
  to,
  run ? `run ${run.id}` : '',
];

export const lineage = inProject('lineage', 'show what a version came from, and what came from it')
  .argument('<reference>', 'a model version')
  .option('--dataset', 'it names a dataset version')
  .action(async (reference: string, options: CommonOptions & { dataset?: true }) => {
    const request = {
      project: options.project,
      [options.dataset ? 'dataset' : 'version']: reference,
    };
    const found = (await connect().request(LineageDocument, request)).lineage;
    const { upstream, downstream, truncated } = found;
    print(options, found, () =>
      table([
        ['Upstream'],
        ...upstream.map(linkCells),
        [downstream.length > 0 ? 'Downstream' : 'Nothing is downstream.'],
        ...downstream.map(linkCells),
        ...(truncated ? [['  and more']] : []),
      ]),
    );
  });
