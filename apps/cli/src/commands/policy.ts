import {
  PoliciesDocument,
  PolicyDocument,
  PolicyRemoveDocument,
  PolicySetDocument,
  type GateInput,
  type PolicyFactsFragment,
} from '@credence/client';
import type { EvaluatedSplit } from '@credence/contracts';
import { Argument, Option } from 'commander';

import { connect } from '../connect.ts';
import { parseBound, parseMargin, type Chosen } from '../criteria.ts';
import {
  commandGroup,
  inProject,
  number,
  repeatable,
  share,
  splitOption,
  wholeNumber,
  type CommonOptions,
} from '../options.ts';
import { print } from '../terminal/output.ts';
import { policyText } from '../terminal/policy.ts';

interface SetOptions extends CommonOptions {
  dataset?: string;
  split?: EvaluatedSplit;
  ood: string[];
  bound: Chosen[];
  margin: Chosen[];
  worstGroup: Chosen[];
  by?: string;
  forbidOverlap?: true;
  clear?: true;
  approvals?: number;
  allowSelfReported?: boolean;
  falseAlarmRate?: number;
  alpha?: number;
  targetError?: number;
  reason?: string;
}

const modelArgument = new Argument('<model>', "its name, or '*' for every model");
const aliasArgument = new Argument('[alias]').default('production');

function printPolicy(options: CommonOptions, policy: PolicyFactsFragment | null): void {
  print(options, policy, () => (policy ? policyText(policy) : 'That alias is not protected.'));
}

function gatesOf({ bound, margin, worstGroup, by, forbidOverlap }: SetOptions): GateInput[] {
  if (by && worstGroup.length === 0)
    throw new Error('--by names the groups of a --worst-group gate. Give one.');
  const as =
    (gate: GateInput) =>
    ({ name, ...rest }: Chosen): GateInput => ({ ...gate, ...rest, metric: name });
  return [
    ...bound.map(as({ kind: 'BOUND' })),
    ...margin.map(as({ kind: 'NON_INFERIOR' })),
    ...worstGroup.map(as({ kind: 'WORST_GROUP', by })),
    ...(forbidOverlap ? [{ kind: 'NO_OVERLAP' } as const] : []),
  ];
}

const set = inProject(
  'set',
  'protect an alias, or add to its policy; what is not given stays as it is',
)
  .addArgument(modelArgument)
  .addArgument(aliasArgument)
  .option('--dataset <dataset>', 'pin the data that versions are judged on')
  .addOption(splitOption())
  .addOption(repeatable('--ood <dataset>', 'pin an OOD set'))
  .addOption(
    repeatable(
      '--bound <limit>',
      "for a metric's whole interval, as in 'accuracy>=0.9'",
      parseBound,
    ),
  )
  .addOption(
    repeatable(
      '--margin <metric=amount>',
      'by how much it may be worse than the holder',
      parseMargin,
    ),
  )
  .addOption(
    repeatable('--worst-group <limit>', 'a bound that must hold in every group', parseBound),
  )
  .option('--by <column>', "whose values are those groups; by default, the dataset's own")
  .option('--forbid-overlap', 'refuse a version that was fitted on any of the evaluated rows')
  .option('--clear', 'first remove the gates and OOD sets that it has')
  .option('--approvals <n>', 'how many others must agree; 0 needs --reason', wholeNumber(0, 20))
  .option('--allow-self-reported', 'accept predictions that were made elsewhere as evidence')
  .option('--no-allow-self-reported', 'refuse them again')
  .addOption(new Option('--false-alarm-rate <share>', 'of the operating point').argParser(share))
  .addOption(new Option('--alpha <share>', 'of the operating point').argParser(share))
  .option('--target-error <share>', 'that abstaining must be able to promise; 0 removes it', number)
  .option('--reason <text>', 'for the record')
  .action(async (model: string, alias: string, options: SetOptions) => {
    const {
      project,
      dataset,
      split,
      ood,
      clear: replace,
      approvals,
      allowSelfReported,
      reason,
    } = options;
    const { falseAlarmRate, alpha, targetError } = options;
    const rules = {
      dataset,
      split,
      ood,
      gates: gatesOf(options),
      replace,
      approvals,
      allowSelfReported,
    };
    const input = { project, model, alias, reason, ...rules, falseAlarmRate, alpha, targetError };
    printPolicy(options, (await connect().mutate(PolicySetDocument, { input })).policy);
  });

const show = inProject('show', 'print the policy that is in force')
  .addArgument(modelArgument)
  .addArgument(aliasArgument)
  .action(async (model: string, alias: string, options: CommonOptions) => {
    printPolicy(
      options,
      (await connect().request(PolicyDocument, { project: options.project, model, alias })).policy,
    );
  });

const list = inProject('list', 'print every policy').action(async (options: CommonOptions) => {
  const { policies } = await connect().request(PoliciesDocument, { project: options.project });
  print(options, policies, () => policies.map(policyText).join('\n\n'));
});

const remove = inProject('remove', 'remove a policy, and print what is then in force')
  .addArgument(modelArgument)
  .addArgument(aliasArgument)
  .requiredOption('--reason <text>', 'for the record')
  .action(async (model: string, alias: string, options: CommonOptions & { reason: string }) => {
    const input = { project: options.project, model, alias, reason: options.reason };
    printPolicy(options, (await connect().mutate(PolicyRemoveDocument, { input })).policy);
  });

export const policy = commandGroup('policy', 'say what a version must show to hold an alias', [
  set,
  show,
  list,
  remove,
]);
