import { catalogue, type Task } from '@credence/contracts';
import { authorizeMember } from '@credence/registry';
import { GraphQLJSONObject } from 'graphql-scalars';
import { Ctx, ObjectType, Query, Resolver } from 'type-graphql';

import { Tasks } from '../datasets/types.ts';
import type { Context } from '../graphql/context.ts';
import { Has } from '../graphql/fields.ts';

@ObjectType({
  description:
    'A way to train a model that scores its own uncertainty. A name may have several forms, which differ in `tasks` or `needsBase`.',
})
class Method {
  @Has(() => String, 'What `modelTrain` takes as `method`.') name!: string;
  @Has(() => String, 'What it does, in a sentence.') description!: string;
  @Has(() => [Tasks], 'Those that this form of it can do.') tasks!: Task[];
  @Has(() => GraphQLJSONObject, 'A JSON Schema for each option.')
  options!: object;
  @Has(() => GraphQLJSONObject, 'A description of each score.') scores!: object;
  @Has(() => String, "`base` if it keeps its base's.") errorScore!: string;
  @Has(() => String, "`base` if it keeps its base's.") oodScore!: string;
  @Has(() => Boolean, 'Whether it is fitted on top of a version.')
  needsBase!: boolean;
  @Has(() => Boolean, 'Whether the seed changes its result.') seeded!: boolean;
  @Has(() => GraphQLJSONObject, "Each preset's options, for `tables` and for `images`.")
  presets!: object;
}

@Resolver()
export class MethodResolver {
  @Query(() => [Method], { description: 'Every method that can be trained, with its options.' })
  methods(@Ctx() { caller }: Context): Method[] {
    authorizeMember(caller);
    return catalogue.methods;
  }
}
