import type { Executor } from '@credence/compute';
import { badInput, type ServedPoint, type Standing } from '@credence/contracts';
import type { Answers, Inputs } from '@credence/data/scoring';
import {
  threshold,
  thresholdsOf,
  tooFewRows,
  verdictsOf,
  whyNoVerdicts,
  type Operation,
} from '@credence/metrics';

import { CONDITIONAL, operationOf, type Bundle } from '../bundle.ts';
import { imageSpeaker } from './images.ts';
import { rowSpeaker } from './rows.ts';

/** One task's part in answering. */
export interface Speaker extends Disposable {
  explanation: string | null;
  say(inputs: Inputs, operation: Operation, explain: boolean): Promise<Omit<Answers, 'verdicts'>>;
}

/** A version that is ready to answer, online or for a file. */
export interface Responder extends Disposable {
  bundle: Bundle;
  /** Refuses an explanation that the version cannot give. */
  standingAt(point: ServedPoint, explain: boolean): Standing;
  answer(inputs: Inputs, point: ServedPoint, explain: boolean): Promise<Answers>;
}

export function createResponder(executor: Executor, bundle: Bundle): Responder {
  const { manifest, calibration, preprocessing } = bundle;
  const speaker = preprocessing.upscale
    ? imageSpeaker(executor, bundle)
    : rowSpeaker(executor, bundle);
  const { explanation } = speaker;
  return {
    bundle,
    standingAt(point, explain) {
      if (explain && explanation === null)
        throw badInput(
          `This ${manifest.method} version has no explanation of images. Those of reconstruction-net do, and any that is trained with --set explainers=integrated_gradients.`,
        );
      const operation = operationOf(bundle, point);
      const thresholds = thresholdsOf(operation);
      const scores = calibration.scores[manifest.oodScore]!;
      const familiar =
        1 + scores.findLastIndex((score) => score <= (thresholds?.unfamiliar ?? Infinity));
      const conformal =
        preprocessing.upscale || threshold(calibration.nonconformity, point.alpha) !== undefined;
      return {
        thresholds,
        calibrated: { rows: scores.length, unfamiliar: scores.length - familiar },
        explanation,
        warnings: [
          ...(thresholds ? [] : [`There are no verdicts. ${whyNoVerdicts(operation)}`]),
          ...(conformal
            ? []
            : [
                `There are no conformal sets or intervals. ${tooFewRows(calibration.nonconformity, point.alpha)}`,
              ]),
          ...(manifest.conditional ? [CONDITIONAL] : []),
        ],
      };
    },
    async answer(inputs, point, explain) {
      const operation = operationOf(bundle, point);
      const answers = await speaker.say(inputs, operation, explain);
      return { ...answers, verdicts: verdictsOf(answers.scores, operation) };
    },
    [Symbol.dispose]: () => speaker[Symbol.dispose](),
  };
}
