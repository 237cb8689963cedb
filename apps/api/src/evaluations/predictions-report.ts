import { EvaluatedSplit, reportPredictions } from '@credence/registry';
import { Ctx, ID, InputType, Mutation, Resolver } from 'type-graphql';

import type { Context } from '../graphql/context.ts';
import { Has, Input, MayHave } from '../graphql/fields.ts';
import { payload } from '../graphql/payloads.ts';
import { RunPayload } from '../runs/types.ts';
import { RatesInput } from './types.ts';

@InputType({ description: 'Predictions that were made elsewhere.' })
class PredictionsReportInput extends RatesInput {
  @Has(() => String, 'The model to add a version to. It is made if need be.') model!: string;
  @Has(() => ID, 'From `PUT /projects/PROJECT/uploads`: a table of predictions.') uploadId!: string;
  @MayHave(() => ID, 'Another upload: a model file, which is stored and never opened.')
  attachmentId?: string | null;
  @MayHave(() => String, 'Gives the labels. Rows are joined to it by `id`.') dataset?:
    | string
    | null;
  @Has(() => EvaluatedSplit, "The dataset's rows that are required and measured.", 'test')
  split!: EvaluatedSplit;
  @MayHave(() => String, "By default, the file's first score.") errorScore?: string | null;
  @MayHave(() => String, 'By default, its last.') oodScore?: string | null;
}

@Resolver()
export class PredictionsReport {
  @Mutation(() => RunPayload, {
    description: 'Makes a self-reported version, and measures it. Needs a contributor.',
  })
  predictionsReport(
    @Ctx() { caller }: Context,
    @Input(() => PredictionsReportInput) input: PredictionsReportInput,
  ): Promise<RunPayload> {
    return payload('run', () => reportPredictions(caller, input));
  }
}
