import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';

import { dump } from 'npyjs';
import sharp from 'sharp';
import { describe, expect, test } from 'vitest';

import { ingest, refusal, rowsOf, valuesOf, zip } from '../../../../../test/support/files.ts';
import { flat, idx } from '../../../../../test/support/images.ts';

function readPixels(path, { pixels_at: at, width, height, channels }) {
  const data = readFileSync(path).subarray(at, at + width * height * channels);
  return { data, width, height, channels };
}

async function imagesOf(table) {
  const images = (await valuesOf(table)).map((row) => readPixels(table.pixels, row));
  return images.map(({ data, ...size }) => ({ ...size, data: [...data] }));
}

/** A different small image under each name, unless content is given. */
async function folder(names, others = {}, side = () => 4) {
  const images = await Promise.all(
    names.map(async (name, i) => [name, await flat([i, 1, 2], side(name)).png().toBuffer()]),
  );
  return zip({ ...Object.fromEntries(images), ...others });
}

const cellsOf = async (table) => (await rowsOf(table)).map(({ cells }) => cells.join()).toSorted();
const near = (values) => values.map((value) => expect.closeTo(value, -1));

describe('an image is stored as a viewer shows it', async () => {
  const decode = async (image, name = 'a.png') =>
    (await imagesOf(await ingest(zip({ [name]: await image.toBuffer() }))))[0];

  test('16 bits: 32768 is about a half', async () => {
    for (const [channels, space] of [
      [1, 'grey16'],
      [3, 'rgb16'],
    ]) {
      const image = sharp(new Uint16Array(channels).fill(32_768), {
        raw: { width: 1, height: 1, channels },
      })
        .toColourspace(space)
        .png();
      expect((await sharp(await image.toBuffer()).metadata()).depth).toBe('ushort');
      expect(await decode(image)).toEqual({ width: 1, height: 1, channels: 1, data: [128] });
    }
  });

  test('EXIF orientation 6 turns a 2 x 1 JPEG upright', async () => {
    const image = sharp(Uint8Array.of(0, 255), { raw: { width: 2, height: 1, channels: 1 } })
      .withMetadata({ orientation: 6 })
      .jpeg({ quality: 100 });
    expect(await decode(image, 'a.JPG')).toMatchObject({
      width: 1,
      height: 2,
      data: near([0, 255]),
    });
  });

  test('transparency is over white', async () => {
    expect((await decode(flat([255, 0, 0, 0.5], 1).png())).data).toEqual(near([255, 127, 127]));
  });

  test('CMYK is converted', async () => {
    const { data } = await decode(
      flat([180, 90, 90], 1).toColourspace('cmyk').jpeg({ quality: 100 }),
      'a.jpeg',
    );
    expect(Math.max(...data.map((value, i) => Math.abs(value - [180, 90, 90][i])))).toBeLessThan(
      20,
    );
  });

  test('grey stands among colour, and only a long side is shrunk', async () => {
    const files = {
      'a.png': await flat([9, 9, 9], 500, 100).toColourspace('b-w').png().toBuffer(),
      'b.png': await flat([1, 2, 3], 1).png().toBuffer(),
    };
    const table = await ingest(zip(files));
    expect(await imagesOf(table)).toMatchObject([
      { width: 224, height: 100, channels: 1 },
      { channels: 3, data: [1, 2, 3] },
    ]);
    expect(table.profile).toMatchObject({
      task: null,
      images: { width: 224, height: 100, channels: 3 },
    });
  });
});

