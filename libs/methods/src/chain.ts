import type { Output } from '@credence/compute';
import type { Manifest } from '@credence/contracts';

import type { Base } from './bases/post-hoc.ts';
import { postHocMethod, rootMethod } from './catalogue.ts';

/** The names under which a bundle holds what a post-hoc method fitted, counted from the first on the base. */
export const fittedName = (stage: number, name: string): string => `stage${stage}/${name}`;

const within = (output: Output, stage: number): Output =>
  Object.assign((name: string) => output(fittedName(stage, name)), {
    with: (name, value) => within(output.with(fittedName(stage, name), value), stage),
  } satisfies Pick<Output, 'with'>);

export type Chain = Pick<Manifest, 'method' | 'options' | 'bases' | 'task' | 'target'>;

/** A version's prediction: its first method's, then each post-hoc method's on top. */
export function predictionOf(chain: Chain, output: Output): Base {
  const { task, target } = chain;
  const stages = [...chain.bases, chain];
  const unit = target?.scale ?? 1;

  function upTo(stage: number, pass: Output): Base {
    const { method: name, options } = stages[stage]!;
    const from: Base['from'] = (layer, value) => upTo(stage, pass.with(layer, value));
    if (stage === 0) {
      const root = rootMethod(name, task);
      const prediction = root.predict(pass, root.options.parse(options), unit);
      return { ...prediction, task, unit, at: pass, from };
    }
    const method = postHocMethod(name, task);
    const base = upTo(stage - 1, pass);
    const added = method.predict(base, within(pass, stage), method.options.parse(options));
    return { ...base, ...added, scores: { ...base.scores, ...added.scores }, from };
  }
  return upTo(stages.length - 1, output);
}
