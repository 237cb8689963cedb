import { DEFAULT_IMPORT_OPTIONS, importOptions, type Task } from '@credence/contracts';
import { ACTIONS, authorizeMember, METRICS } from '@credence/registry';
import { GraphQLJSONObject } from 'graphql-scalars';
import { Ctx, ObjectType, Query, Resolver } from 'type-graphql';

import { Tasks } from '../datasets/types.ts';
import type { Context } from '../graphql/context.ts';
import { Has } from '../graphql/fields.ts';

@ObjectType({ description: 'What a metric means.' })
class MetricDefinition {
  @Has(() => String, 'As in results, filters and gates.') name!: string;
  @Has(() => String, 'For people.') title!: string;
  @Has(() => String, 'In a sentence.') description!: string;
  @Has(() => String, '`higher`, `lower`, or `target` if it should match the operating point.')
  better!: string;
  @Has(
    () => String,
    'What it judges: `prediction`, `error`, `ood`, `explanation` or `operating-point`.',
  )
  group!: string;
  @Has(() => [Tasks], 'Those whose evaluations have it.') tasks!: readonly Task[];
}

@ObjectType({ description: 'The names that operations take, for a form to offer.' })
class Glossary {
  @Has(() => [MetricDefinition], 'In the order in which they are shown.')
  metrics!: MetricDefinition[];
  @Has(() => [String], 'What the audit log records, and webhooks can be told of.')
  actions!: readonly string[];
  @Has(() => GraphQLJSONObject, 'The `description` and `default` of each option of `modelImport`.')
  importOptions!: object;
}

const GLOSSARY: Glossary = {
  metrics: Object.entries(METRICS).map(([name, definition]) => ({ name, ...definition })),
  actions: ACTIONS,
  importOptions: Object.fromEntries(
    importOptions.keyof().options.map((name) => [
      name,
      {
        description: importOptions.shape[name].description,
        default: DEFAULT_IMPORT_OPTIONS[name],
      },
    ]),
  ),
};

@Resolver()
export class GlossaryResolver {
  @Query(() => Glossary, { description: 'Metrics, audit actions and the options of an import.' })
  glossary(@Ctx() { caller }: Context): Glossary {
    authorizeMember(caller);
    return GLOSSARY;
  }
}
