// MUTANTS=2000 npm test -- fuzz looks harder.
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

import { seededRandom } from '@credence/contracts';
import { unzipSync } from 'fflate';
import { dump } from 'npyjs';
import { expect, test } from 'vitest';

import { scratchPath, zip } from './support/files.ts';
import { idx } from './support/images.ts';

const MUTANTS = Number(process.env.MUTANTS ?? 30);
const [MOST_MS, MOST_MEGABYTES] = [20_000, 2000];
const NUMBERS = ['0', '-1', '1', '7', '0.5', '65536', '2147483648', '1e308', 'null', '"a"', '[]'];

/** Damage is likelier near the start, where headers are. A zip is mostly packed again, to get past its checksums. */
function mutate(original, random) {
  const anyOf = (items) => items[random.below(items.length)];
  const bytes = Buffer.from(original);
  if (bytes.subarray(0, 2).toString() === 'PK' && random.below(5) > 0) {
    const files = unzipSync(original);
    const name = anyOf(Object.keys(files));
    return zip({ ...files, [name]: mutate(files[name], random) });
  }
  const at = Math.floor(random.uniform() ** 3 * bytes.length);
  const text = bytes.toString('latin1');
  const numbers = [...text.slice(0, 20_000).matchAll(/(?<=[:,[(] *\n? *)\d+(?=[,)\]}\n])/g)];
  if (numbers.length > 0 && random.below(3) > 0) {
    const { 0: old, index } = anyOf(numbers);
    const changed = text.slice(0, index) + anyOf(NUMBERS) + text.slice(index + old.length);
    return Buffer.from(changed, 'latin1');
  }
  return anyOf([
    () => bytes.subarray(0, at),
    () => bytes.fill(random.below(256), at, at + 1),
    () => bytes.fill(anyOf([0, 0x7f, 0xff]), at, Math.min(bytes.length, at + 4)),
    () => Buffer.concat([bytes.subarray(0, at), bytes.subarray(at + 1 + random.below(8))]),
  ])();
}

const read = (path) => readFileSync(join(import.meta.dirname, path));
const models = Object.entries(unzipSync(read('../libs/methods/fixtures/imports/models.zip')));
const modelsLike = (pattern) =>
  models.flatMap(([name, bytes]) => (pattern.test(name) ? [bytes] : []));
const pixels = Uint8Array.from({ length: 40 * 16 }, (_, i) => (i * i) % 251);
const labels = Uint8Array.from({ length: 40 }, (_, i) => i % 2);

test.each([
  ['ONNX', 'model', 10, modelsLike(/\.onnx$/)],
  ['Keras', 'model', 1, modelsLike(/\.(h5|keras)$/)],
  ['TensorFlow.js', 'model', 5, [read('fixtures/tfjs-model.zip')]],
  ['npz', 'dataset', 1, [zip({ 'x.npy': dump(pixels, [40, 4, 4]), 'y.npy': dump(labels, [40]) })]],
  [
    'IDX',
    'dataset',
    1,
    [zip({ 'images-idx3-ubyte': idx([40, 4, 4], pixels), 'labels-idx1-ubyte': idx([40], labels) })],
  ],
  ['bundle', 'bundle', 1, [read('fixtures/bundle-3.zip')]],
])(
  'a damaged %s file is read or clearly refused, in bounded time and memory',
  { timeout: 4000 * MUTANTS },
  async (_, reader, times, originals) => {
    using child = fork(join(import.meta.dirname, 'support/reader.ts'), {
      execArgv: [`--max-old-space-size=${MOST_MEGABYTES}`],
      silent: true,
    });
    for (const stream of [child.stdout, child.stderr]) stream.resume();
    const file = scratchPath();
    async function outcomeOf(bytes) {
      writeFileSync(file, bytes);
      child.send({ reader, file });
      const signal = AbortSignal.timeout(MOST_MS);
      const [outcome] = await once(child, 'message', { signal }).catch(() => [
        { code: child.connected ? 'HUNG' : 'CRASHED' },
      ]);
      return outcome;
    }
    expect(await outcomeOf(originals[0])).toMatchObject({ code: 'READ' });

    const random = seededRandom(1);
    for (let i = 0; i < times * MUTANTS; i++) {
      const outcome = await outcomeOf(mutate(originals[i % originals.length], random));
      expect(outcome, `mutant ${i}`).toMatchObject({
        code: expect.toBeOneOf(['READ', 'BAD_INPUT']),
      });
      expect(outcome.megabytes).toBeLessThan(MOST_MEGABYTES);
    }
  },
);
