import { formatInterval, isShift } from '@credence/client';
import type { ReactNode } from 'react';

import { Card } from '../ui/layout.tsx';
import { VersionLink } from '../ui/links.tsx';
import { Frame } from '../ui/table.tsx';
import type { Overview } from './address.ts';

/** Blue above chance and orange below, pale enough for the text on it. */
function shade(auroc: number): string {
  const colour = auroc < 0.5 ? '#e69f00' : '#2b8fd0';
  return `color-mix(in srgb, ${colour} ${Math.round(100 * Math.abs(auroc - 0.5))}%, transparent)`;
}

export function OodMatrix({ of: { entries, sections } }: { of: Overview }): ReactNode {
  const sets = sections.flatMap(({ rows }) =>
    rows.filter(({ cells }) => cells[0]!.name === 'ood_auroc'),
  );
  if (sets.length === 0)
    return (
      <Card
        title="Noticing unfamiliar inputs"
        hint="Nothing has been measured. Add an OOD set above."
      />
    );
  const names = sets.map(({ cells }) => cells[0]!.ood!);
  return (
    <Card
      title="Noticing unfamiliar inputs"
      hint="How often a row of each set looks stranger than a familiar row (AUROC). Higher is better: 1 is always, and 0.5 is chance. A name with a colon is a built-in shift of the evaluated rows, from mild (1) to severe (3)."
    >
      <Frame label="OOD matrix">
        <thead>
          <tr>
            <th scope="col" className="font-normal text-muted">
              Version
            </th>
            {names.map((name) => (
              <th
                key={name}
                scope="col"
                className={`px-1.5! text-center ${isShift(name) ? 'text-xs font-normal text-muted' : 'font-medium'}`}
              >
                {name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {entries.map(({ version: { reference } }, i) => (
            <tr key={reference}>
              <th scope="row" className="font-medium">
                <VersionLink to={reference} />
              </th>
              {sets.map(({ cells }, set) => {
                const cell = cells[i]!;
                return (
                  <td
                    key={set}
                    className="border border-card px-1.5! text-center"
                    title={cell.reason ?? formatInterval(cell)}
                    style={{ background: cell.value === null ? undefined : shade(cell.value) }}
                  >
                    {cell.value?.toFixed(2) ?? '–'}
                  </td>
                );
              })}
            </tr>
          ))}
        </tbody>
      </Frame>
    </Card>
  );
}
