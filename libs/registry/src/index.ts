export { authorizeMember, loadCaller, type Caller } from './access/caller.ts';
export { createProject, ensureFirstAdmin } from './access/projects.ts';
export { listAuditEvents } from './audit/events.ts';
export { addDataset } from './datasets/add.ts';
export { receiveUpload } from './datasets/uploads.ts';
export { getDatasetVersion, listDatasets, versionsOfDataset } from './datasets/versions.ts';
export { compareVersions, type Comparison } from './evaluations/compare.ts';
export { readEvaluationFile } from './evaluations/files.ts';
export { evaluateVersion } from './evaluations/request.ts';
export type * as Row from './generated/client.ts';
export { EvaluatedSplit, Role, RunKind, RunStatus } from './generated/enums.ts';
export { bestTrial } from './groups/decide.ts';
export {
  cancelGroup,
  getGroup,
  statusOfGroup,
  summariseGroup,
  type MetricSummary,
} from './groups/groups.ts';
export { trainGroup } from './groups/train.ts';
export { importModel } from './models/import.ts';
export { trainModel } from './models/train.ts';
export {
  getModelVersion,
  listModels,
  listModelVersions,
  versionsOfModel,
} from './models/versions.ts';
export type { Direction, Page, PageRequest } from './paging.ts';
export { openRegistry, type Registry } from './registry.ts';
export { Attempt, AttemptSuperseded } from './runs/attempt.ts';
export { executeRun } from './runs/execute.ts';
export { cancelRun, getRun, listRuns, watchRun } from './runs/runs.ts';
export { migrate } from './storage/migrate.ts';
export { startUpkeep } from './upkeep.ts';
export { announceWorker, listWorkers } from './workers/presence.ts';
