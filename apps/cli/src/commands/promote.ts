import {
  PromotionApproveDocument,
  PromotionDocument,
  PromotionEvaluateDocument,
  PromotionRejectDocument,
  PromotionRequestDocument,
  PromotionsDocument,
  PromotionWithdrawDocument,
  type PromotionFactsFragment,
} from '@credence/client';
import { Argument, type Command } from 'commander';

import { connect } from '../connect.ts';
import {
  commandGroup,
  inProject,
  limitOption,
  VERSION,
  wholeNumber,
  type CommonOptions,
  type ListOptions,
} from '../options.ts';
import { watchAll } from '../runs.ts';
import { print, printList, when } from '../terminal/output.ts';
import { approvalsOf, promotionText } from '../terminal/promotion.ts';

const [AWAITING, BLOCKED] = [3, 4];

type ReviewOptions = CommonOptions & { comment?: string };

const idArgument = new Argument('<id>', "the promotion's number").argParser(
  wholeNumber(1, 2 ** 31 - 1),
);

function flat(found: PromotionFactsFragment): object {
  const { number: id, reference: version, createdBy, rules, reviews, ...rest } = found;
  return {
    id,
    version,
    ...rest,
    requestedBy: createdBy.handle,
    approvals: approvalsOf(found),
    approvalsNeeded: rules.approvals,
    operatingPoint: rules.operatingPoint,
    reviews: reviews.map(({ createdBy: by, ...review }) => ({ reviewer: by.handle, ...review })),
  };
}

function printPromotion(options: CommonOptions, found: PromotionFactsFragment): void {
  print(options, flat(found), () => promotionText(found));
}

export const promote = inProject('promote', 'ask for a version to hold a protected alias')
  .argument('<version>', VERSION)
  .argument('<alias>', 'such as production')
  .option('--evaluate', 'first run the evaluations that the policy needs')
  .option('--comment <text>', 'for the reviewers')
  .option('--override <reason>', 'as an admin, set the gates and approvals aside, on record')
  .addHelpText(
    'after',
    `\nExits with 0 if it is promoted, ${AWAITING} if it awaits approval, and ${BLOCKED} if a gate blocks it.`,
  )
  .action(
    async (
      version: string,
      alias: string,
      options: ReviewOptions & { evaluate?: true; override?: string },
    ) => {
      const { project, comment, override } = options;
      const client = connect();
      const target = { project, version, alias };
      if (options.evaluate)
        await watchAll(client, await client.mutate(PromotionEvaluateDocument, { input: target }));
      const made = (
        await client.mutate(PromotionRequestDocument, { input: { ...target, comment, override } })
      ).promotion!;
      printPromotion(options, made);
      if (made.status !== 'PROMOTED')
        process.exitCode = made.status === 'PENDING' ? AWAITING : BLOCKED;
    },
  );

const decision = (name: string, description: string): Command =>
  inProject(name, description).addArgument(idArgument).option('--comment <text>', 'for the record');

export const approve = decision(
  'approve',
  'agree to a promotion; the last approval moves the alias',
).action(async (number: number, options: ReviewOptions) => {
  const input = { project: options.project, number, comment: options.comment };
  const decided = (await connect().mutate(PromotionApproveDocument, { input })).promotion!;
  printPromotion(options, decided);
  if (decided.status === 'PROMOTED') return;
  if (decided.status !== 'PENDING') process.exitCode = BLOCKED;
  // The holder changed as it was given.
  else if (!decided.reviews.at(-1)!.counts) process.exitCode = AWAITING;
});

const ending = (
  name: string,
  description: string,
  document: typeof PromotionRejectDocument,
): Command =>
  decision(name, description).action(async (number: number, options: ReviewOptions) => {
    const input = { project: options.project, number, comment: options.comment };
    printPromotion(options, (await connect().mutate(document, { input })).promotion!);
  });

export const reject = ending('reject', 'turn a promotion down', PromotionRejectDocument);

const show = inProject('show', "print a promotion's gates and reviews")
  .addArgument(idArgument)
  .action(async (number: number, options: CommonOptions) => {
    printPromotion(
      options,
      (await connect().request(PromotionDocument, { project: options.project, number })).promotion,
    );
  });

const list = inProject('list', 'list promotions, newest first')
  .argument('[model]')
  .option('--pending', 'only those that await approval')
  .addOption(limitOption)
  .action(async (model: string | undefined, options: ListOptions & { pending?: true }) => {
    const filter = { model, status: options.pending && ('PENDING' as const) };
    const found = await connect().list(
      PromotionsDocument,
      { project: options.project, filter },
      options.limit,
    );
    printList(options, found, flat, (each) => [
      String(each.number),
      when(each.createdAt),
      each.reference,
      each.alias,
      each.status.toLowerCase(),
      each.createdBy.handle,
    ]);
  });

export const promotion = commandGroup('promotion', 'read and withdraw promotions', [
  list,
  show,
  ending('withdraw', 'take your request back', PromotionWithdrawDocument),
]);
