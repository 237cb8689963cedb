import type { RunKind } from '@credence/client';

export const KINDS: Record<RunKind, string> = {
  INGEST: 'Adding',
  TRAIN: 'Training',
  TRIAL: 'Trial for',
  IMPORT: 'Importing',
  REPORT: 'Reporting',
  EVALUATE: 'Evaluating',
  SCORE: 'Scoring with',
};

export const titleOf = ({ kind, target }: { kind: RunKind; target: string }): string =>
  `${KINDS[kind]} ${target}`;

export const secondsOf = ({
  startedAt,
  finishedAt,
}: {
  startedAt: string | null;
  finishedAt: string | null;
}): number | undefined =>
  startedAt
    ? ((finishedAt ? Date.parse(finishedAt) : Date.now()) - Date.parse(startedAt)) / 1000
    : undefined;
