import type { ApolloServerOptionsWithGateway } from '@apollo/server';
import { GraphQLError, type DocumentNode, type ExecutionResult, type GraphQLSchema } from 'graphql';
import { compileQuery, isCompiledQuery, type CompiledQuery } from 'graphql-jit';

import type { Context } from './context.ts';

type Gateway = ApolloServerOptionsWithGateway<Context>['gateway'];

/** The compiler's own errors lack the `extensions` that Apollo counts on. */
const standard = ({ message, locations, path, originalError }: GraphQLError): GraphQLError =>
  Object.assign(new GraphQLError(message, { path, originalError }), { locations });

/** Runs each operation as compiled code, which builds a long list ten times as fast. Apollo takes another executor only as a gateway. */
export function compiling(schema: GraphQLSchema): Gateway {
  // Apollo keeps the documents of recent queries, within a bound, and these go with them.
  const compiled = new WeakMap<DocumentNode, Map<string | null, CompiledQuery | ExecutionResult>>();
  return {
    load: () =>
      Promise.resolve({
        async executor({ document, operationName, context, request }) {
          const operation = compiled
            .getOrInsertComputed(document, () => new Map())
            .getOrInsertComputed(operationName, () =>
              compileQuery(schema, document, request.operationName ?? undefined),
            );
          const { errors, ...result } = isCompiledQuery(operation)
            ? await operation.query(undefined, context, request.variables)
            : operation;
          return { ...result, errors: errors?.map(standard) };
        },
      }),
    onSchemaLoadOrUpdate(loaded) {
      loaded({ apiSchema: schema, coreSupergraphSdl: '' });
      return () => {};
    },
    stop: () => Promise.resolve(),
  };
}
