import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { buffer } from 'node:stream/consumers';

import { unzipSync } from 'fflate';
import { expect, test } from 'vitest';

import { scratchPath } from '../../../../test/support/files.ts';
import { openModel } from './files.ts';

function folderOf(files) {
  const folder = join(scratchPath(), 'model');
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

const tfjs = (...paths) => JSON.stringify({ weightsManifest: [{ paths }] });

/** A short field of a protocol buffer. */
function field(number, ...parts) {
  const content = Buffer.concat(parts.map((part) => Buffer.from(part)));
  return Buffer.concat([Buffer.of(8 * number + 2, content.length), content]);
}
const stored = (name) => field(13, field(1, 'location'), field(2, name));
const onnx = (initializer, constant) =>
  field(7, field(5, initializer), field(1, field(5, field(5, constant))));

const sent = async (path) => buffer((await openModel(path)).stream);
const namesSent = async (path) => Object.keys(unzipSync(await sent(path)));

test('a model travels with the files that it names, and no others', async () => {
  const folder = folderOf({
    'model.json': tfjs('./a.bin', 'more/b.bin'),
    'net.onnx': onnx(stored('net.data'), stored('a.bin')),
    'whole.onnx': onnx(field(9, 'location'), ''),
    ...Object.fromEntries(
      ['a.bin', 'more/b.bin', 'net.data', 'notes.txt'].map((name) => [name, name]),
    ),
  });
  expect(await namesSent(folder)).toEqual(['model.json', 'a.bin', 'more/b.bin']);
  expect(await sent(join(folder, 'model.json'))).toEqual(await sent(folder));
  expect(await namesSent(join(folder, 'net.onnx'))).toEqual(['net.onnx', 'net.data', 'a.bin']);
  expect(await sent(join(folder, 'whole.onnx'))).toEqual(onnx(field(9, 'location'), ''));
});

test.each(['../private', 'more/../../private', 'link', '.hidden', 'ABSOLUTE'])(
  'weights in %s are not sent',
  async (name) => {
    const folder = folderOf({ '../private': 'text', '.hidden': 'text' });
    symlinkSync('../private', join(folder, 'link'));
    writeFileSync(
      join(folder, 'model.json'),
      tfjs(name.replace('ABSOLUTE', join(folder, '../private'))),
    );
    await expect(openModel(folder)).rejects.toThrow('is hidden, or outside its folder');
  },
);

test.each([
  ['model.json', tfjs('gone.bin'), 'keeps weights in "gone.bin", which is missing'],
  ['model.json', '{"a": 1}', 'is not a TensorFlow.js model'],
  ['net.onnx', 'version https://git-lfs', 'is not a whole ONNX model'],
  ['net.pt', 'pickle', 'does not read .pt files. Export the model as ONNX'],
])('%s holding %j is refused', async (name, content, message) => {
  await expect(openModel(join(folderOf({ [name]: content }), name))).rejects.toThrow(message);
});
