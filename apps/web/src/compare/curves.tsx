import { rowNoun, type ComparedCurvesQuery, type Task } from '@credence/client';
import { dot, line, ruleY, type Markish } from '@observablehq/plot';
import { useState, type ReactNode } from 'react';

import { Chart } from '../charts/chart.tsx';
import { GREY, keysOf, strokeOf, type Key } from '../charts/colours.ts';
import type { Query } from '../shell/api.ts';
import { Picker } from '../ui/form.tsx';
import { Card } from '../ui/layout.tsx';
import { Loaded } from '../ui/states.tsx';
import { referencesOf } from './address.ts';

export type Curves = Query<ComparedCurvesQuery>;
export type Drawn = ComparedCurvesQuery['comparison']['entries'];

const HEIGHT = 280;
const SHARE = { domain: [0, 1], tickFormat: '.0%' };
/** A bin with fewer rows is mostly noise. */
const FEWEST_IN_BIN = 5;

const diagonal = (): Markish =>
  line(
    [
      [0, 0],
      [1, 1],
    ],
    { stroke: GREY, strokeDasharray: '3 3' },
  );
const curve = (x: number[], y: number[], key: Key): Markish => line(y, { x, y, ...strokeOf(key) });

export const errorName = (task: Task): string =>
  task === 'classification' ? 'Error rate' : 'Mean absolute error';

export function RiskCoverage({ curves: query, task }: { curves: Curves; task: Task }): ReactNode {
  function chart(entries: Drawn): ReactNode {
    const legend = keysOf(referencesOf(entries));
    const lines = entries.map(({ version, curves }, i) => {
      const { coverage, risk } = curves.riskCoverage.find(
        ({ score }) => score === version.manifest.errorScore,
      )!;
      return curve(coverage, risk, legend[i]!);
    });
    return (
      <Chart
        label="Risk and coverage"
        legend={legend}
        options={{
          height: HEIGHT,
          x: { label: `Share of ${rowNoun(task)}s answered`, ...SHARE },
          y: {
            label: errorName(task),
            nice: true,
            tickFormat: task === 'classification' ? '~%' : '~r',
          },
          marks: [ruleY([0]), ...lines],
        }}
      />
    );
  }
  return (
    <Card
      title="Risk and coverage"
      hint={`The ${errorName(task).toLowerCase()} if a version answers only the ${rowNoun(task)}s that it is surest of. Lower is better.`}
    >
      <Loaded of={query}>{({ comparison }) => chart(comparison.entries)}</Loaded>
    </Card>
  );
}

/** Reliability for a classifier, and otherwise sparsification. */
export function Calibration({ curves, task }: { curves: Curves; task: Task }): ReactNode {
  const classifies = task === 'classification';
  const title = classifies ? 'Reliability' : 'Sparsification';
  function chart(entries: Drawn): ReactNode {
    const legend = keysOf(referencesOf(entries));
    const marks = entries.flatMap(
      (
        {
          analysis: {
            curves: { reliability, sparsification },
          },
        },
        i,
      ) => {
        const key = legend[i]!;
        if (!classifies)
          return curve(
            sparsification.removed,
            sparsification.error.map((error, at) => error - sparsification.oracle[at]!),
            key,
          );
        const bins = reliability.filter(({ rows }) => rows >= FEWEST_IN_BIN);
        const at = { x: 'confidence', y: 'accuracy' };
        return [
          line(bins, { ...at, ...strokeOf(key) }),
          dot(bins, { ...at, r: 2.5, fill: key.colour }),
        ];
      },
    );
    const axes = classifies
      ? {
          x: { label: 'Stated confidence', ...SHARE },
          y: { label: 'Share that is right', ...SHARE },
        }
      : {
          x: { label: 'Share removed, most doubtful first', ...SHARE },
          y: { label: 'Error beyond the best order', tickFormat: '~r' },
        };
    return (
      <Chart
        label={title}
        legend={legend}
        options={{
          height: HEIGHT,
          ...axes,
          marks: [classifies ? diagonal() : ruleY([0]), ...marks],
        }}
      />
    );
  }
  return (
    <Card
      title={title}
      hint={
        classifies
          ? 'Whether 80% sure is right 80% of the time. Nearer the diagonal is better.'
          : 'The error left by removing doubtful rows, beyond removing the worst. Lower is better.'
      }
    >
      <Loaded of={curves}>{({ comparison }) => chart(comparison.entries)}</Loaded>
    </Card>
  );
}

const targetOf = (each: { class: string | null; ood: string | null }): string =>
  each.ood
    ? `rows of ${each.ood}`
    : each.class === null
      ? 'its own mistakes'
      : `class ${each.class}`;

export function Detection({ curves }: { curves: Curves }): ReactNode {
  const [picked, pick] = useState('');
  const entries = curves.data?.comparison.entries ?? [];
  const targets = [
    ...new Set(
      entries.flatMap(({ analysis }) => analysis.curves.detection.toReversed().map(targetOf)),
    ),
  ];
  if (targets.length === 0) return null;
  const target = targets.includes(picked) ? picked : targets[0]!;
  const legend = keysOf(referencesOf(entries));
  const lines = (
    x: 'falsePositiveRate' | 'truePositiveRate',
    y: 'truePositiveRate' | 'precision',
  ): Markish[] =>
    entries.flatMap(({ analysis }, i) =>
      analysis.curves.detection
        .filter((each) => targetOf(each) === target)
        .map((each) => curve(each[x], each[y], legend[i]!)),
    );
  return (
    <Card
      title="ROC and precision"
      hint="What each version finds, and at what cost, as its threshold moves. Higher is better in both."
      actions={<Picker label="Finding" of={targets} value={target} onPick={pick} />}
    >
      <div className="grid gap-8 lg:grid-cols-2">
        <Chart
          label={`ROC for ${target}`}
          legend={legend}
          options={{
            height: HEIGHT,
            x: { label: 'Share of the other rows flagged', ...SHARE },
            y: { label: 'Share found', ...SHARE },
            marks: [diagonal(), ...lines('falsePositiveRate', 'truePositiveRate')],
          }}
        />
        <Chart
          label={`Precision for ${target}`}
          legend={legend}
          options={{
            height: HEIGHT,
            x: { label: 'Share found', ...SHARE },
            y: { label: 'Share of the flags that are right', ...SHARE },
            marks: lines('truePositiveRate', 'precision'),
          }}
        />
      </div>
    </Card>
  );
}