describe('folders', () => {
  test('class folders give the labels, and clutter is neither samples nor classes', async () => {
    const names = [
      'pets/cat/1.png',
      'pets/cat/more/2.PNG',
      'pets/NA/1.png',
      'pets/.hidden/1.png',
      '__MACOSX/pets/cat/1.png',
      'pets/cat/._1.png',
    ];
    const table = await ingest(
      await folder(names, {
        'pets/.DS_Store': 'x',
        'pets/cat/Thumbs.db': 'x',
        'pets/notes.txt': 'x',
      }),
    );
    expect(table.profile.classes).toEqual([
      { name: 'cat', rows: 2 },
      { name: 'NA', rows: 1 },
    ]);
    expect(table.profile.warnings[0]).toBe('Skipped what is not an image: "pets/notes.txt".');
  });

  test.each([
    [(split, label) => `${split}/${label}`],
    [(split, label) => `${label}/${split}`],
    [(split, label) => `all/seg_${split}/seg_${split}/${label}`],
  ])('split folders are followed: %s', async (path) => {
    const names = [
      ['train', 'a'],
      ['train', 'b'],
      ['train', 'c'],
      ['test', 'b'],
      ['test', 'c'],
      ['val', 'a'],
    ].map((at) => `${path(...at)}/1.png`);
    const table = await ingest(await folder(names));
    expect(table.profile.classes.map(({ name }) => name)).toEqual(['a', 'b', 'c']);
    expect(
      (await rowsOf(table)).map(({ split, cells }) => `${split} ${cells[1]}`).toSorted(),
    ).toEqual(['test b', 'test c', 'train a', 'train b', 'train c', 'validation a']);
  });

  test('one folder of images is unlabelled', async () => {
    expect((await ingest(await folder(['tumour/1.png', 'tumour/2.png']))).profile).toMatchObject({
      rows: 2,
      task: null,
    });
  });

  test('a renamed image keeps its split in a later version', async () => {
    const names = (prefix, count) =>
      Array.from({ length: count }, (_, i) => `${i % 2}/${prefix}${i}.png`);
    const first = await ingest(await folder(names('a', 40)));
    const placed = async (table) => (await rowsOf(table)).map(({ key, split }) => key + split);
    expect(await placed(await ingest(await folder(names('b', 70)), {}, [first]))).toEqual(
      expect.arrayContaining(await placed(first)),
    );
  });

  test.each([
    ['file names', 'file,kind\n1.png,cat\n0.png,dog'],
    ['stems, with the label first', 'kind;id\ncat;1\ndog;0'],
    [
      'paths from another machine',
      'path,kind\nC:\\data\\images\\1.PNG,cat\nC:\\data\\images\\0.PNG,dog',
    ],
  ])('a table of labels may give %s', async (_, csv) => {
    const table = await ingest(
      await folder(['images/0.png', 'images/1.png'], { 'labels.csv': csv }),
    );
    expect(await cellsOf(table)).toEqual(['images/0.png,dog', 'images/1.png,cat']);
    expect(table.profile.task).toBe('classification');
  });

  test("a table's numbers make a regression, and its other columns may group the images", async () => {
    const names = Array.from({ length: 40 }, (_, i) => `${i}.png`);
    const csv = [
      'file,age,patient',
      ...names.map((name, i) => `${name},${i + 0.5},p${i >> 1}`),
    ].join('\n');
    const table = await ingest(await folder(names, { 'labels.csv': csv }), {
      label: 'age',
      group: 'patient',
    });
    expect(table.profile.task).toBe('regression');
    expect(new Set((await rowsOf(table)).map(({ split, cells }) => split + cells[2])).size).toBe(
      20,
    );
  });
});

describe('super-resolution', () => {
  const side = (name) => (name.includes('LR') ? 100 : 400);

  test('full-size images stay full size, and small versions are paired by name', async () => {
    const table = await ingest(
      await folder(['HR/a_HR.png', 'HR/b.png', 'LR_x4/bx4.png', 'LR_x4/a_LR.png'], {}, side),
    );
    expect(table.profile).toMatchObject({
      rows: 2,
      task: 'super-resolution',
      images: { width: 400, scale: 4 },
    });
    const [a] = await valuesOf(table);
    const small = readPixels(table.pixels, {
      pixels_at: a.pixels_at + 400 * 400 * 3,
      width: 100,
      height: 100,
      channels: a.small_channels,
    });
    expect(Array.from(small.data.subarray(-3))).toEqual([3, 1, 2]);
  });

  test('small versions are optional', async () => {
    const { profile } = await ingest(await folder(['a.png'], {}, side), {
      task: 'super-resolution',
    });
    expect(profile).toMatchObject({
      task: 'super-resolution',
      images: { width: 400, scale: null },
    });
  });
});

const npy = (values, shape) => new Uint8Array(dump(values, shape));

