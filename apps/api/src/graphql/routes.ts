import { ApolloServer } from '@apollo/server';
import {
  ApolloServerPluginCacheControlDisabled,
  ApolloServerPluginLandingPageDisabled,
  ApolloServerPluginSchemaReportingDisabled,
  ApolloServerPluginUsageReportingDisabled,
} from '@apollo/server/plugin/disabled';
import { expressMiddleware } from '@as-integrations/express5';
import type { Registry } from '@credence/registry';
import { json, Router } from 'express';
import type { ExecutionResult, GraphQLError } from 'graphql';
import { createHandler } from 'graphql-sse/lib/use/express';

import type { Auth } from '../access/auth.ts';
import { callerOf } from '../http/authenticate.ts';
import { createContext, type Context } from './context.ts';
import { formatError } from './errors.ts';
import { schema } from './schema.ts';

/** Queries and mutations at `/`, and subscriptions as server-sent events at `/stream`. */
export async function graphqlRoutes({ report }: Registry, auth: Auth): Promise<Router> {
  const apollo = new ApolloServer<Context>({
    schema,
    introspection: true,
    stopOnTerminationSignals: false,
    formatError: (_, error) => formatError(error as GraphQLError, report),
    plugins: [
      ApolloServerPluginCacheControlDisabled(),
      ApolloServerPluginLandingPageDisabled(),
      ApolloServerPluginSchemaReportingDisabled(),
      ApolloServerPluginUsageReportingDisabled(),
    ],
  });
  await apollo.start();

  const stream = createHandler({
    schema,
    context: ({ raw }) => ({ ...createContext(callerOf(raw), auth) }),
    onNext: (_context, _request, result) =>
      ({
        ...result,
        errors: result.errors?.map((error) => formatError(error, report)),
      }) as ExecutionResult,
  });

  return Router()
    .use(json({ limit: '1mb' }))
    .post('/stream', stream)
    .all(
      '/',
      expressMiddleware(apollo, {
        context: ({ req }) => Promise.resolve(createContext(callerOf(req), auth)),
      }),
    );
}
