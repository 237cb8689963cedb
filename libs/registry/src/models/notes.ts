import { checkName, checkText, LIMITS, pastLimit } from '@credence/contracts';

import { authorize, type Caller } from '../access/caller.ts';
import { changeAs } from '../audit/change.ts';
import type { Comment, Model, ModelVersion } from '../generated/client.ts';
import { getModel, getModelVersion, referenceOf } from './versions.ts';

// What people say of a model. It is no part of a version's content, and no gate reads it.

export const tagsOf = ({ tags }: ModelVersion): { key: string; value: string }[] =>
  Object.entries(tags as Record<string, string>)
    .map(([key, value]) => ({ key, value }))
    .toSorted((a, b) => (a.key < b.key ? -1 : 1));

const checkDescription = (text: string): string =>
  checkText(text, 'A description', { mayBeEmpty: true });

export interface VersionChanges {
  project: string;
  version: string;
  description?: string | null | undefined;
  setTags: { key: string; value?: string | null | undefined }[];
  removeTags: string[];
}

export async function updateVersion(
  caller: Caller,
  request: VersionChanges,
): Promise<ModelVersion> {
  const projectId = authorize(caller, request.project, 'write');
  const version = await getModelVersion(caller, request.project, request.version);
  const description =
    typeof request.description === 'string' ? checkDescription(request.description) : undefined;
  const added = request.setTags.map(({ key, value }): [string, string] => [
    checkName(key),
    checkText(value ?? '', "A tag's value", { most: 500, mayBeEmpty: true }),
  ]);
  const where = { id: version.id };
  return changeAs(caller, projectId, async ({ tx, record }) => {
    const kept = tagsOf(await tx.modelVersion.findUniqueOrThrow({ where }))
      .filter(({ key }) => !request.removeTags.includes(key))
      .map(({ key, value }) => [key, value]);
    const tags = Object.fromEntries([...kept, ...added]);
    if (Object.keys(tags).length > LIMITS.tags) throw pastLimit('The version', LIMITS.tags, 'tags');
    await record('modelVersion.update', referenceOf(version), { description, tags });
    return tx.modelVersion.update({ where, data: { description, tags } });
  });
}

export async function describeModel(
  caller: Caller,
  request: { project: string; model: string; description: string },
): Promise<Model> {
  const projectId = authorize(caller, request.project, 'write');
  const { id, name } = await getModel(caller, request.project, request.model);
  const description = checkDescription(request.description);
  return changeAs(caller, projectId, async ({ tx, record }) => {
    await record('model.update', name, { description });
    return tx.model.update({ where: { id }, data: { description } });
  });
}

export async function addComment(
  caller: Caller,
  request: { project: string; version: string; text: string },
): Promise<Comment> {
  const projectId = authorize(caller, request.project, 'write');
  const version = await getModelVersion(caller, request.project, request.version);
  const text = checkText(request.text, 'A comment');
  return changeAs(caller, projectId, async ({ tx, record }) => {
    await record('comment.create', referenceOf(version), { text });
    return tx.comment.create({
      data: { versionId: version.id, text, createdById: caller.user.id },
    });
  });
}
