// Fills both registries with the same records, by SQL, as making them one by one would take hours.

export const [METRICS, OPTIONS, STEPS, VERSIONS_OF_A_MODEL] = [30, 20, 100_000, 50];

/** The same scattered value on both sides, for run `i` and the metric at a position. */
const valueOf = (position: string): string =>
  `(hashint8(i * 100 + ${position})::float8 / 2 ^ 32 + 0.5)`;
const copy = (table: string, changes: string, from: string): string => `
  INSERT INTO "${table}" SELECT r.* FROM ${from},
    jsonb_populate_record(o, jsonb_build_object(${changes})) r ON CONFLICT DO NOTHING;`;

/** Copies the one trained version, with its run and evaluation, as numbers `first` to `last`. */
export function crowdCredence(first: number, last: number): string {
  const each = `generate_series(${first}, ${last}) i`;
  const real = (table: string, where = 'true'): string =>
    `(SELECT t AS o FROM "${table}" t WHERE ${where} ORDER BY "createdAt" LIMIT 1) one, ${each}`;
  const model = `'model-' || i / ${VERSIONS_OF_A_MODEL}`;
  const time = `'createdAt', now() + i * interval '1 ms'`;
  const options = `(SELECT jsonb_object_agg('option' || k, k + i) FROM generate_series(1, ${OPTIONS}) k)`;
  return `
    ${copy('Model', `'id', ${model}, 'name', ${model}, ${time}`, real('Model'))}
    ${copy('Run', `'id', 'run-' || i, 'target', ${model}, 'modelVersionId', null, 'options', ${options}, ${time}`, real('Run', "kind = 'TRAIN'"))}
    ${copy('ModelVersion', `'id', 'version-' || i, 'runId', 'run-' || i, 'modelId', ${model}, 'number', i % ${VERSIONS_OF_A_MODEL} + 1, ${time}`, real('ModelVersion'))}
    UPDATE "Run" SET "modelVersionId" = replace(id, 'run', 'version') WHERE id LIKE 'run-%' AND "modelVersionId" IS NULL;
    ${copy('Evaluation', `'id', 'evaluation-' || i, 'runId', 'run-' || i, 'modelVersionId', 'version-' || i, ${time}`, real('Evaluation'))}
    INSERT INTO "Metric" ("evaluationId", position, name, score, ood, value, low, high)
    SELECT 'evaluation-' || i, position, name, score, ood, ${valueOf('position')}, low, high
    FROM ${each}, (
      SELECT * FROM "Metric" WHERE position < ${METRICS} AND "evaluationId" NOT LIKE 'evaluation-%'
    ) real ORDER BY i, position;
    INSERT INTO "Epoch" SELECT 'run-0', i, ${valueOf('0')}, ${valueOf('1')}, i FROM generate_series(1, ${STEPS}) i
    WHERE ${first} = 0;
    ANALYZE;`;
}

/** @param names Of the metrics, by position. */
export function crowdMlflow(runs: number, names: string[]): string {
  const each = `generate_series(0, ${runs - 1}) i`;
  const [run, model] = [`md5(i::text)`, `'model-' || i / ${VERSIONS_OF_A_MODEL}`];
  const metrics = `
    (key, value, timestamp, step, is_nan, run_uuid)
    SELECT name, ${valueOf('position - 1')}, i, 0, false, ${run}
    FROM ${each}, unnest(ARRAY['${names.join("', '")}']) WITH ORDINALITY AS m(name, position) ORDER BY i;`;
  return `
    INSERT INTO runs (run_uuid, name, source_type, user_id, status, start_time, end_time, lifecycle_stage, artifact_uri, experiment_id)
    SELECT ${run}, 'run-' || i, 'LOCAL', 'admin', 'FINISHED', i, i + 1, 'active', 'mlflow-artifacts:/' || i, 0 FROM ${each};
    INSERT INTO params (key, value, run_uuid) SELECT 'option' || k, k + i, ${run} FROM ${each}, generate_series(1, ${OPTIONS}) k ORDER BY i;
    INSERT INTO latest_metrics ${metrics}
    INSERT INTO metrics ${metrics}
    INSERT INTO metrics (key, value, timestamp, step, is_nan, run_uuid)
    SELECT 'loss', ${valueOf('0')}, i, i, false, md5('0') FROM generate_series(1, ${STEPS}) i;
    INSERT INTO registered_models (name, creation_time, last_updated_time) SELECT DISTINCT ${model}, 0, 0 FROM ${each};
    INSERT INTO model_versions (name, version, creation_time, last_updated_time, current_stage, source, run_id, status)
    SELECT ${model}, i % ${VERSIONS_OF_A_MODEL} + 1, i, i, 'None', 'mlflow-artifacts:/' || i, ${run}, 'READY' FROM ${each};
    INSERT INTO registered_model_aliases (name, alias, version) SELECT name, 'live', 7 FROM registered_models;
    ANALYZE;`;
}
