import { useNativeRewrites } from './native/rewrites.ts';

useNativeRewrites();

export { describeEnvironment } from './device.ts';
export * from './portable.ts';
export { traced } from './tracer/traced.ts';