describe('arrays', () => {
  const train = Uint8Array.of(1, 2, 3, 4);
  const expected = [
    [1, 2],
    [3, 4],
    [5, 6],
  ];

  test.each(
    Object.entries({
      'MedMNIST .npz': {
        'train_images.npy': npy(train, [2, 1, 2]),
        'train_labels.npy': npy(Uint8Array.of(0, 1), [2, 1]),
        'test_images.npy': npy(Uint8Array.of(5, 6), [1, 1, 2]),
        'test_labels.npy': npy(Uint8Array.of(1), [1, 1]),
      },
      'Keras .npz': {
        'x_train.npy': npy(train, [2, 1, 2, 1]),
        'y_train.npy': npy(Int32Array.of(0, 1), [2]),
        'x_test.npy': npy(Uint8Array.of(5, 5, 5, 6, 6, 6), [1, 1, 2, 3]),
        'y_test.npy': npy(Int32Array.of(1), [1]),
      },
      IDX: {
        'train-images-idx3-ubyte.gz': gzipSync(idx([2, 1, 2], train)),
        'train-images-idx3-ubyte': idx([2, 1, 2], train),
        'train-labels.idx1-ubyte': idx([2], [0, 1]),
        't10k-images-idx3-ubyte': idx([1, 1, 2], [5, 6]),
        't10k-labels-idx1-ubyte': idx([1], [1]),
      },
    }),
  )('%s', async (_, files) => {
    const table = await ingest(zip(files));
    const rows = await valuesOf(table);
    const found = (await imagesOf(table))
      .map(({ data, width }, i) => [data, width, rows[i].c1, rows[i].c2])
      .toSorted(([a], [b]) => a[0] - b[0]);
    expect(found).toEqual([
      [expected[0], 2, 0, 'train'],
      [expected[1], 2, 1, 'train'],
      [expected[2], 2, 1, 'test'],
    ]);
    expect(table.profile).toMatchObject({ task: 'classification', splits: { train: 2, test: 1 } });
  });

  test('one IDX file of images is unlabelled', async () => {
    expect((await ingest(gzipSync(idx([2, 1, 2], train)))).profile).toMatchObject({
      rows: 2,
      task: null,
    });
  });
});

describe('what cannot be read is refused with its cause', async () => {
  const two = ['a.png', 'b.png'];
  const huge = await sharp({
    create: { width: 10_001, height: 10_000, channels: 3, background: 'black' },
  })
    .png({ compressionLevel: 1 })
    .toBuffer();
  const jpeg = await flat([9, 99, 199], 200).jpeg().toBuffer();

  test.each([
    [
      'a file that is no image',
      await folder(two, { 'c.jpg': 'oops' }),
      '"c.jpg" cannot be read as an image',
    ],
    [
      'a JPEG that is cut short',
      await folder(two, { 'c.jpg': jpeg.subarray(0, -150) }),
      '"c.jpg" cannot be read as an image',
    ],
    [
      'too many pixels',
      zip({ 'huge.png': huge }),
      '"huge.png" is past the limit of 100,000,000 pixels',
    ],
    ['one image', jpeg, 'Add the folder'],
    [
      'an image beside the class folders',
      await folder(['cat/1.png', 'dog/1.png', 'stray.png']),
      '"stray.png" is in no class folder',
    ],
    [
      'a folder beside the splits',
      await folder(['train/a/1.png', 'test/a/1.png', 'extra/a/1.png']),
      '"extra/a/1.png" is beside the train',
    ],
    [
      'an image with no label',
      await folder([...two, 'c.png'], { 'y.csv': 'file,y\na.png,u\nb.png,v' }),
      'has no row for 1 image: "c.png"',
    ],
    [
      'a label with no image',
      await folder(two, { 'y.csv': 'file,y\na.png,u\nb.png,v\nc.png,v' }),
      'names "c.png", which is not there',
    ],
    [
      'a table beside a logo',
      await folder(['logo.png'], { 'data.csv': 'x,y\n1,2\n3,4' }),
      'a table that does not name them: "data.csv"',
    ],
    [
      'two possible labels',
      await folder(two, { 'y.csv': 'file,y,z\na.png,u,1\nb.png,v,2' }),
      'Choose one with --label',
    ],
    [
      'a missing small version',
      await folder(['HR/a.png', 'HR/b.png', 'LR/a.png']),
      '"HR/b.png" has 0 small versions',
    ],
    [
      'a small version of the wrong size',
      await folder(['HR/a.png', 'LR/a.png']),
      'smaller by one whole factor',
    ],
    [
      'float images',
      zip({ 'images.npy': npy(Float32Array.of(0.5), [1, 1, 1]) }),
      'Save the images as uint8',
    ],
    [
      'volumes',
      zip({ 'images.npy': npy(new Uint8Array(8), [1, 2, 2, 2]) }),
      'has the shape 1 x 2 x 2 x 2',
    ],
    [
      'several labels each',
      zip({
        'images.npy': npy(new Uint8Array(1), [1, 1, 1]),
        'labels.npy': npy(new Uint8Array(2), [1, 2]),
      }),
      'one label, not several',
    ],
    [
      'IDX that claims more than it has',
      idx([2 ** 30, 28, 28], [1]),
      'not as long as its header says',
    ],
  ])('%s', async (_, content, message) => {
    await expect(ingest(content)).rejects.toMatchObject(refusal(message));
  });
});
