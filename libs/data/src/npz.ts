import { closeSync, openSync, writeFileSync } from 'node:fs';

import { Zip, ZipPassThrough } from 'fflate';
import { dump } from 'npyjs';

/** As many as a zip can list without its 64-bit extension. */
const MOST_ARRAYS = 65_535;

export interface ShapedArray {
  shape: number[];
  values: Float32Array | Uint8Array;
}

export interface NpzWriter extends Disposable {
  /** Writes all of these arrays, or none once the file is full. */
  add(arrays: Record<string, ShapedArray>): boolean;
}

/** Streams arrays to a file that `numpy.load` opens. */
export function createNpz(path: string, mostBytes: number): NpzWriter {
  const file = openSync(path, 'w');
  const zip = new Zip((error, chunk) => {
    if (error) throw error;
    writeFileSync(file, chunk);
  });
  let [count, bytes] = [0, 0];
  return {
    add(arrays) {
      const entries = Object.entries(arrays);
      count += entries.length;
      bytes += entries.reduce((sum, [, { values }]) => sum + values.byteLength, 0);
      if (count > MOST_ARRAYS || bytes > mostBytes) return false;
      for (const [name, { shape, values }] of entries) {
        const entry = new ZipPassThrough(`${name}.npy`);
        // Equal arrays give equal bytes, in every time zone.
        entry.mtime = new Date(2000, 0, 1);
        zip.add(entry);
        entry.push(new Uint8Array(dump(values, shape)), true);
      }
      return true;
    },
    [Symbol.dispose]() {
      zip.end();
      closeSync(file);
    },
  };
}
