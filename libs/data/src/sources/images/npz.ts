import { badInput, quote, quoteAll } from '@credence/contracts';
import { parse, type NpyArray } from 'npyjs';

import type { Member } from '../archives.ts';
import { splitIn, type Intake, type Source } from '../source.ts';
import { openStacks, type Stack } from './arrays.ts';

const IMAGES = /(?<![a-z])(images|x)(?![a-z])/i;

/** Arrays named as MedMNIST names them (`train_images`, `train_labels`) or as Keras does (`x_train`, `y_train`). */
export async function openNpz(intake: Intake, members: Member[]): Promise<Source> {
  const stacks: Stack[] = [];
  for (const member of members.filter(({ name }) => IMAGES.test(name))) {
    const name = member.name.replace(/\.npy$/, '');
    const { data, shape, dtype } = await readArray(member);
    if (dtype !== 'u1')
      throw badInput(
        `${quote(name)} has the type ${dtype}, whose range is unknown. Save the images as uint8.`,
      );
    const partner = member.name
      .replace(IMAGES, (word) => (word.length === 1 ? 'y' : 'labels'))
      .toLowerCase();
    const labels = members.find((each) => each.name.toLowerCase() === partner);
    stacks.push({
      name,
      split: splitIn(name),
      shape,
      data: data as Uint8Array,
      labels: labels && (await readLabels(labels)),
    });
  }
  if (stacks.length > 0) return openStacks(intake, stacks);
  const names = quoteAll(members.map(({ name }) => name));
  throw badInput(
    `None of the arrays ${names} is named for images. Use names such as train_images and train_labels.`,
  );
}

async function readArray(member: Member): Promise<NpyArray> {
  const bytes = new Uint8Array(await member.read());
  const unreadable = (why: string): Error => badInput(`${quote(member.name)} ${why}.`);
  // The library reads every array as little-endian.
  if (Buffer.from(bytes.subarray(0, 64)).includes("'>"))
    throw unreadable('is big-endian. Save it little-endian');
  let array: NpyArray;
  try {
    array = parse(bytes.buffer);
  } catch {
    throw unreadable('is not a plain NumPy array of numbers or text');
  }
  if (array.fortranOrder)
    throw unreadable('is in Fortran order. Pass it through numpy.ascontiguousarray');
  return array;
}

async function readLabels(member: Member): Promise<string[]> {
  const { data, shape } = await readArray(member);
  if (shape.slice(1).some((size) => size !== 1)) {
    throw badInput(
      `${quote(member.name)} has the shape ${shape.join(' x ')}. Each image needs one label, not several.`,
    );
  }
  return Array.from(data as unknown as ArrayLike<unknown>, String);
}
