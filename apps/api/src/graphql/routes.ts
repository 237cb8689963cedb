import { ApolloServer } from '@apollo/server';
import {
  ApolloServerPluginCacheControlDisabled,
  ApolloServerPluginLandingPageDisabled,
  ApolloServerPluginSchemaReportingDisabled,
  ApolloServerPluginUsageReportingDisabled,
} from '@apollo/server/plugin/disabled';
import { expressMiddleware } from '@as-integrations/express5';
import { LIMITS } from '@credence/contracts';
import type { Registry } from '@credence/registry';
import { json, Router } from 'express';
import { GraphQLError, parse, validate, type ExecutionResult } from 'graphql';
import type { RequestParams } from 'graphql-sse';
import { createHandler } from 'graphql-sse/lib/use/express';

import { callerOf } from '../http/authenticate.ts';
import { compiling } from './compiled.ts';
import { createContext, type Context, type Services } from './context.ts';
import { formatError } from './errors.ts';
import { excessOf } from './limits.ts';
import { schema } from './schema.ts';

const PARSING = { maxTokens: LIMITS.queryTokens };

/** For the stream, which would parse and run a query of any size. */
function faultOf({ query, operationName, variables }: RequestParams): GraphQLError | undefined {
  try {
    const document = parse(query, PARSING);
    return (
      validate(schema, document)[0] ??
      excessOf({ schema, document, operationName, variableValues: variables })
    );
  } catch (error) {
    if (error instanceof GraphQLError) return error;
    throw error;
  }
}

/** Queries and mutations at `/`, and subscriptions as server-sent events at `/stream`. */
export async function graphqlRoutes({ report }: Registry, services: Services): Promise<Router> {
  const apollo = new ApolloServer<Context>({
    gateway: compiling(schema),
    introspection: true,
    parseOptions: PARSING,
    stopOnTerminationSignals: false,
    formatError: (_, error) => formatError(error as GraphQLError, report),
    plugins: [
      {
        requestDidStart: () =>
          Promise.resolve({
            didResolveOperation({ document, request: { operationName, variables } }) {
              const excess = excessOf({
                schema,
                document,
                operationName,
                variableValues: variables,
              });
              return excess ? Promise.reject(excess) : Promise.resolve();
            },
          }),
      },
      ApolloServerPluginCacheControlDisabled(),
      ApolloServerPluginLandingPageDisabled(),
      ApolloServerPluginSchemaReportingDisabled(),
      ApolloServerPluginUsageReportingDisabled(),
    ],
  });
  await apollo.start();

  const stream = createHandler({
    schema,
    context: ({ raw }) => ({ ...createContext(callerOf(raw), services) }),
    onSubscribe(_request, params) {
      const error = faultOf(params);
      if (!error) return undefined;
      const init = {
        status: 400,
        statusText: 'Bad Request',
        headers: { 'content-type': 'application/json' },
      };
      return [JSON.stringify({ errors: [formatError(error, report)] }), init];
    },
    onNext: (_context, _request, result) =>
      ({
        ...result,
        errors: result.errors?.map((error) => formatError(error, report)),
      }) as ExecutionResult,
  });

  return Router()
    .use(json({ limit: LIMITS.requestBytes }))
    .post('/stream', stream)
    .all(
      '/',
      expressMiddleware(apollo, {
        context: ({ req }) => Promise.resolve(createContext(callerOf(req), services)),
      }),
    );
}
