import { formatValue, type Task, type VersionRowFragment } from '@credence/client';
import { useState, type ReactNode } from 'react';

import { useGlossary } from '../runs/choices.ts';
import { Badge, Status } from '../ui/badge.tsx';
import { To, VersionLink } from '../ui/links.tsx';
import { Table, type Column } from '../ui/table.tsx';
import { when, whichIsBetter } from '../ui/text.ts';

export const HEADLINES: Record<Task, string[]> = {
  classification: ['accuracy', 'auc', 'aurc'],
  regression: ['rmse', 'nll', 'ause'],
  super_resolution: ['psnr', 'pearson', 'ause'],
};

export interface Selection {
  chosen: VersionRowFragment[];
  toggle: (version: VersionRowFragment) => void;
}

export function useSelection(): Selection {
  const [chosen, setChosen] = useState<VersionRowFragment[]>([]);
  return {
    chosen,
    toggle(version) {
      const others = chosen.filter(({ reference }) => reference !== version.reference);
      setChosen(others.length < chosen.length ? others : [...chosen, version]);
    },
  };
}

export function CompareChosen({ of: { chosen } }: { of: Selection }): ReactNode {
  if (chosen.length === 0)
    return <span className="px-1 text-muted">Tick versions to compare them</span>;
  return (
    <To
      page="compare"
      with={{ v: chosen.map(({ reference }) => reference) }}
      className="button-main"
    >
      Compare {chosen.length}
    </To>
  );
}

/** The newest request for each alias. */
export const Gates = ({ of }: { of: VersionRowFragment['promotions'] }): ReactNode =>
  Array.from(
    new Map(of.map((each) => [each.alias, each])).values(),
    ({ number, alias, status }) => (
      <To key={number} page="review" with={{ id: number }} className="mr-2 hover:underline">
        <Status of={status} /> <span className="text-xs text-muted">for {alias}</span>
      </To>
    ),
  );

export const Aliases = ({ of }: { of: string[] }): ReactNode => (
  <span className="inline-flex gap-1">
    {of.map((alias) => (
      <Badge key={alias} tone="accent">
        {alias}
      </Badge>
    ))}
  </span>
);

export function VersionTable({
  versions,
  metrics,
  selection,
  aligned = false,
}: {
  versions: VersionRowFragment[];
  metrics: string[];
  selection: Selection;
  /** With the tables of other models. */
  aligned?: boolean;
}): ReactNode {
  const { chosen, toggle } = selection;
  const definitions = useGlossary().metrics;
  const column = (name: string): Column<VersionRowFragment> => {
    const {
      title = name,
      description,
      better = 'target',
    } = definitions.find((each) => each.name === name) ?? {};
    return [
      <abbr
        key={name}
        title={`${description} ${whichIsBetter(better)}`}
        className="whitespace-nowrap decoration-muted/50 underline-offset-4"
      >
        {title} {better !== 'target' && whichIsBetter(better)[0]}
      </abbr>,
      (version) => formatValue(version.metrics.find((each) => each.name === name)?.value ?? null),
    ];
  };
  const named = (version: VersionRowFragment): ReactNode => (
    <span className="flex items-center gap-3">
      <input
        type="checkbox"
        aria-label={`Compare ${version.reference}`}
        className="size-4"
        checked={chosen.some(({ reference }) => reference === version.reference)}
        disabled={(chosen[0] ?? version).manifest.task !== version.manifest.task}
        onChange={() => toggle(version)}
      />
      <VersionLink to={version.reference} />
      <Aliases of={version.aliases} />
    </span>
  );
  return (
    <Table
      label="Versions"
      className={
        aligned
          ? 'lg:table-fixed lg:[&_th:first-child]:w-1/5 lg:[&_th:nth-child(3)]:w-1/9 lg:[&_th:nth-child(n+4):nth-child(-n+6)]:w-26 lg:[&_tbody>*>*]:whitespace-normal'
          : ''
      }
      rows={versions}
      empty="There are none."
      columns={[
        ['Version', named],
        [
          'Method',
          ({ method, selfReported, manifest }) => (
            <>
              {selfReported ? 'self-reported' : method}{' '}
              {manifest.conditional && !selfReported && <Badge>trained elsewhere</Badge>}
            </>
          ),
        ],
        ['Dataset', ({ trainedOn }) => trainedOn?.reference ?? '–'],
        ...metrics.map(column),
        [
          'Gates',
          ({ promotions }) =>
            promotions.length > 0 ? (
              <Gates of={promotions} />
            ) : (
              <span className="text-muted">not asked</span>
            ),
        ],
        ['Made', ({ createdAt }) => <span className="text-muted">{when(createdAt)}</span>],
      ]}
    />
  );
}
