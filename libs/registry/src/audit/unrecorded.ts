import { Prisma } from '../generated/client.ts';

/** What in a project's registry has no event to match, as when its row was changed by hand. */
export const unrecorded = (projectId: string): Prisma.Sql => Prisma.sql`
  WITH event AS (SELECT * FROM "AuditEvent" WHERE "projectId" = ${projectId}),
  version AS (
    SELECT v.*, m.name || '@' || v.number AS reference
    FROM "ModelVersion" v JOIN "Model" m ON m.id = v."modelId" WHERE m."projectId" = ${projectId}
  ),
  logged AS (
    SELECT DISTINCT ON (subject) subject, details ->> 'version' AS reference
    FROM event WHERE action = 'alias.move' ORDER BY subject, sequence DESC
  ),
  held AS (
    SELECT m.name || '@' || a.name AS subject, v.reference
    FROM "Alias" a JOIN version v ON v.id = a."versionId" JOIN "Model" m ON m.id = a."modelId"
  )
  SELECT 'Version ' || reference AS what FROM version v WHERE NOT EXISTS (
    SELECT FROM event WHERE action = 'modelVersion.create' AND subject = v.reference
    AND details ->> 'sha256' = v.sha256 AND details ->> 'sourceSha256' IS NOT DISTINCT FROM v."sourceSha256"
  )
  UNION ALL
  SELECT 'Dataset ' || d.name || '@' || v.number
  FROM "DatasetVersion" v JOIN "Dataset" d ON d.id = v."datasetId" WHERE d."projectId" = ${projectId} AND NOT EXISTS (
    SELECT FROM event WHERE action = 'datasetVersion.create' AND subject = d.name || '@' || v.number
    AND details - 'run' <@ to_jsonb(v)
  )
  UNION ALL
  SELECT 'An evaluation of ' || v.reference
  FROM "Evaluation" e JOIN version v ON v.id = e."modelVersionId" WHERE NOT EXISTS (
    SELECT FROM event WHERE action = 'evaluation.create' AND subject = v.reference
    AND details ->> 'run' = e."runId" AND details - 'run' <@ to_jsonb(e)
  )
  UNION ALL
  SELECT 'The holder of ' || subject FROM held FULL JOIN logged USING (subject)
  WHERE held.reference IS DISTINCT FROM logged.reference
  UNION ALL
  SELECT 'The history of ' || m.name || '@' || a.alias
  FROM "AliasMove" a JOIN "Model" m ON m.id = a."modelId" LEFT JOIN version v ON v.id = a."versionId"
  WHERE m."projectId" = ${projectId} AND NOT EXISTS (
    SELECT FROM event WHERE sequence = a.sequence AND "createdAt" = a."createdAt"
    AND subject = m.name || '@' || a.alias AND details ->> 'version' IS NOT DISTINCT FROM v.reference
  )
  UNION ALL
  SELECT 'The policy of ' || p.model || '@' || p.alias FROM "Policy" p
  WHERE p."projectId" = ${projectId} AND NOT EXISTS (
    SELECT FROM event WHERE sequence = p.sequence AND subject = p.model || '@' || p.alias
    AND details -> 'rules' IS NOT DISTINCT FROM p.rules
  )
`;
