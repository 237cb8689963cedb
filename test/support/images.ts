import { seededRandom } from '@credence/contracts';
import sharp from 'sharp';

/** An image of one colour. */
export const flat = ([r, g, b, alpha]: number[], width = 4, height = width) =>
  sharp({
    create: {
      width,
      height,
      channels: alpha === undefined ? 3 : 4,
      background: { r, g, b, alpha },
    },
  });

/** Files of noisy grey images, in a folder for each kind, with a bar across, a bar down, or both. */
export async function bars(count: number, { side = 12, kinds = ['across', 'down'] } = {}) {
  const random = seededRandom(side);
  const files = {};
  for (let i = 0; i < count; i++) {
    const kind = kinds[i % kinds.length];
    const at = 0.2 + 0.6 * random.uniform();
    const isBar = (position) => Math.abs(position / side - at) < 0.1;
    const data = Uint8Array.from({ length: side ** 2 }, (_, pixel) => {
      const lit =
        (kind !== 'down' && isBar(Math.floor(pixel / side))) ||
        (kind !== 'across' && isBar(pixel % side));
      return (lit ? 220 : 20) + random.below(20);
    });
    files[`${kinds.length > 1 ? kind : 'all'}/${i}.png`] = await sharp(data, {
      raw: { width: side, height: side, channels: 1 },
    })
      .png()
      .toBuffer();
  }
  return files;
}

export const idx = (shape, values) => {
  const header = Buffer.alloc(4 + 4 * shape.length);
  for (const [i, word] of [0x8_00 + shape.length, ...shape].entries())
    header.writeUInt32BE(word, 4 * i);
  return Buffer.concat([header, Buffer.from(values)]);
};
