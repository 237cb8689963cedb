import { z } from 'zod';

// The format: the header's length as 8 bytes, a JSON header, then the arrays back to back.

const ARRAYS = { F32: Float32Array, F64: Float64Array, U8: Uint8Array, U32: Uint32Array };
const dtype = z.enum(['F32', 'F64', 'U8', 'U32']);
const header = z.record(
  z.string(),
  z.object({ dtype, shape: z.array(z.int()), data_offsets: z.tuple([z.int(), z.int()]) }),
);

type Values = Float32Array | Float64Array | Uint8Array | Uint32Array;

export type Arrays<T extends Values = Values> = Record<string, { shape: number[]; values: T }>;

export const vector = <T extends Values>(values: T): Arrays<T>[string] => ({
  shape: [values.length],
  values,
});

/** Returns the file in pieces, so that large arrays are not copied. */
export function encodeSafetensors(arrays: Arrays): Uint8Array[] {
  let end = 0;
  const entries = Object.entries(arrays).map(([name, { shape, values }]) => [
    name,
    {
      dtype: dtype.options.find((each) => values instanceof ARRAYS[each]),
      shape,
      data_offsets: [end, (end += values.byteLength)],
    },
  ]);
  const json = Buffer.from(JSON.stringify(Object.fromEntries(entries)));
  const padding = Buffer.alloc(-json.length & 7, ' ');
  const length = Buffer.alloc(8);
  length.writeBigUInt64LE(BigInt(json.length + padding.length));
  const bodies = Object.values(arrays).map(
    ({ values }) => new Uint8Array(values.buffer, values.byteOffset, values.byteLength),
  );
  return [length, json, padding, ...bodies];
}

/** The caller names the type of array that it wrote. */
export function decodeSafetensors<T extends Values>(bytes: Uint8Array): Arrays<T> {
  const start = 8 + Number(new DataView(bytes.buffer, bytes.byteOffset).getBigUint64(0, true));
  const entries = Object.entries(
    header.parse(JSON.parse(new TextDecoder().decode(bytes.subarray(8, start)))),
  );
  return Object.fromEntries(
    entries.map(
      ([
        name,
        {
          dtype: type,
          shape,
          data_offsets: [from, to],
        },
      ]) => {
        // Copied, because a view needs its offset aligned.
        const { buffer } = new Uint8Array(bytes.subarray(start + from, start + to));
        return [name, { shape, values: new ARRAYS[type](buffer) as T }];
      },
    ),
  );
}
