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
