import {
  badInput,
  type Progress,
  type ScoreJob,
  type ScoringSummary,
  type Tally,
} from '@credence/contracts';
import { writeResults, type Scorable, type Scored } from '@credence/data/scoring';
import { addTallies, NO_TRAFFIC, summaryOf, tallyOf } from '@credence/metrics';

import type { Responder } from './responder.ts';

const MOST_FAULTS = 10;
const REPORT_INTERVAL_MS = 200;

/** Answers every row of a file, a batch at a time, and writes the results to `target`. */
export async function scoreFile(
  responder: Responder,
  { rows, period, warnings, batches }: Scorable,
  { options, point, reference }: Pick<ScoreJob, 'options' | 'point' | 'reference'>,
  target: string,
  report: (progress: Progress) => void = () => {},
): Promise<ScoringSummary> {
  const { calibrated, ...standing } = responder.standingAt(point, options.explain);
  const faults: ScoringSummary['faults'] = [];
  /** By the start of each period. Rows with none are under NaN. */
  const tallies = new Map<number, Tally>();

  async function* scored(): AsyncGenerator<Scored> {
    let [first, reported] = [1, 0];
    for await (const { inputs, ids, starts, faults: unread } of batches) {
      if (Date.now() - reported > REPORT_INTERVAL_MS) {
        report({ stage: 'scoring', fraction: (first - 1) / rows });
        reported = Date.now();
      }
      const answers = await responder.answer(inputs, point, options.explain);
      for (const [row, message] of unread) answers.faults.set(row, message);
      const sound = [];
      for (let row = 0; row < answers.rows; row++) {
        if (answers.faults.size === 0 || !answers.faults.has(row)) sound.push(row);
        else if (faults.length < MOST_FAULTS)
          faults.push({ row: first + row, message: answers.faults.get(row)! });
      }
      const periods = starts ? Map.groupBy(sound, (row) => starts[row]!) : new Map([[NaN, sound]]);
      for (const [start, within] of periods)
        tallies.set(start, addTallies(tallies.get(start) ?? NO_TRAFFIC, tallyOf(answers, within)));
      const { blameOf: _blameOf, rebuild: _rebuild, ...stated } = answers;
      yield { first, ids, version: reference, answers: stated };
      first += answers.rows;
    }
  }
  await writeResults(scored(), options.format, target);

  const overall = [...tallies.values()].reduce(addTallies, NO_TRAFFIC);
  if (overall.rows === 0) throw badInput(`No row could be scored. Row 1: ${faults[0]!.message}`);
  return {
    ...standing,
    warnings: [...warnings, ...standing.warnings],
    rows,
    badRows: rows - overall.rows,
    faults,
    overall: summaryOf(overall, calibrated),
    period,
    series: [...tallies]
      .filter(([start]) => !Number.isNaN(start))
      .toSorted(([a], [b]) => a - b)
      .map(([start, tally]) => ({
        start: new Date(start).toISOString(),
        ...summaryOf(tally, calibrated),
      })),
  };
}
