import { parse } from 'node:path';

import { defineConfig, type UserConfig } from 'tsdown';

/** These find their own files by path, are large and seldom used, or are optional and not installed. */
export const UNBUNDLED = [
  /^@duckdb\//,
  /^@tensorflow\//,
  /^@prisma\/client/,
  '@graphql-yoga/render-graphiql',
  'mnist',
  'pino',
  'piscina',
  'sharp',
  'webgpu',
  'pg-native',
  'class-validator',
];

/** An app is bundled with its libraries, which starts several times faster than loading each file. */
export const bundleApp = (...entry: string[]): UserConfig =>
  defineConfig({
    entry: Object.fromEntries(entry.map((path) => [parse(path).name, path])),
    platform: 'node',
    target: 'node26',
    fixedExtension: false,
    dts: false,
    deps: {
      neverBundle: UNBUNDLED,
      alwaysBundle: (id) => !id.startsWith('node:'),
      onlyBundle: false,
    },
  });
