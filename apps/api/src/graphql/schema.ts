import 'reflect-metadata';
import type { GraphQLSchema } from 'graphql';
import { buildSchemaSync } from 'type-graphql';

import { ProjectCreate } from '../access/project-create.ts';
import { SignInLinkCreate } from '../access/sign-in-link-create.ts';
import { ViewerResolver } from '../access/viewer.ts';
import { AuditResolver } from '../audit/events.ts';
import { DatasetAdd } from '../datasets/dataset-add.ts';
import { DatasetResolver, DatasetVersionResolver } from '../datasets/resolvers.ts';
import { ComparisonResolver } from '../evaluations/comparison.ts';
import { EvaluationResolver } from '../evaluations/resolvers.ts';
import { VersionEvaluate } from '../evaluations/version-evaluate.ts';
import { RunGroupResolver } from '../groups/resolvers.ts';
import { RunGroupCancel } from '../groups/run-group-cancel.ts';
import { RunGroupTrain } from '../groups/run-group-train.ts';
import { MethodResolver } from '../methods/catalogue.ts';
import { ModelImport } from '../models/model-import.ts';
import { ModelTrain } from '../models/model-train.ts';
import { ModelResolver, ModelVersionResolver } from '../models/resolvers.ts';
import { RunResolver } from '../runs/resolvers.ts';
import { RunCancel } from '../runs/run-cancel.ts';
import { WorkerResolver } from '../runs/workers.ts';

export const schema: GraphQLSchema = buildSchemaSync({
  resolvers: [
    AuditResolver,
    ComparisonResolver,
    DatasetAdd,
    DatasetResolver,
    DatasetVersionResolver,
    EvaluationResolver,
    MethodResolver,
    ModelImport,
    ModelResolver,
    ModelTrain,
    ModelVersionResolver,
    ProjectCreate,
    RunCancel,
    RunGroupCancel,
    RunGroupResolver,
    RunGroupTrain,
    RunResolver,
    SignInLinkCreate,
    VersionEvaluate,
    ViewerResolver,
    WorkerResolver,
  ],
  // type-graphql insists on one, though our subscription brings its own source.
  pubSub: { publish() {}, async *subscribe() {} },
});
