import {
  AliasMovesDocument,
  AliasRemoveDocument,
  AliasRollBackDocument,
  type ModelPageQuery,
  type MoveKind,
} from '@credence/client';
import type { ReactNode } from 'react';

import { useAddress } from '../shell/address.ts';
import { change, usePages } from '../shell/api.ts';
import { useMay } from '../shell/session.ts';
import { Action } from '../ui/action.tsx';
import { Entry } from '../ui/form.tsx';
import { Card } from '../ui/layout.tsx';
import { To, VersionLink } from '../ui/links.tsx';
import { Loaded } from '../ui/states.tsx';
import { More, Prose, Table } from '../ui/table.tsx';
import { when } from '../ui/text.ts';

/** The aliases of a model that move only by a promotion. */
export const protectedOf = (policies: ModelPageQuery['policies'], model: string): string[] => [
  ...new Set(
    policies.filter((each) => [model, '*'].includes(each.model)).map(({ alias }) => alias),
  ),
];

export function Holders({
  model,
  aliases,
  guarded,
}: {
  model: string;
  aliases: ModelPageQuery['model']['aliases'];
  guarded: string[];
}): ReactNode {
  const { project } = useAddress();
  const [mayWrite, mayReview] = [useMay('write'), useMay('review')];
  const holderOf = (alias: string): string | undefined =>
    aliases.find(({ name }) => name === alias)?.version.reference;
  const rollBack = (alias: string): ReactNode => (
    <Action
      label="Roll back"
      title={`Roll ${model}@${alias} back?`}
      onSubmit={({ text }) =>
        change(AliasRollBackDocument, {
          input: { project, model, alias, reason: text('reason'), to: text('to') },
        })
      }
    >
      <p>
        An earlier approved holder takes over from {holderOf(alias)} at once, with no gates and no
        second person.
      </p>
      <Entry label="Reason" name="reason" hint="For the record." />
      <Entry
        label="To"
        name="to"
        placeholder="the one before"
        hint={`An earlier approved holder, such as ${model}@1.`}
      />
    </Action>
  );
  const remove = (alias: string): ReactNode => (
    <Action
      label="Remove"
      title={`Remove ${model}@${alias}?`}
      onSubmit={() => change(AliasRemoveDocument, { input: { project, model, alias } })}
    >
      <p>Programs that ask for it will get an error.</p>
    </Action>
  );
  return (
    <Card
      title="Aliases"
      hint="Programs ask for an alias, and get whichever version holds it. To move one, open a version."
    >
      <Table
        label="Aliases"
        rows={[...new Set([...guarded, ...aliases.map(({ name }) => name)])]}
        keyOf={(alias) => alias}
        empty="There are none."
        columns={[
          ['Alias', (alias) => alias],
          [
            'Holder',
            (alias) =>
              holderOf(alias) ? (
                <VersionLink to={holderOf(alias)!} />
              ) : (
                <span className="text-muted">none yet</span>
              ),
          ],
          [
            'Moves',
            (alias) => (
              <To page="policy" with={{ model, alias }}>
                {guarded.includes(alias) ? 'only by its policy' : 'freely, with no policy'}
              </To>
            ),
          ],
          [
            '',
            (alias) =>
              holderOf(alias) && (
                <div className="text-right">
                  {guarded.includes(alias)
                    ? mayReview && rollBack(alias)
                    : mayWrite && remove(alias)}
                </div>
              ),
          ],
        ]}
      />
    </Card>
  );
}

const MOVES: Record<MoveKind, string> = {
  SET: 'set',
  PROMOTE: 'promoted',
  ROLLBACK: 'rolled back',
  REMOVE: 'removed',
};

export function AliasHistory({ model }: { model: string }): ReactNode {
  const moves = usePages(AliasMovesDocument, { project: useAddress().project, model, first: 20 });
  return (
    <Card title="Alias history">
      <Loaded of={moves}>
        {(rows) => (
          <Table
            label="Alias history"
            rows={rows}
            empty="No alias has moved yet."
            columns={[
              ['When', ({ createdAt }) => when(createdAt)],
              ['Alias', ({ alias }) => alias],
              ['Holder', ({ version }) => (version ? <VersionLink to={version.reference} /> : '–')],
              [
                'How',
                ({ kind, promotion }) =>
                  promotion ? (
                    <To page="review" with={{ id: promotion.number }}>
                      {MOVES[kind]}
                    </To>
                  ) : (
                    MOVES[kind]
                  ),
              ],
              ['By', ({ createdBy }) => createdBy.handle],
              ['Reason', ({ reason }) => reason && <Prose>{reason}</Prose>],
            ]}
          />
        )}
      </Loaded>
      <More of={moves} />
    </Card>
  );
}
