/// <reference lib="webworker" />
import { readFileSync } from 'node:fs';

import { PrismaPg } from '@prisma/adapter-pg';
import { bindMigrationAwareSqlAdapterFactory } from '@prisma/driver-adapter-utils';
import type { SchemaEngine } from '@prisma/schema-engine-wasm';

/** The engine's glue code. Its own entry point loads WebAssembly in a way that only bundlers know. */
interface Glue extends WebAssembly.ModuleImports {
  SchemaEngine: typeof SchemaEngine;
  __wbg_set_wasm: (exports: WebAssembly.Exports) => void;
}

/**
 * The SQL that takes a database from one Prisma schema to another, or undefined if they agree.
 * It uses Prisma's WebAssembly engine, because the native one must be downloaded.
 * @param connectionString Any PostgreSQL. The engine insists on one, and changes nothing in it.
 */
export async function diffSchemas(
  from: string,
  to: string,
  connectionString: string,
): Promise<string | undefined> {
  const entry = import.meta.resolve('@prisma/schema-engine-wasm');
  const glue = (await import(new URL('schema_engine_bg.js', entry).href)) as Glue;
  const bytes = readFileSync(new URL('schema_engine_bg.wasm', entry));
  const { instance } = await WebAssembly.instantiate(bytes, { './schema_engine_bg.js': glue });
  glue.__wbg_set_wasm(instance.exports);
  (instance.exports.__wbindgen_start as () => void)();

  const adapter = bindMigrationAwareSqlAdapterFactory(
    new PrismaPg({ connectionString, allowExitOnIdle: true }),
  );
  const engine = await glue.SchemaEngine.new(
    { datamodels: [['schema.prisma', to]] },
    () => {},
    adapter,
  );
  const side = (content: string) => ({
    tag: 'schemaDatamodel' as const,
    files: [{ path: 'schema.prisma', content }],
  });
  const { exitCode, stdout } = await engine.diff({
    from: side(from),
    to: side(to),
    script: true,
    exitCode: true,
    filters: { externalTables: [], externalEnums: [] },
  });
  return exitCode === 0 ? undefined : (stdout ?? undefined);
}
