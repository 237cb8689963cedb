import type { Ops } from '../ops/ops.ts';
import { FLOAT_BITS, KEY_STEPS, MULTIPLIERS, STREAMS } from '../ops/philox.ts';
import { tf } from '../tf.ts';
import { shade } from './shaders.ts';

const HIGH_WORD = `
  fn highWord(a: u32, b: u32) -> u32 {
    let middle = (a >> 16) * (b & 0xffff) + (((a & 0xffff) * (b & 0xffff)) >> 16);
    let other = (a & 0xffff) * (b >> 16) + (middle & 0xffff);
    return (a >> 16) * (b >> 16) + (middle >> 16) + (other >> 16);
  }`;

/** The same draws as on the host, made where a recording repeats them. */
export const randomUniform: Ops['randomUniform'] = (shape, key, stream) =>
  shade({
    inputs: { key, stream: tf.scalar(stream, 'int32') },
    shape,
    helpers: HIGH_WORD,
    code: `
      let draw = key[1] * ${STREAMS} + stream[0];
      var words = vec4u(u32(index / 4), 0, bitcast<u32>(draw), bitcast<u32>(draw >> 31));
      var keys = bitcast<vec2u>(vec2i(key[0], key[0] >> 31));
      for (var turn = 0; turn < 10; turn++) {
        words = vec4u(
          highWord(${MULTIPLIERS[1]}u, words.z) ^ words.y ^ keys.x, ${MULTIPLIERS[1]}u * words.z,
          highWord(${MULTIPLIERS[0]}u, words.x) ^ words.w ^ keys.y, ${MULTIPLIERS[0]}u * words.x);
        keys += vec2u(${KEY_STEPS.join()});
      }
      result[index] = f32(words[index % 4] & ${2 ** FLOAT_BITS - 1}) / ${2 ** FLOAT_BITS}.0;`,
  });
