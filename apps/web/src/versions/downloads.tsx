import { CardDocument, VersionArchiveDocument, VersionDeleteDocument } from '@credence/client';
import { useState, type ReactNode } from 'react';

import { useAddress } from '../shell/address.ts';
import { useQuery } from '../shell/api.ts';
import { Card, Facts } from '../ui/layout.tsx';
import { save } from '../ui/save.ts';
import { Loaded } from '../ui/states.tsx';
import { Retire } from './retire.tsx';
import type { Version } from './version.ts';

export function Downloads({ of: version }: { of: Version }): ReactNode {
  const { reference, bundlePath, sourcePath, evaluations, archivedAt } = version;
  const [open, setOpen] = useState(false);
  const file = (path: string, name: string, text: string): ReactNode => (
    <a key={path} className="link block w-fit" href={path} download={name}>
      {text}
    </a>
  );
  return (
    <Card
      title="Downloads and model card"
      actions={
        <Retire
          version={reference}
          archived={archivedAt !== null}
          archive={VersionArchiveDocument}
          remove={VersionDeleteDocument}
          list=""
        />
      }
    >
      <Facts
        of={{
          Bundle: bundlePath && file(bundlePath, `${reference}.zip`, 'Runs with no server'),
          Source: sourcePath && file(sourcePath, reference, 'The file that it came with'),
          Predictions: evaluations.map(({ predictionsPath, dataset, split, oodSets }) =>
            file(
              predictionsPath,
              `${reference}.parquet`,
              [
                `${dataset?.reference ?? 'Reported'}, ${split} rows`,
                ...oodSets.map((set) => set.reference),
              ].join(' + '),
            ),
          ),
          'SHA-256': <span className="font-mono text-xs">{version.sha256}</span>,
        }}
      />
      <details onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
        <summary className="font-medium">Model card</summary>
        {open && <ModelCard reference={reference} />}
      </details>
    </Card>
  );
}

function ModelCard({ reference }: { reference: string }): ReactNode {
  const { project } = useAddress();
  const html = useQuery(CardDocument, { project, reference, format: 'HTML' });
  const markdown = useQuery(CardDocument, { project, reference, format: 'MARKDOWN' }).data?.version
    .card;
  const saving = (text: string, extension: string, label: string): ReactNode => (
    <button
      type="button"
      className="button"
      onClick={() => save(new Blob([text]), `${reference}.${extension}`)}
    >
      {label}
    </button>
  );
  return (
    <Loaded of={html}>
      {({ version: { card } }) => (
        <div className="mt-3 space-y-3">
          <iframe
            title={`Model card of ${reference}`}
            sandbox=""
            srcDoc={card}
            className="h-128 w-full rounded border border-line"
          />
          <div className="flex gap-2">
            {saving(card, 'html', 'Save as HTML')}
            {markdown && saving(markdown, 'md', 'Save as Markdown')}
          </div>
        </div>
      )}
    </Loaded>
  );
}
