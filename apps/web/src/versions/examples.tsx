import type { ReactNode } from 'react';

import { Card } from '../ui/layout.tsx';
import { SampleCard } from './sample.tsx';
import type { Measured } from './version.ts';

/** An enlargement's maps are too large to make on request, so its evaluation keeps a few. */
export function Examples({
  of: { examples, mapsPath },
}: {
  of: Measured['evaluation'];
}): ReactNode {
  return (
    mapsPath && (
      <Card
        title="Error and uncertainty, side by side"
        hint="Brighter is larger. A good score is bright where the error is."
        actions={
          <a href={mapsPath} className="button" download>
            Save every map
          </a>
        }
      >
        <div className="space-y-6">
          {examples.map((example, i) => (
            <SampleCard key={i} of={example} />
          ))}
        </div>
      </Card>
    )
  );
}
