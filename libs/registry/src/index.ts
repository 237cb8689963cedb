export { METRICS } from '@credence/metrics';

export { limitAttempts } from './access/attempts.ts';
export {
  authorizeMember,
  authorizeUnscoped,
  loadCaller,
  rightsOf,
  type Caller,
} from './access/caller.ts';
export {
  acceptInvitation,
  claimInvitations,
  invitationsOf,
  invite,
  joinWithInvitation,
  listInvitations,
  revokeInvitation,
} from './access/invitations.ts';
export { callerOfKey, createKey, listKeys, revokeKey } from './access/keys.ts';
export {
  changeMember,
  createServiceAccount,
  handleOf,
  listMembers,
  type Member,
} from './access/members.ts';
export { createProject, ensureFirstAdmin } from './access/projects.ts';
export { createReset, isResetToken, redeemReset } from './access/resets.ts';
export { holderOf, listMoves, removeAlias, setAlias } from './aliases/aliases.ts';
export { rollBack } from './aliases/rollback.ts';
export { abstention, CONFIDENCE, type Abstention } from './analysis/abstention.ts';
export {
  classResults,
  confidentMistakes,
  curvesOf,
  describePoints,
  groupResults,
  pointsOf,
} from './analysis/analyses.ts';
export { ACTIONS } from './audit/actions.ts';
export { listAuditEvents } from './audit/events.ts';
export { verifyLog, verifyObjects } from './audit/verify.ts';
export { CardFormat, modelCard } from './cards/card.ts';
export {
  compareVersions,
  type Comparison,
  type ComparisonEntry,
  type ComparisonRow,
} from './comparisons/compare.ts';
export { evaluateForComparison } from './comparisons/missing.ts';
export { addDataset } from './datasets/add.ts';
export { picturesOfRows } from './datasets/pictures.ts';
export { previewUpload } from './datasets/preview.ts';
export { cellsOfRows, readDatasetFile } from './datasets/rows.ts';
export { receiveUpload } from './datasets/uploads.ts';
export { getDatasetVersion, listDatasets, versionsOfDataset } from './datasets/versions.ts';
export type { Evidence } from './evaluations/evidence.ts';
export { readEvaluationFile } from './evaluations/files.ts';
export { reportPredictions } from './evaluations/reported.ts';
export { evaluateVersion } from './evaluations/request.ts';
export type * as Row from './generated/client.ts';
export {
  EvaluatedSplit,
  MoveKind,
  PromotionStatus,
  Role,
  RunKind,
  RunStatus,
} from './generated/enums.ts';
export { bestTrial } from './groups/decide.ts';
export {
  cancelGroup,
  getGroup,
  statusOfGroup,
  summariseGroup,
  type MetricSummary,
} from './groups/groups.ts';
export { trainGroup } from './groups/train.ts';
export { lineageOf, Relation, type Lineage, type Link } from './lineage/lineage.ts';
export { readVersionFile, SOURCE_FILE } from './models/files.ts';
export { importModel } from './models/import.ts';
export { addComment, describeModel, tagsOf, updateVersion } from './models/notes.ts';
export { trainModel } from './models/train.ts';
export { getModel, getModelVersion, listModels, versionsOfModel } from './models/versions.ts';
export { monitorAlias, type Monitoring } from './monitoring/series.ts';
export type { Direction, Page, PageRequest } from './paging.ts';
export type { PolicyInForce } from './policies/in-force.ts';
export { getPolicy, listPolicies, removePolicy, setPolicy } from './policies/policies.ts';
export { getPromotion, listPromotions, withStanding } from './promotions/promotions.ts';
export { evaluateForPromotion, requestPromotion } from './promotions/request.ts';
export {
  approvePromotion,
  rejectPromotion,
  whyNotApprove,
  withdrawPromotion,
} from './promotions/review.ts';
export { openRegistry, type Registry } from './registry.ts';
export { archiveDatasetVersion, deleteDatasetVersion } from './retention/datasets.ts';
export { GRACE_HOURS, reclaimStorage } from './retention/reclaim.ts';
export { archiveModelVersion, deleteModelVersion } from './retention/versions.ts';
export { Attempt, AttemptSuperseded } from './runs/attempt.ts';
export { executeRun } from './runs/execute.ts';
export { cancelRun, getRun, watchRun } from './runs/runs.ts';
export { chosenMetrics, isOnOwnRows } from './search/chosen.ts';
export type { Ranking } from './search/criteria.ts';
export { listModelVersions, listRuns } from './search/search.ts';
export { readResults, resultsFileOf, scoreUpload } from './serving/scoring.ts';
export { getServed, type Served } from './serving/served.ts';
export { migrate } from './storage/migrate.ts';
export { startUpkeep } from './upkeep.ts';
export {
  createWebhook,
  deleteWebhook,
  listWebhooks,
  recentDeliveries,
} from './webhooks/webhooks.ts';
export { announceWorker, listWorkers, liveWorkers, waitingFor } from './workers/presence.ts';
export { outlastOutage } from './operations/health.ts';
export { runService, type Logger } from './operations/log.ts';
export { HEALTH_PATHS, operationsHandler, serveOperations } from './operations/serve.ts';
export { LANES } from './runs/queue.ts';
export { ObjectCache } from './storage/cache.ts';
export { historiesOfRuns, metricsOfEvaluations } from './storage/long-lists.ts';
