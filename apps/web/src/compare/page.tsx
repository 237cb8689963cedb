'use client';

import {
  ComparedCurvesDocument,
  DifferencesDocument,
  OverviewDocument,
  type DifferencesQuery,
} from '@credence/client';
import type { ReactNode } from 'react';

import { useAddress } from '../shell/address.ts';
import { useQuery, type Query } from '../shell/api.ts';
import { Card, Columns, Heading } from '../ui/layout.tsx';
import { Loaded, Warnings } from '../ui/states.tsx';
import { referencesOf, useRows, type Compared, type Overview } from './address.ts';
import { Calibration, Detection, RiskCoverage } from './curves.tsx';
import { Disagreements } from './disagreements.tsx';
import { Histograms } from './histograms.tsx';
import { MetricTable } from './metric-table.tsx';
import { EvaluateMissing, lacksOod } from './missing.tsx';
import { OodMatrix } from './ood-matrix.tsx';
import { Options } from './options.tsx';
import { Pickers } from './pickers.tsx';
import { Rows } from './rows.tsx';
import { Summary } from './summary.tsx';
import { Threshold } from './threshold.tsx';

export function ComparePage(): ReactNode {
  const { query } = useAddress();
  const compared = { ...useRows(), versions: query.getAll('v'), baseline: query.get('baseline') };
  const { versions } = compared;
  const overview = useQuery(OverviewDocument, versions.length > 0 ? compared : null);
  // Asked for at once, so that the server works on them while the overview is drawn.
  const differences = useQuery(
    DifferencesDocument,
    new Set([...versions, compared.baseline ?? versions[0]]).size > 1 ? compared : null,
  );
  const found = overview.data?.comparison;
  const names = found ? referencesOf(found.entries) : versions;
  const ood = query.getAll('ood');
  return (
    <>
      <Heading
        title={names.length > 3 ? `${names.length} versions` : names.join(' vs ') || 'Compare'}
        hint={
          found ? (
            <Rows of={found} />
          ) : (
            versions.length === 0 &&
            'Add two or more versions, to see which is better on the same rows.'
          )
        }
      />
      <Pickers versions={names} overview={found} />
      {versions.length > 0 && (
        <Loaded of={overview}>{({ comparison }) => <Warnings of={comparison.warnings} />}</Loaded>
      )}
      {(overview.error?.code === 'BAD_INPUT' || (found && lacksOod(found, ood))) && (
        <EvaluateMissing compared={compared} ood={ood} />
      )}
      {found && <Results compared={compared} overview={found} differences={differences} />}
    </>
  );
}

/** What is stored shows at once. What the server must work out from the rows follows. */
function Results({
  compared,
  overview,
  differences,
}: {
  compared: Compared;
  overview: Overview;
  differences: Query<DifferencesQuery>;
}): ReactNode {
  const several = overview.entries.length > 1;
  const curves = useQuery(ComparedCurvesDocument, compared);
  return (
    <>
      {several && (
        <Card
          title="In plain words"
          hint="A difference counts only if it is larger than chance would give, allowing for how many metrics are tested."
        >
          <Loaded
            of={differences}
            waiting="Resampling the rows, to tell real differences from chance…"
          >
            {({ comparison }) => <Summary of={comparison} />}
          </Loaded>
        </Card>
      )}
      <MetricTable overview={overview} differences={differences.data?.comparison} />
      <OodMatrix of={overview} />
      <Columns>
        <RiskCoverage curves={curves} task={overview.task} />
        <Calibration curves={curves} task={overview.task} />
      </Columns>
      <Threshold
        curves={curves}
        task={overview.task}
        hasOod={overview.sections.some(({ ood }) => ood)}
      />
      <Detection curves={curves} />
      <Histograms entries={curves.data?.comparison.entries ?? []} />
      {several && <Options of={overview} />}
      {differences.data && <Disagreements overview={overview} />}
    </>
  );
}
