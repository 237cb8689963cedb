import { badInput, quote } from '@credence/contracts';

import { splitNamed } from '../source.ts';
import type { Annotation, Picture } from './picture.ts';

// What a tree of folders says about the images in it.

/** Passes through the folders that hold everything. */
export function withoutWrappers(pictures: Picture[]): Picture[] {
  const [first] = pictures[0]!.folders;
  if (first === undefined || pictures.some(({ folders }) => folders[0] !== first)) return pictures;
  return withoutWrappers(
    pictures.map((picture) => ({ ...picture, folders: picture.folders.slice(1) })),
  );
}

/** Takes the splits from the first level of folders that is named for them: train/cat or cat/train. */
export function withSplits(pictures: Picture[]): Picture[] {
  const splitAt = ({ folders }: Picture, level: number): string | undefined =>
    splitNamed((folders[level] ?? '').replace(/^(seg|images?)[-_]|[-_ ]?(set|data|images)$/gi, ''));
  const level = [0, 1].find(
    (each) =>
      pictures.some((picture) => splitAt(picture, each) === 'train') &&
      pictures.some((picture) => (splitAt(picture, each) ?? 'train') !== 'train'),
  );
  if (level === undefined) return pictures;
  const stray = pictures.find((picture) => !splitAt(picture, level));
  if (stray)
    throw badInput(
      `${quote(stray.member.name)} is beside the train and test folders, in none of them. Move or remove it.`,
    );
  // Some archives repeat the split's folder inside itself.
  const below = ({ folders }: Picture): string[] =>
    folders.filter((folder) => folder !== folders[level]);
  return withoutWrappers(
    pictures.map((picture) => ({
      ...picture,
      split: splitAt(picture, level),
      folders: below(picture),
    })),
  );
}

export function classFolders(pictures: Picture[]): Annotation | undefined {
  const loose = pictures.filter(({ folders }) => folders.length === 0);
  if (loose.length === pictures.length) return undefined;
  if (loose.length > 0) {
    throw badInput(
      `${quote(loose[0]!.member.name)} is in no class folder, but other images are. Move it into one, or remove it.`,
    );
  }
  return { names: ['label'], cellsOf: ({ folders }) => [folders[0]!], label: 0, warnings: [] };
}
