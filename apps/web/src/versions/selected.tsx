import { PointsAtDocument, PredictDocument, type PointsQueryVariables } from '@credence/client';
import type { ReactNode } from 'react';

import { useContents } from '../datasets/contents.ts';
import { FIXED, useQuery } from '../shell/api.ts';
import { Loaded } from '../ui/states.tsx';
import { explained, SampleCard } from './sample.tsx';
import { canExplain, type Version } from './version.ts';

interface Props {
  version: Version;
  rows: PointsQueryVariables;
  ood: string | null;
  positions: number[];
}

/** Some points of one set: what was stored of them, then their contents, then the version's explanation of those. */
export function Selected({ version, rows, ood, positions }: Props): ReactNode {
  const stored = useQuery(PointsAtDocument, { ...rows, ood, positions }, FIXED);
  const points = stored.data?.comparison.baseline.analysis.pointsAt;
  const contents = useContents(ood ?? rows.dataset ?? null, points?.map(({ id }) => id) ?? []);
  const known = points?.flatMap(({ id }) => contents?.get(id) ?? []) ?? [];

  // An enlargement is slow, and would be of the stored picture, not of the small one that was measured.
  const explains =
    !version.selfReported &&
    !version.archivedAt &&
    canExplain(version) &&
    version.manifest.task !== 'super_resolution';
  const question = known[0]?.picture
    ? { images: known.map(({ picture }) => picture!) }
    : { rows: known.map(({ cells }) => Object.fromEntries(cells)) };
  const asked = explains && known.length === points?.length && known.length > 0;
  const { data, error } = useQuery(
    PredictDocument,
    asked ? { project: rows.project, version: rows.version, explain: true, ...question } : null,
    FIXED,
  );
  return (
    <Loaded of={{ ...stored, data: contents && (!asked || data || error) ? points : undefined }}>
      {(found) =>
        found.map((point, i) => {
          const { picture = null, cells = [], features = [] } = contents!.get(point.id) ?? {};
          const answer = data?.predict.answers[i];
          const title = ood
            ? `From ${ood}`
            : point.probability === null
              ? 'Evaluated'
              : point.label === point.prediction
                ? 'Right'
                : 'Wrong';
          // An image's first cell is its name, and the others say nothing new.
          const shown = picture ? cells.slice(0, 1) : answer ? cells : features;
          return (
            <SampleCard
              key={point.id}
              of={{ ...point, ...explained(answer, shown), title, picture }}
            />
          );
        })
      }
    </Loaded>
  );
}
