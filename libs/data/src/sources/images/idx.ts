import { readFile, stat } from 'node:fs/promises';
import { basename, dirname } from 'node:path/posix';

import { badInput, quote } from '@credence/contracts';

import { checkReadableWhole, type Member } from '../archives.ts';
import { unwrapMember } from '../formats.ts';
import { splitIn, type Intake, type Source } from '../source.ts';
import { openStacks, type Stack } from './arrays.ts';

export const isIdx = ({ name }: Member): boolean => /idx[13][-.]ubyte(\.gz)?$/.test(name);

/** The format of MNIST: 0, 0, a type, the number of axes, each axis's size, then the values. */
async function readIdx(
  name: string,
  path: string,
  axes: number,
): Promise<Pick<Stack, 'shape' | 'data'>> {
  checkReadableWhole(quote(name), (await stat(path)).size);
  const bytes = await readFile(path);
  const start = 4 + 4 * axes;
  if (bytes.length < start || bytes.readUInt32BE(0) !== 0x8_00 + axes) {
    throw badInput(
      `${quote(name)} is not an IDX file of ${axes === 3 ? 'images. For labels too, add the folder that holds both files' : 'labels'}.`,
    );
  }
  return {
    shape: Array.from({ length: axes }, (_, i) => bytes.readUInt32BE(4 + 4 * i)),
    data: bytes.subarray(start),
  };
}

export async function openIdxFile(intake: Intake, path: string): Promise<Source> {
  return openStacks(intake, [
    { name: 'images', split: undefined, labels: undefined, ...(await readIdx('images', path, 3)) },
  ]);
}

export async function openIdxFolder(intake: Intake, members: Member[]): Promise<Source> {
  // A download often leaves each file twice, packed and unpacked.
  const files = new Map(
    members.map((member) => [member.name.replace(/\.gz$/, '').replaceAll('.', '-'), member]),
  );
  if (new Set(members.map(({ name }) => dirname(name))).size > 1) {
    throw badInput('There are IDX files in several folders. Add one of those folders.');
  }
  const read = async (member: Member, axes: number): ReturnType<typeof readIdx> =>
    readIdx(member.name, (await unwrapMember(intake.db, member)).path, axes);

  const stacks: Stack[] = [];
  for (const [name, member] of files) {
    if (!name.includes('idx3')) continue;
    const labels = files.get(name.replace('images', 'labels').replace('idx3', 'idx1'));
    stacks.push({
      name,
      split: splitIn(basename(name)),
      ...(await read(member, 3)),
      labels: labels && Array.from((await read(labels, 1)).data, String),
    });
  }
  return openStacks(intake, stacks);
}
