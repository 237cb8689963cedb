import { join } from 'node:path';

import { seededRandom } from '@credence/contracts';

import { classMeasures } from '../../libs/metrics/src/evaluate.ts';
import { mistakes, type LabelledPredictions } from '../../libs/metrics/src/predictions.ts';
import { eachOnce } from '../../libs/metrics/src/summaries.ts';
import { Sandbox } from '../support/platform.ts';
import { saveArrays } from './export.ts';
import { heading, ratio, row, runPeer, timed } from './report.ts';

/** Rounded to float32, as a network's are, so that both sides read the same numbers. */
function simulate(rows: number, classes: number): LabelledPredictions {
  const random = seededRandom(1);
  const labels = Int32Array.from({ length: rows }, () => random.below(classes));
  const [probabilities, doubt] = [new Float64Array(rows * classes), new Float64Array(rows)];
  for (const [at, label] of labels.entries()) {
    const odds = Array.from({ length: classes }, (_, c) =>
      Math.exp(2 * random.normal() + 4 * Number(c === label)),
    );
    const total = odds.reduce((sum, each) => sum + each);
    probabilities.set(
      odds.map((each) => Math.fround(each / total)),
      at * classes,
    );
    doubt[at] = Math.fround(1 - Math.max(...odds) / total);
  }
  return { classes, labels, probabilities, scores: { doubt } };
}

/** Every metric of the predictions and of one score, with no intervals on either side. */
export async function benchMeasures(): Promise<void> {
  await using sandbox = new Sandbox();
  heading('Rows', 'Classes', 'Credence', 'scikit-learn and SciPy', 'Speed-up');
  for (const [rows, classes] of [
    [1e5, 2],
    [1e6, 2],
    [1e6, 10],
  ] as const) {
    const predictions = simulate(rows, classes);
    const [values, ours] = await timed(() => {
      const whole = eachOnce(rows);
      const measures = classMeasures(predictions, mistakes(predictions));
      return Promise.resolve(
        new Map(
          measures.flatMap((each) => each.compute(whole).map((value, i) => [each.names[i], value])),
        ),
      );
    });
    const arrays = saveArrays(join(sandbox.folder, 'rows.safetensors'), {
      y: { shape: [rows], values: Float32Array.from(predictions.labels) },
      p: { shape: [rows, classes], values: Float32Array.from(predictions.probabilities) },
      score: { shape: [rows], values: Float32Array.from(predictions.scores.doubt!) },
    });
    const theirs = runPeer('measures.py', arrays) as { seconds: number; auc: number };
    if (Math.abs(theirs.auc - values.get('auc')!) > 1e-6)
      throw new Error('The two sides disagree.');
    row(
      rows.toLocaleString('en-US'),
      classes,
      ...[ours, theirs.seconds].map((time) => `${time.toFixed(2)} s`),
      ratio(theirs.seconds, ours),
    );
  }
}
