import { randomBytes } from 'node:crypto';
import { mkdtempDisposableSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

import * as fc from 'fast-check';
import { strFromU8, unzipSync, zipSync } from 'fflate';
import { File, ready } from 'h5wasm';
import { expect, test } from 'vitest';

import { refusal } from '../../../../test/support/files.ts';
import { gradientGaps } from '../../../../test/support/gradients.ts';
import { readBytes, runImported } from '../../../../test/support/models.ts';
import { largestGap } from '../../../../test/support/tensors.ts';

const files = unzipSync(
  readFileSync(new URL('../../fixtures/imports/models.zip', import.meta.url)),
);

test.each(Object.keys(files).filter((name) => !name.endsWith('.json')))(
  '%s gives what its own runtime gave, and has a gradient',
  async (name) => {
    const { shape, input, output } = JSON.parse(strFromU8(files[`${name}.json`]));
    const read = await readBytes(files[name]);
    const batch = [shape[0], ...read.inputShape.map((side, axis) => side ?? shape[axis + 1])];
    expect(largestGap(runImported(read, batch, input).dataSync(), output)).toBeLessThan(3e-5);
    const gaps = gradientGaps(read.model, read.output, batch);
    expect(gaps.traced).toBeLessThan(1e-5);
    expect(gaps.finite).toBeLessThan(0.03);
  },
);

const { FS } = await ready;
const [onnx, h5, keras] = ['group norm.onnx', 'nested, Keras 3.h5', 'nested, Keras 3.keras'].map(
  (name) => files[name],
);

function h5With(fill) {
  const file = new File('made', 'w');
  fill(file);
  file.close();
  return FS.readFile('made');
}

const flipped = (bytes, at) => bytes.with(at, bytes[at] ^ 1);

function bomb() {
  const zip = Buffer.from(zipSync({ 'm.onnx': randomBytes(300_000) }));
  zip.writeUInt32LE(2 ** 28 + 1, zip.lastIndexOf('PK\x01\x02') + 24);
  return zip;
}

test.each([
  ['Export the model to ONNX', zipSync({ 'model/data.pkl': onnx })],
  ['Export the model to ONNX', Uint8Array.of(0x80, 2, 0x8a)],
  ['git lfs pull', 'version https://git-lfs.github.com/spec/v1'],
  ['is not an ONNX model', 'age,state\n1,ill'],
  ['is not an ONNX model', ''],
  ['cut short', onnx.subarray(0, 200)],
  ['cut short', h5.subarray(0, 20_000)],
  ['cannot be unpacked', keras.subarray(0, 20_000)],
  ['checksum is wrong', flipped(zipSync({ 'm.onnx': onnx }, { level: 0 }), 200)],
  ['several models: "a.onnx", "b.h5"', zipSync({ 'a.onnx': onnx, 'b.h5': h5 })],
  ['holds no .onnx', zipSync({ 'saved_model.pb': onnx, '__MACOSX/._a.onnx': onnx })],
  ['unpacked size is past the limit', bomb()],
  ['its weights alone', h5With((file) => file.create_group('dense'))],
])('refuses with: %s', async (message, file) => {
  await expect(readBytes(file)).rejects.toMatchObject(refusal(message));
});

test('an .h5 cannot take its weights from another file', async () => {
  using folder = mkdtempDisposableSync(join(tmpdir(), 'credence-model-'));
  const other = join(folder.path, 'other.h5');
  writeFileSync(other, h5);
  FS.writeFile('whole', h5);
  const config = new File('whole', 'r').attrs.model_config.value;
  const linked = h5With((file) => {
    file.create_attribute('model_config', config);
    file.create_attribute('keras_version', '3.0.0');
    file.create_external_link(other, '/model_weights', 'model_weights');
  });
  await expect(readBytes(linked)).rejects.toThrow(/lacks its weights|in another file/);
});

test('a file with any bytes changed is read, or refused as bad input', async () => {
  const changes = fc.array(fc.tuple(fc.nat(), fc.nat(255)), { minLength: 1, maxLength: 4 });
  await fc.assert(
    fc.asyncProperty(
      fc.constantFrom(onnx, files['slices.onnx'], h5, keras),
      changes,
      async (file, bytes) => {
        const damaged = file.slice();
        for (const [at, byte] of bytes) damaged[at % file.length] = byte;
        const outcome = await readBytes(damaged).then(
          () => 'read',
          ({ code }) => code,
        );
        expect(['read', 'BAD_INPUT']).toContain(outcome);
      },
    ),
  );
});
