import { z } from 'zod';

const ARRAYS = { F32: Float32Array, F64: Float64Array };
type Dtype = keyof typeof ARRAYS;

export interface Stored<D extends Dtype> {
  shape: number[];
  values: D extends 'F32' ? Float32Array : Float64Array;
}

// The format: the header's length as 8 bytes, a JSON header, then the arrays back to back.

export function encodeSafetensors<D extends Dtype>(
  dtype: D,
  arrays: Record<string, Stored<D>>,
): Uint8Array {
  let end = 0;
  const entries = Object.entries(arrays).map(([name, { shape, values }]) => [
    name,
    { dtype, shape, data_offsets: [end, (end += values.byteLength)] },
  ]);
  const json = Buffer.from(JSON.stringify(Object.fromEntries(entries)));
  const padding = Buffer.alloc(-json.length & 7, ' ');
  const length = Buffer.alloc(8);
  length.writeBigUInt64LE(BigInt(json.length + padding.length));
  const bodies = Object.values(arrays).map(
    ({ values }) => new Uint8Array(values.buffer, values.byteOffset, values.byteLength),
  );
  return Buffer.concat([length, json, padding, ...bodies]);
}

export function decodeSafetensors<D extends Dtype>(
  dtype: D,
  bytes: Uint8Array,
): Record<string, Stored<D>> {
  const start = 8 + Number(new DataView(bytes.buffer, bytes.byteOffset).getBigUint64(0, true));
  const entry = z.object({
    dtype: z.literal(dtype),
    shape: z.array(z.int()),
    data_offsets: z.tuple([z.int(), z.int()]),
  });
  const header = z
    .record(z.string(), entry)
    .parse(JSON.parse(new TextDecoder().decode(bytes.subarray(8, start))));
  return Object.fromEntries(
    Object.entries(header).map(
      ([
        name,
        {
          shape,
          data_offsets: [from, to],
        },
      ]) => {
        // Copied, because a view needs its offset aligned.
        const { buffer } = new Uint8Array(bytes.subarray(start + from, start + to));
        return [name, { shape, values: new ARRAYS[dtype](buffer) } as Stored<D>];
      },
    ),
  );
}
