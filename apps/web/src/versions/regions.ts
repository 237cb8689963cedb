import { rect, text, type Markish } from '@observablehq/plot';

import { VERDICT_COLOURS } from '../charts/colours.ts';
import type { Axis } from '../charts/scatter.tsx';
import type { Thresholds, Version } from './version.ts';

/** Where each verdict holds, as far as these two scores can show it. */
export function regionsOf(
  { errorScore, oodScore }: Version['manifest'],
  thresholds: Thresholds,
  yScore: string,
  x: Axis,
  y: Axis,
): Markish[] {
  const upright = errorScore !== oodScore;
  if (!thresholds || (upright && yScore !== oodScore)) return [];
  const within = (value: number, { domain: [low, high] }: Axis): number =>
    Math.min(high, Math.max(low, value));
  const [[left, right], [bottom, top]] = [x.domain, y.domain];
  const doubtful = within(thresholds.ambiguous, x);
  const [wall, ceiling] = upright
    ? [right, within(thresholds.unfamiliar, y)]
    : [within(thresholds.unfamiliar, x), top];
  const regions = [
    { verdict: 'accept' as const, x1: left, x2: Math.min(doubtful, wall), y1: bottom, y2: ceiling },
    { verdict: 'ambiguous' as const, x1: doubtful, x2: wall, y1: bottom, y2: ceiling },
    {
      verdict: 'unfamiliar' as const,
      x1: upright ? left : wall,
      x2: right,
      y1: upright ? ceiling : bottom,
      y2: top,
    },
  ].filter(({ x1, x2, y1, y2 }) => x1 < x2 && y1 < y2);
  return regions.flatMap((region) => [
    rect([region], {
      x1: 'x1',
      x2: 'x2',
      y1: 'y1',
      y2: 'y2',
      fill: VERDICT_COLOURS[region.verdict],
      fillOpacity: 0.09,
    }),
    text([region], {
      text: 'verdict',
      // Each in the corner where points are fewest.
      ...(region.verdict === 'ambiguous'
        ? { x: 'x2', y: 'y1', textAnchor: 'end', dx: -5, dy: -10 }
        : { x: 'x1', y: 'y2', textAnchor: 'start', dx: 5, dy: 10 }),
      fontWeight: 600,
    }),
  ]);
}
