import { parse } from 'node:path/posix';

import { badInput, quote } from '@credence/contracts';

import type { Picture } from './picture.ts';

// Super-resolution sets mark sizes in their folders' names: HR and LR_x4, or DIV2K_train_HR and DIV2K_train_LR_bicubic.

const FULL = /(^|[-_ ])(hr|gt|high[-_ ]?res\w*)($|[-_ ])/i;
const SMALL = /(^|[-_ ])(lr|lq|low[-_ ]?res\w*)(x\d+)?($|[-_ ])/i;

const isIn =
  (size: RegExp) =>
  ({ folders }: Picture): boolean =>
    folders.some((folder) => size.test(folder));

export const hasSmallVersions = (pictures: Picture[]): boolean =>
  pictures.some(isIn(SMALL)) && pictures.some(isIn(FULL));

/** What the two sizes of an image have in common: the path without the marks of size. */
function pairKey({ member, folders }: Picture): string {
  const above = folders.filter(
    (folder) => !FULL.test(folder) && !SMALL.test(folder) && !/^x\d+$/i.test(folder),
  );
  return [...above, parse(member.name).name.replace(/([-_]?(hr|lr|gt))?([-_]?x\d+)?$/i, '')].join(
    '/',
  );
}

/** The full-size images, each with its small version if the set has those. */
export function pairSizes(pictures: Picture[]): Picture[] {
  const full = pictures.filter((picture) => !isIn(SMALL)(picture));
  if (full.length === pictures.length) return pictures;
  const smallOnes = Map.groupBy(pictures.filter(isIn(SMALL)), pairKey);
  const paired = full.map((picture) => {
    const found = smallOnes.get(pairKey(picture)) ?? [];
    smallOnes.delete(pairKey(picture));
    if (found.length === 1) return { ...picture, small: found[0]!.member };
    throw badInput(
      `${quote(picture.member.name)} has ${found.length} small versions. Give every image one, or none any.`,
    );
  });
  const [orphan] = [...smallOnes.values()].flat();
  if (orphan) throw badInput(`${quote(orphan.member.name)} has no full-size image.`);
  return paired;
}
