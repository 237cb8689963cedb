import { verdictsOn, type ComparisonTableFragment } from '@credence/client';
import type { ReactNode } from 'react';

export function Verdicts({ comparison }: { comparison: ComparisonTableFragment }): ReactNode {
  const baseline = comparison.baseline.version.reference;
  return comparison.entries.map(
    ({ version: { reference } }, i) =>
      reference !== baseline && (
        <section key={reference} className="card p-4 text-sm">
          <h2 className="text-base font-semibold">
            {reference} against {baseline}
          </h2>
          <dl className="mt-2 grid gap-x-4 gap-y-1 sm:grid-cols-[max-content_1fr]">
            {verdictsOn(comparison, i).map(([verdict, metrics]) => (
              <div key={verdict} className="contents">
                <dt className="font-medium first-letter:uppercase">{verdict}</dt>
                <dd className="text-muted">{metrics}</dd>
              </div>
            ))}
          </dl>
        </section>
      ),
  );
}
