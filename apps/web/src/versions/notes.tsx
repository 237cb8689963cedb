import { CommentAddDocument, VersionUpdateDocument } from '@credence/client';
import type { ReactNode } from 'react';

import { useAddress } from '../shell/address.ts';
import { change } from '../shell/api.ts';
import { useMay } from '../shell/session.ts';
import { Action } from '../ui/action.tsx';
import { Badge } from '../ui/badge.tsx';
import { Checks, Entry, Writing, type Values } from '../ui/form.tsx';
import { Card } from '../ui/layout.tsx';
import { Remark } from '../ui/remark.tsx';
import type { Version } from './version.ts';

export function Notes({
  of: { reference: version, description, tags, comments },
}: {
  of: Version;
}): ReactNode {
  const { project } = useAddress();
  async function edit({ text, all }: Values): Promise<void> {
    const [key, ...value] = text('tag')?.split('=') ?? [];
    const setTags = key === undefined ? [] : [{ key, value: value.join('=') }];
    await change(VersionUpdateDocument, {
      input: {
        project,
        version,
        description: text('description') ?? '',
        setTags,
        removeTags: all('remove'),
      },
    });
  }
  const actions = useMay('write') && (
    <>
      <Action label="Edit" title={`Notes on ${version}`} confirm="Save" onSubmit={edit}>
        <Writing label="Description" name="description" defaultValue={description} />
        <Entry label="Add a tag" name="tag" placeholder="key=value" />
        <Checks label="Remove tags" name="remove" of={tags.map(({ key }) => key)} />
      </Action>
      <Action
        label="Comment"
        title={`Comment on ${version}`}
        onSubmit={({ text }) =>
          change(CommentAddDocument, {
            input: { project, version, text: text('text')! },
          })
        }
      >
        <Writing required label="Your comment" name="text" />
      </Action>
    </>
  );
  return (
    <Card
      title="Notes"
      hint={
        !description &&
        tags.length + comments.length === 0 &&
        'It has no description, tags or comments yet.'
      }
      actions={actions}
    >
      {description && <p className="whitespace-pre-line">{description}</p>}
      {tags.length > 0 && (
        <p className="flex flex-wrap gap-1">
          {tags.map(({ key, value }) => (
            <Badge key={key}>{value ? `${key}=${value}` : key}</Badge>
          ))}
        </p>
      )}
      {comments.map(({ id, text, createdAt, createdBy }) => (
        <Remark key={id} by={createdBy.handle} at={createdAt}>
          {text}
        </Remark>
      ))}
    </Card>
  );
}
