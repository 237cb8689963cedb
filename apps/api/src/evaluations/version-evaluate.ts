import { EvaluatedSplit, evaluateVersion } from '@credence/registry';
import { Ctx, InputType, Mutation, Resolver } from 'type-graphql';

import { MODEL_REFERENCE } from '../graphql/common.ts';
import type { Context } from '../graphql/context.ts';
import { Has, Input } from '../graphql/fields.ts';
import { payload } from '../graphql/payloads.ts';
import { RunPayload } from '../runs/types.ts';
import { MeasuringInput } from './types.ts';

@InputType({ description: 'A version, and the rows to measure it on.' })
class VersionEvaluateInput extends MeasuringInput {
  @Has(() => String, MODEL_REFERENCE) version!: string;
  @Has(() => EvaluatedSplit, 'The rows to measure on.', 'test') split!: EvaluatedSplit;
}

@Resolver()
export class VersionEvaluate {
  @Mutation(() => RunPayload, {
    description: 'Measures a version on a dataset. Needs a contributor.',
  })
  versionEvaluate(
    @Ctx() { caller }: Context,
    @Input(() => VersionEvaluateInput) input: VersionEvaluateInput,
  ): Promise<RunPayload> {
    return payload('run', () => evaluateVersion(caller, input));
  }
}
