import { badInput, quote, type Split } from '@credence/contracts';

import { SPLIT_COLUMN, type Intake, type Source } from '../source.ts';
import { fromArray } from './pixels.ts';
import { storeImages, type Item } from './store.ts';

/** Images in one array, as .npz and IDX files hold them. */
export interface Stack {
  name: string;
  split: Split | undefined;
  /** [images, height, width], and perhaps channels. */
  shape: number[];
  data: Uint8Array;
  labels: string[] | undefined;
}

export function openStacks(intake: Intake, stacks: Stack[]): Promise<Source> {
  const fullSize = intake.options.task === 'super-resolution';
  const labelled = !fullSize && stacks.some(({ labels }) => labels);
  const isSplit = stacks.length > 1 && stacks.every(({ split }) => split);
  const items = stacks.flatMap(({ name, split, shape, data, labels }) => {
    const [count = 0, height = 0, width = 0, channels = 1] = shape;
    const size = height * width * channels;
    if (shape.length > 4 || size === 0 || (channels !== 1 && channels !== 3)) {
      throw badInput(
        `${quote(name)} has the shape ${shape.join(' x ')}. Images need count x height x width, then perhaps 1 or 3 channels.`,
      );
    }
    if (data.length !== count * size)
      throw badInput(`${quote(name)} is not as long as its header says. Copy the file again.`);
    if (labelled && labels?.length !== count) {
      throw badInput(
        `${quote(name)} has ${count} images but ${labels?.length ?? 'no'} labels. Each image needs one.`,
      );
    }
    return Array.from({ length: count }, (_, i): Item => ({
      cells: [`${name}[${i}]`, ...(labelled ? [labels![i]!] : []), ...(isSplit ? [split!] : [])],
      load: async () => [
        await fromArray(
          { data: data.subarray(i * size, (i + 1) * size), width, height, channels },
          fullSize,
        ),
      ],
    }));
  });
  const names = ['image', ...(labelled ? ['label'] : []), ...(isSplit ? [SPLIT_COLUMN] : [])];
  const whole = stacks.every(({ labels = [] }) => labels.every((label) => !label.includes('.')));
  const implied = labelled
    ? ({ label: 1, task: whole ? 'classification' : 'regression' } as const)
    : {};
  return storeImages(intake, { names, verbatim: [0], typed: true, implied, warnings: [] }, items);
}
