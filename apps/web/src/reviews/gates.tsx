import type { GateInput, GateKind, RulesFragment, Task } from '@credence/client';
import { useState, type ReactNode } from 'react';

import { useGlossary } from '../runs/choices.ts';
import { Entry, Select, type Choice, type Values } from '../ui/form.tsx';
import { whichIsBetter } from '../ui/text.ts';

type Gate = Partial<RulesFragment['gates'][number]>;

const KINDS: [GateKind, string][] = [
  ['BOUND', 'A limit'],
  ['NON_INFERIOR', 'No worse than the holder'],
  ['WORST_GROUP', 'A limit for every group'],
  ['NO_OVERLAP', 'Not fitted on these rows'],
];

/** Each gate's fields are named after its id, which the form also holds. */
export const gatesOf = ({ all, text, number }: Values): GateInput[] =>
  all('gate').map((id) => ({
    kind: text(`${id}.kind`) as GateKind,
    metric: text(`${id}.metric`),
    ood: text(`${id}.ood`),
    by: text(`${id}.by`),
    atLeast: number(`${id}.atLeast`),
    atMost: number(`${id}.atMost`),
    margin: number(`${id}.margin`),
  }));

interface Props {
  sets: string[];
  task: Task | null | undefined;
}

export function GateEditor({ initial, ...choices }: Props & { initial: Gate[] }): ReactNode {
  const [gates, setGates] = useState<(Gate | null)[]>(initial);
  return (
    <div className="space-y-3">
      <h3 className="font-medium">Gates</h3>
      {gates.map(
        (gate, id) =>
          gate && (
            <GateFields
              key={id}
              id={id}
              gate={gate}
              {...choices}
              onRemove={() => setGates(gates.with(id, null))}
            />
          ),
      )}
      <button type="button" className="button" onClick={() => setGates([...gates, {}])}>
        Add a gate
      </button>
    </div>
  );
}

function GateFields({
  id,
  gate,
  sets,
  task,
  onRemove,
}: Props & { id: number; gate: Gate; onRemove: () => void }): ReactNode {
  const metrics = useGlossary().metrics.filter(
    ({ name, tasks }) => !task || tasks.includes(task) || name === gate.metric,
  );
  const [kind, setKind] = useState(gate.kind ?? 'BOUND');
  const [name, setName] = useState(gate.metric);
  const metric = metrics.find((each) => each.name === name) ?? metrics[0];
  const amount = (label: string, field: 'atLeast' | 'atMost' | 'margin'): ReactNode => (
    <Entry
      label={label}
      name={`${id}.${field}`}
      type="number"
      defaultValue={gate[field] ?? undefined}
    />
  );
  const measured = kind !== 'NO_OVERLAP';
  return (
    <fieldset aria-label={`Gate ${id + 1}`} className="min-w-0 space-y-2 rounded-md bg-page p-3">
      <input type="hidden" name="gate" value={id} />
      <div className="tiles-12 gap-3">
        <Select
          label="Kind"
          name={`${id}.kind`}
          of={KINDS}
          value={kind}
          onChange={({ target }) => setKind(target.value as GateKind)}
        />
        {measured && (
          <Select
            required
            label="Metric"
            name={`${id}.metric`}
            of={metrics.map((each): Choice => [each.name, each.title])}
            value={metric?.name ?? ''}
            onChange={({ target }) => setName(target.value)}
          />
        )}
        {measured && metric?.group === 'ood' && (
          <Select
            label="On"
            name={`${id}.ood`}
            of={[['', 'each OOD set'], ...new Set([...sets, ...(gate.ood ? [gate.ood] : [])])]}
            defaultValue={gate.ood ?? ''}
          />
        )}
        {kind === 'NON_INFERIOR'
          ? amount('Margin', 'margin')
          : measured && (
              <>
                {amount('At least', 'atLeast')}
                {amount('At most', 'atMost')}
              </>
            )}
        {kind === 'WORST_GROUP' && (
          <Entry
            label="Column"
            name={`${id}.by`}
            placeholder="the dataset's groups"
            defaultValue={gate.by ?? undefined}
          />
        )}
      </div>
      <div className="flex items-start justify-between gap-4 text-xs text-muted">
        <p>{measured && metric && `${metric.description} ${whichIsBetter(metric.better)}.`}</p>
        <button type="button" className="link min-h-6" onClick={onRemove}>
          Remove
        </button>
      </div>
    </fieldset>
  );
}
