import type { ReactNode } from 'react';

import { useDatasets, useVersions } from '../runs/choices.ts';
import { versionChoices } from '../runs/fields.tsx';
import { useAddress } from '../shell/address.ts';
import { Picker } from '../ui/form.tsx';
import { Dot } from '../ui/links.tsx';
import type { Overview } from './address.ts';

function Chip({
  name,
  onRemove,
  children,
}: {
  name: string;
  onRemove: () => void;
  children?: ReactNode;
}): ReactNode {
  return (
    <span className="flex h-8.5 max-w-full items-center rounded-md bg-page pl-2.5 font-medium">
      <span className="truncate">
        {children}
        {name}
      </span>
      <button
        type="button"
        aria-label={`Remove ${name}`}
        className="h-full px-2.5 text-muted hover:text-ink"
        onClick={onRemove}
      >
        ×
      </button>
    </span>
  );
}

export function Pickers({
  versions,
  overview,
}: {
  versions: string[];
  overview: Overview | undefined;
}): ReactNode {
  const { query, set } = useAddress();
  const [known, datasets] = [useVersions(), useDatasets().map(({ reference }) => reference)];
  const ood = query.getAll('ood');
  const dataset = overview?.dataset?.reference ?? query.get('dataset') ?? '';
  const baseline = overview?.baseline.version.reference ?? query.get('baseline') ?? '';
  const others = known.filter(
    ({ reference, manifest }) =>
      !versions.includes(reference) && manifest.task === (overview?.task ?? manifest.task),
  );
  const remove = (version: string): void =>
    set({
      v: versions.filter((each) => each !== version),
      ...(version === baseline && { baseline: null }),
    });
  return (
    <section aria-label="What to compare" className="card space-y-3 p-3">
      <div className="flex flex-wrap items-center gap-2">
        {versions.map((version) => (
          <Chip key={version} name={version} onRemove={() => remove(version)}>
            <Dot version={version} />
          </Chip>
        ))}
        <Picker
          label="Add a version"
          of={[['', '…'], ...versionChoices(others)]}
          value=""
          onPick={(version) => set({ v: [...versions, version] })}
        />
      </div>
      {versions.length > 0 && (
        <div className="flex flex-wrap items-center gap-x-5 gap-y-2">
          <Picker
            label="Baseline"
            of={versions}
            value={baseline}
            onPick={(value) => set({ baseline: value })}
          />
          <Picker
            label="Dataset"
            of={[['', 'any shared'], ...new Set([dataset, ...datasets].filter(Boolean))]}
            value={dataset}
            onPick={(value) => set({ dataset: value, split: null })}
          />
          <Picker
            label="Rows"
            of={[
              ['test', 'test split'],
              ['all', 'all'],
            ]}
            value={overview?.split ?? query.get('split') ?? 'test'}
            onPick={(split) => set({ split })}
          />
          <Picker
            label="Add an OOD set"
            of={[
              ['', '…'],
              ...datasets.filter(
                (each) =>
                  each !== dataset &&
                  !ood.includes(each) &&
                  !overview?.sections.some((section) => section.ood === each),
              ),
            ]}
            value=""
            onPick={(name) => set({ ood: [...ood, name] })}
          />
          {ood.map((name) => (
            <Chip
              key={name}
              name={name}
              onRemove={() => set({ ood: ood.filter((each) => each !== name) })}
            />
          ))}
        </div>
      )}
    </section>
  );
}
