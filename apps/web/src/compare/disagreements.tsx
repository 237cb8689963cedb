import {
  DisagreeingDocument,
  type DisagreeingQuery,
  type SampleFactsFragment,
} from '@credence/client';
import { useState, type ReactNode } from 'react';

import { useContents } from '../datasets/contents.ts';
import { useAddress } from '../shell/address.ts';
import { FIXED, useQuery } from '../shell/api.ts';
import { Status } from '../ui/badge.tsx';
import { Picker } from '../ui/form.tsx';
import { Card } from '../ui/layout.tsx';
import { VersionLink } from '../ui/links.tsx';
import { Loaded } from '../ui/states.tsx';
import { Prose, Table } from '../ui/table.tsx';
import { count, percent, plural, rounded } from '../ui/text.ts';
import { referencesOf, type Overview } from './address.ts';

type Found = NonNullable<DisagreeingQuery['comparison']['entries'][number]['disagreements']>;

export function Disagreements({ overview }: { overview: Overview }): ReactNode {
  const { project } = useAddress();
  const [picked, pick] = useState('');
  const baseline = overview.baseline.version.reference;
  const others = referencesOf(overview.entries).filter((each) => each !== baseline);
  const version = others.includes(picked) ? picked : others[0]!;
  const dataset = overview.dataset?.reference ?? null;
  const query = useQuery(
    DisagreeingDocument,
    { project, versions: [baseline, version], dataset, split: overview.split },
    FIXED,
  );
  return (
    <Card
      title="Where they disagree"
      hint="The widest gaps first."
      actions={
        others.length > 1 && (
          <Picker label={`${baseline} against`} of={others} value={version} onPick={pick} />
        )
      }
    >
      <Loaded of={query}>
        {({ comparison }) => (
          <Samples
            found={comparison.entries[1]!.disagreements!}
            {...{ baseline, version, dataset }}
          />
        )}
      </Loaded>
    </Card>
  );
}

function Said({
  of: { prediction, probability, error, verdict },
}: {
  of: SampleFactsFragment;
}): ReactNode {
  const text =
    probability === null
      ? `${prediction === null ? '' : `${rounded(Number(prediction))}, `}off by ${rounded(error)}`
      : `${error === 0 ? '✓' : '✗'} ${prediction} at ${percent(probability, 0)}`;
  return (
    <>
      {text} {verdict && <Status of={verdict} />}
    </>
  );
}

function Samples({
  found,
  baseline,
  version,
  dataset,
}: {
  found: Found;
  baseline: string;
  version: string;
  dataset: string | null;
}): ReactNode {
  const contents = useContents(
    dataset,
    found.samples.map((each) => each.version.id),
  );
  const content = (id: string): ReactNode => {
    const { picture, features } = contents?.get(id) ?? {};
    if (picture)
      return (
        <img
          src={picture}
          alt={id}
          className="size-14 max-w-none rounded object-contain [image-rendering:pixelated]"
        />
      );
    return (
      <Prose>
        <span className="line-clamp-2 text-xs text-muted">
          {features?.map(([name, value]) => `${name} ${value ?? 'missing'}`).join(' · ') ?? id}
        </span>
      </Prose>
    );
  };
  return (
    <>
      {found.rows > 0 && (
        <p>
          They differ on {plural(found.rows, 'row')}. {version} errs less on {count(found.better)}{' '}
          of them, and more on {count(found.worse)}.
        </p>
      )}
      <Table
        label="Disagreements"
        rows={found.samples}
        empty="They predict the same on every row, so only their uncertainty differs."
        columns={[
          ['Row', (each) => content(each.version.id)],
          ['Truth', (each) => each.version.label ?? '–'],
          [<VersionLink key={baseline} to={baseline} />, (each) => <Said of={each.baseline} />],
          [<VersionLink key={version} to={version} />, (each) => <Said of={each.version} />],
        ]}
      />
    </>
  );
}
