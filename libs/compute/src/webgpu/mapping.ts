const NEVER = new Int32Array(new SharedArrayBuffer(4));
const PAUSE_MS = 0.02;

/**
 * Maps a buffer for reading without returning to the event loop, so that WebGPU serves the same
 * synchronous code as TensorFlow. Dawn looks for finished work in callbacks that it gives to
 * `setImmediate`, and this calls them itself. False if the buffer cannot be mapped.
 */
export function mapNow(buffer: GPUBuffer): boolean {
  const { setImmediate } = globalThis;
  const polls: (() => void)[] = [];
  Object.assign(globalThis, { setImmediate: (poll: () => void) => polls.push(poll) });
  using _restore = { [Symbol.dispose]: () => Object.assign(globalThis, { setImmediate }) };
  buffer.mapAsync(GPUMapMode.READ).catch(() => {});
  for (let poll = polls.pop(); poll; poll = polls.pop()) {
    poll();
    if (polls.length > 0) Atomics.wait(NEVER, 0, 0, PAUSE_MS);
  }
  return buffer.mapState === 'mapped';
}
