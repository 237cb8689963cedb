import { isShift, rowNoun, type Task } from '@credence/client';
import { useId, useState, type ReactNode } from 'react';

import { colourOf } from '../charts/colours.ts';
import { Picker } from '../ui/form.tsx';
import { Card } from '../ui/layout.tsx';
import { VersionLink } from '../ui/links.tsx';
import { Meter } from '../ui/meter.tsx';
import { Loaded } from '../ui/states.tsx';
import { Table, type Column } from '../ui/table.tsx';
import { percent, rounded } from '../ui/text.ts';
import { errorName, type Curves, type Drawn } from './curves.tsx';

/** The slider is a share of rows, because the versions' scores have no scale in common. */
export function Threshold({
  curves,
  task,
  hasOod,
}: {
  curves: Curves;
  task: Task;
  hasOod: boolean;
}): ReactNode {
  const [share, setShare] = useState(90);
  const [by, setBy] = useState(hasOod ? 'ood' : 'error');
  const id = useId();
  const at = share - 1;

  function table(entries: Drawn): ReactNode {
    const rows = entries.map(({ version: { reference }, analysis }) => ({
      reference,
      ...analysis.curves.acceptance.at(by === 'error' ? 0 : -1)!,
    }));
    const all = [...new Set(rows.flatMap(({ oodSets }) => oodSets.map(({ name }) => name)))];
    const given = all.filter((name) => !isShift(name));
    const letThrough = (name: string): Column<(typeof rows)[number]> => [
      `Accepted of ${name} ↓`,
      ({ reference, oodSets }) => {
        const accepted = oodSets.find((set) => set.name === name)?.accepted[at];
        return accepted === undefined ? (
          'not evaluated'
        ) : (
          <>
            <Meter share={accepted} colour={colourOf(reference)} />
            {percent(accepted)}
          </>
        );
      },
    ];
    return (
      <Table
        label="What the threshold does"
        rows={rows}
        columns={[
          ['Version', ({ reference }) => <VersionLink to={reference} />],
          [
            'Threshold',
            ({ score, thresholds }) => (
              <span className="text-muted">
                {score} ≤ {rounded(thresholds[at]!)}
              </span>
            ),
          ],
          ['Accepted', ({ accepted }) => percent(accepted[at])],
          [
            `${errorName(task)} of those ↓`,
            ({ error }) =>
              task === 'classification' ? percent(error[at], 2) : rounded(error[at]!),
          ],
          ...(given.length > 0 ? given : all.filter((name) => name.endsWith(':3'))).map(letThrough),
        ]}
      />
    );
  }
  return (
    <Card
      title="Try a threshold"
      hint={`Each version answers the familiar ${rowNoun(task)}s that it is surest of. It should get few of those wrong, and accept little of an unfamiliar set.`}
      actions={
        <Picker
          label="Judge by"
          of={[
            ['error', 'doubt about the answer'],
            ['ood', 'unfamiliarity'],
          ]}
          value={by}
          onPick={setBy}
        />
      }
    >
      <div className="flex flex-wrap items-center gap-x-4">
        <label htmlFor={id} className="w-56 font-medium tabular-nums">
          Answer {share}% of familiar {rowNoun(task)}s
        </label>
        <input
          id={id}
          type="range"
          min={1}
          max={100}
          value={share}
          className="h-8 max-w-xl flex-[1_1_14rem]"
          onChange={({ target }) => setShare(target.valueAsNumber)}
        />
      </div>
      <Loaded of={curves}>{({ comparison }) => table(comparison.entries)}</Loaded>
    </Card>
  );
}
