export * from './client.ts';
export * from './depths.ts';
export * from './format.ts';
export * from './generated/operations.ts';
export * from './differences.ts';
export * from './traffic.ts';
