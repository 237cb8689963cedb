import {
  formatEstimate,
  OverviewDocument,
  PointsDocument,
  VersionResultsDocument,
} from '@credence/client';
import type { ReactNode } from 'react';

import { useRows, type Overview } from '../compare/address.ts';
import { MetricTable } from '../compare/metric-table.tsx';
import { OodMatrix } from '../compare/ood-matrix.tsx';
import { Rows } from '../compare/rows.tsx';
import { useAddress } from '../shell/address.ts';
import { useQuery } from '../shell/api.ts';
import { Picker } from '../ui/form.tsx';
import { Card } from '../ui/layout.tsx';
import { Loaded, Warnings } from '../ui/states.tsx';
import { Table } from '../ui/table.tsx';
import { count } from '../ui/text.ts';
import { Bands } from './bands.tsx';
import { Depths } from './depths.tsx';
import { Examples } from './examples.tsx';
import { Explorer } from './explorer.tsx';
import type { Measured, Version } from './version.ts';

/** All that is known of a version on one set of rows. */
export function Results({ version }: { version: Version }): ReactNode {
  const found = useQuery(OverviewDocument, { ...useRows(), versions: [version.reference] });
  return (
    <Loaded of={found}>
      {({ comparison }) => <OnRows version={version} overview={comparison} />}
    </Loaded>
  );
}

function OnRows({ version, overview }: { version: Version; overview: Overview }): ReactNode {
  const { project, set } = useAddress();
  const rows = {
    project,
    version: version.reference,
    dataset: overview.dataset?.reference ?? null,
    split: overview.split,
  };
  const results = useQuery(VersionResultsDocument, rows);
  const measured = results.data?.comparison.baseline;
  const points = useQuery(PointsDocument, rows, { revalidateOnFocus: false });
  const sets = points.data?.comparison.baseline.analysis.points;
  const choices = [
    ...new Set(version.evaluations.map(({ dataset, split }) => `${dataset?.reference} ${split}`)),
  ];
  function pick(choice: string): void {
    const [dataset, split] = choice.split(' ');
    set({ dataset, split });
  }
  return (
    <>
      <Warnings of={overview.warnings} />
      {measured && <Examples of={measured.evaluation} />}
      <Card
        title="Explore its samples"
        hint={
          <>
            <Rows of={overview} />, and any OOD sets. Drag across the chart to look at the rows
            there.
          </>
        }
        actions={
          choices.length > 1 && (
            <Picker
              label="Rows"
              of={choices}
              value={`${rows.dataset} ${rows.split}`}
              onPick={pick}
            />
          )
        }
      >
        <Loaded
          of={{
            error: points.error ?? results.error,
            data: sets && measured && { sets, thresholds: measured.evaluation.thresholds },
          }}
        >
          {(data) => (
            <Explorer
              key={`${rows.dataset} ${rows.split}`}
              version={version}
              rows={rows}
              {...data}
            />
          )}
        </Loaded>
      </Card>
      {sets?.[0]?.band && <Bands version={version.reference} band={sets[0].band} />}
      {measured && <Depths of={measured.depths} />}
      <MetricTable overview={overview} />
      <OodMatrix of={overview} />
      {measured && <Classes of={measured.analysis.classes} />}
    </>
  );
}

function Classes({ of: classes }: { of: Measured['analysis']['classes'] }): ReactNode {
  return (
    classes.length > 0 && (
      <Card
        title="By class"
        hint="Recall is the share of a class's rows that are found. Precision is the share of such predictions that are right."
      >
        <Table
          label="Results by class"
          rows={classes}
          columns={[
            ['Class', ({ name }) => name],
            ['Rows', ({ rows }) => count(rows)],
            ['Recall ↑', ({ recall }) => formatEstimate(recall)],
            ['Precision ↑', ({ precision }) => formatEstimate(precision)],
            ['Most often taken for', ({ mistakenFor }) => mistakenFor ?? '–'],
          ]}
        />
      </Card>
    )
  );
}
