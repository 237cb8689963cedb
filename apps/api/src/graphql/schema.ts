import 'reflect-metadata';
import type { GraphQLSchema } from 'graphql';
import { buildSchemaSync } from 'type-graphql';

import { InvitationResolver } from '../access/invitations.ts';
import { ApiKeyResolver } from '../access/keys.ts';
import { MemberResolver } from '../access/members.ts';
import { ProjectCreate } from '../access/project-create.ts';
import { ResetCreate } from '../access/reset-create.ts';
import { SignInLinkCreate } from '../access/sign-in-link-create.ts';
import { ViewerResolver } from '../access/viewer.ts';
import { AliasResolver } from '../aliases/resolvers.ts';
import { AuditResolver } from '../audit/events.ts';
import { LineageResolver } from '../audit/lineage.ts';
import { VerificationResolver } from '../audit/verification.ts';
import { ComparisonResolver } from '../comparisons/resolvers.ts';
import { DatasetAdd } from '../datasets/dataset-add.ts';
import { DatasetResolver, DatasetVersionResolver } from '../datasets/resolvers.ts';
import { UploadPreviewResolver } from '../datasets/upload-preview.ts';
import { PredictionsReport } from '../evaluations/predictions-report.ts';
import { EvaluationResolver } from '../evaluations/resolvers.ts';
import { VersionEvaluate } from '../evaluations/version-evaluate.ts';
import { RunGroupResolver } from '../groups/resolvers.ts';
import { RunGroupCancel } from '../groups/run-group-cancel.ts';
import { RunGroupTrain } from '../groups/run-group-train.ts';
import { MethodResolver } from '../methods/catalogue.ts';
import { GlossaryResolver } from '../methods/glossary.ts';
import { ModelImport } from '../models/model-import.ts';
import { ModelTrain } from '../models/model-train.ts';
import { NotesResolver } from '../models/notes.ts';
import { VersionRecordResolver } from '../models/record.ts';
import { ModelResolver, ModelVersionResolver } from '../models/resolvers.ts';
import { MonitorResolver } from '../monitoring/resolvers.ts';
import { PolicyResolver } from '../policies/resolvers.ts';
import { PromotionResolver } from '../promotions/resolvers.ts';
import { RetentionResolver } from '../retention/resolvers.ts';
import { RunResolver } from '../runs/resolvers.ts';
import { RunCancel } from '../runs/run-cancel.ts';
import { WorkerResolver } from '../runs/workers.ts';
import { RunMetricsResolver, VersionMetricsResolver } from '../search/resolvers.ts';
import { ServingResolver } from '../serving/resolvers.ts';
import { WebhookResolver } from '../webhooks/resolvers.ts';

export const schema: GraphQLSchema = buildSchemaSync({
  resolvers: [
    AliasResolver,
    ApiKeyResolver,
    AuditResolver,
    ComparisonResolver,
    DatasetAdd,
    DatasetResolver,
    DatasetVersionResolver,
    EvaluationResolver,
    GlossaryResolver,
    InvitationResolver,
    LineageResolver,
    MemberResolver,
    MethodResolver,
    ModelImport,
    ModelResolver,
    ModelTrain,
    ModelVersionResolver,
    MonitorResolver,
    NotesResolver,
    PolicyResolver,
    PredictionsReport,
    ProjectCreate,
    PromotionResolver,
    ResetCreate,
    RetentionResolver,
    RunCancel,
    RunGroupCancel,
    RunGroupResolver,
    RunGroupTrain,
    RunMetricsResolver,
    RunResolver,
    ServingResolver,
    SignInLinkCreate,
    UploadPreviewResolver,
    VerificationResolver,
    VersionEvaluate,
    VersionMetricsResolver,
    VersionRecordResolver,
    ViewerResolver,
    WebhookResolver,
    WorkerResolver,
  ],
  // type-graphql insists on one, though our subscription brings its own source.
  pubSub: { publish() {}, async *subscribe() {} },
});

// type-graphql makes these three itself, and takes no descriptions for them.
schema.getQueryType()!.description =
  'Reading and predicting. Most take a `project`, and need a role in it.';
schema.getMutationType()!.description = 'Changes. What a user can fix comes back in `userErrors`.';
schema.getSubscriptionType()!.description = 'Server-sent events, from `POST /graphql/stream`.';
