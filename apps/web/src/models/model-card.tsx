import { comparePath, formatValue, type ModelsQuery, type Task } from '@credence/client';
import Link from 'next/link';
import type { ReactNode } from 'react';

const COLUMNS: Record<Task, Record<string, string>> = {
  classification: { accuracy: 'Accuracy ↑', auc: 'AUC ↑', aurc: 'AURC ↓' },
  regression: { rmse: 'RMSE ↓', nll: 'NLL ↓', ause: 'AUSE ↓' },
  super_resolution: { psnr: 'PSNR ↑', pearson: 'Pearson ↑', ause: 'AUSE ↓' },
};

export interface Selection {
  chosen: string[];
  /** That of the chosen versions. No other can join them. */
  task: Task | undefined;
  toggle: (version: string, task: Task) => void;
}

interface Props {
  project: string;
  model: ModelsQuery['models']['nodes'][number];
  selection: Selection;
}

export function ModelCard({ project, model: { name, versions }, selection }: Props): ReactNode {
  return (
    <section className="card">
      <h2 className="px-4 pt-4 pb-1 font-semibold">
        {name}
        {versions.totalCount > versions.nodes.length && (
          <span className="ml-2 text-sm font-normal text-muted">
            the newest {versions.nodes.length} of {versions.totalCount} versions
          </span>
        )}
      </h2>
      {Array.from(
        Map.groupBy(versions.nodes, ({ manifest }) => manifest.task),
        ([task, nodes]) => (
          <VersionTable
            key={task}
            project={project}
            task={task}
            nodes={nodes}
            selection={selection}
          />
        ),
      )}
    </section>
  );
}

interface TableProps extends Omit<Props, 'model'> {
  task: Task;
  nodes: Props['model']['versions']['nodes'];
}

function VersionTable({ project, task, nodes, selection }: TableProps): ReactNode {
  return (
    <div className="overflow-x-auto">
      <table className="figures whitespace-nowrap">
        <thead className="text-muted">
          <tr>
            {['Version', 'Method', 'Dataset', ...Object.values(COLUMNS[task]), 'Created'].map(
              (heading) => (
                <th key={heading} className="font-normal nth-[-n+3]:w-1/6">
                  {heading}
                </th>
              ),
            )}
          </tr>
        </thead>
        <tbody>
          {nodes.map(
            ({ reference, method, trainedOn, manifest, evaluations: [first], createdAt }) => (
              <tr key={reference} className="border-t border-line">
                <th scope="row" className="font-medium">
                  <input
                    type="checkbox"
                    aria-label={`Compare ${reference}`}
                    className="mr-3 size-4 align-middle accent-accent"
                    checked={selection.chosen.includes(reference)}
                    onChange={() => selection.toggle(reference, task)}
                    disabled={(selection.task ?? task) !== task}
                  />
                  <Link
                    href={comparePath({ project, versions: [reference] })}
                    prefetch={false}
                    className="link"
                  >
                    {reference}
                  </Link>
                </th>
                <td>
                  {method}
                  {manifest.conditional && (
                    <span
                      className="ml-2 text-xs text-muted"
                      title="Trained elsewhere, perhaps on the rows that calibrate and measure it"
                    >
                      conditional
                    </span>
                  )}
                </td>
                <td>{trainedOn?.reference ?? '–'}</td>
                {Object.keys(COLUMNS[task]).map((column) => {
                  const metric = first?.metrics.find(
                    (each) =>
                      each.name === column && [null, manifest.errorScore].includes(each.score),
                  );
                  return <td key={column}>{formatValue(metric?.value ?? null)}</td>;
                })}
                <td className="text-muted">
                  {new Date(createdAt).toLocaleString(undefined, {
                    dateStyle: 'medium',
                    timeStyle: 'short',
                  })}
                </td>
              </tr>
            ),
          )}
        </tbody>
      </table>
    </div>
  );
}
