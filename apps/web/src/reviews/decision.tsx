import {
  PromotionApproveDocument,
  PromotionRejectDocument,
  PromotionWithdrawDocument,
  type ReviewPageQuery,
} from '@credence/client';
import type { ReactNode } from 'react';

import { useAddress } from '../shell/address.ts';
import { change } from '../shell/api.ts';
import { useMay, useViewer } from '../shell/session.ts';
import { Action } from '../ui/action.tsx';
import { Writing } from '../ui/form.tsx';
import { Card } from '../ui/layout.tsx';
import { modelOf, To } from '../ui/links.tsx';
import { Remark } from '../ui/remark.tsx';
import { plural, when } from '../ui/text.ts';

const ENDINGS = {
  BLOCKED:
    'A gate blocked it, so no one can approve it. Train a better version, or ask again once the evidence is there.',
  PROMOTED: 'The alias moved.',
  REJECTED: 'It was turned down.',
  WITHDRAWN: 'It was withdrawn.',
};

export function Decision({ of: promotion }: { of: ReviewPageQuery['promotion'] }): ReactNode {
  const { number, revision, reference, alias, status, reviews, whyNotApprove, decidedAt } =
    promotion;
  const { project } = useAddress();
  const [mayReview, mayAdminister, me] = [
    useMay('review'),
    useMay('administer'),
    useViewer()?.user.handle,
  ];
  const missing =
    promotion.rules.approvals - reviews.filter(({ approves, counts }) => approves && counts).length;
  const ending = (verb: string, document: typeof PromotionRejectDocument): ReactNode => (
    <Action
      label={verb}
      title={`${verb} ${reference} for ${alias}?`}
      onSubmit={({ text }) =>
        change(document, { input: { project, number, comment: text('comment') } })
      }
    >
      <Writing label="Comment" name="comment" hint="Say what would have to change." />
    </Action>
  );
  const approve = (
    <Action
      label="Approve"
      className="button-main"
      title={`Approve ${reference} for ${alias}?`}
      onSubmit={({ text }) =>
        change(PromotionApproveDocument, {
          input: { project, number, revision, comment: text('comment') },
        })
      }
    >
      <p>
        {missing > 1
          ? `It will then need ${plural(missing - 1, 'more approval')}.`
          : `${reference} will answer for ${alias} at once.`}
      </p>
      <Writing label="Comment" name="comment" hint="For the record." />
    </Action>
  );
  const pending = status === 'PENDING';
  return (
    <Card
      title={pending ? `It needs ${plural(missing, 'more approval')}` : 'Decision'}
      hint={
        pending ? whyNotApprove : `${decidedAt ? `${when(decidedAt)}. ` : ''}${ENDINGS[status]}`
      }
      actions={
        pending ? (
          <>
            {(mayAdminister || me === promotion.createdBy.handle) &&
              ending('Withdraw', PromotionWithdrawDocument)}
            {mayReview && ending('Reject', PromotionRejectDocument)}
            {whyNotApprove === null && approve}
          </>
        ) : (
          <To page="model" with={{ name: modelOf(reference) }} className="button">
            Open {modelOf(reference)}
          </To>
        )
      }
    >
      {reviews.map(({ approves, counts, comment, createdAt, createdBy }) => (
        <Remark key={createdAt} at={createdAt} by={createdBy.handle}>
          <b className="font-medium">
            {approves ? (counts ? 'Approved.' : 'Approved, but that has lapsed.') : 'Rejected.'}
          </b>{' '}
          {comment}
        </Remark>
      ))}
    </Card>
  );
}
