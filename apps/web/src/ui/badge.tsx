import type { PromotionStatus, RunStatus, Verdict } from '@credence/client';
import type { ReactNode } from 'react';

const TONES = {
  plain: 'bg-muted/10 text-muted',
  accent: 'bg-accent/10 text-accent',
  good: 'bg-good/10 text-good',
  warn: 'bg-warn/10 text-warn',
  bad: 'bg-bad/10 text-bad',
};

export type Tone = keyof typeof TONES;

export const Badge = ({
  tone = 'plain',
  children,
}: {
  tone?: Tone;
  children: ReactNode;
}): ReactNode => (
  <span
    className={`inline-block rounded px-1.5 py-0.5 text-xs font-medium tracking-normal whitespace-nowrap ${TONES[tone]}`}
  >
    {children}
  </span>
);

type State = PromotionStatus | RunStatus | Verdict;

const TONE_OF: Record<State, Tone> = {
  accept: 'good',
  ambiguous: 'warn',
  unfamiliar: 'bad',
  PENDING: 'warn',
  BLOCKED: 'bad',
  PROMOTED: 'good',
  REJECTED: 'bad',
  WITHDRAWN: 'plain',
  QUEUED: 'plain',
  RUNNING: 'accent',
  SUCCEEDED: 'good',
  FAILED: 'bad',
  CANCELLED: 'plain',
};

export const Status = ({ of }: { of: State }): ReactNode => (
  <Badge tone={TONE_OF[of]}>{of.toLowerCase()}</Badge>
);
