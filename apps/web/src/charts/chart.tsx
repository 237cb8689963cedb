import { plot, type Plot, type PlotOptions } from '@observablehq/plot';
import { useEffect, useState, type ReactNode } from 'react';

import type { Key } from './colours.ts';
import { exportChart } from './export.ts';

const framed = (options: PlotOptions): PlotOptions => ({
  marginLeft: 52,
  marginTop: 28,
  marginBottom: 40,
  ...options,
  x: { labelArrow: 'none', labelAnchor: 'center', ticks: 5, ...options.x },
  y: { labelArrow: 'none', grid: true, ticks: 5, ...options.y },
});

/** The width of an element, or 0 until it is near the window: a page may have dozens of charts. */
export function useWidth(element: HTMLElement | null): number {
  const [width, setWidth] = useState(0);
  useEffect(() => {
    if (!element) return;
    const sizes = new ResizeObserver(() => setWidth(element.clientWidth));
    const views = new IntersectionObserver(
      (seen) => seen.some((each) => each.isIntersecting) && sizes.observe(element),
      { rootMargin: '100%' },
    );
    views.observe(element);
    return () => {
      views.disconnect();
      sizes.disconnect();
    };
  }, [element]);
  return width;
}

export function draw(
  label: string,
  options: PlotOptions,
  width: number,
): ReturnType<typeof plot> & Plot {
  const style = {
    fontFamily: 'inherit',
    fontSize: '12px',
    color: 'var(--color-muted)',
    '--plot-background': 'var(--color-card)',
  };
  const drawn = plot({ ...framed(options), width, style });
  // To a screen reader it is one picture, and the figures are in the tables.
  for (const part of drawn.querySelectorAll('[aria-label]')) part.removeAttribute('aria-label');
  return Object.assign(drawn, { role: 'img', ariaLabel: label });
}

export function Legend({ of }: { of: Key[] }): ReactNode {
  return (
    <ul className="flex flex-wrap gap-x-4 gap-y-1">
      {of.map(({ label, colour, dash }) => (
        <li key={label} className="flex items-center gap-1.5">
          <svg aria-hidden width={18} height={4} className="shrink-0">
            <line x2={18} y1={2} y2={2} stroke={colour} strokeWidth={3} strokeDasharray={dash} />
          </svg>
          {label}
        </li>
      ))}
    </ul>
  );
}

interface Props {
  label: string;
  options: PlotOptions & { height: number };
  legend?: Key[];
  /** In place of the legend, which is then only in a saved picture. */
  caption?: ReactNode;
}

/** Draws a plot at the width of its container, and offers to save it. */
export function Chart({ label, options, legend = [], caption }: Props): ReactNode {
  const [element, setElement] = useState<HTMLDivElement | null>(null);
  const width = useWidth(element);
  useEffect(() => {
    if (width > 0) element?.replaceChildren(draw(label, options, width));
  }, [element, label, options, width]);
  return (
    <figure className="min-w-0">
      <div className="flex items-start justify-between gap-4">
        <div className="min-w-0">{caption ?? <Legend of={legend} />}</div>
        <div className="flex text-xs text-muted">
          {(['svg', 'png'] as const).map((format) => (
            <button
              key={format}
              type="button"
              aria-label={`Save ${label} as ${format.toUpperCase()}`}
              className="h-6 px-1.5 uppercase hover:text-ink"
              onClick={() => void exportChart(format, label, framed(options), legend)}
            >
              {format}
            </button>
          ))}
        </div>
      </div>
      <div ref={setElement} style={{ height: options.height }} />
    </figure>
  );
}
